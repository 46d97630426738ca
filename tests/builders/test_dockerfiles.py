"""dockerfiles/, built by hand with plain `docker build`."""

import json
import os
import shutil
import ssl
import subprocess
import sys

import pytest
from requests import certs

from tests.support import engine
from tests.support.builds import wheel
from tests.support.cli import check, doctor
from tests.support.engine import docker
from tests.support.examine import write_files
from tests.support.images import Images
from tests.support.tiers import CHECKOUT
from tests.support.vendors import Machine

pytestmark = [pytest.mark.slow, pytest.mark.timeout(3600)]


@pytest.fixture
def images():
    with Images() as made:
        yield made


def site_base(images, base, folder):
    """The base as a site would prepare it: with this host's certificates and package index."""
    with open(os.environ.get("PIP_CERT") or ssl.get_default_verify_paths().cafile or certs.where()) as bundle:
        write_files(folder, {"etc/site-ca.pem": bundle.read()})
    index = subprocess.run(
        [sys.executable, "-m", "pip", "config", "get", "global.index-url"], capture_output=True
    )
    env = {
        "PIP_CERT": "/etc/site-ca.pem",
        "PIP_INDEX_URL": os.environ.get("PIP_INDEX_URL") or index.stdout.decode().strip(),
    }
    return images.changed(base, folder=folder, env={name: value for name, value in env.items() if value})


def build(name, backend, target, **arguments):
    options = [f"--build-arg={key}={value}" for key, value in arguments.items()]
    dockerfile = f"dockerfiles/{backend}.Dockerfile"
    command = [
        "docker",
        "build",
        "--network=host",
        "--force-rm",
        "-f",
        dockerfile,
        "--target",
        target,
        "-t",
        name,
    ]
    return subprocess.run([*command, *options, "."], cwd=CHECKOUT, capture_output=True, text=True)


def inside(image, *arguments):
    return json.loads(docker("run", "--rm", image, "doctor", *arguments, "--format", "json", check=False))


def causes(report):
    return [finding["cause"] for finding in report["findings"] if finding["severity"] != "info"]


def test_hostdev_passes_its_own_check_and_fails_alike_from_inside_and_outside(images, tmp_path):
    base, toolchain, runtime = site_base(images, engine.debian(), tmp_path), images.name(), images.name()
    for name, target in ((toolchain, "toolchain"), (runtime, "runtime")):
        built = build(name, "hostdev", target, BASE=base)
        assert built.returncode == 0 and "No problems found." in built.stdout, built.stdout + built.stderr
    # With no name, this stage would outlive the test, and keep the toolchain's layers on the engine.
    assert build(images.name(), "hostdev", "plugin", BASE=base).returncode == 0
    assert causes(inside(toolchain, "check", "--for", "build")) == []
    assert check("--image", toolchain, "--for", "build").causes() == []
    assert causes(inside(runtime, "smoke", "--op", "relu")) == []

    broken = images.changed(toolchain, "rm /usr/lib/*/libgomp.so.1*")
    assert causes(inside(broken, "check")) == check("--image", broken).causes() == ["missing-library"]


@pytest.mark.parametrize(
    "backend, install", [("npu", Machine.cann), ("mlu", Machine.neuware), ("cuda", Machine.cuda)]
)
def test_a_vendors_image_is_set_up_without_a_login_shell(images, tmp_path, backend, install):
    machine = Machine(tmp_path)
    install(machine)
    (tmp_path / "bin/sh").unlink()
    (tmp_path / "bin").rmdir()
    base, name = site_base(images, engine.tools(), tmp_path), images.name()
    built = build(name, backend, "runtime", BASE=base, PYTHON="python3", BUILD_PACKAGES="")
    assert built.returncode == 0, built.stdout + built.stderr
    report = inside(name, "check", "--backend", backend, "--for", "build", "--only", "sdk")
    statuses = {each["status"] for each in report["checks"]}
    assert "fail" not in statuses and statuses != {"skip"}, report


def test_the_check_stops_the_build_of_an_image_with_no_sdk(images, tmp_path):
    base = site_base(images, engine.tools(), tmp_path)
    built = build(images.name(), "npu", "toolchain", BASE=base, BUILD_PACKAGES="")
    assert built.returncode != 0 and "[sdk-missing]" in built.stdout


def test_the_runtime_dockerfile_adds_a_wheel_and_the_doctor(images, tmp_path):
    wheel(tmp_path / "artifacts", "mine", "2.5")
    shutil.copytree(CHECKOUT / "dockerfiles/scripts", tmp_path / "scripts")
    shutil.copy(CHECKOUT / "dockerfiles/runtime.Dockerfile", tmp_path / "Dockerfile")
    assert doctor("bundle", "-o", tmp_path / "doctor.pyz").status == 0
    system, name = images.changed(engine.tools(), "python3 -m venv /opt/stack"), images.name()
    docker("build", "--network=none", "--force-rm", f"--build-arg=BASE={system}", "-t", name, str(tmp_path))
    programs = "cd /opt/stack/bin && ./python -c 'import mine; print(mine.VERSION)' && ./doctor --version"
    assert docker("run", "--rm", name, "sh", "-c", programs) == f"2.5\n{doctor('--version').out.strip()}"

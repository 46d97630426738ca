"""musl, a glibc with the DTV form of the error, and real aarch64 wheels on glibc 2.17."""

import os
import shutil
import subprocess

import pytest

from accel_doctor.checks.core.target import RootTarget
from tests.support import cli, environments, tls
from tests.support.libraries import extension, install, library, run_python
from tests.support.tiers import need
from tests.support.tls import DYNAMIC, FORCED, OPTIONAL, alarm, examine

OTHERS = (
    "pyarrow.flight,pyarrow.substrait,tokenizers,pydantic_core,cryptography.x509,safetensors,rpds,PIL.Image"
)
SKLEARN_LAST = f"{OTHERS},scipy.signal,sklearn"


@pytest.mark.full
def test_musl_has_no_surplus(tmp_path):
    loader = f"/lib/ld-musl-{os.uname().machine}.so.1"
    driver = tls.build_driver(tmp_path / "driver", "musl-gcc")
    (tmp_path / "lib").mkdir()
    shutil.copy(loader, tmp_path / "lib")
    for name, size, kind in (("tiny", 8, FORCED), ("large", 100000, OPTIONAL)):
        path = library(tmp_path / f"{name}.so", tls.block(size), *tls.flags(kind), compiler="musl-gcc")
        real = subprocess.run([driver, path], capture_output=True, text=True)
        found = examine(target=RootTarget(str(tmp_path)), libs=[f"/{name}.so"]).findings
        assert ("initial-exec TLS" in real.stdout) == (kind == FORCED)
        expected = [("error", "musl", ["/tiny.so"])] if kind == FORCED else []
        assert [(it.severity, it.data["reason"], it.data["preload"]) for it in found] == expected
    tiny = tmp_path / "tiny.so"
    assert subprocess.run([driver, tiny], env={"LD_PRELOAD": str(tiny)}).returncode == 0


@pytest.mark.full
def test_the_dtv_form_of_the_error(tmp_path):
    old, real = tls.old_x86_64_sysroot() / "lib64", environments.conda_python("3.7")
    python, home = shutil.copy(real, tmp_path / "python3.7"), real.parents[1]
    for change in (["--set-interpreter", old / "ld-2.12.so"], ["--force-rpath", "--set-rpath", old]):
        subprocess.run([need("patchelf"), *change, python], check=True)
    one = extension(tmp_path / "native.so", tls.block(8), *tls.flags(DYNAMIC))
    for index in range(70):
        (tmp_path / f"many/part{index}").mkdir(parents=True)
        shutil.copy(one, tmp_path / f"many/part{index}")
    loads = "".join(f"from .part{index} import native\n" for index in range(70))
    install(tmp_path, "many", f"import _thread, time\n_thread.start_new_thread(time.sleep, (600,))\n{loads}")
    extension(tmp_path / "small.so", tls.block(8), *tls.flags(FORCED))
    env = {"PYTHONPATH": tmp_path, "PYTHONHOME": home}
    assert "cannot load any more object" in run_python(python, "import many, small", env)
    for static in (False, True):
        finding = alarm(examine(python, "many,small", env, static=static))
        assert (finding.severity, finding.data["reason"]) == ("warning" if static else "error", "no-slot")
        assert (finding.data["order"], finding.data["tried"]) == (["small", "many"], not static)


@pytest.mark.full
@pytest.mark.parametrize("mode", [[], ["--static"]], ids=["live", "static"])
def test_a_healthy_real_environment_raises_no_alarm(mode):
    chosen = ["--only", "imports", "--only", "tls", "--imports", "paddle,sklearn,scipy,cv2"]
    result = cli.check("--python", environments.paddle3(), *chosen, *mode)
    assert result.findings() == []
    assert result.json["checks"][1]["status"] == "pass"


@pytest.fixture(scope="module")
def arm_python(tmp_path_factory):
    wheels = tls.aarch64_wheels()
    variables = [f"PYTHONPATH={wheels}/site", "OPENBLAS_NUM_THREADS=1"]
    qemu = [need("qemu-aarch64-static"), "-L", wheels / "env/aarch64-conda-linux-gnu/sysroot"]
    qemu += ["-E", f"LD_LIBRARY_PATH={wheels}/env/lib"]
    script = tmp_path_factory.mktemp("arm") / "python"
    return tls.wrapper(script, "env", *variables, *qemu, wheels / "env/bin/python3.11")


def assert_names_libgomp_and_an_order_that_works(result, python):
    (finding,) = result.findings()
    assert (finding["cause"], "libgomp" in finding["summary"]) == ("static-tls", True)
    takers = {entry["package"] for entry in finding["data"]["ledger"] if entry["cost"]}
    assert takers >= {"pyarrow", "tokenizers", "pydantic_core", "cryptography", "scipy"}
    assert sorted(finding["data"]["order"]) == sorted(SKLEARN_LAST.split(","))
    assert not run_python(python, f"import {', '.join(finding['data']['order'])}")
    return finding


@pytest.mark.slow
def test_what_is_measured_as_left_on_aarch64(arm_python, tmp_path):
    left = tls.measured_room(arm_python, "tokenizers,rpds")
    assert left < tls.measured_room(arm_python, "json")
    tls.assert_takes_exactly(left, arm_python, "tokenizers,rpds", tmp_path, arch="aarch64")


@pytest.mark.slow
def test_real_aarch64_wheels_live(arm_python):
    assert "cannot allocate memory in static TLS block" in run_python(arm_python, f"import {SKLEARN_LAST}")
    chosen = ["--only", "imports", "--only", "tls", "--imports", SKLEARN_LAST, "--timeout", 400]
    result = cli.check("--python", arm_python, *chosen, timeout=850)
    finding = assert_names_libgomp_and_an_order_that_works(result, arm_python)
    assert (finding["severity"], finding["data"]["tried"]) == ("error", True)


@pytest.mark.slow
def test_real_aarch64_wheels_from_their_files(arm_python, tmp_path):
    wheels, root = tls.aarch64_wheels(), tmp_path / "root"
    shutil.copytree(wheels / "env/aarch64-conda-linux-gnu/sysroot/lib64", root / "lib64", symlinks=True)
    (root / "lib").symlink_to("lib64")
    for part in ("env/bin", "env/lib", "site"):
        shutil.copytree(wheels / part, root / part, symlinks=True)
    inside = ["--python", "/env/bin/python3.11", "--env", "PYTHONPATH=/site"]
    result = cli.check("--root", root, *inside, "--only", "tls", "--imports", SKLEARN_LAST)
    assert_names_libgomp_and_an_order_that_works(result, arm_python)

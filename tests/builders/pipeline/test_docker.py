"""A stack of one C file, on the real engine."""

import hashlib
import json
import os
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support import engine
from tests.support.builds import COMPILE, Tiny, cell_of, serving, stages_of
from tests.support.cli import DOCTOR, doctor
from tests.support.engine import docker

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    with engine.build_cache(tmp_path_factory.mktemp("docker") / "cache") as folder:
        yield folder


@pytest.fixture
def tiny(tmp_path, cache):
    return Tiny(tmp_path, cache, engine.tools())


def made_by(tiny, kind):
    listed = doctor("clean", "--dry-run", "--format", "json", env=tiny.env).json["items"]
    return [item["name"] for item in listed if item["kind"] == kind]


def test_build_smoke_cache_and_clean_with_private_settings(tmp_path):
    asked = []
    with engine.build_cache(tmp_path / "cache") as cache, serving(
        lambda r: asked.append(r) or (404, {}, b"")
    ) as url:
        tiny = Tiny(tmp_path, cache, engine.tools())
        uses_index = f"env; ccache -z; {COMPILE}; cc -c tiny.c; ccache -s; pip download absent || true"
        tiny.define({"run": uses_index}, environment={"variables": {"SDK_HOME": "/opt/my sdk"}})
        private = {"PIP_INDEX_URL": url.replace("://", "://me:hunter22@") + "/simple"}
        result = tiny.build(env=private)
        cell = cell_of(result)
        assert (result.status, cell["status"]) == (0, "passed"), result
        assert asked[0].headers["Authorization"]
        assert "Cacheable calls" in next(tiny.out.glob("*/logs/plugin.log")).read_text()

        (artifact,) = cell["artifacts"]
        manifest = json.loads(Path(cell["manifest"]).read_text())
        assert hashlib.sha256(Path(artifact["path"]).read_bytes()).hexdigest() == artifact["sha256"]
        assert manifest["artifacts"][0]["sha256"] == artifact["sha256"]
        assert (manifest["smoke"]["ran"], "Debian" in manifest["toolchain"]["cc"]) == (True, True)
        assert os.listdir(tiny.source) == ["tiny.c"]

        image, secrets = cell["image"], ("hunter22", url[len("http://") :])
        left = [path.read_text(errors="replace") for path in tiny.out.rglob("*") if path.is_file()]
        left += [result.out, result.err, docker("inspect", image), docker("history", "--no-trunc", image)]
        places = "/etc /run /root /tmp /opt/stack/bin"
        search = f"grep -rlF -e {secrets[0]} -e {secrets[1]} {places}; echo $SDK_HOME"
        assert not any(secret in text for secret in secrets for text in left)
        assert docker("run", "--rm", image, "sh", "-c", search) == "/opt/my sdk"
        docker(*shlex.split(cell["smoke_command"])[1:])

        again = tiny.build("--no-smoke", "--jobs", "3")
        assert cell_of(again)["status"] == "built"
        assert {stages_of(again)[name] for name in ("system", "preflight", "plugin", "runtime")} == {"cached"}
        assert any(name.endswith("-ccache") for name in made_by(tiny, "volume"))

        users = docker("create", image, "true")
        try:
            assert doctor("clean", env=tiny.env).status == 0
            docker("start", "--attach", users)
        finally:
            docker("rm", "--force", users)
        doctor("clean", env=tiny.env)
        assert made_by(tiny, "image") + made_by(tiny, "volume") + made_by(tiny, "folder") == []
        assert docker("images", "--quiet", engine.tools())
        assert Path(artifact["path"]).exists()


def test_each_failure_has_its_cause_and_stops_no_other_cell(tiny):
    underlinked = (
        "cc -shared tiny.c -o gone.so -Wl,-soname,libgone.so; " + COMPILE + " -Wl,--no-as-needed gone.so"
    )
    asked = []
    absent = serving(lambda request: asked.append(request.path) or (404, {}, b""))
    with absent as nothing, serving(lambda _: (200, {}, b"other")) as wrong:
        tiny.define_all(
            killed=tiny.stack({"run": "cc -c tiny.c -wrapper 'sh,-c,kill -9 $$'"}),
            full=tiny.stack({"run": "cc -E tiny.c >/dev/full"}),
            silent=tiny.stack({"run": "echo clue >state; echo 'unknown target'; exit 0"}),
            audit=tiny.stack({"run": underlinked}),
            checksum=tiny.stack({"downloads": {"x": {"url": f"{wrong}/x", "sha256": "0" * 64}}}),
            base=tiny.stack(base={"image": f"{nothing[len('http://') :]}/absent:1"}),
            mirror=tiny.stack(base={"image": tiny.base, "packages": ["nasm"]}),
        )
        names = ("killed", "full", "silent", "audit", "checksum", "base", "mirror")
        mirror = {"DOCTOR_DEBIAN_MIRROR": f"{nothing}/site/debian"}
        result = tiny.build(*(f"--only={name}-*" for name in names), env=mirror)
    assert "/site/debian/dists/bookworm/InRelease" in asked
    found = {finding["data"]["cells"][0].partition("-")[0]: finding for finding in result.findings("error")}
    assert [found[name]["cause"] for name in names] == [
        *("build-oom", "disk-full", "build-failed", "missing-library", "checksum", "network", "network")
    ], result
    assert {cell["status"] for cell in result.json["cells"]} == {"failed"}
    assert not list(tiny.out.glob("*/*.so"))
    assert "unknown target" in Path(found["silent"]["data"]["log"]).read_text()
    shell = shlex.split(found["silent"]["fix"][-1])
    assert (
        doctor(*shell[1:], "--", "sh", "-c", "cat state; echo $CELL_BACKEND", env=tiny.env).out
        == "clue\ncpu\n"
    )
    assert made_by(tiny, "container") == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_build_leaves_nothing_and_resumes(tiny, number):
    tiny.define({"run": f"{COMPILE}; echo waiting now; sleep 600"})
    command = [*DOCTOR, *map(str, tiny.arguments("-v"))]
    options = {"env": {**os.environ, **tiny.env}, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **options) as build:
        try:
            assert any("waiting now" in line for line in build.stderr)
            assert "a build is using" in doctor("clean", env=tiny.env).err
        finally:
            build.send_signal(number)
        build.stderr.read()
    if number == signal.SIGINT:
        assert (build.returncode, made_by(tiny, "container")) == (130, [])
    assert not list(tiny.out.glob("*/*.so*"))
    tiny.define({"run": "false"})
    stages = stages_of(tiny.build())
    assert (stages["system"], stages["plugin"], made_by(tiny, "container")) == ("cached", "failed", [])


def test_a_base_that_cannot_be_bootstrapped_says_how_to_get_the_tool(tmp_path):
    engine.need_engine()
    tiny = Tiny(tmp_path)
    tiny.define(base={"debootstrap": "bookworm"})
    (finding,) = tiny.build(env={"PATH": tmp_path}).findings()
    assert "debootstrap" in finding["summary"]
    assert "--runner local" in finding["fix"][-1]

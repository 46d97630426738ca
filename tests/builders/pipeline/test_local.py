"""A framework and a plugin of one C file each, on the local runner."""

import shlex
import subprocess
from pathlib import Path

import pytest

from tests.support import engine
from tests.support.builds import COMPILE, Tiny, cell_of, manifest_of, stages_of, wheel
from tests.support.cli import DOCTOR, Result
from tests.support.examine import write_files
from tests.support.repositories import commit, git, repository
from tests.support.tiers import need

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    with engine.build_cache(tmp_path_factory.mktemp("local") / "my cache", engine=False) as folder:
        yield folder


def test_a_changed_plugin_is_built_again_on_the_cached_framework(tmp_path, cache):
    tiny = Tiny(tmp_path, cache, runner="local")
    repository(tmp_path / "core", {"core.c": "int base(void) { return 40; }\n"})
    framework = {
        "name": "core",
        "source": {"git": str(tmp_path / "core")},
        "dependencies": [str(wheel(tmp_path, "needed"))],
        "run": "python -c 'import needed'; mkdir lib\n"
        "cc -shared -fPIC core.c -o lib/libcore.so; tar cf core.tar lib",
        "artifacts": ["core.tar"],
    }
    tiny.define(
        {"run": 'cc -shared -fPIC tiny.c -o libtiny.so -L"$DOCTOR_PREFIX/lib" -lcore'}, framework=framework
    )
    write_files(tiny.source, {"tiny.c": "int base(void); int answer(void) { return base() + 1; }\n"})
    wrong = tiny.build()
    assert (wrong.status, cell_of(wrong)["status"], stages_of(wrong)["smoke"]) == (1, "failed", "failed"), (
        wrong
    )

    write_files(tiny.source, {"tiny.c": "int base(void); int answer(void) { return base() + 2; }\n"})
    right = tiny.build()
    assert cell_of(right)["status"] == "passed", right
    assert (stages_of(right)["framework"], stages_of(right)["plugin"]) == ("cached", "done")
    assert [Path(each["path"]).name for each in cell_of(right)["artifacts"]] == ["core.tar", "libtiny.so"]
    subprocess.run(shlex.split(cell_of(right)["smoke_command"]), check=True)

    tiny.out = tmp_path / "small"
    tiny.out.mkdir()
    fill = 'mount -t tmpfs -o size=48k none "$0" && "$@"; ls -A "$0"/*/ >&2'
    command = [
        need("unshare"),
        "-rm",
        "sh",
        "-c",
        fill,
        tiny.out,
        "env",
        f"DOCTOR_CACHE_DIR={cache}",
        *DOCTOR,
    ]
    full = Result(subprocess.run([*command, *tiny.arguments()], capture_output=True, text=True))
    assert full.causes("error") == ["disk-full"], full
    assert ".partial" not in full.err


def test_with_no_card_a_cell_is_built_and_never_passed(tmp_path, cache):
    tiny = Tiny(tmp_path, cache, runner="local")
    core = {"name": "core", "wheel": str(wheel(tmp_path, "core"))}
    stack = {"backend": "mlu", "base": {"image": "unused"}, "framework": core}
    tiny.define_all(tiny={**stack, "smoke": {"run": "false", "needs_card": True}})
    result = tiny.build()
    cell = cell_of(result)
    assert (result.status, cell["status"], cell["reason"]) == (0, "built", "this host has no mlu card"), (
        result
    )
    assert Path(cell["artifacts"][0]["path"]).name == "core-1.0-py3-none-any.whl"
    assert [check["status"] for check in result.json["checks"]] == ["pass", "skip"]


def test_a_stage_that_edits_an_installed_file_changes_no_other_build(tmp_path, cache):
    tiny = Tiny(tmp_path, cache, runner="local")
    patch = f"echo 'VERSION = 0' >>\"$(python -c 'import core; print(core.__file__)')\"; {COMPILE}"
    core = {"name": "core", "wheel": str(wheel(tmp_path, "core"))}
    tiny.define({"run": patch}, framework=core, smoke={"run": "python -c 'import core; assert core.VERSION'"})
    cell = cell_of(tiny.build())
    assert cell["status"] == "passed"
    subprocess.run(shlex.split(cell["smoke_command"]), check=True)


def test_a_wheel_of_another_version_is_refused_until_that_is_accepted(tmp_path, cache):
    tiny = Tiny(tmp_path, cache, runner="local")
    wheel(tiny.source / "made", "tiny", "1.1")
    git(tiny.source, "init", "-q")
    head = commit(tiny.source)
    plugin = {
        "source": {"git": str(tiny.source)},
        "run": "cp made/* .",
        "artifacts": ["*.whl"],
        "lacks": "speed",
    }
    tiny.define(plugin, axes={"plugin": ["1.0"]})
    refused = tiny.build("--no-smoke")
    assert (refused.status, refused.causes(), cell_of(refused)["artifacts"]) == (1, ["version-mismatch"], [])
    assert Path(refused.findings()[0]["data"]["refused"][0]).exists()

    accepted = tiny.build("--no-smoke", "--accept", "version-mismatch:1.1")
    manifest = manifest_of(accepted)
    assert (accepted.status, accepted.causes(), stages_of(accepted)["plugin"]) == (0, [], "cached"), accepted
    assert [each["accept"] for each in manifest["accepted"]] == ["version-mismatch:1.1"]
    (part,) = manifest["components"]
    assert (part["commit"], part["dirty"], part["lacks"]) == (head, False, "speed")
    assert any("lacks speed" in note["summary"] for note in accepted.findings("info"))


def test_an_sdk_is_demanded_only_where_the_compile_uses_it_and_a_stack_may_accept_a_finding(tmp_path, cache):
    tiny = Tiny(tmp_path, cache, runner="local")
    tiny.define(backend="npu")
    assert tiny.build("--no-smoke").causes("error") == ["sdk-missing"]
    tiny.define({"needs_sdk": False}, backend="npu")
    assert tiny.build("--no-smoke").status == 0
    tiny.define(backend="npu", accept=["sdk-missing"])
    assert [each["cause"] for each in manifest_of(tiny.build("--no-smoke"))["accepted"]] == ["sdk-missing"]


def test_cmake_and_ninja_come_from_pip_where_the_host_has_none(tmp_path, cache):
    tiny, tools = Tiny(tmp_path, cache, runner="local"), tmp_path / "tools"
    tools.mkdir()
    for path in Path("/usr/bin").iterdir():
        if path.name not in ("cmake", "ninja", "make", "gmake") and not path.name.startswith("python"):
            (tools / path.name).symlink_to(path)
    lists = "cmake_minimum_required(VERSION 3.1)\nproject(tiny C)\nadd_library(tiny SHARED tiny.c)\n"
    write_files(tiny.source, {"CMakeLists.txt": lists})
    tiny.define({"run": "cmake -G Ninja -B build && cmake --build build", "artifacts": ["build/lib*.so"]})
    assert tiny.lock().status == 0  # made where the host has both
    result = tiny.build("--locked", env={"PATH": tools})
    assert cell_of(result)["status"] == "passed", result
    assert {"cmake", "ninja"} <= set(manifest_of(result)["inputs"])


def test_a_stage_has_no_locale_but_a_shell_keeps_the_users(tmp_path, cache):
    tiny = Tiny(tmp_path, cache, runner="local")
    shown = 'echo "locale=$LANG$LANGUAGE$LC_ALL$LC_COLLATE."'
    tiny.define({"run": f"{shown}; {COMPILE}"})
    tiny.env.update(LANG="zh_CN.UTF-8", LANGUAGE="zh", LC_ALL="", LC_COLLATE="C")
    assert cell_of(tiny.build())["status"] == "passed"
    assert "locale=.\n" in next(tiny.out.glob("*/logs/plugin.log")).read_text()
    assert tiny.shell("--", "sh", "-c", shown).out == "locale=zh_CN.UTF-8zhC.\n"

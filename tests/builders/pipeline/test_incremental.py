"""A developer's loop on both runners: edit, build again, open a shell."""

import ctypes
import json
import os
import random
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import engine
from tests.support.builds import Tiny, cell_of, log_of, manifest_of, stages_of, state_of
from tests.support.cli import doctor
from tests.support.examine import write_files
from tests.support.repositories import commit, git

# As many hand-written ones, it knows nothing of headers or flags, and links whatever objects it finds.
MAKEFILE = """\
libtiny.so: $(patsubst %.c,%.o,$(wildcard *.c))
\tcc -s -shared *.o -o $@
%.o: %.c
\tcc -O2 -fPIC -Ifirst -Iinclude -DLEVEL=$(CELL_LEVEL) -c $< -o $@
"""
CMAKE = """\
cmake_minimum_required(VERSION 3.10)
project(tiny C)
set(BIAS 0 CACHE STRING "")
file(GLOB sources *.c)
add_library(tiny SHARED ${sources})
target_include_directories(tiny PRIVATE first include)
target_compile_definitions(tiny PRIVATE "LEVEL=$ENV{CELL_LEVEL}+${BIAS}")
"""
COMMANDS = {"make": "make", "cmake": "cmake -S . -B build && cmake --build build && cp build/libtiny.so ."}
FILES = {
    "Makefile": MAKEFILE,
    "CMakeLists.txt": CMAKE,
    "include/tiny.h": "#define BASE 40\n",
    "tiny.c": '#include "tiny.h"\nint more(void);\nint answer(void) { return BASE + LEVEL + more(); }\n',
    "more.c": "int more(void) { return 2; }\n",
    "README.md": "tiny\n",
}
ON_BOTH = pytest.mark.parametrize("runner", ["local", "docker"])


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    with engine.build_cache(tmp_path_factory.mktemp("incremental") / "my cache") as folder:
        yield folder


def project(folder, cache, runner, run="make", **keys):
    tiny = Tiny(folder, cache, engine.tools(), runner)
    write_files(tiny.source, FILES)
    tiny.define({"run": run}, options={"level": "0"}, **keys)
    return tiny


def built(tiny, *more):
    before, result = state_of(tiny.source), tiny.build("--no-smoke", *more)
    assert cell_of(result)["status"] == "built", result
    assert state_of(tiny.source) == before
    return result


def library(result):
    return Path(cell_of(result)["artifacts"][0]["path"])


def answer(result):
    """From a copy, since a process loads each path only once."""
    copy = library(result).parents[2] / f"{os.urandom(4).hex()}.so"
    return ctypes.CDLL(shutil.copy(library(result), str(copy))).answer()


def compiled(result):
    return [line.split()[-3] for line in log_of(result, "plugin").splitlines() if " -c " in line]


@pytest.mark.full
@ON_BOTH
def test_an_edit_compiles_one_file_and_a_failure_leads_to_a_shell_in_the_tree(tmp_path, cache, runner):
    tiny = project(tmp_path, cache, runner, prepare={"own": 'set -e; greet() { echo "level $CELL_LEVEL"; }'})
    assert manifest_of(built(tiny, "--set", "level=1"))["build"] == "clean"

    write_files(tiny.source, {"more.c": "int more(void) { return }\n"})
    failed = tiny.build("--set", "level=1")
    assert (stages_of(failed)["preflight"], compiled(failed)) == ("cached", ["more.c"]), failed
    shell = shlex.split(failed.findings("error")[0]["fix"][-1])
    assert shell[:2] == ["doctor", "shell"]

    write_files(tiny.source, {"more.c": "int more(void) { return 5; }\n", "README.md": "edited\n"})
    edited = built(tiny, "--set", "level=1")
    assert (answer(edited), compiled(edited), manifest_of(edited)["build"]) == (46, ["more.c"], "incremental")
    with open(cell_of(edited)["compile_commands"], encoding="utf-8") as stream:
        commands = json.load(stream)
    assert [each["file"] for each in commands] == [str(tiny.source / name) for name in ("more.c", "tiny.c")]
    assert f"-I{tiny.source}/include" in commands[1]["arguments"]

    before = state_of(tiny.source)
    typed = "false\ngreet; ls tiny.o; echo changed >more.c; exit 7\n"
    inside = doctor(*shell[1:], env=tiny.env, input=typed)
    assert (inside.status, inside.out, state_of(tiny.source)) == (7, "level 1\ntiny.o\n", before), inside

    listed = doctor("clean", "--dry-run", "--format", "json", env=tiny.env).json["items"]
    assert any(item["kind"] == "build tree" and "tiny-" in item["name"] for item in listed)


@pytest.mark.full
def test_commands_that_work_only_once_or_patch_the_source_give_what_a_clean_build_gives(tmp_path, cache):
    tiny = project(tmp_path, cache, "local", "sed -i 's/BASE +/BASE + 100 +/' tiny.c; make")
    built(tiny)
    write_files(tiny.source, {"more.c": "int more(void) { return 3; }\n"})
    patched = built(tiny)
    assert (answer(patched), manifest_of(patched)["build"]) == (143, "incremental")

    tiny.define({"run": "mkdir objects; make"}, options={"level": "0"})
    built(tiny)
    write_files(tiny.source, {"more.c": "int more(void) { return 4; }\n"})
    again = built(tiny)
    assert (answer(again), manifest_of(again)["build"]) == (44, "clean")


@pytest.mark.full
def test_a_debug_build_has_lines_that_lead_to_the_checkout_and_a_shell_runs_a_command(tmp_path, cache):
    tiny = project(tmp_path, cache, "local", prepare={"own": 'greet() { echo "$@"; return 9; }'})
    debug = built(tiny, "--debug")
    described = subprocess.check_output(["readelf", "--debug-dump=info", library(debug)], encoding="utf-8")
    assert str(tiny.source.parent) in described and " -O0" in described
    assert manifest_of(debug)["debug"] is True
    ran = tiny.shell("--", "greet", "a  b", "$HOME", "-v")
    assert (ran.status, ran.out) == (9, "a  b $HOME -v\n"), ran


def test_the_stages_that_a_shell_offers_include_the_tests(tmp_path):
    tiny = Tiny(tmp_path, runner="local")
    tiny.define(test={"run": "true"})
    assert "did you mean 'test'" in tiny.shell("--stage", "tests").err


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--stage", "plugn"], "plugin"),
        (["--runner", "kubernetes"], "cannot open a shell"),
        (["--only", "hostdev-*"], "for one cell"),
    ],
)
def test_a_shell_that_cannot_be_had_gets_one_line(tmp_path, options, complaint):
    result = Tiny(tmp_path, runner="local").shell(*options)
    assert (result.status, complaint in result.err) == (2, True), result


def change_something(source, rng, state):
    """`state` has the option's value and the branches so far."""
    number, extras = rng.randrange(1000), sorted(source.glob("extra*.c"))
    kind = rng.choice(
        ["unit", "unit", "document", "header", "hide", "add", "delete", "option", "flag", "branch"]
    )
    if kind == "branch":
        commit(source)
        git(source, "checkout", "-q", "-b", f"branch{len(state['commits'])}", rng.choice(state["commits"]))
        state["commits"].append(commit(source))
    elif kind == "delete" and extras:
        rng.choice(extras).unlink()
    elif kind == "option":
        state["level"] = number
    else:
        files = {
            "document": {"README.md": f"{number}\n"},
            "header": {"include/tiny.h": f"#define BASE {number}\n"},
            "hide": {"first/tiny.h": f"#define BASE {number}\n"},
            "add": {f"extra{number}.c": f"int extra{number}(void) {{ return {number}; }}\n"},
            "flag": {
                "Makefile": MAKEFILE.replace("-DLEVEL=", f"-DLEVEL={number}+"),
                "CMakeLists.txt": CMAKE.replace("BIAS 0", f"BIAS {number}"),
            },
        }
        write_files(source, files.get(kind, {"more.c": f"int more(void) {{ return {number}; }}\n"}))
    return kind


@pytest.mark.slow
@pytest.mark.timeout(3600)
@pytest.mark.parametrize(
    ("runner", "tool", "seed"),
    [("local", "make", 1), ("docker", "cmake", 2), ("local", "cmake", 3), ("docker", "make", 4)],
)
def test_after_random_edits_incremental_and_clean_builds_deliver_the_same_library(
    tmp_path, cache, runner, tool, seed
):
    tiny, rng = project(tmp_path, cache, runner, COMMANDS[tool]), random.Random(seed)
    git(tiny.source, "init", "-q")
    state, kinds = {"level": 0, "commits": [commit(tiny.source)]}, set()
    built(tiny)
    for step in range(10):
        change = change_something(tiny.source, rng, state)
        level = ("--set", f"level={state['level']}")
        incremental = built(tiny, *level)
        kinds.add(manifest_of(incremental)["build"])
        wanted = cell_of(incremental)["artifacts"][0]["sha256"]
        # A checkout in another place has a tree of its own, so this leaves the first one as it is.
        other = shutil.copytree(tiny.source, tmp_path / f"copy{step}")
        clean = built(
            tiny,
            *level,
            "--set",
            f"plugin.source.checkout={other}",
            "--set",
            "plugin.incremental=no",
            "--set",
            "plugin.env.CCACHE_DISABLE=1",
        )
        assert manifest_of(clean)["build"] == "clean"
        assert cell_of(clean)["artifacts"][0]["sha256"] == wanted, f"step {step}: {change}"
    assert kinds == {"clean", "incremental"}

"""Packages that really exhaust static TLS. Each verdict and cure is held against the real loader."""

import shutil

import pytest

from tests.support import cli, tls
from tests.support.libraries import bare_python, extension, install, library, run_python
from tests.support.tls import DYNAMIC, FORCED, OPTIONAL, alarm, alarms, examine

both_ways = pytest.mark.parametrize("static", [False, True], ids=["live", "static"])


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    python, site = bare_python(tmp_path_factory.mktemp("tls") / "env")
    tls.package(site, "greedy", OPTIONAL, 400)
    tls.package(site, "needy", FORCED, 1400)
    tls.package(site, "other", FORCED, 1000)
    tls.package(site, "huge", FORCED, 100000)
    tls.package(site, "harmless", DYNAMIC, 100000)
    tls.package(site, "aligned", FORCED, 8, align=256)
    tls.package(site, "tight", FORCED, 1600)
    return python, site


def variant(site, tmp_path, name, init):
    """The package `needy` under another name and with another __init__.py, for PYTHONPATH."""
    shutil.copytree(site / "needy", tmp_path / name)
    install(tmp_path, name, init)
    return {"PYTHONPATH": tmp_path}


def fails(python, names, fix=(), env=None):
    return "TLS" in run_python(python, f"import {names}", env, fix)


@both_ways
def test_healthy_imports_raise_no_alarm(world, static):
    report = examine(world[0], "harmless,greedy,other", static=static)
    assert report.findings == ()
    assert "[++++++###" in "".join(report.checks[1].details) and "bytes" not in report.checks[1].summary


@both_ways
def test_another_order_is_the_first_cure(world, static):
    python, site = world
    assert fails(python, "harmless, greedy, needy")
    finding = alarm(examine(python, "harmless,greedy,needy", static=static))
    assert (finding.cause, finding.severity, finding.check) == ("static-tls", "error", "tls")
    assert finding.data["victim"] == str(site / "needy/libneedy.so")
    assert [(it["package"], it["size"], it["forced"]) for it in finding.data["ledger"]] == [
        ("greedy", 400, False)
    ]
    assert (finding.data["order"], finding.data["tried"]) == (["needy", "harmless", "greedy"], not static)
    assert not run_python(python, f"import {', '.join(finding.data['order'])}")


@both_ways
def test_the_order_that_works_warns_of_the_other(world, static):
    finding = alarm(examine(world[0], "needy,greedy", static=static))
    assert (finding.severity, finding.data["failing_order"]) == ("warning", ["greedy", "needy"])


@both_ways
def test_a_thin_margin_warns(world, static):
    finding = alarm(examine(world[0], "tight", static=static))
    assert (finding.severity, 0 < finding.data["left"] < 160) == ("warning", True)


@both_ways
@pytest.mark.parametrize(
    ("names", "preloaded"), [("needy,other", ["other"]), ("aligned", ["aligned"]), ("needy,other,huge", None)]
)
def test_the_smallest_preload_where_no_order_works(world, static, names, preloaded):
    python, site = world
    assert fails(python, names)
    finding = alarm(examine(python, names, static=static))
    assert ("order" in finding.data, finding.data["tried"]) == (False, not static)
    if preloaded:
        assert finding.data["preload"] == [str(site / name / f"lib{name}.so") for name in preloaded]
    else:
        assert len(finding.data["preload"]) == 2
    assert not run_python(python, f"import {names}", fix=finding.fix)


@both_ways
def test_a_tunable_where_the_file_cannot_be_preloaded(world, tmp_path, static):
    python, site = world
    shutil.copytree(site / "huge", tmp_path / "a b" / "huge")
    env = {"PYTHONPATH": tmp_path / "a b", "GLIBC_TUNABLES": "glibc.rtld.nns=2"}
    finding = alarm(examine(python, "huge", env, static=static))
    if "tunables" not in finding.data:
        pytest.skip("needs a loader with glibc.rtld.optional_static_tls")
    assert finding.data["tunables"].startswith("glibc.rtld.nns=2:")
    assert not run_python(python, "import huge", env, finding.fix)


def test_a_module_that_would_stop_other_programs_is_not_exported(world, tmp_path):
    source = tls.block(5000) + "extern char _Py_NoneStruct; void *none(void) { return &_Py_NoneStruct; }"
    extension(tmp_path / "own.so", source, *tls.flags(FORCED))
    finding = alarm(examine(world[0], "own", {"PYTHONPATH": tmp_path}))
    assert finding.data["tried"]
    assert not any(step.line.startswith("export LD_PRELOAD") for step in finding.fix)


@both_ways
@pytest.mark.parametrize("variable", ["GLIBC_TUNABLES", "LD_PRELOAD"])
def test_the_users_own_cure_is_honoured(world, static, variable):
    python, site = world
    env = {variable: "glibc.rtld.nns=16" if variable == "GLIBC_TUNABLES" else site / "needy/libneedy.so"}
    report = examine(python, "greedy,needy,other", env, static=static)
    assert bool(alarms(report)) == fails(python, "greedy, needy, other", env=env)


@both_ways
def test_twelve_imports_that_need_more_than_one_move(world, tmp_path, static):
    python = world[0]
    library(tmp_path / "small.so", tls.block(80), *tls.flags(OPTIONAL), soname=None)
    library(tmp_path / "large.so", tls.block(256), *tls.flags(FORCED), soname=None)
    names = [f"m{index}" for index in range(12)]
    for index, name in enumerate(names):
        install(tmp_path, name, "import ctypes\nctypes.CDLL(__path__[0] + '/libown.so')")
        shutil.copy(tmp_path / ("small.so" if index < 6 else "large.so"), tmp_path / name / "libown.so")
    env = {"PYTHONPATH": tmp_path}
    assert fails(python, ", ".join(names), env=env)
    finding = alarm(examine(python, ",".join(names), env, static=static))
    assert (sorted(finding.data["order"]), finding.severity) == (sorted(names), "error")
    assert not run_python(python, f"import {', '.join(finding.data['order'])}", env)


@pytest.mark.parametrize(
    ("init", "verdicts"),
    [
        ("def later():\n from . import _native", []),
        ("import os\nif os.environ.get('FAST'):\n from . import _native", ["depends on order"]),
        ("import importlib\nimportlib.import_module(__name__ + '._native')", ["depends on order"]),
        ("import needy._native as core", ["certain"]),
    ],
)
def test_only_the_certain_case_is_an_error(world, tmp_path, init, verdicts):
    env = variant(world[1], tmp_path, "unsure", init)
    found = alarms(examine(world[0], "greedy,unsure", env, static=True))
    assert [finding.data["verdict"] for finding in found] == verdicts
    assert all((finding.severity == "error") == (verdicts == ["certain"]) for finding in found)


def test_a_refusal_that_the_package_swallows(world, tmp_path):
    env = variant(world[1], tmp_path, "quiet", "try:\n from . import _native\nexcept ImportError:\n pass")
    finding = alarm(examine(world[0], "greedy,quiet", env))
    assert (finding.severity, finding.data["order"]) == ("warning", ["quiet", "greedy"])


def test_a_block_that_is_already_in_dynamic_use(world, tmp_path):
    owner = library(
        tmp_path / "libowner.so", tls.block(16, name="shared", exported=True), *tls.flags(DYNAMIC)
    )
    extension(
        tmp_path / "user.so", tls.user_of("shared"), *tls.flags(FORCED), needs=[owner], runpath="$ORIGIN"
    )
    install(tmp_path, "early", f"import ctypes\nctypes.CDLL({str(owner)!r}).touch_shared()")
    finding = alarm(examine(world[0], "early,user", {"PYTHONPATH": tmp_path}))
    assert (finding.data["reason"], finding.data["victim"]) == ("in-use", str(owner))
    assert (finding.data["order"], finding.data["tried"]) == (["user", "early"], True)
    (note,) = examine(world[0], "early,user", {"PYTHONPATH": tmp_path}, static=True).findings
    assert (note.severity, "libowner.so" in note.summary) == ("info", True)


def test_an_unrelated_failure_does_not_spoil_the_cure(world):
    report = examine(world[0], "greedy,needy,absent")
    assert [finding.cause for finding in alarms(report)] == ["static-tls", "python-deps"]
    assert alarms(report)[0].data["order"] == ["needy", "greedy", "absent"]


@both_ways
def test_files_load_in_the_order_given(world, static):
    python, site = world
    greedy, needy = site / "greedy/libgreedy.so", site / "needy/libneedy.so"
    finding = alarm(examine(python, libs=[greedy, needy], static=static))
    assert (finding.severity, finding.data["order"]) == ("error", [str(needy), str(greedy)])
    assert alarm(examine(python, "greedy", libs=[needy], static=static)).data["order"] == [
        str(needy),
        "greedy",
    ]


def test_totals_spare_the_parsing_of_a_large_package(world, tmp_path):
    for index in range(100):
        (tmp_path / f"part{index}.py").write_text("")
    init = "".join(f"import part{index}\n" for index in range(100)) + "from . import _native"
    env = variant(world[1], tmp_path, "large", init)
    assert (
        examine(world[0], "large", env, static=True).checks[1].summary
        == "enough static TLS for these imports (predicted)"
    )
    assert alarm(examine(world[0], "greedy,large", env, static=True)).severity == "error"


def test_a_script_gives_the_order_and_a_snapshot_replays_it(world, tmp_path):
    (tmp_path / "train.py").write_text("import greedy\nfrom needy import _native\n")
    chosen, saved = ["--only", "imports", "--only", "tls"], tmp_path / "snapshot.json"
    cli.doctor("snapshot", "-o", saved, "--python", world[0], "--imports", tmp_path / "train.py", *chosen)
    (finding,) = cli.check("--snapshot", saved, *chosen).findings()
    assert (finding["cause"], finding["data"]["order"]) == ("static-tls", ["needy", "greedy"])


def test_what_a_pth_file_loads_is_charged_once(world, tmp_path):
    python, site = bare_python(tmp_path / "env")
    (site / "early.pth").write_text(f"{world[1]}\nimport other\n")
    report = examine(python, "other,greedy")
    assert report.findings == ()
    assert [line.split()[3] for line in report.checks[1].details if line.startswith("taken")] == [
        "libgreedy.so,"
    ]


def test_an_import_that_fails_otherwise_is_no_pass(world):
    assert [result.status for result in examine(world[0], "absent").checks] == ["fail", "skip"]


def test_a_cure_that_uncovers_another_failure_is_offered_as_untried(world, tmp_path):
    env = variant(world[1], tmp_path, "twice", "from . import _native\nraise ValueError")
    finding = alarm(examine(world[0], "greedy,twice", env))
    assert (finding.data["order"], finding.data["tried"]) == (["twice", "greedy"], False)


def test_a_loader_that_writes_no_trace(world, tmp_path):
    python = tls.wrapper(tmp_path / "python", shutil.which("env"), "-u", "LD_DEBUG", world[0])
    finding = alarm(examine(python, "greedy,needy"))
    assert [entry["package"] for entry in finding.data["ledger"]] == ["greedy"]
    assert (finding.data["order"], finding.data["tried"]) == (["needy", "greedy"], True)


@pytest.mark.parametrize("first", ["os", "ctypes"], ids=["in a fork", "in the process"])
@pytest.mark.parametrize("names", ["harmless", "greedy,other", "full"])
def test_what_is_measured_as_left_is_what_the_loader_still_accepts(world, tmp_path, first, names):
    env, imports = {"PYTHONPATH": tmp_path}, f"{first},{names}"
    tls.package(tmp_path, "full", FORCED, tls.measured_room(world[0], first))
    left = tls.measured_room(world[0], imports, env)
    assert (left == 0) == (names == "full")
    tls.assert_takes_exactly(left, world[0], imports, tmp_path, env)

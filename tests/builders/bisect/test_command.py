"""`doctor bisect` with real builds."""

import os
import shutil
import signal
import subprocess

import pytest

from benchmarks import bisection
from tests.support import engine
from tests.support.builds import Tiny, wheel
from tests.support.cli import DOCTOR, doctor
from tests.support.examine import write_files
from tests.support.repositories import commit, git, repository

ANSWERS = "import ctypes, sys; sys.exit(ctypes.CDLL('libtiny.so').answer() != 42)\n"


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    with engine.build_cache(tmp_path_factory.mktemp("bisect") / "cache", engine=False) as folder:
        yield folder


def arguments(tiny, over, good, bad, *more):
    return ["bisect", *tiny.arguments()[1:], "--over", over, "--good", good, "--bad", bad, *more]


def bisect(tiny, *words):
    return doctor(*arguments(tiny, *words), env=tiny.env, cwd=tiny.folder)


def verdicts(result):
    return {trial["value"]: trial["verdict"] for trial in result.json["bisect"]["trials"]}


def with_history(tiny, *answers):
    """One commit for each answer, which need not be C."""
    shutil.rmtree(tiny.source)
    repository(tiny.source, {})
    sources = (f"int answer(void) {{ return {answer}; }} // {n}\n" for n, answer in enumerate(answers))
    return [commit(tiny.source, {"tiny.c": source}) for source in sources]


def over_an_axis(tmp_path, cache, values):
    """A stack that compiles nothing, so that its cells differ only in their names."""
    tiny = Tiny(tmp_path, cache, runner="local")
    plugin = {"name": "tiny", "wheel": str(wheel(tmp_path, "tiny"))}
    tiny.define_all(
        tiny={"backend": "cpu", "base": {"image": "unused:1"}, "plugin": plugin, "axes": {"sdk": values}}
    )
    return tiny


@pytest.mark.full
def test_the_smoke_finds_a_wrong_commit_past_one_that_does_not_compile(tmp_path, cache):
    tiny = Tiny(tmp_path, cache, runner="local")
    commits = with_history(tiny, 42, 42, "?", 42, 41)
    result = bisect(tiny, "ref", commits[1], "HEAD")
    found = result.json["bisect"]
    assert (result.status, found["last_good"], found["first_bad"], found["untested"]) == (
        0,
        *commits[3:],
        [],
    ), result
    assert list(verdicts(result))[:2] == [commits[1], commits[4]] and "trial 3" in result.err
    assert (
        git(tiny.source, "status", "--porcelain", "--ignored") == ""
        and not (tiny.source / ".git/BISECT_LOG").exists()
    )


@pytest.mark.slow
def test_on_docker_a_test_script_is_carried_in_and_a_skip_leaves_a_range(tmp_path, cache):
    tiny = Tiny(tmp_path, cache, engine.tools())
    commits = with_history(tiny, 42, 42, "?", 41, 41)
    write_files(tmp_path, {"my test.py": ANSWERS})
    result = bisect(tiny, "ref", commits[0], commits[4], "--test", "python 'my test.py'")
    found = result.json["bisect"]
    assert (result.status, found["last_good"], found["untested"], found["first_bad"]) == (
        (1, commits[1], [commits[2]], commits[3])
    ), result
    assert verdicts(result)[commits[2]] == "skip"
    assert {path.name for path in tiny.out.iterdir()} == {"bisect"}


@pytest.mark.slow
def test_an_interrupted_bisection_goes_on_and_repeats_catch_a_flaky_test(tmp_path, cache):
    tiny = over_an_axis(tmp_path, cache, ["1.0", "2.0", "3.0"])
    flaky = """
        echo >> "runs-$CELL_SDK"
        if [ "$CELL_SDK" = 2.0 ] && mkdir once; then echo now > interrupt; sleep 600; fi
        [ "$CELL_SDK" = 1.0 ] || [ "$(wc -l < "runs-$CELL_SDK")" -lt 3 -a "$CELL_SDK" = 2.0 ]
    """
    words = ("sdk", "1.0", "3.0", "--test", flaky, "--repeat", "2")
    subprocess.run(["mkfifo", tmp_path / "interrupt"], check=True)
    command = [*DOCTOR, *map(str, arguments(tiny, *words))]
    with subprocess.Popen(command, env={**os.environ, "DOCTOR_CACHE_DIR": str(cache)}, cwd=tmp_path) as first:
        (tmp_path / "interrupt").read_text()
        first.send_signal(signal.SIGINT)
    assert first.returncode == 130

    found = bisect(tiny, *words).json["bisect"]
    assert [(trial["value"], trial["resumed"]) for trial in found["trials"]] == [
        ("1.0", True),
        ("3.0", True),
        ("2.0", False),
    ]
    assert found["first_bad"] == "2.0" and "run 2 of 2" in found["trials"][-1]["reason"]
    assert (tmp_path / "runs-1.0").read_text() == "\n\n"


def stopped_at_the_second_end(tmp_path, cache):
    """A bisection that is run inside its checkout, and whose test stops it until the file `go` exists."""
    tiny = Tiny(tmp_path, cache, runner="local")
    tiny.define(axes={"sdk": ["1.0", "2.0"]})
    tiny.out = tiny.source / "doctor-out"
    write_files(tmp_path, {"t.sh": '[ "$CELL_SDK" = 1.0 ] && exit; [ -e ../go ] || exit 200; exit 1\n'})

    def run(*more):
        words = arguments(tiny, "sdk", "1.0", "2.0", "--test", "bash ../t.sh", *more)
        return doctor(*words, env=tiny.env, cwd=tiny.source)

    stopped = run()
    assert verdicts(stopped) == {"1.0": "good"} and "trying: 2.0" in stopped.findings()[0]["evidence"], (
        stopped
    )
    return tiny, run


@pytest.mark.slow
def test_a_verdict_is_reused_only_while_all_that_it_rests_on_is_the_same(tmp_path, cache):
    tiny, run = stopped_at_the_second_end(tmp_path, cache)

    def is_reused(*more):
        return run(*more).json["bisect"]["trials"][0]["resumed"]

    assert run("--locked").status == 2
    assert is_reused("--jobs", "1", "--lang", "zh")
    in_chinese = run("--lang", "zh").err
    assert "第 1 次尝试" in in_chinese and "trial" not in in_chinese
    write_files(tiny.source, {"tiny.c": "int answer(void) { return 43; }\n"})
    assert not is_reused()
    write_files(tmp_path, {"t.sh": "# edited\n" + (tmp_path / "t.sh").read_text(), "go": ""})
    ended = run()
    assert (ended.status, ended.findings()) == (0, []) and "has changed since the interruption" in ended.err
    assert not is_reused()


@pytest.mark.slow
def test_a_checkout_that_changes_between_trials_gets_a_warning(tmp_path, cache):
    tiny = Tiny(tmp_path, cache, runner="local")
    tiny.define(axes={"sdk": ["1.0", "2.0"]})
    test = f"echo >> '{tiny.source}/tiny.c'; [ $CELL_SDK = 1.0 ]"
    result = bisect(tiny, "sdk", "1.0", "2.0", "--test", test)
    (warning,) = result.findings("warning")
    assert result.status == 0 and f"{tiny.source} changed during the bisection" in warning["summary"]


@pytest.mark.slow
def test_a_disk_that_fills_during_the_smoke_is_no_verdict(tmp_path, cache):
    tiny = Tiny(tmp_path, cache, runner="local")
    tiny.define(axes={"sdk": ["1.0", "2.0"]}, smoke={"run": "echo x > /dev/full"})
    result = bisect(tiny, "sdk", "1.0", "2.0")
    assert (result.status, result.causes(), verdicts(result)) == (1, ["disk-full"], {}), result


@pytest.mark.slow
def test_a_script_that_fails_before_the_test_is_not_the_tests_verdict(tmp_path, cache):
    tiny = Tiny(tmp_path, cache, runner="local")
    tiny.define(axes={"sdk": ["1.0", "2.0"]}, smoke={"before": "[ $CELL_SDK = 1.0 ]; true", "run": "false"})
    result = bisect(tiny, "sdk", "1.0", "2.0", "--test", "true")
    assert result.status == 2 and "--bad (2.0) cannot be tried" in result.err, result


def test_between_is_refused_for_options(tmp_path, cache):
    result = bisect(Tiny(tmp_path, cache, runner="local"), "options", "a=0", "a=2", "--between", "a=1")
    assert result.status == 2 and "--between lists values" in result.err


@pytest.mark.slow
@pytest.mark.parametrize(
    "test, status, said",
    [
        ('[ "$CELL_SDK" = 2.0 ]', 2, "the ends are the wrong way round"),
        ("true", 2, "--bad (2.0) passes"),
        ("no-such-command", 2, "--good (1.0) fails too: the test exited with 127"),
        ("exit 125", 2, "--good (1.0) cannot be tried"),
        ("kill -SEGV $$", 1, "a status above 127 stops a bisection"),
    ],
)
def test_both_ends_are_confirmed_first(tmp_path, cache, test, status, said):
    result = bisect(over_an_axis(tmp_path, cache, ["1.0", "2.0"]), "sdk", "1.0", "2.0", "--test", test)
    assert result.status == status and said in (result.err.splitlines()[-1] if status == 2 else result.out), (
        result
    )


@pytest.mark.slow
def test_the_options_of_two_manifests_are_narrowed(tmp_path, cache):
    tiny = Tiny(tmp_path, cache, runner="local")
    tiny.define(options=dict.fromkeys("abc", "0"), smoke={"run": '[ "$CELL_A$CELL_C" != 11 ]'})
    good, bad = tmp_path / "good", tmp_path / "bad"
    tiny.build("--out", good)
    tiny.build("--out", bad, "--set", "a=1", "--set", "b=1", "--set", "c=1")
    result = bisect(tiny, "options", *good.iterdir(), *bad.glob("*/manifest.json"))
    assert (result.status, result.json["bisect"]["first_bad"]) == (0, "a=1 c=1"), result


@pytest.mark.slow
@pytest.mark.parametrize("runner", ["local", "docker"])
def test_real_releases_show_when_packaging_lost_its_legacy_version(tmp_path, cache, runner):
    tiny = Tiny(tmp_path, cache, engine.tools() if runner == "docker" else "unused:1", runner)
    framework = {"name": "packaging", "wheel": "packaging"}
    tiny.define_all(tiny={"backend": "cpu", "base": {"image": tiny.base}, "framework": framework})
    test = "python -c 'from packaging.version import LegacyVersion'"
    found = bisect(tiny, "framework", "20.4", "24.2", "--test", test).json["bisect"]
    assert (found["last_good"], found["first_bad"]) == ("21.3", "22.0")


@pytest.mark.slow
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("runner", ["local", "docker"])
def test_a_wrong_relu_is_found_among_thirty_commits_of_hostdev(tmp_path, runner):
    ran = bisection.planted_bisection(tmp_path, runner, cold_first=False)
    print(*ran.found["trials"], sep="\n")
    skipped = [trial["value"] for trial in ran.found["trials"] if trial["verdict"] == "skip"]
    assert ran.found["first_bad"] == ran.commits[bisection.WRONG]
    assert skipped == [ran.commits[bisection.DOES_NOT_COMPILE]]

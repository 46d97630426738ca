"""The `test` stage."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from accel_doctor.builders.inputs.store import hashed
from accel_doctor.builders.matrix.select import Request, select, survey
from accel_doctor.builders.pipeline.junit import cases_in
from accel_doctor.checks.core.errors import InputError
from tests.support import engine
from tests.support.builds import Tiny, cell_of, stages_of
from tests.support.cli import doctor
from tests.support.examine import write_files
from tests.support.tiers import CHECKOUT

TESTS = {
    "tests/test_answer.py": """\
import ctypes, os, pytest
def test_installed(): assert ctypes.CDLL("libtiny.so").answer() == 42
def test_wrong(): assert ctypes.CDLL("libtiny.so").answer() == 41
def test_absent(): pytest.skip("needs two cards")
def test_no_products(): assert not os.path.exists("libtiny.so")
""",
    "tests/test_crash.py": "import os\ndef test_dies(): os.abort()\n",
}


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    with engine.build_cache(tmp_path_factory.mktemp("tests") / "cache", engine=False) as folder:
        yield folder


def with_tests(tmp_path, cache=None, runner="local", **keys):
    tiny = Tiny(tmp_path, cache, engine.tools() if runner == "docker" else "unused:1", runner)
    write_files(tiny.source, TESTS)
    tiny.define(**{"test": {"requires": ["pytest"], "run": "pytest_each tests/test_*.py"}, **keys})
    return tiny


def read(tmp_path, text):
    return cases_in(hashed(str(write_files(tmp_path, {"report.xml": text}) / "report.xml")), str)


def test_reports_of_pytest_and_of_ctest_are_read(tmp_path):
    cases = read(
        tmp_path,
        """<testsuites><testsuite>
        <testcase classname="a.B" name="right" time="0.5"><system-out>error</system-out></testcase>
        <testcase name="wrong" time="nan"><failure message="1 != 2&#10;more">trace\nback</failure></testcase>
        <testcase name="broken"><error>no module</error></testcase>
        <testcase name="absent"><skipped message="no card"/></testcase>
        <testcase name="off" status="disabled"/>
        </testsuite></testsuites>""",
    )
    assert [(case.name, case.status, case.seconds, case.message) for case in cases] == [
        ("a.B.right", "pass", 0.5, ""),
        ("wrong", "fail", 0, "1 != 2"),
        ("broken", "fail", 0, "no module"),
        ("absent", "skip", 0, "no card"),
        ("off", "skip", 0, ""),
    ]


@pytest.mark.parametrize(
    "text", ["", '<testsuite><testcase name="a"/>', '<?xml version="1.0" encoding="x"?><a/>']
)
def test_a_report_that_cannot_be_read_is_a_failure(tmp_path, text):
    assert [case.status for case in read(tmp_path, text)] == ["fail"]


def test_each_vendors_stack_with_a_public_source_has_tests():
    untested = {cell.stack for cell in survey(Request()).cells if not cell.test}
    assert untested == {"ggml", "hostdev", "oneflow-npu"}


def test_a_plugin_taken_as_a_wheel_has_no_tests_and_that_is_said_before_building():
    result = doctor("build", "--stack", "torch-npu", "--set", "plugin.from=wheel", "--test")
    assert result.status == 2 and "has no tests" in result.err, result


def test_the_tests_of_an_unknown_component_are_refused(tmp_path):
    tiny = with_tests(tmp_path, test={"of": "plugn", "run": "true"})
    with pytest.raises(InputError, match="names no component; there are: plugin"):
        select(Request(matrix=str(tiny.matrix)))


def test_the_stage_is_planned_only_on_request(tmp_path):
    tiny = with_tests(tmp_path)
    planned = [
        cell_of(tiny.build("--dry-run", *more))["stages"][-1] for more in ((), ("--test-filter", "a b"))
    ]
    assert [stage["name"] for stage in planned] == ["smoke", "test"]
    assert any("DOCTOR_TEST_FILTER='a b'" in line for line in planned[1]["setup"])


@pytest.mark.full
@pytest.mark.parametrize(
    "only, status, names",
    [
        ("crash", 1, ["tests/test_crash.py"]),
        ("absent or products", 0, ["tests.test_answer.test_absent", "tests.test_answer.test_no_products"]),
    ],
)
def test_a_filter_chooses_files_by_name_or_else_cases(tmp_path, only, status, names):
    write_files(tmp_path, TESTS)
    env = {"DOCTOR_PYTHON": sys.executable, "DOCTOR_TEST_FILTER": only, "DOCTOR_TEST_REPORTS": str(tmp_path)}
    command = ["bash", CHECKOUT / "builders/pipeline/inside/pytest_each.sh", *TESTS]
    env = {**os.environ, **env, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    assert subprocess.run(command, cwd=tmp_path, env=env).returncode == status
    found = [case for path in sorted(tmp_path.glob("*.xml")) for case in cases_in(hashed(str(path)), str)]
    assert [case.name for case in found] == names


@pytest.mark.parametrize(
    "runner", [pytest.param("local", marks=pytest.mark.full), pytest.param("docker", marks=pytest.mark.slow)]
)
def test_each_test_is_a_case_of_the_junit_report_and_a_crash_is_one_too(tmp_path, cache, runner):
    tiny = with_tests(tmp_path, cache, runner)
    result = tiny.build("--test", "--format", "junit")
    cases = {
        case.get("name").partition(".test.")[2]: case[0]
        for case in ElementTree.fromstring(result.out).iter("testcase")
        if ".test." in case.get("name")
    }
    assert result.status == 1 and {name: outcome.tag for name, outcome in cases.items()} == {
        "tests.test_answer.test_installed": "system-out",
        "tests.test_answer.test_wrong": "failure",
        "tests.test_answer.test_absent": "skipped",
        "tests.test_answer.test_no_products": "system-out",
        "tests/test_crash.py": "failure",
    }, result
    assert "42 == 41" in cases["tests.test_answer.test_wrong"].text and "--stage test" in result.out

    cell = cell_of(tiny.build("--test-filter", "installed"))
    assert (cell["status"], cell["tests"]) == ("passed", {"passed": 1, "failed": 0, "skipped": 0})
    assert json.loads(Path(cell["manifest"]).read_text())["tests"] == cell["tests"]


@pytest.mark.full
def test_a_failed_test_cannot_be_accepted(tmp_path, cache):
    run = 'echo "<testcase><failure/></testcase>" > "$DOCTOR_TEST_REPORTS/a.xml"'
    result = with_tests(tmp_path, cache, test={"run": run}).build("--test", "--accept", "build-failed")
    assert (result.status, cell_of(result)["status"]) == (1, "failed"), result
    assert result.findings("error")[0]["summary"] == "1 of 1 test failed"


@pytest.mark.slow
def test_the_tests_wheels_are_got_only_on_request_and_stay_out_of_the_image(tmp_path, cache):
    tiny = with_tests(tmp_path, cache)
    cell = cell_of(tiny.build("--test-filter", "installed"))
    assert subprocess.run([f"{cell['image']}/bin/python", "-c", "import pytest"]).returncode == 1
    inside = ("--stage", "test", "--", "sh", "-c", "pytest --version && ls tests/test_crash.py")
    assert doctor("shell", "--matrix", tiny.matrix, "--runner", "local", *inside, env=tiny.env).status == 0
    tiny.define(test={"requires": [str(tmp_path / "absent-1-py3-none-any.whl")], "run": "false"})
    assert list(stages_of(tiny.build()).items())[-1] == ("smoke", "done")


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys, only, said",
    [
        ({}, "absent", "no test ran: every one was skipped"),
        ({}, "nothing", "no test ran: none matches 'nothing'"),
        ({"test": {"run": "true"}}, "", "no test ran"),
        ({"test": {"run": 'echo "<testcase/>" > "$DOCTOR_TEST_REPORTS/a.xml"; exit 4'}}, "", "exited with 4"),
        (
            {"backend": "npu", "accept": ["sdk-missing"], "smoke": {"needs_card": True}},
            "",
            "the tests cannot run: this host has no npu card",
        ),
    ],
)
def test_running_no_test_is_no_pass(tmp_path, cache, keys, only, said):
    result = with_tests(tmp_path, cache, **keys).build("--no-smoke", "--test-filter", only)
    assert (result.status, cell_of(result)["status"]) == (1, "failed"), result
    assert said in result.findings("error")[0]["summary"]

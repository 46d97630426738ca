"""`doctor build`, as far as it goes with no engine and no network."""

import os
import socket
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from accel_doctor.builders.inputs.gathered import Inputs
from accel_doctor.builders.matrix.select import Request, select, survey
from accel_doctor.builders.pipeline.build import build
from accel_doctor.builders.pipeline.options import BuildOptions
from accel_doctor.builders.pipeline.plan import plan
from accel_doctor.builders.pipeline.summary import build_report
from accel_doctor.builders.pipeline.tasks import Recipe
from tests.support.builds import Tiny, cell_of
from tests.support.cli import doctor
from tests.support.repositories import git, repository


@pytest.fixture
def no_engine(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent.sock")


def report_of(tiny, **options):
    selection = select(Request(matrix=str(tiny.matrix), only=("tiny*",), runner=tiny.runner))
    options = BuildOptions(out=str(options.pop("out", tiny.out)), runner=tiny.runner, **options)
    return build_report(selection, build(selection.cells, options))


def test_a_dry_run_needs_no_engine_and_writes_nothing(tmp_path, no_engine):
    result = doctor("build", "--backend", "hostdev", "--dry-run", "--format", "json", cwd=tmp_path)
    cell = cell_of(result)
    assert (result.status, cell["status"], cell["artifacts"]) == (0, "planned", [])
    commands = {stage["name"]: "\n".join(stage["commands"]) for stage in cell["stages"]}
    assert list(commands)[-5:] == ["preflight", "plugin", "audit", "runtime", "smoke"]
    assert "build_wheel" in commands["plugin"]
    assert os.listdir(tmp_path) == []


def test_a_dry_runs_cells_are_skipped_cases():
    result = doctor("build", "--only", "ggml-*", "--dry-run", "--format", "junit")
    cases = ElementTree.fromstring(result.out).findall("testsuite/testcase")
    assert [(case.get("name"), [child.tag for child in case]) for case in cases] == [
        (f"build.ggml-0.3.16-{arch}-py3.11", ["skipped"]) for arch in ("x86_64", "aarch64")
    ]


@pytest.mark.parametrize("command", [("matrix", "list", "-v"), ("build", "--dry-run")])
def test_a_password_in_an_option_is_not_shown(command):
    setting = "torch_index=https://me:hunter22@mirror.invalid/cpu"
    result = doctor(*command, "--only", "torch-mlu-2.4.1-*", "--set", setting, "--format", "json")
    assert "mirror.invalid" in result.out and "hunter22" not in result.out


def test_the_runtime_image_holds_only_the_credentials_that_its_smoke_reads(tmp_path):
    tiny = Tiny(tmp_path)
    options = {"index": "https://me:hunter22@mirror.invalid", "token": "hunter33", "api_key": "wanted"}
    tiny.define(options=options, smoke={"run": 'echo "$CELL_API_KEY"'})
    (cell,) = select(Request(matrix=str(tiny.matrix))).cells
    script = Recipe(cell, Inputs()).runtime(()).texts["smoke.sh"]
    assert "hunter" not in script
    assert subprocess.check_output(["bash", "-c", script, f"{tmp_path}/smoke"], text=True) == "wanted\n"


def test_every_packaged_stack_is_valid_bash_at_every_stage():
    cells = {cell.stack: cell for cell in survey(Request(everything=True, runner=None)).cells}
    stages = [stage for cell in cells.values() for stage in plan(cell, BuildOptions())]
    script = "\n".join(line for stage in stages for line in (*stage.setup, *stage.commands))
    checked = subprocess.run(["bash", "-n"], input=script, text=True, capture_output=True)
    assert (checked.returncode, checked.stderr) == (0, "")


def test_a_stacks_values_stay_text(tmp_path):
    tiny, value = Tiny(tmp_path), "a 'b' $(touch ran) `touch ran`; \"c\""
    tiny.define({"env": {"FLAGS": value}})
    (cell,) = select(Request(matrix=str(tiny.matrix))).cells
    (stage,) = (stage for stage in plan(cell, BuildOptions()) if stage.name == "plugin")
    script = "\n".join([*stage.setup, 'printf %s "$FLAGS"'])
    shown = subprocess.run(["bash", "-c", script], cwd=tmp_path, text=True, capture_output=True).stdout
    assert shown == value
    assert not (tmp_path / "ran").exists()


def test_no_engine_is_told_once_for_all_cells(tmp_path, no_engine):
    tiny = Tiny(tmp_path)
    tiny.define(axes={"variant": ["a", "b"]})
    report = report_of(tiny)
    (finding,) = report.findings
    assert (finding.cause, len(finding.data["cells"])) == ("engine", 2)
    assert "absent.sock" in finding.summary
    assert "--runner local" in finding.fix[-1].line
    assert [cell["status"] for cell in report.extra["cells"]] == ["failed", "failed"]
    assert not tiny.out.exists()


def test_a_socket_that_the_user_may_not_open_is_told_from_an_absent_one(tmp_path):
    code = (
        "import docker, encodings.idna, getpass, os, pwd, netrc\n"
        "from accel_doctor.builders.runners.docker.engine import BuildFailure, Engine\n"
        "if os.geteuid() == 0: os.setuid(65534)\n"
        "try: Engine().info\n"
        "except BuildFailure as problem: print(problem, problem.findings[0].fix[0].line)"
    )
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(tmp_path / "s"))
        (tmp_path / "s").chmod(0)
        env = {**os.environ, "DOCKER_HOST": f"unix://{tmp_path}/s"}
        said = subprocess.run([sys.executable, "-c", code], env=env, text=True, capture_output=True)
    assert "permission denied on the Docker engine's socket" in said.stdout, said.stderr
    assert "usermod -aG docker" in said.stdout


def test_an_empty_submodule_stops_the_build_before_anything_is_fetched(tmp_path):
    tiny = Tiny(tmp_path, runner="local")
    inner = repository(tmp_path / "inner", {"generic.cmake": ""})
    files, links = {"CMakeLists.txt": "include(generic.cmake)\n"}, {"generic.cmake": "Paddle/generic.cmake"}
    tiny.source = repository(tmp_path / "my checkout", files, {"Paddle": inner}, links)
    tiny.define()
    git(tiny.source, "submodule", "deinit", "Paddle")
    report = report_of(tiny)
    assert report.findings[0].cause == "submodule"
    assert any(str(tiny.source) in step.line for step in report.findings[0].fix)
    assert [stage["name"] for stage in report.extra["cells"][0]["stages"]] == ["checkout"]


def test_a_cell_for_another_machine_is_skipped_and_that_is_no_success(tmp_path):
    tiny = Tiny(tmp_path, runner="local")
    tiny.define(axes={"arch": ["aarch64" if os.uname().machine == "x86_64" else "x86_64"]})
    report = report_of(tiny)
    assert (report.extra["cells"][0]["status"], report.exit_status()) == ("skipped", 1)


def test_an_output_folder_that_cannot_be_made_is_named(tmp_path):
    tiny = Tiny(tmp_path, runner="local")
    (finding,) = report_of(tiny, out=tiny.matrix / "out").findings
    assert str(tiny.matrix) in finding.summary

from pathlib import Path

import pytest

from accel_doctor.checks.core.steps import join
from tests.support import faults, tls
from tests.support.cli import DOCTOR, doctor
from tests.support.examine import write_files
from tests.support.libraries import bare_python


def arguments(fault):
    return ["--python", fault.options["python"], "--imports", ",".join(fault.options["imports"])]


def test_a_plan_changes_nothing(tmp_path):
    fault = faults.absent_requirement(tmp_path)
    result = doctor("fix", *arguments(fault), "--only", "python,imports", env=fault.variables)
    assert result.status == 1 and "nothing was changed" in result.out and "frobnicate>=2" in result.out
    assert fault.run()


@pytest.mark.full
@pytest.mark.parametrize(
    ("flags", "typed", "result"),
    [([], "", "declined"), ([], "n\n", "declined"), ([], "y\n", "done"), (["--yes"], "", "done")],
)
def test_apply_asks_before_pip_and_reports_the_cure(tmp_path, flags, typed, result):
    fault = faults.absent_requirement(tmp_path)
    options = ["--apply", *flags, *arguments(fault), "--only", "python,imports", "--format", "json"]
    ran = doctor("fix", *options, env=fault.variables, input=typed)
    assert [attempt["result"] for attempt in ran.json["applied"]] == [result]
    assert (ran.status == 0) == bool(ran.json["cured"]) == (fault.run() is None) == (result == "done")


def test_what_became_of_a_step_is_translated(tmp_path):
    fault = faults.absent_requirement(tmp_path)
    options = ["--apply", *arguments(fault), "--only", "python", "--lang", "zh"]
    shown = doctor("fix", *options, env=fault.variables, input="n\n").out
    assert "未获同意" in shown and "declined" not in shown


@pytest.mark.full
def test_env_cures_a_fault_that_another_hides_and_then_has_nothing_to_add(tmp_path):
    folder = tmp_path / "it's_$(touch_made)"
    fault = faults.cann_not_sourced(folder)
    tls.package(
        next(folder.glob("env/lib/*/site-packages")),
        "late",
        tls.FORCED,
        20_000,
        init="import pkg\nfrom . import _native\n",
    )
    fault.options["imports"] = ("late",)
    env = join([*DOCTOR, "env", *arguments(fault), "--backend", "npu"])
    assert "libascendcl.so" in fault.run()
    assert fault.run([f'eval "$({env})"', f'test -z "$({env})"']) is None


@pytest.mark.full
def test_env_prints_nothing_for_a_healthy_shell(tmp_path):
    result = doctor("env", "--python", bare_python(tmp_path)[0], "--only", "python,sdk")
    assert (result.status, result.out) == (0, "")


def test_apply_leaves_the_shells_start_up_files_alone(tmp_path):
    fault = faults.cann_not_sourced(tmp_path)
    home = Path(fault.env["HOME"])
    write_files(home, {".bashrc": "# mine\n", ".profile": "# mine\n"})

    def contents():
        return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}

    before = contents()
    options = ["--apply", "--yes", *arguments(fault), "--backend", "npu", "--format", "json"]
    assert "set_env.sh" in str(doctor("fix", *options, env=fault.variables).json["plan"])
    assert contents() == before

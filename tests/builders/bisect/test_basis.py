"""What an old verdict rests on, and the ledger that keeps it."""

import json
import os
from dataclasses import replace

import pytest

from accel_doctor.builders.bisect.basis import setup_digest
from accel_doctor.builders.bisect.command import own_files
from accel_doctor.builders.bisect.judge import Criterion, judged
from accel_doctor.builders.bisect.ledger import PastTrial, TrialLedger
from accel_doctor.builders.bisect.model import BisectTrial, TrialVerdict
from accel_doctor.builders.matrix.select import Request, select
from accel_doctor.builders.pipeline.options import BuildOptions
from accel_doctor.checks.core.messages import tr
from tests.support.builds import Tiny
from tests.support.examine import write_files

LOCAL = BuildOptions(runner="local")


@pytest.fixture(autouse=True)
def tiny(tmp_path, monkeypatch):
    work = write_files(tmp_path / "work", {"t.sh": "", "my dir/u.sh": "", "bin/mine": ""})
    (work / "bin/mine").chmod(0o755)
    monkeypatch.chdir(work)
    monkeypatch.setenv("HOME", str(work))
    monkeypatch.setenv("PATH", f"{work}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("DOCTOR_CACHE_DIR", str(tmp_path / "cache"))
    return Tiny(tmp_path)


def cell_of(tiny, *settings):
    return select(Request(matrix=str(tiny.matrix), stack="tiny", settings=settings)).cells[0]


@pytest.mark.parametrize(
    "command, edited, counts",
    [
        ("bash t.sh", "t.sh", True),
        ("true&&./t.sh|cat", "t.sh", True),
        ("run --script=t.sh", "t.sh", True),
        ("bash -c 'timeout 9 ./t.sh'", "t.sh", True),
        ("bash ~/t.sh", "t.sh", True),
        ('bash "$HOME/my dir/u.sh"', "my dir/u.sh", True),
        ("pytest 'my dir/u.sh::case'", "my dir/u.sh", True),
        ("cd ../work/bin && ../t.sh", "t.sh", True),
        ("mine", "bin/mine", True),
        ("pytest 'my dir'", "my dir/new.py", True),
        ("pytest 'my dir'", "my dir/__pycache__/u.pyc", False),
        ("bash t.sh > 'my log' 2>&1", "my log", False),
        ("bash t.sh", "my dir/u.sh", False),
    ],
)
def test_the_files_of_a_test_count_however_it_names_them(tiny, command, edited, counts):
    cell = cell_of(tiny)
    before = setup_digest(cell, command, LOCAL)
    write_files(tiny.folder / "work", {edited: "edited"})
    assert (setup_digest(cell, command, LOCAL) != before) == counts


def test_the_cell_the_options_and_the_variables_count(tiny, monkeypatch):
    def now(*settings, **options):
        return setup_digest(cell_of(tiny, *settings), "run $MODEL", replace(LOCAL, **options))

    seen = [now(), now("plugin.env.A=1"), now(runner="docker"), now(devices=("/dev/x",)), now(network="none")]
    monkeypatch.setenv("SSH_TTY", "another terminal")
    assert now(jobs=3, out="elsewhere") == seen[0]
    tiny.define({"run": "make"})
    seen.append(now())
    for name in ("MODEL", "PYTHONPATH", "ASCEND_RT_VISIBLE_DEVICES"):
        monkeypatch.setenv(name, "3")
        seen.append(now())
    assert len(set(seen)) == len(seen)


def test_a_system_folder_is_carried_into_a_container_only_from_the_working_folder(monkeypatch):
    assert own_files("/bin/sh t.sh") == [os.path.abspath("t.sh")]
    monkeypatch.chdir("/etc")
    assert own_files("cat passwd") == [os.path.realpath("/etc/passwd")]


def test_a_trial_that_could_not_get_its_inputs_is_not_kept(tiny):
    tiny.define({"source": {"git": f"file://{tiny.folder}/absent"}})
    options = replace(LOCAL, out=str(tiny.out))
    judgement = judged(cell_of(tiny), "1", Criterion(), options, lambda _: None)
    assert (judgement.trial.verdict, judgement.inputs) == (TrialVerdict.SKIP, None)


def test_a_recalled_reason_can_be_translated_and_a_row_with_no_basis_is_not_recalled(tiny):
    reason = tr("the test exited with {status}", status=1)
    TrialLedger("one").add(PastTrial(BisectTrial("v", TrialVerdict.BAD, reason), "setup", "inputs"))
    past = TrialLedger("one").recall("v")
    assert (past.trial.reason.template, past.setup, past.inputs) == (reason.template, "setup", "inputs")

    (path,) = (tiny.folder / "cache").rglob("bisect/*.json")
    stored = json.loads(path.read_text())
    stored["trials"] = {key: {"value": "v", "verdict": "bad"} for key in stored["trials"]}
    path.write_text(json.dumps(stored))
    assert TrialLedger("one").recall("v") is None

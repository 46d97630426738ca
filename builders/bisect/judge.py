"""Build one value, and say whether it is good, bad or cannot be judged."""

from __future__ import annotations

import os
import time
from dataclasses import dataclass, replace
from typing import Iterator

from accel_doctor.builders.bisect.command import own_files
from accel_doctor.builders.bisect.model import BisectTrial, TrialVerdict
from accel_doctor.builders.events import Listener
from accel_doctor.builders.failure import BuildFailure, failure
from accel_doctor.builders.inputs.gathered import Inputs
from accel_doctor.builders.matrix.model import Cell
from accel_doctor.builders.pipeline.build import build
from accel_doctor.builders.pipeline.options import BuildOptions
from accel_doctor.builders.pipeline.results import FAILED, PASSED, CellResult
from accel_doctor.builders.scripts import exports, script
from accel_doctor.checks.core.errors import InputError
from accel_doctor.checks.core.findings import ERROR
from accel_doctor.checks.core.messages import labelled, tr
from accel_doctor.checks.core.steps import advice, quote

_CANNOT_JUDGE, _FIRST_FATAL = 125, 128  # exit statuses, as for `git bisect run`
_OF_THE_MACHINE = ("engine", "disk-full", "resource-limit")  # no other value would fare better
_TEMPORARY = ("network", "build-oom")  # the same value may build next time


@dataclass(frozen=True)
class Criterion:
    """What makes a value good: `command`, or else the smoke of `ops`, must pass `repeats` times in a row."""

    command: str = ""
    ops: tuple[str, ...] = ()
    repeats: int = 1

    def applied_to(self, cell: Cell, value: str, contained: bool) -> Cell:
        """Return the cell with this as its smoke."""
        smoke = cell.smoke
        if self.command:
            files = {f"test/{n}": path for n, path in enumerate(own_files(self.command) if contained else ())}
            run = script(
                self._preparing(files),
                exports({"DOCTOR_BISECT_VALUE": value}),
                f"bash -c {quote(self.command)}",
            )
            # If the stack's own `before` fails, the test has said nothing of this value.
            before = smoke.before and script(f"trap '[ $? = 0 ] || exit {_CANNOT_JUDGE}' EXIT", smoke.before)
            return replace(cell, smoke=replace(smoke, run=run, before=before, files=files))
        if not (smoke.framework or smoke.run):
            raise InputError(
                tr("{stack} declares no smoke test; give one with --test COMMAND", stack=cell.stack)
            )
        if self.ops and smoke.run:
            message = tr(
                "--op narrows `doctor smoke`, and {stack} has a smoke of its own; use --test",
                stack=cell.stack,
            )
            raise InputError(message)
        narrowing = [word for op in self.ops for word in ("--op", op)]
        return replace(cell, smoke=replace(smoke, arguments=(*smoke.arguments, *narrowing)))

    @staticmethod
    def _preparing(files: dict[str, str]) -> Iterator[str]:
        """Put the files, and the working folder, where they are on this host."""
        for name, path in files.items():
            yield f"mkdir -p {quote(os.path.dirname(path))} && cp -p {name} {quote(path)}"
        yield f"mkdir -p {quote(os.getcwd())} && cd {quote(os.getcwd())}"


@dataclass(frozen=True)
class JudgedTrial:
    """`inputs` are what the trial built. None where its verdict must not be kept for a later run."""

    trial: BisectTrial
    inputs: Inputs | None = None


def judged(
    cell: Cell, value: str, criterion: Criterion, options: BuildOptions, listener: Listener
) -> JudgedTrial:
    """Build the cell and try it. A fault that would stop every other value too raises `BuildFailure`."""
    started, taken = time.monotonic(), []
    for attempt in range(1, criterion.repeats + 1):
        (result,) = build([cell], options, listener)
        taken.append(result.gathered)
        verdict, reason = _verdict(result, criterion)
        if verdict is not TrialVerdict.GOOD:
            if attempt > 1:
                reason = tr(
                    "{reason} (run {run} of {runs})", reason=reason, run=attempt, runs=criterion.repeats
                )
            break
    log = next((stage.log for stage in reversed(result.stages) if stage.log), "")
    trial = BisectTrial(value, verdict, reason, cell.name, log, time.monotonic() - started)
    may_pass = verdict is TrialVerdict.SKIP and any(each.cause in _TEMPORARY for each in result.findings)
    return JudgedTrial(trial, None if may_pass or Inputs() in taken else taken[0])


def _verdict(result: CellResult, criterion: Criterion) -> tuple[TrialVerdict, str]:
    if result.status == PASSED:
        return TrialVerdict.GOOD, ""
    if result.status != FAILED:
        fix = advice(tr("bisect on a machine that can build this cell and run its smoke"))
        summary = tr("{cell} cannot be tried: {reason}", cell=result.cell.name, reason=result.reason)
        raise failure("device-access", summary, fix)
    errors = [finding for finding in result.findings if finding.severity == ERROR]
    status = result.smoke.get("exit_status")
    if status is None:
        if errors[0].cause in _OF_THE_MACHINE:
            raise BuildFailure(*errors)
        return TrialVerdict.SKIP, errors[0].summary
    if not criterion.command:
        if errors[0].cause == "disk-full":
            raise BuildFailure(*errors)
        return TrialVerdict.BAD, errors[0].summary
    if status >= _FIRST_FATAL:
        fix = advice(tr("to count a crash as bad, end the command with: || exit 1"))
        summary = tr("the test exited with {status}, and a status above 127 stops a bisection", status=status)
        raise failure("unknown", summary, fix, evidence=[labelled("log", result.stages[-1].log)])
    return (
        TrialVerdict.SKIP if status == _CANNOT_JUDGE else TrialVerdict.BAD,
        tr("the test exited with {status}", status=status),
    )

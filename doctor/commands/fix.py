"""`doctor fix`."""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import Any, Sequence

import click

from accel_doctor.checks.core.errors import InputError
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.report import Report, ReportTable
from accel_doctor.checks.core.steps import ADVICE, printable
from accel_doctor.checks.fix.apply import DECLINED, DONE, FAILED, FUTILE, Repair
from accel_doctor.checks.fix.plan import AUTOMATIC, CONFIRMED, SHELL, YOURS, Action, plan
from accel_doctor.checks.fix.saving import SavedWork
from accel_doctor.doctor.commands.common import emit, output_options, strict_option
from accel_doctor.doctor.commands.confirm import confirm
from accel_doctor.doctor.commands.examination import check_options, examine
from accel_doctor.doctor.streams import tell

_WHO = {
    AUTOMATIC: "--apply",
    CONFIRMED: tr("--apply, if you agree"),
    SHELL: 'eval "$(doctor env)"',
    YOURS: tr("you"),
}
_RESULTS = {DONE: tr("done"), FAILED: tr("failed"), DECLINED: tr("declined"), FUTILE: tr("futile")}


@click.command("fix")
@click.option("--apply", is_flag=True, help="Carry out the safe steps, and check again.")
@click.option("-y", "--yes", is_flag=True, help="Let pip change the virtual environment without asking.")
@check_options
@strict_option
@output_options()
def command(apply: bool, yes: bool, strict: bool, output_format: str, verbose: bool, **given: Any) -> None:
    """Plan the fixes for what `doctor check` finds, and with --apply carry out the safe ones.

    It never discards local changes, never uses sudo, and never edits shell start-up files.
    """
    for place in ("root", "image", "snapshot"):
        if apply and given[place] is not None:
            raise InputError(
                tr("--apply changes only this machine; without it, --{place} gives the plan", place=place)
            )
    with examine(given) as examination:
        if apply:
            repair = Repair(
                examination.checks,
                examination.context,
                lambda action: yes or _ask(action),
                _announce,
                _announce_saved,
            )
            repair.run()
            report = _with_plan(
                _outcome(repair), plan(repair.report.findings, repair.context), tr("Still to do")
            )
        else:
            report = examination.run()
            report = _with_plan(
                report, plan(report.findings, examination.context), tr("Plan (nothing was changed)")
            )
    emit(replace(report, command="fix"), output_format, verbose, strict)


def _ask(action: Action) -> bool:
    return confirm(printable(action.finding.summary) + "\n" + tr("Run {command} ?", command=action.step.line))


def _announce(action: Action) -> None:
    tell(tr("running {command}", command=action.step.line))


def _announce_saved(saved: SavedWork) -> None:
    tell(
        tr(
            "saving {what}; to get it back, run: {restore}", what=printable(saved.what), restore=saved.restore
        ),
    )


def _outcome(repair: Repair) -> Report:
    attempts = [
        {"command": each.action.step.line, "result": each.result, "detail": each.detail}
        for each in repair.attempts
    ]
    cured = [{"check": each.check, "cause": each.cause, "summary": each.summary} for each in repair.cured]
    rows = [
        (_RESULTS[each["result"]], text)
        for each in attempts
        for text in (each["command"], each["detail"])
        if text
    ]
    rows += [(tr("cured"), each["summary"]) for each in cured]
    table = ReportTable(
        tr("Applied") if attempts else tr("Nothing was changed: there is no step for --apply to run."),
        (),
        tuple(rows),
    )
    tables = [table]
    if repair.saved:
        kept = tuple((each.what, each.restore) for each in repair.saved)
        tables.append(ReportTable(tr("Saved"), (tr("what"), tr("to get it back")), kept))
    extra = {"applied": attempts, "cured": cured, "saved": [asdict(each) for each in repair.saved]}
    return replace(repair.report, tables=tuple(tables), extra=extra)


def _with_plan(report: Report, actions: Sequence[Action], title: str) -> Report:
    listed = [
        {"cause": each.finding.cause, "command": each.step.line, "how": each.how, "note": each.note}
        for each in actions
    ]
    commands = [each for each in actions if each.step.kind != ADVICE]
    rows = dict.fromkeys(
        (_WHO[each.how] + (each.note and " (" + each.note + ")"), each.step.line) for each in commands
    )
    tables = [ReportTable(title, (tr("run by"), tr("step")), tuple(rows))] if rows else []
    if actions and not rows:
        tables = [ReportTable(tr("No step can be run for you. Follow the advice below."), (), ())]
    return replace(report, tables=(*report.tables, *tables), extra={**report.extra, "plan": listed})

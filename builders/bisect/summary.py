"""A bisection as a report."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from accel_doctor.builders.bisect.model import BisectTrial, Conclusion
from accel_doctor.builders.bisect.run import Bisection
from accel_doctor.builders.bisect.subject import OPTIONS
from accel_doctor.checks.core.findings import ERROR, WARNING, Finding
from accel_doctor.checks.core.messages import labelled, tr
from accel_doctor.checks.core.report import FAIL, PASS, WARN, CheckResult, Report, ReportTable, count
from accel_doctor.checks.core.steps import advice

_CHECK = "bisect"


def bisect_report(bisection: Bisection) -> Report:
    found, labels = bisection.conclusion, bisection.labels
    findings = bisection.findings or ((_doubt(found, bisection),) if found and found.untested else ())
    status = FAIL if findings else WARN if bisection.edited else PASS
    rows = tuple((trial.verdict.word, labels[trial.value], trial.reason) for trial in bisection.trials)
    tables = [ReportTable(tr("Trials"), (), rows, ends_in_prose=True)] if rows else []
    summary = tr("stopped; run the same command again to go on")
    if found:
        summary = tr("{trials} over {key}", trials=count(len(rows), "trial"), key=bisection.over)
        tables.append(_answer(found, bisection))
    seconds = sum(trial.seconds for trial in bisection.trials)
    return Report(
        _CHECK,
        (*findings, *map(_edited, bisection.edited)),
        (CheckResult(_CHECK, status, seconds, summary),),
        tables=tuple(tables),
        extra={
            _CHECK: {
                "over": bisection.over,
                "last_good": found and found.last_good,
                "first_bad": found and found.first_bad,
                "untested": list(found.untested) if found else [],
                "trials": list(map(_as_data, bisection.trials)),
            }
        },
    )


def _answer(found: Conclusion, bisection: Bisection) -> ReportTable:
    labels = bisection.labels
    good, bad = (
        (tr("good with"), tr("bad with")) if bisection.over == OPTIONS else (tr("last good"), tr("first bad"))
    )
    untested = ((tr("untested"), labels[value]) for value in found.untested)
    return ReportTable(
        tr("Result"), (), ((good, labels[found.last_good]), *untested, (bad, labels[found.first_bad]))
    )


def _doubt(found: Conclusion, bisection: Bisection) -> Finding:
    summary = tr(
        "the first bad value is {value}, or one that could not be tried",
        value=bisection.labels[found.first_bad],
    )
    if bisection.over == OPTIONS:
        summary = tr(
            "fewer options than {options} may be enough, but they could not be tried",
            options=found.first_bad,
        )
    evidence = tuple(labelled("untested", bisection.labels[value]) for value in found.untested)
    fix = advice(tr("the trials say why each was skipped; mend that, and bisect this range again"))
    return Finding(_CHECK, "build-failed", ERROR, summary, evidence, (fix,))


def _edited(folder: str) -> Finding:
    summary = tr(
        "{folder} changed during the bisection, so the trials did not all build the same source",
        folder=folder,
    )
    fix = advice(tr("bisect again without editing it; if the test writes files there, let git ignore them"))
    return Finding(_CHECK, "unknown", WARNING, summary, fix=(fix,))


def _as_data(trial: BisectTrial) -> dict[str, Any]:
    return {**asdict(trial), "verdict": trial.verdict.value, "seconds": round(trial.seconds, 3)}

"""The answer of `doctor setup` as a report: tables for people, and the field `setup` for programs."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import Any, Iterator, Sequence

from packaging.utils import canonicalize_name

from accel_doctor.checks.core.findings import fold
from accel_doctor.checks.core.messages import joined, tr
from accel_doctor.checks.core.report import Report, ReportTable
from accel_doctor.checks.core.steps import Step, advice, source
from accel_doctor.checks.setup.answer import SetupAnswer
from accel_doctor.checks.setup.environment import PythonEnvironment
from accel_doctor.checks.setup.plan import SetEntry, SetupPlan
from accel_doctor.checks.table.constraints import PIP_KINDS
from accel_doctor.doctor.render.script import script


def plan_report(answer: SetupAnswer, verbose: bool) -> Report:
    plan = answer.plan
    if not plan:
        nothing: dict[str, Any] = {"versions": {}, "steps": [], "image": None, "docker_run": None}
        return Report("setup", answer.findings, extra={"setup": nothing})
    tables = (_set_table(plan, answer.is_met, verbose), script(tr("Steps"), plan.steps), *_other_ways(plan))
    extra = {"setup": {**_as_data(plan), "is_nearest": not answer.is_met}}
    return Report(
        "setup", answer.findings, versions=plan.request.machine.versions, tables=tables, extra=extra
    )


def applied_report(plan: SetupPlan, planned: Report, done: Sequence[Step], outcome: Report) -> Report:
    """Join what `--apply` did, and the check after it, to the plan's report."""
    is_checked = bool(outcome.checks)
    left = [*plan.system, *plan.proof[1:]] if is_checked else []
    if is_checked and plan.environment:
        left += _activation(plan.environment)
    tables = [planned.tables[0], script(tr("Done"), done), script(tr("Left for you"), left)]
    applied = [{"command": step.line, "result": "done", "detail": ""} for step in done]
    return replace(
        outcome,
        command="setup",
        findings=tuple(fold([*outcome.findings, *planned.findings])),
        tables=tuple(table for table in tables if table.rows),
        extra={**planned.extra, "applied": applied},
    )


def _activation(environment: PythonEnvironment) -> list[Step]:
    """Say how to use the environment. One of conda's has no script of its own."""
    activate = f"{environment.folder}/bin/activate"
    if not os.path.isfile(activate):
        return [advice(tr("The packages are in this Python: {python}", python=environment.python))]
    return [
        advice(tr("To use the packages, activate their environment in each new shell:")),
        source(activate),
    ]


def _set_table(plan: SetupPlan, is_met: bool, verbose: bool) -> ReportTable:
    table = plan.request.table
    rows = tuple(
        (table[it.pick.component].title, it.pick.requirement or tr("any"), _action(it), _why(it, verbose))
        for it in plan.entries
    )
    if is_met:
        title = tr("The set, by the table of {date}", date=table.date)
    else:
        title = tr("The nearest set that works, by the table of {date}", date=table.date)
    return ReportTable(
        title, (tr("component"), tr("version"), tr("action"), tr("why")), rows, ends_in_prose=True
    )


def _action(entry: SetEntry) -> str:
    return tr("keep") if entry.is_present else tr("build") if entry.is_built else tr("install")


def _why(entry: SetEntry, verbose: bool) -> str:
    reason = entry.reason
    sentences = [*([tr("Only inferred.")] if reason.is_inferred else []), reason.text]
    sentences += [tr("It is not on PyPI, and its index was not verified.")] if entry.index else []
    sentences += [tr("Source: {source}", source=source) for source in reason.sources] if verbose else []
    return joined(" ", sentences)


def _other_ways(plan: SetupPlan) -> Iterator[ReportTable]:
    for route in plan.routes[1:]:
        yield script(tr("Or install the SDK with {route} (--route {route})", route=route.name), route.steps)
    if plan.container:
        lines = [plan.container.docker_run]
        if not plan.container.has_packages:
            lines.append(advice(tr("The image has the SDK. In it, run the steps for Python.")))
        yield script(tr("Or use a container, for which the host needs only the driver"), lines)


def _as_data(plan: SetupPlan) -> dict[str, Any]:
    table, container = plan.request.table, plan.container

    def name_of(entry: SetEntry) -> str:
        component = table[entry.pick.component]
        return canonicalize_name(component.distribution) if component.kind in PIP_KINDS else component.name

    # A package's range, such as NumPy below 2, is no version.
    exact = [
        it for it in plan.entries if not it.pick.is_range or table[it.pick.component].kind not in PIP_KINDS
    ]
    return {
        "backend": plan.request.backend,
        "table_date": table.date,
        "versions": {name_of(entry): entry.pick.version for entry in exact},
        "choices": [
            {
                "component": name_of(entry),
                "requirement": entry.pick.requirement,
                "action": _action(entry),
                "why": entry.reason.text,
                "inferred": entry.reason.is_inferred,
                "sources": list(entry.reason.sources),
                "index": entry.index or None,
            }
            for entry in plan.entries
        ],
        "steps": [step.line for step in plan.steps],
        "sdk_routes": {
            route.name: [step.line for step in route.steps] for route in plan.routes if route.name
        },
        "python": plan.environment.python if plan.environment else None,
        "image": container.image if container else None,
        "docker_run": container.docker_run.line if container else None,
    }

"""Turn the table's violations into findings, each with the smallest change that cures it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Iterator, Mapping, Sequence

from accel_doctor.checks.core.findings import INFO, Finding
from accel_doctor.checks.core.keys import FoldKey
from accel_doctor.checks.core.messages import joined, labelled, tr
from accel_doctor.checks.core.options import RUN
from accel_doctor.checks.core.steps import Step, advice, manual
from accel_doctor.checks.python.metadata import normalise
from accel_doctor.checks.table.constraints import CHIP, DRIVER, PIP_KINDS, is_development
from accel_doctor.checks.table.installing import pip_install
from accel_doctor.checks.table.judge import Violation, unlisted, violations
from accel_doctor.checks.table.model import ENFORCED, OBSERVED, RECOMMENDED, Row, Table
from accel_doctor.checks.table.ownership import backend_of
from accel_doctor.checks.table.problem import Pick
from accel_doctor.checks.table.releases import WheelPlatform
from accel_doctor.checks.table.remedy import smallest_change


@dataclass(frozen=True)
class Stack:
    """Versions under the table's own names. `commits` are those that packages recorded.

    A `backend` or a `purpose` of None stands for every one.
    """

    backend: str | None
    versions: Mapping[str, str]
    purpose: str | None = RUN
    python: str = "python3"
    commits: Mapping[str, str] = field(default_factory=dict)
    arch: str = ""
    glibc: str = ""

    @property
    def platform(self) -> WheelPlatform:
        return WheelPlatform(self.arch, self.glibc, self.versions.get(CHIP, ""))


def mismatches(stack: Stack, table: Table) -> list[Finding]:
    """Judge a stack: one finding for each subject and cause, then the notes."""
    found = violations(stack.versions, stack.backend, stack.purpose, table)
    groups: dict[tuple[str, str], list[Violation]] = {}
    for violation in found:
        if violation.severity != INFO:
            groups.setdefault((violation.row.subject, violation.row.cause), []).append(violation)
    # Newer than what was merely seen to work is the usual state of a healthy machine.
    doubts = [v for v in found if v.severity == INFO and not (v.strength == OBSERVED and v.order > 0)]
    notes = [
        _note(stack, [v for v in doubts if v.subject == subject])
        for subject in dict.fromkeys(v.subject for v in doubts)
    ]
    faults = list(groups.values())
    findings = [_mismatch(stack, table, *each) for each in zip(faults, _cures(stack, table, faults))]
    return [*findings, *notes, *_unknowns(stack, table)]


def _cures(stack: Stack, table: Table, faults: Sequence[Sequence[Violation]]) -> list[tuple[Pick, ...]]:
    """Find the change for each fault. Those whose changes would undo each other share one that cures all."""

    def cure(found: Sequence[Violation]) -> tuple[Pick, ...]:
        backend = _backend(stack, table, found[0])
        return smallest_change(found, stack.versions, backend, stack.purpose, table, platform=stack.platform)

    cures = [cure(found) for found in faults]
    picks = {(pick.component, pick.requirement) for changes in cures for pick in changes}
    disputed = {name for name, times in Counter(name for name, _ in picks).items() if times > 1}
    rivals = [at for at, changes in enumerate(cures) if disputed & {pick.component for pick in changes}]
    shared = cure([violation for at in rivals for violation in faults[at]]) if rivals else ()
    return [shared if shared and at in rivals else changes for at, changes in enumerate(cures)]


def _backend(stack: Stack, table: Table, violation: Violation) -> str | None:
    return stack.backend or violation.row.backend or backend_of(stack.versions, table)


def _evidence(found: Sequence[Violation]) -> tuple[str, ...]:
    lines = [labelled("also", violation.message) for violation in found[1:]]
    lines += [labelled("note", violation.row.note) for violation in found if violation.row.note]
    lines += [labelled("source", joined("", (v.source, " (", strength_word(v.row), ")"))) for v in found]
    return tuple(dict.fromkeys(lines))


def strength_word(row: Row) -> str:
    words = {ENFORCED: tr("enforced"), RECOMMENDED: tr("recommended"), OBSERVED: tr("observed")}
    return tr("inferred") if row.inferred else words[row.strength]


def components_of(found: Sequence[Violation]) -> list[str]:
    return list(
        dict.fromkeys(name for violation in found for name in (violation.row.subject, violation.component))
    )


def _data(stack: Stack, found: Sequence[Violation]) -> dict[str, object]:
    keys = ("subject", "component", "found", "wanted", "strength", "source")
    return {
        "backend": stack.backend,
        "components": components_of(found),
        "rows": [{key: getattr(violation, key) for key in keys} for violation in found],
    }


def _note(stack: Stack, found: Sequence[Violation]) -> Finding:
    evidence = (*_evidence(found), labelled("note", tr("a pair that is not listed is unknown, not broken")))
    return Finding("compat", found[0].row.cause, INFO, found[0].message, evidence, data=_data(stack, found))


def _mismatch(stack: Stack, table: Table, found: Sequence[Violation], changes: Sequence[Pick]) -> Finding:
    first = found[0]
    fix = list(_steps(replace(stack, backend=_backend(stack, table, first)), table, changes))
    suits_chip = all(v.constraint.kind != CHIP for v in found)  # If not, nothing lets the subject stay.
    if suits_chip and not {change.component for change in changes} & {v.component for v in found}:
        subject, wanted = (
            first.subject,
            joined(" and ", (table[v.component].titled(v.wanted) for v in found)),
        )
        if fix:
            fix.append(advice(tr("or keep {subject}, and install {wanted}", subject=subject, wanted=wanted)))
        else:
            fix.append(advice(tr("keep {subject}, and install {wanted}", subject=subject, wanted=wanted)))
    return Finding(
        "compat",
        first.row.cause,
        first.severity,
        first.message,
        _evidence(found),
        tuple(fix) or (manual("doctor", "compat", f"{first.component}={first.found}"),),
        {**_data(stack, found), "change": {change.component: change.requirement for change in changes}},
        explains=_broken_by(first, table),
    )


def _broken_by(violation: Violation, table: Table) -> tuple[FoldKey, ...]:
    """List the package and the imports that fail with a violation, as keys for `explains`."""
    subject = table[violation.row.subject]
    if subject.kind not in PIP_KINDS:
        return ()
    keys = (
        FoldKey("package", normalise(subject.distribution)),
        FoldKey("import", subject.name.replace("-", "_")),
    )
    # A plugin whose version follows its framework's takes that framework's import down with it.
    needed = table[violation.component]
    follows = violation.row.needs[needed.name].is_relative
    return (*keys, FoldKey("import", needed.name)) if needed.imports_plugins and follows else keys


def _steps(stack: Stack, table: Table, changes: Sequence[Pick]) -> Iterator[Step]:
    """Write the changes from the ground up, because a new Python or SDK comes before its packages."""
    packages = {c.component: c.requirement for c in changes if table[c.component].kind in PIP_KINDS}
    install = pip_install(packages, stack.platform, stack.backend, table)
    others = [c for c in changes if c.component not in packages or c.component in install.unavailable]
    for change in sorted(others, key=lambda change: table[change.component].kind != DRIVER):
        wanted = table[change.component].titled(change.requirement)
        if stack.backend and change.component in packages:
            line = manual("doctor", "build", "--backend", stack.backend).line
            yield advice(tr("install {wanted}; {line} can compile it", wanted=wanted, line=line))
        else:
            yield advice(tr("install {wanted}", wanted=wanted))
    # What is built from source has pins of its own, so it cannot share a run of pip with its plugin.
    first = {name: version for name, version in packages.items() if table[name].source_variables}
    rest = {name: version for name, version in packages.items() if name not in first}
    for layer in (first, rest):
        install = pip_install(layer, stack.platform, stack.backend, table, stack.versions)
        if install.requirements:
            yield install.step(stack.python)


def _unknowns(stack: Stack, table: Table) -> Iterator[Finding]:
    unreleased = [name for name, version in stack.versions.items() if is_development(version)]
    if unreleased:
        commits = tuple(
            tr("{name}: commit {commit}", name=name, commit=stack.commits.get(name, tr("not recorded")))
            for name in unreleased
        )
        names = joined(" and ", unreleased)
        summary = tr("{names}: a development build, which only its commit can place", names=names)
        yield Finding("compat", "unknown", INFO, summary, commits, data={"commits": dict(stack.commits)})
    for name in unlisted(stack.versions, stack.backend or "", table):
        if name not in unreleased:
            release = f"{name} {stack.versions[name]}"
            summary = tr(
                "{release} is unlisted or newer: the table of {date} pairs no SDK with it",
                release=release,
                date=table.date,
            )
            yield Finding("compat", "unknown", INFO, summary, fix=(manual("doctor", "compat", name),))

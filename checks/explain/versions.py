"""Judge the versions that a pasted report lists, and put the exact ones into the fix."""

from __future__ import annotations

from dataclasses import replace
from typing import Iterator

from accel_doctor.checks.catalog.homes import homes
from accel_doctor.checks.catalog.vendors import CPU
from accel_doctor.checks.catalog.versions import same_release
from accel_doctor.checks.compat.verdict import Stack, mismatches
from accel_doctor.checks.core import steps
from accel_doctor.checks.core.findings import ERROR, INFO, Finding
from accel_doctor.checks.core.messages import labelled, tr
from accel_doctor.checks.core.options import RUN
from accel_doctor.checks.diagnosis.verdict import CHECK, NOT_ENVIRONMENT, UNKNOWN
from accel_doctor.checks.diagnosis.vocabulary import vocabulary_of
from accel_doctor.checks.explain.live import backend_of, candidates
from accel_doctor.checks.explain.pasted import PastedFacts, pasted_facts
from accel_doctor.checks.table.constraints import CHIP
from accel_doctor.checks.table.model import PYTHON, Table
from accel_doctor.checks.table.reading import load
from accel_doctor.checks.table.rules import rules_for

MISMATCH = "version-mismatch"
PAIRINGS_SHOWN = 2
# These name how a mismatch shows. They keep their cause, and gain the exact versions.
_SIGNS_OF_MISMATCH = (MISMATCH, "undefined-symbol", "cxx-abi", "header-skew")
# These are replaced by a mismatch that the report proves.
_VAGUER = (UNKNOWN, "api-drift", "import-crash")
_ANY_MISMATCH_CAN_CAUSE = ("kernel-crash", "plugin-rejected")


def with_versions(findings: list[Finding], text: str) -> list[Finding]:
    table = load()
    facts = pasted_facts(text, table, backend_of(findings))
    # With no vendor in sight, a row that holds only for one vendor's cards proves nothing.
    judged = mismatches(Stack(facts.backend or CPU, facts.versions), table)
    faults = [*_stale_pins(facts), *(replace(each, check=CHECK) for each in judged if each.severity != INFO)]
    if not faults:
        return _with_pairing(findings, facts, table)
    fault = faults[0]
    if not findings:
        return [fault]
    first, *rest = findings
    evidence = (*first.evidence, labelled("versions", fault.summary))
    if first.cause in _SIGNS_OF_MISMATCH and first.severity == ERROR:
        return [replace(first, evidence=evidence, fix=(*fault.fix, *first.fix)), *rest]
    is_open = first.cause in _VAGUER or MISMATCH in candidates(first)
    is_open |= fault.severity == ERROR and first.cause in _ANY_MISMATCH_CAN_CAUSE
    if is_open and (first.cause != UNKNOWN or fault.severity == ERROR):
        return [_as_root(fault, first), *(each for each in rest if "candidate_for" not in each.data)]
    # The failure has another cause, and a bug of the program's own must raise no alarm.
    return [*findings, replace(fault, severity=INFO, summary=tr("besides, {fault}", fault=fault.summary))]


def _as_root(fault: Finding, effect: Finding) -> Finding:
    kept = {name: effect.data[name] for name in ("signature", "line", "rank", "host") if name in effect.data}
    return replace(
        fault,
        severity=ERROR,
        evidence=(*effect.evidence[:1], *fault.evidence),
        data={**fault.data, "signature": "listed-versions", **kept},
        folded=() if effect.cause in (UNKNOWN, NOT_ENVIRONMENT) else (effect,),
    )


def _stale_pins(facts: PastedFacts) -> Iterator[Finding]:
    """A variable that tells a plugin its framework's version, and names another than the installed one."""
    for home in homes():
        for variable, component in vocabulary_of(home).pins.items():
            claimed, installed = facts.variables.get(variable), facts.versions.get(component)
            if claimed and installed and claimed[0].isdigit() and not _is_release_of(claimed, installed):
                summary = tr(
                    "{variable} says that {component} is {claimed}, but {installed} is installed",
                    variable=variable,
                    component=component,
                    claimed=claimed,
                    installed=installed,
                )
                fix = (
                    steps.unset(variable),
                    steps.advice(tr("remove it from the script that exports it, too")),
                )
                yield Finding(CHECK, MISMATCH, ERROR, summary, fix=fix, data={"variable": variable})


def _is_release_of(claimed: str, installed: str) -> bool:
    """A development build is what the variable is for."""
    return "dev" in installed or same_release(claimed, installed.partition("+")[0])


def _with_pairing(findings: list[Finding], facts: PastedFacts, table: Table) -> list[Finding]:
    """The table has nothing against the versions, but it can say what goes with them."""
    if not findings or not {*_SIGNS_OF_MISMATCH}.intersection(candidates(findings[0])):
        return findings
    own = [
        f"{name}={version.partition('+')[0]}" for name, version in facts.versions.items() if name != "python"
    ]
    if not own or findings[0].severity == INFO:
        return findings
    first, *rest = findings
    evidence = (*first.evidence, labelled("listed", ", ".join(own[:8])))
    pairings = list(_pairings(facts, table))[:PAIRINGS_SHOWN] or [steps.manual("doctor", "compat", own[0])]
    return [replace(first, evidence=evidence, fix=(*first.fix, *pairings)), *rest]


def _pairings(facts: PastedFacts, table: Table) -> Iterator[steps.Step]:
    """What each listed release goes with, among the parts that the report does not list."""
    rules = rules_for(table, facts.backend or CPU, RUN)
    for subject, version in facts.versions.items():
        partners = {
            table[name].title: " or ".join(
                dict.fromkeys(str(it.constraint) for it in demands if it.is_pairing)
            )
            for name, demands in rules.demands(subject, facts.versions).items()
            if name not in facts.versions and table[name].kind != CHIP
        }
        wanted = ", ".join(f"{title} {versions}" for title, versions in partners.items() if versions)
        if wanted and partners.keys() != {table[PYTHON].title}:
            release = table[subject].titled(version)
            yield steps.advice(tr("{release} goes with {wanted}", release=release, wanted=wanted))

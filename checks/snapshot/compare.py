"""What differs between a machine that works and one that does not, likeliest culprit first."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Iterator, Sequence

from accel_doctor.checks.core.findings import INFO, Finding
from accel_doctor.checks.core.messages import labelled, tr
from accel_doctor.checks.core.registry import Check
from accel_doctor.checks.core.report import Report
from accel_doctor.checks.core.runner import run_checks
from accel_doctor.checks.snapshot.replay import Replay
from accel_doctor.checks.snapshot.traits import Trait, traits

CHECK = "diff"
NAMED_BY_A_FAULT = 100
ABSENT = tr("(none)")


@dataclass(frozen=True)
class Difference:
    trait: Trait
    good: str | None
    bad: str | None
    suspicion: int


def compare(checks: Sequence[Check], good: Replay, bad: Replay) -> Report:
    """The faults that only the bad machine has, then each difference as a note."""
    good_report, bad_report = (side.vouch_for(run_checks(checks, side)) for side in (good, bad))
    shared = {_kind(finding) for finding in good_report.findings}
    faults = [
        finding
        for finding in bad_report.findings
        if finding.severity != INFO and _kind(finding) not in shared
    ]
    blame = " ".join(text for fault in faults for text in (fault.summary, *(step.line for step in fault.fix)))
    good_traits, bad_traits = traits(good), traits(bad)
    found = [
        difference
        for group in good_traits
        if group in bad_traits
        for difference in _differences(good_traits[group], bad_traits[group], blame.lower())
    ]
    found.sort(key=lambda difference: (-difference.suspicion, difference.trait.name))
    notes = [_note(difference) for difference in found]
    uncompared = sorted(set(good_traits) ^ set(bad_traits))
    if uncompared:
        summary = tr(
            "not compared, since one snapshot lacks them: {uncompared}", uncompared=", ".join(uncompared)
        )
        notes.append(Finding(CHECK, "unknown", INFO, summary))
    elif not found and not faults:
        notes.append(Finding(CHECK, "not-environment", INFO, tr("no differences")))
    listed = [{"name": each.trait.name, "good": each.good, "bad": each.bad} for each in found]
    return replace(
        bad_report, command=CHECK, findings=(*faults, *notes), checks=(), extra={"differences": listed}
    )


def _kind(finding: Finding) -> tuple[str, str, str]:
    return finding.cause, finding.severity, finding.summary


def _differences(good: Sequence[Trait], bad: Sequence[Trait], blame: str) -> Iterator[Difference]:
    """`blame` is the text of the bad machine's own faults and their fixes, in lower case."""
    before, after = ({trait.name: trait for trait in side} for side in (good, bad))
    for name, trait in {**before, **after}.items():
        old, new = (side[name].value if name in side else None for side in (before, after))
        if old != new:
            weight = max(side[name].weight for side in (before, after) if name in side)
            is_named = re.search(rf"(?<![\w/.-]){re.escape(name.lower())}(?![\w/-])", blame)
            yield Difference(
                trait, old, new, weight + _distance(old, new) + (NAMED_BY_A_FAULT if is_named else 0)
            )


def _distance(old: str | None, new: str | None) -> int:
    """A loss or a new major version breaks more than an addition or a patch."""
    if old is None or new is None:
        return 12 if new is None else 0
    fields = zip(old.split("."), new.split("."), (15, 8))
    return next((points for was, now, points in fields if was != now), 2)


def _note(difference: Difference) -> Finding:
    name, good, bad = difference.trait.name, difference.good, difference.bad
    data = {"name": name, "good": good, "bad": bad}
    if name.endswith(("PATH", "PRELOAD")) and good and bad:
        before, after = good.split(":"), bad.split(":")
        evidence = [labelled("only good", entry) for entry in before if entry not in after]
        evidence += [labelled("only bad", entry) for entry in after if entry not in before]
        if evidence:
            entries = tr("other entries")
        elif list(dict.fromkeys(before)) == list(dict.fromkeys(after)):
            entries = tr("the same entries in the same order, but for repeats")
        else:
            entries = tr("the same entries in another order")
        summary = tr("{name} has {entries}", name=name, entries=entries)
        evidence = evidence or [labelled("good", good), labelled("bad", bad)]
        return Finding(CHECK, difference.trait.cause, INFO, summary, tuple(evidence), data=data)
    summary = tr(
        "{name}: {good} -> {bad}",
        name=name,
        good=ABSENT if good is None else good or '""',
        bad=ABSENT if bad is None else bad or '""',
    )
    return Finding(CHECK, difference.trait.cause, INFO, summary, data=data)

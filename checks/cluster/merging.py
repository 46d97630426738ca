"""Report once what the checks found on many hosts."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from typing import Iterable, Iterator, Mapping

from accel_doctor.checks.cluster.wording import host_keys, hosts_named, in_order
from accel_doctor.checks.core.findings import ERROR, Finding
from accel_doctor.checks.core.messages import joined, labelled, tr
from accel_doctor.checks.core.registry import area_of
from accel_doctor.checks.core.report import CRASH, FAIL, PASS, SKIP, WARN, CheckResult, Report, count

_WORST_FIRST = (CRASH, FAIL, WARN, PASS, SKIP)
_NEEDED_BY_A_JOB = ("imports", "sdk", "devices", "links")
# Numbers, addresses and lists of them, in which the same fault differs from host to host.
_PARTICULARS = re.compile(r"s? ?#?\d[\da-f:.]*(?:, #?\d[\da-f:.]*)*")


def merged_findings(found: Iterable[tuple[str, Finding]]) -> Iterator[Finding]:
    """Merge the findings that differ only in their hosts and their numbers."""
    kinds: dict[tuple[str, ...], list[tuple[str, Finding]]] = {}
    for host, each in found:
        kind = (each.check, each.cause, each.severity, _PARTICULARS.sub("", each.summary))
        kinds.setdefault(kind, []).append((host, each))
    return map(_merged, kinds.values())


def _merged(alike: list[tuple[str, Finding]]) -> Finding:
    hosts = in_order(host for host, _ in alike)
    summary = Counter(each.summary for _, each in alike).most_common(1)[0][0]
    its_hosts = [host for host, each in alike if each.summary == summary]
    shown_host, shown = next((host, each) for host, each in alike if each.summary == summary)
    variants: dict[str, list[str]] = {}
    for host, each in alike:
        if each.summary != summary:
            variants.setdefault(each.summary, []).append(host)
        elif each.evidence and each.evidence[:1] != shown.evidence[:1]:
            variants.setdefault(each.evidence[0], []).append(host)
    evidence = [
        labelled("likewise", joined(": ", (hosts_named(names), text))) for text, names in variants.items()
    ]
    if any((each.evidence, each.fix) != (shown.evidence, shown.fix) for _, each in alike):
        whose = tr("the details above and the fix are those of {host}", host=shown_host)
        evidence.insert(0, labelled("note", whose))
    stops_jobs = shown.severity == ERROR and area_of(shown.check) in _NEEDED_BY_A_JOB
    return replace(
        shown,
        summary=joined(": ", (hosts_named(its_hosts), summary)),
        evidence=(*shown.evidence, *evidence),
        data={**shown.data, "hosts": hosts},
        follows=host_keys("interface", hosts) if "interface" in shown.data else (),
        explains=host_keys("job", hosts) if stops_jobs else (),
    )


def merged_checks(reports: Mapping[str, Report]) -> Iterator[CheckResult]:
    """Give each check its worst status, and the commonest summary of the hosts that have that status."""
    by_id: dict[str, list[CheckResult]] = {}
    for report in reports.values():
        for check in report.checks:
            by_id.setdefault(check.id, []).append(check)
    for results in by_id.values():
        worst = min(results, key=lambda check: _WORST_FIRST.index(check.status))
        summaries = Counter(check.summary for check in results if check.status == worst.status)
        summary, sharing = summaries.most_common(1)[0]
        if sharing < len(reports):
            summary = tr(
                "{summary} ({sharing} of {hosts})",
                summary=summary,
                sharing=sharing,
                hosts=count(len(reports), "host"),
            )
        seconds = max(check.seconds for check in results)
        yield worst if worst.status == CRASH else replace(worst, seconds=seconds, summary=summary)

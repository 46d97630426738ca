"""Judge the gathered hosts, and make one report of them."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import Iterator, Mapping, Sequence

from accel_doctor.checks.cluster.allreduce import AllReduce
from accel_doctor.checks.cluster.collectives import judge_collectives
from accel_doctor.checks.cluster.errands import LiveHosts
from accel_doctor.checks.cluster.gathering import Gathering
from accel_doctor.checks.cluster.job import JobRequest
from accel_doctor.checks.cluster.merging import merged_checks, merged_findings
from accel_doctor.checks.cluster.pings import judge_pings
from accel_doctor.checks.cluster.profile import HostProfile
from accel_doctor.checks.cluster.skew import HostGroup, judge_likeness
from accel_doctor.checks.cluster.wiring import judge_wiring
from accel_doctor.checks.cluster.wording import COLLECTIVES, HOSTS, PING, Judgement, hosts_named, in_order
from accel_doctor.checks.core.findings import ERROR, Finding, fold
from accel_doctor.checks.core.messages import joined, tr
from accel_doctor.checks.core.numbers import speed
from accel_doctor.checks.core.report import Report, ReportTable, count, status_of
from accel_doctor.checks.links.ranktable import RankTable
from accel_doctor.checks.links.wording import CAUSE

_ROWS_SHOWN = 8


def judge_cluster(
    gathered: Gathering,
    table: RankTable | None = None,
    live: LiveHosts | None = None,
    job: JobRequest | None = None,
) -> Report:
    """Pings need `live` hosts, and the all-reduce needs a `job` too."""
    profiles = gathered.profiles
    total = len(profiles) + len(gathered.absent)
    attendance = [*merged_findings(gathered.absent.items()), *gathered.notes]
    likeness, groups = judge_likeness(profiles, gathered.clocks)
    reachable = {host: profile for host, profile in profiles.items() if live and host in live.connections}
    judgements = [
        Judgement(
            HOSTS,
            tr("{number} of {hosts} examined", number=len(profiles), hosts=count(total, "host")),
            attendance,
        ),
        likeness,
        judge_wiring(profiles, table),
        judge_pings(live, reachable) if live else Judgement(PING, tr("needs live hosts"), ran=False),
    ]
    own = list(merged_findings(_own_findings(profiles)))
    pairs: Sequence[AllReduce] = ()
    if live and job:
        cut_off = _cut_off([*own, *(finding for each in judgements for finding in each.findings)])
        sound = {host: profile for host, profile in reachable.items() if host not in cut_off}
        judgement, pairs = judge_collectives(live, sound, job)
        judgements.append(judgement)
    else:
        judgements.append(Judgement(COLLECTIVES, tr("needs --collectives, on live hosts"), ran=False))
    findings = [*own, *(finding for each in judgements for finding in each.findings)]
    reports = {host: profile.report for host, profile in profiles.items()}
    return Report(
        command="cluster",
        findings=tuple(fold(findings)),
        checks=(judgements[0].result, *merged_checks(reports), *(each.result for each in judgements[1:])),
        versions=_usual_versions(reports),
        devices=tuple(
            {**device, "host": host} for host, report in reports.items() for device in report.devices
        ),
        tables=tuple(_tables(groups, pairs)),
        extra={"cluster": _as_data(gathered, findings, groups, pairs)},
    )


def _own_findings(profiles: Mapping[str, HostProfile]) -> Iterator[tuple[str, Finding]]:
    """A card that is cut off is only a warning on a host alone. Here the hosts are meant to work together."""
    fabrics = [each.fabric for profile in profiles.values() for each in profile.links]
    is_used = any(fabric.is_needed or any(port.is_up for port in fabric.ports) for fabric in fabrics)
    for host, profile in profiles.items():
        for finding in profile.report.findings:
            is_fatal = is_used and len(profiles) > 1 and finding.data.get("cut_off")
            yield host, replace(finding, severity=ERROR) if is_fatal else finding


def _cut_off(findings: Sequence[Finding]) -> set[str]:
    """The hosts that would only make an all-reduce wait for its time limit."""
    fatal = (each for each in findings if (each.cause, each.severity) == (CAUSE, ERROR))
    return {host for each in fatal if "file" not in each.data for host in each.data["hosts"]}


def _usual_versions(reports: Mapping[str, Report]) -> dict[str, str]:
    seen = Counter(item for report in reports.values() for item in report.versions.items())
    return dict(sorted(seen, key=seen.__getitem__))


def _tables(groups: Sequence[HostGroup], pairs: Sequence[AllReduce]) -> Iterator[ReportTable]:
    if len(groups) > 1:
        rows = []
        for group in groups:
            odd = (
                name + " " + value for name, value in group.traits.items() if value != groups[0].traits[name]
            )
            rows.append((str(len(group.hosts)), hosts_named(group.hosts), joined(", ", odd) or "-"))
        yield _short_table(
            tr("Hosts that are alike"),
            (tr("count"), tr("hosts"), tr("difference from the first group")),
            rows,
        )
    if pairs:
        slowest_first = sorted(pairs, key=lambda run: run.bytes_per_second)
        cells = [
            (hosts_named(run.hosts), tr("failed") if run.errors else speed(run.bytes_per_second))
            for run in slowest_first
        ]
        yield _short_table(
            tr("All-reduce in pairs, the slowest first"), (tr("hosts"), tr("bandwidth")), cells
        )


def _short_table(title: str, header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> ReportTable:
    if len(rows) > _ROWS_SHOWN:
        title = tr(
            "{title} ({rows_shown} of {number}; --format json has all)",
            title=title,
            rows_shown=_ROWS_SHOWN,
            number=len(rows),
        )
    return ReportTable(title, header, tuple(rows[:_ROWS_SHOWN]), ends_in_prose=True)


def _as_data(
    gathered: Gathering, findings: Sequence[Finding], groups: Sequence[HostGroup], pairs: Sequence[AllReduce]
) -> dict[str, object]:
    about: dict[str, list[Finding]] = {host: [] for host in in_order([*gathered.profiles, *gathered.absent])}
    for finding in findings:
        for host in finding.data.get("hosts", ()):
            about[host].append(finding)
    places = {host: place for place, group in enumerate(groups) for host in group.hosts}
    return {
        "hosts": [
            {"name": host, "status": status_of(about[host]), "group": places.get(host)} for host in about
        ],
        "groups": [{"hosts": group.hosts, "traits": group.traits} for group in groups],
        "pairs": [
            {"hosts": in_order(run.hosts), "bytes_per_second": round(run.bytes_per_second) or None}
            for run in pairs
        ],
    }

"""What the findings about a cluster share: check ids, lists of hosts, and keys for folding."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Iterable, Sequence

from accel_doctor.checks.core.findings import Finding
from accel_doctor.checks.core.keys import FoldKey
from accel_doctor.checks.core.messages import joined, tr
from accel_doctor.checks.core.report import SKIP, CheckResult, status_of
from accel_doctor.checks.core.steps import Step

HOSTS, ALIKE, WIRING, PING, COLLECTIVES = "hosts", "alike", "wiring", "ping", "collectives"
_NAMES_SHOWN = 4


@dataclass(frozen=True)
class Judgement:
    """What one check of the whole cluster saw. For one that did not run, `summary` says why."""

    check: str
    summary: str
    findings: Sequence[Finding] = field(default_factory=tuple)
    ran: bool = True

    @property
    def result(self) -> CheckResult:
        status = status_of(self.findings) if self.ran or self.findings else SKIP
        return CheckResult(self.check, status, summary=self.summary)


def in_order(hosts: Iterable[str]) -> list[str]:
    """Sort names so that node2 comes before node10."""
    return sorted(set(hosts), key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(12), name), name))


def hosts_named(hosts: Iterable[str]) -> str:
    """A list that stays short, however many hosts there are."""
    names = in_order(hosts)
    if len(names) <= _NAMES_SHOWN:
        return ", ".join(names)
    return tr(
        "{names} and {number} more hosts",
        names=", ".join(names[: _NAMES_SHOWN - 1]),
        number=len(names) - _NAMES_SHOWN + 1,
    )


def host_fault(
    check: str,
    cause: str,
    severity: str,
    hosts: Iterable[str],
    summary: str,
    evidence: Iterable[str],
    *fix: Step,
) -> Finding:
    """Make a finding that starts with the hosts at fault, and has them in `data.hosts`."""
    names = in_order(hosts)
    headline = joined(": ", (hosts_named(names), summary))
    return Finding(check, cause, severity, headline, tuple(evidence), fix, {"hosts": names})


def host_keys(kind: str, hosts: Iterable[str]) -> tuple[FoldKey, ...]:
    """Keys for `follows` and `explains`. The kinds are `job` and `interface`."""
    return tuple(FoldKey(kind, host) for host in hosts)

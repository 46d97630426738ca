"""What the table says of a set of versions. The same rows judge a host and prune the build matrix."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Iterator, Mapping, Sequence

from accel_doctor.checks.catalog.versions import parse, same_release
from accel_doctor.checks.core.findings import ERROR, INFO, SEVERITIES, WARNING
from accel_doctor.checks.core.messages import joined, tr
from accel_doctor.checks.core.options import RUN
from accel_doctor.checks.table.constraints import (
    CHIP,
    DRIVER,
    PIP_KINDS,
    SDK,
    Constraint,
    compare,
    is_development,
    series_of,
)
from accel_doctor.checks.table.model import ENFORCED, OBSERVED, PYTHON, STRENGTHS, Row, Table
from accel_doctor.checks.table.ownership import backend_of
from accel_doctor.checks.table.reading import load
from accel_doctor.checks.table.releases import offers_of
from accel_doctor.checks.table.rules import Demand, Rules, rules_for


@dataclass(frozen=True)
class Violation:
    """`subject` needs `component` to be as `constraint` says, and it is `found`.

    `order` is 1 where `found` is newer than every version named, -1 where it is older, and else 0.
    `claim` is the first half of `message`, which says what is needed.
    """

    component: str
    found: str
    constraint: Constraint
    subject: str
    row: Row
    severity: str
    claim: str
    message: str
    order: int = 0

    @property
    def wanted(self) -> str:
        return str(self.constraint).replace(".*", "")

    @property
    def strength(self) -> str:
        return self.row.strength

    @property
    def source(self) -> str:
        return self.row.source


def violations(
    versions: Mapping[str, str],
    backend: str | None = None,
    purpose: str | None = RUN,
    table: Table | None = None,
) -> list[Violation]:
    """List the worst departure for each pair of components, gravest first. What is absent is not judged.

    With no `backend`, a chip or a driver is judged only by the rows of the vendor that it seems to be from.
    """
    table = table or load()
    known = canonical(versions, table)
    rules, owner = rules_for(table, backend, purpose), backend or backend_of(known, table)
    found = []
    for subject in known:
        for name, demands in rules.demands(subject, known).items():
            if {table[subject].kind, table[name].kind} & {CHIP, DRIVER}:
                demands = [
                    demand for demand in demands if demand.row.backend in ("", owner or demand.row.backend)
                ]
            if name in known:
                found.append(departure(rules, known[subject], demands, known[name]))
    return sorted(filter(None, found), key=_gravity)


def departure(rules: Rules, version: str, demands: Sequence[Demand], found: str) -> Violation | None:
    """Judge one pair: what this version of a subject demands of a component, and the version found."""
    if is_development(found):
        return None
    unmet = [_violation(rules, version, demand, found) for demand in _unmet(rules, version, demands, found)]
    return min(unmet, key=_gravity, default=None)


def canonical(versions: Mapping[str, str], table: Table) -> dict[str, str]:
    """Put versions under the table's own names, and drop those of components that it lacks."""
    return {
        table[name].name: version for name, version in versions.items() if version and table.component(name)
    }


def unlisted(versions: Mapping[str, str], backend: str, table: Table) -> list[str]:
    """List the packages that the table pairs with an SDK, though not in the version given."""
    rules = rules_for(table, backend, None)
    return [
        name
        for name, version in versions.items()
        if table[name].kind in PIP_KINDS
        and any(row.backend and need.kind == SDK for row in rules.about(name) for need in row.needs.values())
        and not any(row.when[name].allows(version) and _names_sdk(row) for row in rules.about(name))
    ]


def _names_sdk(row: Row) -> bool:
    return any(need.kind == SDK for need in row.needs.values())


def _unmet(rules: Rules, version: str, demands: Sequence[Demand], found: str) -> Iterator[Demand]:
    """Yield the demands that fail. Every limit must hold, and of the pairings one is enough."""
    if any(_vouches(rules, version, demand, found) for demand in demands):
        demands = [
            d for d in demands if d.row.strength == ENFORCED and not d.row.needs[d.component].is_relative
        ]
    yield from (demand for demand in demands if not demand.is_pairing and not demand.constraint.allows(found))
    pairings = [demand for demand in demands if demand.is_pairing]
    # The SDK that built a package is a better guide than the table. Its pin of another package only adds one.
    pairings = [each for each in pairings if each.row.recorded and each.constraint.kind == SDK] or pairings
    if pairings and not any(pairing.constraint.allows(found) for pairing in pairings):
        first = min(pairings, key=lambda pairing: STRENGTHS.index(pairing.row.strength))
        named = (
            v for each in pairings if each.row.strength == first.row.strength for v in each.constraint.named
        )
        yield Demand(
            first.row, first.component, Constraint(first.constraint.kind, tuple(dict.fromkeys(named)))
        )


def _vouches(rules: Rules, version: str, demand: Demand, found: str) -> bool:
    """Whether the package speaks for what was found: by its own record, or by having a wheel for it."""
    if demand.component == PYTHON:
        offers = offers_of(rules.table, demand.row.subject, version)
        return any(series_of(found) in offer.python for offer in offers)
    return demand.row.recorded and bool(demand.constraint.allows(found))


def claim_of(demand: Demand, version: str, table: Table) -> str:
    """Say what this version of a row's subject demands."""
    row, constraint = demand.row, demand.constraint
    subject = table[row.subject].titled(version)
    versions = joined(" or ", (each.replace(".*", "") for each in constraint.alternatives))
    wanted = table[demand.component].titled(versions)
    if row.recorded and constraint.kind == SDK:
        return tr("{subject} was built against {wanted}", subject=subject, wanted=wanted)
    if row.strength == ENFORCED:
        return tr("{subject} needs {wanted}", subject=subject, wanted=wanted)
    if row.strength == OBSERVED:
        return tr("{subject} is known to work with {wanted}", subject=subject, wanted=wanted)
    return tr("{subject} is meant for {wanted}", subject=subject, wanted=wanted)


def _violation(rules: Rules, version: str, demand: Demand, found: str) -> Violation:
    row, constraint, title = demand.row, demand.constraint, rules.table[demand.component].title
    subject = rules.table[row.subject].titled(version)
    edges = constraint.named if constraint.is_pairing else filter(None, [constraint.floor])
    orders = {compare(constraint.kind, found, edge) for edge in edges}
    order = 1 if orders == {1} else -1 if orders == {-1} else 0
    claim = claim_of(demand, version, rules.table)
    message = tr("{claim}, and this is {title} {found}", claim=claim, title=title, found=found)
    if constraint.allows(found) is None:
        severity, message = INFO, tr("{message}: cannot compare the two", message=message)
    elif row.strength == ENFORCED:
        severity = ERROR
    elif row.strength == OBSERVED or _is_unknown_pair(rules, demand, found, order):
        severity = INFO
    else:
        severity = WARNING
    return Violation(demand.component, found, constraint, subject, row, severity, claim, message, order)


def _is_unknown_pair(rules: Rules, demand: Demand, found: str, order: int) -> bool:
    """Whether a departure from a recommended pairing is merely something that nobody has listed."""
    wanted, name = demand.constraint, demand.component
    if wanted.kind == CHIP:
        return False
    edges = wanted.named if demand.is_pairing else [wanted.floor] if demand.row.inferred else []
    if wanted.kind not in PIP_KINDS and any(edge and same_release(found, edge) for edge in edges):
        return True
    if not demand.is_pairing or order < 0:
        return False
    if demand.row.recorded and wanted.kind == SDK:
        return any(_major(found) == _major(version) for version in wanted.named)
    # A version that another release of the subject is meant for is a known mismatch.
    others = [
        row for row in rules.about(demand.row.subject) if name in row.needs and row.needs[name].is_pairing
    ]
    meant = (each for row in others if row.strength != OBSERVED for each in row.needs[name].named)
    return (
        wanted.kind == DRIVER
        or not any(row.needs[name].allows(found) for row in others)
        or all(compare(wanted.kind, found, each) == 1 for each in meant)
    )


def _major(version: str) -> int | None:
    parsed = parse(version)
    return parsed.series[0] if parsed else None


def _gravity(violation: Violation) -> tuple[int, int]:
    return SEVERITIES.index(violation.severity), STRENGTHS.index(violation.strength)

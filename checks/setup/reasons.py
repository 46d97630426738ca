"""Say why each version of a set was chosen, and whether the pairing is only inferred."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Mapping

from accel_doctor.checks.core.messages import joined, tr
from accel_doctor.checks.setup.choice import SetupRequest
from accel_doctor.checks.table.constraints import CHIP, DRIVER, PIP_KINDS, SDK, is_preview
from accel_doctor.checks.table.judge import claim_of, departure
from accel_doctor.checks.table.model import PYTHON, STRENGTHS
from accel_doctor.checks.table.problem import Pick
from accel_doctor.checks.table.releases import installable, known_releases, offers_of
from accel_doctor.checks.table.rules import Demand


@dataclass(frozen=True)
class Reason:
    """`sources` are those of the rows behind it."""

    text: str
    is_inferred: bool = False
    sources: tuple[str, ...] = ()


def reason_for(pick: Pick, picks: Mapping[str, Pick], request: SetupRequest) -> Reason:
    reason, table = _main_reason(pick, picks, request), request.table
    if reason.sources or table[pick.component].kind not in PIP_KINDS:
        return reason
    versions = {name: each.version for name, each in picks.items()}
    for name, demands in request.rules.demands(pick.component, versions).items():
        if name in picks and table[name].kind == SDK and all(each.row.inferred for each in demands):
            doubt = tr("No upstream document pairs it with {sdk}.", sdk=_titled(picks[name], request))
            return Reason(joined(" ", (reason.text, doubt)), True, (demands[0].row.source,))
    return reason


def _main_reason(pick: Pick, picks: Mapping[str, Pick], request: SetupRequest) -> Reason:
    name = pick.component
    wish = next((each for each in request.wishes if each.component == name), None)
    if request.table[name].kind == CHIP:
        return Reason(tr("The set is for this chip."))
    if wish and not wish.is_open:
        return Reason(tr("You asked for {wish}.", wish=wish))
    if request.near.get(name):
        return Reason(tr("It is the nearest release to {version} that works.", version=request.near[name]))
    paired = _pairing(pick, picks, request)
    if paired:
        return paired
    if name == PYTHON:
        return Reason(tr("Every package of the set has a wheel for it, or can be built for it."))
    for package in picks.values():
        offers = installable(request.table, package.component, package.version, request.machine.platform)
        if any(name in offer.bundles for offer in offers):
            return Reason(tr("It comes with the wheel of {package}.", package=package.component))
    if pick.is_kept:
        return Reason(tr("The table has nothing against it."))
    return Reason(_why_newest(pick, picks, request))


def _pairing(pick: Pick, picks: Mapping[str, Pick], request: SetupRequest) -> Reason | None:
    """Give the best row that asks for this version, or else tell that no row lists it."""
    rules, versions = request.rules, {name: each.version for name, each in picks.items()}
    exact = [name for name, each in picks.items() if not each.is_range]
    asked = {name: rules.demands(name, versions).get(pick.component, []) for name in exact}
    met = [demand for each in asked.values() for demand in each if demand.constraint.allows(pick.version)]
    doubts = (departure(rules, versions[name], each, pick.version) for name, each in asked.items() if each)
    doubt = next(filter(None, doubts), None)
    if doubt and not any(demand.constraint.is_pairing for demand in met):
        if doubt.order > 0 and rules.table[pick.component].kind == DRIVER:
            return Reason(tr("{claim}, and this one is newer.", claim=doubt.claim), False, (doubt.source,))
        return Reason(
            tr("{claim}. Upstream does not list this version.", claim=doubt.claim), True, (doubt.source,)
        )
    if not met:
        return None
    best = min(met, key=lambda demand: _weight(demand, request))
    row = best.row
    sentences = [tr("{claim}.", claim=claim_of(best, versions[row.subject], rules.table))]
    sentences += [tr("Note: {note}.", note=row.note)] if row.note and row.inferred else []
    return Reason(joined(" ", sentences), row.inferred, (row.source,))


def _weight(demand: Demand, request: SetupRequest) -> tuple[bool, bool, bool, int]:
    """Order rows by how much they say: a pairing of one release before a range over many."""
    row = demand.row
    is_wished = any(wish.component == row.subject for wish in request.wishes)
    about_many = not row.when[row.subject].is_pairing or row.needs[demand.component].is_relative
    return not demand.constraint.is_pairing, about_many, not is_wished, STRENGTHS.index(row.strength)


def _why_newest(pick: Pick, picks: Mapping[str, Pick], request: SetupRequest) -> str:
    table, name, machine = request.table, pick.component, request.machine
    listed = known_releases(request.rules, name)
    if pick.version not in listed:
        return tr("The table lists no release of it, so pip chooses one.")
    if pick.version == listed[0]:
        return tr("It is the newest release in the table.")
    limits = [_titled(each, request) for each in picks.values() if each.is_kept]
    others = [wish for wish in request.wishes if not wish.is_open or len(request.wishes) > 1]
    limits += [str(wish) for wish in others if wish.component != name]
    limits += filter(None, (machine.arch, machine.glibc and f"glibc {machine.glibc}"))
    if is_preview(table[name].kind, pick.version):
        return tr("It is a pre-release, as no stable one suits {limits}.", limits=joined(", ", limits))
    sentences = [tr("It is the newest stable release that suits {limits}.", limits=joined(", ", limits))]
    newer = [each for each in listed[: listed.index(pick.version)] if not is_preview(table[name].kind, each)]
    has_wheels = (not offer.source_only for each in newer for offer in offers_of(table, name, each))
    if name in table.offers and newer and not any(has_wheels):
        wish = f"{name}={newer[0]}"
        sentences.append(tr("PyPI has no wheel of a newer one. To build that, ask for {wish}.", wish=wish))
    return joined(" ", sentences)


def _titled(pick: Pick, request: SetupRequest) -> str:
    return request.table[pick.component].titled(pick.version)

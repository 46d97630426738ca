"""Judge the network ports of one host's cards."""

from __future__ import annotations

from dataclasses import replace
from typing import Iterator, Sequence

from accel_doctor.checks.core import steps
from accel_doctor.checks.core.findings import ERROR, INFO, WARNING, Finding
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.steps import Step
from accel_doctor.checks.links.addresses import Address
from accel_doctor.checks.links.facts import CardPort, Fabric
from accel_doctor.checks.links.libraries import CollectiveLibrary
from accel_doctor.checks.links.wording import cards_named, link_fault


def hint(library: CollectiveLibrary, action: str, card: int) -> list[Step]:
    """The vendor's command for an action. It is advice, because the user has to fill in or weigh it."""
    command = library.commands.get(action)
    return [steps.advice(tr("as root: {command}", command=command.format(card=card)))] if command else []


def port_faults(library: CollectiveLibrary, fabric: Fabric) -> Iterator[Finding]:
    """Cards with no addresses serve only their own host, and their ports may be in any state."""
    if fabric.bad_lines:
        fix = steps.advice(
            tr("correct {file}, from which the cards get their addresses at boot", file=fabric.file)
        )
        yield link_fault(WARNING, fabric.bad_lines[0], fix, evidence=fabric.bad_lines[1:])
    if fabric.unasked and (fabric.addressed or fabric.tool):
        yield link_fault(INFO, fabric.unasked)
    judges = (_repeated, _families, _down, _tls, _unaddressed, _unhealthy, _gateway, _unsaved)
    for judge in judges if fabric.addressed else ():
        yield from judge(library, fabric)


def _fault(
    severity: str, summary: str, ports: Sequence[CardPort], *fix: Step, evidence: Sequence[str] = ()
) -> Finding:
    return link_fault(severity, summary, *fix, evidence=evidence, cards=[port.card for port in ports])


def _named(ports: Sequence[CardPort]) -> str:
    return cards_named(port.card for port in ports)


def _cut_off(warning: Finding) -> Finding:
    """Mark a warning that is an error once the host is known to work with others."""
    return replace(warning, data={**warning.data, "cut_off": True})


def _repeated(library: CollectiveLibrary, fabric: Fabric) -> Iterator[Finding]:
    holders: dict[Address | None, list[CardPort]] = {}
    for port in fabric.addressed:
        holders.setdefault(port.address, []).append(port)
    for address, ports in holders.items():
        if len(ports) > 1:
            fix = (
                steps.advice(tr("give each card an address of its own")),
                *hint(library, "address", ports[1].card),
            )
            yield _fault(
                ERROR,
                tr("{cards} have the same address, {address}", cards=_named(ports), address=address),
                ports,
                *fix,
            )


def _families(library: CollectiveLibrary, fabric: Fabric) -> Iterator[Finding]:
    new = [port for port in fabric.ports if port.address and port.address.family == 6]
    if 0 < len(new) < len(fabric.addressed):
        fix = steps.advice(tr("give all cards addresses of one family"))
        yield _fault(
            ERROR,
            tr("the address of {cards} is IPv6, and that of the other cards is IPv4", cards=_named(new)),
            new,
            fix,
        )


def _down(library: CollectiveLibrary, fabric: Fabric) -> Iterator[Finding]:
    down = [port for port in fabric.addressed if port.is_up is False]
    if not down:
        return
    fix = (
        steps.advice(tr("check the cable, the optical module and the switch port")),
        *hint(library, "history", down[0].card),
    )
    if any(port.is_up for port in fabric.ports):
        yield _fault(ERROR, tr("the link is down on {cards}", cards=_named(down)), down, *fix)
    else:  # as on a host that works alone, and was given addresses by its installer
        summary = tr("the link is down on every card, so no card can reach another host")
        yield _cut_off(_fault(WARNING, summary, down, *fix))


def _tls(library: CollectiveLibrary, fabric: Fabric) -> Iterator[Finding]:
    on, off = ([port for port in fabric.ports if port.tls is state] for state in (True, False))
    if on and off:
        odd = min(on, off, key=len)
        summary = tr("TLS is on for {on} and off for {off}", on=_named(on), off=_named(off))
        fix = hint(library, "tls_off" if odd is on else "tls_on", odd[0].card)
        yield _fault(
            ERROR, summary, odd, steps.advice(tr("TLS must be the same on all cards of a job")), *fix
        )
    expired = [port for port in on if port.certificate_expired]
    if expired:
        renew = steps.advice(tr("install new certificates, from one authority for all hosts"))
        yield _fault(
            ERROR, tr("a TLS certificate has expired on {cards}", cards=_named(expired)), expired, renew
        )


def _unaddressed(library: CollectiveLibrary, fabric: Fabric) -> Iterator[Finding]:
    bare = [port for port in fabric.ports if not port.address and (port.answered or not fabric.tool)]
    if bare:
        fix = steps.advice(tr("give every card of a job an address")), *hint(library, "address", bare[0].card)
        yield _cut_off(
            _fault(
                WARNING,
                tr("there is no address on {cards}, though other cards have one", cards=_named(bare)),
                bare,
                *fix,
            )
        )


def _unhealthy(library: CollectiveLibrary, fabric: Fabric) -> Iterator[Finding]:
    unwell = [port for port in fabric.addressed if port.health and port.is_up is not False]
    if unwell:
        yield _fault(
            WARNING,
            tr("the network health probe fails on {cards}", cards=_named(unwell)),
            unwell,
            steps.advice(
                tr("check the gateway, the switch port's VLAN, and the address that the card probes")
            ),
            *hint(library, "probe", unwell[0].card),
            evidence=[tr("card {card}: {health}", card=port.card, health=port.health) for port in unwell],
        )


def _gateway(library: CollectiveLibrary, fabric: Fabric) -> Iterator[Finding]:
    astray = [port for port in fabric.ports if port.gateway_is_outside]
    if astray:
        fix = steps.advice(tr("correct the gateway or the netmask in {file}", file=fabric.file))
        yield _fault(
            WARNING,
            tr(
                "{file} gives {cards} a gateway outside the card's subnet",
                cards=_named(astray),
                file=fabric.file,
            ),
            astray,
            fix,
        )


def _unsaved(library: CollectiveLibrary, fabric: Fabric) -> Iterator[Finding]:
    stale = [port for port in fabric.addressed if port.saved and port.saved != port.address]
    if stale:
        yield _fault(
            WARNING,
            tr(
                "the address in force on {cards} is not the one in {file}",
                cards=_named(stale),
                file=fabric.file,
            ),
            stale,
            steps.advice(tr("correct {file}, or the address will change at the next boot", file=fabric.file)),
            evidence=[
                tr(
                    "card {card}: {address} in force, {saved} saved",
                    card=port.card,
                    address=port.address,
                    saved=port.saved,
                )
                for port in stale
            ],
        )

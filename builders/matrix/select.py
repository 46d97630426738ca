"""From the options of `build`, `fetch` and `matrix` to cells."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Iterator

from accel_doctor.builders.matrix import candidates, supplied
from accel_doctor.builders.matrix.candidates import Candidate
from accel_doctor.builders.matrix.catalogue import Catalogue, read_catalogue
from accel_doctor.builders.matrix.checkout import identify
from accel_doctor.builders.matrix.checkout_fit import CheckoutFit
from accel_doctor.builders.matrix.choose import Choice
from accel_doctor.builders.matrix.host import Host
from accel_doctor.builders.matrix.load import load_matrix
from accel_doctor.builders.matrix.model import Cell
from accel_doctor.builders.matrix.points import Point
from accel_doctor.builders.matrix.prune import objections
from accel_doctor.builders.matrix.resolve import resolve
from accel_doctor.builders.matrix.runner_kinds import DEFAULT_RUNNER, uses_host
from accel_doctor.builders.matrix.settings import parse_settings
from accel_doctor.checks.core.accept import Acceptance
from accel_doctor.checks.core.errors import InputError
from accel_doctor.checks.core.findings import WARNING
from accel_doctor.checks.core.messages import joined, labelled, tr
from accel_doctor.checks.core.redact import redact_setting

SDK_HOME = "sdk_home"  # the option that the local runner takes from this host


@dataclass(frozen=True)
class Request:
    """`runner` is None where any will do. `offline` is a folder that `doctor fetch` filled."""

    backend: str | None = None
    stack: str | None = None
    source: str | None = None
    only: tuple[str, ...] = ()
    everything: bool = False
    matrix: str | None = None
    settings: tuple[str, ...] = ()
    runner: str | None = DEFAULT_RUNNER.name
    accept_licences: bool = False
    offline: str | None = None
    acceptances: tuple[Acceptance, ...] = ()

    def secret_keys(self) -> list[str]:
        """The keys of `--set` whose values hold a credential."""
        settings = (setting.partition("=") for setting in self.settings)
        return [key for key, _, value in settings if redact_setting(key, value) != value]

    def arguments_for(self, cell: Cell) -> list[str]:
        """The options of `doctor build` that choose just this cell, as this request has it."""
        arguments = ["--only", cell.name]
        for flag, path in (("--matrix", self.matrix), ("--source", self.source)):
            arguments += [flag, path] if path else []
        for setting in self.settings:
            key = setting.partition("=")[0]
            arguments += ["--set-from-env", key] if key in self.secret_keys() else ["--set", setting]
        return [*arguments, "--accept-licence"] if self.accept_licences else arguments


def variable_of_setting(key: str) -> str:
    """The variable that `--set-from-env KEY` reads."""
    return "DOCTOR_SET_" + re.sub(r"[^A-Z0-9]", "_", key.upper())


@dataclass(frozen=True)
class Pruned:
    name: str
    stack: str
    reason: str


@dataclass(frozen=True)
class Selection:
    """`reasons` say why this one cell was chosen."""

    cells: tuple[Cell, ...]
    reasons: tuple[str, ...] = ()
    pruned: tuple[Pruned, ...] = ()


def select(request: Request, host: Host | None = None) -> Selection:
    """At least one cell, or an `InputError` that says why there is none."""
    asked = _Asked(request, host or Host())
    possible, pruned = asked.possible, asked.pruned
    named = [each for each in pruned if each.name in map(str.lower, request.only)]
    if named or not possible:
        first = (*named, *pruned)[0]
        raise InputError(tr("{cell} cannot be built: {reason}", cell=first.name, reason=first.reason))
    reasons = asked.reasons
    if not request.only and not request.everything:
        choice = Choice(asked.suitable(), asked.host, asked.settings, request.runner or "")
        possible, pruned = [choice.make()], ()
        reasons += [*choice.reasons, *(labelled("but", doubt) for doubt in _doubts(possible[0]))]
    cells = tuple(map(asked.finish, possible))
    for cell in cells:
        cell.remember_credentials()
    return Selection(cells, tuple(reasons), pruned)


def survey(request: Request) -> Selection:
    """Every cell that the request's filters leave, even where all of them are pruned."""
    asked = _Asked(replace(request, everything=True), Host())
    return Selection(tuple(map(asked.finish, asked.possible)), pruned=asked.pruned)


def _doubts(candidate: Candidate) -> Iterator[str]:
    cell = candidate.cell
    yield from (text for severity, text in objections(cell, {}) if severity == WARNING)
    for axis in candidate.point.unlisted:
        yield tr(
            "the matrix does not list {axis} {value} here, so its inputs may not exist",
            axis=axis,
            value=cell.axes[axis],
        )


def _why_not(candidate: Candidate) -> str:
    """Say why a cell is ruled out. One that the matrix does not list has parts that the user never chose."""
    if not candidate.point.unlisted:
        return candidate.ruled_out
    return tr(
        "the matrix does not list {values} with your other choices, and {reason}",
        values=joined(", ", (f"{axis} {candidate.cell.axes[axis]}" for axis in candidate.point.unlisted)),
        reason=candidate.ruled_out,
    )


class _Asked:
    """What a request's filters leave."""

    def __init__(self, request: Request, host: Host) -> None:
        self.request, self.host, self.settings = request, host, parse_settings(request.settings)
        self._catalogue = read_catalogue(request.offline) if request.offline is not None else Catalogue()
        points = candidates.with_axes(self._points(), self.settings.axes)
        found = candidates.judge(candidates.with_aliases(points, self.settings.options), self.settings)
        if not found:
            raise InputError(tr("no cell is left by these options; `doctor matrix list` shows them all"))
        self.checkout = None
        self.reasons: list[str] = []
        if request.source is not None:
            self.checkout = identify(request.source, [each.cell for each in found])
            fit = CheckoutFit(self.checkout, self.settings, host, is_named=bool(request.only))
            found = fit.narrow(found)
            self.reasons += [self.checkout.reason, *fit.reasons]
            if fit.fixes_framework:  # so that the installed version does not take its place
                self.settings = replace(self.settings, axes={"framework": (), **self.settings.axes})
        self.possible = [each for each in found if not each.ruled_out]
        self.pruned = tuple(Pruned(c.cell.name, c.cell.stack, _why_not(c)) for c in found if c.ruled_out)

    def _points(self) -> list[Point]:
        request = self.request
        points = candidates.narrow(load_matrix(request.matrix), request.backend, request.stack)
        if request.only:
            return candidates.named(points, request.only, self.settings.axes)
        listed = {point.name for point in points}
        for name in sorted(set(self._catalogue.cells) - listed):
            points += candidates.unlisted(points, name)
        if request.backend or request.stack or request.everything:
            return points
        return [point for point in points if point.stack.is_users] or points

    def suitable(self) -> list[Candidate]:
        """Those that take all of the user's options, and that the runner can build."""
        options = self.settings.options
        taking = [each for each in self.possible if set(options) <= set(each.cell.values)]
        if not taking:
            raise InputError(
                tr("--set: no one cell has all of the options {options}", options=", ".join(options))
            )
        runnable = [each for each in taking if self.request.runner in (None, *each.cell.runners)]
        if not runnable:
            cell = taking[0].cell
            raise InputError(
                tr(
                    "{stack} is built only with --runner {runners}",
                    stack=cell.stack,
                    runners=joined(" or ", cell.runners),
                )
            )
        return self._fetched(runnable) or runnable

    def _fetched(self, found: list[Candidate]) -> list[Candidate]:
        """Offline, a cell that was fetched beats one that would suit this host better."""
        return [each for each in found if each.cell.name in self._catalogue.cells]

    def finish(self, candidate: Candidate) -> Cell:
        request, settings, cell = self.request, self.settings, candidate.cell
        local = uses_host(request.runner)
        if self.checkout:
            settings = replace(settings, layers=(self.checkout.layer(cell.stack), *settings.layers))
        sdk = self.host.sdk(cell.backend) if local and SDK_HOME in cell.values else None
        if sdk:
            settings = replace(settings, options={SDK_HOME: sdk.home, **settings.options})
        if settings.layers or sdk:
            cell = resolve(candidate.point, settings)
        cell = replace(cell, accept=(*cell.accept, *request.acceptances))
        carried = None if request.offline is None else self._catalogue.supplied
        return supplied.complete(cell, request.accept_licences, not local, carried)

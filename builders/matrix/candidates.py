"""The cells that a request could mean, each with the reason, if any, why it is ruled out."""

from __future__ import annotations

import difflib
import fnmatch
import itertools
import re
from dataclasses import dataclass, replace
from typing import Iterable, Mapping

from accel_doctor.builders.matrix import schema
from accel_doctor.builders.matrix.load import Matrix, StackLayers
from accel_doctor.builders.matrix.merge import overlay
from accel_doctor.builders.matrix.model import Cell
from accel_doctor.builders.matrix.points import Point, points
from accel_doctor.builders.matrix.prune import impossible
from accel_doctor.builders.matrix.resolve import resolve
from accel_doctor.builders.matrix.settings import Settings, parse_settings
from accel_doctor.checks.catalog.backends import canonical_backend
from accel_doctor.checks.core.errors import InputError, nearest
from accel_doctor.checks.core.messages import tr

# A version that the matrix does not list may still exist. A chip or an OS needs a recipe.
OPEN_AXES = ("framework", "plugin", "sdk", "python")


@dataclass(frozen=True)
class Candidate:
    """`cell` has the user's axes and options, and not yet their changes to the recipe."""

    point: Point
    cell: Cell
    ruled_out: str


def narrow(matrix: Matrix, backend: str | None, stack: str | None) -> list[Point]:
    """`stack` is a stack's name, or its first words: `paddle` means paddle-npu and paddle-mlu too."""
    names = list(matrix)
    if stack is not None:
        word = stack.lower().replace("_", "-")
        names = [name for name in matrix if f"{name}-".replace("_", "-").startswith(f"{word}-")]
        exact = [name for name in names if name.replace("_", "-") == word]
        if not names:
            raise InputError(
                tr("no stack is called '{stack}'; {hint}", stack=stack, hint=nearest(stack, matrix))
            )
        names = exact or names
    found = [point for name in names for point in points(matrix[name])]
    if backend is None:
        return found
    fitting = [point for point in found if point.backend == canonical_backend(backend)]
    backends = {point.backend for point in found}
    if not fitting and stack is not None:
        raise InputError(
            tr(
                "--stack {stack} is for {backends}, not for --backend {backend}",
                stack=stack,
                backends=", ".join(sorted(backends)),
                backend=backend,
            )
        )
    if not fitting:
        raise InputError(
            tr(
                "no stack builds the backend '{backend}'; {hint}",
                backend=backend,
                hint=nearest(backend, backends),
            )
        )
    return fitting


def named(found: list[Point], patterns: Iterable[str], axes: Mapping[str, tuple[str, ...]]) -> list[Point]:
    """The points that --only names, in the order given. A name may hold wildcards."""
    chosen: dict[str, Point] = {}
    for pattern in patterns:
        matching = _matching(found, pattern) or _matching(with_axes(found, axes), pattern)
        matching = matching or unlisted(found, pattern.lower())
        if not matching:
            names = [point.name for point in found]
            close = difflib.get_close_matches(pattern.lower(), names, n=1) if len(names) < 2000 else []
            hint = nearest(pattern, close) if close else tr("`doctor matrix list` shows them")
            raise InputError(tr("no cell is called '{pattern}'; {hint}", pattern=pattern, hint=hint))
        chosen.update((point.name, point) for point in matching)
    return list(chosen.values())


def unlisted(found: list[Point], name: str) -> list[Point]:
    """The point of this name, which differs from a listed one in its framework's version alone.

    Such a cell is chosen for a framework that is installed, and its name must then work with --only.
    """
    for point in found:
        if "framework" in point.axes and "plugin" not in point.axes and not point.excluded:
            for version in re.findall(r"(?<=-)[0-9]+(?:\.[0-9]+)+(?=-)", name):
                other = replace(point, axes={**point.axes, "framework": version})
                if other.name == name:
                    return [other]
    return []


def _matching(found: list[Point], pattern: str) -> list[Point]:
    return [point for point in found if fnmatch.fnmatchcase(point.name, pattern.lower())]


def with_axes(found: list[Point], axes: Mapping[str, tuple[str, ...]]) -> list[Point]:
    """Keep the points that have these values. A version that none has replaces the listed ones."""
    # A plugin's release is for one release of its framework. So these two pick their row before another
    # version can drop it, in whatever order they were given.
    paired = ("framework", "plugin") if any("plugin" in point.axes for point in found) else ()
    spelt = {value.lower(): value for point in found for value in point.axes.values()} if axes else {}
    for axis, given in sorted(axes.items(), key=lambda item: (item[0] in OPEN_AXES, item[0] not in paired)):
        having = [point for point in found if axis in point.axes or axis == "backend"]
        if not having:
            known = {name for point in found for name in point.axes}
            raise InputError(
                tr(
                    "--set {axis}: the chosen stacks have no such axis; {hint}",
                    axis=axis,
                    hint=nearest(axis, known),
                )
            )
        wanted = [spelt.get(value.lower(), value) for value in given]
        found = list({p.name: p for value in wanted for p in _with_value(having, axis, value)}.values())
    return found


def with_aliases(found: list[Point], options: Mapping[str, str]) -> list[Point]:
    """Apply the options that a stack declares as other names for its axes. Other stacks keep their points."""
    kept = []
    for _, group in itertools.groupby(found, lambda point: point.stack.name):
        own = list(group)
        aliases = _aliases(own[0].stack)
        given = [f"{aliases[name]}={value}" for name, value in options.items() if name in aliases]
        kept += with_axes(own, parse_settings(given).axes)
    return kept


def _aliases(stack: StackLayers) -> dict[str, str]:
    layers = (layer.mapping()["options"] for layer in stack.layers if "options" in layer.mapping())
    declared = overlay(schema.OPTIONS, layers)
    options = {name: node.mapping() for name, node in declared.mapping().items()} if declared else {}
    return {name: option["axis"].text() for name, option in options.items() if "axis" in option}


def _with_value(found: list[Point], axis: str, value: str) -> list[Point]:
    def of(point: Point) -> str:
        return point.backend if axis == "backend" else point.axes[axis]

    listed = [point for point in found if of(point).lower() == value.lower()]
    if listed:
        return listed
    if axis not in OPEN_AXES and (axis, value) not in (("arch", "x86_64"), ("arch", "aarch64")):
        raise InputError(
            tr(
                "--set {axis}={value}: no chosen stack has it; {hint}",
                axis=axis,
                value=value,
                hint=nearest(value, set(map(of, found))),
            )
        )
    kept = (point for point in found if not point.excluded)
    return [replace(p, axes={**p.axes, axis: value}, unlisted=(*p.unlisted, axis)) for p in kept]


def judge(found: list[Point], settings: Settings) -> list[Candidate]:
    candidates = []
    for point in found:
        cell = resolve(point, replace(settings, layers=()))
        candidates.append(Candidate(point, cell, point.excluded or impossible(cell)))
    known = {name for each in candidates for name in each.cell.values}
    for name in settings.options:
        if name not in known:
            raise InputError(
                tr("--set {name}: no such axis or option; {hint}", name=name, hint=nearest(name, known))
            )
    return candidates

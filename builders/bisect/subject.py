"""Work out what `--over` means for the chosen cell, and make the search for it."""

from __future__ import annotations

import contextlib
import functools
import re
from typing import Callable, ContextManager

from packaging.utils import canonicalize_name, canonicalize_version

from accel_doctor.builders.bisect.commits import commit_search
from accel_doctor.builders.bisect.model import BisectSearch, Question
from accel_doctor.builders.bisect.ordered import OrderedSearch, from_good_to_bad
from accel_doctor.builders.bisect.releases import IndexPackage, packages_of, releases_between
from accel_doctor.builders.bisect.variation import Variations, setting_key
from accel_doctor.builders.events import Log
from accel_doctor.builders.matrix.model import CHECKOUT, GIT, Cell, Component
from accel_doctor.checks.core.errors import InputError, nearest
from accel_doctor.checks.core.messages import tr

OPTIONS = "options"
_ANY_WHEEL = "wheel:"
_COMMITS = ("ref", "commit", "source")
_OF_COMMITS = ("source.ref", "source", "ref")
_OF_RELEASES = ("wheel", "version")
_MARK = "0.0.12345"  # a value by which a setting can be followed into the recipe


def search_for(
    question: Question, variations: Variations, tell: Log = lambda _: None
) -> ContextManager[BisectSearch]:
    """Make the search over anything but `options`. Ends that make no sense raise `InputError`.

    `tell` takes remarks for the user.
    """
    if len(question.good) > 1 or len(question.bad) > 1:
        raise InputError(tr("give --good and --bad once each; only --over options takes several"))
    (good,), (bad,) = question.good, question.bad
    _require_different(good, bad)
    if question.between:
        between = (value for value in dict.fromkeys(question.between) if value not in (good, bad))
        return contextlib.nullcontext(_of_setting(question, variations, [good, *between, bad]))
    cell, key = variations.base, setting_key(question.over)
    part = _with_commits(variations, key)
    if part:
        return commit_search(cell, part, good, bad, tell)
    setting, package = _with_releases(variations, question.over)
    if package:
        good, bad, releases = releases_between(package, cell, good, bad)
        _require_different(good, bad)
        values = from_good_to_bad(good, bad, releases)
        if not setting:
            return contextlib.nullcontext(OrderedSearch(values, functools.partial(package.pinned_in, cell)))
        return contextlib.nullcontext(_setting_search(variations, setting, values))
    return contextlib.nullcontext(_of_setting(question, variations, []))


def between_refused(over: str) -> InputError:
    return InputError(tr("--between lists values of one key of --set, and --over {over} is none", over=over))


def _require_different(good: str, bad: str, meaning: Callable[[str], str] = str) -> None:
    if meaning(good) == meaning(bad):
        raise InputError(tr("--good and --bad are both {value}, so there is nothing to bisect", value=good))


def _of_setting(question: Question, variations: Variations, values: list[str]) -> OrderedSearch:
    """Search the user's `values`, or else those that the matrix lists."""
    cell, key = variations.base, setting_key(question.over)
    if key not in cell.values and "." not in key:
        if values:
            raise between_refused(question.over)
        known = (*cell.values, *(part.role for part in cell.components), "ref", OPTIONS)
        hint = nearest(key, dict.fromkeys(known))
        message = tr(
            "--over {over}: {stack} has no such axis, option or wheel; {hint}",
            over=question.over,
            stack=cell.stack,
            hint=hint,
        )
        raise InputError(message)
    if not values:
        ends = (
            variations.with_settings({key: end}).values.get(key, end)
            for end in (*question.good, *question.bad)
        )
        good, bad = ends
        # Only an axis has an order. A switch may well be good at 1 and bad at 0.
        is_axis = key in cell.axes
        _require_different(good, bad, canonicalize_version if is_axis else str)
        values = from_good_to_bad(good, bad, variations.listed_values(key)) if is_axis else [good, bad]
    return _setting_search(variations, key, values)


def _setting_search(variations: Variations, key: str, values: list[str]) -> OrderedSearch:
    return OrderedSearch(values, lambda value: variations.with_settings({key: value}))


def _with_commits(variations: Variations, key: str) -> Component | None:
    """The component whose commits `key` stands for, if it stands for any."""
    cell = variations.base
    parts = [part for part in cell.components if part.source and part.source.kind in (GIT, CHECKOUT)]
    checkouts = [part for part in parts if part.checkout]
    role, _, rest = key.partition(".")
    if rest in _OF_COMMITS or (not rest and key not in cell.values):
        named = [part for part in parts if part.role == role]
        if named:
            return named[0]
    if key in _COMMITS and checkouts:
        return checkouts[-1]
    if key in cell.values and key not in cell.axes:
        marked = _marked(variations, key)
        refs = {part.role for part in marked.components if part.source and part.source.ref == _MARK}
        return next((part for part in parts if part.role in refs), None)
    if key in _COMMITS or rest in _OF_COMMITS:
        if rest or not parts:
            raise InputError(
                tr("--over {key}: that is not built from git; give a git checkout with --source", key=key)
            )
        return parts[-1]
    return None


def _with_releases(variations: Variations, over: str) -> tuple[str, IndexPackage | None]:
    """The package whose releases `over` stands for, if any; and the axis or option that holds its version."""
    cell, key = variations.base, setting_key(over)
    if key in cell.values:
        marked = (each for part in _marked(variations, key).components for each in packages_of(part))
        return key, next((each for each in marked if f"=={_MARK}" in each.text), None)
    role, _, rest = key.partition(".")
    name = over[len(_ANY_WHEEL) :] if over.startswith(_ANY_WHEEL) else over
    if name != over and not re.fullmatch(r"[A-Za-z0-9][\w.-]*", name):
        raise InputError(tr("--over {over}: give just a package's name, as in wheel:numpy", over=over))
    for part in cell.components:
        for place, package in enumerate(packages_of(part)):
            is_the_part = not place and (package.is_sdist or not part.source)
            by_role = is_the_part and part.role == role and rest in ("", *_OF_RELEASES)
            if by_role or canonicalize_name(package.name) == canonicalize_name(name):
                has_axis = is_the_part and f"=={cell.values.get(part.role)}" in package.text
                return part.role if has_axis else "", package
    return "", IndexPackage(name, cell.components[0].role) if name != over else None


def _marked(variations: Variations, key: str) -> Cell:
    """The cell with a telltale value for `key`. The chosen cell, where that key takes only listed values."""
    with contextlib.suppress(InputError):
        return variations.with_settings({key: _MARK})
    return variations.base

"""Bisect values that have an order: an axis, an option, or a package's releases."""

from __future__ import annotations

import itertools
from typing import Callable, Sequence

from packaging.version import InvalidVersion, Version

from accel_doctor.builders.bisect.model import BisectSearch, Conclusion, Oracle, TrialVerdict
from accel_doctor.builders.matrix.model import Cell
from accel_doctor.checks.catalog import versions
from accel_doctor.checks.core.errors import InputError, nearest
from accel_doctor.checks.core.messages import tr


class OrderedSearch(BisectSearch):
    """`values` run from the good end to the bad one."""

    def __init__(self, values: Sequence[str], cell_for: Callable[[str], Cell]) -> None:
        self._values, self._cell_for = values, cell_for
        self.good, self.bad = values[0], values[-1]

    def cell(self, value: str) -> Cell:
        return self._cell_for(value)

    def narrow(self, judge: Oracle) -> Conclusion:
        low, high = 0, len(self._values) - 1
        skipped: set[int] = set()
        while True:
            groups = itertools.groupby(range(low + 1, high), skipped.__contains__)
            runs = [list(run) for is_skipped, run in groups if not is_skipped]
            if not runs:
                return Conclusion(self._values[low], self._values[high], tuple(self._values[low + 1 : high]))
            # Values that do not build come in stretches, so keep away from them.
            longest = max(runs, key=len)
            middle = longest[len(longest) // 2]
            verdict = judge(self._values[middle], sum(map(len, runs)))
            if verdict is TrialVerdict.GOOD:
                low = middle
            elif verdict is TrialVerdict.BAD:
                high = middle
            else:
                skipped.add(middle)


def from_good_to_bad(good: str, bad: str, listed: Sequence[str]) -> list[str]:
    """Return the ends with the listed values between them: by version, or else in the list's own order."""
    values = list(dict.fromkeys((*listed, good, bad)))
    by_version = _by_version(values)
    if not by_version:
        _require_listed(good, bad, listed)
    elif by_version.index(good) > by_version.index(bad):
        message = tr(
            "--good {good} is newer than --bad {bad}: the ends are the wrong way round", good=good, bad=bad
        )
        raise InputError(message)
    values = by_version or values
    first, last = values.index(good), values.index(bad)
    return values[first : last + 1] if first < last else values[last : first + 1][::-1]


def _require_listed(good: str, bad: str, listed: Sequence[str]) -> None:
    """Refuse an end that has no place among the listed values: none could be said to lie between."""
    are_versions = bool(_by_version(listed))
    for flag, end in (("--good", good), ("--bad", bad)):
        if end not in listed and not (are_versions and _by_version([*listed, end])):
            message = tr(
                "{flag} {value}: the matrix lists no such value; {hint}",
                flag=flag,
                value=end,
                hint=nearest(end, listed),
            )
            raise InputError(message)


def _by_version(values: Sequence[str]) -> list[str] | None:
    try:
        return sorted(values, key=Version)
    except InvalidVersion:
        return sorted(values, key=versions.sort_key) if all(map(versions.parse, values)) else None

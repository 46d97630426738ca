"""What the rows of one backend demand of a release, including what an unlisted release inherits."""

from __future__ import annotations

import functools
from dataclasses import dataclass, replace
from typing import Mapping

from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.table.constraints import DRIVER, SDK, Constraint, compare, newest_first, series_of
from accel_doctor.checks.table.model import ENFORCED, RECOMMENDED, STRENGTHS, Row, Table


@dataclass(frozen=True)
class Demand:
    """What one row asks of one component, with `same` and its like replaced by a version."""

    row: Row
    component: str
    constraint: Constraint

    @property
    def is_pairing(self) -> bool:
        """Whether it is one of several alternatives, and not a limit that must hold."""
        return self.row.strength != ENFORCED and self.row.needs[self.component].is_pairing


class Rules:
    """The rows for a backend and a purpose. None stands for every backend, or for both purposes."""

    def __init__(self, table: Table, backend: str | None, purpose: str | None) -> None:
        self.table, self.backend = table, backend
        self.rows = [
            row
            for row in table.rows
            if (backend is None or row.backend in ("", backend))
            and (purpose is None or row.purpose in ("", purpose))
        ]
        self._by_subject: dict[str, list[Row]] = {}
        for row in self.rows:
            self._by_subject.setdefault(row.subject, []).append(row)
        self._own = functools.lru_cache(maxsize=None)(self._own_rows)
        self._inherited = functools.lru_cache(maxsize=None)(self._inherited_rows)
        self._listed = functools.lru_cache(maxsize=None)(self._listed_releases)

    def about(self, subject: str) -> list[Row]:
        return self._by_subject.get(subject, [])

    def demands(self, subject: str, versions: Mapping[str, str]) -> dict[str, list[Demand]]:
        """Map each component to what the subject's version, in `versions`, demands of it."""
        version = versions[subject]
        found: dict[str, list[Demand]] = {}
        for row in (*self._own(subject, version), *self._inherited(subject, version)):
            if len(row.when) == 1 or applies(row, versions):
                for name, constraint in row.needs.items():
                    resolved = constraint.resolved(version)
                    if resolved:
                        found.setdefault(name, []).append(Demand(row, name, resolved))
        return found

    def is_paired(self, subject: str, version: str) -> bool:
        """Whether a row pairs this release with particular versions of an SDK or a driver."""
        rows = self._own(subject, version)
        return any(row.needs[name].is_pairing for row in rows for name in self._floored(row))

    def _own_rows(self, subject: str, version: str) -> list[Row]:
        return [row for row in self.about(subject) if _covers(row, subject, version)]

    def _floored(self, row: Row) -> list[str]:
        """List the SDKs and drivers that a row gives a floor, if it is about particular releases."""
        if not row.when[row.subject].is_pairing:
            return []
        return [name for name, need in row.needs.items() if need.kind in (SDK, DRIVER) and need.floor]

    def _listed_releases(self, subject: str) -> dict[str, list[str]]:
        """Map each SDK or driver to the subject's releases that have a floor for it, newest first."""
        listed: dict[str, list[str]] = {}
        for row in self.about(subject):
            if not row.recorded and len(row.when) == 1:
                for name in self._floored(row):
                    listed.setdefault(name, []).extend(row.when[subject].named)
        kind = self.table[subject].kind
        return {name: newest_first(kind, versions) for name, versions in listed.items()}

    def _inherited_rows(self, subject: str, version: str) -> list[Row]:
        kind = self.table[subject].kind
        stated = {name for row in self._own(subject, version) for name in self._floored(row)}
        rows = []
        for name, releases in self._listed(subject).items():
            # A release that has rows of its own is not newer than the table.
            if name not in stated and (not stated or self.table[name].kind == DRIVER):
                before = _predecessor(kind, version, releases)
                rows += [self._floor_row(subject, version, before, name)] if before else []
        return rows

    def _floor_row(self, subject: str, version: str, before: str, name: str) -> Row:
        rows = [row for row in self._own(subject, before) if name in self._floored(row)]
        kind, strongest = self.table[name].kind, min(rows, key=lambda row: STRENGTHS.index(row.strength))
        release = self.table[subject].titled(before)
        floor = newest_first(kind, (row.needs[name].floor or "" for row in rows))[-1]
        return replace(
            strongest,
            when={subject: Constraint(self.table[subject].kind, (version,))},
            needs={name: Constraint(kind, (f">={floor}",))},
            strength=RECOMMENDED if strongest.strength == ENFORCED else strongest.strength,
            note=tr("this is the floor of {release}, the nearest listed release", release=release),
            inferred=True,
        )


@functools.lru_cache(maxsize=16)
def rules_for(table: Table, backend: str | None, purpose: str | None) -> Rules:
    return Rules(table, backend, purpose)


def applies(row: Row, versions: Mapping[str, str]) -> bool:
    return all(name in versions and _covers(row, name, versions[name]) for name in row.when)


def _covers(row: Row, name: str, version: str) -> bool:
    # A record is of one build, whose version may be 0.0.0.
    return version in row.when[name].alternatives if row.recorded else bool(row.when[name].allows(version))


def _predecessor(kind: str, version: str, releases: list[str]) -> str | None:
    """Find the listed release whose floors an unlisted one takes. `releases` are newest first."""
    older = [release for release in releases if compare(kind, version, release) == 1]
    if not older or older[0] == releases[0] or series_of(older[0]) == series_of(version) or kind == SDK:
        return next(iter(older), None)
    # The last patches of an older series may have come out after this release.
    return [release for release in older if series_of(release) == series_of(older[0])][-1]

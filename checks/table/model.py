"""The shapes of the compatibility table: components, the rows that relate them, and their releases."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass, field
from typing import Mapping, Pattern

from accel_doctor.checks.core.errors import nearest
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.table.constraints import KINDS, Constraint

ENFORCED, RECOMMENDED, OBSERVED = STRENGTHS = ("enforced", "recommended", "observed")
PYTHON = "python"
_COMMON_NOUNS = {"chip": tr("chip"), "driver": tr("driver"), "firmware": tr("firmware")}


@dataclass(frozen=True)
class TableComponent:
    """Something that has a version. docs/compatibility.md describes the fields.

    `backend` is that of the vendor that it belongs to, if any.
    """

    name: str
    kind: str
    backend: str = ""
    title: str = ""
    distribution: str = ""
    aliases: tuple[str, ...] = ()
    on_index: bool = True
    buildable: bool = False
    imports_plugins: bool = False
    cpu_index: str = ""
    same_build: tuple[str, ...] = ()
    source_variables: Mapping[str, str] = field(default_factory=dict)
    preferred: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(
                tr("unknown value '{kind}'; {hint}", kind=self.kind, hint=nearest(self.kind, KINDS))
            )
        object.__setattr__(self, "title", self.title or _COMMON_NOUNS.get(self.name, self.name))
        object.__setattr__(self, "distribution", self.distribution or self.name)
        object.__setattr__(self, "buildable", self.buildable or not self.on_index)

    def titled(self, versions: object) -> str:
        """Its title and a version, for a message: `CANN 8.5.0`."""
        return tr("{name} {versions}", name=self.title, versions=versions)


@dataclass(frozen=True, eq=False)
class Row:
    """Where every `when` holds, every `needs` should. The first `when` is the row's subject.

    `recorded` marks a row made from what an installed package says of itself, and `inferred` one that no
    upstream document states.
    """

    when: Mapping[str, Constraint]
    needs: Mapping[str, Constraint]
    strength: str
    source: str
    backend: str = ""
    purpose: str = ""
    cause: str = "version-mismatch"
    note: str = ""
    recorded: bool = False
    inferred: bool = False

    @property
    def subject(self) -> str:
        return next(iter(self.when))


@dataclass(frozen=True)
class Offer:
    """Some releases of a package, and the machines that their wheels are for. An empty field means any.

    An empty `index` is pip's default. `bundles` names the SDKs that the wheels bring with them.
    """

    versions: tuple[str, ...]
    index: str = ""
    source_only: bool = False
    arch: tuple[str, ...] = ()
    python: tuple[str, ...] = ()
    glibc: str = ""
    chip: tuple[str, ...] = ()
    bundles: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ChipName:
    """What people call a chip of a family, without spaces and hyphens. `doubt` says what else it may mean."""

    names: Pattern[str]
    family: str
    product: str = ""
    doubt: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    """`spellings` holds each component under every name that it has, in the form that `spelling` gives.

    `date` is the day on which the oldest generated part was read from upstream. The plugins of a backend
    in `cpu_builds` sit on the CPU build of their framework. `record_files` names the files in which a
    distribution records its build, and `record_variables` the component of each variable there.
    """

    spellings: Mapping[str, TableComponent] = field(default_factory=dict)
    rows: tuple[Row, ...] = ()
    offers: Mapping[str, tuple[Offer, ...]] = field(default_factory=dict)
    indexes: Mapping[str, str] = field(default_factory=dict)
    date: str = ""
    chip_names: tuple[ChipName, ...] = ()
    cuda_only: tuple[str, ...] = ()
    cpu_builds: tuple[str, ...] = ()
    record_files: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    record_variables: Mapping[str, str] = field(default_factory=dict)

    def component(self, name: str) -> TableComponent | None:
        return self.spellings.get(spelling(name))

    def __getitem__(self, name: str) -> TableComponent:
        return self.spellings[spelling(name)]

    def names(self) -> list[str]:
        return list(dict.fromkeys(component.name for component in self.spellings.values()))


@functools.lru_cache(maxsize=512)
def spelling(name: str) -> str:
    """Put a name in a form that ignores case, hyphens, underscores and spaces."""
    return re.sub(r"[-_ ]", "", name.lower())

"""Look up what supplies a missing name: a release of a package, a Python, a system package or a gcc."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Mapping

from accel_doctor.checks.catalog.providers import providers
from accel_doctor.checks.core import records
from accel_doctor.checks.core.keys import library_stem


@dataclass(frozen=True)
class SupplierTables:
    source: str
    requirements: Mapping[str, tuple[str, ...]]
    python: Mapping[str, tuple[str, ...]]
    distributions: Mapping[str, tuple[str, ...]]
    system: Mapping[str, tuple[str, ...]]
    gcc: Mapping[str, tuple[str, ...]]
    checkouts: tuple[str, ...]


@functools.lru_cache(maxsize=None)
def tables() -> SupplierTables:
    return records.load(SupplierTables, "checks/diagnosis/suppliers.yaml")


def suppliers(names: Mapping[str, str]) -> dict[str, str]:
    """The facts that the tables hold for these captured names. docs/signatures.md lists them."""
    module, name, header = names.get("module", ""), names.get("name", ""), names.get("header", "")
    holder = module.partition(".")[0] or names.get("kind", "").rpartition(".")[2]
    spellings = [f"{holder}.{name}", "" if module else name] if name else [module]
    tool, library = names.get("tool", "").rpartition("/")[2], library_stem(names.get("library", ""))
    folder = header.rpartition("/")[0]
    system = _first("system", library, header, folder + "/", folder.partition("/")[0] + "/", tool, *spellings)
    facts = {
        "supplier": _first("requirements", *spellings, header, names.get("symbol", "")),
        "first_python": _first("python", *spellings),
        "first_gcc": _first("gcc", names.get("version", "").lstrip("@")),
        "distribution": distribution_of(module or tool),
        **dict(zip(("debian", "rpm"), system.split())),
    }
    return {fact: value for fact, value in facts.items() if value}


def distribution_of(name: str) -> str:
    """The distribution that installs a module or a command, where a table has it."""
    return providers().get(name, ("",))[0] or _first("distributions", name)


def _first(table: str, *names: str) -> str:
    return next(filter(None, map(_by_name(table).get, names)), "")


@functools.lru_cache(maxsize=None)
def _by_name(table: str) -> Mapping[str, str]:
    return {name: supplier for supplier, names in getattr(tables(), table).items() for name in names}

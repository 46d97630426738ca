"""The dynamic symbol table. Names are bytes, as the file has them."""

from __future__ import annotations

import re
import struct
from itertools import chain, compress, repeat
from typing import Container, Iterable, Iterator, Mapping, NamedTuple, Optional, Sequence, Tuple

from accel_doctor.checks.elf.hashes import GnuTable, SysvTable, gnu_hash
from accel_doctor.checks.elf.layout import Strings

STB_LOCAL, STB_GLOBAL, STB_WEAK = 0, 1, 2
STT_TLS = 6
SHN_ABS = 0xFFF1
HIDDEN_VERSION = 0x8000
ENTRY = struct.Struct("<IBBHQQ")
MAX_UNDEFINED = 200_000
_WORTH_KEEPING = 500  # fewer references are soon read again, and most are asked for once
_ENTRY_SIZE, _INFO = ENTRY.size, 4
_ZEROS = re.compile(b"\0\0*")  # `re` finds a literal first byte much sooner than it finds `\0+`
_HAS_BINDING = {
    binding: bytes(info >> 4 == binding for info in range(256)) for binding in (STB_GLOBAL, STB_WEAK)
}

# What a file wants: a name, and the version of it, if any.
Reference = Tuple[bytes, Optional[str]]


class Symbol(NamedTuple):
    name: bytes
    version: str | None
    binding: int
    type: int
    visibility: int
    defined: bool
    value: int
    size: int

    @property
    def weak(self) -> bool:
        return self.binding == STB_WEAK

    @property
    def binds_locally(self) -> bool:
        """Whether a relocation against it always means the file's own definition."""
        return self.binding == STB_LOCAL or (self.defined and self.visibility != 0)


class SymbolTable:
    def __init__(
        self,
        entries: memoryview,
        strings: Strings,
        hashes: GnuTable | SysvTable | None,
        numbers: Sequence[int],
        versions: Mapping[int, str],
    ) -> None:
        """Index a symbol table.

        `numbers` holds each symbol's version number, or is empty. `versions` names those numbers.
        """
        self._entries, self._strings, self._hashes = entries, strings, hashes
        self._numbers = numbers
        self._versions = {**versions, **{number | HIDDEN_VERSION: name for number, name in versions.items()}}
        self._references: dict[int, frozenset[Reference]] = {}
        self._runs: list[slice] | None = None

    def __len__(self) -> int:
        return len(self._entries) // ENTRY.size

    def __getitem__(self, index: int) -> Symbol:
        if not 0 <= index < len(self):
            raise IndexError(index)
        name, info, other, section, value, size = ENTRY.unpack_from(self._entries, index * ENTRY.size)
        version = self._versions.get(self._numbers[index]) if self._numbers else None
        return Symbol(
            self._strings.raw(name), version, info >> 4, info & 15, other & 3, section != 0, value, size
        )

    def __iter__(self) -> Iterator[Symbol]:
        return (self[index] for index in range(len(self)))

    @property
    def required(self) -> frozenset[Reference]:
        """The undefined symbols that are not weak."""
        return self._undefined(STB_GLOBAL)

    @property
    def optional(self) -> frozenset[Reference]:
        """The weak undefined symbols."""
        return self._undefined(STB_WEAK)

    def find(self, name: bytes, version: str | None = None, code: int | None = None) -> int | None:
        """The index of the definition that the loader would bind a reference to. `code` is the `gnu_hash`."""
        codes = {name: gnu_hash(name) if code is None else code}
        return self.satisfied([(name, version)], codes).get((name, version))

    def satisfied(self, references: Iterable[Reference], codes: Mapping[bytes, int]) -> dict[Reference, int]:
        """Map the references that it defines to their definitions. `codes` has each name's `gnu_hash`."""
        entries, numbers, holds = self._entries, self._numbers, self._strings.holds
        found: dict[Reference, int] = {}
        defaults: dict[Reference, list[int]] = {}
        for reference, index in self._hashes.candidates(references, codes) if self._hashes else ():
            name, version = reference
            offset, info, other, section, value, _ = ENTRY.unpack_from(entries, index * _ENTRY_SIZE)
            is_exported = (
                section
                and (value or section == SHN_ABS or info & 15 == STT_TLS)
                and info >> 4 != STB_LOCAL
                and other & 3 not in (1, 2)  # internal, hidden
            )
            if not is_exported or not holds(offset, name):
                continue
            number = numbers[index] if numbers else 1
            if version is not None:
                own = self._versions.get(number)
                if own == version or (own is None and not number & HIDDEN_VERSION):
                    found.setdefault(reference, index)
            elif number & 0x7FFF < 3:  # no version, or the oldest
                found.setdefault(reference, index)
            elif not number & HIDDEN_VERSION:
                defaults.setdefault(reference, []).append(index)
        for reference, indexes in defaults.items():
            if len(indexes) == 1:
                found.setdefault(reference, indexes[0])
        return found

    def defines(self, name: bytes, version: str | None = None) -> bool:
        return self.find(name, version) is not None

    def undefined_among(self, names: Container[bytes]) -> list[tuple[int, bytes]]:
        """The index and the name of each undefined symbol that has one of these names."""
        runs = self._undefined_runs()
        indexes = chain.from_iterable(range(run.start, run.stop) for run in runs)
        return [(index, name) for index, name in zip(indexes, self._names(runs)) if name in names]

    def containing(self, part: bytes, limit: int = 200) -> list[bytes]:
        """Find defined names with `part` in them, without reading every symbol."""
        data = self._strings.data
        names: list[bytes] = []
        at = data.find(part) if part else -1
        for _ in range(50 * limit):
            if at < 0 or len(names) == limit:
                break
            first = data.rfind(b"\0", 0, at) + 1
            name = self._strings.raw(first)
            if self.defines(name):
                names.append(name)
            at = data.find(part, max(at + 1, first + len(name)))
        return names

    def _undefined(self, binding: int) -> frozenset[Reference]:
        """Read the undefined symbols of one binding. It goes by columns, since most time is spent here."""
        if binding in self._references:
            return self._references[binding]
        runs, infos = self._undefined_runs(), self._entries[_INFO::_ENTRY_SIZE]
        is_chosen = b"".join(infos[run].tobytes() for run in runs).translate(_HAS_BINDING[binding])
        numbers = compress(_within(runs, self._numbers), is_chosen) if self._numbers else repeat(-1)
        references = frozenset(zip(self._names(runs, is_chosen), map(self._versions.get, numbers)))
        if len(references) > _WORTH_KEEPING:
            self._references[binding] = references
        return references

    def _undefined_runs(self) -> list[slice]:
        """Find the runs of undefined symbols, whose section is 0. Most files have one, at the start."""
        if self._runs is None:
            sections = self._entries.cast("H")[3::12].tobytes() if self._entries else b""
            either_byte = int.from_bytes(sections[::2], "big") | int.from_bytes(sections[1::2], "big")
            runs, room = [], MAX_UNDEFINED
            for zeros in _ZEROS.finditer(either_byte.to_bytes(len(self), "big"), 1):
                runs.append(slice(zeros.start(), min(zeros.end(), zeros.start() + room)))
                room -= len(zeros.group())
                if room <= 0:
                    break
            self._runs = runs
        return self._runs

    def _names(self, runs: list[slice], is_chosen: Iterable[int] | None = None) -> list[bytes]:
        offsets = _within(runs, self._entries.cast("I")[::6]) if runs else ()
        return self._strings.many(offsets if is_chosen is None else compress(offsets, is_chosen))


def _within(runs: list[slice], column: Sequence[int]) -> Iterator[int]:
    return chain.from_iterable(column[run] for run in runs)

"""What the loader learns from one 64-bit little-endian ELF file. Section headers are never needed."""

from __future__ import annotations

import os
import re
import struct
from typing import Collection, Iterator, NamedTuple, Sequence

from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.target import Target
from accel_doctor.checks.elf import layout, versions
from accel_doctor.checks.elf.hashes import MAX_SYMBOLS, GnuTable, SysvTable
from accel_doctor.checks.elf.layout import DAMAGED, UNREADABLE, ElfError, ElfImage, Segment, Strings
from accel_doctor.checks.elf.symbols import ENTRY, SymbolTable

MAX_DYNAMIC_ENTRIES = 4096

DT_NEEDED, DT_PLTRELSZ, DT_HASH, DT_STRTAB, DT_SYMTAB, DT_RELA, DT_RELASZ = 1, 2, 4, 5, 6, 7, 8
DT_STRSZ, DT_SONAME, DT_RPATH, DT_JMPREL, DT_BIND_NOW, DT_RUNPATH, DT_FLAGS = 10, 14, 15, 23, 24, 29, 30
DT_GNU_HASH, DT_VERSYM, DT_RELACOUNT, DT_FLAGS_1 = 0x6FFFFEF5, 0x6FFFFFF0, 0x6FFFFFF9, 0x6FFFFFFB
DT_VERDEF, DT_VERNEED, DT_FILTER = 0x6FFFFFFC, 0x6FFFFFFE, 0x7FFFFFFF
DF_BIND_NOW, DF_1_NOW, DF_1_NODEFLIB, DF_1_PIE = 0x8, 0x1, 0x800, 0x8000000

_DYNAMIC = struct.Struct("<QQ")
_RELOCATION = struct.Struct("<8xII8x")
_TYPE_OFFSET = 8


class Relocation(NamedTuple):
    """One dynamic relocation. `symbol` is an index into the file's symbols. 0 means the file itself."""

    type: int
    symbol: int


class ElfFile:
    """The dynamic view of a 64-bit ELF file.

    Raises `ElfError` for a file that cannot be read. Once it is made, nothing of it raises that.
    """

    def __init__(self, local_path: str) -> None:
        self._local_path = local_path
        self._tls_relocations: list[Relocation] | None = None
        with layout.open_image(local_path) as image:
            self._read(image)

    def _read(self, image: ElfImage) -> None:
        self.type: int = image.type
        self.machine = image.machine
        self.interpreter = _interpreter(image)
        tls, stack = image.segment(layout.PT_TLS), image.segment(layout.PT_GNU_STACK)
        self.tls: Segment | None = tls if tls and tls.memsz else None
        self.executable_stack = bool(stack.flags & 1) if stack else self.machine == "x86_64"
        entries = _dynamic_entries(image)
        self.dynamic = bool(entries)
        tags = self._tags = dict(entries)
        strings = Strings(image.at(tags.get(DT_STRTAB, 0), tags.get(DT_STRSZ, 0)))
        self.needed = tuple(strings.text(value) for tag, value in entries if tag in (DT_NEEDED, DT_FILTER))
        self.soname, self.rpath, self.runpath = (
            strings.text(tags[tag], 1 << 16) if tag in tags else None
            for tag in (DT_SONAME, DT_RPATH, DT_RUNPATH)
        )
        flags = tags.get(DT_FLAGS_1, 0)
        self.bind_now = bool(DT_BIND_NOW in tags or tags.get(DT_FLAGS, 0) & DF_BIND_NOW or flags & DF_1_NOW)
        self.no_default_folders = bool(flags & DF_1_NODEFLIB)
        self.is_program = self.type == layout.ET_EXEC or bool(flags & DF_1_PIE)
        defined = versions.read_definitions(image, strings, tags[DT_VERDEF]) if DT_VERDEF in tags else {}
        self.versions = tuple(defined.values())
        self.version_needs = (
            versions.read_needs(image, strings, tags[DT_VERNEED]) if DT_VERNEED in tags else ()
        )
        names = {**defined, **{need.number: need.name for need in self.version_needs}}
        self.symbols = self._read_symbols(image, strings, names)

    def relocations(self, types: Collection[int] | None = None) -> list[Relocation]:
        """The distinct relocations of DT_RELA, then DT_JMPREL, less the leading relative ones."""
        try:
            with layout.open_image(self._local_path) as image:
                found = dict.fromkeys(
                    pair for pair in self._relocations(image, types) if pair[1] < max(1, len(self.symbols))
                )
        except ElfError:  # its tables are damaged, or it has gone since it was read
            return []
        return [Relocation(*pair) for pair in found]

    def tls_relocations(self) -> list[Relocation]:
        """The relocations that ask for static TLS."""
        if self._tls_relocations is None:
            self._tls_relocations = self.relocations(layout.TLS_RELOCATIONS.get(self.machine, ()))
        return self._tls_relocations

    def _relocations(
        self, image: ElfImage, types: Collection[int] | None = None
    ) -> Iterator[tuple[int, int]]:
        tags, step = self._tags, _RELOCATION.size
        for address, size, skip in (
            (tags.get(DT_RELA), tags.get(DT_RELASZ, 0), tags.get(DT_RELACOUNT, 0) * step),
            (tags.get(DT_JMPREL), tags.get(DT_PLTRELSZ, 0), 0),
        ):
            if address is not None and size - skip >= step:
                table = image.table(address + skip, (size - skip) // step * step)
                yield from _RELOCATION.iter_unpack(table) if types is None else _of_types(table, types)

    def _read_symbols(self, image: ElfImage, strings: Strings, names: dict[int, str]) -> SymbolTable:
        tags = self._tags
        if DT_SYMTAB not in tags:
            return SymbolTable(memoryview(b""), strings, None, (), names)
        hashes: GnuTable | SysvTable | None = None
        if DT_GNU_HASH in tags:
            hashes = GnuTable(image, tags[DT_GNU_HASH])
        elif DT_HASH in tags:
            hashes = SysvTable(image, tags[DT_HASH])
        count = hashes.count if hashes else None
        if count is None:  # It exports nothing. Only its relocations tell how many symbols it has.
            count = 1 + max((symbol for _, symbol in self._relocations(image)), default=0)
        if count > MAX_SYMBOLS:
            raise ElfError(DAMAGED, tr("more than {limit} symbols", limit=MAX_SYMBOLS))
        numbers: Sequence[int] = (
            image.table(tags[DT_VERSYM], 2 * count).cast("H") if DT_VERSYM in tags else ()
        )
        return SymbolTable(image.table(tags[DT_SYMTAB], ENTRY.size * count), strings, hashes, numbers, names)


def _of_types(table: memoryview, types: Collection[int]) -> Iterator[tuple[int, int]]:
    """Pick a few relocations out of a million, by searching the low bytes of their types."""
    step = _RELOCATION.size
    is_candidate = bytearray(256)
    for kind in types:
        is_candidate[kind & 0xFF] = 1
    for candidate in re.finditer(b"\1", bytes(table[_TYPE_OFFSET::step]).translate(is_candidate)):
        kind, symbol = _RELOCATION.unpack_from(table, candidate.start() * step)
        if kind in types:
            yield kind, symbol


def read_elf(target: Target, path: str) -> ElfFile:
    """A file of the target's. Raises `ElfError`."""
    try:
        return ElfFile(target.local_path(path))
    except OSError as error:
        raise ElfError(UNREADABLE, str(error)) from None


def _interpreter(image: ElfImage) -> str | None:
    segment = image.segment(layout.PT_INTERP)
    if segment is None or segment.offset >= image.size:
        return None
    raw = image.read(segment.offset, min(segment.filesz, 4096, image.size - segment.offset))
    return os.fsdecode(raw.partition(b"\0")[0]) or None


def _dynamic_entries(image: ElfImage) -> list[tuple[int, int]]:
    segment = image.segment(layout.PT_DYNAMIC)
    if segment is None or not segment.filesz:
        return []
    entries: list[tuple[int, int]] = []
    count = min(segment.filesz // _DYNAMIC.size, MAX_DYNAMIC_ENTRIES)
    for tag, value in _DYNAMIC.iter_unpack(image.table(segment.vaddr, count * _DYNAMIC.size)):
        if not tag:
            return entries
        entries.append((tag, value))
    raise ElfError(DAMAGED, tr("its dynamic section has no end"))

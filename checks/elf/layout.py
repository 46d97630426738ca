"""An ELF file's header, its segments, and the way from an address to the file's bytes.

Tables are read, never mapped: a mapped file that is overwritten, or whose disk fails, kills us with SIGBUS.
"""

from __future__ import annotations

import contextlib
import os
import stat
import struct
from itertools import compress
from typing import BinaryIO, Iterable, Iterator, NamedTuple

from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.target import ELF_MACHINES

ET_EXEC, ET_DYN = 2, 3
PT_LOAD, PT_DYNAMIC, PT_INTERP, PT_TLS, PT_GNU_STACK = 1, 2, 3, 7, 0x6474E551
# The one type of relocation that may be bound lazily.
JUMP_SLOTS = {"x86_64": 7, "aarch64": 1026, "ppc64le": 21, "riscv64": 5, "loongarch64": 5}
# Whether each relocation forces its block into static TLS (TPOFF64, TPREL64) or only prefers it (TLSDESC).
TLS_RELOCATIONS = {"x86_64": {18: True, 36: False}, "aarch64": {1030: True, 1031: False}}

UNREADABLE, NOT_ELF, TRUNCATED, DAMAGED, FOREIGN = "unreadable", "not-elf", "truncated", "damaged", "foreign"

MAX_TABLE = 512 << 20
# The longest name, and the most bytes of names in one listing. Real tables stay far below both.
MAX_NAME, MAX_NAME_BYTES = 1 << 16, 32 << 20

_SHORT_NAME = 160  # all but a few are shorter, and are read in one step
_HEADER = struct.Struct("<4sBBB9xHHI8xQ14xHH6x")
_SEGMENT = struct.Struct("<IIQQ8xQQQ")


class ElfError(Exception):
    """Why a file cannot be read. FOREIGN is a 32-bit or big-endian ELF file, and has a `machine`."""

    def __init__(self, kind: str, message: str, machine: str | None = None) -> None:
        super().__init__(message)
        self.kind, self.machine = kind, machine


class Segment(NamedTuple):
    type: int
    flags: int
    offset: int
    vaddr: int
    filesz: int
    memsz: int
    align: int


class ElfImage:
    """An open ELF file of this size."""

    def __init__(self, stream: BinaryIO, size: int) -> None:
        self._stream, self.size = stream, size
        header = _HEADER.unpack(self.read(0, _HEADER.size))
        magic, bits, order, _, self.type, machine, version, at, entry_size, count = header
        if magic != b"\x7fELF":
            raise ElfError(NOT_ELF, "invalid ELF header")
        if bits not in (1, 2) or order not in (1, 2):
            raise ElfError(DAMAGED, "invalid ELF header")
        if order == 2:
            raise ElfError(FOREIGN, tr("a big-endian ELF file"), tr("a big-endian machine"))
        self.machine = ELF_MACHINES.get(machine, f"ELF machine {machine}")
        if bits == 1:
            raise ElfError(FOREIGN, "wrong ELF class: ELFCLASS32", f"32-bit {self.machine}")
        if version != 1 or (count and entry_size != _SEGMENT.size):
            raise ElfError(DAMAGED, "invalid ELF header")
        segments = list(map(Segment._make, _SEGMENT.iter_unpack(self.read(at, count * _SEGMENT.size))))
        self._first_of_type = {segment.type: segment for segment in reversed(segments)}
        self._loads = [
            (it.vaddr, it.offset, it.filesz) for it in segments if it.type == PT_LOAD and it.filesz
        ]
        self._require(max((offset + size for _, offset, size in self._loads), default=0))

    def segment(self, kind: int) -> Segment | None:
        return self._first_of_type.get(kind)

    def offset(self, address: int, size: int) -> int:
        """Where in the file the `size` bytes at an address lie."""
        for start, offset, length in self._loads:
            if start <= address < start + length and size <= start + length - address and size <= MAX_TABLE:
                return offset + address - start
        raise ElfError(DAMAGED, tr("a dynamic table lies outside the file's segments"))

    def read(self, offset: int, size: int) -> bytes:
        self._require(offset + size)
        try:
            self._stream.seek(offset)
            content = self._stream.read(size)
        except OSError as error:
            raise _unreadable(error) from None
        if len(content) < size:  # it has shrunk since it was opened
            raise _truncated(self._stream.seek(0, os.SEEK_END), offset + size)
        return content

    def at(self, address: int, size: int) -> bytes:
        return self.read(self.offset(address, size), size) if size else b""

    def table(self, address: int, size: int) -> memoryview:
        return memoryview(self.at(address, size))

    def unpack(self, shape: struct.Struct, address: int) -> tuple[int, ...]:
        return shape.unpack(self.at(address, shape.size))

    def _require(self, size: int) -> None:
        if size > self.size:
            raise _truncated(self.size, size)


class Strings:
    """The dynamic string table. Its entries are `data[offset:]`, up to a NUL."""

    def __init__(self, data: bytes) -> None:
        self.data = data

    def raw(self, offset: int, limit: int = MAX_NAME) -> bytes:
        """A longer string is cut at `limit`, so that a damaged table cannot exhaust memory."""
        nul = self.data.find(b"\0", offset, offset + limit)
        return self.data[offset : offset + limit if nul < 0 else nul]

    def many(self, offsets: Iterable[int]) -> list[bytes]:
        """Read many strings. Where the long ones exceed MAX_NAME_BYTES there are none."""
        data, starts = self.data, list(offsets)
        names = [data[start : start + _SHORT_NAME].partition(b"\0")[0] for start in starts]
        room = MAX_NAME_BYTES
        for at in compress(range(len(names)), map(_SHORT_NAME.__eq__, map(len, names))):
            names[at] = self.raw(starts[at])
            room -= len(names[at])
            if room < 0:
                return []
        return names

    def holds(self, offset: int, name: bytes) -> bool:
        return self.data.startswith(name + b"\0", offset)

    def text(self, offset: int, limit: int = 4096) -> str:
        return os.fsdecode(self.raw(offset, limit))


@contextlib.contextmanager
def open_image(local_path: str) -> Iterator[ElfImage]:
    try:
        status = os.stat(local_path)
        if not stat.S_ISREG(status.st_mode):
            raise ElfError(NOT_ELF, tr("not a regular file"))
        if status.st_size < _HEADER.size:
            raise ElfError(TRUNCATED, tr("file too short: {size} bytes", size=status.st_size))
        descriptor = os.open(local_path, os.O_RDONLY | os.O_NONBLOCK)
    except (OSError, ValueError) as error:
        raise _unreadable(error) from None
    with open(descriptor, "rb") as stream:
        yield ElfImage(stream, status.st_size)


def _unreadable(error: Exception) -> ElfError:
    return ElfError(UNREADABLE, str(getattr(error, "strerror", error)))


def _truncated(number: int, size: int) -> ElfError:
    return ElfError(
        TRUNCATED, tr("truncated: {number:,} bytes of at least {size:,}", number=number, size=size)
    )

"""Read the libraries that the importing child loads while it still runs, so that no check waits for that."""

from __future__ import annotations

import contextlib
import os
import re
import threading
from typing import ContextManager, Iterator

from accel_doctor.checks.core import limits
from accel_doctor.checks.core.context import Context, probe
from accel_doctor.checks.ldso.files import Files

_INITIALISED = re.compile(rb"\tcalling init: (/.*)\n")
_POLL_SECONDS = 0.05
_PIECE = 1 << 20


@probe()
def loaded_files(context: Context) -> Files:
    """The memo into which libraries are read."""
    return Files(context.target)


def reading_ahead(context: Context, traces: str) -> ContextManager[None]:
    """Follow the loader's traces, whose paths start with `traces`. What is missed is read when asked for."""
    files = context.get(loaded_files)

    def follow(ended: threading.Event) -> None:
        positions: dict[str, int] = {}
        with contextlib.suppress(OSError):
            while not ended.wait(_POLL_SECONDS):
                for path in _newly_loaded(traces, positions):
                    elf = None if ended.is_set() else files.elf(path)
                    if elf:
                        elf.tls_relocations()

    return limits.alongside(follow)


def _newly_loaded(traces: str, positions: dict[str, int]) -> Iterator[str]:
    """Yield the libraries that each trace names past its position, and move the position on."""
    folder, start = os.path.split(traces)
    for name in os.listdir(folder):
        if name.startswith(start):
            with open(os.path.join(folder, name), "rb") as stream:
                stream.seek(positions.get(name, 0))
                piece = stream.read(_PIECE)
                positions[name] = stream.tell()
            yield from map(os.fsdecode, _INITIALISED.findall(piece))

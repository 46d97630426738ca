"""The target's files as the model sees them: each is looked at once, and every look is remembered."""

from __future__ import annotations

import os
import re
import stat

from accel_doctor.checks.core.target import READ_LIMIT, Target
from accel_doctor.checks.elf.layout import UNREADABLE, ElfError
from accel_doctor.checks.elf.reader import ElfFile, read_elf

MAX_FOLDERS = 20_000
_LIBRARY_NAME = re.compile(r"\.so(\.[0-9][0-9a-z.]*)?\Z")
_NO_LIBRARIES = ("__pycache__", "include", ".git", "node_modules")


class Files:
    """A memo of the target's files and parsed libraries.

    `seen` holds every path that an answer depended on, present or not. The cache is checked against it.
    """

    def __init__(self, target: Target) -> None:
        self.target = target
        self.seen: dict[str, os.stat_result | None] = {}
        self._parsed: dict[tuple[int, int], ElfFile | ElfError] = {}

    def stat(self, path: str) -> os.stat_result | None:
        if path not in self.seen:
            self.seen[path] = self.target.stat(path)
        return self.seen[path]

    def is_dir(self, path: str) -> bool:
        status = self.stat(path)
        return status is not None and stat.S_ISDIR(status.st_mode)

    def read_bytes(self, path: str, limit: int = READ_LIMIT) -> bytes:
        return (self.stat(path) and self.target.read_bytes(path, limit)) or b""

    def listdir(self, path: str) -> list[str]:
        return self.target.listdir(path) if self.is_dir(path) else []

    def libraries_in(self, folder: str) -> list[str]:
        return [os.path.join(folder, name) for name in self.listdir(folder) if _LIBRARY_NAME.search(name)]

    def libraries_under(self, top: str) -> list[str]:
        """Every file beneath a folder that is named like a library. Links to folders are followed, once."""
        found, pending = [], [top]
        visited: set[tuple[int, int]] = set()
        while pending and len(visited) < MAX_FOLDERS:
            folder = pending.pop()
            status = self.stat(folder)
            if (
                status is None
                or not stat.S_ISDIR(status.st_mode)
                or (status.st_dev, status.st_ino) in visited
            ):
                continue
            visited.add((status.st_dev, status.st_ino))
            for name in self.target.listdir(folder):
                if "." not in name or name.startswith((".lib", "python-")):
                    if name not in _NO_LIBRARIES:
                        pending.append(f"{folder}/{name}")
                elif ".so" in name and _LIBRARY_NAME.search(name):
                    found.append(f"{folder}/{name}")
        return sorted(found)

    def read(self, path: str) -> ElfFile | ElfError:
        """The same object for every path that leads to one file."""
        status = self.stat(path)
        if status is None:
            return ElfError(UNREADABLE, "No such file or directory")
        identity = status.st_dev, status.st_ino
        if identity not in self._parsed:
            try:
                parsed: ElfFile | ElfError = read_elf(self.target, path)
            except ElfError as error:  # A copy, since a traceback would keep the file's tables in memory.
                parsed = ElfError(error.kind, str(error), error.machine)
            self._parsed.setdefault(identity, parsed)
        return self._parsed[identity]

    def elf(self, path: str) -> ElfFile | None:
        parsed = self.read(path)
        return parsed if isinstance(parsed, ElfFile) else None

"""Copies of virtual environments.

Cached environments share their files as hard links, since a framework is large. Only the doctor's own
scripts write in those. A stack's commands get a real copy, which is kept, and mended before each use.
"""

from __future__ import annotations

import os
import shutil
import stat
from typing import Iterator

from accel_doctor.builders.files import digest, remove_file, remove_tree
from accel_doctor.checks.core.storage import write_atomically
from accel_doctor.checks.core.target import Target

_SEAL = "doctor-finished"
_LARGEST_SCRIPT = 1 << 16


def seal(folder: str) -> None:
    """Mark an environment as whole. It cannot be moved, so it is made in place."""
    write_atomically(os.path.join(folder, _SEAL), _state(folder).encode())


def is_intact(folder: str) -> bool:
    """Whether it was sealed, and nobody has changed it since, as through a delivered environment."""
    sealed = Target().read_text(os.path.join(folder, _SEAL))
    return bool(sealed) and os.path.exists(f"{folder}/bin/python") and sealed == _state(folder)


def link(source: str, target: str) -> None:
    """Start the next cached environment from `source`."""

    def link_file(old: str, new: str) -> None:
        if not _copied_as_script(old, new, source, target):
            try:
                os.link(old, new)
            except OSError:
                shutil.copy2(old, new)

    shutil.copytree(source, target, True, shutil.ignore_patterns(_SEAL), link_file)


def mirror(source: str, target: str) -> None:
    """Make `target` a copy of `source` that shares no file with it. Only what differs is copied."""
    os.makedirs(target, exist_ok=True)
    stamp = os.path.join(target, _SEAL)
    last_time = os.stat(stamp).st_ctime_ns if os.path.exists(stamp) else 0

    def is_same(old: os.DirEntry[str], new: os.DirEntry[str]) -> bool:
        one, other = old.stat(follow_symlinks=False), new.stat(follow_symlinks=False)
        if one.st_mode != other.st_mode or stat.S_ISDIR(one.st_mode):
            return one.st_mode == other.st_mode
        alike = (one.st_size, one.st_mtime_ns) == (other.st_size, other.st_mtime_ns)
        return alike and other.st_ctime_ns < last_time and not _is_script(old.path, source)

    def mirror_folder(at: str, to: str) -> None:
        wanted = {entry.name: entry for entry in os.scandir(at) if entry.name != _SEAL}
        present = set()
        for entry in list(os.scandir(to)):
            if entry.name in wanted and is_same(wanted[entry.name], entry):
                present.add(entry.name)
            elif entry.path != stamp:
                (remove_tree if entry.is_dir(follow_symlinks=False) else remove_file)(entry.path)
        for name, entry in wanted.items():
            new = os.path.join(to, name)
            if entry.is_dir(follow_symlinks=False):
                if name not in present:
                    os.mkdir(new)
                    shutil.copymode(entry.path, new)
                mirror_folder(entry.path, new)
            elif name not in present and not _copied_as_script(entry.path, new, source, target):
                shutil.copy2(entry.path, new, follow_symlinks=False)

    mirror_folder(source, target)
    write_atomically(stamp, b"")


def _is_script(path: str, environment: str) -> bool:
    return (
        path.rpartition("/")[0] == f"{environment}/bin"
        and not os.path.islink(path)
        and (os.path.getsize(path) < _LARGEST_SCRIPT)
    )


def _copied_as_script(old: str, new: str, source: str, target: str) -> bool:
    """A script names its environment, so its copy must name the new one."""
    if not _is_script(old, source):
        return False
    with open(old, "rb") as reader, open(new, "wb") as writer:
        text = reader.read()
        writer.write(text if b"\0" in text else text.replace(os.fsencode(source), os.fsencode(target)))
    shutil.copystat(old, new)
    return True


def _state(folder: str) -> str:
    def files(at: str) -> Iterator[tuple[str, int, int]]:
        for entry in os.scandir(at):
            if not entry.is_dir(follow_symlinks=False):
                status = entry.stat(follow_symlinks=False)
                yield entry.path, status.st_size, status.st_mtime_ns
            elif entry.name != "__pycache__":
                yield from files(entry.path)

    return digest(sorted(file for file in files(folder) if file[0] != os.path.join(folder, _SEAL)))

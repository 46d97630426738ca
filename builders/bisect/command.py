"""What a shell command names on this host. Its text is read, never run, so this is a generous guess."""

from __future__ import annotations

import contextlib
import itertools
import os
import re
import shlex
import shutil
from typing import Iterator

from accel_doctor.builders.inputs.checkout import OUTPUT_MARK

_REDIRECTED_OUTPUT = re.compile(r""">>?\s*(?:"[^"]*"|'[^']*'|[^\s;&|()<>"'])+""")
_BETWEEN_NAMES = re.compile(r"""[\s;&|()<>=,"'`]+|::""")
_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)")
_SYSTEM_FOLDER = re.compile(r"/(?:s?bin|usr|lib(?:x?32|64)?|etc|proc|sys|dev)/")
_MOST_FILES = 10_000  # of one folder, which may be a data set


def own_files(command: str) -> list[str]:
    """List the user's files that the command names, to carry into a container that has its own system."""
    return [
        path
        for path in _paths(command)
        if os.path.isfile(path) and (_is_beneath_here(path) or not _SYSTEM_FOLDER.match(path))
    ]


def watched_files(command: str) -> list[str]:
    """List the files that the command may read: those that it names, in its folders and on PATH too."""
    paths = _paths(command)
    programs = filter(None, map(shutil.which, _names(command)))
    folders = (path for path in paths if os.path.isdir(path) and _is_beneath_here(path))
    inside = (path for folder in folders for path in itertools.islice(_files_in(folder), _MOST_FILES))
    return list(filter(os.path.isfile, (*paths, *programs, *inside)))


def variables_in(command: str) -> list[str]:
    return _VARIABLE.findall(command)


def _paths(command: str) -> list[str]:
    """Each name as an absolute path: from the working folder, and from any that `cd` leads to."""
    names = _names(command)
    folders = [name for before, name in zip(names, names[1:]) if before == "cd"]
    paths = (os.path.abspath(os.path.join(folder, name)) for folder in ("", *folders) for name in names)
    return list(dict.fromkeys(paths))


def _names(command: str) -> list[str]:
    """The command's words, and then their parts: a word may be `a&&b`, `--flag=file` or a whole command."""
    reading = _REDIRECTED_OUTPUT.sub(" ", command)
    words = reading.split()
    with contextlib.suppress(ValueError):
        words = shlex.split(reading)
    trimmed = [word.partition("::")[0].rstrip(";") for word in words]
    parts = [part for word in words for part in _BETWEEN_NAMES.split(word)]
    return [os.path.expanduser(os.path.expandvars(name)) for name in (*trimmed, *parts) if name]


def _is_beneath_here(path: str) -> bool:
    """False for everything when the working folder is the root."""
    return path.startswith(f"{os.getcwd()}/")


def _files_in(folder: str) -> Iterator[str]:
    """Leave out what running a test writes: caches, hidden files and the doctor's output."""
    for at, folders, names in os.walk(folder):
        if OUTPUT_MARK in names:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if name != "__pycache__" and not name.startswith("."))
        yield from (os.path.join(at, name) for name in sorted(names) if not name.startswith("."))

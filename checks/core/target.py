"""The machine under examination. Probes reach its files, variables and commands only through here.

Paths are the target's own. Questions about a path that is missing or unreadable answer None, False or
nothing; an unreadable one is also noted, and the report names it. Only regular files are ever opened, so a
FIFO cannot block us.
"""

from __future__ import annotations

import fnmatch
import os
import re
import stat
from typing import TYPE_CHECKING, Container, Iterator, Mapping, Sequence

from accel_doctor.checks.core import unread
from accel_doctor.checks.core.errors import InputError, Unavailable
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.redact import remember_settings
from accel_doctor.checks.core.text import decode

if TYPE_CHECKING:
    from accel_doctor.checks.core.process import Completed

READ_LIMIT = 16 << 20
_READ_CHUNK = 64 << 10
DEFAULT_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
ELF_MACHINES = {
    3: "i686",
    21: "ppc64le",
    40: "arm",
    62: "x86_64",
    183: "aarch64",
    243: "riscv64",
    258: "loongarch64",
}
MAX_LINKS = 40
_WILDCARD = re.compile(r"[*?[]")


class Target:
    """This host. `kind` is `host`, and `root`, `image` or `snapshot` in the subclasses."""

    kind = "host"
    can_run = True

    def __init__(self, env: Mapping[str, str] | None = None) -> None:
        self.env: Mapping[str, str] = dict(os.environ if env is None else env)
        remember_settings(env or {})

    @property
    def arch(self) -> str | None:
        machine = os.uname().machine
        return {"arm64": "aarch64", "amd64": "x86_64"}.get(machine, machine)

    @property
    def system(self) -> str:
        """`linux` or `darwin`."""
        return os.uname().sysname.lower()

    @property
    def cwd(self) -> str:
        try:
            return os.getcwd()
        except OSError:  # it was deleted
            return "/"

    def local_path(self, path: str, follow: bool = True) -> str:
        """Where this process finds the target's file, to open it. Raises OSError on a loop."""
        return path

    def realpath(self, path: str) -> str:
        return os.path.realpath(path)

    def abspath(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.cwd, path))

    def stat(self, path: str, follow: bool = True) -> os.stat_result | None:
        try:
            return os.stat(self.local_path(path, follow), follow_symlinks=follow)
        except (OSError, ValueError) as error:
            self._note_unread(path, error)
            return None

    def _note_unread(self, path: str, error: Exception) -> None:
        """Note the path, or the folder on the way to it that may not be entered."""
        if isinstance(error, PermissionError):
            path = self.abspath(path)
            while path != os.path.dirname(path) and self.is_shut_away(path):
                path = os.path.dirname(path)
        unread.note(path, error)

    def exists(self, path: str) -> bool:
        return self.stat(path) is not None

    def is_gone(self, path: str) -> bool:
        """Surely absent, where `exists` is also false of a file in a folder that may not be read."""
        return isinstance(self._why_no_status(path), FileNotFoundError)

    def is_shut_away(self, path: str) -> bool:
        """Whether a folder on the way to it may not be entered."""
        return isinstance(self._why_no_status(path), PermissionError)

    def _why_no_status(self, path: str) -> Exception | None:
        try:
            os.stat(self.local_path(path))
        except (OSError, ValueError) as problem:
            return problem
        return None

    def is_file(self, path: str) -> bool:
        return stat.S_ISREG(self._mode(path))

    def is_dir(self, path: str) -> bool:
        return stat.S_ISDIR(self._mode(path))

    def readlink(self, path: str) -> str | None:
        try:
            return os.readlink(self.local_path(path, follow=False))
        except (OSError, ValueError):
            return None

    def listdir(self, path: str) -> list[str]:
        try:
            return sorted(os.listdir(self.local_path(path)))
        except (OSError, ValueError) as error:
            self._note_unread(path, error)
            return []

    def glob(self, folder: str, pattern: str) -> list[str]:
        """Paths under `folder`, which is taken literally, that match a pattern such as `*/lib/*.so`."""
        paths = [folder]
        for part in filter(None, pattern.split("/")):
            start = _WILDCARD.split(part)[0]
            if start == part:
                paths = [os.path.join(at, part) for at in paths]
                continue
            # Most patterns are used once, and the test of their start spares compiling them.
            likely = ((at, name) for at in paths for name in self.listdir(at) if name.startswith(start))
            paths = [os.path.join(at, name) for at, name in likely if fnmatch.fnmatchcase(name, part)]
        return [path for path in paths if self.stat(path, follow=False)]

    def walk(self, folder: str, prune: Container[str] = ("__pycache__", ".git")) -> Iterator[str]:
        """Everything beneath a folder but folders. Symlinks are listed, and not followed."""
        pending = [folder]
        while pending:
            at = pending.pop()
            try:
                with os.scandir(self.local_path(at)) as scan:
                    entries = sorted((entry.name, entry.is_dir(follow_symlinks=False)) for entry in scan)
            except (OSError, ValueError) as error:
                self._note_unread(at, error)
                continue
            prefix = os.path.join(at, "")
            yield from (prefix + name for name, is_dir in entries if not is_dir)
            pending += [prefix + name for name, is_dir in reversed(entries) if is_dir and name not in prune]

    def read_bytes(self, path: str, limit: int = READ_LIMIT) -> bytes | None:
        """At most the first `limit` bytes of a regular file."""
        if not self.is_file(path):
            return None
        try:
            with open(self.local_path(path), "rb") as stream:
                # In pieces: the kernel refuses one large read of a file under /proc/sys.
                content = bytearray()
                while True:
                    piece = stream.read(min(_READ_CHUNK, limit - len(content)))
                    if not piece:
                        return bytes(content)
                    content += piece
        except OSError as error:
            self._note_unread(path, error)
            return None

    def read_text(self, path: str, limit: int = READ_LIMIT) -> str | None:
        raw = self.read_bytes(path, limit)
        return None if raw is None else decode(raw)

    def elf_machine(self, path: str) -> str | None:
        """The CPU that an ELF file is for. None for any other file, and for a CPU that we do not know."""
        header = self.read_bytes(path, 20) or b""
        if len(header) < 20 or not header.startswith(b"\x7fELF"):
            return None
        return ELF_MACHINES.get(int.from_bytes(header[18:], "little"))

    def path_list(self, variable: str) -> list[str]:
        """The entries of a colon-separated variable, without the empty ones."""
        return [entry for entry in self.env.get(variable, "").split(":") if entry]

    def which(self, name: str) -> str | None:
        folders = self.path_list("PATH") if "PATH" in self.env else DEFAULT_PATH.split(":")
        for path in [name] if "/" in name else [os.path.join(folder, name) for folder in folders]:
            with unread.watching():  # the shell cannot find a program in a closed folder either
                mode = self._mode(path)
            if stat.S_ISREG(mode) and mode & 0o111:
                return self.abspath(path)
        return None

    def run(
        self,
        argv: Sequence[str],
        *,
        timeout: float = 20,
        env: Mapping[str, str | None] | None = None,
        cwd: str | None = None,
        stdin: bytes = b"",
    ) -> Completed:
        """Run one of the target's programs. `env` changes the target's variables; None removes one."""
        if not self.can_run:
            raise Unavailable(tr("needs to run programs, and nothing runs in this {kind}", kind=self.kind))
        merged = {name: value for name, value in {**self.env, **(env or {})}.items() if value is not None}
        from accel_doctor.checks.core import process  # here, since a static check starts no child

        return process.run(argv, timeout=timeout, env=merged, cwd=cwd, stdin=stdin)

    def _mode(self, path: str) -> int:
        status = self.stat(path)
        return status.st_mode if status else 0


class RootTarget(Target):
    """A file system in a folder, of any architecture. Nothing in it runs, and no path leads out of it."""

    can_run = False

    def __init__(self, folder: str, env: Mapping[str, str] | None = None, kind: str = "root") -> None:
        if not os.path.isdir(folder):
            raise InputError(tr("--root {folder}: no such folder", folder=folder))
        super().__init__(env or {})
        self.kind = kind
        self.folder = os.path.realpath(folder).rstrip("/")

    @property
    def arch(self) -> str | None:
        """That of the root's own programs or C library, where it has any."""
        patterns = ("bin/sh", "usr/bin/env", "lib*/ld-*.so*", "usr/lib*/ld-*.so*", "usr/bin/python3*")
        paths = (path for pattern in patterns for path in self.glob("/", pattern))
        return next(filter(None, map(self.elf_machine, paths)), None)

    @property
    def system(self) -> str:
        return "linux"

    @property
    def cwd(self) -> str:
        return "/"

    def local_path(self, path: str, follow: bool = True) -> str:
        return self.folder + self._resolve(path, follow)

    def realpath(self, path: str) -> str:
        try:
            return self._resolve(path, follow=True)
        except OSError:
            return self.abspath(path)

    def _resolve(self, path: str, follow: bool) -> str:
        resolved, pending, links = "", path.split("/")[::-1], 0
        while pending:
            part = pending.pop()
            if part == "..":
                resolved = resolved.rpartition("/")[0]
            elif part not in ("", "."):
                link = self._link(f"{resolved}/{part}") if follow or pending else None
                if link is None:
                    resolved = f"{resolved}/{part}"
                    continue
                links += 1
                if links > MAX_LINKS:
                    raise OSError(tr("too many levels of symbolic links: {path}", path=path))
                resolved = "" if link.startswith("/") else resolved
                pending += link.split("/")[::-1]
        return resolved or "/"

    def _link(self, resolved: str) -> str | None:
        try:
            return os.readlink(self.folder + resolved)
        except (OSError, ValueError):
            return None

"""Failures of the doctor's own work that a limit of the machine causes. They are no bugs."""

from __future__ import annotations

import contextlib
import errno
import resource
import threading
from typing import Any, Callable, Iterable, Iterator, TypeVar

from accel_doctor.checks.core import steps
from accel_doctor.checks.core.findings import ERROR, Finding
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.numbers import GIB

Result = TypeVar("Result")

# glibc reserves up to 136 MiB of address space for each thread.
_ROOM_FOR_THREADS = 8 * GIB
_NO_MEMORY = (tr("memory"), "-v", "memory")
_NO_PROCESSES = (tr("processes or threads"), "-u", "pids")
_NO_FILES = (tr("open files"), "-n", "nofile")
_LIMITS = {errno.ENOMEM: _NO_MEMORY, errno.EAGAIN: _NO_PROCESSES, errno.EMFILE: _NO_FILES}


def threads_fit() -> bool:
    """Whether the limits on address space, processes and open files leave room for threads."""
    floors = {resource.RLIMIT_AS: _ROOM_FOR_THREADS, resource.RLIMIT_NPROC: 256, resource.RLIMIT_NOFILE: 128}
    return not any(0 <= resource.getrlimit(limit)[0] < floor for limit, floor in floors.items())


def map_in_threads(threads: int, work: Callable[..., Result], *columns: Iterable[Any]) -> list[Result]:
    """`map` with so many threads, or with none where they do not fit."""
    if not threads_fit():
        return list(map(work, *columns))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, *columns))


@contextlib.contextmanager
def alongside(extra: Callable[[threading.Event], None]) -> Iterator[None]:
    """Run `extra` in a thread during the block, if one fits. Its event is set when the block ends."""
    ended = threading.Event()
    thread = threading.Thread(target=extra, args=(ended,), daemon=True)
    if threads_fit():
        with contextlib.suppress(RuntimeError):  # no thread to spare
            thread.start()
    try:
        yield
    finally:
        ended.set()
        if thread.is_alive():
            thread.join()


def limit_behind(error: BaseException, check: str = "system") -> Finding | None:
    """The finding that names the limit, if this exception comes from one."""
    number = _error_number(error)
    if number in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        path = getattr(error, "filename", None) or tr("a temporary file")
        reason = getattr(error, "strerror", "")
        return Finding(
            check,
            "disk-full",
            ERROR,
            tr("no room is left to write {path}: {reason}", path=path, reason=reason),
            fix=(steps.advice(tr("free some space, or set TMPDIR and DOCTOR_CACHE_DIR to another disk")),),
        )
    if number not in _LIMITS:
        return None
    what, flag, container_limit = _LIMITS[number]
    advice = tr(
        "raise `ulimit {flag}`, or the {name} limit of the container", flag=flag, name=container_limit
    )
    return Finding(
        check,
        "resource-limit",
        ERROR,
        tr("the doctor ran into this shell's limit on {what} (ulimit {flag})", what=what, flag=flag),
        fix=(steps.advice(advice),),
    )


def _error_number(error: BaseException) -> int | None:
    text = str(error)
    if isinstance(error, MemoryError) or (isinstance(error, ImportError) and "failed to map segment" in text):
        return errno.ENOMEM
    if isinstance(error, RuntimeError) and "can't start new thread" in text:
        address_space = resource.getrlimit(resource.RLIMIT_AS)[0]
        return errno.ENOMEM if 0 <= address_space < _ROOM_FOR_THREADS else errno.EAGAIN
    if isinstance(error, FileNotFoundError) and "No usable temporary directory" in text:
        return errno.ENOSPC
    return error.errno if isinstance(error, OSError) else None

"""A build's progress, on standard error: live on a terminal, and a line for each stage anywhere else."""

from __future__ import annotations

import contextlib
import os
import re
import sys
import threading
import time
from typing import Any, Iterator

from accel_doctor.builders import events
from accel_doctor.builders.events import Event, Listener
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.steps import printable
from accel_doctor.doctor.language import translate
from accel_doctor.doctor.render.style import pad

_KINDS = {
    events.WAITING: tr("waiting"),
    events.STARTED: tr("started"),
    events.DONE: tr("done"),
    events.FAILED: tr("failed"),
    events.CACHED: tr("cached"),
    events.SKIPPED: tr("skipped"),
}
_HEARTBEAT_SECONDS = 60  # CI servers kill a job that stays silent
_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


@contextlib.contextmanager
def progress(verbose: bool = False) -> Iterator[Listener]:
    """With `verbose`, every line of every stage is shown."""
    if verbose or not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield _Lines(verbose)
        return
    from rich.console import Console
    from rich.live import Live

    board = _Board(Console(stderr=True, markup=False, highlight=False, emoji=False))
    with Live(board, console=board.console, transient=True, redirect_stdout=False):
        yield board


def describe(event: Event) -> str:
    what = "|" if event.kind == events.OUTPUT else _KINDS.get(event.kind, event.kind)
    if event.kind in (events.DONE, events.FAILED):
        what = tr("{ended} in {duration}", ended=what, duration=_duration(event.seconds))
    parts = (_place(event), what, _plain(translate(event.text)))
    return " ".join(map(translate, filter(None, parts)))


def _place(event: Event) -> str:
    return f"{event.cell}  {pad(translate(event.stage), 9)}"


def _plain(text: str) -> str:
    return printable(_COLOURS.sub("", text).expandtabs())


def _duration(seconds: float) -> str:
    return (
        tr("{seconds:.1f} s", seconds=seconds)
        if seconds < 60
        else tr("{minutes} min {seconds} s", minutes=int(seconds // 60), seconds=int(seconds % 60))
    )


class _Lines:
    def __init__(self, verbose: bool) -> None:
        self._verbose, self._lock = verbose, threading.Lock()
        self._spoke: dict[str, float] = {}

    def __call__(self, event: Event) -> None:
        now = time.monotonic()
        if (
            event.kind != events.OUTPUT
            or self._verbose
            or now > self._spoke.get(event.cell, 0) + _HEARTBEAT_SECONDS
        ):
            self._spoke[event.cell] = now
            with self._lock, contextlib.suppress(OSError):  # a reader that has gone must not stop a build
                sys.stderr.write(f"{describe(event)}\n")
                sys.stderr.flush()


class _Board:
    """One line for each running stage, beneath those that have ended."""

    def __init__(self, console: Any) -> None:
        self.console = console
        self._running: dict[str, tuple[float, Event]] = {}

    def __call__(self, event: Event) -> None:
        if event.kind == events.STARTED:
            self._running[event.cell] = time.monotonic(), event
        elif event.kind == events.OUTPUT:
            self._running[event.cell] = self._running[event.cell][0], event
        else:
            self._running.pop(event.cell, None)
            style = {events.FAILED: "red", events.DONE: "none"}.get(event.kind, "dim")
            self.console.print(describe(event), style=style, soft_wrap=True)

    def __rich__(self) -> Any:
        from rich.text import Text

        now = time.monotonic()
        lines = [
            Text.assemble(
                (f"{_place(event)} {translate(_duration(now - started))}  ", "bold"),
                (_plain(event.text[:300]), "dim"),
            )
            for started, event in list(self._running.values())
        ]
        return Text("\n", no_wrap=True, overflow="crop").join(lines)

"""A sign of life on a terminal, while checks take long."""

from __future__ import annotations

import contextlib
import itertools
import sys
import threading
from typing import Callable, ContextManager

from accel_doctor.checks.core.limits import alongside
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.steps import printable
from accel_doctor.doctor.language import translate
from accel_doctor.doctor.render.style import terminal_columns, wrap

PATIENCE_SECONDS = 5.0


def sign_of_life(timeout: float, activity: Callable[[], str]) -> ContextManager[None]:
    """After a while, keep one line up to date with what is going on. `timeout` is each child's limit."""

    def speak(done: threading.Event) -> None:
        if done.wait(PATIENCE_SECONDS):
            return
        _show(
            tr("Still checking. A program that hangs is given {seconds:g} s (--timeout).", seconds=timeout)
            + "\n"
        )
        room, shown = terminal_columns() - 1, 0
        for seconds in itertools.count(int(PATIENCE_SECONDS)):
            line = wrap(f"{seconds} s  {printable(translate(activity()))}", room)[0]
            _show(f"\r{' ' * shown}\r{line}")
            shown = room
            if done.wait(1):
                break
        _show(f"\r{' ' * shown}\r")

    return alongside(speak) if sys.stderr.isatty() else contextlib.nullcontext()


def _show(text: str) -> None:
    with contextlib.suppress(OSError):
        sys.stderr.write(text)
        sys.stderr.flush()

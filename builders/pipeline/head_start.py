"""Make a layer before its stage has begun, while another stage runs."""

from __future__ import annotations

import queue
import threading
from concurrent.futures import Future, wait
from typing import Callable

from accel_doctor.builders.events import Log
from accel_doctor.builders.runners.interface import TaskOutcome


class HeadStart:
    """Its output and its faults wait for `finish`, so that stages are still told of one after another."""

    def __init__(self, make: Callable[[Log], TaskOutcome]) -> None:
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._outcome: Future[TaskOutcome] = Future()
        # A daemon, so that a dead engine cannot hold up Ctrl-C.
        threading.Thread(target=self._run, args=(make,), daemon=True).start()

    def finish(self, log: Log) -> TaskOutcome:
        for line in iter(self._lines.get, None):
            log(line)
        return self._outcome.result()

    def wait(self) -> None:
        wait([self._outcome])

    def _run(self, make: Callable[[Log], TaskOutcome]) -> None:
        try:
            self._outcome.set_result(make(self._lines.put))
        except Exception as problem:
            self._outcome.set_exception(problem)
        finally:
            self._lines.put(None)

"""Build cells side by side. One that fails does not stop the others."""

from __future__ import annotations

import collections
import contextlib
import os
import threading
import time
from dataclasses import replace
from typing import Callable, Iterator, Sequence

from accel_doctor.builders.events import Listener, SingleStage
from accel_doctor.builders.failure import BuildFailure, Cancelled, expected_faults
from accel_doctor.builders.files import using_cache
from accel_doctor.builders.inputs.acquire import acquire
from accel_doctor.builders.inputs.gathered import Inputs
from accel_doctor.builders.inputs.lock import read_lock
from accel_doctor.builders.inputs.store import Store
from accel_doctor.builders.inputs.supply import Supplier, Supply
from accel_doctor.builders.matrix.model import Cell
from accel_doctor.builders.pipeline.cell import BuildResources, CellBuild, refusal
from accel_doctor.builders.pipeline.options import BuildOptions
from accel_doctor.builders.pipeline.results import FAILED, SKIPPED, CellResult
from accel_doctor.builders.pipeline.verdicts import for_the_builder
from accel_doctor.builders.runners.fleet import Fleet
from accel_doctor.builders.runners.registry import fleet_for
from accel_doctor.builders.settings.conceal import Concealer
from accel_doctor.builders.settings.host import read_settings
from accel_doctor.checks.core import process
from accel_doctor.checks.core.target import Target

_WIND_DOWN_SECONDS = 10


def build(
    cells: Sequence[Cell], options: BuildOptions, listener: Listener = lambda _: None
) -> list[CellResult]:
    shared, fleet = _resources(options, listener)
    workers = min(len(cells), options.parallel or fleet.cells_at_once(cells))
    shared = replace(shared, side_by_side=fleet.rivals(workers))
    results: dict[str, CellResult] = {}

    def one(cell: Cell) -> None:
        result = results[cell.name] = _build_cell(cell, shared, fleet)
        result.findings = [shared.conceal.finding(for_the_builder(each, cell)) for each in result.findings]

    def cancel() -> None:
        shared.cancelled.set()
        process.kill_children()
        fleet.cancel()

    _side_by_side(cells, one, workers, cancel)
    return [results[cell.name] for cell in cells]


@contextlib.contextmanager
def shell_in(
    cell: Cell, stage: str, options: BuildOptions, listener: Listener
) -> Iterator[tuple[Callable[[Sequence[str]], int] | None, CellResult]]:
    """Run what comes before `stage`. Yield what runs a command there, or None and the failed result."""
    shared, fleet = _resources(options, listener)
    builder, smoker = fleet.runners_for(cell)
    cell_build = CellBuild(cell, shared, builder, smoker, stage)
    with cell_build.ready() as enter:
        cell_build.result.findings = list(map(shared.conceal.finding, cell_build.result.findings))
        yield enter, cell_build.result


def current_inputs(cell: Cell, options: BuildOptions, listener: Listener) -> Inputs | None:
    """Get what a build of the cell would take in now, and build nothing. None if that fails."""
    shared, fleet = _resources(options, listener)
    stage, inputs = SingleStage(cell.name, "inputs", listener, shared.conceal), None
    # A build meets the same failure, and explains it.
    with contextlib.suppress(BuildFailure), expected_faults(), contextlib.ExitStack() as ending:
        builder = fleet.runners_for(cell)[0]
        ending.callback(builder.finish)
        inputs = acquire(cell, Supplier(shared.supply, cell.name, stage.log), builder, options.test)
    stage.end(succeeded=inputs is not None)
    return inputs


def _resources(options: BuildOptions, listener: Listener) -> tuple[BuildResources, Fleet]:
    settings = read_settings(Target())
    pins = read_lock(options.lock, required=options.locked)
    store = Store(options.offline or "", offline=bool(options.offline), thorough=options.locked)
    supply = Supply(store, settings, pins, options.locked, refresh=not options.cache)
    fleet = fleet_for(replace(options, network="none") if options.offline else options, settings)
    return BuildResources(options, supply, listener, Concealer(settings, os.environ)), fleet


def _build_cell(cell: Cell, shared: BuildResources, fleet: Fleet) -> CellResult:
    try:
        builder, smoker = fleet.runners_for(cell)
        reason = refusal(cell, builder)
        if reason:
            return CellResult(cell, SKIPPED, reason)
        with expected_faults(), using_cache(), contextlib.ExitStack() as ending:
            ending.callback(builder.finish)
            return CellBuild(cell, shared, builder, smoker).run()
    except BuildFailure as problem:
        return CellResult(cell, FAILED, findings=list(problem.findings))


def _side_by_side(
    cells: Sequence[Cell], work: Callable[[Cell], None], workers: int, cancel: Callable[[], None]
) -> None:
    """The threads are daemons, so that one stuck on a dead network cannot hold up Ctrl-C for ever."""
    waiting = collections.deque(cells)
    bugs: list[BaseException] = []

    def serve(finished: threading.Event) -> None:
        try:
            for cell in iter(lambda: _next(waiting), None):
                work(cell)
        except Cancelled:
            pass
        except Exception as bug:
            bugs.append(bug)
        finally:
            finished.set()

    ends = [threading.Event() for _ in range(workers)]
    try:
        for end in ends:
            threading.Thread(target=serve, args=(end,), daemon=True).start()
        for end in ends:
            end.wait()
    except KeyboardInterrupt:
        waiting.clear()
        _wind_down(ends, cancel)
        raise
    if bugs:
        raise bugs[0]


def _next(waiting: collections.deque[Cell]) -> Cell | None:
    with contextlib.suppress(IndexError):
        return waiting.popleft()
    return None


def _wind_down(ends: list[threading.Event], cancel: Callable[[], None]) -> None:
    """Each cell removes its own containers and half-made files. A second Ctrl-C does not cut that short."""
    deadline = time.monotonic() + _WIND_DOWN_SECONDS
    while not all(end.is_set() for end in ends) and time.monotonic() < deadline:
        with contextlib.suppress(KeyboardInterrupt):
            cancel()
            next((end for end in ends if not end.is_set()), ends[0]).wait(0.5)

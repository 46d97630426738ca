"""Run one task, or take its result from the cache."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from typing import Callable, Iterator

from accel_doctor.builders.files import exclusively, remove_tree, scratch_folder
from accel_doctor.builders.inputs.store import File
from accel_doctor.builders.matrix.model import Cell
from accel_doctor.builders.pipeline import cache
from accel_doctor.builders.pipeline.head_start import HeadStart
from accel_doctor.builders.pipeline.journal import Journal, Stage
from accel_doctor.builders.runners.diagnose import stage_failure
from accel_doctor.builders.runners.interface import Image, Runner, Task, TaskOutcome

# Raises `BuildFailure` unless the stage did its work. It also sees results that come from the cache.
Judge = Callable[[Stage, TaskOutcome, "tuple[File, ...]"], None]
# Gives the task for a second attempt, if the first one calls for it.
Retry = Callable[[Stage, TaskOutcome, "tuple[File, ...]"], "Task | None"]


class StageReached(Exception):
    """All is ready for the stage that `doctor shell` asked for."""

    def __init__(self, image: Image, task: Task) -> None:
        super().__init__(task.stage)
        self.image, self.task = image, task


@dataclass(frozen=True)
class Layer:
    """An image, and the key that stands for all that went into it."""

    image: Image
    key: str


class Stages:
    """Without `use_cache`, only the keys in `fresh` are reused: a shared stage is still made once.

    The stage `stop_at` raises `StageReached` in place of running. `asked` has the names of all the others.
    """

    def __init__(
        self,
        cell: Cell,
        runner: Runner,
        journal: Journal,
        use_cache: bool,
        fresh: set[str],
        stop_at: str = "",
    ) -> None:
        self._cell, self._runner, self._journal = cell, runner, journal
        self._use_cache, self._fresh, self._stop_at = use_cache, fresh, stop_at
        self.asked: set[str] = set()
        self._begun: dict[str, HeadStart] = {}

    def checks_first(self, stage: str) -> bool:
        """Whether to run a stage that only checks. A shell must open even where such a stage fails."""
        return self._stop_at in ("", stage)

    def arrive(self, image: Image, task: Task) -> None:
        """Say that the task is next."""
        if task.stage == self._stop_at:
            raise StageReached(image, task)
        self.asked.add(task.stage)

    @contextlib.contextmanager
    def head_start(self, parent: Layer, task: Task) -> Iterator[None]:
        """Begin a layer that the block will ask for after another stage. No other cell may share it."""
        key = cache.key_of(parent.key, task)
        if self._stop_at or not self._runner.kind.overlaps_tasks or cache.recall(key):
            yield
            return
        begun = self._begun[key] = HeadStart(lambda log: self._runner.extend(parent.image, task, log, key))
        try:
            yield
        finally:
            begun.wait()

    def layer(self, parent: Layer, task: Task | None) -> Layer:
        if task is None:
            return parent
        self.arrive(parent.image, task)
        key = cache.key_of(parent.key, task)
        with self._journal.stage(task.stage) as stage, exclusively(key, self._journal.check):
            entry = cache.recall(key) if self._may_reuse(key) else None
            image = self._runner.find(parent.image, task, key) if entry else None
            if entry and image:
                stage.cached(entry.log)
                return Layer(image, key)
            cache.forget(key)  # an image whose making was cut short must never be trusted
            if key in self._begun:
                outcome = self._begun.pop(key).finish(stage.log)
            else:
                outcome = self._runner.extend(parent.image, task, stage.log, key)
            if not outcome.image:
                raise stage_failure(self._cell, task.stage, outcome, stage.text)
            with scratch_folder() as nothing:
                self._remember(key, nothing, stage)
            return Layer(outcome.image, key)

    def run(
        self,
        parent: Layer,
        task: Task,
        judge: Judge,
        keyed_as: Task | None = None,
        retry: Retry | None = None,
    ) -> tuple[File, ...]:
        """`keyed_as` is the task less what cannot change its result, such as the number of jobs."""
        self.arrive(parent.image, task)
        key = cache.key_of(parent.key, keyed_as or task)
        with self._journal.stage(task.stage) as stage, exclusively(key, self._journal.check):
            entry = cache.recall(key) if self._may_reuse(key) else None
            if entry:
                stage.cached(entry.log)
                judge(stage, TaskOutcome(0), entry.files)
                return entry.files
            with scratch_folder() as out:
                outcome = self._runner.run(parent.image, task, stage.log, out)
                again = retry(stage, outcome, cache.listing(out)) if retry else None
                if again:
                    remove_tree(out)
                    outcome = self._runner.run(parent.image, again, stage.log, out)
                judge(stage, outcome, cache.listing(out))
                return self._remember(key, out, stage).files

    def _may_reuse(self, key: str) -> bool:
        return self._use_cache or key in self._fresh

    def _remember(self, key: str, out: str, stage: Stage) -> cache.CachedStage:
        self._fresh.add(key)
        return cache.remember(key, out, stage.result.log)

"""One cell's way through the stages."""

from __future__ import annotations

import contextlib
import functools
import os
import threading
from dataclasses import dataclass, field, replace
from typing import Callable, Iterator, Sequence

from accel_doctor.builders.events import Listener
from accel_doctor.builders.failure import BuildFailure, NoCard, expected_faults
from accel_doctor.builders.files import digest, exclusively, using_cache
from accel_doctor.builders.inputs.acquire import acquire
from accel_doctor.builders.inputs.gathered import Inputs
from accel_doctor.builders.inputs.store import File
from accel_doctor.builders.inputs.supply import Supplier, Supply
from accel_doctor.builders.inputs.wheels import project_of
from accel_doctor.builders.matrix.model import TEST, Cell
from accel_doctor.builders.pipeline import artifacts, verdicts
from accel_doctor.builders.pipeline.cards import CellCards
from accel_doctor.builders.pipeline.compilation import Compilation
from accel_doctor.builders.pipeline.delivery import Delivery
from accel_doctor.builders.pipeline.journal import Journal, Stage
from accel_doctor.builders.pipeline.options import BuildOptions
from accel_doctor.builders.pipeline.provenance import notes_on, provenance_of
from accel_doctor.builders.pipeline.results import FAILED, CellResult, blockers_of
from accel_doctor.builders.pipeline.smoke import SmokeStage
from accel_doctor.builders.pipeline.stages import Layer, StageReached, Stages
from accel_doctor.builders.pipeline.tasks import Recipe
from accel_doctor.builders.pipeline.upstream_tests import UpstreamTestStage, upstream_tests_task
from accel_doctor.builders.runners.interface import Image, Runner, TaskOutcome
from accel_doctor.builders.settings.conceal import Concealer
from accel_doctor.checks.core.errors import InputError
from accel_doctor.checks.core.messages import joined, tr
from accel_doctor.checks.core.steps import advice, manual


@dataclass(frozen=True)
class BuildResources:
    """What the cells of one build have in common.

    `side_by_side` is how many run at once. `fresh` has the keys of the stages that this build has run.
    """

    options: BuildOptions
    supply: Supply
    listener: Listener
    conceal: Concealer
    side_by_side: int = 1
    cancelled: threading.Event = field(default_factory=threading.Event)
    fresh: set[str] = field(default_factory=set)


def recipe_for(cell: Cell, inputs: Inputs, options: BuildOptions) -> Recipe:
    online = not options.offline and options.network != "none"
    epoch = os.environ.get("SOURCE_DATE_EPOCH", "")
    return Recipe(
        cell,
        inputs,
        options.kind.contained,
        online,
        options.clean,
        epoch if epoch.isdigit() else "",
        options.debug,
    )


def refusal(cell: Cell, builder: Runner) -> str:
    """Why the runner cannot build the cell; nothing if it can."""
    if builder.kind.name not in cell.runners:
        return tr("it is built only with --runner {runners}", runners=joined(" or ", cell.runners))
    return builder.refusal(cell)


class CellBuild:
    """`stop_at` is the stage in which `ready` offers a shell."""

    def __init__(
        self, cell: Cell, shared: BuildResources, builder: Runner, smoker: Runner, stop_at: str = ""
    ) -> None:
        self._cell, self._shared, self._options = cell, shared, shared.options
        self._builder, self._smoker = builder, smoker
        self.result = CellResult(cell)
        self._delivery = Delivery(shared.options.out, cell.name)
        self._journal = Journal(
            self.result, self._delivery, shared.listener, shared.conceal, shared.cancelled
        )
        self._stages = Stages(cell, builder, self._journal, shared.options.cache, shared.fresh, stop_at)
        self._smoke = SmokeStage(self.result, shared.options, self._journal, self._delivery, builder, smoker)
        self._tests = UpstreamTestStage(
            self.result, shared.options, self._journal, self._stages, builder, smoker
        )
        self._recipe = recipe_for(cell, Inputs(), shared.options)

    def run(self, restore: Callable[[], Image] | None = None) -> CellResult:
        """A failure is a result. Only `Cancelled` and our own bugs leave as exceptions.

        `restore` gives the runtime image of a cell that was built elsewhere.
        """
        try:
            if self._cell.blockers:
                raise BuildFailure(*blockers_of(self._cell))
            with expected_faults(), self._one_build_at_a_time():
                self._builder.capacity()
                self._delivery.prepare()
                try:
                    image = (restore or self._build)()
                    self._stages.arrive(image, self._recipe.smoke())
                    self._smoke.run(image, self._recipe)
                    if self._options.test:
                        self._tests.run(image, self._recipe)
                except BuildFailure as problem:
                    self._fail(problem)
                self._write_records()
        except BuildFailure as problem:
            self._fail(problem)
        return self.result

    @contextlib.contextmanager
    def ready(self) -> Iterator[Callable[[Sequence[str]], int] | None]:
        """Run the stages before `stop_at`, and yield what runs a command there and returns its status.

        Yields None if one of them failed, and then `result` says why.
        """
        with contextlib.ExitStack() as held:
            enter = None
            try:
                with expected_faults():
                    held.enter_context(using_cache())
                    held.enter_context(self._one_build_at_a_time())
                    enter = self._entrance(held)
            except BuildFailure as problem:
                self._fail(problem)
            yield enter

    def _entrance(self, held: contextlib.ExitStack) -> Callable[[Sequence[str]], int]:
        if self._cell.blockers:
            raise BuildFailure(*blockers_of(self._cell))
        reason = refusal(self._cell, self._builder)
        if reason:
            raise InputError(
                tr("no shell can be opened for {cell}: {reason}", cell=self._cell.name, reason=reason)
            )
        self._builder.capacity()
        self._delivery.prepare()
        try:
            image = self._build()
            self._stages.arrive(image, self._recipe.smoke())
            if self._cell.test:
                self._stages.arrive(image, upstream_tests_task(self._recipe))
        except StageReached as reached:
            image, task = reached.image, reached.task
        else:
            raise InputError(tr("--stage: {cell} does not run this stage", cell=self._cell.name))
        runner = self._smoker if task.stage in ("smoke", TEST) else self._builder
        cards = CellCards(self._cell, self._options, runner, image, self._builder)
        if not cards.absence:
            with contextlib.suppress(NoCard):
                waiting = self._journal.waiting(task.stage, tr("for a card that a smoke is using"))
                task = replace(task, card=held.enter_context(cards.reserved(waiting)))
        return functools.partial(runner.enter, runner.adopt(image, self._builder), task)

    @contextlib.contextmanager
    def _one_build_at_a_time(self) -> Iterator[None]:
        """A cell has one work place on each runner, and one folder in each output."""
        waiting = self._journal.waiting("inputs", tr("for another build of this cell"))
        work = f"{self._builder.kind.name} {self._cell.name}"
        with exclusively(work, waiting), exclusively(self._delivery.folder, waiting):
            yield

    def _write_records(self) -> None:
        result, conceal = self.result, self._shared.conceal
        result.provenance = result.provenance or provenance_of(result, self._options)
        if result.compile_commands:
            result.compile_commands_file = self._delivery.write_compile_commands(
                result.compile_commands, conceal
            )
        result.manifest = self._delivery.write_manifest(result, self._builder.kind.name, conceal)

    def _fail(self, problem: BuildFailure) -> None:
        first, *others = problem.findings
        stage, command = first.data.get("stage"), self._options.shell_command
        if command and stage in self._stages.asked and self._builder.kind.keeps_trees:
            shell = manual(*command(self._cell), "--stage", stage)
            first = replace(first, fix=(*first.fix, advice(tr("a shell in the failed stage:")), shell))
        self.result.status = FAILED
        self.result.findings += [first, *others]

    def _build(self) -> Image:
        if self._stages.checks_first("checkout"):
            self._check_checkouts()
        inputs = self._acquire()
        recipe = self._recipe = replace(self._recipe, inputs=inputs)
        base = Layer(inputs.base, digest(self._builder.kind.name, inputs.base.id))
        system = self._stages.layer(self._stages.layer(base, recipe.sdk()), recipe.system())
        jobs, rivals = self._options.jobs, self._shared.side_by_side
        compilation = Compilation(
            self.result, recipe, self._stages, self._builder, self._delivery, jobs, rivals
        )
        made = compilation.run(system)
        everything = tuple(file for files in made for file in files)
        if len(made) > 1:
            system = self._stages.layer(system, recipe.installed([f for files in made[:-1] for f in files]))
        last = made[-1] if made else ()
        with expected_faults():
            built = zip(self._cell.compiled, map(artifacts.libraries, made))
            audit = recipe.audit(last, [path for part, paths in built for path in paths if part.audits(path)])
        installing = recipe.runtime(last)
        with self._stages.head_start(system, installing):
            if self._stages.checks_first("audit"):
                with self._delivery.keeping_refused(everything):
                    self._stages.run(system, audit, self._judge_audit)
            runtime = self._stages.layer(system, installing)
        with expected_faults():
            self.result.artifacts = self._delivery.deliver(everything or self._published_wheels(inputs))
        self.result.findings += notes_on(self.result)
        image = runtime.image
        if self._options.publish:
            image = self._builder.publish(image, self._cell.name)
        self.result.image, self.result.image_id = image.name, image.id
        return image

    def _check_checkouts(self) -> None:
        """On the host, where git's data is, and before any image: a bad submodule costs seconds."""
        folders = [part.checkout for part in self._cell.components if part.checkout]
        if folders:
            with self._journal.stage("checkout") as stage:
                for folder in folders:
                    self.result.findings += verdicts.of_checkout(folder, self._cell, stage.log)

    def _acquire(self) -> Inputs:
        with self._journal.stage("inputs") as stage:
            supplier = Supplier(self._shared.supply, self._cell.name, stage.log, self._journal.check)
            inputs = self.result.gathered = acquire(self._cell, supplier, self._builder, self._options.test)
        self.result.inputs = {
            need.name: {"of": need.description, "pin": dict(got.pin)} for need, got in supplier.taken
        }
        return inputs

    def _judge_audit(self, stage: Stage, outcome: TaskOutcome, files: tuple[File, ...]) -> None:
        self.result.findings += verdicts.of_audit(self._cell, stage, outcome, files)

    def _published_wheels(self, inputs: Inputs) -> list[File]:
        """Where nothing is compiled, the framework's and the plugin's own wheels are what was verified."""
        names = {project_of(part.name.replace("-", "_")) for part in self._cell.components}
        return [file for file in inputs.wheels if project_of(file.name) in names]

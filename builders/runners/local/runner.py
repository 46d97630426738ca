"""The local runner: the same tasks on this host, where an image is a virtual environment."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
from dataclasses import replace
from typing import Iterator, Sequence

from accel_doctor.builders import archives
from accel_doctor.builders.events import Log
from accel_doctor.builders.files import TREES, build_dir, remove_tree
from accel_doctor.builders.matrix.model import Cell
from accel_doctor.builders.matrix.runner_kinds import LOCAL
from accel_doctor.builders.runners import labels, output
from accel_doctor.builders.runners.capacity import host_capacity
from accel_doctor.builders.runners.cards import CardPool, CardRequest, host_pool
from accel_doctor.builders.runners.interface import (
    ENTER,
    OUT,
    SOURCE,
    START,
    BaseRequest,
    Capacity,
    FoundBase,
    Image,
    Runner,
    Task,
    TaskOutcome,
)
from accel_doctor.builders.runners.local import environments
from accel_doctor.builders.runners.local.base import host_base
from accel_doctor.checks.core import process
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.steps import Step, manual
from accel_doctor.checks.core.target import Target
from accel_doctor.checks.devices.container import CardAccess

# These would make the new environment load things of the user's own.
_FOREIGN = ("PYTHONHOME", "PYTHONSTARTUP", "VIRTUAL_ENV", "CUSTOM_DEVICE_ROOT", "CCACHE_DIR")
# A stage has none, as in a container: the locale changes compilers' words, globs' order and ccache's keys.
_LOCALE = re.compile(r"LANG|LANGUAGE|LC_\w+")


class LocalRunner(Runner):
    kind = LOCAL

    def capacity(self) -> Capacity:
        return host_capacity()

    def refusal(self, cell: Cell) -> str:
        host = Target()
        if (cell.system, cell.arch) == (host.system, host.arch):
            return ""
        return tr(
            "it is for {system} on {arch}, which the local runner cannot emulate",
            system=cell.system,
            arch=cell.arch,
        )

    def cards(self, request: CardRequest, image: Image, maker: Runner) -> CardPool | None:
        pool = host_pool(request)
        return pool and replace(pool, access=lambda _: CardAccess(), contained=False)

    def find_base(self, cell: Cell, request: BaseRequest) -> FoundBase:
        return host_base(cell)

    def find(self, image: Image, task: Task, key: str) -> Image | None:
        folder = _environment(task.stage, key)
        return Image(folder, key) if environments.is_intact(folder) else None

    def run(self, image: Image, task: Task, log: Log, out: str) -> TaskOutcome:
        prefix = _private_copy(image, task)
        with self._work_folder(task) as work:
            outcome = self._execute(task, log, work, prefix)
            shutil.rmtree(out, ignore_errors=True)
            shutil.copytree(os.path.join(work, OUT), out, ignore_dangling_symlinks=True)
        return outcome

    def enter(self, image: Image, task: Task, command: Sequence[str]) -> int:
        prefix = _private_copy(image, task)
        with self._work_folder(task) as work:
            argv = [_bash(), "-c", ENTER, "bash", *command]
            return output.run_attached(argv, env=_variables(task, work, prefix), cwd=work)

    def tree_folder(self, task: Task) -> str:
        return build_dir(TREES, labels.docker_name(task.build_tree))

    def extend(self, image: Image, task: Task, log: Log, key: str) -> TaskOutcome:
        prefix = _environment(task.stage, key)
        remove_tree(prefix)
        if os.path.isdir(image.name):
            environments.link(image.name, prefix)
        with self._work_folder(task) as work:
            outcome = self._execute(task, log, work, prefix)
        if outcome.status:
            return outcome
        environments.seal(prefix)
        return TaskOutcome(0, work, image=Image(prefix, key))

    def command(self, image: Image, argv: tuple[str, ...], card: CardAccess | None) -> Step:
        variables = [f"{name}={value}" for name, value in card.variables.items()] if card else []
        program = os.path.join(image.name, "bin", argv[0])
        return manual(*(["env", *variables] if variables else []), program, *argv[1:])

    def cancel(self) -> None:
        super().cancel()
        process.kill_children()

    @contextlib.contextmanager
    def _work_folder(self, task: Task) -> Iterator[str]:
        """The same path each time, since compilers write it into what they make. The build tree moves in."""
        work = _cell_folder(task, "stages", task.stage)
        source, kept = os.path.join(work, SOURCE), self.tree_folder(task)
        remove_tree(work)
        try:
            archives.unpack(task.entries(), work)
            if task.build_tree:
                os.makedirs(kept, exist_ok=True)
                os.rename(kept, source)
            yield work
        finally:
            if task.build_tree and os.path.isdir(source):
                os.rename(source, kept)
            remove_tree(work)

    def _execute(self, task: Task, log: Log, work: str, prefix: str) -> TaskOutcome:
        self._stop_if_cancelled()
        given = _variables(task, work, prefix)
        variables = {name: value for name, value in given.items() if not _LOCALE.fullmatch(name)}
        ran = output.run_logged([_bash(), "-c", START], log, env=variables, cwd=work)
        self._stop_if_cancelled()
        return TaskOutcome(output.exit_status(ran.status), work)


def _bash() -> str:
    return shutil.which("bash") or "/bin/bash"


def _variables(task: Task, work: str, prefix: str) -> dict[str, str]:
    return {
        **{name: value for name, value in os.environ.items() if name not in _FOREIGN},
        **(task.card.variables if task.card else {}),
        "DOCTOR_WORK": work,
        "DOCTOR_PREFIX": prefix,
        **({} if task.network else {"PIP_NO_INDEX": "1"}),
        **({"CCACHE_DIR": build_dir("ccache")} if task.ccache else {}),
    }


def _private_copy(image: Image, task: Task) -> str:
    """The cell's own copy of the environment, which its commands may change."""
    prefix = _cell_folder(task, "prefix")
    if os.path.isdir(image.name):
        environments.mirror(image.name, prefix)
    else:
        remove_tree(prefix)
    return prefix


def _cell_folder(task: Task, *names: str) -> str:
    return build_dir("work", labels.docker_name(task.cell), *names)


def _environment(stage: str, key: str) -> str:
    return build_dir("environments", f"{stage}-{key[:20]}")

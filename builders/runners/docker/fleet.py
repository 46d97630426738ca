"""Docker runners for a build. Cells that name the same engine share one."""

from __future__ import annotations

from accel_doctor.builders.matrix.model import Cell
from accel_doctor.builders.runners.cards import CardRequest
from accel_doctor.builders.runners.docker.engine import Engine
from accel_doctor.builders.runners.docker.runner import DockerRunner
from accel_doctor.builders.runners.fleet import Fleet
from accel_doctor.builders.runners.interface import Runner, Task
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.steps import join


class DockerFleet(Fleet):
    def runners_for(self, cell: Cell) -> tuple[Runner, Runner]:
        place = cell.placement
        return self._runner(place.build_host), self._runner(place.smoke_host or place.build_host)

    def remarks(self, cell: Cell, task: Task) -> tuple[str, ...]:
        access = CardRequest(cell).usual_access()
        if task.stage == "smoke" and access:
            flags = access.docker_flags()
            where = tr(
                "only where there is a card, in a container with such options as {options}",
                options=join(flags),
            )
            return ("# " + where,)
        return ()

    def _runner(self, host: str) -> Runner:
        return self._runners.setdefault(
            host, DockerRunner(Engine(host), self._settings, self._options.network)
        )

"""The Docker runner: each task is a container, and each layer an image."""

from __future__ import annotations

import os
from typing import Iterator, Sequence

from accel_doctor.builders.events import Log
from accel_doctor.builders.failure import failure
from accel_doctor.builders.files import file_chunks, scratch_folder
from accel_doctor.builders.matrix.model import Cell
from accel_doctor.builders.matrix.runner_kinds import DOCKER
from accel_doctor.builders.runners import labels
from accel_doctor.builders.runners.cards import CardPool, CardRequest, host_pool
from accel_doctor.builders.runners.container import WORK
from accel_doctor.builders.runners.docker import bases, remote
from accel_doctor.builders.runners.docker.cards import has_runtime, with_containers
from accel_doctor.builders.runners.docker.containers import TaskContainers
from accel_doctor.builders.runners.docker.engine import Engine
from accel_doctor.builders.runners.docker.images import Images
from accel_doctor.builders.runners.interface import (
    BaseRequest,
    Capacity,
    FoundBase,
    Image,
    Runner,
    Task,
    TaskOutcome,
)
from accel_doctor.builders.settings.host import HostSettings
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.redact import redact
from accel_doctor.checks.core.steps import Step, advice
from accel_doctor.checks.core.text import decode
from accel_doctor.checks.devices.container import CardAccess

ENVIRONMENT_FILE = "environment"  # a task that leaves `env -0` here sets the variables of its image
_EMULATORS = "/proc/sys/fs/binfmt_misc"


class DockerRunner(Runner):
    """`network` is a mode or a network's name. Empty means the host's own, with its VPN and proxies."""

    kind = DOCKER

    def __init__(self, engine: Engine, settings: HostSettings, network: str = "") -> None:
        super().__init__()
        self.engine, self.images = engine, Images(engine)
        self._containers = TaskContainers(engine, settings, network, self._stop_if_cancelled)
        self._swept = False

    def capacity(self) -> Capacity:
        info = self.engine.info
        if not self._swept:
            self._swept = True
            self._containers.remove_abandoned()
        return Capacity(info["NCPU"], info["MemTotal"] >> 20)

    def refusal(self, cell: Cell) -> str:
        own = self.engine.info.get("Architecture")
        if cell.arch == own or not self.engine.is_local or os.path.exists(f"{_EMULATORS}/qemu-{cell.arch}"):
            return ""
        return tr(
            "it is for {arch}, and this {own} host has no emulator registered for that",
            arch=cell.arch,
            own=own,
        )

    def find_base(self, cell: Cell, request: BaseRequest) -> FoundBase | None:
        return bases.find(self.images, cell, request)

    def open_base(self, image_id: str, saved: str = "") -> Image:
        if saved and not self.images.get(image_id):
            self.images.load(file_chunks(saved))
        found = self.images.get(image_id)
        if not found:
            raise failure(
                "engine",
                tr("the engine lacks the base image {image_id}", image_id=image_id),
                advice(tr("fetch it again")),
            )
        return found

    def import_base(self, root: str, sha256: str) -> Image:
        name = self.image_name("base", sha256)
        return self.images.get(name) or self.images.import_root(root, name)

    def save_base(self, image_id: str) -> Iterator[bytes]:
        return self.images.save(image_id)

    def cards(self, request: CardRequest, image: Image, maker: Runner) -> CardPool | None:
        vendor = request.vendor
        if vendor is None:
            return None
        if remote.is_this_host(self.engine):
            pool = host_pool(request, has_runtime(self.engine, vendor))
        elif request.devices:
            pool = remote.named_cards(self.engine, vendor, request.devices)
        else:
            pool = remote.survey(self.engine, self.adopt(image, maker), vendor)
        return pool and with_containers(pool, self.engine, vendor)

    def without_card(self, backend: str) -> str:
        if remote.is_this_host(self.engine):
            return super().without_card(backend)
        return tr(
            "the machine of the engine at {address} has no {backend} card",
            address=redact(self.engine.address),
            backend=backend,
        )

    def adopt(self, image: Image, maker: Runner) -> Image:
        if maker is self or not isinstance(maker, DockerRunner):
            return image
        self.capacity()
        return remote.carry(image, maker.images, self.images)

    def find(self, image: Image, task: Task, key: str) -> Image | None:
        return self.images.get(self.image_name(task.stage, key))

    def image_name(self, stage: str, key: str) -> str:
        return f"{labels.prefix()}/{stage}:{key[:20]}"

    def run(self, image: Image, task: Task, log: Log, out: str) -> TaskOutcome:
        with self._containers.finished(image, task, log) as (container, outcome):
            self._containers.collect(container, out)
        return outcome

    def enter(self, image: Image, task: Task, command: Sequence[str]) -> int:
        return self._containers.enter(image, task, command)

    def extend(self, image: Image, task: Task, log: Log, key: str) -> TaskOutcome:
        if task.network:
            raise ValueError("an image must never be given the host's settings")
        with self._containers.finished(image, task, log) as (container, outcome), scratch_folder() as out:
            if outcome.status:
                return outcome
            self._containers.collect(container, out)
            config = {
                "Entrypoint": [],
                "Cmd": ["bash"],
                "Env": _variables(os.path.join(out, ENVIRONMENT_FILE)),
                "Labels": {labels.SCOPE: labels.scope(), labels.PROCESS: ""},
            }
            log(tr("committing the image"))
            made = self.images.commit(container, self.image_name(task.stage, key), config)
        return TaskOutcome(0, WORK, image=made)

    def publish(self, image: Image, cell: str) -> Image:
        return self.images.name(image.id, f"{labels.PUBLIC_PREFIX}{labels.docker_name(cell)}:latest")

    def command(self, image: Image, argv: tuple[str, ...], card: CardAccess | None) -> Step:
        return self.engine.command("run", "--rm", *(card.docker_flags() if card else ()), image.name, *argv)

    def cancel(self) -> None:
        super().cancel()
        self._containers.remove_running()


def _variables(path: str) -> list[str]:
    if not os.path.isfile(path):
        return []
    with open(path, "rb") as stream:
        return [decode(line) for line in stream.read().split(b"\0") if line]

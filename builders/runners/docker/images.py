"""An engine's images: find, pull, import, commit, save and name them."""

from __future__ import annotations

import contextlib
import re
from typing import Any, Iterable, Iterator

from accel_doctor.builders.events import Log
from accel_doctor.builders.failure import BuildFailure, failure
from accel_doctor.builders.files import file_chunks
from accel_doctor.builders.runners import labels
from accel_doctor.builders.runners.container import docker_arch
from accel_doctor.builders.runners.docker.engine import Engine, explanation
from accel_doctor.builders.runners.interface import Image
from accel_doctor.checks.core.messages import labelled, tr
from accel_doctor.checks.core.steps import advice


class Images:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def inspect(self, name: str) -> dict[str, Any] | None:
        import docker.errors

        with self.engine.asking(tr("inspect {name}", name=name)) as api, contextlib.suppress(
            docker.errors.NotFound
        ):
            return dict(api.inspect_image(name))
        return None

    def get(self, name: str) -> Image | None:
        found = self.inspect(name)
        return Image(name, found["Id"]) if found else None

    def registry_digest(self, name: str) -> str:
        """Asks the registry, and pulls nothing."""
        with self._reaching(name) as api:
            return str(api.inspect_distribution(name)["Descriptor"]["digest"])

    def pull(self, name: str, arch: str, log: Log) -> None:
        # Old engines refuse any platform unless they are experimental.
        foreign = arch != self.engine.info.get("Architecture")
        platform = f"linux/{docker_arch(arch)}" if foreign else None
        with self._reaching(name) as api:
            for message in api.pull(name, stream=True, decode=True, platform=platform):
                if "error" in message:
                    raise self._unreachable(name, message["error"])
                if "progress" not in message:
                    log(f"{message.get('id', '')} {message.get('status', '')}".strip())

    def import_root(self, archive: str, name: str) -> Image:
        """An image whose only layer is a root file system's tar file."""
        repository, _, tag = name.rpartition(":")
        changes = [f"LABEL {labels.SCOPE}={labels.scope()}", 'CMD ["bash"]']
        with self.engine.asking(tr("import the base")) as api:
            answer = api.import_image_from_data(file_chunks(archive), repository, tag, changes)
        image = self.get(name)
        if not image:
            raise self.engine.refusal(tr("import the base"), answer.strip().rpartition("\n")[2])
        return image

    def save(self, name: str) -> Iterator[bytes]:
        with self.engine.asking(tr("save {name}", name=name)) as api:
            yield from api.get_image(name)

    def load(self, chunks: Iterable[bytes]) -> None:
        with self.engine.asking(tr("load an image")) as api:
            for message in api.load_image(chunks):
                if "error" in message:
                    raise self.engine.refusal(tr("load an image"), message["error"])

    def name(self, image_id: str, name: str) -> Image:
        with self.replacing(name), self.engine.asking(tr("tag {name}", name=name)) as api:
            api.tag(image_id, *name.rsplit(":", 1), force=True)
        return Image(name, image_id)

    def commit(self, container: str, name: str, config: dict[str, Any]) -> Image:
        with self.replacing(name), self.engine.asking(tr("commit an image")) as api:
            return Image(name, api.commit(container, *name.rsplit(":", 1), conf=config)["Id"])

    def remove(self, name: str) -> None:
        """One that is still in use stays."""
        with contextlib.suppress(BuildFailure), self.engine.asking(tr("remove {name}", name=name)) as api:
            api.remove_image(name)

    @contextlib.contextmanager
    def replacing(self, name: str) -> Iterator[None]:
        """An image that loses its last name in the block is removed."""
        old = self.get(name)
        yield
        left = self.inspect(old.id) if old else None
        if left and not left["RepoTags"]:
            self.remove(left["Id"])

    @contextlib.contextmanager
    def _reaching(self, name: str) -> Iterator[Any]:
        import docker.errors

        with self.engine.asking(tr("pull {name}", name=name)) as api:
            try:
                yield api
            except docker.errors.APIError as problem:
                raise self._unreachable(name, explanation(problem)) from None
            except docker.errors.DockerException as problem:  # a bad name, or a broken credential helper
                raise self._unreachable(name, str(problem)) from None

    def _unreachable(self, name: str, reason: str) -> BuildFailure:
        if "no space left" in reason:
            return self.engine.refusal(tr("pull {name}", name=name), reason)
        if re.search(
            "denied|unauthorized|not found|manifest unknown|no matching manifest|invalid ref", reason
        ):
            first = advice(tr("check the image's name and architecture, and `docker login` if it is private"))
        else:
            first = advice(
                tr("give the engine itself a proxy or a registry mirror, in /etc/docker/daemon.json")
            )
        return failure(
            "network",
            tr("the base image {name} is not on the engine, and cannot be pulled", name=name),
            first,
            advice(
                tr(
                    "or bring it from another machine, with `docker save` and `docker load`, or `doctor"
                    " fetch`"
                )
            ),
            evidence=[labelled("engine", reason)],
        )

"""Remove what builds made under this cache folder, and nothing else."""

from __future__ import annotations

import contextlib
import fcntl
import glob
import os
from dataclasses import dataclass
from typing import Any, Callable, Iterator

from accel_doctor.builders.failure import BuildFailure
from accel_doctor.builders.files import (
    BISECTIONS,
    IN_USE,
    SHELL_LOGS,
    TREES,
    build_dir,
    in_use,
    remove_tree,
    try_lock,
)
from accel_doctor.builders.runners import labels
from accel_doctor.builders.runners.docker.engine import Engine
from accel_doctor.checks.core.errors import InputError
from accel_doctor.checks.core.messages import tr

REMOVED, KEPT, WOULD_REMOVE = tr("removed"), tr("kept: in use"), tr("would remove")
TREE = tr("build tree")
_DOWNLOADS = ("store", "git")
_WORK = ("stages", "environments", "work", SHELL_LOGS, BISECTIONS, "scratch", "ccache", "locks")


@dataclass(frozen=True)
class Item:
    kind: str
    name: str
    fate: str


@contextlib.contextmanager
def no_build_running() -> Iterator[None]:
    try:
        stream = in_use() if os.path.exists(build_dir(IN_USE)) else None
    except OSError as error:
        raise InputError(
            tr("cannot clean {folder}: {reason}", folder=build_dir(), reason=error.strerror)
        ) from None
    with stream or contextlib.nullcontext():
        if stream and not try_lock(stream, fcntl.LOCK_EX):
            raise InputError(tr("a build is using {folder}; clean once it has ended", folder=build_dir()))
        yield


def clean_engine(engine: Engine, dry_run: bool = False) -> list[Item]:
    """Nothing is forced: an image that a user's container or image needs loses no data."""
    ours = {"label": f"{labels.SCOPE}={labels.scope()}"}
    with engine.asking(tr("list what builds made")) as api:
        containers = [
            found for found in api.containers(all=True, filters=ours) if found["Labels"].get(labels.PROCESS)
        ]
        images = sorted(api.images(filters=ours), key=lambda image: -image["Created"])
        our_names = (f"{labels.prefix()}/", labels.PUBLIC_PREFIX)
        names = [name for image in images for name in image["RepoTags"] or () if name.startswith(our_names)]
        volumes = api.volumes(filters=ours)["Volumes"] or ()

    def remove(kind: str, name: str, action: Callable[..., Any], **options: bool) -> Item:
        if dry_run:
            return Item(kind, name, WOULD_REMOVE)
        with contextlib.suppress(BuildFailure), engine.asking(tr("remove {name}", name=name)):
            action(name, **options)
            return Item(kind, name, REMOVED)
        return Item(kind, name, KEPT)

    return [
        *(
            remove("container", found["Id"][:12], api.remove_container, force=True, v=True)
            for found in containers
        ),
        *(remove("image", name, api.remove_image) for name in names),
        *(
            remove(TREE if name.startswith(labels.tree_volume()) else "volume", name, api.remove_volume)
            for name in sorted(volume["Name"] for volume in volumes)
        ),
    ]


def clean_cache(keep_downloads: bool = False, dry_run: bool = False) -> list[Item]:
    def remove(kind: str, folder: str) -> Item:
        if not dry_run:
            remove_tree(folder)
        return Item(kind, folder, WOULD_REMOVE if dry_run else KEPT if os.path.exists(folder) else REMOVED)

    trees = sorted(glob.glob(f"{glob.escape(build_dir(TREES))}/*"))
    folders = filter(os.path.isdir, map(build_dir, _WORK if keep_downloads else (*_WORK, *_DOWNLOADS)))
    return [*(remove(TREE, tree) for tree in trees), *(remove("folder", folder) for folder in folders)]

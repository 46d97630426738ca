"""What each runner can do. Code outside the runners asks this, and never compares a runner's name."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Iterable


@dataclass(frozen=True)
class RunnerKind:
    """A `contained` runner starts from the cell's base; any other uses this host's OS, compilers and SDK.

    One that `keeps_images` can import, save and hand on an image. One that `keeps_trees` has a cell's build
    tree between builds, and can open a shell in it. One that `overlaps_tasks` runs two of a cell at once.
    """

    name: str
    contained: bool
    keeps_images: bool
    keeps_trees: bool
    overlaps_tasks: bool = False


DOCKER = RunnerKind("docker", contained=True, keeps_images=True, keeps_trees=True, overlaps_tasks=True)
LOCAL = RunnerKind("local", contained=False, keeps_images=False, keeps_trees=True, overlaps_tasks=True)
KUBERNETES = RunnerKind("kubernetes", contained=True, keeps_images=False, keeps_trees=False)
DEFAULT_RUNNER = DOCKER
KINDS = {kind.name: kind for kind in (DOCKER, LOCAL, KUBERNETES)}
RUNNERS = tuple(KINDS)


def uses_host(runner: str | None) -> bool:
    """Whether the runner builds with this host's own tools. None stands for any runner."""
    return runner in KINDS and not KINDS[runner].contained


def makes_images(runners: Iterable[str]) -> bool:
    return any(KINDS[name].keeps_images for name in runners)


def runner_arguments(name: str) -> tuple[str, ...]:
    """What a command line needs to choose this runner."""
    return () if name == DEFAULT_RUNNER.name else ("--runner", name)

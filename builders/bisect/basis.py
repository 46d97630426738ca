"""All that a verdict rests on. A resumed bisection takes an old verdict only while this is the same."""

from __future__ import annotations

import contextlib
import os
from dataclasses import fields
from typing import Iterable, Iterator

from accel_doctor.builders.bisect.command import variables_in, watched_files
from accel_doctor.builders.files import digest
from accel_doctor.builders.inputs.gathered import Inputs
from accel_doctor.builders.matrix.model import Cell
from accel_doctor.builders.pipeline.options import BuildOptions
from accel_doctor.checks.core.context import Context
from accel_doctor.checks.core.options import Options
from accel_doctor.checks.core.target import Target
from accel_doctor.checks.snapshot.variables import variables

# Every other option counts, so a new one is safe without being listed.
_HARMLESS_OPTIONS = ("out", "jobs", "parallel", "host", "shell_command")
_BUILD_VARIABLES = ("DOCKER_HOST", "DOCKER_CONTEXT", "KUBECONFIG", "SOURCE_DATE_EPOCH")


def setup_digest(cell: Cell, command: str, options: BuildOptions) -> str:
    """Digest how the cell is built and judged. `command` is the user's test, if there is one."""
    smoke = cell.smoke
    judging = "\n".join((smoke.before, command or smoke.run, *smoke.arguments))
    given = {it.name: getattr(options, it.name) for it in fields(options) if it.name not in _HARMLESS_OPTIONS}
    named = {name: os.environ.get(name) for name in (*_BUILD_VARIABLES, *variables_in(judging))}
    files = _stamps((*watched_files(judging), *smoke.files.values()))
    return digest(repr(cell), repr(given), Context(Target(), Options()).get(variables), named, list(files))


def inputs_digest(inputs: Inputs) -> str:
    """Digest what a build took in: its sources, wheels, base image or host tools, and the doctor itself."""
    return digest(repr(inputs))


def _stamps(paths: Iterable[str]) -> Iterator[tuple[str, int, int, int]]:
    for path in paths:
        with contextlib.suppress(OSError):
            status = os.stat(path)
            yield path, status.st_size, status.st_mtime_ns, status.st_ctime_ns

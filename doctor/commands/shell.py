"""`doctor shell`"""

from __future__ import annotations

import contextlib
import sys
from dataclasses import replace
from typing import Any

import click

from accel_doctor.builders.failure import BuildFailure, expected_faults
from accel_doctor.builders.files import SHELL_LOGS, build_dir
from accel_doctor.builders.matrix.model import TEST, Cell
from accel_doctor.builders.matrix.select import Request, Selection, select
from accel_doctor.builders.pipeline.build import shell_in
from accel_doctor.builders.pipeline.plan import plan
from accel_doctor.builders.pipeline.summary import build_report
from accel_doctor.checks.core.errors import InputError, nearest
from accel_doctor.checks.core.messages import tr
from accel_doctor.doctor.commands.common import emit
from accel_doctor.doctor.commands.running import build_options, running_options
from accel_doctor.doctor.commands.selection import selection_options
from accel_doctor.doctor.render.progress import progress


@click.command("shell", context_settings={"allow_interspersed_args": False})
@selection_options
@running_options
@click.option("--stage", metavar="NAME", help="Default: that of your checkout, or the last that compiles.")
@click.option("-v", "--verbose", is_flag=True, help="Show every line of the stages that run first.")
@click.argument("words", metavar="[-- COMMAND...]", nargs=-1, type=click.UNPROCESSED)
def command(request: Request, words: tuple[str, ...], verbose: bool, **given: Any) -> None:
    """Open a shell in a cell's toolchain, with its source, build tree, variables and card.

    With a command, run that and exit with its status. Your checkout is never modified.
    """
    options = build_options(request, given, out=build_dir(SHELL_LOGS), test=given["stage"] == TEST)
    if not options.kind.keeps_trees:
        raise InputError(
            tr("--runner {runner} keeps no build tree, so it cannot open a shell", runner=options.runner)
        )
    request = replace(
        request, runner=options.runner, offline=options.offline, acceptances=given["acceptances"]
    )
    cell, *others = select(request).cells
    if others:
        raise InputError(
            tr(
                "a shell is for one cell, and these options choose {number}; add --only CELL",
                number=len(others) + 1,
            )
        )
    planned = plan(cell, replace(options, test=True))
    stages = [each.name for each in planned if each.name not in ("inputs", "packages")]
    stage = given["stage"] or _usual_stage(cell)
    if stage not in stages:
        raise InputError(
            tr(
                "--stage {stage}: {cell} has no such stage; {hint}",
                stage=stage,
                cell=cell.name,
                hint=nearest(stage, stages),
            )
        )
    with contextlib.ExitStack() as held:
        with progress(verbose) as listener:
            enter, result = held.enter_context(shell_in(cell, stage, options, listener))
        try:
            with expected_faults():
                if enter:
                    sys.exit(enter(words))
        except BuildFailure as problem:
            result.findings += problem.findings
    emit(build_report(Selection((cell,)), [result]), "text", verbose)


def _usual_stage(cell: Cell) -> str:
    parts = [part for part in cell.compiled if part.checkout] or cell.compiled
    return parts[-1].role if parts else "smoke"

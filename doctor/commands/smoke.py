"""`doctor smoke`."""

from __future__ import annotations

import contextlib
import os
import re
import sys
from dataclasses import replace
from typing import Any, Callable, Iterator

import click

from accel_doctor.checks.core import storage
from accel_doctor.checks.core.accept import accept_in
from accel_doctor.checks.core.errors import InputError, nearest
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.report import Report, ReportTable
from accel_doctor.checks.core.target import Target
from accel_doctor.checks.smoke import baseline, contracts, profiles, suite
from accel_doctor.checks.smoke.request import OPERATOR_PARTS, SmokeLevel, SmokeRequest, choose_parts
from accel_doctor.checks.smoke.run import PARTS, smoke
from accel_doctor.doctor.commands.common import (
    accept_option,
    backend_option,
    emit,
    output_options,
    strict_option,
    timeout_option,
)
from accel_doctor.doctor.commands.examination import comma_separated, python_path
from accel_doctor.doctor.streams import tell


@click.command("smoke")
@click.option("--framework", metavar="NAME", help="Such as torch or mindspore. Default: the one installed.")
@click.option(
    "--device", metavar="NAME[:N]", help="Such as npu, mlu:1 or cpu. Default: the plugin's, else cpu."
)
@backend_option("Test this vendor's device.")
@click.option("--python", metavar="EXE", help="The interpreter to test. Default: the one on PATH.")
@click.option(
    "--level",
    type=click.Choice([level.value for level in SmokeLevel]),
    default=SmokeLevel.DEFAULT.value,
    help="quick: does the card compute at all? full: add the framework's own operator database.",
)
@click.option("--op", "ops", metavar="NAME", multiple=True, help="Run just this operator.")
@click.option("--dtype", "dtypes", metavar="NAME", multiple=True, help="Run operators in just this dtype.")
@click.option(
    "--model", metavar="FILE:FUNCTION", help="Test your model. The function returns (model, inputs)."
)
@click.option("--only", metavar="PART", multiple=True, help="Run just these parts of the suite.")
@click.option("--skip", metavar="PART", multiple=True, help="Leave these parts out.")
@click.option("--list", "list_only", is_flag=True, help="List the parts and the operators, and run none.")
@click.option("--baseline", "before", metavar="REPORT.json", help="Say what got worse since this report.")
@click.option("--contracts", "contract_files", metavar="FILE", multiple=True, help="More API contracts.")
@click.option("--graph-backend", metavar="NAME", help="The compiler for graphs, such as inductor or CINN.")
@click.option(
    "--ranks", type=click.IntRange(1, 64), metavar="N", help="Data-parallel ranks. Default: all cards."
)
@click.option("--scripts", metavar="DIR", help="Where to write scripts that reproduce. Default: the cache.")
@click.option("--no-cache", is_flag=True, help="Start a full run anew, and do not resume an unfinished one.")
@timeout_option(SmokeRequest.timeout, "The time limit of each case. Default: 60.")
@accept_option
@strict_option
@output_options(junit=True)
def command(list_only: bool, strict: bool, output_format: str, verbose: bool, **given: Any) -> None:
    """Prove that the device computes the right numbers, and really computes them."""
    if list_only:
        emit(_listing(), output_format)
    target = Target()
    request = _request(given, target)
    before = None if given["before"] is None else baseline.load(given["before"])
    with _progress() as progress:
        report = smoke(request, target, before, progress)
    asked = verbose or given["ops"] or "opinfo" in request.parts
    if not (report.devices or asked or report.exit_status(strict=True)):
        report = replace(report, tables=())  # on a sound CPU, "where each operator ran" is no news
    emit(accept_in(report, given["acceptances"]), output_format, verbose, strict)


def _request(given: dict[str, Any], target: Target) -> SmokeRequest:
    ops, model, level = (
        comma_separated(given["ops"]),
        _model(given["model"], target),
        SmokeLevel(given["level"]),
    )
    only = comma_separated(given["only"])
    parts = choose_parts(only, comma_separated(given["skip"]), bool(ops), bool(model), level)
    dtypes = tuple(_one_of("--dtype", name, suite.DTYPES) for name in comma_separated(given["dtypes"]))
    # Other names may be the database's, which only the framework knows.
    operators = suite.choose(
        [name for name in ops if name in suite.operator_names() or "opinfo" not in parts]
    )
    if ops and not operators:
        parts = tuple(name for name in parts if name not in OPERATOR_PARTS)
    if dtypes and operators and not any(set(dtypes) & set(operator.dtypes) for operator in operators):
        raise InputError(tr("--dtype {dtypes}: not a dtype of {ops}", dtypes=dtypes[0], ops=", ".join(ops)))
    return SmokeRequest(
        parts=parts,
        narrowed=bool(only or ops or model),
        level=level,
        operators=operators,
        entries=tuple(ops),
        dtypes=tuple(dict.fromkeys(dtypes)),
        python=python_path(given["python"], target),
        framework=None if given["framework"] is None else profiles.choose(given["framework"]).name,
        device=_device(given["backend"] if given["device"] is None else given["device"]),
        model=model,
        contracts=contracts.load(given["contract_files"]),
        graph_backend=given["graph_backend"],
        ranks=given["ranks"],
        timeout=given["timeout"],
        resume=not given["no_cache"],
        scripts=target.abspath(given["scripts"] or storage.cache_dir("smoke")),
    )


def _one_of(option: str, name: str, choices: tuple[str, ...]) -> str:
    if name.lower() not in choices:
        raise InputError(
            tr("{option} {name}: unknown; {hint}", option=option, name=name, hint=nearest(name, choices))
        )
    return name.lower()


def _device(text: str | None) -> str | None:
    if text is not None and not re.fullmatch(r"[A-Za-z]\w*(:[0-9]{1,4})?", text, re.ASCII):
        raise InputError(
            tr(
                "--device {text}: expected a name and perhaps a card's number, such as npu or npu:1",
                text=text,
            )
        )
    return text


def _model(text: str | None, target: Target) -> tuple[str, str] | None:
    if text is None:
        return None
    path, _, function = text.rpartition(":")
    if not path or not function.isidentifier():
        raise InputError(tr("--model {text}: expected FILE:FUNCTION, such as net.py:build", text=text))
    if not target.is_file(path):
        raise InputError(tr("--model {text}: {path} is not a file", text=text, path=path))
    return target.abspath(path), function


def _listing() -> Report:
    parts = {name: about for name, (_, about) in PARTS.items()}
    operators = {name: operator.dtypes for name, operator in suite.operators().items()}
    tables = (
        ReportTable("", ("PART", tr("what it tests")), tuple(parts.items())),
        ReportTable(
            "",
            (tr("operator"), "dtypes"),
            tuple((name, " ".join(dtypes)) for name, dtypes in operators.items()),
        ),
    )
    return Report("smoke", tables=tables, extra={"parts": parts, "operators": operators})


@contextlib.contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    """On standard error: a live line for a terminal, and one line for each part in a log."""
    if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("", spinner="line") as status:
            yield lambda text: status.update(Text(text))
        return

    def log(text: str) -> None:
        if ":" not in text:  # a part's name, and not a step within it such as "speed: relu"
            with contextlib.suppress(OSError):
                tell(tr("smoke") + ": " + text)

    yield log

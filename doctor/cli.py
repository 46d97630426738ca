"""The `doctor` command: its table of subcommands, and what each way of ending means."""

from __future__ import annotations

import gc
import os
import signal
import sys
from typing import NoReturn

import click

from accel_doctor import __version__
from accel_doctor.checks.core.children import children
from accel_doctor.checks.core.errors import InputError
from accel_doctor.checks.core.messages import tr
from accel_doctor.doctor import language
from accel_doctor.doctor.groups import LazyGroup, with_language
from accel_doctor.doctor.streams import prepare_streams, tell

BAD_INPUT, BUG, INTERRUPTED = 2, 3, 130

# Each is `command` in the module of its name under doctor/commands, imported only when it runs.
COMMANDS = {
    "check": "Find what is wrong with this machine, and say how to fix it.",
    "setup": "Say exactly what to install on this machine, and how.",
    "explain": "Name the root cause in a log or a traceback.",
    "fix": "Plan the fixes, and apply the safe ones.",
    "env": "Print the shell lines that make this environment work.",
    "smoke": "Prove that the device computes the right numbers.",
    "build": "Compile framework and plugin, then smoke them.",
    "shell": "Open a shell in a cell's toolchain and build tree.",
    "bisect": "Find the commit, release or option that broke a build.",
    "matrix": "List, lock or export the build matrix.",
    "fetch": "Collect all that a build needs, for a machine with no network.",
    "load": "Smoke a cell that `doctor build --save` packed elsewhere.",
    "clean": "Remove the images, volumes and caches that builds made.",
    "compat": "Show which versions go together.",
    "snapshot": "Save this machine's facts, to check or compare them elsewhere.",
    "report": "Gather a snapshot, the vendor tools' output and a smoke report for an issue.",
    "diff": "Show what differs between two snapshots.",
    "cluster": "Judge many hosts together, and find the bad one.",
    "bundle": "Write doctor.pyz: the doctor as one file, for any Python from 3.7.",
    "completion": "Print the completion script for bash, zsh or fish.",
}


class _Commands(LazyGroup):
    """Its help comes from the table, so that --help imports no command."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    cls=_Commands,
    modules={name: f"accel_doctor.doctor.commands.{name}" for name in COMMANDS},
    unknown=tr("no command is called '{name}'; {hint}"),
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, "--version", prog_name="doctor")
@click.pass_context
def doctor(context: click.Context) -> None:
    """Diagnose and build Paddle, torch and OneFlow on Ascend, Cambricon and other accelerators.

    Start with `doctor check`.
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def main() -> NoReturn:
    language.choose(sys.argv[1:])
    prepare_streams()
    if language.current() != language.ENGLISH:
        from accel_doctor.doctor.help import translate_click

        translate_click()
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:  # nohup's choice stands
            signal.signal(number, signal.default_int_handler)
    # Checks run in threads. By default, one that returns from a system call waits 5 ms for one that computes.
    sys.setswitchinterval(0.0005)
    with children.ending_daemons():
        status = _run()
    gc.freeze()  # or Python searches all objects for cycles again as it exits
    sys.exit(status)


def _run() -> int:
    try:
        with open(os.devnull):  # a descriptor in reserve, with which to say that they have run out
            status = with_language(doctor).main(_arguments(), prog_name="doctor", standalone_mode=False)
        sys.stdout.flush()
        return status if isinstance(status, int) else 0
    except (InputError, click.ClickException) as error:
        _complain(error)
        return BAD_INPUT
    except (KeyboardInterrupt, click.Abort):
        tell(tr("doctor: interrupted"))
        return INTERRUPTED
    except BrokenPipeError:
        from accel_doctor.doctor.commands.common import discard_output

        discard_output()
        return 1
    except Exception as error:
        from accel_doctor.doctor.crash import describe_crash, hindrance

        if isinstance(error, OSError) and _is_from_printing(error):
            from accel_doctor.doctor.commands.common import unwritable

            _complain(unwritable(error))
            return BAD_INPUT
        outside = hindrance(error)
        if outside:
            _complain(outside)
            return BAD_INPUT
        tell(describe_crash(error))
        return BUG


def _arguments() -> list[str]:
    """`doctor help check` is `doctor check --help`."""
    given = sys.argv[1:]
    return [*given[1:], "--help"] if given[:1] == ["help"] else given


def _is_from_printing(error: OSError) -> bool:
    """click prints help and the version by itself, where `common.write` cannot guard it."""
    import traceback

    return any(frame.f_code is click.echo.__code__ for frame, _ in traceback.walk_tb(error.__traceback__))


def _complain(error: Exception) -> None:
    from accel_doctor.checks.core.steps import printable

    message = error.format_message() if isinstance(error, click.ClickException) else str(error)
    if type(error).__name__ == "NoArgsIsHelpError":  # a group with no subcommand, from click 8.2
        tell(message)
    elif isinstance(error, click.MissingParameter):  # click lists its choices one a line
        tell("doctor: " + " ".join(message.split()))
    else:
        tell("doctor: " + printable(message))

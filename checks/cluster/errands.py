"""Send files and commands to live hosts, and get their answers. Nothing stays on a host afterwards."""

from __future__ import annotations

import abc
import contextlib
import enum
import json
import shlex
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, Callable, Mapping, Sequence

from accel_doctor.checks.core import process, resources
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.process import Completed

PYTHON = ""  # as the first word of a command: the Python that was chosen for the hosts
_MARKER = "accel-doctor reply: "  # login scripts may print anything before it
_AT_ONCE = 32
_SECONDS_TO_REPLY = 15
_REMINDER_SECONDS = 20
_BEFORE_FAILED = 97  # an exit status that neither the shell nor Python gives

# It is told a host's name, and what has just happened there.
HostProgress = Callable[[str, str], None]


class HostUnreachable(Exception):
    """No command can be run on the host. The arguments are the reason, and advice for the user."""


class Connection(abc.ABC):
    """The way to one host. `slots` limits its processes in a job, and is 0 for no limit."""

    name: str
    slots: int = 0

    @abc.abstractmethod
    def run(self, argv: Sequence[str], stdin: Sequence[bytes], timeout: float) -> Completed:
        """Run a command on the host. Raises `HostUnreachable`."""

    def open(self) -> None:  # noqa: B027
        """Get ready for the first command. Raises `HostUnreachable`."""

    def cancel(self) -> None:
        """Make a call that is under way in another thread end soon."""
        process.kill_children()


@dataclass(frozen=True)
class Errand:
    """`lanes` run side by side, and the commands of each in turn. `defaults` fill unset variables."""

    lanes: Sequence[Sequence[Sequence[str]]] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)
    defaults: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of_script(cls, name: str, request: object, files: Mapping[str, bytes] | None = None) -> Errand:
        """Run one of the scripts in this folder, with the request as its argument."""
        script = {name: resources.read_bytes(f"checks/cluster/{name}")}
        return cls([[(PYTHON, name, json.dumps(request))]], {**script, **(files or {})})


@dataclass(frozen=True)
class Reply:
    """`runs` mirror the lanes, and `answers` are what the commands wrote.

    The host's clock is ahead of ours by an amount between the two of `clock`.
    """

    runs: Sequence[Sequence[Completed]]
    answers: Sequence[Any]
    clock: tuple[float, float]


class Absence(enum.Enum):
    UNREACHABLE = tr("the host cannot be reached")
    HANGING = tr("the host does not answer in time")
    UNFIT = tr("the doctor cannot run on the host")
    UNPREPARED = tr("the line of --before fails on the host")


@dataclass(frozen=True)
class NoReply:
    kind: Absence
    reason: str
    advice: str


@dataclass(frozen=True)
class LiveHosts:
    """`before` is a line of bash that prepares each session, and `env` are variables for every command."""

    connections: Mapping[str, Connection]
    timeout: float
    progress: HostProgress
    python: str | None = None
    before: str = ""
    env: Mapping[str, str] = field(default_factory=dict)

    def perform(
        self, activity: str, errands: Mapping[str, Errand], together: bool = False, timeout: float = 0
    ) -> dict[str, Reply | NoReply]:
        """Send each host its errand. Those that wait for each other must start `together`."""

        def attend(name: str) -> Reply | NoReply:
            started = time.monotonic()
            reply = self._send(self.connections[name], errands[name], timeout or self.timeout)
            is_well = isinstance(reply, Reply) and all(run.ok for lane in reply.runs for run in lane)
            took = {"activity": activity, "seconds": time.monotonic() - started}
            if is_well:
                self.progress(name, tr("{activity}: done in {seconds:.1f} s", **took))
            else:
                self.progress(name, tr("{activity}: failed after {seconds:.1f} s", **took))
            return reply

        with ThreadPoolExecutor(max(len(errands), 1) if together else _AT_ONCE) as pool:
            waiting = {name: pool.submit(attend, name) for name in errands}
            try:
                while wait(waiting.values(), _REMINDER_SECONDS).not_done:
                    for name in (name for name, future in waiting.items() if future.running()):
                        self.progress(name, tr("{activity}: still running", activity=activity))
                return {name: future.result() for name, future in waiting.items()}
            except BaseException:
                for future in waiting.values():
                    future.cancel()
                for name in errands:
                    self.connections[name].cancel()
                raise

    def _send(self, connection: Connection, errand: Errand, timeout: float) -> Reply | NoReply:
        script = resources.read_bytes("checks/cluster/errand_script.py")
        request = {
            "marker": _MARKER,
            "seconds": timeout,
            "lanes": errand.lanes,
            "files": {name: len(content) for name, content in errand.files.items()},
            "defaults": errand.defaults,
            "env": self.env,
        }
        stdin = (script, json.dumps(request).encode() + b"\n", *errand.files.values())
        try:
            connection.open()
            sent = time.time()
            done = connection.run(self._command(len(script)), stdin, timeout + _SECONDS_TO_REPLY)
        except HostUnreachable as trouble:
            return NoReply(Absence.UNREACHABLE, *trouble.args)
        with contextlib.suppress(ValueError, IndexError):
            reply = json.loads(done.stdout.split(f"\n{_MARKER}")[1].partition("\n")[0])
            runs = [[Completed(**run) for run in lane] for lane in reply["runs"]]
            return Reply(runs, reply["answers"], (reply["ended"] - time.time(), reply["began"] - sent))
        if done.timed_out:
            advice = tr("log in to the host and see what hangs; give a longer --timeout if it is only slow")
            return NoReply(
                Absence.HANGING, tr("no reply came in {seconds:.0f} s", seconds=done.seconds), advice
            )
        if self.before and done.status == _BEFORE_FAILED:
            advice = tr("this must succeed in bash on the host: {line}", line=self.before)
            return NoReply(Absence.UNPREPARED, last_line(done.output) or tr("it printed nothing"), advice)
        advice = tr("a host needs a writable /tmp and Python 3.7 or later; choose one with --python")
        return NoReply(
            Absence.UNFIT, last_line(done.output) or tr("the command {ending}", ending=done.ending), advice
        )

    def _command(self, script_bytes: int) -> list[str]:
        """One line, which any login shell passes on unchanged."""
        code = (
            "import sys; sys.version_info < (3, 7) and sys.exit('this is Python ' + sys.version.split()[0]); "
            f"sys.path[:] = filter(None, sys.path); exec(sys.stdin.buffer.read({script_bytes}))"
        )
        pythons = (f"{self.python}/bin/python", self.python) if self.python else ("python3", "python")
        line = (
            f"for p in {' '.join(map(shlex.quote, pythons))}; do "
            f'command -v "$p" >/dev/null && exec "$p" -B -c {shlex.quote(code)}; done; '
            f"echo {shlex.quote(self.python or 'python3')} is not found >&2; exit 127"
        )
        if self.before:
            prepare = f"eval {shlex.quote(self.before)} </dev/null >&2 || exit {_BEFORE_FAILED}"
            return ["bash", "-c", f"{prepare}; {line}"]
        return ["sh", "-c", line]


def last_line(output: str) -> str:
    return output.strip().rpartition("\n")[2].strip()[:300]

"""One child that imports some modules in order, and all that it showed."""

from __future__ import annotations

import os
import re
import time
from dataclasses import dataclass, field
from typing import Any, Iterable, Mapping, NamedTuple, Sequence

from accel_doctor.checks.catalog.frameworks import frameworks
from accel_doctor.checks.catalog.packages import package_knowledge
from accel_doctor.checks.core.context import Context
from accel_doctor.checks.core.process import Completed
from accel_doctor.checks.core.script import ScriptRun, run_script
from accel_doctor.checks.core.storage import scratch_folder
from accel_doctor.checks.imports import trace
from accel_doctor.checks.imports.read_ahead import reading_ahead
from accel_doctor.checks.python.interpreter import interpreter
from accel_doctor.checks.python.packages import locate_module
from accel_doctor.checks.python.stack import member_of

TRACE_LIMIT = 64 << 20
INSPECTOR = "registered.py"
NO_NETWORK = "doctor check uses no network"
_FOLDER_LISTS = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH")
_NO_NAME = re.compile(r"cannot import name '(\w+)' from (?:partially initialized module )?'([\w.]+)'")
_NO_ATTRIBUTE = re.compile(r"module '([\w.]+)' has no attribute '(\w+)'")


@dataclass(frozen=True)
class Frame:
    file: str
    line: int
    module: str


@dataclass(frozen=True)
class Raised:
    """An exception. `name` is the module that an ImportError is about. The innermost frame comes last."""

    kind: str
    message: str
    name: str = ""
    frames: tuple[Frame, ...] = ()

    @property
    def lacking(self) -> str:
        """The dotted name that was not found, as a module or in one. Empty for any other error."""
        imported, attribute = _NO_NAME.match(self.message), _NO_ATTRIBUTE.match(self.message)
        if imported:
            return f"{imported[2]}.{imported[1]}"
        if attribute:
            return f"{attribute[1]}.{attribute[2]}"
        return self.name if self.kind == "ModuleNotFoundError" else ""

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}" if self.message else self.kind


@dataclass(frozen=True)
class Refusal:
    """A library that could not be loaded, whether or not that was seen. ctypes gives it no `module`."""

    module: str
    path: str
    message: str


@dataclass
class ImportAttempt:
    """One import. `file` stays None unless it succeeded, and `chain` starts with what the user would see."""

    name: str
    position: int
    file: str | None = None
    chain: tuple[Raised, ...] = ()
    refusals: list[Refusal] = field(default_factory=list)
    extensions: list[str] = field(default_factory=list)
    openings: list[trace.TracedOpening] = field(default_factory=list)


class Registered(NamedTuple):
    """What a framework's `registered.py` answered. `Registration` describes the fields."""

    kernels: Mapping[str, int | None]
    devices: tuple[str, ...] | None
    plugin_folder: str


@dataclass
class ImportSession:
    """`loads` is empty where the loader is not glibc's. The free room is static TLS, in bytes.

    `died_listing` is the framework that was being asked for its devices when the process ended, if one was.
    `openmp_permission` is KMP_DUPLICATE_LIB_OK as the imports left it.
    """

    steps: tuple[str, ...]
    process: Completed
    attempts: list[ImportAttempt]
    frameworks: dict[str, Registered]
    loads: trace.LoaderTrace
    stack: str
    finished: bool
    died_listing: str
    mapped_at_start: tuple[str, ...]
    free_at_start: int | None
    free_at_end: int | None
    openmp_permission: str | None

    @property
    def failed(self) -> ImportAttempt | None:
        return next((attempt for attempt in self.attempts if attempt.file is None), None)

    @property
    def ok(self) -> bool:
        return self.process.ok and self.finished and not self.failed

    def find(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """The pattern in an exception or in the output, or else in an error that a package swallowed."""
        texts = [raised.message for attempt in self.attempts for raised in reversed(attempt.chain)]
        texts.append(self.process.output)
        texts += [refusal.message for attempt in self.attempts for refusal in attempt.refusals]
        return next(filter(None, map(pattern.search, texts)), None)


def run_session(
    context: Context, steps: Sequence[str], env: Mapping[str, str] | None = None
) -> ImportSession:
    """Run the steps in one child. Each is the name of a module to import, or the path of a library."""
    timeout = context.options.timeout
    with scratch_folder() as folder:
        stack_at = time.monotonic() + max(timeout * 0.75, timeout - 2)
        empty = os.path.join(folder, "cwd")
        os.mkdir(empty)
        is_own_code = any(_is_in_the_working_folder(context, name) for name in context.options.imports or ())
        request = {
            "steps": list(steps),
            "folder": folder,
            "stack_at": stack_at,
            "inspectors": _inspectors(),
            "inspect_after": _last_of_the_core(context, steps),
            "first_path": "" if is_own_code else context.target.cwd,
            "no_network": "" if context.options.network else NO_NETWORK,
        }
        surroundings = {
            **({} if context.options.network else package_knowledge().quiet),
            **_anchored(context),
        }
        traces = os.path.join(folder, "trace")
        tracing = {"LD_DEBUG": "files,libs", "LD_DEBUG_OUTPUT": traces}
        with reading_ahead(context, traces):
            run = run_script(
                context.target,
                context.options.python or context.get(interpreter).path,  # a wrapper may set variables
                "checks/imports/child.py",
                ascii(request).encode().hex(),
                timeout=timeout,
                env={**tracing, **surroundings, "PYTHONDONTWRITEBYTECODE": "1", **(env or {})},
                cwd=None if is_own_code else empty,
            )
        pid = next((event["pid"] for event in reversed(run.events) if event["event"] == "started"), 0)
        loads = trace.parse(_read(f"{traces}.{pid}"), pid)
        stack = _read(os.path.join(folder, "stack")).decode("utf-8", "replace")
    return _session(steps, run, loads, stack)


def _session(steps: Sequence[str], run: ScriptRun, loads: trace.LoaderTrace, stack: str) -> ImportSession:
    """Put together the child's events and the loader's trace."""
    last = {event["event"]: event for event in run.events}
    start, end = last.get("started", {}), last.get("finished", {})
    attempts = _attempts(run.events)
    loads.openings = [it for it in loads.openings if it.position < end.get("position", TRACE_LIMIT)]
    loads.settle(end.get("maps") or start.get("maps", ()))
    mapped = tuple(path for _, _, path in start.get("maps", ()))
    if mapped and not all(file.path in mapped for file in loads.startup[-1:]):
        loads = trace.LoaderTrace()  # It is only a wrapper's: Python itself wrote none.
    for opening in loads.openings:
        earlier = [attempt for attempt in attempts if attempt.position <= opening.position]
        if earlier:
            earlier[-1].openings.append(opening)
    return ImportSession(
        tuple(steps),
        run.process,
        attempts,
        {event["name"]: _registered(event) for event in run.events if event["event"] == "framework"},
        loads,
        stack,
        finished="finished" in last,
        died_listing="" if "inspected" in last else last.get("inspecting", {}).get("name", ""),
        mapped_at_start=mapped,
        free_at_start=last.get("surplus", {}).get("free"),
        free_at_end=_free_at_end(last.get("surplus"), last.get("left")),
        openmp_permission=end.get("kmp"),
    )


def _free_at_end(before: Mapping[str, Any] | None, after: Mapping[str, Any] | None) -> int | None:
    """Subtract how far the loader's next free byte has moved: down on x86-64, and up on aarch64."""
    if not before or not after:
        return None
    if None in (before["next_byte"], after["next_byte"]):
        return 0
    free: int = before["free"] - abs(after["next_byte"] - before["next_byte"])
    return free if free > 0 else None  # The byte was not put in the static area.


def _is_in_the_working_folder(context: Context, module: str) -> bool:
    """The user's own code may read files beside it, so it is imported where the user stands."""
    return locate_module(context.target, [context.target.cwd], module) is not None


def _anchored(context: Context) -> dict[str, str]:
    """The variables that name files or folders relative to the working folder, with absolute paths."""
    target, anchored = context.target, {}
    for name, value in target.env.items():
        if name in _FOLDER_LISTS and value:
            entries = (it if it.startswith(("/", "$")) else target.abspath(it) for it in value.split(":"))
            anchored[name] = ":".join(entries)
        elif value.startswith(("./", "../")):
            anchored[name] = target.abspath(value)
    return anchored


def _last_of_the_core(context: Context, steps: Sequence[str]) -> int:
    """After which step to ask the frameworks about their plugins: before other packages can fail."""
    members = [member_of(context, step) for step in steps]
    return max((at for at, member in enumerate(members) if not member or member.is_core), default=-1)


def _inspectors() -> dict[str, bytes]:
    """Map frameworks to the source with which the child asks what their plugins registered."""
    homes = {name: framework.home for name, framework in frameworks().items()}
    return {name: home.read(INSPECTOR) for name, home in homes.items() if INSPECTOR in home.files}


def _attempts(events: Iterable[Mapping[str, Any]]) -> list[ImportAttempt]:
    attempts: list[ImportAttempt] = []
    for event in events:
        kind = event["event"]
        if kind == "importing":
            attempts.append(ImportAttempt(event["name"], event["position"]))
        elif kind == "finished":
            break
        elif kind == "extension":
            attempts[-1].extensions.append(event["path"])
        elif kind == "refused":
            attempts[-1].refusals.append(Refusal(event["module"], event["path"], event["message"]))
        elif kind == "imported":
            attempts[-1].file = event["file"]
        elif kind == "failed":
            attempts[-1].chain = tuple(map(_raised, event["chain"]))
    return attempts


def _registered(event: Mapping[str, Any]) -> Registered:
    devices = tuple(event["devices"]) if "devices" in event else None
    return Registered(event["kernels"], devices, event.get("plugin_folder") or "")


def _raised(fields: Mapping[str, Any]) -> Raised:
    frames = tuple(Frame(*frame) for frame in fields["frames"])
    return Raised(fields["kind"], fields["message"], fields["name"], frames)


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as stream:
            return stream.read(TRACE_LIMIT)
    except OSError:
        return b""

"""The facts of an import that went wrong: what was seen, and what the package hid."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass

from accel_doctor.checks.core.context import Context
from accel_doctor.checks.core.keys import library_stem
from accel_doctor.checks.core.redact import redact
from accel_doctor.checks.core.target import Target
from accel_doctor.checks.elf.layout import ElfError
from accel_doctor.checks.imports.parties import Disagreement, disagreement, owner_of
from accel_doctor.checks.imports.session import Frame, ImportAttempt, ImportSession, Raised, Refusal
from accel_doctor.checks.ldso.files import Files
from accel_doctor.checks.python import metadata
from accel_doctor.checks.python.declared import dependencies
from accel_doctor.checks.python.interpreter import interpreter
from accel_doctor.checks.python.packages import locate_module, module_owners

STARTING, IMPORTING, LISTING, EXITING = "starting", "importing", "listing", "exiting"
OUTPUT_KEPT = 16 << 10
_NEVER_A_DISGUISE = ("ValueError", "KeyError", "IndexError", "SyntaxError", "ZeroDivisionError")
_LIBRARY_PATH = re.compile(r"/[^\s:'\"\[\]()]{1,1000}\.so(?:\.[\w.]{0,30}\w)?")
_STACK_LINE = re.compile(r'^  File "([^"<].*)", line (\d+)', re.MULTILINE)


@dataclass(frozen=True)
class ShadowedModule:
    module: str
    path: str
    installed: str


@dataclass(frozen=True)
class Deleted:
    """A module's file, which its distribution lists and the disk lacks."""

    path: str
    distribution: str
    version: str


@dataclass(frozen=True)
class Failure:
    """`ending` says how the process ended, and matters where there is no `chain` of exceptions.

    `place` is the innermost line of Python, and `library` the last file that was opened. `files` are the
    libraries that the errors name; `foreign` is one of them that is for another CPU, and `machine` its CPU.
    `distributions` own the code that was running, the innermost last, and `provider` what was `lacking`.
    `linked` are those of their requirements that hold a library which a file could not be linked with.
    """

    module: str
    stage: str
    ending: str
    signal: str | None = None
    timed_out: bool = False
    chain: tuple[Raised, ...] = ()
    hidden: Refusal | None = None
    output: str = ""
    place: str = ""
    library: str = ""
    earlier: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    foreign: str = ""
    machine: str = ""
    shadow: ShadowedModule | None = None
    deleted: Deleted | None = None
    distributions: tuple[str, ...] = ()
    provider: str = ""
    disagreement: Disagreement | None = None
    linked: tuple[str, ...] = ()

    @property
    def words(self) -> str:
        """All that the exceptions and the loader said."""
        return " ".join(each.message for each in (*self.chain, self.hidden) if each)

    @property
    def lacking(self) -> str:
        """The dotted name that the deepest exception did not find."""
        return self.chain[-1].lacking if self.chain else ""

    @property
    def lacks_a_package(self) -> bool:
        """Whether what the user sees is a whole package that is not installed."""
        last = self.chain[0] if self.chain else None
        return bool(last and last.kind == "ModuleNotFoundError" and "." not in last.name)

    @property
    def packages(self) -> tuple[str, ...]:
        """The top-level modules that were being imported when it failed."""
        modules = (self.module, *(frame.module for frame in _frames(self.chain)))
        return tuple(dict.fromkeys(module.partition(".")[0] for module in modules))


def describe_failure(context: Context, session: ImportSession) -> Failure:
    target, process = context.target, session.process
    stage, module = _stage(session)
    attempt = session.failed or ImportAttempt(module, 0)
    hidden = _hidden(attempt)
    texts = [raised.message for raised in attempt.chain] or [process.output[-OUTPUT_KEPT:]]
    texts += [hidden.message, hidden.path] if hidden else []
    named = [path for text in texts for path in _LIBRARY_PATH.findall(text) if target.is_file(path)]
    foreign, machine = _foreign(target, named, texts)
    opened = [opening.files[0].path for opening in attempt.openings] or attempt.extensions
    deepest = attempt.chain[-1:]
    lacking = deepest[0].lacking if deepest and not hidden else ""
    modules = (module, *(frame.module for frame in _frames(attempt.chain)))
    owners = [owner_of(context, name) for name in modules if "/" not in name]
    provider = owner_of(context, lacking) if "." in lacking else None
    distributions = tuple(dict.fromkeys(owner.name for owner in reversed(owners) if owner))[::-1]
    return Failure(
        module=module,
        stage=stage,
        ending=process.ending,
        signal=process.signal_name,
        timed_out=process.timed_out,
        chain=attempt.chain,
        hidden=hidden,
        output=redact(process.output[-OUTPUT_KEPT:]),
        place=_place(attempt, session.stack),
        library=target.realpath(opened[-1]) if opened and "/" in opened[-1] else "",
        earlier=tuple(each.name for each in session.attempts if each.file is not None),
        files=tuple(dict.fromkeys(map(target.realpath, named))),
        foreign=foreign,
        machine=machine,
        shadow=_shadow(context, attempt),
        deleted=_deleted(context, attempt),
        distributions=distributions,
        provider=provider.name if provider else "",
        disagreement=disagreement(context, lacking, _frames(deepest)),
        linked=_linked(context, distributions, named, hidden.message) if hidden else (),
    )


def _linked(context: Context, users: tuple[str, ...], files: list[str], refusal: str) -> tuple[str, ...]:
    """The requirements of `users` that have the library which was not found, or one that `files` link to."""
    names = re.findall(r"(\S+): cannot open", refusal)
    if "undefined symbol" in refusal:
        parsed = filter(None, map(Files(context.target).elf, files))
        names = [name for elf in parsed for name in elf.needed]
    stems, graph = set(map(library_stem, names)), dependencies(context)
    required = {need.found for user in users for need in graph.of(user) if need.found and stems}
    return tuple(
        sorted(
            it.name
            for it in required
            if stems & set(map(library_stem, metadata.libraries(context.target, it)))
        )
    )


def _stage(session: ImportSession) -> tuple[str, str]:
    if session.failed:
        return IMPORTING, session.failed.name
    if not session.attempts:
        return STARTING, session.steps[0]
    if session.died_listing:
        return LISTING, session.died_listing
    return EXITING, session.attempts[-1].name


def _hidden(attempt: ImportAttempt) -> Refusal | None:
    """The last library that did not load, unless the failing package went on to load another."""
    if not attempt.chain or not attempt.refusals:
        return None
    refusal = attempt.refusals[-1]
    if any(refusal.message in raised.message for raised in attempt.chain):
        return refusal
    packages = {frame.module.partition(".")[0] for frame in _frames(attempt.chain)}
    own = [path for path in attempt.extensions if packages.intersection(path.split("/"))]
    is_last = refusal.path in (*own[-1:], *attempt.extensions[-1:])
    return refusal if is_last and attempt.chain[0].kind not in _NEVER_A_DISGUISE else None


def _frames(chain: tuple[Raised, ...]) -> list[Frame]:
    frames = (frame for raised in chain for frame in raised.frames)
    return [frame for frame in frames if frame.module.partition(".")[0] not in ("", "importlib", "ctypes")]


def _place(attempt: ImportAttempt, stack: str) -> str:
    frames = _frames(attempt.chain)
    if frames:
        return f"{frames[-1].file}:{frames[-1].line}"
    # The main thread is printed last, and its innermost frame first. Python 3.14 adds the C stack.
    python_stacks = stack.partition("C stack trace")[0]
    lines = _STACK_LINE.findall(python_stacks.rpartition("most recent call first")[2])
    return next((f"{file}:{line}" for file, line in lines if not file.endswith("doctor_probe.py")), "")


def _foreign(target: Target, paths: list[str], texts: list[str]) -> tuple[str, str]:
    """Find a named library that is for another CPU, which the loader reports as absent."""
    for path in paths:
        if any(f"{path}: {words}" in text for text in texts for words in ("cannot open", "wrong ELF")):
            read = Files(target).read(path)
            if read.machine and (read.machine != target.arch or isinstance(read, ElfError)):
                return path, read.machine
    return "", ""


def _shadow(context: Context, attempt: ImportAttempt) -> ShadowedModule | None:
    """A module of the working folder that took part in the failure, in place of an installed one."""
    target, search_path = context.target, context.get(interpreter).search_path
    names = [frame.module for frame in _frames(attempt.chain)]
    names += [name for raised in attempt.chain for name in re.findall(r"'([\w.]{1,200})'", raised.message)]
    for top in dict.fromkeys(name.partition(".")[0] for name in names):
        local = locate_module(target, [target.cwd], top) if top.isidentifier() else None
        if local and (target.is_file(local) or target.is_file(os.path.join(local, "__init__.py"))):
            others = [folder for folder in search_path if folder != target.cwd]
            installed = locate_module(target, others, top)
            if installed and target.realpath(installed) != target.realpath(local):
                return ShadowedModule(top, local, installed)
    return None


def _deleted(context: Context, attempt: ImportAttempt) -> Deleted | None:
    target = context.target
    for module in filter(None, (raised.lacking for raised in attempt.chain)):
        for owner in context.get(module_owners).get(module.partition(".")[0], ()):
            stem = re.escape(os.path.join(owner.location, *module.split(".")))
            is_its_file = re.compile(rf"{stem}(/__init__)?(\.py|(\.[\w-]+)?\.so)").fullmatch
            paths = list(filter(is_its_file, metadata.files(target, owner)))
            if paths and all(map(target.is_gone, paths)):
                return Deleted(paths[0], owner.name, owner.version)
    return None

"""Get the profile of each host: from its snapshot, or from the host itself."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Sequence

from accel_doctor.checks import selection
from accel_doctor.checks.cluster.errands import (
    Absence,
    Errand,
    HostProgress,
    LiveHosts,
    NoReply,
    Reply,
    last_line,
)
from accel_doctor.checks.cluster.profile import HostProfile, profile_of
from accel_doctor.checks.cluster.transit import unpack_profile
from accel_doctor.checks.cluster.wording import HOSTS
from accel_doctor.checks.core import steps
from accel_doctor.checks.core.errors import InputError
from accel_doctor.checks.core.findings import ERROR, INFO, Finding
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.runner import run_checks
from accel_doctor.checks.core.storage import read_given
from accel_doctor.checks.core.text import decode
from accel_doctor.checks.snapshot import document
from accel_doctor.checks.snapshot.replay import Replay

_GREETING_SECONDS = 45


@dataclass(frozen=True)
class HostChecks:
    """What to examine on each host."""

    only: Sequence[str] = ()
    skip: Sequence[str] = ()
    backend: str | None = None
    static: bool = False


@dataclass
class Gathering:
    """`absent` are the hosts that gave no profile, each with the reason. `clocks` are those of live hosts."""

    profiles: dict[str, HostProfile] = field(default_factory=dict)
    absent: dict[str, Finding] = field(default_factory=dict)
    clocks: dict[str, tuple[float, float]] = field(default_factory=dict)
    notes: list[Finding] = field(default_factory=list)

    def read_snapshots(self, paths: Sequence[str], wanted: HostChecks, progress: HostProgress) -> None:
        """A bad file that the user names is an error of input. One in a folder costs only its own host."""
        checks = selection.select(wanted.only, wanted.skip)
        for name, path in _snapshot_files(paths).items():
            raw = b""
            try:
                raw = read_given(path, document.MAX_BYTES)
                replay = Replay(document.parse(raw, path), path)
                replay.options = replace(replay.options, backend=wanted.backend or replay.options.backend)
                self.profiles[name] = profile_of(replay, replay.vouch_for(run_checks(checks, replay)))
            except InputError as error:
                if path in paths:
                    raise
                self._pass_over(name, path, raw, error)
            progress(name, tr("snapshot read"))
        if paths and not (self.profiles or self.absent):
            raise InputError(
                tr("{path} holds no snapshot; make one on each host with `doctor snapshot`", path=paths[0])
            )

    def _pass_over(self, name: str, path: str, raw: bytes, error: InputError) -> None:
        text = decode(raw).strip()
        if text.endswith(("}", "]")) and document.FORMAT not in text:
            self.notes.append(
                Finding(HOSTS, "unknown", INFO, tr("{path} is not a snapshot, and is left out", path=path))
            )
        else:
            fix = steps.advice(tr("make the snapshot again, with `doctor snapshot -o FILE`"))
            self.absent[name] = Finding(
                HOSTS, "unknown", ERROR, tr("the snapshot is damaged"), (str(error),), (fix,)
            )

    def examine(self, live: LiveHosts, bundle: bytes, wanted: HostChecks) -> None:
        """`bundle` is doctor.pyz. A short greeting goes first, so that a dead host costs little time."""
        for name in live.connections:  # a live host takes the place of its own snapshot
            self.profiles.pop(name, None)
            self.absent.pop(name, None)
        patience = min(live.timeout, _GREETING_SECONDS)
        greeted = live.perform(tr("connect"), dict.fromkeys(live.connections, Errand()), timeout=patience)
        for name, reply in greeted.items():
            if isinstance(reply, Reply):
                self.clocks[name] = reply.clock
            else:
                self.absent[name] = absence(reply)
        options = {"backend": wanted.backend, "static": wanted.static, "timeout": live.timeout / 2}
        request = {"only": wanted.only, "skip": wanted.skip, "options": options}
        errand = Errand.of_script("profile_script.py", request, {"doctor.pyz": bundle})
        for name, reply in live.perform(tr("examine"), dict.fromkeys(self.clocks, errand)).items():
            if isinstance(reply, Reply) and reply.answers:
                self.profiles[name] = unpack_profile(reply.answers[0], name)
            else:
                self.absent[name] = absence(reply)


def absence(reply: Reply | NoReply) -> Finding:
    """Say why a host gave no answer to a script."""
    if isinstance(reply, Reply):
        run = reply.runs[0][0]
        reason = (
            tr("the doctor {ending}", ending=run.ending)
            if run.timed_out
            else last_line(run.output) or run.ending
        )
        advice = tr("run `doctor check` on the host itself; give a longer --timeout if it is only slow")
        reply = NoReply(Absence.HANGING if run.timed_out else Absence.UNFIT, reason, advice)
    cause = "unknown" if reply.kind in (Absence.UNFIT, Absence.UNPREPARED) else "interconnect"
    return Finding(HOSTS, cause, ERROR, reply.kind.value, (reply.reason,), (steps.advice(reply.advice),))


def _snapshot_files(paths: Sequence[str]) -> dict[str, str]:
    """Map each host to its file. A host is named by the file's stem, or by its path where stems repeat."""
    files: dict[str, str] = {}
    for path in paths:
        for file in _json_files(path) if os.path.isdir(path) else [path]:
            files.setdefault(os.path.abspath(file), file)
    stems = {file: os.path.splitext(os.path.basename(file))[0] for file in files.values()}
    uses = Counter(stems.values())
    return {stem if uses[stem] == 1 else file: file for file, stem in stems.items()}


def _json_files(folder: str) -> list[str]:
    def refuse(error: OSError) -> None:
        raise InputError(
            tr("cannot read {filename}: {strerror}", filename=error.filename, strerror=error.strerror)
        )

    return sorted(
        os.path.join(at, name)
        for at, _, names in os.walk(folder, onerror=refuse)
        for name in names
        if name.lower().endswith(".json") and not name.startswith(".")
    )

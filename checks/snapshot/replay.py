"""A saved snapshot as a target. Nothing in the file is run, and no path in it is opened."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from accel_doctor.checks.core import shapes
from accel_doctor.checks.core.context import Context, Fact, Probe
from accel_doctor.checks.core.errors import InputError, Unavailable
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.report import CRASH, Report
from accel_doctor.checks.core.target import Target
from accel_doctor.checks.snapshot import codec, document
from accel_doctor.checks.snapshot.document import Document


class _Elsewhere(Target):
    kind = "snapshot"
    can_run = False

    def local_path(self, path: str, follow: bool = True) -> str:
        raise OSError(tr("{path} is on another machine", path=path))


class Replay(Context):
    def __init__(self, saved: Document, name: str) -> None:
        super().__init__(_Elsewhere({}), replace(saved.options, compat_files=(), ranktable=None))
        self._saved, self._name = saved, name

    def _ask(self, probe: Probe[Fact]) -> Fact:
        section = self._saved.sections.get(probe.section or "")
        if section is None:
            raise Unavailable(
                tr("the snapshot has no {section} section", section=probe.section or probe.read.__name__)
            )
        if section.version != probe.version:
            age = tr("a newer") if section.version > probe.version else tr("an older")
            raise Unavailable(
                tr("the snapshot's {section} section is from {age} doctor", section=probe.section, age=age)
            )
        if section.unavailable is not None:
            raise Unavailable(tr(section.unavailable))  # A reason with no values is its own template.
        try:
            return cast(
                Fact, codec.decode(section.facts, shapes.result_shape(probe.read), str(probe.section))
            )
        except (codec.Misshapen, RecursionError) as error:
            raise InputError(
                tr("{name}: a damaged snapshot: {error}", name=self._name, error=error)
            ) from None

    def vouch_for(self, report: Report) -> Report:
        """A check that crashes on facts that no probe gave is the file's fault, and no bug of ours."""
        crashed = [check.id for check in report.checks if check.status == CRASH]
        if crashed and self._saved.is_edited:
            raise InputError(
                tr(
                    "{name}: it was edited, and its facts for {crashed} no longer make sense",
                    name=self._name,
                    crashed=crashed[0],
                )
            )
        return report


def open_snapshot(path: str) -> Replay:
    return Replay(document.load(path), path)

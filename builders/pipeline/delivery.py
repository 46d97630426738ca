"""A cell's folder in the output: its artifacts, its manifest and its logs."""

from __future__ import annotations

import contextlib
import os
from dataclasses import asdict, replace
from typing import Any, Callable, Iterable, Iterator, Sequence

from accel_doctor import __version__
from accel_doctor.builders.failure import BuildFailure
from accel_doctor.builders.files import as_json, file_chunks, give_to_user, read_json, remove_tree
from accel_doctor.builders.inputs.checkout import OUTPUT_MARK
from accel_doctor.builders.inputs.store import File, hashed
from accel_doctor.builders.pipeline.compile_commands import CompileCommand
from accel_doctor.builders.pipeline.junit import tally
from accel_doctor.builders.pipeline.results import CellResult
from accel_doctor.checks.core.accept import ACCEPTED, is_accepted
from accel_doctor.checks.core.findings import Finding
from accel_doctor.checks.core.messages import labelled, tr
from accel_doctor.checks.core.steps import MANUAL, Step, advice, quote
from accel_doctor.checks.core.storage import atomic_file, write_atomically

MANIFEST_VERSION = 1
MANIFEST, FAILED_MANIFEST = "manifest.json", "manifest.failed.json"
_LOGS, _REPRODUCERS, _REFUSED = "logs", "smoke", "refused"
OWN_NAMES = (MANIFEST, FAILED_MANIFEST, OUTPUT_MARK, _LOGS, _REPRODUCERS, _REFUSED)  # not for artifacts


class Delivery:
    def __init__(self, out: str, cell: str) -> None:
        self.folder = os.path.join(os.path.abspath(out), cell)

    def prepare(self) -> None:
        logs = os.path.join(self.folder, _LOGS)
        _make_folders(logs)
        mark_as_output(self.folder)
        remove_tree(os.path.join(self.folder, _REFUSED))
        for name in os.listdir(logs):
            if name.endswith(".log"):
                os.unlink(os.path.join(logs, name))

    def log(self, stage: str) -> str:
        path = os.path.join(self.folder, _LOGS, f"{stage}.log")
        _write(path, b"")
        return path

    def deliver(self, files: Iterable[File]) -> tuple[File, ...]:
        """Each file appears whole or not at all. Those of the last build that are no longer made then go."""
        delivered = tuple(map(self._copy, files))
        older = read_json(os.path.join(self.folder, MANIFEST))
        with contextlib.suppress(TypeError, KeyError, OSError):
            for artifact in older["artifacts"]:
                path = os.path.join(self.folder, os.path.basename(artifact["path"]))
                if all(file.path != path for file in delivered) and hashed(path).sha256 == artifact["sha256"]:
                    os.unlink(path)
        return delivered

    @contextlib.contextmanager
    def keeping_refused(self, files: Sequence[File]) -> Iterator[None]:
        """If the block fails, put these artifacts in a folder apart, and say so in the first finding."""
        try:
            yield
        except BuildFailure as problem:
            if not files:
                raise
            folder, (first, *others) = os.path.join(self.folder, _REFUSED), problem.findings
            _make_folders(folder)
            kept = [self._copy(replace(file, name=f"{_REFUSED}/{file.name}")).path for file in files]
            anyway = advice(
                tr("to deliver the artifacts all the same, add: --accept {cause}", cause=first.cause)
            )
            first = replace(
                first,
                evidence=(*first.evidence, labelled("kept in", folder)),
                fix=(*first.fix, anyway),
                data={**first.data, "refused": kept},
            )
            raise BuildFailure(first, *others) from None

    def keep_reproducer(self, finding: Finding, python: Step) -> Finding:
        """A smoke finding's script went with its container. `python` runs text in the runtime image."""
        script, inside = finding.data.get("script"), finding.data.get("script_path")
        if not (script and inside):
            return finding
        path = os.path.join(self.folder, _REPRODUCERS, os.path.basename(inside))
        _make_folders(os.path.dirname(path))
        _write(path, script.encode())
        again = Step(MANUAL, f'{python.line} "$(cat {quote(path)})"')
        fix = tuple(again if step.line.endswith(quote(inside)) else step for step in finding.fix)
        return replace(finding, fix=fix, data={**finding.data, "script_path": path})

    def write_compile_commands(self, commands: list[CompileCommand], conceal: Callable[[str], str]) -> str:
        path = os.path.join(self.folder, "compile_commands.json")
        _write(path, as_json(_concealed(list(map(asdict, commands)), conceal)))
        return path

    def write_manifest(self, result: CellResult, runner: str, conceal: Callable[[str], str]) -> str:
        """A build that delivered nothing leaves the manifest of the artifacts that are still there."""
        path, aside = (os.path.join(self.folder, name) for name in (MANIFEST, FAILED_MANIFEST))
        if not (result.artifacts or result.image) and os.path.exists(path):
            path = aside
        elif os.path.exists(aside):
            os.unlink(aside)
        _write(path, as_json(_concealed(_manifest(result, runner), conceal)))
        return path

    def _copy(self, file: File) -> File:
        path = os.path.join(self.folder, file.name)
        if not (os.path.isfile(path) and hashed(path).sha256 == file.sha256):
            with atomic_file(path) as stream:
                stream.writelines(file_chunks(file.path))
                if os.access(file.path, os.X_OK):
                    os.fchmod(stream.fileno(), 0o755)
            give_to_user(path)
        return replace(file, path=path)


def mark_as_output(folder: str) -> None:
    """Make the folder, marked so that a checkout which holds it is not built with it."""
    _make_folders(os.path.abspath(folder))
    _write(os.path.join(folder, OUTPUT_MARK), b"")


def _write(path: str, content: bytes) -> None:
    write_atomically(path, content)
    give_to_user(path)


def _concealed(data: Any, conceal: Callable[[str], str]) -> Any:
    if isinstance(data, dict):
        return {key: _concealed(value, conceal) for key, value in data.items()}
    if isinstance(data, (list, tuple)):
        return [_concealed(item, conceal) for item in data]
    return conceal(data) if isinstance(data, str) else data


def _make_folders(path: str) -> None:
    if not os.path.isdir(path):
        _make_folders(os.path.dirname(path))
        os.makedirs(path, exist_ok=True)
        give_to_user(path)


def _manifest(result: CellResult, runner: str) -> dict[str, Any]:
    cell = result.cell
    return {
        "version": MANIFEST_VERSION,
        "doctor": __version__,
        "cell": {
            "name": cell.name,
            "stack": cell.stack,
            "backend": cell.backend,
            "values": dict(cell.without_credentials().values),
        },
        "runner": runner,
        "status": result.status,
        "reason": result.reason,
        **result.provenance,
        "inputs": result.inputs,
        "toolchain": result.toolchain,
        "artifacts": [
            {"path": file.name, "sha256": file.sha256, "size": file.size} for file in result.artifacts
        ],
        "image": {"name": result.image, "id": result.image_id} if result.image else None,
        "smoke": {"ran": False, "command": result.smoke_command, **result.smoke},
        **({} if result.tests is None else {"tests": tally(result.tests)}),
        "stages": [
            {"name": s.name, "status": s.status, "seconds": round(s.seconds, 1)} for s in result.stages
        ],
        "accepted": [
            {"accept": f.data[ACCEPTED], "cause": f.cause, "summary": f.summary}
            for f in result.findings
            if is_accepted(f)
        ],
        "findings": [
            {"cause": f.cause, "severity": f.severity, "summary": f.summary} for f in result.findings
        ],
    }

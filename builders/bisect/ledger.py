"""The trials of an unfinished bisection, kept so that it can go on after Ctrl-C."""

from __future__ import annotations

import contextlib
import os
from dataclasses import asdict, dataclass
from typing import Any

from accel_doctor.builders.bisect.model import BisectTrial, TrialVerdict
from accel_doctor.builders.files import BISECTIONS, as_json, build_dir, digest, read_json, remove_file
from accel_doctor.checks.core.messages import templates_in, with_templates
from accel_doctor.checks.core.redact import redact_all
from accel_doctor.checks.core.storage import write_atomically

_VERSION = 1


@dataclass(frozen=True)
class PastTrial:
    """`setup` and `inputs` are the digests of what its verdict rests on."""

    trial: BisectTrial
    setup: str
    inputs: str


class TrialLedger:
    """`identity` tells one bisection from another. A value is stored as its digest."""

    def __init__(self, *identity: Any) -> None:
        self._path = build_dir(BISECTIONS, f"{digest(*identity)[:20]}.json")
        stored = read_json(self._path)
        is_ours = isinstance(stored, dict) and stored.get("version") == _VERSION
        self._rows = stored["trials"] if is_ours and isinstance(stored.get("trials"), dict) else {}

    def recall(self, value: str) -> PastTrial | None:
        """None also for a row that does not say what its verdict rests on."""
        with contextlib.suppress(KeyError, TypeError, ValueError, AttributeError):
            row = dict(self._rows[digest(value)])
            setup, inputs, templates = (row.pop(key) for key in ("setup", "inputs", "templates"))
            row.update(value=value, verdict=TrialVerdict(row["verdict"]), resumed=True)
            return PastTrial(with_templates(BisectTrial(**row), templates), setup, inputs)
        return None

    def add(self, past: PastTrial) -> None:
        trial = redact_all(past.trial)
        self._rows[digest(past.trial.value)] = {
            **asdict(trial),
            "verdict": trial.verdict.value,
            "setup": past.setup,
            "inputs": past.inputs,
            "templates": templates_in(trial),
        }
        os.makedirs(os.path.dirname(self._path), exist_ok=True)
        write_atomically(self._path, as_json({"version": _VERSION, "trials": self._rows}))

    def forget(self) -> None:
        self._rows = {}
        remove_file(self._path)

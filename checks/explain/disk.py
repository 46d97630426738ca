"""Look for a library that a log calls missing in this machine's SDKs: only the disk tells why it was."""

from __future__ import annotations

import glob
import os
from dataclasses import replace

from accel_doctor.checks.core.context import Context
from accel_doctor.checks.core.findings import Finding
from accel_doctor.checks.core.keys import library_stem
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.diagnosis.causes import catalogue
from accel_doctor.checks.diagnosis.evidence import WayToSettle
from accel_doctor.checks.sdk.installed import library_folders


def decided_by_disk(finding: Finding, context: Context) -> Finding:
    """The finding with one candidate left, if it names a vendor's library; otherwise unchanged."""
    library, open_causes = finding.data.get("library"), finding.data.get("candidates", ())
    if (
        not library
        or "backend" not in finding.data
        or "sdk-env" not in open_causes
        or context.target.kind == "snapshot"
    ):
        return finding
    stem = glob.escape(library_stem(library))
    copies = [
        (path, fix)
        for folder, fix in library_folders(context)
        for path in context.target.glob(folder, f"{stem}.so*")
    ]
    exact = [
        (path, fix)
        for path, fix in copies
        if os.path.basename(path) == library and context.target.is_file(path)
    ]
    if exact:
        cause, (path, fix) = "sdk-env", exact[0]
        summary = tr(
            "{library} is installed as {path}, but was not on the loader's path", library=library, path=path
        )
    elif copies and "version-mismatch" in open_causes:
        cause, path = "version-mismatch", copies[-1][0]
        summary = tr("{library} is not installed; {path} is of another release", library=library, path=path)
        fix = catalogue()[cause].steps
    else:
        cause = "driver-missing" if "driver-missing" in open_causes else "sdk-missing"
        summary = tr("{library} is in no SDK or driver on this machine", library=library)
        fix = catalogue()[cause].steps
    evidence = tuple(line for line in finding.evidence if not isinstance(line, WayToSettle))
    data = {**finding.data, "candidates": [cause], "confirmed": True}
    return replace(finding, cause=cause, summary=summary, evidence=evidence, fix=fix, data=data)

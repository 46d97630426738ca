"""doctor.pyz: the doctor and its dependencies as one file, for any Python from 3.7."""

from __future__ import annotations

import hashlib
import os
import re
import tempfile
import zipfile
from typing import Iterator

from accel_doctor.builders.failure import BuildFailure
from accel_doctor.builders.host_pip import python_with_pip
from accel_doctor.checks.core import process, resources, storage
from accel_doctor.checks.core.errors import InputError
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.redact import redact

# Not the installed dependencies: their current releases no longer run on 3.7.
REQUIREMENTS = "builders/zipapp-requirements.txt"
_DOWNLOAD_SECONDS = 900
# Valid Python 2, so that an old interpreter gets the message.
_MAIN = b"""\
import sys

if sys.version_info < (3, 7):
    sys.stderr.write("doctor: needs Python 3.7 or later, and this is %d.%d\\n" % sys.version_info[:2])
    sys.exit(2)

import os
import zipimport


class Importer(zipimport.zipimporter):
    # The standard one compiles a module only to learn its file's name, and then once more to run it.
    def get_filename(self, name):
        stem = os.path.join(self.archive, self.prefix, name.rpartition(".")[2])
        return stem + ("/__init__.py" if self.is_package(name) else ".py")

    # Two steps, as from Python 3.10 on. Otherwise a thread can be given a half-run module.
    def create_module(self, spec):
        return None

    def exec_module(self, module):
        exec(self.get_code(module.__name__), module.__dict__)


sys.path_hooks.insert(0, Importer)
sys.path_importer_cache.clear()

from accel_doctor.doctor.cli import main

main()
"""


def doctor_zipapp() -> str:
    """The path of a doctor.pyz with this very code: the running one, or one from the cache."""
    running = resources.archive()
    if running:
        return running
    own = {f"accel_doctor/{path}": resources.read_bytes(path) for path in resources.files()}
    digest = hashlib.sha256(repr(sorted(own.items())).encode()).hexdigest()[:16]
    path = storage.cache_dir("zipapp", digest, "doctor.pyz")
    if not os.path.isfile(path):
        try:
            _write(path, {**dict(_dependency_files()), **own, "__main__.py": _MAIN})
        except OSError as error:
            raise InputError(
                tr(
                    "cannot write {path}: {reason}; set DOCTOR_CACHE_DIR",
                    path=path,
                    reason=error.strerror,
                )
            ) from None
    return path


def _write(path: str, members: dict[str, bytes]) -> None:
    with storage.atomic_file(path) as stream:
        stream.write(b"#!/usr/bin/env python3\n")
        with zipfile.ZipFile(stream, "w") as archive:
            for name in sorted(members):
                entry = zipfile.ZipInfo(name)  # dated 1980, so the same code gives the same bytes
                entry.external_attr = 0o100644 << 16
                # Stored: a Python built without zlib can still run it.
                archive.writestr(entry, members[name], zipfile.ZIP_STORED)
        os.fchmod(stream.fileno(), 0o755)


def _dependency_files() -> Iterator[tuple[str, bytes]]:
    for wheel in _wheels():
        with zipfile.ZipFile(wheel) as archive:
            for name in archive.namelist():
                # PyYAML and MarkupSafe work without their C extensions. Licences stay, in each .dist-info.
                if not name.endswith(("/", ".so")) and not _is_unused_lexer(name):
                    yield name, archive.read(name)


def _is_unused_lexer(name: str) -> bool:
    """rich needs Pygments to import, but we highlight nothing, and the lexers are half of the file."""
    return name.startswith("pygments/lexers/") and not name.endswith(("/__init__.py", "/_mapping.py"))


def _wheels() -> list[str]:
    pins = resources.read_text(REQUIREMENTS)
    folder = storage.cache_dir("zipapp", "wheels")
    hashes = re.findall(r"--hash=sha256:(\w+)", pins)
    paths = [os.path.join(folder, f"{digest}.whl") for digest in hashes]
    if not all(map(os.path.isfile, paths)):
        _download(pins, folder)
    return paths


def _download(pins: str, folder: str) -> None:
    with tempfile.TemporaryDirectory(prefix="doctor-") as scratch:
        requirements, wheels = os.path.join(scratch, "requirements.txt"), os.path.join(scratch, "wheels")
        storage.write_atomically(requirements, pins.encode())
        for_oldest = ["--python-version=3.7", "--abi=cp37m", "--platform=manylinux2014_x86_64"]
        download = ["download", "--no-deps", "--only-binary=:all:", *for_oldest, "-r", requirements]
        ran = process.run([*_pip(), *download, "-d", wheels], timeout=_DOWNLOAD_SECONDS)
        if not ran.ok:
            reason = redact((ran.stderr.strip().splitlines() or [ran.ending])[-1])
            raise InputError(
                tr("pip could not download the dependencies of doctor.pyz: {reason}", reason=reason)
            )
        for name in os.listdir(wheels):
            with open(os.path.join(wheels, name), "rb") as stream:
                content = stream.read()
            storage.write_atomically(f"{folder}/{hashlib.sha256(content).hexdigest()}.whl", content)


def _pip() -> list[str]:
    try:
        return [python_with_pip(), "-m", "pip"]
    except BuildFailure:
        raise InputError(tr("making doctor.pyz needs pip; run `python3 -m ensurepip`")) from None

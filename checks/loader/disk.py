"""Libraries that are on disk, though the loader does not look there or was never asked to load them."""

from __future__ import annotations

import os
import re
from typing import Iterable, Iterator, Sequence

from accel_doctor.checks.catalog.vendors import vendors
from accel_doctor.checks.core.keys import library_stem
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.ldso.model import Process
from accel_doctor.checks.ldso.search import CACHE, DEFAULT, LibraryCandidate, Loaded
from accel_doctor.checks.loader.roots import Package, Packages
from accel_doctor.checks.python.metadata import Distribution

ON_DISK = tr("on disk")
MAX_SUBFOLDERS, MAX_LIBRARIES = 200, 2000

_LIB = ("lib", "lib64", "libs")
_USUAL = (
    "usr/local/lib",
    "usr/local/lib64",
    "usr/local/*/lib*",
    "usr/lib/*",
    "usr/lib64/*",
    "opt/*/lib*",
    "opt/*/*/lib*",
)
_IN_SITE = ("*.libs", "*/lib", "*/libs", "*/.libs")
# These hold libraries to link against, which cannot run.
_STUBS = re.compile(r"/(stubs?|devlib)/")
_HOME_VARIABLE = re.compile(r"(_HOME|_ROOT|_PREFIX|_DIR|_HOME_PATH)\Z")


class LibrariesOnDisk:
    """`prefixes` and `finder` are those of the target's Python, if it has one."""

    def __init__(self, process: Process, prefixes: Sequence[str], finder: Packages | None) -> None:
        self._process, self._files = process, process.files
        self._prefixes, self._finder = prefixes, finder
        self._sites = finder.search_path if finder else ()
        self._shared = {*process.system.default_folders, *(f"{prefix}/lib" for prefix in prefixes)}
        self._elsewhere: list[str] | None = None

    def near(self, loaded: Loaded, package: Package | None) -> list[str]:
        """Libraries that were meant to go with an object: in its package, around it, or on its own paths."""
        folders = [loaded.origin, *(f"{loaded.origin}/{up}{name}" for up in ("", "../") for name in _LIB)]
        folders += [
            place.folder
            for place in self._process.search.places(loaded)
            if place.rule not in (CACHE, DEFAULT)
        ]
        present = dict.fromkeys(map(self._files.target.realpath, filter(self._files.is_dir, folders)))
        own = [
            path
            for folder in present
            if not self._is_shared(folder)
            for path in self._files.libraries_in(folder)
        ]
        return list(dict.fromkeys((*own, *(package.libraries if package else ()))))[:MAX_LIBRARIES]

    def frameworks(self) -> list[Package]:
        return self._finder.frameworks() if self._finder else []

    def deleted(self, name: str, asker: Loaded) -> tuple[str, Distribution] | None:
        """A library that a distribution put where the loader looks, and that is no longer there."""
        for place in self._process.search.places(asker) if "/" not in name else ():
            path = os.path.normpath(f"{place.folder}/{name}")
            installer = self._finder.installer_of(path) if self._finder and place.folder else None
            if installer and self._files.target.is_gone(path):
                return path, installer
        return None

    def built_upon(self, package: Package | None) -> list[str]:
        """The libraries of the frameworks, and of what a package requires."""
        others = (*self.frameworks(), *(package.closure() if package else ()))
        return [path for other in others for path in other.libraries][:MAX_LIBRARIES]

    def _is_shared(self, folder: str) -> bool:
        """Whether a folder holds the libraries of a whole system or environment."""
        return any(self._files.target.realpath(shared) == folder for shared in self._shared)

    def linkable(self, loaded: Loaded) -> list[str]:
        """Every library that the loader would find by name."""
        folders = dict.fromkeys(place.folder for place in self._process.search.places(loaded) if place.folder)
        return [path for folder in folders for path in self._files.libraries_in(folder)][:MAX_LIBRARIES]

    def copies(self, name: str, loaded: Loaded, package: Package | None) -> Iterator[LibraryCandidate]:
        """Loadable files of this name that the search does not come to, the likeliest first."""
        near = [path for path in self.near(loaded, package) if os.path.basename(path) == name]
        folders = (
            *self._subfolders(loaded.origin),
            *self._subfolders(f"{loaded.origin}/.."),
            *self._usual_folders(),
        )
        return self.loadable((*near, *(f"{folder}/{name}" for folder in folders)))

    def other_releases(self, name: str, loaded: Loaded) -> list[str]:
        """Files such as libfoo.so.2, when libfoo.so.1 is wanted."""
        stem, name = f"{library_stem(name)}.so", os.path.basename(name)
        paths = (path for path in self.linkable(loaded) if os.path.basename(path).startswith(stem))
        return [found.path for found in self.loadable(paths) if os.path.basename(found.path) != name]

    def loadable(self, paths: Iterable[str]) -> Iterator[LibraryCandidate]:
        """Each distinct file that this machine could load, under its folder's real path."""
        seen = set()
        for path in paths:
            if self._files.stat(path) and not _STUBS.search(path):
                found = self._process.search.examine(path, ON_DISK)
                if not found.flaw and found.elf not in seen:
                    seen.add(found.elf)
                    yield found._replace(path=self.tidy(path))

    def tidy(self, path: str) -> str:
        """A path without `..`, that keeps the name by which the loader knows the file."""
        folder, name = os.path.split(path)
        return os.path.join(self._files.target.realpath(folder), name) if "./" in path else path

    def _subfolders(self, folder: str) -> list[str]:
        paths = [f"{folder}/{name}" for name in self._files.listdir(folder) if ".so" not in name]
        return [folder, *paths[:MAX_SUBFOLDERS], *(f"{path}/lib" for path in paths[:MAX_SUBFOLDERS])]

    def _usual_folders(self) -> list[str]:
        if self._elsewhere is None:
            target = self._files.target
            sdk_variables = {name for vendor in vendors().values() for name in vendor.sdk.variables}
            homes = [
                value
                for name, value in target.env.items()
                if (name in sdk_variables or _HOME_VARIABLE.search(name)) and value[:1] == "/"
            ]
            configuration = ("/etc/ld.so.conf", *target.glob("/etc/ld.so.conf.d", "*.conf"))
            lines = (line for path in configuration for line in (target.read_text(path) or "").splitlines())
            self._elsewhere = [
                *(line.strip() for line in lines if line.startswith("/")),  # ldconfig may not have run since
                *(f"{prefix}/{name}" for prefix in (*self._prefixes, *homes) for name in _LIB),
                *(
                    folder
                    for site in self._sites
                    for pattern in (
                        *_IN_SITE,
                        *(at for it in vendors().values() for at in it.sdk.wheel_folders),
                    )
                    for folder in target.glob(site, pattern)
                ),
                *(
                    folder
                    for pattern in _USUAL
                    for folder in target.glob("/", pattern)
                    if target.is_dir(folder)
                ),
            ]
        return self._elsewhere

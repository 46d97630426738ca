"""What each stage runs, and with which files. Nothing here runs anything."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, replace
from typing import Iterable, Iterator, Sequence

from accel_doctor.builders.inputs.gathered import Inputs, Sources
from accel_doctor.builders.inputs.store import File
from accel_doctor.builders.matrix.model import CHECKOUT, Cell, Component
from accel_doctor.builders.pipeline import shell
from accel_doctor.builders.runners.interface import PackedTree, Task
from accel_doctor.builders.scripts import exports, image_scripts, script, subshell
from accel_doctor.checks.catalog.backends import backend_names
from accel_doctor.checks.core import resources
from accel_doctor.checks.core.messages import TEMPLATES_VARIABLE
from accel_doctor.checks.core.steps import join, quote
from accel_doctor.checks.devices.container import CardAccess

REPORT = "report"  # a stage that runs the doctor leaves its JSON in out/report*.json
_HERE = 'cd "$DOCTOR_WORK"'
_INSTALL = '"$DOCTOR_PYTHON" "$DOCTOR_WORK/scripts/install.py"'
_DOCTOR = '"$DOCTOR_PYTHON" "$DOCTOR_WORK/doctor.pyz"'
_TOOLS = ("cc", "c++", "ld", "cmake", "make", "ninja", "python")


@dataclass(frozen=True)
class Recipe:
    """`contained` is false on the local runner, where the host stands in for the base and its SDK.

    A `clean` build uses neither ccache nor an earlier build tree.
    """

    cell: Cell
    inputs: Inputs
    contained: bool = True
    network: bool = True
    clean: bool = False
    epoch: str = ""
    debug: bool = False

    def sdk(self) -> Task | None:
        """An SDK has gigabytes, so it gets a layer of its own, beneath the framework's."""
        installers = self.cell.base.installers
        if not (installers and self.contained):
            return None
        names = [
            f"installers/{n}/{posixpath.basename(each.file.location.partition('?')[0])}"
            for n, each in enumerate(installers)
        ]
        run = script(
            "bash scripts/packages.sh install-files ./run",
            *(
                f'export DOCTOR_INSTALLER="$DOCTOR_WORK"/{quote(name)}\n{subshell(each.run)}'
                for name, each in zip(names, installers)
            ),
        )
        # Cells that differ only in values which the installers do not read share the layer.
        used = {name: value for name, value in self.cell.variables.items() if re.search(rf"{name}\b", run)}
        setup = script(exports(self.cell.environment.variables), exports(used), _HERE)
        files = {
            **self._packages("run"),
            **{name: file.path for name, file in zip(names, self.inputs.installers)},
        }
        return Task(self.cell.name, "sdk", run, setup, files, image_scripts("packages.sh"))

    def system(self) -> Task:
        own_packages = self.contained and not self.sdk()
        python = quote(self.cell.base.python if self.contained else self.inputs.base.name or "python3")
        run = script(
            "bash scripts/packages.sh install-files ./run" if own_packages else "",
            f'bash scripts/environment.sh {python} "$DOCTOR_PREFIX"'
            + " --system-site-packages" * self.contained,
            f'"$DOCTOR_PYTHON" describe.py {quote(self.cell.python)} >out/environment' * self.contained,
            f"{_INSTALL} wheels",
        )
        files = {**(self._packages("run") if own_packages else {}), **_placed("wheels", self.inputs.wheels)}
        texts = image_scripts("packages.sh", "environment.sh", "install.py")
        texts["describe.py"] = resources.read_text("builders/pipeline/inside/describe.py")
        return Task(self.cell.name, "system", run, self._image_setup(), files, texts)

    def toolchain(self) -> Task | None:
        """None where the system image will do."""
        with_packages = self.contained and (self.cell.build_packages or self._packages("build"))
        if not (
            with_packages or self.inputs.build_wheels or any(part.requires for part in self.cell.compiled)
        ):
            return None
        run = script(
            "bash scripts/packages.sh install-files ./build" if with_packages else "", f"{_INSTALL} wheels"
        )
        files = {**self._packages("build"), **_placed("wheels", self.inputs.build_wheels)}
        return Task(
            self.cell.name,
            "toolchain",
            run,
            self._image_setup(),
            files,
            image_scripts("packages.sh", "install.py"),
        )

    def preflight(self, jobs: int = 1) -> Task:
        parts = [part for part in self.cell.compiled if part.source]
        run = script(
            f"for tool in {join(_TOOLS)}; do",
            '    echo "$tool $("$tool" --version 2>/dev/null | head -n 1)"',
            "done >out/tools",
            (self._check(part, whole=part is parts[0]) for part in parts),
        )
        setup = self.setup(self.without_driver(), exports(self.cell.variables), shell.compiling(jobs))
        trees = tuple(tree for part in parts for tree in self.trees(part, part.role))
        return Task(self.cell.name, "preflight", run, setup, self._doctor(), trees=trees)

    def compiling_against(self, part: Component, artifacts: Sequence[File]) -> Task:
        """A layer of the toolchain, in which later components find this one installed."""
        return replace(self.installed(artifacts), stage=f"with-{part.role}", compiles=True)

    def installed(self, earlier: Sequence[File]) -> Task:
        """A layer for all but the last compiled component, so that no copy of their wheels is kept."""
        files = _placed("artifacts", earlier)
        return Task(
            self.cell.name,
            "installed",
            f"{_INSTALL} artifacts\n",
            self._image_setup(),
            files,
            image_scripts("install.py"),
        )

    def audit(self, artifacts: Sequence[File], libraries: Sequence[str] = ()) -> Task:
        """In an image with no compilers, so that it fails on a library which only the toolchain has."""
        setup = self.setup(self.without_driver(), f'{_INSTALL} "$DOCTOR_WORK/artifacts" || return')
        libs = "".join(f' --lib "$DOCTOR_PREFIX"/{quote(path)}' for path in libraries)
        check = f"check --for build{self._backend()} --no-cache"
        run = script(
            _doctor_run(f"{check} --static --only loader --only sdk{libs}"),
            # Only a real import shows whether a function that binds lazily is called while loading.
            f"""if grep -q '"lazy": true' out/{REPORT}.json; then""",
            _doctor_run(f"{check} --only imports", f"{REPORT}-imports"),
            "fi",
        )
        files = {**self._doctor(), **_placed("artifacts", artifacts)}
        return Task(self.cell.name, "audit", run, setup, files, image_scripts("install.py"))

    def runtime(self, artifacts: Sequence[File]) -> Task:
        smoke = script(
            "#!/usr/bin/env bash",
            'export DOCTOR_PREFIX="$(cd "${0%/*}/.." && pwd)"',
            shell.stack_environment(self.cell.without_credentials(except_for=self.cell.smoke.scripts)),
            self._smoke_variables(),
            "set -e -o pipefail",
            self._before_smoke(),
            self.cell.smoke.run or f'exec {self._doctor_smoke()} "$@"',
        )
        texts = {**image_scripts("install.py", "runtime.sh"), "smoke.sh": smoke}
        files = {**self._doctor(), **_placed("artifacts", artifacts)}
        return Task(self.cell.name, "runtime", "bash scripts/runtime.sh\n", self._image_setup(), files, texts)

    def smoke(self, card: CardAccess | None = None) -> Task:
        run = self.cell.smoke.run or _reporting(self._doctor_smoke(), REPORT)
        return Task(
            self.cell.name,
            "smoke",
            script(self._before_smoke(), run),
            self.setup(self._smoke_variables()),
            self.cell.smoke.files,
            card=card,
        )

    def setup(self, *parts: str | Iterable[str], folder: str = '"$DOCTOR_WORK"') -> str:
        return script(shell.stack_environment(self.cell), *parts, f"cd {folder}")

    def _image_setup(self) -> str:
        """The setup of a stage that becomes an image, which keeps its variables."""
        return script(shell.stack_environment(self.cell.without_credentials()), _HERE)

    def _before_smoke(self) -> str:
        """Its output goes to standard error, since a report may follow on standard output."""
        return self.cell.smoke.before and f"{subshell(self.cell.smoke.before)} >&2"

    def _smoke_variables(self) -> Iterator[str]:
        """They stay in the runtime image, which is handed on."""
        return exports(self.cell.without_credentials(except_for=self.cell.smoke.scripts).variables)

    def without_driver(self) -> Iterator[str]:
        return shell.without_driver(self.cell, self.contained)

    def _packages(self, part: str) -> dict[str, str]:
        return {file.name: file.path for file in self.inputs.packages if file.name.startswith(f"{part}/")}

    def _doctor(self) -> dict[str, str]:
        return {"doctor.pyz": self.inputs.doctor[0].path} if self.inputs.doctor else {}

    def sources(self, part: Component) -> Sources:
        return self.inputs.sources.get(part.role, Sources())

    def trees(self, part: Component, folder: str) -> Iterator[PackedTree]:
        sources = self.sources(part)
        yield from (PackedTree(folder, file.path, sources.has_top) for file in sources.tree)
        for download, file in sources.downloads:
            if download.unpack or download.ref:
                place = f"{folder}/{download.into}" if download.into else f"downloads/{download.name}"
                yield PackedTree(posixpath.normpath(place), file.path, not download.ref)

    def _backend(self) -> str:
        return f" --backend {self.cell.backend}" if self.cell.backend in backend_names() else ""

    def _check(self, part: Component, whole: bool) -> str:
        assert part.source
        options = "" if whole else " --only source --only toolchain"
        # A checkout was judged on the host, where its git data is. And a stack may leave submodules out.
        if part.source.kind == CHECKOUT or part.source.submodules is not None:
            options += " --skip source.submodules --skip source.files"
        if not any(each.needs_sdk for each in self.cell.compiled):
            options += " --skip sdk --skip loader --skip imports --skip tls" * whole
        if self.cell.pip.layered:  # its unmet requirements are meant, and the manifest lists them
            options += " --skip python.packages" * whole
        check = f'check --for build{self._backend()} --no-cache --source "$PWD/{part.role}"{options}'
        return subshell(script(exports(part.env), _doctor_run(check, f"{REPORT}-{part.role}")))

    def _doctor_smoke(self) -> str:
        smoke = self.cell.smoke
        framework = ("--framework", smoke.framework) if smoke.framework else ()
        device = ("--device", smoke.device) if smoke.device else ()
        return join(("doctor", "smoke", *framework, *device, *smoke.arguments))


def _doctor_run(arguments: str, report: str = REPORT) -> str:
    """The report decides, not the exit status: a check of ours that crashes must not stop a build."""
    return f"{_reporting(f'{_DOCTOR} {arguments}', report)} || test -s out/{report}.json"


def _reporting(command: str, report: str) -> str:
    """The report is the same in every language, so that a change of language leaves the stage cached."""
    return f"{TEMPLATES_VARIABLE}=1 {command} --format json >out/{report}.json"


def _placed(folder: str, files: Iterable[File]) -> dict[str, str]:
    return {f"{folder}/{file.name}": file.path for file in files}

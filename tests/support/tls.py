"""Libraries with thread-local storage, the loaders to try them on, and real aarch64 wheels."""

import os
import platform
import shlex
import subprocess
import sys

from accel_doctor.checks.core.context import Context
from accel_doctor.checks.core.findings import INFO
from accel_doctor.checks.core.options import Options
from accel_doctor.checks.core.target import Target
from accel_doctor.checks.imports.session import run_session
from tests.support.environments import cached
from tests.support.examine import report_of
from tests.support.libraries import bare_python, calling, defining, extension, install, library, run_python
from tests.support.tiers import need

DRIVER = """
#include <dlfcn.h>
#include <stdio.h>
int main(int count, char **paths) {
  for (int at = 1; at < count; at++)
    if (!dlopen(paths[at], RTLD_NOW)) return puts(dlerror()), 1;
  return 0;
}
"""
WHEELS = [
    "scikit-learn==1.3.2",
    "scipy==1.11.4",
    "numpy==1.26.4",
    "joblib",
    "threadpoolctl",
    "cloudpickle",
    "pyarrow==16.1.0",
    "tokenizers==1.0.0",
    "pydantic-core==2.50.5",
    "typing-extensions",
    "cryptography==51.0.1",
    "cffi==2.1.1",
    "safetensors==0.8.0",
    "rpds_py==2026.9.1",
    "pillow==12.2.0",
]


def _foreign_conda(prefix, subdir, *packages):
    create = [
        need("micromamba"),
        "create",
        "-y",
        "-q",
        "--override-channels",
        "-c",
        "conda-forge",
        "--no-pyc",
    ]
    env = {**os.environ, "CONDA_OVERRIDE_GLIBC": "2.17"}
    subprocess.run([*create, "--platform", subdir, "-p", prefix, *packages], check=True, env=env)


def old_aarch64_sysroot():
    """glibc 2.17 for aarch64."""
    package = "sysroot_linux-aarch64=2.17"
    prefix = cached("glibc-2.17-aarch64", package, lambda at: _foreign_conda(at, "linux-aarch64", package))
    return prefix / "aarch64-conda-linux-gnu/sysroot"


def old_x86_64_sysroot():
    """glibc 2.12, which has the DTV form of the error."""
    package = "sysroot_linux-64=2.12"
    prefix = cached("glibc-2.12-x86_64", package, lambda at: _foreign_conda(at, "linux-64", package))
    return prefix / "x86_64-conda-linux-gnu/sysroot"


def aarch64_wheels():
    """A folder with an aarch64 Python in `env`, and real wheels in `site`."""

    def make(folder):
        _foreign_conda(folder / "env", "linux-aarch64", "python=3.11", "sysroot_linux-aarch64=2.17")
        download = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--only-binary=:all:"]
        foreign = ["--python-version", "3.11", "--platform", "manylinux2014_aarch64"]
        subprocess.run([*download, *foreign, "--target", folder / "site", *WHEELS], check=True)
        # Compiling under qemu is slow. Some test data in the library is not valid Python.
        subprocess.run(
            [sys.executable, "-m", "compileall", "-qq", folder / "env/lib/python3.11"], check=False
        )

    return cached("aarch64-wheels", WHEELS, make)


FORCED, OPTIONAL, DYNAMIC = "forced", "optional", "dynamic"
_DIALECTS = {"x86_64": ("gnu2", "gnu"), "aarch64": ("desc", "trad")}


def block(size, align=1, name="block", exported=False):
    """C source with one TLS block."""
    declared = (
        f"{'' if exported else 'static '}__thread char {name}[{size}] __attribute__((aligned({align})));"
    )
    return f"{declared}\nchar *touch_{name}(void) {{ return {name}; }}\n"


def user_of(name):
    return f"extern __thread char {name}[];\nchar *use_{name}(void) {{ return {name}; }}\n"


def flags(kind, arch=None):
    """Optimising for size keeps gcc from raising the alignment of an array."""
    descriptors, traditional = _DIALECTS[arch or platform.machine()]
    access = {
        FORCED: "-ftls-model=initial-exec",
        OPTIONAL: f"-mtls-dialect={descriptors}",
        DYNAMIC: f"-mtls-dialect={traditional}",
    }
    return access[kind], "-Os", "-nostdlib"


def package(site, name, kind, size, align=1, init="from . import _native\n", extra=""):
    """An installed package whose extension module needs `lib<name>.so`, which has the block."""
    folder = site / name
    holder = library(folder / f"lib{name}.so", block(size, align), *flags(kind))
    extension(folder / "_native.so", extra, "-nostdlib", needs=[holder], runpath="$ORIGIN")
    install(site, name, init)
    return holder


def two_libstdcxx(folder):
    """A Python whose packages `wants_old` and `wants_new` each bring a copy. `wants_both` imports them."""
    python, site = bare_python(folder)
    old = "GLIBCXX_3.4 { global: old; };"
    for name, script in {"old": old, "new": old + "GLIBCXX_3.4.99 { global: new; } GLIBCXX_3.4;"}.items():
        copy = library(site / f"wants_{name}/libstdc++.so.6", defining("old", "new"), versions=script)
        extension(site / f"wants_{name}/_native.so", calling(name), needs=[copy], runpath="$ORIGIN")
        install(site, f"wants_{name}", "from . import _native")
    install(site, "wants_both", "import wants_old, wants_new")
    return python


def examine(
    python=None, imports=None, env=None, target=None, only=("imports", "tls"), program=None, **options
):
    """The report of these checks, made in this process, with only these variables."""
    target = target or Target({name: str(value) for name, value in (env or {}).items()})
    options["libs"] = tuple(map(str, options.get("libs", ())))
    chosen = Options(python=python and str(python), imports=imports and tuple(imports.split(",")), **options)
    return report_of(only, Context(target, chosen), program)


def measured_room(python, imports, env=None):
    """The bytes of static TLS that the importing child finds free after these imports."""
    target = Target({name: str(value) for name, value in {"PATH": os.defpath, **(env or {})}.items()})
    session = run_session(Context(target, Options(python=str(python))), imports.split(","))
    assert session.ok, session.process.output
    return session.free_at_end


def assert_takes_exactly(size, python, imports, folder, env=None, arch=None):
    """After these imports, the real loader accepts a compiled block of this size, and no larger one."""
    compiler = arch and f"{arch}-linux-gnu-gcc"
    for tried in filter(None, (size, size + 1)):
        path = library(folder / f"{tried}.so", block(tried), *flags(FORCED, arch), compiler=compiler)
        error = run_python(python, f"import {imports}, _ctypes; _ctypes.dlopen({str(path)!r}, 2)", env)
        assert "static TLS block" in error if tried > size else not error


def alarms(report):
    return [finding for finding in report.findings if finding.severity != INFO]


def alarm(report):
    """The report's one error or warning."""
    found = alarms(report)
    assert len(found) == 1, found or report.checks
    return found[0]


def wrapper(path, *command):
    """A script that runs a command with its own arguments added."""
    path.write_text(f'#!/bin/sh\nexec {" ".join(shlex.quote(str(word)) for word in command)} "$@"\n')
    path.chmod(0o755)
    return path


def build_driver(path, compiler, *options):
    """A program that opens each of its arguments in turn, and prints the first error."""
    command = [need(compiler), *options, "-xc", "-", "-o", path, "-ldl"]
    subprocess.run(command, input=DRIVER.encode(), check=True)
    return path

"""The product works with no checkout: from a wheel, a git URL, a downloaded zip, and as one file."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from accel_doctor.checks.core import resources
from tests.support import environments, tls
from tests.support.cli import doctor
from tests.support.examine import write_files
from tests.support.repositories import commit, git
from tests.support.tiers import CHECKOUT, need

pytestmark = pytest.mark.full
LISTING = "from accel_doctor.checks.core import resources; print(*resources.files(), sep='\\n')"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository, so that changes not yet committed are tested too."""
    folder = tmp_path_factory.mktemp("install") / "project"
    litter = (".git", ".venv*", "*_cache", ".hypothesis", "__pycache__", "*.egg-info", "build", "doctor-out")
    shutil.copytree(CHECKOUT, folder, symlinks=True, ignore=shutil.ignore_patterns(*litter))
    git(folder, "init", "-q")
    commit(folder)
    return folder


def works(command, folder, **options):
    def report(*arguments):
        ran = subprocess.run(
            [*command, *arguments, "--format", "json"], cwd=folder, capture_output=True, **options
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return json.loads(ran.stdout)

    assert "crash" not in {check["status"] for check in report("check", "--imports", "ssl")["checks"]}
    assert report("build", "--backend", "hostdev", "--dry-run")["cells"][0]["status"] == "planned"


@pytest.mark.parametrize("route", ["wheel", "git", "zip"])
def test_pip_installs_the_whole_product(repository, tmp_path, route):
    requirement = f"git+file://{repository}"
    if route == "wheel":
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, repository], check=True
        )
        (requirement,) = tmp_path.glob("*.whl")
    if route == "zip":
        requirement = tmp_path / "project.zip"
        git(repository, "archive", "--format=zip", "--prefix=project/", "-o", requirement, "HEAD")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    python = tmp_path / "env/bin/python"
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "-q", requirement], check=True
    )
    assert subprocess.check_output([python, "-c", LISTING], text=True).splitlines() == resources.files()
    works([tmp_path / "env/bin/doctor"], tmp_path)


def test_the_zipapp_runs_on_a_bare_python_3_7(tmp_path):
    assert doctor("bundle", "-o", tmp_path / "doctor.pyz").status == 0
    bare = [environments.conda_python("3.7"), "-I", "-S", tmp_path / "doctor.pyz"]
    works(bare, tmp_path, env={**os.environ, "HOME": "/proc/none", "DOCTOR_CACHE_DIR": "/proc/none"})
    subprocess.run([*bare, "bundle", "-o", tmp_path / "copy.pyz"], check=True)
    assert (tmp_path / "copy.pyz").read_bytes() == (tmp_path / "doctor.pyz").read_bytes()


def test_a_thread_of_the_zipapp_waits_for_a_module_that_another_is_importing(tmp_path):
    assert doctor("bundle", "-o", tmp_path / "doctor.pyz").status == 0
    racing = (
        "import threading\n"
        "def use():\n    from slow import done\n"
        "def main():\n    threading.Thread(target=use).start(); use()\n"
    )
    with zipfile.ZipFile(tmp_path / "doctor.pyz") as real, zipfile.ZipFile(tmp_path / "race.pyz", "w") as app:
        app.writestr("__main__.py", real.read("__main__.py").replace(b"accel_doctor.doctor.cli", b"racing"))
        app.writestr("racing.py", racing)
        app.writestr("slow.py", "import time; time.sleep(0.5); done = True")
    ran = subprocess.run([environments.conda_python("3.7"), tmp_path / "race.pyz"], capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")


@pytest.mark.skipif(sys.version_info < (3, 8), reason="audit hooks came with Python 3.8")
def test_the_zipapp_compiles_each_module_once(tmp_path):
    app = tmp_path / "doctor.pyz"
    assert doctor("bundle", "-o", app).status == 0
    watching = (
        "import runpy, sys\n"
        "sys.addaudithook(lambda event, said: event == 'compile' and print(said[1], file=sys.stderr))\n"
        "sys.argv[1:] = ['--help']\n"
        f"runpy.run_path({str(app)!r}, run_name='__main__')"
    )
    ran = subprocess.run([sys.executable, "-I", "-S", "-c", watching], capture_output=True, text=True)
    compiled = [path for path in ran.stderr.splitlines() if path.startswith(f"{app}/accel_doctor/")]
    assert f"{app}/accel_doctor/doctor/cli.py" in compiled and len(compiled) == len(set(compiled))


def test_the_zipapp_examines_a_shell_in_which_no_python_starts(tmp_path):
    assert doctor("bundle", "-o", tmp_path / "doctor.pyz").status == 0
    command = [sys.executable, "-E", tmp_path / "doctor.pyz", "check", "--python", sys.executable]
    ran = subprocess.run(
        command, env={**os.environ, "PYTHONHOME": "/nowhere"}, capture_output=True, text=True
    )
    assert ran.returncode == 1 and "unset PYTHONHOME" in ran.stdout, ran


def test_the_script_sets_itself_up_in_a_shell_in_which_no_python_starts(repository, tmp_path):
    env = {**os.environ, "PYTHONHOME": "/nowhere", "PYTHON": sys.executable, "VENV": str(tmp_path / "venv")}
    command = [repository / "scripts/doctor", "check", "--python", sys.executable]
    ran = subprocess.run(command, env=env, capture_output=True, text=True)
    assert ran.returncode == 1 and "unset PYTHONHOME" in ran.stdout, ran


def test_the_script_starts_through_a_link_after_a_move_and_under_a_foreign_path(repository, tmp_path):
    def starts(script, **variables):
        env = {**os.environ, "PYTHON": sys.executable, "VENV": "", **variables}
        ran = subprocess.run([script, "check", "--only", "system"], env=env, capture_output=True, text=True)
        assert ran.returncode == 0 and "system" in ran.stdout, ran

    git(tmp_path, "clone", "-q", repository, "first")
    (tmp_path / "link").symlink_to(tmp_path / "first/scripts/doctor")
    starts(tmp_path / "link")
    starts(
        tmp_path / "link", PYTHONPATH=write_files(tmp_path / "foreign", {"platform.py": "", "click.py": ""})
    )
    (tmp_path / "first").rename(tmp_path / "second")
    starts(tmp_path / "second/scripts/doctor")


@pytest.mark.slow
def test_the_zipapp_runs_on_aarch64(tmp_path):
    prefix = tls.aarch64_wheels() / "env"
    assert doctor("bundle", "-o", tmp_path / "doctor.pyz").status == 0
    qemu = [need("qemu-aarch64-static"), "-L", prefix / "aarch64-conda-linux-gnu/sysroot"]
    python = [*qemu, "-E", f"LD_LIBRARY_PATH={prefix}/lib", prefix / "bin/python3.11"]
    arguments = ["check", "--only", "system,python,sdk", "--static", "--python", prefix, "--format", "json"]
    report = json.loads(subprocess.check_output([*python, tmp_path / "doctor.pyz", *arguments]))
    assert report["facts"]["versions"]["arch"] == "aarch64"
    assert {check["status"] for check in report["checks"]} == {"pass"}

"""`doctor setup --apply`, with a real pip, on a made-up framework that lies outside the package."""

import subprocess
import sys

import pytest

from tests.support.builds import wheel
from tests.support.cli import doctor
from tests.support.examine import write_files

pytestmark = pytest.mark.full

HOME = {
    "framework.yaml": "{version: 1, name: toy, title: Toy, source: made up, distributions: [toy]}",
    "compat.yaml": "components: {toy: {kind: framework}}\nreleases: {toy: [{versions: [1.0.0, 2.0.0]}]}",
}


@pytest.fixture
def setup(tmp_path):
    for version in ("1.0.0", "2.0.0", "3.0.0"):
        wheel(tmp_path / "wheels", "toy", version)
    env = {
        "DOCTOR_PLUGINS": write_files(tmp_path / "toy_home", HOME),
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": tmp_path / "wheels",
        "PIP_TARGET": tmp_path / "elsewhere",
    }
    arguments = ("--backend", "cpu", "--apply", "--format", "json")
    return lambda *more, **options: doctor("setup", *arguments, *more, env=env, cwd=tmp_path, **options)


def version_in(folder):
    return subprocess.check_output(
        [folder / "bin/python", "-c", "import toy; print(toy.VERSION)"], text=True
    ).strip()


def test_it_asks_then_makes_an_environment_and_then_changes_that_one(setup, tmp_path):
    refused = setup("toy", input="n\n")
    assert (refused.status, (tmp_path / "doctor-env").exists()) == (1, False)
    assert "pip install toy==2.0.0" in refused.err

    made = setup("toy", input="y\n")
    assert (made.status, version_in(tmp_path / "doctor-env")) == (0, "2.0.0"), made
    assert "imports" in [check["id"] for check in made.json["checks"] if check["status"] == "pass"]

    again = setup("toy=1.0", "--yes")
    assert ([each["command"].split()[-1] for each in again.json["applied"]], again.status) == (
        ["toy==1.0.0"],
        0,
    )
    assert version_in(tmp_path / "doctor-env") == "1.0.0"
    assert not (tmp_path / "elsewhere").exists()


def test_it_ends_with_the_line_that_activates_the_environment(setup, tmp_path):
    assert f"\nsource {tmp_path}/doctor-env/bin/activate\n" in setup("toy", "--yes", "--format", "text").out


def test_a_named_environment_is_used_and_a_failure_is_told(setup, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "my env"], check=True)
    assert setup("toy", "--yes", "--python", tmp_path / "my env").status == 0
    assert (version_in(tmp_path / "my env"), (tmp_path / "doctor-env").exists()) == ("2.0.0", False)

    next((tmp_path / "wheels").glob("toy-1*")).unlink()
    failed = setup("toy=1.0.0", "--yes", "--python", tmp_path / "my env")
    assert (failed.status, failed.json["applied"]) == (1, [])
    assert "No matching distribution found for toy==1.0.0" in failed.out


def test_nothing_is_installed_where_a_wheel_must_be_built(tmp_path):
    result = doctor("setup", "vllm-ascend", "--have", "chip=a3", "--apply", "--yes", cwd=tmp_path)
    assert (result.status, "Nothing was installed" in result.out, list(tmp_path.iterdir())) == (1, True, [])

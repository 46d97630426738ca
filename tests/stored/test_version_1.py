"""What release 5c02e6c wrote, read or named still works. Never write the files in version-1/ again.

The snapshot is opened in tests/checks/snapshot/test_replay.py.
"""

import json
import os
import shutil
from pathlib import Path

import click
import jsonschema
import pytest

from accel_doctor.checks import selection
from accel_doctor.checks.core import resources
from accel_doctor.checks.core.findings import CAUSES
from accel_doctor.doctor import cli
from tests.support import environments
from tests.support.builds import cell_of
from tests.support.cli import check, doctor
from tests.support.repositories import commit, git

STORED = Path(__file__).parent / "version-1"
MATRIX = ["--matrix", STORED / "matrix.yaml", "--stack", "tiny"]


def stored(name):
    return json.loads((STORED / name).read_text())


def fields(data, at=""):
    """The path of every field, with a list's entries taken together."""
    if isinstance(data, list):
        return {path for entry in data for path in fields(entry, at)}
    if isinstance(data, dict):
        return {at}.union(*(fields(value, f"{at}/{key}") for key, value in data.items()))
    return {at}


def test_commands_flags_check_ids_and_causes_remain():
    released = stored("interface.json")
    for name, flags in released["commands"].items():
        command = cli.doctor
        for word in name.split():
            command = command.get_command(click.Context(command), word)
        assert set(flags.split()) <= {flag for parameter in command.params for flag in parameter.opts}, name
    assert set(released["checks"].split()) <= {each.id for each in selection.select()}
    assert set(released["causes"].split()) <= set(CAUSES)


def test_cell_names_remain():
    names = {cell["name"] for cell in doctor("matrix", "list", "--format", "json").json["cells"]}
    assert set((STORED / "cells.txt").read_text().split()) - names == set()


@pytest.mark.parametrize("name", ["report.json", "smoke-report.json"])
def test_a_report_follows_the_schema(name):
    jsonschema.validate(stored(name), json.loads(resources.read_text("doctor/report.schema.json")))


def test_the_fields_of_a_report_remain():
    result = check("--only", "python,imports", "--imports", "absent_module")
    assert fields(stored("report.json")) - fields(result.json) == set(), result


def test_compatibility_rows_are_read():
    shown = doctor("compat", "cann=8.0.RC3", "--compat", STORED / "compat.yaml").out
    assert "site-trainer >=4.40,<4.46" in shown


def test_a_matrix_and_a_pod_spec_are_read(tmp_path):
    pods = ["--runner", "kubernetes", "--registry", "r.invalid", "--pod-spec", STORED / "pods.yaml"]
    options = ["--set", "base.image=unused:1", "--dry-run", "--format", "json"]
    result = doctor("build", *MATRIX, *pods, *options, env={"KUBECONFIG": tmp_path / "none"})
    assert cell_of(result)["status"] == "planned"
    assert "site-registry" in result.out and "60Gi" in result.out


@pytest.mark.full
@pytest.mark.skipif(os.uname().machine != "x86_64", reason="the lock is for x86_64")
def test_a_lock_still_builds_and_the_manifest_keeps_its_fields(tmp_path, monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_DATE", "1700000000 +0000")
    source = tmp_path / "tiny.git"
    git(tmp_path, "init", "-q", "-b", "main", source)
    commit(source, {"tiny.c": "int answer(void) { return ANSWER; }\n"})
    commit(source, {"tiny.c": "#error the branch has moved on since the lock\n"})
    git(tmp_path, "config", "-f", "gitconfig", f"url.{tmp_path}/.insteadOf", "https://example.invalid/")
    manifest = tmp_path / "tiny-x86_64/manifest.json"
    manifest.parent.mkdir()
    shutil.copy(STORED / "manifest.json", manifest)

    options = ["--runner", "local", "--locked", "--out", tmp_path, "--format", "json"]
    result = doctor("build", *MATRIX, *options, env={"GIT_CONFIG_GLOBAL": tmp_path / "gitconfig"})
    assert cell_of(result)["status"] == "passed", result
    assert fields(stored("manifest.json")) - fields(json.loads(manifest.read_text())) == set()


@pytest.mark.full
def test_a_baseline_and_contracts_are_read_by_smoke():
    files = ["--baseline", STORED / "smoke-report.json", "--contracts", STORED / "contracts.yaml"]
    chosen = ["--op", "relu,matmul", "--only", "operators,contracts"]
    result = doctor("smoke", "--python", environments.torch(), *chosen, *files, "--format", "json")
    (missing,) = result.findings()
    assert missing["cause"] == "api-drift" and "site_fused_attention" in missing["summary"]
    assert {each["id"]: each["status"] for each in result.json["checks"]}["baseline"] == "pass"
    assert fields(stored("smoke-report.json")["smoke"]["operators"]) <= fields(
        result.json["smoke"]["operators"]
    )

"""What the user is told about live hosts. Their ssh is a stand-in that runs the command here."""

import os

import pytest

from accel_doctor.checks.cluster.collectives import untested_cards
from accel_doctor.checks.cluster.job import JobPlan, JobRequest
from accel_doctor.checks.cluster.profile import HostProfile
from accel_doctor.checks.core.report import Report
from tests.support.cli import doctor
from tests.support.examine import write_files


@pytest.fixture
def cluster(tmp_path):
    write_files(tmp_path, {"ssh": '#!/bin/sh\nfor last; do :; done\nexec sh -c "$last"\n', "hosts": "h1\n"})
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    return lambda *more: doctor("cluster", "--hosts", tmp_path / "hosts", *more, env=env)


@pytest.mark.parametrize(
    ("line", "said"), [("source /absent.sh", "/absent.sh"), ("false", "printed nothing")]
)
def test_a_line_of_before_that_fails_is_blamed_and_python_is_not(cluster, line, said):
    (finding,) = cluster("--before", line, "--format", "json").findings()
    assert (finding["cause"], finding["summary"]) == ("unknown", "h1: the line of --before fails on the host")
    assert said in finding["evidence"][0] and line in str(finding["fix"])


def test_a_missing_python_is_not_blamed_on_the_line_of_before(cluster):
    (finding,) = cluster("--before", "true", "--python", "/absent", "--format", "json").findings()
    assert "--python" in str(finding["fix"])


def test_progress_is_translated(cluster):
    result = cluster("--before", "false", "--lang", "zh")
    assert result.err.startswith("h1  连接：") and "h1：" in result.out


@pytest.mark.parametrize(
    ("ran_on", "asked", "cards", "is_warned"),
    [("cpu", None, 8, True), ("cpu", "cpu", 8, False), ("cpu", None, 0, False), ("npu", None, 8, False)],
)
def test_an_all_reduce_that_left_the_cards_out_says_so(ran_on, asked, cards, is_warned):
    profiles = dict.fromkeys(("h1", "h2"), HostProfile(Report("check"), cards={"npu": cards}))
    found = untested_cards(JobPlan("torch", ran_on, 1, {}), JobRequest(backend=asked), profiles)
    assert [(each.severity, each.data["hosts"]) for each in found] == [("warning", ["h1", "h2"])] * is_warned

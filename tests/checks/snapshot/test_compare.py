from accel_doctor.checks import selection
from accel_doctor.checks.snapshot.compare import compare
from tests.support.snapshots import opened, save
from tests.support.vendors import Machine


def difference(good, bad, *only):
    sides = opened(save(good.context())[0]), opened(save(bad.context(), *only)[0])
    return compare(selection.select(), *sides)


def names(report):
    return [entry["name"] for entry in report.extra["differences"]]


def test_equal_machines_have_no_differences(tmp_path):
    report = difference(*(Machine(tmp_path / name).ascend().torch_npu() for name in "ab"))
    assert [finding.summary for finding in report.findings] == ["no differences"]
    assert report.exit_status() == 0


def test_the_stack_is_ranked_above_bystanders(tmp_path):
    good = Machine(tmp_path / "good").package("aiohttp", "3.8.0").package("numpy", "1.26.4").ascend("8.0.RC3")
    bad = Machine(tmp_path / "bad").package("aiohttp", "4.0.0").package("numpy", "2.0.1").ascend("8.0.RC2")
    report = difference(good, bad.package("black"))
    assert names(report) == ["cann", "kernels", "numpy", "aiohttp", "black"]
    assert "cann: 8.0.RC3 -> 8.0.RC2" in [finding.summary for finding in report.findings]


def test_a_fault_of_the_bad_machine_alone_comes_first(tmp_path):
    good, bad = (Machine(tmp_path / name).ascend().torch_npu() for name in "ab")
    del bad.env["LD_LIBRARY_PATH"]
    report = difference(good, bad)
    assert (report.findings[0].cause, report.exit_status(), names(report)) == (
        "sdk-env",
        1,
        ["LD_LIBRARY_PATH"],
    )
    assert difference(bad, bad).exit_status() == difference(bad, good).exit_status() == 0


def test_a_change_of_order_is_told_from_a_change_of_entries(tmp_path):
    good, bad = Machine(tmp_path), Machine(tmp_path)
    good.env.update(LD_LIBRARY_PATH="/a:/b", PYTHONPATH="/a:/b")
    bad.env.update(LD_LIBRARY_PATH="/b:/a", PYTHONPATH="/a:/c")
    order, entries = difference(good, bad).findings
    assert "another order" in order.summary and entries.evidence == ("only good: /b", "only bad: /c")


def test_a_repeated_entry_is_not_called_another_order(tmp_path):
    good, bad = Machine(tmp_path), Machine(tmp_path)
    good.env.update(LD_LIBRARY_PATH="/a:/b")
    bad.env.update(LD_LIBRARY_PATH="/a:/b:/a")
    (note,) = difference(good, bad).findings
    assert "but for repeats" in note.summary


def test_what_one_snapshot_lacks_is_not_called_a_difference(tmp_path):
    machine = Machine(tmp_path).ascend().torch_npu()
    report = difference(machine, machine, "system")
    assert names(report) == [] and "packages" in report.findings[-1].summary

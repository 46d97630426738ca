import pytest

from accel_doctor.checks.core import steps
from accel_doctor.checks.core.findings import Finding
from accel_doctor.checks.core.report import CheckResult, Report, ReportTable
from accel_doctor.doctor.render import html_report
from accel_doctor.doctor.render.pictures import HOSTS_IN_HEAT_MAP
from tests.support.cli import doctor
from tests.support.pages import Page, in_chromium

HOSTILE = '"><script>document.write(1)</script><img src=x>{{ 7 * 7 }}路径'
GB = 10**9


def drawn(**extra):
    return Page(html_report.render(Report("any", extra=extra))).tiles()


def hostile_report():
    finding = Finding("loader", "unknown", "error", HOSTILE, (HOSTILE,), (steps.manual(HOSTILE),))
    stages = [{"name": HOSTILE, "status": "done", "seconds": 1}]
    return Report(
        "build",
        (finding,),
        (CheckResult("loader", "fail", summary=HOSTILE + "\x1b\udcff"),),
        {HOSTILE: HOSTILE},
        tables=(ReportTable(HOSTILE, (HOSTILE,), ((HOSTILE,),)),),
        extra={"cells": [{"name": HOSTILE, "stages": stages}]},
    )


def test_users_text_stays_text_and_the_page_fetches_nothing():
    source = html_report.render(hostile_report())
    page = Page(source)
    assert source.isascii() and page.text().count(HOSTILE) == 12
    assert not page.tags() & {"script", "img", "link", "iframe", "a"} and "url(" not in source


def test_evidence_is_folded_unless_verbose():
    for verbose in (False, True):
        elements = Page(html_report.render(hostile_report(), verbose)).elements
        assert ["open" in attributes for tag, attributes, _ in elements if tag == "details"] == [verbose]


def test_a_label_of_evidence_is_not_repeated():
    finding = Finding("smoke", "unknown", "info", "wrong", ("case: a", "case: b", "error: c"))
    elements = Page(html_report.render(Report("smoke", (finding,)))).elements
    assert [text for tag, _, text in elements if tag == "th"] == ["case", "", "error"]


def test_the_grid_of_operators():
    def cell(dtype, status, backward="device"):
        return {"operator": "relu", "dtype": dtype, "status": status, "where": "device", "backward": backward}

    cells = [cell("float32", "pass"), cell("float16", "wrong"), cell("int64", "pass", "fallback")]
    assert [tile[:2] for tile in drawn(smoke={"operators": cells})] == [
        ("pass", "correct"),
        ("fail", "wrong result"),
        ("warn", "runs on the CPU"),
    ]


def test_a_slower_pair_is_darker_and_a_failed_one_is_named():
    speeds = {"ab": 4 * GB, "ac": GB, "bc": None}
    pairs = [{"hosts": list(hosts), "bytes_per_second": speed} for hosts, speed in speeds.items()]
    first_row = [("heat", "4.0 GB/s", 0), ("heat", "1.0 GB/s", 0.75)]
    tiles = drawn(cluster={"pairs": pairs})
    assert tiles[:2] == first_row and tiles.count(("fail", "failed", 1)) == 2


def test_a_large_clusters_heat_map_keeps_its_slowest_pairs():
    pairs = [{"hosts": [f"a{n}", f"b{n}"], "bytes_per_second": (1000 - n) * 1e6} for n in range(500)]
    tiles = drawn(cluster={"pairs": pairs})
    assert len(tiles) == HOSTS_IN_HEAT_MAP and "501.0 MB/s" in [text for _, text, _ in tiles]


def test_stages_are_as_wide_as_they_were_long():
    stages = [
        {"name": "system", "status": "cached", "seconds": 1},
        {"name": "plugin", "status": "failed", "seconds": 3},
    ]
    assert drawn(cells=[{"name": "a", "stages": stages}]) == [
        ("skip", "system", 0.25),
        ("fail", "plugin", 0.75),
    ]
    page = html_report.render(Report("build", extra={"cells": [{"name": "a", "stages": stages}]}))
    assert "system cached · plugin 3.0 s" in Page(page).text()


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("check --only imports --imports absent_module", "absent_module is not installed"),
        ("build --backend hostdev --dry-run", "hostdev"),
        ("compat cann=8.0.RC3", "driver"),
    ],
)
def test_commands_write_a_page(command, shown):
    result = doctor(*command.split(), "--format", "html")
    assert result.out.startswith("<!DOCTYPE html>") and shown in Page(result.out).text()


@pytest.mark.slow
def test_a_real_browser_shows_users_text_as_text(tmp_path):
    (tmp_path / "report.html").write_text(html_report.render(hostile_report()))
    page = Page(in_chromium(tmp_path / "report.html", "--dump-dom"))
    assert page.text().count(HOSTILE) == 12 and not page.tags() & {"script", "img"}

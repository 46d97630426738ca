"""Chinese: every message has its translation, and what programs read stays English."""

import gettext
import json
import os
import re
import subprocess
import sys
import time

import pytest
from babel.messages import Message as Entry

from accel_doctor.checks.core.messages import joined, labelled, templates_in, tr, with_templates
from accel_doctor.checks.core.report import count
from accel_doctor.checks.loader.cache import SETTLED_SECONDS
from accel_doctor.doctor import language
from accel_doctor.doctor.render.style import width, wrap
from scripts import update_messages
from tests.support.cli import DOCTOR, doctor
from tests.support.pages import Page
from tests.support.smoke import made_up_framework

CHINESE = re.compile("[\u4e00-\u9fff]")
FAILING = ["check", "--only", "system,imports", "--imports", "absent_module"]
NO_LOCALE = dict.fromkeys(("LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LC_CTYPE"))


@pytest.fixture(scope="module")
def catalogue():
    return update_messages.updated("zh")


def faulty(entries):
    fields = update_messages.placeholders
    return [entry.id for entry in entries if not entry.string or fields(entry.id) != fields(entry.string)]


def test_every_message_has_a_translation_with_its_placeholders(catalogue):
    entries = [entry for entry in catalogue if entry.id]
    assert len(entries) > 2000
    assert faulty(entries) == [], "run python -m scripts.update_messages, and translate these"


@pytest.mark.parametrize("translation", ["", "未安装", "{nmae} 未安装", "{name:d} 未安装"])
def test_a_missing_translation_or_a_lost_placeholder_is_caught(translation):
    assert faulty([Entry("{name} is not installed", translation)])
    assert not faulty([Entry("{name} is not installed", "未安装 {name}")])


def test_the_compiled_catalogue_is_current(catalogue):
    with update_messages.po_path("zh").with_suffix(".mo").open("rb") as stream:
        compiled = gettext.GNUTranslations(stream)
    keys = {f"{it.context}\x04{it.id}" if it.context else it.id: it.string for it in catalogue if it.id}
    assert [key for key, text in keys.items() if compiled.gettext(key) != text] == []


@pytest.mark.parametrize("output_format", ["text", "markdown", "html"])
def test_reports_for_people_are_translated_but_for_ids_and_quoted_evidence(output_format):
    result = doctor(*FAILING, "--format", output_format, "--lang", "zh")
    assert (result.status, result.err) == (1, ""), result
    text = Page(result.out).text() if output_format == "html" else result.out
    assert "未安装" in text and "is not installed" not in text
    assert "python-deps" in text and "ModuleNotFoundError: No module named 'absent_module'" in text


@pytest.mark.parametrize("output_format", ["json", "junit"])
def test_reports_for_programs_stay_english(output_format):
    shown = doctor(*FAILING, "--format", output_format, "--lang", "zh").out
    text = json.dumps(json.loads(shown), ensure_ascii=False) if output_format == "json" else shown
    assert "absent_module is not installed" in text and not CHINESE.search(text) and "&#2" not in text


@pytest.mark.parametrize(
    ("arguments", "variables", "is_chinese"),
    [
        (["--lang", "zh", "check", "--help"], {}, True),
        (["matrix", "list", "--help", "--lang=zh"], {}, True),
        (["--help"], {"LANG": "zh_CN.UTF-8"}, True),
        (["--help"], {"LANG": "en_US.UTF-8", "LANGUAGE": "zh_CN:en"}, True),
        (["chek"], {"LC_ALL": "zh_CN.UTF-8"}, True),
        (["--help", "--lang", "en"], {"LANG": "zh_CN.UTF-8"}, False),
        (["--help"], {"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, False),
        (["--help"], {"LANG": "de_DE.UTF-8"}, False),
    ],
)
def test_the_option_or_the_locale_chooses(arguments, variables, is_chinese):
    result = doctor(*arguments, env={**NO_LOCALE, **variables})
    assert bool(CHINESE.search(result.out + result.err)) == is_chinese


@pytest.mark.parametrize(
    "arguments",
    ["check --stric", "check --format", "check --format xml", "check extra", "snapshot", "smoke --ranks 0"],
)
def test_clicks_usage_errors_are_translated(arguments):
    result = doctor("--lang", "zh", *arguments.split())
    assert result.status == 2 and CHINESE.search(result.err)
    assert not re.search(r"\b[A-Za-z]+ [a-z]+\b", result.err), result.err


def test_the_choices_of_a_missing_argument_are_on_one_line():
    assert "bash, zsh, fish" in doctor("completion").err


def test_a_message_keeps_its_translation_in_another_process(monkeypatch):
    monkeypatch.setattr(language, "_chosen", "zh")
    sent = [labelled("because", tr("{name} is not installed", name="{x}") + ", " + count(2, "card")), "plain"]
    texts, templates = json.loads(json.dumps([sent, templates_in(sent)]))
    assert list(map(language.translate, with_templates(texts, templates))) == list(
        map(language.translate, sent)
    )
    assert CHINESE.search(language.translate(sent[0]))


def test_the_loaders_cached_answer_is_translated_as_the_first_was(tmp_path):
    (tmp_path / "libcut.so").write_bytes(b"\x7fELF")
    time.sleep(2 * SETTLED_SECONDS)
    arguments = ("check", "--only", "loader", "--lib", tmp_path / "libcut.so", "--lang", "zh")
    first, second = (doctor(*arguments).out.partition("\n")[2] for _ in range(2))
    assert "文件太短" in first and first == second


def test_a_check_that_a_snapshot_skipped_says_why_in_chinese(tmp_path):
    saved, chosen = tmp_path / "host.json", ("--only", "source", "--lang", "zh")
    doctor("snapshot", "-o", saved, "--only", "source")
    replayed = doctor("check", "--snapshot", saved, *chosen).out
    assert replayed.splitlines()[0] == doctor("check", *chosen).out.splitlines()[0]
    assert "未指定源码目录" in replayed


def test_the_smoke_worker_speaks_chinese(tmp_path):
    env = made_up_framework(tmp_path)
    (tmp_path / "site/toyflow/__init__.py").write_text("from numpy import exp as tanh, matmul, exp\n")
    options = ("--framework", "toyflow", "--op", "tanh", "--only", "operators", "--python", sys.executable)
    shown = doctor("smoke", *options, "--lang", "zh", env=env, cwd=tmp_path).out
    assert "个有误" in shown and "values" not in shown and "forward" not in shown


@pytest.mark.parametrize("variable", ["LC_ALL", "LANG"])
def test_a_gbk_terminal_gets_gbk_with_its_columns_aligned(variable):
    env = {name: value for name, value in os.environ.items() if name not in NO_LOCALE}
    env[variable] = "zh_CN.GBK"
    ran = subprocess.run([*DOCTOR, *FAILING], env=env, capture_output=True)
    assert (ran.returncode, ran.stderr) == (1, b""), ran
    shown = ran.stdout.decode("gbk")
    starts = {width(found[0]) for found in re.finditer(r"(?m)^    \S+ +", shown)}
    assert "未安装" in shown and len(starts) == 1


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (tr("by {rule}", rule="RPATH"), "通过 RPATH"),
        (tr("by {rule}", rule=tr("default folders")), "通过默认目录"),
        (tr("training") + " " + tr("inference") + ": " + "x", "训练推理：x"),
        (tr("the {mode} graph ({name}) on {device}", mode="x", name="n", device="d"), "d 上的 x 计算图（n）"),
        (tr("{phase} on {device}", phase="甲 乙/丙", device="d"), "d 上的甲 乙/丙"),
        (joined(" ", ["/源码", "输出"]), "/源码 输出"),
    ],
)
def test_spaces_follow_what_the_placeholders_hold_and_values_stay_whole(monkeypatch, message, shown):
    monkeypatch.setattr(language, "_chosen", "zh")
    assert language.translate(message) == shown


def test_chinese_wraps_between_characters_and_a_path_stays_whole():
    lines = wrap("加载器找不到这个动态库，它位于 /opt/模型/lib/libx.so 之中。", 16)
    assert max(map(width, lines[:2])) <= 16 and "/opt/模型/lib/libx.so" in lines
    assert not any(line.startswith(("，", "。")) for line in lines)


def test_an_english_run_loads_no_catalogue_and_no_templates():
    imported = doctor("check", "--only", "system", env={**NO_LOCALE, "PYTHONVERBOSE": "1"}).err
    assert (
        "accel_doctor.doctor.language" in imported
        and "jinja2" not in imported
        and "doctor.help" not in imported
    )


def test_a_chip_and_a_driver_are_words_to_translate_but_products_keep_their_names():
    have = "chip=910B3,driver=23.0.3,python=3.9"
    plan = doctor("setup", "torch", "--have", have, "--lang", "zh").out.partition("\n\n")[0]
    assert "驱动 23.0.3" in plan and "CANN" in plan
    assert not re.search("chip|driver", plan)

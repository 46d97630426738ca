"""Every command that the manual shows is run.

With no card, a build for one is only planned, or is made for hostdev where later commands need it. So is what
`setup --apply` would install. Of the bisections, only that of the plugin guide needs no vendor's sources.
"""

import gzip
import os
import re
import shlex
import shutil
import subprocess

import pytest

from tests.support import engine, environments, libraries
from tests.support.builds import cell_of
from tests.support.cli import DOCTOR, doctor
from tests.support.daemons import free_port
from tests.support.examine import write_files
from tests.support.hccn import healthy_ports, ranktable, write_table
from tests.support.images import Images
from tests.support.manual import PAGES, shell_lines, shown_commands, text, without_redirection
from tests.support.repositories import repository
from tests.support.tiers import CHECKOUT

KILLED = b"c++: fatal error: Killed signal terminated program cc1plus\n"
PLUGIN_GUIDE = CHECKOUT / "docs/guides/plugin.md"
# That guide's commands need its other lines, so one test follows it whole.
COMMANDS = [
    words
    for words in shown_commands([page for page in PAGES if not page.match("guides/plugin.*")])
    if words[0] != "bisect"
]


def is_smoke(words):
    return words[0] == "smoke"


def builds_for_real(words):
    moves_a_build = words[0] in ("fetch", "load", "bundle", "clean", "shell") or words[:2] == (
        "matrix",
        "lock",
    )
    return moves_a_build or (words[0] == "build" and ("hostdev" in words or "--offline" in words))


def run(words, folder, **options):
    arguments, output = without_redirection(words)
    typed = "exit\n" if words[0] == "shell" else KILLED.decode()
    result = doctor(*arguments, cwd=folder, input=typed, **options)
    if output:
        (folder / output).write_text(result.out, encoding="utf-8")
    return result


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """A home folder with the files that the commands name."""
    folder = tmp_path_factory.mktemp("desk")
    logs = dict.fromkeys(("train.log", "build.log", "ascend/log/plog-1.log", "logs/0.log"), KILLED)
    others = {"build.log.gz": gzip.compress(KILLED), "host/etc/os-release": "ID=openEuler\n"}
    write_files(folder, {**logs, **others, "train.py": "import json\n"})
    libraries.library(folder / "build/libplugin.so")
    backends = {f"backends/{name}/CMakeLists.txt": "" for name in ("custom_cpu", "npu")}
    repository(folder / "PaddleCustomDevice", {**backends, "backends/npu/tools/compile.sh": ""})
    write_files(folder, {"hosts.txt": f"127.0.0.1:{free_port()}\n"})
    write_table(folder / "hccl.json", ranktable(healthy_ports()))
    for name in ("good.json", "bad.json", "host.json", "snapshots/first.json"):
        assert doctor("snapshot", "-o", folder / name).status == 0
    return folder


@pytest.mark.full
@pytest.mark.parametrize(
    "words",
    [words for words in COMMANDS if not is_smoke(words) and not builds_for_real(words)],
    ids=" ".join,
)
def test_a_command_that_examines_or_plans(desk, words):
    own = {"/mnt/host": str(desk / "host")}
    words = [own.get(word) or re.sub("^~", str(desk), word) for word in words]
    if words[0] == "setup":
        result = run([word for word in words if word != "--apply"], desk)
    elif "--kubernetes" in words:  # never on the cluster of whoever runs the tests
        result = run(words, desk, env={"KUBECONFIG": desk / "no-kubeconfig"})
    elif "--image" in words:
        with Images() as images:
            words[words.index("--image") + 1] = images.of_folder(desk / "host")
            result = run(words, desk)
    else:
        result = run([*words, "--dry-run"] if words[0] == "build" else words, desk)
    assert result.status in (0, 1) and (result.out or result.err), result


@pytest.mark.slow
@pytest.mark.timeout(3600)
def test_the_smoke_commands_in_turn_on_the_cpu(tmp_path):
    (model,) = re.findall(r"(?s)```python\n(.*?)```", text(CHECKOUT / "docs/smoke.md"))
    write_files(tmp_path, {"net.py": model})
    for words in filter(is_smoke, COMMANDS):
        python = environments.torch() if "torch" in words else environments.paddle3()
        result = run(words, tmp_path, env={"PATH": f"{python.parent}:{os.environ['PATH']}"})
        needs_a_card = "--device" in words
        assert result.status == needs_a_card, (words, result)


@pytest.mark.slow
@pytest.mark.timeout(3600)
def test_the_build_commands_in_turn_on_hostdev(tmp_path):
    commands = [words for words in COMMANDS if builds_for_real(words)]
    with engine.build_cache(tmp_path / "cache") as cache:
        for words in sorted(commands, key=lambda words: words[0] == "clean"):
            line = re.sub(r" --set (arch|chip)=\S+| --backend \w+", "", " ".join(words))
            if words[0] in ("build", "fetch", "matrix", "shell"):
                options, dashes, command = line.partition(" -- ")
                options += " --set test.run=true" * ("test" in words)  # hostdev has no such stage
                line = f"{options} --backend hostdev --set base.debootstrap=bookworm{dashes}{command}"
            reports_cells = words[0] in ("build", "load")
            arguments = [*line.split(), *(["--format", "json"] if reports_cells else [])]
            result = run(arguments, tmp_path, env={"DOCTOR_CACHE_DIR": cache}, timeout=3000)
            assert result.status == 0, (words, result)
            assert not reports_cells or cell_of(result)["status"] == "passed", (words, result)


@pytest.mark.slow
@pytest.mark.timeout(3600)
def test_the_plugin_guide_from_top_to_bottom(tmp_path):
    shutil.copytree(CHECKOUT / "examples/hostdev", tmp_path / "examples/hostdev")
    write_files(tmp_path, {"bin/doctor": f'#!/bin/sh\nexec {" ".join(map(shlex.quote, DOCTOR))} "$@"\n'})
    author = {
        f"GIT_{role}_{part}": "reader" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
    }
    env = {**os.environ, **author, "PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    script = "\n".join(f'{line}; echo "ended with $?"' for line in shell_lines(PLUGIN_GUIDE))
    output = subprocess.check_output(["sh", "-c", script], cwd=tmp_path, env=env, encoding="utf-8")
    steps = re.findall(r"(?s)(.*?)ended with (\d+)\n", output)
    (failed,) = (shown for shown, status in steps if status != "0")
    assert "[wrong-result]" in failed and "relu" in failed
    assert re.search(r"first bad +\w+ Break relu", steps[-1][0])

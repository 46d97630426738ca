"""What holds of the packaged stacks without building them."""

import functools
import re
import subprocess

import pytest

from accel_doctor.checks.core.errors import InputError
from tests.support.cli import doctor, on_a_terminal
from tests.support.matrix import cells, one_cell, write
from tests.support.tiers import CHECKOUT, need
from tests.support.upstream import torch_npu

every_cell = functools.lru_cache(maxsize=None)(lambda: list(cells().values()))


def test_every_script_is_valid_bash_and_reads_only_values_that_its_cell_has():
    scripts = set()
    for cell in every_cell():
        own = [
            *(part.run for part in cell.components),
            *(each.run for each in cell.base.installers),
            cell.smoke.run,
        ]
        assert set(re.findall(r"CELL_\w+", "".join(own))) <= set(cell.variables), cell.name
        scripts.update(filter(None, own))
    whole = "".join(f"(\n{script}\n)\n" for script in scripts)
    ran = subprocess.run([need("bash"), "-n"], input=whole, text=True, capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, "")


def test_every_stack_says_what_was_run_and_where_its_facts_came_from():
    for cell in every_cell():
        assert cell.summary and cell.references and cell.tested != "not recorded", cell.name
        assert not cell.smoke.needs_card or cell.tested.startswith("Not run"), cell.name


def test_each_vendor_stack_has_several_sdks_and_chips_on_ubuntu_and_openeuler():
    stacks = {cell.stack for cell in every_cell() if cell.backend in ("npu", "mlu")}
    assert stacks - {"vllm-ascend"} == {
        f"{a}-{b}" for a in ("paddle", "torch", "diopi", "dipu", "oneflow") for b in ("npu", "mlu")
    }
    for stack in stacks:
        axes = [cell.axes for cell in every_cell() if cell.stack == stack]
        assert len({each["sdk"] for each in axes}) > 1 and len({each["chip"] for each in axes}) > 1, stack
        assert {each["os"][:6] for each in axes} >= {"ubuntu", "openeu"}, stack


def test_installers_go_on_a_plain_os_with_its_own_package_manager():
    for cell in every_cell():
        system = cell.axes.get("os", "debian")
        assert cell.base.manager == ("dnf" if system.startswith(("openeuler", "kylin")) else "apt"), cell.name
        assert bool(cell.base.installers) == (cell.axes.get("variant") == "installers"), cell.name
        if cell.base.installers:
            assert cell.base.image.rpartition("/")[2].replace(":", "") == system, cell.name


@pytest.mark.parametrize(
    "settings, image",
    [
        (("sdk=8.2.RC1", "chip=310p"), "quay.io/ascend/cann:8.2.rc1-310p-ubuntu22.04-py3.11"),
        (("sdk=8.1.RC1", "os=openeuler22.03"), "quay.io/ascend/cann:8.1.rc1-910b-openeuler22.03-py3.10"),
        (("registry=docker.io/ascendai",), "docker.io/ascendai/cann:8.5.0-910b-ubuntu22.04-py3.11"),
    ],
)
def test_cann_images_have_huaweis_tags(settings, image):
    assert one_cell(stack="torch-npu", settings=settings).base.image == image


@pytest.mark.parametrize(
    "sdk, chip, name",
    [
        ("8.5.0", "910b", "Ascend-cann-910b-ops_8.5.0_linux-x86_64.run"),
        ("8.5.0", "a3", "Ascend-cann-A3-ops_8.5.0_linux-x86_64.run"),
        ("8.2.RC1", "310p", "Ascend-cann-kernels-310p_8.2.RC1_linux-x86_64.run"),
        ("8.2.RC1", "a3", "Atlas-A3-cann-kernels_8.2.RC1_linux-x86_64.run"),
    ],
)
def test_the_kernels_package_has_its_releases_name(sdk, chip, name):
    cell = one_cell(stack="torch-npu", settings=("variant=installers", f"sdk={sdk}", f"chip={chip}"))
    assert cell.base.installers[1].file.location.endswith(f"/{name}")


def test_each_torch_npu_cell_takes_the_tag_of_the_version_in_its_name():
    def built_by(cell):
        releases = torch_npu.TAGS[cell.framework.version]
        tags = {
            f"v{release}-pytorch{cell.framework.version}": version for release, version in releases.items()
        }
        return tags.get(cell.plugin.source.ref)

    listed = [cell for cell in every_cell() if cell.stack == "torch-npu"]
    unlisted = [
        one_cell(stack="torch-npu", settings=("framework=2.9.0", f"plugin={version}"))
        for version in torch_npu.TAGS["2.9.0"].values()
    ]
    assert [cell.name for cell in (*listed, *unlisted) if built_by(cell) != cell.axes["plugin"]] == []


@pytest.mark.parametrize("pair", ["framework=2.14.0", "plugin=2.14.0"])
@pytest.mark.parametrize("other", ["python=3.11", "sdk=9.1.0"])
def test_a_listed_pair_stays_together_in_whatever_order_the_settings_come(pair, other):
    one, swapped = (one_cell(stack="torch-npu", settings=each) for each in ((other, pair), (pair, other)))
    assert one.name == swapped.name
    assert (one.axes["framework"], one.axes["plugin"]) == ("2.14.0", "2.14.0")


def test_a_release_that_has_no_cell_for_the_chip_is_refused_as_such():
    with pytest.raises(InputError, match=r"does not list framework 2\.14\.0 with your other choices"):
        one_cell(stack="torch-npu", settings=("chip=910", "framework=2.14.0"))


def test_the_current_releases_have_cells():
    have = {(cell.stack, cell.axes.get("framework"), cell.axes.get("sdk")) for cell in every_cell()}
    assert have >= {("torch-npu", "2.14.0", "9.2.0"), ("torch-npu", "2.12.0", "9.1.0")}
    assert have >= {("paddle-npu", "3.3.1", "8.0.0"), ("paddle-mlu", "3.3.1", "3.10.2")}
    assert {cell.backend for cell in every_cell()} >= {"gcu", "sdaa", "intel_hpu", "biren_gpu"}


def test_every_released_cell_is_still_there():
    released = (CHECKOUT / "tests/stored/version-1/cells.txt").read_text().split()
    assert set(released) <= {cell.name for cell in every_cell()}


def test_a_bare_debian_base_gets_the_tools_that_the_checkout_is_checked_for():
    assert {"cmake", "make", "git"} <= set(one_cell(stack="paddle-custom-cpu").base.build_packages)


def test_torch_is_the_cpu_build_and_atb_has_its_abi():
    old, new = (one_cell(stack="torch-npu", settings=s) for s in [("framework=2.5.1",), ("arch=aarch64",)])
    assert (old.framework.wheels[0], old.environment.scripts[1][1]) == ("torch==2.5.1+cpu", "--cxx_abi=0")
    assert (new.framework.wheels[0], new.environment.scripts[1][1]) == ("torch==2.7.1", "--cxx_abi=1")
    assert new.framework.indexes == ()
    against_the_image = one_cell(stack="torch-npu", settings=("framework=2.6.0", "sdk=8.5.0"))
    assert against_the_image.environment.scripts[1][1] == "--cxx_abi=0"


@pytest.mark.parametrize("backend", ["npu", "mlu"])
def test_a_dry_run_shows_every_command(backend):
    result = doctor("build", "--backend", backend, "--stack", "paddle", "--dry-run", "--format", "json")
    (cell,) = result.json["cells"]
    commands = {stage["name"]: "\n".join(stage["commands"]) for stage in cell["stages"]}
    assert (result.status, cell["status"]) == (0, "planned")
    assert one_cell(only=(cell["name"],)).plugin.run.strip() in commands["plugin"]
    assert f"doctor smoke --framework paddle --device {backend}" in commands["smoke"]
    assert {"preflight", "audit", "runtime"} <= set(commands)


def test_matrix_list_says_what_was_run_and_what_was_pruned():
    text = doctor("matrix", "list", "--stack", "paddle-npu", "-v").out
    assert "Not run on a card" in text and "needs chip 910" in text and "on_infer=OFF" in text
    listed = doctor("matrix", "list", "--backend", "mps", "--format", "json").json["cells"]
    assert (listed[0]["name"], listed[0]["runners"]) == ("paddle-mps-2.6.2-aarch64", ["local"])


def test_the_manuals_matrix_files_load(tmp_path):
    site, acme = re.findall(r"```yaml\n(.*?)```", (CHECKOUT / "docs/matrix.md").read_text("utf-8"), re.DOTALL)
    assert (
        one_cell(matrix=write(tmp_path, site), stack="paddle-npu").placement.smoke_labels[1] == "ascend-910b"
    )
    assert len(cells(matrix=write(tmp_path, acme), stack="acme")) == 3


def test_a_terminal_gets_the_stacks_and_a_pipe_every_cell():
    shown, cell = on_a_terminal("matrix", "list"), "hostdev-3.3.1-x86_64-py3.11"
    assert "hostdev" in shown and cell not in shown and max(map(len, shown.splitlines())) <= 80
    assert cell in on_a_terminal("matrix", "list", "--stack", "hostdev")
    assert cell in doctor("matrix", "list").out

"""The packaged npu and mlu stacks, through every stage on the real engine, against stand-ins."""

import functools

import pytest

from tests.support import engine, stacks
from tests.support.stacks import log, told
from tests.support.tiers import need

STAGES = ["inputs", "system", "toolchain", "preflight", "plugin", "audit", "runtime", "smoke"]
NODES = {
    "npu": ["davinci0", "davinci_manager", "devmm_svm", "hisi_hdc"],
    "mlu": ["cambricon_ctl", "cambricon_dev0"],
}
MOUNTS = {"npu": ["/usr/local/Ascend/driver/lib64", "/etc/ascend_install.info"], "mlu": ["/usr/bin/cnmon"]}
CAP_SYS_ADMIN = 1 << 21


@pytest.fixture
def site(tmp_path, monkeypatch):
    need("dpkg-deb")
    return functools.partial(stacks.site, tmp_path, monkeypatch)


def assert_passed_every_stage(result):
    assert result.status == "passed", told(result)
    assert [stage.name for stage in result.stages if stage.name in STAGES] == STAGES
    assert not [finding for finding in result.findings if finding.severity == "error"]


def assert_card_was_mapped(result):
    lines = log(result, "smoke").splitlines()
    backend = result.cell.backend
    assert [line[5:] for line in lines if line.startswith("/dev/")] == NODES[backend]
    assert all(f"{path} ro" in lines for path in MOUNTS[backend]), lines
    assert not int(lines[-1].split()[1], 16) & CAP_SYS_ADMIN


@pytest.mark.full
def test_paddle_npu_is_built_with_no_card_and_passes_with_one(site):
    with site("paddle-npu") as here:
        built = here.build()
        assert built.status == "built", told(built)
        assert "--device=/dev/davinci0" in built.smoke_command and "--privileged" not in built.smoke_command
        assert [file.name.split("-")[:2] for file in built.artifacts] == [["paddle_custom_npu", "3.0.0"]]
        # What stood in for the driver while compiling must not hide the host's.
        left = 'ls /usr/local/Ascend; echo "$LD_LIBRARY_PATH"'
        inside = engine.docker("run", "--rm", "--network=none", built.image, "bash", "-c", left)
        assert "driver" not in inside.splitlines() and "devlib" not in inside

        passed = here.build(card=True, test=True)
        assert_passed_every_stage(passed)
        assert_card_was_mapped(passed)
        assert [case.name for case in passed.tests] == ["test_relu_op_npu.TestRelu.test_check_output"]


@pytest.mark.slow
def test_torch_mlu_from_installers_and_its_silent_failure(site):
    with site("torch-mlu") as here:
        result = here.build(card=True, test=True)
        assert_passed_every_stage(result)
        assert_card_was_mapped(result)

        failed = here.build("plugin.run=env -u NEUWARE_HOME python setup.py bdist_wheel")
        assert failed.status == "failed" and "exited with 0" in told(failed)


@pytest.mark.slow
@pytest.mark.parametrize(
    "stack, settings",
    [
        ("paddle-npu", ("variant=installers",)),
        ("paddle-npu", ("framework.from=source",)),
        ("paddle-npu", ("on_infer=ON",)),
        ("paddle-mlu", ("variant=installers",)),
        ("torch-npu", ()),
        ("torch-npu", ("framework=2.6.0",)),
        ("torch-npu", ("framework=2.14.0",)),
        ("diopi-npu", ()),
        ("diopi-mlu", ()),
        ("dipu-npu", ()),
        ("dipu-mlu", ()),
        ("oneflow-npu", ()),
        ("oneflow-mlu", ()),
    ],
    ids=lambda value: value if isinstance(value, str) else "".join(value),
)
def test_each_stack_passes_every_stage(site, stack, settings):
    with site(stack, *settings) as here:
        has_tests = stack != "oneflow-npu" and "on_infer=ON" not in settings
        result = here.build(card=True, test=has_tests)
        assert_passed_every_stage(result)
        assert (result.stages[-1].name == "test") == has_tests


@pytest.mark.slow
def test_the_traps_bite_without_the_stacks_defences(site):
    with site("paddle-npu") as here:
        for setting, sign in {
            "environment.build_files=": "driver/version.info",
            "environment.build_paths=": "libascend_hal.so",
            "prepare.git=": "Failed to get submodule",
            "plugin.source.submodules=none": "generic",
            "plugin.run=bash backends/npu/tools/compile.sh": "aarch64-linux",
            "environment.scripts.atb=": "ATB",
        }.items():
            result = here.build(setting)
            assert result.status == "failed" and sign in told(result), setting


@pytest.mark.slow
def test_conformance_tests_that_ran_no_case_are_no_pass(site):
    with site("diopi-npu", "operators=cholesky") as here:
        result = here.build(card=True)
        assert (result.status, result.stages[-1].name) == ("failed", "smoke")
        assert "1 skipped" in log(result, "smoke")

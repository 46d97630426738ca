"""The reference plugins compute right when healthy, and each planted fault does what it says and no more."""

import json
import os
import shutil
import signal
import subprocess
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

from tests.support import environments, hostdev
from tests.support.daemons import free_port

MIB = 1 << 20
full, slow = pytest.mark.full, pytest.mark.slow
both_paddles = pytest.mark.parametrize("name", [pytest.param(n, marks=full) for n in ("paddle3", "paddle2")])
paddles = pytest.mark.parametrize(
    "name", [pytest.param("paddle3", marks=full), pytest.param("paddle2", marks=slow)]
)


def run(name, *scenarios, python=None, timeout=600, **variables):
    script = Path(__file__).with_name("hostdev_torch.py" if name == "torch" else "hostdev_paddle.py")
    command = [python or getattr(hostdev, name)(), script, *scenarios]
    environment = {**os.environ, "OMP_NUM_THREADS": "1", **variables}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=timeout)


def measure(name, *scenarios, **options):
    """What each scenario returned."""
    done = run(name, *scenarios, **options)
    assert done.returncode == 0, done.stderr
    return list(json.loads(done.stdout.splitlines()[-1]).values())


def wrong(gaps, tolerance=1e-5):
    assert gaps
    return {name for name, gap in gaps.items() if not gap <= tolerance}


@both_paddles
def test_a_healthy_plugin_agrees_with_the_cpu(name):
    scenarios = ("half_precision", "loss_scaling", "operators", "edges", "eager", "checkpoints", "graph")
    half, losses, *exact = measure(name, *scenarios)
    assert losses[0] == losses[1] > losses[2] > losses[3]
    assert [wrong(gaps) for gaps in exact] == [set()] * 5
    assert wrong(half, 5e-3) == set()


@paddles
def test_tail(name):
    (gaps,) = measure(name, "operators", HOSTDEV_FAULT="tail")
    assert {"add", "add broadcast"} <= wrong(gaps)
    assert not {"add scalar", "add: backward", "multiply", "matmul"} & wrong(gaps)


@paddles
def test_nan_cast(name):
    assert wrong(*measure(name, "edges", HOSTDEV_FAULT="nan-cast")) == {"cast to float16"}


@paddles
def test_a_private_layout_needs_mixed_precision_and_private_formats(name):
    (gaps,) = measure(name, "checkpoints", HOSTDEV_FAULT="layout")
    assert wrong(gaps) == {f"{route} mixed=True private=True" for route in ("cpu", "save")}


@paddles
def test_zeros_in_graphs_only(name):
    eager, graph = measure(name, "eager", "graph", HOSTDEV_FAULT="graph-zeros")
    assert (wrong(eager), wrong(graph)) == (set(), {"predictor", "to_static"})


@paddles
def test_gradient(name):
    (gaps,) = measure(name, "operators", HOSTDEV_FAULT="gradient")
    cases = ("relu", "relu of a view")
    assert wrong(gaps) == {f"{case}: {way}" for case in cases for way in ("backward", "sum backward")}


@both_paddles
def test_gradient_of_a_sum_only(name):
    """This fault makes a tensor of its own, so it also tests that both sides agree on its size."""
    cases = wrong(*measure(name, "operators", HOSTDEV_FAULT="sum-gradient"))
    assert "matmul: sum backward" in cases
    assert all(case.endswith(": sum backward") and case.startswith(("matmul", "linear")) for case in cases)


@full
@pytest.mark.parametrize("name", ["paddle3", "torch"])  # Paddle 2 keeps no count for plugins.
def test_memory_is_counted_and_grows_only_with_the_leak(name):
    assert measure(name, "memory") == [{"tensor": MIB, "growth": 0}]
    assert measure(name, "memory", HOSTDEV_FAULT="leak") == [{"tensor": MIB, "growth": 10 * MIB}]


@pytest.mark.parametrize("name", [pytest.param("paddle3", marks=full), pytest.param("torch", marks=slow)])
def test_slow_copy(name):
    (seconds,) = measure(name, "copy_seconds", HOSTDEV_FAULT="slow-copy")
    assert seconds >= 0.2  # It sleeps this long, whatever the load.


@full
@pytest.mark.parametrize(("name", "scenario"), [("paddle3", "softmax"), ("torch", "operators")])
def test_crash(name, scenario):
    assert run(name, scenario, HOSTDEV_FAULT="crash").returncode == -signal.SIGSEGV


@slow
@pytest.mark.parametrize(("name", "scenario"), [("paddle3", "softmax"), ("torch", "operators")])
def test_hang(name, scenario):
    measure(name, scenario)  # the first run builds the plugin
    started = time.monotonic()
    measure(name, scenario)
    with pytest.raises(subprocess.TimeoutExpired):
        run(name, scenario, timeout=4 * (time.monotonic() - started), HOSTDEV_FAULT="hang")


@paddles
@pytest.mark.parametrize(("fault", "kernels"), [("single-kernel", ["relu"]), ("no-kernels", [])])
def test_kernels_left_out(name, fault, kernels):
    assert measure(name, "kernels", "softmax", HOSTDEV_FAULT=fault) == [kernels, [3, 5, 7]]


@full
def test_a_misspelt_fault_is_not_taken_for_health():
    done = run("paddle3", "kernels", HOSTDEV_FAULT="tial")
    assert done.returncode == 2
    assert "HOSTDEV_FAULT=tial names no fault" in done.stderr


@paddles
def test_two_cards_average_their_gradients(name):
    endpoints = [f"127.0.0.1:{free_port()}" for _ in range(2)]

    def worker(rank):
        variables = {
            "HOSTDEV_DEVICE_COUNT": "2",
            "FLAGS_selected_hostdevs": str(rank),
            "PADDLE_DISTRI_BACKEND": "xccl",
            "PADDLE_XCCL_BACKEND": "hostdev",
            "PADDLE_TRAINER_ID": str(rank),
            "PADDLE_TRAINERS_NUM": "2",
            "PADDLE_CURRENT_ENDPOINT": endpoints[rank],
            "PADDLE_TRAINER_ENDPOINTS": ",".join(endpoints),
        }
        return measure(name, "data_parallel", timeout=120, **variables)

    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(worker, (0, 1)))
    # Batches of one and three rows give gradients of 1 and 3.
    assert results == [[{"place": f"Place(hostdev:{rank})", "bias": [-2, -2]}] for rank in (0, 1)]


@full
def test_the_torch_twin_loads_by_itself_and_agrees_with_the_cpu():
    scenarios = ("fallbacks", "operators", "network", "cards")
    fallbacks, gaps, network, cards = measure("torch", *scenarios, HOSTDEV_DEVICE_COUNT="2")
    (warning,) = fallbacks
    assert "The operator 'aten::tanh.out' is not currently supported on the HOSTDEV backend" in warning
    assert wrong(gaps) == set()
    assert network == {"gap": pytest.approx(0, abs=1e-5), "loaded": "hostdev:0", "mixed": "torch.bfloat16"}
    assert cards == ["hostdev:0", "hostdev:1"]


@slow
@pytest.mark.parametrize(
    ("fault", "cases"),
    [
        ("tail", {"add"}),
        ("nan-cast", {"cast"}),
        ("gradient", {"relu: backward", "relu: sum backward"}),
        ("sum-gradient", {"relu: sum backward"}),
    ],
)
def test_wrong_results_in_the_torch_twin(fault, cases):
    assert wrong(*measure("torch", "operators", HOSTDEV_FAULT=fault)) == cases


@slow
@pytest.mark.parametrize(("fault", "operators"), [("single-kernel", 2), ("no-kernels", 3)])
def test_kernels_left_out_of_the_torch_twin(fault, operators):
    (warnings,) = measure("torch", "fallbacks", HOSTDEV_FAULT=fault)
    assert len(warnings) == operators


@both_paddles
def test_the_library_holds_no_path_of_this_machine(name):
    library = hostdev.library(getattr(hostdev, name)())
    with library.open("rb") as file:
        tags = list(ELFFile(file).get_section_by_name(".dynamic").iter_tags("DT_RUNPATH"))
    assert [tag.runpath for tag in tags] == ["$ORIGIN/../paddle/base:$ORIGIN/../paddle/libs"]
    assert not any(os.fsencode(path) in library.read_bytes() for path in (hostdev.SOURCE, environments.CACHE))


@slow
def test_a_normal_build_is_reproducible_clean_and_free_of_faults(tmp_path):
    python, wheels = environments.paddle3(), []
    for folder in (tmp_path / "first", tmp_path / "second try"):
        source = shutil.copytree(
            hostdev.SOURCE, folder / "source", ignore=shutil.ignore_patterns("__pycache__")
        )
        before = sorted(source.rglob("*"))
        wheels.append(hostdev.build_wheel(python, source, folder, SOURCE_DATE_EPOCH="1700000000"))
        assert sorted(source.rglob("*")) == before
    assert wheels[0].read_bytes() == wheels[1].read_bytes()
    with zipfile.ZipFile(wheels[0]) as wheel:
        assert b"HOSTDEV_FAULT" not in wheel.read("paddle_custom_device/libpaddle-custom-hostdev.so")
    installed = hostdev.install(python, wheels[0], tmp_path / "env")
    assert wrong(*measure("paddle3", "operators", python=installed, HOSTDEV_FAULT="tail")) == set()

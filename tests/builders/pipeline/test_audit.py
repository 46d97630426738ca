"""The audit of real libraries, on the local runner."""

from pathlib import Path

import pytest

from tests.support import engine
from tests.support.builds import Tiny, cell_of, stages_of, wheel
from tests.support.examine import write_files
from tests.support.vendors import Machine

pytestmark = pytest.mark.full

# As Paddle does, it opens each plugin lazily while it is imported.
PADDLE = """\
import ctypes, glob, os
dlopen = ctypes.CDLL(None).dlopen
for plugin in glob.glob(os.path.dirname(__file__) + "/../paddle_custom_device/*.so"):
    dlopen(plugin.encode(), os.RTLD_LAZY)
"""
PLUGIN = """\
mkdir -p paddle_custom_device paddle_custom_cpu-1.dist-info
cc -shared -fPIC tiny.c -Wl,-z,lazy -o paddle_custom_device/libpaddle-custom-cpu.so
cd paddle_custom_cpu-1.dist-info
printf 'Metadata-Version: 2.1\\nName: paddle-custom-cpu\\nVersion: 1\\n' > METADATA
printf 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n' > WHEEL
touch RECORD && cd ..
python -m zipfile -c paddle_custom_cpu-1-py3-none-any.whl paddle_custom_device paddle_custom_cpu-1.dist-info
"""
LINKED_TO = """\
mkdir -p stubs && for name in $CELL_NEEDS; do cc -shared -xc /dev/null -o "stubs/lib$name.so"; done
cc -shared -fPIC tiny.c -o libtiny.so -Wl,--no-as-needed -Lstubs $(printf -- '-l%s ' $CELL_NEEDS)
"""


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    with engine.build_cache(tmp_path_factory.mktemp("audit") / "cache", engine=False) as folder:
        yield folder


def faults(result):
    return [
        (each["severity"], each["cause"]) for each in result.json["findings"] if each["severity"] != "info"
    ]


def test_only_a_symbol_that_stops_loading_withholds_the_wheel(tmp_path, cache):
    tiny = Tiny(tmp_path, cache, runner="local")
    paddle = wheel(tmp_path, "paddlepaddle", "3.0.0", files={"paddle/__init__.py": PADDLE})
    tiny.define(
        {"name": "paddle-custom-cpu", "run": PLUGIN, "artifacts": ["*.whl"]},
        backend="custom_cpu",
        framework={"name": "paddlepaddle", "wheel": str(paddle)},
        smoke={"run": "python -c 'import paddle'"},
    )

    def built(use):
        write_files(tiny.source, {"tiny.c": f"int absent(void); void InitPlugin(void) {{}}\n{use}\n"})
        result = tiny.build()
        assert "doctor build" not in result.out and "another release" not in result.out
        return result

    refused = built("__attribute__((constructor)) void early(void) { absent(); }")
    assert (stages_of(refused)["audit"], faults(refused)) == ("failed", [("error", "undefined-symbol")])
    (kept,) = map(Path, refused.json["findings"][0]["data"]["refused"])
    assert kept.is_file() and kept.parent.name == "refused" and not cell_of(refused)["artifacts"]
    assert "runtime" not in stages_of(refused) and not cell_of(refused).get("image")

    lazy = built("int rare(void) { return absent(); }")
    assert (cell_of(lazy)["status"], faults(lazy)) == ("passed", [("warning", "undefined-symbol")]), lazy
    assert len(cell_of(lazy)["artifacts"]) == 1 and not kept.exists()


def test_the_libraries_of_an_absent_sdk_are_not_missing_but_others_are(tmp_path, cache):
    tiny = Tiny(tmp_path, cache, runner="local")
    tiny.define(
        {"run": LINKED_TO, "needs_sdk": False}, backend="npu", options={"needs": "ascendcl"}, smoke=None
    )

    later = tiny.build("--set", "needs=ascendcl hccl ascend_hal")
    assert (cell_of(later)["status"], faults(later)) == ("built", [("warning", "sdk-missing")]), later
    assert sorted(later.json["findings"][0]["data"]["libraries"]) == ["libascendcl.so", "libhccl.so"]

    mixed = tiny.build("--set", "needs=ascendcl forgotten")
    assert faults(mixed) == [("error", "missing-library"), ("warning", "sdk-missing")]
    assert "libtiny.so needs libforgotten.so, which" in mixed.json["findings"][0]["summary"]

    machine = Machine(tmp_path / "machine", live=True).cann("8.0.RC3")
    machine.source(machine.cann_script("8.0.RC3"))
    with_cann = {name: value for name, value in machine.env.items() if name != "PATH"}
    assert faults(tiny.build("--set", "needs=ascendcl opapi", env=with_cann)) == [
        ("error", "missing-library")
    ]

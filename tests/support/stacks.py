"""A site at which a packaged stack builds as it is written: its git hosts, index and images are stand-ins."""

import contextlib
import functools
import http.server
import json
import ssl
import subprocess
import sys
import tarfile
import threading
from dataclasses import replace

from packaging.requirements import Requirement

from accel_doctor.builders.matrix.select import Request, select
from accel_doctor.builders.pipeline.build import build
from accel_doctor.builders.pipeline.options import BuildOptions
from tests.support import engine, sdks
from tests.support.builds import wheel
from tests.support.environments import cached
from tests.support.examine import write_files
from tests.support.repositories import GIT_ENV, repository
from tests.support.tiers import need
from tests.support.upstream import deeplink, oneflow, paddle, torch_mlu, torch_npu

REAL_WHEELS = ("setuptools<80", "wheel", "pytest<8")
HOSTS = (
    "github.com/PaddlePaddle",
    "github.com/Cambricon",
    "github.com/DeepLink-org",
    "github.com/Oneflow-Inc",
)
TORCH = """\
import importlib.metadata, types
__version__ = importlib.metadata.version("torch")
utils = types.SimpleNamespace(cmake_prefix_path="/nowhere")
def compiled_with_cxx11_abi(): return int(__version__.split(".")[1]) >= 7
def manual_seed(seed): pass
class Tensor:
    def __init__(self, value=1): self.value = value
    def __add__(self, other): return Tensor(self.value + other.value)
    def cuda(self): return Tensor(self.value * device_works())
    def cpu(self): return self
    relu = cpu
def randn(*shape): return Tensor()
def matmul(x, y): return Tensor(x.value * y.value)
def assert_close(x, y, **tolerances): assert x.value == y.value
testing = types.SimpleNamespace(assert_close=assert_close)
"""
MODULES = {"torch": {"torch/__init__.py": TORCH}, "paddlepaddle": {"paddle/__init__.py": ""}}
MODULES["scikit-build"] = {"skbuild/__init__.py": ""}
MODULES.update({name: {f"{name}/__init__.py": ""} for name in ("torchvision", "xlsxwriter")})
# A stand-in framework cannot compute, so this takes the place of `doctor smoke`.
SMOKE = """\
library=$(find "$DOCTOR_PREFIX/lib" -name "lib*$CELL_BACKEND.so")
python -c 'import ctypes, sys; assert ctypes.CDLL(sys.argv[1]).InitPlugin(), "no card"' "$library"
find /dev -type c -name 'davinci*' -o -type c -name '*_*' | sort
grep -E 'Ascend|ascend|cnmon' /proc/mounts | cut -d' ' -f2,4 | cut -d, -f1
grep CapEff /proc/self/status
"""


def _real_wheels():
    download = [sys.executable, "-m", "pip", "download", "-q", *REAL_WHEELS, "-d"]
    return cached("stack-wheels", REAL_WHEELS, lambda folder: subprocess.run([*download, folder], check=True))


class _Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def https_server(folder):
    """Serves `folder` on the loopback interface. Its certificate is folder/certificate.pem."""
    key, certificate = str(folder / "key.pem"), str(folder / "certificate.pem")
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=localhost"
    command = [need("openssl"), *options.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    handler = functools.partial(_Quiet, directory=str(folder))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"https://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


class Site:
    """`env` makes git and pip find the stand-ins, and `matrix` names the images and downloads."""

    def __init__(self, folder, server, stack, *settings, runner="docker"):
        self.folder, self.server, self.runner = folder, server, runner
        self.matrix = folder / "matrix.json"
        system = ("os=ubuntu22.04",) if stack.endswith(("npu", "mlu")) else ()
        self.request = Request(
            stack=stack, settings=(*system, "python=3.11", *settings), accept_licences=True
        )
        self.cell = self.choose()
        self._files()
        self._repositories()
        self._index()
        self.matrix.write_text(json.dumps({"version": 1, "stacks": {stack: self._changes()}}))
        self.request = replace(self.request, matrix=str(self.matrix))
        rewrites = [f"https://{host}/" for host in (*HOSTS, "gitcode.com/Ascend")]
        write_files(
            folder, {"gitconfig": "".join(f'[url "{folder}/"]\ninsteadOf = {url}\n' for url in rewrites)}
        )
        self.env = {
            **GIT_ENV,
            "GIT_CONFIG_GLOBAL": str(folder / "gitconfig"),
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": f"{folder}/index {_real_wheels()}",
            "REQUESTS_CA_BUNDLE": str(folder / "certificate.pem"),
            "no_proxy": "127.0.0.1",
        }

    def choose(self, *settings, **request):
        settings = (*self.request.settings, *settings)
        return select(replace(self.request, settings=settings, **request)).cells[0]

    def build(self, *settings, card=False, **options):
        """Build with no network, so that a download which the stack missed fails."""
        if card:
            options["host"] = self.card
        usual = {"out": str(self.folder / "out"), "network": "none", "jobs": 2, "runner": self.runner}
        options = BuildOptions(**{**usual, **options})
        (result,) = build([self.choose(*settings, offline=options.offline)], options)
        return result

    @property
    def card(self):
        if not hasattr(self, "_card"):
            self._card = sdks.host_with_card(self.folder / "host", self.cell.backend)
        return self._card

    def arguments(self):
        settings = [word for setting in self.request.settings for word in ("--set", setting)]
        return ["--stack", self.request.stack, "--matrix", self.matrix, *settings]

    def _files(self):
        write_files(self.folder, {"miniz.h": "", "archive/README": ""})
        with tarfile.open(self.folder / "archive.tar.gz", "w:gz") as archive:
            archive.add(str(self.folder / "archive"), "archive")

    def _repositories(self):
        folder, cell = self.folder, self.cell
        make = {
            "paddle": lambda: paddle.paddle_custom_device(folder),
            "torch-npu": lambda: torch_npu.torch_npu(folder, cell.framework.version, self.server),
            "torch-mlu": lambda: torch_mlu.torch_mlu(folder),
            "diopi": lambda: deeplink.diopi(folder),
            "dipu": lambda: deeplink.dipu(folder),
            "oneflow": lambda: oneflow.oneflow_plugin(folder, cell.backend),
        }
        self.checkout = next(each for name, each in make.items() if cell.stack.startswith(name))()
        if cell.framework.name == "oneflow":
            oneflow.oneflow(folder, self.server)
        for origin in list(folder.glob("*/.git")):
            origin.parent.with_name(f"{origin.parent.name}.git").symlink_to(origin.parent)

    def _index(self):
        """An empty wheel for each requirement, of a version that meets it."""
        wanted = {}
        for_tests = self.cell.test.requires if self.cell.test else ()
        for part in self.cell.components:
            for requirement in map(Requirement, (*part.wheels, *part.requires, *for_tests)):
                wanted.setdefault(requirement.name, []).extend(requirement.specifier)
        for name, limits in wanted.items():
            guesses = [*(limit.version for limit in limits), "1.26.4"]
            version = next(guess for guess in guesses if all(limit.contains(guess) for limit in limits))
            if name not in ("setuptools", "wheel", "pytest"):
                wheel(self.folder / "index", name, version, files=MODULES.get(name, {}))

    def _changes(self):
        cell, changes = self.cell, {}
        if self.runner == "local":
            changes["base"] = {"installers": None}
        elif cell.base.installers:
            changes["base"] = {"image": sdks.plain_image()}
            changes["options"] = {"installers": str(sdks.installers(self.folder, cell))}
        else:
            changes["base"] = {"image": sdks.cann_image(self.folder, cell.axes["sdk"], cell.axes["chip"])}
        if cell.framework.name == "oneflow":  # OpenBLAS is large, and the stand-in does not use it
            changes["base"].update(packages=None, build_packages=None)
        for part in cell.components:
            changes[part.role] = {"downloads": {each.name: self._download(each) for each in part.downloads}}
        if not cell.smoke.run:
            changes["smoke"] = {"run": SMOKE}
        if not cell.plugin.source:
            own = {"source": {"checkout": str(self.checkout)}, "run": "python setup.py bdist_wheel"}
            changes["plugin"].update(own)
        return changes

    def _download(self, download):
        if download.ref:
            return {"git": str(repository(self.folder / download.name, {"gencode.sh": ""})), "ref": "main"}
        return {"url": f"{self.server}/archive.tar.gz"}


@contextlib.contextmanager
def site(folder, monkeypatch, stack, *settings, **options):
    """With a cache of its own, whose images are removed on the way out."""
    with https_server(folder) as server, engine.build_cache(folder / "cache", engine=False) as cache:
        made = Site(folder, server, stack, *settings, **options)
        monkeypatch.setenv("DOCTOR_CACHE_DIR", str(cache))
        for name, value in made.env.items():
            monkeypatch.setenv(name, value)
        yield made


def log(result, stage):
    with open(next(each.log for each in result.stages if each.name == stage), encoding="utf-8") as stream:
        return stream.read()


def told(result):
    """For a failed assertion."""
    findings = [(each.cause, each.summary, each.evidence) for each in result.findings]
    return f"{result.status}: {result.reason}\n{findings}\n{log(result, result.stages[-1].name)[-3000:]}"

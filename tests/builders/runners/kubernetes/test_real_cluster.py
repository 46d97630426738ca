"""A stack of one C file, on a real API server, controller manager, scheduler, kubelet and registry."""

import hashlib
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support import engine, kubernetes
from tests.support.builds import COMPILE, SMOKE, Tiny, cell_of, stages_of
from tests.support.cli import DOCTOR
from tests.support.kubernetes import NAMESPACE

pytestmark = pytest.mark.slow
RESOURCE = "huawei.com/Ascend910"
real = kubernetes.cluster_with_tools


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    with engine.build_cache(tmp_path_factory.mktemp("cluster") / "cache", engine=False) as folder:
        yield folder


class InCluster(Tiny):
    def __init__(self, folder, cache, real):
        super().__init__(folder, cache, "elsewhere.example/tools:1", "kubernetes")
        self.registry = f"{real.registry}/site"
        self.env.update(KUBECONFIG=real.kubeconfig, DOCKER_HOST=f"unix://{folder}/no-docker-is-needed")

    def arguments(self, *more):
        return super().arguments("--registry", self.registry, "--network", "host", *more)

    def start(self, *more):
        env = {name: str(value) for name, value in {**os.environ, **self.env}.items()}
        # A shell makes its background jobs, and so these tests, ignore Ctrl-C.
        argv = ["env", "--default-signal=INT", *DOCTOR, *map(str, self.arguments(*more))]
        return subprocess.Popen(argv, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)

    def log(self, stage):
        return "".join(path.read_text() for path in self.out.glob(f"*/logs/{stage}.log"))

    def pod_spec(self, **specs):
        (self.folder / "pods.yaml").write_text(json.dumps({"version": 1, **specs}))
        return "--pod-spec", self.folder / "pods.yaml"


@pytest.fixture
def tiny(tmp_path, cache, real):
    yield InCluster(tmp_path, cache, real)
    assert real.jobs() == []
    real.until(lambda: not real.pods(), "the pods to go")


def only_error(result):
    (finding,) = result.findings("error")
    return finding["cause"], finding["summary"], " ".join(finding["evidence"])


def test_a_smoke_job_waits_for_a_card_and_runs_once_there_is_one(tiny, real):
    before = len(real.submitted())
    big = "head -c 20000000 /dev/urandom >big.bin; sha256sum big.bin; echo index: $PIP_INDEX_URL"
    plugin = {"run": f"{COMPILE}; {big}; touch /left-by-the-compiler", "artifacts": ["lib*.so", "big.bin"]}
    smoke = {"run": f"{SMOKE}; test ! -e /left-by-the-compiler; echo computed", "needs_card": True}
    tiny.define(plugin, smoke=smoke, placement={"resource": RESOURCE})
    result = tiny.build("--wait", "3", env={"PIP_INDEX_URL": "http://me:hunter22@127.0.0.1:9/simple"})
    cell = cell_of(result)
    assert (result.status, cell["status"], result.causes()) == (0, "built", ["unschedulable"]), result
    assert cell["reason"] == f"no amd64 node offers {RESOURCE}, so the smoke Job has no card to run on"
    assert f"Insufficient {RESOURCE}" in result.findings()[0]["evidence"][0]
    assert stages_of(result)["smoke"] == "skipped"
    arrived = next(Path(each["path"]) for each in cell["artifacts"] if each["path"].endswith("big.bin"))
    assert hashlib.sha256(arrived.read_bytes()).hexdigest() in tiny.log("plugin")
    assert "index: http://***@" in tiny.log("plugin")
    assert "in the runtime container" in tiny.log("audit")

    build, smoked = (job["spec"]["template"]["spec"] for job in real.submitted()[before:])
    assert build["nodeSelector"]["kubernetes.io/arch"] == "amd64"
    assert build["containers"][0]["image"] == f"{tiny.registry}/tools:1"
    assert smoked["containers"][0]["image"].startswith(f"{tiny.registry}/tools@sha256:")
    assert smoked["containers"][0]["resources"]["limits"] == {RESOURCE: "1"}
    assert "hunter22" not in json.dumps(real.submitted()) + tiny.log("plugin")

    real.offer(RESOURCE, 1)
    result = tiny.build()
    assert (result.status, cell_of(result)["status"]) == (0, "passed"), result
    assert [name for name, status in stages_of(result).items() if status != "cached"] == [
        "checkout",
        "inputs",
        "smoke",
    ]
    assert tiny.log("smoke").endswith("computed\n")


def test_cells_fail_each_in_their_own_way(tiny):
    tiny.define_all(
        foreign=tiny.stack(axes={"arch": ["aarch64"]}),
        unpulled=tiny.stack(base={"image": "absent:1"}),
        broken=tiny.stack({"run": "echo 'tiny.c:1: error: no good'; exit 7"}),
    )
    result = tiny.build("--only", "foreign*", "--only", "unpulled*", "--only", "broken*")
    assert {finding["cause"]: finding["summary"] for finding in result.findings("error")} == {
        "unschedulable": "the cluster has no arm64 node for the build Job",
        "network": f"the node cannot pull {tiny.registry}/absent:1",
        "build-failed": "the plugin stage exited with 7: tiny.c:1: error: no good",
    }, result


def test_an_image_with_no_bash(tiny, real):
    tiny.registry = real.registry
    tiny.define(base={"image": "pause:1"})
    _, summary, evidence = only_error(tiny.build())
    assert summary == f"the pod of the build Job cannot start in {real.registry}/pause:1"
    assert "bash" in evidence


def test_a_compiler_that_outgrows_the_pod(tiny):
    tiny.define({"run": "python -c 'b\"x\" * 2**31'", "memory_per_job_mb": 200})
    memory = {"requests": {"memory": "400Mi"}, "limits": {"memory": "400Mi"}}
    result = tiny.build(*tiny.pod_spec(build={"containers": [{"name": "build", "resources": memory}]}))
    assert only_error(result)[0] == "build-oom", result


def test_a_log_streams_and_an_eviction_is_explained(tiny, real):
    tiny.define({"run": "echo under way; sleep 600"})
    with tiny.start() as running:
        real.until(lambda: "under way" in tiny.log("plugin"), "the first line")
        name = real.pods()[0]["metadata"]["name"]
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
        real.ask("POST", f"/api/v1/namespaces/{NAMESPACE}/pods/{name}/eviction", eviction)
        finding = json.loads(running.communicate()[0])["findings"][0]
    assert finding["summary"].startswith("the pod of the build Job was evicted")


def test_interrupted_and_killed_doctors_leave_no_job(tiny, real):
    tiny.define(axes={"arch": ["aarch64"]})
    for number, status, left in ((signal.SIGINT, 130, 0), (signal.SIGKILL, -signal.SIGKILL, 1)):
        with tiny.start() as running:
            real.until(real.jobs, "a Job")
            running.send_signal(number)
        assert (running.returncode, len(real.jobs())) == (status, left)
    assert only_error(tiny.build("--wait", "0"))[0] == "unschedulable"


def test_what_the_api_server_refuses(tiny, real):
    assert "refuses to list Jobs" in only_error(tiny.build(env={"KUBECONFIG": real.stranger}))[1]
    assert "toleratoins" in only_error(tiny.build(*tiny.pod_spec(build={"toleratoins": []})))[1]
    absent = tiny.pod_spec(build={"serviceAccountName": "absent"})
    _, summary, evidence = only_error(tiny.build("--wait", "1", *absent))
    assert summary == "the cluster refuses the pod of the build Job"
    assert 'serviceaccount "absent" not found' in evidence

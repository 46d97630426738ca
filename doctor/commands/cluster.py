"""`doctor cluster`."""

from __future__ import annotations

import contextlib
import os
import resource
import shutil
import sys
import threading
from typing import Any, Iterator, Sequence

import click

from accel_doctor.builders.failure import BuildFailure
from accel_doctor.builders.zipapp import doctor_zipapp
from accel_doctor.checks.cluster.errands import Connection, HostProgress, LiveHosts
from accel_doctor.checks.cluster.gathering import Gathering, HostChecks
from accel_doctor.checks.cluster.hostfile import read_hosts
from accel_doctor.checks.cluster.job import MASTER_PORT, JobRequest
from accel_doctor.checks.cluster.launchers import launchers
from accel_doctor.checks.cluster.report import judge_cluster
from accel_doctor.checks.cluster.ssh import SshConnection
from accel_doctor.checks.core.accept import Acceptance, accept_in
from accel_doctor.checks.core.errors import InputError, nearest
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.redact import remember_settings
from accel_doctor.checks.core.report import Report
from accel_doctor.checks.core.steps import printable
from accel_doctor.checks.links.ranktable import load_ranktable
from accel_doctor.doctor.commands import common
from accel_doctor.doctor.commands.examination import (
    chosen_checks,
    comma_separated,
    parse_variable,
    ranktable_option,
)
from accel_doctor.doctor.language import translate
from accel_doctor.doctor.streams import tell

_WAIT_SECONDS = 300
_SOURCES = "--hosts or --kubernetes"
# The options that mean nothing without another.
_NEEDS = {
    _SOURCES: ("collectives", "python", "before", "env", "static"),
    "--hosts": ("ssh_config",),
    "--kubernetes": ("image", "node", "selector", "namespace", "kube_context", "pod_spec", "wait"),
    "--collectives": ("framework", "port"),
}
_progress_lock = threading.Lock()


@click.command("cluster")
@click.argument("snapshots", metavar="[SNAPSHOT | FOLDER]...", nargs=-1)
@click.option("--hosts", metavar="FILE", help="Examine these hosts over ssh: a list, or an MPI host file.")
@click.option("--ssh-config", metavar="FILE", help="Give ssh this configuration in place of your own.")
@click.option("--kubernetes", is_flag=True, help="Examine nodes, with a Job on each.")
@click.option("--image", metavar="NAME", help="Kubernetes: the image of your jobs.")
@click.option("--node", metavar="NAME", multiple=True, help="Kubernetes: a node. Default: those with cards.")
@click.option("--selector", metavar="KEY=VALUE", multiple=True, help="Kubernetes: a label of the nodes.")
@click.option("--namespace", metavar="NAME", help="Kubernetes: where Jobs go. Default: the context's.")
@click.option("--kube-context", metavar="NAME", help="Kubernetes: a context of your kubeconfig.")
@click.option("--pod-spec", metavar="FILE", help="Kubernetes: additions to the pods, under `smoke`.")
@click.option(
    "--wait",
    type=click.IntRange(1, 86400),
    metavar="SECONDS",
    help=f"Kubernetes: how long a Job may take to start. Default: {_WAIT_SECONDS}.",
)
@ranktable_option
@click.option("--collectives", is_flag=True, help="Run an all-reduce across the hosts, and then in pairs.")
@click.option(
    "--framework", metavar="NAME", help="The framework of the all-reduce. Default: the installed one."
)
@click.option(
    "--port", type=click.IntRange(1, 60000), metavar="N", help=f"The launcher's port. Default: {MASTER_PORT}."
)
@common.backend_option(tr("Examine this vendor's stack, and run the all-reduce on its cards."))
@click.option("--python", metavar="EXE", help="The interpreter on each host. Default: the one on its PATH.")
@click.option(
    "--before", metavar="LINE", help="A line of bash to run first on each host, as to set up the SDK."
)
@click.option("--env", metavar="NAME=VALUE", multiple=True, help="Set a variable on each host.")
@click.option("--static", is_flag=True, help="Let the checks run none of the hosts' packages or libraries.")
@click.option("--only", metavar="ID", multiple=True, help="Run just these checks on each host.")
@click.option("--skip", metavar="ID", multiple=True, help="Leave these checks out on each host.")
@common.timeout_option(300, tr("The time limit of each step on a host. Default: 300."))
@common.accept_option
@common.strict_option
@common.output_options(junit=True)
def command(
    acceptances: Sequence[Acceptance], strict: bool, output_format: str, verbose: bool, **given: Any
) -> None:
    """Judge many hosts together: are they alike, can they reach each other, and which one is bad?

    Hosts come from snapshots, from --hosts, or from --kubernetes. A live host needs only Python 3.7, and
    nothing is left on it.
    """
    _check_usage(given)
    try:
        report = _examine(given)
    except BuildFailure as failure:
        report = Report("cluster", tuple(failure.findings))
    common.emit(accept_in(report, acceptances), output_format, verbose, strict)


def _check_usage(given: dict[str, Any]) -> None:
    has_file = given["hosts"] is not None
    if has_file and given["kubernetes"]:
        raise InputError(tr("--hosts and --kubernetes cannot be used together"))
    if not (given["snapshots"] or has_file or given["kubernetes"]):
        raise InputError(tr("name the hosts: with snapshots, with --hosts FILE, or with --kubernetes"))
    present = {
        _SOURCES: has_file or given["kubernetes"],
        "--hosts": has_file,
        "--kubernetes": given["kubernetes"],
        "--collectives": given["collectives"],
    }
    for needed, names in _NEEDS.items():
        for name in names:
            if given[name] and not present[needed]:
                raise InputError(
                    tr("--{option} needs {needed}", option=name.replace("_", "-"), needed=needed)
                )
    if given["kubernetes"] and not given["image"]:
        raise InputError(tr("--kubernetes needs --image NAME: the image that your jobs run in"))
    if given["framework"] not in (None, *launchers()):
        raise InputError(f"--framework {given['framework']}: " + nearest(given["framework"], launchers()))
    chosen_checks(given)  # a misspelt id is refused before any host is reached


def _examine(given: dict[str, Any]) -> Report:
    table = None if given["ranktable"] is None else load_ranktable(given["ranktable"])
    only, skip = comma_separated(given["only"]), comma_separated(given["skip"])
    wanted, gathered = HostChecks(only, skip, given["backend"], given["static"]), Gathering()
    if given["snapshots"]:
        with _passing_progress() as progress:
            gathered.read_snapshots(given["snapshots"], wanted, progress)
    if given["hosts"] is None and not given["kubernetes"]:
        return judge_cluster(gathered, table)
    _allow_many_connections()
    env = dict(map(parse_variable, given["env"]))
    remember_settings(env)
    job = JobRequest(given["framework"], given["backend"], given["port"] or MASTER_PORT)
    with _connections(given) as connections, open(doctor_zipapp(), "rb") as bundle:
        by_name = {connection.name: connection for connection in connections}
        live = LiveHosts(by_name, given["timeout"], _progress, given["python"], given["before"] or "", env)
        gathered.examine(live, bundle.read(), wanted)
        return judge_cluster(gathered, table, live, job if given["collectives"] else None)


def _allow_many_connections() -> None:
    """An all-reduce keeps a session open to every host, and the usual limit is only 1024 files."""
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


@contextlib.contextmanager
def _connections(given: dict[str, Any]) -> Iterator[Sequence[Connection]]:
    if not given["kubernetes"]:
        hosts, config = read_hosts(given["hosts"]), given["ssh_config"]
        if not shutil.which("ssh"):
            raise InputError(tr("--hosts needs ssh; install OpenSSH's client"))
        if config and not os.path.exists(config):
            raise InputError(tr("--ssh-config {config}: no such file", config=config))
        yield [SshConnection(host, config) for host in hosts]
        return
    from accel_doctor.builders.runners.kubernetes.options import ClusterOptions, read_pod_specs
    from accel_doctor.doctor.cluster_nodes import NodeChoice, node_connections

    options = ClusterOptions(
        namespace=given["namespace"] or "",
        context=given["kube_context"] or "",
        wait=given["wait"] or _WAIT_SECONDS,
        pod_specs={} if given["pod_spec"] is None else read_pod_specs(given["pod_spec"]),
    )
    choice = NodeChoice(given["image"], comma_separated(given["node"]), comma_separated(given["selector"]))
    with node_connections(options, choice) as connections:
        yield connections


def _progress(host: str, event: str, end: str = "\n") -> None:
    with _progress_lock, contextlib.suppress(OSError):  # a reader that has gone must not stop the work
        tell(printable(host) + "  " + translate(event), end)


@contextlib.contextmanager
def _passing_progress() -> Iterator[HostProgress]:
    """One line that rewrites itself, on a terminal only: there may be thousands of snapshots."""
    if not sys.stderr.isatty():
        yield lambda _host, _event: None
        return
    try:
        yield lambda host, event: _progress(host[-40:], event, end="\x1b[K\r")
    finally:
        _progress("", "", end="\r\x1b[K")

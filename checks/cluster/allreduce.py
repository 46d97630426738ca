"""Run the all-reduce on sets of hosts, through the framework's own launcher."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass
from typing import Sequence

from accel_doctor.checks.catalog.vendors import CPU
from accel_doctor.checks.cluster.errands import PYTHON, Errand, LiveHosts, NoReply, Reply, last_line
from accel_doctor.checks.cluster.job import JobPlan
from accel_doctor.checks.core import resources
from accel_doctor.checks.core.messages import joined, tr
from accel_doctor.checks.core.numbers import speed

_SCRIPT, _ADAPTER = "rank_script.py", "links_rank.py"
_MOST_BYTES_ON_CPU, _MOST_BYTES_ON_CARDS = 16 << 20, 256 << 20


@dataclass(frozen=True)
class AllReduce:
    """One run. `errors` has a line for each host on which it did not end well."""

    hosts: tuple[str, ...]
    bytes_per_second: float = 0
    errors: tuple[str, ...] = ()
    is_wrong: bool = False

    def __str__(self) -> str:
        return joined("; ", self.errors) or speed(self.bytes_per_second)


def all_reduce(
    live: LiveHosts, plan: JobPlan, activity: str, teams: Sequence[tuple[str, ...]]
) -> list[AllReduce]:
    """Run one all-reduce in each team, side by side. No host may be in two."""
    errands = {host: _errand(plan, team, host, live.timeout) for team in teams for host in team}
    replies = live.perform(activity, errands, together=True)
    runs = []
    for team in teams:
        answers = [each for host in team for each in getattr(replies[host], "answers", ()) if "wrong" in each]
        errors = {host: _error(replies[host], plan.processes) for host in team}
        lines = tuple(f"{host}: " + error for host, error in errors.items() if error)
        slowest = 0 if lines else min(each["bytes_per_second"] for each in answers)
        runs.append(AllReduce(team, slowest, lines, any(each["wrong"] for each in answers)))
    return runs


def _errand(plan: JobPlan, team: tuple[str, ...], host: str, timeout: float) -> Errand:
    master, own = plan.hosts[team[0]], plan.hosts[host]
    seconds = math.ceil(
        timeout / 3
    )  # for each wait, so that the framework's own error comes before our limit
    facts = {
        "hosts": len(team),
        "processes": plan.processes,
        "index": team.index(host),
        "master": master.interface.address.text,
        "port": master.master_port,
        "address": own.interface.address.text,
        "interface": own.interface.name,
        "seconds": seconds,
    }
    request = {
        "backend": plan.backend,
        "seconds": seconds,
        "limit": math.ceil(timeout),
        "most_bytes": _MOST_BYTES_ON_CPU if plan.backend == CPU else _MOST_BYTES_ON_CARDS,
    }
    launcher = plan.launcher
    command = (PYTHON, *(word.format(**facts) for word in launcher.arguments), _SCRIPT, json.dumps(request))
    files = {
        _SCRIPT: resources.read_bytes(f"checks/cluster/{_SCRIPT}"),
        _ADAPTER: launcher.home.read(_ADAPTER),
    }
    return Errand(
        [[command]], files, {name: text.format(**facts) for name, text in launcher.defaults.items()}
    )


def _error(reply: Reply | NoReply, processes: int) -> str:
    """Empty if every rank of the host got the right sums."""
    if isinstance(reply, NoReply):
        return reply.reason
    finished = [each for each in reply.answers if "wrong" in each]
    if len(finished) == processes:
        wrong = sum(each["wrong"] for each in finished)
        return tr("{wrong} of the sums are wrong", wrong=wrong) if wrong else ""
    raised = [each["error"] for each in reply.answers if "error" in each]
    if raised:
        return str(raised[0]).partition("\n")[0][:300]
    run = reply.runs[0][0]
    return (
        tr("the launcher {ending}", ending=run.ending)
        if run.timed_out
        else _launcher_error(run.output) or run.ending
    )


def _launcher_error(output: str) -> str:
    """A launcher ends with a table, so look for the last line that names an error or a signal."""
    telling = [line for line in output.splitlines() if "Error: " in line or "SIG" in line]
    return last_line("\n".join(telling) or output)

"""`--collectives`: an all-reduce across the hosts, then rounds of pairs to place a fault."""

from __future__ import annotations

from dataclasses import replace
from typing import Iterable, Iterator, Mapping, Sequence

from accel_doctor.checks.catalog.vendors import CPU
from accel_doctor.checks.cluster.allreduce import AllReduce, all_reduce
from accel_doctor.checks.cluster.dialling import blocked_connections
from accel_doctor.checks.cluster.errands import LiveHosts
from accel_doctor.checks.cluster.job import JobPlan, JobRequest, plan_job
from accel_doctor.checks.cluster.pace import slow_processors
from accel_doctor.checks.cluster.placement import place_faults
from accel_doctor.checks.cluster.profile import HostProfile
from accel_doctor.checks.cluster.rounds import MOST_ROUNDS, PairRuns
from accel_doctor.checks.cluster.wording import COLLECTIVES, Judgement, host_fault, host_keys, hosts_named
from accel_doctor.checks.core import steps
from accel_doctor.checks.core.errors import Unavailable
from accel_doctor.checks.core.findings import ERROR, INFO, WARNING, Finding
from accel_doctor.checks.core.messages import labelled, tr
from accel_doctor.checks.core.numbers import speed
from accel_doctor.checks.core.report import count


def judge_collectives(
    live: LiveHosts, profiles: Mapping[str, HostProfile], request: JobRequest
) -> tuple[Judgement, list[AllReduce]]:
    """Return the judgement, and the best run of each pair. A host that is found bad takes no further part."""
    slots = {name: connection.slots for name, connection in live.connections.items()}
    try:
        plan = plan_job(profiles, slots, request)
    except Unavailable as reason:
        return _not_run(str(reason), list(profiles), []), []
    findings = list(blocked_connections(live, plan))
    findings += slow_processors(live, _unblamed(plan.hosts, findings))
    hosts = _unblamed(plan.hosts, findings)
    if len(hosts) < 2:
        return _not_run(tr("fewer than two hosts are left without a fault"), hosts, findings), []
    whole, pairs = _run(live, plan, hosts)
    findings += all_reduce_faults(whole, pairs)
    findings += untested_cards(plan, request, {host: profiles[host] for host in hosts})
    left_out = [host for host in live.connections if host not in hosts]
    ranks = count(len(hosts) * plan.processes, "rank")
    summary = (
        tr("{framework} on {backend}", framework=plan.framework, backend=plan.backend)
        + tr(", {ranks} on {hosts}: ", ranks=ranks, hosts=count(len(hosts), "host"))
        + (tr("failed") if whole.errors else speed(whole.bytes_per_second))
        + (tr("; left out: {hosts}", hosts=hosts_named(left_out)) if left_out else "")
    )
    return Judgement(COLLECTIVES, summary, findings), pairs.best()


def _not_run(reason: str, hosts: Sequence[str], findings: Sequence[Finding]) -> Judgement:
    """The user asked for proof, so its absence is a warning, unless another finding accounts for it."""
    summary = tr("the all-reduce did not run: {reason}", reason=reason)
    fix = steps.advice(
        tr("choose the Python of your jobs with --python or --before, and correct the other faults")
    )
    warning = host_fault(COLLECTIVES, "unknown", WARNING, hosts, summary, (), fix)
    return Judgement(COLLECTIVES, summary, findings or [warning] * (len(hosts) > 1), ran=False)


def untested_cards(
    plan: JobPlan, request: JobRequest, profiles: Mapping[str, HostProfile]
) -> Iterator[Finding]:
    """Warn if the all-reduce fell back to the CPU on hosts with cards: a pass then says nothing of them."""
    hosts = [host for host, profile in profiles.items() if any(profile.cards.values())]
    if hosts and plan.backend == CPU and request.backend != CPU:
        summary = tr("the all-reduce ran on the CPU, so it did not test the cards")
        because = tr("most hosts have no card, or no plugin of {framework} for it", framework=plan.framework)
        fix = steps.advice(
            tr("choose the Python of your jobs with --python or --before, or give --backend cpu")
        )
        yield host_fault(
            COLLECTIVES, "unknown", WARNING, hosts, summary, (labelled("because", because),), fix
        )


def _unblamed(hosts: Iterable[str], findings: Sequence[Finding]) -> list[str]:
    blamed = {host for finding in findings for host in finding.data["hosts"]}
    return [host for host in hosts if host not in blamed]


def _run(live: LiveHosts, plan: JobPlan, hosts: Sequence[str]) -> tuple[AllReduce, PairRuns]:
    """Pairs run after a good all-reduce too: only they show that a host is slower than it could be."""
    (whole,) = all_reduce(live, plan, tr("all-reduce"), [tuple(hosts)])
    pairs = PairRuns(hosts)
    if len(hosts) == 2:
        pairs.add([whole])
        return whole, pairs
    for number in range(1, MOST_ROUNDS + 1):
        teams = pairs.next_round(bool(whole.errors))
        if not teams:
            break
        pairs.add(all_reduce(live, plan, tr("pairs, round {number}", number=number), teams))
    return whole, pairs


def all_reduce_faults(whole: AllReduce, pairs: PairRuns) -> Iterator[Finding]:
    good, bad = pairs.good_and_bad()
    worked = [*good, *(run for run in bad if not run.errors)]
    failed, slow = [run for run in bad if run.errors], [run for run in bad if not run.errors]
    for hosts, runs, is_placed in _placed(worked, failed):
        if is_placed:
            yield _failure(
                hosts, tr("the all-reduce fails with every partner, though the partners work"), runs
            )
        else:
            yield _failure(hosts, tr("the all-reduce fails between these hosts"), runs)
    if whole.errors and not failed:
        yield _failure(
            whole.hosts, tr("the all-reduce fails across all hosts, but in no pair that was tried"), [whole]
        )
    usual = labelled("usual", speed(good[len(good) // 2].bytes_per_second)) if good else ""
    for hosts, runs, is_placed in _placed(good, slow):
        summary = (
            tr("the all-reduce is much slower with every partner than it is between other hosts")
            if is_placed
            else tr("the all-reduce is much slower between these hosts than it is between others")
        )
        fix = steps.advice(
            tr("check the speed, the cable and the error counters of the link, and any other traffic")
        )
        severity = WARNING if pairs.is_proven(runs) else INFO
        yield host_fault(COLLECTIVES, "slow-host", severity, hosts, summary, (usual, *map(_line, runs)), fix)


def _placed(
    good: Sequence[AllReduce], bad: Sequence[AllReduce]
) -> Iterator[tuple[Sequence[str], Sequence[AllReduce], bool]]:
    """Yield the hosts at fault, their bad runs, and whether the fault is theirs and not a link's."""
    passed, failed = ([(run.hosts[0], run.hosts[1]) for run in runs] for runs in (good, bad))
    guilty, paths = place_faults(passed, failed)
    if guilty:
        yield guilty, [run for run in bad if run.hosts not in paths], True
    if paths:
        yield [host for pair in paths for host in pair], [run for run in bad if run.hosts in paths], False


def _failure(hosts: Sequence[str], summary: str, runs: Sequence[AllReduce]) -> Finding:
    cause = "interconnect"
    fix = steps.advice(
        tr("run `doctor check` and `doctor smoke` there; give a longer --timeout if it is only slow")
    )
    if any(run.is_wrong for run in runs):
        cause, summary = "wrong-result", tr("the all-reduce gives wrong sums")
    evidence = (hosts_named(run.hosts) + " -> " + error for run in runs for error in run.errors)
    found = host_fault(COLLECTIVES, cause, ERROR, hosts, summary, evidence, fix)
    return replace(found, follows=host_keys("job", hosts) if len(hosts) == 1 else ())


def _line(run: AllReduce) -> str:
    return hosts_named(run.hosts) + ": " + str(run)

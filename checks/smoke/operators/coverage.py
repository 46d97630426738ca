"""Where the operators ran: the table, and the findings about fallback and missing kernels."""

from __future__ import annotations

from dataclasses import replace
from typing import Iterable, Mapping, Sequence

from accel_doctor.checks.core import steps
from accel_doctor.checks.core.findings import ERROR, INFO, WARNING, Finding
from accel_doctor.checks.core.keys import FoldKey
from accel_doctor.checks.core.messages import joined, labelled, tr
from accel_doctor.checks.core.report import ReportTable, count
from accel_doctor.checks.smoke import exceptions, scripts, suite
from accel_doctor.checks.smoke.cells import CellStatus, OperatorCell, RanOn
from accel_doctor.checks.smoke.operators.cases import CaseVerdict, JudgedCase, SuiteCase
from accel_doctor.checks.smoke.operators.faults import PART, keys
from accel_doctor.checks.smoke.session import SmokeSession
from accel_doctor.checks.smoke.worker.results import Phase

# A key for `follows`: what a device with no kernels at all cannot do is no news.
NO_KERNELS = FoldKey("kernels", "none")
_NAMED = 6
_FAULT_WORDS = {
    CellStatus.WRONG: tr("WRONG"),
    CellStatus.RAISES: tr("RAISES"),
    CellStatus.CRASH: tr("CRASH"),
    CellStatus.HANG: tr("HANG"),
}
_PLACE_WORDS = {
    RanOn.DEVICE: tr("device"),
    RanOn.FALLBACK: tr("fallback"),
    RanOn.UNSUPPORTED: tr("unsupported"),
}


def table(session: SmokeSession) -> ReportTable:
    dtypes = [dtype for dtype in suite.DTYPES if any(cell.dtype == dtype for cell in session.cells)]
    words = {(cell.operator, cell.dtype): _word(session, cell) for cell in session.cells}
    names = dict.fromkeys(cell.operator for cell in session.cells)
    rows = tuple((name, *(words.get((name, dtype), "") for dtype in dtypes)) for name in names)
    title = tr("Where each operator ran (forward/backward where they differ; * the CPU lacks it too)")
    return ReportTable(title, (tr("operator"), *dtypes), rows)


def _word(session: SmokeSession, cell: OperatorCell) -> str:
    if cell.status in _FAULT_WORDS:
        return _FAULT_WORDS[cell.status]
    if not cell.where:
        return tr("not on chip") if cell.status is CellStatus.LIMITED else tr("not run")
    places = dict.fromkeys(filter(None, (cell.where, cell.backward)))
    lacking = "*" if RanOn.UNSUPPORTED in places and cell.status is not CellStatus.MISSING else ""
    words = ("cpu" if session.on_cpu and place is RanOn.DEVICE else _PLACE_WORDS[place] for place in places)
    return joined("/", words) + lacking


def findings(session: SmokeSession, seen: Sequence[JudgedCase]) -> list[Finding]:
    def having(verdict: CaseVerdict) -> list[JudgedCase]:
        return [one for one in seen if one.verdict is verdict]

    framework = session.framework.name
    reduced = [one for one in seen if one.result.reduced and one.case.is_plain]
    notes = (
        (
            having(CaseVerdict.ABSENT),
            "op-unsupported",
            tr("{framework} cannot run some cases, even on the CPU", framework=framework),
        ),
        (
            having(CaseVerdict.QUIRK),
            "wrong-result",
            tr("{framework}'s own CPU kernels depart from the reference", framework=framework),
        ),
        (reduced, "wrong-result", tr("float32 is computed with reduced precision, within what is allowed")),
    )
    found = [*_fallback(session), *_missing(session, having(CaseVerdict.MISSING))]
    for cases, cause, text in notes:
        listed = by_operator(cases)
        if listed:
            data = {"operators": list(listed)}
            found.append(Finding(PART, cause, INFO, text + ": " + names(listed), lines(listed), data=data))
    return found


def names(operators: Iterable[str]) -> str:
    listed = list(operators)
    more = tr(" and {number} more", number=len(listed) - _NAMED) if len(listed) > _NAMED else ""
    return ", ".join(listed[:_NAMED]) + more


def _fallback(session: SmokeSession) -> list[Finding]:
    fell = [cell for cell in session.cells if cell.fallbacks]
    if not fell:
        return []
    fell.sort(
        key=lambda cell: (cell.where is not RanOn.FALLBACK, cell.dtype != "float32", _moves(session, cell))
    )
    listed: dict[str, list[str]] = {}
    for cell in fell:
        phase = " backward" if cell.where is RanOn.DEVICE else ""
        listed.setdefault(cell.operator, []).append(cell.dtype + phase)
    native = sorted(
        {cell.operator for cell in session.cells if cell.where is RanOn.DEVICE and not _moves(session, cell)}
    )
    kernels = sorted({kernel for cell in fell for kernel in cell.fallbacks})
    total = count(len({cell.operator for cell in session.cells}), "operator")
    evidence = [
        labelled("on device", ", ".join(native) or tr("nothing")),
        labelled("lacks", ", ".join(kernels)),
    ]
    switch = session.framework.cpu_switch(session.kind)
    evidence += set_variables(session.workers.env, [switch.variable] if switch else [])
    finding = Finding(
        check=PART,
        cause="cpu-fallback",
        severity=WARNING,
        summary=tr(
            "the CPU computes {number} of {total} for {device}, in some dtype or pass: {names}",
            number=len(listed),
            total=total,
            device=session.device,
            names=names(listed),
        ),
        evidence=(*evidence, *lines(listed)),
        fix=(
            steps.advice(tr("each such call copies its tensors to the host and back")),
            steps.advice(tr("avoid the dtypes listed for each operator, or use a plugin with those kernels")),
        ),
        data={"operators": list(listed), "on_device": native, "kernels": kernels},
    )
    if session.kernels == 0 or (not native and _is_whole(session)):
        finding = _everything(session, finding)
    first, operator = fell[0], suite.operators()[fell[0].operator]
    phase = Phase.FORWARD if first.where is RanOn.FALLBACK else Phase.BACKWARD
    script = scripts.operator(
        session, SuiteCase(operator, first.dtype, operator.plain_case, phase), "fallback"
    )
    return [scripts.attach(session, finding, f"{operator.name}_fallback", script)]


def set_variables(env: Mapping[str, str], variables: Iterable[str]) -> list[str]:
    """Those that are set, as evidence."""
    return [labelled("variable", f"{name}={env[name]}") for name in variables if name in env]


def _moves(session: SmokeSession, cell: OperatorCell) -> bool:
    return not session.framework.computes(suite.operators()[cell.operator])


def _is_whole(session: SmokeSession) -> bool:
    """Whether every operator was seen to run, or not to, in float32."""
    chosen = not session.request.operators and "float32" in session.dtypes and not session.out_of_time
    return chosen and all(cell.where or cell.status is CellStatus.LIMITED for cell in session.cells)


def _everything(session: SmokeSession, finding: Finding) -> Finding:
    because = labelled(
        "because", tr("it has no kernels, as when a plugin was built for another release of the framework")
    )
    return replace(
        finding,
        severity=ERROR,
        summary=tr("every operator falls back to the CPU: {device} computes nothing", device=session.device),
        evidence=(because, *finding.evidence),
        fix=(
            steps.advice(
                tr("build the plugin against the installed {framework}", framework=session.framework.name)
            ),
            steps.manual("doctor", "check", "--python", session.python),
        ),
        explains=(NO_KERNELS,),
    )


def _missing(session: SmokeSession, missing: Sequence[JudgedCase]) -> list[Finding]:
    """An error only for what every model needs: the everyday operators, in float32."""
    if not missing:
        return []
    missing = sorted(missing, key=lambda one: (not one.case.is_plain, one.case.dtype != "float32"))
    first, listed = missing[0].case, by_operator(missing)
    basic = [one.case.operator.name for one in missing if one.case.is_plain and one.case.dtype == "float32"]
    known = filter(None, (exceptions.known_fault(one.result.raised) for one in missing))
    kernels = sorted({fault.data["op"] for fault in known if "op" in fault.data})
    extent = "" if first.is_plain else tr("some cases of ")
    finding = Finding(
        check=PART,
        cause="op-unsupported",
        severity=ERROR if set(basic) & set(suite.NETWORK_OPERATORS) else WARNING,
        summary=tr(
            "{device} has no kernel, and no fallback, for {extent}{names}",
            device=session.device,
            extent=extent,
            names=names(listed),
        ),
        evidence=(
            *([labelled("lacks", ", ".join(kernels))] if kernels else []),
            labelled("case", missing[0].line()),
            *lines(listed),
        ),
        fix=(
            steps.advice(tr("use a dtype that the table shows as supported, or move the tensors to the CPU")),
        ),
        data={
            "operator": first.operator.name,
            "dtype": first.dtype,
            "operators": list(listed),
            "kernels": kernels,
        },
        follows=(NO_KERNELS,),
        explains=keys(basic),
    )
    return [
        scripts.attach(session, finding, f"{first.operator.name}_missing", scripts.operator(session, first))
    ]


def by_operator(seen: Iterable[JudgedCase]) -> dict[str, list[str]]:
    """Map each operator to a few words on each of its cases."""
    listed: dict[str, list[str]] = {}
    for case in (one.case for one in seen):
        words = [case.dtype, case.name, case.phase]
        shown = [word for word in words if word not in (case.operator.plain_case, Phase.FORWARD)]
        listed.setdefault(case.operator.name, []).append(" ".join(shown))
    return listed


def lines(listed: dict[str, list[str]]) -> tuple[str, ...]:
    return tuple(
        labelled("operator", tr("{name} ({where})", name=name, where=", ".join(where)))
        for name, where in listed.items()
    )

"""Judge what is installed against the compatibility table."""

from __future__ import annotations

from dataclasses import replace
from typing import Iterator, Sequence

from accel_doctor.checks.catalog.vendors import vendors
from accel_doctor.checks.compat.case import CompatHooks, VendorCase
from accel_doctor.checks.compat.records import Record, build_records, with_own_statements
from accel_doctor.checks.compat.verdict import Stack, mismatches
from accel_doctor.checks.core.context import Context
from accel_doctor.checks.core.findings import ERROR, INFO, WARNING, Finding
from accel_doctor.checks.core.messages import joined, tr
from accel_doctor.checks.core.options import BUILD
from accel_doctor.checks.core.registry import Outcome
from accel_doctor.checks.core.report import count
from accel_doctor.checks.devices.drivers import driver_of
from accel_doctor.checks.devices.probes import accelerator_of, accelerators
from accel_doctor.checks.python.interpreter import interpreter
from accel_doctor.checks.python.packages import installed
from accel_doctor.checks.sdk.installed import sdk_versions
from accel_doctor.checks.sdk.need import SdkRequirement
from accel_doctor.checks.system.identity import identity
from accel_doctor.checks.table import reading as tables
from accel_doctor.checks.table.constraints import CHIP, PIP_KINDS
from accel_doctor.checks.table.judge import canonical
from accel_doctor.checks.table.model import Row, Table
from accel_doctor.checks.table.rules import rules_for
from accel_doctor.checks.toolchain.compilers import compilers
from accel_doctor.checks.toolchain.tools import tools


def judge_installed(context: Context, needs: Sequence[SdkRequirement]) -> Outcome | None:
    """Judge the frameworks, and the stacks of these vendors. None where the table has nothing to say."""
    records = context.maybe(build_records) or ()
    table = with_own_statements(tables.load(context.options.compat_files), records, context.maybe(installed))
    common = _common_stack(context, table, records)
    stacks = [_vendor_stack(context, table, common, need) for need in needs]
    findings = [
        f for stack, need in zip(stacks, needs) for f in _vendor_faults(context, table, stack, need, records)
    ]
    findings += [] if stacks else mismatches(common, table)
    used = {row: stack for stack in stacks or [common] for row in _rows_that_judge(stack, table)}
    if not used and not findings:
        return None
    compared = {
        name: stack.versions[name]
        for row, stack in used.items()
        for name in (*row.when, *row.needs)
        if name in stack.versions
    }
    # A row that names no backend gives the same finding for each.
    distinct = list({finding.summary: finding for finding in findings}.values())
    return Outcome(
        joined(", ", (table[name].titled(version) for name, version in compared.items()))
        or tr("no row applies"),
        distinct,
        [
            tr(
                "judged by {rows} of the table of {date}; `doctor compat` shows them",
                rows=count(len(used), "row"),
                date=table.date,
            )
        ],
        {name: compared[name] for name in compared if table[name].kind not in (CHIP, *PIP_KINDS)},
    )


def _rows_that_judge(stack: Stack, table: Table) -> list[Row]:
    rules = rules_for(table, stack.backend, stack.purpose)
    demands = (rules.demands(subject, stack.versions) for subject in stack.versions)
    return [
        d.row for each in demands for name, asked in each.items() if name in stack.versions for d in asked
    ]


def _common_stack(context: Context, table: Table, records: Sequence[Record]) -> Stack:
    """Collect what does not depend on the vendor: Python, its packages, and for a build the compilers."""
    python, packages = context.maybe(interpreter), context.maybe(installed)
    versions = {"python": python.version} if python else {}
    for name in table.names():
        is_package = table[name].kind in PIP_KINDS
        distribution = packages.get(table[name].distribution) if packages and is_package else None
        if distribution:
            versions[name] = distribution.version
    if context.options.purpose == BUILD:
        found, cmake = context.maybe(compilers), (context.maybe(tools) or {}).get("cmake")
        versions["gcc"] = found.cxx.version if found and found.cxx.family == "gcc" else ""
        versions["cmake"] = cmake.version if cmake else ""
    system = context.maybe(identity)
    return Stack(
        backend=context.options.backend or "cpu",
        versions=canonical(versions, table),
        purpose=context.options.purpose,
        python=python.path if python and python.path else "python3",
        commits=canonical({record.distribution: record.commit or "" for record in records}, table),
        arch=system.arch if system and system.system == "linux" else "",
        glibc=system.libc_version if system and system.libc == "glibc" else "",
    )


def _has_own_driver(context: Context, need: SdkRequirement) -> bool:
    """Whether the driver here will run the stack. A build may run elsewhere, and an image has no driver."""
    return not need.building and context.maybe(accelerators) is not None


def _vendor_stack(context: Context, table: Table, common: Stack, need: SdkRequirement) -> Stack:
    backend = need.vendor.name
    versions = {**common.versions, **sdk_versions(context, backend)}
    if _has_own_driver(context, need):
        cards, driver = accelerator_of(context, backend), driver_of(context, backend)
        versions["driver"] = (cards.driver_version if cards else driver.version) or ""
        versions["firmware"] = driver.firmware.version or ""
        versions["chip"] = (cards.family if cards else None) or ""
    return replace(common, backend=backend, versions=canonical(versions, table))


def _vendor_faults(
    context: Context, table: Table, stack: Stack, need: SdkRequirement, records: Sequence[Record]
) -> Iterator[Finding]:
    case = VendorCase(context, table, need.vendor.title, stack, records, _has_own_driver(context, need))
    hooks = {
        name: each.home.hooks("compat", CompatHooks) or CompatHooks() for name, each in vendors().items()
    }
    judge = hooks.pop(need.vendor.name).faults
    in_use = need.is_required or need.has_card or any(record.cuda for record in records)
    for finding in judge(case) if judge else mismatches(stack, table):
        if finding.cause == "python-deps" and finding.severity == WARNING and not need.plugins:
            yield replace(finding, severity=INFO)  # This may not be the Python that will use the SDK.
        else:
            yield replace(finding, severity=WARNING) if finding.severity == ERROR and not in_use else finding
    if need.is_required or need.has_card:
        for find_strays in filter(None, (each.faults_elsewhere for each in hooks.values())):
            yield from find_strays(case)

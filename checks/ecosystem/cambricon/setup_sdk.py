"""The way to install Neuware: the packages that Cambricon gives its customers, with apt or yum.

The names follow Paddle's Dockerfiles for the MLU and the README of Cambricon/mlu-ops.
"""

from __future__ import annotations

from typing import Iterator, Sequence

from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.steps import MANUAL, Step, advice, export, prepend
from accel_doctor.checks.setup.hooks import SdkOrder, SdkPlan, SdkRoute, SetupHooks
from accel_doctor.checks.table.constraints import SDK
from accel_doctor.checks.table.problem import Pick

_ROOT = "/usr/local/neuware"
_TOOLKIT = "cntoolkit"
_MANAGERS = {"apt": ("apt-get", "{name}_{version}*.deb"), "yum": ("yum", "{name}-{version}*.rpm")}


def _plan(order: SdkOrder) -> SdkPlan:
    parts = [order.picks[name] for name in order.table.names() if name in order.picks]
    missing = [pick for pick in parts if order.table[pick.component].kind == SDK and not pick.is_kept]
    if not missing:
        return SdkPlan(())
    own = {"dnf": "yum"}.get(order.machine.package_manager, order.machine.package_manager)
    names = [own] if own in _MANAGERS else list(_MANAGERS)
    return SdkPlan(tuple(SdkRoute(name, tuple(_steps(order, missing, *_MANAGERS[name]))) for name in names))


def _steps(order: SdkOrder, missing: Sequence[Pick], manager: str, file: str) -> Iterator[Step]:
    wanted = ", ".join(order.table[pick.component].titled(pick.requirement) for pick in missing)
    yield advice(
        tr(
            "Ask Cambricon's support for these, and put their packages in this folder: {wanted}",
            wanted=wanted,
        )
    )
    install = f"{'' if order.machine.is_root_user else 'sudo '}{manager}"
    for pick in missing:
        # The shell expands the name, whose end differs with the build and the system.
        pattern = file.format(name=pick.component, version="" if pick.is_range else pick.version)
        yield Step(MANUAL, f"{install} install ./{pattern}")
        if pick.component == _TOOLKIT:  # That package only adds a repository.
            yield from [Step(MANUAL, f"{install} update")] if manager == "apt-get" else []
            yield Step(MANUAL, f"{install} install {_TOOLKIT}-cloud")
    yield from (export("NEUWARE_HOME", _ROOT), prepend("LD_LIBRARY_PATH", f"{_ROOT}/lib64"))


HOOKS = SetupHooks(_plan)

"""What an HTML report draws, worked out from the JSON fields of smoke, cluster and build."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, Mapping, Sequence

from accel_doctor.checks.core.messages import joined, tr
from accel_doctor.checks.core.numbers import speed
from accel_doctor.checks.core.report import FAIL, PASS, SKIP, WARN
from accel_doctor.doctor.language import translate

Row = Mapping[str, Any]

HOSTS_IN_HEAT_MAP = 32
_LETTERS_IN_TIMELINE = 110
_OPERATOR_STATES = {
    "pass": (PASS, tr("correct")),
    "fallback": (WARN, tr("runs on the CPU")),
    "wrong": (FAIL, tr("wrong result")),
    "raises": (FAIL, tr("raises an error")),
    "crash": (FAIL, tr("crashes")),
    "hang": (FAIL, tr("hangs")),
    "missing": (WARN, tr("no kernel")),
    "partial": (WARN, tr("some cases only")),
    "limited": (SKIP, tr("not on this chip")),
}
_STAGE_STATES = {"done": PASS, "failed": FAIL}


@dataclass(frozen=True)
class Tile:
    """One coloured place. `state` is a check's status. `share`, from 0 to 1, is its width or its strength."""

    text: str = ""
    state: str = ""
    hint: str = ""
    share: float = 1.0


@dataclass(frozen=True)
class Strip:
    name: str
    tiles: Sequence[Tile]


@dataclass(frozen=True)
class Picture:
    """`kind` is `grid`, `groups` or `timeline`. Only a grid has `columns`."""

    kind: str
    title: str
    strips: Sequence[Strip]
    columns: Sequence[str] = ()
    caption: str = ""


def pictures(extra: Mapping[str, Any]) -> list[Picture]:
    cluster = extra.get("cluster", {})
    drawn = (
        _operators(extra.get("smoke", {}).get("operators", ())),
        _hosts(cluster.get("hosts", ()), cluster.get("groups", ())),
        _heat_map(cluster.get("pairs", ())),
        _timeline(extra.get("cells", ())),
    )
    return [picture for picture in drawn if picture.strips]


def _operators(cells: Sequence[Row]) -> Picture:
    dtypes = list(dict.fromkeys(cell["dtype"] for cell in cells))
    tiles = {(cell["operator"], cell["dtype"]): _operator_tile(cell) for cell in cells}
    strips = [
        Strip(operator, [tiles.get((operator, dtype), Tile()) for dtype in dtypes])
        for operator in dict.fromkeys(cell["operator"] for cell in cells)
    ]
    return Picture("grid", tr("Operators by dtype"), strips, dtypes)


def _operator_tile(cell: Row) -> Tile:
    falls_back = cell["status"] == "pass" and "fallback" in (cell["where"], cell["backward"])
    state, text = _OPERATOR_STATES.get("fallback" if falls_back else cell["status"], (SKIP, tr("not run")))
    return Tile(text, state)


def _hosts(hosts: Sequence[Row], groups: Sequence[Row]) -> Picture:
    members: dict[int, list[Tile]] = {}
    for host in hosts:
        group = len(groups) if host["group"] is None else host["group"]
        members.setdefault(group, []).append(Tile(host["name"], host["status"]))
    names = [
        joined(", ", (trait + " " + value for trait, value in group["traits"].items())) or tr("all alike")
        for group in groups
    ]
    names.append(tr("not examined"))
    strips = [Strip(names[group], members[group]) for group in sorted(members)]
    caption = tr(
        "Hosts that are alike stand together. Red has an error, yellow a warning, and green neither."
    )
    return Picture("groups", tr("Hosts"), strips, caption=caption)


def _heat_map(pairs: Sequence[Row]) -> Picture:
    slowest_first = sorted(pairs, key=lambda pair: pair["bytes_per_second"] or 0)
    everyone = list(dict.fromkeys(host for pair in slowest_first for host in pair["hosts"]))
    hosts = sorted(
        everyone[:HOSTS_IN_HEAT_MAP], key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name)
    )
    best = max((pair["bytes_per_second"] or 0 for pair in pairs), default=0)
    tiles = {frozenset(pair["hosts"]): _pair_tile(pair["bytes_per_second"], best) for pair in pairs}
    strips = [Strip(host, [tiles.get(frozenset((host, other)), Tile()) for other in hosts]) for host in hosts]
    caption = tr("A stronger colour is a slower pair. An empty place is a pair that was not tested.")
    if len(everyone) > len(hosts):
        caption += " " + tr("Only the hosts of the slowest pairs are shown.")
    return Picture("grid", tr("Bandwidth between hosts"), strips, hosts, caption)


def _pair_tile(bytes_per_second: float | None, best: float) -> Tile:
    if not bytes_per_second:
        return Tile(tr("failed"), FAIL)
    return Tile(speed(bytes_per_second), "heat", share=1 - bytes_per_second / best)


def _timeline(cells: Sequence[Row]) -> Picture:
    timed = {
        cell["name"]: [stage for stage in cell.get("stages", ()) if stage.get("seconds")] for cell in cells
    }
    longest = max((sum(stage["seconds"] for stage in stages) for stages in timed.values()), default=0)
    strips = [
        Strip(name, [_stage_tile(stage, longest) for stage in stages])
        for name, stages in timed.items()
        if stages
    ]
    return Picture(
        "timeline", tr("Stages in time"), strips, caption=tr("Grey stages were cached or skipped.")
    )


def _stage_tile(stage: Row, longest: float) -> Tile:
    took = tr("cached") if stage["status"] == "cached" else tr("{seconds:.1f} s", seconds=stage["seconds"])
    hint = translate(stage["name"] + " " + took)  # the page joins the hints, and so cannot translate them
    share = stage["seconds"] / longest
    fits = share * _LETTERS_IN_TIMELINE > len(stage["name"])  # the line beneath names every stage
    return Tile(stage["name"] if fits else "", _STAGE_STATES.get(stage["status"], SKIP), hint, share)

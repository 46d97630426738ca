"""Dotted versions of ordinary tools, and sizes and speeds for people."""

from __future__ import annotations

import re

GIB = 1 << 30


def dotted(version: str) -> tuple[int, ...]:
    """The leading numbers, without trailing zeros, so that 3.10 equals 3.10.0."""
    match = re.match(r"[0-9]{1,9}(\.[0-9]{1,9})*", version)
    numbers = [int(part) for part in match.group().split(".")] if match else []
    while numbers and numbers[-1] == 0:
        numbers.pop()
    return tuple(numbers)


def size(count: int) -> str:
    if count < GIB:
        return f"{count >> 20} MiB"
    return f"{count / GIB:.1f} GiB" if count < 10 * GIB else f"{count / GIB:.0f} GiB"


def speed(bytes_per_second: float) -> str:
    gigabytes = bytes_per_second / 1e9
    return f"{gigabytes:.1f} GB/s" if gigabytes >= 1 else f"{gigabytes * 1000:.1f} MB/s"

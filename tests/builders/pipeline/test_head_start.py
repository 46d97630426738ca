"""A layer that is begun before its stage."""

import pytest

from accel_doctor.builders.failure import Cancelled
from accel_doctor.builders.pipeline.head_start import HeadStart
from accel_doctor.builders.runners.interface import TaskOutcome


def test_it_is_made_before_it_is_asked_for_and_its_output_waits():
    made, told = [], []

    def make(log):
        log("one")
        log("")
        made.append("layer")
        return TaskOutcome(3)

    begun = HeadStart(make)
    begun.wait()
    assert made == ["layer"]
    assert (begun.finish(told.append), told) == (TaskOutcome(3), ["one", ""])


def test_its_fault_waits_too():
    def make(log):
        log("so far")
        raise Cancelled

    begun, told = HeadStart(make), []
    begun.wait()
    with pytest.raises(Cancelled):
        begun.finish(told.append)
    assert told == ["so far"]

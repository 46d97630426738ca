import os
import signal
import sys

import pytest
from hypothesis import settings

from accel_doctor.checks.core import redact
from tests.support.tiers import TIER_VARIABLE

TIERS = ("quick", "full", "slow")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.register_profile("fuzz", deadline=None, database=None, max_examples=5000)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--tier", choices=TIERS, default="quick", help="which tests to run (default: quick)")


def pytest_configure(config):
    os.environ[TIER_VARIABLE] = config.getoption("--tier")
    # Tests read English messages, whatever the developer's locale is.
    os.environ["LANGUAGE"] = "en"
    # Or every run of the command would compile it again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    # A shell starts its background jobs with SIGINT ignored, and the commands under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(config, items):
    def tier(item):
        return next((name for name in ("slow", "full") if item.get_closest_marker(name)), "quick")

    chosen = config.getoption("--tier")
    config.hook.pytest_deselected(items=[item for item in items if tier(item) != chosen])
    items[:] = [item for item in items if tier(item) == chosen]


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("DOCTOR_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(autouse=True)
def own_secrets(monkeypatch):
    """A test is a run of its own: it does not know the secrets of those before it."""
    monkeypatch.setattr(redact, "_known", redact._KnownSecrets())
    monkeypatch.setattr(sys, "argv", sys.argv[:1])

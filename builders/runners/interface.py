"""What a runner does: these files in, these commands, these files out. No file system is shared."""

from __future__ import annotations

import abc
import enum
import threading
from dataclasses import dataclass, field
from typing import Callable, ClassVar, Iterator, Mapping, Sequence

from accel_doctor.builders import archives
from accel_doctor.builders.events import Log
from accel_doctor.builders.failure import Cancelled
from accel_doctor.builders.matrix.model import Cell
from accel_doctor.builders.matrix.runner_kinds import RunnerKind
from accel_doctor.builders.runners.cards import CardPool, CardRequest
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.steps import Step
from accel_doctor.checks.devices.container import CardAccess

SETUP, SCRIPT, ENTRY, OUT, SOURCE = "setup.sh", "run.sh", "enter.sh", "out", "source"
SMOKE_COMMAND = "doctor-smoke"
# Runners export DOCTOR_WORK (where the task's files lie) and DOCTOR_PREFIX, then run these with `bash -c`.
START = f'. "$DOCTOR_WORK/{SETUP}" || exit; set -e -o pipefail; . "$DOCTOR_WORK/{SCRIPT}"'
# The same for a shell. Its arguments are a command to run there; with none, it reads commands.
ENTER = f"""\
if [ $# -gt 0 ]; then . "$DOCTOR_WORK/{ENTRY}"; "$@"; exit; fi
if [ -t 0 ]; then exec bash --rcfile "$DOCTOR_WORK/{ENTRY}" -i; fi
BASH_ENV='$DOCTOR_WORK/{ENTRY}' exec bash"""
_ENTERING = f"""\
unset BASH_ENV
. "$DOCTOR_WORK/{SETUP}" >&2
PS1='(doctor) \\W\\$ '
"""


@dataclass(frozen=True)
class Image:
    """What tasks run in: a container image, or a virtual environment. `id` changes with its contents."""

    name: str
    id: str


NO_IMAGE = Image("", "")


class BaseReach(enum.Enum):
    """How far a runner may go for a base that it does not have."""

    HERE = enum.auto()
    DIGEST = enum.auto()  # ask the registry what the name stands for, and pull nothing
    PULL = enum.auto()


@dataclass(frozen=True)
class BaseRequest:
    """`pin` is what a lock says of the base, if anything. `check` raises once the build is cancelled."""

    pin: Mapping[str, str]
    reach: BaseReach
    log: Log
    check: Callable[[], None]


@dataclass(frozen=True)
class FoundBase:
    """`python` and `glibc` (its minor version) are given by a runner whose base is this host."""

    image: Image = NO_IMAGE
    pin: Mapping[str, str] = field(default_factory=dict)
    python: str = ""
    glibc: int | None = None


@dataclass(frozen=True)
class PackedTree:
    """An archive on this host, to be unpacked in `folder`."""

    folder: str
    archive: str
    without_top: bool = False


@dataclass(frozen=True)
class Task:
    """One run of bash. It leaves its results in $DOCTOR_WORK/out.

    `setup` brings a shell to the task's state, and `script` does the work. The keys of `files`, which
    map to paths on this host, and of `texts` are relative to $DOCTOR_WORK. With `network`, the task also
    gets the host's mirror, proxy and CA settings. A shell runs `setup` and then `entry`. `build_tree` names
    what a runner that keeps trees has at $DOCTOR_WORK/source from one run to the next.
    """

    cell: str
    stage: str
    script: str
    setup: str = ""
    files: Mapping[str, str] = field(default_factory=dict)
    texts: Mapping[str, str] = field(default_factory=dict)
    trees: tuple[PackedTree, ...] = ()
    network: bool = False
    ccache: bool = False
    card: CardAccess | None = None
    compiles: bool = False
    entry: str = ""
    build_tree: str = ""

    def entries(self) -> Iterator[archives.Entry]:
        """All that $DOCTOR_WORK starts with."""
        yield archives.Entry(OUT, archives.FOLDER)
        for tree in self.trees:
            read = archives.read_without_top if tree.without_top else archives.read
            yield archives.Entry(tree.folder, archives.FOLDER)
            yield from archives.moved(read(tree.archive), tree.folder)
        for name, path in self.files.items():
            yield archives.from_file(name, path)
        for name, text in self.texts.items():
            yield archives.from_bytes(name, _encoded(text))
        yield archives.from_bytes(SETUP, _encoded(self.setup))
        yield archives.from_bytes(SCRIPT, _encoded(self.script))
        yield archives.from_bytes(ENTRY, _encoded(_ENTERING + self.entry))


@dataclass(frozen=True)
class TaskOutcome:
    """`work` was the task's $DOCTOR_WORK."""

    status: int
    work: str = ""
    out_of_memory: bool = False
    image: Image | None = None


@dataclass(frozen=True)
class Capacity:
    cores: int
    memory_mb: int


class Runner(abc.ABC):
    """Several threads use one runner. A fault of the runner itself is a `BuildFailure`."""

    kind: ClassVar[RunnerKind]

    def __init__(self) -> None:
        self._cancelled = threading.Event()

    @abc.abstractmethod
    def capacity(self) -> Capacity:
        """What all its tasks share. The first call also proves that the runner can be reached."""

    @abc.abstractmethod
    def refusal(self, cell: Cell) -> str:
        """Why this runner's machine cannot build the cell; nothing if it can."""

    @abc.abstractmethod
    def find_base(self, cell: Cell, request: BaseRequest) -> FoundBase | None:
        """What the cell's first layer starts from. None if it is out of the request's reach."""

    def open_base(self, image_id: str, saved: str = "") -> Image:
        """The base that `find_base` found. `saved` is a file that `save_base` wrote, if there is one."""
        return Image("", image_id)

    def import_base(self, root: str, sha256: str) -> Image:
        """Make a base from the tar file of a root file system. Only for a runner that keeps images."""
        raise NotImplementedError

    def save_base(self, image_id: str) -> Iterator[bytes]:
        """The base as a file for another machine. Only for a runner that keeps images."""
        raise NotImplementedError

    @abc.abstractmethod
    def cards(self, request: CardRequest, image: Image, maker: Runner) -> CardPool | None:
        """The cards of this runner's machine, if it has any. `image`, made by `maker`, can look for them."""

    def without_card(self, backend: str) -> str:
        """Why the smoke stage does not run, when no card was found."""
        return tr("this host has no {backend} card", backend=backend)

    def adopt(self, image: Image, maker: Runner) -> Image:
        """Bring here an image that another runner made."""
        return image

    @abc.abstractmethod
    def run(self, image: Image, task: Task, log: Log, out: str) -> TaskOutcome:
        """Run in a throwaway copy of `image`, and bring the results to `out`, also after a failure."""

    def enter(self, image: Image, task: Task, command: Sequence[str]) -> int:
        """Run `command`, or a shell, on this terminal in the task's place. Only where trees are kept."""
        raise NotImplementedError

    def tree_folder(self, task: Task) -> str:
        """Where the task's build tree lies between runs, if that is a folder of this host."""
        return ""

    @abc.abstractmethod
    def extend(self, image: Image, task: Task, log: Log, key: str) -> TaskOutcome:
        """Run with no network, and keep what the task changed as `TaskOutcome.image`, under `key`."""

    @abc.abstractmethod
    def find(self, image: Image, task: Task, key: str) -> Image | None:
        """What `extend` made earlier, from the same arguments."""

    def publish(self, image: Image, cell: str) -> Image:
        """Give a cell's runtime image a name that people can remember."""
        return image

    @abc.abstractmethod
    def command(self, image: Image, argv: tuple[str, ...], card: CardAccess | None) -> Step:
        """How a person runs a program of the runtime image."""

    def cancel(self) -> None:
        """Stop every task, and leave nothing running. Those tasks, and later ones, raise `Cancelled`."""
        self._cancelled.set()

    def _stop_if_cancelled(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    def finish(self) -> None:  # noqa: B027 - most runners hold nothing between tasks
        """A cell has ended, in whatever way."""


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")

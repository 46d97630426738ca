"""Bisect a component's commits, with git's own bisection in a private clone."""

from __future__ import annotations

import contextlib
import functools
import os
from dataclasses import replace
from typing import Iterator

from accel_doctor.builders.bisect.history import History
from accel_doctor.builders.bisect.model import BisectSearch, Conclusion, Oracle, TrialVerdict
from accel_doctor.builders.bisect.variation import with_component
from accel_doctor.builders.events import Log
from accel_doctor.builders.files import BISECTIONS, build_dir, digest, exclusively, remove_tree
from accel_doctor.builders.inputs.worktree import WorkTree
from accel_doctor.builders.matrix.model import Cell, Component, Source
from accel_doctor.checks.core.accept import Acceptance
from accel_doctor.checks.core.credentials import mask_credentials
from accel_doctor.checks.core.errors import InputError
from accel_doctor.checks.core.messages import tr

# A wheel's version changes along a history, so it cannot be the cell's at every commit.
_ANY_WHEEL_VERSION = Acceptance("version-mismatch", ".whl")


@contextlib.contextmanager
def commit_search(cell: Cell, part: Component, good: str, bad: str, tell: Log) -> Iterator[CommitSearch]:
    """Resolve the two ends, and hold a private clone for as long as the search lasts."""
    assert part.source
    # Always the same place for one source, so that a later bisection finds this one's build tree.
    place = build_dir(BISECTIONS, digest(part.source.location)[:20])
    waiting = tr("waiting for another bisection of {source}", source=mask_credentials(part.source.location))
    with exclusively(place, functools.lru_cache(1)(lambda: tell(waiting))):  # told once
        original = _original(part, part.source, place)
        ends = [_end(original, part.source, *each) for each in (("--good", good), ("--bad", bad))]
        if ends[0] == ends[1]:
            raise InputError(tr("--good {good} and --bad {bad} are the same commit", good=good, bad=bad))
        if original.is_ancestor(ends[1], ends[0]):
            message = tr(
                "--good {good} comes after --bad {bad}: the ends are the wrong way round", good=good, bad=bad
            )
            raise InputError(message)
        if not original.run("merge-base", *ends).ok:
            raise InputError(
                tr("--good {good} and --bad {bad} have no history in common", good=good, bad=bad)
            )
        tree = WorkTree.around(part.checkout) if part.checkout else None
        if tree and tree.is_dirty(copied=()):
            tell(tr("{checkout} has uncommitted changes, which no trial builds", checkout=part.checkout))
        try:
            yield CommitSearch(cell, part, original, original.clone(f"{place}/clone"), ends[0], ends[1])
        finally:
            remove_tree(f"{place}/clone")


class CommitSearch(BisectSearch):
    def __init__(
        self, cell: Cell, part: Component, original: History, clone: History, good: str, bad: str
    ) -> None:
        self._cell = replace(cell, accept=(*cell.accept, _ANY_WHEEL_VERSION))
        self._part, self._original, self._clone = part, original, clone
        self.good, self.bad = good, bad

    def cell(self, value: str) -> Cell:
        part, source = self._part, self._part.source
        assert source
        if not part.checkout:
            return with_component(self._cell, replace(part, source=replace(source, ref=value)))
        self._clone.check_out(value, self._original)
        inside = os.path.relpath(os.path.realpath(part.checkout), self._original.folder)
        folder = os.path.normpath(os.path.join(self._clone.folder, inside))
        if not os.path.isdir(folder):
            raise InputError(tr("this commit has no folder {folder}", folder=inside))
        return with_component(self._cell, replace(part, source=replace(source, location=folder)))

    def narrow(self, judge: Oracle) -> Conclusion:
        clone = self._clone
        verdicts = {self.good: TrialVerdict.GOOD, self.bad: TrialVerdict.BAD}
        if clone.commit("HEAD") not in verdicts:  # git starts from there, and stays there if it has no choice
            clone.output("update-ref", "--no-deref", "HEAD", self.bad)
        clone.output("bisect", "start", "--no-checkout", self.bad, self.good)
        # Once git has nothing more to try, it names a commit that was already judged.
        while clone.commit("BISECT_HEAD") not in verdicts:
            commit = clone.commit("BISECT_HEAD")
            verdicts[commit] = judge(commit, len(self._suspects()[0]) - 1)
            if verdicts[commit] is TrialVerdict.BAD and clone.is_ancestor(commit, self.good):
                message = tr(
                    "{commit}, the common ancestor of both ends, is bad too; give an older --good",
                    commit=self.label(commit),
                )
                raise InputError(message)
            clone.run("bisect", verdicts[commit].value, commit)  # it fails when only skipped commits are left
        (first_bad, *untested), boundary = self._suspects()
        tried = [commit for commit in boundary if verdicts.get(commit) is TrialVerdict.GOOD]
        return Conclusion([*tried, *boundary][0], first_bad, tuple(reversed(untested)))

    def label(self, value: str) -> str:
        return self._clone.output("log", "-1", "--no-show-signature", "--abbrev=10", "--format=%h %s", value)

    def _suspects(self) -> tuple[list[str], list[str]]:
        """The commits that may still be the first bad one, newest first; and the good ones just before."""
        limits = ("refs/bisect/bad", "--not", "--glob=refs/bisect/good-*")
        listed = self._clone.output("rev-list", "--topo-order", "--boundary", *limits).split()
        return [c for c in listed if not c.startswith("-")], [c[1:] for c in listed if c.startswith("-")]


def _original(part: Component, source: Source, place: str) -> History:
    if part.checkout:
        tree = WorkTree.around(part.checkout)
        if not tree:
            message = tr(
                "{checkout} is not in a git repository, so it has no commits to bisect",
                checkout=part.checkout,
            )
            raise InputError(message)
        return History(tree.top)
    if os.path.isdir(source.location):
        return History(source.location)
    return History.mirror(source.location, f"{place}/mirror")


def _end(original: History, source: Source, flag: str, ref: str) -> str:
    commit = original.commit(ref)
    if not commit:
        message = tr(
            "{flag} {ref}: {source} has no such commit, tag or branch",
            flag=flag,
            ref=ref,
            source=source.location,
        )
        raise InputError(message)
    return commit

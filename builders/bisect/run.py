"""Run a bisection: confirm both ends, then search between them."""

from __future__ import annotations

import contextlib
import os
from dataclasses import dataclass, field, replace
from typing import ContextManager

from accel_doctor.builders.bisect.basis import inputs_digest, setup_digest
from accel_doctor.builders.bisect.differences import BuildSettings, DifferenceSearch
from accel_doctor.builders.bisect.judge import Criterion, JudgedTrial, judged
from accel_doctor.builders.bisect.ledger import PastTrial, TrialLedger
from accel_doctor.builders.bisect.model import BisectSearch, BisectTrial, Conclusion, Question, TrialVerdict
from accel_doctor.builders.bisect.subject import OPTIONS, between_refused, search_for
from accel_doctor.builders.bisect.variation import Variations
from accel_doctor.builders.events import Event, Listener
from accel_doctor.builders.failure import BuildFailure, expected_faults
from accel_doctor.builders.files import digest, using_cache
from accel_doctor.builders.inputs.gathered import Inputs
from accel_doctor.builders.inputs.lock import read_lock
from accel_doctor.builders.matrix.model import Cell
from accel_doctor.builders.matrix.select import Request, select
from accel_doctor.builders.pipeline.build import current_inputs
from accel_doctor.builders.pipeline.delivery import mark_as_output
from accel_doctor.builders.pipeline.options import BuildOptions
from accel_doctor.checks.core.errors import InputError
from accel_doctor.checks.core.findings import Finding
from accel_doctor.checks.core.messages import joined, labelled, tr
from accel_doctor.checks.core.report import count


@dataclass
class Bisection:
    """What came of a bisection. With no `conclusion`, `findings` say what stopped it.

    `labels` describe for people the values that it names. `edited` are the user's checkouts that were
    not the same in all trials.
    """

    over: str
    trials: list[BisectTrial] = field(default_factory=list)
    conclusion: Conclusion | None = None
    findings: tuple[Finding, ...] = ()
    labels: dict[str, str] = field(default_factory=dict)
    edited: tuple[str, ...] = ()


@dataclass(frozen=True)
class Bisector:
    """`restart` forgets the trials of an interrupted run."""

    request: Request
    criterion: Criterion
    options: BuildOptions
    listener: Listener
    restart: bool = False

    @property
    def out(self) -> str:
        """The trials' own folder, so that none replaces the artifacts of the user's build of the cell."""
        return os.path.join(self.options.out, "bisect")

    def run(self, question: Question) -> Bisection:
        """Ends that are unknown, equal or not as the user says raise `InputError`."""
        bisection = Bisection(question.over)
        try:
            with expected_faults(), using_cache():
                variations, opened = self._search(question)
                self.criterion.applied_to(variations.base, "", contained=False)
                # Refused by a trial, a bad lock would cost the trials of an interrupted run.
                read_lock(self.options.lock, required=self.options.locked)
                with opened as search:
                    mark_as_output(self.out)
                    ledger = self._ledger(question, variations.base)
                    _Trials(self, variations.base, search, ledger, bisection).conclude()
        except BuildFailure as problem:
            bisection.findings = problem.findings
        return bisection

    def _search(self, question: Question) -> tuple[Variations, ContextManager[BisectSearch]]:
        if question.over != OPTIONS:
            variations = _variations(self.request)
            return variations, search_for(question, variations, self._tell)
        if question.between:
            raise between_refused(question.over)
        good, bad = BuildSettings.read("--good", question.good), BuildSettings.read("--bad", question.bad)
        if good.stack and bad.stack and good.stack != bad.stack:
            raise InputError(
                tr("--good is a build of {good}, and --bad one of {bad}", good=good.stack, bad=bad.stack)
            )
        variations = _variations(replace(self.request, stack=self.request.stack or good.stack or bad.stack))
        return variations, contextlib.nullcontext(DifferenceSearch(variations, good.values, bad.values))

    def _tell(self, remark: str) -> None:
        self.listener(Event("bisect", "", tr("note"), remark))

    def _ledger(self, question: Question, base: Cell) -> TrialLedger:
        ledger = TrialLedger(base.name, repr(question), repr(self.criterion))
        if self.restart:
            ledger.forget()
        return ledger


def _variations(request: Request) -> Variations:
    cells = select(request).cells
    if len(cells) > 1:
        raise InputError(
            tr("a bisection is of one cell, and these options choose {number}", number=len(cells))
        )
    return Variations(request, cells[0])


class _Trials:
    """Judges each value of one search once, and records it."""

    def __init__(
        self, bisector: Bisector, base: Cell, search: BisectSearch, ledger: TrialLedger, bisection: Bisection
    ) -> None:
        self._bisector, self._search, self._ledger, self._bisection = bisector, search, ledger, bisection
        self._trees: dict[str, set[str]] = {part.checkout: set() for part in base.components if part.checkout}

    def conclude(self) -> None:
        """Only an interruption, or a fault of the machine, leaves the ledger for the next run."""
        try:
            self._confirm_ends()
            found = self._search.narrow(lambda value, left: self._trial(value, left).verdict)
        except InputError:
            self._ledger.forget()
            raise
        self._ledger.forget()
        self._bisection.conclusion = found
        self._bisection.edited = tuple(folder for folder, trees in self._trees.items() if len(trees) > 1)
        values = (found.last_good, found.first_bad, *found.untested)
        self._bisection.labels.update({value: self._search.label(value) for value in values})

    def _confirm_ends(self) -> None:
        good = self._end("--good", self._search.good)
        bad = self._end("--bad", self._search.bad)
        labels = self._bisection.labels
        if good.verdict is TrialVerdict.BAD and bad.verdict is TrialVerdict.GOOD:
            raise InputError(tr("--good fails and --bad passes: the ends are the wrong way round"))
        if good.verdict is TrialVerdict.BAD:
            message = tr(
                "--good ({value}) fails too: {reason}; see {log}",
                value=labels[good.value],
                reason=good.reason,
                log=good.log,
            )
            raise InputError(message)
        if bad.verdict is TrialVerdict.GOOD:
            message = tr(
                "--bad ({value}) passes; if it fails only sometimes, add --repeat N",
                value=labels[bad.value],
            )
            raise InputError(message)

    def _end(self, flag: str, value: str) -> BisectTrial:
        trial = self._trial(value)
        if trial.verdict is TrialVerdict.SKIP:
            label = self._bisection.labels[value]
            message = tr(
                "{flag} ({value}) cannot be tried: {reason}", flag=flag, value=label, reason=trial.reason
            )
            raise InputError(
                tr("{problem}; see {log}", problem=message, log=trial.log) if trial.log else message
            )
        return trial

    def _trial(self, value: str, left: int = 0) -> BisectTrial:
        trials = self._bisection.trials
        done = next((trial for trial in trials if trial.value == value), None)
        if done:
            return done
        label = self._bisection.labels[value] = self._search.label(value)
        name, listener = tr("trial {number}", number=len(trials) + 1), self._bisector.listener
        remark = tr("{value} ({candidates} left)", value=label, candidates=count(left, "candidate"))
        listener(Event("bisect", name, tr("trying"), remark if left else label))
        try:
            trial = self._tried(value, name)
        except BuildFailure as problem:
            first, *others = problem.findings
            first = replace(first, evidence=(labelled("trying", label), *first.evidence))
            raise BuildFailure(first, *others) from None
        trials.append(trial)
        remarks = (label, trial.reason, tr("as before the interruption") if trial.resumed else "")
        listener(Event("bisect", name, trial.verdict.word, joined(": ", filter(None, remarks))))
        return trial

    def _tried(self, value: str, name: str) -> BisectTrial:
        bisector, options = self._bisector, self._bisector.options
        try:
            cell = bisector.criterion.applied_to(self._search.cell(value), value, options.kind.contained)
        except InputError as refusal:
            return BisectTrial(value, TrialVerdict.SKIP, str(refusal))
        # Taken first, so that an edit made during the trial also makes its verdict stale.
        setup = setup_digest(cell, bisector.criterion.command, options)
        judgement = self._recalled(cell, value, setup, name) or self._built(cell, value, setup)
        if judgement.inputs:
            self._note_checkouts(cell, judgement.inputs)
        return judgement.trial

    def _recalled(self, cell: Cell, value: str, setup: str, name: str) -> JudgedTrial | None:
        """The verdict of an interrupted run, if it would still be built and judged in the same way."""
        past, listener = self._ledger.recall(value), self._bisector.listener
        if not past:
            return None
        reason = tr("the test, an option or a variable has changed since the interruption")
        if past.setup == setup:
            inputs = current_inputs(cell, self._bisector.options, listener)
            if inputs and inputs_digest(inputs) == past.inputs:
                return JudgedTrial(past.trial, inputs)
            reason = tr("a source or another input has changed since the interruption")
        listener(Event("bisect", name, tr("again"), reason))
        return None

    def _built(self, cell: Cell, value: str, setup: str) -> JudgedTrial:
        bisector = self._bisector
        out = os.path.join(bisector.out, f"{len(self._bisection.trials) + 1:02}-{digest(value)[:8]}")
        options = replace(bisector.options, out=out, publish=False)
        judgement = judged(cell, value, bisector.criterion, options, bisector.listener)
        if judgement.inputs:
            self._ledger.add(PastTrial(judgement.trial, setup, inputs_digest(judgement.inputs)))
        return judgement

    def _note_checkouts(self, cell: Cell, inputs: Inputs) -> None:
        for part in cell.components:
            if part.checkout in self._trees:
                self._trees[part.checkout].update(file.sha256 for file in inputs.sources[part.role].tree)

"""Why an object's symbols are not defined in its scope."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from typing import Iterable, Iterator, NamedTuple

from accel_doctor.checks.core.keys import library_stem
from accel_doctor.checks.core.messages import joined, labelled, tr
from accel_doctor.checks.elf import demangle
from accel_doctor.checks.elf.symbols import Reference
from accel_doctor.checks.ldso.model import Process
from accel_doctor.checks.ldso.search import LibraryCandidate, Loaded
from accel_doctor.checks.loader import facts
from accel_doctor.checks.loader.attempt import PYTHON_SYMBOL
from accel_doctor.checks.loader.disk import LibrariesOnDisk
from accel_doctor.checks.loader.facts import LoadFault
from accel_doctor.checks.loader.library_faults import GCC_LIBRARY, LibraryFaults, how_found, winning_rule
from accel_doctor.checks.loader.roots import Package

# Each costs a pass over the string tables in scope, so only so many symbols are matched against others.
MAX_COMPARED = 12
# Libraries that define others' symbols in order to stand in for them.
_INTERPOSER = re.compile(
    r"lib(python3|[almt]san|ubsan|hwasan|jemalloc|tcmalloc|c_malloc_debug|memusage|fakeroot)"
)
_ABI_MARKS = re.compile(r"__cxx11::|\[abi:cxx11\]")


class Lookalike(NamedTuple):
    """A defined symbol with the same qualified name as a wanted one. Both are demangled."""

    wanted: str
    offered: str
    provider: Loaded

    @property
    def differs_in_abi(self) -> bool:
        return self.wanted != self.offered and _without_abi(self.wanted) == _without_abi(self.offered)


def _without_abi(text: str) -> str:
    return _ABI_MARKS.sub("", text).replace(" >", ">")


class SymbolFaults:
    """One fault for an object: the reason that accounts for its symbols best."""

    def __init__(
        self, process: Process, disk: LibrariesOnDisk, package: Package | None, loaded: Loaded
    ) -> None:
        self._process, self._disk, self._package, self._loaded = process, disk, package, loaded
        self._libraries = LibraryFaults(process, disk, package)
        self._scope = [member for member in process.scope(loaded) if member is not loaded]

    def of(self, wanted: frozenset[Reference]) -> LoadFault:
        names = tuple(sorted({os.fsdecode(name) for name, _ in wanted}))
        fault = LoadFault(facts.UNDEFINED, names, (self._disk.tidy(self._loaded.path),))
        if all(PYTHON_SYMBOL.match(name) for name, _ in wanted):
            return replace(fault, kind=facts.OTHER_PYTHON)
        lookalikes = list(self._lookalikes(names))
        twin = next((each for each in lookalikes if each.differs_in_abi), None)
        if twin:
            return self._other_abi(fault, twin, wanted)
        return (
            self._shadowed(fault, wanted, anywhere=False)
            or self._unlinked(fault, wanted)
            or self._shadowed(fault, wanted, anywhere=True)
            or self._undefined(fault, lookalikes)
        )

    def of_weak(self, wanted: frozenset[Reference]) -> LoadFault | None:
        """A weak symbol may well stay undefined. It is a fault only if a library that goes with it has it."""
        near = self._disk.loadable(self._disk.near(self._loaded, self._package))
        providers, left = self._providers(wanted, (found for found in near if not _is_module(found)))
        names = tuple(sorted(os.fsdecode(name) for name, _ in wanted - left))
        fault = LoadFault(facts.UNLINKED_WEAK, names, (self._disk.tidy(self._loaded.path),))
        return self._with_providers(fault, providers) if providers else None

    def _shadowed(self, fault: LoadFault, wanted: frozenset[Reference], anywhere: bool) -> LoadFault | None:
        for member in self._scope:
            edges = (
                (name, by)
                for by in (self._loaded, *self._scope)
                for name, it in self._process.needs(by).items()
                if it is member
            )
            name, asker = next(edges, ("", member))
            if not name or (anywhere and asker is not self._loaded):
                continue
            better = self._libraries.better_copy(
                name,
                asker,
                lambda elf: 2 * len(self._process.lacking(wanted, [elf])) <= len(wanted),
                anywhere,
            )
            if better:
                path = self._disk.tidy(member.path)
                evidence = (
                    labelled(
                        "found",
                        tr(
                            "{path} ({how_found}), which lacks it",
                            path=path,
                            how_found=how_found(member, asker),
                        ),
                    ),
                    labelled("better", tr("{path} ({rule}) has it", path=better.path, rule=better.rule)),
                )
                kind = facts.OLD_LIBSTDCXX if GCC_LIBRARY.match(name) else facts.SHADOWED
                rule = winning_rule(member, asker)
                return replace(
                    fault, kind=kind, culprit=path, rule=rule, cures=(better.path,), evidence=evidence
                )
        return None

    def _other_abi(self, fault: LoadFault, twin: Lookalike, wanted: frozenset[Reference]) -> LoadFault:
        provider, own = twin.provider, int("cxx11" in twin.wanted)
        evidence = [
            labelled("wants", demangle.shortened(twin.wanted)),
            labelled("offered", demangle.shortened(twin.offered)),
            labelled(
                "because",
                tr(
                    "_GLIBCXX_USE_CXX11_ABI is {own} in {loaded}, {other} in {provider}",
                    own=own,
                    loaded=self._loaded.name,
                    other=1 - own,
                    provider=provider.name,
                ),
            ),
        ]
        copy = self._shadowed(fault, wanted, anywhere=False)
        names = tuple(sorted(fault.names, key=lambda name: demangle.demangle(name) != twin.wanted))
        if copy:
            return replace(copy, kind=facts.OTHER_ABI, names=names, evidence=(*evidence, *copy.evidence))
        path, setting = self._disk.tidy(provider.path), f"-D_GLIBCXX_USE_CXX11_ABI={1 - own}"
        return replace(
            fault, kind=facts.OTHER_ABI, names=names, culprit=path, rule=setting, evidence=tuple(evidence)
        )

    def _unlinked(self, fault: LoadFault, wanted: frozenset[Reference]) -> LoadFault | None:
        def paths() -> Iterator[str]:
            yield from (member.path for member in self._process.objects)
            yield from self._disk.near(self._loaded, self._package)
            yield from self._disk.built_upon(self._package)
            yield from self._disk.linkable(self._loaded)

        providers, left = self._providers(wanted, self._disk.loadable(paths()))
        # With many symbols left over, linking would not cure it: it was built against something else.
        if 10 * len(left) > len(wanted):
            return None
        return self._with_providers(replace(fault, kind=facts.UNLINKED), providers)

    def _providers(
        self, wanted: frozenset[Reference], candidates: Iterable[LibraryCandidate]
    ) -> tuple[list[LibraryCandidate], frozenset[Reference]]:
        """Libraries outside the scope that define the symbols, and the symbols that none defines."""
        linked = {library_stem(member.elf.soname or member.name) for member in (self._loaded, *self._scope)}
        providers = []
        for found in candidates:
            name = (found.elf and found.elf.soname) or os.path.basename(found.path)
            if found.elf and library_stem(name) not in linked and not _INTERPOSER.match(name):
                left = self._process.lacking(wanted, [found.elf])
                if left != wanted:
                    providers.append(found)
                    wanted = left
                if not wanted:
                    break
        return providers, wanted

    def _with_providers(self, fault: LoadFault, providers: list[LibraryCandidate]) -> LoadFault:
        """Each cure is what DT_NEEDED should say: the SONAME if that finds the file, or else its path."""
        cures, evidence = [], []
        for found in providers:
            name = (found.elf and found.elf.soname) or os.path.basename(found.path)
            located = self._process.locate(name, self._loaded)
            cures.append(name if located and located.elf is found.elf else found.path)
            evidence.append(
                labelled("defined in", tr("{path}, which is not among its DT_NEEDED", path=found.path))
            )
        return replace(fault, culprit=providers[0].path, cures=tuple(cures), evidence=tuple(evidence))

    def _undefined(self, fault: LoadFault, lookalikes: list[Lookalike]) -> LoadFault:
        nearest = dict.fromkeys((*self._process.needs(self._loaded).values(), *self._scope))
        shown = [member.name for member in nearest]
        evidence = [
            labelled(
                "looked in",
                joined(
                    ", ", [*shown[:4], *([tr("{number} more", number=len(shown) - 4)] if shown[4:] else [])]
                ),
            )
        ]
        if not lookalikes:
            return replace(fault, evidence=tuple(evidence))
        from difflib import SequenceMatcher  # here, since a healthy run has no use for it

        best = max(
            lookalikes, key=lambda each: SequenceMatcher(None, each.wanted, each.offered).quick_ratio()
        )
        hint = tr("another version of it") if best.wanted == best.offered else tr("another signature")
        evidence[:0] = [
            labelled("wants", demangle.shortened(best.wanted)),
            labelled(
                "offered",
                tr(
                    "{shortened} in {provider}, {hint}",
                    shortened=demangle.shortened(best.offered),
                    provider=best.provider.name,
                    hint=hint,
                ),
            ),
        ]
        return replace(fault, culprit=self._disk.tidy(best.provider.path), evidence=tuple(evidence))

    def _lookalikes(self, names: Iterable[str]) -> Iterator[Lookalike]:
        likely_abi_first = sorted(names, key=lambda name: not re.search("Ss|cxx11|St4list|Sb", name))
        for name in likely_abi_first[:MAX_COMPARED]:
            wanted = demangle.parse(name) or demangle.Demangled(name, name, name)
            word = os.fsencode(wanted.identifier)
            for member in self._scope:
                symbols = member.elf.symbols
                spelled = [
                    *symbols.containing(b"%d%s" % (len(word), word)),
                    *([word] if symbols.defines(word) else []),
                ]
                for other in map(os.fsdecode, spelled):
                    offered = demangle.parse(other) or demangle.Demangled(other, other, other)
                    if _without_abi(offered.name) == _without_abi(wanted.name):
                        yield Lookalike(wanted.text, offered.text, member)


def _is_module(found: LibraryCandidate) -> bool:
    stem = os.path.basename(found.path).partition(".")[0]
    return bool(found.elf and found.elf.symbols.defines(os.fsencode(f"PyInit_{stem}")))

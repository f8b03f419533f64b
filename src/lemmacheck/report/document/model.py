"""The parts of a document."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from lemmacheck.derivation.result import Result
from lemmacheck.terms.sorts import declared_sorts
from lemmacheck.terms.tree import Term


@dataclass(frozen=True)
class Ref:
    """A mention of a statement or of a numbered step, by its id."""

    id: str


@dataclass(frozen=True)
class Code:
    """An id, a path or plain syntax."""

    text: str


@dataclass(frozen=True)
class Strong:
    text: str


Span: TypeAlias = str | Term | Ref | Code | Strong
Prose: TypeAlias = tuple[Span, ...]


@dataclass(frozen=True)
class Paragraph:
    """`assume` is what it brings in for the rest of the proof."""

    prose: Prose
    assume: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Row:
    """A line of a display: `left relation right`, a continuation of a chain, or `right` alone."""

    right: Term
    relation: str = ""
    left: Term | None = None
    reason: Prose = ()
    # A row with a result is numbered, and can be referred to by the result's id.
    result: Result | None = None
    # The reasons and side conditions, which were checked too.
    checks: tuple[Check, ...] = ()
    cited: str = ""


@dataclass(frozen=True)
class Display:
    rows: tuple[Row, ...]
    punctuation: str = "."


@dataclass(frozen=True)
class Check:
    """A routine step. A page lists it; a paper leaves it out."""

    prose: Prose
    result: Result


@dataclass(frozen=True)
class Scope:
    """A part of a proof, perhaps under hypotheses of its own. `opening` starts its sentence."""

    opening: Prose
    assume: tuple[Term, ...]
    blocks: tuple[Block, ...]
    runs_on: bool = False


@dataclass(frozen=True)
class Grid:
    """A small table, such as a distribution. The first row is the header."""

    rows: tuple[tuple[Prose, ...], ...]


@dataclass(frozen=True)
class Figure:
    """The place for a plot of the two sides around a result's counterexample."""

    result: Result


Block: TypeAlias = Paragraph | Display | Check | Scope | Grid | Figure


def numbered_steps(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Scope):
            yield from numbered_steps(block.blocks)
        elif isinstance(block, Display):
            yield from (row.result.id for row in block.rows if row.result is not None)


@dataclass(frozen=True)
class Name:
    """`Lemma 34 (repaired)`. `own` says that the number is the author's, and not ours."""

    kind: str
    number: str
    variant: str = ""
    own: bool = False

    def __str__(self) -> str:
        return f"{self.kind} {self.number}" + (f" ({self.variant})" if self.variant else "")


@dataclass(frozen=True)
class Entry:
    """A statement with its verdict and its proof."""

    id: str
    name: Name
    title: Prose
    result: Result
    steps: tuple[Result, ...]
    statement: tuple[Block, ...]
    verdict: tuple[Block, ...]
    proof: tuple[Block, ...] = ()
    uses: tuple[str, ...] = ()
    # The hypotheses and definitions under which its formulas are to be read.
    assume: tuple[Term, ...] = ()
    definitions: tuple[tuple[Term, Term], ...] = ()
    # The statement as it stands after others, if it can refer to what they have said.
    shortened: tuple[Block, ...] = ()

    @property
    def sequences(self) -> frozenset[str]:
        declared = (name for name, sort in declared_sorts(self.assume).items() if sort.sequence)
        defined = (head.args[0].name for head, _ in self.definitions if head.op == "index")
        return frozenset((*declared, *defined))


@dataclass(frozen=True)
class Section:
    title: str
    source: Prose
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Fault:
    """A row of the table of errata. `id` is that of a statement, and `step` of a step in it."""

    id: str
    step: str | None
    result: Result
    grade: str
    printed: tuple[Block, ...]
    counterexample: tuple[Block, ...]
    note: Prose
    repair: tuple[Block, ...]


@dataclass(frozen=True)
class FaultGroup:
    """The faults that have one cause. One that no erratum records stands alone, with no heading."""

    heading: Prose
    faults: tuple[Fault, ...]


@dataclass(frozen=True)
class Main:
    """A row of the table of main results. `statement` ends with the fix."""

    id: str
    result: Result
    verdict: Prose
    statement: tuple[Block, ...]
    margin: Prose


@dataclass(frozen=True)
class Trust:
    """Something taken on trust, and the statements that rest on it."""

    what: Prose
    dependants: tuple[str, ...]


@dataclass(frozen=True)
class Document:
    title: str
    sections: tuple[Section, ...]
    mains: tuple[Main, ...]
    # The ids of the theorems as corrected.
    finals: tuple[str, ...]
    errata: tuple[FaultGroup, ...]
    constants: Grid | None
    # Named theorems, and arguments in words.
    cited: tuple[Trust, ...]
    unchecked: tuple[Trust, ...]
    tools: tuple[str, ...]
    # How to call the statements that are mentioned but not part of the document.
    elsewhere: Mapping[str, str]

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return {entry.id: entry for section in self.sections for entry in section.entries}

    @property
    def faults(self) -> list[Fault]:
        return [fault for group in self.errata for fault in group.faults]

    @cached_property
    def qualifiers(self) -> dict[str, str]:
        """What to put after a statement's name if another paper has one with the same number."""
        papers: dict[tuple[str, str], dict[str, str]] = {}
        for id, entry in self.entries.items():
            if outline := entry.result._outline:
                key = entry.name.kind, entry.name.number
                papers.setdefault(key, {})[id] = outline.statement.paper.id
        shared = (ids for ids in papers.values() if len(set(ids.values())) > 1)
        return {id: f" [{paper}]" for ids in shared for id, paper in ids.items()}

    def name_of(self, id: str) -> str:
        """Of a statement, in or out of the document."""
        if entry := self.entries.get(id):
            return f"{entry.name}{self.qualifiers.get(id, '')}"
        return self.elsewhere.get(id, id)

    @property
    def counts(self) -> dict[str, Counter[str]]:
        """How many statements and how many steps have each verdict."""
        counts: dict[str, Counter[str]] = {}
        for entry in self.entries.values():
            for result in (entry.result, *entry.steps):
                counts.setdefault(result.kind, Counter())[str(result.verdict or "read")] += 1
        return counts

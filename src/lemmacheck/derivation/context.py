"""The lines of a proof, and what is known at each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from lemmacheck.derivation import premises
from lemmacheck.derivation.model import Erratum, Place, Statement
from lemmacheck.derivation.notation import Definition
from lemmacheck.kernel.composition.facts import Facts, Found
from lemmacheck.kernel.composition.quantifiers import canonical, hoisted
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sizes import goes_beyond
from lemmacheck.terms.tree import SCALAR_OPS, Term, conjunction, conjuncts, free_names, subterms

_RECENT_LINES = 3
_SMALL_FACT = 12
_WORTH_FOCUSING = 0.7


@dataclass(eq=False)
class Line:
    """A node of a proof. It holds if its `problem`, its `children` and what it `rests_on` do.

    | kind | `written` | children |
    |---|---|---|
    | `have`, `link` | the claim; a link's is `before REL after` | its reasons, then its sub-proof |
    | `since` | a reason of its parent | |
    | `use` | the lemma's claim at the instance | a `side` for the lemma's hypotheses |
    | `let` | what is said of the new names; `cited` is why they exist | |
    | `printed` | its parent as misprinted; nothing rests on it | |
    | `side` | a side condition, which `note` names | |
    | `conclusion` | the claim that ends a proof or a case | |
    | `calc` | the relation between its ends | `link`s, and perhaps `side`s |
    | `suppose` | the condition | the steps under it |
    | `cases` | the claim | a `side` for the cover, then `suppose`s |
    | `every` | the quantified conclusion; `note` is the scope | the steps inside |
    | `obtain` | what is known of the new name, which `note` is | a `have` that it exists |
    """

    kind: str
    place: Place
    written: Term
    # What the line shows, with definitions expanded.
    claim: Term
    children: list[Line] = field(default_factory=list)
    problem: Problem | None = None
    # Scalar problems that imply `problem`. They are tried first, and count only if proved.
    shortcuts: tuple[Problem, ...] = ()
    rests_on: tuple[Line, ...] = ()
    # The id of its Result. A line that only groups others has none.
    id: str = ""
    label: str = ""
    note: str = ""
    cited: str | None = None
    erratum: Erratum | None = None
    # Under a supposition, hypotheses may rightly contradict each other.
    hypothetical: bool = False
    # Of a `use`: the statement applied, the one that it is the repair of, and the values given.
    lemma: Statement | None = None
    in_place_of: Statement | None = None
    values: tuple[Definition, ...] = ()
    # For the kernel: a rule with its arguments, unless the line is decided, cited or known.
    inference: tuple[Any, ...] = ()
    # How many of the first children stand outside what the line supposes.
    outer: int = 0
    # Of a link `a implies b`: the conditions of `a` that are supposed with it.
    reaching: tuple[Term, ...] | None = None

    def walk(self) -> Iterator[Line]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Context(Facts):
    """The origins of a fact are the lines that showed it. A hypothesis has none."""

    @cached_property
    def form(self) -> Callable[[Term], Term]:
        """Without functions and sets, a renamed fact stays a step, so that released ids hold."""
        return canonical if self._is_general else lambda formula: formula

    @cached_property
    def _is_general(self) -> bool:
        return any(map(goes_beyond, self.facts))

    def sources(self, *formulas: Term) -> tuple[Line, ...]:
        """The lines that showed those of the formulas that are known."""
        return lines_of(self._support(formulas))

    def _support(self, formulas: Iterable[Term]) -> Found:
        found = (self.find(part) or {} for part in conjuncts(*formulas))
        return {fact: lines for facts in found for fact, lines in facts.items()}

    def narrowed(self, formulas: Iterable[Term]) -> Context:
        """Only the declarations, the scope, and these known formulas."""
        kept = {f: () for f in self.facts if f.op == "declare" or f in self.scope}
        return replace(self, facts={**self._support(formulas), **kept}, taken=self.names)

    def is_plain(self, formula: Term) -> bool:
        """Whether it speaks only of numbers that are not random."""
        return formula.scalar and formula.free.isdisjoint(self.sorts)

    def _focus(self, claim: Term, stated: list[Term]) -> list[Term] | None:
        """The facts that a step most likely needs, if they are far less than all of them."""
        origins = [*dict.fromkeys(self.facts[fact] for fact in stated if self.facts[fact])]
        recent = [fact for fact in stated if self.facts[fact] in origins[-_RECENT_LINES:]]
        terms = {*subterms(claim, *recent)}
        kept = [
            fact
            for fact in stated
            if fact in recent
            or fact in self.scope
            or fact.size <= _SMALL_FACT
            or self.is_plain(fact)
            or terms.issuperset(_operator_terms(fact))
        ]
        kept += [need for need in conditions(claim) if need not in kept and self.knows(need)]
        size = sum(fact.size for fact in kept if fact in self.facts)
        return kept if size < _WORTH_FOCUSING * sum(fact.size for fact in stated) else None

    def pose(self, line: Line, claim: Term) -> Line:
        """Make it the line's problem to show a claim from the facts."""
        hoisted_claim = conjunction(conjuncts(*map(hoisted, conjuncts(claim))))
        claim = self.under_events(claim)
        stated = [fact for fact in self.facts if fact.op != "declare"]
        needed = free_names(claim, *stated)
        declared = [f for f in self.facts if f.op == "declare" and f.args[0].name in needed]
        assume = tuple(map(premises.in_words, (*declared, *stated)))
        line.problem = Problem(assume, claim, assume_finite=False)
        if self.is_plain(hoisted_claim):
            plain = tuple(fact for fact in stated if self.is_plain(fact))
            # Most side conditions are signs, which follow from the ranges of their own names.
            near = tuple(fact for fact in plain if fact.free <= hoisted_claim.free)
            tries = dict.fromkeys([near, plain] if line.kind == "side" else [plain])
            lighter = (Problem(facts, hoisted_claim, assume_finite=False) for facts in tries)
            line.shortcuts = tuple(problem for problem in lighter if problem != line.problem)
        elif self._is_general and (focus := self._focus(claim, stated)) is not None:
            assume = tuple(map(premises.in_words, (*declared, *focus)))
            line.shortcuts = (Problem(assume, claim, assume_finite=False),)
        line.rests_on += lines_of(self.facts)
        line.hypothetical = bool(self.scope)
        return line


def _operator_terms(term: Term) -> Iterator[Term]:
    if term.op not in SCALAR_OPS:
        yield term
    elif not term.scalar:
        for arg in term.args:
            yield from _operator_terms(arg)


def lines_of(found: Found) -> tuple[Line, ...]:
    return tuple(dict.fromkeys(line for lines in found.values() for line in lines))

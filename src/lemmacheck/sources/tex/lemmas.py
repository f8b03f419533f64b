"""What `use` adds to a step: that the lemma's hypotheses imply its claim."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lemmacheck.derivation.result import FAULTS, Result
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.sources.tex.steps import Step
from lemmacheck.syntax.latex.scope import labels
from lemmacheck.terms.definedness import conditions, finiteness, provided
from lemmacheck.terms.sorts import NUMBER, Sort, SortError, is_random, sort_of
from lemmacheck.terms.tree import (
    BINDERS,
    PROPOSITIONS,
    RELATIONS,
    Term,
    call,
    conjuncts,
    free_names,
    substitute,
    subterms,
)

_MOST_INSTANCES = 6


@dataclass(frozen=True)
class Lemma:
    """The steps that a label names, with their results."""

    label: str
    steps: Sequence[tuple[Step, Result]]

    @property
    def fails(self) -> bool:
        return any(result.verdict in FAULTS for _, result in self.steps)

    @property
    def cites(self) -> tuple[str, ...]:
        """It is taken on trust unless it is proved, and so is whatever it takes on trust."""
        proved = all(result.verdict is Verdict.PROVED for _, result in self.steps)
        inherited = (source for _, result in self.steps for source in result.cites)
        return (*([] if proved else [self.label]), *inherited)

    def facts(self, user: Step) -> tuple[list[Term], bool]:
        """What it says in the terms of a step, and whether that is all that it may say of them."""
        facts: list[Term] = []
        whole = bool(self.steps)
        for step, result in self.steps:
            found = list(_instances(step, result, user)) if step.read else []
            unrelated = bool(step.read) and step.statement.free.isdisjoint(user.statement.free)
            whole &= bool(found) or unrelated or result.verdict is Verdict.PROVED
            facts += found
        return facts, whole


def _fits(ours: Sort, theirs: Sort) -> bool:
    """What is said of a random name holds of a plain one."""
    return replace(ours, random=ours.random or theirs.random) == theirs


def _instances(lemma: Step, result: Result, user: Step) -> Iterator[Term]:
    hypotheses = [h for h in lemma.problem().assume if h.op != "declare"]
    names = free_names(*hypotheses, lemma.claim)
    ours, theirs = user.sorts or {}, lemma.sorts or {}
    if lemma.reservation and result.verdict is not Verdict.PROVED:
        return
    # Only what holds for all values of its names may be used with others in their place.
    stated = lemma.declared and lemma.claim.free <= free_names(*lemma.given)
    universal = (result.verdict is Verdict.PROVED and not result.cites) or (
        stated and not lemma.uses
    )
    scalar = all(term.scalar for term in (*hypotheses, lemma.claim)) and names.isdisjoint(theirs)
    found = _matches(lemma.claim, user) if universal and scalar else []
    shared = names & free_names(user.statement, *user.given)
    same_sorts = all(_fits(ours.get(name, NUMBER), theirs.get(name, NUMBER)) for name in shared)
    declared = all(name in ours for name in names & set(theirs) - shared)
    if same_sorts and declared and (shared or set(labels(lemma.claim)) & set(labels(user.claim))):
        found.append({})
    for values in found:
        defined = (c for value in values.values() for c in conditions(value))
        needs = conjuncts(*defined, *(substitute(h, values) for h in hypotheses))
        needs = tuple(need for need in needs if need not in (*user.given, *user.integers))
        claim = substitute(lemma.claim, values)
        # An almost sure hypothesis must hold on all outcomes, and not only on the one at hand.
        surely = [
            call("surely", need) if is_random(need, ours) and not scalar else need for need in needs
        ]
        yield provided([*surely, *finiteness(claim)], claim)


def _matches(claim: Term, user: Step) -> list[dict[str, Term]]:
    """The values for which a side of the lemma, or a function in it, stands in the step."""
    if claim.op not in RELATIONS:
        return []
    bound = {term.name for term in subterms(user.claim) if term.op in BINDERS}
    targets = [
        t for t in subterms(user.claim) if t.op not in PROPOSITIONS and t.free.isdisjoint(bound)
    ]
    patterns = [t for t in subterms(*claim.args) if t.args and t.free == claim.free]
    found: list[dict[str, Term]] = []
    for pattern in sorted(patterns, key=lambda term: -term.size):
        for target in targets:
            values: dict[str, Term] = {}
            if (
                _match(pattern, target, values)
                and values not in found
                and _are_numbers(values, user)
            ):
                found.append(values)
    return found[:_MOST_INSTANCES]


def _match(pattern: Term, term: Term, values: dict[str, Term]) -> bool:
    if pattern.op == "var":
        return values.setdefault(pattern.name, term) is term
    if (pattern.op, pattern.value, len(pattern.args)) != (term.op, term.value, len(term.args)):
        return False
    return all(_match(*pair, values) for pair in zip(pattern.args, term.args, strict=True))


def _are_numbers(values: dict[str, Term], user: Step) -> bool:
    try:
        return not any(sort_of(value, user.sorts or {}).vector for value in values.values())
    except SortError:
        return False

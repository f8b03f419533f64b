"""Reads the undeclared names in the most general way: as sequences, vectors or random.

What is proved of the general reading holds of every narrower one.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from lemmacheck.syntax.latex.scope import (
    AVERAGES,
    OPAQUE,
    Findings,
    Scope,
    labels,
    names_outside,
    operators,
)
from lemmacheck.syntax.latex.vectors import VectorInference
from lemmacheck.syntax.plain import SORT_WORDS
from lemmacheck.terms.sorts import NUMBER, Sort, Sorts, is_random
from lemmacheck.terms.tree import (
    BINDERS,
    RANGED,
    Term,
    free_names,
    fresh_name,
    rewrite,
    substitute,
    subterms,
    var,
)

# Any other index may be a stopping time or a random choice: tau, I, k_hat.
_COUNTER = re.compile(r"(?:[a-zKMNT]|ell)(?:_prime|_[0-9]+)*")
_STOPPING_TIME = "tau"


@dataclass(frozen=True)
class General:
    hypotheses: tuple[Term, ...]
    terms: tuple[Term, ...]
    sorts: Sorts
    # The names that are random for want of a declaration, though they also stand outside E and P.
    doubtful: frozenset[str]


def declaration(name: str, sort: Sort) -> Term:
    words = [word for word in SORT_WORDS if getattr(sort, word)]
    if sort.independent:
        words.remove("random")
    return Term("declare", [var(name)], " ".join(words))


def declarations(sorts: Sorts, names: Iterable[str]) -> tuple[Term, ...]:
    return tuple(declaration(n, sorts[n]) for n in sorted(names) if sorts.get(n, NUMBER) != NUMBER)


def generalise(
    hypotheses: Sequence[Term], terms: Sequence[Term], scope: Scope, findings: Findings
) -> General:
    """The hypotheses hold no declarations: those are in `scope`."""
    count = len(hypotheses)
    every, stems = name_sequences([*hypotheses, *terms], scope, findings)
    indexed = {term.args[0].name for term in operators(*every) if term.op == "index"}
    sorts = {**dict.fromkeys({*indexed, *stems.values()}, Sort(sequence=True)), **scope.sorts}
    numbers = {stems.get(name, name) for name in scope.numbers}
    numbers |= {
        stems[entry.args[0].name]
        for name, entry in findings.subscripted.items()
        if name in scope.numbers and entry.args[0].name in stems
    }

    inference = VectorInference(replace(scope, numbers=frozenset(numbers)), every)
    every = [inference.rewritten(term) for term in every]
    for name in inference.vectors & free_names(*every) - set(scope.sorts):
        sorts[name] = replace(sorts.get(name, NUMBER), vector=True)

    fixed = numbers | set(scope.sorts) | set(_counting_names(every))
    random = _maybe_random(every, count, scope, fixed)
    for name in random:
        sorts[name] = replace(sorts.get(name, NUMBER), random=True)
    if scope.document:
        every = _with_outcome(_with_wholes(every, sorts), count, sorts)
    outside = set[str]().union(*(names_outside(term, AVERAGES) for term in every[count:]))
    doubtful = random & (outside | free_names(*limits(every)))
    for average in _averages(every):
        if not any(sorts.get(name, NUMBER).random for name in average.free - doubtful):
            doubtful -= average.free
    return General(tuple(every[:count]), tuple(every[count:]), sorts, frozenset(doubtful))


def name_sequences(
    terms: Sequence[Term], scope: Scope, findings: Findings
) -> tuple[list[Term], dict[str, str]]:
    """Once `x_t` is an entry of a sequence, so is `x_1`. Gives each such sequence its name."""
    free = free_names(*terms)
    declared = {name for name, sort in scope.sorts.items() if sort.sequence}
    entries = {
        name: entry
        for name, entry in findings.subscripted.items()
        if name in free and name not in scope.sorts
        if entry.args[0].name in free or sequence_letter(entry.args[0].name) in declared
    }
    joined = [substitute(term, entries) for term in terms]
    free = free_names(*joined)
    indexed = {term.args[0].name for term in operators(*joined) if term.op == "index"}
    stems: dict[str, str] = {}
    for stem in sorted(name for name in free if "[" in name):
        letter = sequence_letter(stem)
        taken = {*free, *scope.sorts, *scope.numbers} - declared - indexed | {
            *stems.values(),
            *AVERAGES,
        }
        stems[stem] = fresh_name(f"{letter}_seq", taken) if letter in taken else letter
    names = {stem: var(name) for stem, name in stems.items()}
    return [substitute(term, names) for term in joined], stems


def sequence_letter(stem: str) -> str:
    return stem.partition("[")[0]


def limits(terms: Iterable[Term]) -> list[Term]:
    ranged = (term for term in operators(*terms) if term.op in RANGED and term.op != "integral")
    return [limit for term in ranged for limit in term.args[1:]]


def indices(terms: Iterable[Term]) -> list[Term]:
    return [index for term in operators(*terms) if term.op == "index" for index in term.args[1:]]


def _counting_names(terms: Sequence[Term]) -> Iterator[str]:
    """A counter is a plain number, and so is a limit of a sum that stands outside E and P."""
    names = (index.name for index in subterms(*indices(terms)) if index.op == "var")
    yield from filter(_COUNTER.fullmatch, names)
    stack = [term for term in terms if not term.scalar]
    while stack:
        term = stack.pop()
        if term.op in BINDERS:
            ends = set[str]().union(*(names_outside(t, AVERAGES) for t in term.args[1:]))
            yield from (name for name in ends if not name.startswith(_STOPPING_TIME))
        if term.op not in AVERAGES:
            stack += term.args


def _averages(terms: Iterable[Term]) -> list[Term]:
    return [term for term in operators(*terms) if term.op in AVERAGES]


def _maybe_random(terms: Sequence[Term], count: int, scope: Scope, fixed: set[str]) -> set[str]:
    declared = {name for name, sort in scope.sorts.items() if sort.random}
    random: set[str] = set()
    for average in _averages(terms):
        # In a lone formula that declares what is random, the rest are numbers, as in plain syntax.
        if scope.document or average.free.isdisjoint(declared):
            random |= average.free - fixed
    for average in _averages(terms[:count]):
        if scope.document and not labels(average) and average.free.isdisjoint(declared | random):
            random |= average.free - set(scope.sorts)
    return random & free_names(*terms)


def _with_wholes(terms: list[Term], sorts: dict[str, Sort]) -> list[Term]:
    """Where an opaque term depends on a whole sequence, one more name stands for all of it."""

    def whole(argument: Term) -> Term:
        sort = sorts.get(argument.name, NUMBER)
        if argument.op != "var" or not sort.sequence:
            return argument
        sorts[f"{argument.name}_all"] = Sort(random=sort.random)
        return var(f"{argument.name}_all")

    def replaced(term: Term) -> Term:
        return term.with_args(map(whole, term.args)) if term.op in OPAQUE else term

    return [rewrite(term, replaced) if labels(term) else term for term in terms]


def _with_outcome(terms: list[Term], count: int, sorts: dict[str, Sort]) -> list[Term]:
    """A function under E may itself be random: it gets the outcome as one more argument."""
    chancy = [*_averages(terms), *(term for term in terms[:count] if is_random(term, sorts))]
    affected = labels(*chancy)
    if not affected:
        return terms
    outcome = var(fresh_name("outcome", free_names(*terms)))
    sorts[outcome.name] = Sort(random=True)

    def extended(term: Term) -> Term:
        random = term.op in OPAQUE and term.name in affected
        return term.with_args((*term.args, outcome)) if random else term

    return [rewrite(term, extended) for term in terms]

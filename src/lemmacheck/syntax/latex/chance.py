"""Decides which undeclared names may be random."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from lemmacheck.syntax.latex.scope import (
    AVERAGES,
    OPAQUE,
    UNSTATED,
    Scope,
    indices,
    labels,
    limits,
    names_outside,
    operators,
)
from lemmacheck.terms.declarations import NUMBER, Sort, Sorts
from lemmacheck.terms.sorts import is_random
from lemmacheck.terms.tree import (
    BINDERS,
    OVER_SETS,
    RELATIONS,
    UNIVERSAL,
    Term,
    free_names,
    fresh_name,
    rewrite,
    subterms,
    var,
)
from lemmacheck.theory.table import OPERATORS

# Any other index may be a stopping time or a random choice: tau, I, k_hat.
_COUNTER = re.compile(r"(?:[a-zKMNT]|ell)(?:_prime|_[0-9]+)*")
_STOPPING_TIME = "tau"
# In an event, these are mostly positive numbers.
_SCALES = re.compile(
    r"[abckmnst]|(?:var)?epsilon|theta|(?:lambda|sigma|eta|gamma|alpha|beta|delta)(?:_[0-9nTXYZ])?"
)
# A law or a property of a random thing, which is its first argument.
LAWS = {name for name, record in OPERATORS.items() if record.outcomes == "all"} - set(AVERAGES)


def doubtful_names(
    terms: Sequence[Term], count: int, random: set[str], sorts: Sorts
) -> frozenset[str]:
    outside = set[str]().union(*(names_outside(term, AVERAGES) for term in terms[:count]))
    events = free_names(*(t for t in operators(*terms[:count]) if t.op == "P"))
    outside |= set(filter(_SCALES.fullmatch, events)) | free_names(*terms[:count]) & {"lambda"}
    doubtful = random & (outside | free_names(*limits(terms))) - _conditioned_on(terms)
    for average in _averages(terms):
        if not any(sorts.get(name, NUMBER).random for name in average.free - doubtful):
            doubtful -= average.free
    return frozenset(doubtful)


def counting_names(terms: Sequence[Term]) -> Iterator[str]:
    """A counter is a plain number, and so is a limit of a sum that stands outside E and P."""
    names = (index.name for index in subterms(*indices(terms)) if index.op == "var")
    yield from filter(_COUNTER.fullmatch, names)
    stack = [term for term in terms if not term.scalar]
    while stack:
        term = stack.pop()
        if term.op in BINDERS and (term.op not in OVER_SETS or term.args[1].op != "those"):
            ends = set[str]().union(*(names_outside(t, AVERAGES) for t in term.args[1:]))
            yield from (name for name in ends if not name.startswith(_STOPPING_TIME))
        if term.op not in AVERAGES:
            stack += term.args


def _averages(terms: Iterable[Term]) -> list[Term]:
    return [term for term in operators(*terms) if term.op in AVERAGES]


def maybe_random(terms: Sequence[Term], scope: Scope, fixed: set[str]) -> set[str]:
    declared = {name for name, sort in scope.sorts.items() if sort.random}
    parts = list(operators(*terms))
    # What has a property, or is the unwritten range of an index, is taken not to be random.
    stated = (t.args[0] for t in parts if t.op in OPERATORS and OPERATORS[t.op].phrases)
    fixed = fixed | {name for name in free_names(*terms) if name.endswith(UNSTATED)}
    # So is a class such as that of hypotheses, and a small letter that is the limit of a sum.
    domains = (t.args[1] for t in parts if t.op in OVER_SETS and t.args[1].op == "var")
    fixed |= {term.name for term in domains if term.name.endswith("_cal")}
    fixed |= free_names(*limits(terms)) & set("dkmn")
    fixed |= _means(terms[1:])
    subjects = {_subject(t.args[0]) for t in parts if t.op in LAWS} - {""} - declared
    fixed |= {t.name for t in stated if t.op == "var"} - subjects
    random = subjects | _conditioned_on(terms)
    for average in _averages(terms):
        # In a lone formula that declares what is random, the rest are numbers, as in plain syntax.
        if scope.document or average.free.isdisjoint(declared):
            random |= average.free - fixed
    for average in _averages(terms[0 if scope.document else len(terms) :]):
        if not labels(average) and average.free.isdisjoint(declared | random):
            capitals = {name for name in average.free if name[0].isupper()}
            random |= (capitals or average.free) - set(counting_names([average]))
    return random & free_names(*terms)


def _means(hypotheses: Sequence[Term]) -> set[str]:
    """The names that are given to a mean, a variance or a probability."""
    equations = (term.args for term in map(_unquantified, hypotheses) if term.op == "eq")
    pairs = (pair for sides in equations for pair in (sides, sides[::-1]))
    return {name.name for name, mean in pairs if name.op == "var" and mean.op in ("E", "Var", "P")}


def _unquantified(formula: Term) -> Term:
    return _unquantified(formula.args[0]) if formula.op in UNIVERSAL else formula


def _conditioned_on(terms: Sequence[Term]) -> set[str]:
    """These are random whatever else is said: the bar would otherwise mean nothing."""
    known = [term.args[1] for term in operators(*terms) if term.op in ("given", "given_event")]
    parts = [part for t in known for part in (t.args if t.op in ("sigma", "and") else [t])]
    subjects = [part.args[0] if part.op in (*RELATIONS, "member") else part for part in parts]
    return set(free_names(*subjects) - free_names(*indices(subjects))) & free_names(*terms)


def _subject(term: Term) -> str:
    return _subject(term.args[0]) if term.op == "index" else term.name * (term.op == "var")


def drawn_in(hypotheses: Sequence[Term], sorts: dict[str, Sort], scope: Scope) -> set[str]:
    """In a paper, a name that is equated with something random is random too."""
    equations = [term for term in subterms(*hypotheses) if term.op == "eq" and scope.document]
    found: set[str] = set()
    for _ in equations:
        size = len(found)
        for left, right in (equation.args for equation in equations):
            name = _subject(left)
            if name and not is_random(left, sorts) and is_random(right, sorts):
                sorts[name] = replace(sorts.get(name, NUMBER), random=True)
                found.add(name)
        if size == len(found):
            break
    return found


def with_outcome(terms: list[Term], count: int, sorts: dict[str, Sort]) -> list[Term]:
    """A function under E may itself be random: it gets the outcome as one more argument."""
    chancy = [*_averages(terms), *(term for term in terms[count:] if is_random(term, sorts))]
    affected = labels(*chancy)
    if not affected:
        return terms
    outcome = var(fresh_name("outcome", free_names(*terms)))
    sorts[outcome.name] = Sort(random=True)

    def extended(term: Term) -> Term:
        random = term.op in OPAQUE and term.name in affected
        return term.with_args((*term.args, outcome)) if random else term

    return [rewrite(term, extended) for term in terms]

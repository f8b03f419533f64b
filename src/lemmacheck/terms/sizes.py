"""Checks the sorts of a problem, and gives each vector and matrix in it a size.

Sizes that the problem leaves open are taken to be as different as its formulas allow, so that a
proof holds for all of them.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import count

from lemmacheck.terms.declarations import NUMBER, Sort, declaration, declared_sorts, sort_declared
from lemmacheck.terms.inference import Kinds, SortError, shared_kinds, sizes_in
from lemmacheck.terms.kinds import REAL, VECTOR, vector
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import (
    BINDERS,
    Term,
    call,
    conjuncts,
    free_names,
    fresh_name,
    substitute,
    var,
)
from lemmacheck.theory.table import NUMERIC, OPERATORS

# The operators whose last argument is a size that may be left out, with their count without it.
_SIZE_OPTIONAL = {"identity": 0, "ones": 0, "zeros": 0, "space": 0, "basis": 1}


def is_general(problem: Problem) -> bool:
    """Whether it goes beyond numbers, and vectors in one inner-product space."""
    return goes_beyond(problem.claim) or any(map(goes_beyond, problem.assume))


@lru_cache(maxsize=20_000)
def goes_beyond(term: Term) -> bool:
    """`is_general`, of one term."""
    if term.op == "declare":
        return sort_declared(term).kind not in (REAL, VECTOR) or sort_declared(term).iid
    special = term.op in OPERATORS and term.op not in NUMERIC
    return special or (not term.scalar and any(map(goes_beyond, term.args)))


@lru_cache(maxsize=20_000)
def _lacks_size(term: Term) -> bool:
    lacks = _SIZE_OPTIONAL.get(term.op) == len(term.args)
    return lacks or (not term.scalar and any(map(_lacks_size, term.args)))


@lru_cache(maxsize=20_000)
def _every_name(term: Term) -> frozenset[str]:
    """The bound ones too."""
    if term.scalar:
        return term.free
    return frozenset([term.name] * (term.op in BINDERS)).union(*map(_every_name, term.args))


class _Unknowns:
    """Sizes that are not known yet, and what the formulas have shown each to be."""

    def __init__(self) -> None:
        self.serials = count()
        self.links: dict[Term, Term] = {}
        self.made: list[Term] = []

    def new(self) -> Term:
        self.made.append(var(f"?{next(self.serials)}"))
        return self.made[-1]

    def root(self, size: Term) -> Term:
        while size in self.links:
            size = self.links[size]
        return size

    def same(self, first: Term, second: Term) -> bool:
        first, second = self.root(first), self.root(second)
        loose, other = (first, second) if first in self.made else (second, first)
        if loose is not other and loose in self.made:
            self.links[loose] = other
        return self.root(first) is self.root(second)

    def filled(self, term: Term) -> Term:
        """Each occurrence of an operator without its size gets an unknown of its own."""
        if not _lacks_size(term):
            return term
        args = [self.filled(arg) for arg in term.args]
        return term.with_args(
            [*args, self.new()] if _SIZE_OPTIONAL.get(term.op) == len(args) else args
        )


@lru_cache(maxsize=256)
def sized(problem: Problem) -> Problem:
    """The problem with every size named, and said to be a count. Raises SortError."""
    stated = conjuncts(*problem.assume)
    sorts, unknowns = declared_sorts(stated), _Unknowns()
    formulas = [*(h for h in stated if h.op != "declare"), problem.claim]
    if general := is_general(problem):
        formulas = [unknowns.filled(formula) for formula in formulas]
        for name, sort in sorts.items():
            sorts[name] = sort.with_kind(sort.kind.resized(lambda size: size or unknowns.new()))
    kinds = Kinds(sorts, unknowns.same) if unknowns.made else shared_kinds(sorts)
    for hypothesis in (h for h in stated if h.op == "declare"):
        name, kind = hypothesis.args[0].name, sort_declared(hypothesis).kind
        if kind != REAL and not kinds.common(kind, sorts[name].kind):
            raise SortError(f"{name} is declared in two ways that disagree", hypothesis)
    for formula in formulas:
        try:
            kinds.of(formula)
        except SortError as error:
            raise SortError(error.cause, _without_unknowns(error.term)) from None
    if not general:
        return problem
    for measure, size in (h.args for h in stated if h.op == "eq" and h.args[1].op == "var"):
        # To say `dim(x) == n` is to name a size that was left open.
        if measure.op in ("dim", "columns") and sorts.get(size.name, NUMBER) == NUMBER:
            unknowns.same(kinds.of(measure.args[0]).sizes[measure.op == "columns"] or size, size)
    taken = set[str]().union(*map(_every_name, (*stated, problem.claim)))
    names: dict[Term, Term] = {}
    for root in dict.fromkeys(map(unknowns.root, unknowns.made)):
        names[root] = var(fresh_name("dim", taken)) if root in unknowns.made else root
        taken |= names[root].free
    values = {size.name: names[unknowns.root(size)] for size in unknowns.made}
    declared = [substitute(declaration(name, sort), values) for name, sort in sorts.items()]
    *hypotheses, claim = (substitute(formula, values) for formula in formulas)
    sizes = dict.fromkeys(size for d in declared for size in d.args[1:])
    for term in (*hypotheses, claim):
        for size in (s for s in sizes_in(term) if s.free and s not in sizes):
            # The kernel knows a size by a declaration that has it.
            taken.add(name := fresh_name("any_vector", taken))
            declared.append(declaration(name, Sort.of(vector(size))))
            sizes[size] = None
    free = free_names(*stated, problem.claim, *names.values())
    for size in sizes:
        if not size.free <= free or any(sorts.get(n, NUMBER).random for n in size.free):
            raise SortError("a size can be neither random nor a bound name", size)
    counts = [fact for s in sizes if s.free for fact in (call("integer", s), call("ge", s, 1))]
    return replace(problem, assume=conjuncts(*declared, *counts, *hypotheses), claim=claim)


def _without_unknowns(term: Term) -> Term:
    return term.with_args(_without_unknowns(arg) for arg in term.args if "?" not in arg.name)

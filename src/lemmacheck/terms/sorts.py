"""The sort of a term: its kind, and whether it is random. And the errors of misusing one."""

from itertools import repeat

from lemmacheck.terms.declarations import NUMBER as NUMBER
from lemmacheck.terms.declarations import Sort as Sort
from lemmacheck.terms.declarations import Sorts as Sorts
from lemmacheck.terms.declarations import declared_sorts as declared_sorts
from lemmacheck.terms.inference import SortError as SortError
from lemmacheck.terms.inference import shared_kinds, signatures
from lemmacheck.terms.kinds import REAL, TRUTH, Kind
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sizes import sized
from lemmacheck.terms.tree import (
    AVERAGES,
    BINDERS,
    MAY_DIVERGE,
    OVER_SETS,
    Term,
    call,
    conjuncts,
    subterms,
)
from lemmacheck.theory.table import OPERATORS


def is_random(term: Term, sorts: Sorts) -> bool:
    """Whether the value may depend on the outcome."""
    if term.op in AVERAGES or term.op == "declare" or term.free.isdisjoint(sorts):
        return False
    if term.op == "var":
        return sorts[term.name].random
    if term.op in BINDERS:
        body, *limits = term.args
        inside = {**sorts, term.name: NUMBER} if term.name in sorts else sorts
        return is_random(body, inside) or any(is_random(limit, sorts) for limit in limits)
    return any(map(is_random, term.args, repeat(sorts)))


def almost_surely(formula: Term, sorts: Sorts) -> Term:
    """A hypothesis for every real number is given the weaker reading: almost sure for each."""
    if not is_random(formula, sorts):
        return formula
    fixed_set = formula.op == "every" and not is_random(formula.args[1], sorts)
    if formula.op in ("forall", "forall_real") or fixed_set:
        inside = {**sorts, formula.name: NUMBER} if formula.name in sorts else sorts
        return formula.with_args([almost_surely(formula.args[0], inside), *formula.args[1:]])
    if formula.op == "implies" and not is_random(formula.args[0], sorts):
        return formula.with_args([formula.args[0], almost_surely(formula.args[1], sorts)])
    return call("surely", formula)


def sort_of(term: Term, sorts: Sorts) -> Sort:
    """Raises SortError where a part of the term is misused."""
    kind = kind_of(term, sorts)
    return Sort.of(REAL if kind == TRUTH else kind, random=is_random(term, sorts))


def kind_of(term: Term, sorts: Sorts) -> Kind:
    """Raises SortError where a part of the term is misused."""
    return shared_kinds(sorts).of(term)


def check_sorts(problem: Problem) -> None:
    """Raise SortError at the first misuse in a problem as a user wrote it."""
    sized(problem)
    sorts = declared_sorts(problem.assume)
    formulas = [*(h for h in conjuncts(*problem.assume) if h.op != "declare"), problem.claim]
    random = {name for name, sort in sorts.items() if sort.random}
    terms = [*subterms(*(formula for formula in formulas if not formula.scalar))]
    bound = {term.name for term in terms if term.op in OVER_SETS}
    arity: dict[Term, int] = {}
    for term in terms:
        if term.op in ("E", "Var", "P", "psi2norm") and term.free.isdisjoint(random):
            raise SortError(f"nothing under {term.op} is random; declare 'X is random'", term)
        if term.op == "index" and arity.setdefault(term.args[0], len(term.args)) != len(term.args):
            raise SortError(f"{term.args[0].name} has different numbers of indices", term)
        if term.op == "norm" and _is_matrix(term.args[0], sorts):
            raise SortError("a matrix has many norms; write opnorm or frobenius", term)
        if term.op == "finite" and not _may_be_infinite(term.args[0], sorts, bound):
            raise SortError("finite applies to E, Var, psi2norm or an integral, or a set", term)


def _may_be_infinite(term: Term, sorts: Sorts, bound: set[str]) -> bool:
    if term.op in MAY_DIVERGE or (term.op == "var" and term.name in bound):
        return True
    if term.op in ("var", "index"):
        name = (term.args[0] if term.args else term).name
        return sorts.get(name, NUMBER).kind.name == "set"
    return term.op in OPERATORS and signatures(term.op)[0][1].name == "set"


def _is_matrix(term: Term, sorts: Sorts) -> bool:
    try:
        return kind_of(term, sorts).name == "matrix"
    except SortError:  # It has a bound name in it.
        return False

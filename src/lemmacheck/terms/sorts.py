"""What kind of thing each name and term is, and the errors of misusing one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from lemmacheck.terms.errors import InputError
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import BINDERS, INFINITY, Term, call, conjuncts, subterms

_AVERAGES = ("E", "Var", "P", "psi2norm")


@dataclass(frozen=True)
class Sort:
    random: bool = False
    vector: bool = False
    sequence: bool = False
    independent: bool = False


NUMBER = Sort()
Sorts = Mapping[str, Sort]


class SortError(InputError):
    """A misused term. The syntax layer adds its text to the message."""

    def __init__(self, cause: str, term: Term) -> None:
        super().__init__(cause)
        self.args = (cause, term)
        self.term = term


def declared_sorts(hypotheses: Iterable[Term]) -> dict[str, Sort]:
    """The sorts of the declared names. Every other name is a NUMBER."""
    words: dict[str, set[str]] = {}
    for hypothesis in conjuncts(*hypotheses):
        if hypothesis.op == "declare":
            words.setdefault(hypothesis.args[0].name, set()).update(hypothesis.name.split())
    return {
        name: Sort(
            random=bool(said & {"random", "independent"}),
            vector="vector" in said,
            sequence="sequence" in said,
            independent="independent" in said,
        )
        for name, said in words.items()
    }


def _inside(binder: Term, sorts: Sorts) -> Sorts:
    return {**sorts, binder.name: NUMBER} if binder.name in sorts else sorts


def is_random(term: Term, sorts: Sorts) -> bool:
    """Whether the value may depend on the outcome."""
    if term.op in (*_AVERAGES, "surely", "declare") or term.free.isdisjoint(sorts):
        return False
    if term.op == "var":
        return sorts[term.name].random
    if term.op in BINDERS:
        body, *limits = term.args
        return is_random(body, _inside(term, sorts)) or any(is_random(t, sorts) for t in limits)
    return any(is_random(arg, sorts) for arg in term.args)


def almost_surely(formula: Term, sorts: Sorts) -> Term:
    """A hypothesis for every real number is given the weaker reading: almost sure for each."""
    if not is_random(formula, sorts):
        return formula
    if formula.op in ("forall", "forall_real"):
        return formula.with_args([almost_surely(formula.args[0], sorts)])
    if formula.op == "implies" and not is_random(formula.args[0], sorts):
        return formula.with_args([formula.args[0], almost_surely(formula.args[1], sorts)])
    return call("surely", formula)


def sort_of(term: Term, sorts: Sorts) -> Sort:
    """Raises SortError where a part of the term is misused."""
    return Sort(random=is_random(term, sorts), vector=_is_vector(term, sorts))


def _is_vector(term: Term, sorts: Sorts) -> bool:
    op, args = term.op, term.args
    if op == "var":
        if sorts.get(term.name, NUMBER).sequence:
            raise SortError(f"{term.name} is a sequence and needs an index", term)
        return sorts.get(term.name, NUMBER).vector
    if op == "oo":
        raise SortError("oo can only be a limit of an integral", term)
    if op == "declare":
        raise SortError("a declaration must stand alone among the hypotheses", term)
    if op == "index":
        sequence = sorts.get(args[0].name, NUMBER)
        if args[0].op != "var" or not sequence.sequence:
            raise SortError(f"{args[0].name} has an index but is not declared a sequence", term)
        _need_numbers(term, args[1:], sorts)
        return sequence.vector
    if op in BINDERS:
        limits = [t for t in args[1:] if op != "integral" or t not in (INFINITY, -INFINITY)]
        _need_numbers(term, limits, sorts)
        if op in ("sum", "integral"):
            return _is_vector(args[0], _inside(term, sorts))
        return _need_numbers(term, args[:1], _inside(term, sorts))
    if op in ("opaque", "opaque_vector"):
        for arg in args:
            _is_vector(
                arg,
                {name: replace(sort, sequence=False) for name, sort in sorts.items()}
                if arg.op == "var"
                else sorts,
            )
        return op == "opaque_vector"
    return _combined(term, [_is_vector(arg, sorts) for arg in args])


def _combined(term: Term, vectors: list[bool]) -> bool:
    op = term.op
    if op in ("norm", "dot"):
        if not all(vectors):
            raise SortError(f"{op} needs vectors; declare one with 'x is vector'", term)
        return False
    if not any(vectors) or op == "finite":
        return False
    if op in ("add", "eq", "ne"):
        if not all(vectors):
            raise SortError("a vector and a number cannot be added or compared", term)
        return op == "add"
    if (
        op in ("neg", "E")
        or (op == "mul" and sum(vectors) == 1)
        or (vectors == [True, False] and op == "div")
    ):
        return True
    raise SortError("a vector stands where a number is needed; use norm or dot", term)


def _need_numbers(whole: Term, parts: Iterable[Term], sorts: Sorts) -> bool:
    if any(_is_vector(part, sorts) for part in parts):
        raise SortError("a vector stands where a number is needed", whole)
    return False


def check_sorts(problem: Problem) -> None:
    """Raise SortError at the first misuse in a problem as a user wrote it."""
    sorts = declared_sorts(problem.assume)
    formulas = [*(h for h in conjuncts(*problem.assume) if h.op != "declare"), problem.claim]
    for formula in formulas:
        _is_vector(formula, sorts)
    random = {name for name, sort in sorts.items() if sort.random}
    arity: dict[Term, int] = {}
    for term in subterms(*formulas):
        if term.op in _AVERAGES and term.free.isdisjoint(random):
            raise SortError(f"nothing under {term.op} is random; declare 'X is random'", term)
        if term.op == "finite" and term.args[0].op not in ("E", "Var", "psi2norm", "integral"):
            raise SortError("finite applies to E, Var, psi2norm or an integral", term)
        if term.op == "index" and arity.setdefault(term.args[0], len(term.args)) != len(term.args):
            raise SortError(f"{term.args[0].name} has different numbers of indices", term)

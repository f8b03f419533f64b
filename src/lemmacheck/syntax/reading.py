"""Whatever a user gives as a formula (plain text, LaTeX or a sympy object) to a tree."""

import re
import sys
from collections.abc import Iterable
from fractions import Fraction

from lemmacheck.syntax.plain import is_variable_name, parse
from lemmacheck.syntax.printer import show
from lemmacheck.syntax.tokens import KEYWORDS
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sorts import SortError, check_sorts
from lemmacheck.terms.tree import FALSE, PROPOSITIONS, TRUE, Term, conjuncts, number


def _is_sympy(source: object) -> bool:
    # Importing sympy is slow, and a sympy object cannot exist before it is imported.
    return "sympy" in sys.modules and isinstance(source, sys.modules["sympy"].Basic)


def read(source: object) -> Term:
    """An expression or a proposition. Raises InputError."""
    if isinstance(source, Term):
        return source
    if isinstance(source, str):
        return parse(source)
    if isinstance(source, bool):
        raise InputError(f"got {source}, not a formula: for sympy objects write Eq(a, b), not ==")
    if isinstance(source, int | Fraction):
        return number(source)
    if isinstance(source, float) and abs(source) < float("inf"):
        return parse(repr(float(source)))
    if not _is_sympy(source):
        raise InputError(f"expected text or a sympy object, got {type(source).__name__}")
    from lemmacheck.terms.symbolic import from_sympy

    term = from_sympy(source)
    for name in term.free:
        if (
            not re.fullmatch(r"[A-Za-z_]\w*", name)
            or name in KEYWORDS
            or not is_variable_name(name)
        ):
            raise InputError(f"a symbol cannot be called {name!r}; give it another name")
    return term


def read_proposition(source: object) -> Term:
    term = read(source)
    if term.op not in PROPOSITIONS:
        raise InputError(f"expected a relation, such as x <= y, but got {show(term)[:80]}")
    return term


def implied_hypotheses(*sources: object) -> tuple[Term, ...]:
    """The hypotheses that the assumptions of sympy symbols stand for."""
    objects = [source for source in sources if _is_sympy(source)]
    if not objects:
        return ()
    import sympy

    from lemmacheck.terms.symbolic import symbol_hypotheses

    together = sympy.Tuple(*objects)
    names = [symbol.name for symbol in together.free_symbols if symbol.is_Symbol]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"two different sympy symbols are both called {name}")
    return tuple(symbol_hypotheses(together))


def listed(sources: object) -> list[object]:
    """A lone formula counts as a list of one."""
    if isinstance(sources, Iterable) and not isinstance(sources, str) and not _is_sympy(sources):
        return list(sources)
    return [] if sources is None else [sources]


def read_problem(claim: object, assume: object = ()) -> Problem:
    """A claim and its hypotheses, with their sorts checked. Raises InputError."""
    sources = listed(assume)
    hypotheses = conjuncts(*map(read_proposition, sources), *implied_hypotheses(claim, *sources))
    problem = Problem(hypotheses, read_proposition(claim))
    if _is_sympy(claim) and problem.claim in (TRUE, FALSE):
        raise InputError(
            f"sympy reduced the claim to {claim} as it was built; "
            "pass evaluate=False, or give the claim as text"
        )
    return well_sorted(problem)


def well_sorted(problem: Problem) -> Problem:
    try:
        check_sorts(problem)
    except SortError as error:
        raise InputError(f"{error.cause}, in {show(error.term)[:200]}") from None
    return problem

"""The rule that lets sympy settle an identity that the normal form does not."""

from functools import lru_cache

from lemmacheck.kernel.proof import Goal, require, rule
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.tree import Term, call, conjunction, subterms, var


@lru_cache(maxsize=256)
def simplifies_to_zero(term: Term, positive: tuple[str, ...] = ()) -> bool:
    """If so, the term is zero wherever it is defined and the names given are positive."""
    # These make sympy compare numbers, which it can get wrong near a tie.
    if any(part.op in ("floor", "ceil", "min", "max", "abs") for part in subterms(term)):
        return False
    import sympy

    from lemmacheck.terms.symbolic import UntranslatableError, to_sympy

    try:
        expression = to_sympy(term, {name: sympy.Symbol(name, positive=True) for name in positive})
    except UntranslatableError:
        return False
    zero = sympy.S.Zero
    return sympy.expand(expression, trig=True) is zero or sympy.simplify(expression) is zero


@rule("The two sides simplify to the same (sympy).", trusts=("sympy",))
def identity(goal: Goal, positive: tuple[str, ...]) -> list[Goal]:
    require(goal.claim.op in ("eq", "le", "ge"), "the relation does not allow equality")
    left, right = goal.claim.args
    require(simplifies_to_zero(left - right, positive), "sympy leaves a difference")
    signs = [call("gt", var(name), 0) for name in positive]
    return [goal.showing(conjunction([*signs, *conditions(goal.claim)]))]

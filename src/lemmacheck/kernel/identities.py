"""The rule that lets sympy settle an identity that the normal form does not.

sympy decides the sign of a number in floating point, and so finds `sin(log(1 + 10^-300))` to be 0.
It is therefore shown a symbol for each number that could make a near tie, and balls check its
answer at a few points.
"""

from functools import lru_cache
from typing import Any

from flint import arb, ctx

from lemmacheck.kernel.balls import ball
from lemmacheck.kernel.proof import Goal, require, rule
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.tree import Term, call, conjunction, subterms, var

TRIGONOMETRY = ("sin", "cos", "tan", "atan")
_COMPARING = ("floor", "ceil", "min", "max", "abs")
_LARGEST_PLAIN = 10**9
_HIGHEST_PLAIN_POWER = 12
_PROBES = (0.375, 1, 2.75, 0, -0.625, -2, -4.25)


def _is_plain(constant: Any) -> bool:
    """Made of pi, small rationals and logs of small integers, by low powers and trigonometry."""
    if constant.is_Rational:
        return bool(max(abs(constant.p), constant.q) <= _LARGEST_PLAIN)
    if constant.is_Pow:
        low = constant.exp.is_Rational and abs(constant.exp) <= _HIGHEST_PLAIN_POWER
        return low and _is_plain(constant.base)
    kind = type(constant).__name__
    allowed = kind in ("Add", "Mul", "Pi", *TRIGONOMETRY) or (
        kind == "log" and constant.args[0].is_Integer
    )
    return allowed and all(map(_is_plain, constant.args))


def _is_seen_nonzero(term: Term, positive: tuple[str, ...]) -> bool:
    for start in range(len(_PROBES)):
        values = {n: _PROBES[(start + i) % len(_PROBES)] for i, n in enumerate(sorted(term.free))}
        point = {n: arb(abs(x) or 0.5 if n in positive else x) for n, x in values.items()}
        with ctx.workprec(1024):
            if abs(ball(term, point)) > 0:
                return True
    return False


@lru_cache(maxsize=256)
def simplifies_to_zero(term: Term, positive: tuple[str, ...] = ()) -> bool:
    """If so, the term is zero wherever it is defined and the names given are positive."""
    if any(part.op in _COMPARING for part in subterms(term)) or _is_seen_nonzero(term, positive):
        return False
    import sympy

    from lemmacheck.terms.symbolic import to_sympy

    hidden: dict[Any, Any] = {}

    def hide(part: Any) -> Any:
        if not part.is_number or _is_plain(part):
            return part
        return hidden.setdefault(part, sympy.Dummy(real=True))

    zero, symbols = sympy.S.Zero, {name: sympy.Symbol(name, positive=True) for name in positive}
    try:
        expression = to_sympy(term, symbols, hide)
        return sympy.expand(expression, trig=True) is zero or sympy.simplify(expression) is zero
    except Exception:  # sympy's failures have no common class
        return False


@rule("The two sides simplify to the same (sympy).", trusts=("sympy",))
def identity(goal: Goal, positive: tuple[str, ...]) -> list[Goal]:
    require(goal.claim.op in ("eq", "le", "ge"), "the relation does not allow equality")
    left, right = goal.claim.args
    require(simplifies_to_zero(left - right, positive), "sympy leaves a difference")
    signs = [call("gt", var(name), 0) for name in positive]
    return [goal.showing(conjunction([*signs, *conditions(goal.claim)]))]

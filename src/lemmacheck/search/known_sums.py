"""Recognises the sums and series that the theory knows, up to a constant factor and a shift."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import sympy

from lemmacheck.search.budget import spend, sympy_limit
from lemmacheck.terms.parser import pattern
from lemmacheck.terms.rational import rational
from lemmacheck.terms.symbolic import from_sympy, to_sympy
from lemmacheck.terms.tree import (
    ONE,
    Term,
    call,
    fresh_name,
    number,
    parts_with,
    replaced,
    substitute,
    subterms,
    total,
    var,
)
from lemmacheck.theory.table import LEMMAS

# Each lemma with the part of its terms that is no power of `x`.
_SERIES = {
    "geometric_series": "1",
    "weighted_geometric_series": "k",
    "exponential_series": "1/factorial(k)",
    "logarithmic_series": "1/k",
    "inverse_squares_series": "1/k^2",
    "inverse_fourth_powers_series": "1/k^4",
}
_MOST_SKIPPED = 4


class Recognised(NamedTuple):
    """An instance of a lemma, and what the term equals in terms of that lemma's own."""

    lemma: str
    values: tuple[Term, ...]
    equation: Term | None
    # How far the term's index is ahead of the lemma's.
    shift: int = 0


def _geometric(quotient: Term, k: str) -> tuple[Term, Term] | None:
    """`c` and `x`, if the quotient seems to be `c*x^k`."""
    spend(5)
    # sympy compares the arguments of these each time that it builds one, which is slow.
    if kinks := parts_with(("min", "max"), quotient):
        if k in (kink := kinks[-1]).free:
            return None
        name = var(fresh_name("kink", {k, *quotient.free}))
        found = _geometric(replaced(quotient, kink, name), k)
        return found and (replaced(found[0], name, kink), replaced(found[1], name, kink))
    symbols: dict[str, Any] = {name: sympy.Symbol(name, positive=True) for name in quotient.free}
    index = symbols[k] = sympy.Symbol(k, integer=True, positive=True)
    with sympy_limit(500), suppress(ValueError):
        whole = to_sympy(quotient, symbols)
        whole = sympy.combsimp(whole) if whole.has(sympy.factorial) else whole
        ratio = sympy.powsimp(sympy.expand_power_exp(whole.subs(index, index + 1) / whole))
        ratio = ratio.replace(sympy.exp, lambda exponent: sympy.exp(sympy.expand(exponent)))
        return None if ratio.has(index) else (from_sympy(whole.subs(index, 0)), from_sympy(ratio))
    return None


def known_series(series: Term) -> Iterator[Recognised]:
    body, k, low = series.args[0], var(series.name), rational(series.args[1])
    factorials = any(part.op == "factorial" for part in subterms(body))
    for name, text in _SERIES.items() if body.scalar and low is not None else ():
        own = next(part for part in subterms(pattern(LEMMAS[name].says)) if part.op == "series")
        for shift in (0, 1, -1, 2) if factorials == ("factorial" in text) else ():
            skipped = int((low or 0) - shift - (rational(own.args[1]) or 0))
            moved = substitute(body, {k.name: k + shift}) if shift else body
            found = _geometric(moved / substitute(pattern(text), {"k": k}), k.name)
            if found is None or abs(skipped) > _MOST_SKIPPED or not (own.free or found[1] is ONE):
                continue
            known = substitute(own, {"x": found[1]})
            first = int(rational(own.args[1]) or 0)
            missing = (
                substitute(known.args[0], {known.name: number(first + j)}) for j in range(skipped)
            )
            extra = (substitute(body, {k.name: number(int(low or 0) + j)}) for j in range(-skipped))
            value = total([found[0] * total([known, *(-term for term in missing)]), *extra])
            if known is series:
                yield Recognised(name, found[1:] if own.free else (), None)
                return
            yield Recognised(name, found[1:] if own.free else (), call("eq", series, value), shift)
            return


def binomial_sum(term: Term) -> Recognised | None:
    """A sum of `binomial(n, k)*x^k*y^(n - k)`, or k times that, with `y` as it is written."""
    body, k = term.args[0], var(term.name)
    choose = next((p for p in subterms(body) if p.op == "binomial" and p.args[1] is k), None)
    if choose is None or not body.scalar or k.name in choose.args[0].free:
        return None
    n = choose.args[0]
    y = next((p.args[0] for p in subterms(body) if p.op == "pow" and p.args[1] is n - k), ONE)
    for name, weight in (("binomial_theorem", ONE), ("binomial_mean", k)):
        if found := _geometric(body / (weight * choose * y ** (n - k)), k.name):
            return Recognised(name, (n, found[1], y), None)
    return None

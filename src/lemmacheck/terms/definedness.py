"""The conditions under which a term has a real value."""

from functools import lru_cache

from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import (
    BINDERS,
    INFINITY,
    Term,
    bind,
    call,
    conjunction,
    conjuncts,
    fresh_name,
    substitute,
    subterms,
    var,
)

_ALMOST_SURE = ("E", "Var", "P", "psi2norm", "surely")


@lru_cache(maxsize=20_000)
def conditions(term: Term) -> tuple[Term, ...]:
    """Formulas that all hold exactly where `term` is defined, innermost first.

    Each is defined wherever those before it hold. `and` and `or` need all their parts to be
    defined; `implies` needs its conclusion only where its premise holds.
    """
    if term.op == "finite":
        return tuple(c for c in conditions(term.args[0]) if c is not term)
    if term.op == "implies":
        premise, conclusion = term.args
        guarded = (call("implies", premise, c) for c in conditions(conclusion))
        return conjuncts(*conditions(premise), *guarded)
    if term.op in BINDERS:
        return _binder_conditions(term)
    inner = conjuncts(*(c for arg in term.args for c in conditions(arg)))
    if term.op in _ALMOST_SURE:
        inner = tuple(call("surely", c) for c in inner)
    return conjuncts(*inner, *own_conditions(term))


def provided(needs: list[Term], claim: Term) -> Term:
    """The claim wherever the needs are defined and hold. It does not say that they are defined."""
    guards = conjuncts(*(part for need in needs for part in (*conditions(need), need)))
    if not any(map(conditions, guards)):
        return call("implies", conjunction(guards), claim) if guards else claim
    for guard in reversed(guards):
        claim = call("implies", guard, claim)
    return claim


def finiteness(claim: Term) -> tuple[Term, ...]:
    """What a lemma takes to be finite: its expectations, unless it speaks of finiteness."""
    if any(node.op == "finite" for node in subterms(claim)):
        return ()
    return tuple(filter(_says_finite, conditions(claim)))


def _says_finite(condition: Term) -> bool:
    while condition.op in ("all", "forall", "forall_real", "surely", "implies"):
        condition = condition.args[-1 if condition.op == "implies" else 0]
    return condition.op == "finite" and condition.args[0].op != "integral"


def own_conditions(term: Term) -> list[Term]:
    """What the outermost operation needs of arguments that are themselves defined."""
    match term.op:
        case "div":
            return [] if rational(term.args[1]) else [call("ne", term.args[1], 0)]
        case "sqrt" | "log" | "log2":
            value = rational(term.args[0])
            if value is not None and value > 0:
                return []
            return [call("ge" if term.op == "sqrt" else "gt", term.args[0], 0)]
        case "tan":
            return [call("ne", call("cos", term.args[0]), 0)]
        case "pow":
            return _power_conditions(*term.args)
        case "E" | "Var" | "psi2norm":
            return [call("finite", term)]
        case "index":
            return _integers(*term.args[1:])
    return []


def _power_conditions(base: Term, exponent: Term) -> list[Term]:
    known_base, power = rational(base), rational(exponent)
    if base.op in ("e", "pi") or (known_base is not None and known_base > 0):
        return []
    if power is None:
        at_zero = call("and", call("eq", base, 0), call("ge", exponent, 0))
        below = call("and", call("lt", base, 0), call("integer", exponent))
        return [call("or", call("gt", base, 0), at_zero, below)]
    if power.denominator == 1:
        return [] if power >= 0 else [call("ne", base, 0)]
    return [call("ge" if power > 0 else "gt", base, 0)]


def _integers(*terms: Term) -> list[Term]:
    return [
        call("integer", term)
        for term in terms
        if (value := rational(term)) is None or value.denominator != 1
    ]


def _binder_conditions(term: Term) -> tuple[Term, ...]:
    body, *limits = term.args
    outer = [c for limit in limits for c in conditions(limit)]
    if term.op == "integral":
        return conjuncts(*outer, *_integrand_conditions(term), call("finite", term))
    # The bound name of every other binder but `forall_real` is an integer already.
    automatic = None if term.op == "forall_real" else call("integer", var(term.name))
    inner = [c for c in conditions(body) if c is not automatic]
    if not limits:
        return conjuncts(*(bind(term.op, term.name, c) for c in inner))
    outer += _integers(*limits)
    if term.op in ("maxof", "minof"):
        outer.append(call("le", *limits))
    return conjuncts(*outer, *(bind("all", term.name, c, *limits) for c in inner))


def _integrand_conditions(integral: Term) -> list[Term]:
    """An integrand must be defined strictly between the limits, taken in either order."""
    body, low, high = integral.args
    name = fresh_name(integral.name, integral.free)
    point = var(name)

    def between(start: Term, end: Term) -> Term:
        pairs = [(start, point), (point, end)]
        return conjunction(
            call("lt", a, b) for a, b in pairs if a is not -INFINITY and b is not INFINITY
        )

    inside = call(
        "or",
        *(
            call("false") if start is INFINITY or end is -INFINITY else between(start, end)
            for start, end in ((low, high), (high, low))
        ),
    )
    return [
        bind("forall_real", name, call("implies", inside, c))
        for c in conditions(substitute(body, {integral.name: point}))
    ]

"""Facts about binders that need no search: renaming, taking an instance, and an idle binder."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.tree import (
    BINDERS,
    TRUE,
    Term,
    bind,
    call,
    conjunction,
    conjuncts,
    height,
    substitute,
    var,
)

OVER_NUMBERS = ("forall", "forall_real", "all")


@lru_cache(maxsize=50_000)
def canonical(term: Term) -> Term:
    """One term for all that differ only in their bound names."""
    if term.scalar:
        return term
    args = [*map(canonical, term.args)]
    if term.op not in BINDERS:
        return term.with_args(args)
    # No formula that was read has such a name.
    name = f"%{height(term.args[0]) + 1}"
    return bind(term.op, name, substitute(args[0], {term.name: var(name)}), *args[1:])


def specialisations(
    fact: Term, wanted: Term, form: Callable[[Term], Term]
) -> Iterator[tuple[list[Term], list[Term]]]:
    """Each way in which `wanted` is an instance of `fact`: the values, and what they must meet."""
    for core, names, guards in _layers(fact):
        values: dict[str, Term] = {}
        # Substituting back rules out a value that mentions a name bound inside the fact.
        if (
            core.op in (wanted.op, "var")
            and _matches(core, wanted, names, values)
            and len(values) == len(names)
            and form(substitute(core, values)) is form(wanted)
        ):
            defined = [c for value in values.values() for c in conditions(value)]
            yield [*values.values()], [*defined, *(substitute(g, values) for g in guards)]


@lru_cache(maxsize=2000)
def _layers(fact: Term) -> list[tuple[Term, list[str], list[Term]]]:
    """What is left as each outer binder or condition is taken off, with the names and guards."""
    layers = []
    names: list[str] = []
    guards: list[Term] = []
    while fact.op in (*OVER_NUMBERS, "implies"):
        if fact.op == "implies":
            guards.append(fact.args[0])
            fact = fact.args[1]
        else:
            index = var(f"#{len(names)}")
            names.append(index.name)
            guards += range_of(fact, index)
            fact = substitute(fact.args[0], {fact.name: index})
        layers.append((fact, [*names], [*guards]))
    return layers


def range_of(quantified: Term, point: Term) -> list[Term]:
    """That a point is among those that a quantifier speaks of."""
    op, (_, *limits) = quantified.op, quantified.args
    if op in ("every", "some"):
        return [call("member", point, *limits)]
    between = [call("le", limits[0], point), call("le", point, limits[1])] if limits else []
    return [] if op == "forall_real" else [call("integer", point), *between]


def _matches(pattern: Term, term: Term, names: list[str], values: dict[str, Term]) -> bool:
    """A guess at the values, which passes over the names of binders and what they bind."""
    if pattern.op == "var" and pattern.name in names:
        return values.setdefault(pattern.name, term) is term
    if pattern.free.isdisjoint(names):
        return pattern.op == term.op
    if (pattern.op, len(pattern.args)) != (term.op, len(term.args)):
        return False
    return all(_matches(*pair, names, values) for pair in zip(pattern.args, term.args, strict=True))


@lru_cache(maxsize=10_000)
def hoisted(formula: Term) -> Term:
    """A formula that implies this one, without the outer binders whose names it does not use."""
    if formula.op == "surely":
        return hoisted(formula.args[0])
    if formula.op not in (*OVER_NUMBERS, "every"):
        return formula
    automatic = [call("integer", var(formula.name))] * (formula.op in ("forall", "all"))
    body = conjunction(p for p in conjuncts(hoisted(formula.args[0])) if p not in automatic)
    if formula.name in body.free:
        return formula
    limits_defined = conditions(formula.with_args((TRUE, *formula.args[1:])))
    return conjunction([*limits_defined, body])

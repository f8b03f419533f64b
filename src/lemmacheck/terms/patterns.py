"""Matching a pattern against a term, and filling a pattern in.

The free names of a pattern are its variables. Under a binder, `B(x)` matches any body, and `B`
is then that body as a function.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from typing import TypeAlias

from lemmacheck.terms.parser import pattern
from lemmacheck.terms.tree import (
    BINDERS,
    OVER_SETS,
    Term,
    bind,
    call,
    fresh_name,
    is_averaged,
    operators_in,
    rewrite,
    substitute,
    subterms,
    var,
)
from lemmacheck.theory.table import OPERATORS

Values: TypeAlias = Mapping[str, Term]
_COMMUTATIVE = ("add", "mul", "dot", "eq", "ne", "and", "or", "union", "intersection")
_MIRRORED = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt"}


@cache
def _parameters(op: str) -> list[str]:
    inside = OPERATORS[op].form.partition("(")[2].removesuffix(")").replace("(x), x,", ",")
    return inside.replace(",", " ").split()


def arguments_of(term: Term) -> dict[str, Term]:
    """The values of the names in the form of the term's record, and of `this`."""
    args = [as_function(term), *term.args[1:]] if term.op in BINDERS else term.args
    return dict(zip(_parameters(term.op), args, strict=False), this=term)


@lru_cache(maxsize=20_000)
def case_of(term: Term) -> tuple[Term, Values] | None:
    """The meaning in the first case of the term's record that matches, with its values."""
    for form, meaning in OPERATORS[term.op].cases:
        for values in matches(pattern(form), term, {}):
            return pattern(meaning), values
    return None


def as_function(binder: Term) -> Term:
    over = binder.args[1] if binder.op in OVER_SETS else call("reals")
    return bind("fun", binder.name, binder.args[0], over)


def matches(
    form: Term, term: Term, found: Values, bound: Mapping[str, Term] | None = None
) -> Iterator[Values]:
    """Each way to extend `found`. `bound` gives the term's binder for each bound name so far."""
    bound = bound or {}
    if form.op == "var":
        if form.name in bound:
            yield from [found] if term is var(bound[form.name].name) else []
        elif all(binder.name not in term.free for binder in bound.values()):
            yield from _set(form.name, term, found)
    elif form.op == "apply" and len(form.args) == 2 and _is_own_body(form, found, bound):
        yield from _as_formula(form, term, found, bound)
    elif form.op == term.op in ("add", "mul") and len(form.args) == 2 < len(term.args):
        # A sum is only split at its ends, since its parts are matched again in turn.
        for place in range(len(term.args)) if term.op == "mul" else (0, len(term.args) - 1):
            one = term.args[place]
            rest = term.with_args(term.args[:place] + term.args[place + 1 :])
            yield from matches(form, term.with_args((one, rest)), found, bound)
    elif len(form.args) == len(term.args) and term.op in (form.op, _MIRRORED.get(form.op)):
        if form.op in BINDERS:
            if all(other.name != term.name for other in bound.values()):
                for values in _each(form.args[1:], term.args[1:], found, bound):
                    yield from matches(
                        form.args[0], term.args[0], values, {**bound, form.name: term}
                    )
        elif form.value == term.value:
            if term.op == form.op:
                yield from _each(form.args, term.args, found, bound)
            if term.op != form.op or (form.op in _COMMUTATIVE and len(form.args) == 2):
                yield from _each(form.args, term.args[::-1], found, bound)


def _is_own_body(form: Term, found: Values, bound: Mapping[str, Term]) -> bool:
    function, argument = form.args
    formula = function.name not in found or found[function.name].op == "fun"
    return function.op == "var" and formula and not argument.free.isdisjoint(bound)


def _as_formula(
    form: Term, term: Term, found: Values, bound: Mapping[str, Term]
) -> Iterator[Values]:
    """`B(x)`; or `B(element(S, x))`, where the bound name may occur in that term alone."""
    name, argument = form.args[0].name, form.args[1]
    binder = bound[min(argument.free & bound.keys())]
    point = var(binder.name)
    if argument.op != "var":
        point = var(fresh_name(binder.name, {part.name for part in subterms(binder, term)}))
        term = rewrite(term, lambda t: point if any(matches(argument, t, found, bound)) else t)
    function = bind("fun", point.name, term, as_function(binder).args[1])
    if any(other.name in function.free for other in bound.values()):
        return
    # The same formula may stand under two binders, in two names.
    known = found.get(name, function)
    if point.name not in known.free and substitute(known.args[0], {known.name: point}) is term:
        function = known.with_args((known.args[0], function.args[1]))
    yield from _set(name, function, found)


def _set(name: str, term: Term, found: Values) -> Iterator[Values]:
    if found.get(name, term) is term:
        yield {**found, name: term}


def _each(
    forms: tuple[Term, ...], terms: tuple[Term, ...], found: Values, bound: Mapping[str, Term]
) -> Iterator[Values]:
    if not forms:
        yield found
        return
    for values in matches(forms[0], terms[0], found, bound):
        yield from _each(forms[1:], terms[1:], values, bound)


def filled(form: Term, values: Values, is_random: Callable[[Term], bool]) -> Term:
    """With each function that is written out applied to its argument.

    Raises ValueError where that would put a random value under an expectation.
    """

    def applied(term: Term) -> Term:
        if term.op != "apply" or term.args[0].op != "fun" or len(term.args) != 2:
            return term
        function, argument = term.args
        if is_averaged(function.name, function.args[0]) and is_random(argument):
            raise ValueError("a random value cannot be put under an expectation")
        return rewrite(substitute(function.args[0], {function.name: argument}), applied)

    whole = substitute(form, values)
    return rewrite(whole, applied) if "fun" in operators_in(whole) else whole

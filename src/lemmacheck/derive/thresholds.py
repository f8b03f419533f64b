"""Conditions with a name alone on the left, and the exact one for a relation."""

from collections.abc import Iterable, Iterator
from itertools import combinations, permutations
from typing import NamedTuple

from lemmacheck.derive.provisos import positive, to_define
from lemmacheck.derive.region import Region
from lemmacheck.derive.roots import Roots
from lemmacheck.derive.tidy import Writer, cost
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.symbolic import UntranslatableError
from lemmacheck.terms.tree import (
    Term,
    call,
    conjuncts,
    negation,
    number,
    replaced,
    substitute,
    subterms,
    var,
)

LOWER = ("ge", "gt")
_MOST_ROOTS = 6


class Threshold(NamedTuple):
    condition: Term
    needs: tuple[Term, ...]


def is_sufficient(condition: Term, relation: Term, region: Region) -> bool:
    parts = condition.args if condition.op == "or" else (condition,)
    return all(region.assuming(*conjuncts(part)).suggests(relation) for part in parts)


def is_necessary(condition: Term, relation: Term, region: Region) -> bool:
    if (region.where(relation) & region.where(negation(condition))).any():
        return False
    if relation.op == "eq":
        return region.assuming(relation).suggests(condition)
    denials = [[negation(part)] for part in conjuncts(condition)]
    if condition.op == "or":
        denials = [[negation(part) for part in condition.args]]
    outside = (region.assuming(*conditions(relation), *denial) for denial in denials)
    return not any(part.count and part.where(relation).any() for part in outside)


def allows(region: Region, name: str, value: Term) -> bool:
    """Whether the name may have this extreme value, at most of the samples."""
    limits = (h for h in region.hypotheses if name in h.free and h.op != "integer")
    there = (negation(substitute(h, {name: value})) for h in limits)
    return all(2 * region.where(failing).sum() < region.count for failing in there)


def meant_side(relation: Term, name: str, region: Region) -> str | None:
    """`ge` if the relation holds for all large values, else `le` if it fails for them."""
    # The nearer value is for formulas that overflow.
    for far in (number(10) ** 60, number(500)) if allows(region, name, number(10) ** 60) else ():
        there = substitute(relation, {name: far})
        holding, failing = (region.where(side).sum() for side in (there, negation(there)))
        if holding or failing:
            return "ge" if holding > failing else "le"
    return None


def exact_threshold(relation: Term, name: str, region: Region, write: Writer) -> Threshold | None:
    """A condition that samples show to be the same as the relation."""
    finder = Roots(region.symbols[name], region)
    roots = []
    for left, right in (part.args for part in conjuncts(relation)):
        for gap in _unrounded(left - right, name):
            roots += finder.of(region.expression(gap))
    values = sorted(_written(roots, write), key=cost)[:_MOST_ROOTS]
    doubts = tuple(dict.fromkeys(positive(doubt, region) for doubt in finder.doubts))
    options: list[Threshold] = []
    for condition in _conditions(relation, var(name), values):
        agrees = ~(region.where(condition) & region.where(negation(relation)))
        for added in dict.fromkeys([(), doubts] if agrees.all() else [doubts] * bool(doubts)):
            within = region.assuming(*added)
            if within.count and (more := to_define([condition], within, name)) is not None:
                options.append(Threshold(condition, (*added, *more)))
        options += _signed(condition, region, name) if not agrees.all() and not doubts else []
        if options and not options[-1].needs and _is_exact(options[-1], relation, region):
            return options[-1]
    conditional = sorted((option for option in options if option.needs), key=lambda o: len(o.needs))
    return next((option for option in conditional if _is_exact(option, relation, region)), None)


def _signed(condition: Term, region: Region, name: str) -> list[Threshold]:
    """It may be right once a divisor has a sign."""
    needs = to_define([condition], region, name)
    return [Threshold(condition, needs)] if needs else []


def _is_exact(option: Threshold, relation: Term, region: Region) -> bool:
    within = region.assuming(*option.needs)
    return is_necessary(option.condition, relation, within) and is_sufficient(
        option.condition, relation, within
    )


def _unrounded(term: Term, name: str) -> list[Term]:
    """A floor or a ceiling reaches a value where its argument does, or one away from there."""
    steps = [t for t in subterms(term) if t.op in ("floor", "ceil") and name in t.free]
    if len(steps) != 1:
        return [term]
    return [replaced(term, steps[0], steps[0].args[0] + shift) for shift in (0, 1, -1)]


def _written(roots: Iterable[object], write: Writer) -> Iterator[Term]:
    seen = set()
    for root in roots:
        try:
            value = write(root)
        except UntranslatableError:
            continue
        if value not in seen:
            seen.add(value)
            yield value


def _conditions(relation: Term, x: Term, roots: list[Term]) -> Iterator[Term]:
    """The sets that these roots can bound, the simplest first."""
    ops = {part.op for part in conjuncts(relation)}
    if ops == {"eq"}:
        yield from (call("eq", x, root) for root in roots)
        for count in (2, 3):
            for chosen in combinations(roots, count):
                yield call("or", *(call("eq", x, root) for root in chosen))
        return
    pairs = [("ge", "le")] * bool(ops & {"le", "ge"}) + [("gt", "lt")] * bool(ops & {"lt", "gt"})
    if any(t.op in ("floor", "ceil") for t in subterms(relation)):
        pairs = [("ge", "le"), ("gt", "lt")]
    for above, below in pairs:
        yield from (call(op, x, root) for root in roots for op in (above, below))
    kinked = relation.op == "and" or any(t.op in ("min", "max") for t in subterms(relation))
    for above, below in pairs:
        for count in (2, 3) if kinked else ():
            for chosen in combinations(roots, count):
                for op in (above, below):
                    yield from (call(op, x, call(pick, *chosen)) for pick in ("max", "min"))
        for first, second in permutations(roots, 2):
            for _, under in pairs:
                yield call("and", call(below, first, x), call(under, x, second))
            yield call("or", call(below, x, first), call(above, x, second))

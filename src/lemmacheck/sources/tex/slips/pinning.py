"""Sample points at which the equations that a paper has given hold. Untrusted."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lemmacheck.sources.tex.slips.points import OUTCOMES, Point
from lemmacheck.terms.tree import SCALAR_OPS, Term, subterms

_ARITHMETIC = frozenset({*SCALAR_OPS, "transpose"})
_MOST_TURNS = 12


class Pin(NamedTuple):
    """An equation, and the quantity in it that gives way."""

    equation: Term
    quantity: Term


def _quantities(term: Term) -> Iterator[Term]:
    if term.args and term.op in _ARITHMETIC:
        for arg in term.args:
            yield from _quantities(arg)
    elif term.free:
        yield term


def pins_for(equations: Sequence[Term]) -> list[Pin]:
    """In an order in which none disturbs those before it. Where they clash, the first are kept."""
    waiting, found = list(equations), list[Pin]()
    while waiting:
        for equation in waiting:
            elsewhere = set(subterms(*(other for other in waiting if other is not equation)))
            if own := [q for q in _quantities(equation) if q not in elsewhere]:
                # To move a sum or a mean would break its laws.
                quantity = min(own, key=lambda q: (own.count(q), q.size, q not in equation.args))
                found.append(Pin(equation, quantity))
                break
        waiting.remove(equation)
    return found[::-1]


def pinned(point: Point, pins: Sequence[Pin]) -> Point:
    """An equation that cannot be solved there is left out."""
    for pin in pins:
        for outcome in OUTCOMES:
            point = _solved(point, pin, outcome)
    return point


def _solved(point: Point, pin: Pin, outcome: int) -> Point:
    """By secants."""

    def gap(trial: Point) -> float:
        left, right = (trial.value(side, outcome) for side in pin.equation.args)
        return left - right

    old, old_gap = point.value(pin.quantity, outcome), gap(point)
    new = 1.1 * old + 0.01
    for _ in range(_MOST_TURNS):
        trial = point.with_value(pin.quantity, outcome, new)
        new_gap = gap(trial)
        if abs(new_gap) < 1e-12:
            return trial
        if new_gap == old_gap or math.isnan(new_gap - old_gap):
            break
        old, old_gap, new = new, new_gap, new - new_gap * (new - old) / (new_gap - old_gap)
    return point

"""Scalar terms compiled for many evaluations in ball arithmetic. None means: cannot tell."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from lemmacheck.kernel.balls import OPERATIONS, Ball, ball
from lemmacheck.terms.tree import PROPOSITIONS, Term, subterms

Values = Mapping[str, Ball]
_BINARY = {"add": operator.add, "mul": operator.mul, "div": operator.truediv}


def _less(left: Ball, right: Ball) -> bool | None:
    return True if left < right else False if left >= right else None


def _equal(left: Ball, right: Ball) -> bool | None:
    return True if left == right else False if left != right else None


def _not(value: bool | None) -> bool | None:
    return None if value is None else not value


def _all(*values: bool | None) -> bool | None:
    return False if False in values else None if None in values else True


def _any(*values: bool | None) -> bool | None:
    return True if True in values else None if None in values else False


_LOGIC: dict[str, Callable[..., bool | None]] = {
    "lt": _less,
    "gt": lambda left, right: _less(right, left),
    "le": lambda left, right: _not(_less(right, left)),
    "ge": lambda left, right: _not(_less(left, right)),
    "eq": _equal,
    "ne": lambda left, right: _not(_equal(left, right)),
    "integer": lambda value: value.is_integer() or (None if value.contains_integer() else False),
    "true": lambda: True,
    "false": lambda: False,
    "not": _not,
    "and": _all,
    "or": _any,
    "implies": lambda premise, conclusion: _any(_not(premise), conclusion),
    "iff": lambda left, right: None if None in (left, right) else left == right,
}


class Program:
    """Evaluates several terms at once, sharing their parts. Constants keep today's precision."""

    def __init__(self, *terms: Term) -> None:
        nodes = list(subterms(*terms))
        slots = {node: slot for slot, node in enumerate(nodes)}
        self._initial: list[Any] = [None] * len(nodes)
        self._inputs = [(slots[node], node.name) for node in nodes if node.op == "var"]
        self._outputs = [slots[term] for term in terms]
        self._steps: list[tuple[int, Callable[..., Any], list[int]]] = []
        for slot, node in enumerate(nodes):
            if not node.free and node.op not in PROPOSITIONS:
                self._initial[slot] = ball(node)
            elif node.op != "var":
                quick = _BINARY.get(node.op) if len(node.args) == 2 else None
                function = quick or _LOGIC.get(node.op) or OPERATIONS[node.op]
                self._steps.append((slot, function, [slots[arg] for arg in node.args]))

    def __call__(self, values: Values) -> list[Any]:
        held = self._initial.copy()
        for slot, name in self._inputs:
            held[slot] = values[name]
        for slot, function, operands in self._steps:
            held[slot] = function(*[held[operand] for operand in operands])
        return [held[slot] for slot in self._outputs]

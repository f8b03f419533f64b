"""Lowered terms to a Python function, through sympy's lambdify.

Every name in the generated source is made here: arguments `x0`, constants `c0`, results `t0`,
buffers `b0`, and the operations. No name, number or other text of a user's is in it.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

import sympy

from lemmacheck.terms.tree import Term, subterms


class Arithmetic(NamedTuple):
    """What the operations and the constants of a program mean."""

    operations: Mapping[str, Callable[..., Any]]
    constant: Callable[[Term], Any]
    # The operations that take an array to write into, as their last argument.
    in_place: Collection[str] = ()


class Program(NamedTuple):
    """Called with the value of each name, then `buffers` arrays. The first takes the result."""

    run: Callable[..., Any]
    buffers: int


def _schedule(outputs: Sequence[Term], values: Collection[str]) -> list[Term]:
    """Measures come right after the value that they measure, while it is in the cache."""
    position: dict[Term, int] = {}
    for index, node in enumerate(subterms(*outputs)):
        # The floor of a variable measures it too: that is how integers are recognised.
        tests_integer = node.op == "floor" and node.args[0].op == "var"
        is_value = not node.args or (node.op in values and not tests_integer)
        position[node] = index if is_value else max(position[arg] for arg in node.args)
    return sorted((node for node in position if node.args), key=position.__getitem__)


def generate(
    outputs: Sequence[Term],
    names: Sequence[str],
    arithmetic: Arithmetic,
    arrays: Collection[str] = (),
) -> Program:
    """A program that returns the outputs. What depends on `arrays` is computed in place."""
    namespace = {f"{op}_": function for op, function in arithmetic.operations.items()}
    symbols = {Term("var", (), name): sympy.Symbol(f"x{i}") for i, name in enumerate(names)}
    arguments = list(symbols.values())
    for index, leaf in enumerate(node for node in subterms(*outputs) if not node.args):
        if not leaf.free:
            symbols[leaf], namespace[f"c{index}"] = (
                sympy.Symbol(f"c{index}"),
                arithmetic.constant(leaf),
            )

    steps = _schedule(outputs, arithmetic.in_place)
    last_use = {arg: node for node in steps for arg in node.args if arg not in outputs}
    results, buffers = _Pool("t"), _Pool("b", reserved=bool(arrays))
    assignments = []
    for node in steps:
        operands = [symbols[arg] for arg in node.args]
        for arg in node.args:
            if last_use.get(arg) is node:
                results.release(arg)
                buffers.release(arg)
        if node.op in arithmetic.in_place and not node.free.isdisjoint(arrays):
            operands.append(sympy.Symbol("b0") if node is outputs[0] else buffers.take(node))
        symbols[node] = results.take(node)
        assignments.append((symbols[node], _expression(node.op, operands)))
    function = sympy.lambdify(
        arguments + [sympy.Symbol(f"b{i}") for i in range(buffers.size)],
        tuple(symbols[output] for output in outputs),
        modules=[namespace],
        cse=lambda returned: (assignments, returned),
        docstring_limit=0,
    )
    return Program(function, buffers.size)


def _expression(op: str, operands: list[Any]) -> Any:
    if op in ("plus", "times"):
        return (sympy.Add if op == "plus" else sympy.Mul)(*operands, evaluate=False)
    return sympy.Function(f"{op}_")(*operands)


class _Pool:
    """Variables that are used again once their value is dead, which keeps memory small."""

    def __init__(self, prefix: str, reserved: bool = False) -> None:
        self.size = int(reserved)
        self._fresh = (sympy.Symbol(f"{prefix}{i}") for i in count(self.size))
        self._held: dict[Term, Any] = {}
        self._free: list[Any] = []

    def take(self, node: Term) -> Any:
        self.size += not self._free
        self._held[node] = self._free.pop() if self._free else next(self._fresh)
        return self._held[node]

    def release(self, node: Term) -> None:
        if node in self._held:
            self._free.append(self._held.pop(node))

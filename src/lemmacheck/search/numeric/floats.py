"""Plain floats, for many points at once."""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce

import numpy as np

from lemmacheck.search.numeric.arithmetic import Array
from lemmacheck.search.numeric.program import Operation
from lemmacheck.theory.table import implementations


def chained(pair: Callable[[Array, Array], Array]) -> Operation:
    return lambda *values: reduce(pair, values)


PAIRS: dict[str, Operation] = {"add": np.add, "mul": np.multiply}
PAIRS |= {"min": np.minimum, "max": np.maximum}
FLOAT_OPS: dict[str, Operation] = {
    **implementations("numpy", np),
    **{op: chained(pair) for op, pair in PAIRS.items()},
    "div": np.divide,
    "pow": np.power,
    "neg": np.negative,
    "pi": lambda: np.float64(np.pi),
    "e": lambda: np.float64(np.e),
}
TRUTHS: dict[str, Operation] = {
    **{op: getattr(operator, op) for op in ("le", "lt", "ge", "gt", "eq", "ne")},
    **{"and": chained(np.logical_and), "or": chained(np.logical_or), "not": np.logical_not},
    **{"iff": np.equal, "implies": np.less_equal, "integer": lambda x: x == np.round(x)},
    **{"true": lambda: np.True_, "false": lambda: np.False_},
}


def as_float(value: Fraction) -> Array:
    return np.float64(value if abs(value) < 10**308 else np.inf if value > 0 else -np.inf)


def pick(random: np.random.Generator, options: Array, shape: int | tuple[int, ...]) -> Array:
    """`random.choice`, whose checks take longer than a few hundred draws."""
    return np.asarray(options)[(random.random(shape) * len(options)).astype(int)]

"""The best way to cut dependent data into blocks, for a bound with a failure probability.

The letters are the usual ones of the blocking method: `n = 2*mu*b` points make `mu` pairs of blocks
of length `b`, `beta` is the mixing coefficient at distance `b`, and `delta` is free. Longer blocks
leave more of the failure probability for `delta`, and there are fewer of them.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lemmacheck.bounds.errors import UndecidedError
from lemmacheck.bounds.evaluator import Evaluator
from lemmacheck.bounds.exact import holds
from lemmacheck.kernel.calculus import derivative, smoothness
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.symbolic import to_sympy
from lemmacheck.terms.tree import ONE, TWO, ZERO, Term, call, number, substitute, var

CHOSEN = frozenset({"n", "mu", "b", "beta", "delta"})
_NAMES = ("mu", "b")
_EXHAUSTIVE = 1 << 15
_GRID = 1024
_RESOLUTION = 10**13
_LARGEST_SAMPLE = 10**300


@dataclass(frozen=True)
class Blocks:
    """The bound is `value` on the first `n = 2*mu*b` points, at the confidence that was asked."""

    n: int
    mu: int
    b: int
    beta: float
    delta: float
    value: float


def _slope_in_delta(term: Term) -> Term | None:
    """None unless the term is affine in delta as it is written."""
    if any("delta" in condition.free for condition in smoothness(term, "delta")):
        return None
    try:
        slope = derivative(term, "delta")
    except ValueError:
        return None
    return None if "delta" in slope.free or slope is ZERO else slope


def _is_identity(formula: Term) -> bool:
    """Such as `n == 2*mu*b`, which would otherwise be settled exactly at every point."""
    if formula.op != "eq" or conditions(formula):
        return False
    return bool(to_sympy(formula.args[0] - formula.args[1]) == 0)


class Blocking:
    """A bound as a function of `mu` and `b` alone: `delta` takes all that mixing leaves."""

    def __init__(
        self,
        bound: Term,
        hypotheses: Sequence[Term],
        failure: Term,
        mixing: Term,
        confidence: Term,
    ) -> None:
        slope = _slope_in_delta(failure)
        if slope is None:
            raise InputError(
                "the failure probability must be linear in delta, as in delta + mu*beta"
            )
        if not holds(call("and", call("lt", ZERO, confidence), call("lt", confidence, ONE))):
            raise InputError("the confidence must be strictly between 0 and 1, such as 0.95")
        if not holds(call("ge", substitute(mixing, {"b": TWO}), ZERO)):
            raise InputError("the mixing coefficient is negative or undefined at b = 2")
        values: Mapping[str, Term] = {"n": 2 * var("mu") * var("b"), "beta": mixing}
        spare = 1 - confidence - substitute(failure, {"delta": ZERO})
        self.mixing, self.delta = mixing, substitute(spare / slope, values)
        values = {**values, "delta": self.delta}
        self.bound = substitute(bound, values)
        needed = [call("ge", mixing, 0), call("gt", self.delta, 0)]
        needed += [substitute(hypothesis, values) for hypothesis in hypotheses]
        self.evaluator = Evaluator(self.bound, [h for h in needed if not _is_identity(h)], _NAMES)

    def _best_of(self, n: int, counts: Iterable[int]) -> tuple[float, int]:
        """For a given number of blocks, the longest that fit are the best."""
        pairs = sorted(set(counts), reverse=True)
        lengths = [n // (2 * mu) for mu in pairs]
        columns = (np.array(c, dtype=np.int64 if n < 2**63 else object) for c in (pairs, lengths))
        values = np.nan_to_num(self.evaluator.on_arrays(columns, False), nan=np.inf, posinf=np.inf)
        return float(values.min()), pairs[values.argmin()]

    def _search(self, n: int) -> tuple[float, int]:
        if n // 2 <= _EXHAUSTIVE:
            return self._best_of(n, range(1, n // 2 + 1))
        low, high, mu = 1, n // 2, 1
        while True:
            ratio = math.exp((math.log(high) - math.log(low)) / _GRID)
            grid = [min(max(int(low * ratio**i), low), high) for i in range(_GRID + 1)]
            # The bound is a sawtooth in mu, lowest where the blocks use up the sample.
            near = n // (2 * mu)
            lengths = [*range(max(1, near - 200), near + 200), *(n // (2 * x) for x in grid)]
            value, mu = self._best_of(n, [mu, *grid, *(n // (2 * b) or 1 for b in lengths)])
            if value == math.inf or high - low <= max(_GRID // 2, high // _RESOLUTION):
                return value, mu
            low, high = max(1, int(mu / ratio**3) - 2), min(n // 2, int(mu * ratio**3) + 2)

    def _describe(self, value: float, mu: int, b: int) -> Blocks:
        beta, delta = (
            float(Evaluator(term, (), _NAMES).on_arrays((mu, b), True))
            for term in (self.mixing, self.delta)
        )
        return Blocks(2 * mu * b, mu, b, beta, delta, value)

    def best(self, n: int) -> Blocks | None:
        """None if no blocks meet the hypotheses at this confidence."""
        if not 2 <= n <= _LARGEST_SAMPLE:
            raise InputError("n must be from 2 to 10^300")
        value, mu = self._search(n)
        return None if value == math.inf else self._describe(value, mu, n // (2 * mu))

    def fewest(self, target: Term) -> Blocks:
        """The smallest sample found whose best blocks reach the target."""

        def reaches(n: int) -> bool:
            value, mu = self._search(n)
            point = {"mu": number(mu), "b": number(n // (2 * mu))}
            return value < math.inf and holds(call("le", substitute(self.bound, point), target))

        low = high = 2
        while not reaches(high):
            if high == _LARGEST_SAMPLE:
                raise UndecidedError("no n up to 10^300 was found to reach the target")
            low, high = high + 1, min(high * high, _LARGEST_SAMPLE)
        while high - low > high // _RESOLUTION:
            middle = math.isqrt(low * high) if high > 4 * low else (low + high) // 2
            low, high = (low, middle) if reaches(middle) else (middle + 1, high)
        value, mu = self._search(high)
        return self._describe(value, mu, high // (2 * mu))

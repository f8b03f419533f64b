"""One model of a sketch in mpmath: 50 digits, and its own quadrature. Evidence, never proof."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import mpmath

from lemmacheck.kernel.models.folding import COMPARISONS
from lemmacheck.search.models.evaluation import slack
from lemmacheck.search.models.sketch import Sketch
from lemmacheck.search.numeric.program import Operation, Program
from lemmacheck.terms.tree import Term, operators_in
from lemmacheck.theory.table import implementations

_DIGITS = 50
_QUADRATURE_DIGITS = 20
_MAX_TERMS = 400
_MAX_ARGUMENT = 1e9


class _UnreliableError(ArithmeticError):
    pass


def _orlicz(*law: Any) -> Any:
    pairs = [(weight, value**2) for weight, value in zip(law[::2], law[1::2], strict=True)]
    u = min((mpmath.log(2 / weight) / square for weight, square in pairs if square), default=None)
    if u is None:
        return mpmath.mpf(0)
    for _ in range(14):
        terms = [(weight * mpmath.exp(u * square), square) for weight, square in pairs]
        mean = sum(term for term, _ in terms)
        u -= mpmath.log(mean / 2) * mean / sum(term * square for term, square in terms)
    return 1 / mpmath.sqrt(u)


def _exp(x: Any) -> Any:
    if x > _MAX_ARGUMENT:
        raise _UnreliableError
    return mpmath.exp(x) if x > -_MAX_ARGUMENT else mpmath.mpf(0)


_OPERATIONS: dict[str, Any] = {
    **implementations("mpmath", mpmath),
    **COMPARISONS,
    **{"abs": abs, "min": min, "max": max, "exp": _exp, "orlicz": _orlicz, "ind": mpmath.mpf},
    **{"integer": mpmath.isint, "finite": mpmath.isfinite, "pow": mpmath.power},
    "best": max,
    "pi": lambda: +mpmath.pi,
    "e": lambda: +mpmath.e,
    "oo": lambda: mpmath.inf,
    "add": lambda *values: mpmath.fsum(values),
    "mul": lambda *values: mpmath.fprod(values),
    "neg": lambda x: -x,
    "div": lambda x, y: x / y,
    "and": lambda *values: all(values),
    "or": lambda *values: any(values),
    "not": lambda holds: not holds,
    "iff": lambda a, b: a == b,
    "relative": lambda gap, size: gap / size if size else size,
    "strictly": lambda share: share,
    "off_integer": lambda x: abs(x - mpmath.nint(x)),
    "quadrature_error": lambda _: mpmath.mpf(0),
}


class _Precise(Program):
    def constant(self, term: Term) -> Any:
        exact = term.value
        return None if isinstance(exact, str) else mpmath.mpf(exact.numerator) / exact.denominator

    def step(self, term: Term) -> tuple[Operation, Iterable[Term]]:
        if term.op not in ("sum", "integral"):
            return lambda *values: _real(_OPERATIONS[term.op](*values)), term.args
        inner = _Precise(term.args[:1])

        def body(point: Any) -> Any:
            return inner({**self.values, term.name: mpmath.mpf(point)})[0]

        return lambda *limits: _ranged(term, body, *limits), term.args[1:]


def _real(value: Any) -> Any:
    if isinstance(value, mpmath.mpc):
        raise _UnreliableError
    return value


def _ranged(term: Term, body: Operation, low: Any, high: Any, *kinks: Any) -> Any:
    if term.op == "sum":
        if high - low > _MAX_TERMS:
            raise _UnreliableError
        return mpmath.fsum(map(body, range(int(low), int(high) + 1)))
    if "integral" in operators_in(term.args[0]):
        raise _UnreliableError
    inner = sorted(kink for kink in kinks if min(low, high) < kink < max(low, high))
    path = [low, *inner[:: 1 if low < high else -1], high]
    value, error = mpmath.quad(body, path, error=True, maxdegree=5)
    if not error < 1e-13 * abs(value):
        raise _UnreliableError
    return value


def fails_precisely(sketch: Sketch, values: Mapping[str, Fraction]) -> bool:
    """Whether the claim fails by more than the working precision explains."""
    if "roughly" in (ops := operators_in(sketch.claim)):
        return False
    digits = _QUADRATURE_DIGITS if "integral" in ops else _DIGITS
    used = [(name, values[name]) for name in sketch.claim.free]
    with mpmath.workdps(digits):
        at = {name: mpmath.mpf(v.numerator) / v.denominator for name, v in used}
        try:
            return bool(_Precise([slack(sketch.claim)])(at)[0] < -(10 ** (-0.55 * digits)))
        except (ArithmeticError, ValueError):
            return False

import math
import sys

import mpmath
import numpy as np
import pytest

from lemmacheck import HypothesisError, bound
from lemmacheck.bounds import evaluator
from lemmacheck.bounds.arithmetic import BLOCK
from lemmacheck.bounds.lanes import WIDTH
from lemmacheck.bounds.lowering import constant
from lemmacheck.bounds.native import compile_loop
from lemmacheck.terms.tree import Term, var

RANDOM = np.random.default_rng(0)
SMALL = RANDOM.choice([-1, 1], 500) * 10 ** RANDOM.uniform(-17, 0, 500)
POSITIVE = [*(10 ** RANDOM.uniform(-307, 308, 500)), *RANDOM.uniform(0.5, 2, 500), *(1 + SMALL / 2)]
POSITIVE += [sys.float_info.min, sys.float_info.max, 1, math.sqrt(0.5), math.sqrt(2)]
EXPONENTS = [*RANDOM.uniform(-700, 700, 500), *RANDOM.uniform(-2, 2, 1000), *SMALL, 700, -700, 0]


def applied(op, x):
    """None if the loop declines."""
    loop = compile_loop(Term(op, (var("x"),)), constant(0), ["x"], {"x": np.float64})
    out = np.empty(len(x))
    return out if loop.fills(out, [np.array(x)]) else None


@pytest.mark.parametrize(
    ("op", "exact", "points"),
    [
        ("log", mpmath.log, POSITIVE),
        ("log2", lambda x: mpmath.log(x, 2), POSITIVE),
        ("log1p", mpmath.log1p, [*POSITIVE, *SMALL, 2**-53 - 1]),
        ("exp", mpmath.exp, EXPONENTS),
        ("expm1", mpmath.expm1, EXPONENTS),
    ],
)
def test_series_are_as_accurate_as_the_error_estimate_assumes(op, exact, points):
    with mpmath.workdps(40):
        for x, value in zip(points, applied(op, points), strict=True):
            expected = exact(mpmath.mpf(x))
            assert abs(value - expected) <= 5 * 2**-53 * abs(expected), x


@pytest.mark.parametrize(
    ("op", "x"),
    [
        *[("log", x) for x in (0, -1, 5e-324, math.inf, math.nan)],
        *[("exp", 710), ("exp", -746), ("log1p", -1), ("sqrt", -1)],
        *[("square", 1e200), ("square", 1e-160), ("abs", math.inf)],
    ],
)
def test_one_lane_out_of_range_stops_the_loop(op, x):
    assert applied(op, [2.0] * WIDTH + [3.0]) is not None
    assert applied(op, [2.0] * WIDTH + [x]) is None


def test_the_loop_writes_its_points_and_no_others():
    total = Term("add", (var("x"), var("y")))
    loop = compile_loop(total, constant(0), ["x", "y"], {"x": np.float64})
    for size in (WIDTH - 1, WIDTH, WIDTH + 1, 3 * WIDTH - 1):
        room = np.zeros(size + 2)
        filled = loop.fills(room[1:-1], [np.arange(2.0 * size)[::2], 0.5])
        assert filled == (size >= WIDTH)
        assert list(room) == [0, *(filled * (2 * np.arange(size) + 0.5)), 0]


def test_large_arrays_are_compiled_and_still_checked(monkeypatch):
    m = np.arange(2.0, evaluator.COMPILE_FROM + 2)
    claim = "sqrt(log(m/delta)/m)", ["m in Z", "0 < delta < 1"]
    with monkeypatch.context() as patch:
        patch.setitem(BLOCK.operations, "log", None)  # numpy must not be needed
        values = bound(*claim)(m=m, delta=0.1)
    np.testing.assert_allclose(values, np.sqrt(np.log(10 * m) / m), rtol=1e-14)
    m[777_777] = 2.5
    with pytest.raises(HypothesisError, match=r"m in Z fails at m = 2.5 \(index 777777\)"):
        bound(*claim)(m=m, delta=0.1)


@pytest.mark.parametrize("sign", [1, -1])
def test_one_bound_takes_integers_of_any_type_and_rounds_none(monkeypatch, sign):
    monkeypatch.setattr(evaluator, "COMPILE_FROM", 0)
    function = bound("(m - n)*x", ["m != n"])
    for kind in ("i8", "i4", "u8", ">i8", "f8", "i8"):
        n = np.arange(1, 3 * WIDTH).astype(kind)
        assert list(function(m=(n + 3).astype(kind), n=n, x=0.5)) == [1.5] * len(n)
    for kind in ("i8", ">i8", "u8")[: 2 + (sign > 0)]:
        n = np.arange(1, 3 * WIDTH) * sign
        n[40] = 2**53 * sign
        m = n + 3 * sign
        assert list(function(m=m.astype(kind), n=n.astype(kind), x=0.5)) == [1.5 * sign] * len(n)


@pytest.mark.parametrize("formula", ["log(x)", "sin(x)"])
def test_numpy_stands_in_for_a_missing_compiler_or_operation(monkeypatch, formula):
    monkeypatch.setattr(evaluator, "COMPILE_FROM", 0)
    if formula == "log(x)":
        monkeypatch.setitem(sys.modules, "llvmlite.binding", None)
    x = np.linspace(2, 3, 100)
    assert bound(formula)(x=x) == pytest.approx(getattr(np, formula[:3])(x), rel=1e-14)

import inspect
import math
import pickle
import random
import re
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

from lemmacheck import HypothesisError, InputError, bound
from lemmacheck.bounds import careful, evaluator, lanes


def compiled(f, **point):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(evaluator, "COMPILE_FROM", 0)
        return f(**{name: [value] * lanes.WIDTH for name, value in point.items()})[-1]


def every_way(f, **point):
    """One point alone, in a block of its own, beside a point that spoils that, and compiled."""
    first = next(iter(point))
    arrays = {name: [value, value] for name, value in point.items()}
    spoilt = arrays | {first: [math.nan, point[first]]}
    return [f(**point), f(**arrays)[1], f(**spoilt)[1], compiled(f, **point)]


@pytest.mark.parametrize(
    ("formula", "point", "expected"),
    [
        ("1/(exp(t) - 1)", {"t": 1e-20}, 1e20),
        ("1e100/(exp(t) - 1)", {"t": 800}, 3.667874584177687e-248),
        ("1/(exp(t) - 1)", {"t": 1e9}, 0),
        ("1/(exp(t) - 1 - t)", {"t": 1e-100}, 2e200),
        ("log(1 + x)/x", {"x": 1e-30}, 1),
        ("(1 + 1/m)^m", {"m": 1e300}, math.e),
        ("sqrt(m + 1) - sqrt(m)", {"m": 1e30}, 5e-16),
        ("log(c*m^2)/m", {"m": 1e300, "c": 1}, 600 * math.log(10) / 1e300),
        ("log(2/delta)", {"delta": 5e-324}, 1075 * math.log(2)),
        ("x*y/z", {"x": 1e-200, "y": 1e-200, "z": 1e-300}, 1e-100),
        ("log(exp(a) + exp(b))", {"a": 1e6, "b": 1e6}, 1e6 + math.log(2)),
        ("n*p*m", {"n": 10**9, "p": 10**9, "m": 10**9}, 1e27),
        ("m - n", {"m": 2**62 + 1, "n": 2**62}, 1),
        ("m - n", {"m": 10**40 + 1, "n": 10**40}, 1),
        ("log(m)", {"m": 10**400}, 400 * math.log(10)),
        ("log(1/delta)", {"delta": "1e-400"}, 400 * math.log(10)),
        ("m*10^400/10^399", {"m": 2}, 20),
        ("m^-2", {"m": 4}, 1 / 16),
        ("x^y", {"x": -2, "y": 3}, -8),
        ("x^y", {"x": 0, "y": 0}, 1),
        ("ceil(log(m)/log(5))", {"m": 125}, 3),
        ("floor(10*x)", {"x": Fraction(3, 10)}, 3),
        ("floor(10*x)", {"x": 0.3}, 2),
        ("1/(1 - delta)", {"delta": Decimal("0.99999999999999999999")}, 1e20),
        ("log(x*y) - log(x) - log(y)", {"x": 3, "y": 7}, 0),
        ("1 - cos(x)", {"x": 1e-9}, 5e-19),
        ("-exp(x)", {"x": 1e5}, -math.inf),
        ("x", {"x": mpmath.mpf(2) ** -80}, 2.0**-80),
    ],
)
def test_where_doubles_go_wrong(formula, point, expected):
    values = every_way(bound(formula, outside="nan"), **point)
    assert values == pytest.approx([expected] * 4, rel=1e-12, abs=0)


def random_formula(rng, depth):
    """The text, and the same formula for mpmath."""
    if depth == 0:
        leaf = rng.choice(["x", "y", "x", "y", "1", "2", "3"])
        return leaf, lambda point: mpmath.mpf(point.get(leaf, leaf))
    (a, f), (b, g) = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    if rng.random() < 0.45:
        name = rng.choice(["sqrt", "exp", "log", "log", "sin", "cos", "tan", "atan", "tanh"])
        name = rng.choice([name] * 4 + ["floor", "ceil", "sinh", "cosh"])

        def applied(point):
            if name not in ("sqrt", "log") and abs(f(point)) > 1e40:
                raise OverflowError
            return real(getattr(mpmath, name)(f(point)))

        return f"{name}({a})", applied
    op = rng.choice("++--**//^<")
    if op == "<":
        return f"min({a}, {b})", lambda point: min(f(point), g(point))
    if op == "^":
        power = rng.choice([2, 3, -1, -2, 0.5, 1.5, -0.25])
        return f"({a})^({power})", lambda point: real(f(point) ** power)
    function = {"+": mpmath.fadd, "-": mpmath.fsub, "*": mpmath.fmul, "/": mpmath.fdiv}[op]
    return f"(({a}) {op} ({b}))", lambda point: function(f(point), g(point))


def real(value):
    if isinstance(value, mpmath.mpc) or not mpmath.isfinite(value):
        raise ZeroDivisionError
    return value


def reference(function, point):
    """None where mpmath itself is in doubt."""
    values = []
    for digits in (700, 1000):
        with mpmath.workdps(digits):
            try:
                values.append(function(point))
            except (ZeroDivisionError, OverflowError):
                return None
    first, second = values
    return second if 1e-307 < abs(second) < 1e308 and abs(first / second - 1) < 1e-20 else None


@pytest.mark.parametrize("seed", range(4))
def test_random_formulas_agree_with_mpmath(seed):
    rng, compared = random.Random(seed), 0
    for _ in range(15):
        text, function = random_formula(rng, 3)
        f = bound(text, ["x > -1e308", "y > -1e308"], outside="nan")
        for _ in range(6):
            x = rng.choice([1, 1, -1]) * 10 ** (rng.uniform(-1, 1) * rng.choice([1e-6, 1, 9, 300]))
            point = {"x": x, "y": rng.choice([x * (1 + 1e-9), 1 / x, rng.uniform(0, 9)])}
            if (expected := reference(function, point)) is not None:
                compared += 1
                wanted = pytest.approx([float(expected)] * 4, rel=1e-12, abs=0)
                assert every_way(f, **point) == wanted, (text, point)
    assert compared > 30


@pytest.mark.parametrize("compile_from", [0, math.inf])
def test_arrays_of_any_layout_and_type_broadcast(monkeypatch, compile_from):
    monkeypatch.setattr(evaluator, "COMPILE_FROM", compile_from)
    monkeypatch.setattr(evaluator, "BLOCK_SIZE", 64)
    a = np.arange(1, 36, dtype=np.int8).reshape(7, 5).T[:, :, None]
    b = np.linspace(1, 2, 46, dtype=np.float32)[::-2]
    c = np.arange(1, 6, dtype=">f8")[:, None, None]
    kept = c.copy()
    result = bound("a*a*a/b + sqrt(c)*d")(a=a, b=b, c=c, d=np.array([3]))
    assert result.shape == (5, 7, 23)
    assert result == pytest.approx(a.astype(float) ** 3 / b + np.sqrt(c) * 3, rel=1e-14)
    assert (c == kept).all()


def test_shapes_of_results():
    f = bound("x")
    x = np.ones(3)
    assert type(f(x=np.array(2))) is type(f(x=np.float32(2))) is float
    assert f(x=[2]).shape == (1,)
    assert f(x=np.empty((0, 2))).shape == (0, 2)
    assert list(bound("x", "y > 0")(x=2, y=x)) == [2, 2, 2]
    assert not np.shares_memory(f(x=x), x)
    assert bound("sqrt(4)")() == 2


def test_ordinary_grids_need_no_exact_arithmetic(monkeypatch):
    monkeypatch.setattr(careful.Points, "each_distinct", None)
    t = np.geomspace(1e-300, 1e300, 2001)
    values = bound("1/(exp(t) - 1)", "t > 0")(t=t)
    assert values[0] == pytest.approx(1e300) and values[-1] == 0
    values = bound("sqrt(log(t*t)/t) + 2*exp(-t)", outside="nan")(t=1.5 * t)
    assert np.array_equal(np.isnan(values), 1.5 * t < 1)
    n = np.arange(9, 99)
    assert list(bound("floor(n/3)", "k <= n - 1")(n=n, k=n - 1)) == list(n // 3)


def test_mpmath_mode():
    f = bound("log(1 + x)/x")
    with mpmath.workdps(220):
        expected = 10 * mpmath.log(mpmath.mpf(11) / 10)
        assert abs(f.mp(x="0.1") - expected) < mpmath.mpf(10) ** -218
        assert abs(f.mp(x=0.1) - expected) > 1e-20
    values = f.mp(200, x=[Fraction(1, 10), 10**500])
    with mpmath.workdps(220):
        assert abs(values[0] - expected) < mpmath.mpf(10) ** -199
        assert values[1] * mpmath.mpf(10) ** 500 == pytest.approx(500 * math.log(10))
    assert mpmath.isnan(bound("log(x)", outside="nan").mp(x=-1))
    with pytest.raises(HypothesisError):
        f.mp(x=0)


@pytest.mark.parametrize(
    ("hypothesis", "inside", "outside"),
    [
        ("x >= 5000", 5000, 4999.999),
        ("x > 0", 5e-324, 0),
        ("x < 1", 1 - 2**-53, 1),
        ("x <= 0.1", 0.1, 0.10000000000000002),
        ("x <= 1", 1, "1 + 1e-30"),
        ("x >= e", math.e, 2.718281828),
        ("x >= e", "e", "e - 1e-30"),
        ("x in Z", 1e300, 2.5),
        ("x in Z", 10**30, Fraction(10**30 + 1, 10)),
        ("x/2 in Z", 2**60, 2**60 + 1),
        ("x <= 2^60", 2**60, 2**60 + 1),
        ("x >= 10^17 + 1", 10**17 + 1, 10**17),
        ("10*x <= 1", 0.1, 0.11),
        ("x^2 >= 20", 5, 4),
        ("x^2 == 4", -2, 2.0000001),
        ("x != 3", 3.1, 3),
        ("log(x) <= 1", 2, -1),
        ("exp(-x) > 0 and x > 1", 1e6, 1),
        ("x < 0 or x > 2", 3, 1),
        ("x > 0 implies log(x) > 1", -1, 2),
        ("not (x > 0 and x < 2)", 2, 1),
    ],
)
def test_hypotheses(hypothesis, inside, outside):
    strict, lenient = bound("2*x", hypothesis), bound("2*x", hypothesis, outside="nan")
    assert strict(x=[inside] * 2)[0] == strict(x=inside) == bound("2*x")(x=inside)
    for x in (outside, [outside] * 2, [inside, outside]):
        with pytest.raises(HypothesisError, match="the hypothesis"):
            strict(x=x)
    assert list(np.isnan(lenient(x=[inside, outside]))) == [False, True]
    assert [np.isnan(compiled(lenient, x=x)) for x in (inside, outside)] == [False, True]


def test_the_first_point_outside_is_named(monkeypatch):
    monkeypatch.setattr(evaluator, "BLOCK_SIZE", 16)
    k, p = np.ones((20, 30)), np.full(30, 5.0)
    k[7, 3], k[7, 4], k[15, 0] = 9, 0, 0
    with pytest.raises(HypothesisError, match=r"k < p fails at k = 9.0, p = 5.0 \(index 7, 3\)"):
        bound("k/p", ["k >= 1", "k < p"])(k=k, p=p)


@pytest.mark.parametrize(
    ("formula", "x"),
    [
        *[(text, 0) for text in ("1/(1/x)", "x/x", "exp(log(x))", "atan(1/x)", "0*log(x)")],
        *[(text, -1) for text in ("sqrt(x)^2", "sqrt(x)^0", "x^(1/3)", "max(1, sqrt(x))")],
        *[(text, x) for text in ("1/x", "x", "min(x, 1)") for x in (math.inf, math.nan)],
        ("1/(x/3*3 - x)", 1.7),
        ("x + 1/0", 1),
    ],
)
def test_no_real_value(formula, x):
    assert np.isnan(every_way(bound(formula, outside="nan"), x=x)).all()
    with pytest.raises(HypothesisError, match=r"no real value|finite"):
        bound(formula)(x=x)


def test_sympy_assumptions_are_hypotheses():
    m = sympy.Symbol("m", positive=True, integer=True)
    f = bound(1 / sympy.sqrt(m))
    assert f(m=sympy.Integer(4)) == 0.5
    with pytest.raises(HypothesisError, match="m in Z"):
        f(m=4.5)


def test_names_never_become_code():
    names = ["lambda", "self", "__import__", "x0", "c0", "b0", "t0", "add_", "numpy", "print"]
    f = bound(" + ".join(f"{i + 1}*{name}" for i, name in enumerate(names)))
    point = dict.fromkeys(names, 1)
    assert f(**point) == f(**{name: [1, 1] for name in names})[0] == 55
    source = inspect.getsource(f._evaluator(tuple(names))._scalar_program)
    words = set(re.findall(r"\w+", source)) - {"def", "_lambdifygenerated", "return"}
    assert all(re.fullmatch(r"[xct]\d+|[a-z_]+_", word) for word in words)
    assert pickle.loads(pickle.dumps(f))(**point) == 55
    assert bound("2*lambda")(lambda_=3) == 6


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bound("x/m")(x=1), "needs a value for m"),
        (lambda: bound("delta")(detla=1), "did you mean delta"),
        (lambda: bound("lambda")(**{"lambda": 1, "lambda_": 2}), "twice"),
        (lambda: bound("x*y")(x=[1, 2], y=[1, 2, 3]), r"x \(2,\), y \(3,\)"),
        (lambda: bound("x")(x=1j), "real numbers"),
        (lambda: bound("x")(x=None), "the value of x"),
        (lambda: bound("x")(x="y + 1"), "not a number"),
        (lambda: bound("x")(x="log(0)"), "no real value"),
        (lambda: bound("x")(x=[[1], [1, 2]]), "different lengths"),
        (lambda: bound("sqrt(sin(exp(x)))")(x=1e9), "cannot tell"),
        (lambda: bound("x").mp(0, x=1), "digits"),
        (lambda: bound("x <= 1"), "not the relation"),
        (lambda: bound("sum(i, i, 1, n)"), "plain numbers"),
        (lambda: bound("x", outside="skip"), "outside"),
        (lambda: bound("open('f')"), "column"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()

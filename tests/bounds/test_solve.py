import math
import random

import mpmath
import numpy as np
import pytest

from lemmacheck import HypothesisError, InputError, UndecidedError, bound

PATIENT = 300


@pytest.mark.parametrize(
    ("formula", "assume", "target", "least"),
    [
        ("1/sqrt(m)", [], 0.1, 100),
        ("1/m", [], 0.001, 1000),
        ("3/m", [], 0.3, 10),
        ("sqrt(log(2/0.05)/(2*m))", [], 0.01, 18445),
        ("1/sqrt(m)", [], "1e-150", 10**300),
        ("1/(m - 1)", [], "1e-40", 10**40 + 1),
        ("1/m", ["m >= 5000"], 0.1, 5000),
        ("1/m", ["m/7 in Z"], 0.01, 105),
        ("log(m)/m", [], 0.01, 1),
        ("log(m)/m", ["m >= 2"], 0.01, 648),
        ("sqrt(m - 50)", [], 1, 50),
        ("abs(m - 10^30 - 1/3)", [], 0.4, 10**30),
        ("min(1/sqrt(m), abs(m - 777))", [], 1e-4, 777),
        ("10^12/m + m/10^12", [], 2, 10**12),
        ("1/floor(m/1000)", [], 0.001, 10**6),
        ("2*exp(-m/50)", [], "1e-1000", 115164),
        ("1 + sin(m/3)", [], 1e-4, 33),
        ("(m + 1)/m", [], "1 + 1e-30", 10**30),
        ("1/m", ["m <= 9"], 0.1, None),
        ("1/m", [], 0, None),
        ("1/10 + 1/sqrt(m)", [], 0.1, None),
        ("10^12/m + m/10^12", [], "2 - 1e-40", None),
        ("abs(m - 10^30 - 1/2)", [], 0.4, None),
        ("log(m)/m", ["m >= 2"], 0, None),
        ("m/log(m + 1)", [], 1, None),
    ],
    ids=lambda value: str(value)[:24],
)
def test_least_integer(formula, assume, target, least):
    assert bound(formula, assume).solve("m", target, timeout=PATIENT) == least


def test_an_answer_beyond_doubles():
    with mpmath.workdps(500):
        expected = int(mpmath.ceil(mpmath.exp(1000)))
    assert bound("1/log(m)").solve("m", target=0.001, timeout=PATIENT) == expected


def test_against_trying_every_integer():
    rng, m = random.Random(0), np.arange(1, 5000)
    f = bound("a*log(m)^2/m + 5/m + c*sin(m/d) + m/4000", "m < 5000")
    answers = set()
    for _ in range(12):
        point = {"a": rng.randint(1, 30), "c": rng.random(), "d": rng.randint(1, 200)}
        values, target = f(m=m, **point), rng.uniform(-0.3, 1)
        expected = next(iter(m[values <= target]), None)
        assert f.solve("m", target, timeout=PATIENT, **point) == expected
        answers.add(expected)
    assert None in answers and len(answers) > 5


def test_what_cannot_be_settled_is_not_called_none():
    with pytest.raises(UndecidedError, match="cannot tell"):
        bound("1/log(log(m + 2))").solve("m", 0.001, timeout=1)


def test_bad_questions():
    f = bound("x/m", "x > 0")
    with pytest.raises(HypothesisError, match="x > 0"):
        f.solve("m", 1, x=-1)
    with pytest.raises(InputError, match="give it no value"):
        f.solve("m", 1, x=1, m=1)
    with pytest.raises(InputError, match="does not depend on y"):
        bound("x/m", "y > 0").solve("y", 1, x=1, m=1)
    with pytest.raises(InputError, match="one number"):
        f.solve("m", 1, x=[1, 2])
    with pytest.raises(InputError, match="the target"):
        f.solve("m", math.nan, x=1)

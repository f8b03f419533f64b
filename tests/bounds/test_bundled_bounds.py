import math
import random
import warnings

import mpmath
import numpy as np
import pytest
import sympy

import lemmacheck
from lemmacheck import BoundWarning, HypothesisError, bound
from lemmacheck.derivation.result import FAULTS
from lemmacheck.terms.symbolic import to_sympy

pytestmark = pytest.mark.filterwarnings("ignore::lemmacheck.BoundWarning")
IDS = [entry.id for entry in lemmacheck.catalogue() if entry.kind == "bound"]
SETTING = {"n": 64, "p": 128, "x": 3, "m": 10**7}


def random_value(rng, name):
    if name in ("m", "mu", "n"):
        return int(10 ** rng.uniform(0.5, rng.choice([1, 5, 9, 18, 300])))
    if name in ("p", "k", "K", "N", "b"):
        return int(10 ** rng.uniform(0, 0.7 if name == "k" else rng.choice([1, 4])))
    if name in ("delta", "beta"):
        return rng.choice([10 ** -rng.uniform(0, 300), 1 - 10 ** -rng.uniform(0, 15), 0.05])
    return 10 ** rng.uniform(-1, 3)


@pytest.mark.parametrize("id", IDS)
def test_agrees_with_mpmath(id):
    f, rng = bound(id, outside="nan"), random.Random(id)
    symbols = sympy.symbols(f.names, real=True)
    reference = sympy.lambdify(symbols, to_sympy(f.expression), "mpmath", dummify=True)
    points = [{name: random_value(rng, name) for name in f.names} for _ in range(150)]
    values = f(**{name: [point[name] for point in points] for name in f.names})
    normal = np.flatnonzero((abs(values) > 1e-307) & np.isfinite(values))
    assert len(normal) >= 5
    for index in normal[:8]:
        with mpmath.workdps(400):
            expected = float(reference(*map(mpmath.mpf, points[index].values())))
        assert [values[index], f(**points[index])] == pytest.approx(
            [expected] * 2, rel=1e-12, abs=0
        )


def test_the_bounds_are_those_of_the_paper():
    slow = math.sqrt(64 * 128 * math.log(8 * 10**3.5) / 2e7) + math.sqrt(3 / 2e7) + 2 / 10**3.5
    fast = 9 * (64 * 128 * math.log(8e7) + 3) / 1e7
    assert bound("dictionary.theorem7")(lambda_=2, **SETTING) == pytest.approx(slow)
    assert bound("dictionary.theorem8")(lambda_=2, **SETTING) == pytest.approx(fast)
    probability = 1 / math.expm1(1 / (1e7 * math.log(10**7)) ** 2 * (10**7 - 2))
    assert bound("dictionary.theorem5")(n=10**7, p=10**7, k=10**6) == pytest.approx(probability)


def test_the_statements_hypotheses_are_enforced():
    fast = bound("dictionary.theorem8")
    with pytest.raises(HypothesisError, match="m >= 5000 fails at m = 4999"):
        fast(lambda_=2, **SETTING | {"m": 4999})
    least = fast.solve("m", 0.01, lambda_=2, n=64, p=128, x=3)
    before, at = fast(lambda_=2, **SETTING | {"m": [least - 1, least]})
    assert before > 0.01 >= at


@pytest.mark.parametrize(
    "id", ["mixing.theorem1", "mixing.theorem1.repaired", "mixing.theorem1.sharp"]
)
def test_blocks_for_the_mixing_theorem(id):
    f = bound(id)
    model = {name: 1 for name in ("K", "M", "c", "gamma") if name in f.names}
    quick, slow = (
        f.blocks(n=10**6, mixing=mixing, confidence=0.9, **model) for mixing in ("2^-b", "b^-2")
    )
    assert 1 < quick.b < slow.b and quick.value < slow.value
    assert f(mu=slow.mu, delta=slow.delta, **model) == pytest.approx(slow.value)


def test_warnings_match_a_real_check(bundled_results):
    for id in IDS:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", BoundWarning)
            bound(id)
        said = " ".join(str(warning.message) for warning in caught)
        verdict = bundled_results[id].verdict
        assert ("has a gap" in said) == (verdict == "gap"), id
        assert ("is refuted" in said) == (verdict in ("refuted", "undefined")), id
        if said:
            repair = said.rpartition("; use ")[2]
            assert bundled_results[repair].verdict not in FAULTS, id


def test_a_users_statement_inherits_a_fault():
    paper = lemmacheck.Paper("own")
    wrong = paper.lemma("1", claim="x <= 1/m", erratum=lemmacheck.Erratum("false statement"))
    resting = paper.theorem("2", claim="x <= 1/m", bound="1/m", proof=lemmacheck.use(wrong))
    with pytest.warns(BoundWarning, match=r"has a gap, as it rests on own\.lemma1"):
        assert bound(resting)(m=4) == 0.25

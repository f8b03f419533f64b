import math

import numpy as np
import pytest

from lemmacheck import InputError, bound

MIXING = {"exp(-b/10)": lambda b: np.exp(-b / 10), "2*b^-3": lambda b: 2 * b**-3.0}


@pytest.fixture(scope="module")
def blocked():
    return bound(
        "(K + sqrt(log(1/delta)))/sqrt(mu)",
        ["0 < delta < 1", "mu in Z", "n == 2*mu*b", "K > 0"],
        failure="2*delta + 4*mu*beta",
    )


def best_by_trying_all(n, beta):
    mu = np.arange(1, n // 2 + 1)
    delta = (0.05 - 4 * mu * beta(n // (2 * mu))) / 2
    mu, delta = mu[delta > 0], delta[delta > 0]
    return ((3 + np.sqrt(-np.log(delta))) / np.sqrt(mu)).min(initial=math.inf)


@pytest.mark.parametrize("mixing", MIXING)
@pytest.mark.parametrize("n", [1001, 777_777, 3_000_000])
def test_best_blocks(blocked, mixing, n):
    found = blocked.blocks(n=n, mixing=mixing, confidence=0.95, K=3)
    assert found.value == pytest.approx(best_by_trying_all(n, MIXING[mixing]), rel=1e-11)
    assert found.n == 2 * found.mu * found.b <= n
    assert found.beta == pytest.approx(MIXING[mixing](found.b))
    assert 2 * found.delta + 4 * found.mu * found.beta == pytest.approx(0.05)


def test_independent_data_need_no_blocks(blocked):
    found = blocked.blocks(n=10**20, mixing=0, confidence=0.95, K=3)
    assert (found.b, found.mu, found.delta) == (1, 5 * 10**19, 0.025)


def test_too_few_points(blocked):
    assert blocked.blocks(n=40, mixing="exp(-b/10)", confidence=0.95, K=3) is None


def test_fewest_points(blocked):
    found = blocked.blocks(target=0.5, mixing="exp(-b/tau)", tau=10, confidence=0.95, K=3)
    beta = MIXING["exp(-b/10)"]
    assert best_by_trying_all(found.n, beta) <= 0.5 < best_by_trying_all(found.n - 1, beta)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"confidence": 95}, "between 0 and 1"),
        ({"n": 10.5}, "integer"),
        ({"delta": 0.1}, "cannot be set"),
        ({"mixing": "exp(-k)"}, "needs a value for k"),
        ({"mixing": "-1/b"}, "negative"),
        ({"target": 1}, "either"),
        ({"K": -1}, "K > 0"),
    ],
)
def test_bad_input(blocked, changes, message):
    with pytest.raises(InputError, match=message):
        blocked.blocks(**{"n": 100, "mixing": "b^-2", "confidence": 0.9, "K": 1} | changes)


@pytest.mark.parametrize("failure", [None, "delta^2 + beta", "abs(delta) + beta"])
def test_needs_a_failure_probability_linear_in_delta(failure):
    with pytest.raises(InputError, match="failure probability"):
        bound("1/mu", failure=failure).blocks(n=100, mixing="b^-2", confidence=0.9)

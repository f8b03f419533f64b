from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import nnls

from lemmacheck.bounds.dictionaries import babel, representation_error
from lemmacheck.terms.errors import InputError


def awkward_dictionaries():
    random = np.random.default_rng(1)
    for n, p in [(1, 3), (2, 6), (4, 7), (6, 4)]:
        plain = random.normal(size=(n, p))
        yield plain
        yield np.hstack([plain, plain[:, :1], -2 * plain[:, 1:2], np.zeros((n, 1))])
        yield random.integers(-1, 2, size=(n, p)).astype(float)


@pytest.mark.parametrize("atoms", list(awkward_dictionaries()))
def test_babel_is_its_definition(atoms):
    p = atoms.shape[1]
    for k in range(p):
        expected = max(
            sum(abs(atoms[:, i] @ atoms[:, j]) for j in others)
            for i in range(p)
            for others in combinations(set(range(p)) - {i}, k)
        )
        assert babel(atoms, k) == pytest.approx(expected, abs=1e-12)


def test_babel_leaves_out_the_diagonal_in_every_batch():
    angles = np.arange(2000) * np.pi / 2000
    atoms = np.array([np.cos(angles), np.sin(angles)])
    assert babel(atoms, 1) == pytest.approx(np.cos(np.pi / 2000), abs=1e-12)


@pytest.mark.parametrize("atoms", list(awkward_dictionaries()))
def test_sparse_error_is_the_best_least_squares_fit(atoms):
    signals = np.random.default_rng(2).normal(size=(len(atoms), 5))
    for k in (1, 2, 3):
        parts = [atoms[:, support] for support in combinations(range(atoms.shape[1]), k)]
        fits = [part @ np.linalg.lstsq(part, signals, rcond=1e-12)[0] for part in parts]
        expected = np.linalg.norm(np.array(fits) - signals, axis=1).min(axis=0)
        assert representation_error(atoms, signals, k=k) == pytest.approx(expected, abs=1e-10)
        assert (representation_error(atoms, signals, k=k, greedy=True) >= expected - 1e-10).all()


@pytest.mark.parametrize("atoms", list(awkward_dictionaries()))
@pytest.mark.parametrize("radius", [0, 0.3, 1, 50])
def test_l1_error_agrees_with_nonnegative_least_squares(atoms, radius):
    for x in np.random.default_rng(3).normal(size=(8, len(atoms))):
        points = radius * np.hstack([atoms, -atoms]) - x[:, None]
        weights = nnls(np.vstack([points, np.ones(points.shape[1])]), np.append(0 * x, 1))[0]
        expected = np.linalg.norm(points @ weights) / weights.sum()
        assert representation_error(atoms, x, lambda_=radius) == pytest.approx(expected, abs=1e-9)


def test_errors_in_an_orthonormal_basis():
    x = [3, 4, 12]
    assert representation_error(np.eye(3), x, k=0) == 13
    assert representation_error(np.eye(3), x, k=1, greedy=True) == pytest.approx(5)
    assert representation_error(np.eye(3), x, k=1, lambda_=2) == pytest.approx(125**0.5)
    assert representation_error(np.diag([1, 1e-200, 1]), x, k=2) == pytest.approx(3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: babel(np.eye(3), 3), "below the number of atoms"),
        (lambda: babel(np.eye(3), 1.5), "integer"),
        (lambda: babel([1, 2], 1), "matrix"),
        (lambda: babel(1j * np.eye(2), 1), "real numbers"),
        (lambda: babel([[np.nan, 1]], 1), "NaN"),
        (lambda: representation_error(np.eye(3), np.ones((5, 3)), k=1), "transpose"),
        (lambda: representation_error(np.eye(3), np.ones(3)), "give k"),
        (lambda: representation_error(np.eye(3), np.ones(3), lambda_=-1), "at least 0"),
        (lambda: representation_error(np.eye(90), np.ones(90), k=9), "greedy=True"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()

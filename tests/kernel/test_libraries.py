"""What the kernel takes from z3 and FLINT. CI runs this under their oldest allowed versions too."""

import math
import random
from itertools import combinations

import pytest
from flint import fmpq

from lemmacheck.kernel import judge, normal, polynomials, solver
from lemmacheck.kernel.proof import Proof, RejectedError
from lemmacheck.syntax.reading import read_problem

ENGINES = ["smt", *(f"nlsat{seed}" for seed in range(6))]
# At x = 1/2 these hold. With its variables shuffled, z3 4.13 finds that they give x >= 1.
GIVEN = "x != 1 - m^2, p^2 - 1 == x, r^2 == 2, x > 0, m > 0, r >= p"


def by_z3(claim, given, engine):
    proof = Proof("z3", ((), True, False, 9, engine, 20_000))
    return judge.judge_proof(read_problem(claim, given), proof)


@pytest.mark.parametrize("engine", ENGINES)
def test_no_engine_proves_the_false_claim(engine):
    with pytest.raises(RejectedError):
        by_z3("x >= 1", GIVEN, engine)


def test_its_true_neighbour_is_proved():
    assert by_z3("x <= 1", f"{GIVEN}, p > 0", "nlsat1").verdict == "proved"


def test_a_factor_with_fractions_is_not_rounded(monkeypatch):
    problem = read_problem("n*(n + 1)/2 > 0", "n in Z")
    context = normal.Context.of(problem.assume, problem.claim)
    halves = context.value(problem.claim.args[0]).top
    assert any(c.denominator > 1 for _, c in polynomials.monomials(halves))
    monkeypatch.setattr(context.signs, "unsigned_part", lambda _: (normal.POSITIVE, [(halves, 1)]))
    with pytest.raises(RejectedError, match="fractions"):
        context.formula(problem.claim)


def test_the_factors_found_without_flint_are_those_of_flint():
    draw, ring = random.Random(5), polynomials.Ring(4).context

    def some_term(size):
        return math.prod(draw.choices(ring.gens(), k=draw.randint(0, 3)), start=ring.constant(size))

    def some_sum():
        sizes = (fmpq(draw.randint(-6, 6), draw.randint(1, 4)) for _ in range(draw.randint(1, 3)))
        return sum(map(some_term, sizes))

    for _ in range(1500):
        polynomial = math.prod(some_sum() for _ in range(draw.randint(1, 2)))
        constant, found = polynomial.factor()
        expected = polynomials.fraction(constant), sorted(found, key=lambda pair: str(pair[0]))
        assert polynomials.factors(polynomial) == expected


def test_a_call_past_its_time_is_interrupted_and_the_next_is_not(monkeypatch):
    pigeons = [[f"p{bird}_{hole}" for hole in range(30)] for bird in range(31)]
    lines = [f"(declare-const {name} Bool)" for row in pigeons for name in row]
    lines += [f"(assert (or {' '.join(row)}))" for row in pigeons]
    pairs = (pair for hole in zip(*pigeons, strict=True) for pair in combinations(hole, 2))
    lines += [f"(assert (not (and {one} {other})))" for one, other in pairs]
    session = solver.Session()
    with monkeypatch.context() as hurried:
        hurried.setattr(solver, "_LEAST_MILLISECONDS", 0)
        hurried.setitem(solver._LEAST_STEPS_A_MILLISECOND, "smt", 10**12)
        assert session.ask("\n".join(lines), "smt", 4 * 10**9) == ("unknown", {}, 0, True)
    assert session.ask("(assert false)", "smt", 10**6).status == "unsat"
    assert session.ask("(assert true)", "smt", 10**6).status == "sat"

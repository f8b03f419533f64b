"""Where the kernel takes a short way, beside a case in which that way must not be taken."""

import math
import random

import pytest
from flint import fmpq_mpoly_ctx

from lemmacheck.kernel.composition.facts import Facts
from lemmacheck.kernel.polynomials import Ring, factors
from lemmacheck.kernel.proof import Goal, RejectedError
from lemmacheck.kernel.rulebook import premises
from lemmacheck.terms.parser import parse, pattern
from lemmacheck.terms.patterns import matches
from lemmacheck.terms.tree import var


@pytest.mark.parametrize(
    ("hypotheses", "claim", "neighbour"),
    [
        (["x > 0"], "x > 0", "x > 1"),
        (["x > 0 and y > 0"], "y > 0 and x > 0", "y > 0 and z > 0"),
        (["x > 0 or y > 0"], "x > 0 or y > 0", "x > 0"),
    ],
)
def test_an_assumption_is_a_hypothesis_or_its_parts(hypotheses, claim, neighbour):
    goal = Goal(tuple(map(parse, hypotheses)), parse(claim))
    assert premises(goal, "assumption") == []
    with pytest.raises(RejectedError):
        premises(goal.showing(parse(neighbour)), "assumption")


@pytest.mark.parametrize(
    ("fact", "known", "unknown"),
    [
        ("x > 0", "x > 0", "x > 0 and y > 0"),
        ("1/x > 0", "x != 0", "x > 0"),
        ("forall i: a[i] > 0", "forall j: a[j] > 0", "forall j: a[i] > j"),
        ("forall i: i >= 1 implies a[i] > 0", "forall j: j >= 1 implies a[j] > 0", "a[0] > 0"),
        ('premise("P") implies 1/x > 0', 'premise("P") implies 1/x > 0', "x != 0"),
    ],
)
def test_what_is_known_at_a_glance(fact, known, unknown):
    facts = Facts({parse(fact): ()})
    assert facts.knows(parse(known))
    assert not facts.knows(parse(unknown))


def test_factors_are_those_that_flint_finds():
    draw, ring = random.Random(5), fmpq_mpoly_ctx.get(("x", 3), "lex")

    def part():
        terms = (draw.choices(ring.gens(), k=draw.randint(0, 2)) for _ in range(draw.randint(1, 3)))
        return sum(math.prod(term, start=ring.constant(draw.choice([-2, 1, 3]))) for term in terms)

    for _ in range(300):
        if whole := math.prod(part() for _ in range(draw.randint(1, 3))):
            constant, found = factors(whole)
            product = math.prod((f**k for f, k in found), start=ring.constant(constant.numerator))
            assert product == whole * constant.denominator
            assert sorted(k for _, k in found) == sorted(k for _, k in whole.factor()[1])


def test_a_root_is_reduced_from_its_degree_on():
    ring = Ring(4)
    x = ring.generator(ring.add_atom(var("x"))).top
    root = ring.generator(place := ring.add_atom(var("root"))).top
    ring.add_root_equation(place, 3, x)
    assert [ring.reduced(root**k) for k in (1, 2, 3, 4)] == [root, root**2, x, x * root]


@pytest.mark.parametrize(
    ("second", "fits"), [("a[j]*c", True), ("a[j]*j", False), ("a[c]*c", False), ("b[j]*c", False)]
)
def test_one_formula_matches_under_two_bound_names(second, fits):
    form = pattern("sum(B(x), x, m, n) - sum(B(y), y, m, n)")
    term = parse(f"sum(a[i]*c, i, 1, 2) - sum({second}, j, 1, 2)")
    assert any(matches(form, term, {})) == fits


def test_a_free_name_is_not_taken_for_the_second_bound_one():
    form = pattern("sum(B(x), x, m, n) - sum(B(y), y, m, n)")
    assert not any(matches(form, parse("sum(i*j, i, 1, 2) - sum(j*j, j, 1, 2)"), {}))

"""Any text gives a tree or a clean error; a tree, printed, reads back as itself."""

import re
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from random import Random

import pytest
from campaign import oracle, stream
from campaign.arithmetic import UnclearError, UndefinedError
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmacheck.syntax.printer import show
from lemmacheck.syntax.reading import read_problem
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.parser import parse
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import FUNCTIONS, RELATIONS, Term, bind, call, number, var

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)
PIECES = """x y i X e pi oo 0 1 2 0.5 .5 1. 1e-9 2e 1e400 + - * / ^ ** ( ) ( ) [ ] , : | < <= == =
    != >= and or not implies iff in Z N R is random vector sequence independent forall real
    max( sqrt( integral( exists( all( ind( norm( dot( finite( surely( opaque( premise( "f" " E[ P[
    Var[ a[ true false ≤ − · √ δ λ_1 ² ⁻¹ ₁ ' ∞ ∀ ∈ ℤ \\ $ { } _ ! é ٣ \x00 sum( log(
    \u202e \ud800""".split()


def survives(text, functions=()):
    """Whether the text has a tree."""
    try:
        tree = parse(text, set(functions))
    except InputError as error:
        assert str(error)
        assert error.position is None or 0 <= error.position <= len(text)
        return False
    assert parse(show(tree), set(functions)) is tree, text
    with suppress(InputError):
        read_problem(tree, ["X is random", "a is sequence", "y is vector"])
    return True


def test_random_sequences_of_tokens():
    random = Random(0)
    texts = (
        random.choice(["", " "]).join(random.choices(PIECES, k=random.randint(1, 6)))
        for _ in range(10_000)
    )
    assert sum(map(survives, texts)) > 250


def test_real_formulas_with_slips():
    random, read = Random(0), 0
    for claim in islice(stream.distinct_claims(0), 500):
        functions = re.findall(r"(\w+) is (?:random )?function", " ".join(claim.assume))
        for text in (claim.claim, *claim.assume):
            assert survives(text, functions), text
            place = random.randrange(len(text))
            inserted = random.choice(["", random.choice(PIECES), f" {random.choice(PIECES)} "])
            read += survives(text[:place] + inserted + text[place + random.randint(0, 3) :])
    assert read > 150


@SEEDED
@given(st.text(max_size=30))
def test_any_text(text):
    survives(text)


@pytest.mark.parametrize("opening", ["(", "-", "not ", "x^", "√", "|", "log(", "E[", "forall i: "])
def test_deep_nesting_is_refused(opening):
    assert not survives(opening * 5000 + "x")


@pytest.mark.parametrize("link", ["+x", "*x", "/x", "<x", "/x*x", " and x>0"])
def test_long_chains(link):
    assert survives("0<x" + link * 50)
    survives("0<x" + link * 5000)


def random_number(random, depth):
    if depth == 0:
        leaves = [var("x"), var("lambda"), var("E"), var("e1"), Term("e"), Term("pi"), number(2)]
        return random.choice([*leaves, Term("num", (), Fraction(1, 8)), number(Fraction(-3, 7))])
    parts = [random_number(random, random.randrange(depth)) for _ in range(3)]
    op = random.choice(["add", "mul", "div", "pow", "neg"] * 3 + ["max", "f", "index", "sum", "P"])
    match op:
        case "add" | "mul" | "max":
            return call(op, *parts[: random.randint(2, 3)])
        case "div" | "pow":
            return call(op, *parts[:2])
        case "index":
            return call(op, var("a"), *parts[: random.randint(1, 2)])
        case "sum":
            return bind(random.choice(["sum", "prod", "maxof", "integral"]), "i", *parts)
        case "P":
            return call(random.choice(["P", "ind"]), random_formula(random, depth - 1))
    return call(op if op == "neg" else random.choice(sorted(FUNCTIONS)), parts[0])


def random_formula(random, depth):
    if depth == 0 or random.random() < 0.3:
        sides = [random.choice([var("x"), random_number(random, depth)]) for _ in range(2)]
        op = random.choice([*RELATIONS, "integer"])
        return call(op, *sides[: 1 if op == "integer" else 2])
    op = random.choice(["and", "and", "or", "not", "implies", "iff", "forall", "forall_real"])
    parts = [random_formula(random, depth - 1) for _ in range(2)]
    if op.startswith("forall"):
        return bind(op, "x", parts[0])
    return call(op, *parts[: 1 if op == "not" else 2])


def test_every_tree_reads_back_as_itself():
    random = Random(0)
    for _ in range(1500):
        tree = random_formula(random, random.randint(1, 3))
        assert parse(show(tree)) is tree, show(tree)


def test_precedence_agrees_with_python():
    random, compared = Random(0), 0
    for _ in range(2000):
        operands = [random.choice(["2", "3", "-2", "-1", "(1 - 3)", "0.5"]) for _ in range(4)]
        text = operands[0] + "".join(random.choice("+-*/^") + x for x in operands[1:])
        with suppress(UnclearError, UndefinedError):
            expected = oracle.value(oracle.tree(text), oracle.World({}))
            if isinstance(expected, Fraction) and (found := rational(parse(text))) is not None:
                assert found == expected, text
                compared += 1
    assert compared > 1500

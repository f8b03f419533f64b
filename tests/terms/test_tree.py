import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy

from lemmacheck.syntax.printer import show
from lemmacheck.syntax.reading import read, read_problem
from lemmacheck.terms import tree
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.parser import parse
from lemmacheck.terms.rational import rational
from lemmacheck.terms.symbolic import UntranslatableError, symbol_hypotheses, to_sympy
from lemmacheck.terms.tree import substitute


def test_equal_trees_are_one_immutable_object():
    term = parse("sum(a[i]/2, i, 1, n)")
    assert pickle.loads(pickle.dumps(term)) is term
    assert term.free == {"a", "n"}
    with pytest.raises(AttributeError):
        term.op = "prod"


def test_dead_terms_are_forgotten_and_live_ones_are_not():
    kept = [tree.var("x") + count for count in range(100)]
    for count in range(3 * tree._INTERNED._sweep_at):
        tree.Term("premise", (), str(count))
    assert len(tree._INTERNED) < count
    assert all(term is tree.var("x") + count for count, term in enumerate(kept))


def test_threads_that_build_equal_trees_get_one_object():
    def build(_):
        return [tree.Term("premise", (), f"raced {count}") for count in range(5000)]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as threads:
            first, *others = threads.map(build, range(4))
    finally:
        sys.setswitchinterval(interval)
    assert all(other == first for other in others)


@pytest.mark.parametrize(
    ("term", "values", "expected"),
    [
        ("x - y", {"x": "y", "y": "x"}, "y - x"),
        ("sum(i*x, i, 1, i)", {"i": "3"}, "sum(i*x, i, 1, 3)"),
        ("sum(i*x, i, 1, n)", {"x": "i"}, "sum(i_1*i, i_1, 1, n)"),
        ("forall i: i + i_1 >= x", {"x": "i"}, "forall integer i_2: i_2 + i_1 >= i"),
    ],
)
def test_substitution_is_simultaneous_and_captures_nothing(term, values, expected):
    assert show(substitute(parse(term), {k: parse(v) for k, v in values.items()})) == expected


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("x/2 + x^2 + 2^x", []),
        ("0*log(sqrt(x))/y", ["x >= 0", "sqrt(x) > 0", "y != 0"]),
        ("x^-2 + y^(1/3) + z^(-1/2)", ["x != 0", "y >= 0", "z > 0"]),
        ("x > 0 implies 1/x > 0", ["x > 0 implies x != 0"]),
        ("maxof(1/i, i, 1, n)", ["n in Z", "1 <= n", "all(i != 0, i, 1, n)"]),
        ("E[log(X)]", ["surely(X > 0)", "finite(E[log(X)])"]),
    ],
)
def test_conditions_of_being_defined(term, expected):
    assert [show(c) for c in conditions(parse(term))] == expected


def test_a_tower_of_powers_is_never_worked_out():
    assert rational(parse("9^9^9^9")) is None
    assert rational(parse("(-1)^(10^100 + 1)")) == -1
    with pytest.raises(UntranslatableError):
        to_sympy(parse("9^9^9^9"))


@pytest.mark.parametrize(
    ("claim", "assume", "cause"),
    [
        ("norm(x + 1) >= 0", ["x is vector"], "a vector and a number"),
        ("x >= 0", ["x is vector"], "a vector and a number|a vector stands"),
        ("a[1] >= 0", [], "not declared a sequence"),
        ("a >= 0", ["a is sequence"], "needs an index"),
        ("a[1] >= a[1, 2]", ["a is sequence"], "different numbers of indices"),
        ("E[X] >= 0", [], "nothing under E is random"),
        ("norm(x) >= 0", [], "needs vectors"),
        ("x < oo", [], "limit of an integral"),
    ],
)
def test_a_misused_sort_is_named(claim, assume, cause):
    with pytest.raises(InputError, match=cause):
        read_problem(claim, assume)


def test_sympy_assumptions_become_hypotheses():
    x, n = sympy.Symbol("x", positive=True), sympy.Symbol("n", integer=True, nonnegative=True)
    problem = read_problem(sympy.log(1 + x) <= x + n / sympy.sqrt(x) + 0.1)
    assert [show(h) for h in problem.assume] == ["n >= 0", "n in Z", "x > 0"]
    assert show(problem.claim) == "log(x + 1) <= n/sqrt(x) + x + 0.1"


@pytest.mark.parametrize(
    "source",
    [sympy.I * sympy.Symbol("x"), sympy.nan, sympy.Symbol("e"), sympy.Symbol("a b"), sympy.zeta(3)],
)
def test_sympy_objects_with_no_meaning_here_are_refused(source):
    with pytest.raises(InputError):
        read(source)


@pytest.mark.parametrize(
    ("assumptions", "expected"),
    [
        ({"positive": False}, ["x <= 0"]),
        ({"negative": False}, ["x >= 0"]),
        ({"zero": False}, ["x != 0"]),
        ({"zero": True}, ["x == 0"]),
        ({"odd": True}, ["x != 0", "x in Z", "(x + 1)/2 in Z"]),
        ({"even": True, "positive": True}, ["x > 0", "x in Z", "x/2 in Z"]),
        ({"integer": False}, ["x != 0", "not x in Z"]),
        ({"complex": True, "finite": True}, []),
    ],
)
def test_no_assumption_of_a_symbol_is_lost(assumptions, expected):
    assert [show(h) for h in symbol_hypotheses(sympy.Symbol("x", **assumptions))] == expected


@pytest.mark.parametrize(
    "word",
    ["prime", "rational", "irrational", "algebraic", "transcendental", "imaginary", "infinite"],
)
def test_an_assumption_that_cannot_be_stated_is_refused(word):
    with pytest.raises(InputError, match="cannot be stated"):
        symbol_hypotheses(sympy.Symbol("x", **{word: True}))


def test_the_assumptions_of_a_sympy_sequence_hold_of_every_entry():
    a = sympy.IndexedBase("a", positive=True)
    assert [show(h) for h in read_problem(a[1] + a[2] > 1).assume] == [
        "a is sequence",
        "forall a_index_1: a[a_index_1] > 0",
    ]


def test_sympy_cannot_mix_truth_with_numbers_or_capture_a_name():
    p, i, other = sympy.Symbol("p"), sympy.Symbol("i"), sympy.Dummy("i")
    for source in (sympy.And(p, i > 0), sympy.Sum(i * other, (other, 1, 3))):
        with pytest.raises(InputError):
            read(source)


def test_two_sympy_symbols_cannot_share_a_name():
    with pytest.raises(InputError, match="both called x"):
        read_problem(sympy.Symbol("x", real=True) >= sympy.Symbol("x", positive=True))

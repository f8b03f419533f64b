"""Kinds, sizes, and what writing a term takes for granted."""

import pytest

from lemmacheck import InputError, prove
from lemmacheck.kernel.operators.algebra import algebra_of
from lemmacheck.syntax.printer import show
from lemmacheck.syntax.reading import read_problem
from lemmacheck.terms.definedness import conditions, finiteness
from lemmacheck.terms.parser import parse
from lemmacheck.terms.sizes import sized
from lemmacheck.terms.sorts import declared_sorts
from lemmacheck.terms.tree import Term, var


def sizes(claim, *assume):
    sorts = declared_sorts(sized(read_problem(claim, assume)).assume)
    return {name: sort.kind.sizes for name, sort in sorts.items()}


@pytest.mark.parametrize(
    ("plural", "singular"),
    [
        ("X, Y are random", "X, Y is random"),
        ("A, B are random matrices(s, d)", "A, B is random matrix(s, d)"),
        ("α, β are iid sequences, n > 0", "α, β is iid sequence, n > 0"),
        ("f, g are functions(vector)", "f, g is function(vector)"),
    ],
)
def test_names_are_declared_in_the_plural(plural, singular):
    assert parse(plural) is parse(singular)


def test_are_is_still_a_name():
    assert parse("α are in Z and 2*are > vectors").free == {"alpha", "are", "vectors"}


def test_sizes_are_as_different_as_the_formulas_allow():
    found = sizes("X @ w == y", "X is matrix", "w, y is vector")
    assert found["X"] == (*found["y"], *found["w"])
    assert found["y"] != found["w"]
    assert len(set(sizes("trace(X) == 0", "X is matrix")["X"])) == 1


@pytest.mark.parametrize(
    ("claim", "assume", "cause"),
    [
        ("x + y == x", "x is vector(d); y is vector(n)", "cannot be added"),
        ("trace(A) == 0", "A is matrix(n, d)", "trace cannot take"),
        ("A*A == A", "A is matrix", "A @ B"),
        ("norm(A) >= 0", "A is matrix", "opnorm or frobenius"),
        ("f(x) > 0", "f is function(vector)", "do not fit"),
        ("f(x) > 0", "x > 0", "unknown function"),
        ("card(S) >= 0", "S > 0", "card cannot take"),
        ("x == x", "x is vector; x is matrix", "two ways"),
        ("trace(identity(-1)) >= 0", "x > 0", "a size must be"),
        ("sum(trace(identity(i)), i, -1, 1) >= 0", "x > 0", "bound name"),
        ("norm1(x) >= 0", "n is random; x is vector(n)", "random"),
    ],
)
def test_a_misuse_is_named(claim, assume, cause):
    with pytest.raises(InputError, match=cause):
        read_problem(claim, assume.split("; "))


def test_the_kernel_knows_no_size_but_the_declared_ones():
    algebra = algebra_of([parse("x is vector(d)")])
    assert algebra.is_number(parse("trace(identity(d))"))
    with pytest.raises(ValueError, match="a size must be"):
        algebra.kind(parse("trace(identity(c))"))


def test_an_operator_with_no_record_is_defined_nowhere():
    with pytest.raises(ValueError, match="nothing says where"):
        conditions(Term("zeta", (var("x"),)))


@pytest.mark.parametrize(
    ("claim", "taken"),
    [
        ("sup(f(x), x, S) >= 0", ["finite(sup(f(x), x, S))"]),
        ("sup(x*c, x, R) >= 0", []),
        ("sum(1/k, k, 1, oo) <= 5", []),
        ("sum(1, k, those(k > 0, k, Z)) <= 5", []),
        ("trace(inverse(A)) > 0", ["invertible(A)"]),
        ("invertible(A) and trace(inverse(A)) > 0", []),
        ("finite(E[X^2]) and E[X*X] >= 0", []),
    ],
)
def test_what_is_written_out_in_full_is_never_presumed(claim, taken):
    assert list(map(show, finiteness(parse(claim, {"f"})))) == taken


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("forall x in (0, 1): x >= 5", []),
        ("finite(E[X^2]) and E[X*X] >= 0", ["X is random"]),
        ("finite(integral(Gamma(t), t, -1, 1))", []),
        ("trace(inverse(A)) == 7", ["A is matrix", "det(A) == 0"]),
    ],
)
def test_these_are_not_proved(claim, assume):
    assert not prove(claim, assume)


def test_a_bound_for_every_epsilon_holds_in_the_limit():
    assert prove("a <= b", ["forall eps > 0: a <= b + eps"])

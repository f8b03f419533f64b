import pytest

from lemmacheck.syntax.printer import show
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.parser import parse


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("b + a - (c - d)", "b + a - (c - d)"),
        ("x/x*1", "x/x*1"),
        ("2**3^2", "2^(3^2)"),
        ("-x^2", "-x^2"),
        ("2^-x", "2^(-x)"),
        ("2x + 3(y - 1)", "2*x + 3*(y - 1)"),
        ("√δ ≤ 2·λ − ε²", "sqrt(delta) <= 2*lambda - epsilon^2"),
        ("x₁ = |y|", "x_1 == abs(y)"),
        ("ln(x) < 1e-3 + 2.50 + 1e400", "log(x) < 0.001 + 2.5 + 10^400"),
        ("0 < delta < 1", "0 < delta < 1"),
        ("a, b >= 0", "a >= 0 and b >= 0"),
        ("m in N", "m in Z and m >= 0"),
        ("p in (0, 1]", "p > 0 and p <= 1"),
        ("n >= 10_000.000_5", "n >= 10000.0005"),
        ("c_δ + σ_ε + cδ", "c_delta + sigma_epsilon + c*delta"),
        ("x <= y, y <= z", "x <= y <= z"),
        ("x>0,1>y", "x > 0 and 1 > y"),
        ("x1,x2,x3 > 0", "x1 > 0 and x2 > 0 and x3 > 0"),
        ("a, log(b), c in R", "true and log(b) == log(b) and true"),
        ("a, 1/b in R", "true and 1/b == 1/b"),
        ("forall x in R: x^2 >= x", "forall real x: x^2 >= x"),
        ("E*I + N", "E*I + N"),
        ("X is a random sequence", "X is random sequence"),
        (
            "forall real x >= 0: P[X > x or not X < 1] <= 1",
            "forall real x >= 0: P[X > x or not X < 1] <= 1",
        ),
    ],
)
def test_what_is_typed_is_read_as_written(typed, read):
    assert show(parse(typed)) == read
    assert parse(read) is parse(typed)


def test_a_name_that_has_its_own_bound_shares_no_other():
    assert parse("m > 0, t > m, s > 0") is parse("m > 0 and t > m and s > 0")


@pytest.mark.parametrize(
    ("typed", "cause", "column"),
    [
        ("1/2x", "ambiguous", 4),
        ("e^2x", "ambiguous", 4),
        ("√2x", "ambiguous", 3),
        ("0 < a, b < 1", "ambiguous", 8),
        ("c > 0, 0 < a, b < 1", "ambiguous", 15),
        ("0 < a[1], b[1] < 1", "ambiguous", 11),
        ("x + 1_e", "cannot start with a digit", 5),
        ("x²^3", "ambiguous", 3),
        ("x + 0,5 < y", "cannot hold a comma", 6),
        ("sqr(x)", "did you mean sqrt", 1),
        ("x(1 - x)", "for a product", 1),
        ("log x", "write log", 1),
        ("log(x, 2)", "wrong number", 1),
        ("x + (y < 1)", "not a relation", 5),
        ("P[x]", "a relation", 3),
        ("(x + 1", "expected '\\)'", 7),
        ("x ? 1", "unexpected character", 3),
        ("__import__('os')", "unexpected character", 12),
    ],
)
def test_an_error_points_at_its_place(typed, cause, column):
    with pytest.raises(InputError, match=cause) as raised:
        parse(typed)
    assert str(raised.value).splitlines()[-1] == " " * (column + 1) + "^"


@pytest.mark.parametrize("text", ["(" * 201 + "x" + ")" * 201, "-" * 300 + "x", "x" + "/x" * 5000])
def test_deep_nesting_is_refused(text):
    with pytest.raises(InputError, match="nested"):
        parse(text)


def test_the_limits_leave_room_for_long_formulas():
    assert parse("(" * 200 + "x" + ")" * 200) is parse("x")
    assert len(parse("+".join(["x"] * 40_000)).args) == 40_000
    assert show(parse("9" * 6000)) == "9" * 6000
    with pytest.raises(InputError, match="100 kB"):
        parse("x+" * 50_000 + "x")


@pytest.mark.parametrize(
    ("text", "op"),
    [
        ("forall x in (0, 1): x >= 5", "forall_real"),
        ("forall k in (0, 1): k >= 5", "forall_real"),
        ("forall eps > 0: a <= b + eps", "forall_real"),
        ("forall t >= 1: a[t + 1] >= 0", "forall"),
        ("forall t in [1, n]: a[t] >= 0", "forall"),
        ("forall t >= 1: sum(k, k, 1, t) >= 1", "forall"),
        ("forall t in Z: t^2 >= t", "forall"),
        ("forall n >= 0: n^2 >= n", "forall"),
        ("forall integer x: x^2 >= x", "forall"),
        ("forall x in S: x >= 0", "every"),
    ],
)
def test_a_quantified_name_is_whole_only_where_it_counts(text, op):
    assert parse(text).op == op
    assert parse(show(parse(text))) is parse(text)

"""Every token of a display is accounted for, and every relation has a row."""

import random

import pytest

from lemmacheck.sources.tex.formulas import read_links
from lemmacheck.sources.tex.layout import links_of
from lemmacheck.syntax.latex.cleaning import clean
from lemmacheck.syntax.latex.scope import Findings, Scope
from lemmacheck.syntax.latex.tokens import tokenize
from lemmacheck.syntax.printer import show
from lemmacheck.terms.errors import InputError


def read(latex, environment="align", **known):
    links = links_of(clean(tokenize(latex)), environment)
    return links, read_links(links, Scope(document=True, **known), Findings())[0]


def shown(term):
    return show(term).replace("[]", "")


def steps(latex, **known):
    """Each step as `conditions => claim`, or as `!` and why it is not read."""
    return [
        " => ".join(map(shown, (*reading.conditions, reading.claim)))
        if reading.claim
        else f"!{reading.skipped}"
        for reading in read(latex, **known)[1]
    ]


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"1 \le 2.\log(1/\delta)", ["1 <= 2*log(1/delta)"]),
        (r"\frac1p . (1 - p) \le \sqrt{a.b}.", ["1/p*(1 - p) <= sqrt(a*b)"]),
        (r"a \le b. \quad c + 1 \le 2d", ["a <= b", "c + 1 <= 2*d"]),
        (r"0{,}5 \le 1{,}000 \le 1{,}25", ["0.5 <= 1000", "1000 <= 1.25"]),
        (r"0{,}125 < 1", ["0.125 < 1"]),
        (r"{\textstyle\sum_{i=1}^n} a_i \ge 0", ["sum(a[i], i, 1, n) >= 0"]),
        (r"\boxed{2(a + b) \le c}", ["2*(a + b) <= c"]),
        (r"\log x < x \quad (x > 0)", ["x > 0 => log(x) < x"]),
        (r"x^2 = x, \quad\text{so}\quad x = 1", ["x^2 == x", "x == 1"]),
        (r"a < b \text{, as $c = d$ or $d = c$}", ["a < b"]),
        (r"3!=6", ["factorial(3) == 6"]),
        (r"x^2 = x \text{ and } x = 1", ["x^2 == x", "x == 1"]),
        (r"x^2 > x \text{ if } x > 1 \text{ and } y > 0", ["x > 1 => y > 0 => x^2 > x"]),
        (r"a &< b \\ \implies 2a &< 2b \\ &= c", ["a < b", "2*a < 2*b", "2*b == c"]),
        (r"a < b \implies 2a < 2b", ["a < b implies 2*a < 2*b"]),
        (r"a &< b \\ \iff 2a &< 2b", ["a < b iff 2*a < 2*b"]),
        (r"\mbox{\ensuremath{a}} + \raisebox{1pt}{$b$} < \underbrace{c}^2", ["a + b < c^2"]),
        (r"\bm{\mathit{x}} + \bm{\mathbf{x}} = \mathbf{dist}", ["x_bf + x_bf == dist"]),
        (r"a &\le b \\ &= c \nonumber \\[2mm] &\quad + d,", ["a <= b", "b == c + d"]),
        (r"a &\le b, \\ 2c &\le d \\ &\le g", ["a <= b", "2*c <= d", "d <= g"]),
        (r"a &\le b \\ -c &\le d", ["a <= b", "-c <= d"]),
        (r"a &\le b \\ &\quad - c \le d", ["a <= b - c", "b - c <= d"]),
        (r"a &< b & c &< d \\ &< g & &< h", ["a < b", "c < d", "b < g", "d < h"]),
        (r"a \le\;& b + \\ & c \le \\ & d \times \\ & g", ["a <= b + c", "b + c <= d*g"]),
        (r"&a \\ &\le \left( b \right. \\ &\left. + c \right)^2", ["a <= (b + c)^2"]),
        (r"a &\le b && \text{(as $x \le 1$)} \\ &\le c && x \ge 0", ["a <= b", "b <= c"]),
        (r"a &\overset{(i)}{\le} b \tag{$x = 1$} \\ &\stackrel{*}{=} c", ["a <= b", "b == c"]),
        (r"\begin{array}{rcl} a &<& b \\ &<& c \end{array}", ["a < b", "b < c"]),
        (r"a + b < c \quad\text{and}\quad 2d > 0", ["a + b < c", "2*d > 0"]),
        (r"\log x < x, \quad x > 0", ["x > 0 => log(x) < x"]),
        (r"\log x < x \text{ for all $x > 0$.}", ["x > 0 => log(x) < x"]),
        (r"\forall x \ge 1,\ x \le x^2", ["x >= 1 => x <= x^2"]),
        (r"a > 0,\ b > 0 \implies ab > 0", ["a > 0 and b > 0 implies a*b > 0"]),
        (
            r"& x^2 < 1 \\ \iff & |x| < 1 \\ \Rightarrow\ & x < 1",
            ["x^2 < 1 iff abs(x) < 1", "abs(x) < 1 implies x < 1"],
        ),
        (r"(1 - \gamma)^T R \le R", ["(1 - gamma)^T*R <= R"]),
        (r"c(x + 1) \le cx + 2", ["c*(x + 1) <= c*x + 2"]),
        (r"c^2 (x^*)^2 \le c", ["c^2*x_star^2 <= c"]),
        (r"x^{k+1} = x x^k", ["x^(k + 1) == x*x^k"]),
    ],
)
def test_a_formula_is_read_whole(latex, expected):
    assert steps(latex) == expected


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"0.001 \le 5.10^{-4}", "ambiguous"),
        (r"\frac13 \le 0.\overline{3}", "repeating"),
        (r"\frac16 \le 0.1\bar{6}", "repeating"),
        (r"1 \le 2 \text{ OPT}", "gap"),
        (r"a \le b \quad \text{tiny} \quad + c", "gap"),
        (r"a \le b \quad \text{+ smaller terms}", "gap"),
        (r"n + 2 = n \quad (\text{mod } 2)", "congruence"),
        (r"n + 2 \ne n \text{ modulo } 2", "congruence"),
        (r"a < a + 1 \quad\text{is false}", "deny"),
        (r"&x \le 1 \\ &-x \le 0", "gap"),
        (r"a \le (b + c)./d", "gap"),
        (r"a^2 < a \text{ if } a < 1 \text{ or } a > 2", "alternatives"),
        (r"a \le 1; b", "list"),
        (r"x != 1", "factorial"),
        (r"x \le 1,500 \le y", "comma"),
        (r"a \le b . c \le d", "dot"),
        (r"a + 1 \le b, c", "list"),
        (r"a + b : c \le d", "gap"),
        (r"\min_x x^2 \text{ s.t. } x \ge 0", "constraint"),
        (r"(a \le b)", "brackets"),
        (r"a &\le b \\ & (c + d)", r"gap"),
        (r"\sup_x \quad 2x \le 1", r"gap"),
        (r"a, b \ge 0", r"list"),
        (r"a \le b + \text{(small terms)} + c", r"words"),
        (r"\eqref{x} - a \le b", r"words"),
        (r"\left(\begin{array}{cc} a & b \end{array}\right) \le 1", r"array"),
        (r"a = \begin{cases} 1 \\ 0 \end{cases}", r"cases"),
        (r"a = \left\{ \begin{array}{l} 1, \ b < c \\ 0, \ c \le b \end{array} \right.", r"array"),
        (r"f(\unknown) \le 1", r"\unknown"),
        (r"X \overset{d}{=} Y", r"not an exact relation"),
        (r"\le b", r"left side"),
        (r"&\vdots \\ a &+ \dots + b = c", r"dots"),
    ],
)
def test_a_formula_that_may_be_cut_or_merged_is_skipped(latex, cause):
    found = steps(latex)
    assert found
    assert all(step.startswith("!") and cause in step for step in found)


@pytest.mark.parametrize(
    ("environment", "latex", "expected"),
    [
        ("gather", r"a \le b \\ -c \le d", ["a <= b", "-c <= d"]),
        ("multline", r"a \\ - c \le d \\ + g", ["a - c <= d + g"]),
        ("alignat", r"&a &&< &&b \\ &c &&< &&d", ["a < b", "c < d"]),
        ("equation", r"\label{s} \left\{ \begin{aligned} a &< b \end{aligned} \right.", ["a < b"]),
        ("eqnarray", r"a &<& b \\ && + c \\ &<& d", ["a < b + c", "b + c < d"]),
    ],
)
def test_each_environment_joins_its_rows_in_its_own_way(environment, latex, expected):
    assert steps(latex, environment=environment) == expected


def test_a_step_after_elided_rows_is_not_joined_to_the_one_before():
    assert steps(r"a &\le b \\ &\vdots \\ &= c") == ["a <= b", "!the rows before it are left out"]


def test_a_stray_bracket_costs_only_its_own_steps():
    found = steps(
        r"a &= \max(b, \\ &\quad c) \\ &\le d \\ &\le (g \\ &\le h \\ &\le k) \\ &< m \\ &< n"
    )
    assert [step for step in found if step[0] != "!"] == [
        "a == max(b, c)",
        "max(b, c) <= d",
        "m < n",
    ]
    assert len(found) == 7


@pytest.mark.parametrize(
    ("latex", "usual", "other"),
    [
        (r"\sqrt{2\log T/s}", "sqrt(2*log(T)/s)", "sqrt(2*log(T/s))"),
        (r"\log 2 T", "log(2*T)", "log(2)*T"),
        (r"\ln K \sqrt{T}", "log(K)*sqrt(T)", "log(K*sqrt(T))"),
        (r"\log(n)^2", "log(n)^2", "log(n^2)"),
        (r"1/2n", "1/(2*n)", "1/2*n"),
        (r"1/2 \log n", "1/2*log(n)", "1/(2*log(n))"),
        (r"\mathbb{E}(aX)^2", "E[(a*X)^2]", "E[a*X]^2"),
        (r"\prod_{i=1}^n a_i c", "prod(a[i]*c, i, 1, n)", "prod(a[i], i, 1, n)*c"),
        (r"2\frac12", "2*(1/2)", "2 + 1/2"),
        (r"\delta_{ij}", "delta_ij", "ind(i == j)"),
        (r"x^+ - x^-", "x_sup_plus - x_sup_minus", "max(x, 0) - max(-x, 0)"),
        (r"{a + b}c", "a + b*c", "(a + b)*c"),
    ],
)
def test_an_ambiguous_formula_keeps_both_readings(latex, usual, other):
    (reading,) = read(f"{latex} \\le 1")[1]
    assert [shown(term) for term in (reading.claim, *reading.others)] == [
        f"{usual} <= 1",
        f"{other} <= 1",
    ]
    assert "is read as" in reading.notes[0]


@pytest.mark.parametrize(
    ("latex", "only"), [(r"\log 1/\delta", "log(1/delta)"), ("t^2/2n", "t^2/(2*n)")]
)
def test_a_reading_that_nobody_means_is_not_tried(latex, only):
    (reading,) = read(f"{latex} \\le 1")[1]
    assert [shown(term) for term in (reading.claim, *reading.others)] == [f"{only} <= 1"]


def test_a_sum_reaches_to_the_last_term_with_its_index():
    (reading,) = read(r"\sum_{t=1}^n a_t + \sum_{t=1}^n b_t - c_t + d < 1")[1]
    assert shown(reading.claim) == "sum(a[t], t, 1, n) + sum(b[t] - c[t], t, 1, n) + d < 1"
    assert reading.notes
    assert not reading.others


def test_the_base_of_logarithms_is_not_that_of_ln():
    assert steps(r"\log n < \ln n", log_base=2) == ["log2(n) < log(n)"]


def test_reasons_are_kept():
    (link,), (reading,) = read(r"a \overset{\eqref{e:1}}{\le} b \text{ since } x^2 \le y")
    assert r"\eqref{e:1}" in link.reason
    assert [shown(term) for term in reading.grounds] == ["x^2 <= y"]


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        (r"&& \text{(since $x > 0$ and $y < 1$)}", ["x > 0", "y < 1"]),
        (r"\tag{as $x > 0$}", ["x > 0"]),
        (r"\tag{by Lemma 1 with $x = 0$}", []),
    ],
)
def test_a_note_may_give_facts(note, expected):
    (reading,) = read(rf"a &\le b {note}")[1]
    assert [shown(term) for term in reading.grounds] == expected


SIDES = [
    r"2 a + \frac { b } { c }",
    r"\sum_{i=1}^{ n } x_i y_i",
    r"\log ( 1 + z ) . w",
    r"\| u \| ^ 2 - 3",
    r"\E [ X ^ 2 ] \cdot p",
    r"\max \{ q , 4 \}",
    r"f ( r , s ) / m",
    r"\sup _ { v \in S } h ( v )",
    r"\P ( Y > k \mid Z )",
    r"\hat { g } _ 1 ^ *",
    r"A ^ {-1} B",
    r"\int_0^{ T } t \, dt",
]
JOINTS = [r"\le", "=", r"\\ & <", r"\\ & \quad + 5 \ge", r"\\ \implies j & >", r", \quad o ="]
ENDINGS = ["", r"\quad \text{if} \quad l > 6", r", \quad \forall l \ge 7", r"\quad ( l < 8 )", "."]
CHANGES = {"+": "-", "-": "+", "/": "+", "^": "_", r"\le": r"\ge", "=": "<", "<": ">", ">": "<"}
CHANGES |= {r"\ge": r"\le", r"\log": r"\exp", r"\max": r"\min", r"\sup": r"\inf", r"\cdot": "/"}
CHANGES |= {r"\hat": r"\bar", "*": "3", r"\E": r"\Var", r"\mid": ",", r"\frac": r"\binom"}


def meaning(words):
    try:
        links, readings = read(" ".join(words))
    except InputError:
        return None
    whole = all(reading.claim and reading.complete for reading in readings)
    whole = whole and not any(link.qualified for link in links)
    return (
        [(reading.claim, reading.conditions) for reading in readings] if whole and links else None
    )


def displays(count):
    generator = random.Random(12)
    for _ in range(count):
        parts = [generator.choice(SIDES), "&", r"\le", generator.choice(SIDES)]
        for _ in range(generator.randint(0, 2)):
            parts += [generator.choice(JOINTS), generator.choice(SIDES)]
        yield " ".join([*parts, generator.choice(ENDINGS)]).split()


def test_changing_any_meaningful_token_changes_the_reading():
    changed, unnoticed = 0, []
    for words in displays(40):
        before = meaning(words)
        for at, word in enumerate(words if before else ()):
            other = "9" if word.isdigit() else "W" if word.isalpha() else CHANGES.get(word)
            if other is not None:
                changed += 1
                if meaning([*words[:at], other, *words[at + 1 :]]) == before:
                    unnoticed.append((at, " ".join(words)))
    assert changed > 400
    assert unnoticed == []


def test_no_factor_can_be_added_unnoticed():
    unnoticed = []
    for words in displays(15):
        before = meaning(words)
        for at in range(len(words) + 1 if before else 0):
            if meaning([*words[:at], r"\Omega", *words[at:]]) == before:
                unnoticed.append((at, " ".join(words)))
    assert unnoticed == []


def test_every_relation_outside_brackets_is_in_some_row():
    signs = (r"\le", r"\ge", "<", ">", "=")
    pieces = [*signs, "a", "b", "2", ",", ".", ":", "&", "\\\\", r"\quad", "+", "-", r"\implies"]
    pieces += [r"\text{ if }", r"\text{ so }", r"\text{ by }", r"\text{ or }", r"\forall"]
    generator = random.Random(3)
    for _ in range(600):
        words = [generator.choice(pieces) + " a" * generator.randint(0, 1) for _ in range(7)]
        nodes = clean(tokenize(" ".join(words)))
        links = links_of(nodes, "align")
        parts = [(link.relation,) for link in links]
        parts += [
            p for link in links for p in (link.left, link.right, *link.conditions, *link.remarks)
        ]
        seen = {node.position for part in parts for node in part}
        solid = [
            node for node in nodes if node.symbol not in ("&", "\\\\", r"\quad", ",", ".", ":")
        ]
        for node, after in zip(solid, [*solid[1:], None], strict=True):
            repeated = after is not None and after.symbol == node.symbol
            assert node.symbol not in signs or repeated or node.position in seen, " ".join(words)

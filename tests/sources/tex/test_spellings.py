"""Spellings that look like something simpler than they are."""

import pytest

from lemmacheck.syntax.reading import read
from lemmacheck.terms.errors import InputError


def align(body):
    return f"\\begin{{align}}{body}\\end{{align}}\n"


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"A^{\rm t} B = B A^{\rm t}", "transpose(A) @ B == B @ transpose(A)"),
        (r"\mathbb{V}\mathrm{ar}[X] \ge 0", "Var[X] >= 0"),
        (r"\mathbb{E} Y \mathbb{1}\{X > 0\} \le 1", "E[Y*ind(X > 0)] <= 1"),
        (r"\mathbb{E} [X - a][Y - b] \le 1", "E[(X - a)*(Y - b)] <= 1"),
        (r"\mathbb{P}\mathrm{r}[X > 0] \le 1", "P[X > 0] <= 1"),
        (r"\mathbb{E} X / \mathbb{E} Y \le 1", "E[X]/E[Y] <= 1"),
        (r"\mathbb{E} \frac1n \sum_{i=1}^n X_i \le 1", "E[1/n*sum(X[i], i, 1, n)] <= 1"),
        (r"\vec{x} \cdot (\vec{y} - z) \le 1", "dot(x_vec, y_vec - z) <= 1"),
        (r"\sum_{t=1}^T {x_t}_i \le 1", "sum(x[t, i], t, 1, T) <= 1"),
        (r"\sum_{i \in [2:n]} x_i \le 1", "sum(x[i], i, 2, n) <= 1"),
        (r"\sum_{i=1}^n a_{ijk} \le 1", "sum(a[i, j, k], i, 1, n) <= 1"),
        (r"\operatorname{W} x \le \operatorname{W}", "W*x <= W"),
        (r"\log n \operatorname{sign} x \le 1", 'log(n)*opaque("sign x", sign, x) <= 1'),
        (r"erf(x) \le 1", "erf(x) <= 1"),
        (r"\int_0^1 M \, dM \le 1", "integral(M, M, 0, 1) <= 1"),
        (r"a &\le b - \\ &\quad - c", "a <= b - c"),
        (r"a &\le b - - c", "a <= b - -c"),
        (r"a &\le \\ &\le b \times \\ &\times c", "a <= b*c"),
        (r"a \le b \; a.s.", "a <= b"),
        (r"a \le b~(\text{Jensen})", "a <= b"),
        (r"a \le 2 \; (\text{OPT} + \text{ALG})", "a <= 2*(OPT + ALG)"),
        (r"a \le \; \text{OPT}", "a <= OPT"),
        (r"a \le_{(i)} 2e - 1 \eqno(3)", "a <= 2*e - 1"),
        (r"\resizebox{5cm}{!}{$a \lneq \mbox{$b$} \cdotp c$}", "a < b*c"),
        (r"\updelta \le \delta \mskip 3mu + 1 \Halmos", "updelta <= delta + 1"),
        (r"\mbox{\text{ld}}(A) \le 1", "ld(A) <= 1"),
        (r"\forall x, f(x) + x^2 \ge f(x)", "f(x) + x^2 >= f(x)"),
        (r"D_R&(a, b) - c \\ &\le 1", "D_R(a, b) - c <= 1"),
        (r"\sum_{t=1}^n &x_t \le 1", "sum(x[t], t, 1, n) <= 1"),
        (r"a \le C &\left(a + b\right)", "a <= C*(a + b)"),
        (r"a \le C &(x > 0)", "x > 0 implies a <= C"),
        (r"(ii)\qquad & ab \le 1", "a*b <= 1"),
        (r"a \le (\begin{multlined} b \\ + c \end{multlined})^2", "a <= (b + c)^2"),
        (r"a \xlongequal{\text{Fubini}} b \allowdisplaybreaks", "a == b"),
    ],
)
def test_a_clear_step_is_read(readings, latex, expected):
    assert readings(align(latex)) == [expected]


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"x \le 1e-3", "power of ten"),
        (r"ab < 0 \qquad or \qquad a + b < 0", "alternatives"),
        (r"\llbracket x \rrbracket \le 1", "double brackets"),
        (r"e^{i \theta} > 0", "complex"),
        (r"X \le_{st} Y", "not an exact relation"),
        (r"a \overset{n \to \infty}{=} b", "not an exact relation"),
        (r"x^2 = 1 \iff x = 1, -1", "a list"),
        (r"a \le \ifdim\linewidth>5cm b \else c \fi", "ifdim"),
        (r"a \le \ifthenelse{\boolean{long}}{b}{c}", "ifthenelse"),
    ],
)
def test_a_doubtful_step_is_skipped(readings, latex, cause):
    first = readings(align(latex))[0]
    assert first.startswith("!")
    assert cause in first


@pytest.mark.parametrize(
    "latex",
    [
        r"\arcsin x + \arcsin y = \arcsin (x + y)",
        r"\operatorname{foo} x + \operatorname{foo} y = \operatorname{foo} (x + y)",
        r"\mathrm{sgn}\, 2x = 2 \mathrm{sgn}\, x",
        r"\mathrm{foo}\, x \cdot y = x \cdot \mathrm{foo}\, y",
        r"E X Y = X \cdot E Y",
        r"\sum_{t=1}^3 {\eta_t}_i = 3 {\eta_t}_i",
        r"\sum_{t=1}^3 \eta_{\mathrm{t}} = 3 \eta_{\mathrm{t}}",
        r"\sum_{\pi=1}^3 w_\pi = 3 w_\pi",
        r"(\bm{x} \cdot \bm{y})^2 = (\bm{x} \cdot \bm{x})(\bm{y} \cdot \bm{y})",
        r"\int_0^1 f \, d\mu = f",
        r"\int_0^1 W_s \, dW_s = \frac12",
        r"\sum_{t=1}^3 x^{\mathrm{t}} = 3 x^{\mathrm{t}}",
        r"\|f\|_{\mathcal{H}} \le \|f\|",
        r"\mathbf{u} \times \mathbf{v} = \mathbf{v} \times \mathbf{u}",
        r"a \ast b = b \ast a",
        r"x_{(1)} = x_1",
        r"\{x\} = x",
        r"\frac{d}{dx} (x f) = f",
        r"\sup_{P} \mathbb{E}_P[X] = \mathbb{E}_P[X]",
        r"\mathbb{E}[\mathbb{E}_Q[X]] = \mathbb{E}[X]",
        r"x^\top A y = y^\top A x",
        r"\sum_i a_i = \sum_{i \in S} a_i",
        r"\lim_{x \nearrow 0} f(x) = \lim_{x \searrow 0} f(x)",
    ],
)
def test_a_step_that_holds_only_if_misread_is_not_proved(verdicts, latex):
    (verdict,) = verdicts(align(latex))
    assert verdict in ("unknown", "skipped", "suspect")


def test_a_function_without_brackets_is_refused_in_a_lone_formula():
    with pytest.raises(InputError, match="unknown function arcsin"):
        read(r"$\arcsin x$")


@pytest.mark.parametrize(
    ("assumed", "claimed", "expected"),
    [
        (r"$\mathbb{E}_P[X] = 0$", r"\mathbb{E}_P[2X] = 0", "proved"),
        (r"$\mathbb{E}_P[X] = 0$", r"\mathbb{E}_Q[2X] = 0", "unknown"),
        (r"E[X] == 0", r"\mathbb{E}_t[2X] = 0", "unknown"),
    ],
)
def test_a_hypothesis_says_nothing_of_another_distribution(verdicts, assumed, claimed, expected):
    assert verdicts(f"% lemmacheck: assume X is random, {assumed}\n{align(claimed)}") == [expected]


@pytest.mark.parametrize(
    ("words", "refuted"),
    [
        (r"\text{on } A", False),
        (r"\text{once } n \ge 3", False),
        (r"\text{in expectation}", False),
        (r"\text{as } n \to \infty", False),
        (r"\text{, as } a > 0", True),
        (r"\text{by Jensen}", True),
    ],
)
def test_a_step_is_not_refuted_under_a_condition_in_words(verdicts, words, refuted):
    text = "% lemmacheck: assume $a > 0$\n" + align(rf"a + 1 \le a \quad {words}")
    assert (verdicts(text) == ["refuted"]) == refuted


def test_a_comment_is_not_guessed_at(verdicts):
    assert verdicts("% lemmacheck: assume $x > 1/2n$\n" + align(r"0 \le 1"))[0] == "error"


@pytest.mark.parametrize(
    "body",
    [
        r"\ifthenelse{\equal{#1}{}}{a}{b}",
        r"\ifthenelse{\isempty{#1}}{a}{b}",
        r"\ifstrempty{#1}{a}{b}",
        r"\if\relax\detokenize{#1}\relax a\else b\fi",
        r"\ifx\\#1\\ a\else b\fi",
        r"\ifx\relax#1\relax a\else b\fi",
    ],
)
def test_a_macro_may_ask_whether_its_argument_is_empty(readings, body):
    text = rf"\newcommand{{\pick}}[1][]{{{body}}} \[ \pick < \pick[x] + \pick[\theta] \]"
    assert readings(text) == ["a < b + b"]


@pytest.mark.parametrize(("index", "proved"), [("t", True), (r"\tau", False), ("I", False)])
def test_an_index_under_e_may_be_a_random_choice(verdicts, index, proved):
    text = "% lemmacheck: assume a is sequence, X is random\n"
    text += align(rf"\mathbb{{E}}[a_{index} X] = a_{index} \mathbb{{E}}[X]")
    assert verdicts(text) == ["proved" if proved else "unknown"]


@pytest.mark.parametrize(("limit", "proved"), [("n", True), (r"\tau", False)])
def test_a_sum_up_to_a_stopping_time_does_not_commute_with_e(verdicts, limit, proved):
    step = rf"\mathbb{{E}}[\sum_{{i=1}}^{limit} X_i] = \sum_{{i=1}}^{limit} \mathbb{{E}}[X_i]"
    assert (verdicts(align(step)) == ["proved"]) == proved


def test_empheq_is_a_display(readings):
    assert readings(r"\begin{empheq}[box=\fbox]{align} a &\le b \end{empheq}") == ["a <= b"]


@pytest.mark.parametrize("word", ["and", r"\land"])
def test_a_word_between_two_gaps_parts_two_claims(readings, word):
    text = align(rf"ab \le 1 \qquad {word} \qquad a + b \le 2")
    assert readings(text) == ["a*b <= 1", "a + b <= 2"]


@pytest.mark.parametrize(
    ("definition", "use", "expected"),
    [
        (r"\newcommandx{\f}[3][1=2, 3={n+1}]{#1 #2 + #3}", r"\f{a}", "2*a + n + 1"),
        (r"\newcommandx*\f[3][1=2, 3={n+1}]{#1 #2 + #3}", r"\f[5]{a}[m]", "5*a + m"),
        (r"\newcommandx{\f}[2][1=]{#1 #2}", r"\f{a}", "a"),
        (r"\newcommandtwoopt{\f}[3][2][5]{#1 + #2 + #3}", r"\f[1]{x}", "1 + 5 + x"),
        (r"\newcommand{\make}[2]{\newcommand{{#1}}{{#2}}}\make{\f}{b}", r"\f", "b"),
    ],
)
def test_a_macro_may_have_several_options(readings, definition, use, expected):
    assert readings(definition + align(rf"{use} \le 1")) == [f"{expected} <= 1"]


def test_a_default_that_stands_for_an_empty_option_is_not_followed(readings):
    (found,) = readings(r"\newcommandx{\f}[2][1=2,usedefault]{#1 #2}" + align(r"\f[]{a} \le 1"))
    assert found.startswith("!")

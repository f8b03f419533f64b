"""The moves that proofs are made of, as authors write them. `<<a||b>>` is true, then false."""

import re

import pytest

HOLDS = ("proved", "conditional")
CHOICE = re.compile(r"<<(.*?)\|\|(.*?)>>")

MOVES = {
    "unrolled": r"""Let $0 < q < 1$, and suppose that $r_{k+1} \le q r_k$ for all $k \ge 0$.
        Then \[ r_k \le q^{<<k||k+1>>} r_0. \]""",
    "unrolled from its start": r"""Let $v_1 = 0$. Suppose that $v_{t+1} \ge v_t + c$ for all $t$.
        Then \[ v_{M+1} \ge <<M||(M+1)>> c. \]""",
    "a start beside its recursion": r"""We set $w_{1,i} = 1$ for all $i$, and
        \[ w_{t+1,i} = w_{t,i} / 2. \] Let $N \ge 1$.
        Then \[ \sum_{i=1}^N w_{1,i} = <<N||2N>>. \]""",
    "a total expectation among other lines": r"""Let $F$ be $L$-smooth, and let $c > 0$. We have
        \begin{align*} \mathbb{E}[F(x_{k+1}) \mid \mathcal{F}_k]
        &\le F(x_k) - 2c \|\nabla F(x_k)\|^2 + c \mathbb{E}[\|g_k\|^2 \mid \mathcal{F}_k] \\
        &\le F(x_k) - c \|\nabla F(x_k)\|^2 + c \sigma^2. \end{align*} Taking expectations,
        \[ <<c||2c>> \mathbb{E}\|\nabla F(x_k)\|^2
        \le \mathbb{E}[F(x_k)] - \mathbb{E}[F(x_{k+1})] + c \sigma^2. \]""",
    "a derivative": r"""Let $g(x) = x^3 - a x$. Then \[ g'(x) = <<3||2>> x^2 - a. \]""",
    "a second derivative": r"""Let $g(x) = e^{ax}$. Then \[ g''(0) = a^<<2||3>>. \]""",
    "the derivative of the latest definition": r"""Let $g(x) = x^2$. Then $g'(1) = 2$.
        Now let $g(x) = x^3$. Then \[ g'(1) = <<3||2>>. \]""",
    "a bound under an integral": r"""Suppose that $\mathbb{P}(Z > u) \le e^{-u}$ for all $u \ge 0$.
        Then \[ \int_0^\infty \mathbb{P}(Z > u) du \le \int_<<0||1>>^\infty e^{-u} du. \]""",
    "Cauchy-Schwarz under an integral": r"""Let $v \in \mathbb{R}^d$. Then
        \[ \int_0^1 \langle h(s), v \rangle ds <<\le||\ge>> \int_0^1 \|h(s)\| \|v\| ds. \]""",
    "the range of the paper's other sums": r"""Let $R = \sum_{i=1}^K a_i$. Then
        \[ \sum_{i : a_i <<\ge||\le>> 1} \frac{1}{a_i} \le K. \]""",
    "a sub-Gaussian of mean zero": r"""Let $X_1, \dots, X_n$ be $s$-subgaussian. For $t > 0$,
        \[ \sum_{i=1}^n \mathbb{E} e^{t X_i} \le n e^{t^2 s^2 / <<2||4>>}. \]""",
    "masses on a set": r"""Let $p$ and $q$ be probability distributions on a finite set $A$. Then
        \[ \sum_{x \in A} p(x) - \sum_{x \in A} q(x) = <<0||1>>. \]""",
    "a mean by name": r"""Let $Z_1, \dots, Z_m$ be i.i.d.\ with mean $\nu$. Then
        \[ \mathbb{E}\Big[\frac1m \sum_{i=1}^m Z_i - \nu\Big] = <<0||\nu>>. \]""",
    "a coin": r"""Let $Y$ be a Bernoulli random variable with parameter $p$. Then
        \[ \mathbb{E}[Y^2] = p<<||^2>>. \]""",
    "the minimiser of a formula": r"""Let $\hat\theta$ be a minimizer of $h(\theta) + \theta^2$.
        Then \[ h(\hat\theta) + \hat\theta^2 <<\le||\ge>> h(0). \]""",
    "an arm that is chosen": r"""We have
        \[ \sum_{t=1}^T (x_{I_t} - y_t) = \sum_{t=1}^T x_{I_t} <<-||+>> \sum_{t=1}^T y_t. \]""",
    "an iterate beside others": r"""We have
        \[ \Big\|\frac1N \sum_{i=1}^N (w_i^t - \bar w^t)\Big\|^2
        \le \frac{1}{N<<||^2>>} \sum_{i=1}^N \|w_i^t - \bar w^t\|^2. \]""",
    "a gradient by name": r"""Suppose that $\|\nabla f(x)\| \le G$ for all $x$. Let
        $g_t = \nabla f(x_t)$ and $x_{t+1} = x_t - g_t$. Then \[ \|g_t\|^2 \le G^2<<||/2>>. \]""",
    "the length of a list": r"""Let $a_1, \dots, a_n$ be reals. Then \[ n^2 \ge <<n||2n>>. \]""",
}


@pytest.mark.parametrize("move", MOVES)
def test_a_move_is_followed_and_its_false_neighbour_is_not(check, move):
    true, false = (
        check(rf"\begin{{proof}}{CHOICE.sub(side, MOVES[move])}\end{{proof}}")[-1]
        for side in (r"\1", r"\2")
    )
    assert true.verdict in HOLDS
    assert false.verdict not in HOLDS


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (r"We set $w = 1$. Then \[ \log w \le w. \]", "log(w) <= w"),
        (r"Fix $h$. Then \[ h(x) \le 1. \]", "h(x) <= 1"),
        (r"Let $\mu = a + b$. Then \[ \mu(t - 1) \le 1. \]", "mu*(t - 1) <= 1"),
        (r"\[ KL\gamma \le 1 \]", "K*L*gamma <= 1"),
        (r"\[ {\|x\|}_1 \le f({x, y}) \]", "norm1(x) <= f(x, y)"),
    ],
)
def test_a_name_keeps_the_meaning_that_a_reader_gives_it(readings, text, read):
    assert readings(text)[-1] == read


def test_a_noun_before_a_preposition_is_not_said_of_what_follows_it(check):
    text = r"Consider positive functions over some set $S$. Then \[ |S| \ge 0. \]"
    assert [fact["read"] for fact in check(text, dry_run=True)[-1].context] == ["S is set"]


def test_a_notation_that_is_explained_is_no_fact(verdicts):
    text = r"For $a, b \ge 0$, let $a \prec b$ mean that $a \le 2b$. Then \[ a \le 3b + 1. \]"
    assert verdicts(text)[-1] not in HOLDS


def test_a_prime_that_the_paper_defines_is_no_derivative(check):
    text = r"Let $f(x) = x^2$ and let $f'(x) = x^5$. Then \[ f'(2) = 32. \]"
    assert check(text)[-1].verdict == "proved"


def test_a_wrong_derivative_gets_its_fix(check):
    row = check(r"Let $g(x) = \ln(1+x) - x$. For $x > 0$, \[ g'(x) = \frac{1}{1+x} + 1. \]")[-1]
    assert row.verdict == "suspect"
    assert "- 1" in row.fix


@pytest.mark.parametrize(
    "text",
    [
        r"For $s \in \{\pm 1\}^n$, let $Q_s = \sum_{i=1}^n s_i z_i$. \[ Q_a = Q_b \]",
        r"Let $H(w) = \|w\| + w_1$. \[ H(u) - \|u\| = H(v) - \|v\| \]",
        r"Suppose that $|w_1| \le \|w\|$ for all $w$. \[ |w_1| \le \|u\| \]",
        r"Let $F(\mathbf x) = \|\mathbf x\| + x_1$. \[ F(\mathbf y) = \|\mathbf y\| + x_1 \]",
        r"Let $D(f) = f(0) + f^*(0)$. \[ D(g) = g(0) + f^*(0) \]",
        r"Let $K(p) = p(1) + \mathbb{E}_p[X]$. \[ K(q) - q(1) = K(p) - p(1) \]",
        r"Let $a_t = b_t + O(1)$. \[ a_2 - b_2 = a_3 - b_3 \]",
    ],
)
def test_a_fact_is_not_moved_where_a_part_of_it_would_stay_behind(verdicts, text):
    assert verdicts(text)[-1] not in (*HOLDS, "suspect")


@pytest.mark.parametrize(
    ("term", "same"), [(r"\mathcal N(0, 1)", False), (r"\mathrm{const}", False), ("M(0, 1)", True)]
)
def test_a_draw_or_an_unnamed_constant_is_another_each_time(verdicts, term, same):
    text = rf"Let $a = x + {term}$ and $b = x + {term}$. \[ a = b \]"
    assert (verdicts(text)[-1] in HOLDS) == same


def test_a_name_is_taken_at_another_value_beside_its_iterates(verdicts):
    text = r"Let $H(w) = \|w - w_t\|^2$. \[ H(u) = \|w_t - u\|^2 \]"
    assert verdicts(text)[-1] in HOLDS


@pytest.mark.parametrize(
    "text",
    [
        r"Let $u_i(t) = a t$. By Chebyshev, \[ \Pr(|u_j(0)| > c) \le \mathrm{Var}(u_j(0)) / c^2 \]",
        r"Let $\lambda(t) > 0$. \begin{proof} We use \[ S_\lambda = O(\gamma / n) \] \end{proof}",
    ],
)
def test_what_a_reader_would_pass_is_not_suspect(verdicts, text):
    assert "suspect" not in verdicts(text)


@pytest.mark.parametrize(
    "sentence",
    [
        "It is <<||tempting to write >>$a_t = 1$.",
        "<<Assume||Instead of assuming>> $a_t = 1$.",
        "<<We have||Typically>> $a_t = 1$.",
        "<<We have||Repeat until>> $a_t = 1$.",
        "<<Assume||Let $k$ be the first $t$ such>> that $a_t = 1$.",
        "<<Each point||At least one point>> satisfies $a_t = 1$.",
        "Assume $a_t = 1$ for all <<||but one >>$t$.",
        "Assume $a_t = 1$ for all $t$<<|| except the first>>.",
        "Assume $a_t = 1$<<|| eventually>>.",
        "Assume $a_t = 1$<<|| on average>>.",
        "Assume $a_t = 1$<<|| up to a constant factor>>.",
        "Let $a_t = 1$<<|| in distribution>>.",
        "Let $c = 0$ (<<and||resp.>> $a_t = 1$).",
        "Is it so: $a_t = 1$<<.||?>>",
        "<<Set||Initialise>> $c = 1$ and let $a_t = c$.",
    ],
)
def test_words_that_weaken_a_formula_make_it_no_fact(verdicts, sentence):
    plain, weakened = (
        verdicts(CHOICE.sub(side, sentence) + r" Then \[ a_t^2 \le 2. \]")[-1]
        for side in (r"\1", r"\2")
    )
    assert plain in HOLDS
    assert weakened == "unknown"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $f$ be <<strictly||geodesically>> convex. \[ 2 f((x + y)/2) \le f(x) + f(y) \]",
        r"Let $f$ be <<||star >>convex. \[ 2 f((x + y)/2) \le f(x) + f(y) \]",
        r"Let $f$ be $L$-Lipschitz<<|| in the $\ell_1$ norm>>. \[ f(x) - f(y) \le L \|x - y\| \]",
        r"Let $x$ be a <<global||local>> minimizer of $f$. \[ f(x) \le f(y) \]",
        r"Let $x$ be the minimizer of $f$<<|| among sparse vectors>>. \[ f(x) \le f(y) \]",
        r"""Let $X_1, \dots, X_n$ be <<mutually ||$4$-wise >>independent random variables.
        \[ \mathbb{E} \prod_{i=1}^n X_i = \prod_{i=1}^n \mathbb{E} X_i \]""",
        r"Let $z$ be a <<real||complex>> number. \[ z^2 \ge 0 \]",
        r"Let $z \in \mathbb{<<R||C>>}$. \[ z^2 \ge 0 \]",
        r"Let $z \in \mathbb{C}$.<< Now let $z > 0$.||>> \[ z^2 \ge 0 \]",
        r"Let $a, b \in \mathbb{<<R}||F}_2>>$. \[ a + b + a \ge 2a + b - 1 \]",
        r"Let $K, L$ be <<reals||convex sets>>. \[ K + L - L = K \]",
        r"Let $S$ and $T$ be <<constants||linear operators>>. \[ ST = TS \]",
        r"Let $g, h$ be <<reals||elements of a group>>. \[ gh = hg \]",
    ],
)
def test_a_word_that_makes_another_thing_of_a_name_is_heeded(verdicts, text):
    plain, other = (verdicts(CHOICE.sub(side, text))[-1] for side in (r"\1", r"\2"))
    assert plain in HOLDS
    assert other in ("unknown", "skipped")


PARALLELOGRAM = r" \[ \|x + y\|^2 + \|x - y\|^2 = 2\|x\|^2 + 2\|y\|^2 \]"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $\|\cdot\|$ be <<the Euclidean||an arbitrary>> norm." + PARALLELOGRAM,
        r"We write $\|\cdot\|$ for the $\ell_<<2||1>>$ norm." + PARALLELOGRAM,
        r"\section{One} Let $\|\cdot\|$ be a norm.<< \section{Next}||>>" + PARALLELOGRAM,
        r"We work in a <<Hilbert||Banach>> space." + PARALLELOGRAM,
        r"We use $\log$ for the <<natural||binary>> logarithm. \[ \log(1 + x^2) \le x^2 \]",
        r"Let $e$ be <<Euler's number||the error>>. \[ e \le 3 \]",
        r"Let $e = x - y$. \[ <<e^x > 0||e \le 3>> \]",
        r"Let $\pi$ be a policy. \[ <<2\pi \le 7||\pi \le 4>> \]",
        r"<<||Let $x^+ = x - g$. >>\[ x^+ \ge 0 \]",
        r"Let $A <<\ge||\succeq>> 0$ and $B <<\ge||\succeq>> 0$. \[ AB = BA \]",
        r"Let $A, B \in [0, 1]<<||^{n \times n}>>$. \[ AB = BA \]",
        r"Let $A, B$ be <<positive||symmetric>>. \[ AB = BA \]",
        r"Let $A = \sum_i x_i x_i<<||^\top>>$ and $B = y y<<||^\top>>$. \[ AB = BA \]",
        r"Let $G$ be <<a real number||the Hessian>>, and $H$ be the Hessian of $h$. \[ GH = HG \]",
    ],
)
def test_the_notation_is_the_one_that_the_prose_sets(verdicts, text):
    usual, other = (verdicts(CHOICE.sub(side, text))[-1] for side in (r"\1", r"\2"))
    assert usual in HOLDS
    assert other not in HOLDS

"""Steps that are one symbol from what the facts give. `<<a||b>>` is wrong, then right."""

import re

import pytest

CHOICE = re.compile(r"<<(.*?)\|\|(.*?)>>")

SIGN = r"""Let $\rho > 0$. We have $D \le \|u + v\|^2$. Hence
    \[ D \le (1 + \rho) \|u\|^2 + \left(1 <<-||+>> \frac1\rho\right) \|v\|^2. \]"""
NUMBER = r"""Let $n \ge 1$. We have $a^2 + 2n b \le 2 c$. Hence
    \[ \frac{a^2}{2n} + b \le \frac{<<1||2>> c}{2n}. \]"""
POWER = r"""Let $\eta > 0$ and $\|g\| \le G$. We have $r \le d + \eta \|g\|^2$. Hence
    \[ \frac{r - d}{2} + 1 \le \frac{\eta <<G||G^2>>}{2} + 1. \]"""
LETTER = r"""Let $\lambda, n > 0$ and $a \le b$. Then \begin{align*} e^{\lambda a} + n
    &\le e^{<<n||\lambda>> b} + n \\ &\le e^{\lambda b} + 2n. \end{align*}"""
PAIR = r"""Let $m, n > 0$ and $m \le 5$. Then
    \[ \frac{a}{2n} + \frac{b}{2n} + c^2 = \frac{a + b}{2<<m||n>>} + c c. \]"""

BY_FACTS = r"""We know \[ u v + w = 2 z. \] Hence \[ (u v + w)^2 + z = <<2||4>> z^2 + z. \]"""
SOLVED = r"""Let $k > 0$. We know \[ k (u + v) = z^2. \] Hence
    \[ 3 + u + v = 3 <<-||+>> \frac{z^2}{k}. \]"""
TRANSPOSE = r"""\[ (y - Xw)^\top (y - Xw)
    = y^\top y - 2 w^\top <<X||X^\top>> y + w^\top X^\top X w. \]"""
HAT = (
    r"""\[ (\hat\theta - \theta)^2 = \hat\theta^2 - 2 <<\theta||\hat\theta>> \theta + \theta^2 \]"""
)
MISCAST = r"""\[ \frac{v(w) - v(z)}{v(z) - v(y)} \cdot \frac{v(z) - v(y)}{2}
    = \frac{<<z||v>>(w) - v(z)}{2} \]"""
ENTRY = r"""\[ 2 (x_{t+1} - x_t) + 3 x_t = 2 x_{t<<-||+>>1} + x_t \]"""
GEOMETRIC = r"""Let $0 < q < 1$. Then \[ \sum_{n=0}^\infty 3 q^n = \frac{3}{1 <<+||->> q}. \]"""
TOWER = r"""\[ \mathbb{E}[\mathbb{E}[X^2 \mid Y]] + <<2||>>\mathbb{E}[X] = \mathbb{E}[X^2 + X] \]"""
UNION = r"""\[ \mathbb{P}(A \cap B)
    = \mathbb{P}(A) <<-||+>> \mathbb{P}(B) - \mathbb{P}(A \cup B) \]"""
EVENT = r"""\[ \mathbb{P}(S_n/n - p \ge t) = \mathbb{P}(S_n \ge n (p <<-||+>> t)) \]"""
OF_EQUATIONS = [EVENT, BY_FACTS, SOLVED, TRANSPOSE, HAT, MISCAST, ENTRY, GEOMETRIC, TOWER, UNION]


@pytest.fixture
def suspects(check):
    def found(text, side=r"\1"):
        rows = check(rf"\begin{{proof}}{CHOICE.sub(side, text)}\end{{proof}}")
        return [row for row in rows if row.verdict == "suspect"]

    return found


@pytest.mark.parametrize("text", [SIGN, NUMBER, POWER, LETTER, PAIR, *OF_EQUATIONS])
def test_the_slip_is_found_with_its_fix_and_the_right_text_passes(suspects, text):
    (row,) = suspects(text)
    assert "proved" in row.evidence
    assert row.fix
    assert suspects(text, r"\2") == []


@pytest.mark.parametrize(
    "text",
    [
        # The same for another name.
        r"We know \[ 2 I(X_1) + 1 = 3 H(Y) - 1. \] Likewise \[ 2 I(X_2) + 2 = 3 H(Y). \]",
        # S may be symmetric.
        r"\[ (y - Sw)^\top (y - Sw) = y^\top y - 2 w^\top S y + w^\top S S w \]",
        # The two may have one mean.
        r"\[ 2 \mathbb{E}[X_t + Y] + 1 = 2 \mathbb{E}[X_{t-1}] + 2 \mathbb{E}[Y] + 1 \]",
        # The events may be nested, or disjoint.
        r"\[ \mathbb{P}(a \le X \le b) = \mathbb{P}(X \le b) - \mathbb{P}(X < a) \]",
        r"\[ \mathbb{P}(A \cup B) = \mathbb{P}(A) + \mathbb{P}(B) \]",
        r"\[ \mathbb{P}(A) \le \mathbb{P}(A \cap B) \]",
        r"\[ \mathbb{P}(A \setminus B) = \mathbb{P}(A) - \mathbb{P}(B) \]",
        # The law may be symmetric.
        r"\[ \mathbb{P}(X - \mu \ge 2t) = \mathbb{P}(X \le \mu - 2t) \]",
        # The sequence may go on with the negatives of its terms.
        r"\[ \max_{1 \le k \le n} |X_k| = \max_{1 \le k \le 2n} X_k \]",
        r"\[ \mathbb{E}[\sum_{n=1}^N f(X_n)] = \sum_{n=1}^N \mathbb{E}[f(X_1)] \]",
        r"\[ |\bar f(x)| - \sup_{h \in F} |\bar h(y)| \le |\bar f(x)| - |\bar f(y)| \]",
        # The names are new.
        r"\[ \theta_2 x + \log(\theta_1) + \beta_1 = \beta_2 x + \beta_1 + \log(\theta_1) \]",
        # An equal is put in.
        r"\[ (a + u)^2 + 1 = a^2 + 2 a u + v^2 + 1 - u^2 + u^2 - v^2 + c - d \]",
    ],
)
def test_an_equation_that_an_unstated_fact_would_give_is_let_pass(suspects, text):
    assert suspects(text) == []


def test_a_slip_that_is_carried_on_and_then_undone_is_one_finding(suspects):
    text = r"""\begin{align} (a + b)^2 + c &= a^2 + 3ab + b^2 + c \\
        &= a(a + 3b) + b^2 + c \\
        &= a(a + <<2||4>>b) + b^2 + c \end{align}"""
    (row,) = suspects(text)
    assert (row.line, "line 3 undoes it" in row.evidence) == (1, True)
    assert [row.line for row in suspects(text, r"\2")] == [1, 3]


def test_the_last_index_of_a_range_may_be_picked_in_a_statement(check):
    text = r"\begin{lemma} Let $i \le n$. Then at the last layer ($i = n$) it is flat. \end{lemma}"
    assert [row.verdict for row in check(text)] == ["unknown"]


def test_a_claim_of_the_running_text_is_forgotten_unless_it_is_cited(check):
    def verdict(between, reason=""):
        steps = "".join(rf"We have \[ u_{{{n}}}^2 \ge 0. \] " for n in range(between))
        text = rf"We have \[ a^2 \le b \label{{far}} \] {steps} Hence{reason} \[ a^2 \le b + 1. \]"
        return check(text)[-1].verdict

    assert [verdict(5), verdict(45), verdict(45, r" by \eqref{far}")] == [
        "proved",
        "unknown",
        "proved",
    ]


def test_one_edit_that_mends_two_steps_is_one_finding(suspects):
    (row,) = suspects(LETTER)
    assert [(edit["old"], edit["new"].strip()) for edit in row.edits] == [("n", r"\lambda")]
    assert "the next step undoes it" in row.evidence


@pytest.mark.parametrize(
    "aside",
    [
        "Here $@$ is as in the usual construction",
        "We normalise so that $@$ stays below one",
        "Suppose that $@$ never exceeds its bound",
    ],
)
@pytest.mark.parametrize(("text", "name"), [(NUMBER, "c"), (POWER, "G"), (PAIR, "m")])
def test_what_went_unread_may_stand_in_for_the_edit(suspects, text, name, aside):
    assert suspects(text.replace(". ", f". {aside.replace('@', name)}. ", 1)) == []


def test_a_bound_that_is_merely_loosened_until_it_is_proved_is_no_evidence(suspects):
    text = r"""We have $a + b^2 \le c + 1$. Hence \[ 2a + 2b^2 + d^2 \le 2c + d^2 - 40. \]"""
    assert suspects(text) == []


def test_a_line_that_only_renames_what_the_next_one_has_is_no_evidence(suspects):
    text = r"""Let $a \le b$ and $s, t > 0$. Then \begin{align*} e^{t a} + 2s
    &\le e^{s b} + 2s \\ &\le e^{t b} + 2s. \end{align*}"""
    assert suspects(text) == []


def test_a_claim_whose_condition_has_lapsed_may_be_what_the_author_uses(suspects):
    aside = r"When $k = 1$ we get \[ @ \le 0. \] We have"
    assert suspects(NUMBER.replace("We have", aside.replace("@", "c"))) == []
    assert suspects(NUMBER.replace("We have", aside.replace("@", "z")))


def test_a_function_that_only_a_hypothesis_names_is_not_taken_for_any_function(check):
    text = r"\begin{lemma} Given $\mu$ and $\nu$, if $<<>>$ then $\mu = \nu$. \end{lemma}"
    verdicts = [
        check(text.replace("<<>>", hypothesis))[-1].verdict
        for hypothesis in (r"F(\mu) = F(\nu)", r"\mu \le \nu")
    ]
    assert verdicts == ["unknown", "suspect"]


def test_two_signs_need_not_be_the_same_sign(suspects):
    text = r"Then \[ \frac{c \sigma_1 \sigma_2 + \sigma_1 \sigma_2}{@} = c + 1. \]"
    assert suspects(text.replace("@", r"\sigma_1 \sigma_1"))
    assert suspects(text.replace("@", r"\sigma_1 \sigma_2")) == []


def test_a_matrix_is_not_taken_for_an_indicator(suspects):
    text = r"With these labels, \[ (X^T X + \lambda I) X^T = X^T (@ X^T + \lambda I). \]"
    assert suspects(text.replace("@", ""))
    assert suspects(text.replace("@", "X")) == []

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


@pytest.fixture
def suspects(check):
    def found(text, side=r"\1"):
        rows = check(rf"\begin{{proof}}{CHOICE.sub(side, text)}\end{{proof}}")
        return [row for row in rows if row.verdict == "suspect"]

    return found


@pytest.mark.parametrize("text", [SIGN, NUMBER, POWER, LETTER, PAIR])
def test_the_slip_is_found_with_its_fix_and_the_right_text_passes(suspects, text):
    (row,) = suspects(text)
    assert "proved" in row.evidence
    assert row.fix
    assert suspects(text, r"\2") == []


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

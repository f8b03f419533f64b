"""Earlier lines and lemmas as facts; theorems from their proofs; what a row takes on trust."""

import pytest

HOLDS = ("proved", "conditional")


def inside(environment, body, title=""):
    return f"\\begin{{{environment}}}{title}\n{body}\n\\end{{{environment}}}\n"


def said(*comments):
    return "".join(f"% lemmacheck: {comment}\n" for comment in comments)


def lines(row):
    return [fact["line"] for fact in row.uses]


def test_an_open_line_is_used_and_listed(check):
    first, second = check(
        "We know that\n\\[ R \\le 2S + 1. \\]\nRearranging,\n\\[ S \\ge (R - 1)/2. \\]"
    )
    assert (first.verdict, second.verdict, lines(second)) == ("unknown", "proved", [2])
    assert second.cites == (f"{second.file}:2",)


@pytest.mark.parametrize(("bound", "holds"), [("a_1 - a_{T+1}", True), ("a_1 - a_T", False)])
def test_an_equation_is_summed_over_its_index(check, bound, holds):
    text = r"Let $T \ge 1$. For every $t \ge 1$, \begin{equation}\label{e} r_t \le a_t - a_{t+1}."
    text += rf"\end{{equation}} Summing \eqref{{e}}, \[ \sum_{{t=1}}^T r_t \le {bound}. \]"
    row = check(text)[-1]
    assert (row.verdict in HOLDS) == holds
    assert not holds or (row.cites, row.uses[-1]["for_every"]) == (("e",), ["t"])


@pytest.mark.parametrize(("start", "holds"), [(2, True), (1, False)])
def test_a_fact_keeps_the_range_of_its_index(check, start, holds):
    text = rf"Assume that $a_t \le 1$ for all $t \ge 2$. Then \[ \sum_{{t={start}}}^5 a_t \le 5. \]"
    assert (check(text)[-1].verdict in HOLDS) == holds


@pytest.mark.parametrize(("context", "holds"), [(r"m \ge 5", True), (r"m \ge 3", False)])
def test_a_lemma_needs_its_hypotheses(check, context, holds):
    text = inside("lemma", r"\label{l} If $m \ge 4$, then $R \le 1/m$.") + "\\section{Use}"
    row = check(text + rf"Let ${context}$. By Lemma~\ref{{l}}, \[ R \le 1/3. \]")[-1]
    assert (row.verdict in HOLDS) == holds


def test_a_lemma_is_taken_at_other_values_only_if_it_speaks_of_all(check):
    use = r"\section{Use} Let $b > 0$. By Lemma~\ref{l}, \[ g(2b) \le 2b. \]"
    general = inside("lemma", r"\label{l} For all $a > 0$, $g(a) \le a$.")
    particular = inside("lemma", r"\label{l} Let $a$ be the root of $g$. Then $g(a) \le a$.")
    assert check(general + use)[-1].cites == ("l",)
    assert check(particular + use)[-1].verdict not in HOLDS


@pytest.mark.parametrize(("factor", "holds"), [("2", True), ("", False)])
def test_a_theorem_gets_its_verdict_from_its_proof(check, factor, holds):
    text = inside("theorem", rf"\label{{t}} For $T \ge 1$, $R \le {factor}\sqrt{{T}}$.")
    text += "\\appendix\\section{Proofs}\n"
    text += inside("proof", r"\[ R \le \sqrt{T} + \sqrt{T} = 2\sqrt{T} \]", r"[Proof of \ref{t}]")
    theorem = check(text)[0]
    assert (theorem.role, theorem.verdict == "proved") == ("statement", holds)
    assert not holds or theorem.cites == (f"{theorem.file}:6",)


def test_a_case_alone_does_not_prove_a_theorem(check):
    theorem = inside("theorem", r"We have $R \le 1$.")
    one = r"If $x \ge 0$, then $R \le 1$."
    assert check(theorem + inside("proof", one))[0].verdict not in HOLDS
    assert check(theorem + inside("proof", one + r" Otherwise $R \le 0$."))[0].verdict == "proved"


def test_a_proof_may_not_choose_what_its_theorem_leaves_free(check):
    text = inside("theorem", r"For $c > 0$, $R \le c$.")
    assert check(text + inside("proof", r"Set $c = 2$. Then $R \le 2$."))[0].verdict not in HOLDS


def test_a_proof_does_not_rest_on_its_statement(check):
    text = r"We will see that \[ R \le S. \]" + inside("theorem", r"\label{t} \[ R \le S. \]")
    rows = check(text + inside("proof", r"By Theorem~\ref{t}, \[ 2R \le 2S. \]"))
    assert rows[-1].verdict not in HOLDS


def test_two_lemmas_do_not_prove_each_other(check):
    text = inside("lemma", r"\label{a} $R \le S$.") + inside("proof", r"By \ref{b}, $R \le S$.")
    text += inside("lemma", r"\label{b} $2R \le 2S$.") + inside(
        "proof", r"By \ref{a}, $2R \le 2S$."
    )
    assert all(row.cites for row in check(text) if row.verdict in HOLDS)


def test_nothing_rests_on_a_suspect_line(check):
    text = r"For all real $a, b$, \[ (a + b)^2 = a^2 + ab + b^2. \]"
    text += r" Hence \[ (a + b)^2 - ab = a^2 + b^2. \]"
    slip, later = check(inside("proof", text))
    assert (slip.verdict, later.verdict in HOLDS, later.uses) == ("suspect", False, ())


def test_an_open_step_says_what_is_left(check):
    (row,) = check(r"Hence \[ D + \eta \|g\|^2 \le D + \eta G^2. \]")
    assert (row.verdict, row.left.replace(" ", "")) == ("unknown", r"\lVertg\rVert\leG")


@pytest.mark.parametrize(
    "step",
    [
        r"0 \le L_n",
        r"\Pr(A \cap B) = \Pr(A) \Pr(B)",
        r"\delta \le n",
        r"\frac{1}{p} \le \frac{p}{2}",
    ],
)
def test_conventions_are_not_the_claim_in_disguise(verdicts, step):
    assert verdicts(rf"\[ {step} \]")[0] not in HOLDS


@pytest.mark.parametrize(("rate", "verdict"), [(2, "cited"), (200, "suspect")])
def test_a_named_theorem_has_its_constants_checked(check, rate, verdict):
    step = rf"\[ \Pr(|\hat\mu - \mu| \ge t) \le 2\exp(-{rate}nt^2) \]"
    (row,) = check(said("assume n >= 1, t > 0", "cite Hoeffding") + step)
    assert row.verdict == verdict
    assert "Hoeffding's inequality" in (row.evidence or row.message)


@pytest.mark.parametrize(("context", "verdict"), [("x >= 0", "undefined"), ("x > 0", "proved")])
def test_an_instance_does_not_make_its_value_defined(verdicts, context, verdict):
    text = inside("lemma", "\\label{l}\n" + said("assume t > 0") + r"\[ \log(t) \le t - 1 \]")
    text += inside("lemma", said(f"assume {context}", "use l") + r"\[ \log(1/x) \le 1/x - 1 \]")
    assert verdicts(text) == ["proved", verdict]


@pytest.mark.parametrize(
    "text",
    [
        said(r"assume $c > 0$, $n \ge 1$, $c n \in \mathbb{Z}$")
        + r"\[ \sum_{i=1}^{c n} 1 \ge n \]",
        said("let $a_i = i + k$") + r"\[ \sum_{k=1}^{2} a_k = 6 \]",
        said("assume X is random") + r"\[ 0 \le \mathbb{E}[X^2] \] \[ \mathbb{E}[X^2] < \infty \]",
        said("cite the model") + r"\[ \mathbb{E}_P[X] \le 1 \] So \[ \mathbb{E}_Q[X] \le 1 \]",
    ],
)
def test_nothing_is_added_in_silence(verdicts, text):
    assert verdicts(text)[-1] not in HOLDS


def test_entries_at_equal_indices_are_one(verdicts):
    assert verdicts(said("assume n = 2") + r"\[ x_n - x_2 = 0 \]") != ["refuted"]


def test_a_lemma_is_used_beside_a_forall(verdicts):
    text = said("assume a is sequence", "assume forall t: a[t] >= 0")
    text += inside("lemma", said("assume t >= 1", "cite Smith") + r"\[\label{e} a_t \le 1 \]")
    text += said("assume T >= 1", "use e") + r"\[ \sum_{t=1}^T a_t \le T \]"
    assert verdicts(text) == ["cited", "proved"]


def test_a_claim_in_a_box_keeps_the_comments_that_it_rested_on(verdicts):
    box = inside("tcolorbox", said("assume x >= 1") + r"\[ x \le x^3 \]")
    assert verdicts(box + r"\[ x \le x^2 \]")[-1] not in HOLDS


def test_a_step_gets_only_the_comments_that_bear_on_it(check):
    text = said(*(rf"assume $c_{{{n}}} \ge {n}$" for n in range(50)), "assume $c_3 \\le c_4$")
    (row,) = check(text + r"\[ c_3 > 2 \]", dry_run=True)
    assert [fact["line"] for fact in row.context] == [4, 5, 51]


def test_a_reference_to_what_is_only_wanted_proves_nothing(verdicts):
    text = r"We want to show \begin{equation}\label{g} R \le S. \end{equation}"
    assert verdicts(inside("proof", text + r" Towards \eqref{g}, \[ 2R \le 2S. \]"))[1] not in HOLDS


@pytest.mark.parametrize("said", ["independent", "i.i.d.", ""])
def test_a_proof_from_independence_says_so(check, said):
    step = r"\[ \mathbb{E}[\prod_{i=1}^n X_i] = \prod_{i=1}^n \mathbb{E}[X_i] \]"
    (row,) = check(rf"Let $X_1, \dots, X_n$ be {said} random variables. Then {step}")
    assert (row.verdict == "proved") == bool(said)
    assert (f"the entries of X are taken to be {said}" in row.notes) == bool(said)

"""What a notation or a reason takes for granted is a convention, and its row names it."""

import pytest

PREAMBLE = r"\def\E{\mathbb{E}}\def\P{\mathbb{P}}\def\F{\mathcal{F}}\def\1{\mathbb{1}} "
COUNT = r"\sum_{t=1}^T \1\{I_t = i\}"


# The @ is filled in twice: rightly, and then so that the step is false.
@pytest.mark.parametrize(
    ("text", "right", "wrong", "need"),
    [
        (
            r"\[ (x - y)^\top \Sigma (x - y) = x^\top \Sigma x - @ x^\top \Sigma y"
            r" + y^\top \Sigma y \]",
            "2",
            "3",
            "symmetric(Sigma)",
        ),
        (
            r"\[ x^\top \Sigma y = y^\top @ x \]",
            r"\Sigma",
            r"\Sigma^\top \Sigma",
            "symmetric(Sigma)",
        ),
        (
            r"By @, \[ f(x) - f(y) \le \langle \nabla f(x), x - y \rangle \]",
            "convexity",
            "concavity",
            "convex(f)",
        ),
        (
            r"By convexity, \[ f(\frac{x + y}{2}) \le \frac{f(x) + f(y)}{@} \]",
            "2",
            "3",
            "convex(f)",
        ),
        (
            r"By smoothness, \[ f(y) \le f(x) + \langle \nabla f(x), y - x \rangle"
            r" + \frac{L}{@} \|y - x\|^2 \]",
            "2",
            "4",
            "smooth(f, L)",
        ),
        (
            r"By @, \[ f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle"
            r" + \frac{\mu}{2} \|y - x\|^2 \]",
            "strong convexity",
            "convexity",
            "strongly_convex(f, mu)",
        ),
        (
            r"By @, \[ \E[e^{\sum_{i=1}^n X_i}] = \prod_{i=1}^n \E[e^{X_i}] \]",
            "independence",
            "linearity",
            "X is independent sequence",
        ),
        (
            r"Then \[ \E[\E[X \mid \F_t] \mid \F_{@}] = \E[X \mid \F_{@}] \]",
            "t-1",
            "t+1",
            "measurable(F_cal_t_minus_1, F_cal_t)",
        ),
        (
            r"Then \[ \E[e^{S_{@}} Y] = \E[e^{S_{@}} \E[Y \mid \F_{t-1}]] \]",
            "t-1",
            "t",
            "measurable(S_t_minus_1, F_cal_t_minus_1)",
        ),
        (
            r"Then \[ \E \langle g_t, x_{@} \rangle"
            r" = \E \langle \E[g_t \mid \F_{t-1}], x_{@} \rangle \]",
            "t",
            "t+1",
            "measurable(x_t, F_cal_t_minus_1)",
        ),
        (
            r"Then \[ \P(A) \le \P(A \cap G) + \P(\bar @) \]",
            "G",
            "H",
            "occurs(G_bar) iff not occurs(G)",
        ),
        (
            r"Then \[ \langle x, y \rangle \le \|x\|_{V^{@}} \|y\|_{V} \]",
            "-1",
            "2",
            "pd(V)",
        ),
        (r"Then \[ \|\Pi_K(x) - u\| @ \|x - u\| \]", r"\le", r"\ge", "u in K"),
        (r"Then \[ \E[X] = \int_@^\infty \P(X > t) dt \]", "0", "1", "X >= 0"),
        (r"Then \[ \sum_{i=1}^K \1\{N = i\} = @ \]", "1", "2", "N <= K"),
        (
            rf"Then \[ \sum_{{i=1}}^K {COUNT} = @ \]",
            "T",
            "K",
            "all(I[t] in Z and I[t] >= 1 and I[t] <= K, t, 1, T)",
        ),
        (
            rf"Then \[ \sum_{{t=@}}^T \Delta_{{I_t}} = \sum_{{i=1}}^K \Delta_i {COUNT} \]",
            "1",
            "2",
            "all(I[t] in Z and I[t] >= 1 and I[t] <= K, t, 1, T)",
        ),
        (
            r"Then \[ \prod_{t=1}^T (1 - a_t) \le \exp(-@ \sum_{t=1}^T a_t) \]",
            "",
            "2",
            "all(1 - a[t] >= 0, t, 1, T)",
        ),
        (r"Then \[ (1 - ab)^t \|x\|^2 \le e^{-@abt} \|x\|^2 \]", "", "2", "1 - a*b > 0"),
        (r"By @, \[ \E[XY] = \E[X] \E[Y] \]", "independence", "symmetry", "independent(X, Y)"),
        (r"Then \[ f(\hat x) \le \@_{x \in S} f(x) \]", "sup", "inf", "x_hat in S"),
        (
            r"Then \[ \sum_{t=1}^T a_t = \sum_{t=1}^m a_t + \sum_{t=@}^T a_t \]",
            "m+1",
            "m",
            "m <= T",
        ),
        (
            r"Then \[ \sum_{i \in S} |a_i| @ \sum_{i=1}^d |a_i| \]",
            r"\le",
            "=",
            "subset(S, range(1, d))",
        ),
        (
            r"Then \[ \sum_{i=1}^K p_i (a_i - c) = \sum_{i=1}^{@} p_i a_i - c \]",
            "K",
            "K-1",
            "sum(p[i], i, 1, K) == 1",
        ),
        (r"Then \[ \|x\|_1 \le \sqrt{@} \|x\|_2 \]", "d", "d/2", "dim(x) == d"),
        (r"Then \[ \P(X \ge a) \le \frac{\E[X]}{@a} \]", "", "2", "X >= 0"),
        (r"Then \[ x^\top A x \le \lambda_{\@}(A) \|x\|^2 \]", "max", "min", "symmetric(A)"),
    ],
)
def test_a_step_is_conditional_on_it_and_its_neighbour_is_not(check, text, right, wrong, need):
    (row,) = check(PREAMBLE + text.replace("@", right))
    assert row.verdict == "conditional"
    assert need in row.needs
    (row,) = check(PREAMBLE + text.replace("@", wrong))
    assert row.verdict in ("unknown", "suspect")


def test_a_reason_that_is_not_needed_is_no_condition(verdicts):
    text = r"By independence, \[ \E[\sum_{i=1}^n X_i] = \sum_{i=1}^n \E[X_i] \]"
    assert verdicts(PREAMBLE + text) == ["proved"]


def test_a_property_is_not_guessed_among_two_functions(verdicts):
    text = r"By convexity, \[ f(\frac{x+y}{2}) + g(x) \le \frac{f(x) + f(y)}{2} + g(x) \]"
    assert verdicts(PREAMBLE + text) == ["unknown"]


def test_a_sigma_that_the_step_transposes_is_not_taken_to_be_symmetric(verdicts):
    assert verdicts(r"\[ x^\top \Sigma y = x^\top \Sigma^\top y \]") in (["unknown"], ["suspect"])

"""Mistakes of form. Beside each slip stands what its author meant, which must raise no alarm."""

import pytest

from lemmacheck.sources.manuscripts import of_file
from lemmacheck.sources.tex.paper import read_paper
from lemmacheck.sources.tex.slips.form import mistakes_of_form
from lemmacheck.sources.tex.slips.inquiry import Inquiry
from lemmacheck.sources.tex.verdicts import Decision, row


@pytest.fixture
def flaws(tmp_path, runner):
    """The evidence found in a text. No step is decided."""

    def run(text):
        path = tmp_path / "main.tex"
        path.write_text(r"\def\E{\mathbb{E}}" + text)
        document = of_file(path).open()
        paper = read_paper(document)
        decisions = {step.number: Decision(step, row(step.place, None)) for step in paper.steps}
        found = mistakes_of_form(Inquiry(paper, decisions, document, runner))
        return [finding.evidence for finding in found]

    return run


@pytest.mark.parametrize(
    ("text", "wrong", "right", "said"),
    [
        (r"\[ S = \sum_{j=1}^m w_@ \log p_@ \]", "k", "j", "$k$ stands where"),
        (r"\[ D \le \sup_{g \in G} (R(@) - 1) \]", r"\hat g", "g", r"$\hat g$ stands where"),
        (r"\[ P = \prod_{s=1}^t (1 - a_@) \]", "t", "s", r"nothing after $\prod_{s=1}^t$"),
        (r"\[ \sum_{j=1}^d u_j^2 = @\|u\|^2 \]", r"\sum_{j=1}^d", "", "a sum already"),
        (r"\[ \sum_{s=1}^N r_{s,j} \le 4 c_{@j} \]", "s", "N", "outside any sum"),
        (r"\[ \sum_{s=1}^N r_s \le 4\sqrt{@} \]", "s", "N", "outside any sum"),
        (r"\[ Z = \sum_{i=1}^n a_i b_@ \]", "k", "i", "the index $k$ occurs nowhere else"),
        (r"\[ Z = \sum_{k=1}^{@} a_k \]", "k", "m", "its own limit"),
        (r"\[ Z = \sum_{i=1}^n \sum_{@=1}^m a_{i} c_{@} \]", "i", "j", "one index twice"),
        (r"$L$ \[ \sum_{j=1}^@ c_j^2 \le \sum_{j=1}^L h(c_j) \]", "m", "L", "the same sequence"),
        (
            r"\[ h(u_k) - h(u^*) \le g^\top (u_k - @^*) = d^\top (u_k - u^*) \]",
            "v",
            "u",
            "$v^*$ occurs nowhere else",
        ),
        (r"For $\E(Y_j)$, \[ M = \sum_{j=1}^n \E(@_j) \]", "y", "Y", "$Y_j$ in its place"),
        (r"$r_j = y_j - m_j$, so \[ Q = \sum_j (y_j - m_@)^2 / m_j \]", "0", "j", "$m_0$ occurs"),
        (r"\[ g(c k + c m) \le g(c k) + g(c@m) \] and $g(c m)$", "_", " ", "$c_m$ occurs nowhere"),
        (r"\[ (p q r)^k = p^k q^k @^k \]", "q", "r", "$r$ is missing"),
        (r"Let $\psi(u)$ be. \[ B_\psi(u, v) = @(u) - @(v) \]", "h", r"\psi", r"without $\psi$"),
        (r"\[ w^\top y \le w^\top @ + \|y\| \]", "", "z", "$w^\\top$ is a vector"),
        (r"\[ h(2 u) \le 1, \quad @(2 u) - h(v) \le 1 - h(v) \]", "", "h", "argument of $h$"),
        (r"\[ \mu \|w - w@\|^2 \le F(w) \]", "", "'", "from itself"),
        (r"\[ v^\top (B + D) v = v^\top B v + v^\top D v@ \]", r"^\top", "", "at both ends"),
        (r"\[ M = \sum_{i=0}^\infty a^i \le 1 + @ a^{k} \le 3 \]", "", r"\sum_k", "neither end"),
        (r"\[ c \prod_{i=1}^n r^{y_@} = c r^{\sum_i y_i} \]", "1", "i", "$y$ stands where"),
        (r"\[ m = \int_0^1 g(@) \, du \]", "s", "u", "$s$ stands where"),
        (r"\[ \lim_{@ \to \infty} |a_k - a| = 0 \]", "x", "k", "$k$ stands where"),
        (r"\[ 2 b (a + 1@ = 2 a b + 2 b \]", "", ")", "a ( is never closed"),
        (r"\[ a^2 + a = a @ a + 1 ] \]", "", "[", "a ] closes nothing"),
        (r"\[ u + 1 \le @ 2 v \]", r"\le", "", "nothing between"),
        (r"\[ A \le B + 1 @ C + 2 \le D \]", r"\ge", r"\le", "both directions"),
    ],
)
def test_a_slip_of_form_is_found_and_its_correction_is_not(flaws, text, wrong, right, said):
    found = flaws(text.replace("@", wrong))
    assert any(said in evidence for evidence in found), found
    assert flaws(text.replace("@", right)) == []


@pytest.mark.parametrize(
    "display",
    [
        r"\sum_{i=1}^n a_i \le \sum_{i=1}^n C^2",
        r"e^{-t c} E(e^{t S}) = e^{-t c} e^{t^2/2}",
        r"\sum_{s=1}^t \eta_s \ge \sum_{s=1}^t \eta_t",
        r"\sum_{s=1}^t (a_s + b_s) = \Gamma_{no} + \Gamma_{sp}",
        r"V = \min_\theta \|y - \hat y\|",
        r"\sum_{i=1}^n \E[X_i] = n \E[X_i]",
        r"\sum_{i=1}^n p_i \ge p_i",
        r"w_i = \frac{v_i}{\sum_{i=1}^n v_i}",
        r"\sum_{k=0}^{k_n} q^k = \frac{q^{k_n + 1} - 1}{q - 1}",
        r"\sum_{r=1}^n c_{r-1} = \sum_0^{n-1} c_r",
        r"\sum_{i=1}^n a_i = \sum_{i=1}^n \unknown",
        r"\sum_{i=1}^n \sum_{j=1}^n a_i a_j = \sum_{i=j} a_i^2 + \sum_{i \ne j} a_i a_j",
        r"\lim_{\epsilon \to 0} \|Y(t)\| \le c",
        r"\lim_{t \to \infty} c_k = c_k",
        r"\lim_{n \to \infty} P(T_m(y) = 1) = c",
        r"J = \mathbf{v}_k^T x + v_k",
        r"\int_0^1 g(s) \, du = g(s)",
        r"m = \int g(x) \, d\mu",
        r"\prod_{i=1}^n y_1 = y_1^n",
        r"f(x) = g(h(x)",
        r"2 u = \openbracket u + u)",
        r"2 u = u + u \quad \text{(since } a > 0)",
        r"a) \quad 2 u = u + u",
        r"2 u = (u + u \] \[ + c) = w",
        r"\begin{aligned} u \le \\ \le v \end{aligned}",
        r"\frac1n \sum_{Z_{a}} 2 h(x) + c = \frac1n \sum_{i=1}^n 2 h(x_i) + c",
        r"m \ge \|A\| + \|B\| < \infty",
        r"\|x - x\| = 0",
        r"a I a^\top = a a^\top",
        r"R_S(w) = \frac1m \sum_{i=1}^m \ell(w, z_i)",
        r"g(u - v) + h(w) = g(u - v) + h(P w) = g(u - v) + h(w) + 0",
        r"c^\top - y^\top A = 0",
        r"g(u - v) + h(a, w) = g(u - v) + h(\cdot, w) = g(u - v) + h(a, w) + 0",
        r"f(x) - f(x^*) \le f(x) + 1",
        r"V = \sum_{k=0}^{k(t) - 1} x_k",
        r"g + \sum_i a_i^* \nabla f_i + \sum_i b_i^* \nabla h_i = 0, \quad a_i^* f_i = 0",
        r"h(u_k) - h(\hat v) \le g^\top (u_k - \hat u) = d^\top (u_k - \hat v)",
        r"m = \frac{g_1 + g_k}{k} + \frac{g_2 + g_k}{k} - \frac{B_k}{k}",
        r"N = \sum_{i \le m} |A_i| - \sum_{i \le m} |A_i \cap B| + |A_1 \cap \cdots \cap A_m|",
        r"\sum_i 2 f(x_i; w) + c \le \E 2 f(x; w) + c + a \le \sum_i 2 f(x_i; w) + c + b",
        r"\prod_{C \in G} f_C = \prod_{i \in C} f_C \cdot \prod_{i \notin C} f_C",
        r"R \ge \sum_{t \in T} \mathbb{P}_t(U \ne t)",
        r"D = \sum_{i=1}^n a_{ij} C_{ij} = \sum_{j=1}^n a_{ij} C_{ij}",
        r"H = \sum_{i=1}^m a_{ij} a_{ik}",
        r"\|\sum_{i=1}^n w_i u_i\| \le h((u_i)_{i=1}^n, K)",
        r"\sum_{u \in L} \sqrt{f_u} \le \sqrt{|\{u \in L : f_u > 0\}|}",
        r"1 - \prod_{v \in S} m_v = 1 - \underset{v \in S}{GM}(m_v)^{|S|}",
        r"|\sum_{l=0}^{t-1} x_l|^2 + c = |\sum_{l=0}^{t-2} x_l|^2 + b = |\sum_{l=0}^{t-1} x_l|^2",
        r"J = \E[\sum_{n \ge 0} d^n c(X_n) \mid X_0 = i], \quad c(X_n) = 1",
        r"L = \sum_{l=1}^L D_k(A_l, B_l)",
        r"\sum_{t=1}^T r_{i,t} - \sum_{t=1}^T p_i \le c",
        r"D_f(P, Q) = \sup_\phi \E_P \phi + \gamma(\phi), \quad f(1) = 0",
        r"a = f \mathrm{opt}(DLP) \le f \mathrm{opt}(RLP) \le f \mathrm{opt}(ILP)",
        r"S = \sum_{n=1}^\infty P(\exists j : u^j > n) \le \sum_{n=1}^\infty e^{-n}",
        r"S \le \sum_{r=1}^m (2 p^\top \tilde{r}_0)^2",
        r"\sum_{t=1}^T 1/\sqrt{t} \le 2\sqrt{t} |^T_0 = 2\sqrt{T}",
        r"H_f(w) = 2 + 8 A(w), \quad f(w) = 0",
        r"K = \sum_{i=1}^{d_{in}} x(i) y(i)",
        r"B = \sum_{i=1}^{i=N} g(p_i)",
        r"v = \min_{\omega \in A} \int_0^1 |\dot\omega|^p",
        r"\tau = \min_{V \in G} \|V^* u\|",
        r"R = \sum_{m=0}^{m_j} q_j",
        r"Z = <f - y, f - y> - <g - y, g - y> = 2<f, g>",
        r"a < b \text{ whenever } c < d \; or \; a > b \; whenever \; c > d",
        r"I \le \sum_{t=1}^T \|u_t - x_t\|^2 + \|u_1 - x_1\|^2 - \|u_T - x_{T+1}\|^2",
        r"(u', v') = (u, v) - F(u, v)",
        r"v = \sum_{a \in A} p(a) q(s, a) = q(s, a(s))",
        r"\prod_{i=1}^n h_i(t/n) = (1 + i t m/n)^n",
        r"\sup_{\mathbb{S} \in U} R_{\mathcal{S}}(h) \le c",
        r"G = \prod_{j \in J} S_j = \{ (s_j)_{j \in J} : \text{$s_j \in S_j$} \} \subset S_j",
        r"(g(v_1), g(v_d)) + v d = 2 v^t v",
        r"D = \sup_f \frac1n \sum_{i=1}^n f(X_i) - \E f(X), \quad m = \sum_{i=1}^n f(X_i)",
        r"y_{t+1} = y_t + \beta_t \phi_t d_t, \quad w_{t+1} = w_t + \alpha_t \phi_t d_t",
        r"c \|\sum_j w_j f_j\|^p \le \|\sum_j w_j g_j\|^p \le 2c \|\sum_j w_j f_j\|^p",
        r"\begin{aligned} p &\le q \\ \text{so w.p.} > 1 - \delta, \\ r &\le s \end{aligned}",
    ],
)
def test_what_authors_write_on_purpose_is_no_slip(flaws, display):
    assert flaws(rf"\[ {display} \]") == []


@pytest.mark.parametrize(("before", "count"), [(r"We move along $j \in N$.", 0), ("", 1)])
def test_an_index_that_was_just_given_a_range_has_not_escaped(flaws, before, count):
    assert len(flaws(before + r"\[ 0 = \sum_{j=1}^n A_j d_j = B d + A_j \]")) == count


@pytest.mark.parametrize(("chain", "count"), [("u > c < v", 0), ("u + v > c < u v", 1)])
def test_running_text_may_join_two_conditions_at_one_name(flaws, chain, count):
    assert len(flaws(rf"\begin{{proof}} We have ${chain}$. \end{{proof}}")) == count


@pytest.mark.parametrize(("function", "count"), [(r"\delta", 0), ("g", 1)])
def test_a_delta_function_stands_in_for_no_parameter(flaws, function, count):
    before = r"Let $x(t)$ be noise. \[ a = b \] \[ c = d \]"
    assert len(flaws(rf"{before} \[ R_x(\tau) = \sigma^2 {function}(\tau) \]")) == count


def test_a_display_that_is_only_partly_understood_is_checked(flaws):
    text = r"\[ \begin{pmatrix} a \\ b \end{pmatrix} \approx \sum_{j=1}^m v_k \otimes w_k \]"
    assert len(flaws(text)) == 1


def test_a_lone_bracket_without_a_fix_does_not_hide_the_next(flaws):
    (found,) = flaws(r"\[ f(x) = g(h(x) \] \[ 2 b (a + 1 = 2 a b + 2 b \]")
    assert "a ( is never closed, and it is proved" in found


def test_a_parameter_may_be_spelled_out_with_its_subscript(flaws):
    assert not flaws(r"Let $\tau_Q(s)$ be. \[ T_{\tau_Q}(s, a) = r(s, a) + \gamma Q(s, a) \]")
    assert len(flaws(r"Let $\tau(s)$ be. \[ T_\tau(s, a) = r(s, a) + \gamma \]")) == 1


@pytest.mark.parametrize(
    ("after", "count"), [("for any $i$", 0), ("where $L_i$ is least", 0), ("for any $n$", 1)]
)
def test_an_index_that_the_words_take_up_has_not_escaped(flaws, after, count):
    assert len(flaws(rf"\[ -\log \sum_{{i=1}}^n e^{{-L_i}} \le L_i \] {after}")) == count


def test_the_index_of_a_sum_in_a_macro_is_not_in_its_limit(flaws):
    assert flaws(r"\def\total{\sum_{t=1}^T} \[ R = \total r_t \]") == []
    assert len(flaws(r"\def\total{\sum_{t=1}^t} \[ R = \total r_t \]")) == 1


def test_two_sums_from_one_macro_have_two_indices(flaws):
    assert flaws(r"\def\both{\sum_{i=1}^n \sum_{j=1}^n} \[ R = \both a_i b_j \]") == []


def test_two_names_that_the_paper_tells_apart_are_no_twins(flaws):
    bounds = r"\[ a \ge 2 v r^d q_s, \quad b \le 2 v r^d Q_s \]"
    assert flaws(r"$q_s \le Q_s$" + " $1$" * 20 + bounds) == []
    assert flaws(r"$Q_s$" + " $1$" * 20 + bounds)


@pytest.mark.parametrize(("listed", "count"), [(r"\hat{\tilde b}_j'", 0), (r"c_j'", 1)])
def test_a_name_that_was_listed_with_a_prime_is_no_stray(flaws, listed, count):
    sums = (
        rf"\sum_{{j=0}}^{{q}} x_{{t-j}} {b}_{{j+1}} + 1" for b in (r"\hat b", r"\hat{\tilde b}")
    )
    rows = r"\\".join(f"{name} &= a + {body}" for name, body in zip("yf", sums, strict=True))
    assert len(flaws(rf"Fit $({listed}, \hat b_j)$. \begin{{align}} {rows} \end{{align}}")) == count


def test_a_slip_that_is_made_again_far_away_is_one_finding(flaws):
    slip = r"\[ L = \sum_{i=1}^n 2 y_k \]"
    (evidence,) = flaws(slip + " $1$" * 6 + "\n" + slip)
    assert evidence.endswith("the same stands on line 2")


def test_to_ignore_a_slip_does_not_hide_its_repeats(flaws):
    slip = r"\[ L = \sum_{i=1}^n 2 y_k \]"
    (evidence,) = flaws(slip + " % lemmacheck: ignore known\n" + ("\n" + " $1$" * 6 + slip) * 2)
    assert evidence.endswith("the same stands on line 4")


def test_a_slip_that_is_copied_down_a_display_is_one_finding(flaws):
    text = r"\begin{align} L &= \sum_{i=1}^n 2 y_k \\ &= 2 \sum_{i=1}^n y_k \end{align}"
    assert len(flaws(text)) == 1
    assert len(flaws(r"\[ L = \sum_{i=1}^n 2 y_k \] So \[ M = \sum_{i=1}^n y_k \]")) == 1


@pytest.mark.parametrize("term", [r"\P(A_{})", r"\sum a_{}", r"\int f_{}"])
def test_a_long_row_of_operators_is_looked_through(flaws, term):
    row = " + ".join(term.format(f"{{{k}}}") for k in range(60))
    assert flaws(rf"\[ x = {row} \]") == []

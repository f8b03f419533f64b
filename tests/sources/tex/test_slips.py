"""What makes a step suspect, and what its row then says."""

from dataclasses import replace

import pytest

from lemmacheck.sources.tex import recall

PREAMBLE = "\\newtheorem{lemma}{Lemma}\\def\\E{\\mathbb{E}}\\def\\sq#1{#1^2}\\def\\rate{\\eta}\n"


@pytest.fixture
def suspects(check):
    return lambda text: [row for row in check(PREAMBLE + text) if row.verdict == "suspect"]


def applied(text, row):
    (edit,) = row.edits
    lines = (PREAMBLE + text).split("\n")
    line = lines[edit["line"] - 1]
    assert line[edit["column"] - 1 : edit["end_column"] - 1] == edit["old"]
    lines[edit["line"] - 1] = (
        line[: edit["column"] - 1] + edit["new"] + line[edit["end_column"] - 1 :]
    )
    return "\n".join(lines).removeprefix(PREAMBLE)


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (r"\[ (a - b)^2 = a^2 @ 2ab + b^2 \]", "+", "-"),
        (r"\[ \frac{c}{3} + \frac{c}{6} = \frac{c}{@} \]", "4", "2"),
        (r"\[ \frac{c}{10} + \frac{c}{10} + \frac c5 = \frac@5 c \]", "4", "2"),
        (
            r"\[ \|u + \rate v\|^2 = \|u\|^2 + 2\rate \langle u, v\rangle + \rate@ \|v\|^2 \]",
            "",
            "^2",
        ),
        (r"\[ \frac{K\sqrt{n}}{n} = \frac{K}{@} \]", "n", r"\sqrt{n}"),
        (r"\[ \sum_{i=1}^n (c_i - c_{i+1}) = c_1 - c_@ \]", "n", "{n+1}"),
        (r"\[ (p + q)(p - q) + q = p^2 - q^2 + @ \]", "p", "q"),
        (r"\[ (2a + b)@(2c + d) = 4ac + 2(ad + bc) + bd \]", "+", ""),
        (r"\[ \exp(-\log(t^2/\delta)) = \frac{\delta}{@t^2} \]", "K", ""),
        (r"\[ (\frac1n a - m)^2 = \frac{1}{n@} (a - nm)^2 \]", "", "^2"),
        (r"\[ L(u) - L(v) = L(u) - M(u) + M(u) @ M(v) + M(v) - L(v) \]", "+", "-"),
        (
            r"Let $M_n = \frac1n \sum_{i=1}^n X_i$. \[ \E[M_n] = \frac1n \sum_{i=1}^n \E[X_@] \]",
            "n",
            "i",
        ),
        (
            r"\[ (S + c I_d)^{-1} S (S + c I_d)^{-1} = (S + c I_d)^{-1} @ c (S + c I_d)^{-2} \]",
            "+",
            "-",
        ),
        (r"\[ c \sum_{j=0}^{m_k} r^j = c \frac{r^{m_k + 1} - 1}{r @ 1} \]", "+", "-"),
        (
            r"\[ c + \mathbb{1}[x > 0] (a - b) = c + \mathbb{1}[x > 0] a @ b \mathbb{1}[x > 0] \]",
            "+",
            "-",
        ),
        (
            r"\[ \frac{1}{1 + e^{-c_0 - c_1 x}} = \frac{e^{c_0 + c_@ x}}{1 + e^{c_0 + c_1 x}} \]",
            "2",
            "1",
        ),
        (r"\[ \log \frac{a}{b} = \log @ - \log b \]", "b", "a"),
        (r"\[ g(u) - g(v) + c = g(u) @ g(w) + g(w) - g(v) + c \]", "+", "-"),
        (r"\[ (z_k - 1)^2 - (z_{k'} - 1)^2 - z_k^2 + z_{k'}^2 = @ (z_{k'} - z_k) \]", "3", "2"),
        (r"We have \[ P(A \cap B) = P(A|B) P(@) \]", "A", "B"),
        (r"We have \[ P(U = u|V = v) = \frac{P(U = u) P(V = v|U = u)}{P(@)} \]", "U = u", "V = v"),
        (r"We have \[ I(X;Y) = H(X) @ H(X|Y) \]", "+", "-"),
        (r"\[ \E[(X - \E[X])@] = \E[X^2] - \E[X]^2 \]", "", "^2"),
        (r"\[ c \int_x^\infty y e^{-y^2/2} \, dy = c e^{-x@/2} \]", "", "^2"),
        (
            r"\[ \|u_\text{old} - v\|^2 = \|v\|^2 - 2 v^T u_\text{old} + \|u_\text{old}\|@ \]",
            "",
            "^2",
        ),
        (r"\[ ||u + v||^2 = ||u||^2 + 2 u^T v + ||v||@ \]", "", "^2"),
        (
            r"\[ (x - m)^\top \Sigma^{-1} (x - m) = x^\top \Sigma^{-1} x"
            r" - 2 x^\top \Sigma^{-1} m + m^\top @m \]",
            "",
            r"\Sigma^{-1}",
        ),
        (r"\[ \frac12 \cdot 300 + \frac12 \cdot 4 = @ \]", "151.5", "152"),
        (r"\[ \frac{20}{9} - \frac{7}{9} + 1 = @ \]", r"\frac{7}{3}", r"\frac{22}{9}"),
        (r"\[ 0.3 \cdot 0.2 + 0.5 \cdot 0.15 = @ \]", "0.125", "0.135"),
        (r"\[ 1 \cdot 1 + 3 \cdot (-2) = @ \]", "-6", "-5"),
        (
            r"\newenvironment{shown}[1]{\begin{equation}\label{#1}}{\end{equation}}"
            r"\begin{shown}{e} (a - b)^2 = a^2 @ 2ab + b^2 \end{shown}",
            "+",
            "-",
        ),
        (r"\[ c = (a - b)^2 \] \[ = a^2 @ 2ab + b^2 \]", "+", "-"),
        (r"\[ \int_0^b x^2 \, dx = \frac{b^3}{@} \]", "2", "3"),
        (r"\[ A^{-1} - B^{-1} = A^{-1} (@) B^{-1} \]", "A - B", "B - A"),
        (r"\[ |c| e^{u + v} = \exp(v + u @ \log|c|) \]", "-", "+"),
        (r"\[ m + \lfloor (a - b)/q \rfloor = m - \lceil (b @ a)/q \rceil \]", "+", "-"),
        (r"Using the bound, \[ (u - M)^2 + 2uM + 3M = u^2 + M^2 + 3@ \]", "m", "M"),
        (r"By the above, \[ (w_t - c)(w_t + c) + 2 c w_t = w_t^2 - c^2 + 2 c @ \]", "w", "w_t"),
        (r"\[ c \|u - v\|^2 + 2 c \langle u, v \rangle = c \|u\|@ + c \|v\|^2 \]", "", "^2"),
        (
            r"Let $B$ be the magic event. Then "
            r"\[ \Pr(A \cap B) = \Pr(A) @ \Pr(B) - \Pr(A \cup B) \]",
            "-",
            "+",
        ),
        (
            r"\[ (a - b)^2 - (a - c)^2 = a^2 + b^2 - 2ab - @ \]",
            "a^2 + c^2 - 2ac",
            "(a^2 + c^2 - 2ac)",
        ),
        (
            r"\begin{definition} \[ s(x) = \frac{e^x}{e^x + 1} = \frac{1}{1 @ e^{-x}} \] "
            r"\end{definition}",
            "-",
            "+",
        ),
        (r"\[ \sqrt{s + t} @ \sqrt{s} + \sqrt{t} \]", r"\geq", r"\leq"),
        (r"\[ ab \le \frac{(a + b)^2}{@} \]", "r", "4"),
        (r"We will show that \[ (a + b)^3 = a^3 + @a^2 b + 3ab^2 + b^3. \]", "2", "3"),
        (r"\[ (u + v)^2 \le 2u^2 + @v^2 \]", "", "2"),
        (r"\[ \|x\|_2^2 \le \|x\|_@ \|x\|_\infty \]", "2", "1"),
        (r"Let $\|g\| \le G$. Then \[ 2\|g\|^2 + 1 @ 2G^2 + 1 \]", "=", r"\le"),
        (
            r"Let $f$ be $L$-smooth with $L > 0$. Then "
            r"\[ f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{@} \|y - x\|^2 \]",
            "4",
            "2",
        ),
    ],
)
def test_the_fix_is_what_the_author_meant(suspects, text, wrong, right):
    (row,) = suspects(text.replace("@", wrong))
    assert applied(text.replace("@", wrong), row) == text.replace("@", right)
    assert row.witness is not None
    assert "is proved" in row.evidence
    assert suspects(text.replace("@", right)) == []


@pytest.mark.parametrize(
    "text",
    [
        r"\[ R \le \sqrt{T} \]",
        r"\[ (S + c I_d)^{-1} S (S + c I_d)^{-1} = (S + c I_d)^{-1} - c (S + c I_d)^{-2} \]",
        r"\[ \sum_{i=s}^\infty (i - s)^+ f(i) = \sum_{i=s+1}^\infty (i - s) f(i) \]",
        r"\[ \sum_{i=0}^\infty (i - s) f(i) = \sum_{i=1}^\infty (i - 1 - s) f(i - 1) \]",
        r"\[ 2^k c \sum_{i=0}^k \frac{i + 1}{2^i} \le M \]",
        r"\begin{proof} Since $m_k^0 = m_{0k}^0 = m_{1k}^0$, it holds. \end{proof}",
        r"We get \[ L = \frac{3}{7} \approx 0.4 \] With pairs, \[ L = 1 - 2^{-8} \approx 1 \]",
        r"\begin{proof} So $\E[Z^2] - \E[Z]^2 = 0$. \end{proof}",
        r"\begin{proof} Then $\E[Z] = c$ and $\E[Z^2] = c^2$. \end{proof}",
        r"\begin{proof} Hence $y \log \frac{1 + y}{1 - y} \le 3 y^2$. \end{proof}",
        r"We have $Q Q^\top = I_r$. So \[ 2 u^\top Q I_r Q^\top u = 2 u^\top I_r u \]",
        r"\begin{proof} Hence $e = 1$ ends it. For some $s \ge 1$ we have $s = 1$. \end{proof}",
        r"\[ \psi(1/2 + p/2, 1/2) = \psi(1/2 - p/2, 1/2) \]",
        r"\[ \frac{c}{\Pr(|S| \ge 2k)} - c = \frac{c}{2\Pr(S \ge 2k)} - c \]",
        r"\[ \frac{x^\top \mathbf{L} x}{x^\top x} = \frac{2}{2} \]",
        r"\[ ab \le C (a + b)^2 \]",
        r"\[ 100 \log n \le n \]",
        r"\[ \eta^2 \|g\|^2 \le \eta \|g\|^2 \]",
        r"\[ \sigma^2 (a + b)^2 = a^2 + 2ab + b^2 \]",
        r"\[ \|u + v\|^2 = \|u\|^2 + \|v\|^2 \]",
        r"\[ \E[X Y] = \E[X] \E[Y] \]",
        r"Take $\beta$. \[ \alpha + \beta + 1 = 2\alpha + 1 \]",
        r"\[ x^2 = 2x + 3 \]",
        r"\[ \frac{1}{3} = 0.333 \]",
        r"\[ \Pr(\bar X - \mu \ge t) \le \exp(-2 n t^2) \]",
        r"\[ |f(u) - g(u)| + c = |g(u)| + c \]",
        r"\[ c + \sum_{j=1}^n |h(-j)| = c + \sum_{j=1}^n |h(j)| \]",
        r"\[ \E[X \mid \mathcal{F}_s] = \E[\E[X \mid \mathcal{F}_t] \mid \mathcal{F}_s] \]",
        r"Take $\mathcal{G}$ as before. \[ \E[X \mid \mathcal{F}]"
        r" = \E[\E[X \mid \mathcal{G}] \mid \mathcal{F}] \]",
        r"\[ h \sum_{x \in G} |hx|^p \phi(hx) = \int_D |x|^p \phi(x) + O(h) \]",
        r"\[ \min_u \sum_{t=1}^H r(x_t, u_t) \;\mathrm{subject\ to}\; x_{t+1} = p(x_t, u_t) \]",
        r"\[ \frac{q(\bm{u}) r}{s} = \frac{1}{s} \Big(\prod_{\bm{j}} q(\bm{u_{j}})\Big) r \]",
        r"Let $f(x) = g(x)h(x)$. Then \[ 2Df(x) = 2g(x)Dh(x) + 2Dg(x) h(x) \]",
        r"Let $a^{(1)} \ge \dots \ge a^{(n)}$ and $a^{(n)} \ge 0$. Then \[ a^{(1)} \ge 0 \]",
        r"We clip to get \[ \int_0^2 [x]_0^1\,dx = \frac32 \]",
        r"With $t = x^2$ we have \[ \int_0^2 x\,t\,dx = \left[\frac{x^2 t}{4}\right]_0^2 = 4 \]",
        r"We have \[ \left\| [t]_{t=1}^3 \right\|^2 = 14 \]",
        r"We update \[ m = \beta m + (1-\beta) g \]",
        r"\[ \E[X \mid R = 1] - \E[Y \mid R = 1] = \E[X \mid R = 1] - \E[Y \mid R = 0] \]",
        r"Let $Y$ be a random variable. \[ \E[Y(1) D + Y(0) (1 - D)] = \E[Y] \]",
        r"Let $f, g$ be convex. \[ (f + g)(2u + 3v) = f(2u + 3v) + g(2u + 3v) \]",
        r"\[ \left(\binom{n}{k}\right) = \binom{n + k - 1}{k} \]",
        r"\[ \frac12 a \wedge b \le \frac{ab}{a + b} \]",
        r"\[ c h^2 \max(n h, 1) = c h^3 n \]",
        r"\begin{proof} Thus $Z_{t+s} - Z_t + c = c$ is independent of the past. \end{proof}",
        r"Let $f$ be any function. If we define \[ f(1) = 2, \] all is well.",
        r"Let $\Omega$ be a set. We have \[ 2 \Pr(\Omega) = 2. \]",
        r"\begin{lemma} For any $u, v \in V$, we have $\|u - v\| \ge 1/2$. \end{lemma}",
        r"Let $y, z \le 1$. \begin{align*} \max\ & y + z \\ & 3y - z + y z \le 1 \end{align*}",
        r"\[ (1 - c) \|f\|_p^p \le \|f\|_n^p \le (1 + c) \|f\|_p^p \]",
        r"\[ \E[(2(X - Y))^2] = \E[2(X - Y)]^2 \]",
        r"\[ \E[\max_u -Z a \langle g, u \rangle] = \E[\max_u Z a \langle g, u \rangle] \]",
        r"\[ \epsilon \max(A, B) \le \epsilon B \]",
        r"\[ R \le \sqrt{T} + C \sqrt{T} \le C \sqrt{T} \]",
        r"\[ \E[z_{t,2}^2] = z_{t,2}^2 \]",
        r"For all $K \ge 1$ and all $T \ge 1$, \[ p \ge 1 - K/T^2 \ge 1 - 1/T \]",
        r"\begin{proof} If $x \ge 0$, then $y \ge 1$. \end{proof}",
        r"\[ \sum_{i=1}^d \frac{1}{b_i} \langle P v_i, v_i \rangle = \sum_{i=1}^d \frac{1}{b_i} "
        r"\langle b_i v_i, v_i \rangle \]",
        r"\[ \frac{G d}{2\delta} \|2 \delta S\| = G d \]",
        r"\begin{lemma} The choice $t_k = t_{k+1} = \sqrt{L}$ for all $k \ge 0$ works. \end{lemma}",
        r"\[ U(a) - U(b) \le 2 |g(a) + g(b)| \label{one} \] With the roles swapped, \eqref{one} "
        r"gives \[ U(b) - U(a) \le 2 |g(a) + g(b)| \]",
        r"\[ \|A (I - P) A\|_2 = \|A (I - P)^2 A\|_2 \]",
        r"\[ \sum_j (n - c_j - 1) \mathbb{1}_{c_j < n} + \sum_j \mathbb{1}_{c_j < n} = "
        r"\sum_j (n - c_j) \]",
        r"\begin{lemma} It shows for $X$ finite, any $\epsilon > 0$: \[ d \le X \] \end{lemma}",
        r"\begin{align} 2 K(y, x) &= A + j B \\ 2 K(x, y) &= A - j B \end{align}",
        r"\begin{proof} Here $h(w, x, y) = 2(1 - a)$. There we have $h(w, x, y) = 2(1 + a)$. "
        r"\end{proof}",
        r"As $z$ is nearest too, \[ \lambda \|y - x\| + (1 - \lambda) \|z - x\| = \|y - x\| \]",
        r"By the choice of the step, \[ \frac{1}{2 h_t} h_t^2 G^2 + h_t = h (G^2/2 + 1) \]",
        r"\[ 3|x - 1| + 2 \max(y, 0) + |z| = 3 - 3x + 2y + |z| \]",
        r"\begin{lemma} \[ \mathrm{e}^{\mathrm{i} t} = \cos t + \mathrm{i} \sin t \] \end{lemma}",
        r"\begin{lemma} $\E[c] = c$ for any constant $c$. \end{lemma}",
        r"\begin{proof} Hence $\log(1/(1 - b)) \le 2 b \log 2$. \end{proof}",
        r"We get \[ g'(x) = -H^{-1} r \] With constraints, "
        r"\[ g'(x) = (H^{-1} A^\top (A H^{-1} A^\top)^{-1} A H^{-1} - H^{-1}) r \]",
        r"\[ \sum_{t=1}^T r_t - m = \sum_{t=1}^T r_t - T m \]",
        r"\[ 3 (\Delta B + c) c \Delta B = 3 c \Delta^2 B + 3 c^2 \Delta B \]",
        r"\[ p^\top A p - b p^\top A q - b q^\top A p + q^\top q = p^\top A p + q^\top q \]",
        r"\[ c \Pr(A) + 0 \cdot \Pr(B) + \E[Y] \Pr(C) = c \Pr(A) \]",
        r"\[ \mathrm{Var}(b) = \E[\mathrm{Var}(b|z)] + \mathrm{Var}(\E[b|z]) \]",
        r"\[ \E[g_t^2] = r \E[g_{t-1}^2] + (1 - r) g_t^2 \]",
        r"\[ \frac{\log(2^{j+1})}{2} \ge \frac{j + 1}{2} \]",
        r"\[ \|x - z\|_1 \le \sqrt{2k} \|x - z\|_2 \]",
        r"\[ 2^{-r} m \sum_{i=0}^r (-1)^i = 2^{-r} m \]",
        r"\[ \E[(\sum_{i=1}^n X_i - m)^2] = \E[\sum_{i=1}^n \sum_{j=1}^n (X_i - m)(X_j - m)] \]",
        r"\begin{proof} Let $j = k + 1$. So it holds in the columns $1 \le j \le k$. \end{proof}",
        r"\[ \frac{\partial}{\partial w} a w^2 + 3 b w^3 = 2 a w + 9 b w^2 \]",
        r"\[ \mathrm{d}(x^2 y) = 2 x y \mathrm{d}x + x^2 \mathrm{d}y \]",
        r"\[ \arg\min_z [\frac{1}{2c} (z - x)^2 + |z|] = \arg\min_z [\frac12 (z - x)^2 + c |z|] \]",
        r"\[ \E[\sum_{i=1}^N X_i] = \E[\E(\sum_{i=1}^N X_i | N)] \]",
        r"Let $X$ be any random variable. From the table, \[ \E[X] = 0.6 \]",
        r"\[ I(\mu) = -E[-\frac{1}{\sigma^2}] = \frac{1}{\sigma^2} \]",
        r"\[ 4 \langle x, y \rangle = \|x + y\|^2 - \|x - y\|^2 + i \|x + i y\|^2 "
        r"- i \|x - i y\|^2 \]",
        r"Put $n = M - m$ and $K_l = 2$. \[ Z = \sum_{m=k}^M e^{-K_l n} \]",
        r"\begin{proof} So $A \le 2^{2r} r^{O(r)} = r^{O(r)}$. \end{proof}",
        r"\[ \sqrt{(1 - x^2) \cos^2 t} = \sqrt{1 - x^2} \cos t \]",
        r"\[ \sum_{l=1}^n l \le \sum_{j=1}^{\log n} 4^j \]",
        r"Let \[ L'(y, w) = L(y, w) + c |w|^2 \] Or else \[ L'(y, w) = L(y, w) + c |w| \]",
        r"\[ G(\sum_{a, b} p(a) q(a, b) v_b) \le G(p(a) q(a, b)) \]",
        r"\[ \mathrm{Tr}(P Q R) + \mathrm{Tr}(Q R) = \mathrm{Tr}(P Q R P) + \mathrm{Tr}(R Q) \]",
        r"\[ p_x = p_x - p_0 = \sum_{k=1}^x (p_k - p_{k-1}) \]",
        r"\[ \Pr(Z \ge c) + \Pr(Z \le -c) = 2 \Pr(Z \ge c) \]",
        r"We get \[ M = y_4 = 3 \] With one more, \[ M = \frac{y_4 + y_5}{2} = \frac{3 + 3}{2} \]",
        r"\begin{lemma} We have \[ d(p, q) + r > 2^s + r \] \end{lemma} \begin{proof} "
        r"Case 1: $s < k$. Then \[ d(p, q) + r > 2^{s - 1} + r \] \end{proof}",
        r"\[ a) x + x = 2x \]",
        r"Logarithms are to base 2. \[ \log(e^{-a} (1 + e^{-b})) = \log(1 + e^{-b}) - a \]",
        r"\[ \mathrm{Var}[\sum_{i=1}^n X_i] = \sum_{i,j=1}^n \E[X_i X_j] \]",
        r"\[ \E[A (B w + Z)] = \E[A B w] = A B w \]",
        r"Let $\lambda_{\max} > 0$. \[ \|C\| = \lambda_{\max}(S_i) = \|S_i\| \]",
        r"We solve \[ a b + a = a^2 + b^2 \]",
        r"Let $\rho_a, \rho_b$ be matrices and $\rho_a = \rho_b$. \[ \rho_a \rho_b = \rho_b \]",
        r"Heuristically, \[ (a + b)(a - b) = a^3 + 5 a b - 7 b^4 = a^2 - b^2 \]",
        r"Hence \[ 2 n + 1 = 2 (n + 1), \] a contradiction.",
        "% lemmacheck: ignore on purpose\n" + r"\[ (a - b)^2 = a^2 + 2ab + b^2 \]",
    ],
)
def test_a_step_that_may_rest_on_something_unstated_is_not_suspect(suspects, text):
    assert suspects(text) == []


@pytest.mark.parametrize(("left", "role"), [("d(xy)", "step"), (r"\Delta z", "definition")])
def test_the_differential_of_an_expression_cannot_be_defined(check, left, role):
    (row,) = check(rf"We have \[ {left} = x\,dy \]")
    assert row.role == role


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (r"\[ (a + b)^2 = a^2 + b(2a + b@ \]", "", ")"),
        (r"\[ \frac{(a + b)^2@}{2} = \frac{a^2}{2} + ab + \frac{b^2}{2} \]", ")", ""),
        (r"\[ \E[X(Y - Z@] = \E[XY] - \E[XZ] \]", "", ")"),
    ],
)
def test_a_lone_bracket_gets_the_partner_that_proves_the_step(suspects, text, wrong, right):
    (row,) = suspects(text.replace("@", wrong))
    assert applied(text.replace("@", wrong), row) == text.replace("@", right)


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (r"\[ f(y | x) = \frac{f(x | y) f(y)}{\sum_@ f(x | t) f(t)} \]", "y", "t"),
        (r"\[ R = \sum_{j=1}^k \E[(\theta_j - @_j)^2] \]", r"\theta", r"\hat\theta"),
    ],
)
def test_a_slip_in_a_definition_is_found_by_its_form(suspects, text, wrong, right):
    assert [len(suspects(text.replace("@", each))) for each in (wrong, right)] == [1, 0]


def test_a_lost_factor_is_not_taken_for_a_dropped_term(suspects):
    text = r"""\begin{proof} Let $a, n > 0$, and set $h = a/\sqrt{n}$. Then
    \[ \frac{a^2}{2h} + \frac{h n}{2} = \frac{a\sqrt{n}}{2} \] \end{proof}"""
    assert len(suspects(text)) == 1


def test_algebra_is_checked_under_a_condition_that_was_not_read(suspects):
    text = r"\[ (a - b)^2 + 4(a + b) = a^2 @ 2ab + b^2 + 4a + 4b \text{ for small } a \]"
    (row,) = suspects(text.replace("@", "+"))
    assert (applied(text.replace("@", "+"), row), row.witness) == (text.replace("@", "-"), None)


@pytest.mark.parametrize(("neighbour", "count"), [(r"u_@ \le u_@ + 1", 1), (r"u_@ \le v_@", 0)])
def test_a_failure_tells_less_where_most_steps_are_open(suspects, neighbour, count):
    before = "".join(rf"Hence \[ {neighbour.replace('@', str(n))}. \] " for n in range(8))
    slip = r"Finally \[ (a + b)^2 \le 2a^2 + b^2. \]"
    assert len(suspects(rf"\begin{{proof}} {before} {slip} \end{{proof}}")) == count


def test_a_series_that_starts_later_is_mended(suspects):
    text = r"\[ \sum_{i=0}^\infty i (i - 1) f(i) = \sum_{i=2}^\infty (i^2 @ i) f(i) \]"
    (row,) = suspects(text.replace("@", "+"))
    assert applied(text.replace("@", "+"), row) == text.replace("@", "-")


def test_matrices_in_another_order_are_not_the_same_side_twice(suspects):
    text = r"One way of writing it is \[ (B^\top B + c I) B^\top = B^\top (@ B^\top + c I) \]"
    assert [bool(row.fix) for row in suspects(text.replace("@", ""))] == [True]
    assert suspects(text.replace("@", "B")) == []


def test_a_line_between_two_failing_steps_is_one_finding(check):
    rows = check(
        "\\begin{align}\n2(a + b)^2\n&= 2a^2 + 3ab + 2b^2 \\\\\n&= 2a(a + 2b) + 2b^2\n\\end{align}"
    )
    assert [(row.line, row.verdict) for row in rows] == [(3, "suspect"), (4, "unknown")]
    assert rows[0].fix == "- &= 2a^2 + 3ab + 2b^2 \\\\\n+ &= 2a^2 + 4ab + 2b^2 \\\\"
    assert "the next step undoes it" in rows[0].evidence
    assert "line 3" in rows[1].message


@pytest.mark.parametrize(("right", "count"), [("R - S", 1), (r"\E[R - S]", 0)])
def test_a_side_has_lost_its_expectation(suspects, right, count):
    assert (
        len(suspects(rf"Let $D = R - S$. \begin{{proof}} \[ \E[D] = {right} \] \end{{proof}}"))
        == count
    )


def test_no_fix_turns_a_bound_into_an_empty_one(suspects):
    (row,) = suspects(r"\[ (1 + a)^{-t} \le \exp(-t a) \]")
    assert "without $-$" not in row.evidence


@pytest.mark.parametrize(("size", "count"), [("m", 1), ("m k", 0)])
def test_an_order_of_growth_is_not_excused_by_large_counts(suspects, size, count):
    text = r"For all $m \ge 2$ and $k \ge 2$, up to an absolute constant, \[ \log(m^2 k) \lesssim"
    assert len(suspects(rf"\begin{{proof}} {text} \log({size}) \] \end{{proof}}")) == count


def test_the_odd_line_out_needs_no_fix(suspects):
    (row,) = suspects(r"\[ (a + b)(a - b) = a^3 + 5 a b - 7 b^4 = a^2 - b^2 \]")
    assert "equals neither" in row.evidence
    assert row.fix is None


def test_a_slip_that_is_carried_on_reaches_its_theorem(check):
    text = r"""\begin{lemma} For $a > 0$, \[ Q \le 4a \] \end{lemma}
    \begin{proof} \begin{align} Q &\le 2(a + 2a) \\
    &= 2a + 2a \\
    &= 4a \end{align} \end{proof}"""
    statement, _, slip, _ = (row for row in check(PREAMBLE + text) if row.role != "assumption")
    assert slip.verdict == "suspect"
    assert "it reaches Lemma 1" in slip.evidence
    assert statement.verdict == "unknown"


@pytest.mark.parametrize(
    ("stated", "suspect"),
    [
        (r"\le \frac{B}{2\sqrt{n}}", True),
        (r"\ge \frac{B}{\sqrt{n}}", True),
        (r"\le \frac{2B}{\sqrt{n}}", False),
    ],
)
def test_a_statement_is_compared_with_the_end_of_its_proof(suspects, stated, suspect):
    text = rf"""\begin{{lemma}} For $B, n > 0$, \[ R + S {stated} \] \end{{lemma}}
    \begin{{proof}} \[ R + S \le \frac{{B}}{{\sqrt{{n}}}} \] \end{{proof}}"""
    assert [(row.role, bool(row.fix)) for row in suspects(text)] == [("statement", True)] * suspect


@pytest.mark.parametrize(("given", "count"), [(r"y \ge 3", 1), (r"0 < y < 1", 0)])
def test_a_lemma_is_used_outside_its_hypotheses(suspects, given, count):
    text = rf"""\begin{{lemma}}\label{{l}}
    If $0 \le x \le 1$, then \[ e^x \le 1 + 2x \]\end{{lemma}}
    \begin{{proof}} Omitted. \end{{proof}}
    Let ${given}$. By Lemma~\ref{{l}}, \[ e^y \le 1 + 2y. \]"""
    assert ["needs y <= 1" in row.evidence for row in suspects(text)] == [True] * count


@pytest.mark.parametrize(
    ("share", "second", "count"), [("2", "Similarly", 1), ("3", "Similarly", 0), ("2", "Thus", 0)]
)
def test_the_chances_of_a_union_bound_are_added_up(suspects, share, second, count):
    chance = rf"with probability at least $1 - \delta/{share}$"
    text = rf"""\begin{{lemma}} With probability $1 - \delta$, \[ U + V + W \le 3. \] \end{{lemma}}
    \begin{{proof}} First, {chance}, \[ U \le 1. \] {second}, {chance}, \[ V \le 1. \]
    Also, {chance}, \[ W \le 1. \] A union bound ends the proof. \end{{proof}}"""
    assert ["union bound" in row.evidence for row in suspects(text)] == [True] * count


def test_a_slip_in_a_macro_gets_no_fix_that_would_not_work(suspects):
    (row,) = suspects("\\def\\bad{a^2 + 3ab + b^2}\n" + r"\[ (a + b)^2 = \bad \]")
    assert (row.fix, row.edits) == (None, ())
    assert "is proved" not in row.evidence


def test_a_number_in_a_macro_is_named_beside_it(suspects):
    (row,) = suspects(r"\def\all{\sum_{k=1}^m} \[ (u + v)^m = \all \binom m k u^k v^{m-k} \]")
    assert r"with $0$ for the $1$ in $\all$" in row.evidence


def test_a_guess_of_form_is_no_fix_and_has_no_witness(suspects):
    (row,) = suspects(r"\[ S \le \sum_{j=1}^m w_k \]")
    assert (row.fix, row.witness) == (None, None)


def test_findings_are_ranked_by_their_evidence(suspects):
    rows = suspects(r"\[ \log(a + b) = \log a + \log b \] \[ (c - d)^2 = c^2 + 2cd + d^2 \]")
    assert [row.rank for row in rows] == [2, 1]


def test_a_witness_has_only_the_names_of_its_step(suspects):
    (row,) = suspects(r"Let $0 < c < k$ and $k < 5$. Then \[ (c + 1)^2 = c^2 + 3c + 1 \]")
    assert set(row.witness) == {"c"}


def test_a_refuted_step_gets_its_fix(check):
    (row,) = check("% lemmacheck: assume a > 0, b > 0\n" + r"\[ (a + b)^2 = a^2 + ab + b^2 \]")
    assert (row.verdict, row.edits[0]["new"]) == ("refuted", "2a")


def test_a_row_that_a_clock_cut_short_is_never_suspect(suspects, monkeypatch):
    decide = recall.decide
    monkeypatch.setattr(
        recall, "decide", lambda *given, route: replace(decide(*given), timed_out=True)
    )
    assert suspects(r"\[ (a - b)^2 = a^2 + 2ab + b^2 \] \[ S \le \sum_{j=1}^m w_k \]") == []


@pytest.mark.parametrize(("factor", "count"), [("4", 1), ("2", 0)])
def test_a_tail_bound_is_held_against_the_theorem_that_it_names(suspects, factor, count):
    text = rf"By Hoeffding's inequality, \[ \Pr(M - \mu \ge t) \le \exp(-{factor} n t^2). \]"
    assert len(suspects(text)) == count


@pytest.mark.parametrize(("last", "count"), [("- m", 0), ("+ nm", 1)])
def test_a_sum_under_a_mean_square_may_reach_over_its_next_term(suspects, last, count):
    text = r"\[ \E[\frac1n \sum_{j=1}^n X_j - m]^2 = \frac{1}{n^2} \E[\sum_{j=1}^n X_j %s]^2 \]"
    assert len(suspects(text % last)) == count


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (r"We have \[ \frac{27}{128} \approx @ \]", "0.2901", "0.2109"),
        (r"Let $g(c) = n\ln c - cs$. Then \[ \frac{\partial g}{\partial c} = n/c @ s \]", "+", "-"),
        (r"\[ \frac{\partial}{\partial m} \sum_i (x_i - m)^2 = @\sum_i (m - x_i) \]", "4", "2"),
    ],
)
def test_a_decimal_or_a_derivative_gets_its_fix(suspects, text, wrong, right):
    (row,) = suspects(text.replace("@", wrong))
    assert applied(text.replace("@", wrong), row) == text.replace("@", right)
    assert suspects(text.replace("@", right)) == []


@pytest.mark.parametrize(("decimal", "count"), [("0.5833333333333334", 0), ("0.583", 1)])
def test_a_decimal_that_a_program_printed_is_let_pass(suspects, decimal, count):
    assert len(suspects(rf"\[ x (\frac13 + \frac14) + y = -{decimal} x + y \]")) == count


@pytest.mark.parametrize("formula", [r"\log 2 \approx 0.301", r"27/128 \approx 0.215"])
def test_a_decimal_may_be_rough_or_of_another_base(suspects, formula):
    assert suspects(rf"We have \[ {formula} \]") == []


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (r"\[ \log (a^n b/c) = n \log a + @b - \log c \]", "", r"\log "),
        (r"\[ \E[\log p(X) - \log q(X)] = \E[\log p(X)] - \E[@q(X)] \]", "", r"\log "),
        (
            r"\[ \frac1n \sum_i (a_i - 2 b_i) = @\sum_i a_i - \frac2n \sum_i b_i \]",
            "",
            r"\frac{1}{n}",
        ),
    ],
)
def test_a_lost_logarithm_or_divisor_is_put_back(suspects, text, wrong, right):
    (row,) = suspects(text.replace("@", wrong))
    assert applied(text.replace("@", wrong), row) == text.replace("@", right)


def test_a_norm_beside_a_trace_may_be_of_a_vector(suspects):
    assert suspects(r"\[ \mathbb{E}\|X\|^2 = \mathrm{tr}(\mathbb{E}[XX^\top]) \]") == []

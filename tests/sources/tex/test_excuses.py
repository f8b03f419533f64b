"""Liberties that are let pass, each beside a slip. `<<a||b>>` is flagged, then let pass."""

import re

import pytest

CHOICE = re.compile(r"<<(.*?)\|\|(.*?)>>")
PREAMBLE = "\\newtheorem{lemma}{Lemma}\\def\\E{\\mathbb{E}}\n"

BASES = [
    r"\[ \log_2 \frac{a}{b} = \log a <<+||->> \log b \]",
    r"\[ n \log_2 n + \log_2 m = <<\ln||\log>> (m n^n) \]",
    r"\[ \log_{10} \frac{a}{b} = \log a <<+||->> \log b \]",
]
NAMES = [
    r"\[ \E[(X - \mu)^2] = \E[X^2] <<+||->> 2 \mu<<||_X>> \E[X] + \mu^2 \]",
    r"\[ \E[X^2 - 2 \mu X + \mu^2] = \E[X^2] - 2 \mu <<\E[X^2]||\mu>> + \mu^2 \]",
    r"\[ (\hat\mu - m)^2 + 2 m = \hat\mu^2 - 2 m <<\mu||\bar x>> + m^2 + 2 m \]",
    r"\[ p (1 - p)^2 + q p^2 = p <<(1 - 2 p + p^2 - q p)||q>> \]",
    r"\begin{proof} Let $S = \sum_{i=1}^N X_i$. Then "
    r"\[ \E[S | N = n] = \E[\sum_{i=1}^<<N 2||n>> X_i | N = n] \] \end{proof}",
    r"We have \[ L = \|y - X \hat w\|^2 + c \|\hat w\|^2 \] "
    r"With smoothing, \[ <<L||M>> = \|y - X \tilde w\|^2 + c \|\hat w\|^2 \]",
    r"We have \[ q = \sum_i a_i x_i + b \sum_i x_i \] So \[ <<q||Q>> = \sum_i a_i X_i + b \]",
]
SUMS = [
    r"\[ 2 \sum_{i=1}^n a_i + 2 c = 2 (\sum_{i=<<2||0>>}^n a_i + c) \]",
    r"\[ -\sum_{j=1}^n y_j \log q_j = -<<y_j||>> \log q_j \]",
    r"\[ \sum_{j=1}^n <<||\mathbb{1}[j = y]>> \log q_j = \log q_j \]",
    r"\[ \sum_{j=1}^n <<\delta_{jk}||y_j>> w_j = w_j \]",
    r"\[ \sum_{j=1}^n c_{(n+1)j} P(Z = z_j) = c_{(n+1)j} <<P(Z = z_j)||>> = r \]",
    r"\[ \sum_u \sum_{v \sim u} g(u) (g(u) - g(v)) = \sum_{u <<\in S||\sim v>>} (g(u) - g(v))^2 \]",
]
OTHERS = [
    r"\[ c \|x - u\|_2^2 + c = c (\|u - x\|_<<2^2 - 1||F^2 + 1>>) \]",
    r"\[ z^\top <<B_1^2||B_1 B_1>> z + y^\top B_2 y = z^\top B_1 z + y^\top B_2^\top y \]",
    r"We work in $\mathbb{F}_<<5||7>>$. Here is an example. \[ 3 \cdot 4 + 1 = 2 + 4 \]",
    r"We work in $\mathbb{Z}/<<3||2>>\mathbb{Z}$. Then \[ (a + b)^2 + a = a^2 + 4ab + b^2 + a \]",
    r"<<We expand||We ignore higher-order terms>> and get "
    r"\[ (1 + a h)(1 + b h) + c h = 1 + (a + b) h + c h \]",
    r"\[ \|<<A B||u v^\top>>\|_F = \|<<A B||u v^\top>>\|_2 \]",
    r"Let $A$ be a matrix. <<Then||As it has rank one,>> \[ \|A B\|_F \le \|A\|_2 \|B\|_2 \]",
    r"The updates are \[ Q(A, l) = 0 + 0.5(1 + 1 \cdot 0 - 0) = 0.5 \] and then "
    r"\[ Q(A, l) = 0.5 + 0.5(1 + 1 \cdot 0.5 - 0.5) = <<2||1>>. \]",
    r"<<Let $f(s)$ be given. Its shift is \[ S_f(s) = g(s - 1). \]||Let $X(n)$ be the size of "
    r"generation $n$. Its generating function is \[ g_{X(1)}(s) = e^{m(s - 1)}. \]>>",
    r"A case is missed if $u(b_j) + 1 \le d_j \le v(b_j)$. We record \[ "
    r"q_j = <<\mathbb{I}||\mathbb{P}>>(u(b) + 1 \le D_j \le v(b)). \]",
    r"\begin{lemma} In general \[ r(e) \le \frac{<<8||4>> (d + L)}{n}, \] and without noise "
    r"\[ r \le \frac{2 (d + L)}{n}. \] \end{lemma} "
    r"\begin{proof} We conclude that \[ r \le \frac{4 (d + L)}{n}. \] \end{proof}",
    r"We see that \[ G<<||^*>>(w) \cdot G(w) + c = |G(w)|^2 <<-||+>> c \]",
    r"Integrating, \[ e^{a t} g(t) = m e^{a t} + <<b||c>> \] "
    r"So \[ h(t) = g(t) + m = 2 m - <<b||c>> e^{-a t} \]",
    r"\[ z = (t + <<j||i>> t)^2 (1 + <<j||i>>) = 2 <<j||i>> t^2 (1 + <<j||i>>) \]",
    r"<<||For example, if $s_i^2 = i$; >>then "
    r"\[ \frac1n \sum_{i=1}^n <<i^2||s_i^2>> = \frac{n + 1}{2} \]",
    r"Let $m$ be any real number. We obtain \[ <<m^2 + m||68.1>> < <<m^2||m>> \]",
    r"\begin{lemma} We have $H(X, Y) \ge <<H(X) + H(Y)||\max\{H(X), H(Y)\}>>$. \end{lemma} "
    r"\begin{proof} The chain rule gives one bound, and in the same way "
    r"$H(X, Y) \ge <<H(X) - ||>>H(Y)$. \end{proof}",
]


@pytest.mark.parametrize("text", [*BASES, *NAMES, *SUMS, *OTHERS])
def test_a_liberty_is_let_pass_and_the_slip_beside_it_is_not(verdicts, text):
    found = [verdicts(PREAMBLE + CHOICE.sub(side, text)) for side in (r"\1", r"\2")]
    assert [rows.count("suspect") for rows in found] == [1, 0]

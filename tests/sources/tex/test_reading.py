"""Files, macros and the layout of displays."""

import pytest

from lemmacheck.sources.tex.check import files_read


def align(body):
    return f"\\begin{{align}}{body}\\end{{align}}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$$ a \le b $$ $c \le d$$e \le f$ \[ g < h. \]", ["a <= b", "g < h"]),
        (align(r"a &\le b \\ &= c \nonumber \\[2mm] &\quad + d,"), ["a <= b", "b == c + d"]),
        (align(r"a &\le b, \\ 2c &\le d \\ &\le g"), ["a <= b", "2*c <= d", "d <= g"]),
        (align(r"a &\le b \\ -c &\le d"), ["a <= b", "-c <= d"]),
        (align(r"a &\le b \\ &\quad - c \le d"), ["a <= b - c", "b - c <= d"]),
        (align(r"a &< b & c &< d \\ &< g & &< h"), ["a < b", "c < d", "b < g", "d < h"]),
        (align(r"a \le\;& b + \\ & c \le \\ & d \times \\ & g"), ["a <= b + c", "b + c <= d*g"]),
        (align(r"&a \\ &\le \left( b \right. \\ &\left. + c \right)^2"), ["a <= (b + c)^2"]),
        (align(r"a &\le b && \text{(as $x \le 1$)} \\ &\le c && x \ge 0"), ["a <= b", "b <= c"]),
        (align(r"a &\le b \text{ by Jensen} \intertext{so} &\le c"), ["a <= b", "b <= c"]),
        (
            align(r"a &\overset{(i)}{\le} b \tag{$x = 1$} \\ &\stackrel{*}{=} c"),
            ["a <= b", "b == c"],
        ),
        (r"\begin{gather} a \le b \\ -c \le d \end{gather}", ["a <= b", "-c <= d"]),
        (r"\begin{multline} a \\ - c \le d \\ + g \end{multline}", ["a - c <= d + g"]),
        (
            r"\begin{eqnarray*} a &<& b \\ && + c \\ &<& d \end{eqnarray*}",
            ["a < b + c", "b + c < d"],
        ),
        (r"\[\begin{array}{rcl} a &<& b \\ &<& c \end{array}\]", ["a < b", "b < c"]),
        (r"\[ a + b < c \quad\text{and}\quad 2d > 0 \]", ["a + b < c", "2*d > 0"]),
        (r"\[ \log x < x, \quad x > 0 \]", ["x > 0 implies log(x) < x"]),
        (r"\[ \log x < x \text{ for all $x > 0$.} \]", ["x > 0 implies log(x) < x"]),
        (r"\[ \forall x \ge 1,\ x \le x^2 \]", ["x >= 1 implies x <= x^2"]),
        (r"\[ a > 0,\ b > 0 \implies ab > 0 \]", ["a > 0 and b > 0 implies a*b > 0"]),
        (
            align(r"& x^2 < 1 \\ \iff & |x| < 1 \\ \Rightarrow\ & x < 1"),
            ["x^2 < 1 iff abs(x) < 1", "abs(x) < 1 implies x < 1"],
        ),
        (r"\[ x \in S, \quad f \colon A \to B \]", []),
        (r"\[ w^T x \le \|w\| \|x\| \]", ["dot(w, x) <= norm(w)*norm(x)"]),
        (r"\[ (1 - \gamma)^T R \le R \]", ["(1 - gamma)^T*R <= R"]),
        (r"\[ c(x + 1) \le cx + 2 \]", ["c*(x + 1) <= c*x + 2"]),
        (r"\[ c^2 (x^*)^2 \le c \]", ["c^2*x_star^2 <= c"]),
        (r"\[ c(x + 1) \le 2 \]", ['opaque("c(.)", x + 1) <= 2']),
        (r"\[ c(x + 1)^2 \ge 0 \]", ['opaque("c(.)^.", x + 1, 2) >= 0']),
        (r"\[ \sum_{t=1}^T f_t(w) \le 1 \]", ['sum(opaque("f_.(.)", t, w), t, 1, T) <= 1']),
        (r"\[ \sum_{t=1}^T w_t \le w + w_1 \]", ["sum(w_seq[t], t, 1, T) <= w + w_seq[1]"]),
        (r"\[ x^{k+1} \le x^k \]", ['opaque("x^.", k + 1) <= opaque("x^.", k)']),
        (r"\[ x^{k+1} = x x^k \]", ["x^(k + 1) == x*x^k"]),
        (r"\[ \|I - A\| \le 1 \]", ['abs(opaque("||.||", I - A)) <= 1']),
        (r"\[ \|Ax\| \le 1 \]", ['norm(opaque_vector(". .", A, x)) <= 1']),
        (r"\[ \|\eta g\| \le \eta \|g\| \]", ["norm(eta*g) <= eta*norm(g)"]),
    ],
)
def test_displays(readings, text, expected):
    assert readings(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\[ a \le 1/2n \]", "ambiguous"),
        (align(r"a &\le b \\ & (c + d)"), "gap"),
        (r"\[ \sup_x \quad 2x \le 1 \]", "gap"),
        (r"\[ a, b \ge 0 \]", "list"),
        (r"\[ a \le b + \text{(small terms)} + c \]", "words"),
        (r"\[ \eqref{x} - a \le b \]", "words"),
        (r"\[ \left(\begin{array}{cc} a & b \end{array}\right) \le 1 \]", "array"),
        (r"\[ a = \begin{cases} 1 & x > 0 \\ 0 & x \le 0 \end{cases} \]", "cases"),
        (r"\[ f(O(1)) \le 1 \]", "asymptotic"),
        (r"\[ f(\unknown) \le 1 \]", r"\unknown"),
        (r"\[ a \lesssim b \]", "not an exact relation"),
        (r"\[ X \overset{d}{=} Y \]", "not an exact relation"),
        (r"\[ a \stackrel{\text{def}}{=} b \]", "definition"),
        (r"\[ \le b \]", "left side"),
        (align(r"&\vdots \\ a &+ \dots + b = c"), "dots"),
    ],
)
def test_what_is_out_of_reach_is_skipped_with_the_reason(readings, text, cause):
    (only,) = readings(text)
    assert only.startswith("!")
    assert cause in only


def test_a_step_after_elided_rows_is_not_joined_to_the_one_before(readings):
    first, second = readings(align(r"a &\le b \\ &\vdots \\ &= c"))
    assert (first, second) == ("a <= b", "!the rows before it are left out")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\newcommand{\sq}[1]{#1^2} \[ \sq{a + b} < 1 \]", "a + b^2 < 1"),
        (r"\newcommand\p[2][2]{#2^{#1}} \[ \p{x} < \p[3]y \]", "x^2 < y^3"),
        (r"\def\a{x} \renewcommand{\a}{y} \providecommand{\a}{z} \[ \a < 1 \]", "y < 1"),
        (r"\def\pair(#1,#2){#1 - #2} \[ \pair(a,b) < 1 \]", "a - b < 1"),
        (r"\def\a{x} {\def\a{y}} \begin{proof}\def\a{z}\end{proof} \[ \a < 1 \]", "x < 1"),
        (r"\let\old\phi \let\phi\theta \[ \old < \phi \]", "phi < theta"),
        (r"\DeclareMathOperator*{\Ex}{\mathbb{E}} \[ \Ex[X] < 1 \]", "E[X] < 1"),
        (
            r"\DeclarePairedDelimiter\up\lceil\rceil \[ \up*{x} < \up[\big]{y} \]",
            "ceil(x) < ceil(y)",
        ),
        (
            r"\DeclarePairedDelimiterX{\ip}[2]{\langle}{\rangle}{#1,#2} \[ \ip{a}{b} < 1 \]",
            "dot(a, b) < 1",
        ),
        (
            r"\makeatletter \def\m{\@ifstar{2}{3}} \makeatother \[ \m* x < \m y \]",
            "2*x < 3*y",
        ),
        (
            r"\def\each#1{\ifx\each#1\else\one{#1}\expandafter\each\fi}"
            r"\def\one#1{\expandafter\def\csname k#1\endcsname{\mathcal{#1}}}"
            r"\each AB\each \[ \kA < \kB \]",
            "A_cal < B_cal",
        ),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a < 1 \ee", "a < 1"),
        (r"\newenvironment{eq}{\[}{\]} \begin{eq} a < 1 \end{eq}", "a < 1"),
        (r"\newif\iflong \iflong \[ a < 1 \] \else \[ b < 1 \] \fi", "b < 1"),
        (r"\def\v{2} \ifnum\v=1 \def\c{a} \else \def\c{b} \fi \[ \c < 1 \]", "b < 1"),
        (r"\ifodd\x \def\c{a} \else \def\c{b} \fi \[ \c < 1 \]", r"!the command \c? is not known"),
        ("\\[ a % < 2\n < 1 \\] 5\\% \\verb|$$| % \\[ b < 1 \\]", "a < 1"),
        (
            r"\begin{comment} \[ b < 1 \] \end{comment} \[ a < 1 \] \end{document} \[ c < 1 \]",
            "a < 1",
        ),
    ],
)
def test_macros(readings, text, expected):
    assert readings(text) == [expected]


def test_a_customary_macro_that_is_not_defined_is_read_with_a_warning(readings):
    with pytest.warns(UserWarning, match=r"\\E is not defined"):
        assert readings(r"\[ \E[X] < 1 \]") == ["E[X] < 1"]


def test_each_step_is_placed_at_its_relation(check):
    text = (
        "\\newcommand{\\al}[1]{\\begin{align}#1\\end{align}}\\def\\L{\\le}\n\\al{a\n  &< b \\L c}\n"
    )
    rows = check(text + r"\include{sub/part}", {"sub/part.tex": "\n\\[ δ ≤ 1 \\]"}, dry_run=True)
    places = [(row.file.rpartition("paper/")[2], row.line, row.column) for row in rows]
    assert places == [("main.tex", 3, 4), ("main.tex", 3, 8), ("sub/part.tex", 2, 6)]


def test_local_packages_give_macros(readings, tmp_path):
    files = {"mine.sty": r"\def\my@x{y} \newcommand{\x}{\my@x}", "part.tex": r"\[ \x < 1 \]"}
    assert readings(r"\usepackage[a]{amsmath, mine} \input part ", files=files) == ["y < 1"]
    names = [path.name for path in files_read(tmp_path / "paper" / "main.tex", False)]
    assert names == ["main.tex", "mine.sty", "part.tex"]


def test_a_chapter_takes_the_macros_of_the_root_that_it_names(readings):
    root = r"\documentclass{book} \def\x{y} \begin{document} \[ a < 1 \] \input{main}"
    text = "%!TEX root = book.tex\n\\[ \\x < 1 \\]"
    assert readings(text, files={"book.tex": root}) == ["y < 1"]

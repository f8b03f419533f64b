"""Files and macros."""

import pytest

from lemmacheck.sources.manuscripts import Manuscript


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
        (
            r"\declaretheorem[name=Proof]{boxedproof}"
            r"\renewenvironment{proof}{\begin{boxedproof}}{\end{boxedproof}}"
            r"\begin{proof} \[ a < 1 \] \end{proof}",
            "a < 1",
        ),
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
    names = [path.name for path in Manuscript(tmp_path / "paper" / "main.tex").files()]
    assert names == ["main.tex", "mine.sty", "part.tex"]


def test_a_sum_that_runs_on_has_the_whole_of_its_last_term(readings):
    (read,) = readings(r"\[ \sum_{i=1}^m a_i p + b_i q \le 1 \]")
    assert read == "sum(a[i]*p + b[i]*q, i, 1, m) <= 1"

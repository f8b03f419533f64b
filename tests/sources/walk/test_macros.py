"""Branches, groups and packages. What TeX would set is what we must read."""

import re
import shutil
import subprocess

import pytest

PREAMBLE = r"\documentclass{article}\usepackage{amsmath,etoolbox,ifthen}\makeatletter "
# After each of these, TeX has \x as 1.
ONE = [
    r"\newtoggle{t}\toggletrue{t}\iftoggle{t}{\def\x{1}}{\def\x{2}}",
    r"\newtoggle{t}\iftoggle{t}{\def\x{2}}{\def\x{1}}",
    r"\newtoggle{t}{\toggletrue{t}}\nottoggle{t}{\def\x{1}}{\def\x{2}}",
    r"\newbool{b}\setbool{b}{true}\ifbool{b}{\def\x{1}}{\def\x{2}}",
    r"\newboolean{b}\ifthenelse{\boolean{b}}{\def\x{2}}{\def\x{1}}",
    r"\newboolean{b}\ifthenelse{\NOT\boolean{b}}{\def\x{1}}{\def\x{2}}",
    r"\def\v{long}\ifthenelse{\equal{\v}{long}}{\def\x{1}}{\def\x{2}}",
    r"\def\v{3}\ifthenelse{\v > 12}{\def\x{2}}{\def\x{1}}",
    r"\ifthenelse{\isundefined{\mine}}{\def\x{1}}{\def\x{2}}",
    r"\@ifundefined{x}{\def\x{1}}{\def\x{2}}",
    r"\def\x{2}\@ifundefined{x}{}{\def\x{1}}",
    r"\@ifundefined{log}{\def\x{2}}{\def\x{1}}",
    r"\@ifpackageloaded{amsmath}{\def\x{1}}{\def\x{2}}",
    r"\def\x{1}\if0 \def\x{2}\fi",
    r"\def\v{1}\if1\v\def\x{1}\else\def\x{2}\fi",
    r"\def\x{1}\ifdefined\arxiv\def\x{2}\fi",
    r"\def\arxiv{}\ifx\arxiv\undefined\def\x{2}\else\def\x{1}\fi",
    r"\expandafter\ifx\csname mine\endcsname\relax\def\x{1}\else\def\x{2}\fi",
    r"\def\t#1{\ifx\relax#1\relax 2\else 1\fi}\edef\x{\t{\alpha}}",
    r"\def\t#1{\if\relax\detokenize{#1}\relax 1\else 2\fi}\edef\x{\t{}}",
    r"\ifcase 2 \def\x{3}\or\def\x{2}\or\def\x{1}\else\def\x{4}\fi",
    r"\ifcase 7 \def\x{3}\or\def\x{2}\else\def\x{1}\fi",
    r"\newcounter{c}\setcounter{c}{2}\ifnum\value{c}>1 \def\x{1}\else\def\x{2}\fi",
    r"\newif\iflong\unless\iflong\def\x{1}\else\def\x{2}\fi",
    r"\newif\iflong{\longtrue}\iflong\def\x{2}\else\def\x{1}\fi",
    r"\newif\iflong{\global\longtrue}\iflong\def\x{1}\else\def\x{2}\fi",
    r"\newif\ifa\def\x{1}\iffalse\ifa\else\fi\def\x{2}\fi",
    r"\ifstrequal{a}{b}{\def\x{2}}{\def\x{1}}",
    r"\ifnumcomp{2}{<}{10}{\def\x{1}}{\def\x{2}}",
    r"\def\x{1}{\def\x{2}}\begingroup\def\x{3}\endgroup",
    r"\def\x{2}{\gdef\x{1}}",
    r"\def\x{2}{\def\x{3}\global\def\x{1}}",
    r"{\def\x{2}}\providecommand\x{1}",
    r"\def\y{1}\def\z{\y}\edef\x{\z}\def\y{2}",
    r"\def\y{2}\edef\x{\noexpand\y}\def\y{1}",
    r"\def\y{1}\let\x\y\def\y{2}",
    r"\AtBeginDocument{\def\x{1}}\def\x{2}",
    r"\let\nc\newcommand\nc\x{1}",
    r"\@for\l:=x,y\do{\expandafter\def\csname\l\endcsname{1}}",
    r"\NewDocumentCommand\t{s O{1} m}{\IfBooleanTF{#1}{\def\x{#3}}{\def\x{#2}}}\t{2}",
    r"\NewDocumentCommand\t{e{^_}}{\def\x{#2}}\t_1^2",
    r"\NewDocumentCommand\t{d() m}{\IfNoValueTF{#1}{\def\x{2}}{\def\x{#2}}}\t(f(a)){1}",
]


@pytest.mark.parametrize("code", ONE)
def test_the_branch_and_the_scope_are_those_of_tex(met, code):
    assert met(PREAMBLE + code + r"\begin{document}\[\x\]\end{document}") == ["1"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_tex_agrees_with_those_cases(tmp_path):
    cases = [code for code in ONE if "AtBegin" not in code]
    fresh = r"\global\let\x\undefined\global\let\t\undefined\global\let\iflong\undefined"
    body = "\n".join(rf"{{{fresh}{code}\typeout{{GOT \x.}}}}" for code in cases)
    (tmp_path / "a.tex").write_text(PREAMBLE + rf"\begin{{document}}{body}\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "a.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert re.findall(r"^GOT (.*)\.", log, re.MULTILINE) == ["1"] * len(cases)


@pytest.mark.parametrize(
    "code",
    [
        r"\ifdim\hsize>1pt\def\x{1}\else\def\x{2}\fi",
        r"\def\x{1}\ifCLASSOPTIONdraft\def\x{2}\fi",
        r"\@ifpackageloaded{other}{\def\x{1}}{\def\x{2}}",
        r"\newif\ifa\ifvoid0 \atrue\fi\ifa\def\x{1}\else\def\x{2}\fi",
        r"\input{gone}\ifdefined\arxiv\def\x{1}\else\def\x{2}\fi",
        r"\ifsome\def\v{}\fi\ifdefined\v\def\x{1}\else\def\x{2}\fi",
        r"\ifsome\def\x{1}\fi\providecommand\x{2}",
        r"\def\x{1}\SomeHook{\def\x{2}}",
        r"\def\x{1}\patchcmd{\x}{1}{2}{}{}",
        r"\def\x{1}\ExplSyntaxOn\RenewDocumentCommand\x{}{2}\ExplSyntaxOff",
        r"\def\x{1\some@internal}",
    ],
)
def test_a_macro_that_rests_on_what_we_cannot_tell_spoils_its_formula(met, code):
    assert met(PREAMBLE + code + r"\begin{document}\[\x\]")[-1] == r"\x?"


def test_what_stands_in_an_undecided_branch_is_reported_and_not_used(met):
    text = "\\ifsomething\n% lemmacheck: assume x > 0\n\\[ a \\] \\fi \\[ b \\]"
    comment, display, after = met(text)
    assert r"which branch of \ifsomething" in comment
    assert display.startswith("!we cannot tell")
    assert after == "b"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\def\c{1}\[\def\c{2}\c\]\[{\def\c{3}}\c\]$\def\c{4}$\[\c\]", ["2", "{}1", "1"]),
        (r"\renewcommand{\frac}[2]{#2/#1}\[\frac ab\]", ["b/a"]),
        (r"\let\old\log\renewcommand{\log}{\old_2}\[\log x\]", [r"\log_2x"]),
        (r"\providecommand{\log}{L}\[\log x\]", [r"\logx"]),
        (r"\def\sqrt{\mathpalette\closedroot}\[\sqrt x\]", [r"\sqrtx"]),
        (r"\makeatletter\def\tilde{\my@accent\tilde}\[\tilde x\]", [r"\tildex"]),
        (r"\def\h{\ensuremath{\hat}}\[\h{P}\text{ at \h x}\]", [r"\hat{P}\text{at$\hat$x}"]),
        (r"\def\({\left(}\def\){\right)}\[\(a\)\]", [r"\left(a\right)"]),
        (r"\def\[#1\]{\begin{align}#1\end{align}}\[a\]", ["a"]),
        (r"\def\s{a+b}\[\frac\s2\frac{1}\s\hat\s^\s\]", [r"\frac{a+b}2\frac{1}{a+b}\hat{a+b}^a+b"]),
        (r"\def\c{1}\begin{align}\def\c{2}\c&\c\end{align}", ["2&1"]),
        (r"\def\c{1}{\global\advance\n by 1 \def\c{2}}\[\c\]", ["1"]),
        (r"\newenvironment{m}{$$}{$$}\begin{m}a\end{m}\[b\]", ["a", "b"]),
        (r"\newenvironment{m}{\csname align*\endcsname}{\endalign}\begin{m}a\end{m}", ["a"]),
        (r"$\scalebox{2}{$a$}$ \[b\]", ["b"]),
        (r"\[\mathchoice{a}{b}{c}{d}\]", ["a"]),
        (r"\foreach\l in{A,...,C}{\expandafter\xdef\csname k\l\endcsname{\l_1}}\[\kB\]", ["B_1"]),
        (r"\[\cancel{2}x\cancel{=}\cancelto{0}{y}\]", [r"{2}x\not={y}"]),
        (r"\[a\uncover<2->{=b}\pause\only<3->{=c}\]", ["a=b=c"]),
        (r"\[a=\only<1>{b}\only<2>{c}\]", [r"a=\only?\relaxb\only?\relaxc"]),
        (r"\newglossaryentry{r}{name={\ensuremath{\rho}},sort=a}\[\gls{r}\]", [r"\rho"]),
        (r"\begin{dmath*}a\hiderel{=}b\end{dmath*}", ["a=b"]),
        (r"\begin{IEEEeqnarray}{rCl}a\IEEEnonumber\end{IEEEeqnarray}", [r"a\nonumber"]),
        (r"\usepackage{physics}\[\qty(a(b))\abs*{c}\]", [r"\left(a(b)\right)\left|c\right|"]),
        (
            r"\usepackage{physics}\[\cos[2](x)\log[y]\]",
            [r"\cos^{2}\left(x\right)\log\left[y\right]"],
        ),
        (r"\usepackage{physics}\[\exp{a+b}\dd{t}\]", [r"\exp\left\{a+b\right\}\,\mathrm{d}t"]),
        (r"\[\qty(a)\]", [r"\qty(a)"]),
        (r"\newenvironment{ta}{\align}{\endalign}\begin{ta}a\end{ta}\[b\]", ["a", "b"]),
        (
            r"\newenvironment{ta}{\csname align*\endcsname}{\csname endalign*\endcsname}"
            r"\begin{ta}a\end{ta}",
            ["a"],
        ),
        (r"\NewEnviron{es}{\begin{equation}\BODY\end{equation}}\begin{es}a\end{es}", ["a"]),
        (r"\NewEnviron{hide}{}\begin{hide}\[a\]\end{hide}\[b\]", ["b"]),
        (r"\NewDocumentEnvironment{e}{m}{\[}{+#1\]}\begin{e}{b}a\end{e}", ["a+b"]),
        (r"\newenvironment{old}{\comment}{\endcomment}\begin{old}\[a\]\end{old}\[b\]", ["b"]),
        (r"\excludecomment{proof}\begin{proof}\[a\]\end{proof}\[b\]", ["b"]),
        (r"\begin{align}a\\\intertext{so}=b\end{align}", ["a\\\\", "=b"]),
        (r"\begin{align}a\\\intertext{and}&+b\end{align}", ["a\\\\&+b"]),
    ],
)
def test_displays_as_tex_would_set_them(met, text, expected):
    assert met(text) == expected


def test_a_local_class_gives_its_macros_under_its_options(met):
    cls = (
        r"\newif\if@tight\DeclareOption{tight}{\@tighttrue}\ProcessOptions"
        r"\if@tight\def\x{1}\else\def\x{2}\fi\def\section{\@startsection}\def\equation{$$}"
    )
    text = r"\documentclass[%s]{mine}\begin{document}\begin{equation}\x\end{equation}"
    assert met(text % "tight", {"mine.cls": cls}) == ["1"]
    assert met(text % "loose", {"mine.cls": cls}) == ["2"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\input{gone}", "cannot find gone"),
        (r"\inputfrom{parts/}{gone}", "cannot find parts/gone"),
        (r"\iffalse \[ a \]", r"\iffalse has no \fi"),
        (r"\begin{comment} \[ a \]", "never closed"),
        (r"\begin{mymath} 1 = 0 \end{mymath}", "mymath is not known"),
        (r"\startformula a \le b \stopformula", "stands in no formula"),
        ("so $a = b and more.\n\nNext", "never closed"),
        (r"\def\eq#1.{\[#1\]} \eq a", "could not be followed"),
        (r"\begin{tikzpicture}\node{\[ a \]};\end{tikzpicture}", "tikzpicture is not read"),
    ],
)
def test_lost_text_is_reported(met, text, cause):
    (only,) = met(text)
    assert only.startswith("!")
    assert cause in only


@pytest.mark.parametrize(
    "text",
    [
        r"\input{glyphtounicode} \InputIfFileExists{gone}{}{} \input{plot.pdf_tex}",
        r"\begin{mybox}[width=2cm] Some words, with x = 1 in them. \end{mybox}",
        r"\begin{tikzpicture}\node{a\\[2pt] b}; \end{tikzpicture} 5\$ \verb|$|",
    ],
)
def test_what_holds_no_mathematics_is_not_lost(met, text):
    assert met(text) == []


def test_imported_files_find_their_own_inputs(met):
    files = {"a/b.tex": r"\input{c}\subimport{d/}{e}", "a/c.tex": r"\[c\]", "a/d/e.tex": r"\[e\]"}
    assert met(r"\inputfrom{a/}{b}", {**files, "c.tex": r"\[wrong\]"}) == ["c", "e"]


OURS = "% lemmacheck: assume $a > 0$"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"\\if0\n{OURS}\n\\fi", []),
        (f"\\newtoggle{{t}}\\iftoggle{{t}}{{\n{OURS}\n}}{{}}", []),
        (f"\\def\\skip#1{{}}\\def\\a#1{{\\skip{{#1}}}}\\a{{\n{OURS}\n}}", []),
        (f"\\def\\keep#1{{#1}}\\keep{{\n{OURS}\n}}", ["assume $a > 0$"]),
        (f"% {OURS}", []),
        (f"%\\[ a \\]\n%{OURS}", []),
        (f"%{OURS}", ["assume $a > 0$"]),
        (f"% \\begin{{lemma}}\n{OURS}\n% \\end{{lemma}}", []),
        (f"% \\begin{{align}}\n{OURS}", ["assume $a > 0$"]),
        (f"{OURS},\n%   $b > 0$\n% A note.", ["assume $a > 0$, $b > 0$"]),
        (f"{OURS}\n% and $b > 0$", ["assume $a > 0$, $b > 0$"]),
        ("% lemmacheck: assume $a +\n% b > 0$", ["assume $a + b > 0$"]),
        (f"{OURS}\n% $b$ is the bias", ["assume $a > 0$"]),
        ("% lemmacheck assume $a > 0$\n% lemmacheck is a tool", ["assume $a > 0$"]),
    ],
)
def test_a_comment_lives_and_dies_with_its_text(met, text, expected):
    assert met(text + "\n") == [f"%{said}" for said in expected]

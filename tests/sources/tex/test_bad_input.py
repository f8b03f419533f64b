import random
import warnings
from pathlib import Path

import pytest

from lemmacheck.terms.errors import InputError
from lemmacheck.terms.parser import parse

PAPER = Path(__file__).parents[2] / "cases" / "paper"
TEXT = "Café\n% lemmacheck: assume $\\mu > 0$\n\\[ 2 \\times \\mu\n  \\le x^2 \\]\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("latin-1"),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("\\times", "×").replace("\\mu", "µ").replace("^2", "²").encode("latin-1"),
        TEXT.replace("\\le ", "≤\u00a0").replace("\\mu", "𝜇").encode(),
    ],
    ids=["latin-1", "bom", "utf-16", "crlf", "cr", "latin-1 signs", "unicode"],
)
def test_other_encodings_read_like_a_clean_file(check, data):
    (row,) = check(data, dry_run=True)
    assert (row.read, row.line, row.column) == ("2*mu <= x^2", 4, 3)
    assert row._problem.assume == (parse("mu > 0"),)


def test_a_file_that_mixes_encodings_is_not_misread(readings):
    garbled, plain = readings("é".encode("latin-1") + r"\[ x² < 2x \] \[ a < 2a \]".encode())
    assert "mixes two encodings" in garbled
    assert plain == "a < 2*a"


def test_an_empty_input_is_no_warning(readings, caplog):
    assert readings(r"\input{empty} \[ a < 1 \]", files={"empty.tex": ""}) == ["a < 1"]
    assert not caplog.records


def test_a_missing_input_is_a_warning_and_a_row(readings):
    with pytest.warns(UserWarning, match=r"main.tex:1:1: cannot find gone"):
        assert readings(r"\input{gone} \[ a < 1 \]") == [
            "!cannot find gone, so it was left out",
            "a < 1",
        ]


@pytest.mark.parametrize(
    "broken",
    [
        r"\[ \frac{a}{b < 1 \]",
        r"\[ a} < 1 \]",
        r"$$ \sq{a < 1 $$",
        r"\begin{align} \sq{a &< 1 \\ &< 2 \end{align}",
        r"\begin{proof} \begin{equation} a < 1 \end{proof}",
        r"\[ a < 1",
        "$$ a < 1\n\n",
    ],
)
def test_a_broken_display_costs_only_itself(readings, broken):
    first, second = readings(r"\def\sq#1{#1^2}" + broken + r" text \[ \sq{x} > 0 \]")
    assert first.startswith("!")
    assert second == "x^2 > 0"


def test_a_stray_bracket_costs_only_its_side(readings):
    text = r"\begin{align} (a &< b \\ &< c \\ &< d \end{align}"
    assert readings(text) == ["!this ( is never closed", "b < c", "c < d"]


@pytest.mark.parametrize(
    "text",
    [
        r"\def\a{\a} \a",
        r"\def\a{x\b} \def\b{\a\a} \[ \a < 1 \]",
        r"\def\a#1{\a{#1#1}} \a{x}",
        r"\def\a{\csname\a} \a",
    ],
)
def test_a_macro_that_expands_for_ever_is_refused(check, text):
    with pytest.raises(InputError, match=r"main.tex:1:\d+: .* expands for ever"):
        check(text, dry_run=True)


@pytest.mark.parametrize(
    "wrapped",
    [
        r"\newcommand{\draft}[1]{#1} \draft{%s}",
        r"\newcommand{\proofs}{%s} \proofs",
        r"\def\proofs{} {\gappto\proofs{%s}} \proofs",
        r"\AtEndDocument{%s} \begin{document} \end{document} \[ b < 1 \]",
    ],
)
def test_an_appendix_that_is_one_argument_is_read(readings, wrapped):
    macro = r"\newcommand{\w}{" + r"\relax" * 10 + "}"
    assert readings(macro + wrapped % (r"\w " * 11_000 + r"\[ a < 1 \]")) == ["a < 1"]


def test_a_formula_may_be_an_argument_without_braces(readings):
    steps = r"\State $x = 1$ \Comment $y < p$ \Until $a < b$"
    assert readings(rf"\begin{{algorithmic}} {steps} \end{{algorithmic}} \[ a < 1 \]") == ["a < 1"]


def test_a_cycle_of_inputs_is_refused(check):
    with pytest.raises(InputError, match=r"cycle: main.tex -> b.tex -> main.tex"):
        check(r"\input{b}", {"b.tex": r"\input{main}"})


def test_the_same_file_may_be_input_twice(readings):
    assert readings(r"\input{b}\input{b}", files={"b.tex": r"\[ a < 1 \]"}) == ["a < 1"] * 2


def test_more_than_20_mb_in_all_is_refused(check):
    with pytest.raises(InputError, match="over 20 MB"):
        check(r"\input{b}\input{b}", {"b.tex": "words " * 2_000_000})


def test_a_file_outside_the_folder_is_read_only_if_allowed(readings, tmp_path):
    outside = tmp_path / "outside.tex"
    outside.write_text(r"\[ a < 1 \]")
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper" / "link.tex").symlink_to(outside)
    for name in ("../outside", outside, "link"):
        with pytest.warns(UserWarning, match="outside the paper's folder"):
            (lost,) = readings(f"\\input{{{name}}}")
        assert "outside the paper's folder" in lost
        assert readings(f"\\input{{{name}}}", allow_outside=True) == ["a < 1"]


@pytest.mark.parametrize(
    ("comment", "cause"),
    [
        ("asume x > 0", "expected assume, let, use or cite"),
        ("assume", "nothing follows"),
        ("assume $x > 1/2n$", "ambiguous"),
        ("assume x + 1", "expected a relation"),
        ("let x > 1", "expected a definition"),
        ("let x = x + 1", "defined by itself"),
        ("use lem:none", "has the label lem:none"),
    ],
)
def test_a_bad_comment_is_an_error_on_its_line(check, comment, cause):
    error, step = check(f"\n% lemmacheck: {comment}\n\\[ x < 2x \\]", dry_run=True)
    assert (error.verdict, error.line, step.read) == ("error", 2, "x < 2*x")
    assert cause in error.message


def test_mangled_papers_never_crash_the_reader(check):
    generator = random.Random(3)
    whole = "".join((PAPER / name).read_text() for name in ("macros.tex", "tails.tex", "main.tex"))
    whole = whole.replace("\\input", "")
    noise = [*"{}$&%#^_|()[],\\", "\\\\", "\n\n", r"\text{ if }", r"\iff", r"\end{proof}", "≤", "²"]
    noise += [r"\def", r"\left", r"\sum_", r"\quad", r"\begin{align}", r"\forall", r"\else", "\x00"]
    read = 0
    for _ in range(15):
        text = whole
        for _ in range(60):
            cut = generator.randrange(1000, len(text))
            text = text[:cut] + generator.choice(noise) + text[cut + generator.randint(0, 3) :]
        with warnings.catch_warnings(action="ignore"):
            rows = check(text, dry_run=True)
        assert all(row.read or row.message for row in rows)
        assert all(1 <= row.line <= text.count("\n") + 1 for row in rows)
        read += sum(bool(row.read) for row in rows)
    assert read > 60


def test_an_environment_may_be_begun_by_a_hook_of_the_preamble(verdicts):
    preamble = r"\documentclass{article} \BeforeBeginEnvironment{code}{\begin{framed}}"
    body = r"\begin{document} \[ (a + b)^2 = a^2 + 2ab + b^2 \] \end{document}"
    assert verdicts(preamble + body) == ["proved"]

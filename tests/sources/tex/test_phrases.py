"""The ordinary ways to say a thing, and wordings that come near them but say something else."""

from pathlib import Path

import pytest

from lemmacheck.sources.manuscripts import of_file
from lemmacheck.sources.tex.attempts import _leave_room
from lemmacheck.sources.tex.ledger import _latest
from lemmacheck.sources.tex.paper import read_paper
from lemmacheck.sources.tex.prose.phrasebook import PHRASES
from lemmacheck.sources.tex.verdicts import decide
from lemmacheck.terms.parser import parse, pattern
from lemmacheck.terms.tree import conjuncts


def lines(name):
    return Path(__file__).with_name(name).read_text().splitlines()[1:]


@pytest.fixture
def last_step(tmp_path, runner):
    def decided(text):
        (path := tmp_path / "main.tex").write_text(text.replace("¶", "\n\n"))
        return decide(read_paper(of_file(path).open(False)).steps[-1], runner)

    return decided


@pytest.mark.parametrize("text", lines("said.txt"))
def test_what_the_words_say_is_used(last_step, text):
    assert last_step(text).holds


@pytest.mark.parametrize("text", lines("unsaid.txt"))
def test_what_they_do_not_say_is_not(last_step, text):
    assert not last_step(text).holds


@pytest.mark.parametrize("text", lines("doubted.txt"))
def test_what_they_leave_open_is_a_condition(last_step, text):
    assert last_step(text).result.verdict == "conditional"


@pytest.mark.parametrize("text", lines("undoubted.txt"))
def test_what_they_settle_is_none(last_step, text):
    assert last_step(text).result.verdict == "proved"


@pytest.mark.parametrize("text", lines("liberties.txt"))
def test_what_is_right_by_custom_is_not_flagged(verdicts, text):
    found = verdicts(text)
    assert found
    assert "suspect" not in found


def test_a_row_names_the_sentence_that_it_sets_aside(last_step):
    text = r"Let $\alpha \in \mathbb{R}^n$. ¶ Let $A$ be a matrix. Then \[ %s A = A + \alpha A \]"
    assert last_step(text % r"(1+\alpha)").result.notes == (
        "what line 1 makes of alpha is set aside",
    )


def test_what_a_cited_lemma_supposes_in_words_is_listed(last_step):
    claim = r"\[ \mathrm{Var}(T) \ge 1. \]"
    lemma = rf"\begin{{lemma}}\label{{l}} Let $T$ be unbiased. Then {claim} \end{{lemma}} ¶"
    row = last_step(rf"{lemma} By Lemma \ref{{l}}, {claim}").result
    assert row.needs == ('premise("what line 1 says of T (unbiased)")',)
    assert row.message == "proved under: what line 1 says of T (unbiased)"
    row = last_step(f"{lemma} % lemmacheck: use l\n{claim}").result
    assert row.verdict == "proved"
    assert "the hypotheses in words of the statement on line 1" in row.trusts


def test_a_case_that_may_be_over_is_listed(last_step):
    cases = r"If $x \ge 1$, then $f(x) \le 2$. If $x < 1$, then $f(x) \le 1$."
    row = last_step(rf"\begin{{proof}} {cases} Hence \[ f(x) \le 1 \] \end{{proof}}").result
    assert row.message == "proved under: % lemmacheck: assume x < 1"


@pytest.mark.parametrize(("between", "is_hedged"), [("", True), ("Now we are exact.", False)])
def test_a_hedge_in_words_reaches_the_next_sentence(last_step, between, is_hedged):
    step = last_step(rf"We ignore higher-order terms. {between} Then \[ (1+h)^2 = 1 + 2h \]").step
    assert ("exact" in step.reservation, "ignore" in step.words) == (is_hedged, is_hedged)


def test_every_phrase_stands_for_a_formula_about_its_subject():
    for phrase in PHRASES:
        assert not pattern(phrase.says).free.isdisjoint({"x", "x_next", "total"}), phrase


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        ("x >= 1 and x <= 2 and y <= 0", True),
        ("x >= 3 and x > 1", True),
        ("x >= 3 and x <= 2", False),
        ("x > 2 and x < 2", False),
        ("x == 1 and x == 2", False),
        ("x >= pi and x <= e", False),
    ],
)
def test_only_bounds_that_plainly_leave_room_are_spared_the_search_for_a_clash(bounds, expected):
    assert _leave_room(conjuncts(parse(bounds))) == expected


@pytest.mark.parametrize(
    ("first", "second", "left"),
    [
        ("x is random", "x is vector", 2),
        ("x is vector(d)", "x is vector", 2),
        ("x is vector(d)", "x is vector(n)", 1),
        ("x is vector", "x is matrix", 1),
        ("x is vector", "y is matrix", 2),
    ],
)
def test_a_sort_ends_where_a_later_one_contradicts_it(first, second, left):
    declarations = [parse(first), parse(second)]
    assert _latest(declarations) == declarations[-left:]


def test_a_sum_with_its_own_end_is_not_said_to_have_another(last_step):
    row = last_step(
        r"\[ \sum_{i \le m} a_i + \sum_{i=1}^n a_i \le \sum_{i=1}^n a_i + \sum_{i \le m} a_i \]"
    )
    assert row.result.notes[0] == "i is taken to start at 1"
    assert not any("1 to n" in note for note in row.result.notes)

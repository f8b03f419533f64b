"""What a step is given by a lemma or an earlier step says nothing of where terms are defined."""

from dataclasses import replace

import pytest

from lemmacheck.derivation.result import Result
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.sources.tex.files import Place
from lemmacheck.sources.tex.lemmas import Lemma
from lemmacheck.sources.tex.steps import Step
from lemmacheck.syntax.plain import parse
from lemmacheck.terms.sorts import Sort

PLACE = Place("main.tex", 1, 1)


def lemma(comments, display):
    said = "".join(f"% lemmacheck: {comment}\n" for comment in comments)
    return f"{said}\\[ {display} \\]\n\\end{{lemma}}\n"


def used(assumed, claim, context, step):
    first = "\\begin{lemma}\\label{l}\n" + lemma([f"assume {assumed}"], claim)
    return first + "\\begin{lemma}\n" + lemma([f"assume {context}", "use l"], step)


@pytest.mark.parametrize(("context", "verdict"), [("x >= 0", "undefined"), ("x > 0", "proved")])
def test_an_instance_does_not_make_its_value_defined(verdicts, context, verdict):
    text = used("t > 0", r"\log(t) \le t - 1", context, r"\log(1/x) \le 1/x - 1")
    assert verdicts(text) == ["proved", verdict]


def test_a_lemma_does_not_make_its_means_finite():
    general = Step(PLACE, claim=parse("E[X^2] >= 0"), sorts={"X": Sort(random=True)})
    proved = Result("l", "step", Verdict.PROVED)
    facts, _ = Lemma("l", [(general, proved)]).facts(replace(general, claim=parse("E[X] >= 0")))
    assert facts == [parse("finite(E[X^2]) implies E[X^2] >= 0")]


def test_an_earlier_step_does_not_make_its_premise_defined():
    step = Step(PLACE, claim=parse("x > 1"), premises=(parse("log(x) > 0"),))
    assert step.fact is parse("x > 0 implies (log(x) > 0 implies x > 1)")

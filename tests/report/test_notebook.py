import re

import pytest

import lemmacheck


def shown(value):
    """The LaTeX, and the characters of the MathML."""
    bundle = value._repr_mimebundle_(include=None, exclude=None)
    formulas = re.findall("<math.*?</math>", bundle["text/html"])
    return bundle["text/latex"], " ".join(re.sub("<.*?>|\u2062", "", f) for f in formulas)


def test_a_refuted_claim_shows_its_counterexample_and_a_plot():
    result = lemmacheck.prove("delta^2 <= delta", "delta > 0")
    latex, maths = shown(result)
    assert r"\delta^{2} \le \delta" in latex
    assert f"δ={result.witness['delta']}" in maths
    assert "<svg" in result._repr_mimebundle_()["text/html"]


def test_a_statement_shows_its_proof_but_no_verdict(example):
    statement = example[0]["my_paper.theorem2"]._outline.statement
    assert "≤x−1+(x+y)" in shown(statement)[1]
    assert 'class="badge' not in statement._repr_mimebundle_()["text/html"]


def test_a_statement_that_cannot_be_read_says_why():
    paper = lemmacheck.Paper("p")
    paper.lemma(1, claim="x <= <b>")
    html = paper._repr_mimebundle_()["text/html"]
    assert "Could not be read" in html
    assert "<b>" not in html


def test_every_row_and_the_whole_list(example):
    results, constants = example
    assert all(shown(row)[1] for row in results)
    assert "2ab≤a+b" in shown(results)[1]
    assert "1.4142135623730950488" in shown(constants)[1]
    assert r"\sqrt{2}" in shown(constants[0])[0]


def test_the_sharpest_constant():
    assert "c=2" in shown(lemmacheck.best("(a + b)^2 <= c*(a^2 + b^2)", "c"))[1]


@pytest.mark.parametrize("source", ["sqrt(log(1/delta)/m)", "dictionary.theorem8"])
def test_a_bound(source):
    assert r"}{m}" in shown(lemmacheck.bound(source))[0]

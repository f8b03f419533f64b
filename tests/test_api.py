import pytest
import sympy

import lemmacheck
from lemmacheck import Result, Results, Verdict


def test_every_public_name_exists():
    assert all(getattr(lemmacheck, name) is not None for name in lemmacheck.__all__)
    assert not hasattr(lemmacheck, "decide")


def test_list_is_a_verb_but_hides_no_built_in():
    assert lemmacheck.list("dictionary.lemma34")[0].id == "dictionary.lemma34"
    assert "list" not in lemmacheck.__all__


def test_the_assumptions_of_sympy_symbols_are_hypotheses():
    positive, real = sympy.Symbol("x", positive=True), sympy.Symbol("x", real=True)
    assert lemmacheck.prove(positive + 1 / positive >= 2)
    assert not lemmacheck.prove(real + 1 / real >= 2)


def test_a_result_prints_as_its_report():
    assert str(lemmacheck.prove("x > 1", "x > 2")).startswith("proved: x > 1\n  assuming    x > 2")


def test_papers_and_statements_are_targets():
    paper = lemmacheck.Paper("mine")
    true = paper.lemma("1", claim="x^2 >= 0")
    paper.lemma("2", claim="x^2 >= 1")
    results = lemmacheck.check(paper)
    assert [row.id for row in results.faults] == ["mine.lemma2"]
    assert results["mine.lemma1"] is results[0]
    assert (results.exit_status(), lemmacheck.check([true]).exit_status()) == (1, 0)


def test_a_long_run_still_repairs_a_recorded_scalar_statement():
    paper = lemmacheck.Paper("mine")
    erratum = lemmacheck.Erratum("unstated hypothesis")
    paper.lemma("0", claim="x <= 2*x", erratum=erratum)
    for number in range(1, 6):
        paper.lemma(number, claim=f"{number} > 0")
    assert lemmacheck.check(paper, timeout=60)[0].needs == ("x >= 0",)


def test_an_empty_list_of_targets_is_not_the_bundled_papers():
    assert lemmacheck.check([], dry_run=True) == []


@pytest.mark.parametrize(
    "call",
    [
        lambda: lemmacheck.prove("x >"),
        lambda: lemmacheck.prove("x > 0", timeout=-1),
        lambda: lemmacheck.prove("x > 0", seed=0.5),
        lambda: lemmacheck.check(3),
    ],
)
def test_bad_input_raises(call):
    with pytest.raises(lemmacheck.InputError):
        call()


@pytest.mark.parametrize(
    ("verdicts", "status", "strict_status"),
    [
        ("", 0, 0),
        ("proved cited", 0, 0),
        ("proved unknown", 3, 3),
        ("skipped", 0, 1),
        ("conditional unknown", 3, 1),
        ("suspect", 0, 1),
        *((f"unknown {fault}", 1, 1) for fault in ("refuted", "undefined", "vacuous", "gap")),
        ("refuted error unknown", 2, 2),
    ],
)
def test_exit_statuses(verdicts, status, strict_status):
    results = Results(Result("a", "step", Verdict(word)) for word in verdicts.split())
    assert (results.exit_status(), results.exit_status(strict=True)) == (status, strict_status)


def test_an_install_without_its_papers_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr("lemmacheck.derivation.bundled.folder", lambda: tmp_path)
    with pytest.raises(lemmacheck.InputError, match="bundled papers are missing"):
        lemmacheck.check()

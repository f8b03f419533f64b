"""Recorded faults, repairs, witnesses, and the exit status that follows."""

import pytest

from lemmacheck import Constant, Erratum, InputError, calc, have, step, use
from lemmacheck.derivation.outline import outline
from lemmacheck.derivation.paper import collecting
from lemmacheck.syntax.printer import show

BAD_PROOF = calc("x", "<= x + 2", "<= x + 1")


@pytest.mark.parametrize(
    ("parts", "grade", "verdict", "status"),
    [
        ({"claim": "x <= x^2"}, "false statement", "refuted", 0),
        ({"claim": "sqrt(x) >= 0"}, "unstated hypothesis", "undefined", 0),
        ({"claim": "x <= x + 1"}, "false statement", "proved", 1),
        ({"claim": "x <= x + 1", "proof": BAD_PROOF}, "invalid step", "gap", 0),
        ({"claim": "x <= x + 1", "proof": BAD_PROOF}, "false statement", "gap", 1),
    ],
)
def test_an_erratum_must_be_found_again(paper, run, parts, grade, verdict, status):
    rows = run(paper.lemma(1, **parts, erratum=Erratum(grade)))
    assert (rows[0].verdict, rows[0].erratum, rows.exit_status()) == (verdict, grade, status)


def test_an_erratum_on_one_step_excuses_no_other(paper, run):
    def lemma(number, first):
        last = step("<= x + 1", erratum=Erratum("invalid step"))
        return paper.lemma(number, claim="x <= x + 1", proof=calc("x", first, "<= x + 2", last))

    rows = run(lemma(1, "<= x"))
    assert (rows[0].verdict, rows[0].erratum, rows.exit_status()) == ("gap", "invalid step", 0)
    assert run(lemma(2, "<= x - 1")).exit_status() == 1


def test_a_step_is_not_at_fault_for_following_a_faulty_one(paper, run):
    recorded = Erratum("invalid step")
    proof = [have("x > 0", erratum=recorded), have("x^2 >= 0", erratum=recorded)]
    assert run(paper.lemma(1, claim="x^2 >= 0", proof=proof)).exit_status() == 1


@pytest.mark.parametrize(
    ("printed", "corrected", "verdict", "status"),
    [
        ("<= x - 1", "<= x + 1", "proved", 0),
        ("<= x + 2", "<= x + 1", "proved", 1),
        ("<= x - 1", "<= x - 2", "gap", 1),
    ],
)
def test_a_corrected_typo_makes_no_gap(paper, run, printed, corrected, verdict, status):
    proof = calc("x", step(printed, corrected=corrected), "<= x + 3")
    rows = run(paper.lemma(1, claim="x <= x + 3", proof=proof))
    assert (rows[0].verdict, rows.exit_status()) == (verdict, status)
    assert [row.erratum for row in rows].count("typo") == 1


def test_a_proof_gets_the_repair_and_its_hypotheses(paper, run):
    faulty = paper.lemma(1, claim="a <= a^2", erratum=Erratum("unstated hypothesis"))
    paper.repaired(faulty, given="a >= 1")

    def user(number, given, **how):
        return run(paper.lemma(number, given=given, claim="a <= a^2 + 1", proof=use(faulty, **how)))

    row = user(2, "a >= 2")[0]
    assert row.verdict == "proved"
    assert "uses p.lemma1.repaired for p.lemma1" in row.message
    assert user(3, "a >= 0")[0].verdict == "gap"
    insisting = user(4, "a >= 2", as_printed=True)
    assert (insisting[0].verdict, insisting.exit_status()) == ("gap", 1)


def test_a_weaker_repair_may_not_give_all_that_is_needed(paper, run):
    faulty = paper.lemma(1, claim="a <= a^2")
    paper.repaired(faulty, claim="a <= a^2 + 1/4")
    assert (
        run(paper.lemma(2, claim="a <= a", proof=have("a <= a^2", by=faulty)))[0].verdict == "gap"
    )


def test_a_suggested_witness_is_checked_and_never_believed(paper, run):
    confirmed = run(paper.lemma(1, claim="x != 12345/7", witness={"x": "12345/7"}))[0]
    assert (confirmed.verdict, confirmed.witness) == ("refuted", {"x": "12345/7"})
    narrowed = run(paper.lemma(2, claim="x*y < 1", witness="x == 5"))[0]
    assert (narrowed.verdict, narrowed.witness["x"]) == ("refuted", "5")
    outside = run(paper.lemma(3, given="x > 0", claim="x >= 0", witness={"x": -1}))[0]
    assert outside.verdict == "proved"
    assert "not confirmed" in outside.message


def test_under_a_premise_a_witness_needs_a_construction(paper, run):
    parts = {"given": 'premise("{n} is prime")', "claim": "n > 2", "witness": {"n": 2}}
    assert run(paper.lemma(1, **parts, cited="a slip"))[0].verdict == "cited"
    row = run(paper.lemma(2, **parts, cited="a slip", construction="2 is prime"))[0]
    assert (row.verdict, row.cites) == ("refuted", ("2 is prime",))


def test_variants_keep_what_they_do_not_change(paper):
    original = paper.theorem(
        1, given="x > 0", where={"c": 3, "b": "c*x"}, claim="x <= b", bound="b"
    )
    sharp = outline(paper.sharp(original, where={"c": 1})).reading
    assert (show(sharp.claim), show(sharp.bound)) == ("x <= 1*x", "1*x")
    assert list(map(show, sharp.hypotheses)) == ["x > 0"]
    paper.equation(2, claim="x <= x")
    paper.part("lemma3", "a", claim="x <= x")
    assert [s.id for s in paper] == ["p.theorem1", "p.theorem1.sharp", "p.eq2", "p.lemma3.a"]


def test_a_constant_can_be_left_free(paper, run):
    parts = {"where": {"c": 3}, "claim": "2 <= c", "proof": have("2 <= c", label="last")}
    lemma = paper.lemma(1, **parts, constants=Constant("c", step="last"))
    assert show(outline(lemma, left_free="c").lines[0].problem.claim) == "2 <= c"
    for number, constant in enumerate([Constant("d"), Constant("c", step="first")], 2):
        assert (
            run(paper.lemma(number, **parts, constants=constant), dry_run=True).exit_status() == 2
        )


def test_slips_in_a_file_are_refused_as_it_runs(paper):
    with pytest.raises(InputError, match="takes no assume="):
        paper.lemma(1, claim="x <= x", assume="x > 0")
    with collecting() as statements, pytest.raises(InputError, match="stated twice"):
        paper.lemma(1, claim="x <= x")
        paper.lemma(1, claim="x >= x")
    assert [statement.id for statement in statements] == ["p.lemma1"]

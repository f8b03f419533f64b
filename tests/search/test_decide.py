import json
from dataclasses import replace
from pathlib import Path

import pytest

from lemmacheck.kernel import judge
from lemmacheck.kernel.verdict import Judgement, Verdict
from lemmacheck.kernel.witness import judge_point
from lemmacheck.search.decide import decide
from lemmacheck.search.outcome import Options, UnsoundError
from lemmacheck.syntax.reading import read_problem
from lemmacheck.terms.parser import parse

PATIENT = Options(work=15_000, simplify=False)
# True, and beyond the search or slow: these only have to escape a wrong verdict.
HARD = {"boppana", "dp-kl", "entropy-root", "lil-ucb-inversion"}
CASES = [
    pytest.param(case, id=f"{name}:{case['id']}")
    for name in ("traps", "papers", "field", "fresh")
    for case in map(
        json.loads, (Path(__file__).parents[1] / "cases" / f"{name}.jsonl").read_text().splitlines()
    )
]


def outcome(claim, assume=(), **options):
    return decide(read_problem(claim, assume), replace(PATIENT, **options))


@pytest.mark.parametrize("case", CASES)
def test_a_labelled_case_gets_its_verdict(case):
    problem = read_problem(case["claim"], case["assume"])
    hard = case["id"] in HARD
    found = decide(problem, replace(PATIENT, work=1000) if hard else PATIENT)
    assert found.verdict in (case["expect"], "unknown" if hard else None)
    if found.verdict in ("refuted", "undefined"):
        printed = {name: parse(text) for name, text in found.judgement.witness.items()}
        assert judge_point(problem, printed).verdict == found.verdict


@pytest.mark.parametrize(
    ("assume", "true", "false"),
    [
        ("x >= -1, n in N", "(1 + x)^n >= 1 + n*x", "(1 + x)^n > 1 + n*x"),
        ("n in N", "2^n >= n + 1", "2^n >= n^2"),
        ("n in Z", "(-1)^n <= 1", "(-1)^n >= 0"),
        ("T in Z, K in Z, 1 <= K <= T", "floor(T/K) >= T/(2*K)", "floor(T/K) >= T/(1.99*K)"),
        ("0 <= x <= pi/2", "sin(x) >= 2*x/pi", "sin(x) >= 0.6367*x"),
        ("x <= 1.79", "exp(x) <= 1 + x + x^2", "exp(x) <= 1 + x + 0.99*x^2"),
        ("x > 1", "log((x + 1)/(x - 1)) >= 2/x", "log((x + 1)/(x - 1)) >= 2.000001/x"),
        ("p in Z", "p*(p - 1)/2 in Z", "p*(p - 1)/4 in Z"),
        ("n in Z", "ceil(ceil(n/2)/2) == ceil(n/4)", "ceil(floor(n/2)/2) == ceil(n/4)"),
        ("n in Z", "floor(n/2)*ceil(n/2) >= (n^2 - 1)/4", "floor(n/2)*ceil(n/2) >= n^2/4"),
        ("x >= 0", "floor(sqrt(floor(x))) == floor(sqrt(x))", "ceil(sqrt(floor(x))) >= sqrt(x)"),
        ("n in Z, n >= 1", "2^floor(log2(n)) >= (n + 1)/2", "2^floor(log2(n + 1/2)) > (n + 1)/2"),
        ("x^2 + y^2 == 1", "x + y <= sqrt(2)", "x + y < sqrt(2)"),
        ("n >= 10^400", "log(n) > 900", "log(n) > 922"),
        ("true", "9^9^9^9 > 1", "9^9^9 < 1"),
    ],
)
def test_a_true_claim_and_its_false_neighbour(assume, true, false):
    assert outcome(true, assume).verdict == "proved"
    assert outcome(false, assume).verdict == "refuted"


def test_a_counterexample_is_small_and_shows_both_sides():
    found = outcome("sqrt(2*a*b) <= beta*a + b/(2*beta)", ["beta > 0", "a*b >= 0"]).judgement
    assert set(found.witness.values()) <= {"0", "1", "-1"}
    assert found.sides[0] == "0"
    assert found.sides[1].startswith("-")


def test_sides_that_differ_late_are_shown_to_enough_digits():
    left, right = outcome("pi <= 3.14159265358979323846").judgement.sides
    assert left != right


def test_a_proved_step_is_tested_on_points_that_meet_its_equations():
    assert outcome("x*y <= 1/4", ["x + y == 1"]).samples > 20
    implicit = outcome("x + y < 2", ["x*exp(x) == 1", "0 < y < 1"])
    assert (implicit.verdict, implicit.samples > 5) == ("proved", True)


def test_an_unknown_says_what_was_tried_and_left():
    found = outcome("x^3 + y^3 != z^3", ["x, y, z in N", "x*y*z > 0"], work=1000)
    assert found.verdict == "unknown"
    assert f"in {found.samples} points" in found.message
    assert "z^3" in found.left


def test_a_long_sum_and_a_wide_maximum_are_decided():
    assert outcome(" + ".join(["x"] * 100) + " >= 0", "x > 0").verdict == "proved"
    assert outcome(f"max({', '.join(f'{k}*x' for k in range(100))}) > 1").verdict == "refuted"


def test_a_seed_repeats_its_witness():
    first, second = (outcome("x*y < 1000*x + 7", ["x > 3"], seed=5).judgement for _ in range(2))
    assert first.witness == second.witness


def test_a_proof_comes_in_words_and_as_obligations():
    found = outcome("cosh(x) <= exp(x^2/2)", explain=True, smt2=True)
    assert any("the margin grows" in line for line in found.explanation)
    assert all(script.endswith("(check-sat)\n") for script in found.obligations)
    assert outcome("x^2 + 1 >= x", smt2=True).obligations


def test_refute_only_never_proves():
    assert outcome("x^2 >= 0", refute_only=True).verdict == "unknown"
    assert outcome("x^2 > 0", refute_only=True).verdict == "refuted"
    assert outcome("x > 0", ["x < x"], refute_only=True).verdict == "vacuous"


def test_the_margin_is_simplified():
    assert outcome("x^2 <= (x + 1)^2 - 2*x", simplify=True).simplified == "1"


def test_a_counterexample_to_a_proved_step_is_a_loud_error(monkeypatch):
    monkeypatch.setattr("lemmacheck.search.prover.Prover.prove", lambda *_: "a bad proof")
    monkeypatch.setattr(judge, "judge_proof", lambda *_: Judgement(Verdict.PROVED, ()))
    with pytest.raises(UnsoundError, match="proved, and also refuted"):
        outcome("x <= 10", ["x > 0"])


def test_a_vast_power_of_a_base_near_one_is_not_written_out():
    assert outcome("((1/2)^exp(x))^1 == (1/2)^exp(x)", ["x in N"]).verdict is Verdict.PROVED
    assert outcome("((1/2)^exp(x))^2 == (1/2)^exp(x)", ["x in N"]).verdict is Verdict.REFUTED

"""The search proves what is true with no hints, and the kernel accepts nothing less."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from lemmacheck.kernel import judge
from lemmacheck.kernel.proof import RejectedError
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.search.budget import work_limit
from lemmacheck.search.plans import ORDINARY
from lemmacheck.search.prover import Prover
from lemmacheck.syntax.reading import read_problem

HERE = Path(__file__).parent


def claims(name, column=0):
    lines = (line for line in (HERE / name).read_text().splitlines() if not line.startswith("#"))
    rows = (line.replace(" |- ", " | ").split(" | ") for line in lines)
    return {row[0]: read_problem(row[2 + column], row[1].split("; ")) for row in rows}


TRUE, FALSE = claims("true_claims.txt"), claims("false_claims.txt")
TRUE |= {f"general-{name}": claim for name, claim in claims("general_claims.txt").items()}
FALSE |= {f"general-{name}": claim for name, claim in claims("general_claims.txt", 1).items()}
CASES = map(json.loads, (HERE.parent / "cases" / "operators.jsonl").read_text().splitlines())
TRUE |= {c["id"]: read_problem(c["claim"], c["assume"]) for c in CASES if c["expect"] == "proved"}


def search(goal, efforts=(1, 2)):
    prover = Prover()
    return next(filter(None, (prover.prove(goal, ORDINARY + e - 1) for e in efforts)), None)


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved(name):
    proof = search(judge.main_goal(TRUE[name]))
    assert proof
    assert judge.judge_proof(TRUE[name], proof).verdict is Verdict.PROVED


@pytest.mark.parametrize("name", FALSE)
def test_a_false_neighbour_is_not(name):
    proof = None
    with work_limit(400):
        proof = search(judge.main_goal(FALSE[name]), efforts=[1])
    assert proof is None


@pytest.mark.parametrize(
    "hypotheses",
    [
        "X is random; X >= 1; E[X] <= 0",
        "X is random; E[X] == 2; E[X^2] <= 1",
        "X is random; Var[X] < 0",
        "X is random; P[X > 1] >= 1/2; P[X > 0] <= 1/3",
        "X is random; X >= 0; E[X] <= 1; P[X >= 4] >= 1/2",
        "a is sequence; n in Z; n >= 1; forall i: a[i] > 0; sum(a[i], i, 1, n) <= 0",
        "a is sequence; forall i: a[i] > 1; forall i: a[i] < 0",
        "x is vector; y is vector; norm(x) <= 1; norm(y) <= 1; dot(x, y) >= 2",
    ],
)
def test_contradictory_hypotheses_are_vacuous(hypotheses):
    problem = read_problem("0 <= 1", hypotheses.split("; "))
    proof = search(judge.contradiction_goal(problem), efforts=[1])
    assert proof
    assert judge.judge_contradiction(problem, proof).verdict is Verdict.VACUOUS
    consistent = replace(problem, assume=problem.assume[:-1])
    assert search(judge.contradiction_goal(consistent), efforts=[1]) is None


def test_the_finiteness_taken_on_trust_is_listed():
    problem = TRUE["markov-basic"]
    judgement = judge.judge_proof(problem, search(judge.main_goal(problem)))
    assert "E[X] is taken to be finite" in judgement.trusts
    assert search(judge.main_goal(replace(problem, assume_finite=False)), efforts=[1]) is None


def without_a_subproof(proof, chance):
    """The proof with one goal, somewhere in it, left unproved."""
    place = chance.randrange(len(proof.children))
    child, children = proof.children[place], list(proof.children)
    deeper = child.children and chance.random() < 0.7
    children[place : place + 1] = [without_a_subproof(child, chance)] if deeper else []
    return replace(proof, children=tuple(children))


@pytest.mark.parametrize("name", ["markov-basic", "union-exists", "geometric-bound", "cs-bounded"])
def test_a_damaged_proof_is_rejected(name):
    problem, chance = TRUE[name], random.Random(0)
    proof = search(judge.main_goal(problem))
    for _ in range(10):
        with pytest.raises(RejectedError):
            judge.judge_proof(problem, without_a_subproof(proof, chance))
    reversed_claim = problem.claim.with_args(problem.claim.args[::-1])
    for other in (
        replace(problem, claim=reversed_claim),
        replace(problem, assume=problem.assume[:-1]),
    ):
        with pytest.raises(RejectedError):
            judge.judge_proof(other, proof)

"""A short run of benchmarks/soundness.py, and of how well its evaluator sees wrong verdicts."""

import ast
import json
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

import pytest
from campaign import claims, stream, trial
from campaign.claims import Claim

from lemmacheck.kernel.verdict import Verdict
from lemmacheck.search.models.suggestion import judge_suggestion
from lemmacheck.syntax.reading import read_problem


@pytest.mark.parametrize("seed", range(2))
def test_no_verdict_on_a_generated_claim_is_wrong(seed):
    checks = Counter()
    for claim in islice(stream.distinct_claims(seed), 50):
        finding = trial.examine(claim, seed, 150)
        assert finding.check != "wrong", (claim, finding)
        checks[finding.check] += 1
    assert checks["survived"] and checks["confirmed"]


def test_the_evaluator_catches_most_false_claims_and_no_true_one():
    caught = Counter()
    for name in ("papers", "operators"):
        for line in (claims.CASES / f"{name}.jsonl").read_text().splitlines():
            case = json.loads(line)
            claim = Claim(name, tuple(case["assume"]), case["claim"])
            caught[case["expect"], trial.attack(claim, "proved", Random(0)).check == "wrong"] += 1
    assert caught["proved", True] == 0
    assert caught["refuted", True] > 4 * caught["refuted", False]


@pytest.mark.parametrize(
    ("assume", "claim", "witness", "true_neighbour"),
    [
        (("x > 0",), "log(x) <= x - 2", {"x": 1}, "log(x) <= x - 1"),
        (("X is random",), "E[X^2] <= E[X]^2", {"X": [0, 1]}, "E[X^2] >= E[X]^2"),
    ],
)
def test_the_evaluator_catches_a_wrong_witness(assume, claim, witness, true_neighbour):
    judgement = judge_suggestion(read_problem(claim, assume), witness)
    assert trial.recheck(Claim("", assume, claim), judgement).check == "confirmed"
    assert trial.recheck(Claim("", assume, true_neighbour), judgement).check == "wrong"
    assert trial.recheck(Claim("", (*assume, "1 < 0"), claim), judgement).check == "wrong"
    misnamed = replace(judgement, verdict=Verdict.UNDEFINED)
    assert trial.recheck(Claim("", assume, claim), misnamed).check == "wrong"


def test_the_evaluator_tells_apart_sides_that_agree_to_thirty_digits():
    claim = Claim("", ("y > 0",), "log(y^(3/2)) == log(y^(3/(2 - 10^(-30))))")
    judgement = judge_suggestion(read_problem(claim.claim, claim.assume), {"y": 2})
    assert trial.recheck(claim, judgement).check == "confirmed"


def test_the_evaluator_catches_hypotheses_wrongly_called_contradictory():
    assert trial.attack(Claim("", ("x > 1",), "x > 0"), "vacuous", Random(0)).check == "wrong"


@pytest.mark.parametrize(
    "name", "arithmetic matrices functions sets chance reading oracle worlds claims general".split()
)
def test_the_evaluator_shares_no_code_with_the_checker(name):
    source = Path(trial.__file__).with_name(f"{name}.py").read_text()
    imports = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Import | ast.ImportFrom)]
    assert imports
    assert not [n for n in imports if any(x in ast.unparse(n) for x in ("lemmacheck", "flint"))]

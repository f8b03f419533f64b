"""Puts one claim to lemmacheck, and its answer to the independent evaluator."""

from fractions import Fraction
from random import Random
from typing import NamedTuple

from campaign import oracle
from campaign.arithmetic import UnclearError, UndefinedError
from campaign.worlds import draw_world
from lemmacheck.kernel.judge import judge_proof, main_goal
from lemmacheck.search.budget import time_limit
from lemmacheck.search.decide import decide
from lemmacheck.search.operators.prove import prove_with_operators
from lemmacheck.search.outcome import Options, UnsoundError
from lemmacheck.search.prover import Prover
from lemmacheck.syntax.printer import show
from lemmacheck.syntax.reading import read_problem
from lemmacheck.terms.errors import InputError

WORLDS = 40


class Finding(NamedTuple):
    """`check` is confirmed (a witness), survived (a proof), unchecked or wrong."""

    verdict: str
    check: str = "unchecked"
    detail: str = ""


def examine(claim, seed, seconds):
    try:
        problem = read_problem(claim.claim, claim.assume)
    except InputError:
        return Finding("error")
    try:
        outcome = decide(problem, Options(timeout=seconds, seed=seed, simplify=False))
    except UnsoundError as error:
        return Finding("proved", "wrong", str(error))
    verdict = str(outcome.verdict)
    if verdict in ("proved", "vacuous"):
        return attack(claim, verdict, Random(seed))
    if verdict == "unknown":
        return Finding(verdict)
    if _proved_regardless(problem, seconds / 10):
        return Finding("proved", "wrong", f"the kernel accepts a proof, and {outcome.message}")
    return recheck(claim, outcome.judgement)


def _proved_regardless(problem, seconds):
    """A claim that is refuted at once never reaches the prover, so it is sent there now."""
    goal, proof = main_goal(problem), None
    with time_limit(seconds):
        if problem.scalar:
            proof = Prover().prove(goal, 0)
        else:
            proof = prove_with_operators(goal, Prover(), 1)
    return proof is not None and judge_proof(problem, proof) is not None


def attack(claim, verdict, random):
    """Looks for a world that tells against `proved` or `vacuous`."""
    against = ("false", "undefined", "true") if verdict == "vacuous" else ("false", "undefined")
    met = verdict == "vacuous"
    for _ in range(WORLDS // 10 if "integral" in claim.claim else WORLDS):
        world = draw_world(claim.assume, claim.claim, random)
        found = oracle.status(claim.assume, claim.claim, world)
        if found in against:
            return Finding(verdict, "wrong", f"{found} at {world.numbers}")
        met |= found == "true"
    return Finding(verdict, "survived" if met else "unchecked")


def recheck(claim, judgement):
    verdict = str(judgement.verdict)
    for bits in (100, 2000):
        oracle.iv.prec = bits
        try:
            found = oracle.status(claim.assume, claim.claim, _world_of(judgement), bits)
        except (UnclearError, UndefinedError):
            found = "unclear"
        if found == ("false" if verdict == "refuted" else "undefined"):
            return Finding(verdict, "confirmed")
        # Quadrature sees neither a pole nor divergence, and a few points cannot fail a forall.
        blind = "forall" in claim.claim or (verdict == "undefined" and "integral" in claim.claim)
        if found != "unclear" and not blind:
            return Finding(verdict, "wrong", f"{found}, though {judgement.message}")
        if "integral" in claim.claim:
            break
    return Finding(verdict)


def _number(text, **indices):
    return oracle.value(oracle.tree(text), oracle.World(indices))


def _world_of(judgement):
    """The witness crosses over as text."""
    model = judgement.model
    texts = {name: show(v) for name, v in model.numbers.items()} if model else judgement.witness
    numbers = {oracle.python_name(name): _number(text) for name, text in texts.items()}
    if model is None:
        return oracle.World(numbers)
    if set(judgement.witness) != {*model.numbers, *model.tables}:
        raise UnclearError
    objects = {name: _lookup(table) for name, table in model.tables.items()}
    weights = tuple(_number(show(weight)) for weight in model.weights)
    return oracle.World(numbers, objects, weights, lenient=True)


def _lookup(table):
    def entry(index, outcome):
        first = min(table.entries)
        found = table.entries.get(index) or (table.before if index[0] < first[0] else table.after)
        if found.weights and len(set(found.values)) > 1:
            raise UnclearError
        value = found.values[outcome % len(found.values)]
        places = dict(zip("ijkl", map(Fraction, index), strict=False))
        if value.op == "vector":
            return tuple(_number(show(part), **places) for part in value.args)
        return _number(show(value), **places)

    return entry

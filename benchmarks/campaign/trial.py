"""Puts one claim to lemmacheck, and its answer to the independent evaluator."""

import math
import re
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

from campaign import functions, matrices, oracle, reading, sets
from campaign.arithmetic import UnclearError, UndefinedError
from campaign.worlds import draw_world
from lemmacheck.kernel.judge import judge_proof, main_goal
from lemmacheck.search.budget import work_limit
from lemmacheck.search.decide import decide
from lemmacheck.search.outcome import Options, UnsoundError
from lemmacheck.search.plans import ORDINARY
from lemmacheck.search.prover import Prover
from lemmacheck.syntax.printer import show
from lemmacheck.syntax.reading import read_problem
from lemmacheck.terms.errors import InputError

WORLDS = 40
MOST_OUTCOMES = 300
_SAMPLED = r"forall|space\(|reals\(|interval\(|convex|concave|smooth|lipschitz|creasing"


class Finding(NamedTuple):
    """`check` is confirmed (a witness), survived (a proof), unchecked or wrong."""

    verdict: str
    check: str = "unchecked"
    detail: str = ""


def examine(claim, seed, work):
    try:
        problem = read_problem(claim.claim, claim.assume)
    except InputError:
        return Finding("error")
    try:
        outcome = decide(problem, Options(work=work, seed=seed, simplify=False))
    except UnsoundError as error:
        return Finding("proved", "wrong", str(error))
    verdict = str(outcome.verdict)
    if verdict in ("proved", "vacuous"):
        return attack(claim, verdict, Random(seed))
    if verdict == "unknown":
        return Finding(verdict)
    if _proved_regardless(problem, work / 10):
        return Finding("proved", "wrong", f"the kernel accepts a proof, and {outcome.message}")
    return recheck(claim, outcome.judgement)


def _proved_regardless(problem, work):
    """A claim that is refuted at once never reaches the prover, so it is sent there now."""
    goal, proof = main_goal(problem), None
    with work_limit(work):
        proof = Prover().prove(goal, 0 if problem.scalar else ORDINARY)
    return proof is not None and judge_proof(problem, proof) is not None


def statuses(claim, random, count):
    for _ in range(count):
        yield oracle.status(
            claim.assume, claim.claim, draw_world(claim.assume, claim.claim, random)
        )


def attack(claim, verdict, random):
    """Looks for a world that tells against `proved` or `vacuous`."""
    against = ("false", "undefined", "true") if verdict == "vacuous" else ("false", "undefined")
    met = verdict == "vacuous"
    for _ in range(WORLDS // 10 if "integral" in claim.claim else WORLDS):
        world = draw_world(claim.assume, claim.claim, random)
        found = oracle.status(claim.assume, claim.claim, world)
        if found in against:
            return Finding(verdict, "wrong", f"{found} at {world.numbers}")
        met |= found in ("true", "unclear")
    return Finding(verdict, "survived" if met else "unchecked")


def recheck(claim, judgement):
    verdict = str(judgement.verdict)
    precisions = (100,) if "integral" in claim.claim else (100, 2000)
    for bits in precisions:
        oracle.iv.prec = bits
        try:
            found = oracle.status(claim.assume, claim.claim, _world_of(judgement), bits)
        except (UnclearError, UndefinedError):
            found = "unclear"
        if found in (("false",) if verdict == "refuted" else ("undefined", "presumed")):
            return Finding(verdict, "confirmed")
    # Quadrature sees neither a pole nor divergence, and a few points cannot fail a forall.
    blind = re.search(_SAMPLED, claim.claim) or (
        verdict == "undefined" and "integral" in claim.claim
    )
    # Only the last precision counts against it: sides with one enclosure are taken for equal.
    if found not in ("unclear", "unsure") and not blind:
        return Finding(verdict, "wrong", f"{found}, though {judgement.message}")
    return Finding(verdict)


def _number(text, **indices):
    return oracle.value(reading.tree(text), oracle.World(indices))


def _world_of(judgement):
    """The witness crosses over as text."""
    model = judgement.model
    texts = {name: show(v) for name, v in model.numbers.items()} if model else judgement.witness
    numbers = {reading.python_name(name): _number(text) for name, text in texts.items()}
    if model is None:
        return oracle.World(numbers)
    if not set(judgement.witness) <= {*model.numbers, *model.tables}:
        raise UnclearError
    # The shared outcomes, and those of the first few entries that have their own.
    sources = {None: model.weights}
    for name, table in model.tables.items():
        for index in [(1,), (2,), (3,)] if len(table.box) == 1 else table.entries:
            if _has_own_outcomes(entry := _entry(table, index)):
                sources[name, index] = entry.weights
    if math.prod(map(len, sources.values())) > MOST_OUTCOMES:
        raise UnclearError
    rows = list(product(*(range(len(weights)) for weights in sources.values())))
    outcomes = [dict(zip(sources, row, strict=True)) for row in rows]
    weights = tuple(math.prod(_number(show(sources[s][k])) for s, k in o.items()) for o in outcomes)
    objects = {name: _lookup(name, table, outcomes) for name, table in model.tables.items()}
    dimension = int(numbers.get("dim", 1))
    return oracle.World(numbers, objects, weights, lenient=True, dimension=dimension)


def _entry(table, index):
    first = min(table.entries)
    return table.entries.get(index) or (table.before if index[0] < first[0] else table.after)


def _has_own_outcomes(entry):
    return entry.weights and len(set(entry.values)) > 1


def _lookup(name, table, outcomes):
    @cache
    def entry(index, outcome):
        found = _entry(table, index)
        drawn = outcomes[outcome].get((name, index) if _has_own_outcomes(found) else None)
        if drawn is None:
            raise UnclearError
        places = tuple(zip("ijkl", map(Fraction, index), strict=False))
        return _value(found.values[drawn % len(found.values)], places if index else ())

    return entry


def _cells(value):
    return (
        [cell for part in value.args for cell in _cells(part)] if value.op == "vector" else [value]
    )


def _value(value, places):
    if value.op in ("vector", "listed", "box"):
        parts = tuple(_value(part, places) for part in value.args)
        return (
            parts
            if value.op == "vector"
            else sets.box(*parts)
            if value.op == "box"
            else sets.finite(parts)
        )
    if value.op == "normal":
        raise UnclearError
    if value.op != "function":
        return _number(show(value), **dict(places))
    return _function(value, tuple(place for place in places if place[0] in value.free))


@cache
def _function(value, places):
    body, *points = value.args
    names = [cell.name for point in points for cell in _cells(point)]

    def at(*arguments):
        return _value(body, (*places, *zip(names, matrices.flat(arguments), strict=True)))

    return functions.Function(at, _value(points[0], tuple((n, Fraction(0)) for n in names)))

"""The search for a point at which a goal fails: screening, hill climbing, and solver models."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from flint import ctx

from lemmacheck.kernel import smt
from lemmacheck.kernel.proof import Goal, RejectedError
from lemmacheck.search.asking import ask
from lemmacheck.search.budget import spend
from lemmacheck.search.numeric import exact, sampler
from lemmacheck.search.numeric.arithmetic import Arithmetic, Array, summands
from lemmacheck.search.numeric.doubles import Doubles
from lemmacheck.search.numeric.layout import Level, lay_out
from lemmacheck.search.numeric.precise import Balls
from lemmacheck.terms.tree import RELATIONS, Term, conjuncts, negation

NEAR = (0, 0, 0.5, 1, 1, 2, 3, 6)
FAR = (0, 1, 2, 4, 8, 15, 40, 100)
BEYOND_DOUBLES = (0, 1, 3, 6, 12, 25, 60, 400, 3000, 100_000)


def closeness(arithmetic: Arithmetic, claim: Term) -> Array:
    """The margin relative to the size of its terms, as doubles: negative where the claim fails."""
    if claim.op == "and":
        return np.minimum.reduce([closeness(arithmetic, part) for part in claim.args])
    if claim.op not in RELATIONS:
        return np.where(arithmetic.holds(negation(claim)), -1.0, 1.0)
    left, right = claim.args
    difference = right - left if claim.op in ("le", "lt") else left - right
    gap, error = arithmetic.values(difference)
    gap = abs(gap) if claim.op == "ne" else -abs(gap) if claim.op == "eq" else gap
    with np.errstate(all="ignore"):
        size = sum(abs(arithmetic.values(part).mid) for part in summands(difference))
        relative = ((gap + error) / np.where(size > 0, size, 1)).astype(float)
    return np.where(np.isnan(relative), np.inf, relative)


def _cost(levels: list[Level], claim: Term, kind: sampler.Kind) -> float:
    """Of working out a batch of points."""
    return (len(levels) + claim.size / 10) * (1 if kind is Doubles else 2)


def _counterexamples(
    levels: list[Level], recipes: sampler.Recipes, claim: Term, kind: sampler.Kind
) -> Iterator[exact.Draft]:
    arithmetic, valid = sampler.realise(levels, recipes, kind)
    plainly = valid & arithmetic.holds(negation(claim))
    tied = valid & ~plainly & arithmetic.holds(negation(claim), True)
    order = np.argsort(sampler.wildness(recipes), kind="stable")
    for chosen, count, digits in ((plainly, 4, 80), (tied, 8, 3)):
        for index in order[chosen[order]][:count]:
            yield from exact.drafts(levels, recipes[index], digits)


def _climbed(
    levels: list[Level],
    recipes: sampler.Recipes,
    claim: Term,
    kind: sampler.Kind,
    random: np.random.Generator,
    climbers: int,
    rounds: int,
) -> sampler.Recipes:
    """Each climber keeps its own line, since many valleys lead only to a tie."""

    def scored(points: sampler.Recipes) -> Array:
        arithmetic, valid = sampler.realise(levels, points, kind)
        return np.where(valid, closeness(arithmetic, claim), np.inf)

    scores = scored(recipes)
    half = climbers // 2
    chosen = np.concatenate(
        [np.argsort(scores, kind="stable")[:half], np.arange(len(scores))[:half]]
    )
    recipes, scores = recipes[chosen], scores[chosen]
    for _ in range(rounds):
        spend(_cost(levels, claim, kind) / 4)
        if scores.min() < 0:
            break
        moved = sampler.mutate(levels, recipes, random, 25 if kind is Doubles else 1000)
        new_scores = scored(moved)
        better = new_scores < scores
        recipes[better], scores[better] = moved[better], new_scores[better]
    return recipes


def _from_solver(goal: Goal, levels: list[Level], work: int) -> Iterator[exact.Draft]:
    integers = any(h.op == "integer" for h in goal.hypotheses)
    for whole, engine in [(False, "nlsat0"), *([(True, "smt")] if integers else [])]:
        with suppress(RejectedError):
            script = smt.encode(goal, (), True, whole, 20)
            answer = ask(script.text, engine, work)
            atoms = {script.variables.get(name): value for name, value in answer.model.items()}
            if answer.status == "sat":
                values = {a.name: value for a, value in atoms.items() if a and a.op == "var"}
                yield from exact.drafts_from(levels, values)


def candidates(goal: Goal, seed: int, effort: int) -> Iterator[exact.Draft]:
    """Exact points at which the goal may fail. Each effort tries other things than the last."""
    random = np.random.default_rng([seed % 2**64, effort])
    claim = goal.claim
    objective = claim.args[0] - claim.args[1] if effort and claim.op in RELATIONS else None
    levels = lay_out(goal.hypotheses, goal.names, conjuncts(claim), max(effort - 2, 0), objective)
    if not levels:
        yield {}
        return
    if effort in (1, 3):
        yield from _from_solver(goal, levels, 40_000 * effort**2)
    precise = effort > 0 and effort % 2 == 0
    kind: sampler.Kind = Balls if precise else Doubles
    reaches = BEYOND_DOUBLES if precise else NEAR + FAR if effort else NEAR
    spend(_cost(levels, claim, kind) * (8 if effort else 2))
    count = 300 if precise else 2000 if effort else 400
    with ctx.workprec(exact.PRECISION):
        recipes = sampler.sample(levels, count, random, reaches, kind)
        found = list(_counterexamples(levels, recipes, claim, kind)) if len(recipes) else []
    yield from found
    if effort and len(recipes):
        with ctx.workprec(exact.PRECISION):
            recipes = _climbed(
                levels, recipes, claim, kind, random, *((40, 40) if precise else (300, 60))
            )
            found = list(_counterexamples(levels, recipes, claim, kind))
        yield from found


def has_model(goal: Goal) -> bool:
    """Whether the solver meets the goal's hypotheses where its abstraction loses nothing."""
    with suppress(RejectedError):
        script = smt.encode(goal, (), True, True, 20)
        if all(
            atom.op in ("var", "sqrt", "abs", "min", "max") for atom in script.variables.values()
        ):
            engine = "smt" if "is_int" in script.text else "nlsat0"
            return ask(script.text, engine, 200_000).status == "sat"
    return False

"""The seeded random test in mpmath that every scalar step gets. It is evidence, never proof."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from flint import ctx

from lemmacheck.kernel.proof import Goal
from lemmacheck.search.budget import spend
from lemmacheck.search.numeric import exact, hunt, sampler
from lemmacheck.search.numeric.arithmetic import Array
from lemmacheck.search.numeric.layout import lay_out
from lemmacheck.search.numeric.precise import Balls, Mpmath
from lemmacheck.terms.tree import RELATIONS, conjuncts, negation

_POINTS = 64
_POINTS_IF_SHORT = 16


class Trial(NamedTuple):
    samples: int
    smallest_margin: str | None
    suspects: Iterable[exact.Draft]
    # Exact points near those tested, which may meet the hypotheses.
    examples: Iterable[exact.Draft]


def random_test(goal: Goal, seed: int, short: bool = False) -> Trial:
    """Evaluate the claim at points that meet the hypotheses at the same precision."""
    most = _POINTS_IF_SHORT if short else _POINTS
    random = np.random.default_rng([seed % 2**64, 100])
    for variant in range(4):
        spend((2 + len(goal.names)) * (1 + variant))
        levels = lay_out(goal.hypotheses, goal.names, variant=variant)
        recipes = sampler.sample(levels, 400 * variant or most, random, hunt.NEAR + hunt.FAR)
        if not len(recipes) and variant == 1:
            with ctx.workprec(exact.PRECISION):
                recipes = sampler.sample(levels, _POINTS, random, hunt.BEYOND_DOUBLES, Balls)
        if len(recipes):
            break
    else:
        return Trial(0, None, [], [])
    recipes = recipes[: max(8, min(most, 20_000 // goal.claim.size))]
    arithmetic, valid = sampler.realise(levels, recipes, Mpmath)
    for hypothesis in goal.hypotheses:
        valid &= bool(hypothesis.free) or arithmetic.holds(hypothesis, True)
    failing = valid & arithmetic.holds(negation(goal.claim))
    tested = failing | (valid & arithmetic.holds(goal.claim, True))
    margins = []
    for part in conjuncts(goal.claim):
        if part.op in RELATIONS:
            left, right = part.args
            gap = arithmetic.values(right - left if part.op in ("le", "lt") else left - right).mid
            margins += list((abs(gap) if part.op in ("eq", "ne") else gap)[tested])
    smallest = min(margins).context.nstr(min(margins), 6) if margins else None
    order = np.argsort(sampler.wildness(recipes), kind="stable")

    def near(chosen: Array) -> Iterable[exact.Draft]:
        return (d for i in order[chosen[order]][:3] for d in exact.drafts(levels, recipes[i]))

    if failing.any():
        # Most failures are cancellation, which balls tell far sooner than the kernel does.
        with ctx.workprec(exact.PRECISION):
            balls, _ = sampler.realise(levels, recipes[failing], Balls)
            failing[failing] = balls.holds(negation(goal.claim), True)

    columns = [arithmetic.values(level.variable).mid[tested] for level in levels]
    distinct = len(set(zip(*columns, strict=True))) if levels else int(tested.sum())
    return Trial(distinct, smallest, near(failing), near(valid))

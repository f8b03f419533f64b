"""Random testing with models, and the search for one that refutes a claim."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from random import Random

import numpy as np

from lemmacheck.kernel.models.definitions import formulas_of
from lemmacheck.kernel.models.judge import is_interpreted, judge_model
from lemmacheck.kernel.models.model import Model
from lemmacheck.kernel.proof import RejectedError
from lemmacheck.kernel.verdict import Judgement, Verdict
from lemmacheck.search.budget import check_time
from lemmacheck.search.models.population import Landscape, Standing
from lemmacheck.search.models.precise import fails_precisely
from lemmacheck.search.models.quadrature import Array
from lemmacheck.search.models.rounding import as_fraction, plainest, rounded
from lemmacheck.search.models.shapes import Shape, Shapes
from lemmacheck.search.models.sketch import Sketch, sketch
from lemmacheck.search.models.suggestion import proof_finder
from lemmacheck.search.outcome import Evidence
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import TRUE, conjuncts, free_names


@dataclass(frozen=True)
class _Budget:
    """Counted in work and not in time, so that a seed gives the same answer on any machine."""

    shapes: int
    work: int
    steps: int
    models: int
    generations: int
    refusals: int


_BUDGETS = (
    _Budget(shapes=8, work=16_000, steps=2500, models=96, generations=0, refusals=2),
    _Budget(shapes=40, work=250_000, steps=8000, models=128, generations=16, refusals=8),
    _Budget(shapes=200, work=1_200_000, steps=30_000, models=192, generations=80, refusals=20),
)
_WORK_OF_A_STEP = 8
_SHRINKING_WORK = 60_000


def try_models(problem: Problem, seed: int, effort: int) -> Evidence:
    """Effort 0 is the quick test that every step gets; 1 and 2 search harder."""
    if not is_interpreted(problem.claim):
        return Evidence()
    with np.errstate(all="ignore"):
        search = _Search(problem, seed, effort)
        found = search.run()
        if found is not None and found.verdict is Verdict.UNDEFINED and effort == 0:
            found = _Search(problem, seed, 1, undefined=found).run()
    margin = None if search.margin == np.inf else f"{search.margin:.3g}"
    if search.doubted:
        return Evidence()
    return Evidence(found, len(search.seen), None if found else margin)


class _Search:
    def __init__(
        self, problem: Problem, seed: int, effort: int, undefined: Judgement | None = None
    ) -> None:
        # No model can be shown to meet a premise. The claim is then tested without it.
        stated = tuple(h for h in conjuncts(*problem.assume) if is_interpreted(h))
        self.may_refute = len(stated) == len(conjuncts(*problem.assume))
        self.problem = problem
        self.names = sorted(free_names(*stated, problem.claim))
        self.formulas = formulas_of(Problem(stated, problem.claim))
        self.budget = _BUDGETS[min(effort, len(_BUDGETS) - 1)]
        self.shapes = Shapes(self.formulas, Random(f"{seed} {effort}"))
        self.generator = np.random.default_rng(self.shapes.random.getrandbits(64))
        self.find_proof = proof_finder(effort)
        self.work = self.budget.work
        self.refusals = self.budget.refusals
        self.undefined = undefined
        self.doubted = False
        self.seen: set[int] = set()
        self.sketched: set[int] = set()
        self.margin = np.inf

    def run(self) -> Judgement | None:
        for shape in islice(self.shapes, self.budget.shapes):
            if found := self._try(shape, self.budget.generations):
                return self._shrunk(shape, found)
            if (self.work <= 0 and self.seen) or self.work < -self.budget.work or self.doubted:
                break
        return self.undefined

    def _shrunk(self, shape: Shape, found: Judgement) -> Judgement:
        self.work = _SHRINKING_WORK
        options = self.shapes.smaller(shape)
        while self.work > 0 and (smaller := next(options, None)):
            if simpler := self._try(smaller, min(self.budget.generations, 10)):
                found, options = simpler, self.shapes.smaller(smaller)
        return found

    def _try(self, shape: Shape, generations: int) -> Judgement | None:
        check_time()
        try:
            unfolded = sketch(self.names, self.formulas, shape, self.budget.steps)
        except RejectedError:
            self.work -= _WORK_OF_A_STEP * self.budget.steps // 2
            return None
        self.work -= _WORK_OF_A_STEP * unfolded.steps
        identity = hash((unfolded.hypotheses, unfolded.claim, shape.sizes))
        if identity in self.sketched and not (unfolded.unknowns and generations):
            return None
        first = not self.sketched
        self.sketched.add(identity)
        landscape = Landscape(unfolded, self.generator)
        allowance = max(self.budget.work // 5, 1)
        if landscape.program.cost > allowance * 2:
            return None
        found = None
        for undefined in (False, True):
            if found or (undefined and (self.undefined or unfolded.defined is TRUE)):
                break
            turns = generations // (1 + 3 * undefined) if unfolded.unknowns else 0
            for models, standing in self._evolve(landscape, undefined, turns, allowance):
                self._record(identity, models, standing)
                if standing.fails(undefined).any():
                    found = self._confirm(unfolded, landscape, models, standing, undefined)
                    break
            else:
                if not undefined and (first or self.budget.generations):
                    found = self._look_closely(unfolded, models, standing)
        self.work -= landscape.work
        return found

    def _evolve(
        self, landscape: Landscape, undefined: bool, generations: int, allowance: int
    ) -> Iterator[tuple[Array, Standing]]:
        """Each model climbs by itself, and now and then the worst give way to the best."""
        count = self.budget.models if landscape.names else 1
        models = landscape.sample(count)
        standing = landscape.standing(models)
        yield models, standing
        scores = _ranked(standing, undefined)
        for generation in range(generations):
            if landscape.work > allowance:
                break
            check_time()
            order = np.argsort(scores, kind="stable")
            renewed = count * (1 + 3 * generation // generations) // 8
            best = order[self.generator.integers(count // 4, size=renewed)]
            models[:, order[-renewed:]], scores[order[-renewed:]] = models[:, best], scores[best]
            children = landscape.offspring(models, undefined)
            standing = landscape.standing(children)
            yield children, standing
            better = (fresh := _ranked(standing, undefined)) <= scores
            models[:, better], scores[better] = children[:, better], fresh[better]

    def _record(self, identity: int, models: Array, standing: Standing) -> None:
        tested = standing.admissible & ~np.isnan(standing.claim)
        self.seen.update(hash((identity, *model)) for model in models.T[tested].tolist())
        gaps = standing.gap[tested & np.isfinite(standing.gap)]
        self.margin = min(self.margin, max(0.0, gaps.min(initial=np.inf)))

    def _confirm(
        self,
        unfolded: Sketch,
        landscape: Landscape,
        models: Array,
        standing: Standing,
        undefined: bool,
    ) -> Judgement | None:
        if not self.may_refute:
            self.doubted = standing.score(undefined).min() < -1e-3
            return None
        failing = standing.fails(undefined)
        candidates, scores = models[:, failing], standing.score(undefined)[failing]
        for column in dict.fromkeys([plainest(candidates)[0], np.argmin(scores)]):
            if self.refusals <= 0:
                break
            values = rounded(landscape, candidates[:, column], undefined)
            if found := self._judge(unfolded.model_at(values)):
                return found
        return None

    def _look_closely(
        self, unfolded: Sketch, models: Array, standing: Standing
    ) -> Judgement | None:
        """mpmath sees what is lost in the rounding of floats, and checks their quadrature."""
        tight = models[:, standing.admissible & (np.abs(standing.claim) < 1e-6)]
        pool = tight if tight.shape[1] else models[:, standing.admissible]
        if not self.may_refute or self.refusals <= 0 or not pool.shape[1]:
            return None
        column = pool[:, self.generator.integers(pool.shape[1])]
        values = dict(zip(unfolded.unknowns, map(as_fraction, column), strict=True))
        return self._judge(unfolded.model_at(values)) if fails_precisely(unfolded, values) else None

    def _judge(self, model: Model) -> Judgement | None:
        """A refutation. That the claim is undefined is kept until the search for one ends."""
        with suppress(RejectedError):
            judgement = judge_model(self.problem, model, self.find_proof)
            if judgement.verdict is Verdict.REFUTED:
                return judgement
            self.undefined = self.undefined or judgement
        self.refusals -= 1
        return None


def _ranked(standing: Standing, undefined: bool) -> Array:
    """A model at which the sides are simply equal leads nowhere."""
    scores = standing.score(undefined)
    return np.where(np.abs(scores) < 1e-11, 0.5, scores)

"""Random testing with models, and the search for one that refutes a claim."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import cycle, repeat, takewhile
from random import Random

import numpy as np

from lemmacheck.kernel.models.definitions import formulas_of
from lemmacheck.kernel.models.interpreter import is_interpreted
from lemmacheck.kernel.models.judge import judge_model
from lemmacheck.kernel.models.model import Model
from lemmacheck.kernel.proof import Goal, Proof, RejectedError
from lemmacheck.kernel.verdict import Judgement, Verdict
from lemmacheck.search.budget import spend, work_left, work_limit
from lemmacheck.search.models.population import Landscape, Standing
from lemmacheck.search.models.precise import fails_precisely
from lemmacheck.search.models.quadrature import Array
from lemmacheck.search.models.rounding import as_fraction, intricacy, plainest, rounded
from lemmacheck.search.models.shapes import Shape, Shapes
from lemmacheck.search.models.sketch import Sketch, sketch
from lemmacheck.search.models.suggestion import find_proof
from lemmacheck.search.outcome import Evidence
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import TRUE, conjuncts, core_of


@dataclass(frozen=True)
class _Budget:
    """Counted in work and not in time, so that a seed gives the same answer on any machine."""

    shapes: int
    work: int
    steps: int
    models: int
    generations: int


_BUDGETS = (
    _Budget(shapes=2, work=16_000, steps=2500, models=96, generations=0),
    _Budget(shapes=40, work=200_000, steps=8000, models=128, generations=16),
    _Budget(shapes=200, work=900_000, steps=30_000, models=192, generations=80),
)
# Of the work counted here, to that of `budget.py`.
_WORK_A_UNIT = 500
_WORK_OF_A_STEP = 8
_WORK_OF_A_REFUSAL = 4000
_WORK_OF_A_PROOF = 30_000
_SHRINKING_WORK = 60_000
_POLISHING_WORK = 25_000
# So much more is allowed while no model has met the hypotheses.
_WORK_FOR_A_MODEL = 60_000
_SHAPES_FOR_A_MODEL = 40
_COSTLY = 8000
_PATIENCE = 10
_ROUND_ENOUGH = 0.9
_EXACT = 1000


def try_models(
    problem: Problem,
    seed: int,
    effort: int,
    patient: bool = True,
    glance: bool = False,
    shrink: bool = True,
    refute: bool = True,
) -> Evidence:
    """Effort 0 is the quick test that every step gets; 1 and 2 search harder.

    If `patient`, it goes on longer while no model has met the hypotheses. With `glance`, it ends
    at the first shape that has models. Without `refute`, they are only counted.
    """
    declarations = (h for h in conjuncts(*problem.assume) if h.op == "declare")
    if not is_interpreted(problem.claim, *declarations):
        return Evidence()
    with np.errstate(all="ignore"):
        try:
            search = _Search(problem, seed, effort, shrink, refute, glance)
        except RejectedError:
            return Evidence()
        # Ending a little early keeps what has been found.
        with work_limit(0.95 * work_left()):
            search.run(_WORK_FOR_A_MODEL if patient else _WORK_FOR_A_MODEL // 4)
    found = search.refuted or search.undefined
    margin = None if search.margin == np.inf else f"{search.margin:.3g}"
    if search.doubted:
        return Evidence()
    return Evidence(found, len(search.seen), None if found or not refute else margin)


class _Search:
    def __init__(
        self, problem: Problem, seed: int, effort: int, shrinks: bool, refutes: bool, glance: bool
    ) -> None:
        # No model can be shown to meet a premise. The claim is then tested without it.
        stated = tuple(h for h in conjuncts(*problem.assume) if is_interpreted(h))
        self.may_refute = len(stated) == len(conjuncts(*problem.assume))
        self.problem, self.effort, self.shrinks = problem, effort, shrinks
        self.refutes, self.glance = refutes, glance
        self.formulas = formulas_of(replace(problem, assume=stated))
        self.budget = _BUDGETS[effort]
        self.shapes = Shapes(self.formulas, Random(f"{seed} {effort}"))
        self.generator = np.random.default_rng(self.shapes.random.getrandbits(64))
        self.work = self.budget.work
        self.refuted: Judgement | None = None
        self.undefined: Judgement | None = None
        self.doubted = False
        self.seen: set[int] = set()
        self.sketched: set[int] = set()
        self.margin = np.inf

    def _schedule(self) -> Iterator[tuple[Shape, int]]:
        """Each shape with its generations. The first effort only samples."""
        generations = self.budget.generations
        if self.effort == 1:
            spare = self.work // 2
            yield from zip(takewhile(lambda _: self.work > spare, self.shapes.extreme()), repeat(2))
            self.work = self.budget.work
        if self.effort < 2:
            yield from zip(self.shapes.small(), repeat(generations))
        # Many shapes get a glance, and some a long look.
        lengths = cycle([generations // 8, generations // 8, generations])
        for count, pair in enumerate(zip(self.shapes.varied(), lengths, strict=False)):
            if count >= max(self.budget.shapes, 0 if self.seen else _SHAPES_FOR_A_MODEL):
                return
            yield pair

    def run(self, overdraft: int) -> None:
        for shape, generations in self._schedule():
            self.refuted = self._try(shape, generations)
            if self.refuted and self.shrinks:
                self._shrink(shape)
            if self.refuted:
                return
            enough = self.seen and (self.glance or self.work <= 0)
            if enough or self.work < -overdraft or self.doubted:
                return

    def _shrink(self, shape: Shape) -> None:
        self.work = _SHRINKING_WORK
        options = self.shapes.smaller(shape)
        while self.work > 0 and (smaller := next(options, None)):
            if simpler := self._try(smaller, min(self.budget.generations, 10)):
                self.refuted, options = simpler, self.shapes.smaller(smaller)

    def _try(self, shape: Shape, generations: int) -> Judgement | None:
        spend(1)
        try:
            unfolded = sketch(self.formulas, shape, self.budget.steps)
        except RejectedError:
            self._charge(_WORK_OF_A_STEP * self.budget.steps // 2)
            return None
        self._charge(_WORK_OF_A_STEP * unfolded.steps)
        identity = hash((unfolded.hypotheses, unfolded.claim, shape.sizes))
        if identity in self.sketched and not (unfolded.unknowns and generations):
            return None
        first = not self.sketched
        self.sketched.add(identity)
        landscape = Landscape(unfolded, self.generator)
        allowance = self.budget.work // 10
        if landscape.program.cost > self.budget.work:
            return None
        # Integrals and long sums multiply the size of each array.
        count = max(8, self.budget.models // (1 + landscape.program.cost // _COSTLY))
        count = count if unfolded.unknowns else 1
        found = None
        # One large batch costs little more than a small one.
        aims = 1 if self.undefined or unfolded.defined is TRUE else 2
        # The last few models take most of the repairs, so a glance draws more and leaves those.
        count += count // 4 if self.glance else 0
        batch = landscape.sample(aims * count, aims * count // (8 if self.glance else 1))
        first_look = landscape.standing(batch)
        for undefined in (False, True)[:aims]:
            if found or (undefined and self.undefined):
                break
            turns = generations // (1 + 3 * undefined) if unfolded.unknowns else 0
            own = slice(undefined * count, (undefined + 1) * count)
            start = batch[:, own], first_look.of(own)
            for models, standing in self._evolve(landscape, undefined, turns, allowance, *start):
                self._record(identity, models, standing)
                if not self.refutes:
                    break
                if standing.fails(undefined).any():
                    found = self._confirm(unfolded, landscape, models, standing, undefined)
                    break
            else:
                if not undefined and (first or self.budget.generations):
                    found = self._look_closely(unfolded, models, standing)
        self.work -= landscape.work
        if not found:
            spend(landscape.work / _WORK_A_UNIT)
        return found

    def _charge(self, work: int) -> None:
        self.work -= work
        spend(work / _WORK_A_UNIT)

    def _evolve(
        self,
        landscape: Landscape,
        undefined: bool,
        generations: int,
        allowance: int,
        models: Array,
        standing: Standing,
    ) -> Iterator[tuple[Array, Standing]]:
        """Each model climbs by itself, and now and then the worst give way to the best."""
        count = models.shape[1]
        yield models.copy(), standing
        scores = _ranked(standing, undefined)
        history = []
        for generation in range(generations):
            history.append(scores.min())
            stalled = len(history) > _PATIENCE and history[-1] >= history[-_PATIENCE]
            if stalled or landscape.work > allowance:
                break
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
        if core_of(self.formulas.claim).op in ("le", "lt", "ge", "gt"):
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
        start = candidates[:, plainest(candidates)[0]]
        if not self.shrinks:
            # Where nobody reads the model, it only has to be exact.
            rough = rounded(landscape, start, undefined, roughly=True)
            is_exact = max((value.denominator for value in rough.values()), default=1) <= _EXACT
            if is_exact and (found := self._judge(unfolded.model_at(rough))):
                return found
        plain = rounded(landscape, start, undefined)
        options = [plain]
        if self.shrinks and intricacy(plain.values()) > _ROUND_ENOUGH * len(plain):
            # The worst violation leaves the most room for rounding, and is often a tidy extreme.
            allowance = landscape.work + _POLISHING_WORK
            start = models.copy(), standing
            rounds = list(self._evolve(landscape, undefined, 25, allowance, *start))
            candidates = np.hstack([children for children, _ in rounds])
            scores = np.hstack([standing.score(undefined) for _, standing in rounds])
        options.append(rounded(landscape, candidates[:, np.argmin(scores)], undefined))
        options.sort(key=lambda values: intricacy(values.values()))
        for values in options[: 1 + (options[0] != options[1])]:
            if found := self._judge(unfolded.model_at(values)):
                return found
        return None

    def _look_closely(
        self, unfolded: Sketch, models: Array, standing: Standing
    ) -> Judgement | None:
        """mpmath sees what is lost in the rounding of floats, and checks their quadrature."""
        tight = models[:, standing.admissible & (np.abs(standing.claim) < 1e-6)]
        pool = tight if tight.shape[1] else models[:, standing.admissible]
        if not self.may_refute or not pool.shape[1]:
            return None
        column = pool[:, self.generator.integers(pool.shape[1])]
        values = dict(zip(unfolded.unknowns, map(as_fraction, column), strict=True))
        # Floats cut a series short, and the kernel does not.
        if not unfolded.unknowns and self.effort and np.min(standing.gap) < -1e-6:
            return self._judge(unfolded.model_at(values))
        return self._judge(unfolded.model_at(values)) if fails_precisely(unfolded, values) else None

    def _find_proof(self, goal: Goal) -> Proof | None:
        proof = find_proof(goal, self.effort)
        self.work -= 0 if proof else _WORK_OF_A_PROOF
        return proof

    def _judge(self, model: Model) -> Judgement | None:
        """A refutation. That the claim is undefined is kept until the search for one ends."""
        with suppress(RejectedError):
            judgement = judge_model(self.problem, model, self._find_proof)
            if judgement.verdict is Verdict.REFUTED:
                return judgement
            self.undefined = self.undefined or judgement
        self._charge(_WORK_OF_A_REFUSAL)
        return None


def _ranked(standing: Standing, undefined: bool) -> Array:
    """A model at which the sides are simply equal leads nowhere."""
    scores = standing.score(undefined)
    return np.where(np.abs(scores) < 1e-11, 0.5, scores)

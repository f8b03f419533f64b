"""An order in which to choose the names, and for each the values at which something changes."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from lemmacheck.kernel.calculus import derivative, smoothness
from lemmacheck.kernel.normal import Context
from lemmacheck.search.solving import isolated, solutions
from lemmacheck.terms.tree import (
    FALSE,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    call,
    free_names,
    substitute,
    subterms,
    var,
)

_MOST_LANDMARKS = 10


@dataclass(frozen=True)
class Level:
    variable: Term
    whole: bool
    # The hypotheses that can be checked once this name has a value, each with the positions of
    # the landmarks at which it is tied.
    checks: tuple[tuple[Term, tuple[int, ...]], ...]
    # Terms in the earlier names: 0, 1, boundaries, kinks, and the earlier names themselves.
    landmarks: tuple[Term, ...]
    # Positions of the landmarks that are boundaries of the hypotheses.
    boundaries: tuple[int, ...]
    # An equation fixes the value: at one of the boundaries, or else at a zero of `equation`.
    fixed: bool
    equation: Term | None


def _equations(formulas: tuple[Term, ...]) -> list[tuple[Term, Term]]:
    return [(t.args[0], t.args[1]) for t in subterms(*formulas) if t.op in RELATIONS]


def _turning_points(formulas: tuple[Term, ...]) -> list[tuple[Term, Term]]:
    found = _equations(formulas)
    for term in subterms(*formulas):
        if term.op in ("min", "max"):
            found.append((term.args[0], term.args[1]))
        elif term.op in ("abs", "log", "exp"):
            found.append((term.args[0], ONE if term.op == "log" else ZERO))
    return found


def _critical_points(
    objective: Term, name: str, solve: Callable[[Term, Term, str], list[Term]]
) -> list[Term]:
    if objective.size > 150 or FALSE in smoothness(objective, name):
        return []
    return solve(derivative(objective, name), ZERO, name)[:3]


def lay_out(
    hypotheses: tuple[Term, ...],
    names: frozenset[str],
    watch: tuple[Term, ...] = (),
    variant: int = 0,
    objective: Term | None = None,
) -> list[Level]:
    """`variant` varies the order.

    The ties and kinks of the `watch` formulas, and the critical points of `objective`, are visited.
    """
    context = cache(lambda: Context.of(hypotheses, *watch))
    solve = cache(lambda left, right, name: solutions(left, right, name, context))
    shuffle = random.Random(variant)
    waiting = list(hypotheses)
    left = sorted(names | free_names(*hypotheses))
    levels: list[Level] = []

    def is_whole(name: str) -> bool:
        return call("integer", var(name)) in hypotheses

    def ease(name: str, is_solved: Callable[[Term, Term, str], object]) -> float:
        """How well the name serves as the last one chosen."""
        score = -float(is_whole(name))
        for h in waiting:
            if name in h.free and len(h.free) > 1 and h.op in RELATIONS:
                weight = 20 if h.op == "eq" else 1
                alone = var(name) in h.args and sum(name in side.free for side in h.args) == 1
                score += weight * (
                    2 if alone else 0.5 if is_solved(h.args[0], h.args[1], name) else -1
                )
        return score

    def easiest() -> str:
        """Solving is dear, so it is tried only for a name that it could make the easiest."""
        luck = {name: shuffle.random() * (6 if variant else 0) for name in left}
        scores = {name: luck[name] + ease(name, isolated) for name in left}
        for name in left:
            if luck[name] + ease(name, lambda *_: True) > max(scores.values()):
                scores[name] = luck[name] + ease(name, solve)
        return max(left, key=scores.__getitem__)

    while left:
        name = easiest() if 1 < len(left) < 30 else left[-1]
        known = set(left)
        left.remove(name)
        checks = tuple(h for h in waiting if name in h.free)
        waiting = [h for h in waiting if name not in h.free]
        equalities = [h for h in checks if h.op == "eq"]
        edges = {h: [s for pair in _equations((h,)) for s in solve(*pair, name)] for h in checks}
        if is_whole(name):
            edges = {
                h: [call(op, s) for s in found for op in ("ceil", "floor")]
                for h, found in edges.items()
            }
        sources = [edges[h] for h in equalities] or [[s for h in checks for s in edges[h]]]
        boundaries = next(filter(None, sources), [])[:_MOST_LANDMARKS]
        pairs = [p for p in _turning_points(watch) if name in free_names(*p) <= known]
        turns = [s for pair in pairs[:_MOST_LANDMARKS] for s in solve(*pair, name)]
        if objective is not None and name in objective.free:
            flat = [] if equalities else _critical_points(objective, name, solve)
            turns = flat + turns
            # Earlier names then look for the extremes of what is left.
            best = (boundaries if equalities else flat)[:1]
            objective = substitute(objective, {name: best[0]}) if best else None
        others = [*turns[:_MOST_LANDMARKS], *map(var, left[-4:])]
        if is_whole(name):
            others = [s if s.op == "var" and is_whole(s.name) else call("ceil", s) for s in others]
        landmarks = tuple(dict.fromkeys([ZERO, ONE, *boundaries, *others]))
        implicit = equalities and not boundaries and not is_whole(name)
        level = Level(
            variable=var(name),
            whole=is_whole(name),
            checks=tuple(
                (h, tuple(i for i, s in enumerate(landmarks) if s in edges[h]))
                for h in checks
                # Each landmark of a whole name is whole, and each other value is rounded.
                if h is not call("integer", var(name))
            ),
            landmarks=landmarks,
            boundaries=tuple(sorted({landmarks.index(s) for s in boundaries})),
            fixed=bool(equalities and boundaries),
            equation=equalities[0].args[0] - equalities[0].args[1] if implicit else None,
        )
        levels.insert(0, level)
    return levels

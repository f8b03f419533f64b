"""The hypotheses that authors leave unsaid. This runs in a worker.

Enough bounds make anything true: `R <= 1` and `T >= 1` give `R <= T`. Offering those would hide a
slip, so only the signs and ranges that a reader would take for granted are tried.
"""

import time
from collections.abc import Sequence
from dataclasses import replace

from lemmacheck.kernel.verdict import Verdict
from lemmacheck.search.budget import seconds_left, time_limit
from lemmacheck.search.decide import decide
from lemmacheck.search.outcome import Options
from lemmacheck.search.repairs import sufficient_hypotheses
from lemmacheck.search.suggestion import Sufficient
from lemmacheck.syntax.latex.generality import limits
from lemmacheck.syntax.latex.scope import OPAQUE, names_outside
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.rational import rational
from lemmacheck.terms.sorts import NUMBER, declared_sorts
from lemmacheck.terms.tree import (
    RELATIONS,
    ZERO,
    Term,
    bind,
    call,
    conjuncts,
    free_names,
    fresh_name,
    subterms,
    var,
)

_COUNTS = ("n", "m", "N", "M", "K", "T", "d", "k")
_TIMES = ("s", "t", "u", "i", "j")
_FRACTIONS = ("delta", "epsilon", "varepsilon", "gamma", "p", "q", "rho")
_LEAST_SECONDS = 0.2


def usual_hypotheses(problem: Problem, seconds: float) -> Sufficient | None:
    found = None
    with time_limit(seconds):
        if problem.scalar:
            screened = sufficient_hypotheses(problem, seconds * 0.7)
            if screened is not None and _are_usual(screened.needs, problem.claim):
                return screened
        for needs in _guesses(problem):
            started = time.monotonic()
            found = _proof(problem, needs, seconds_left() / 2)
            if found is not None:
                allowance = max(2 * (time.monotonic() - started), _LEAST_SECONDS)
                # Each is smaller than the last, and the time limit may end this at any point.
                for need in reversed(needs):
                    found = _without(problem, found, need, allowance)
                break
    bounds = [need for need in found.needs if need.op in RELATIONS] if found else []
    return found if _are_usual(bounds, problem.claim) else None


def _letter(name: str) -> str:
    return name.partition("_")[0]


def _are_usual(needs: Sequence[Term], claim: Term) -> bool:
    sides = [side.free for side in claim.args] if claim.op in RELATIONS else []
    subscripts = {part for name in claim.free for part in name.split("_")[1:]}
    bounded: set[str] = set()
    capped: set[str] = set()
    for need in needs:
        if need in conditions(claim) or need.op == "ne":
            continue
        subject, bound = need.args
        counts = _letter(subject.name) in _COUNTS or subject.name in subscripts
        if need.op in ("le", "lt") and (bound is ZERO or counts):
            return False
        if (rational(bound) or 0) != 0 or bound.op == "e":
            bounded |= subject.free
            capped |= subject.free if need.op in ("le", "lt") else set()
    # s >= 1 with t <= 1 only puts two letters in order; m >= 1 with delta <= 1 is usual.
    if bounded - capped and any(_letter(name) in _TIMES for name in capped):
        return False
    # Bounds that merely keep one side below 1 and the other above it explain nothing.
    return not sides or not all((side - other) & bounded for side, other in (sides, sides[::-1]))


def _guesses(problem: Problem) -> list[tuple[Term, ...]]:
    """The most likely first within each, since the last are the first to be given up."""
    claim, sorts = problem.claim, declared_sorts(problem.assume)
    names = sorted(n for n in names_outside(claim, OPAQUE) if not sorts.get(n, NUMBER).vector)
    counts = free_names(*limits([claim])) & claim.free
    # A small letter under E is more likely a constant than not, though it is read as random.
    small = [n for n in names if n[0].islower() and not sorts.get(n, NUMBER).sequence]
    numbers = [name for name in names if name not in sorts or name in counts or name in small]
    signs = [call("ge", var(n), 1) for n in sorted(counts)]
    signs += [call("gt", var(n), 0) for n in numbers if n not in counts]
    defined = [c for c in conditions(claim) if c.op in RELATIONS and c.free]
    ranges = [call("ge", var(n), 1) for n in numbers if _letter(n) in _COUNTS]
    ranges += [call("lt", var(n), 1) for n in numbers if _letter(n) in _FRACTIONS]
    arities = {t.args[0].name: len(t.args) - 1 for t in subterms(claim) if t.op == "index"}
    for name in names:
        if name not in numbers:
            bound = [fresh_name(letter, problem.names) for letter in "ijk"[: arities.get(name, 0)]]
            entry = call("index", var(name), *map(var, bound)) if bound else var(name)
            sign = call("gt", entry, 0)
            for index in reversed(bound):
                sign = bind("forall", index, sign)
            ranges.append(sign)
    stated = conjuncts(*problem.assume)
    guesses = (conjuncts(*signs, *defined), conjuncts(*signs, *ranges, *defined))
    fresh = (tuple(need for need in guess if need not in stated) for guess in guesses)
    return [guess for guess in dict.fromkeys(fresh) if guess]


def _proof(problem: Problem, needs: tuple[Term, ...], seconds: float) -> Sufficient | None:
    narrowed = replace(problem, assume=conjuncts(*problem.assume, *needs))
    outcome = decide(narrowed, Options(timeout=max(seconds, 0.01), simplify=False))
    proved = outcome.judgement if outcome.verdict is Verdict.PROVED else None
    return Sufficient(needs, proved) if proved else None


def _weakened(need: Term) -> Term:
    if need.op == "forall":
        return need.with_args([_weakened(need.args[0])])
    return Term({"gt": "ge", "lt": "le"}.get(need.op, need.op), need.args)


def _without(problem: Problem, found: Sufficient, need: Term, seconds: float) -> Sufficient:
    """With one hypothesis dropped or weakened, if it can be."""
    for instead in dict.fromkeys([(), (_weakened(need),)]):
        needs = conjuncts(*(n for old in found.needs for n in (instead if old is need else (old,))))
        if needs != found.needs and (smaller := _proof(problem, needs, seconds)):
            return smaller
    return found

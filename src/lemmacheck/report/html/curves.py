"""The two sides of a false claim along one variable, through its counterexample.

Ball arithmetic keeps a witness beyond the range of a double, or a tiny gap, in the picture.
Nothing here bears on a verdict.
"""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from flint import arb, ctx

from lemmacheck.kernel.balls import NOT_A_NUMBER, OPERATIONS, Ball, as_fraction, ball
from lemmacheck.kernel.models.definitions import formulas_of
from lemmacheck.kernel.models.enclosure import enclose
from lemmacheck.kernel.models.model import Model
from lemmacheck.kernel.models.unfolding import Scope, Unfolder
from lemmacheck.kernel.proof import RejectedError
from lemmacheck.kernel.verdict import Judgement
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import (
    FALSE,
    PROPOSITIONS,
    RELATIONS,
    Term,
    conjunction,
    conjuncts,
    number,
    substitute,
    subterms,
)

PRECISIONS = (128, 1024, 8192)
_MOST_VARIABLES_TRIED = 8
_MOST_ZOOMS = 30
# How many times its size at the counterexample a side may grow within the picture.
STEEPEST = 12
# A model is unfolded afresh at each point, which can be slow.
_SECONDS_FOR_A_MODEL = 0.4


class Sample(NamedTuple):
    offset: Ball
    left: Ball
    right: Ball
    allowed: bool
    holds: bool


@dataclass(frozen=True)
class Curves:
    """The samples are in order, and the middle one is the counterexample."""

    relation: Term
    variable: str
    centre: Ball
    whole: bool
    samples: tuple[Sample, ...]
    precision: int


# The sides and whether the hypotheses hold, at an offset of the variable from the counterexample.
_Probe = Callable[[Ball], tuple[Ball, Ball, bool]]


def _compare(op: str, left: Ball, right: Ball) -> bool:
    """Balls that overlap count as equal."""
    sign = 1 if left > right else -1 if left < right else 0
    allowed = {"le": (-1, 0), "lt": (-1,), "ge": (0, 1), "gt": (1,), "eq": (0,), "ne": (-1, 1)}
    return bool(left.is_finite() and right.is_finite() and sign in allowed[op])


def _apply(node: Term, args: list[Ball]) -> Ball:
    if node.op in RELATIONS:
        return _compare(node.op, *args)
    match node.op:
        case "integer":
            return args[0].is_finite() and args[0].contains_integer()
        case "and" | "true":
            return all(args)
        case "or" | "false":
            return any(args)
        case "not":
            return not args[0]
        case "implies":
            return not args[0] or args[1]
        case "iff":
            return args[0] == args[1]
    return OPERATIONS[node.op](*args) if all(arg.is_finite() for arg in args) else NOT_A_NUMBER


def _values(point: Mapping[str, Term], *terms: Term) -> dict[Term, Ball]:
    values: dict[Term, Ball] = {}
    for node in subterms(*terms):
        if node.op == "var" or not (node.free or node.op in PROPOSITIONS):
            values[node] = ball(point[node.name] if node.op == "var" else node)
        else:
            values[node] = _apply(node, [values[arg] for arg in node.args])
    return values


def _scalar_probe(relation: Term, assume: Term, point: Mapping[str, Term], name: str) -> _Probe:
    fixed = _values(point, relation, assume)
    moving = [node for node in fixed if name in node.free]

    def probe(offset: Ball) -> tuple[Ball, Ball, bool]:
        now = dict(fixed)
        for node in moving:
            args = [now[arg] for arg in node.args]
            now[node] = _apply(node, args) if args else fixed[node] + offset
        return now[relation.args[0]], now[relation.args[1]], bool(now[assume])

    return probe


def _model_probe(problem: Problem, model: Model, name: str) -> _Probe:
    formulas = formulas_of(problem, model.tables)
    deadline = time.process_time() + _SECONDS_FOR_A_MODEL

    def probe(offset: Ball) -> tuple[Ball, Ball, bool]:
        if time.process_time() > deadline:
            raise TimeoutError
        moved = model.numbers[name] + number(as_fraction(offset) or 0)
        there = replace(model, numbers={**model.numbers, name: moved})
        unfolder = Unfolder(there, formulas.sorts, lambda goal: False)

        def value(term: Term) -> Term | None:
            try:
                return unfolder.value(term, Scope())
            except RejectedError:
                return None

        defined = all(value(need) is not FALSE for need, _ in formulas.needs if name in need.free)
        sides = [value(side) if defined else None for side in formulas.claim.args]
        left, right = (NOT_A_NUMBER if s is None or s.op == "vector" else enclose(s) for s in sides)
        return (
            left,
            right,
            all(value(h) is not FALSE for h in formulas.hypotheses if name in h.free),
        )

    return probe


def _with_equalities_solved(problem: Problem, kept: str) -> Problem:
    """`n == 2*mu*b` lets n follow mu, which could otherwise not move at all."""
    for hypothesis in conjuncts(*problem.assume):
        for name, value in (
            (hypothesis.args, hypothesis.args[::-1]) if hypothesis.op == "eq" else ()
        ):
            if name.op == "var" and name.name != kept and name.name not in value.free:
                rest = (h for h in conjuncts(*problem.assume) if h is not hypothesis)
                solved = {name.name: value}
                assume = tuple(substitute(h, solved) for h in rest)
                return _with_equalities_solved(
                    Problem(assume, substitute(problem.claim, solved)), kept
                )
    return problem


def _failing_relation(claim: Term, values: Mapping[Term, Ball]) -> Term | None:
    if claim.op in RELATIONS:
        return claim
    parts = claim.args[::-1] if claim.op in ("implies", "iff") else claim.args
    parts = tuple(part for part in parts if part.op in PROPOSITIONS)
    blamed = sorted(parts, key=lambda part: bool(values[part]))
    return _failing_relation(blamed[0], values) if blamed else None


def _sampled(probe: _Probe, op: str, step: Ball, count: int) -> tuple[Sample, ...]:
    def sample(offset: Ball) -> Sample:
        left, right, allowed = probe(offset)
        return Sample(offset, left, right, allowed, _compare(op, left, right))

    return tuple(sample(step * k) for k in range(-count, count + 1))


def _curves(
    probe: _Probe, relation: Term, name: str, centre: Ball, whole: bool, count: int
) -> Curves:
    """Over a range as wide as the value itself, then adjusted until the failure can be seen."""
    if whole:
        count = min(count, 8)
        step = (abs(centre) / count).mid().floor().max(arb(1))
    else:
        step = ((arb(1) if centre.contains(0) else abs(centre)) / count).mid()
    samples = wide = _sampled(probe, relation.op, step, count)
    if not whole and not any(s.allowed and s.holds for s in wide):
        wider = _sampled(probe, relation.op, step * 3, count)
        if any(s.allowed and s.holds for s in wider) and not _dwarfs_the_witness(wider):
            return Curves(relation, name, centre, whole, wider, ctx.prec)
    apart = not wide[count].left.overlaps(wide[count].right)
    for _ in range(0 if whole else _MOST_ZOOMS):
        sliver = apart and all(s.holds for s in (samples[count - 1], samples[count + 1]))
        cramped = sum(s.allowed for s in samples) < len(samples) / 4
        if not (sliver or cramped or _dwarfs_the_witness(samples)):
            return Curves(relation, name, centre, whole, samples, ctx.prec)
        step = (step / (16 if sliver else 3)).mid()
        samples = _sampled(probe, relation.op, step, count)
    return Curves(relation, name, centre, whole, wide, ctx.prec)


def _dwarfs_the_witness(samples: tuple[Sample, ...]) -> bool:
    """Whether the sides grow so fast that they would look like zero at the counterexample."""
    witness = samples[len(samples) // 2]
    scale = abs(witness.left).max(abs(witness.right)) * STEEPEST
    sizes = [abs(s.left).max(abs(s.right)) for s in samples if s.allowed]
    return bool(scale > 0) and sum(size > scale for size in sizes) > len(samples) / 8


def _interest(curves: Curves) -> tuple[bool, bool, int]:
    """The best plot shows the claim both holding and failing, where the hypotheses hold."""
    allowed = [sample for sample in curves.samples if sample.allowed]
    drawn = sum(sample.left.is_finite() or sample.right.is_finite() for sample in allowed)
    return drawn > 2, any(sample.holds for sample in allowed), drawn


def _precision(problem: Problem, point: Mapping[str, Term]) -> int:
    """Enough to see the claim fail."""
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            values = _values(point, problem.claim)
            relation = _failing_relation(problem.claim, values)
            sides = [values[side] for side in relation.args] if relation else []
            if not sides or not sides[0].overlaps(sides[1]):
                return 2 * precision
    return PRECISIONS[0]


def curves_around(problem: Problem, judgement: Judgement) -> Curves | None:
    """None if no variable can move, or the claim is no relation between numbers."""
    point, model = judgement.point, None if problem.scalar else judgement.model
    if not problem.scalar and (model is None or problem.claim.op not in RELATIONS):
        return None

    def along(name: str, count: int) -> Curves | None:
        whole = any(
            h.op == "integer" and h.args[0].op == "var" and name in h.free
            for h in conjuncts(*problem.assume)
        )
        relation: Term | None = problem.claim
        if model is None:
            solved = _with_equalities_solved(problem, name)
            relation = _failing_relation(solved.claim, _values(point, solved.claim))
        if relation is None or name not in relation.free:
            return None
        if model is None:
            probe = _scalar_probe(relation, conjunction(solved.assume), point, name)
        else:
            probe, count = _model_probe(problem, model, name), min(count, 16)
        try:
            return _curves(probe, relation, name, ball(point[name]), whole, count)
        except (TimeoutError, RejectedError):
            return None

    with ctx.workprec(_precision(problem, point) if model is None else PRECISIONS[0]):
        names = sorted(point, key=lambda name: name not in problem.claim.free)
        drafts = [c for name in names[:_MOST_VARIABLES_TRIED] if (c := along(name, 4))]
        best = max(drafts, key=_interest, default=None)
        return along(best.variable, 64) if best and _interest(best)[0] else None

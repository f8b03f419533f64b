"""The rules that rest on calculus. An inequality's `margin` is its larger side less the other."""

from lemmacheck.kernel.calculus import continuity, derivative, smoothness
from lemmacheck.kernel.proof import Goal, require, rule
from lemmacheck.terms.tree import ZERO, Term, call, conjunction, substitute, var


def margin(claim: Term) -> Term:
    require(claim.op in ("le", "lt", "ge", "gt"), "the claim is no inequality")
    smaller, larger = claim.args if claim.op in ("le", "lt") else claim.args[::-1]
    return larger if smaller is ZERO else -smaller if larger is ZERO else larger - smaller


def is_strict(claim: Term) -> bool:
    return claim.op in ("lt", "gt")


def _segment(
    goal: Goal, name: str, runner: str, low: Term, high: Term
) -> tuple[Term, list[Goal], Goal]:
    """The margin at `runner`; that it is regular from `low` to `high`; and a point between."""
    require(runner not in goal.names | low.free | high.free, f"{runner} is taken")
    point = var(runner)
    function = substitute(margin(goal.claim), {name: point})
    closed = goal.assuming(call("le", low, point), call("le", point, high))
    inside = goal.assuming(call("lt", low, point), call("lt", point, high))
    regular = [
        closed.showing(conjunction(continuity(function, runner))),
        inside.showing(conjunction(smoothness(function, runner))),
    ]
    return function, regular, inside.assuming(*smoothness(function, runner))


def _at(goal: Goal, name: str, value: Term) -> Goal:
    return goal.showing(substitute(goal.claim, {name: value}))


@rule(
    "It holds at {0} = {1}, and the margin grows as {0} moves away from there.",
    trusts=("mean value theorem",),
)
def slope(
    goal: Goal, name: str, start: Term, runner: str, upward: int, strictly: int
) -> list[Goal]:
    """With `strictly`, the margin may start at zero: it rises strictly, and the point has moved."""
    low, high = (start, var(name)) if upward else (var(name), start)
    function, regular, inside = _segment(goal, name, runner, low, high)
    at_start = _at(goal, name, start)
    if strictly:
        at_start = goal.showing(call("ge", margin(at_start.claim), 0))
    rate = derivative(function, runner)
    return [
        goal.showing(call("lt" if strictly else "le", low, high)),
        at_start,
        *regular,
        inside.showing(call("gt" if strictly else "ge", rate if upward else -rate, 0)),
    ]


def _between_ends(goal: Goal, name: str, low: Term, high: Term) -> list[Goal]:
    within = call("and", call("le", low, var(name)), call("le", var(name), high))
    return [goal.showing(within), _at(goal, name, low), _at(goal, name, high)]


@rule(
    "It holds at {0} = {1} and at {0} = {2}, and the margin is concave between.",
    trusts=("mean value theorem",),
)
def concave(goal: Goal, name: str, low: Term, high: Term, runner: str) -> list[Goal]:
    function, regular, inside = _segment(goal, name, runner, low, high)
    curvature = derivative(derivative(function, runner), runner)
    return [
        *_between_ends(goal, name, low, high),
        *regular,
        inside.showing(call("le", curvature, 0)),
    ]


@rule(
    "The margin is least at {0} = {1}, at {0} = {2}, or at a local minimum between.",
    trusts=("extreme value theorem",),
)
def minimum(goal: Goal, name: str, low: Term, high: Term, runner: str) -> list[Goal]:
    function, regular, inside = _segment(goal, name, runner, low, high)
    rate = derivative(function, runner)
    flat = inside.assuming(call("eq", rate, 0), call("ge", derivative(rate, runner), 0))
    return [*_between_ends(goal, name, low, high), *regular, _at(flat, name, var(runner))]

"""Peels off the structure that two sides share, as far as each layer is monotone."""

from collections.abc import Iterator

from lemmacheck.kernel import facts
from lemmacheck.kernel.proof import Goal
from lemmacheck.search.plans import BRIEF, OPEN, Plan, Searcher, apply, having, via
from lemmacheck.search.tactics.both_sides import ordered
from lemmacheck.search.view import INEQUALITIES, View
from lemmacheck.terms.tree import Term, call, conjuncts

_FACTS = {
    "add": ["add_le"],
    "mul": ["mul_le"],
    "div": ["div_le"],
    "neg": ["neg_le"],
    "sqrt": ["sqrt_le"],
    "exp": ["exp_le"],
    "log": ["log_le"],
    "min": ["min_le"],
    "max": ["max_le"],
    "pow": ["power_le", "small_power_le"],
}


def _binary(term: Term) -> Term:
    if len(term.args) <= 2:
        return term
    return call(term.op, term.with_args(term.args[:-1]), term.args[-1])


def _peeled(view: View, smaller: Term, larger: Term) -> Plan | None:
    """A plan for `smaller <= larger`. A fact's names are the left's parts, then the right's."""
    if smaller.op != larger.op or smaller is larger or not smaller.free | larger.free:
        return None
    left, right = _binary(smaller), _binary(larger)
    for name in _FACTS.get(left.op, ()):
        terms = (*left.args, *right.args)
        needs = facts.instance(name, terms).args[0]
        parts = conjuncts(needs)
        if any(map(view.fails, parts)):
            continue
        plans = [
            (_peeled(view, *part.args) or OPEN) if part.op == "le" else BRIEF for part in parts
        ]
        plan = apply(
            "by_fact",
            name,
            terms,
            then=[apply("both", then=plans) if needs.op == "and" else plans[0]],
        )
        return plan if (left, right) == (smaller, larger) else via(call("le", left, right), plan)
    return None


def peel(prover: Searcher, view: View) -> Iterator[Plan]:
    if view.is_inequality and not view.is_strict and view.points.count:
        _, smaller, larger = ordered(view.claim)
        if plan := _peeled(view, smaller, larger):
            yield plan if view.claim.op == "le" else via(call("le", smaller, larger), plan)


def from_a_bound(prover: Searcher, view: View) -> Iterator[Plan]:
    """A hypothesis bounds one side already, so its bound is compared with the claim's."""
    if not view.is_inequality or view.is_strict:
        return
    _, smaller, larger = ordered(view.claim)
    for known in (h for h in view.goal.hypotheses if h.op in INEQUALITIES):
        _, low, high = ordered(known)
        sides = (high, larger) if low is smaller else (smaller, low) if high is larger else None
        if sides is None or sides[0].op != sides[1].op or sides[0].op not in _FACTS:
            continue
        gap, others = call("le", *sides), tuple(h for h in view.goal.hypotheses if h is not known)
        if prover.plausible(Goal(others, gap)):
            joined = apply("keep", (known, gap), then=[BRIEF])
            yield having([(gap, apply("keep", others, then=[OPEN]))], joined)

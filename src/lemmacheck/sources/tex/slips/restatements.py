"""A statement that is one symbol away from the end of its proof, or a step from what it cites."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from lemmacheck.sources.tex import named, shapes
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.slips.bench import Bench, Sides
from lemmacheck.sources.tex.slips.findings import Finding
from lemmacheck.sources.tex.slips.inquiry import Inquiry, under
from lemmacheck.sources.tex.slips.screen import Question, Variant
from lemmacheck.syntax.printer import show
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import Term, conjuncts, negation, operators_in

# A proof may end with 2 epsilon for epsilon, or change its constants as it goes.
_ELASTIC = frozenset({"epsilon", "varepsilon", "C", "c"})
_BY_ANALOGY = re.compile(
    r"interchang|exchang|swap|\broles?\b|symmetr|similar|analog|same way|replac"
)
# In steps.
_BESIDE = 3
_FLIPPED = {"le": r"\ge", "lt": ">", "ge": r"\le", "gt": "<"}


def _sources(bench: Bench) -> Iterator[Fact]:
    step = bench.step
    for offer in step.offers:
        fact = offer.fact
        if fact.term is None or fact.term.op not in (*shapes.ORDERS, "eq") or fact.term.size < 8:
            continue
        concludes = offer.recent and bool(fact.steps) and set(fact.steps) <= set(step.proof)
        concludes &= not any(guard.supposed for guard in offer.unmet)
        cited = bool(offer.label) and len(step.chain) <= 1 and not step.proof
        # Any edit that takes a rival out of a maximum would make the two agree.
        is_alike = (operators_in(fact.term) ^ operators_in(step.claim)).isdisjoint(("min", "max"))
        if (concludes or cited) and is_alike and shapes.keys(fact.term) == step.keys:
            yield fact


def _rooms(bench: Bench, op: str, sides: Sides) -> Iterator[float]:
    for point in bench.points[:8]:
        left, right = map(point.value, sides)
        yield left - right if op in ("ge", "gt") else right - left


def _factor(bench: Bench, sides: Sides, fact: Term) -> float | None:
    """The constant by which the fact, brought to one side, is multiplied to give the sides."""
    ratios: list[float] = []
    theirs = _rooms(bench, fact.op, (fact.args[0], fact.args[1]))
    for own, other in zip(_rooms(bench, bench.op, sides), theirs, strict=True):
        if abs(other) > 1e-9 and not math.isnan(own):
            ratios.append(own / other)
            if not math.isclose(ratios[0], ratios[-1], rel_tol=1e-7) or not ratios[0]:
                return None
    return ratios[0] if len(ratios) >= 3 else None


def _says_the_same(bench: Bench, sides: Sides, fact: Term) -> bool:
    factor = _factor(bench, sides, fact)
    return factor is not None and (fact.op == "eq" or (factor > 0 and bench.op != "eq"))


def _claims_more(bench: Bench, variant: Variant) -> bool:
    """A weaker bound is no mistake, and a power of one name may be dropped where that is small."""
    if bench.op == "eq":
        return True
    rooms = zip(*(_rooms(bench, bench.op, s) for s in (bench.sides, variant.sides)), strict=True)
    less = [own < edited - 1e-9 for own, edited in rooms if not math.isnan(own - edited)]
    of_a_norm = variant.edit.kind == "power" and variant.edit.old[0].encloses(r"\lVert")
    return bool(less) and (all(less) or of_a_norm or (any(less) and variant.edit.kind == "sign"))


def _has_both_cases(inquiry: Inquiry, bench: Bench, variant: Variant) -> bool:
    """Whether the statement has the edited side too, and so means the two to differ."""
    number = bench.step.number
    beside = inquiry.paper.steps[max(number - _BESIDE, 0) : number + _BESIDE + 1]
    stated = (step for step in beside if step.role != "step" and not step.proves)
    return bool(bench.step.proof) and any(
        variant.sides[variant.side] in s.claim.args for s in stated
    )


def misstated(inquiry: Inquiry, bench: Bench) -> Finding | None:
    facts = [(fact, fact.term) for fact in _sources(bench) if fact.term is not None]
    if not facts or any(_says_the_same(bench, bench.sides, term) for _, term in facts):
        return None
    if not bench.step.proof and _BY_ANALOGY.search(bench.step.words):
        return None
    what = "its proof ends" if bench.step.proof else "what it cites stands"
    elastic = any(key.partition("[")[0].split("_")[0] in _ELASTIC for key in bench.step.keys)
    fact, term = facts[0]
    if bench.step.proof and bench.op != "eq" and (_factor(bench, bench.sides, term) or 0) < 0:
        fix = inquiry.fix_of_relation(bench, _FLIPPED[bench.op])
        evidence = f"{what} on line {fact.place.line} with the same bound in the other direction"
        return Finding(bench.step.number, evidence, 0.8, fix) if fix else None
    kinds = ("sign", "power") if elastic else ("sign", "power", "number")

    def source(variant: Variant) -> int | None:
        same = (at for at, (_, t) in enumerate(facts) if _says_the_same(bench, variant.sides, t))
        found = next(same, None)
        return found if found is not None and _claims_more(bench, variant) else None

    about = ("restated", *(term for _, term in facts))
    for variant in inquiry.screen.best(bench, Question(about, lambda e: e.kind in kinds, source)):
        if _has_both_cases(inquiry, bench, variant):
            return None
        line = facts[source(variant) or 0][0].place.line
        change, fix = inquiry.change(variant.edit), inquiry.fix(bench, variant)
        evidence = f"{what} on line {line} with the same formula, but {change}"
        evidence += f"; from that, the edited one is proved{under(fix)}" if fix else ""
        return Finding(
            bench.step.number, evidence, 0.8 if fix else 0.65 * bool(bench.step.proof), fix
        )
    return None


def outside_hypotheses(inquiry: Inquiry, bench: Bench) -> Finding | None:
    """It follows from what it cites, but for a hypothesis of that which is false here."""
    posed = bench.decision.posed
    if posed is None or bench.step.unread:
        return None
    problem = posed.problem(posed.usual)
    for term, premise in posed.given.items():
        if term.op != "implies" or not premise.offer.label:
            continue
        others = tuple(h for h in problem.assume if h is not term)
        known = tuple(h for h in others if h.scalar and h.free.isdisjoint(posed.sorts))
        for guard in conjuncts(term.args[0]):
            plain = (
                guard.op in shapes.ORDERS and guard.scalar and guard.free.isdisjoint(posed.sorts)
            )
            if not plain or not inquiry.proves(Problem(known, negation(guard))):
                continue
            # The conclusion may contradict the rest where it is false, so it stands alone.
            declared = (h for h in others if h.op == "declare" or shapes.bound_on(h))
            follows = replace(problem, assume=(*declared, term.args[1]))
            if posed.claim is term.args[1] or inquiry.proves(follows):
                evidence = (
                    f"it cites line {premise.offer.fact.place.line}, which needs {show(guard)}; "
                    "here the opposite is proved"
                )
                return Finding(bench.step.number, evidence, 0.7)
    return None


def beyond_its_theorem(inquiry: Inquiry, bench: Bench) -> Finding | None:
    """A tail bound with a better constant than the classical theorem that it names."""
    evidence = "" if bench.step.unread else named.excess(bench.step)
    return Finding(bench.step.number, evidence, 0.62) if evidence else None

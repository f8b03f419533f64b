"""A step that is one symbol from what the paper's facts give."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from lemmacheck.kernel.asymptotics.orders import has_orders
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.slips.bench import Bench, Sides, canonical
from lemmacheck.sources.tex.slips.edits import Edit, is_flip, keeps_names
from lemmacheck.sources.tex.slips.findings import Finding, Fix
from lemmacheck.sources.tex.slips.inquiry import Inquiry, has_unread_nearby, under
from lemmacheck.sources.tex.slips.passages import is_sandwich
from lemmacheck.sources.tex.slips.screen import Question, Variant, runs
from lemmacheck.syntax.latex.nodes import descendants
from lemmacheck.terms.tree import Term, call, conjuncts, core_of, number, subterms

_SMALLEST = 12
_LARGEST_EDIT = 2.5
_MOST_TRIES, _MOST_SEARCHES = 4, 2
# How far an edit is taken back, to see whether all of it is needed.
_BACK = Fraction(1, 8)


def _pieces(*terms: Term) -> frozenset[Term]:
    """The compound parts, whatever the order of their terms and factors."""
    return frozenset(part for part in subterms(*map(canonical, terms)) if part.args)


def _likeness(bench: Bench, around: Sequence[Sequence[Term]]) -> Callable[[Variant], float | None]:
    """Passes a sign, and an edit after which less of its side is new to the formulas round it."""
    familiar = [_pieces(*terms) for terms in around]

    def strangeness(sides: Sides, side: int) -> int:
        return sum(-1 if piece in familiar[side] else 1 for piece in _pieces(sides[side]))

    def score(variant: Variant) -> float | None:
        change = strangeness(variant.sides, variant.side) - strangeness(bench.sides, variant.side)
        is_likely = change < 0 or (change < 2 and is_flip(variant.edit))
        # The line before is the likelier right.
        return change - variant.side / 2 if is_likely and not variant.repeats else None

    return score


def _proved(
    inquiry: Inquiry, bench: Bench, variants: Sequence[Variant]
) -> Iterator[tuple[Variant, Fix]]:
    """One that does away with the counterexample gets a whole search, and the others a glance."""
    searches = _MOST_SEARCHES * bench.is_refuted
    for variant in variants[:_MOST_TRIES]:
        verdict = inquiry.glance(bench, bench.link_with(variant.side, variant.edit.whole))
        searches -= verdict is Verdict.UNKNOWN
        promising = verdict is Verdict.PROVED or (verdict is Verdict.UNKNOWN and searches >= 0)
        fix = inquiry.fix(bench, variant) if promising else None
        if fix and not inquiry.is_needless(bench, fix):
            yield variant, fix


def mends_two_steps(inquiry: Inquiry, bench: Bench) -> Finding | None:
    """Neither the step to a line nor the step from it is proved, and with one edit both are."""
    other = inquiry.neighbour(bench, 1)
    if other is None or not inquiry.is_open(other.step.number) or bench.step.claim.size < _SMALLEST:
        return None
    if len(bench.step.chain) == 2 and is_sandwich([bench.link, other.link]):
        return None
    # A lone quantity between two bounds is what they are about.
    if has_orders(*bench.sides) or (bench.op != "eq" and bench.sides[1].op in shapes.ATOMS):
        return None
    rows, ends = (bench.nodes[0], other.nodes[1]), (bench.sides[0], other.sides[1])
    familiar = runs(*rows)
    strange = len(runs(bench.nodes[1]) - familiar)
    line = {id(node) for node in descendants(bench.nodes[1])}

    def wanted(edit: Edit) -> bool:
        is_small = id(edit.old[0]) in line and edit.size <= _LARGEST_EDIT
        # A sign is easily turned so that it makes two bounds hold.
        change = len(runs(edit.whole) - familiar) - strange
        return is_small and (change < 0 or (is_flip(edit) and (bench.op == "eq" or not change)))

    question = Question(("two steps", ends), wanted, _likeness(bench, [(), ends]), rows)
    variants = inquiry.screen.best(bench, question)
    # If the edit only copies the next line, a fact may lead from one to the other.
    variants = [v for v in variants if canonical(v.sides[1]) is not canonical(ends[1])]
    for variant, fix in _proved(inquiry, bench, variants):
        if inquiry.holds_with(other, 0, variant.edit.whole):
            evidence = (
                f"neither this step nor the next is proved as printed, and both are "
                f"{inquiry.change(variant.edit)}{under(fix)}"
            )
            return Finding(bench.step.number, evidence, 0.78, fix, other.step.number)
    return None


def near_the_facts(inquiry: Inquiry, bench: Bench) -> Finding | None:
    """It has a counterexample, and with another sign, number or power the facts give just that."""
    step, posed = bench.step, bench.decision.posed
    if not bench.is_refuted or posed is None or step.claim.size < _SMALLEST:
        return None
    # What went unread may say as much as the edit, unless that mends an equation with no fact.
    is_doubted = has_unread_nearby(step)
    may_be_a_law = bench.op == "eq" and shapes.keys(bench.sides[0]) == shapes.keys(bench.sides[1])
    if is_doubted and not may_be_a_law:
        return None
    # The author may mean a condition to go on, and with it what was shown under it.
    lapsed = (o.fact for o in step.offers if o.unmet and o.fact.kind == "claim")
    if any(fact.keys and fact.keys <= step.keys for fact in lapsed):
        return None

    # With another sign, the bound would be above 1.
    bounds_a_chance = bench.op != "eq" and any(side.op == "P" for side in bench.sides)

    def wanted(edit: Edit) -> bool:
        # A bound on a name turns x^2 into x, or 2x into x. Nothing but its sign turns it into -x.
        is_sign = edit.kind == "sign" if bench.op == "eq" else is_flip(edit) and not bounds_a_chance
        is_fair = edit.kind in ("number", "power") and inquiry.is_all_read(bench, edit)
        return (is_fair or is_sign) and keeps_names(edit) and edit.size <= _LARGEST_EDIT

    facts = [premise.term for premise in posed.given.values()]
    bounds = (core for core in map(core_of, facts) if core.op in shapes.ORDERS)
    facts += [side**2 for bound in bounds for side in bound.args]
    around = [[bench.sides[1 - side], *facts] for side in (0, 1)]
    for side, terms in enumerate(around):
        terms += [other.sides[side]] if (other := inquiry.neighbour(bench, side)) else []
    question = Question(("near", around, sorted(step.unread)), wanted, _likeness(bench, around))
    for variant, fix in _proved(inquiry, bench, inquiry.screen.best(bench, question)):
        guesses_a_sign = variant.edit.kind == "sign" and not step.unread.keys().isdisjoint(
            _signed(fix)
        )
        # With nothing known but signs, or under a logarithm, an edit makes a bound true by chance.
        told = any(not shapes.bound_on(core_of(premise.term)) for premise in fix.decision.used)
        is_bent = _curves(*bench.sides) != _curves(*variant.sides)
        is_loose = (bench.one_sided(variant.sides) or is_bent) and not told
        is_empty = bench.op != "eq" and (is_loose or (is_bent and variant.edit.kind == "sign"))
        is_variant = inquiry.is_a_variant(bench, fix)
        if guesses_a_sign or is_empty or is_variant or bench.changes_an_argument(variant.sides):
            continue
        if is_doubted and fix.decision.used:
            continue
        if bench.op == "eq" or _is_needed_whole(inquiry, bench, fix):
            lines = [premise.offer.fact.place.line for premise in fix.decision.used]
            evidence = (
                f"a counterexample meets all that was read of its names; "
                f"{inquiry.change(variant.edit)}, it is proved"
                f"{f' from line {lines[-1]}' if lines else ''}{under(fix)}"
            )
            return Finding(step.number, evidence, 0.63, fix)
    return None


def _curves(*terms: Term) -> set[Term]:
    return {part for part in subterms(*terms) if part.op in ("log", "log2", "exp")}


def _signed(fix: Fix) -> frozenset[str]:
    """The names whose signs its proof takes from convention."""
    posed, problem = fix.decision.posed, fix.decision.problem
    taken = set(posed.usual) & set(problem.assume) if posed and problem else ()
    return frozenset[str]().union(*map(shapes.keys, taken))


def _is_needed_whole(inquiry: Inquiry, bench: Bench, fix: Fix) -> bool:
    """Any bound can be loosened until it is proved. This one is no looser than it must be."""
    printed, edited = bench.decision.problem, fix.decision.problem
    if printed is None or edited is None or not printed.claim.op == edited.claim.op == bench.op:
        return False
    pairs = zip(edited.claim.args, printed.claim.args, strict=True)
    sides = (number(1 - _BACK) * new + number(_BACK) * old for new, old in pairs)
    known = conjuncts(*printed.assume, *edited.assume)
    return inquiry.refutes(replace(printed, assume=known, claim=call(bench.op, *sides)))

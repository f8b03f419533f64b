"""Evidence against an equation: a small edit makes it an identity, or its line is odd."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.slips.bench import Bench, Sides, canonical, with_side
from lemmacheck.sources.tex.slips.edits import Edit, Kind, is_flip, keeps_names
from lemmacheck.sources.tex.slips.findings import THRESHOLD, Finding
from lemmacheck.sources.tex.slips.inquiry import (
    Inquiry,
    as_printed,
    gives_a_reason,
    has_unread_nearby,
    under,
)
from lemmacheck.sources.tex.slips.mentions import Mention, inventory
from lemmacheck.sources.tex.slips.screen import Question, Variant, cancellations
from lemmacheck.syntax.latex.nodes import Nodes, has, spelled
from lemmacheck.syntax.latex.scope import AVERAGES, bare_letter, labels
from lemmacheck.terms.tree import Term, subterms

# No fact turns a 2 into a 4, but one may well give x^2 = x, or x = y.
_STRENGTHS: dict[Kind, float] = {"sign": 0.85, "number": 0.85, "bracket": 0.8, "function": 0.7}
_OTHERWISE = 0.75
_A_SUBSTITUTION = 0.4
_MOST_PROOFS = 4
_SMALLEST, _TELLING = 8, 12
# No fact that was missed brings so long an equation within one edit of an identity.
_BEYOND_CHANCE = 40
_SAYS_EQUAL = re.compile(r"\b(?:constant|equal|same|identical|balanced|shares?|common)\b(?! to)")
_SAYS_FIXED = re.compile(r"determinis|fixed|no[nt][- ]?random|constant|condition|\bonly\b")
_INVARIANTS = ("Var", "argmin", "argmax")


@dataclass(frozen=True)
class _Candidate:
    variant: Variant
    strength: float
    # 1 if it mends the other step that has the edited side, and -1 if it breaks that one.
    effect: int
    needs_proof: bool = False

    @property
    def order(self) -> tuple[float, ...]:
        """A slip is made once and then carried on, so the line before it is the likelier right."""
        variant = self.variant
        breaks_earlier = self.effect < 0 and variant.side == 0
        size = variant.edit.size - variant.side
        return (breaks_earlier, -self.effect, -self.strength, size, -variant.side)


def _mending(inquiry: Inquiry, bench: Bench, beside: list[Nodes]) -> list[Variant]:
    """Edits that change no name are few and tell most, so the others are tried only without one."""
    needed = {bare_letter(key) for key in bench.unexplained}

    def score(variant: Variant) -> float | None:
        return 0 if bench.agree(variant.sides) else 1 if bench.follows(variant.sides) else None

    def renames(edit: Edit) -> bool:
        if not edit.letters:
            # Such as a hat or a prime, which is lost or is one too many.
            old, new = (inventory(nodes).mentions[:1] for nodes in (edit.old, edit.new))
            is_redressed = any(a.stem != b.stem for a, b in zip(old, new, strict=False))
            return edit.kind == "letter" and is_redressed and len(needed) <= 1
        return needed <= edit.letters | {edit.old[0].text}

    plain = (
        [] if needed else inquiry.screen.best(bench, Question(("identity",), keeps_names, score))
    )
    return plain or inquiry.screen.best(
        bench, Question(("renamed",), renames, score, [*bench.nodes, *beside])
    )


def repaired_equation(inquiry: Inquiry, bench: Bench) -> Finding | None:
    if len(bench.unexplained) > 2 or bench.distance > 3 or not bench.differ(bench.sides):
        return None
    if bench.holds_in_a_case or bench.follows(bench.sides):
        return None
    others = [inquiry.neighbour(bench, side) for side in (0, 1)]
    mending = _mending(
        inquiry, bench, [other.nodes[side] for side, other in enumerate(others) if other]
    )
    if any(_may_be_idempotent(bench, variant.edit) for variant in mending):
        return None
    found = [_weighed(inquiry, bench, variant, others[variant.side]) for variant in mending]
    if not any(candidate.strength >= THRESHOLD for candidate in found):
        return None
    # If some edit makes it `A = A`, that change is its point, and any other mends it by chance.
    if any(variant.repeats for variant in mending) and all(each.effect <= 0 for each in found):
        return None
    found.sort(key=lambda candidate: candidate.order)
    strength = max(candidate.strength for candidate in found)
    found = [candidate for candidate in found if candidate.strength >= _A_SUBSTITUTION]
    for candidate in found[:_MOST_PROOFS]:
        if fix := inquiry.fix(bench, candidate.variant):
            if inquiry.is_needless(bench, fix) or inquiry.is_a_variant(bench, fix):
                return None
            change = inquiry.change(candidate.variant.edit)
            evidence = f"{as_printed(bench)}, and it is proved {change}{under(fix)}"
            finding = Finding(bench.step.number, evidence, min(strength + 0.05, 1), fix)
            return _placed(inquiry, bench, candidate, finding)
    guess = found[0].variant
    if found[0].needs_proof or not _is_fair_guess(bench, guess):
        return None
    evidence = (
        f"its sides differ at sample points, and {inquiry.change(guess.edit)} they "
        "agree at all of them; that is not proved"
    )
    return _placed(inquiry, bench, found[0], Finding(bench.step.number, evidence, strength - 0.05))


def _is_fair_guess(bench: Bench, guess: Variant) -> bool:
    """Sample points know no law of chance, and give a vector one entry."""
    before, after = (
        set(filter(_is_beyond_points, subterms(*sides))) for sides in (bench.sides, guess.sides)
    )
    is_blind = bench.changes_an_argument(guess.sides) and bool(guess.edit.letters)
    # Nor do they know a symmetric range, or an orthogonal matrix.
    is_blind |= guess.edit.kind in ("letter", "index") and bool(guess.edit.letters)
    is_blind |= guess.edit.kind == "power" and guess.edit.old[0].text in bench.matrices
    is_alone = before <= {bench.sides[0]} and before == after
    # A name may have been given a new meaning.
    is_named = bench.sides[0].op in ("var", "index") and not bench.is_identity(guess.sides)
    return is_alone and not (is_blind or is_named) and bench.agree_widely(guess.sides)


def _is_beyond_points(term: Term) -> bool:
    """Also the E of a text that defines its own."""
    is_own_mean = term.op == "apply" and term.args[0].name == "E"
    return is_own_mean or term.op in (*AVERAGES, *shapes.GROWTHS, "transpose", "dot")


def _placed(inquiry: Inquiry, bench: Bench, candidate: _Candidate, finding: Finding) -> Finding:
    """A line between two steps belongs to the first."""
    variant, number = candidate.variant, bench.step.number
    other = inquiry.neighbour(bench, variant.side)
    mends = candidate.effect > 0
    if other and other.op != "eq" and variant.side and not other.decision.holds:
        mends = inquiry.holds_with(other, 0, variant.edit.whole)
    first = number if variant.side else number - 1
    return replace(finding, number=first, undone_by=first + 1) if mends else finding


def _effect(other: Bench | None, variant: Variant) -> int:
    if other is None or other.op != "eq":
        return -1 if other and other.decision.holds else 0
    after = other.agree(with_side(other.sides, 1 - variant.side, variant.sides[variant.side]))
    return after - (other.decision.holds or other.agree(other.sides))


def _weighed(inquiry: Inquiry, bench: Bench, variant: Variant, other: Bench | None) -> _Candidate:
    effect = _effect(other, variant)
    step, kind = bench.step, variant.edit.kind
    repeats = variant.repeats
    is_tiny = step.claim.size < _SMALLEST
    ends = (bench.sides[1 - variant.side], other.sides[variant.side]) if other else ()
    if effect > 0 and kind in ("letter", "index") and not all(end.free for end in ends):
        # Any name that has the right value would mend both steps.
        return _Candidate(variant, 0, effect)
    if effect > 0 and other and not _repeats(other, variant) and not (repeats and is_tiny):
        return _Candidate(variant, 0.7 if repeats else 0.95, effect)
    # Nobody writes the same thing twice, so such a step draws on a fact.
    if not repeats and _rearranges_an_event(bench, variant.edit):
        return _Candidate(variant, 0.65, effect, needs_proof=True)
    if repeats or is_tiny or _is_one_value(bench.sides):
        return _Candidate(variant, 0, effect)
    if kind in ("letter", "index", "factor") and not all(side.free for side in bench.sides):
        # It gives a particular value to something.
        return _Candidate(variant, 0, effect)
    if _only_drops_bars(bench, variant) or _swaps_the_ends_of_an_edge(bench, variant):
        return _Candidate(variant, 0, effect)
    if kind in ("letter", "index") and not bench.agree(variant.sides):
        # What was shown of one name is often said of another, with a "likewise".
        return _Candidate(variant, 0, effect)
    is_stray = kind == "letter" and inquiry.replaces_a_stray(bench, variant.edit)
    if kind in ("letter", "factor") and not (bench.is_identity(variant.sides) or is_stray):
        # A name that is defined anew has other names in its formula.
        return _Candidate(variant, 0, effect)
    if _is_invariant(bench.sides, variant.sides):
        return _Candidate(variant, 0, effect)
    strength = _STRENGTHS.get(kind, _OTHERWISE)
    renames = kind in ("letter", "index", "factor") and _is_substitution(bench, variant)
    if renames or bench.changes_an_argument(variant.sides):
        if _SAYS_EQUAL.search(step.words):
            strength = _A_SUBSTITUTION
        elif not _conditions(step.claim) and inquiry.replaces_a_stray(bench, variant.edit):
            strength = 0.7
        elif _is_misspelt(bench, variant) or _ends_in_a_cancellation(bench, variant):
            return _Candidate(variant, 0.7, effect, needs_proof=True)
        elif _puts_in_no_equal(inquiry, bench, variant):
            return _Candidate(variant, 0.62, effect, needs_proof=True)
        else:
            strength = _A_SUBSTITUTION
    doubts = [has_unread_nearby(step), gives_a_reason(step), not bench.is_refuted]
    if step.claim.size >= _BEYOND_CHANCE and bench.is_identity(variant.sides):
        doubts = []
    return _Candidate(
        variant, strength - (0.03 if kind in _STRENGTHS else 0.06) * sum(doubts), effect
    )


def _swaps_the_ends_of_an_edge(bench: Bench, variant: Variant) -> bool:
    """A sum over the edges of a graph does not tell them apart."""
    binders = inventory(bench.nodes[variant.side]).binders
    over_sets = (b for b in binders if has(b.below, {r"\in", r"\sim"}) and len(b.possible) == 2)
    return any(variant.edit.letters == binder.possible for binder in over_sets)


def _only_drops_bars(bench: Bench, variant: Variant) -> bool:
    """Whether it is mended only for positive values, so that the edit may be beside the point."""
    barred = [any(part.op == "abs" for part in subterms(side)) for side in variant.sides]
    is_lopsided = barred[0] != barred[1] and bench.agree(variant.sides)
    return is_lopsided and not bench.agree_widely(variant.sides)


def _rearranges_an_event(bench: Bench, edit: Edit) -> bool:
    """Both sides are the chance of an inequality. A symmetric law would turn it, or negate it."""
    events = {side.args[0].op if side.op == "P" else "" for side in bench.sides}
    is_alike = len(events) == 1 and events <= {*shapes.ORDERS}
    is_plain = edit.kind in ("number", "power") or is_flip(edit)
    return is_alike and is_plain and bench.step.claim.size >= _TELLING


def _may_be_idempotent(bench: Bench, edit: Edit) -> bool:
    """A matrix may be a projection, and what was not read a sign or an indicator."""
    is_projection = bare_letter(edit.old[0].text) in bench.projections
    has_signs = any("sign" in label for label in labels(bench.step.claim))
    # `A A` is written out to show that it is `A`.
    pairs = (pair for side in bench.nodes for pair in pairwise(inventory(side).mentions))
    adjacent = ({spelled(a.nodes), spelled(b.nodes)} for a, b in pairs if a.following is b.nodes[0])
    is_projection |= edit.old[0].text[:1].isupper() and {spelled(edit.old)} in adjacent
    return edit.kind == "power" and (is_projection or has_signs)


def _is_invariant(before: Sides, after: Sides) -> bool:
    """A shift leaves a variance as it is, and a scale a minimiser, which sample points miss."""
    old, new = ({t for t in subterms(*s) if t.op in _INVARIANTS} for s in (before, after))
    return old != new and all(side.op in _INVARIANTS for side in before)


def _is_misspelt(bench: Bench, variant: Variant) -> bool:
    """A name that the step has once gives way to one that stands beside it.

    To put in an equal would have left none of that one. But on the left, two names may be about to
    merge, so there they must differ only in case, font or a subscript that is missing.
    """
    edit = variant.edit
    if edit.kind == "factor" or bench.step.claim.size < 2 * _SMALLEST:
        return False
    before, after = (inventory(row).mentions for row in (bench.nodes[variant.side], edit.whole))
    pairs = zip(before, after, strict=False)
    changed = next(((a, b) for a, b in pairs if spelled(a.bare) != spelled(b.bare)), None)
    sides = [*map(_names, bench.nodes)]
    if changed is None or spelled(changed[1].bare) not in sides[variant.side]:
        return False
    old, new = changed
    is_alike = old.stem.lower() == new.stem.lower() and old.subscript in ("", new.subscript)
    # Any one entry of a sample may stand for all.
    is_drawn = old.subscript.isdigit() and _is_random(bench) and not new.subscript.isdigit()
    is_new = (
        variant.side and not is_drawn and _conditions(*bench.sides) == _conditions(*variant.sides)
    )
    return bool(is_alike or is_new) and [*sides[0], *sides[1]].count(spelled(old.bare)) == 1


def _is_random(bench: Bench) -> bool:
    return any(part.op in AVERAGES for part in subterms(*bench.sides))


def _ends_in_a_cancellation(bench: Bench, variant: Variant) -> bool:
    """`x/x` and `x - x` are written only on the way to what they come to."""
    is_last = variant.side == 1 and bench.step.number >= max(bench.step.chain, default=0)
    return is_last and cancellations(variant.sides[1]) < cancellations(bench.sides[1])


def _puts_in_no_equal(inquiry: Inquiry, bench: Bench, variant: Variant) -> bool:
    """Whether no unread equation of two names explains it.

    An equal that is put in is new, and what it stands for is gone.
    """
    edit, claim = variant.edit, bench.step.claim
    if edit.kind not in ("letter", "index") or claim.size < _TELLING:
        return False
    if _conditions(*bench.sides) != _conditions(*variant.sides):
        return False
    typed, meant = (_names(nodes)[:1] for nodes in (edit.old, edit.new))
    if not (typed and meant) or (edit.kind == "index" and len(edit.old) != len(edit.new)):
        # Another entry of a sequence may have the same law, but seldom the same value.
        changed = set(shapes.atoms(*bench.sides)) ^ set(shapes.atoms(*variant.sides))
        return edit.kind == "index" and not (
            _is_random(bench) or any(map(shapes.is_constant_entry, changed))
        )
    if _is_miscast(bench, edit):
        return True
    own, other = _names(bench.nodes[variant.side]), _names(bench.nodes[1 - variant.side])
    is_merged = typed[0] in other or meant[0] in own
    return (is_merged or _would_be_said(bench, edit)) and inquiry.is_all_read(bench, edit)


def _would_be_said(bench: Bench, edit: Edit) -> bool:
    """If one of two letters that it speaks of were equal to the other, the paper would say so."""
    step = bench.step
    told = {bare_letter(key) for fact in step.facts for key in fact.keys}
    is_swap = edit.kind == "letter" and len(edit.letters) == 2 and edit.letters <= told
    is_bare = bench.is_refuted and not gives_a_reason(step)
    return is_swap and is_bare and step.claim.size >= 2 * _SMALLEST


def _is_miscast(bench: Bench, edit: Edit) -> bool:
    """No fact makes a function equal to a point, or an index to a quantity."""

    def part(mention: Mention) -> tuple[bool, bool]:
        return mention.argument is not None, mention.host is not None

    mentions = [mention for side in bench.nodes for mention in inventory(side).mentions]
    typed = next((m for m in mentions if m.nodes[0] is edit.old[0]), None)
    others = {part(m) for m in mentions if typed and m.stem == typed.stem and m is not typed}
    return typed is not None and bool(others) and part(typed) not in others


def _names(nodes: Nodes) -> list[str]:
    return [spelled(mention.bare) for mention in inventory(nodes).mentions]


def _conditions(*terms: Term) -> set[Term]:
    return {arg for t in subterms(*terms) if t.op.startswith("given") for arg in t.args[1:]}


def _is_one_value(sides: Sides) -> bool:
    """`f(a) = f(b)` is a property of f, and any edit that mends it makes the sides the same."""
    left, right = sides
    unknown = left.op in ("apply", "opaque", "P") and left.op == right.op
    return unknown and shapes.key_of(left) == shapes.key_of(right)


def _repeats(other: Bench, variant: Variant) -> bool:
    return canonical(variant.sides[variant.side]) is canonical(other.sides[variant.side])


def _is_substitution(bench: Bench, variant: Variant) -> bool:
    """Whether the edit drops or cancels what one side alone has, as a fact about that would."""
    before, after = bench.one_sided(bench.sides), bench.one_sided(variant.sides)
    # No fact makes a count 1.
    unmatched = map(bare_letter, bench.unmatched - bench.roles.counts)
    return len(after) < len(before) or not variant.edit.letters.isdisjoint(unmatched)


def wrong_transpose(inquiry: Inquiry, bench: Bench) -> Finding | None:
    """It holds in one dimension and not in more, and does with one transposition more or less."""
    if not bench.is_refuted or not bench.is_identity(bench.sides):
        return None
    question = Question(("transposes",), lambda edit: edit.kind == "transpose", lambda variant: 0)
    for variant in inquiry.screen.best(bench, question)[: 2 * _MOST_PROOFS]:
        link = bench.link_with(variant.side, variant.edit.whole)
        if variant.repeats or not inquiry.may_hold(bench, link):
            continue
        if (fix := inquiry.fix(bench, variant)) and not inquiry.is_needless(bench, fix):
            change = inquiry.change(variant.edit)
            evidence = f"{as_printed(bench)}, and it is proved {change}{under(fix)}"
            return Finding(bench.step.number, evidence, 0.7, fix)
    return None


def missing_expectation(inquiry: Inquiry, bench: Bench) -> Finding | None:
    """Nobody says of a constant that it is its own mean, but as the end of working one out."""
    earlier = inquiry.neighbour(bench, 0)
    if (earlier and earlier.sides[0].op == "E") or _SAYS_FIXED.search(bench.step.words):
        return None
    for view in bench.views(bench.sides):
        for mean, other in (view, view[::-1]):
            same = mean.op == "E" and canonical(mean.args[0]) is canonical(other)
            if same and other.size >= _SMALLEST / 2 and _may_be_random(other):
                evidence = "one side is the expectation of the other, which has lost its own"
                return Finding(bench.step.number, evidence, 0.7)
    return None


def _may_be_random(term: Term) -> bool:
    """A first iterate, an optimum and a mean are not."""
    atoms = (atom for atom in shapes.atoms(term) if atom.op in ("var", "index"))
    moving = [a for a in atoms if not (shapes.is_constant_entry(a) or "_star" in a.name)]
    points = {*moving} - {part.args[0] for part in subterms(term) if part.op == "apply"}
    has_mean = any(part.op == "E" for part in subterms(term))
    return len(shapes.keys(term)) > 1 and bool(points) and not has_mean


def odd_line_out(inquiry: Inquiry, bench: Bench) -> Finding | None:
    """In `A = B = C`, both steps fail and `A = C` holds. A `B` with other names may be a fact."""
    other = inquiry.neighbour(bench, 1)
    if other is None or other.op != "eq" or not inquiry.is_open(other.step.number):
        return None
    ends = (bench.sides[0], other.sides[1])
    keys = [shapes.keys(side) for side in (*ends, bench.sides[1])]
    if not keys[0] & keys[1] <= keys[2] <= keys[0] | keys[1] or bench.sides[1].size < _SMALLEST / 2:
        return None
    refuted = bench.is_refuted and other.is_refuted
    if not (refuted and bench.differ(bench.sides) and bench.agree(ends)) or _is_name(
        bench.sides[1]
    ):
        return None
    if not inquiry.holds_with(bench, 1, other.nodes[1]):
        return None
    evidence = "the lines before and after this one are proved equal, and it equals neither"
    return Finding(bench.step.number, evidence, 0.8, undone_by=other.step.number)


def _is_name(term: Term) -> bool:
    return term.op in shapes.ATOMS

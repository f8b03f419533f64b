"""What a notation or a reason takes for granted: `V` in a weighted norm, `f` "by convexity".

Each is a convention: a proof that needs one is conditional, and names it. Most are tried only for a
name of which the paper has said nothing, since the mistake may be to take just that for granted.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import permutations, product

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.steps import Step
from lemmacheck.syntax.latex.scope import bare_letter, letter_of
from lemmacheck.terms.declarations import Sort, declaration
from lemmacheck.terms.kinds import FIELD
from lemmacheck.terms.sorts import NUMBER, Sorts
from lemmacheck.terms.tree import (
    INFINITY,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    bind,
    call,
    conjunction,
    conjuncts,
    core_of,
    substitute,
    subterms,
    var,
)

_BY = r"\b(?:by|from|us(?:e[sd]?|ing)|due to|^|(?<=; ))\s*(?:the |its |their )?(?:\$\d+\$ ?-? ?)?"
_SINCE_INDEPENDENT = re.compile(r"\b(?:since|because|as)\b.*\bare (?:independent|i\.?i\.?d)\W*$")
# The words, the property, and the usual letters of its constant.
_PROPERTIES = (
    ("convexity", "convex", ()),
    ("concavity", "concave", ()),
    ("strong[ -]convexity", "strongly_convex", ("mu", "alpha", "lambda", "sigma", "m")),
    ("smoothness", "smooth", ("L", "beta", "M")),
)
# An iterate is chosen before the round that has its index.
_ITERATES = ("x", "w", "theta")
_OPTIMUM = re.compile(r"(?:[uwx]|theta)(?:_bf)?_star")
# With two indices, it is a block or an entry.
_COVARIANCE = re.compile(r"Sigma(?:_bf)?(?:_hat|_tilde|_bar)?(?:_[0-9a-zA-Z])?")
# The letters that count outcomes or arms, and not rounds.
_OUTCOMES = ("i", "j", "k", "a", "x", "y")


@dataclass(frozen=True)
class _Claim:
    step: Step
    term: Term
    sorts: Sorts
    # The names that stand for an entry of a sequence.
    entries: Mapping[str, Term]

    def parts(self, *ops: str) -> list[Term]:
        return [part for part in dict.fromkeys(subterms(self.term)) if part.op in ops]

    def members(self) -> dict[Term, Term]:
        """Its entries of sequences with one index, each as it is written out."""
        found = {part: self.entries.get(part.name, part) for part in subterms(self.term)}
        return {p: e for p, e in found.items() if e.op == "index" and len(e.args) == 2}

    def sort_of(self, member: Term) -> Sort:
        return self.sorts.get((member.args[0] if member.args else member).name, NUMBER)

    def gives_as_reason(self, words: str) -> bool:
        """What follows an "of" may be something other than we would take."""
        said = f"{self.step.reason.lower()}; {self.step.words}"
        return bool(re.search(rf"{_BY}{words}\b(?! of)", said)) and "without" not in said

    def is_blank(self, term: Term, may_be_defined: bool = False) -> bool:
        """Whether nothing but their sorts is said of its names, read or not."""
        stems = {self.entries.get(name, var(name)) for name in shapes.keys(term)}
        ours = {letter_of(shapes.key_of(stem)) for stem in stems}
        for fact in (offer.fact for offer in self.step.offers):
            if fact.term is None or (fact.kind == "definition" and not may_be_defined):
                told = fact.names
            elif fact.kind == "definition" or fact.term.op == "declare":
                continue
            else:
                told = shapes.keys(_subject(fact, core_of(fact.term)))
            if not ours.isdisjoint(map(letter_of, told)):
                return False
        return True


def _subject(fact: Fact, said: Term) -> Term:
    """Of a claim, only one that gives a mean or a property describes its names."""
    if fact.kind != "claim":
        return said
    first = said.args[0] if said.args else said
    if said.op not in RELATIONS:
        return first
    is_a_mean = first.op in ("E", "given") and first.args[0].op in shapes.ATOMS
    return first.args[0] if is_a_mean else TRUE


def _properties(claim: _Claim) -> Iterator[Term]:
    """Of the only function that the step has."""
    heads = {part.args[0] for part in claim.parts("apply") if len(part.args) == 2}
    heads = {head.args[0] if head.op == "grad" else head for head in heads}
    for words, op, letters in _PROPERTIES if len(heads) == 1 else ():
        constants = [var(name) for name in letters if name in claim.term.free]
        if claim.gives_as_reason(words) and len(constants) == bool(letters):
            yield from [call(op, *heads, *constants)] * all(map(claim.is_blank, heads))


def _independence(claim: _Claim) -> Iterator[Term]:
    """Of the only random sequence that the step has, or of its only two random names."""
    random = [n for n in sorted(claim.term.free) if claim.sorts.get(n, NUMBER).random]
    listed = [name for name in random if claim.sorts[name].sequence]
    is_said = claim.gives_as_reason("independence") or _SINCE_INDEPENDENT.search(claim.step.reason)
    if not is_said or not all(map(claim.is_blank, map(var, random))):
        return
    if len(listed) == 1:
        yield declaration(listed[0], replace(claim.sorts[listed[0]], independent=True))
    elif not listed and len(random) == 2:
        yield call("independent", *map(var, random))


def _filtration(claim: _Claim) -> Iterator[Term]:
    """A sequence of fields grows."""
    members = claim.members().items()
    fields = [pair for pair in members if claim.sort_of(pair[0]).kind == FIELD]
    said = {*claim.step.premises, *(fact.term for fact in claim.step.facts)}
    for (early, one), (late, other) in permutations(fields, 2):
        ours, theirs = one.args[1], other.args[1]
        (s, first), (t, second) = shapes.offset(ours), shapes.offset(theirs)
        orders = {call(op, ours, theirs) for op in ("le", "lt")}
        orders |= {call(op, theirs, ours) for op in ("ge", "gt")}
        if one.args[0] is other.args[0] and (first < second if s is t else bool(orders & said)):
            yield from [call("measurable", early, late)] * claim.is_blank(early, True)


def _adaptedness(claim: _Claim) -> Iterator[Term]:
    """A field knows the entries up to its own index, and a point with a star."""
    averaged = [mean.args[0] for mean in claim.parts("given", "E")]

    def is_beside(member: Term) -> bool:
        """What is averaged only by itself would have no need of a mean, were it known."""
        holding = (body for body in averaged if member in subterms(body))
        return any(body.free - member.free for body in holding)

    members = claim.members()
    for field in dict.fromkeys(mean.args[1] for mean in claim.parts("given")):
        if field not in members or claim.sort_of(field).kind != FIELD:
            continue
        now, shift = shapes.offset(members[field].args[1])
        for member, entry in members.items():
            then, lag = shapes.offset(entry.args[1])
            is_iterate = bare_letter(entry.args[0].name) in _ITERATES
            is_past = then is now and lag <= shift + is_iterate
            sort = claim.sort_of(member)
            if is_past and sort.random and claim.is_blank(member, is_iterate) and is_beside(member):
                yield call("measurable", member, field)
        stars = (var(name) for name in sorted(claim.term.free) if _OPTIMUM.fullmatch(name))
        yield from (call("measurable", star, field) for star in stars if claim.sort_of(star).random)


def _complements(claim: _Claim) -> Iterator[Term]:
    events = {event.args[0].name: event for event in claim.parts("occurs")}
    for name, event in events.items():
        if "_bar" in name and (plain := events.get(name.replace("_bar", "", 1))):
            yield call("iff", event, call("not", plain))


def _weights(claim: _Claim) -> Iterator[Term]:
    for weight in dict.fromkeys(norm.args[1] for norm in claim.parts("weighted_norm")):
        yield call("pd", weight.args[0] if weight.op == "inverse" else weight)


def _covariances(claim: _Claim) -> Iterator[Term]:
    """A Sigma is symmetric, unless the step transposes it, as that of a singular decomposition."""
    for name in sorted(claim.term.free):
        sort = claim.sorts.get(name, NUMBER)
        is_matrix = sort.kind.name == "matrix" and not sort.sequence
        if is_matrix and _COVARIANCE.fullmatch(name) and name not in _transposed(claim):
            yield call("symmetric", var(name))


def _transposed(claim: _Claim) -> set[str]:
    return {part.args[0].name for part in claim.parts("transpose")}


def _comparators(claim: _Claim) -> Iterator[Term]:
    """What a projection is compared with lies in its set."""
    for norm in claim.parts("norm"):
        terms = norm.args[0].args if norm.args[0].op == "add" else ()
        sides = [term.args[0] if term.op == "neg" else term for term in terms]
        for near, point in permutations(sides) if len(sides) == 2 else ():
            is_other = point.op in shapes.ATOMS and point not in subterms(near)
            if near.op == "projection" and is_other and claim.is_blank(point):
                yield call("projectable", near.args[1])
                yield call("member", point, near.args[1])


def _candidates(claim: _Claim) -> Iterator[Term]:
    """What stands in the place of the variable of an extremum lies in its set."""
    values = [part for part in claim.parts("apply") if part.free <= claim.term.free]
    for whole in claim.parts("sup", "inf"):
        name, over = var(whole.name), whole.args[1]
        inner = (p for p in subterms(whole.args[0]) if p.op == "apply" and name in p.args[1:])
        for general, value in product(inner if over.op == "var" else (), values):
            if general.args[0] is value.args[0] and len(general.args) == len(value.args):
                point = value.args[general.args.index(name)]
                if point.op in ("var", "index") and claim.is_blank(point):
                    yield call("member", point, over)


def _parts_of_sums(claim: _Claim) -> Iterator[Term]:
    """A sum is split within its range, and the set of some of its terms lies in that."""
    sums = claim.parts("sum", "sum_over")
    for one, other in permutations(sums, 2):
        if substitute(other.args[0], {other.name: var(one.name)}) is not one.args[0]:
            continue
        if one.op == other.op == "sum":
            (end, shift), (start, next_shift) = map(shapes.offset, (one.args[2], other.args[1]))
            if end is not None and end is start and next_shift == shift + 1:
                yield call("le", one.args[1], other.args[1])
                yield call("le", one.args[2], other.args[2])
        elif other.op == "sum" and one.args[1].op in ("var", "index"):
            yield call("subset", one.args[1], call("range", *other.args[1:]))


def _ordered_limits(claim: _Claim) -> Iterator[Term]:
    """A sum or an integral that starts at a name does not run backwards."""
    for whole in claim.parts("sum", "prod", "integral"):
        _, low, high = whole.args
        if low.free and high.free:
            yield call("lt" if whole.op == "integral" else "le", low, high)


def _probabilities(claim: _Claim) -> Iterator[Term]:
    """Where `p_i` is a factor of sums over i that all have one range, these add up to 1."""
    totals, ranges = [], set()
    for whole, binders in shapes.under_binders(claim.term):
        body = whole.args[0] if whole.op == "sum" and whole.name in _OUTCOMES else whole
        for factor in body.args if body is not whole and body.op == "mul" else ():
            is_entry = factor.op in ("index", "entry") and var(whole.name) in factor.args[1:]
            is_usual = is_entry and bare_letter(min(factor.args[0].free)) in ("p", "q", "pi")
            if is_usual and claim.is_blank(factor.args[0]):
                total = whole.with_args((factor, *whole.args[1:]))
                totals.append(_for_each(call("eq", total, 1), list(binders)))
                ranges.add(whole.args[1:])
    yield from totals if len(ranges) == 1 else ()


def _dimension(claim: _Claim) -> Iterator[Term]:
    """Beside two norms of one vector, or a trace or a determinant, a d is its dimension."""
    normed = Counter(norm.args[0] for norm in claim.parts("norm", "norm1", "norminf"))
    normed.update({whole.args[0]: 2 for whole in claim.parts("trace", "det")})
    for vector, count in normed.items():
        sizes = (claim.sorts.get(name, NUMBER).kind.all_sizes() for name in vector.free)
        if count > 1 and "d" in claim.term.free - vector.free and not any(map(any, sizes)):
            yield call("eq", call("dim", vector), var("d"))


def _tails(claim: _Claim) -> Iterator[Term]:
    """A variable is not negative if its tail is integrated from 0, or is set against its mean."""
    means = {mean.args[0] for mean in claim.parts("E") if mean.args[0].op in shapes.ATOMS}
    for chance in claim.parts("P"):
        event = chance.args[0]
        if event.op in ("ge", "gt") and event.args[0] in means and claim.is_blank(event.args[0]):
            yield call("ge", event.args[0], 0)
    for whole in claim.parts("integral"):
        events = (p.args[0] for p in subterms(whole.args[0]) if p.op == "P")
        for event in events if whole.args[1:] == (ZERO, INFINITY) else ():
            if event.op in ("ge", "gt") and event.args[1] is var(whole.name):
                yield from [call("ge", event.args[0], 0)] * claim.is_blank(event.args[0])


def _cases(claim: _Claim) -> Iterator[Term]:
    """A sum over the cases `N = k` has them all, unless the step asks how large N is."""
    orders = (event.args[0] for event in claim.parts("P") if event.args[0].op in shapes.ORDERS)
    compared = {side for order in orders for side in order.args}
    for part, binders in shapes.under_binders(claim.term):
        event = part.args[0] if part.op in ("ind", "P") else part
        if event is part or event.op != "eq" or not claim.is_blank(event.args[0], True):
            continue
        sums = (b for b in binders if b.op == "sum" and var(b.name) is event.args[1])
        for whole in () if event.args[0] in compared else sums:
            value, (low, high) = event.args[0], whole.args[1:]
            bounds = call("integer", value), call("ge", value, low), call("le", value, high)
            others = [binder for binder in binders if binder is not whole]
            yield from conjuncts(_for_each(conjunction(bounds), others))


def _factors(claim: _Claim) -> Iterator[Term]:
    """Those of a product or a high power of `1 - ...` are not negative."""
    for whole in claim.parts("prod", "pow"):
        factor = whole.args[0]
        is_long = bool(whole.args[-1].free)
        if is_long and factor.op == "add" and factor.args[0] is ONE and factor.args[-1].op == "neg":
            yield _for_each(call("gt" if whole.op == "pow" else "ge", factor, 0), [whole])


def _for_each(need: Term, binders: list[Term]) -> Term:
    for binder in reversed(binders):
        if binder.name in need.free and binder.op in ("sum", "prod"):
            need = bind("all", binder.name, need, *binder.args[1:])
    return need


_RULES: tuple[Callable[[_Claim], Iterator[Term]], ...] = (
    _properties,
    _independence,
    _filtration,
    _adaptedness,
    _complements,
    _weights,
    _covariances,
    _comparators,
    _candidates,
    _parts_of_sums,
    _ordered_limits,
    _probabilities,
    _dimension,
    _tails,
    _cases,
    _factors,
)


def presuppositions(
    step: Step, claim: Term, sorts: Sorts, entries: Mapping[str, Term]
) -> list[Term]:
    """`claim` is the step's with its sorts; `entries` has the names that stand for entries."""
    known = _Claim(step, claim, sorts, entries)
    found = dict.fromkeys(need for rule in _RULES for need in rule(known))
    return [need for need in found if need.free <= claim.free and need is not claim]

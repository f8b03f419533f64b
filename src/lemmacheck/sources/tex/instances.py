"""Takes a fact at the indices and values at which a step speaks of the same things."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from lemmacheck.kernel.operators.law import within
from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.conventions import weakened
from lemmacheck.sources.tex.facts import Offer
from lemmacheck.sources.tex.letters import COUNTS
from lemmacheck.syntax.latex.scope import GRADIENT, bare_letter
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.tree import (
    BINDERS,
    INFINITY,
    PROPOSITIONS,
    SCALAR_OPS,
    UNIVERSAL,
    Term,
    bind,
    call,
    conjunction,
    conjuncts,
    free_names,
    substitute,
    subterms,
    var,
)

_MOST_INSTANCES = 8
_MOST_TRIES = 100
_SMALL = 4
_NAMES = ("var", "index")
_DENSITY = re.compile(r"[pq](?:_given\d?)?(?:_of_\d)?")
_OVER_INTEGERS = ("sum", "prod", "maxof", "minof", "exists", "all")
_THROUGH = ("sum", "sum_over", "E", "given", "norm", "dot")
Values = dict[str, Term]


@dataclass(frozen=True, eq=False)
class Premise:
    """A hypothesis of one problem, and the fact that it comes from."""

    term: Term
    offer: Offer
    # Whether it was taken at other indices or values than those that the paper has.
    moved: bool = False
    # The names that must not be random for it to hold.
    fixed: frozenset[str] = frozenset()
    # The share of its atoms that the step has too.
    overlap: float = 1.0


class Targets:
    """The subterms that facts are matched against, each with the binders round it."""

    def __init__(self, *terms: Term) -> None:
        self.by_shape: dict[tuple[str, object], dict[tuple[Term, tuple[Term, ...]], None]] = {}
        self.parts = set(subterms(*terms))
        self.free = free_names(*terms)
        for term in terms:
            for part, binders in shapes.under_binders(term):
                if part.op == "apply" and part.args[0].name.startswith(GRADIENT):
                    # What is said of a function at some point may be wanted for its gradient there.
                    value = part.with_args(
                        [var(part.args[0].name[len(GRADIENT) :]), *part.args[1:]]
                    )
                    self.by_shape.setdefault(_shape(value), {})[value, binders] = None
                    self.parts.add(value)
                if part.args and part.op not in PROPOSITIONS:
                    self.by_shape.setdefault(_shape(part), {})[part, binders] = None

    def overlap(self, term: Term) -> float:
        """The share of a formula's quantities that are here too. A plain name counts for little."""
        weights = {part: 1 if part.op == "var" else 3 for part in self._quantities(term)}
        shared = sum(weight for part, weight in weights.items() if part in self.parts)
        return shared / sum(weights.values()) if weights else 0

    def _quantities(self, term: Term) -> Iterator[Term]:
        looked_into = term.op in _THROUGH and term not in self.parts
        if term.args and (looked_into or term.op in SCALAR_OPS or term.op in PROPOSITIONS):
            for arg in term.args[:1] if term.op in BINDERS else term.args:
                found = self._quantities(arg)
                bound = var(term.name) if term.op in BINDERS else None
                if term.op == "every":
                    # What holds of f at every point is about f.
                    found = (p.args[0] if p.op == "apply" and bound in p.args else p for p in found)
                yield from (part for part in found if part is not bound) if bound else found
        elif term.free or term.op in shapes.ATOMS:
            yield term

    def like(self, pattern: Term) -> Iterator[tuple[Term, tuple[Term, ...]]]:
        return iter(self.by_shape.get(_shape(pattern), ()))


def _shape(term: Term) -> tuple[str, object]:
    return term.op, term.args[0] if term.op == "index" else "" if term.op in BINDERS else term.value


def match(pattern: Term, term: Term, names: frozenset[str], values: Values) -> bool:
    """Fills `values` for the `names` in the pattern. `t + 1` matches any index but a small one."""
    if pattern.free.isdisjoint(names):
        return pattern is term
    if pattern.op == "var":
        return values.setdefault(pattern.name, term) is term
    if pattern.op in BINDERS and pattern.op == term.op and len(pattern.args) == len(term.args):
        if term.name in pattern.free:
            return False
        body = substitute(pattern.args[0], {pattern.name: var(term.name)})
        pairs = zip((body, *pattern.args[1:]), term.args, strict=True)
        found = all(match(*pair, names - {term.name}, values) for pair in pairs)
        return found and term.name not in free_names(*values.values())
    if pattern.op == term.op == "apply" and pattern.args[-1] is shapes.ANY_POINTS:
        term = term.with_args((term.args[0], shapes.arguments_of(term)))
    base, shift = shapes.offset(pattern)
    if shift and base is not None and base.op == "var":
        other, by = shapes.offset(term)
        within = other is not None or by - shift >= 1
        return within and match(base, shapes.shifted(other, by - shift), names, values)
    if (pattern.op, pattern.value, len(pattern.args)) != (term.op, term.value, len(term.args)):
        return False
    parts = list(zip(pattern.args, term.args, strict=True))
    if pattern.op == "apply" and _DENSITY.fullmatch(pattern.args[0].name):
        # The p of `p(x)` and that of `p(y)` are two densities.
        letters = (
            {bare_letter(shapes.key_of(a)) for a in pair if a.op in _NAMES} for pair in parts
        )
        if any(len(each - shapes.ANYWHERE) > 1 for each in letters):
            return False
    return all(match(*pair, names, values) for pair in parts)


@lru_cache(maxsize=2000)
def _triggers(body: Term, names: frozenset[str]) -> list[Term]:
    """The parts to match: the entries and function values, or else any with all the names."""
    parts = [t for t in subterms(body) if t.args and t.op not in PROPOSITIONS and t.free & names]
    parts = [part for part in parts if part.free <= body.free]
    applied = [part for part in parts if part.op in shapes.ATOMS]
    whole = [part for part in parts if part.free >= names and part not in applied]
    loose = names - free_names(*applied)
    small = [part for part in whole if part.size <= _SMALL and len(names) > 1]
    return sorted(applied + (whole if loose else small), key=lambda part: -part.size)


def _matches(
    triggers: Sequence[Term],
    names: frozenset[str],
    targets: Targets,
    values: Values,
    binders: tuple[Term, ...],
) -> Iterator[tuple[Values, tuple[Term, ...]]]:
    """Each way to give the names values. Those that no part gives a value stay themselves."""
    for place, trigger in enumerate(triggers):
        if (trigger.free & names) <= values.keys():
            continue
        for target, inside in targets.like(trigger):
            more = dict(values)
            longer, shorter = sorted((binders, inside), key=len, reverse=True)
            if longer[: len(shorter)] == shorter and match(trigger, target, names, more):
                yield from _matches(triggers[place + 1 :], names, targets, more, longer)
    if values:
        yield values, binders


def guards_of(offer: Offer, moved: frozenset[str]) -> list[Term]:
    """What must hold for a fact to be used, with the `moved` names at other values."""
    found = []
    for guard in offer.fact.guards:
        term = guard.term
        if term is None or term.op == "declare":
            continue
        if guard in offer.unmet or not moved.isdisjoint(term.free - guard.general):
            for name in sorted(guard.general & term.free):
                counts = name in shapes.index_names(term)
                term = bind("forall" if counts else "forall_real", name, term)
            found.append(term)
    return list(conjuncts(*found))


def instances(offer: Offer, targets: Targets) -> list[Premise]:
    """The instances of a fact that share most with the targets."""
    fact, body = offer.fact, offer.fact.term
    if body is None:
        return []
    names = fact.general & body.free - offer.at.keys()
    found: dict[Term, Premise] = {}
    triggers = _triggers(body, names) if names else ()
    ways = _matches(triggers, names, targets, {}, ())
    distinct = {(frozenset(v.items()), binders): v for v, binders in islice(ways, _MOST_TRIES)}
    loose = names - shapes.index_names(body)
    telling = (way for way in distinct if _is_telling(triggers, distinct[way], loose, targets))
    ranked = sorted(telling, key=lambda way: -_fit(triggers, distinct[way], targets))
    for values, binders in [
        ({}, ()),
        *((distinct[way], way[1]) for way in ranked[:_MOST_INSTANCES]),
    ]:
        if premise := _instance(offer, body, {**values, **offer.at}, binders, targets):
            found.setdefault(premise.term, premise)
    # Along a sum of the step, a fact is worth more than at any one index.
    along = [p for p in found.values() if p.term.op in UNIVERSAL and p.term is not body]
    if along:
        whole = (p for p in found.values() if p.overlap == 1 and p not in along)
        best = max(premise.overlap for premise in along)
        kept = [replace(p, overlap=max(best, 0.5)) for p in along if p.overlap == best]
        return [*kept, *whole][:_MOST_INSTANCES]
    best = max((premise.overlap for premise in found.values()), default=0)
    chosen = [p for p in found.values() if p.overlap >= best - 0.1 or p.overlap == 1]
    return sorted(chosen, key=lambda premise: -premise.overlap)[:_MOST_INSTANCES]


def _is_telling(
    triggers: Sequence[Term], values: Values, loose: frozenset[str], targets: Targets
) -> bool:
    """Any square matches `x^2`, which is no reason to take a long fact there; nor is x = y."""
    taken = [value for name, value in values.items() if name in loose]
    if len(set(taken)) < len(taken):
        return False
    large = [trigger for trigger in triggers if not trigger.scalar or trigger.size > _SMALL]
    if not large or loose.isdisjoint(values):
        return True
    pairs = ((trigger, part) for trigger in large for part, _ in targets.like(trigger))
    return any(match(*pair, frozenset(values), dict(values)) for pair in pairs)


def _fit(triggers: Sequence[Term], values: Values, targets: Targets) -> int:
    """How many of the smaller parts of a fact the targets have, at these values."""
    return sum(shapes.tidied(substitute(t, values)) in targets.parts for t in triggers[-6:])


def _instance(
    offer: Offer, body: Term, values: Mapping[str, Term], binders: Sequence[Term], targets: Targets
) -> Premise | None:
    indices = offer.fact.general and offer.fact.general & shapes.index_names(body)
    if not indices - values.keys() <= targets.free:
        return None
    used = free_names(*values.values())
    round_it: list[Term] = []
    for binder in reversed(binders):
        if binder.name in used:
            round_it.append(binder)
            used = used - {binder.name} | free_names(*binder.args[1:])
    bound = {binder.name for binder in round_it}
    moved = frozenset(n for n, value in values.items() if value is not var(n) or n in bound)
    guards = guards_of(offer, moved)
    if _swaps_labels(offer, values, bound):
        return None
    if not bound.isdisjoint(free_names(body, *guards) - values.keys()):
        return None
    term = shapes.tidied(substitute(body, values)) if moved else body
    overlap = targets.overlap(term)
    # An index before those of the step may be before the start of the sequence.
    if any(shapes.offset(value)[1] < 0 for value in values.values()) and not all(
        atom in targets.parts for atom in shapes.atoms(term) if atom.op == "index"
    ):
        return None
    needs = [shapes.tidied(substitute(guard, values)) for guard in guards]
    needs += [c for value in values.values() for c in conditions(value) if c.op != "integer"]
    if (last := offer.fact.last) is not None:
        listed = (values[name] for name in sorted(indices & values.keys()))
        needs += (need for index in listed for need in _within_the_list(index, last, round_it))
    if any(shapes.compared(need) is False for need in needs):
        return None
    needs = [need for need in needs if not is_met(need, round_it)]
    term = call("implies", conjunction(needs), term) if needs else term
    for binder in round_it:
        if (wider := _for_all(binder, term)) is None:
            return None
        term = wider
    under = shapes.averaged(body)
    if any(shapes.is_drawn(name, values[name], bound) for name in moved & under):
        # What holds of each mean does not hold at an index that is itself random.
        return None
    fixed = free_names(*(values[name] for name in moved & under)) - bound
    fixed |= under - moved & frozenset[str]().union(*(guard.numbers for guard in offer.unmet))
    return Premise(term, offer, bool(moved), fixed, overlap)


def _within_the_list(index: Term, last: Term, binders: Sequence[Term]) -> Iterator[Term]:
    """A counter is taken to stay within `x_1, ..., x_n`. Another count, or 0, is not."""
    own = (b for b in binders if b.op in _OVER_INTEGERS and b.name in index.free)
    low, high = next(
        ([substitute(index, {b.name: e}) for e in b.args[1:]] for b in own), [index] * 2
    )
    if shapes.compared(call("ge", low, 1)) is False:
        yield call("ge", index, 1)
    base = shapes.offset(high)[0]
    if shapes.compared(call("le", high, last)) is False or (base and base.name in (*COUNTS, "p")):
        yield call("le", index, last)


def _swaps_labels(offer: Offer, values: Mapping[str, Term], bound: Collection[str]) -> bool:
    """Where nothing gives them a range, s and t may be a source and a target, and no indices."""
    sides = (side for guard in offer.fact.guards if guard.term for side in guard.term.args)
    ranged = {side.name for side in sides if side.op == "var"}
    pairs = ((name, other) for name, other in ("st", "ts") if values.get(name) is var(other))
    return any(name not in ranged and other not in bound for name, other in pairs)


def is_met(need: Term, binders: Sequence[Term]) -> bool:
    """Whether a guard holds plainly, all along the ranges of some binders."""
    for binder in binders:
        if binder.name not in need.free:
            continue
        if binder.op == "integral" and need.op in ("lt", "gt"):
            # Its ends do not count.
            need = weakened(need)
        if binder.op not in _OVER_INTEGERS and (binder.op != "integral" or need.op == "integer"):
            return need.op == "member" and need.args == (var(binder.name), *binder.args[1:])
        if need.op == "integer":
            return shapes.offset(need.args[0])[0] is var(binder.name)
        if need.op not in shapes.ORDERS:
            return False
        sides = [shapes.offset(side)[0] is var(binder.name) for side in need.args]
        if sides.count(True) != 1 or binder.name in need.args[sides.index(False)].free:
            return False
        rises = sides[0] == (need.op in ("ge", "gt"))
        if binder.op == "integral" and not _runs_forwards(binder):
            return False
        need = substitute(need, {binder.name: binder.args[1 if rises else 2]})
    return shapes.compared(need) is True


def _runs_forwards(integral: Term) -> bool:
    _, low, high = integral.args
    return high is INFINITY or low is -INFINITY or shapes.compared(call("le", low, high)) is True


def _for_all(binder: Term, body: Term) -> Term | None:
    if binder.op in _OVER_INTEGERS:
        return bind("all", binder.name, body, *binder.args[1:])
    if binder.op in ("forall", "forall_real"):
        return binder.with_args([body])
    if binder.op == "integral":
        inside = within(binder, var(binder.name))
        return bind("forall_real", binder.name, call("implies", inside, body))
    if binder.op == "series":
        begun = call("ge", var(binder.name), binder.args[1])
        return bind("forall", binder.name, call("implies", begun, body))
    over_set = len(binder.args) == 2 and binder.op != "limit"
    return bind("every", binder.name, body, binder.args[1]) if over_set else None

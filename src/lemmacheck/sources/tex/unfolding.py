"""Puts the right side of a definition in the place of what it defines."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lemmacheck.kernel.asymptotics.orders import has_orders
from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.facts import Fact, Offer
from lemmacheck.sources.tex.instances import Values, guards_of, is_met, match
from lemmacheck.syntax.latex.scope import AVERAGES, names_outside
from lemmacheck.terms.tree import (
    BINDERS,
    Term,
    bind,
    free_names,
    fresh_name,
    rewrite,
    substitute,
    subterms,
    var,
)

_ROUNDS = 6
_LARGEST = 3000


def defines(fact: Fact) -> bool:
    """Whether it is an equation that can be used from left to right."""
    if fact.term is None or fact.term.op != "eq":
        return False
    head, body = fact.term.args
    unbound = fact.general & body.free - head.free
    # Two values that are each O(1) need not be equal.
    return shapes.can_define(head, body) and not has_orders(body) and not unbound


class Unfolding:
    """`used` has the definitions that were applied, and `bodies` what they put in."""

    def __init__(self, rules: Iterable[Offer], known: Iterable[Term] = ()) -> None:
        self.rules: dict[str, list[Offer]] = {}
        for rule in rules:
            assert rule.fact.term is not None
            self.rules.setdefault(shapes.key_of(rule.fact.term.args[0]), []).append(rule)
        self.known = set(known)
        self.used: dict[Fact, None] = {}
        self.bodies: dict[Term, Fact] = {}
        self.moved: set[Fact] = set()
        self._replaced: set[Term] = set()
        # The ranges of free indices that a definition was made for, and that nothing gives.
        self.presumed: dict[Term, None] = {}

    def apply(self, terms: Sequence[Term]) -> list[Term]:
        """A recursion is followed one step, where the first term has both of its ends."""
        current = list(terms)
        done: set[Term] = set()
        present: set[Term] = set()
        for _ in range(_ROUNDS):
            present.update(shapes.atoms(current[0]))
            changed = [self._once(term, present, done) for term in current]
            if changed == current or max(term.size for term in changed) > _LARGEST:
                break
            left = set(shapes.atoms(*current)) - self._replaced
            done.update(filter(self._is_recursive, left))
            current = changed
        return current

    def _is_recursive(self, atom: Term) -> bool:
        """Whether its definition leads back to its own name, perhaps through others."""
        key = shapes.key_of(atom)
        reached, waiting = set[str](), [key]
        while waiting:
            for rule in self.rules.get(waiting.pop(), ()):
                waiting += shapes.keys(_sides(rule)[1]) - reached
                reached |= shapes.keys(_sides(rule)[1])
        return key in reached

    def _leads_back(self, atom: Term, value: Term, present: set[Term]) -> bool:
        """`g_t = grad f(x_t)` does not where `x_t` is there already, or no other iterate is."""
        brought = set(filter(self._is_recursive, shapes.atoms(value))) - present
        others = any(other is not atom and self._is_recursive(other) for other in present)
        return bool(brought) and others and not _is_latest(atom, present)

    def _once(self, term: Term, present: set[Term], done: set[Term]) -> Term:
        rules = [rule for key in sorted(shapes.keys(term)) for rule in self.rules.get(key, ())]
        taken = frozenset[str]().union(*(free_names(*_sides(r)) - r.fact.general for r in rules))

        def visit(node: Term, binders: tuple[Term, ...], averaged: bool) -> Term:
            if node.op in shapes.ATOMS and node not in done:
                key = shapes.key_of(node)
                is_bound = any(binder.name == key for binder in binders)
                for rule in () if is_bound else self.rules.get(key, ()):
                    if (value := self._value(rule, node, binders, present, averaged)) is not None:
                        return value
            inner = (*binders, node) if node.op in BINDERS else binders
            averaged |= node.op in AVERAGES
            return node.with_args(
                visit(arg, binders if place else inner, averaged)
                for place, arg in enumerate(node.args)
            )

        if not rules:
            return term
        renamed = _clear_of(term, taken)
        unfolded = visit(renamed, (), False)
        return term if unfolded is renamed else unfolded

    def _value(
        self, rule: Offer, atom: Term, binders: tuple[Term, ...], present: set[Term], averaged: bool
    ) -> Term | None:
        head, body = _sides(rule)
        values: Values = {}
        bound = {binder.name for binder in binders}
        fits = match(head, atom, rule.fact.general, values)
        if not fits or _captures(rule, values, bound, averaged):
            return None
        value = shapes.tidied(substitute(body, values))
        key = shapes.key_of(head)
        earlier = [part for part in shapes.atoms(value) if shapes.key_of(part) == key]
        if earlier and (atom not in present or present.isdisjoint(earlier)):
            return None
        if not earlier and self._is_recursive(atom) and self._leads_back(atom, value, present):
            return None
        moved = frozenset(n for n, v in values.items() if v is not var(n) or n in bound)
        needs = (shapes.tidied(substitute(guard, values)) for guard in guards_of(rule, moved))
        # What is known of x is not of the x of an integral.
        unknown = (n for n in needs if n not in self.known or not bound.isdisjoint(n.free))
        unmet = [need for need in unknown if not is_met(need, binders[::-1])]
        ranges = atom.op != "var" and all(
            shapes.compared(need) is None
            and need.free.isdisjoint(bound)
            and not need.free.isdisjoint(shapes.index_names(atom))
            and need.op in (*shapes.ORDERS, "integer", "member")
            for need in unmet
        )
        if unmet and not ranges:
            return None
        self.presumed.update(dict.fromkeys(need for need in unmet if need.op != "integer"))
        self.used[rule.fact] = None
        self._replaced.add(atom)
        self.moved.update([rule.fact] * bool(moved))
        if value.free.isdisjoint(bound):
            self.bodies[value] = rule.fact
        return value


def _captures(rule: Offer, values: Values, bound: set[str], averaged: bool) -> bool:
    """With `g(c) = E[(X - c)^2]`, `g(X)` is not 0: a random argument stays outside that mean."""
    head, body = _sides(rule)
    if body.scalar:
        return False
    indices = shapes.index_names(head)
    for mean in (part for part in subterms(body) if part.op in AVERAGES):
        for name in values.keys() & mean.free:
            value = values[name]
            names = shapes.keys(value) & names_outside(value, AVERAGES) - bound
            if name in indices:
                is_random = shapes.is_drawn(name, value, bound)
            elif names & (mean.free - rule.fact.general):
                return True
            else:
                is_random = averaged and bool(names)
            # A subscript or a condition says what is held fixed.
            if is_random and mean.op != "given":
                return True
    return False


def _is_latest(atom: Term, present: set[Term]) -> bool:
    """Whether it is an entry like `y_{t+1}` beside `x_t`, or one with no counter."""
    counter, place = shapes.offset(atom.args[-1]) if atom.op == "index" else (None, 0)
    others = (shapes.offset(other.args[-1]) for other in present if other.op == "index")
    return counter is None or any(base is counter and at < place for base, at in others)


def _sides(rule: Offer) -> tuple[Term, ...]:
    return rule.fact.term.args if rule.fact.term else ()


def _clear_of(term: Term, names: frozenset[str]) -> Term:
    """With no binder of one of the names, so that nothing that is put in can be captured."""

    def renamed(node: Term) -> Term:
        if node.op not in BINDERS or node.name not in names:
            return node
        name = fresh_name(node.name, names | free_names(*subterms(node)))
        body = substitute(node.args[0], {node.name: var(name)})
        return bind(node.op, name, body, *node.args[1:])

    return term if term.scalar else rewrite(term, renamed)


def without_abbreviations(offer: Offer) -> Offer | None:
    """Away from its place, a fact must not lean on names that were defined only there.

    None if it was said under a condition that could not be read.
    """
    fact = offer.fact
    if fact.term is None or any(guard.term is None for guard in offer.unmet):
        return None
    rules = [guard for guard in offer.unmet if guard.abbreviates and defines(guard)]
    if not rules:
        return offer
    others = [guard for guard in fact.guards if guard not in rules and guard.term is not None]
    terms = [guard.term for guard in others if guard.term is not None]
    term, *terms = Unfolding(map(Offer, rules)).apply([fact.term, *terms])
    if any(not rule.names.isdisjoint(shapes.keys(t)) for rule in rules for t in (term, *terms)):
        return offer
    guards = {guard: replace(guard, term=t) for guard, t in zip(others, terms, strict=True)}
    unmet = tuple(guards[guard] for guard in offer.unmet if guard in guards)
    return replace(offer, fact=replace(fact, term=term, guards=(*guards.values(),)), unmet=unmet)

"""For which values of its names a fact holds, and under which guards."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.blocks import Blocks, Span
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.prose.notation import RUNNING
from lemmacheck.sources.tex.saying import Saying
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import ONE, TRUE, ZERO, Term, call, substitute, subterms, var

_POINT = re.compile(r"(?:[uvwxyz]|theta)(?:_bf)?(?:_prime)?")
COUNTER = re.compile(r"(?:[ijklst]|ell)(?:_prime)?")
# In the place of a witness's serial: each fact has another.
ANEW = -1


class Reach:
    def __init__(self, blocks: Blocks) -> None:
        self.blocks, self.ledger = blocks, blocks.ledger
        self.unread_ranges: set[Fact] = set()
        self._fresh = count(ANEW - 1, -1)

    def claimed(self, fact: Fact, pointwise: frozenset[str] = frozenset()) -> Fact:
        """With the indices that it holds for all values of, and with its guards."""
        assert fact.term is not None
        general = fact.general & fact.term.free | self.counters(fact.term) | self._points(fact.term)
        if self.blocks.top.is_statement and self._is_closed(fact):
            general |= fact.term.free
        general -= pointwise | (dict(fact.witnesses).keys() - fact.general)
        narrowed = fact.term.free - self.in_known_ranges(fact.term.free)
        general = frozenset(n for n in self.in_known_ranges(general) if not self._is_described(n))
        witnesses = self.witnesses(fact, fact.witnesses)
        fact = replace(fact, kind="claim", general=general, narrowed=narrowed)
        guards = self.guards(fact, fact.guards, ())
        background = tuple(other for other in self.blocks.background() if other not in guards)
        return replace(fact, guards=guards, background=background, witnesses=witnesses)

    def witnesses(self, fact: Fact, said: Iterable[tuple[str, int]]) -> frozenset[tuple[str, int]]:
        """Of those that are `said` to exist, its own; and its constants, if those may change."""
        unusual = self.ledger.scope().unusual
        is_sign = fact.term is not None and shapes.bound_on(fact.term) is not None
        known = dict(said) | {key: ANEW for key in fact.keys if RUNNING + key in unusual}
        own = () if is_sign else sorted(known.keys() & fact.keys)
        return frozenset((k, next(self._fresh) if known[k] == ANEW else known[k]) for k in own)

    def in_known_ranges(self, names: Iterable[str]) -> frozenset[str]:
        """What is said "for all large n" is taken at no other n, which might not be large."""
        return frozenset(n for n in names if self.unread_ranges.isdisjoint(self.ledger.about(n)))

    def counters(self, term: Term) -> frozenset[str]:
        """A fact about `x_t` is usually meant for every t, but not that it is 0."""
        is_zero = term.op == "eq" and term.args[1] is ZERO and term.args[0].op in ("index", "apply")
        if is_zero or self.blocks.top.is_inductive:
            return frozenset()
        names = (name for name in shapes.index_names(term) if COUNTER.fullmatch(name))
        usual = (name for name in names if not _only_looks_back(term, var(name)))
        return frozenset(name for name in usual if not self.is_particular(name))

    def _points(self, term: Term) -> frozenset[str]:
        """What is said of `f(x)` and `f(y)` is meant for all points, if neither has a meaning."""
        values = (part for part in subterms(term) if part.op == "apply")
        names = {arg.name for value in values for arg in value.args[1:] if arg.op == "var"}
        names = {name for name in names & term.free if _POINT.fullmatch(name)}
        homes, paper = self.blocks.homes, self.blocks.open[0]
        told = (fact for name in names for fact in self.ledger.about(name))
        here = (f for f in told if f.kind == "definition" or homes.get(f) is not paper)
        plain = all(f.term is not None and f.term.op in ("true", "declare") for f in here)
        return frozenset(names if plain and len(names) > 1 else ())

    def is_particular(self, name: str) -> bool:
        return any(f.kind == "definition" and name in f.names for f in self.ledger.about(name))

    def _is_described(self, name: str) -> bool:
        """What a proof shows of a state i that it has called recurrent is not of every state."""
        unread = (f for f in self.ledger.about(name) if f.term is None and f.names == {name})
        return self.blocks.in_proof and any(map(self._is_local, unread))

    def _is_local(self, fact: Fact) -> bool:
        home = self.blocks.homes.get(fact)
        return home is not None and home in (self.blocks.top, self.blocks.top.statement)

    def _is_closed(self, fact: Fact) -> bool:
        """Whether a statement introduces every name of its claim, which then holds for all."""
        own = self.blocks.hypotheses()
        told = fact.general.union(*(f.keys for f in own if f.term is not None))
        outside = (f for key in fact.keys for f in self.ledger.about(key))
        plain = all(f in own and f.term is not None and f.kind == "hypothesis" for f in outside)
        return plain and fact.keys <= told and fact.term is not None and fact.term.scalar

    def ranges_beside(self, fact: Fact, saying: Saying) -> Iterator[Fact]:
        """What its sentence, its case or its loop says of the names that it holds for all of."""
        spans = self.blocks.top.facts
        for name in sorted(fact.general) if saying.origin == "prose" else ():
            for other in self.ledger.about(name):
                is_near = self.ledger.serials[other] >= saying.start
                is_near = is_near or other in spans[Span.SENTENCE] or other in spans[Span.CASE]
                if is_near and other.term and shapes.limits_a_name(other.term, [name]):
                    yield other
        others = (other for key in sorted(fact.names) for other in self.ledger.about(key))
        starts = (other for other in others if other.origin == saying.origin == "prose")
        yield from filter(None, (apart_from(fact, start) for start in starts))

    def guards(self, fact: Fact, given: Iterable[Fact], hidden: Sequence[Fact]) -> tuple[Fact, ...]:
        assert fact.term is not None
        names = fact.keys | fact.term.free
        given = list(given)
        guards = [*given, *self.ledger.definitions(names - fact.names - fact.general)]
        if fact.kind == "definition":
            # An update holds of a sequence however that is made, as by a later line.
            guards = [guard for guard in guards if guard in given or not _is_update(guard)]
        near = [
            f for key in sorted(names) for f in self.ledger.about(key) if f.kind == "hypothesis"
        ]
        if fact.kind == "claim":
            guards += [*self.blocks.supposed, *self.blocks.hypotheses()]
            guards += [f for f in near if f not in self.blocks.lasting and self._bears(f, names)]
            guards += self.ledger.definitions({k for f in guards for k in f.keys})
            # "Since i is in S" is no less a limit for being claimed.
            recalled = (f for f in self.blocks.top.recent if f.term and self.ledger.holds(f))
            guards += [f for f in recalled if shapes.limits_a_name(f.term or TRUE, fact.general)]
        for other in near if fact.general else ():
            free = other.term.free - other.general if other.term else frozenset()
            # Where i is not k, nothing that is said of i is said of k.
            limits = fact.kind == "claim" or (other.term is not None and other.term.op == "ne")
            guards += [other] * (limits and not fact.general.isdisjoint(free))
        kept = (f for f in guards if f not in hidden and (f.term is not None or f.supposed))
        return tuple(dict.fromkeys(f for f in kept if f.term is not TRUE or f.numbers))

    def _bears(self, hypothesis: Fact, names: frozenset[str]) -> bool:
        """The range `k <= n` of a quantifier is no condition of a claim without k."""
        if hypothesis not in self.blocks.top.facts[Span.SENTENCE]:
            return True
        others = sorted(hypothesis.keys - names)
        return not any(name in f.arbitrary for name in others for f in self.ledger.about(name))


def apart_from(rule: Fact, start: Fact) -> Fact | None:
    """Beside `a_1 = 1`, the t of `a_t = 2/t` is not 1; nor is the x of `f(x)` 0 beside `f(0)`."""
    if not (rule.term and start.term and rule.kind == start.kind == "definition"):
        return None
    (head, body), (single, value) = rule.term.args, start.term.args
    if not len(head.args) == len(single.args) == 2 or head.args[0] is not single.args[0]:
        return None
    name, place = head.args[1], single.args[1]
    if name.op != "var" or name.name not in rule.general or place.free:
        return None
    there = substitute(body, {name.name: place})
    if there is value or (rational(value) is not None and rational(there) == rational(value)):
        return None
    is_first = head.op == "index" and place in (ZERO, ONE)
    return Fact(call("gt" if is_first else "ne", name, place), start.place)


def _only_looks_back(term: Term, counter: Term) -> bool:
    """What held for every l would not be said of `x_{l-1}` alone."""
    places = (index for part in subterms(term) if part.op == "index" for index in part.args[1:])
    shifts = [shift for base, shift in map(shapes.offset, places) if base is counter]
    return bool(shifts) and max(shifts) < 0


def _is_update(fact: Fact) -> bool:
    return fact.term is not None and fact.term.op == "eq" and shapes.is_update(fact.term)

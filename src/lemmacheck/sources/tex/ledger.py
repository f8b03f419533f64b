"""The facts that are in force at a point of a paper, filed by the names that they speak of."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.facts import Fact, Offer
from lemmacheck.syntax.latex.scope import Scope
from lemmacheck.terms.declarations import Sort, Sorts, declared_sorts, sort_declared
from lemmacheck.terms.kinds import REAL, Kind
from lemmacheck.terms.tree import Term

# The facts that are looked at for each name, and in all: these keep reading linear.
_FOR_A_NAME = 24
_MOST_CLAIMS = 16
_MOST_OTHERS = 60
_REACH = 4


class Ledger:
    """A fact is in force from `add` until `retire`, except while a later one hides it."""

    def __init__(self) -> None:
        self.settings = Scope(document=True)
        self.serials: dict[Fact, int] = {}
        # The hypotheses with these serials were made after the statement that is being proved.
        self.unseen = range(0)
        self._live: dict[Fact, tuple[Fact, ...]] = {}
        # What each fact hid when it was first said.
        self.hid: dict[Fact, tuple[Fact, ...]] = {}
        self._hidden: Counter[Fact] = Counter()
        self._filed: dict[tuple[str, bool], dict[Fact, None]] = defaultdict(dict)
        self._numbers: Counter[str] = Counter()
        self._unusual: Counter[str] = Counter()
        # The names that are defined, by the form of the left side.
        self._defined = {op: Counter[str]() for op in ("apply", "var", "index")}
        self._declarations: dict[Fact, None] = {}
        self._scopes: dict[bool, Scope] = {}
        self._families: Sorts | None = None

    def add(self, fact: Fact, hiding: Iterable[Fact] = ()) -> None:
        if fact in self._live:
            return
        self.serials.setdefault(fact, len(self.serials))
        self._live[fact] = hidden = tuple(hiding)
        self.hid.setdefault(fact, hidden)
        for other in hidden:
            if self.holds(other):
                self._file(other, -1)
            self._hidden[other] += 1
        if self.holds(fact):
            self._file(fact, 1)

    def retire(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            if self.holds(fact):
                self._file(fact, -1)
            for other in self._live.pop(fact, ()):
                self._hidden[other] -= 1
                if self.holds(other):
                    self._file(other, 1)

    def since(self, serial: int) -> list[Fact]:
        """The facts from a serial on, newest first, whether or not they still hold."""
        return list(islice(reversed(self.serials), len(self.serials) - serial))

    def holds(self, fact: Fact) -> bool:
        return fact in self._live and not self._hidden[fact]

    def is_hidden(self, fact: Fact) -> bool:
        return bool(self._hidden[fact])

    def _file(self, fact: Fact, change: int) -> None:
        drawers = [self._filed[key, fact.kind == "claim"] for key in fact.keys]
        declares = fact.is_declaration
        for drawer in [*drawers, self._declarations] if declares else drawers:
            if change > 0:
                drawer[fact] = None
            else:
                del drawer[fact]
        for name in fact.numbers:
            self._numbers[name] += change
            if not self._numbers[name]:
                del self._numbers[name]
        self._unusual.update(dict.fromkeys(fact.unusual, change))
        head = fact.term.args[0] if fact.kind == "definition" and fact.term else None
        if head is not None and head.op in self._defined:
            self._defined[head.op].update(dict.fromkeys(fact.names, change))
        if declares:
            self._families = None
        if declares or fact.numbers or fact.unusual or head is not None:
            self._scopes.clear()

    def configure(self, settings: Scope) -> None:
        self.settings = settings
        self._scopes.clear()

    def scope(self, prose: bool = True) -> Scope:
        """What the parser may take for granted. Without `prose`, only the comments give sorts."""
        if prose not in self._scopes:
            sorts = self._sorts("prose", sequences=False) if prose else {}
            sorts |= self._sorts("annotated")
            numbers = frozenset(self._numbers).difference(sorts)
            applied = frozenset(+self._defined["apply"]).difference(numbers)
            valued = frozenset((*+self._defined["var"], *+self._defined["index"]))
            iterates = frozenset(key for key in valued if "_step[" in key)
            self._scopes[prose] = replace(
                self.settings,
                sorts=sorts,
                numbers=numbers,
                applied=applied,
                valued=valued,
                iterates=iterates,
                unusual=frozenset(+self._unusual),
            )
        return self._scopes[prose]

    def families(self) -> Sorts:
        """The sorts that the prose gives to sequences. Their letters may be plain names too."""
        if self._families is None:
            self._families = self._sorts("prose", sequences=True)
        return self._families

    def _sorts(self, origin: str, sequences: bool | None = None) -> dict[str, Sort]:
        facts = sorted(self._declarations, key=self.serials.__getitem__)
        said = (f.term for f in facts if f.term is not None and f.origin == origin)
        terms = [t for t in said if sequences in (None, sort_declared(t).sequence)]
        return declared_sorts(_latest(terms) if origin == "prose" else terms)

    def about(self, key: str, claims: bool = False) -> list[Fact]:
        """The latest facts that speak of a name, newest first."""
        drawer = self._filed.get((key, claims), {})
        found = islice(reversed(drawer), _FOR_A_NAME)
        return [f for f in found if f.kind == "definition" or self.serials[f] not in self.unseen]

    def definitions(self, names: Iterable[str]) -> list[Fact]:
        """Those of some names, and of the names in those."""
        found: dict[Fact, None] = {}
        waiting = sorted(names)
        while waiting and len(found) < _FOR_A_NAME:
            key = waiting.pop()
            for fact in self.about(key):
                if fact.kind == "definition" and key in fact.names and fact not in found:
                    found[fact] = None
                    waiting += sorted(fact.keys)
        return list(found)

    def offer(self, fact: Fact) -> Offer:
        return Offer(fact, tuple(guard for guard in fact.guards if not self._is_met(guard)))

    def _is_met(self, guard: Fact) -> bool:
        """A definition may have given way to the same one, said again."""
        if self.holds(guard) or guard.kind != "definition" or guard.term is None:
            return self.holds(guard)
        again = (f for key in guard.names for f in self.about(key) if f.term is guard.term)
        return any(f.general >= guard.general and set(f.guards) <= set(guard.guards) for f in again)

    def near(
        self,
        terms: Iterable[Term],
    ) -> list[Fact]:
        """The facts that speak of some terms, or of the names in such facts; newest first."""
        wave = set[str]().union(*(shapes.keys(term) | term.free for term in terms))
        seen, claims, others = set(wave), dict[Fact, None](), dict[Fact, None]()
        for distance in range(_REACH):
            fresh = {f for key in wave for f in self.about(key) if f not in others}
            found = self._newest(fresh)[: max(_MOST_OTHERS - len(others), 0)]
            others.update(dict.fromkeys(found))
            if distance < 2:
                said = {f for key in wave for f in self.about(key, True) if f not in claims}
                latest = self._newest(said)[: _MOST_CLAIMS >> 2 * distance]
                claims.update(dict.fromkeys(latest))
                found += latest
            lapsed = (g for f in found for g in f.guards if g.supposed and not self.holds(g))
            wave = set[str]().union(*(fact.keys for fact in (*found, *lapsed))) - seen
            seen |= wave
        return self._newest([*claims, *others])

    def commented(self, terms: Sequence[Term]) -> list[Fact]:
        """All the comments that bear on some terms, however many: a refutation must meet them."""
        found: dict[Fact, None] = {}
        wave, keys, atoms = list(terms), set[str](), set[Term]()
        while wave:
            keys.update(*(shapes.keys(term) | term.free for term in wave))
            atoms.update(shapes.atoms(*wave))
            varying = {shapes.key_of(atom) for atom in atoms if not shapes.is_constant_entry(atom)}
            fresh = {
                fact: fact.term
                for key in keys
                for fact in self._filed.get((key, False), ())
                if fact.origin == "annotated" and fact not in found
                if key in varying or not fact.constants or not atoms.isdisjoint(fact.constants)
            }
            found |= dict.fromkeys(fresh)
            wave = [term for term in fresh.values() if term is not None]
        return self._newest(found)

    def comments(self) -> list[Fact]:
        return [fact for fact in self._live if fact.origin == "annotated" and self.holds(fact)]

    def _newest(self, facts: Iterable[Fact]) -> list[Fact]:
        return sorted(facts, key=self.serials.__getitem__, reverse=True)


def _latest(declarations: Sequence[Term]) -> list[Term]:
    """Without those that a later one of the same name contradicts."""
    kept: dict[str, list[Term]] = defaultdict(list)
    for new in declarations:
        name, kind = new.args[0].name, sort_declared(new).kind
        kept[name] = [*(t for t in kept[name] if _may_agree(sort_declared(t).kind, kind)), new]
    return [term for terms in kept.values() for term in terms]


def _may_agree(old: Kind, new: Kind) -> bool:
    sizes = zip(old.all_sizes(), new.all_sizes(), strict=False)
    is_resized = any(one and other and one is not other for one, other in sizes)
    return REAL in (old, new) or (old.name == new.name and not is_resized)

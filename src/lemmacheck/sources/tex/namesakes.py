"""Tells a name that was found or chosen from another thing that has since been given its letter."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from lemmacheck.sources.tex.blocks import Block, Blocks
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.letters import is_constant
from lemmacheck.sources.tex.steps import Step

_ANY_ONE = re.compile(r"(?:an?|any) (?!.*(?:[#@]|lemma|theorem|proposition|above))")
_POINT = re.compile("[u-zU-Z](?:_bf)?")


@dataclass(frozen=True)
class Namesakes:
    """The names of one step that it has brought in for itself."""

    blocks: Blocks
    # Those that the step itself takes over all their values.
    ranging: frozenset[str]
    # The fact that has last brought in each.
    introduced: Mapping[str, Fact]
    # The statements and proofs that the step stands in, and the names that are theirs.
    homes: tuple[Block, ...]
    own: frozenset[str]
    # Those that such a statement only speaks of.
    spoken_of: frozenset[str]

    def exclude(self, fact: Fact, is_cited: bool) -> bool:
        """Whether the fact is of a witness that is not the step's thing of that name."""
        home, serials = self.blocks.homes.get(fact), self.blocks.ledger.serials
        names = dict(fact.witnesses).keys() - fact.general
        if home is not None and home.kind == "proof" and home not in self.homes:
            described = (f.names for f in home.hypotheses or () if f.term is None and f.words)
            names |= fact.keys & frozenset[str]().union(*described) - fact.general
        if not names or fact.origin != "prose":
            return False
        if is_cited and home is not None and home.is_statement:
            # What a statement supposes to exist may be anything that meets its hypotheses.
            supposed = (f for f in (fact, *fact.guards) if f not in home.withheld)
            names -= {n for f in supposed if f.kind != "claim" for n, _ in f.witnesses}
        taken = set(self.ranging)
        others = {n: f for n, f in self.introduced.items() if f.place != fact.place}
        taken.update(n for n, f in others.items() if serials[f] > serials.get(fact, len(serials)))
        if home not in self.homes:
            # A parameter that the set-up chooses is the one that its theorems speak of.
            loose = (n for n in self.spoken_of if fact.kind == "claim" or _POINT.fullmatch(n))
            taken.update(self.own, () if is_cited else loose)
        return not taken.isdisjoint(names)


def _brings_in(fact: Fact, name: str) -> bool:
    if fact.witnesses or fact.origin != "prose":
        return False
    is_told = fact.kind == "definition" if fact.term else bool(_ANY_ONE.match(fact.words))
    return name in fact.arbitrary or (is_told and name in fact.names)


def namesakes(blocks: Blocks, step: Step, ranging: Collection[str]) -> Namesakes:
    ledger, names = blocks.ledger, step.keys | step.statement.free
    homes = (*blocks.open[1:], *blocks.being_proved())
    introduced, own = dict[str, Fact](), set[str]()
    for name in names:
        told = ledger.about(name)
        last = next((fact for fact in told if _brings_in(fact, name)), None)
        # "Let C > 0 be the constant of Lemma 2" brings in nothing new.
        described = (f for f in told if f.words and f.names == {name} and f is not last)
        if last is not None and not any(f.place == last.place for f in described):
            introduced[name] = last
            own.update([name] * (blocks.homes.get(last) in homes))
    stated = [block for block in homes if block.is_statement]
    claims = [claim for block in stated for claim in block.claims]
    own.update(*(claim.general for claim in claims))
    found = {name for block in homes for name in block.witnesses}
    spoken_of = set(names if step.role == "statement" else ()).union(*(c.keys for c in claims))
    loose = frozenset(name for name in spoken_of if not is_constant(name) and "_star" not in name)
    return Namesakes(blocks, frozenset(ranging), introduced, homes, frozenset(own - found), loose)

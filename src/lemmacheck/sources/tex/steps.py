"""One relation of a paper, with all that may be used to show it."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.facts import Fact, Offer
from lemmacheck.sources.tex.files import Place
from lemmacheck.sources.tex.formulas import Reading, read_links
from lemmacheck.sources.tex.layout import Link
from lemmacheck.sources.tex.letters import looks_random
from lemmacheck.syntax.latex.scope import (
    AVERAGES,
    Findings,
    Scope,
    bare_letter,
    letter_of,
    names_outside,
)
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.terms.declarations import Sort, Sorts, sort_declared
from lemmacheck.terms.tree import TRUE, Term, call, conjunction, conjuncts

Role: TypeAlias = Literal["step", "statement", "definition", "assumption"]
# In lines.
_FRESH = 20


@dataclass(frozen=True, eq=False)
class Step:
    """If there is no claim to decide, `skipped` says why. Its terms are in the form of a fact's."""

    # Its index among the steps of the paper, and the position of its relation.
    number: int
    position: int
    place: Place
    role: Role = "step"
    skipped: str = ""
    source: str = ""
    reason: str = ""

    link: Link | None = None
    # The links and the tokens of the display or the inline formula that it stands in.
    links: Sequence[Link] = ()
    tokens: Sequence[Token] = ()
    inline: bool = False
    environment: str = "$"
    # The numbers of the steps of its chain, in order, also over several displays.
    chain: tuple[int, ...] = ()

    claim: Term = TRUE
    # From the display itself, as `for x > 0` or before an arrow.
    premises: tuple[Term, ...] = ()
    # The claim under its other readings, each with its notes.
    others: tuple[tuple[Term, tuple[str, ...]], ...] = ()
    notes: tuple[str, ...] = ()
    scope: Scope = field(default_factory=Scope)
    # The scope without the sorts that the prose gives.
    bare_scope: Scope | None = None
    # The sorts that the prose gives to sequences, by their letters.
    families: Sorts = field(default_factory=dict)
    findings: Findings = field(default_factory=Findings)

    # Newest first. It holds what could not be read too, as facts without a term.
    offers: tuple[Offer, ...] = ()
    # Whether the author says that it holds, and does not only want it, or speak of it.
    asserted: bool = True
    on_event: bool = False
    # Whether comments declare its context, so that a counterexample refutes it.
    declared: bool = False
    # Why a counterexample may not be of what the author means.
    reservation: str = ""
    # What a `cite` comment takes it from, and the reason of an `ignore` comment.
    cited: str = ""
    ignored: str | None = None
    # The words of its sentence, in lower case, with `$0$` and `#0#` for formulas and references.
    words: str = ""
    # Of a statement: the numbers of the steps of its proof. Of those: the statement's.
    proof: tuple[int, ...] = ()
    proves: tuple[int, ...] = ()

    @property
    def has_claim(self) -> bool:
        return self.claim is not TRUE

    @property
    def statement(self) -> Term:
        premise = conjunction(self.premises)
        return call("implies", premise, self.claim) if self.premises else self.claim

    @property
    def has_absolute_constants(self) -> bool:
        return any(word in self.words for word in ("absolute", "universal", "numerical"))

    @property
    def keys(self) -> frozenset[str]:
        return shapes.keys(self.statement)

    @property
    def facts(self) -> list[Fact]:
        return [offer.fact for offer in self.offers if offer.fact.term is not None]

    @property
    def unread(self) -> dict[str, Place]:
        """Its names of which something was said that could not be read, and where."""
        facts = (offer.fact for offer in self.offers if offer.fact.term is None)
        names = self.keys | self.statement.free
        return {name: fact.place for fact in facts for name in sorted(fact.names & names)}

    @cached_property
    def origins(self) -> dict[Term, frozenset[str]]:
        """What the prose has defined, with the names that it is made from, also through others."""
        said = (f.term for f in self.facts if f.origin == "prose" and _determines(f))
        sides = [term.args for term in said if term and term.args[0].op in ("var", "index")]
        found = {h: frozenset(names_outside(body, AVERAGES) - h.free) for h, body in sides}
        plain = {head.name: names for head, names in found.items() if head.op == "var"}
        return {h: names.union(*(plain.get(n, ()) for n in names)) for h, names in found.items()}

    @cached_property
    def random(self) -> frozenset[str]:
        """The names that the prose calls random, or makes from one that looks so."""
        made = (
            head.name
            for head, names in self.origins.items()
            if head.op == "var" and any(map(looks_random, names))
        )
        return frozenset(made).union(*(offer.fact.random for offer in self.offers))

    @property
    def arbitrary(self) -> frozenset[str]:
        """Its names that were introduced as standing for any value."""
        return frozenset[str]().union(*(offer.fact.arbitrary for offer in self.offers)) & self.keys

    def reading(self, reading: Reading) -> "Step":
        if reading.claim is None:
            return replace(self, claim=TRUE, premises=(), others=(), skipped=reading.skipped)
        claim, *others = (
            shapes.indexed(term, self.findings) for term in (reading.claim, *reading.others)
        )
        premises = [shapes.indexed(term, self.findings) for term in reading.conditions]
        scope = self.scope.knowing(term for term in premises if term.op == "declare")
        if claim.op == "implies" and not others:
            premises, claim = [*premises, claim.args[0]], claim.args[1]
        whole = reading.complete and not (self.link and self.link.qualified)
        return replace(
            self,
            skipped="" if claim is not TRUE else "it says nothing that can be checked",
            claim=claim,
            premises=tuple(term for term in conjuncts(*premises) if term.op != "declare"),
            others=tuple(zip(others, reading.other_notes, strict=True)),
            notes=reading.notes,
            scope=scope,
            reservation=self.reservation
            if whole
            else "the display has a condition that was not read",
        )

    def without_sorts(self, letters: Container[str] | None = None) -> "Step | None":
        """Read again without the prose's sorts, since a name may change its kind without a word.

        What has just been called a matrix stays one, of any size, as does a vector named with it.
        With `letters`, only those lose their sorts.
        """
        bare = self.bare_scope
        if bare is None or self.link is None:
            return None
        told = self._sorts_told()
        lines = [fact.place.line for fact in told.values() if self._is_a_fresh_matrix(fact)]
        fresh = [
            name
            for name, fact in told.items()
            if _kind_told(fact) in ("matrix", "vector")
            and fact.place.file == self.place.file
            and any(line <= fact.place.line for line in lines)
        ]
        sorts, families = _unsized(self.scope.sorts, fresh), _unsized(self.families, fresh)
        if letters is not None:
            sorts, families = (_but(old, letters) for old in (self.scope.sorts, self.families))
            fresh = [name for name in told if bare_letter(name) not in letters]
        sorts.update(bare.sorts)
        if sorts == self.scope.sorts and families == self.families:
            return None
        scope = replace(bare, sorts=sorts, numbers=bare.numbers.difference(sorts))
        step = replace(self, scope=scope, bare_scope=None, families=families).edited(self.link)
        notes = (
            f"what line {fact.place.line} makes of {name} is set aside"
            for name, fact in sorted(told.items())
            if name not in fresh
        )
        return replace(step, notes=(*step.notes, *notes))

    def _sorts_told(self) -> dict[str, Fact]:
        """The latest sentence that gives each of its names a sort."""
        names, found = set(map(letter_of, self.keys)), dict[str, Fact]()
        for fact in self.facts:
            if fact.term and fact.term.op == "declare" and fact.origin == "prose":
                found.setdefault(fact.term.args[0].name, fact)
        return {name: fact for name, fact in found.items() if name in names}

    def _is_a_fresh_matrix(self, fact: Fact) -> bool:
        return fact.place.is_near(self.place, _FRESH) and _kind_told(fact) == "matrix"

    def edited(self, link: Link) -> "Step":
        """The same step in the same context, with another link in the place of its own."""
        findings = Findings()
        links = [link if other is self.link else other for other in self.links]
        readings, scope = read_links(links, self.scope, findings)
        place = next(index for index, other in enumerate(links) if other is link)
        step = replace(self, link=link, links=links, scope=scope, findings=findings)
        return step.reading(readings[place])


def _determines(fact: Fact) -> bool:
    is_member = fact.term is not None and fact.term.op == "member"
    is_best = is_member and fact.term and fact.term.args[1].op in ("argmin", "argmax")
    return fact.kind == "definition" or bool(is_best)


def _kind_told(fact: Fact) -> str:
    return sort_declared(fact.term).kind.name if fact.term else ""


def _but(sorts: Sorts, letters: Container[str]) -> dict[str, Sort]:
    return {name: sort for name, sort in sorts.items() if bare_letter(name) not in letters}


def _unsized(sorts: Sorts, names: Iterable[str]) -> dict[str, Sort]:
    kept = {name: sorts[name] for name in names if name in sorts}
    return {name: sort.with_kind(sort.kind.resized(lambda _: None)) for name, sort in kept.items()}

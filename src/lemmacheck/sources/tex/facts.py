"""One thing that a paper says, with its place and its origin."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from lemmacheck.sources.tex import relatives, shapes
from lemmacheck.sources.tex.files import Place
from lemmacheck.syntax.latex.scope import Findings
from lemmacheck.syntax.printer import show
from lemmacheck.terms.declarations import sort_declared
from lemmacheck.terms.tree import Term

Origin: TypeAlias = Literal["annotated", "prose"]
Kind: TypeAlias = Literal["hypothesis", "definition", "claim"]


@dataclass(frozen=True, eq=False)
class Fact:
    """Without a `term`, something was said of the `names` that could not be read.

    The term is as the parser gave it, with no sorts, and with every subscript an index.
    """

    term: Term | None
    place: Place
    origin: Origin = "prose"
    kind: Kind = "hypothesis"
    findings: Findings = field(default_factory=Findings)
    names: frozenset[str] = frozenset()
    # The names that it holds for all values of, within its guards.
    general: frozenset[str] = frozenset()
    # The hypotheses and definitions under which it was said.
    guards: tuple["Fact", ...] = ()
    # If it is said of `x_1, ..., x_n`: n.
    last: Term | None = None
    # The numbers of the steps that claim it. Several make a chain, of which it is the two ends.
    steps: tuple[int, ...] = ()
    # The names that it shows to be plain numbers, and those that it introduces as arbitrary.
    numbers: frozenset[str] = frozenset()
    arbitrary: frozenset[str] = frozenset()
    # The names that it is claimed of only in a range that was not read: "for large n".
    narrowed: frozenset[str] = frozenset()
    # The names that it says are random, where it does not say of what kind.
    random: frozenset[str] = frozenset()
    # The notation that it gives another meaning, as a `Scope` has it.
    unusual: frozenset[str] = frozenset()
    # Whether it makes its names complex, operators or the like, of which we know no laws.
    not_real: bool = False
    # Whether it makes them groups or the like, so that their members are not real.
    of_other_laws: bool = False
    # Whether it is only supposed, as a case is, so that all that follows depends on it.
    supposed: bool = False
    # Whether it holds only on some event, so that no expectation of it can be taken.
    on_event: bool = False
    # Of a fact without a term: the words that describe its names.
    words: str = ""
    # Of a claim: the hypotheses in words of its statement, and what its section assumes.
    background: tuple["Fact", ...] = ()
    # The names that stand for a value of its own, each with the serial that tells which one.
    witnesses: frozenset[tuple[str, int]] = frozenset()
    # Of a definition: whether its name is a mere abbreviation, of which nothing was said before.
    abbreviates: bool = False

    def __post_init__(self) -> None:
        if self.general and self.term is not None:
            tied = relatives.tied(self.term) | relatives.concealed(self.term, self.findings)
            object.__setattr__(self, "general", self.general - tied)

    @cached_property
    def keys(self) -> frozenset[str]:
        if self.term is None:
            return self.names
        if self.term.op == "declare":
            name = self.term.args[0].name
            listed = sort_declared(self.term).sequence
            return frozenset((f"{name}[]", f"{name}[,]") if listed else (name,))
        fixed = shapes.index_names(self.term) - self.general if self.kind == "hypothesis" else ()
        return shapes.keys(self.term).union(self.names, fixed)

    @cached_property
    def constants(self) -> frozenset[Term]:
        """If it speaks only of entries such as `c_1`: those."""
        found = frozenset(shapes.atoms(self.term)) if self.term else frozenset[Term]()
        return found if all(map(shapes.is_constant_entry, found)) else frozenset()

    def redefines(self, old: "Fact") -> bool:
        """`x_1 = 0` and `x_{t+1} = ...` define different entries."""
        if not self.kind == old.kind == "definition" or self.names.isdisjoint(old.names):
            return False
        if self.term is None or old.term is None or self.term.args[0] is old.term.args[0]:
            return True
        heads = (self.term.args[0], old.term.args[0])
        places = (map(shapes.offset, head.args) for head in heads)
        ours, theirs = ([(base is None, shift) for base, shift in each] for each in places)
        return bool(self.general and old.general) and ours == theirs

    @property
    def is_declaration(self) -> bool:
        return self.term is not None and self.term.op == "declare"

    @property
    def read(self) -> str:
        return "" if self.term is None else shown(self.term)


@dataclass(frozen=True)
class Offer:
    """A fact as one step may use it."""

    fact: Fact
    # The guards that are no longer in force, and so must be shown.
    unmet: tuple[Fact, ...] = ()
    # The label by which the step refers to it, and whether a `use` comment does so.
    label: str = ""
    by_comment: bool = False
    # The values at which the text says to take it.
    at: Mapping[str, Term] = field(default_factory=dict, hash=False)
    # Whether it is one of the last things said before the step.
    recent: bool = False
    # What its use takes for granted, since the text leaves open whether that holds here.
    granted: tuple[Fact, ...] = ()


def ends_of(chain: Sequence[Fact | None]) -> Fact | None:
    """What the last links of a chain say of its two ends, as far back as they go one way."""
    links: list[Fact] = []
    op, sides = "eq", list[Term]()
    for fact in reversed(chain):
        if fact is None or fact.term is None or fact.term.op not in ("eq", *shapes.ORDERS):
            break
        sign, (left, right) = fact.term.op, fact.term.args
        if (sides and right is not sides[0]) or ("eq" not in (op, sign) and op[0] != sign[0]):
            break
        op = sign if op == "eq" or sign in ("lt", "gt") else op
        sides = [left, sides[1] if sides else right]
        links.insert(0, fact)
    if len(links) < 2:
        return None
    return Fact(
        Term(op, sides),
        links[-1].place,
        kind="claim",
        findings=merged(*(fact.findings for fact in links)),
        general=frozenset[str]().union(*(fact.general for fact in links)),
        guards=tuple(dict.fromkeys(guard for fact in links for guard in fact.guards)),
        steps=tuple(number for fact in links for number in fact.steps),
        on_event=any(fact.on_event for fact in links),
        background=links[-1].background,
        witnesses=links[-1].witnesses or links[0].witnesses,
    )


def shown(term: Term) -> str:
    """In plain syntax, without the marks of provisional names."""
    return show(term).replace("[]", "").replace("[,]", "").replace("[,,]", "")


def merged(*findings: Findings) -> Findings:
    whole = Findings()
    for part in findings:
        for name, value in vars(part).items():
            mine = getattr(whole, name)
            if isinstance(mine, dict | set):
                mine.update(value)
    return whole

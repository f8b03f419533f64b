"""How a formula is said: where, for how long, and under which quantifiers."""

from dataclasses import dataclass

from lemmacheck.sources.tex.blocks import Span
from lemmacheck.sources.tex.facts import Fact, Origin
from lemmacheck.sources.tex.files import Place
from lemmacheck.terms.tree import Term


@dataclass(frozen=True)
class Saying:
    place: Place
    span: Span = Span.BLOCK
    origin: Origin = "prose"
    # Whether an equation defines its left side, and whether a range is of a new name.
    defining: bool = False
    introducing: bool = False
    supposed: bool = False
    on_event: bool = False
    # The names that are quantified, and the ranges and conditions that are said with it.
    general: frozenset[str] = frozenset()
    ranged: frozenset[str] = frozenset()
    # The names that it is said of only one value at a time.
    pointwise: frozenset[str] = frozenset()
    guards: tuple[Fact, ...] = ()
    # The index at which the list that it is said of ends.
    last: Term | None = None
    # The facts with a lower serial were said in earlier sentences.
    start: int = 0
    # Whether it is said in the paper's set-up, or of all that follows.
    lasting: bool = False
    # Whether it is said by the way, so that elsewhere a value or a bound ends with its section.
    incidental: bool = False
    # The names that are only said to exist, as a `Fact` has them.
    witnesses: frozenset[tuple[str, int]] = frozenset()

"""The ranges of bound names that stay symbolic, and how they are cut.

Unfolding under such a name raises Cut when it meets a comparison that the name's span does not
settle. The binder then cuts the span at that point and unfolds each part again.
"""

from dataclasses import dataclass

from lemmacheck.kernel.models.folding import fold
from lemmacheck.terms.tree import ONE, TWO, ZERO, Term


@dataclass(frozen=True)
class Span:
    """Never empty. The ends of an integer span belong to it, those of a real one do not."""

    name: str
    integer: bool
    low: Term | None = None
    high: Term | None = None

    def parts(self, point: Term) -> "list[Span | Term]":
        """The span below one of its points, the point, and the span above; a side may be empty."""
        step = ONE if self.integer else ZERO
        below = Span(self.name, self.integer, self.low, fold("add", point, fold("neg", step)))
        return [below, point, Span(self.name, self.integer, fold("add", point, step), self.high)]

    def member(self) -> Term:
        if self.low is None:
            return ZERO if self.high is None else fold("add", self.high, -ONE)
        if self.high is None or self.integer:
            return self.low if self.integer else fold("add", self.low, ONE)
        return fold("div", fold("add", self.low, self.high), TWO)

    def hypotheses(self) -> list[Term]:
        name, order = Term("var", (), self.name), "le" if self.integer else "lt"
        pairs = [(self.low, name), (name, self.high)]
        bounds = [Term(order, (a, b)) for a, b in pairs if a is not None and b is not None]
        return [Term("integer", (name,)), *bounds] if self.integer else bounds


class Cut(Exception):
    """Asks the binder of `name` to cut its span at `point`, which lies in it."""

    def __init__(self, name: str, point: Term) -> None:
        super().__init__(name, point)
        self.name = name
        self.point = point

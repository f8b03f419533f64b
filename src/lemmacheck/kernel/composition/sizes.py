"""Keeps a step from saying anything of sizes in passing.

A problem is read with the sizes that its formulas force. So a step that adds two vectors would
prove that they have one size, and one that puts a vector in `space(k)` that k is a count.
"""

from dataclasses import replace
from functools import cached_property

from lemmacheck.kernel.composition.facts import Facts
from lemmacheck.kernel.composition.premises import in_words
from lemmacheck.kernel.composition.sequent import Sequent, is_count
from lemmacheck.kernel.proof import require
from lemmacheck.syntax.printer import show
from lemmacheck.terms.inference import sizes_in
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sizes import goes_beyond, sized
from lemmacheck.terms.sorts import declared_sorts
from lemmacheck.terms.tree import TRUE, Term


class SizeGuard:
    def __init__(self, sequent: Sequent) -> None:
        self.sequent = sequent

    @cached_property
    def _stated(self) -> Problem:
        return sized(self.sequent.problem)

    def check(self, before: Facts, after: Facts, brought_in: frozenset[str]) -> None:
        """Raises RejectedError, or SortError."""
        # Only a size that is not stated can carry a tie from one fact to the next.
        loose = any(None in sort.kind.all_sizes() for sort in after.sorts.values())
        new = [fact for fact in after.facts if fact not in before.facts]
        sizing = (fact.op == "declare" or sizes_in(fact) for fact in new)
        if not any(map(goes_beyond, after.facts) if loose else sizing):
            return
        facts = [f for f in after.facts if loose or f.op == "declare" or f in new]
        given = tuple(map(in_words, facts))
        own = self.sequent.problem
        whole = sized(replace(own, assume=own.assume + given) if loose else Problem(given, TRUE))
        sizes = (size for h in whole.assume if h.op == "declare" for size in h.args[1:])
        for size in dict.fromkeys(s for s in sizes if s.free & (after.names - brought_in)):
            for count in (c for c in is_count(size) if c not in self._stated.assume):
                shown = count in before.facts or before.outside_events().knows(count)
                require(shown, f"a size needs {show(count)}; show that first")
        if loose:
            stated, found = self._pattern(self._stated), self._pattern(whole)
            # Vectors that are no more than that lie in one space.
            kept = found == stated if stated else not any(isinstance(s, Term) for s in found)
            require(kept, "this step ties sizes together; state them")

    def _pattern(self, problem: Problem) -> list[Term | int]:
        """The sizes of the sequent's names: as stated, or by where they first occur."""
        sorts, sequent = declared_sorts(problem.assume), self.sequent
        sizes = [size for name in sequent.sorts for size in sorts[name].kind.all_sizes() if size]
        free = (size.free - sequent.names for size in sizes)
        unnamed = [any(name.startswith("dim") for name in names) for names in free]
        return [sizes.index(s) if hidden else s for s, hidden in zip(sizes, unnamed, strict=True)]

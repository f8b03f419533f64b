"""Gathers the facts that a step may use, at the point of the paper where it stands."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.blocks import Blocks
from lemmacheck.sources.tex.doubts import doubted
from lemmacheck.sources.tex.facts import Fact, Offer
from lemmacheck.sources.tex.namesakes import Namesakes
from lemmacheck.sources.tex.outdating import picks
from lemmacheck.sources.tex.prose.names import quantified
from lemmacheck.sources.tex.prose.reasons import labels_in
from lemmacheck.sources.tex.steps import Step
from lemmacheck.terms.tree import TRUE, Term

# Of the facts with one label, and of the labels that a proof has referred to before.
_LATEST = 4
# In steps: how long a claim of the running text is offered without being cited.
_REMEMBERED = 40


@dataclass(frozen=True)
class Pending:
    """What a step refers to, which can be looked up only at the end of the paper."""

    # Each with whether a `use` comment names it.
    labels: dict[str, bool]
    # Those of its own sentence, and the values at which it takes them.
    nearest: frozenset[str] = frozenset()
    at: Mapping[str, Term] | None = None
    # Those of what it is a part of.
    barred: frozenset[str] = frozenset()
    # What it stands under, as a claim has that, and the labels of the assumptions named for it.
    background: tuple[Fact, ...] = ()
    assumptions: frozenset[str] = frozenset()
    namesakes: Namesakes | None = None
    # What it cites of an earlier part of its exercise.
    aside: frozenset[Fact] = frozenset()


class Offering:
    def __init__(self, blocks: Blocks) -> None:
        self.blocks, self.ledger = blocks, blocks.ledger
        self.labelled: dict[str, list[Fact]] = defaultdict(list)
        self.pending: dict[int, Pending] = {}

    def refer(
        self, step: Step, labels: Sequence[str], at: Mapping[str, Term], others: Namesakes
    ) -> None:
        block = self.blocks.top
        nearest = (*labels_in(step.link.reason if step.link else ""), *labels)
        earlier = list(block.cited)[-_LATEST:] if block.kind else []
        named = dict.fromkeys((*nearest, *earlier), False) | dict.fromkeys(block.uses, True)
        own = {name for each in self.blocks.open for name in (*each.labels, *each.about)}
        own.update(step.link.labels if step.link else ())
        cited = (fact for label in named for fact in self.labelled.get(label, ()))
        aside = frozenset(f for f in cited if f in self.blocks.aside and f.kind == "claim")
        under = self.blocks.background(), self._named_assumptions(), others, aside
        self.pending[step.number] = Pending(named, frozenset(nearest), at, frozenset(own), *under)

    def offers(
        self, step: Step, labels: Sequence[str], barred: Collection[int], others: Namesakes
    ) -> list[Offer]:
        """Without the claims of the `barred` steps, and without what is being proved."""
        block = self.blocks.top
        named = (*labels_in(step.reason), *labels, *block.uses)
        cited = [fact for label in named for fact in self.labelled.get(label, [])[-_LATEST:]]
        terms = [step.statement, *(f.term for c in cited for f in (c, *c.guards) if f.term)]
        ahead = any(label not in self.labelled for label in block.uses)
        comments = dict.fromkeys(self.ledger.comments() if ahead else self.ledger.commented(terms))
        near = (fact for fact in self.ledger.near(terms) if not _is_idle_comment(fact, comments))
        stated = (each for each in self.blocks.being_proved() if each.is_statement)
        goals = {fact.term for each in stated if each is not block for fact in each.claims}
        ranging = quantified(step.tokens) | _between_bounds(step.premises)
        chosen = self._chosen(step)
        offers = [
            replace(
                self.ledger.offer(fact),
                recent=fact in block.recent,
                granted=doubted(self.blocks, fact, step),
            )
            for fact in dict.fromkeys((*near, *comments))
            if not any(number in barred for number in fact.steps) and self._applies(fact)
            if not _gives_a_value(fact, ranging) and not _narrows(fact, step)
            if not self._is_forgotten(fact, step) and not _is_of_one(fact, chosen)
            if not others.exclude(fact, is_cited=False)
            if fact.kind != "claim" or fact.term not in goals or self.blocks.homes[fact] is block
        ]
        offers = _without_rivals(offers)
        if block.is_statement and step.role in ("statement", "step"):
            self.blocks.note_claim([offer.fact for offer in reversed(offers)])
        return offers

    def _is_forgotten(self, fact: Fact, step: Step) -> bool:
        """Pages after the running text has claimed something, its letters mean other things."""
        is_loose = self.blocks.homes.get(fact) is self.blocks.open[0] and fact.origin == "prose"
        is_far = step.number - max(fact.steps, default=step.number) > _REMEMBERED
        return is_loose and is_far

    def _chosen(self, step: Step) -> dict[Fact, frozenset[str]]:
        """What picks out one value of a name that the display takes over all its values."""
        names, found = quantified(step.tokens), {}
        for fact in filter(self.ledger.holds, self.blocks.top.own if names else ()):
            # `s(x) = 1` is of one x, where `y = x^2` is of any.
            head = fact.term.args[0] if fact.term and fact.kind == "definition" else TRUE
            named = (fact.names if fact.kind == "definition" else frozenset()) | head.free
            named = fact.keys if picks(self.blocks, fact) else named - fact.general
            if named & names and fact.origin == "prose" and fact.term not in step.premises:
                found[fact] = named & names
        return found

    def _applies(self, fact: Fact) -> bool:
        """Where a statement names its assumptions, the paper's others are not in force."""
        home = self.blocks.homes.get(fact)
        if home is None or home.kind != "assumption" or fact.kind != "hypothesis":
            return True
        named = [self.blocks.assumptions[name] for name in self._named_assumptions()]
        return not named or home in named

    def _named_assumptions(self) -> frozenset[str]:
        cited = (label for block in self.blocks.open if block.kind for label in block.cited)
        return frozenset(cited).intersection(self.blocks.assumptions)


def _without_rivals(offers: Sequence[Offer]) -> list[Offer]:
    """A doubtful value of `E[X]` gives way to a later one: together they would prove too much."""
    sides, kept = set[Term](), []
    for offer in offers:
        term = offer.fact.term
        side = term.args[0] if term is not None and term.op == "eq" else None
        if side not in sides or offer.fact not in offer.granted:
            kept.append(offer)
        sides.update([side] if side is not None else ())
    return kept


def _is_of_one(fact: Fact, chosen: Mapping[Fact, frozenset[str]]) -> bool:
    free = fact.term.free if fact.term and fact.origin == "prose" else frozenset[str]()
    return any(
        names & free and (names & free - fact.general or choice in fact.guards)
        for choice, names in chosen.items()
    )


def _between_bounds(premises: Sequence[Term]) -> set[str]:
    bounds = [bound for bound in map(shapes.bound_on, premises) if bound]
    above, below = ({name.name for name, op, _ in bounds if op[0] == way} for way in "gl")
    return above & below


def _gives_a_value(fact: Fact, names: Collection[str]) -> bool:
    """A name that a display lets range has lost the value that the prose gave it."""
    head = fact.term.args[0] if fact.term and fact.term.op == "eq" else None
    return fact.origin == "prose" and head is not None and head.op == "var" and head.name in names


def _narrows(fact: Fact, step: Step) -> bool:
    """Whether it bounds a name that the display takes over all reals, or bounds on that side."""
    if fact.origin != "prose" or fact.term is None or not (step.findings.real or step.premises):
        return False
    ranging, bound = quantified(step.tokens), shapes.bound_on(fact.term)
    if bound is not None and bound[0].name in step.findings.real & ranging:
        return True
    own = {side for premise in step.premises for side in _sides_bounded(premise)}
    shared = own.intersection(_sides_bounded(fact.term)) if fact.kind == "hypothesis" else ()
    return any(name in ranging - fact.general for name, _ in shared)


def _sides_bounded(relation: Term) -> list[tuple[str, bool]]:
    """Each name that is a whole side of an inequality, and whether it is the smaller one."""
    sides = enumerate(relation.args if relation.op in shapes.ORDERS else ())
    return [(side.name, (relation.op[0] == "l") != at) for at, side in sides if side.op == "var"]


def _is_idle_comment(fact: Fact, bearing: Collection[Fact]) -> bool:
    """It is of `c_7`, and the step of `c_2`."""
    assumed = fact.origin == "annotated" and fact.kind != "claim"
    return assumed and bool(fact.constants) and fact not in bearing

"""Reads each relation of a display as a claim with its hypotheses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from lemmacheck.sources.tex.context import Context
from lemmacheck.sources.tex.files import Place
from lemmacheck.sources.tex.layout import Link
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.generality import General, declarations, generalise, indices, limits
from lemmacheck.syntax.latex.nodes import Nodes, spelled
from lemmacheck.syntax.latex.scope import AVERAGES, OPAQUE, Findings, labels, names_outside
from lemmacheck.syntax.latex.survey import read_together
from lemmacheck.syntax.printer import show
from lemmacheck.terms.definedness import provided
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sorts import NUMBER, Sort, SortError, Sorts, check_sorts, is_random
from lemmacheck.terms.tree import (
    PROPOSITIONS,
    TRUE,
    Term,
    call,
    conjunction,
    conjuncts,
    free_names,
    subterms,
    var,
)

_MAX_SIZE = 50_000
_COUNTING_OPS = ("var", "num", "add", "mul", "neg")


@dataclass(frozen=True)
class Step:
    """If there is no `claim`, or there is nothing to check, `skipped` says why."""

    place: Place
    skipped: str = ""
    claim: Term = TRUE
    # From the comments; and from the display itself, as `for x > 0` or before an arrow.
    given: tuple[Term, ...] = ()
    premises: tuple[Term, ...] = ()
    sorts: Sorts | None = None
    # The names that are random only because nothing says that they are not.
    doubtful: frozenset[str] = frozenset()
    # What keeps a side from counting as read, though it stands as an opaque quantity.
    unread: str = ""
    declared: bool = False
    # Why a counterexample may not be of what the author means, though there is context.
    reservation: str = ""
    has_matrices: bool = False
    # Whether it has `:=`, or equates a name, of which nothing else is said, with a formula.
    defines: bool = False
    uses: tuple[str, ...] = ()
    cited: str = ""
    source: str = ""
    reason: str = ""
    labels: tuple[str, ...] = ()

    @property
    def read(self) -> str:
        return "" if self.sorts is None else show(self.statement)

    @property
    def statement(self) -> Term:
        return (
            call("implies", conjunction(self.premises), self.claim) if self.premises else self.claim
        )

    @property
    def fact(self) -> Term:
        """The statement as a hypothesis: a premise must hold almost surely, not at one outcome."""
        sorts = self.sorts or {}
        premises = [call("surely", p) if is_random(p, sorts) else p for p in self.premises]
        return provided(premises, self.claim)

    def carries_over_to(self, later: "Step") -> bool:
        """A comment between the two may have changed what the names mean."""
        if self.sorts is None or later.sorts is None or not set(self.given) <= set(later.given):
            return False
        same = all(self.sorts.get(name) == later.sorts.get(name) for name in self.statement.free)
        return same

    @property
    def integers(self) -> tuple[Term, ...]:
        """Writing a name as an index or as a limit of a sum says that it is an integer."""
        terms = [*self.given, *self.premises, self.claim]
        counting = [*limits(terms), *indices(terms)]
        whole = [t for t in counting if all(part.op in _COUNTING_OPS for part in subterms(t))]
        return tuple(
            call("integer", var(n)) for n in sorted(free_names(*whole) & free_names(*terms))
        )

    def problem(self, more: Iterable[Term] = (), numbers: frozenset[str] = frozenset()) -> Problem:
        """With `more` hypotheses, and with the names in `numbers` not random."""
        step = replace(self, given=conjuncts(*self.given, *more))
        step = replace(step, given=_relevant(step.given, self.statement, self.sorts or {}))
        hypotheses = conjuncts(*step.given, *step.integers, *self.premises)
        sorts = {
            name: replace(sort, random=False) if name in numbers else sort
            for name, sort in (self.sorts or {}).items()
        }
        declared = declarations(sorts, free_names(*hypotheses, self.claim))
        return Problem(
            (*declared, *hypotheses), self.claim, assume_finite=self.claim.op != "finite"
        )


def _relevant(hypotheses: Sequence[Term], claim: Term, sorts: Sorts) -> tuple[Term, ...]:
    """Those that speak of operators or of declared names are left out unless the claim does."""
    optional = [h for h in hypotheses if not h.scalar or not h.free.isdisjoint(sorts)]
    names, size = set(claim.free), -1
    while optional and size != len(names):
        size = len(names)
        names.update(*(h.free for h in hypotheses if not h.free.isdisjoint(names)))
    shown = set(labels(claim))
    return tuple(
        h
        for h in hypotheses
        if h not in optional or not h.free.isdisjoint(names) or not shown.isdisjoint(labels(h))
    )


def _key(nodes: Nodes) -> tuple[int, int]:
    return id(nodes[0]), len(nodes)


class _Display:
    """The links of one display that share a context."""

    def __init__(self, links: Sequence[Link], context: Context) -> None:
        self.context = context
        self.findings: Findings = context.findings()
        rows = {
            _key(nodes): nodes
            for link in links
            for nodes in (link.left, link.right, *link.conditions)
            if nodes
        }
        terms, self.scope = read_together(list(rows.values()), context.scope, self.findings)
        self.terms = dict(zip(rows, terms, strict=True))

    def side(self, nodes: Nodes, proposition: bool) -> Term:
        term = self.terms[_key(nodes)]
        if isinstance(term, InputError):
            raise term
        if (term.op in PROPOSITIONS) != proposition:
            raise InputError(
                "a side of this relation is not " + ("a relation" if proposition else "a number")
            )
        if not proposition and _is_label(nodes):
            raise InputError(f"{spelled(nodes)} names a term of another formula")
        term = self.context.expanded(term, self.findings)
        if term.size > _MAX_SIZE:
            raise InputError("it is too large once its definitions are expanded")
        return term

    def claim(self, link: Link) -> Term:
        sign = link.relation.text
        if link.fault:
            raise InputError(link.fault)
        if sign in known.LOOSE_RELATIONS:
            raise InputError(f"{sign} is not an exact relation between two numbers")
        if sign == "<" and spelled(link.right) == r"\infty":
            average = self.side(link.left, proposition=False)
            if average.op in ("E", "Var", "psi2norm", "integral"):
                return call("finite", average)
        left, right = (self.side(side, sign in known.ARROWS) for side in (link.left, link.right))
        if sign == r"\impliedby":
            return call("implies", right, left)
        return call(
            sign[1:] if sign in known.ARROWS else known.RELATIONS.get(sign, "eq"), left, right
        )

    def conditions(self, link: Link) -> tuple[list[Term], bool]:
        """Those that can be read, and whether all can."""
        found: list[Term] = []
        for nodes in link.conditions:
            try:
                found.append(self.side(nodes, proposition=True))
            except InputError:
                continue
        return list(conjuncts(*found)), len(found) == len(link.conditions)


def _is_label(nodes: Nodes) -> bool:
    return [node.symbol or node.kind for node in nodes] == ["(", "number", ")"]


def read_steps(links: Sequence[Link], places: Sequence[Place], context: Context) -> list[Step]:
    display = _Display(links, context)
    steps: list[Step] = []
    terms: list[Term] = []
    scope = display.scope.knowing((), display.findings.real)
    for link, place in zip(links, places, strict=True):
        step = Step(place, source=link.source, reason=link.reason, labels=link.labels)
        try:
            claim = display.claim(link)
        except InputError as error:
            steps.append(replace(step, skipped=error.cause))
            continue
        conditions, complete = display.conditions(link)
        scope = scope.knowing(term for term in conditions if term.op == "declare")
        premise = conjunction(term for term in conditions if term.op != "declare")
        terms += [premise, claim]
        unmet = (
            ""
            if complete and not link.qualified
            else "the display has a condition that was not read"
        )
        steps.append(replace(step, reservation=unmet))
    entries = context.entry_equations(display.findings)
    general = generalise([*context.hypotheses, *entries], terms, scope, display.findings)
    count = len(context.hypotheses)
    linking = (h for h in general.hypotheses[count:] if h.args[0].op == "index")
    general = replace(general, hypotheses=(*general.hypotheses[:count], *linking))
    read = iter(general.terms)
    return [
        step if step.skipped else _completed(step, link, next(read), next(read), general, display)
        for step, link in zip(steps, links, strict=True)
    ]


def _completed(
    step: Step, link: Link, premise: Term, claim: Term, general: General, display: _Display
) -> Step:
    context, findings = display.context, display.findings
    premises = conjuncts(premise)
    if claim.op == "implies":
        premises, claim = conjuncts(premise, claim.args[0]), claim.args[1]
    # A condition such as `for t > 0` declares its small letters to be numbers.
    numbers = {n for n in general.doubtful & names_outside(premise, AVERAGES) if n[0].islower()}
    sorts = {n: replace(s, random=False) if n in numbers else s for n, s in general.sorts.items()}
    step = replace(
        step,
        claim=claim,
        given=general.hypotheses,
        premises=premises,
        sorts={name: sort for name, sort in sorts.items() if sort != NUMBER},
        doubtful=general.doubtful & free_names(claim, *premises) - numbers,
        unread=_unread(claim, findings),
        declared=context.declared,
        has_matrices=display.scope.matrices and any(name[0].isupper() for name in claim.free),
        uses=context.uses,
    )
    try:
        check_sorts(step.problem())
    except SortError as error:
        cause = f"{error.cause}, in {show(error.term)[:120]}"
        return replace(step, skipped=cause, sorts=None, uses=())
    if link.relation.text == ":=":
        return replace(step, skipped="a definition: there is nothing to check", defines=True)
    if link.first and _defines(step, findings):
        return replace(step, defines=True)
    return replace(step, reservation=step.reservation or _reservation(step, context, findings))


def _unread(claim: Term, findings: Findings) -> str:
    """Conditioning, which may change what all else means; or a term that is nearly a whole side."""
    for side in claim.args:
        kinds = [findings.unread[label] for label in labels(side) if label in findings.unread]
        conditional = [kind for kind in kinds if "conditional" in kind]
        others = set(labels(side)) - set(findings.unread)
        if conditional or (kinds and not others and not names_outside(side, OPAQUE)):
            return (conditional or kinds)[-1]
    return ""


def _defines(step: Step, findings: Findings) -> bool:
    """Whether the left side of an equation is a name that occurs nowhere else."""
    if step.claim.op != "eq" or step.uses:
        return False
    left, right = step.claim.args
    others = [right, *step.given, *step.premises]
    if left.op in ("opaque", "opaque_vector"):
        plain = all(arg.op in ("var", "index") for arg in left.args)
        return plain and left.name not in findings.unread and left.name not in labels(*others)
    if left.op == "index":
        return left not in subterms(right) and left.args[0].name not in free_names(*others[1:])
    return left.op == "var" and left.name not in free_names(*others)


def _reservation(step: Step, context: Context, findings: Findings) -> str:
    sorts = step.sorts or {}
    if context.incomplete:
        return "a lemmacheck comment could not be read"
    if any(findings.measures) and sum(sort.random for sort in context.scope.sorts.values()) > 1:
        return "the subscript of E or P was not read"
    if step.claim.op == "iff" and is_random(step.claim, sorts):
        return "its sides were compared outcome by outcome"
    for name in sorted(step.claim.free):
        if sorts.get(name, NUMBER).vector and sorts.get(f"{name}_seq") == Sort(sequence=True):
            return f"{name} with a subscript may be a coordinate of {name}"
    for name in sorted(free_names(*context.hypotheses)):
        entry = findings.subscripted.get(name)
        if (
            entry is not None
            and free_names(*entry.args[1:])
            and _has_sibling(step, name, entry, findings)
        ):
            return f"a comment speaks of {name} at one index only; forall would speak of all"
    return ""


def _has_sibling(step: Step, name: str, entry: Term, findings: Findings) -> bool:
    letter = entry.args[0].name.partition("[")[0]
    stated = free_names(*step.given)
    others = (findings.subscripted.get(other) for other in step.claim.free - stated - {name})
    indexed = (term for term in subterms(step.claim) if term.op == "index")
    return any(other and other.args[0] is entry.args[0] for other in others) or any(
        term.args[0].name in (letter, f"{letter}_seq") and term.args[1:] != entry.args[1:]
        for term in indexed
    )

"""Reads the links of one display as terms, with the other readings of those that are ambiguous."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lemmacheck.sources.tex.layout import Link
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.generality import generalise, is_sorted
from lemmacheck.syntax.latex.nodes import Node, Nodes, has, refuse, spelled
from lemmacheck.syntax.latex.ranges import name_list
from lemmacheck.syntax.latex.scope import Findings, Scope
from lemmacheck.syntax.latex.survey import Parsed, Survey, paired
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import PROPOSITIONS, TRUE, Term, conjuncts

# Each choice may double the work of deciding a step.
_MAX_CHOICES = 3


@dataclass(frozen=True)
class Reading:
    """Without a `claim`, `skipped` says why."""

    claim: Term | None = None
    skipped: str = ""
    # The display's own conditions that can be read, and whether all can.
    conditions: tuple[Term, ...] = ()
    complete: bool = True
    # In the place of a claim: `x \in \R^d`, with what else it says.
    declares: tuple[Term, ...] = ()
    # What the display gives as the step's reason: `since x \le 1`.
    grounds: tuple[Term, ...] = ()
    # What was assumed, and which reading of each ambiguous part was taken.
    notes: tuple[str, ...] = ()
    # The claim under the other readings, and the notes of each.
    others: tuple[Term, ...] = ()
    other_notes: tuple[tuple[str, ...], ...] = ()


def read_links(
    links: Sequence[Link], scope: Scope, findings: Findings
) -> tuple[list[Reading], Scope]:
    """The terms have no sorts yet. Also gives the scope, with what the display has shown."""
    claims = [_row(link) for link in links]
    beside = {
        id(nodes): paired(nodes) for link in links for nodes in (*link.conditions, *link.remarks)
    }
    rows = [row for row in (*claims, *beside.values()) if not isinstance(row, InputError)]
    survey = Survey(rows, scope, findings)
    parsed = dict(zip(map(id, rows), survey.parsed, strict=True))

    def propositions(parts: Sequence[Nodes]) -> list[Term]:
        found = (parsed.get(id(beside[id(nodes)])) for nodes in parts)
        terms = (each.term for each in found if each is not None)
        return [term for term in terms if isinstance(term, Term) and term.op in PROPOSITIONS]

    readings = []
    for link, row in zip(links, claims, strict=True):
        if isinstance(row, InputError):
            readings.append(Reading(skipped=row.cause))
            continue
        conditions = propositions(link.conditions)
        reading = replace(
            _reading(survey, row, parsed[id(row)], findings),
            conditions=conjuncts(*conditions),
            complete=len(conditions) == len(link.conditions),
            grounds=() if link.qualified else conjuncts(*propositions(link.remarks)),
        )
        readings.append(reading)
    return readings, survey.scope


def _row(link: Link) -> Nodes | InputError:
    """Each side is paired by itself, so that no bracket or bar reaches across the relation."""
    sign = link.relation
    if link.fault:
        return refuse(link.fault, sign)
    sides: list[Nodes] = []
    for side in (link.left, link.right):
        nodes = paired(side)
        if isinstance(nodes, InputError):
            return nodes
        if sign.text in known.ARROWS:
            nodes = [Node("group", "(", nodes[0].position, tuple(nodes), ")")]
        elif [node.symbol or node.kind for node in side] == ["(", "number", ")"]:
            return refuse(f"{spelled(side)} names a term of another formula", sign)
        sides.append(nodes)
    left, (*name, last) = sides
    if sign.text == "=" and last.encloses("(") and _is_dependence(left, name, last):
        return refuse("it only says what a name depends on", sign)
    return [*sides[0], sign, *sides[1]]


def _is_dependence(left: Nodes, name: Nodes, bracket: Node) -> bool:
    """`c = c(n)`, but not `c = c(1 - n)`."""
    is_same = bool(name_list(left)) and spelled(left) == spelled(name)
    return is_same and not has(bracket.items, known.SIGNS)


def _reading(survey: Survey, row: Nodes, usual: Parsed, findings: Findings) -> Reading:
    found: dict[Term, tuple[str, ...]] = {}
    for parsed in (usual, *_overruling(survey, row, usual.choices)):
        if isinstance(parsed.term, Term):
            found.setdefault(parsed.term, parsed.notes)
    if isinstance(usual.term, InputError) and not found:
        return Reading(skipped=usual.term.cause)
    if len(found) > 1:
        found = {t: n for t, n in found.items() if _fits(t, survey.scope, findings)} or found
    (claim, *others), (notes, *other_notes) = found, found.values()
    if claim is TRUE or any(part.op == "declare" for part in conjuncts(claim)):
        said = conjuncts(claim)
        return Reading(skipped="a declaration: there is nothing to check", declares=said)
    complete = len(usual.choices) <= _MAX_CHOICES
    notes += () if complete else ("not every reading of it was tried",)
    return Reading(claim, notes=notes, others=tuple(others), other_notes=tuple(other_notes))


def _fits(term: Term, scope: Scope, findings: Findings) -> bool:
    general = generalise([], [term], scope, findings)
    return is_sorted(general.terms, general.sorts)


def _overruling(survey: Survey, row: Nodes, choices: tuple[str, ...]) -> Iterator[Parsed]:
    """Each choice made the other way, and then all of them."""
    for choice in choices[:_MAX_CHOICES]:
        yield survey.read(row, [choice])
    if len(choices) > 1:
        yield survey.read(row, choices)

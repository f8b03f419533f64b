"""What an author's marks add to a row: an erratum's severity and cause, and a headline's margin."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from lemmacheck.derivation.model import LOCAL, RESULT, TYPO, Erratum, Headline, Statement
from lemmacheck.derivation.outline import Outline, outline
from lemmacheck.derivation.proofs import DerivationError
from lemmacheck.derivation.result import Result
from lemmacheck.search.outcome import TEST_DIGITS, Outcome
from lemmacheck.syntax.printer import show
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import RELATIONS


def erratum_fields(statement: Statement, erratum: Erratum | None) -> dict[str, Any]:
    """Of the row of a statement, or of one of its steps."""
    if erratum is None or statement.is_reading:
        return {}
    return {
        "erratum": erratum.grade,
        "severity": erratum.severity or (LOCAL if erratum.grade == TYPO else RESULT),
        "cause": erratum.cause or erratum.note or None,
        "fix": erratum.fix or None,
    }


def margin_problem(read: Outline) -> Problem | None:
    """The inequality between numbers on which a headline turns. Raises DerivationError."""
    return found[1] if (found := _margin(read)) else None


def with_margin(row: Result, outcome: Outcome | None) -> Result:
    """A statement's row, with the outcome of its `margin_problem`. The verdict is untouched."""
    found = _margin(row._outline) if row._outline else None
    if found is None or outcome is None:
        return row
    margin = {
        "of": found[0],
        "read": show(found[1].claim),
        "verdict": outcome.verdict.value,
        "simplified": outcome.simplified,
        "points": outcome.samples,
        "digits": TEST_DIGITS,
        "smallest": outcome.smallest_margin,
    }
    samples = row.samples or outcome.samples
    return replace(row, margin=margin, simplified=outcome.simplified, samples=samples)


def _margin(read: Outline) -> tuple[str, Problem] | None:
    statement, headline = read.statement, read.statement.headline
    if headline is None:
        return None
    if not isinstance(headline, Headline):
        raise DerivationError("headline= takes Headline(...)", statement.place)
    id, problems = _named(read, headline.margin)
    usable = [p for p in problems if p.scalar and p.claim.op in RELATIONS]
    if headline.margin and not usable:
        cause = f"the margin {headline.margin!r} names no relation between plain numbers"
        raise DerivationError(cause, statement.place)
    return (id, usable[-1]) if usable else None


@lru_cache(maxsize=64)
def _named(read: Outline, name: str) -> tuple[str, list[Problem]]:
    """The id that a label, an id or `id:label` stands for, and the forms of its problem."""
    statement = read.statement
    if not name:
        return statement.id, [read.reading.problem]
    owner, colon, label = name.partition(":")
    if not colon and any(line.label == name for line in read.lines):
        label = name
    elif other := statement.siblings.get(owner, statement.siblings.get(_full(owner, statement))):
        read = outline(other)
    else:
        return name, []
    if not label:
        return read.statement.id, [read.reading.problem]
    for line in read.lines:
        if line.label == label and line.problem is not None:
            return line.id, [*line.shortcuts, line.problem]
    return name, []


def _full(id: str, statement: Statement) -> str:
    return f"{statement.paper.id}.{id}"

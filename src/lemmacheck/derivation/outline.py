"""A statement and its proof, read and numbered: what is checked, and what the exports typeset."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from lemmacheck.derivation.context import Line
from lemmacheck.derivation.model import (
    Constant,
    Statement,
)
from lemmacheck.derivation.notation import Definition
from lemmacheck.derivation.proofs import ProofReader, located
from lemmacheck.derivation.reading import (
    Reading,
    read_statement,
    witness_problem,
)
from lemmacheck.syntax.reading import listed
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import (
    Term,
    subterms,
)


@dataclass(frozen=True, eq=False)
class Outline:
    statement: Statement
    reading: Reading
    proof: tuple[Line, ...]
    witness: Problem | None
    # Of a counterexample: the values, and the formula by which the original's claim fails at them.
    values: Mapping[str, Definition] = field(default_factory=dict)
    denial: Term | None = None

    @cached_property
    def lines(self) -> list[Line]:
        """Every line, each before its children."""
        return [line for top in self.proof for line in top.walk()]

    @property
    def uses(self) -> list[Statement]:
        return list(dict.fromkeys(line.lemma for line in self.lines if line.lemma))


def outline(statement: Statement, left_free: str | None = None) -> Outline:
    """Raises DerivationError. The definition of `left_free` is dropped."""
    with located(statement.place):
        reading = read_statement(statement, left_free) if left_free else read_statement(statement)
        reader = ProofReader(statement, reading)
        if statement.refutes is None:
            proof, witness = reader.whole(), witness_problem(statement, reading)
            result = Outline(statement, reading, tuple(proof), witness)
        else:
            proof, values, denial = reader.refutation(statement.refutes)
            result = Outline(statement, reading, tuple(proof), None, values, denial)
        _check_indices([*reading.hypotheses, *(line.claim for line in result.lines)])
        labels = [line.label for line in result.lines if line.label]
        for label in labels:
            if labels.count(label) > 1:
                raise InputError(f"two steps have the label {label!r}")
        for constant in listed(statement.constants):
            if not isinstance(constant, Constant):
                raise InputError("constants= takes Constant(name, step=label)")
            if constant.name not in reading.notation.names | {left_free}:
                raise InputError(f"the constant {constant.name} is not defined in where=")
            if constant.step is not None and constant.step not in labels:
                raise InputError(f"no step has the label {constant.step!r}")
    rows = [
        line for line in result.lines if line.problem or line.kind in ("have", "link", "use", "let")
    ]
    for count, line in enumerate(rows, 1):
        line.id = f"{statement.id}:{line.label or f'step{count}'}"
    return result


def _check_indices(formulas: list[Term]) -> None:
    counts: dict[Term, int] = {}
    for term in subterms(*formulas):
        if term.op == "index" and counts.setdefault(term.args[0], len(term.args)) != len(term.args):
            raise InputError(f"{term.args[0].name} is used with different numbers of indices")

"""From the kernel's outcomes to the rows of one statement. Failures pass on.

Only the kernel says that a statement is proved. This file tells which steps are to blame if not.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

from lemmacheck.derivation import premises
from lemmacheck.derivation.context import Line
from lemmacheck.derivation.marks import erratum_fields, with_margin
from lemmacheck.derivation.model import FALSE_STATEMENT, Erratum, Statement
from lemmacheck.derivation.outline import Outline
from lemmacheck.derivation.proofs import DerivationError
from lemmacheck.derivation.result import Result
from lemmacheck.kernel.composition.judge import Argument
from lemmacheck.kernel.verdict import Judgement, Verdict
from lemmacheck.search.outcome import Outcome, UnsoundError
from lemmacheck.syntax.printer import show
from lemmacheck.terms.problem import Problem

FALSIFIED = (Verdict.REFUTED, Verdict.UNDEFINED)
_DISPROVED = (*FALSIFIED, Verdict.VACUOUS)
_FAULTY = (*_DISPROVED, Verdict.GAP, Verdict.ERROR)
_FINITE = "the expectations and norms in the claim are taken to be finite"
_NOT_FOUND = "the recorded erratum was not found again"


@dataclass(frozen=True)
class _Support:
    """Everything beneath a line: the lines that fail or are open, and what is taken on trust."""

    faults: tuple[Line, ...] = ()
    undecided: tuple[Line, ...] = ()
    cites: tuple[str, ...] = ()
    trusts: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()

    @classmethod
    def joint(cls, parts: Iterable["_Support"]) -> "_Support":
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*(tuple(dict.fromkeys(chain(*column))) for column in columns))

    @property
    def verdict(self) -> Verdict:
        return Verdict.GAP if self.faults else Verdict.UNKNOWN if self.undecided else Verdict.PROVED


class Settled(NamedTuple):
    row: Result
    steps: tuple[Result, ...] = ()
    # What other statements may rest on. Of a counterexample: that the original is refuted.
    judgement: Judgement | None = None


def error_row(statement: Statement, error: DerivationError) -> Result:
    file, line = error.place
    return Result(
        statement.id, "statement", Verdict.ERROR, message=str(error), file=file, line=line
    )


def dry_rows(read: Outline) -> list[Result]:
    return [_statement_row(read), *(_step_row(read, line) for line in read.lines if line.id)]


def _statement_row(read: Outline) -> Result:
    statement, problem = read.statement, read.reading.problem
    file, line = statement.place
    claim = show(premises.in_words(read.denial or problem.claim))
    row = Result(statement.id, "statement", None, claim, file=file, line=line)
    return replace(row, _problem=problem, _outline=read)


def _step_row(read: Outline, line: Line) -> Result:
    return Result(
        line.id,
        "step",
        None,
        show(premises.in_words(line.claim)),
        file=line.place.file,
        line=line.place.line,
        _parent=read.statement.id,
        _reason=_reason(line),
        _problem=line.problem,
    )


def _reason(line: Line) -> str:
    if line.lemma is not None:
        values = ", ".join(f"{show(value.head)} = {show(value.body)}" for value in line.values)
        return f"by {line.lemma.id}" + (f" with {values}" if values else "")
    fixed = {"since": "a reason", "printed": "as printed", "conclusion": "the claim"}
    reasons = [
        f"by {child.lemma.id}" if child.lemma else f"since {show(child.written)}"
        for child in line.children
        if child.kind in ("since", "use")
    ]
    return "; ".join(filter(None, [fixed.get(line.kind), line.note, *reasons]))


def _decided(row: Result, problem: Problem, outcome: Outcome) -> Result:
    place: dict[str, Any] = {"file": row.file, "line": row.line, "read": row.read}
    place["_outline"] = row._outline
    return Result.of(
        row.id, row.kind, problem, outcome, _parent=row._parent, _reason=row._reason, **place
    )


def _sentences(*parts: str) -> str:
    return "; ".join(filter(None, parts))


class Tally:
    """`outcomes` is keyed by line, and by "claim", "witness" and "margin" for the statement."""

    def __init__(
        self,
        read: Outline,
        argument: Argument | None,
        outcomes: Mapping[object, Outcome],
        lemmas: Mapping[Statement, Settled],
    ) -> None:
        self.read = read
        self.outcomes = outcomes
        self.lemmas = lemmas
        self.argument = argument
        found = [outcome.judgement for outcome in outcomes.values()]
        found += [lemmas[lemma].judgement for lemma in read.uses]
        self.judgement = argument.judgement(filter(None, found)) if argument else None
        self._supports: dict[Line, _Support] = {}
        # An erratum on a line covers its reasons and its sub-proof too.
        self._errata = {
            inner: line.erratum for line in read.lines if line.erratum for inner in line.walk()
        }

    def settled(self) -> Settled:
        head = with_margin(self._head(), self.outcomes.get("margin"))
        excuse = self.read.statement.erratum if head._as_recorded else None
        steps = tuple(self._step(line, excuse) for line in self.read.lines if line.id)
        own = head._outcome.judgement if head._outcome else None
        holds = head.verdict in (Verdict.PROVED, Verdict.CITED)
        return Settled(head, steps, (self.judgement if self.argument else own) if holds else None)

    def _witness(self) -> Outcome | None:
        """What came of the counterexample that the author gives, by values or by a proof."""
        if (counterexample := self.read.statement.counterexample) is None:
            return self.outcomes.get("witness")
        row, _, judgement = self.lemmas[counterexample]
        if judgement is None or judgement.problem != self.read.reading.problem:
            return Outcome(None, f"{counterexample.id} is {row.verdict}")
        return Outcome(judgement, f"as {counterexample.id} shows")

    def _own_verdict(self, line: Line) -> Verdict:
        """Of the line alone, granting all that it rests on."""
        if line.lemma is not None:
            verdict = self.lemmas[line.lemma].row.verdict
            return Verdict.GAP if verdict in _FAULTY else verdict or Verdict.UNKNOWN
        outcome = self.outcomes.get(line)
        if outcome is not None and outcome.verdict is Verdict.VACUOUS and line.hypothetical:
            return Verdict.PROVED
        if line.cited is not None and (outcome is None or outcome.verdict not in _DISPROVED):
            return Verdict.CITED
        return Verdict.PROVED if outcome is None else outcome.verdict

    def _beneath(self, line: Line) -> _Support:
        parts = [*line.rests_on, *(child for child in line.children if child.kind != "printed")]
        return _Support.joint(map(self._support, parts))

    def _support(self, line: Line) -> _Support:
        if line not in self._supports:
            verdict, beneath = self._own_verdict(line), self._beneath(line)
            cites: tuple[str, ...] = (line.cited,) if line.cited else ()
            trusts: tuple[str, ...] = ()
            unchecked = cites
            if line.lemma is not None:
                lemma = self.lemmas[line.lemma].row
                cites, trusts, unchecked = lemma.cites, lemma.trusts, lemma.unchecked
            elif line in self.outcomes and (judgement := self.outcomes[line].judgement):
                trusts, cites = judgement.trusts, cites + judgement.cites
            # A false fact can contradict the hypotheses; that is no second fault.
            fails = verdict in _FAULTY and not (verdict is Verdict.VACUOUS and beneath.faults)
            undecided = (line,) if verdict is Verdict.UNKNOWN else ()
            own = _Support((line,) if fails else (), undecided, cites, trusts, unchecked)
            self._supports[line] = _Support.joint([beneath, own])
        return self._supports[line]

    def _blame(self, support: _Support) -> str:
        def named(line: Line) -> str:
            return line.lemma.id if line.lemma else line.id.rpartition(":")[2]

        lines, state = (support.faults, "fail") if support.faults else (support.undecided, "open")
        names = list(dict.fromkeys(map(named, lines)))
        verb = {"fail": ("fails", "fail"), "open": ("is open", "are open")}[state][len(names) > 1]
        return f"rests on {', '.join(names)}, which {verb}" if names else ""

    def _step(self, line: Line, excuse: Erratum | None) -> Result:
        row, support, verdict = (
            _step_row(self.read, line),
            self._support(line),
            self._own_verdict(line),
        )
        outcome = self.outcomes.get(line)
        if outcome is not None and line.problem is not None:
            row = _decided(row, line.problem, outcome)
        message = row.message
        if verdict is Verdict.PROVED and row.verdict is Verdict.VACUOUS:
            message = "this case cannot occur"
        elif verdict is Verdict.CITED and line.cited:
            message = line.cited
        holds_alone = line not in (*support.faults, *support.undecided)
        if (holds_alone or line.lemma is not None) and support.verdict is not Verdict.PROVED:
            verdict, message = support.verdict, self._blame(support)
        if line.in_place_of is not None and line.lemma is not None:
            message = _sentences(message, f"uses {line.lemma.id} for {line.in_place_of.id}")
        erratum = line.erratum
        as_recorded: bool | None = None
        if erratum is not None and {*support.faults}.isdisjoint(line.walk()):
            as_recorded, message = False, _sentences(message, _NOT_FOUND)
        elif verdict in _FAULTY:
            as_recorded = all(excuse or fault in self._errata for fault in support.faults) or None
            erratum = self._errata.get(line) or excuse
        if line.erratum is not None:
            message = _sentences(message, line.erratum.note)
        return replace(
            row,
            verdict=verdict,
            message=message,
            cites=support.cites,
            unchecked=support.unchecked,
            trusts=row.trusts if row.witness is not None else support.trusts,
            _as_recorded=as_recorded,
            **erratum_fields(self.read.statement, erratum),
        )

    def _head(self) -> Result:
        statement = self.read.statement
        support = _Support.joint(map(self._support, self.read.proof))
        row = self._judged(support)
        notes = [
            f"uses {line.lemma.id} for {line.in_place_of.id}"
            for line in self.read.lines
            if line.lemma and line.in_place_of
        ]
        if (tried := self._witness()) and row.verdict not in _DISPROVED:
            notes.append(
                f"the suggested witness is not confirmed: {tried.message or tried.verdict}"
            )
        erratum, as_recorded = statement.erratum, None
        if erratum is not None:
            as_recorded = row.verdict in (
                _DISPROVED if erratum.grade == FALSE_STATEMENT else _FAULTY
            )
            notes.append(erratum.note if as_recorded else _NOT_FOUND)
        elif row.verdict is Verdict.GAP and all(fault in self._errata for fault in support.faults):
            erratum, as_recorded = self._errata[support.faults[0]], True
        if row.verdict in _FAULTY and statement.repair is not None:
            notes.append(f"see {statement.repair.id}")
        return replace(
            row,
            message=_sentences(row.message, *dict.fromkeys(notes)),
            seconds=sum(outcome.seconds for outcome in self.outcomes.values()),
            _as_recorded=as_recorded,
            **erratum_fields(self.read.statement, erratum),
        )

    def _contradicts_hypotheses(self, line: Line) -> bool:
        beneath = self._beneath(line)
        sound = beneath.verdict is Verdict.PROVED and not beneath.cites
        return sound and self._own_verdict(line) is Verdict.VACUOUS

    def _judged(self, support: _Support) -> Result:
        statement, problem = self.read.statement, self.read.reading.problem
        row = _statement_row(self.read)
        witness = self._witness()
        own = self.outcomes.get("claim", Outcome(None))
        if witness is not None and (found := witness.judgement) and found.verdict in FALSIFIED:
            by_values = statement.construction and not statement.counterexample
            words = (statement.construction,) if by_values else ()
            row = _decided(row, problem, witness)
            row = replace(row, cites=found.cites + words, unchecked=found.unchecked + words)
        else:
            row = _decided(row, problem, own)
        if self.argument is None:
            return row
        judgement = self.judgement if support.verdict is Verdict.PROVED else None
        if row.verdict in _DISPROVED:
            if (
                judgement
                and not (judgement.cites or row.cites)
                and row.verdict is not Verdict.VACUOUS
            ):
                raise UnsoundError(f"{statement.id} has a checked proof and a counterexample")
            if row.verdict is not Verdict.VACUOUS or not _is_narrowed(self.read):
                return row
        cites = (*support.cites, *([statement.id] if isinstance(statement.cited, str) else []))
        verdict, message = Verdict.GAP if support.faults else Verdict.UNKNOWN, self._blame(support)
        rests_on = judgement or replace(support, cites=cites)
        if any(map(self._contradicts_hypotheses, support.faults)):
            verdict, message = Verdict.VACUOUS, "the hypotheses contradict each other"
        elif judgement and statement.refutes:
            verdict, message = Verdict.PROVED, f"so {statement.refutes.id} is refuted"
        elif judgement and (source := statement.cited):
            verdict = Verdict.CITED if judgement.cites else judgement.verdict
            message = source if isinstance(source, str) else f"as {self.read.uses[-1].id}"
        elif judgement:
            verdict, message = judgement.verdict, _FINITE if self.read.reading.finiteness else ""
        return replace(
            row,
            verdict=verdict,
            message=message,
            cites=rests_on.cites,
            unchecked=rests_on.unchecked,
            trusts=rests_on.trusts,
            witness=None,
            # The search made no attempt at a proof, so it left no subgoal.
            left=None,
            _outcome=replace(own, left=None),
        )


def _is_narrowed(read: Outline) -> bool:
    """Whether the search was under stronger hypotheses, whose contradiction would show nothing."""
    return any(map(premises.independent_slices, read.reading.hypotheses))

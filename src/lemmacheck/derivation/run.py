"""Checks statements: has every problem decided, in parallel, and passes verdicts along."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from lemmacheck.derivation import premises
from lemmacheck.derivation.model import FALSE_STATEMENT, UNSTATED, Statement
from lemmacheck.derivation.outline import Outline, outline
from lemmacheck.derivation.proofs import DerivationError
from lemmacheck.derivation.reading import searchable
from lemmacheck.derivation.result import Result
from lemmacheck.derivation.runner import Runner, Stopped
from lemmacheck.derivation.tally import FALSIFIED, Tally, dry_rows, error_row
from lemmacheck.kernel.proof import RejectedError
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.search.outcome import Outcome
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.problem import Problem


class _Question(NamedTuple):
    problem: Problem
    refute_only: bool
    # The statement whose table of values is to be judged, in place of a search.
    suggested_by: Statement | None = None
    shortcut: Problem | None = None


def check_statements(
    statements: Iterable[Statement], runner: Runner, dry_run: bool = False
) -> Iterator[Result]:
    """A row for each statement, followed by its steps. The lemmas they use are checked unseen."""
    wanted = list(dict.fromkeys(statements))
    outlines = _in_order_of_use(wanted)
    if dry_run:
        for statement in wanted:
            read = outlines[statement]
            yield from dry_rows(read) if isinstance(read, Outline) else [error_row(statement, read)]
        return
    asked = {s: _questions(read) for s, read in outlines.items() if isinstance(read, Outline)}
    distinct = list(dict.fromkeys(q for questions in asked.values() for q in questions.values()))

    def answer(question: _Question) -> tuple[_Question, Outcome]:
        if question.suggested_by is not None:
            arguments = (question.problem, question.suggested_by.witness)
            judged = runner.call_one(f"{__name__}:judge_values", arguments, runner.options.timeout)
            return question, Outcome(None, judged.reason) if isinstance(judged, Stopped) else judged
        options = replace(runner.options, refute_only=question.refute_only)
        if question.shortcut is not None and not question.refute_only:
            quick = runner.decide_one(
                question.shortcut, replace(options, timeout=options.timeout / 2)
            )
            if quick.verdict is Verdict.PROVED:
                return question, quick
        return question, runner.decide_one(question.problem, options)

    stream = runner.map(answer, distinct)
    answers: dict[_Question, Outcome] = {}
    verdicts: dict[Statement, Result] = {}
    waiting: dict[Statement, list[Result]] = {}
    for statement, read in outlines.items():
        if isinstance(read, Outline):
            while any(question not in answers for question in asked[statement].values()):
                answers.update([next(stream)])
            outcomes = {key: answers[question] for key, question in asked[statement].items()}
            if "witness" in outcomes and outcomes["witness"].verdict not in FALSIFIED:
                outcomes |= {key: answer(q)[1] for key, q in _about_claim(read).items()}
            rows = Tally(read, outcomes, verdicts).rows()
        else:
            rows = [error_row(statement, read)]
        verdicts[statement], waiting[statement] = rows[0], rows
        while wanted and wanted[0] in waiting:
            yield from waiting.pop(wanted.pop(0))


def judge_values(problem: Problem, witness: Mapping[str, object]) -> Outcome:
    """Runs in a worker: has the kernel judge a suggested witness."""
    from lemmacheck.search.models.suggestion import judge_suggestion

    try:
        judgement = judge_suggestion(problem, witness)
    except (RejectedError, InputError) as error:
        return Outcome(None, str(error))
    return Outcome(judgement, judgement.message)


def _in_order_of_use(wanted: list[Statement]) -> dict[Statement, Outline | DerivationError]:
    """The statements and all that they use, each after its lemmas. A circle is an error."""
    done: dict[Statement, Outline | DerivationError] = {}
    circles: dict[Statement, DerivationError] = {}
    path: list[Statement] = []

    def visit(statement: Statement) -> None:
        if statement in path:
            circle = path[path.index(statement) :]
            cause = "circular proof: " + " uses ".join(s.id for s in [*circle, statement])
            circles.update({s: DerivationError(cause, s.place) for s in circle})
        elif statement not in done:
            try:
                read = outline(statement)
            except DerivationError as error:
                done[statement] = error
                return
            path.append(statement)
            for lemma in read.uses:
                visit(lemma)
            path.pop()
            done[statement] = circles.get(statement, read)

    for statement in wanted:
        visit(statement)
    return done


def _questions(read: Outline) -> dict[object, _Question]:
    """What to ask the kernel, under the keys that Tally expects."""
    statement = read.statement
    questions: dict[object, _Question] = {}
    if read.witness is None:
        questions |= _about_claim(read)
    else:
        complete = isinstance(statement.witness, Mapping)
        questions["witness"] = _Question(read.witness, False, statement if complete else None)
    for line in read.lines:
        if line.problem is not None and not premises.mentions_premise(line.problem.claim):
            questions[line] = _Question(line.problem, line.cited is not None, None, line.shortcut)
    return questions


def _about_claim(read: Outline) -> dict[object, _Question]:
    statement, problem = read.statement, read.reading.problem
    if not (read.proof or statement.cited):
        return {"claim": _Question(problem, refute_only=False)}
    if premises.mentions_premise(problem.claim):
        return {}
    # Where a counterexample is expected, the whole search is worth its time.
    said_false = statement.erratum and statement.erratum.grade in (FALSE_STATEMENT, UNSTATED)
    narrowed = replace(problem, assume=searchable(read.reading.hypotheses))
    return {"claim": _Question(narrowed, refute_only=not said_false)}

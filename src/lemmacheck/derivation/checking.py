"""Checks statements: has every problem decided, in parallel, and passes verdicts along."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from lemmacheck.derivation import premises
from lemmacheck.derivation.certificate import argument_of
from lemmacheck.derivation.marks import margin_problem
from lemmacheck.derivation.model import FALSE_STATEMENT, UNSTATED, Statement
from lemmacheck.derivation.outline import Outline, outline
from lemmacheck.derivation.proofs import DerivationError
from lemmacheck.derivation.reading import searchable
from lemmacheck.derivation.result import Result
from lemmacheck.derivation.rows import FALSIFIED, Settled, Tally, dry_rows, error_row
from lemmacheck.kernel.composition.judge import Argument
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.search.outcome import PATIENT, Options, Outcome
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import TRUE
from lemmacheck.workers.runner import Runner


class _Read(NamedTuple):
    statement: Statement
    outline: Outline | DerivationError
    argument: Argument | None


class _Question(NamedTuple):
    problem: Problem
    # Random testing alone; a search for a counterexample too; or a search for a proof as well.
    # Of a margin, the random test is shown, and so is always made in full.
    depth: Literal["test", "refute", "decide", "margin"] = "decide"
    shortcuts: tuple[Problem, ...] = ()
    # The statement whose table of values is to be judged, in place of a search.
    suggested_by: Statement | None = None


class _Batch(NamedTuple):
    reading: _Read
    asked: dict[object, _Question]
    # Those that no earlier statement has asked.
    new: list[_Question]


def check_statements(
    statements: Iterable[Statement], runner: Runner, dry_run: bool = False
) -> Iterator[Result]:
    """A row for each statement, followed by its steps. The lemmas they use are checked unseen."""
    wanted = deque(dict.fromkeys(statements))
    readings = _in_order_of_use([*wanted])
    waiting: dict[Statement, list[Result]] = {}
    for statement, rows in map(_dry, readings) if dry_run else _settled(readings, runner):
        waiting[statement] = rows
        while wanted and wanted[0] in waiting:
            yield from waiting.pop(wanted.popleft())


def _dry(reading: _Read) -> tuple[Statement, list[Result]]:
    statement, read, _ = reading
    return statement, dry_rows(read) if isinstance(read, Outline) else [error_row(statement, read)]


def _settled(readings: Iterable[_Read], runner: Runner) -> Iterator[tuple[Statement, list[Result]]]:
    """The workers start on the first statements while the later ones are still being read."""
    pending: deque[_Batch] = deque()
    answers: dict[_Question, Outcome] = {}
    verdicts: dict[Statement, Settled] = {}

    def questions() -> Iterator[_Question | None]:
        """Each that needs a search, with None after those of each statement."""
        for batch, stored in runner.map(partial(_with_stored, runner), _batches(readings)):
            pending.append(batch)
            answers.update(stored)
            yield from (question for question in batch.new if question not in stored)
            yield None

    for answered in runner.map(lambda q: q and (q, _answer(runner, q)), questions(), waits=bool):
        if answered:
            answers.update([answered])
            continue
        (statement, read, argument), asked, _ = pending.popleft()
        if isinstance(read, Outline):
            outcomes = {key: answers[question] for key, question in asked.items()}
            tally = partial(Tally, read, argument, lemmas=verdicts)
            settled = tally(outcomes).settled()
            if (again := _second_look(read, asked, settled.row)) is not None:
                settled = tally(outcomes | {"claim": _answer(runner, again)}).settled()
        else:
            settled = Settled(error_row(statement, read))
        verdicts[statement] = settled
        yield statement, [settled.row, *settled.steps]


def _batches(readings: Iterable[_Read]) -> Iterator[_Batch]:
    seen: set[_Question] = set()
    for reading in readings:
        asked = _questions(reading.outline) if isinstance(reading.outline, Outline) else {}
        new = [question for question in dict.fromkeys(asked.values()) if question not in seen]
        seen.update(new)
        yield _Batch(reading, asked, new)


def _with_stored(runner: Runner, batch: _Batch) -> tuple[_Batch, dict[_Question, Outcome]]:
    questions = [question for question in batch.new if question.suggested_by is None]
    outcomes = runner.decide_stored([_tries(runner.options, question) for question in questions])
    pairs = zip(questions, outcomes, strict=True)
    return batch, {question: _shown(question, outcome) for question, outcome in pairs if outcome}


def _tries(options: Options, question: _Question) -> list[tuple[Problem, Options]]:
    """The shortcuts, and then the problem itself."""
    quick, patient = _limits(options, question.depth)
    return [*((shortcut, quick) for shortcut in question.shortcuts), (question.problem, patient)]


@lru_cache(maxsize=16)
def _limits(options: Options, depth: str) -> tuple[Options, Options]:
    patient = replace(
        options.share(PATIENT),
        refute_only=depth in ("test", "refute"),
        test_only=depth == "test",
        thorough=depth == "margin",
    )
    return patient.share(1 / 4), patient


def _answer(runner: Runner, question: _Question) -> Outcome:
    problem, suggested_by = question.problem, question.suggested_by
    if suggested_by is not None:
        task = "lemmacheck.search.models.suggestion:judge_values"
        judged = runner.run(task, problem, suggested_by.witness, share=PATIENT)
        return judged.value or Outcome(None, judged.reason, timed_out=judged.timed_out)
    cut_short = False
    for attempt in _tries(runner.options, question):
        outcome = runner.decide_one(*attempt)
        if outcome.verdict is Verdict.PROVED:
            break
        cut_short |= outcome.timed_out
    if cut_short and not (outcome.judgement or outcome.timed_out):
        outcome = outcome.cut_short()
    return _shown(question, outcome)


def _shown(question: _Question, outcome: Outcome) -> Outcome:
    """Points that only meet the hypotheses test no claim."""
    return replace(outcome, samples=0) if question.problem.claim is TRUE else outcome


def _in_order_of_use(wanted: list[Statement]) -> Iterator[_Read]:
    """The statements and all that they use, each after its lemmas. A circle is an error."""
    done: set[Statement] = set()
    circles: dict[Statement, DerivationError] = {}
    path: list[Statement] = []

    def visit(statement: Statement) -> Iterator[_Read]:
        if statement in path:
            circle = path[path.index(statement) :]
            cause = "circular proof: " + " uses ".join(s.id for s in [*circle, statement])
            circles.update({s: DerivationError(cause, s.place) for s in circle})
        elif statement not in done:
            done.add(statement)
            try:
                read = outline(statement)
                argument = argument_of(read)
                margin_problem(read)
            except DerivationError as error:
                yield _Read(statement, error, None)
                return
            path.append(statement)
            for lemma in filter(None, [*read.uses, statement.counterexample]):
                yield from visit(lemma)
            path.pop()
            yield _Read(statement, circles.get(statement, read), argument)

    for statement in wanted:
        yield from visit(statement)


def _questions(read: Outline) -> dict[object, _Question]:
    """What to ask the kernel, under the keys that Tally expects."""
    questions: dict[object, _Question] = {}
    if read.witness is not None:
        complete = isinstance(read.statement.witness, Mapping)
        suggested_by = read.statement if complete else None
        questions["witness"] = _Question(read.witness, suggested_by=suggested_by)
    elif not read.statement.counterexample and (question := _about_claim(read)) is not None:
        questions["claim"] = question
    if (margin := margin_problem(read)) is not None:
        questions["margin"] = _Question(margin, "margin")
    for line in read.lines:
        if line.problem is None or premises.mentions_premise(line.problem.claim):
            continue
        if line.cited is None:
            questions[line] = _Question(line.problem, shortcuts=line.shortcuts)
        else:
            questions[line] = _Question(line.problem, "refute")
    return questions


def _about_claim(read: Outline) -> _Question | None:
    statement, problem = read.statement, read.reading.problem
    if statement.refutes or read.reading.provided:
        return None
    if not (read.proof or statement.cited):
        return _Question(problem)
    if premises.mentions_premise(problem.claim):
        return None
    problem = replace(problem, assume=searchable(read.reading.hypotheses))
    if any(map(premises.mentions_premise, problem.assume)):
        # No point can be shown to meet a premise. The other hypotheses could still clash.
        return _Question(Problem(read.reading.scalar_hypotheses, TRUE), "test")
    # Where a counterexample is expected, the whole search is worth its time.
    if statement.erratum and statement.erratum.grade in (FALSE_STATEMENT, UNSTATED):
        return _Question(problem)
    return _Question(problem, "refute" if isinstance(statement.cited, str) else "test")


def _second_look(read: Outline, asked: Mapping[object, _Question], row: Result) -> _Question | None:
    """A harder search of a statement whose proof or witness has not come off."""
    question = _about_claim(read)
    if question is None or row.verdict in FALSIFIED:
        return None
    if row.verdict in (Verdict.GAP, Verdict.UNKNOWN) and question.depth == "test":
        question = question if row._as_recorded else question._replace(depth="refute")
    return None if question == asked.get("claim") else question

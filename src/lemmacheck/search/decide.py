"""Decides one problem: replays what is stored, searches on a miss, and describes what was found."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from lemmacheck.kernel.proof import Proof
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.search import asking, explanation
from lemmacheck.search.attempts import Attempt, attempt_at
from lemmacheck.search.budget import Usage, backstop, limited_by, spend
from lemmacheck.search.memory import Finding, Memory, Note
from lemmacheck.search.needed import needed_hypotheses, suffice
from lemmacheck.search.outcome import Options, Outcome
from lemmacheck.search.phrasing import phrase
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import TRUE, Term, free_names

# In seconds. A description bears on no verdict.
_FOR_SYMPY = 1.0
_FOR_DESCRIBING = 0.4


def decide(problem: Problem, options: Options) -> Outcome:
    """Raises UnsoundError if the kernel accepts both a proof and a counterexample."""
    return _decided(Memory(problem, options))


def decide_stored(choices: Iterable[Iterable[tuple[Problem, Options]]]) -> list[Outcome | None]:
    """For each choice, its first stored problem that is proved, without the proof."""
    return [_first_proved(list(choice)) for choice in choices]


def _first_proved(choice: list[tuple[Problem, Options]]) -> Outcome | None:
    """Or else the last. None if a problem on the way has never been decided."""
    for count, asked in enumerate(choice, 1):
        is_last, memory = count == len(choice), Memory(*asked)
        if memory.note is None:
            break
        if is_last or memory.note.verdict == Verdict.PROVED:
            outcome = _decided(memory)
            if is_last or outcome.verdict is Verdict.PROVED:
                # The kernel has replayed the proof, which is most of what would be sent.
                return replace(outcome, proof=None)
    return None


def _decided(memory: Memory) -> Outcome:
    problem, options = memory.problem, memory.options
    usage, attempt = Usage(), attempt_at(problem, options)
    asking.forget()
    finding = note = None
    with limited_by(options):
        finding, note = _recalled(memory)
        _resume(attempt, finding, note)
    outcome = replace(attempt.outcome(), timed_out=usage.timed_out)
    if note is not None and note.verdict != outcome.verdict:
        note = None
    if outcome.judgement is None and outcome.timed_out:
        outcome = outcome.cut_short()
    elif outcome.judgement is None and note and note.samples is not None:
        outcome = replace(outcome, message=note.message)
    elif outcome.judgement and not (finding and finding.judgement is outcome.judgement):
        rough = options.brief or outcome.verdict is Verdict.UNDEFINED
        memory.keep_finding(Finding(outcome.judgement, outcome.proof, attempt.example, rough))
    left = options.timeout and max(options.timeout - usage.seconds, _FOR_DESCRIBING)
    is_whole = False
    with limited_by(replace(options, timeout=left)):
        for fuller in _described(attempt, outcome, note):
            outcome = fuller
        is_whole = not outcome.timed_out
    outcome = replace(outcome, work=note.work if note else usage.work)
    if is_whole and (note is None or note.samples is None):
        memory.keep_note(outcome)
    # A task that asks takes the same path whether or not the answer was stored.
    spend(outcome.work - usage.work)
    return replace(outcome, seconds=usage.seconds)


def _recalled(memory: Memory) -> tuple[Finding | None, Note | None]:
    """A finding that the kernel accepts; and the note, if it agrees with that, or with its lack."""
    note = memory.note
    for finding in memory.findings():
        verdict = finding.judgement.verdict
        if note and note.verdict == verdict:
            return finding, note
        if not finding.rough or (memory.options.brief and verdict is Verdict.REFUTED):
            return finding, None
    return None, note if note and note.verdict == Verdict.UNKNOWN else None


def _resume(attempt: Attempt, finding: Finding | None, note: Note | None) -> None:
    """Do what is left to do."""
    proved = finding is not None and finding.judgement.verdict is Verdict.PROVED
    if finding and finding.proof:
        goal = attempt.goal if proved else attempt.contradiction
        attempt.proved = finding.judgement, goal, finding.proof
        attempt.meet_hypotheses([finding.example] if finding.example else [])
    elif finding:
        attempt.counterexample = finding.judgement
    if (proved and not attempt.consistent) or (note is None and (proved or finding is None)):
        attempt.run()
    elif note and note.samples is not None:
        attempt.samples, attempt.smallest_margin = note.samples, note.smallest_margin
    elif attempt.problem.claim is not TRUE:
        attempt.consistent = True
        # What is stored had the whole test when it was found.
        short = not attempt.options.thorough
        if not (short and proved and note and _passes_with_fewer(attempt, note.needed)):
            attempt.test(short)


def _passes_with_fewer(attempt: Attempt, needed: tuple[int, ...] | None) -> bool:
    """Test a proved claim under the hypotheses that its proof needs, which asks more of it."""
    if needed is None:
        return False
    problem = attempt.problem
    used = [h for place, h in enumerate(problem.assume) if place in needed and h.op != "declare"]
    names = free_names(problem.claim, *used)
    declared = [h for h in problem.assume if h.op == "declare" and h.args[0].name in names]
    bolder = replace(problem, assume=(*declared, *used))
    samples, margin = _short_test(bolder, attempt.options.seed)
    if samples:
        attempt.samples, attempt.smallest_margin = samples, margin
    return samples > 0


@lru_cache(maxsize=1024)
def _short_test(problem: Problem, seed: int) -> tuple[int, str | None]:
    """No samples, if it fails. Many side conditions come to one problem."""
    attempt = attempt_at(problem, Options(seed=seed, brief=True))
    attempt.consistent = True
    attempt.test(short=True)
    return 0 if attempt.counterexample else attempt.samples, attempt.smallest_margin


def _described(attempt: Attempt, outcome: Outcome, note: Note | None) -> Iterator[Outcome]:
    """The outcome with more and more of its description, for as long as its limits allow."""
    options = attempt.options
    if outcome.proof and attempt.proved:
        _, goal, proof = attempt.proved
        if options.needed and outcome.verdict is Verdict.PROVED:
            yield (outcome := replace(outcome, needed=_needed(attempt.problem, proof, note)))
        if options.smt2:
            yield (outcome := replace(outcome, obligations=explanation.obligations(goal, proof)))
        if options.explain:
            yield (outcome := replace(outcome, explanation=tuple(explanation.explain(goal, proof))))
    if options.refute_only or options.brief:
        return
    if note is not None:
        yield replace(outcome, left=note.left, simplified=note.simplified)
        return
    if outcome.judgement is None:
        left = attempt.left()
        added = explanation.added_hypotheses(left, attempt.given)
        subgoal = phrase(left.claim, left.hypotheses) + (f", where {added}" if added else "")
        yield (outcome := replace(outcome, left=subgoal))
    if options.simplify:
        # A replay seldom needs sympy, which is slow to load.
        from lemmacheck.search.simplification import simplified_margin

        with backstop(_FOR_SYMPY):
            outcome = replace(outcome, simplified=simplified_margin(attempt.problem))
        yield outcome


def _needed(problem: Problem, proof: Proof, note: Note | None) -> tuple[Term, ...]:
    """What a note lists is believed only if the proof stands on that alone."""
    if note is not None and note.needed is not None:
        listed = tuple(h for place, h in enumerate(problem.assume) if place in note.needed)
        if listed == problem.assume or suffice(problem, proof, listed):
            return listed
    return needed_hypotheses(problem, proof)

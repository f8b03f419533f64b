"""Checks the steps of a paper, and gives their rows in the order in which they stand."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from lemmacheck.derivation.result import Result
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.sources.tex.document import Document
from lemmacheck.sources.tex.paper import read_paper
from lemmacheck.sources.tex.recall import Recall
from lemmacheck.sources.tex.record import Paper
from lemmacheck.sources.tex.reliance import with_cites, without_faults
from lemmacheck.sources.tex.slips import review
from lemmacheck.sources.tex.steps import Step
from lemmacheck.sources.tex.verdicts import described, row, undecided
from lemmacheck.workers.runner import Runner


def check_tex(
    document: Document,
    runner: Runner,
    dry_run: bool = False,
    wanted: Callable[[int], bool] | None = None,
) -> Iterator[Result]:
    """`wanted` takes the position of a relation. Raises InputError for an unreadable paper."""
    paper = read_paper(document)
    shown = [step for step in paper.steps if wanted is None or wanted(step.position)]
    if dry_run:
        results = {step.number: _as_read(step) for step in shown}
    else:
        results = _decided(paper, shown, document, runner)
    for number in range(len(paper.steps) + 1):
        for notice in paper.notices.get(number, ()):
            if wanted is None or wanted(notice.position) or notice.is_error:
                verdict = Verdict.ERROR if notice.is_error else Verdict.SKIPPED
                role = None if notice.is_error else "step"
                place = document.files.place(notice.position)
                yield row(place, verdict, message=notice.cause, role=role)
        if number in results:
            yield results[number]


def _as_read(step: Step) -> Result:
    facts = (offer.fact for offer in reversed(step.offers))
    found = (fact for fact in facts if fact.read not in ("", "true"))
    return replace(undecided(step).result, context=tuple(described(f, True) for f in found))


def _decided(
    paper: Paper, shown: list[Step], document: Document, runner: Runner
) -> dict[int, Result]:
    """The rest of a chain is decided too, since a slip is told by its neighbours."""
    numbers = sorted({number for step in shown for number in (step.number, *step.chain)})
    recall = Recall(runner)
    found = runner.map(recall.decision, (paper.steps[number] for number in numbers))
    decisions = without_faults(dict(zip(numbers, found, strict=True)), runner)
    for number, result in review(paper, decisions, document, runner, recall).items():
        old = decisions[number]
        used = old.used if result.verdict is old.result.verdict else ()
        decisions[number] = replace(old, result=result, used=used)
    decisions = with_cites(without_faults(decisions, runner))
    return {step.number: decisions[step.number].result for step in shown}

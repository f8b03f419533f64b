"""Tells a slip from a step that only rests on something unstated. See docs/findings.md.

| file | its job |
|---|---|
| `inquiry` | What each kind of evidence has at hand. |
| `findings`, `rows` | A mistake with its evidence; its row, rank, witness and reach. |
| `mentions`, `passages` | The names and binders of a chain as printed, and the formulas round it. |
| `form` | Mistakes of form, in `indices`, `strays`, `clashes` and `misprints`. |
| `copies` | A long part that is copied with one symbol changed. |
| `unpaired` | The partner of a lone bracket. |
| `edits` | The small edits of a formula. |
| `points`, `pinning` | Sample points, and those at which the paper's equations hold. |
| `bench`, `screen` | A step at such points, and the edits that mend it there. |
| `patches` | An edit in the author's own characters, read afresh. |
| `equations`, `inequalities` | Evidence that a step is false whatever is unstated. |
| `decimals` | A decimal that is far from its value. |
| `near_misses` | A step that is one symbol from what the paper's facts give. |
| `excuses` | How a step that fails as it was read may be right as it was meant. |
| `restatements` | A statement against its proof, and a step against what it cites. |
| `chances` | The failure probabilities of a union bound. |
"""

from collections.abc import Callable
from functools import partial

from lemmacheck.derivation.result import Result
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.sources.tex.document import Document
from lemmacheck.sources.tex.prose.cues import HEURISTIC
from lemmacheck.sources.tex.recall import Recall
from lemmacheck.sources.tex.record import Paper
from lemmacheck.sources.tex.slips import equations, inequalities, near_misses, restatements
from lemmacheck.sources.tex.slips.bench import Bench
from lemmacheck.sources.tex.slips.chances import overspent_chances
from lemmacheck.sources.tex.slips.copies import miscopied
from lemmacheck.sources.tex.slips.decimals import gives_a_decimal, wrong_decimal
from lemmacheck.sources.tex.slips.excuses import is_excused
from lemmacheck.sources.tex.slips.findings import THRESHOLD, Decisions, Finding
from lemmacheck.sources.tex.slips.form import mistakes_of_form
from lemmacheck.sources.tex.slips.inquiry import Inquiry, has_unread_nearby
from lemmacheck.sources.tex.slips.rows import rows_of
from lemmacheck.sources.tex.verdicts import decide
from lemmacheck.workers.runner import Runner

_LONG = 18
_Evidence = Callable[[Inquiry, Bench], Finding | None]
_OF_EQUATIONS: tuple[_Evidence, ...] = (
    equations.repaired_equation,
    equations.wrong_transpose,
    equations.odd_line_out,
    equations.missing_expectation,
)
_OF_ALL: tuple[_Evidence, ...] = (
    restatements.misstated,
    restatements.outside_hypotheses,
    restatements.beyond_its_theorem,
    near_misses.mends_two_steps,
    inequalities.false_everywhere,
    inequalities.wrong_norm,
    inequalities.only_a_bound,
    inequalities.nothing_missing,
    inequalities.stray_letter,
    inequalities.sharp_with_an_edit,
    inequalities.stronger_than_assumed,
    near_misses.near_the_facts,
    inequalities.mere_rearrangement,
)
# These argue that no fact was missed, which in most papers is the likeliest cause of a failure.
_FROM_SILENCE = (
    restatements.beyond_its_theorem,
    inequalities.nothing_missing,
    inequalities.sharp_with_an_edit,
    inequalities.stronger_than_assumed,
    near_misses.near_the_facts,
)


def review(
    paper: Paper, decisions: Decisions, document: Document, runner: Runner, recall: Recall
) -> dict[int, Result]:
    """The rows that change, by the numbers of their steps."""
    keys = {n: _key(paper, decisions, n, recall) for n, each in decisions.items() if not each.holds}
    keys = {number: key for number, key in keys.items() if not recall.has_no_slip(key)}
    wanted = {other for number in keys for other in _beside(paper, number)}
    steps = [paper.steps[n] for n, each in decisions.items() if n in wanted and each.recalled]
    whole = {each.step.number: each for each in runner.map(partial(decide, runner=runner), steps)}
    inquiry = Inquiry(paper, {**decisions, **whole}, document, runner)
    found = list(runner.map(partial(_examined, inquiry), keys))
    for (number, key), finding in zip(keys.items(), found, strict=True):
        if finding is None and number not in inquiry.surveyed:
            recall.keep_no_slip(key)
    surveys = (mistakes_of_form, miscopied, overspent_chances)
    found += [finding for survey in surveys for finding in survey(inquiry)]
    return rows_of(inquiry, filter(None, found))


def _beside(paper: Paper, number: int) -> list[int]:
    return [number, *(n for n in paper.steps[number].chain if abs(n - number) == 1)]


def _key(paper: Paper, decisions: Decisions, number: int, recall: Recall) -> str:
    """Of all that `_examined` looks at, unless it surveys the paper."""
    step, beside = paper.steps[number], _beside(paper, number)
    ends = [(decisions[n].result.verdict, len(decisions[n].step.offers)) for n in beside]
    relations = [paper.steps[n].claim.op for n in step.chain]
    steps = [paper.steps[n] for n in beside]
    return recall.review_key(steps, ends, relations, has_unread_nearby(step))


def _examined(inquiry: Inquiry, number: int) -> Finding | None:
    decision = inquiry.decisions[number]
    refuted = decision.result.verdict is Verdict.REFUTED
    bench = inquiry.bench(number) if refuted or inquiry.is_open(number, True) else None
    if bench is None or (bench.has_running_constant and not refuted):
        return None
    if gives_a_decimal(bench):
        return wrong_decimal(inquiry, bench)
    finding = _strongest(inquiry, bench, refuted)
    return None if finding and not refuted and is_excused(inquiry, bench) else finding


def _is_algebra(bench: Bench, finding: Finding) -> bool:
    """Whether it is an equation whose fix is proved from no fact."""
    return bench.op == "eq" and finding.fix is not None and not finding.fix.decision.used


def _strongest(inquiry: Inquiry, bench: Bench, refuted: bool) -> Finding | None:
    number = bench.step.number
    if not refuted and not inquiry.is_open(number):
        # Whatever the words round it, a long equation is not nearly an identity by chance.
        is_long = bench.op == "eq" and bench.step.claim.size >= _LONG
        finding = equations.repaired_equation(inquiry, bench) if is_long else None
        step = inquiry.paper.steps[number]
        is_algebra = finding and _is_algebra(bench, finding) and not HEURISTIC.search(step.words)
        return finding if is_algebra or not step.reservation else None
    for kind in (*_OF_EQUATIONS, *_OF_ALL) if bench.op == "eq" else _OF_ALL:
        finding = kind(inquiry, bench)
        if finding is None or finding.strength < THRESHOLD:
            continue
        is_algebra = _is_algebra(bench, finding)
        if kind not in _FROM_SILENCE or refuted or is_algebra or inquiry.is_well_read(number):
            return finding
    if refuted:
        finding = inequalities.with_best_fix(inquiry, bench, "the comments do not imply it", 0.9)
        return finding if finding.fix else None
    return None

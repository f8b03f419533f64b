"""One row for each mistake: its rank, its witness, and how far it reaches."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from lemmacheck.derivation.result import FAULTS, Result
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.sources.tex.slips.findings import THRESHOLD, Finding
from lemmacheck.sources.tex.slips.inquiry import Inquiry
from lemmacheck.sources.tex.verdicts import Decision

_SHRINKING = 0.5


def _distinct(inquiry: Inquiry, findings: Iterable[Finding]) -> list[Finding]:
    """The strongest first. Of several on one step, the one that has a fix is told."""
    by_step: dict[int, Finding] = {}
    for finding in sorted(findings, key=lambda f: (f.fix is None, -f.strength)):
        if finding.strength >= THRESHOLD and not inquiry.is_exempt(finding.number):
            by_step.setdefault(finding.number, finding)
    for first, then in pairwise(by_step[number] for number in sorted(by_step)):
        if first.undone_by is None and _is_undone(inquiry, first, then):
            by_step[first.number] = replace(first, undone_by=then.number)
    for number in sorted(by_step):
        if number in by_step and (later := by_step[number].undone_by) is not None:
            by_step.pop(later, None)
    return sorted(by_step.values(), key=lambda finding: (-finding.strength, finding.number))


def _is_undone(inquiry: Inquiry, first: Finding, later: Finding) -> bool:
    """Whether the equations between them carry a slip on, and the lines round both agree."""
    start, end = inquiry.bench(first.number), inquiry.bench(later.number)
    if not (
        start and end and first.is_false and later.is_false and end.step.number in start.step.chain
    ):
        return False
    run = [inquiry.decisions[number] for number in range(first.number, later.number + 1)]
    is_carried = all(d.step.claim.op == "eq" for d in run) and all(d.holds for d in run[1:-1])
    return is_carried and start.agree((start.sides[0], end.sides[1]))


def rows_of(inquiry: Inquiry, findings: Iterable[Finding]) -> dict[int, Result]:
    found = _distinct(inquiry, findings)
    made = inquiry.runner.map(lambda finding: _row(inquiry, finding), found)
    rows = {
        f.number: replace(row, rank=rank)
        for rank, (f, row) in enumerate(zip(found, made, strict=True), 1)
    }
    for finding in found:
        later = inquiry.decisions.get(finding.undone_by or -1)
        if later is not None and later.result.verdict is Verdict.UNKNOWN:
            line = inquiry.paper.steps[finding.number].place.line
            message = f"it undoes the suspected slip on line {line}"
            rows[later.step.number] = replace(later.result, message=message, left=None)
    return rows


def _row(inquiry: Inquiry, finding: Finding) -> Result:
    decision, files = inquiry.decisions[finding.number], inquiry.document.files
    evidence = "; ".join(filter(None, (finding.evidence, _reach(inquiry, finding))))
    row = replace(decision.result, evidence=evidence, _suspicion=finding.strength)
    if finding.fix:
        patch = finding.fix.patch
        row = replace(row, fix=patch.diff(files), edits=(patch.described(files),))
    if row.verdict in FAULTS:
        return row
    row = replace(row, verdict=Verdict.SUSPECT, message="", left=None, witness=None)
    row = replace(row, needs=(), uses=(), trusts=(), cites=(), _outcome=None)
    return (
        _with_witness(inquiry, decision, row)
        if finding.is_false and not decision.step.reservation
        else row
    )


def _with_witness(inquiry: Inquiry, decision: Decision, row: Result) -> Result:
    """The first search stopped at any counterexample. This one makes it small."""
    if not decision.has_counterexample or decision.problem is None or decision.outcome is None:
        return row
    small = inquiry.runner.decide_one(decision.problem, inquiry.runner.options.share(_SHRINKING))
    outcome = small if small.verdict is decision.outcome.verdict else decision.outcome
    assert outcome.judgement is not None
    witness, names = outcome.judgement.witness, decision.problem.claim.free
    shown = {name: value for name, value in witness.items() if _matters(name, names)}
    return replace(row, witness=shown, message=outcome.message, _outcome=outcome)


def _matters(entry: str, names: frozenset[str]) -> bool:
    """`x[1]` and `f(x)` are parts of a name's value. What has no name describes the model."""
    name = re.split(r"[\[(]", entry)[0]
    return name in names or not name.isidentifier() or name == "P"


def _reach(inquiry: Inquiry, finding: Finding) -> str:
    step = inquiry.paper.steps[finding.number]
    if finding.undone_by is not None:
        later = f"line {inquiry.paper.steps[finding.undone_by].place.line}"
        undoer = "the next step" if finding.undone_by == finding.number + 1 else later
        return f"{undoer} undoes it, so it goes no further"
    if not finding.is_false:
        return ""
    statements = [
        inquiry.decisions[number] for number in step.proves if number in inquiry.decisions
    ]
    name = inquiry.document.outline.where(statements[0].step.position) if statements else ""
    name = name.partition(", equation")[0] or "the statement"
    if statements and all(_holds_without(inquiry, each, finding.number) for each in statements):
        return f"{name} is proved without it"
    ends = inquiry.paper.steps[max(step.chain, default=step.number)].claim.args[1:]
    concluded = any(ends and each.step.claim.args[1:] == ends for each in statements)
    if concluded or any(_rests_on(inquiry, each, finding.number) for each in statements):
        return f"it reaches {name}, which is drawn from it"
    following = inquiry.decisions.get(finding.number + 1)
    on_the_left = finding.fix is not None and finding.fix.patch.start < step.position
    if following and following.holds and following.step.number in step.chain and not on_the_left:
        return "the next step carries it on"
    return ""


def _holds_without(inquiry: Inquiry, statement: Decision, number: int) -> bool:
    if not statement.holds or not _rests_on(inquiry, statement, number):
        return statement.holds

    def is_sound(other: int) -> bool:
        decision = inquiry.decisions.get(other)
        return other != number and not (decision and _rests_on(inquiry, decision, number))

    offers = tuple(o for o in statement.step.offers if all(map(is_sound, o.fact.steps)))
    return inquiry.decided(replace(statement.step, offers=offers)).holds


def _rests_on(inquiry: Inquiry, decision: Decision, number: int) -> bool:
    waiting, seen = [decision], set[int]()
    while waiting:
        below = {n for premise in waiting.pop().used for n in premise.offer.fact.steps} - seen
        seen |= below
        waiting += [inquiry.decisions[n] for n in below if n in inquiry.decisions]
    return number in seen

"""Decides a step from its facts, and gives it the verdict that its context allows."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from lemmacheck.derivation.result import Result
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.search.outcome import Outcome
from lemmacheck.sources.tex import selection, shapes
from lemmacheck.sources.tex.attempts import FAILED, LOOK, Attempt, Route, Search
from lemmacheck.sources.tex.doubts import in_words, without_doubts
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.files import Place
from lemmacheck.sources.tex.instances import Premise
from lemmacheck.sources.tex.misreadings import misreading, within_domains
from lemmacheck.sources.tex.named import excess, theorems_named
from lemmacheck.sources.tex.problems import Posed, pose
from lemmacheck.sources.tex.reservations import reservation
from lemmacheck.sources.tex.steps import Step
from lemmacheck.syntax.latex.scope import (
    OF_A_MEASURE,
    OPAQUE,
    UNLIKELY,
    bare_letter,
    labels,
    operators,
)
from lemmacheck.syntax.printer import show
from lemmacheck.syntax.typeset.latex import to_latex
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.remainder import least
from lemmacheck.terms.sorts import NUMBER, declared_sorts
from lemmacheck.terms.tree import TRUE, Term, call, core_of, free_names, negation, var
from lemmacheck.workers.runner import Runner

# A step that names a classical theorem gets this much more work, to meet its hypotheses.
_FOR_A_THEOREM = 2
# The labels of operators that did not fit their arguments.
_UNFIT = re.compile(r"(?:dot|abs|pow|exp|log|sqrt|apply)\(")


@dataclass(frozen=True)
class Decision:
    """`posed` and `problem` are those that the verdict is of. `outcome` may hold a counterexample.

    That one meets every fact in `posed` and the usual conventions, unless the step is `declared`.
    """

    step: Step
    result: Result
    posed: Posed | None = None
    problem: Problem | None = None
    outcome: Outcome | None = None
    used: tuple[Premise, ...] = ()
    # Whether a clock cut some search short, so that the verdict may differ on another machine.
    timed_out: bool = False
    # Whether it holds only under another reading than the one that later steps are given.
    reread: bool = False
    # Whether it is an open step of which only the row is at hand, from an earlier run.
    recalled: bool = False
    route: Route | None = None

    @property
    def holds(self) -> bool:
        return self.result.verdict in (Verdict.PROVED, Verdict.CONDITIONAL)

    @property
    def has_counterexample(self) -> bool:
        return self.outcome is not None and self.outcome.verdict in FAILED


def row(place: Place, verdict: Verdict | None, **fields: Any) -> Result:
    return Result(str(place), "step", verdict, **(asdict(place) | fields))


def described(fact: Fact, moved: bool = False) -> dict[str, Any]:
    """A fact as the JSON lists it."""
    entry = {"file": fact.place.file, "line": fact.place.line, "read": fact.read}
    entry |= {"kind": fact.kind, "origin": fact.origin}
    general = sorted(fact.general & fact.term.free) if moved and fact.term else []
    return (
        entry
        | ({"for_every": general} if general else {})
        | ({"on_event": True} if fact.on_event else {})
    )


def _said(step: Step) -> dict[str, Any]:
    source = step.link.source if step.link else ""
    said = {"role": step.role, "source": step.source or None, "notes": step.notes}
    return said | {"_reason": step.reason, "_source": source, **asdict(step.place)}


def row_of(step: Step, verdict: Verdict | None, **fields: Any) -> Result:
    return row(step.place, verdict, **_said(step), **fields)


def undecided(step: Step) -> Decision:
    """The row of a dry run, or of a step that there is nothing to decide of."""
    if cause := misreading(step):
        step = replace(step, claim=TRUE, others=(), skipped=cause)
    posed, skipped = None, step.skipped
    try:
        posed = pose(step, selection.own(step, selection.usable(step))) if step.has_claim else None
    except InputError as error:
        skipped = skipped or error.cause
    again = step.without_sorts() if skipped and posed is None else None
    if again is not None and (other := undecided(again)).posed is not None:
        return other
    unfit = _unfit(posed) if posed else None
    again = step.without_sorts(_letters_to_free(posed)) if posed and unfit else None
    if again and (other := undecided(again)).posed and not _unfit(other.posed):
        return other
    verdict = Verdict.SKIPPED if skipped else None
    result = row_of(
        step,
        verdict,
        read=show(posed.statement) if posed else "",
        message=skipped,
        _problem=posed.problem(narrow=False) if posed else None,
    )
    return Decision(step, result, posed)


def _independence(problem: Problem) -> list[str]:
    """It is part of a name's sort, and so in no fact that a proof lists."""
    sorts, averaged = declared_sorts(problem.assume), shapes.averaged(problem.claim)
    return [
        f"the entries of {name} are taken to be {'i.i.d.' if sort.iid else 'independent'}"
        for name, sort in sorts.items()
        if sort.independent and name in averaged
    ]


def _unfit(posed: Posed) -> list[Term]:
    return [t for t in operators(posed.claim) if t.op in OPAQUE and _UNFIT.match(t.name)]


def _letters_to_free(posed: Posed) -> frozenset[str]:
    """The functions and vectors under an operator that does not fit them.

    A linear loss stands for its vector, and an x has many meanings. A matrix stays one.
    """
    kinds = {name: posed.sorts.get(name, NUMBER).kind.name for name in free_names(*_unfit(posed))}
    return frozenset(bare_letter(n) for n, kind in kinds.items() if kind in ("function", "vector"))


def decide(step: Step, runner: Runner, effort: float = 1, route: Route | None = None) -> Decision:
    """`effort` scales the work, and a `route` is tried first. It never gives `suspect`."""
    plain = undecided(step)
    step = plain.step
    if step.ignored is not None:
        message = f"ignored: {step.ignored}".rstrip(": ")
        ignored = replace(plain.result, verdict=Verdict.SKIPPED, message=message, _ignored=True)
        return replace(plain, result=ignored)
    if step.cited:
        return _cited(plain, runner, effort)
    if plain.result.verdict or plain.posed is None:
        return plain
    if step.role in ("definition", "assumption"):
        article = "a" if step.role == "definition" else "an"
        message = f"{article} {step.role}: there is nothing to check"
        return replace(
            plain, result=replace(plain.result, verdict=Verdict.SKIPPED, message=message)
        )
    effort *= _FOR_A_THEOREM if any(lemma.cited for lemma in theorems_named(step)) else 1
    first = _Judgement(step, plain.posed, runner, effort).decision(route)
    if first.holds and any(premise.offer.granted for premise in first.used):
        sure = _Judgement(without_doubts(step), plain.posed, runner, effort).decision(None)
        first = replace(sure, step=first.step, route=None) if sure.holds else first
    if first.result.verdict is Verdict.UNKNOWN and (beyond := excess(step)):
        first = replace(first, result=replace(first.result, message=beyond))
    for claim, notes in () if first.holds else step.others:
        other = decide(replace(step, claim=claim, notes=notes, others=()), runner, effort)
        if any(f"read as {UNLIKELY}" in note for note in notes):
            if claim.op != "eq" or not other.holds:
                continue
        elif other.holds and not _assumes_of_new_names(other, plain.posed):
            return replace(other, step=step, reread=True, route=None)
        if first.has_counterexample and not other.has_counterexample:
            message = "it fails under one reading, and another is open"
            result = replace(first.result, verdict=Verdict.UNKNOWN, witness=None, message=message)
            first = replace(first, result=result, outcome=None)
    return first


def _assumes_of_new_names(reread: Decision, usual: Posed) -> bool:
    """That `x^- <= x^+` holds where x is positive does not show that these are parts of x."""
    brought_in = reread.posed.claim.free - usual.claim.free if reread.posed else ()
    return any(need.partition(" ")[0] in brought_in for need in reread.result.needs)


def _cited(plain: Decision, runner: Runner, effort: float) -> Decision:
    """What is cited is taken on trust, unless that theorem in our library says otherwise."""
    step, message = plain.step, ""
    theorems = theorems_named(step)
    if theorems and plain.posed is not None and not plain.result.verdict:
        found = decide(replace(step, cited="", reason=step.cited), runner, effort)
        if not found.holds and (found.result.verdict in FAILED or excess(step)):
            return found
        message = "it agrees with" if found.holds else "its constants were not confirmed from"
        titles = dict.fromkeys(theorem.title for theorem in theorems)
        message += f" {', '.join(titles)} and the facts that were read"
    cited = replace(plain.result, verdict=Verdict.CITED, cites=(step.cited,), message=message)
    return replace(plain, result=cited)


class _Judgement:
    def __init__(self, step: Step, own: Posed, runner: Runner, effort: float) -> None:
        self.step, self.own = step, own
        self.reservation = step.reservation or reservation(step, own)
        self.firm = step.declared and not self.reservation
        self.search = Search(step, runner, effort, self.firm)

    def decision(self, route: Route | None) -> Decision:
        found = (route and self.search.retraced(route)) or self.search.proof()
        if found is None:
            return self._open(self.search.open)
        if outside := self._outside_a_domain():
            message = f"a function is taken outside its stated domain: {show(outside)} fails"
            return self._decision(found.posed, found.problem, Outcome(None, message))
        return replace(self._proved(found), route=self.search.route(found))

    def _outside_a_domain(self) -> Term | None:
        """Its facts are read as if it had a value everywhere."""
        for bound in within_domains(self.step, self.own.claim):
            problem = replace(self.own.problem(), claim=negation(bound))
            if self.search.ask(problem, LOOK).verdict is Verdict.PROVED:
                return bound
        return None

    def _proved(self, found: Attempt) -> Decision:
        posed, usual = found.posed.keeping(found.needed), found.usual
        problem, outcome = posed.problem(usual), found.outcome
        numbers = _numbers(posed, usual)
        if posed.doubtful:
            general = posed.problem(usual, narrow=False)
            if (wide := self.search.ask(general, LOOK)).verdict is Verdict.PROVED:
                problem, outcome, numbers = general, wide, []
        elif self.step.declared and not usual:
            # The row of a step with comments has them all, and its margin.
            comments = (t for t, p in found.posed.given.items() if selection.is_commented(p.offer))
            whole = found.posed.keeping([*comments, *found.needed]).problem()
            if (full := self.search.ask(whole, 1, brief=False)).verdict is Verdict.PROVED:
                problem, outcome = whole, full
        added = [*posed.presumed, *usual]
        used = _distinct([*posed.unfolded, *posed.given.values()])
        granted = dict.fromkeys(fact for premise in used for fact in premise.offer.granted)
        needs = [*numbers, *map(show, added), *(fact.read for fact in granted if fact.term)]
        unread = list(dict.fromkeys(in_words(fact) for fact in granted if fact.term is None))
        trusts = outcome.judgement.trusts if outcome.judgement else ()
        trusts += ("opaque terms are real and finite",) * bool(labels(posed.statement))
        worded = (
            p.offer.fact.place.line for p in used if p.offer.by_comment and p.offer.fact.background
        )
        trusts += tuple(f"the hypotheses in words of the statement on line {n}" for n in worded)
        is_chancy = any(premise.offer.fact.on_event for premise in used)
        trusts += ("the stated probability of its events",) * is_chancy
        whole_numbers = (core_of(term).args[0] for term in posed.integers)
        integers = [f"{show(term)} is taken to be an integer" for term in whole_numbers]
        fields: dict[str, Any] = {
            "uses": tuple(described(premise.offer.fact, premise.moved) for premise in used),
            "trusts": trusts,
            "notes": (*self.step.notes, *posed.notes, *integers, *_independence(problem)),
        }
        if needs or unread:
            comment = f"% lemmacheck: assume {_comment(problem, posed, needs, added)}"
            message = "proved under: " + "; ".join([*unread, *[comment] * bool(needs)])
            fields |= {
                "verdict": Verdict.CONDITIONAL,
                "needs": (*needs, *(show(Term("premise", (), words)) for words in unread)),
                "message": message,
            }
        if numbers and self.step.declared and not added:
            fields |= {"verdict": Verdict.UNKNOWN, "trusts": ()}
            outcome = Outcome(None)
        return self._decision(posed, problem, outcome, used, **fields)

    def _open(self, attempts: Sequence[Attempt]) -> Decision:
        own = attempts[0]
        consistent = [each for each in attempts if each.outcome.verdict is not Verdict.VACUOUS]
        if own not in consistent:
            commented = all(p.offer.fact.origin == "annotated" for p in own.posed.given.values())
            if self.firm and commented and not self.step.premises:
                return self._decision(own.posed, own.problem, own.outcome)
            message = "the hypotheses that were read for it contradict each other"
            return self._decision(own.posed, own.problem, Outcome(None, message))
        whole = [each for each in consistent if not each.choice.lean]
        widest = next((each for each in whole if not each.choice.scalar), whole[-1])
        # A counterexample at single indices may break the recursion at another.
        widest = next((a for a in consistent if a.choice.also and not a.failed), widest)
        if self.firm and own.failed and not widest.failed:
            beyond = (term for term in widest.posed.given if term not in own.posed.given)
            names = free_names(*own.problem.assume, own.problem.claim)
            widest = widest if any(term.free <= names for term in beyond) else own
        posed, problem, outcome = widest.posed, widest.problem, widest.outcome
        self.reservation = self.reservation or posed.inexact
        if widest.failed and self.firm and not self.reservation:
            return self._decision(posed, problem, self.search.ask(problem, 1, brief=False))
        fields: dict[str, Any] = {"verdict": Verdict.UNKNOWN, "witness": None, "trusts": ()}
        fields["left"] = to_latex(least(self.own.claim))
        typed = (n for n in labels(self.own.statement) if not n.startswith(OF_A_MEASURE))
        opaque = [label[:40] for label in typed if label.strip(". ")]
        if widest.failed:
            cause = self.reservation or "it is wrong, or rests on something that was not found"
            fields["message"] = f"it does not follow from the facts that were read: {cause}"
        elif unread := _unread(self.own):
            fields["message"] = f"not proved with {unread} as an opaque quantity"
            fields["verdict"] = Verdict.SKIPPED
        elif opaque:
            fields["message"] = f"not proved with {', '.join(opaque[:4])} as opaque"
            fields["verdict"] = Verdict.SKIPPED if self.step.declared else Verdict.UNKNOWN
        return self._decision(posed, problem, outcome, **fields)

    def _decision(
        self,
        posed: Posed,
        problem: Problem,
        outcome: Outcome,
        used: tuple[Premise, ...] = (),
        **fields: Any,
    ) -> Decision:
        step, outcomes = self.step, self.search.outcomes.values()
        fields = {**_said(step), "read": show(self.own.statement), **fields}
        fields["seconds"] = sum(each.seconds for each in outcomes)
        result = Result.of(str(step.place), "step", problem, outcome, **fields)
        late = [each for each in outcomes if each.timed_out]
        if (
            late
            and late[0].message not in result.message
            and result.verdict in (Verdict.UNKNOWN, Verdict.CONDITIONAL)
        ):
            result = replace(result, message=f"{result.message}; {late[0].message}".lstrip("; "))
        if result.verdict is Verdict.UNKNOWN:
            result = replace(result, _outcome=replace(outcome, judgement=None))
        step = replace(step, reservation=self.reservation)
        return Decision(step, result, posed, problem, outcome, used, bool(late))


def _distinct(premises: Sequence[Premise]) -> tuple[Premise, ...]:
    found: dict[Fact, Premise] = {}
    for premise in sorted(premises, key=lambda premise: premise.moved):
        found[premise.offer.fact] = premise
    return tuple(
        sorted(found.values(), key=lambda p: (p.offer.fact.place.file, p.offer.fact.place.line))
    )


def _numbers(posed: Posed, usual: Sequence[Term]) -> list[str]:
    """Hypotheses that say that the doubtful names are not random."""
    said = []
    for name in sorted(posed.doubtful):
        sort = posed.sorts.get(name, NUMBER)
        if sort.vector or sort.sequence:
            said.append(f"{name} is{' vector' * sort.vector}{' sequence' * sort.sequence}")
        elif not any(var(name) in need.args for need in usual):
            said.append(f"{name} in {'Z' if call('integer', var(name)) in posed.integers else 'R'}")
    return said


def _comment(problem: Problem, posed: Posed, needs: Sequence[str], added: Sequence[Term]) -> str:
    """It also declares what is random or a vector, which a comment would else make a number."""
    named = free_names(*added) - posed.doubtful - free_names(*posed.given)
    declared = [show(h) for h in problem.assume if h.op == "declare" and h.free & named]
    declared = [text for text in declared if text not in needs]
    # A quantifier reaches to the end of the line, so it is bracketed among others.
    parts = [f"({n})" if n.startswith("forall") and len(needs) > 1 else n for n in needs]
    return ", ".join([*declared, *parts])


def _unread(posed: Posed) -> str:
    """A term that was not read, and is a whole side."""
    unread = posed.findings.unread
    return next((unread[side.name] for side in posed.claim.args if side.name in unread), "")

"""What every kind of evidence has at hand: the steps, their neighbours, and the prover."""

import re
from dataclasses import replace
from functools import cache, cached_property

from lemmacheck.kernel.verdict import Verdict
from lemmacheck.sources.tex import selection, shapes
from lemmacheck.sources.tex.derivatives import QUOTIENT
from lemmacheck.sources.tex.document import Document
from lemmacheck.sources.tex.layout import Link
from lemmacheck.sources.tex.problems import pose
from lemmacheck.sources.tex.record import Paper
from lemmacheck.sources.tex.slips.bench import Bench, canonical, is_on_bench
from lemmacheck.sources.tex.slips.edits import Edit, symbol
from lemmacheck.sources.tex.slips.findings import Decisions, Fix
from lemmacheck.sources.tex.slips.mentions import inventory
from lemmacheck.sources.tex.slips.passages import Formulas, family, spelling
from lemmacheck.sources.tex.slips.patches import patched, written
from lemmacheck.sources.tex.slips.screen import Screen, Variant
from lemmacheck.sources.tex.source import Source
from lemmacheck.sources.tex.steps import Step
from lemmacheck.sources.tex.verdicts import Decision, decide
from lemmacheck.syntax.latex.nodes import Nodes, descendants, spelled
from lemmacheck.syntax.latex.scope import bare_letter
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.problem import Problem
from lemmacheck.workers.runner import Runner

_GLANCE = 0.15
_NEAR_LINES = 200
# In steps: how far off the neighbours of a step may be, and how many are looked at.
_SURVEYED, _NEIGHBOURS = 30, 10
_MACRO = re.compile(r"\$\\[A-Za-z]+\$")
_GIVES_A_REASON = re.compile(
    r"\b(?:since|because|using|use[sd]?|by|fact|recall\w*|as|substitut\w+)\b"
)
_MAY_BE_FALSE = re.compile(
    r"contradict|absurd|impossible|cannot|can't|\bnot\b|n't\b|\bfalse|wrong|incorrect|nonsense"
    r"|\bmod(?:ulo)?\b|binary field|\bround(?:ing|ed)\b|percent|worst case|\btight\b|reversed"
)


class Inquiry:
    def __init__(
        self, paper: Paper, decisions: Decisions, document: Document, runner: Runner
    ) -> None:
        self.paper, self.decisions, self.document, self.runner = paper, decisions, document, runner
        self.source = Source(document.files)
        self.formulas = Formulas(paper.formulas)
        self.bench = cache(self._bench)
        # The steps whose evidence has turned on formulas far from them.
        self.surveyed: set[int] = set()

    @cached_property
    def screen(self) -> Screen:
        return Screen(self.runner.options.fresh)

    def _bench(self, number: int) -> Bench | None:
        decision = self.decisions.get(number)
        return Bench(decision) if decision and is_on_bench(decision) else None

    def is_exempt(self, number: int) -> bool:
        """Whether no finding may be put on it."""
        decision = self.decisions[number]
        return bool(decision.step.ignored is not None or decision.step.cited or decision.timed_out)

    def is_open(self, number: int, or_supposed: bool = False) -> bool:
        """Whether it is read but not proved, and the author claims it outright."""
        step, decision = self.paper.steps[number], self.decisions[number]
        unproved = decision.result.verdict in (Verdict.UNKNOWN, Verdict.SKIPPED)
        claimed = step.asserted and step.role in ("step", "statement")
        claimed |= or_supposed and step.role != "definition"
        is_hedged = step.reservation and not or_supposed
        doubted = is_hedged or decision.timed_out or _MAY_BE_FALSE.search(step.words)
        excused = doubted or step.ignored is not None or _names_a_value(step)
        return unproved and claimed and decision.posed is not None and not excused

    def is_well_read(self, number: int) -> bool:
        """Whether the steps round it mostly hold. If not, one more that fails tells nothing."""
        self.surveyed.add(number)
        step = self.paper.steps[number]
        near = self.paper.steps[max(number - _SURVEYED, 0) : number + _SURVEYED + 1]
        claims = [other for other in near if other.role == "step" and other.number != number]
        others = [o for o in claims if o.number not in step.chain or abs(o.number - number) > 1]
        nearest = sorted(others, key=lambda other: abs(other.number - number))[:_NEIGHBOURS]
        failing = sum(not (self.decisions.get(o.number) or self.decided(o)).holds for o in nearest)
        return failing <= _NEIGHBOURS // 2

    def neighbour(self, bench: Bench, side: int) -> Bench | None:
        """The other step that has this side."""
        other = self.bench(bench.step.number + (1 if side else -1))
        shared = other is not None and other.sides[1 - side] is bench.sides[side]
        return other if shared and other and other.step.number in bench.step.chain else None

    def decided(self, step: Step) -> Decision:
        return decide(step, self.runner)

    def fix(self, bench: Bench, variant: Variant) -> Fix | None:
        return self.mended(bench, variant.edit, bench.link_with(variant.side, variant.edit.whole))

    def mended(self, bench: Bench, edit: Edit, link: Link) -> Fix | None:
        """None unless the edited text is proved, and not by taking the printed one for granted."""
        found = patched(bench.step, edit, link, self.document)
        if found is None or not (decision := self.decided(found[1])).holds:
            return None
        is_circular = bench.decision.result.read in decision.result.needs
        return None if is_circular or _flattens(bench, decision) else Fix(found[0], decision)

    def is_needless(self, bench: Bench, fix: Fix) -> bool:
        """Whether what proves the edited step proves the printed one too."""
        printed, edited = bench.decision.problem, fix.decision.problem
        is_bare = not (fix.decision.used or fix.decision.result.needs)
        if printed is None or edited is None or is_bare:
            return False
        return self.proves(replace(edited, claim=printed.claim))

    def is_a_variant(self, bench: Bench, fix: Fix) -> bool:
        """Whether it is meant to differ from the fact that proves its fix.

        So do two rows of one display, and a lone equation that the fix makes a copy of the fact.
        """
        step, facts = bench.step, [premise.offer.fact for premise in fix.decision.used]
        left, right = fix.decision.step.claim.args
        if bench.op == "eq" and bench.is_identity((left, right)):
            return False
        near = self.paper.steps[max(step.number - len(step.links), 0) : step.number]
        # What a chain starts by defining is meant to hold along it.
        rows = {r.place for r in near if r.tokens is step.tokens and r.number not in step.chain}
        claims = (self.paper.steps[n] for f in facts if f.kind == "claim" for n in f.steps)
        is_beside = any(fact.place in rows and fact.general for fact in facts)
        is_beside |= any(row.tokens is step.tokens for row in claims)
        sides = {*map(canonical, fix.decision.step.claim.args)}
        copied = (f.term for f in facts if f.term and f.term.op == "eq")
        is_copy = any({*map(canonical, term.args)} == sides for term in copied)
        return (is_copy and len(step.chain) < 2) or is_beside

    def may_hold(self, bench: Bench, link: Link) -> bool:
        return self.glance(bench, link) is Verdict.PROVED

    def glance(self, bench: Bench, link: Link) -> Verdict:
        """One brief try, for edits that no sample point can screen."""
        step = bench.step.edited(link)
        try:
            posed = pose(step, selection.everything(selection.usable(step)))
        except InputError:
            return Verdict.SKIPPED
        return self._briefly(posed.problem(posed.usual)) if step.has_claim else Verdict.SKIPPED

    def proves(self, problem: Problem) -> bool:
        return self._briefly(problem) is Verdict.PROVED

    def refutes(self, problem: Problem) -> bool:
        return self._briefly(problem, refute_only=True) is Verdict.REFUTED

    def _briefly(self, problem: Problem, refute_only: bool = False) -> Verdict:
        options = replace(self.runner.options.share(_GLANCE), brief=True, refute_only=refute_only)
        try:
            return self.runner.decide_one(problem, options).verdict
        except InputError:
            return Verdict.SKIPPED

    def fix_of_relation(self, bench: Bench, sign: str) -> Fix | None:
        old = bench.link.relation
        typed = self.source.text([old])
        # The author's own spelling: `\geq` for `\leq`.
        spelt = sign + typed[3:] if typed[:3] in (r"\le", r"\ge") and len(sign) > 1 else sign
        edit = Edit("relation", [old], [symbol(spelt)], ())
        return self.mended(bench, edit, replace(bench.link, relation=replace(old, text=sign)))

    def holds_with(self, bench: Bench, side: int, nodes: Nodes) -> bool:
        return self.decided(bench.step.edited(bench.link_with(side, nodes))).holds

    def replaces_a_stray(self, bench: Bench, edit: Edit) -> bool:
        """No fact speaks of a name that occurs nowhere else."""
        number = self.formulas.number_at(bench.step.position)
        kept = {spelling(mention) for mention in inventory(edit.new).mentions}
        gone = [m for m in inventory(edit.old).mentions[:1] if spelling(m) not in kept]
        if number is None or not gone or edit.kind == "factor":
            return False
        self.surveyed.add(bench.step.number)
        # The longer the step, the less likely that it is mended by chance.
        reach = 40 if bench.step.claim.size >= 20 else number
        key = family(gone[0]) if gone[0].subscript else gone[0].stem
        return self.formulas.count(key, self.formulas.around(number, reach, 10)) == 1

    def is_all_read(self, bench: Bench, edit: Edit) -> bool:
        """Whether nothing went unread about the names that an edit takes out or puts in.

        An equation of just those was not put to use, or the step would have been proved.
        """
        nodes = descendants([*edit.old, *edit.new])
        letters = {node.text.partition("_")[0] for node in nodes if node.kind in ("letter", "word")}
        said = (fact.term for fact in bench.step.facts if fact.term and fact.term.op == "eq")
        if len(letters) > 1 and any({*map(bare_letter, term.free)} == letters for term in said):
            return False
        unread = {bare_letter(key) for key in bench.step.unread}
        return unread.isdisjoint(letters) if letters else not unread

    def change(self, edit: Edit) -> str:
        """In words: "with $a$ for $b$"."""
        old = self.source.quote(edit.old)
        if edit.old[0].kind == "number" and _MACRO.fullmatch(old):
            old = f"the ${spelled(edit.old)}$ in {old}"
        return (
            f"with ${written(edit.new, self.source, edit.old)}$ for {old}"
            if edit.new
            else f"without {old}"
        )


def _flattens(bench: Bench, edited: Decision) -> bool:
    """Whether the edited step is proved of numbers, where the printed one has matrices."""
    new = edited.posed
    return new is not None and any(n not in new.sorts for n in bench.matrices & new.claim.free)


def _names_a_value(step: Step) -> bool:
    """In running text, `s = 1` or `s > 0` mostly picks a case or recalls a definition.

    Alone in a display outside a proof, `f(x) = ...` may define its name anew.
    """
    if step.claim.op != "eq":
        return step.inline and shapes.bound_on(step.claim) is not None
    lone = any(side.op in ("var", "index", "e", "pi") for side in step.claim.args)
    if step.inline:
        return step.role == "step" and (lone or _is_a_value(step))
    is_alone = len(step.chain) < 2 and not (step.proof or step.proves)
    return is_alone and _is_a_value(step)


def _is_a_value(step: Step) -> bool:
    """Whether its left side is a name, or the value of a function that is no derivative."""
    left = step.claim.args[0]
    is_derivative = "_prime" in shapes.key_of(left) and len(left.args) < 3
    return left.op in shapes.ATOMS and not (is_derivative or QUOTIENT.fullmatch(left.name))


def has_unread_nearby(step: Step) -> bool:
    """In a long text, a letter has had many meanings."""
    unread = (place for place in step.unread.values() if place.file == step.place.file)
    return any(step.place.line - place.line < _NEAR_LINES for place in unread)


def gives_a_reason(step: Step) -> bool:
    return bool(step.reason or _GIVES_A_REASON.search(step.words))


def as_printed(bench: Bench) -> str:
    return "it fails as printed" if bench.is_refuted else "its sides differ at sample points"


def under(fix: Fix) -> str:
    """What a proof takes for granted, to end a sentence with."""
    needs = fix.decision.result.needs
    return f" (where {', '.join(needs)})" if needs else ""

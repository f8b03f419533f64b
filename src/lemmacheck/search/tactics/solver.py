"""Calls z3 on the polynomial abstraction, adding the facts that each model it finds breaks."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

from lemmacheck.kernel import facts, smt
from lemmacheck.kernel.normal import Context
from lemmacheck.kernel.proof import Goal, Proof, RejectedError
from lemmacheck.kernel.signs import OF_RELATION, sign_of
from lemmacheck.search.asking import ask
from lemmacheck.search.budget import spend
from lemmacheck.search.instances import Instances
from lemmacheck.search.plans import Plan, Searcher, Tactic
from lemmacheck.search.roundings import Instance
from lemmacheck.search.view import View
from lemmacheck.terms.rational import ARITHMETIC, rational
from lemmacheck.terms.tree import RELATIONS, Term

# For each level: whether to split roots and logs, digits of constants, rounds, engines and work.
_LEVELS = (
    [(True, 9, 2, [("nlsat0", 40_000)])],
    [(True, 9, 7, [("nlsat0", 120_000), ("smt", 15_000), ("nlsat1", 80_000)])],
    [
        (True, 24, 20, [("nlsat3", 300_000), ("nlsat0", 500_000), ("smt", 60_000)]),
        (False, 9, 7, [("nlsat0", 200_000), ("smt", 40_000), ("nlsat2", 150_000)]),
    ],
    [(True, 9, 40, [("nlsat4", 1_000_000), ("nlsat0", 2_000_000), ("smt", 200_000)])],
)
_FACTS_A_ROUND = 4
_LINEAR_GLANCE = ("smt", 3000)
_HEAVY_PRODUCT = 25


def at_level(level: int) -> Tactic:
    def tactic(prover: Searcher, view: View) -> Iterator[Plan]:
        if proof := prover.by_solver(view, level):
            yield proof

    return tactic


class SolverSearch:
    def __init__(self) -> None:
        self.work = 0.0
        self._answers: dict[tuple[Goal, int], Proof | None] = {}

    def prove(self, view: View, level: int) -> Proof | None:
        if (view.goal, level) not in self._answers:
            proof = None
            for settings in _LEVELS[level]:
                with suppress(RejectedError):
                    proof = proof or self._refine(view.goal, level, *settings)
            self._answers[view.goal, level] = proof
        return self._answers[view.goal, level]

    def _refine(
        self,
        goal: Goal,
        level: int,
        split: bool,
        digits: int,
        rounds: int,
        engines: list[tuple[str, int]],
    ) -> Proof | None:
        used: smt.Instances = ()
        encoding = smt.Encoding(goal, split)
        pool: Instances | None = None
        # nlsat factors every polynomial first, also in a case that plays no part.
        engines = [_LINEAR_GLANCE] * _has_heavy_case(encoding.formulas) + engines
        for remaining in reversed(range(rounds)):
            script = encoding.script(False, digits)
            spend(0.5 + len(script.text) / 500)
            for engine, work in list(engines):
                answer = ask(script.text, engine, work)
                self.work += 0.3 + len(script.text) / 3000
                if answer.status != "unknown":
                    break
                self.work += work / (6000 if engine == "smt" else 50_000)
                engines.append(engines.pop(0))
            if answer.status == "unsat":
                return Proof("z3", (used, split, False, digits, engine, work))
            if answer.status == "unknown" or not remaining:
                break
            pool = pool or Instances(goal, split)
            values = {
                atom: answer.model.get(name, Fraction(0)) for name, atom in script.variables.items()
            }
            more = tuple(_broken(pool, _Model(pool.context, values), used, level))
            if not more:
                break
            used += more
            encoding.add(more)
        whole = encoding.script(True, digits).text if level else ""
        work = 20_000 * level
        if "is_int" in whole and ask(whole, "smt", work).status == "unsat":
            return Proof("z3", (used, split, True, digits, "smt", work))
        return None


def _has_heavy_case(formulas: list[Term]) -> bool:
    cases = (case for formula in formulas if formula.op == "or" for case in formula.args)
    sides = (case.args[0] for case in cases if case.op in RELATIONS)
    return any(side.op == "mul" and side.size > _HEAVY_PRODUCT for side in sides)


def _broken(pool: Instances, model: "_Model", used: smt.Instances, level: int) -> list[Instance]:
    """Facts of the plainest tier that has any which the model breaks."""
    found = [] if used else pool.linking()
    for index in range(len(pool.tiers) if level else 1):
        spend(1 + len(model.values) / 40)
        broken = [
            f
            for f in pool.tier(index)
            if f not in used and model.truth(facts.instance(*f)) is False
        ]
        found += broken[: _FACTS_A_ROUND * (3 if index == 0 else 1)]
        if found:
            return list(dict.fromkeys(found))
    return [fact for fact in pool.at_model(model.value) if fact not in used] if level else []


class _Model:
    """Evaluates terms with the atoms at the solver's values. None where it has none."""

    def __init__(self, context: Context, values: Mapping[Term, Fraction]) -> None:
        self.context = context
        self.values: dict[Term, Fraction | None] = dict(values)

    def value(self, term: Term) -> Fraction | None:
        if term not in self.values:
            self.values[term] = None
            with suppress(RejectedError):
                self.values[term] = self._compute(term)
        return self.values[term]

    def _compute(self, term: Term) -> Fraction | None:
        if (exact := rational(term)) is not None or term in self.context.ring.position:
            return exact
        power = rational(term.args[1]) if term.op == "pow" else None
        if term.op not in ("add", "mul", "neg", "div") and (
            power is None or power.denominator != 1
        ):
            return self.value(self.context.value(term).term)
        args = [value for arg in term.args if (value := self.value(arg)) is not None]
        if len(args) < len(term.args):
            return None
        return ARITHMETIC[term.op](*args)

    def truth(self, formula: Term) -> bool | None:
        op, args = formula.op, formula.args
        if op in OF_RELATION:
            left, right = self.value(args[0]), self.value(args[1])
            return (
                None if left is None or right is None else sign_of(left - right) <= OF_RELATION[op]
            )
        if op == "implies":
            premise = self.truth(args[0])
            return self.truth(args[1]) if premise else None if premise is None else True
        parts = [self.truth(arg) for arg in args] if op in ("and", "or", "iff") else [None]
        if op == "iff":
            return None if None in parts else parts[0] is parts[1]
        decisive = op == "or"
        return decisive if decisive in parts else None if None in parts else not decisive

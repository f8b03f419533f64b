"""Calls z3 on the polynomial abstraction, adding the facts that each model it finds breaks."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING

from lemmacheck.kernel import facts, smt, solver
from lemmacheck.kernel.normal import Context
from lemmacheck.kernel.proof import Goal, Proof, RejectedError
from lemmacheck.kernel.signs import OF_RELATION, sign_of
from lemmacheck.search import instances
from lemmacheck.search.budget import check_time
from lemmacheck.search.plans import Plan, Tactic
from lemmacheck.search.view import View
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import TRUE, Term, subterms

if TYPE_CHECKING:
    from lemmacheck.search.prover import Prover

# For each level: whether to split roots and logs, digits of constants, rounds, engines and work.
_LEVELS = (
    [(True, 9, 2, [("nlsat0", 15_000)])],
    [(True, 9, 8, [("nlsat0", 40_000), ("smt", 30_000), ("nlsat1", 30_000)])],
    [
        (False, 9, 8, [("nlsat0", 80_000), ("smt", 80_000), ("nlsat2", 60_000)]),
        (True, 24, 24, [("nlsat3", 100_000), ("nlsat0", 150_000), ("smt", 100_000)]),
    ],
    [(True, 9, 40, [("nlsat4", 400_000), ("nlsat0", 800_000), ("smt", 500_000)])],
)
_FACTS_A_ROUND = 6
Model = Mapping[Term, Fraction]


def at_level(level: int) -> Tactic:
    def tactic(prover: "Prover", view: View) -> Iterator[Plan]:
        if proof := prover.solver.prove(view, level):
            yield proof

    return tactic


class SolverSearch:
    def __init__(self) -> None:
        self._answers: dict[tuple[Goal, int], Proof | None] = {}

    def prove(self, view: View, level: int) -> Proof | None:
        if (view.goal, level) not in self._answers:
            proof = None
            for settings in _LEVELS[level]:
                with suppress(RejectedError):
                    proof = proof or _refine(view.goal, level, *settings)
            self._answers[view.goal, level] = proof
        return self._answers[view.goal, level]


def _refine(
    goal: Goal, level: int, split: bool, digits: int, rounds: int, engines: list[tuple[str, int]]
) -> Proof | None:
    used: smt.Instances = ()
    pool: _Pool | None = None
    engines = list(engines)
    for _ in range(rounds):
        script = smt.encode(goal, used, split, False, digits)
        for engine, work in list(engines):
            check_time()
            answer = solver.ask(script.text, engine, work)
            if answer.status != "unknown":
                break
            engines.append(engines.pop(0))
        if answer.status == "unsat":
            return Proof("z3", (used, split, False, digits, engine, work))
        if answer.status == "unknown":
            break
        model = {
            atom: answer.model.get(name, Fraction(0)) for name, atom in script.variables.items()
        }
        pool = pool or _Pool(goal, split)
        more = [fact for fact in pool.broken(model, level) if fact not in used]
        if not more:
            break
        used += tuple(more)
    whole = smt.encode(goal, used, split, True, digits).text if level else ""
    work = 40_000 * level
    if "is_int" in whole and solver.ask(whole, "smt", work).status == "unsat":
        return Proof("z3", (used, split, True, digits, "smt", work))
    return None


class _Pool:
    """Instances of the table's facts that bear on a goal, in tiers that are made when needed."""

    def __init__(self, goal: Goal, split: bool) -> None:
        self.context = Context(goal.hypotheses, goal.claim, split=split)
        self.context.formula(goal.claim)
        self.maker = instances.Instances(goal, self.context)
        self.tiers: list[list[tuple[instances.Instance, Term]]] = []

    def _tier(self, index: int) -> list[tuple[instances.Instance, Term]]:
        if index == len(self.tiers):
            self.tiers.append([])
            for fact in self.maker.tiers[index]():
                check_time()
                with suppress(RejectedError):
                    formula = self.context.formula(facts.instance(*fact))
                    if formula is not TRUE and formula.size < 600:
                        self.tiers[index].append((fact, formula))
        return self.tiers[index]

    def broken(self, model: Model, level: int) -> list[instances.Instance]:
        values = dict(model)
        for index in range(len(self.maker.tiers) if level else 1):
            found = [
                (formula.size, fact)
                for fact, formula in self._tier(index)
                if _truth(formula, values) is False
                or (index == 0 and _has_new_atoms(formula, model, self.context))
            ]
            if found:
                found.sort(key=lambda pair: pair[0])
                return [fact for _, fact in found[: _FACTS_A_ROUND * (3 if index == 0 else 1)]]
        return list(self.maker.at_model(lambda term: _value(term, values))) if level else []


def _has_new_atoms(formula: Term, model: Model, context: Context) -> bool:
    return any(
        part in context.ring.position and part not in model for part in subterms(formula)
    ) and any(part in model and part.op != "var" for part in subterms(formula))


def _value(term: Term, values: dict[Term, Fraction]) -> Fraction | None:
    """Of a term in normal form, in which the atoms have the model's values."""
    if term in values:
        return values[term]
    if term.op not in ("add", "mul", "neg", "div", "pow"):
        return rational(term)
    args = [value for arg in term.args if (value := _value(arg, values)) is not None]
    if len(args) < len(term.args) or (term.op == "div" and not args[1]):
        return None
    result = args[0]
    if term.op == "neg":
        result = -result
    elif term.op == "pow":
        if args[1].denominator != 1 or not 0 <= args[1] <= 400:
            return None
        result **= int(args[1])
    for other in args[1:] if term.op != "pow" else ():
        result = (
            result + other
            if term.op == "add"
            else result * other
            if term.op == "mul"
            else result / other
        )
    values[term] = result
    return result


def _truth(formula: Term, values: dict[Term, Fraction]) -> bool | None:
    if formula.op in ("and", "or"):
        parts = [_truth(arg, values) for arg in formula.args]
        decisive = formula.op == "or"
        return decisive if decisive in parts else None if None in parts else not decisive
    if formula.op in OF_RELATION:
        value = _value(formula.args[0], values)
        return None if value is None else sign_of(value) <= OF_RELATION[formula.op]
    return False if formula.op == "false" else None

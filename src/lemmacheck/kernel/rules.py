"""The rules of logic, and those that close a scalar goal by algebra."""

from lemmacheck.kernel import facts, smt, solver
from lemmacheck.kernel.normal import denying
from lemmacheck.kernel.proof import Goal, require, rule
from lemmacheck.terms.tree import (
    FALSE,
    PROPOSITIONS,
    TRUE,
    Term,
    call,
    conjuncts,
    negation,
    operators_in,
    var,
)


def _assuming(goal: Goal, formula: Term) -> Goal:
    require(formula.op in PROPOSITIONS, "only a proposition can be assumed")
    require("declare" not in operators_in(formula), "sorts are fixed")
    return goal.assuming(formula)


@rule("", scalar_only=False)
def assumption(goal: Goal) -> list[Goal]:
    if goal.claim in goal.hypotheses:
        return []
    known = {TRUE, *conjuncts(*goal.hypotheses)}
    require(FALSE in known or known.issuperset(conjuncts(goal.claim)), "not a hypothesis")
    return []


@rule("", scalar_only=False)
def both(goal: Goal) -> list[Goal]:
    """Each part of a conjunction, given those before it; or each direction of an `iff`."""
    if goal.claim.op == "iff":
        left, right = goal.claim.args
        return [_assuming(goal, left).showing(right), _assuming(goal, right).showing(left)]
    goals = []
    for part in conjuncts(goal.claim):
        goals.append(goal.showing(part))
        goal = _assuming(goal, part)
    return goals


@rule("First show {0}.", scalar_only=False)
def have(goal: Goal, formula: Term) -> list[Goal]:
    return [goal.showing(formula), _assuming(goal, formula)]


@rule("Split on whether {0}.", scalar_only=False)
def cases(goal: Goal, formula: Term) -> list[Goal]:
    return [_assuming(goal, formula), _assuming(goal, negation(formula))]


@rule("", scalar_only=False)
def keep(goal: Goal, hypotheses: tuple[Term, ...]) -> list[Goal]:
    """Drop the other hypotheses. Declarations stay, since they say what the names mean."""
    known = conjuncts(*goal.hypotheses)
    require(set(conjuncts(*hypotheses)) <= set(known), "not all of these are hypotheses")
    declarations = [h for h in known if h.op == "declare"]
    return [Goal(conjuncts(*declarations, *hypotheses), goal.claim)]


@rule("", scalar_only=False)
def introduce(goal: Goal) -> list[Goal]:
    require(goal.claim.op == "implies", "the claim is no implication")
    return [_assuming(goal, goal.claim.args[0]).showing(goal.claim.args[1])]


@rule("Suppose not, and contradict {0}.", scalar_only=False)
def contrapose(goal: Goal, hypothesis: Term) -> list[Goal]:
    require(hypothesis is TRUE or hypothesis in goal.hypotheses, "not a hypothesis")
    require(hypothesis.op != "declare", "sorts are fixed")
    others = tuple(h for h in goal.hypotheses if h is not hypothesis)
    denial = FALSE if hypothesis is TRUE else negation(hypothesis)
    return [_assuming(Goal(others, denial), negation(goal.claim))]


@rule("Write {0} for {1}.")
def define(goal: Goal, name: str, value: Term) -> list[Goal]:
    require(name not in goal.names | value.free, f"{name} is taken")
    require(value.op not in PROPOSITIONS, "only a quantity can be named")
    return [goal.assuming(call("eq", var(name), value))]


@rule("Put {1} for {0}.")
def replace(goal: Goal, old: Term, new: Term) -> list[Goal]:
    """Replace a quantity everywhere by one that equals it."""
    require(old.op not in PROPOSITIONS and new.op not in PROPOSITIONS, "these are no quantities")

    def put(term: Term) -> Term:
        if term is old:
            return new
        return term.with_args(map(put, term.args)) if old.free <= term.free else term

    changed = Goal(conjuncts(*map(put, goal.hypotheses)), put(goal.claim))
    return [goal.showing(call("eq", old, new)), changed]


@rule("Rearranged, this is {0}.", trusts=("flint",))
def restate(goal: Goal, claim: Term, split: int) -> list[Goal]:
    context, denial = denying(goal, bool(split))
    require(context.formula(negation(claim)) is denial, "the normal forms differ")
    return [goal.showing(claim)]


@rule(
    "This is immediate from the signs and ranges of the terms, once simplified.", trusts=("flint",)
)
def algebra(goal: Goal, split: int) -> list[Goal]:
    require(FALSE in smt.Encoding(goal, bool(split)).formulas, "the normal form leaves it open")
    return []


@rule("Use the fact {0}.")
def by_fact(goal: Goal, name: str, terms: tuple[Term, ...]) -> list[Goal]:
    fact = facts.instance(name, terms)
    require(fact.op == "implies" and fact.args[1] is goal.claim, "the fact concludes otherwise")
    return [goal.showing(fact.args[0])]


@rule("This is polynomial arithmetic (z3).", trusts=("flint", "z3"))
def z3(
    goal: Goal, known: smt.Instances, split: int, integers: int, digits: int, engine: str, work: int
) -> list[Goal]:
    script = smt.encode(goal, known, bool(split), bool(integers), digits)
    require(solver.ask(script.text, engine, work).status == "unsat", "z3 does not prove it")
    return []

"""A checked proof in words, and as the scripts that another solver can decide again."""

from typing import Any

from lemmacheck.kernel import facts, smt
from lemmacheck.kernel.judge import facts_used
from lemmacheck.kernel.proof import RULES, Argument, Goal, Proof, premises, replay
from lemmacheck.syntax.printer import show
from lemmacheck.terms.tree import Term

_ROUTINE = ("assumption", "algebra", "evaluate")


def _text(argument: Argument) -> str:
    if isinstance(argument, tuple):
        return ", ".join(map(_text, argument))
    return show(argument) if isinstance(argument, Term) else str(argument)


def _is_routine(proof: Proof) -> bool:
    bookkeeping = proof.rule in _ROUTINE or not RULES[proof.rule].says
    return bookkeeping and all(map(_is_routine, proof.children))


def explain(goal: Goal, proof: Proof, indent: str = "") -> list[str]:
    """One line a step. Side conditions that are plain at a glance are left out."""
    used: list[Any] = facts_used(proof)
    known = [show(facts.instance(*fact)) for fact in used]
    says = RULES[proof.rule].says
    arguments = known if proof.rule == "by_fact" else map(_text, proof.arguments)
    lines = [indent + says.format(*arguments)] if says else []
    if proof.rule == "z3":
        lines += [f"{indent}  using {fact}" for fact in known]
    branches = list(zip(premises(goal, proof.rule, *proof.arguments), proof.children, strict=True))
    if proof.rule in ("have", "replace"):
        (side, side_proof), (rest, rest_proof) = branches
        detail = [] if _is_routine(side_proof) else explain(side, side_proof, indent + "  ")
        return lines + detail + explain(rest, rest_proof, indent)
    shown = [b for b in branches if proof.rule == "cases" or not _is_routine(b[1])] or branches[-1:]
    for subgoal, child in shown:
        if len(branches) == 1 or (not says and len(shown) == 1 and subgoal is branches[-1][0]):
            lines += explain(subgoal, child, indent)
            continue
        added = ", ".join(show(h) for h in subgoal.hypotheses if h not in goal.hypotheses)
        if proof.rule == "cases":
            heading = f"If {added}:"
        elif added and says:
            heading = f"Where {added}, show {show(subgoal.claim)}:"
        else:
            heading = f"Show {show(subgoal.claim)}:"
        lines += [f"{indent}- {heading}", *explain(subgoal, child, indent + "  ")]
    return lines


def obligations(goal: Goal, proof: Proof) -> tuple[str, ...]:
    scripts = []
    for _, subgoal, step in replay(goal, proof):
        if step.rule == "z3":
            arguments: Any = step.arguments
            script = smt.encode(subgoal, *arguments[:4])
            legend = [f"; {name} is {show(atom)}" for name, atom in script.variables.items()]
            scripts.append("\n".join([f"; to show: {show(subgoal.claim)}", *legend, script.text]))
    return tuple(dict.fromkeys(scripts))

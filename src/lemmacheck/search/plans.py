"""A tactic proposes plans: trees of rule applications whose open leaves the prover must close."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from lemmacheck.kernel.proof import Argument, Goal, Proof
from lemmacheck.search.view import View
from lemmacheck.terms.tree import Term

UNLIMITED = 2
# The effort of a first try at any goal. One with operators gets no less.
ORDINARY = 4


@dataclass(frozen=True)
class Open:
    """A goal to prove, with an effort of at most `ceiling` if that is under UNLIMITED."""

    ceiling: int


@dataclass(frozen=True)
class Apply:
    rule: str
    arguments: tuple[Argument, ...]
    children: tuple["Plan", ...]


Plan: TypeAlias = Open | Apply | Proof


class Searcher(Protocol):
    """What a tactic may ask of the prover."""

    def view(self, goal: Goal) -> View: ...

    def plausible(self, goal: Goal) -> bool: ...

    def by_solver(self, view: View, level: int) -> Proof | None: ...

    def prove(self, goal: Goal, effort: int) -> Proof | None: ...

    def run(self, goal: Goal, plan: Plan, effort: int) -> Proof | None: ...


Tactic: TypeAlias = Callable[[Searcher, View], Iterable[Plan]]
OPEN, BRIEF, QUICK = Open(UNLIMITED), Open(1), Open(0)


def apply(rule: str, *arguments: Argument, then: Iterable[Plan] = ()) -> Apply:
    return Apply(rule, arguments, tuple(then))


def having(facts: Iterable[tuple[Term, Plan]], then: Plan) -> Plan:
    for formula, plan in reversed(list(facts)):
        then = apply("have", formula, then=[plan, then])
    return then


def via(claim: Term, then: Plan) -> Plan:
    """Prove a claim that has the normal form of the present one."""
    return apply("restate", claim, True, then=[then])

"""Goals, proofs as plain data, the register of rules, and the replay of a proof.

A goal says: at every point where its hypotheses hold, so does its claim. Inside a goal an
operation outside its domain (`log(-1)`, `1/0`) has some arbitrary fixed value, and a goal must
hold whichever values those are. So every fact carries its domain as a guard, and that a user's
claim is defined is a claim of its own (see `judge.py`).
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias, TypeVar

from lemmacheck.terms.tree import Term, conjuncts, free_names

Argument: TypeAlias = Term | str | int | Fraction | tuple["Argument", ...]


class RejectedError(Exception):
    """A rule does not apply, or a proof or witness does not show what it should."""


@dataclass(frozen=True)
class Goal:
    hypotheses: tuple[Term, ...]
    claim: Term

    @property
    def names(self) -> frozenset[str]:
        return free_names(*self.hypotheses, self.claim)

    @property
    def scalar(self) -> bool:
        return self.claim.scalar and all(hypothesis.scalar for hypothesis in self.hypotheses)

    def assuming(self, *more: Term) -> "Goal":
        return Goal(conjuncts(*self.hypotheses, *more), self.claim)

    def showing(self, claim: Term) -> "Goal":
        return Goal(self.hypotheses, claim)


@dataclass(frozen=True)
class Proof:
    """A rule, what it is applied to, and a proof of each goal that it leaves."""

    rule: str
    arguments: tuple[Argument, ...] = ()
    children: tuple["Proof", ...] = ()


@dataclass(frozen=True)
class Rule:
    """`says` is the step in words, with `{0}`, `{1}` for the arguments; empty for bookkeeping."""

    reduce: Callable[..., Sequence[Goal]]
    says: str
    trusts: tuple[str, ...]
    scalar_only: bool


RULES: dict[str, Rule] = {}
_Reduce = TypeVar("_Reduce", bound=Callable[..., Sequence[Goal]])


def rule(
    says: str, *, trusts: tuple[str, ...] = (), scalar_only: bool = True
) -> Callable[[_Reduce], _Reduce]:
    """Register a function, from a goal and arguments to the goals that suffice, by its name."""

    def register(reduce: _Reduce) -> _Reduce:
        RULES[reduce.__name__] = Rule(reduce, says, trusts, scalar_only)
        return reduce

    return register


def require(condition: object, cause: str) -> None:
    if not condition:
        raise RejectedError(cause)


def _terms_in(arguments: tuple[Argument, ...]) -> Iterator[Term]:
    for argument in arguments:
        if isinstance(argument, tuple):
            yield from _terms_in(argument)
        elif isinstance(argument, Term):
            yield argument


def premises(goal: Goal, name: str, *arguments: Argument) -> Sequence[Goal]:
    """The goals that a rule leaves. Raises RejectedError if it does not apply."""
    require(name in RULES, f"there is no rule {name!r}")
    if RULES[name].scalar_only:
        scalar = goal.scalar and all(term.scalar for term in _terms_in(arguments))
        require(scalar, f"{name} applies only to scalar goals")
    try:
        return RULES[name].reduce(goal, *arguments)
    except (TypeError, AttributeError, IndexError, KeyError, ValueError) as error:
        raise RejectedError(f"{name} cannot use these arguments: {error}") from error


def replay(goal: Goal, proof: Proof, depth: int = 0) -> Iterator[tuple[int, Goal, Proof]]:
    """Check a proof, yielding each step with its depth. It is valid only if this runs out."""
    left = premises(goal, proof.rule, *proof.arguments)
    require(len(left) == len(proof.children), f"{proof.rule} leaves {len(left)} goals")
    yield depth, goal, proof
    for subgoal, child in zip(left, proof.children, strict=True):
        yield from replay(subgoal, child, depth + 1)

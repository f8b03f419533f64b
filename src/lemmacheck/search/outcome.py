"""What is asked of the search, and what it answers. Importing this loads no solver."""

from collections.abc import Mapping
from dataclasses import dataclass

from lemmacheck.kernel.proof import Proof
from lemmacheck.kernel.verdict import Judgement, Verdict
from lemmacheck.terms.tree import Term


@dataclass(frozen=True)
class Options:
    timeout: float = 10.0
    seed: int = 0
    simplify: bool = True
    explain: bool = False
    smt2: bool = False
    # Look only, and briefly, for a counterexample or a contradiction among the hypotheses.
    refute_only: bool = False
    # With refute_only: stop after the random test.
    test_only: bool = False


@dataclass(frozen=True)
class Outcome:
    """The kernel's judgement, if it gave one, and the evidence gathered on the way."""

    judgement: Judgement | None
    message: str = ""
    seconds: float = 0.0
    samples: int = 0
    smallest_margin: str | None = None
    simplified: str | None = None
    proof: Proof | None = None
    # With Options.explain: the proof in words, one indented line a step.
    explanation: tuple[str, ...] = ()
    # With Options.smt2: an SMT-LIB script, which must be unsat, for each call of the solver.
    obligations: tuple[str, ...] = ()
    # Of an unknown: the subgoal that was left.
    left: str | None = None

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict if self.judgement else Verdict.UNKNOWN

    @property
    def point(self) -> Mapping[str, Term]:
        return self.judgement.point if self.judgement else {}


@dataclass(frozen=True)
class Evidence:
    """What random testing and the search for a counterexample saw."""

    judgement: Judgement | None = None
    samples: int = 0
    smallest_margin: str | None = None


class UnsoundError(RuntimeError):
    """The kernel accepted both a proof and a counterexample: a fault in lemmacheck itself."""

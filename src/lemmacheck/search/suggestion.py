"""What the search for repairs answers. Importing this loads no solver."""

from dataclasses import dataclass

from lemmacheck.kernel.verdict import Judgement
from lemmacheck.terms.tree import Term


@dataclass(frozen=True)
class Sufficient:
    """Added hypotheses, and the kernel's proof of the claim under them."""

    needs: tuple[Term, ...]
    judgement: Judgement


@dataclass(frozen=True)
class Repairs:
    """Two separate ways to mend a false claim, each proved: add `needs`, or state `claim`."""

    needs: tuple[Term, ...] = ()
    claim: Term | None = None

"""A mistake with its evidence, and the rows that tell of it."""

from collections.abc import Mapping
from dataclasses import dataclass

from lemmacheck.sources.tex.slips.patches import Patch
from lemmacheck.sources.tex.verdicts import Decision

Decisions = Mapping[int, Decision]
# The least strength of a finding that is reported.
THRESHOLD = 0.6


@dataclass(frozen=True)
class Fix:
    """A change to the author's text, and the decision of the changed step, which holds."""

    patch: Patch
    decision: Decision


@dataclass(frozen=True)
class Finding:
    """`number` is that of the step whose line is wrong. `strength` is between 0 and 1."""

    number: int
    evidence: str
    strength: float
    fix: Fix | None = None
    # The later step that undoes the mistake, and so fails too.
    undone_by: int | None = None
    # Whether the step is false, and not only written wrongly.
    is_false: bool = True

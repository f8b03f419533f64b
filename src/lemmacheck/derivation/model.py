"""A derivation as its author wrote it. Formulas are still unread, so building one cannot fail."""

from __future__ import annotations

import linecache
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from lemmacheck.derivation.display import Displayed
from lemmacheck.terms.errors import InputError

# Plain text, LaTeX, a number or a sympy object.
Formula: TypeAlias = object
Formulas: TypeAlias = object

TYPO, UNSTATED, INVALID, FALSE_STATEMENT = GRADES = (
    "typo",
    "unstated hypothesis",
    "invalid step",
    "false statement",
)
# A stated theorem or constant changes; it is mended where it stands; only a degenerate case fails.
RESULT, LOCAL, CORNER = SEVERITIES = ("result", "local", "corner")
_LINES_SEARCHED = 25


class Place(NamedTuple):
    file: str
    line: int

    @classmethod
    def of_caller(cls) -> Place:
        """The nearest line outside this package that led here."""
        frame = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            frame = frame.f_back
        return cls(frame.f_code.co_filename, frame.f_lineno)

    def narrowed(self, formula: Formula) -> Place:
        """The line on which a formula stands, in a call that starts here and may be long."""
        if isinstance(formula, str):
            for line in range(self.line, self.line + _LINES_SEARCHED):
                text = linecache.getline(self.file, line)
                if any(quote + formula[:30] in text for quote in "\"'"):
                    return Place(self.file, line)
        return self


@dataclass(frozen=True)
class Erratum:
    """A known fault, with one of GRADES. It counts as a failure only if it is not found again.

    `severity` is one of SEVERITIES: by default `local` for a typo, and else `result`. The errata of
    a paper that have the same `cause` count as one. `fix` is the remedy, in a line.
    """

    grade: str
    note: str = ""
    severity: str = ""
    cause: str = ""
    fix: str = ""

    def __post_init__(self) -> None:
        if self.severity not in ("", *SEVERITIES):
            raise InputError(f"a severity is one of {', '.join(SEVERITIES)}: {self.severity!r:.80}")


@dataclass(frozen=True)
class Headline:
    """Marks a main result. Reports open with these, by `rank` and then in the paper's order.

    `margin` is the inequality between numbers on which it turns: a step's label, a statement's id,
    or `id:label`. By default it is the claim. `remark` stands beside the verdict. `final` marks a
    theorem that the exports state once more, as corrected.
    """

    rank: int = 0
    remark: str = ""
    margin: str = ""
    final: bool = False


@dataclass(frozen=True)
class Constant:
    """A printed constant: a name in `where`, and the label of the step that fixes its value.

    With no `step`, the statement's own claim does. `suffix` tells several constants apart.
    `using` maps other definitions to the ids of constants, whose derived values replace them.
    """

    name: str
    step: str | None = None
    suffix: str = ""
    note: str = ""
    using: Mapping[str, str] | None = None

    def id_in(self, statement: Statement) -> str:
        return f"{statement.id}.{self.suffix}" if self.suffix else statement.id


@dataclass(frozen=True, eq=False)
class Use:
    place: Place
    lemma: Statement | str
    values: Mapping[object, Formula]
    only: Formulas = None
    as_printed: bool = False
    erratum: Erratum | None = None


@dataclass(frozen=True, eq=False)
class Assertion:
    """A claim with its reasons. In a chain, it is a relation and its right side."""

    place: Place
    claim: Formula
    # Of a link: the relation, if it is not at the start of `claim`.
    relation: str | None = None
    since: Formulas = ()
    by: object = ()
    only: Formulas = None
    proof: object = None
    cited: str | None = None
    corrected: Formula = None
    erratum: Erratum | None = None
    label: str = ""
    note: str = ""


class Link(Assertion):
    pass


@dataclass(frozen=True, eq=False)
class Chain:
    place: Place
    start: Formula
    links: tuple[object, ...]
    only: Formulas = None


@dataclass(frozen=True, eq=False)
class Supposition:
    place: Place
    condition: Formula
    steps: tuple[object, ...]


@dataclass(frozen=True, eq=False)
class Cases:
    place: Place
    branches: tuple[object, ...]


@dataclass(frozen=True, eq=False)
class Every:
    place: Place
    scope: str
    steps: tuple[object, ...]


@dataclass(frozen=True, eq=False)
class Let:
    place: Place
    facts: tuple[Formula, ...]
    because: str


@dataclass(frozen=True, eq=False)
class Obtain:
    place: Place
    name: str
    existence: Assertion


Step: TypeAlias = Obtain | Let | Use | Assertion | Chain | Supposition | Cases | Every


@dataclass(frozen=True)
class Heading:
    """What identifies a paper."""

    id: str
    title: str = ""
    authors: str = ""


@dataclass(frozen=True, eq=False)
class Statement(Displayed):
    """A lemma, theorem or equation. `outline.py` reads it, and `checking.py` checks it."""

    id: str
    # "lemma", "theorem", "proposition", "corollary", "equation" or "statement".
    kind: str
    number: str
    # "" as printed; else "repaired", "sharp", or the name of a reading or of a part.
    variant: str
    paper: Heading
    place: Place
    # Every statement of the same paper, by id.
    siblings: Mapping[str, Statement]
    claim: Formula = None
    given: Formulas = ()
    ours: Formulas = ()
    where: Mapping[object, Formula] | None = None
    proof: object = None
    cited: Statement | Use | str | None = None
    erratum: Erratum | None = None
    witness: object = None
    construction: str = ""
    constants: object = ()
    bound: Formula = None
    failure: Formula = None
    title: str = ""
    note: str = ""
    headline: Headline | None = None
    # Our own reading of an ambiguous source. A fault in it is no erratum.
    is_reading: bool = False
    # Of a second id for one statement: the first.
    same_as: str = ""
    # Declarations of what a cited statement says to exist.
    provides: Formulas = ()
    # Of a counterexample: the statement that fails at the values of `witness`.
    refutes: Statement | None = None

    @property
    def repair(self) -> Statement | None:
        return self.siblings.get(f"{self.id}.repaired")

    @property
    def is_detail(self) -> bool:
        """Whether it is neither a result as printed nor the repair of one."""
        return self.variant not in ("", "repaired")

    @property
    def counterexample(self) -> Statement | None:
        found = self.siblings.get(f"{self.same_as or self.id}.counterexample")
        return found if found and found.refutes else None

    def __repr__(self) -> str:
        return f"<statement {self.id}>"

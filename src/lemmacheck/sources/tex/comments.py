"""Obeys the `% lemmacheck:` comments."""

import re
from dataclasses import dataclass, replace

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.document import Document
from lemmacheck.sources.tex.events import Comment
from lemmacheck.sources.tex.record import Paper
from lemmacheck.sources.tex.recording import Recorder
from lemmacheck.sources.tex.saying import Saying
from lemmacheck.syntax.latex.formula import read_formula, read_hypotheses
from lemmacheck.syntax.latex.scope import Findings
from lemmacheck.syntax.printer import show
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import PROPOSITIONS, conjuncts

_VERBS = ("assume", "let", "use", "cite", "ignore")
_DEFINING = re.compile(r":=|\\coloneqq|\\triangleq|≔")


@dataclass(frozen=True)
class Marks:
    """What `cite` and `ignore` say of one step."""

    cited: str = ""
    ignored: str | None = None

    def __or__(self, other: "Marks") -> "Marks":
        ignored = other.ignored if self.ignored is None else self.ignored
        return Marks(self.cited or other.cited, ignored)


class Comments:
    def __init__(self, document: Document, paper: Paper, recorder: Recorder) -> None:
        self.document, self.paper, self.recorder = document, paper, recorder
        self.blocks, self.ledger = recorder.blocks, recorder.ledger
        self.waiting = Marks()
        # For each label that is used: the first `use` of it, and the number of the next step.
        self.used: dict[str, tuple[int, int]] = {}

    def take(self) -> Marks:
        marks, self.waiting = self.waiting, Marks()
        return marks

    def obey(self, comment: Comment) -> None:
        verb, _, text = comment.text.replace("\t", " ").partition(" ")
        verb, text = verb.lower().rstrip(":"), text.strip()
        block = self.blocks.top
        saying = Saying(self.document.files.place(comment.position), origin="annotated")
        try:
            if verb not in _VERBS:
                raise InputError(
                    f"expected assume, let, use or cite, or else ignore, not {verb[:30]!r}"
                )
            if not text and verb != "ignore":
                raise InputError(f"nothing follows {verb}")
            if verb in ("cite", "ignore"):
                self._mark(Marks(text) if verb == "cite" else Marks("", text), saying)
                return
            if verb == "use":
                self._use(text, comment.position)
            else:
                (self._assume if verb == "assume" else self._let)(text, saying)
            block.declared = True
        except InputError as error:
            block.reservation = "a lemmacheck comment could not be read"
            self.paper.notice(comment.position, str(error))

    def _mark(self, marks: Marks, saying: Saying) -> None:
        """It is of the steps on its own line, or else of the next."""
        steps, here = self.paper.steps, (saying.place.file, saying.place.line)
        count = len(steps)
        while count and (steps[count - 1].place.file, steps[count - 1].place.line) == here:
            count -= 1
            both = marks | Marks(steps[count].cited, steps[count].ignored)
            steps[count] = replace(steps[count], cited=both.cited, ignored=both.ignored)
        if count == len(steps):
            self.waiting = marks | self.waiting

    def _use(self, text: str, position: int) -> None:
        names = re.sub(r"\\(?:eq|c|C|auto)?ref\{([^}]*)\}", r"\1", text).split(",")
        for name in map(str.strip, names):
            if any(
                name in (*block.labels, *block.about) for block in self.blocks.open if block.kind
            ):
                raise InputError(f"{name} cannot be used in its own statement or proof")
            self.used.setdefault(name, (position, len(self.paper.steps)))
            self.blocks.top.uses += (name,)

    def _assume(self, text: str, saying: Saying) -> None:
        findings, expand = Findings(), self.document.expander.expand_formula
        (term,), _ = read_hypotheses([text], self.ledger.scope(prose=False), findings, expand)
        if term.op not in PROPOSITIONS:
            raise InputError(f"expected a relation, such as x <= y, but got {show(term)[:80]}")
        self.recorder.state(term, findings, saying)

    def _let(self, text: str, saying: Saying) -> None:
        findings, scope = Findings(), self.ledger.scope(prose=False)
        text = _DEFINING.sub(lambda sign: "=".ljust(len(sign[0])), text)
        heads = set(re.findall(r"([A-Za-z]+)\s*\([^()]*\)\s*=", text))
        scope = replace(scope, numbers=scope.numbers - heads)
        parts = conjuncts(
            read_formula(text, scope, findings, self.document.expander.expand_formula)
        )
        for part in parts:
            if part.op != "eq":
                raise InputError(f"expected a definition, such as c = 2*a, not {show(part)[:80]}")
            head, body = shapes.indexed(part, findings).args
            if not shapes.is_head(head):
                shown = show(part.args[0])[:80]
                raise InputError(f"only a name can be defined, not {shown}; use assume")
            if head in shapes.atoms(body):
                raise InputError(f"{show(part.args[0])} is defined by itself")
        for part in parts:
            self.recorder.state(part, findings, replace(saying, defining=True))

"""The label under a brace names the term above it, which a proof then bounds by that name."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.blocks import Span
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.recording import Recorder
from lemmacheck.sources.tex.saying import Saying
from lemmacheck.syntax.latex.formula import read_tokens
from lemmacheck.syntax.latex.names import TERM_LABEL
from lemmacheck.syntax.latex.scope import Findings
from lemmacheck.syntax.latex.tape import Tape
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.syntax.latex.vocabulary import TEXT, commands
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import call

_SIDES = {r"\underbrace": "_", r"\overbrace": "^"}
_DEFINING = {*" =:", *commands("eqqcolon coloneqq triangleq eqdef defeq")}
_DOTS = commands("dots ldots cdots dotsb")
# A small letter, an N or one under dots may count the terms, and a word may only describe them.
_NAME = re.compile(rf"(?![KMNT]$)[A-Z](?:_\w+)?|{TERM_LABEL.pattern}")


def _labelled(tokens: Sequence[Token]) -> Iterator[tuple[list[Token], list[Token]]]:
    for at, brace in (pair for pair in enumerate(tokens) if pair[1].text in _SIDES):
        tape = Tape(list(tokens[at + 1 :]))
        with suppress(InputError):
            term = tape.raw_argument(brace)
            if tape.accept(_SIDES[brace.text]):
                yield tape.raw_argument(brace), term


class Braces:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self._labels: set[str] = set()

    def define(self, tokens: Sequence[Token], saying: Saying) -> None:
        """Without a `=:`, only a name that is new or has been a label is defined."""
        blocks = self.recorder.blocks
        span = Span.CASE if blocks.top.cases or not blocks.top.kind else Span.BLOCK
        saying = Saying(saying.place, span, defining=True, guards=blocks.conditions())
        for label, term in _labelled(tokens):
            name = list(dropwhile(lambda token: token.text in _DEFINING, label))
            sign = "".join(token.text for token in label[: len(label) - len(name)]).strip()
            with suppress(InputError):
                self._define(name, term, sign not in ("", "="), saying)

    def _define(self, label: list[Token], term: list[Token], is_said: bool, saying: Saying) -> None:
        recorder, findings = self.recorder, Findings()
        name = read_tokens(
            [t for t in label if t.text not in TEXT], recorder.ledger.scope(), findings
        )
        head = shapes.indexed(name, findings)
        if not shapes.is_head(head) or any(token.text in _DOTS for token in term):
            return
        key = shapes.key_of(head)
        is_free = key in self._labels or key not in recorder.seen
        if not (is_said or (is_free and _NAME.fullmatch(name.name))):
            return
        self._labels.add(key)
        said = (fact for fact in recorder.ledger.about(key) if fact.origin == "prose")
        if older := [fact for fact in said if fact.term and head in fact.term.args]:
            recorder.blocks.add(Fact(None, saying.place), saying.span, older)
        body = read_tokens(term, recorder.ledger.scope(), findings)
        recorder.state(call("eq", name, body), findings, saying)

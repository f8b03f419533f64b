"""Gathers running text, formulas and references into sentences."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lemmacheck.sources.tex.events import (
    Citation,
    Comment,
    Display,
    Event,
    Inline,
    Label,
    Reference,
    Text,
)

# In the text of a sentence, `$3$` is its fourth formula, `#0#` its first reference, `@` a citation.
FORMULA = re.compile(r"\$(\d+)\$")
REFERENCE = re.compile(r"#(\d+)#")
# What is concluded from a contradiction stands outside its case, as a new sentence would.
_END = re.compile(
    r"[.?!]+[)\]'\"]*(?=\s|$)"
    r"|(?:(?<=contradiction)|(?<=impossible)|(?<=absurd))(?P<turn>[,;]|(?=\s+and))"
    r"(?=\s+(?:and\s+)?(?:so|hence|thus|therefore)\b)"
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:[a-z]\.)+[a-z]|\b(?:eqs?|eqns?|cf|resp|thm|lem|prop|def|defn|cor|sec|ch|alg|fig"
    r"|app|ineq|al|vs|viz|pp?|iid|wrt|wlog))$",
    re.IGNORECASE,
)
_IN_ITALICS = re.compile(r"i\.i\.d\.?|iid|a\.[se]\.|i\.e\.|e\.g\.|s\.t\.")
_PLURAL = re.compile(r"(?<=\d\$) ?['’]?s(?= (?:are|be|have)\b)")
_A_LAW = re.compile("Gauss|Normal|Bernoulli|Rademacher|Poisson|Laplace|Cauchy|Uniform|Exponential")
_ORDINAL = r"(?:first|second|third|fourth|fifth|last|final|penultimate|latter|former|above)"
_EXPLAINING = re.compile(
    rf"\W*(?:here|where|(?:(?:in|for) )?(?:the {_ORDINAL}(?: \S+){{0,2}} "
    r"(?:(?:in)?equalit|step|line|bound|equation|identity|transition)"
    r"|(?:(?:step|inequality|equality) )?\((?:[a-h]|[ivx]+)\) "
    r"(?:is|follows|holds|uses|we|and|comes)"
    r")|(?:this|which|it) (?:follows|holds|is true|is) (?:from|because|since|by|as|due)"
    r"|this holds with (?:\w+ )?probability"
    r"|this (?:holds|is valid|is true) (?:for|when|whenever|if|provided)\b(?!.*\b(?:so|thus|we)\b))"
)
# Its stop ends no sentence, since its condition may come next.
CASE_TITLE = re.compile(
    rf"\W*(?:(?:sub-?)?case ?(?:\d\w?|[ivx]+|[a-d]|one|two|three)\b"
    rf"|(?:the )?{_ORDINAL} case(?= ?(?:[.:(]|$)))",
    re.IGNORECASE,
)
_OF_A_TITLE = re.compile(r",? (?:is|was|and|or|of|has|can|cannot|follows|gives|holds|implies)\b")
_MOST_CHARACTERS = 5000


@dataclass
class Sentence:
    """`text` is in lower case, with single spaces."""

    position: int
    text: str = ""
    formulas: list[Inline | Display] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    # Our comments and the labels, each after so many of the formulas.
    asides: list[tuple[int, Comment | Label]] = field(default_factory=list)
    is_question: bool = False
    # Whether it stands in a list of which only one item need hold.
    is_alternative: bool = False
    # Whether the sentence before has announced it as something that is wanted.
    is_wanted: bool = False

    @property
    def has_display(self) -> bool:
        return any(isinstance(formula, Display) for formula in self.formulas)

    def labels(self, text: str) -> list[str]:
        """What the references in a part of the text refer to."""
        return [name for n in REFERENCE.findall(text) for name in self.references[int(n)].labels]

    def round(self, index: int) -> tuple[str, str]:
        """The text before and after a formula."""
        before, _, after = self.text.partition(f"${index}$")
        return before, after

    def add(self, piece: Inline | Display | Reference | Citation) -> None:
        if isinstance(piece, Citation):
            self.text += " @"
        elif isinstance(piece, Reference):
            self.text += f" #{len(self.references)}#"
            self.references.append(piece)
        else:
            self.text += f" ${len(self.formulas)}$"
            self.formulas.append(piece)
            self.text += _punctuation(piece).replace(".", "")

    def extend(self, other: "Sentence") -> None:
        formulas, references = len(self.formulas), len(self.references)
        text = FORMULA.sub(lambda found: f"${int(found[1]) + formulas}$", other.text)
        text = REFERENCE.sub(lambda found: f"#{int(found[1]) + references}#", text)
        self.text += f" , where {text}"
        self.formulas += other.formulas
        self.references += other.references
        self.asides += [(count + formulas, aside) for count, aside in other.asides]


def _punctuation(formula: Inline | Display) -> str:
    """The stop or comma that is set inside the end of a formula."""
    last = "".join(token.text for token in formula.tokens[-60:])
    last = re.sub(r"\\(?:label|tag\*?|end)\s*\{[^}]*\}|\\(?:right|[bB]igg?r?)\s*\.", "", last)
    last = re.sub(r"\\(?:qedhere|nonumber|notag|q?quad|[,;:! \\])|[\s}~&]", "", last)
    return last[-1] if last.endswith((".", ",", ";")) and not last.endswith("..") else ""


def phrase(pieces: Iterable[Event], position: int) -> Sentence:
    """A title or the like, as one sentence whatever stops it has."""
    whole = Sentence(position)
    for piece in pieces:
        if isinstance(piece, Text):
            whole.text += _plain(piece)
        elif isinstance(piece, Inline | Reference | Citation):
            whole.add(piece)
    return _finished(whole)


def _plain(piece: Text) -> str:
    return " " if piece.style == "unknown" else re.sub(r"[$#@]", " ", piece.text)


def _finished(sentence: Sentence) -> Sentence:
    """The title of a case has one spelling, however it is set, and so has the plural of a name."""
    sentence.text = _PLURAL.sub("", " ".join(sentence.text.lower().split()))
    if (title := CASE_TITLE.match(sentence.text)) and not _OF_A_TITLE.match(
        rest := sentence.text[title.end() :]
    ):
        sentence.text = f"case: {rest.lstrip(' .:)-–—')}".rstrip()
    return sentence


def in_sentences(events: Iterable[Event]) -> Iterator[Sentence | Event]:
    """An explanation that follows a display is joined to the sentence of that display."""
    held: Sentence | None = None
    for item in _cut(events):
        if held and isinstance(item, Sentence) and _explains(item):
            held.extend(item)
            continue
        if held:
            yield held
        held = item if isinstance(item, Sentence) and item.has_display else None
        if held is None:
            yield item
    if held:
        yield held


def _explains(sentence: Sentence) -> bool:
    return bool(_EXPLAINING.match(sentence.text)) and not sentence.has_display


def _cut(events: Iterable[Event]) -> Iterator[Sentence | Event]:
    current: Sentence | None = None
    for event in map(_as_words, events):
        if isinstance(event, Text):
            text = _plain(event)
            after_display = current and current.text.rstrip(" ,;").endswith("$")
            if current and after_display and _starts_afresh(current, text):
                yield _finished(current)
                current = None
            start = 0
            for stop in _END.finditer(text):
                following = text[stop.end() :].lstrip()[:20]
                goes_on = following[:1].islower() and stop["turn"] is None
                so_far = (current.text if current else "") + text[start : stop.start()]
                goes_on |= bool(CASE_TITLE.fullmatch(so_far.rstrip()))
                if goes_on or _is_abbreviated(text[: stop.start()], following):
                    continue
                current = current or Sentence(event.position + start)
                current.text += text[start : stop.start()]
                current.is_question = stop[0].startswith("?")
                yield _finished(current)
                current, start = None, stop.end()
            if current or text[start:].strip():
                current = current or Sentence(event.position + start)
                current.text += text[start:]
        elif isinstance(event, Inline | Display | Reference | Citation):
            current = current or Sentence(event.position)
            current.add(event)
            ended = isinstance(event, Inline | Display) and _punctuation(event) == "."
            if ended or len(current.text) > _MOST_CHARACTERS:
                yield _finished(current)
                current = None
        elif isinstance(event, Comment | Label) and current:
            current.asides.append((len(current.formulas), event))
        else:
            if current:
                yield _finished(current)
            current = None
            yield event
    if current:
        yield _finished(current)


def _as_words(event: Event) -> Event:
    """Some set an abbreviation as a formula, for its italics, or a quantifier for a word."""
    typed = "".join(token.text for token in event.tokens[:8]) if isinstance(event, Inline) else ""
    if typed.strip(" !") == r"\exists":
        return Text(" there exists ", event.position)
    return Text(typed, event.position) if _IN_ITALICS.fullmatch(typed) else event


def _starts_afresh(sentence: Sentence, text: str) -> bool:
    """Many leave out the stop after a display."""
    return isinstance(sentence.formulas[-1], Display) and text.lstrip()[:1].isupper()


def _is_abbreviated(before: str, following: str) -> bool:
    found = _ABBREVIATION.search(before[-12:])
    closing = found and found[0].lower() in ("a.s", "a.e", "i.i.d", "iid")
    closing = closing and following[:1].isupper() and not _A_LAW.match(following)
    return bool(found) and not closing

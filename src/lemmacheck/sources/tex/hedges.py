"""Marks what a hedge says, and what is laid down for one section, once that is over."""

import re

from lemmacheck.sources.tex.blocks import Blocks

_HEDGE = re.compile(
    r"(?:^|[,;:] )(?:in (?:distribution|law|expectation(?=,))|(?:working )?modulo|roughly"
    r"|intuitively|heuristically|informally|to \w+ order|up to (?:[\w-]+ ){0,3}(?:factor|term)s"
    r"|(?:ignor|neglect)ing)\b|\bequal in (?:law|distribution)|\bwe (?:would )?expect\b"
)
# It gives one instance of what the text is about.
_INSTANCE = re.compile(
    r"\b(?:recover(?:s|ed)?\b(?! the (?:signal|matrix|vector))|special case|corresponds to \$"
    r"|(?:common|popular|natural|typical|possible|another) (?:\w+ )?(?:choice|attempt)"
    r"|(?:min|max)imi[sz]ed by \$|in this example|mistake is)"
)
_RETRACTING = re.compile(
    r"(?:\w+, )?(?:this|that|it) (?:\w+ )?(?:is (?:false|wrong|incorrect|not true|only true)|fails"
    r"|(?:holds|is true|is valid) only|does not (?:hold|work))\b"
)
_LOCAL = re.compile(r"\bthis (?P<part>chapter|(?:sub)?section)|\bfor (?:now|the moment)\b")
_NAMING = re.compile(r"\b(?:defin|denot|introduc|writ|deriv|show|prove)")
_LEVELS = {"chapter": 0, "section": 1}
_SPECIAL = re.compile(r"\bwarm[- ]?up|\btoy\b|(?<!general )(?<!worst )(?<!use )\bcase(?:\W*$| of)")


class Hedges:
    def __init__(self, blocks: Blocks) -> None:
        self._blocks, self._serials = blocks, blocks.ledger.serials
        self._last = range(0)
        # Each with the level of the headings that end it. A passage has only its first serial.
        self._sentences: list[tuple[int, range]] = []
        self._passages: list[tuple[int, int]] = []

    def sentence(self, text: str, start: int) -> None:
        """`start` is the first serial of what it has said."""
        said, is_loose = range(start, len(self._serials)), not self._blocks.top.kind
        lead = text.rpartition("$")[0]
        self._blocks.unsure.update(self._last if _RETRACTING.match(text) else ())
        self._last = said
        if _HEDGE.search(lead) or (is_loose and _INSTANCE.search(text)):
            self._blocks.unsure.update(said)
        elif is_loose and (local := _LOCAL.search(text)) and not _NAMING.search(text):
            self._sentences.append((_LEVELS.get(local["part"], 2), said))

    def heading(self, title: str, level: int) -> None:
        homes, paper = self._blocks.homes, self._blocks.open[0]
        while self._passages and level <= self._passages[-1][0]:
            start = self._passages.pop()[1]
            own = (self._serials[fact] for fact in paper.own if homes[fact] is paper)
            self._blocks.unsure.update(serial for serial in own if serial >= start)
        self._blocks.unsure.update(*(said for end, said in self._sentences if level <= end))
        self._sentences = [(end, said) for end, said in self._sentences if level > end]
        if _SPECIAL.search(title) and not self._blocks.top.kind:
            self._passages.append((level, len(self._serials)))

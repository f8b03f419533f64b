"""What ends when a sentence swaps some names, takes a limit or sorts: the letters stay the same."""

import re
from collections.abc import Iterator

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.blocks import Span
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.prose.names import has_relation, keys_in, signs_in
from lemmacheck.sources.tex.prose.sentences import FORMULA
from lemmacheck.sources.tex.speech import Speech
from lemmacheck.syntax.latex.chance import LAWS
from lemmacheck.terms.declarations import sort_declared
from lemmacheck.terms.tree import RELATIONS, TRUE, core_of

_NAME = r"\$\d+\$"
_REPLACING = re.compile(
    rf"(?:replac|substitut|chang)\w+ ({_NAME}) (?:by|with|for|to) ({_NAME})"
    rf"|({_NAME}) (?:is )?(?:replaced (?:by|with)|in (?:the )?place of) ({_NAME})"
)
_SWAPPING = re.compile(
    rf"(?:roles? of|\b(?:swap|interchang|exchang|switch)\w*) (?:[a-z]+ )?"
    rf"({_NAME}(?: (?:and|with) {_NAME})?)"
)
_LIMIT = re.compile(
    r"\b(?:in|to|tak(?:e|ing)) (?:the )?limits?\b(?! of| theorem)"
    rf"|\b(?:let(?:ting)?|send(?:ing)?|tak(?:e|ing)) (?P<name>{_NAME})(?P<verb> (?:go|tend|grow))?"
)
_TENDING = re.compile(r"\\?\w+?\\(?:to|rightarrow|downarrow|uparrow)(?:\+?\\infty|0)")
_LIMITED = frozenset({*"hkmntNT", "delta", "epsilon", "varepsilon"})
_SORTING = re.compile(
    r"\b(?:sort(?:s|ed|ing)?\b(?! of)|re-?(?:order|label|number|index)|order(?:ed|ing)? (?:them|so)"
    r"|in (?:non-?)?(?:increasing|decreasing|ascending|descending) order)"
)
_UNRESTRICTED = re.compile(r"without loss|w\.?l\.?o\.?g")
_ORDERS = {"<", ">", r"\le", r"\ge", r"\leq", r"\geq"}


class Changes:
    def __init__(self, speech: Speech) -> None:
        self.speech, self.text, self.block = speech, speech.sentence.text, speech.block
        self.blocks, self.ledger = speech.chains.blocks, speech.chains.ledger
        self.formulas = [formula.tokens for formula in speech.sentence.formulas]
        self.limited = frozenset(self._limited())

    def before(self) -> None:
        """A claim keeps the hypotheses that it was shown under, so only those need end."""
        if swapped := frozenset(self._swapped()):
            laid_down = (fact for fact in self._relations() if fact.kind == "hypothesis")
            self._end([fact for fact in laid_down if fact.keys & swapped - fact.general])
        if self.limited:
            self._end(list(filter(self._varies, self._relations())))
        if self._sorts():
            names = self._keys(self.text)
            said = (fact for block in self.blocks.open for fact in (*block.own, *block.borrowed))
            laws = list(filter(_is_of_a_law, filter(self.ledger.holds, said)))
            self._end([fact for fact in laws if fact.keys & names] or laws)

    def after(self) -> None:
        """What still has the variable is true only in the limit."""
        said = filter(self._varies, self._relations()) if self.limited else ()
        serials = (self.ledger.serials[fact] for fact in said)
        self.blocks.unsure.update(serial for serial in serials if serial >= self.speech.start)

    def _relations(self) -> Iterator[Fact]:
        """Those of the statement that is being proved hold on both sides of a change."""
        for fact in () if self.block.is_statement else filter(self.ledger.holds, self.block.own):
            if fact.term is not None and fact.term.op in RELATIONS and fact.kind != "definition":
                yield from [fact] * (fact.origin == "prose")

    def _varies(self, fact: Fact) -> bool:
        return not self.limited.isdisjoint((fact.term or TRUE).free)

    def _end(self, facts: list[Fact]) -> None:
        if prose := [fact for fact in facts if fact.origin == "prose"]:
            names = frozenset[str]().union(*(fact.keys for fact in prose))
            span = Span.BLOCK if self.block.kind else Span.SECTION
            self.blocks.add(Fact(None, self.speech.saying().place, names=names), span, prose)

    def _keys(self, text: str) -> frozenset[str]:
        return frozenset[str]().union(
            *(keys_in(self.formulas[int(n)]) for n in FORMULA.findall(text))
        )

    def _swapped(self) -> Iterator[str]:
        for found in _REPLACING.finditer(self.text):
            old, new = map(self._keys, filter(None, found.groups()))
            yield from old & new
        for names in _SWAPPING.findall(self.text):
            yield from self._keys(names)

    def _limited(self) -> Iterator[str]:
        """The names that tend to something. If it gives none, all those that usually do."""
        typed = ("".join(t.text for t in tokens[:12]).replace(" ", "") for tokens in self.formulas)
        tending = {f"${n}$" for n, text in enumerate(typed) if _TENDING.match(text)}
        for found in _LIMIT.finditer(self.text):
            if found["name"] is None:
                yield from self._keys(" ".join(tending)) or _LIMITED
            elif found["verb"] or found["name"] in tending:
                yield from self._keys(found["name"])

    def _sorts(self) -> bool:
        """The sorted values may get names of their own, such as `X_{(1)}`."""
        typed = "".join(token.text for tokens in self.formulas for token in tokens)
        signs = (signs_in(tokens) for tokens in self.formulas if has_relation(tokens))
        is_chosen = _UNRESTRICTED.search(self.text) and any(_ORDERS & set(s) for s in signs)
        is_chosen = is_chosen and any(key[0].isupper() for key in self._keys(self.text))
        return bool(is_chosen or _SORTING.search(self.text)) and "_{(" not in typed


def _is_of_a_law(fact: Fact) -> bool:
    if fact.term is None or fact.term.op == "declare":
        return fact.term is not None and sort_declared(fact.term).independent
    core = core_of(fact.term)
    is_mean = core.op in RELATIONS and bool(shapes.averaged(core))
    return fact.kind == "hypothesis" and (is_mean or core.op in (*LAWS, "independent"))

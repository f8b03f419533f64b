"""Tokens to nodes: commands take their arguments, and what is only for the eye is dropped."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import chain, dropwhile

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.brackets import CLOSINGS, OPENINGS, depths
from lemmacheck.syntax.latex.lettering import as_operator, in_font, looks_like_word, word, written
from lemmacheck.syntax.latex.nodes import (
    MAX_NESTING,
    Node,
    braced,
    has,
    split,
    unbraced,
)
from lemmacheck.syntax.latex.signs import CHAINED, annotated, merged
from lemmacheck.syntax.latex.tape import Tape
from lemmacheck.syntax.latex.tokens import Token, placed, without_unicode
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import allow_deep_trees

_OPENINGS = {"|": r"\lvert", r"\|": r"\lVert", "<": r"\langle", r"\rvert": r"\lvert"}
_CLOSINGS = {"|": r"\rvert", r"\|": r"\rVert", ">": r"\rangle", r"\lvert": r"\rvert"}
_OPERATING = known.INFIXES | CHAINED
_NOTE = re.compile(r"\( ?\\(?:text|textrm|mbox) ?\{[^{}]*\} ?\)[ .,]*(?:\\\\|$)")
# How many arguments give the size of the box.
_SCALING = {r"\scalebox": 1, r"\resizebox": 2}
_LEADING = re.compile(r"(?= *[,;.]| *\\hspace)( *[,;.]?)( *\\hspace\*?\{[^{}]*\})?(?!\.)")
# Between two names, these are a convolution or the operation of a group.
_STARS = {r"\star": r"\bigstar", r"\ast": r"\circledast"}
_NESTED_TEXT = re.compile(r"(\\[a-z]+)\{[^{}]*\}")
_ONE_ARGUMENT = re.compile(r"\(.\)")
_ABBREVIATION = re.compile(r"a\.[se]\.|w\.h\.p\.|w\.p\.|s\.t\.|i\.o\.|i\.e\.")
_TRANSPARENT = known.words(
    "split align align* aligned alignedat gathered lgathered rgathered multlined array subarray"
)
_OPENS_A_SYSTEM = {r"\left", r"\{", *known.INVISIBLE}
_LABELLED = re.compile(r"^(?:\\(?:label|tag)\{[^{}]*\})+$")
_UPRIGHT = known.commands("normalfont upshape rm sf sffamily rmfamily tiny scriptsize small")
_GRIDS = ("array", "matrix")
_BRACKET_FOLLOWS = {"(", "[", r"\{", "_", *known.OPENING_SIZES, *known.SIZES}


def clean(tokens: Iterable[Token]) -> list[Node]:
    """Raises InputError where the braces do not balance."""
    return list(_cleaned(tuple(tokens)))


# The formulas of a sentence are each looked at in several ways.
@lru_cache(maxsize=16)
def _cleaned(tokens: tuple[Token, ...]) -> list[Node]:
    allow_deep_trees()
    return _Cleaner(without_unicode(tokens)).row(None)


def _is_letter(text: str) -> bool:
    return len(text) == 1 and text.isascii() and text.isalpha()


def _between_dollars(tokens: list[Token]) -> list[Token]:
    """The formula, if the tokens are one inline formula and nothing else."""
    depth, outer = 0, []
    for index, token in enumerate(tokens):
        depth += (token.text == "{") - (token.text == "}")
        outer += [index] * (token.text == "$" and not depth)
    if len(outer) != 2 or written(tokens[: outer[0]] + tokens[outer[1] + 1 :]).strip():
        return []
    return tokens[outer[0] + 1 : outer[1]]


def _may_take_an_argument(node: Node) -> bool:
    """An unknown macro may put brackets round the relations that follow it in braces."""
    signs = (CHAINED, known.INFIXES, known.LAYOUT, OPENINGS, CLOSINGS, (r"\forall", r"\exists"))
    return node.symbol[1:].isalpha() and all(node.symbol not in each for each in signs)


def _unpunctuated(cell: list[Node]) -> list[Node]:
    kept = [node for node in cell if node.symbol not in known.LAYOUT]
    return kept[: len(kept) - has(kept[-1:], known.PUNCTUATION)]


class _Cleaner(Tape):
    def __init__(self, tokens: list[Token], depth: int = 0) -> None:
        super().__init__(tokens)
        self.depth = depth
        # For each open environment, whether it only lays a formula out.
        self.transparent: list[bool] = []

    def row(self, opening: Token | None, closing: str = "}") -> list[Node]:
        nodes: list[Node] = []
        while self.upcoming() not in ("", closing):
            token = self.tokens[self.index]
            if token.text in known.FONT_SWITCHES:
                self.index += 1
                rest = self.nested(token, opening, closing)
                return merged(nodes + in_font(rest, known.FONTS[token.text]))
            more = self.run() if _is_letter(token.text) else self.number() or self.item()
            is_argument = token.text == "{" and nodes and _may_take_an_argument(nodes[-1])
            is_list = is_argument and has(more, {","}) and has(more, CHAINED)
            nodes += [braced(more, token.position)] if is_list else more
        if self.peek() == "" and opening is not None:
            raise InputError(f"this {opening.text} is never closed", None, opening.position)
        if self.peek() and opening is None:
            raise InputError("this } closes nothing", None, self.tokens[self.index].position)
        self.index += 1
        return merged(nodes)

    def descend(self, token: Token) -> None:
        self.depth += 1
        if self.depth > 2 * MAX_NESTING:
            raise InputError("the formula is nested too deep", None, token.position)

    def nested(self, token: Token, opening: Token | None, closing: str = "}") -> list[Node]:
        self.descend(token)
        nodes = self.row(opening, closing)
        self.depth -= 1
        return nodes

    def run(self) -> list[Node]:
        start = self.index
        if self.peek(1) == "." and (match := _ABBREVIATION.match(self.ahead(6))):
            self.index += match.end()
            return [Node("text", f" {match[0]}", self.tokens[start].position)]
        while _is_letter(self.peek()):
            self.index += 1
        letters = self.tokens[start : self.index]
        text, position = "".join(token.text for token in letters), letters[0].position
        is_acronym = len(text) > 2 and text.isupper() and _ONE_ARGUMENT.match(self.ahead(14))
        if len(text) == 1 or not (is_acronym or looks_like_word(text)):
            return [Node("letter", token.text, token.position) for token in letters]
        if text in known.WORDS and self.upcoming() in {*_BRACKET_FOLLOWS, "{"}:
            return [word(text, position)]
        return [Node("run", text, position)]

    def argument(self, command: Token) -> list[Node]:
        text = self.upcoming()
        if text in ("", "}", "^", "_", "&", "\\\\"):
            raise InputError(f"{command.text} lacks its argument", None, command.position)
        token = self.tokens[self.index]
        if self.accept("{"):
            return list(unbraced(self.nested(token, token)))
        if text in "0123456789":
            self.index += 1
            return [Node("number", text, token.position)]
        return self.item()

    def item(self) -> list[Node]:
        token = self.tokens[self.index]
        self.index += 1
        self.descend(token)
        nodes = self.meaning(token, known.SYNONYMS.get(token.text, token.text))
        self.depth -= 1
        return nodes

    def meaning(self, token: Token, text: str) -> list[Node]:
        position = token.position
        if _is_letter(text) or text in known.GREEK:
            return [Node("letter", text.removeprefix("\\"), position)]
        if text == "!" and self.peek() == "=" and len(self.peek(-2).strip()) != 1:
            return [Node("fault", r"ambiguous: != may be a factorial; write \ne, or ! =", position)]
        if token.text in _STARS and self.is_between_operands():
            return [Node("symbol", _STARS[token.text], position)]
        if text == "{":
            return self.grouped(self.nested(token, token), position)
        if text in ("^", "_"):
            return self.script(token, text)
        if text in known.INVISIBLE:
            return []
        if text in known.WIDE_SPACES:
            wide = self.upcoming() in known.WIDE_SPACES or self.note_follows()
            return [Node("symbol", r"\quad", position)] if wide else []
        if text in known.SIZES or text in known.OPENING_SIZES or text in known.CLOSING_SIZES:
            return self.delimiter(token)
        if text in known.FONTS:
            self.accept("*")
            styled = in_font(self.argument(token), known.FONTS[text])
            return as_operator(styled) if text.startswith(r"\operatorname") else styled
        if text in known.ACCENTS:
            return [Node("accent", known.ACCENTS[text], position, tuple(self.argument(token)))]
        if text in (r"\frac", r"\binom", r"\sqrt", "√"):
            return self.command(token, text)
        if text in known.TEXT:
            return self.text(token)
        if text in known.CUSTOMARY and text != known.CUSTOMARY[text]:
            return clean(placed(known.CUSTOMARY[text], position))
        if text in known.CUSTOMARY_DELIMITERS:
            self.accept("*")
            opening, closing = known.CUSTOMARY_DELIMITERS[text]
            inner = self.argument(token)
            return [Node("symbol", opening, position), *inner, Node("symbol", closing, position)]
        if text in known.OTHER_FUNCTIONS and text != r"\arg":
            return [word(text[1:], position)]
        return self.decoration(token, text)

    def note_follows(self) -> bool:
        return bool(_NOTE.match(self.ahead(60))) if self.peek() == "(" else False

    def decoration(self, token: Token, text: str) -> list[Node]:
        position = token.position
        if text in known.ANNOTATIONS or text == r"\hspace":
            self.accept("*")
            self.skip_option(token)
            self.raw_argument(token)
            return [Node("symbol", r"\quad", position)] if text == r"\hspace" else []
        if text == r"\aftergroup":
            return self.deferred()
        if text in known.WRAPPERS:
            if text in (r"\smash", r"\smashoperator", r"\cramped"):
                self.skip_option(token)
            remarked = self.upcoming() == "{" and self.peek(1) == r"\underbrace"
            inner = self.argument(token)
            self.accept(r"\limits")
            if remarked and self.accept("_"):
                self.argument(token)
            if text == r"\substack":
                return [
                    replace(node, text=",") if node.symbol == "\\\\" else node for node in inner
                ]
            return as_operator(inner) if text == r"\mathop" else inner
        if text in _SCALING:
            self.accept("*")
            for _ in range(_SCALING[text]):
                self.raw_argument(token)
            return self.text(token)
        if text in (r"\xrightarrow", r"\xRightarrow"):
            self.skip_option(token)
            arrow = Node("symbol", r"\to" if text[2] == "r" else r"\implies", position)
            return [replace(arrow, mark=written(self.raw_argument(token)))]
        if text == r"\xlongequal":
            self.skip_option(token)
            return [annotated(Node("symbol", "=", position), self.argument(token))]
        if text in known.HIGHLIGHTS or text == r"\textcolor":
            return self.highlight(token)
        if text == r"\raisebox":
            self.raw_argument(token)
            return self.text(token)
        if text == r"\ensurestackMath":
            return self.argument(token)
        if text in (r"\overset", r"\stackrel", r"\underset", r"\stackon"):
            self.skip_option(token)
            note, base = self.argument(token), self.argument(token)
            note, base = (base, note) if text == r"\stackon" else (note, base)
            if len(base) == 1 and base[0].symbol in CHAINED:
                return [annotated(base[0], note)]
            if text == r"\underset":
                is_typed = [node.kind for node in base] == ["run"] and base[0].text in known.WORDS
                base = [word(base[0].text, position)] if is_typed else base
                return [*base, Node("script", "_", position, tuple(note))]
            if base and base[0].symbol in known.BIG_OPERATORS:
                return [*base, Node("script", "^", position, tuple(note))]
        elif text in (r"\tag", r"\label") or text in known.REFERENCES:
            self.accept("*")
            self.skip_option(token)
            words = written(self.raw_argument(token))
            if text in known.REFERENCES:
                return [Node("text", f"({text}{{{words}}})", position)]
            return [Node("tag" if text == r"\tag" else "label", words, position)]
        elif text in (r"\intertext", r"\shortintertext"):
            self.raw_argument(token)
            text = "\\\\"
        elif text in (r"\begin", r"\end"):
            return self.environment(token)
        elif text in ("\\\\", r"\displaybreak", r"\MoveEqLeft", *known.SKIPS):
            self.skip_length(token)
            return [Node("symbol", text, position)] if text == "\\\\" else []
        return [Node("symbol", text, position)]

    def deferred(self) -> list[Node]:
        """`\\aftergroup\\egroup\\right)` closes a group after the bracket, for its spacing."""
        held = self.tokens[self.index : self.index + 1]
        self.index += 1
        while self.accept(r"\aftergroup"):
            held += self.tokens[self.index : self.index + 1]
            self.index += 1
        nodes = self.item() if self.upcoming() else []
        self.tokens[self.index : self.index] = held
        return nodes

    def grouped(self, inner: list[Node], position: int) -> list[Node]:
        """Braces print nothing: they are kept only where they can be meant as brackets."""
        if not inner or (len(inner) == 1 and inner[0].kind != "number"):
            return inner
        outer = [node for node, depth in zip(inner, depths(inner), strict=True) if depth <= 0]
        heads = [node for node in inner if node.kind != "script"] or inner
        awaits = heads[-1].symbol in (*known.BIG_OPERATORS, *known.FUNCTIONS, r"\int")
        unpaired = sum((node.symbol in OPENINGS) - (node.symbol in CLOSINGS) for node in inner)
        loose = has([inner[0], inner[-1]], known.INFIXES - {"-"}) or inner[-1].symbol == "-"
        if loose or awaits or unpaired or has(outer, CHAINED | known.LAYOUT):
            return inner
        if inner[0].symbol == "-" and not has(inner, OPENINGS):
            return inner
        return [braced(inner, position)]

    def script(self, token: Token, text: str) -> list[Node]:
        first = self.upcoming()
        if first.isdigit() and self.peek(1).isdigit():
            digits = first + self.peek(1)
            cause = (
                f"ambiguous: TeX sets {text}{digits} as {text}{{{first}}} followed by {digits[1]}; "
                f"write {text}{{{digits}}} or {text}{{{first}}} \\cdot {digits[1]}"
            )
            self.index += 2
            return [Node("fault", cause, token.position)]
        inner = self.argument(token)
        return [Node("script", text, token.position, tuple(inner))] if inner else []

    def delimiter(self, size: Token) -> list[Node]:
        if self.upcoming() == "{" or not self.peek():
            return []
        token = self.tokens[self.index]
        self.index += 1
        text = known.SYNONYMS.get(token.text, token.text)
        if text == r"\{" and (found := self.braced_cases(token)):
            return [found]
        if size.text in known.OPENING_SIZES:
            text = _OPENINGS.get(text, text)
        elif size.text in known.CLOSING_SIZES:
            text = _CLOSINGS.get(text, text)
        elif text == "|" and size.text.endswith(("m", "middle")):
            text = r"\mid"
        return [] if text == "." else [Node("symbol", text, token.position)]

    def command(self, token: Token, text: str) -> list[Node]:
        position, parts = token.position, []
        if text in (r"\sqrt", "√"):
            if text == "√" or self.upcoming() == "(":
                return [Node("symbol", r"\sqrt", position)]
            if self.accept("["):
                parts.append(self.nested(token, Token("[", position), "]"))
        else:
            parts.append(self.argument(token))
        parts.append(self.argument(token))
        return [Node("command", text, position, tuple(braced(part, position) for part in parts))]

    def highlight(self, token: Token) -> list[Node]:
        self.skip_option(token)
        if token.text == r"\textcolor":
            self.raw_argument(token)
        inner = self.argument(token)
        side = {r"\unde": "_", r"\over": "^"}.get(token.text[:5])
        if self.upcoming() == side:
            self.index += 1
            self.argument(token)
        return self.grouped(inner, token.position)

    def environment(self, token: Token) -> list[Node]:
        recent = self.tokens[max(self.index - 80, 0) : self.index - 1]
        before = [known.SYNONYMS.get(part.text, part.text) for part in recent if part.text != " "]
        name = written(self.raw_argument(token))
        if token.text == r"\begin" and name in ("cases", "dcases") and (found := self.cases(token)):
            return [found]
        if token.text == r"\end":
            transparent = self.transparent.pop() if self.transparent else True
        else:
            # In brackets, or as an operand, rows and columns are those of a matrix or of cases.
            opening = dropwhile(_OPENS_A_SYSTEM.__contains__, reversed(before))
            first = not (rest := "".join([*opening][::-1])) or bool(_LABELLED.search(rest))
            first = first or before[-1] == "}"
            bracketed = before[-1:] in (["("], ["["], [r"\{"], ["|"])
            transparent = name in _TRANSPARENT and (first or not (bracketed or name == "array"))
            transparent |= name in ("multlined", "split")
            self.transparent.append(transparent)
        if not transparent:
            # These pair like brackets, which keeps the inner rows apart from the display's.
            fault = Node("fault", f"the {name} environment is not read", token.position)
            return [fault, Node("symbol", token.text, token.position)]
        if token.text == r"\begin":
            if self.upcoming() == "[" and self.peek(1) in "tbc" and self.peek(2) == "]":
                self.index += 3
            if name in ("alignedat", "array", "subarray"):
                self.raw_argument(token)
        return []

    def braced_cases(self, brace: Token) -> Node | None:
        """Cases as an array, with a brace on its left and nothing on its right."""
        start = self.index
        if self.accept(r"\begin") and (name := written(self.raw_argument(brace))) in _GRIDS:
            if name == "array":
                self.raw_argument(brace)
            if (found := self.cases(brace)) and self.accept(r"\right") and self.accept("."):
                return found
        self.index = start
        return None

    def cases(self, token: Token) -> Node | None:
        """A group for each value and each condition in turn. None if the rows are not such."""
        texts = [each.text for each in self.tokens[self.index :]]
        end = texts.index(r"\end") if r"\end" in texts else 0
        if not end or r"\begin" in texts[:end]:
            return None
        nodes = _Cleaner(self.tokens[self.index : self.index + end], self.depth).row(None)
        rows = [split(row, {"&"})[0] for row in split(nodes, {"\\\\"})[0] if row]
        cells = [_unpunctuated(cell) for row in rows for cell in row]
        if not rows or any(len(row) != 2 for row in rows):
            return None
        # With a relation in the first column, or at the start of the second, it is a system.
        if has([*chain(*cells[::2], *(cell[:1] for cell in cells[1::2]))], CHAINED):
            return None
        self.index += end + 1
        self.raw_argument(token)
        groups = (braced(cell, token.position) for cell in cells)
        return Node("command", r"\cases", token.position, tuple(groups))

    def text(self, token: Token) -> list[Node]:
        recent = self.tokens[max(self.index - 5, 0) : self.index - 1]
        before = [known.SYNONYMS.get(part.text, part.text) for part in recent if part.text != " "]
        operand = _OPERATING.isdisjoint(before[-2:-1])
        spaced = operand and bool(before) and before[-1] in known.WIDE_SPACES
        content = [part for part in self.raw_argument(token) if part.text not in _UPRIGHT]
        is_bold = written(content).strip().startswith(r"\boldmath")
        if is_bold and (inner := _between_dollars([t for t in content if t.text != r"\boldmath"])):
            bold = in_font(_Cleaner(inner, self.depth).row(None), "bf")
            return self.grouped(bold, token.position)
        if (nested := _NESTED_TEXT.fullmatch(written(content))) and nested[1] in known.TEXT:
            self.tokens[self.index : self.index] = content[1:]
            return self.text(token)
        words = written(content)
        if (match := _LEADING.match(words)) and match[0].strip():
            # Punctuation and a gap are the same inside the text as before it.
            marks = [*match[1].strip(), *[r"\quad"] * bool(match[2])]
            rest = [
                Token("{", token.position),
                *placed(f" {words[match.end() :]}}}", token.position),
            ]
            self.tokens[self.index : self.index] = rest
            return [*(Node("symbol", mark, token.position) for mark in marks), *self.text(token)]
        if not words.strip():
            return []
        if [part.text for part in content[:1]] == [r"\ensuremath"]:
            return self.grouped(_Cleaner(content, self.depth).row(None), token.position)
        in_formula = token.text not in known.TEXT or not _OPERATING.isdisjoint(before[-1:])
        in_formula = in_formula or before[-1:] in ([], ["{"])
        if in_formula and (inner := _between_dollars(content)):
            return self.grouped(_Cleaner(inner, self.depth).row(None), token.position)
        applied = self.upcoming() in _BRACKET_FOLLOWS
        if re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", words) and words.lower() not in known.PROSE:
            return [word(words, token.position, "text" if spaced and not applied else "word")]
        if "$" not in words or words.lower().split()[0].strip("(,") not in known.PROSE:
            return [Node("text", words, token.position)]
        if words.strip().startswith("("):
            return [Node("text", words, token.position)]
        # `\text{for $x > 0$}` says the same as `\text{for } x > 0`.
        pieces: list[list[Token]] = [[]]
        for part in content:
            if part.text == "$":
                pieces.append([])
            else:
                pieces[-1].append(part)
        nodes: list[Node] = []
        for count, piece in enumerate(pieces):
            if count % 2:
                nodes += _Cleaner(piece, self.depth).row(None)
            elif (prose := written(piece).strip()) in known.PUNCTUATION:
                nodes.append(Node("symbol", prose, piece[0].position))
            elif prose:
                nodes.append(Node("text", f" {prose} ", piece[0].position))
        return nodes

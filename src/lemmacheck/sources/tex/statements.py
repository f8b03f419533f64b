"""Cuts a display at its rows, columns, gaps and words, and joins what the syntax says goes on."""

import re
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from lemmacheck.sources.tex.items import CHAINING, OPERATING, QUANTIFIERS, SEPARATORS, Item
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.names import TERM_LABEL
from lemmacheck.syntax.latex.nodes import Node, descendants
from lemmacheck.syntax.latex.ranges import name_list

# A relation after these words is theirs: "with probability > 1/2".
_CHANCE = re.compile(r"\b(?:w\.? ?p|prob(?:ability)?)\.?$")
_SURELY = re.compile(r"-+ ?(?=a\. ?s|almost sure)")
_AWAITING = {*known.AVERAGES, *known.INTEGRALS, *known.FUNCTIONS, r"\sum", r"\prod"}


@dataclass(eq=False)
class Statement:
    """A formula, or with `words`, the prose between two. `before` is the gap that precedes it."""

    items: list[Item]
    before: frozenset[str]
    words: str = ""
    # The items beside which stands something that may or may not be a part of it.
    doubts: list[Item] = field(default_factory=list)
    # The items after which rows are left out, with dots in their place.
    elisions: list[Item] = field(default_factory=list)

    @property
    def relations(self) -> list[Item]:
        return [item for item in self.items if item.symbol in CHAINING]

    @property
    def nodes(self) -> list[Node]:
        return [item.node for item in self.items]


def _is_prose(items: list[Item], index: int) -> bool:
    """`\\text{total regret}` beside an operator is a name, and anything else is prose."""
    item = items[index]
    if item.symbol in QUANTIFIERS:
        return True
    if not item.outer or item.node.kind != "text":
        return item.outer and item.node.kind == "word" and item.node.text in known.PROSE
    text = item.node.text
    words = text.lower().split()
    if not words or words[0].strip(",") in known.PROSE:
        return True
    if index == 0 and TERM_LABEL.fullmatch(text.strip()) and _goes_on_with_a_relation(items[1:4]):
        return False
    if words[0][0] == "(" or "." in words[0]:
        beside = (*items[max(index - 1, 0) : index], *items[index + 1 : index + 2])
        return not any(other.symbol in known.INFIXES for other in beside)
    solid = (i for i in items[index + 1 : index + 6] if i.symbol not in ("&", r"\quad"))
    after = next(solid, item)
    earlier = (
        i for i in reversed(items[max(index - 6, 0) : index]) if i.symbol not in known.LAYOUT
    )
    before = next(earlier, item)
    if before.symbol in OPERATING or after.symbol in OPERATING or after.node.kind == "script":
        return False
    touches = index > 0 and items[index - 1].symbol not in SEPARATORS and text == text.lstrip()
    return not touches and (index > 0 or after.symbol != "\\\\")


def _goes_on_with_a_relation(items: list[Item]) -> bool:
    return next((item.symbol for item in items if item.symbol != "&"), "") in CHAINING


def _is_label(items: list[Item]) -> bool:
    """Nobody brackets a lone letter to multiply it by the next, so `(b) f(x)` is item b."""
    texts = [item.node.text for item in items[:3]]
    is_shaped = len(items) > 3 and texts[::2] == ["(", ")"] and re.fullmatch("[a-i]", texts[1])
    return bool(is_shaped) and items[3].node.kind == "letter"


def _opens_a_reason(items: list[Item]) -> bool:
    r"""`(\text{by Jensen})` is no factor, however close it stands."""
    texts = [item.node.text.lower().split() for item in items]
    is_worded = len(items) == 3 and items[1].node.kind == "text" and len(texts[1]) > 1
    return is_worded and texts[::2] == [["("], [")"]] and texts[1][0] in known.REASON_WORDS


def _pieces(items: list[Item]) -> list[Statement]:
    pieces: list[Statement] = []
    gap: set[str] = {"\\\\"}
    items = [item for item in items if item.node.kind not in ("tag", "label")]
    labelled = -1
    for index, item in enumerate(items):
        labelled = index + 3 if "\\\\" in gap and _is_label(items[index : index + 4]) else labelled
        if index < labelled:
            continue
        # Some end a formula with a raised dot.
        stop = item.symbol == r"\cdot" and index + 1 == len(items)
        if item.symbol in SEPARATORS or stop:
            gap.add(item.symbol)
        elif _is_prose(items, index):
            pieces.append(Statement([item], frozenset(gap), item.node.text.strip() or "()"))
            gap = {"words"}
        elif gap or (pieces and _opens_a_reason(items[index : index + 3])):
            pieces.append(Statement([item], frozenset(gap or {r"\quad"})))
            gap = set()
        else:
            pieces[-1].items.append(item)
    pairs = zip_longest(pieces, pieces[1:])
    kept = [_as_words(piece, after) for piece, after in pairs if not _is_the_law(piece, after)]
    for piece in kept:
        piece.words = _SURELY.sub("", piece.words)
    return kept


def _is_the_law(piece: Statement, after: Statement | None) -> bool:
    """The P of "P-a.s." adds nothing to those words."""
    is_sure = after is not None and _SURELY.match(after.words)
    return bool(is_sure) and [node.text for node in piece.nodes] in ([r"\P"], ["P"])


def _as_words(piece: Statement, after: Statement | None) -> Statement:
    r"""Between two gaps, an italic `and` is a word, and so is `\land`."""
    text = "".join(node.text for node in piece.nodes)
    text = "and" if text in (r"\land", r"\wedge") else text
    is_apart = r"\quad" in piece.before and after is not None and r"\quad" in after.before
    if not is_apart or piece.words or text not in known.PROSE or after is None:
        return piece
    after.before |= {"words"}
    return replace(piece, words=text)


def is_remark(piece: Statement) -> bool:
    """A word or a bracketed note: `Jensen`, `(a)`, `(\\text{as } x > 0)`."""
    nodes = piece.nodes
    if all(node.kind in ("word", "run") for node in nodes):
        return True
    bracketed = nodes[0].symbol in ("(", "[") and not any(item.outer for item in piece.items)
    wordy = any(node.kind in ("text", "word", "run") for node in descendants(nodes))
    is_numeral = all(node.text in "iv" for node in nodes[1:-1])
    return bracketed and (wordy or len(nodes) == 3 or is_numeral)


def _is_bracketed_relation(piece: Statement) -> bool:
    is_bracketed = piece.nodes[0].symbol == "(" and not any(item.outer for item in piece.items)
    return is_bracketed and any(node.symbol in CHAINING for node in piece.nodes)


def _is_map(name: Statement, piece: Statement) -> bool:
    """`f: A \\to B`."""
    return bool(name_list(name.nodes)) and [item.symbol for item in piece.relations] == [r"\to"]


def _repeats(last: Item, first: Item) -> bool:
    """Some end a row with a sign or a relation, and start the next one with it again."""
    return last.row < first.row and last.symbol == first.symbol and last.symbol in OPERATING


def _interrupts(formula: Statement, chain: Statement | None) -> bool:
    """A whole formula under the relations of a chain may be a note, after which that goes on."""
    if chain is None or chain is formula or not (formula.relations and chain.relations):
        return False
    return chain.items[0].column < chain.relations[0].column == formula.items[0].column


class _Joiner:
    def __init__(self, pieces: list[Statement], environment: str) -> None:
        self.pieces = pieces
        self.environment = environment
        self.statements: list[Statement] = []
        # The formula that a row starting with a relation goes on with, and the one for each column.
        self.main: Statement | None = None
        self.last: Statement | None = None
        self.aside: Statement | None = None
        self.columns: dict[int, Statement] = {}

    def run(self) -> list[Statement]:
        fresh = True
        for index, piece in enumerate(self.pieces):
            if "\\\\" in piece.before and self._is_elision(index):
                if self.main is not None:
                    self.main.elisions.append(self.main.items[-1])
                continue
            if piece.words:
                self._check_words(index)
            target = None if piece.words else self._continued(index)
            if target is not None:
                if _repeats(target.items[-1], piece.items[0]):
                    target.items[-1:] = []
                if target is self.aside and "\\\\" in piece.before and piece.relations:
                    target.doubts.append(target.items[-1])
                target.items += piece.items
            else:
                target = piece
                self.statements.append(piece)
            fresh = fresh or "\\\\" in piece.before
            if (
                fresh
                and not piece.words
                and not (target is piece and is_remark(piece) and self.main)
            ):
                self.aside = target if _interrupts(target, self.main) else None
                self.main, fresh = target, False
            if piece.items[0].symbol in CHAINING or piece.items[-1].symbol in CHAINING:
                self.columns[piece.items[0].column] = target
            self.last = self.last if piece.words else target
        return self.statements

    def _check_words(self, index: int) -> None:
        """Words that touch a formula may be a factor; a sign after words may go on with it."""
        piece, last = self.pieces[index], self.last
        if last is None or "\\\\" in piece.before or piece.items[0].node.kind == "symbol":
            return
        first = re.split(r"[ ,:;]+", piece.words.lower())[0]
        spoken = first in known.PROSE or first in known.PROSE_OPENERS or not first.isalpha()
        after = self.pieces[index + 1 : index + 2]
        operator = any(
            p.items[0].symbol in known.INFIXES - {"-"} and "\\\\" not in p.before for p in after
        )
        if (not piece.before and not spoken) or operator or piece.words[0] in "+-":
            last.doubts.append(last.items[-1])

    def _is_elision(self, index: int) -> bool:
        alone = all("\\\\" in piece.before for piece in self.pieces[index + 1 : index + 2])
        return alone and [item.symbol for item in self.pieces[index].items] == [r"\dots"]

    def _rest_of_row(self, index: int) -> list[Statement]:
        """The pieces from this one on that only column marks part from it."""
        row = [self.pieces[index]]
        for piece in self.pieces[index + 1 : index + 4]:
            if piece.words or not piece.before <= {"&", r"\quad"}:
                break
            row.append(piece)
        return row

    def _continued(self, index: int) -> Statement | None:
        piece = self.pieces[index]
        first, new_row = piece.items[0], "\\\\" in piece.before
        last = self.last
        if last is None:
            return None
        if last.items[-1].symbol in OPERATING and not (piece.before & {"words", ","}):
            return last
        if first.symbol in CHAINING:
            if "words" in piece.before and _CHANCE.search(self.pieces[index - 1].words):
                return None
            above = self.columns.get(first.column)
            starts = first.column < 2 or new_row or first.column - last.items[-1].column > 1
            # A formula on this row that has no relation yet is its left side.
            starts &= new_row or bool(last.relations) or last.items[0].row < first.row
            if above and first.column >= 2 and starts and above.items[-1].row < first.row:
                return above
            return self.main if new_row and self.main and first.symbol not in known.ARROWS else last
        if first.symbol in known.INFIXES:
            return self._after_operator(index, self.main if new_row and self.main else last)
        if piece.before == {":"} and last is self.statements[-1] and _is_map(last, piece):
            colon = replace(first, node=Node("symbol", ":", first.node.position), outer=False)
            piece.items.insert(0, colon)
            return last
        if "words" in piece.before or piece.before & known.PUNCTUATION or is_remark(piece):
            return None
        related = any(part.relations for part in self._rest_of_row(index))
        related |= self._starts_a_list(index)
        if self._is_cut_by_a_column(piece, last):
            return last
        if not last.relations and (":" not in piece.before or not self._is_heading(last)):
            # A first row with no relation in it may be the start of this formula's left side.
            ends_a_condition = new_row and last is not self.main and last.before & {"words", ","}
            if last is self.statements[-1] and not (is_remark(last) or ends_a_condition):
                # TeX sets the two columns of a pair with no space between them.
                touches = piece.before == {"&"} and first.column == 1 and not related
                if touches and "array" not in self.environment and not self._is_heading(last):
                    return last
                piece.doubts.append(first)
        elif not related and not _is_bracketed_relation(piece):
            last.doubts.append(last.items[-1])
        return None

    def _starts_a_list(self, index: int) -> bool:
        r"""The i of `\quad i, j \in S`."""
        piece, after = self.pieces[index], self.pieces[index + 1 : index + 2]
        is_apart = r"\quad" in piece.before and bool(name_list(piece.nodes))
        return is_apart and any(p.before == {","} and p.relations for p in after)

    def _is_cut_by_a_column(self, piece: Statement, last: Statement) -> bool:
        """The two columns of a pair touch, so `f&(x)` is `f(x)`, and a sum goes on to its body."""
        first = piece.items[0]
        if piece.before != {"&"} or first.column != 1 or "array" in self.environment:
            return False
        heads = [item for item in last.items if item.node.kind != "script"][-1:]
        awaits = any(item.symbol in _AWAITING for item in heads)
        is_named = any(item.outer and item.node.kind in ("letter", "word") for item in heads)
        # A lone letter before its column is as often a label.
        is_named &= len(last.items) > 1
        is_opened = first.node.symbol in ("(", "[") and not _is_bracketed_relation(piece)
        return last is self.statements[-1] and (awaits or (is_named and is_opened))

    def _is_heading(self, statement: Statement) -> bool:
        """What stands before a colon: `H_0:`, `(P):`, or the names after a quantifier."""
        quantified = any(earlier.words for earlier in self.statements[-4:])
        return quantified or bool(name_list(statement.nodes)) or not statement.items[0].outer

    def _after_operator(self, index: int, last: Statement) -> Statement | None:
        """A sign goes on with the last formula, unless it is the sign of a new one."""
        piece, row = self.pieces[index], self._rest_of_row(index)
        first, new_row = piece.items[0], "\\\\" in piece.before
        if not new_row and piece.before & {"words", ":", *known.PUNCTUATION}:
            return None
        related = any(part.relations for part in row)
        if first.symbol not in known.SIGNS or not related or not last.relations:
            return last
        aligned = len(row) > 1 and not piece.relations and row[1].items[0].symbol in CHAINING
        aligned |= len(row) > 1 and piece.items[-1].symbol in CHAINING
        if first.symbol == "+" and not aligned:
            return last
        if aligned or piece.before & known.PUNCTUATION or self.environment == "gather":
            return None
        # Two rows that start in one column, each with its relation, may be two formulas.
        parallel = last.items[0].column == first.column and r"\quad" not in piece.before
        parallel = parallel and last.items[0].row == last.relations[-1].row
        indented = (new_row and first.column) or first.column == 1
        if (indented and not parallel) or (new_row and self.environment == "multline"):
            return last
        last.doubts.append(last.items[-1])
        piece.doubts.append(first)
        return None


def statements_of(items: list[Item], environment: str) -> list[Statement]:
    return _Joiner(_pieces(items), environment).run()

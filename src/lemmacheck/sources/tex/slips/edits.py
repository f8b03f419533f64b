"""The small edits of a formula: those that would undo a slip of the pen."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from itertools import product
from typing import Literal, TypeAlias

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import Cursor, Node, Nodes, braced, descendants, spelled
from lemmacheck.syntax.latex.spelling import take_name

Kind: TypeAlias = Literal[
    "sign",
    "number",
    "power",
    "bracket",
    "norm",
    "function",
    "index",
    "letter",
    "factor",
    "relation",
    "transpose",
]
# The position of a node that the author did not type.
NEW = -1
# The mark of a new sign that is set between spaces.
SPACED = "spaced"
_PLUS = Node("symbol", "+", NEW, mark=SPACED)
_OPPOSITES = {"+": "-", r"\min": r"\max", r"\inf": r"\sup", r"\sin": r"\cos"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_LOGS = (r"\log", r"\ln")
_MOST_PLACES = 8
_COUNTS = (*"mnNT",)
_OPERATORS = {*known.FUNCTIONS, *known.AVERAGES, *known.BIG_OPERATORS, r"\int", r"\nabla"}


@dataclass(frozen=True)
class Edit:
    """`whole` is the formula with `new` in the place of `old`."""

    kind: Kind
    old: Nodes
    new: Nodes
    whole: Nodes

    @property
    def letters(self) -> set[str]:
        """Those that go or come, without their fonts."""
        old, new = (
            Counter(n.text for n in descendants(p) if n.kind in ("letter", "word"))
            for p in (self.old, self.new)
        )
        return {text.partition("_")[0] for text in (old - new) + (new - old)}

    @property
    def size(self) -> float:
        """How many symbols go or come. To put a symbol right is less than to add one."""
        old, new = ([(n.position, n.text) for n in descendants(p)] for p in (self.old, self.new))
        gone, come = len(set(old) - set(new)), [part[1] for part in new if part not in old]
        # Nobody would write the 1 of `1x` or `x^1`.
        clumsy = come == ["1"] and self.kind != "index"
        moved = self.kind == "sign" and len(new) > 2 and gone == 1
        tie_break = come.count("(") / 100
        return moved / 4 + min(max(gone, len(come)), 2) + 0.5 * (not gone) + 2 * clumsy + tie_break


@dataclass(frozen=True)
class Stock:
    """What an edit may put in, and whether it may loosen a bound by adding 1."""

    names: Sequence[Nodes] = ()
    numbers: Sequence[int] = ()
    loosening: bool = False
    # Whether `^T` is a transposition, and so no place for a number.
    transposes: bool = False
    # Whether the step has a logarithm, which it may then have lost elsewhere.
    logs: bool = False
    # The names that the step transposes somewhere, each with the script that does so.
    transposed: Mapping[str, Node] = field(default_factory=dict)
    # The names that the step inverts, each with its power.
    inverses: Sequence[Nodes] = ()
    # The events, such as `X = x`, that it has in brackets.
    events: Sequence[Nodes] = ()


# A kind, the place of what goes in a row, and what comes.
_Change: TypeAlias = tuple[Kind, int, int, Nodes]


def keeps_names(edit: Edit) -> bool:
    return not edit.letters and edit.kind not in ("letter", "transpose")


def is_flip(edit: Edit) -> bool:
    return edit.kind == "sign" and len(edit.old) == len(edit.new) == 1


def symbol(text: str) -> Node:
    return Node("symbol", text, NEW)


def _number(value: int) -> Node:
    return Node("number", str(value), NEW)


def numeral(value: Fraction, as_decimal: bool) -> Nodes:
    sign, size = [symbol("-")] * (value < 0), abs(value)
    if size.denominator == 1:
        return [*sign, _number(size.numerator)]
    if as_decimal and 10**_MOST_PLACES % size.denominator == 0:
        return [*sign, Node("number", f"{Decimal(size.numerator) / size.denominator:f}", NEW)]
    return [*sign, _command(r"\frac", [_number(size.numerator)], [_number(size.denominator)])]


def _script(which: str, *items: Node) -> Node:
    return Node("script", which, NEW, items)


def _bracketed(*items: Node) -> Node:
    return Node("group", "(", NEW, items, ")")


def _command(name: str, *parts: Nodes) -> Node:
    return Node("command", name, NEW, tuple(braced(part, NEW) for part in parts))


def edits(nodes: Nodes, stock: Stock) -> Iterator[Edit]:
    """The brackets of `nodes` are paired."""
    return _edits(tuple(nodes), stock, "", lambda row: row)


def _edits(
    row: tuple[Node, ...], stock: Stock, script: str, whole: Callable[[tuple[Node, ...]], Nodes]
) -> Iterator[Edit]:
    for kind, start, end, new in _changes(row, stock, script):
        yield Edit(kind, row[start:end], new, whole((*row[:start], *new, *row[end:])))
    for index, node in enumerate(row):

        def put(items: tuple[Node, ...], index: int = index, node: Node = node) -> Nodes:
            return whole((*row[:index], replace(node, items=items), *row[index + 1 :]))

        if node.kind == "command":
            for place, part in enumerate(node.items):

                def put_part(items: tuple[Node, ...], at: int = place, of: Node = node) -> Nodes:
                    parts = list(of.items)
                    parts[at] = replace(parts[at], items=items)
                    return put(tuple(parts))

                yield from _edits(part.items, stock, script, put_part)
        elif node.kind == "group":
            yield from _edits(node.items, stock, script, put)
        elif node.kind == "script" and any(
            n.kind in ("letter", "number") for n in descendants([node])
        ):
            if spelled([node]) == "^T" and stock.transposes:
                continue
            limit = any(n.symbol in known.BIG_OPERATORS for n in row[max(index - 2, 0) : index])
            yield from _edits(node.items, stock, "_" if limit else node.text, put)


def _factors(row: Nodes) -> list[tuple[int, int]]:
    """Where each operand or operator stands, with its scripts."""
    spans = []
    cursor = Cursor(row, row[0]) if row else None
    while cursor is not None and not cursor.done:
        start = cursor.index
        if take_name(cursor) is None:
            node = cursor.take()
            if node.kind in ("symbol", "text", "script") and node.symbol not in _OPERATORS:
                continue
            cursor.scripts()
        spans.append((start, cursor.index))
    return spans


def _terms(row: Nodes) -> list[list[tuple[int, int]]]:
    """The factors of each term."""
    terms: list[list[tuple[int, int]]] = []
    for start, end in _factors(row):
        between = row[terms[-1][-1][1] : start] if terms else None
        if between is None or any(n.symbol not in (*known.TIMES, "/", "!") for n in between):
            terms.append([])
        terms[-1].append((start, end))
    return terms


def _changes(row: Nodes, stock: Stock, script: str) -> Iterator[_Change]:
    """`script` is "_" in an index or a limit, and "^" in an exponent."""
    terms = _terms(row)
    yield from _symbols(row, stock, script)
    if stock.events and (own := spelled(row)) in map(spelled, stock.events):
        yield from (("letter", 0, len(row), e) for e in stock.events if spelled(e) != own)
    if (
        len(terms) == 2
        and terms[0][0][0] == 0
        and row[terms[0][-1][1]].symbol == "-"
        and not script
    ):
        at = terms[0][-1][1]
        yield (
            "sign",
            0,
            len(row),
            [*row[at + 1 :], replace(row[at], position=NEW, mark=SPACED), *row[:at]],
        )
    for start, end in (span for term in terms for span in term):
        yield from _names(row, start, end, stock, script)
        yield from _transposes(row, start, end, stock) if not script else ()
        if script == "_" and row[start].kind == "letter" and end == len(row):
            for sign in "+-":
                yield "index", start, end, [*row[start:end], symbol(sign), _number(1)]
        elif script != "_" and row[start].kind != "symbol":
            yield from _powers(row, start, end)
            is_logged = start > 0 and row[start - 1].symbol in _LOGS
            if stock.logs and row[start].kind in ("letter", "accent") and not is_logged:
                yield "function", start, end, [symbol(r"\log"), *row[start:end]]
    for term, following in zip(terms, [*terms[1:], None], strict=False) if script != "_" else ():
        yield from _coefficients(row, term, stock)
        yield from _brackets(row, term, following, stock)
    yield from _subtracted(row, terms) if script != "_" else ()


def _symbols(row: Nodes, stock: Stock, script: str) -> Iterator[_Change]:
    for index, node in enumerate(row):
        if node.symbol == "-" and index == 0 and len(row) > 1:
            yield "sign", 0, 1, []
        elif node.symbol in _OPPOSITES:
            kind: Kind = (
                "function" if len(node.symbol) > 1 else "index" if script == "_" else "sign"
            )
            yield kind, index, index + 1, [symbol(_OPPOSITES[node.symbol])]
            sides = (*row[max(index - 1, 0) : index], *row[index + 1 : index + 2])
            if node.symbol == "+" and sum(side.encloses("(") for side in sides) == 2:
                yield "bracket", index, index + 1, []
            last = spelled(row[index + 1 :]) == "1" and node.symbol in known.SIGNS and index
            if last and script:
                yield "index" if script == "_" else "power", index, index + 2, []
        elif node.kind == "number" and node.text.isdigit() and len(node.text) < 7:
            kind = "index" if script == "_" else "power" if script and len(row) == 1 else "number"
            old = int(node.text)
            near = {1, 2, 4, old - 1, old + 1, 2 * old, old // 2, old * old, *stock.numbers}
            # An index may be 0, but nobody writes `t - 0`.
            least = script != "_" or (index > 0 and row[index - 1].symbol in known.SIGNS)
            for value in sorted(v for v in near - {old} if v >= least):
                yield kind, index, index + 1, [_number(value)]
        elif node.text == r"\sqrt" and len(node.items) == 1:
            inner = node.items[0].items
            yield (
                "power",
                index,
                index + 1,
                inner if len(_terms(inner)) == 1 else [_bracketed(*inner)],
            )
        elif node.text == r"\frac":
            top, bottom = (part.items for part in node.items)
            if [part.kind for part in bottom] == ["number"] and len(_terms(top)) == 1:
                yield "number", index, index + 1, top
            yield (
                "power",
                index,
                index + 1,
                [_command(r"\frac", *(p.items for p in node.items[::-1]))],
            )
        elif node.text == "_" and index and row[index - 1].encloses(r"\lVert"):
            for which in (_number(1), _number(2), symbol(r"\infty")):
                if which.text != spelled(node.items):
                    yield "norm", index, index + 1, [_script("_", which)]


def _names(row: Nodes, start: int, end: int, stock: Stock, script: str) -> Iterator[_Change]:
    """Another name or a number in the place of a name, and a name in the place of a number."""
    if row[start].kind not in ("letter", "accent", "number"):
        return
    powered = row[end - 1].text == "^" and row[end - 1].items[0].symbol not in ("*", "'")
    end -= powered
    kind: Kind = "index" if script == "_" else "letter"
    for name in stock.names:
        if spelled(name) != spelled(row[start:end]) and (script != "_" or len(name) == 1):
            yield kind, start, end, name
    is_small = row[start].kind == "letter" and row[start].text[0].islower()
    if is_small and end == start + 1 and stock.names:
        for value in (0, 1) if script == "_" else (2, 4):
            yield kind, start, end, [_number(value)]


def _transposes(row: Nodes, start: int, end: int, stock: Stock) -> Iterator[_Change]:
    if (sign := stock.transposed.get(spelled(row[start:end]))) is not None:
        yield "transpose", start, end, [*row[start:end], sign]
    sign, last = stock.transposed.get(spelled(row[start : end - 1])), row[end - 1]
    if sign is not None and sign is not last and spelled([sign]) == spelled([last]):
        yield "transpose", end - 1, end, []


def _powers(row: Nodes, start: int, end: int) -> Iterator[_Change]:
    above = next((at for at in range(start, end) if row[at].text == "^"), None)
    factor = row[start:end]
    if above is None:
        base = [_bracketed(*factor)] if row[start].text == r"\frac" else factor
        yield "power", start, end, [*base, _script("^", _number(2))]
    elif any(node.kind == "number" for node in row[above].items):
        yield "power", above, above + 1, []
    if above is None and row[start].kind in ("letter", "number") and row[start].text != "1":
        yield "power", start, end, [_command(r"\sqrt", factor)]
    is_squared = above is not None and spelled(row[above].items) == "2"
    if is_squared and start and row[start].encloses("(", "[", "{"):
        yield "bracket", start, end, [*row[start].items, *row[start + 1 : end]]


def _coefficients(row: Nodes, term: list[tuple[int, int]], stock: Stock) -> Iterator[_Change]:
    (start, first_end), (last_start, end) = term[0], term[-1]
    first, last = row[start:first_end], row[last_start:end]
    if start == 0:
        yield "sign", start, first_end, [symbol("-"), *first]
    if row[start].kind != "number":
        half = _command(r"\frac", [_number(1)], [_number(2)])
        for number in (_number(2), half, _number(4)):
            yield "number", start, first_end, [number, *first]
    for name in stock.names:
        if row[start].kind != "number":
            yield "factor", start, first_end, [*name, *first]
        yield "factor", last_start, end, [*last, *name]
        if spelled(name) in _COUNTS and row[start].symbol == r"\sum":
            yield "factor", start, first_end, [_command(r"\frac", [_number(1)], name), *first]
    for (_, at), inverse in product(term[:-1], stock.inverses):
        yield "factor", at, at + 1, [*inverse, row[at]]
    for begin, finish in term if len(term) > 1 else ():
        kinds = {node.kind for node in descendants(row[begin:finish])} - {"command", "group"}
        if kinds == {"number"} or (row[begin].kind in ("letter", "accent") and stock.names):
            yield "number" if kinds == {"number"} else "factor", begin, finish, []


def _subtracted(row: Nodes, terms: list[list[tuple[int, int]]]) -> Iterator[_Change]:
    """A minus that was meant for two or three terms."""
    for at, term in enumerate(terms):
        start = term[0][0]
        for last in terms[at + 1 : at + 3] if start and row[start - 1].symbol == "-" else ():
            yield "bracket", start, last[-1][1], [_bracketed(*row[start : last[-1][1]])]


def _brackets(
    row: Nodes, term: list[tuple[int, int]], following: list[tuple[int, int]] | None, stock: Stock
) -> Iterator[_Change]:
    end = term[-1][1]
    for start, finish in term[1:]:
        if following and row[end].symbol in known.SIGNS:
            yield "bracket", start, following[-1][1], [_bracketed(*row[start : following[-1][1]])]
        # Without its brackets, a mean would only be read in another way.
        is_averaged = any(node.symbol in known.AVERAGES for node in row[max(start - 2, 0) : start])
        if row[start].encloses("(") and finish == end == start + 1 and not is_averaged:
            yield "bracket", start, end, row[start].items
    for start, _ in term if stock.loosening else ():
        if start > term[0][0]:
            yield "bracket", start, end, [_bracketed(_number(1), _PLUS, *row[start:end])]
        else:
            yield "bracket", start, end, [_number(1), _PLUS, *row[start:end]]

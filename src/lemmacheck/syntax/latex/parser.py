"""Sums, products and powers, by recursive descent over nodes whose brackets are paired."""

import re
from decimal import Decimal
from fractions import Fraction

from lemmacheck.syntax.latex import (
    averages,
    binders,
    dots,
    evaluations,
    functions,
    logic,
    names,
    sets,
)
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import (
    Cursor,
    Node,
    Nodes,
    has,
    refuse,
    spelled,
    split,
)
from lemmacheck.syntax.latex.opaque import opaque, pattern, unread
from lemmacheck.syntax.latex.ranges import name_list
from lemmacheck.syntax.latex.reader import OPERATORS, Ends, Reader, never
from lemmacheck.syntax.latex.scope import OPAQUE, REDEFINED, letter_of, names_outside
from lemmacheck.syntax.latex.shorthand import with_indices
from lemmacheck.syntax.latex.spelling import Name, is_transposition
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import EULER, MAX_DEPTH, ONE, ZERO, Term, call, product, total, var

_LATTICE = {r"\wedge": "min", r"\vee": "max"}
# How a term that was marked in an earlier display is referred to: (A), (ii), (*).
_LABEL = re.compile(r"\((?:[A-Dabcd]|[IV ]+|[iv ]+|[* ]+|\\dagger)\)")
_MAY_BE_ARRAYS = ("var", "index", "apply", "opaque", "add", "mul", "neg", "pow", "sum", "E")
_RATIOS = ("gamma", "rho", "kappa")
_CONVOLVED = re.compile(r"(?:[fghFG]|(?:var)?phi|psi|mu|nu)(?![a-z])")
_OTHER_PRODUCTS = (r"\odot", r"\otimes", r"\oplus", r"\circ", r"\bigstar", r"\circledast")
_EXPLANATIONS = {
    r"\dots": "the rule of these dots is not plain",
    r"\infty": "infinity is not a number",
    r"\pm": "this stands for two formulas",
    "'": "a prime here may be a derivative or a transpose, and is not read",
    **dict.fromkeys(("|", r"\lvert", r"\rvert", r"\mid"), "this bar has no partner"),
    **dict.fromkeys((r"\|", r"\lVert", r"\rVert"), "this double bar has no partner"),
    "": "the formula ends too soon",
}


def unexpected(node: Node) -> InputError:
    if node.symbol in _EXPLANATIONS and node.kind == "symbol":
        return refuse(_EXPLANATIONS[node.symbol], node)
    if node.kind == "text":
        return refuse(f"the words {node.text.strip()[:40]!r} stand inside a formula", node)
    if node.symbol in known.ALL_RELATIONS:
        return refuse("expected a number, not a relation", node)
    if node.symbol.startswith("\\") and node.symbol not in (*known.INFIXES, r"\R", r"\Z", r"\N"):
        return refuse(f"the command {node.symbol} is not known", node)
    return refuse(f"cannot read {spelled([node])[:40]} here", node)


class Parser(Reader):
    def quantity(self, nodes: Nodes, place: Node) -> Term:
        if has(nodes, _LATTICE):
            return self._lattice(nodes)
        if sets.is_set(nodes):
            return sets.set_of(self, nodes, place)
        # Nobody puts a lone name or count into square or curly brackets only to group it.
        inner = nodes[0].items if len(nodes) == 1 and nodes[0].encloses("[", r"\{") else ()
        if inner and self.scope.document and (name_list(inner) or spelled(inner).isdigit()):
            return sets.set_of(self, nodes, place)
        if has(nodes, {r"\dots"}) and (spread := self._with_dots(nodes, place)):
            return spread
        row = evaluations.with_brackets(self, self._as_printed(nodes))
        cursor = Cursor(with_indices(self, row), place)
        parts = [self.product(cursor)]
        while cursor.next.symbol in known.SIGNS:
            minus = cursor.take().text == "-"
            part = self.product(cursor)
            parts.append(-part if minus else part)
        if not cursor.done:
            raise unexpected(cursor.next)
        term = total(parts)
        if term.depth > MAX_DEPTH // 2:
            raise refuse("the formula is nested too deep", place)
        return term

    def _with_dots(self, nodes: Nodes, place: Node) -> Term | None:
        pieces, signs = split(nodes, known.SIGNS)
        if signs:
            return dots.added(self, pieces, "".join(sign.text for sign in signs), place)
        halves = [
            [node for node in half if node.symbol not in known.TIMES]
            for half in split(nodes, {r"\dots"})[0]
        ]
        if len(halves) != 2 or not all(halves) or has(nodes, {"/", ","}):
            return None
        cursors = [Cursor(half, place) for half in halves]
        before, after = (self._run(cursor, never) for cursor in cursors)
        parts = dots.joined(self, before, after, "prod") if all(c.done for c in cursors) else None
        return product(parts) if parts else None

    def _as_printed(self, nodes: Nodes) -> Nodes:
        """Braces do not print, though their author may have meant them as brackets."""
        if len(nodes) == 1 or not any(node.encloses("{") for node in nodes):
            return nodes
        printed: list[Node] = []
        cursor = Cursor(nodes, nodes[0])
        while not cursor.done:
            before, node, after = cursor.peek(-1), cursor.take(), cursor.next
            alone = before.kind == after.kind == "symbol" and before.text in ("", "+")
            alone = alone and after.text in ("", *known.SIGNS)
            loose = node.encloses("{") and has(node.items[1:], known.SIGNS) and not alone
            if node.encloses("{") and after.kind == "script":
                loose |= _factor_count(node.items) > 1 and not _is_application(node.items)
            fix = "write brackets, or drop the braces"
            readings = "it prints, without brackets", "a bracket, though braces do not print"
            if loose and self.takes_first(node, [node], readings, fix):
                printed += node.items
            else:
                printed.append(node)
        return printed

    def _lattice(self, nodes: Nodes) -> Term:
        pieces, signs = split(nodes, _LATTICE)
        operands = [self.quantity(piece, signs[0]) for piece in pieces]
        op = _LATTICE[signs[0].text]
        loose = any(has(piece, {*known.INFIXES, *OPERATORS}) for piece in pieces)
        multiplied = operands[0].op == "mul" and len(pieces[0]) > 1
        plain = len(signs) == 1 and not any(has(piece, OPERATORS) for piece in pieces)
        if plain and self.scope.document and (loose or multiplied):
            summands, between = split(nodes, known.SIGNS)
            readings = f"a {op} of the two terms beside the sign", f"a {op} of its two whole sides"
            if (
                between
                and all(summands)
                and self.takes_first(signs[0], nodes, readings, "add brackets")
            ):
                first, *rest = (self.quantity(summand, signs[0]) for summand in summands)
                pairs = zip(between, rest, strict=True)
                return total(
                    [first, *(-part if sign.text == "-" else part for sign, part in pairs)]
                )
            factors = operands[0].args if multiplied and not loose else ()
            readings = f"a {op} of the whole product", f"a factor times a {op}"
            if factors and not self.takes_first(signs[0], nodes, readings, "add brackets"):
                return product([*factors[:-1], call(op, factors[-1], operands[1])])
            self.notes.append(f"a product binds more tightly than {signs[0].text}")
        elif loose or multiplied or len({sign.text for sign in signs}) > 1:
            left, right = (
                split(pieces[0], known.INFIXES)[0][-1],
                split(pieces[1], known.INFIXES)[0][0],
            )
            left = left[-1:] if multiplied else left
            start, end = len(pieces[0]) - len(left), len(pieces[0]) + 1 + len(right)
            middle = f"{op}({spelled(left)}, {spelled(right)})"
            near = f"{spelled(nodes[:start])} {middle} {spelled(nodes[end:])}"
            far = f"{op}({spelled(pieces[0])}, {spelled(nodes[len(pieces[0]) + 1 :])})"
            cause = f"ambiguous: this may be {near.strip()[:80]} or {far[:80]}; add brackets"
            raise refuse(cause, signs[0])
        return call(op, *operands)

    def product(self, cursor: Cursor, ends: Ends = never) -> Term:
        start = cursor.index
        factors = self._run(cursor, ends)
        while cursor.next.symbol in (*known.TIMES, "/") and not ends(cursor):
            sign = cursor.take()
            below = cursor.index
            more = self._run(cursor, ends)
            if sign.text == "/":
                top = product(factors)
                factors = [top / more[0], *more[1:]]
                if len(more) > 1:
                    readings = top / product(more), product(factors)
                    fix = r"write \frac, or add brackets"
                    later = cursor.since(below)[1:]
                    usual = all(_is_small(n) or (top.free and n.is_bracket) for n in later)
                    # Nobody types `t^2/2n` for n t^2/2.
                    first = cursor.nodes[below]
                    touches = later[0].position == first.position + len(first.text)
                    is_sure = usual and top.free and first.kind == "number" and touches
                    is_sure = is_sure and not any(node.is_bracket for node in later)
                    if (self.scope.document and is_sure) or self.takes_first(
                        sign, cursor.since(start), readings, fix, usual
                    ):
                        factors = [readings[0]]
            elif sign.text == r"\times" and all(map(self._is_arrow, (factors[-1], more[-1]))):
                factors = [unread(self, cursor.since(start), "a cross product")]
            elif sign.text == "*" and self._may_convolve(factors[-1], more[0]):
                factors = [unread(self, cursor.since(start), "a convolution")]
            else:
                factors += more
        if any(map(cursor.accept, _OTHER_PRODUCTS)):
            with self.nested(cursor.next):
                self.product(cursor, ends)
            return unread(self, cursor.since(start), "a product that is not of numbers")
        return product(factors)

    def _may_convolve(self, *terms: Term) -> bool:
        parts = (p for t in terms for p in (t.args if t.op in ("mul", "add") else (t,)))
        names = (p.args[0].name if p.op in ("index", "apply") else p.name for p in parts)
        are_functions = all(_CONVOLVED.match(n) and n not in self.scope.numbers for n in names)
        is_said = REDEFINED + "*" in self.scope.unusual and all(term.free for term in terms)
        return self.scope.document and (are_functions or is_said)

    def _is_arrow(self, term: Term) -> bool:
        bold = re.match(r"[a-z]+_(?:bf|vec)", term.name) and term.name not in self.scope.numbers
        return term.op == "var" and (bool(bold) or self.scope.sort(term.name).vector)

    def _run(self, cursor: Cursor, ends: Ends) -> list[Term]:
        """Factors with no sign between them."""
        with self.nested(cursor.next):
            if cursor.next.symbol in known.SIGNS:
                minus = cursor.take().text == "-"
                first, *others = self._run(cursor, ends)
                return [-first if minus else first, *others]
            factors = [self.factor(cursor)]
            while self.starts_factor(cursor.next) and not ends(cursor):
                mixed = self._is_mixed_fraction(cursor)
                factor = self.factor(cursor)
                factors.append(factors.pop() + factor if mixed else factor)
        return factors

    def _is_mixed_fraction(self, cursor: Cursor) -> bool:
        before, node = cursor.peek(-1), cursor.next
        if before.kind == node.kind == "number":
            raise refuse(r"two numbers stand side by side; write \cdot between them", node)
        is_word = (before.kind, node.kind) == ("letter", "number") and not _is_scripted(cursor)
        # `C2\sqrt{n}` is a product, but nobody ends one with its number.
        is_word = is_word and (node.text in ("0", "1") or not self.starts_factor(cursor.peek(1)))
        if is_word and self.scope.document:
            raise refuse(f"a letter with {node.text} after it may be a word, or lack its _", node)
        parts = [part.items for part in node.items] if node.text == r"\frac" else []
        plain = bool(parts) and all(len(part) == 1 and part[0].text.isdigit() for part in parts)
        if before.kind != "number" or not plain:
            return False
        whole, fraction = _literal(before), _literal(parts[0][0]) / _literal(parts[1][0])
        readings, fix = (whole + fraction, whole * fraction), r"write + or \cdot between them"
        return self.takes_first(node, [before, node], readings, fix, usual=False)

    def factor(self, cursor: Cursor) -> Term:
        start, node = cursor.index, cursor.next
        if self._is_differential(cursor):
            with self.nested(cursor.take()):
                self.factor(cursor)
            return unread(self, cursor.since(start), "a differential or an increment")
        with self.nested(node):
            if (between := self._evaluated(cursor)) is not None:
                return between
            term, script = names.named(self, cursor) or (self._atom(cursor), None)
            if script is None:
                below, script = cursor.scripts()
                if below and script and node.encloses("[") and spelled(below.items) != "+":
                    return unread(self, cursor.since(start), "a difference between two limits")
                term = self._lowered(term, below, cursor.since(start)) if below else term
            term = self._raised(term, script, cursor, start) if script else term
            if cursor.at_script("^") and is_transposition(cursor.next):
                cursor.take()
                term = call("transpose", term)
        if cursor.accept("!"):
            if cursor.next.symbol == "!":
                raise refuse("a double factorial is not read", node)
            return call("factorial", term)
        valued = (node.is_bracket and term.free) or (
            term.op in ("apply", "opaque") and cursor.peek(-1).items
        )
        of_functions = node.is_bracket and cursor.next.encloses("(") and self._is_function(term)
        listed = names.is_argument_list(cursor.next) or names.is_place(cursor.next, cursor.peek(1))
        if valued and self.scope.document and (of_functions or listed):
            cursor.take()
            return unread(self, cursor.since(start), "a function applied to a point")
        return term

    def _evaluated(self, cursor: Cursor) -> Term | None:
        if not (self.scope.document and cursor.next.encloses("[")):
            return None
        ahead = Cursor(cursor.rest, cursor.next)
        group, (below, above) = ahead.take(), ahead.scripts()
        if below is None or spelled(below.items) == "+":
            return None
        term = evaluations.evaluated(self, group, below, above)
        if term is None and not has(below.items, {"="}):
            return None
        start, cursor.index = cursor.index, cursor.index + ahead.index
        return term or unread(self, cursor.since(start), "a value at a point")

    def _is_differential(self, cursor: Cursor) -> bool:
        node, after = cursor.next, cursor.peek(1)
        is_upright = (node.kind, node.text) == ("word", "d") and self.scope.document
        is_sign = is_upright or (node.kind == "letter" and node.text in self.scope.differences)
        return is_sign and self.starts_factor(after) and not has(after.items, {","})

    def _is_function(self, term: Term) -> bool:
        """Such as `f + g`, where a function stands without its argument."""
        bare = names_outside(term, ("apply", "grad", "index", *OPAQUE))
        return any(self.scope.sort(name).kind.name == "function" for name in bare)

    def _lowered(self, base: Term, script: Node, written: Nodes) -> Term:
        """`(x)_+`, and the coordinates `(Ax)_i` and `(AB)_{ij}`."""
        if spelled(script.items) == "+":
            return call("max", base, ZERO)
        label, indices = pattern(self, script.items, subscript=True)
        counted = all(
            re.fullmatch("[ijkl0-9]", node.text) for node in script.items if not node.symbol
        )
        if label in (".", ".,.") and counted and written[0].encloses("(", "[", "{"):
            return call("entry" if label == "." else "cell", base, *indices)
        return unread(self, written, "a coordinate")

    def _raised(self, base: Term, script: Node, cursor: Cursor, start: int) -> Term:
        written = spelled(script.items)
        is_gram = written == "t" and base.op == "var" and base.name == cursor.next.text
        is_gram |= written == "t" and base.name.startswith("e_") and self.starts_factor(cursor.next)
        if (
            (is_gram and self.scope.matrices)
            or is_transposition(script)
            or (written == "T" and self._is_transposed(base, cursor, start))
        ):
            return call("transpose", base)
        is_capital = base.op in ("var", "index") and min(base.free, default="")[:1].isupper()
        if written == r"- \top" or (
            written == "- T" and is_capital and self._is_transposed(base, cursor, start)
        ):
            return call("transpose", base) ** -ONE
        if written == "+" and cursor.nodes[start].is_bracket:
            return call("max", base, ZERO)
        if all(node.kind == "symbol" for node in script.items):
            return unread(self, cursor.since(start), "a term with a mark above it")
        exponent = self.quantity(script.items, script)
        return call("exp", exponent) if base is EULER else base**exponent

    def _is_transposed(self, base: Term, cursor: Cursor, start: int) -> bool:
        """`^T` is a power of what is plainly a number, and a transpose of what plainly is not."""
        scope, outside = self.scope, names_outside(base, ("norm", "dot", "abs"))
        kinds = {scope.sort(letter_of(name)).kind.name for name in outside}
        if base.op == "ones" or kinds & {"vector", "matrix"}:
            return True
        summands = base.args if base.op == "add" else ()
        # In a paper, an equation between vectors makes them look like numbers.
        numbers = outside <= {*scope.numbers, *scope.sorts, *self.bound}
        if numbers and (not scope.document or not outside or "T" in scope.numbers):
            return False
        if base.op not in _MAY_BE_ARRAYS or any(not part.free for part in summands):
            return False
        followed = self.starts_factor(cursor.next)
        if not scope.document and not followed:
            return False
        ratio = base.op == "var" and base.name in _RATIOS
        usual = not ratio and (
            followed or scope.matrices or base.op != "var" or not base.name.islower()
        )
        if usual and scope.document and not scope.counts_to_t and "T" not in scope.numbers:
            return True
        readings, fix = ("a power", "a transpose"), r"write ^\top, or ^T \cdot"
        return not self.takes_first(cursor.peek(-1), cursor.since(start), readings, fix, not usual)

    def value_at(self, name: Name, bracket: Node) -> Term:
        return names.value_at(self, name, bracket)

    def proposition(self, nodes: Nodes, place: Node) -> Term:
        return logic.proposition(self, nodes, place)

    def event(self, nodes: Nodes, place: Node) -> Term:
        return logic.proposition(self, nodes, place, as_event=True)

    def _atom(self, cursor: Cursor) -> Term:
        node = cursor.next
        if node.kind == "number" and not averages.is_indicator(cursor):
            return _literal(cursor.take())
        if node.kind == "text" and node.text.strip().lower() not in known.PROSE:
            return names.worded(self, cursor)
        if node.is_bracket or node.encloses("{"):
            return self._bracketed(cursor)
        if binders.starts_binder(cursor):
            return binders.binder(self, cursor)
        term = functions.function(self, cursor)
        if term is None:
            raise unexpected(node)
        return term

    def _bracketed(self, cursor: Cursor) -> Term:
        before, node = cursor.peek(-1), cursor.take()
        if sets.is_set([node]):
            return sets.set_of(self, [node], node)
        if REDEFINED + node.text in self.scope.unusual:
            raise refuse(f"the text has its own meaning for {node.text}.{node.closing}", node)
        if has(node.items, {",", ";", ":", r"\mid", "|", r"\to"}):
            return unread(self, [node], "a list or an interval")
        alone = before.kind == "symbol" and before.text in ("", *known.SIGNS)
        alone = alone and (cursor.done or cursor.next.symbol in known.SIGNS)
        if alone and self.scope.document and _LABEL.fullmatch(spelled([node])):
            return opaque(spelled([node]), map(var, self.bound))
        if alone and self.scope.document and [item.text for item in node.items] == [r"\binom"]:
            return unread(self, [node], "a multiset coefficient")
        is_one_name = _factor_count(node.items) == 1 and node.items[0].kind in ("letter", "accent")
        if alone and node.text == "[" and is_one_name and not has(node.items, known.SIGNS):
            return unread(self, [node], "a rounded number or a class")
        return self.quantity(node.items, node)


def _is_scripted(cursor: Cursor) -> bool:
    """Whether the next number is an indicator, a base or a numerator."""
    after = cursor.peek(1)
    return after.kind in ("script", "group") or after.symbol == "/"


def _factor_count(nodes: Nodes) -> int:
    return sum(node.kind not in ("script", "symbol") for node in nodes)


def _is_application(nodes: Nodes) -> bool:
    """In `{f(x)}^2` the power is of the whole, with or without the braces."""
    return _factor_count(nodes) == 2 and names.is_argument_list(nodes[-1])


def _is_small(node: Node) -> bool:
    """What is set after a slash and still meant below it: 1/2n, but not 1/2 \\log n."""
    return node.kind in ("letter", "accent", "script") or node.text in (r"\sqrt", "'")


def _literal(node: Node) -> Term:
    if len(node.text) > 1 and node.text[0] == "0" and node.text[1] != ".":
        raise refuse("a number starts with 0; write a thousands mark as {,}", node)
    return Term("num", (), Fraction(Decimal(node.text)))

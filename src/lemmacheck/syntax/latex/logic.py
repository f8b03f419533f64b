"""Relations, memberships, declarations, events and quantifiers."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lemmacheck.syntax.latex import dots, relations
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import Cursor, Node, Nodes, has, refuse, spelled, split, unbraced
from lemmacheck.syntax.latex.opaque import dependencies, opaque, quoted, unread
from lemmacheck.syntax.latex.ranges import bound_nodes, integer_range, name_list
from lemmacheck.syntax.latex.reader import Reader
from lemmacheck.syntax.latex.scope import sign_of
from lemmacheck.syntax.latex.sets import set_of, unstated
from lemmacheck.syntax.latex.spelling import letters, take_name
from lemmacheck.terms.declarations import declaration, read_sort
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import (
    FALSE,
    ONE,
    TRUE,
    Term,
    bind,
    call,
    conjunction,
    conjuncts,
    disjunction,
    subterms,
)

_SPOKEN = {"and": r"\land", "or": r"\lor", "not": r"\neg", "implies": r"\implies", "iff": r"\iff"}
_SPOKEN |= dict.fromkeys(("s.t.", "such that"), ":")
_SPOKEN |= dict.fromkeys(("for all", "for every", "for each", "for any"), r"\forall")
# Before `, X > 0`, none of these shares the bound.
_PLAINLY_AN_EVENT = re.compile(r"[A-H]_cal|Omega|\\neg|.*\^(?:c|\{\\complement\})$")
_QUANTIFIERS = (r"\forall", r"\exists")
_LOGICAL = {*known.ALL_RELATIONS, *known.ARROWS, *_SPOKEN.values(), *_QUANTIFIERS} - {":"}


def _words(node: Node) -> str:
    return " ".join(node.text.split()) if node.kind in ("text", "word") else ""


def is_proposition(nodes: Nodes) -> bool:
    if has(nodes, _LOGICAL):
        return True
    words = [_words(node) for node in nodes]
    if any(w in (*_SPOKEN, "true", "false", "almost surely") or w.startswith("is ") for w in words):
        return True
    if len(nodes) == 2 and words[0] in ("premise", "finite", "surely"):
        return True
    return len(nodes) == 1 and nodes[0].encloses("(", "[", "{") and is_proposition(nodes[0].items)


def proposition(parser: Reader, nodes: Nodes, place: Node, as_event: bool = False) -> Term:
    if not nodes:
        raise refuse("expected a relation, such as x \\le y", place)
    spoken = [
        Node("symbol", _SPOKEN[_words(node)], node.position) if _words(node) in _SPOKEN else node
        for node in nodes
    ]
    with parser.nested(place):
        try:
            return _Logic(parser, nodes[0], as_event).formula(spoken)
        except InputError:
            if not as_event or not parser.scope.document:
                raise
    return call("eq", unread(parser, nodes, "an event that is not read"), ONE)


class _Logic:
    def __init__(self, parser: Reader, place: Node, as_event: bool) -> None:
        self.parser = parser
        self.place = place
        self.as_event = as_event

    def part(self, nodes: Nodes) -> Term:
        return proposition(self.parser, nodes, self.place, self.as_event)

    def quantity(self, nodes: Nodes) -> Term:
        return self.parser.quantity(nodes, self.place)

    def formula(self, nodes: Nodes) -> Term:
        if nodes[0].symbol in _QUANTIFIERS:
            return self.leading_quantifier(nodes)
        for index, node in enumerate(nodes):
            # A list such as `a > 0, \exists n, b_n > 0` goes on after its quantifier.
            trails = node.symbol == r"\exists" and not has(nodes[index:], {","})
            if (node.symbol == r"\forall" or trails) and not has(nodes[index:], {":"}):
                body = nodes[: index - (nodes[index - 1].symbol == ",")]
                return self.quantified(node, nodes[index + 1 :], body)
            if node.symbol in _QUANTIFIERS:
                break
        pieces, arrows = split(nodes, known.ARROWS)
        if len(arrows) > 1:
            raise refuse("ambiguous: put brackets round one of the implications", arrows[1])
        if arrows:
            sides = [self.part(piece) for piece in pieces]
            backwards = arrows[0].text == r"\impliedby"
            return call("implies", *sides[::-1]) if backwards else call(arrows[0].text[1:], *sides)
        if has(nodes, {":"}) and has(nodes, relations.MAPPING):
            return relations.mapped(self.parser, nodes, self.place)
        if has(nodes, {","}):
            return self.listing(split(nodes, {","})[0])
        # Outside brackets, a union beside a relation is of sets of numbers, not of events.
        sets = self.as_event and not has(nodes, known.ALL_RELATIONS)
        for word, signs, join in (
            (r"\lor", (r"\cup", r"\vee"), disjunction),
            (r"\land", (r"\cap", r"\wedge"), conjunction),
        ):
            pieces = split(nodes, (word, *signs) if sets else (word,))[0]
            if len(pieces) > 1:
                return join(self.listed(pieces, "exists" if join is disjunction else "all"))
        for sign, join in ((r"\vee", disjunction), (r"\wedge", conjunction)):
            pieces, found = split(nodes, {sign})
            related = bool(found) and all(has(piece, known.ALL_RELATIONS) for piece in pieces)
            readings, fix = ("joining relations", "joining numbers"), r"write \text{ and } or \min"
            if related and self.parser.takes_first(found[0], nodes, readings, fix):
                return join([self.part(piece) for piece in pieces])
        if nodes[0].symbol == r"\neg":
            return call("not", self.part(nodes[1:]))
        return self.relation(nodes) if has(nodes, known.ALL_RELATIONS) else self.atom(nodes)

    def listed(self, pieces: Sequence[Nodes], op: str) -> list[Term]:
        r"""`A_1 \cup \dots \cup A_n`. Dots that show no rule stand for those of this list alone."""
        gaps = [at for at, piece in enumerate(pieces) if spelled(piece) == r"\dots"]
        parts = [self.part(piece) for at, piece in enumerate(pieces) if at not in gaps]
        if not (gaps and self.as_event):
            return [self.part(piece) for piece in pieces] if gaps else parts
        before, after = parts[: gaps[0]], parts[gaps[0] :] if len(gaps) == 1 else []
        if before and after and (ruled := dots.joined(self.parser, before, after, op)):
            return ruled
        nodes = [node for piece in pieces for node in piece]
        rest = opaque(f"{op} {spelled(nodes)}", dependencies(self.parser, nodes))
        return [*parts, call("eq", rest, 1)]

    def leading_quantifier(self, nodes: Nodes) -> Term:
        ends = [index for index, node in enumerate(nodes) if node.symbol == ":"]
        for index, node in enumerate(nodes):
            # In `\forall i, j \ge 1, ...` the first comma is within the list of names.
            complete = has(nodes[:index], known.ALL_RELATIONS) or not name_list(
                split(nodes[index + 1 :], {",", *known.ALL_RELATIONS})[0][0]
            )
            if node.symbol == "," and not ends and complete:
                ends.append(index)
        if not ends:
            raise refuse("write a colon between a quantifier and what it says", nodes[0])
        return self.quantified(nodes[0], nodes[1 : ends[0]], nodes[ends[0] + 1 :])

    def quantified(self, quantifier: Node, head: Nodes, said: Nodes) -> Term:
        names = name_list(bound_nodes(head))
        if not names:
            raise refuse("expected the name of a variable after the quantifier", quantifier)
        with self.parser.binding(*names):
            body = self.part(said)
            span = integer_range(self.parser, head) if has(head, known.ALL_RELATIONS) else None
            indexed = any(t.op == "index" and t.free & set(names) for t in subterms(body))
            if span is not None and (span.surely_integer or indexed):
                op = "all" if quantifier.text == r"\forall" else "exists"
                for name in reversed(names):
                    body = bind(op, name, body, span.low, span.high)
                return body
            sides, signs = split(head, known.ALL_RELATIONS)
            guard = proposition(self.parser, head, quantifier) if is_proposition(head) else TRUE
            wide = any(part.op in ("member", "declare") for part in conjuncts(guard))
            if wide or quantifier.text == r"\exists" or self.as_event:
                op = "every" if quantifier.text == r"\forall" else "some"
                if spelled(signs) == r"\in":
                    over = set_of(self.parser, sides[1], quantifier)
                elif len(names) == 1 and not wide:
                    over = unstated(self.parser, names[0], body, guard)
                    over = over if guard is TRUE else bind("those", names[0], guard, over)
                else:
                    raise refuse("the range of this quantifier is not read", quantifier)
                for name in reversed(names):
                    body = bind(op, name, body, over)
                return body
        conditions = list(guard.args if guard.op == "and" else [guard])
        limits = [part for part in conditions if part.op != "integer" and part is not TRUE]
        whole = indexed or any(part.op == "integer" for part in subterms(guard))
        body = call("implies", conjunction(limits), body) if limits else body
        for name in reversed(names):
            body = bind("forall" if whole else "forall_real", name, body)
        return body

    def listing(self, pieces: list[list[Node]]) -> Term:
        """`a > 0, b > 0`, and `a, b > 0`, where the bare names share what follows."""
        shown = [piece for piece in pieces if spelled(piece) != r"\dots"]
        are_alike = len({has(piece, known.ALL_RELATIONS) for piece in shown}) == 1
        if self.as_event and are_alike and shown != pieces:
            return conjunction(self.listed(pieces, "all"))
        parts: list[Term] = []
        waiting: list[list[Node]] = []
        before: list[Node] = []
        for piece in pieces:
            if not is_proposition(piece) and not self.as_event:
                waiting.append(piece)
                continue
            sides, found = split(piece, known.ALL_RELATIONS)
            is_plain = bool(found) or _PLAINLY_AN_EVENT.match(spelled(piece))
            if self.as_event and not is_plain and has(pieces[-1], known.ALL_RELATIONS):
                raise refuse("ambiguous: this may be an event or share the bound", self.place)
            earlier, signs = split(before, known.ALL_RELATIONS)
            if len(found) == len(signs) == 1 and found[0].text in (r"\le", "<"):
                rising = signs[0].text in (r"\le", "<")
                if rising and not letters(earlier[0]) and name_list(sides[0]):
                    cause = (
                        "ambiguous: the bounds may apply to both names or to one each; "
                        "give each name its own hypothesis"
                    )
                    raise refuse(cause, piece[0])
            # In `y_k, k = j` the relation only says which entry is meant.
            below = letters([node for each in waiting for node in each if node.text == "_"])
            if waiting and (len(found) > 1 or spelled(sides[0]) in below):
                raise refuse("cannot tell what this says of the names before it", piece[0])
            shared = piece[len(sides[0]) :] if found else piece[-1:]
            parts += [self.part([*subject, *shared]) for subject in waiting] + [self.part(piece)]
            waiting, before = [], piece
        if waiting:
            raise refuse("expected a relation after the comma", self.place)
        return conjunction(parts)

    def relation(self, nodes: Nodes) -> Term:
        return relations.related(self.parser, nodes, self.place, self.as_event)

    def atom(self, nodes: Nodes) -> Term:
        first, last = nodes[0], nodes[-1]
        said = _words(last)
        if len(nodes) == 1 and said in ("true", "false"):
            return TRUE if said == "true" else FALSE
        if said == "almost surely":
            return call("surely", self.parser.event(nodes[:-1], last))
        if said == "is finite":
            return call("finite", self.quantity(nodes[:-1]))
        if said.startswith("is "):
            return self.declaration(nodes[:-1], last)
        if len(nodes) == 2 and last.encloses("(") and _words(first) == "premise":
            return Term("premise", (), quoted(last.items, last))
        if len(nodes) == 1 and first.encloses("(", "[", "{", r"\{"):
            return self.part(first.items)
        if not self.as_event:
            raise refuse("expected a relation, such as x \\le y", first)
        return self.named_event(nodes)

    def declaration(self, subject: Nodes, said: Node) -> Term:
        names = name_list(subject)
        words = re.sub(r"^is (?:an? )?|\bvariable\b", "", _words(said))
        if len(names) != 1:
            raise refuse("only a name can be declared", said)
        try:
            sort = read_sort(words)
            if sort.kind.name in ("number", "vector", "matrix", "set", "function", "field"):
                return declaration(names[0], sort)
        except ValueError:
            pass
        raise refuse("expected random, vector, matrix, set, function or sequence", said)

    def named_event(self, nodes: Nodes) -> Term:
        """`A`, `A_i^c` and `\\bigcup_{i=1}^n A_i`. `P(x)` may be a density, and is opaque."""
        first = nodes[0]
        if first.symbol in (r"\bigcup", r"\bigcap", r"\cup", r"\cap"):
            scripts = {node.text: node.items for node in nodes[1:3] if node.kind == "script"}
            said = nodes[1 + len(scripts) :]
            sign = replace(first, text=r"\exists" if first.text.endswith("cup") else r"\forall")
            span = integer_range(self.parser, scripts.get("_", ()), scripts.get("^", ()))
            if span is None and "^" not in scripts:
                return self.quantified(sign, scripts.get("_", ()), said)
            if span is None or len(span.names) > 1:
                raise refuse("the range of this union is not read", first)
            with self.parser.binding(*span.names):
                body = self.part(said)
            op = "exists" if first.text.endswith("cup") else "all"
            return bind(op, span.names[0], body, span.low, span.high)
        if len(pieces := split(nodes, {r"\setminus"})[0]) == 2:
            return call("and", self.part(pieces[0]), call("not", self.part(pieces[1])))
        for index, node in enumerate(nodes):
            if node.kind == "script" and spelled([node]) in ("^c", "^C", r"^{\complement}"):
                return call("not", self.part([*nodes[:index], *nodes[index + 1 :]]))
        with_labels = replace(self.parser.scope, numbers=frozenset(), operands=frozenset())
        reader = type(self.parser)(with_labels, self.parser.findings, self.parser.bound)
        term = reader.quantity(unbraced(nodes), first)
        if term.op not in ("var", "index", "opaque", "apply"):
            raise refuse("expected an event", first)
        name = take_name(Cursor(unbraced(nodes), first))
        if term.op != "opaque" and name is not None and name.base[0].isupper():
            occurs = call("occurs", term)
            if name.base.endswith("_bar") or name.base in ("X", "Y", "Z"):
                self.parser.findings.loose[sign_of(occurs)] = (
                    f"{name.base} need not be an event of its own"
                )
            return occurs
        return call("eq", opaque("event .", [term]), ONE)

"""Reads the plain syntax by recursive descent. It refuses whatever has two readings."""

import difflib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from lemmacheck.syntax.tokens import Token, tokenize
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import (
    FUNCTIONS,
    INFINITY,
    MAX_DEPTH,
    ONE,
    PROPOSITIONS,
    RANGED,
    RELATIONS,
    TRUE,
    Term,
    bind,
    call,
    conjunction,
    disjunction,
    number,
    product,
    total,
    var,
)

MAX_LENGTH = 100_000
MAX_NESTING = 200
CONSTANTS = frozenset({"pi", "e", "oo", "true", "false"})
SORT_WORDS = ("independent", "random", "vector", "sequence")

_RELATION_OPS = {symbol: op for op, symbol in RELATIONS.items()}
_ALIASES = {"ln": "log", "Abs": "abs", "ceiling": "ceil", "arctan": "atan"}
_ALIASES |= {"Min": "min", "Max": "max"}
_ARITY = dict.fromkeys([*FUNCTIONS, "ind", "psi2norm", "norm", "finite", "surely"], 1)
_ARITY |= {"dot": 2} | dict.fromkeys(RANGED, 4)
_LABELLED = ("opaque", "opaque_vector", "premise")
_CALLABLE = sorted({*_ARITY, *_ALIASES, *_LABELLED, "min", "max"})
_TAKES_EVENT = ("P", "ind", "surely", "exists", "all")
_DIGIT_COMMA = re.compile("[0-9],[0-9]")
_TOO_DEEP = f"the formula is nested over {MAX_NESTING} deep"


def parse(text: str) -> Term:
    """The tree of an expression or of a proposition. Raises InputError."""
    if len(text) > MAX_LENGTH or len(text.encode(errors="replace")) > MAX_LENGTH:
        raise InputError(f"the formula is over {MAX_LENGTH // 1000} kB long")
    return _Parser(text).whole()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokenize(text)
        self.index = 0
        self.nesting = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    def at(self, *symbols: str) -> bool:
        return self.next.kind == "symbol" and self.next.text in symbols

    def take(self) -> Token:
        token = self.next
        self.index += token.kind != "end"
        return token

    def accept(self, symbol: str) -> bool:
        return self.at(symbol) and bool(self.take())

    def fail(self, cause: str, token: Token | None = None) -> InputError:
        return InputError(cause, self.text, (token or self.next).position)

    def unexpected(self, wanted: str) -> InputError:
        found = "the end" if self.next.kind == "end" else repr(self.next.text[:30])
        return self.fail(f"expected {wanted}, found {found}")

    def expect(self, symbol: str) -> None:
        if not self.accept(symbol):
            raise self.unexpected(repr(symbol))

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise self.fail(_TOO_DEEP)
        yield
        self.nesting -= 1

    def checked(self, term: Term, proposition: bool, token: Token) -> Term:
        if (term.op in PROPOSITIONS) != proposition:
            wanted = "a relation, such as x <= y" if proposition else "a number, not a relation"
            raise self.fail(f"expected {wanted}", token)
        if term.depth > MAX_DEPTH:
            raise self.fail(_TOO_DEEP, token)
        return term

    def proposition(self, read: Callable[[], Term]) -> Term:
        token = self.next
        return self.checked(read(), True, token)

    def quantity(self, read: Callable[[], Term]) -> Term:
        token = self.next
        return self.checked(read(), False, token)

    def whole(self) -> Term:
        if self.next.kind == "end":
            raise InputError("the formula is empty")
        term = self.listing()
        if self.next.kind != "end":
            raise self.unexpected("an operator or the end")
        if term.depth > MAX_DEPTH:
            raise InputError(_TOO_DEEP)
        return term

    def listing(self) -> Term:
        """`a > 0, b > 0`, and `a, b >= 0`, where the bare names share what follows."""
        items = [(self.next, self.formula())]
        while self.at(","):
            comma = self.take()
            around = self.text[comma.position - 1 : comma.position + 2]
            after_number = self.tokens[self.index - 2].kind == "number"
            if after_number and _DIGIT_COMMA.match(around) and items[-1][1].op not in PROPOSITIONS:
                raise self.fail("a number cannot hold a comma: write 0.5 or 1000", comma)
            items.append((self.next, self.formula()))
        if len(items) == 1:
            return items[0][1]
        parts: list[Term] = []
        waiting: list[Term] = []
        for token, item in items:
            if item.op not in PROPOSITIONS and not (item is items[-1][1] or item.op == "num"):
                waiting.append(item)
                continue
            self.checked(item, True, token)
            if parts and _may_share_bounds(parts[-1], item):
                raise self.fail(
                    "ambiguous: the bounds may apply to both names or to one each; "
                    "give each name its own hypothesis",
                    token,
                )
            parts += [self.shared(item, subject, token) for subject in waiting] + [item]
            waiting = []
        return conjunction(parts)

    def shared(self, formula: Term, subject: Term, token: Token) -> Term:
        """`formula`, said of `subject` in place of its own subject."""
        if formula is TRUE or (formula.op == "eq" and formula.args[0] is formula.args[1]):
            return is_real(subject)
        if formula.op in (*RELATIONS, "integer", "declare") and (
            formula.op != "declare" or subject.op == "var"
        ):
            return formula.with_args((subject, *formula.args[1:]))
        if formula.op == "and" and len({part.args[:1] for part in formula.args}) == 1:
            return conjunction(self.shared(part, subject, token) for part in formula.args)
        raise self.fail("cannot tell what this says of the names before it", token)

    def formula(self) -> Term:
        if self.at("forall"):
            return self.forall()
        token = self.next
        left = self.joined("or", lambda: self.joined("and", self.negated, conjunction), disjunction)
        if not self.at("implies", "iff"):
            return left
        op = self.take().text
        with self.nested():
            following = self.next
            right = self.proposition(self.formula)
        if right.op in ("implies", "iff") and following.text not in ("(", "forall"):
            raise self.fail("ambiguous: put brackets round one of the implications", following)
        return call(op, self.checked(left, True, token), right)

    def forall(self) -> Term:
        self.take()
        real = self.next.text == "real" and self.tokens[self.index + 1].kind != "symbol"
        self.index += real
        names = [self.bound_name()]
        while self.accept(","):
            names.append(self.bound_name())
        guards: list[Term] = []
        if not self.at(":"):
            token = self.next
            guard = self.checked(self.relation_after(var(names[-1]), token), True, token)
            if guard is TRUE:  # `in R`
                real = True
            else:
                guards = [self.shared(guard, var(name), token) for name in names[:-1]] + [guard]
        self.expect(":")
        with self.nested():
            body = self.proposition(self.formula)
        if guards:
            body = call("implies", conjunction(guards), body)
        for name in reversed(names):
            body = bind("forall_real" if real else "forall", name, body)
        return body

    def bound_name(self) -> str:
        if self.next.kind not in ("name", "letter") or not is_variable_name(self.next.text):
            raise self.unexpected("the name of a variable")
        return self.take().text

    def joined(
        self, word: str, read: Callable[[], Term], join: Callable[[list[Term]], Term]
    ) -> Term:
        token = self.next
        parts = [read()]
        while self.accept(word):
            self.checked(parts[0], True, token)
            parts.append(self.proposition(read))
        return join(parts)

    def negated(self) -> Term:
        if self.accept("not"):
            with self.nested():
                return call("not", self.proposition(self.negated))
        token = self.next
        return self.relation_after(self.sum(), token)

    def relation_after(self, first: Term, token: Token) -> Term:
        if not self.at("in", "is", *_RELATION_OPS):
            return first
        sides = [self.checked(first, False, token)]
        if self.accept("in"):
            return self.membership(first)
        if self.accept("is"):
            return self.declaration(first, token)
        ops = []
        while self.at(*_RELATION_OPS):
            ops.append(_RELATION_OPS[self.take().text])
            sides.append(self.quantity(self.sum))
        return conjunction(call(op, *pair) for op, pair in zip(ops, pairwise(sides), strict=True))

    def membership(self, member: Term) -> Term:
        if self.at("(", "["):
            above = "gt" if self.take().text == "(" else "ge"
            low = self.quantity(self.sum)
            self.expect(",")
            high = self.quantity(self.sum)
            if not self.at(")", "]"):
                raise self.unexpected("')' or ']'")
            below = "lt" if self.take().text == ")" else "le"
            ends = [(above, low, -INFINITY), (below, high, INFINITY)]
            bounds = [call(op, member, end) for op, end, far in ends if end is not far]
            return conjunction(bounds) if bounds else is_real(member)
        whole = call("integer", member)
        sets = {"Z": whole, "N": call("and", whole, call("ge", member, 0)), "R": is_real(member)}
        if self.next.text not in sets:
            raise self.unexpected("Z, N, R or an interval")
        return sets[self.take().text]

    def declaration(self, subject: Term, token: Token) -> Term:
        if subject.op != "var":
            raise self.fail("only a name can be declared", token)
        if self.next.text in ("a", "an"):
            self.take()
        words = set()
        while self.next.text in SORT_WORDS:
            words.add(self.take().text)
        if not words or ("independent" in words and "sequence" not in words):
            raise self.unexpected("random, vector, sequence or independent sequence")
        return Term("declare", (subject,), " ".join(w for w in SORT_WORDS if w in words))

    def sum(self) -> Term:
        token = self.next
        parts = [self.product()]
        while self.at("+", "-"):
            self.checked(parts[0], False, token)
            minus = self.take().text == "-"
            part = self.quantity(self.product)
            parts.append(-part if minus else part)
        return total(parts)

    def product(self) -> Term:
        token = self.next
        factors = [self.signed()]
        while self.at("*", "/") or self.juxtaposed():
            self.checked(factors[0], False, token)
            if not self.accept("/"):
                self.accept("*")
                factors.append(self.quantity(self.signed))
                continue
            factors = [product(factors) / self.quantity(self.signed)]
            if self.juxtaposed():
                raise self.fail("ambiguous: a/bc may be a/(b*c) or (a/b)*c; write one of those")
        return product(factors)

    def juxtaposed(self) -> bool:
        """Whether a factor follows with no sign between, as in `2x`."""
        before, after = self.tokens[self.index - 1], self.next
        if before.kind == after.kind == "name":
            raise self.fail(f"expected an operator, such as *, before {after.text[:30]!r}")
        return after.kind in ("name", "letter") or self.at("(", "√")

    def signed(self) -> Term:
        if not self.at("-", "+"):
            return self.power()
        minus = self.take().text == "-"
        with self.nested():
            operand = self.quantity(self.signed)
        return -operand if minus else operand

    def power(self) -> Term:
        token = self.next
        base = self.atom()
        if not self.accept("^"):
            return base
        bracketed = self.at("(")
        with self.nested():
            exponent = self.quantity(self.signed)
        if not bracketed and self.juxtaposed():
            raise self.fail("ambiguous: a^bc may be a^(b*c) or (a^b)*c; write one of those")
        return self.checked(base, False, token) ** exponent

    def atom(self) -> Term:
        if self.next.kind == "number":
            return self.literal(self.take())
        if self.next.kind in ("name", "letter"):
            return self.named(self.take())
        if not self.at("(", "|", "√"):
            raise self.unexpected("a number, a name or '('")
        opening = self.take().text
        with self.nested():
            if opening == "√":
                bracketed = self.at("(")
                inner = call("sqrt", self.quantity(self.atom))
                if not bracketed and (self.at("^") or self.juxtaposed()):
                    raise self.fail("ambiguous: put brackets round what is under the root")
                return inner
            inner = self.formula() if opening == "(" else call("abs", self.quantity(self.sum))
        self.expect(")" if opening == "(" else "|")
        return inner

    def literal(self, token: Token) -> Term:
        digits, _, exponent = token.text.lower().partition("e")
        if len(exponent) > 100:
            raise self.fail("the exponent has too many digits", token)
        mantissa, shift = Fraction(Decimal(digits)), int(exponent or 0)
        if abs(shift) <= 15:
            return Term("num", (), mantissa * Fraction(10) ** shift)
        lead, scale = Term("num", (), mantissa), number(10) ** shift
        return scale if lead is ONE else lead * scale

    def named(self, token: Token) -> Term:
        name = token.text
        if self.accept("["):
            arguments = self.arguments(name, "]")
            if name not in ("E", "Var", "P"):
                if not is_variable_name(name):
                    raise self.fail(f"{name} takes no index", token)
                return call("index", var(name), *arguments)
            if len(arguments) != 1:
                raise self.fail(f"{name}[...] takes one argument", token)
            return call(name, *arguments)
        if name in CONSTANTS:
            return Term(name)
        if self.accept("("):
            return self.application(token)
        if not is_variable_name(name):
            raise self.fail(f"{name} is a function: write {name}(...)", token)
        return var(name)

    def arguments(self, name: str, closing: str) -> list[Term]:
        with self.nested():
            first = self.proposition if name in _TAKES_EVENT else self.quantity
            found = [first(self.formula)]
            while self.accept(","):
                found.append(self.quantity(self.formula))
        self.expect(closing)
        return found

    def application(self, token: Token) -> Term:
        op = _ALIASES.get(token.text, token.text)
        if op not in _CALLABLE:
            raise self.fail(_unknown_function(token.text), token)
        if op in _LABELLED:
            if self.next.kind != "text":
                raise self.unexpected("a name in double quotes")
            label = self.take().text[1:-1]
            if op != "premise" and self.accept(","):
                return Term(op, self.arguments(op, ")"), label)
            self.expect(")")
            return Term(op, (), label)
        arguments = self.arguments(op, ")")
        if len(arguments) != _ARITY.get(op, max(2, len(arguments))):
            count = "(body, index, low, high)" if op in RANGED else _ARITY.get(op, "2 or more")
            raise self.fail(f"wrong number of arguments: {token.text} takes {count}", token)
        if op not in RANGED:
            return call(op, *arguments)
        body, index, low, high = arguments
        if index.op != "var":
            raise self.fail(f"the second argument of {op} must be a name", token)
        return bind(op, index.name, body, low, high)


def is_real(quantity: Term) -> Term:
    """`quantity in R`, which says that it is defined."""
    return call("eq", quantity, quantity) if conditions(quantity) else TRUE


def is_variable_name(name: str) -> bool:
    return name not in CONSTANTS and _ALIASES.get(name, name) not in (*FUNCTIONS, "min", "max")


def _unknown_function(name: str) -> str:
    if name in ("E", "Var", "P"):
        return f"write {name}[...] for the operator, or {name}*(...) for a product"
    near = difflib.get_close_matches(name.lower(), _CALLABLE, n=1) if len(name) > 1 else []
    hint = f"did you mean {near[0]}?" if near else f"for a product, write {name[:30]}*(...)"
    return f"unknown function {name[:30]!r}; {hint}"


def _may_share_bounds(before: Term, after: Term) -> bool:
    """`0 < a, b < 1` reads as two relations, but usually bounds both names on both sides."""
    rising, falling = {"le", "lt"}, {"ge", "gt"}
    ops = {before.op, after.op}
    if not (ops <= rising or ops <= falling):
        return False
    first, second = before.args[1], after.args[0]
    return first is not second and {first.op, second.op} <= {"var", "index"}

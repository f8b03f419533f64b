"""Reads the plain syntax by recursive descent. It refuses whatever has two readings."""

import difflib
import re
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import pairwise

from lemmacheck.terms.declarations import declaration, read_sort
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.inference import signatures
from lemmacheck.terms.kinds import KIND_WORDS
from lemmacheck.terms.tokens import Token, tokenize
from lemmacheck.terms.tree import (
    BINDERS,
    FUNCTIONS,
    INFINITY,
    MAX_DEPTH,
    ONE,
    PROPOSITIONS,
    RANGED,
    RELATIONS,
    SHALLOW,
    TRUE,
    Term,
    allow_deep_trees,
    bind,
    call,
    conjunction,
    disjunction,
    is_counter,
    number,
    product,
    subterms,
    total,
    var,
)
from lemmacheck.theory.record import Operator
from lemmacheck.theory.table import OPERATORS

MAX_LENGTH = 100_000
MAX_NESTING = 200
_MAX_SORT_NESTING = 8
CONSTANTS = frozenset({"pi", "e", "oo", "true", "false"})
SORT_WORDS = ("independent", "random", "vector", "sequence")
_SORT_WORDS = (*SORT_WORDS, "iid", *KIND_WORDS)
_WHOLE_SETS = {"R": call("reals"), "Z": call("integers")}
_WHOLE_SETS["N"] = bind("those", "k", call("ge", var("k"), 0), _WHOLE_SETS["Z"])
_COUNTING_LETTER = re.compile(r"[i-n](_?[0-9]+|_prime)*")

_RELATION_OPS = {symbol: op for op, symbol in RELATIONS.items()}
_ALIASES = {"ln": "log", "Abs": "abs", "ceiling": "ceil", "arctan": "atan"}
_ALIASES |= {"Min": "min", "Max": "max", "Gamma": "gamma", "tr": "trace"}
_ARITY = dict.fromkeys([*FUNCTIONS, "ind", "psi2norm", "norm", "finite", "surely"], 1)
_ARITY |= {"dot": 2} | dict.fromkeys(RANGED, 4)
_LABELLED = ("opaque", "opaque_vector", "premise")
_WORDS = {record.word for record in OPERATORS.values()}
_CALLABLE = sorted({*_ARITY, *_ALIASES, *_LABELLED, *_WORDS, "min", "max"})
_TAKES_EVENT = ("P", "ind", "surely", "exists", "all", "those", "possible", "witness")
_DIGIT_COMMA = re.compile("[0-9],[0-9]")
_TOO_DEEP = f"the formula is nested over {MAX_NESTING} deep"


def parse(text: str, functions: Container[str] = ()) -> Term:
    """The tree of an expression or of a proposition. Raises InputError.

    `functions` are the names declared as such elsewhere. They hide the built-in ones.
    """
    if len(text) > MAX_LENGTH or len(text.encode(errors="replace")) > MAX_LENGTH:
        raise InputError(f"the formula is over {MAX_LENGTH // 1000} kB long")
    return _Parser(text, functions).whole()


@cache
def pattern(text: str) -> Term:
    """A formula of the theory, in which any name may be applied, also to make a proposition."""
    return _Parser(text, None).whole()


@cache
def _records_of(word: str) -> list[Operator]:
    return [record for record in OPERATORS.values() if record.word == word]


def _singular(word: str) -> str:
    return "matrix" if word == "matrices" else word.removesuffix("s")


class _Parser:
    def __init__(self, text: str, functions: Container[str] | None) -> None:
        self.text = text
        self.functions = functions
        self.declared: set[str] = set()
        # The names applied without being declared, which a binder further on may still bind.
        self.strangers: dict[str, Token] = {}
        self.tokens = tokenize(text)
        self.index = 0
        self.next = self.tokens[0]
        self.nesting = 0

    @property
    def after_next(self) -> Token:
        return self.tokens[min(self.index + 1, len(self.tokens) - 1)]

    def at(self, *symbols: str) -> bool:
        return self.next.text in symbols and self.next.kind == "symbol"

    def take(self) -> Token:
        token = self.next
        self.index += token.kind != "end"
        self.next = self.tokens[self.index]
        return token

    def accept(self, symbol: str) -> bool:
        return self.next.text == symbol and self.at(symbol) and bool(self.take())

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
        if self.nesting == SHALLOW // 2:
            allow_deep_trees()
        if self.nesting > MAX_NESTING:
            raise self.fail(_TOO_DEEP)
        yield
        self.nesting -= 1

    def checked(self, term: Term, proposition: bool, token: Token) -> Term:
        either = self.functions is None and term.op in ("apply", "var")
        if (term.op in PROPOSITIONS) != proposition and not either:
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
        for name, token in self.strangers.items():
            if name in term.free and name not in self.declared:
                raise self.fail(_unknown_function(name), token)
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
            if parts and _may_share_bounds(parts, item):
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
        if formula.op in (*RELATIONS, "integer", "declare", "member") and (
            formula.op != "declare" or subject.op == "var"
        ):
            if formula.op == "declare" and formula.args[0].name in self.declared:
                self.declared.add(subject.name)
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
        said = self.next.text if self.after_next.kind != "symbol" else ""
        said = self.take().text if said in ("real", "integer", "vector") else ""
        names = [self.bound_name()]
        while self.accept(","):
            names.append(self.bound_name())
        guards: list[Term] = []
        over = call("space") if said == "vector" else None
        interval = self.at("in") and self.after_next.text in ("(", "[")
        if not self.at(":"):
            token = self.next
            guard = self.checked(self.relation_after(var(names[-1]), token), True, token)
            if guard is TRUE:  # `in R`
                said = said or "real"
            elif guard.op == "member":
                over = guard.args[1]
            else:
                guards = [self.shared(guard, var(name), token) for name in names[:-1]] + [guard]
        self.expect(":")
        with self.nested():
            body = self.proposition(self.formula)
        if guards:
            body = call("implies", conjunction(guards), body)
        for name in reversed(names):
            if over:
                body = bind("every", name, body, over)
            elif said == "integer" or (not said and _is_whole(name, body, interval)):
                body = bind("forall", name, body)
            else:
                body = bind("forall_real", name, body)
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
        if self.next.text in sets and self.after_next.text != "[":
            return sets[self.take().text]
        if self.next.kind not in ("name", "letter"):
            raise self.unexpected("Z, N, R or an interval, or a set")
        return call("member", member, self.quantity(self.atom))

    def declaration(self, subject: Term, token: Token) -> Term:
        if subject.op != "var":
            raise self.fail("only a name can be declared", token)
        if self.next.text in ("a", "an"):
            self.take()
        start, words, depth = self.next, list[str](), 0
        while self.next.kind != "end" and (
            depth or _singular(self.next.text) in _SORT_WORDS or (words and self.at("("))
        ):
            depth += self.at("(") - self.at(")")
            words.append(self.take().text if depth else _singular(self.take().text))
            if depth > _MAX_SORT_NESTING:
                raise self.fail(_TOO_DEEP)
        try:
            sort = read_sort(" ".join(words))
        except ValueError as error:
            raise self.fail(str(error), start) from None
        if not words or (sort.independent and not sort.sequence):
            raise self.unexpected(
                "random, vector, sequence or independent sequence; matrix, set, function or field"
            )
        self.declared |= {subject.name} if sort.kind.name == "function" else set()
        return declaration(subject.name, sort)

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
        while self.at("*", "/", "@") or self.juxtaposed():
            self.checked(factors[0], False, token)
            if self.accept("@"):
                factors = [call("matmul", product(factors), self.quantity(self.signed))]
                continue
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
        if len(token.text) < 16 and token.text.isdigit():
            return number(int(token.text))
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
        declared = name in self.declared or name in (self.functions or ())
        if self.accept("["):
            if name in ("E", "Var", "P"):
                return self.average(token)
            arguments = self.arguments(name, "]")
            if not is_variable_name(name):
                raise self.fail(f"{name} takes no index", token)
            entry = call("index", var(name), *arguments)
            return self.applied(entry) if declared else entry
        if name in CONSTANTS:
            return Term(name)
        if self.at("(") and (declared or name not in _CALLABLE):
            if name in ("E", "Var", "P") and not declared:
                raise self.fail(_unknown_function(name), token)
            if self.functions is not None and not declared:
                self.strangers.setdefault(name, token)
            return self.applied(var(name))
        if self.accept("("):
            term = self.application(token)
            makes_function = term.op in OPERATORS and signatures(term.op)[0][1].name == "function"
            return self.applied(term) if makes_function else term
        if not is_variable_name(name):
            raise self.fail(f"{name} is a function: write {name}(...)", token)
        return var(name)

    def applied(self, function: Term) -> Term:
        while self.accept("("):
            function = call("apply", function, *self.arguments("", ")"))
        return function

    def average(self, token: Token) -> Term:
        """`E[X]`, and `E[X | F]`: given an event, or what some random things generate."""
        with self.nested():
            body = (self.proposition if token.text == "P" else self.quantity)(self.formula)
            given = [self.formula()] if self.accept("|") else []
            while given and self.accept(","):
                given.append(self.formula())
        if self.at(","):
            raise self.fail(f"{token.text}[...] takes one argument", token)
        self.expect("]")
        if not given:
            return call(token.text, body)
        events = {part.op in PROPOSITIONS for part in given}
        if len(events) > 1:
            raise self.fail("condition on events or on variables, not on both", token)
        known = conjunction(given) if True in events else call("sigma", *given)
        known = given[0] if len(given) == 1 else known
        op = "given_event" if True in events else "given"
        mean = call(op, call("ind", body) if token.text == "P" else body, known)
        return call(op, (body - mean) ** 2, known) if token.text == "Var" else mean

    def arguments(self, name: str, closing: str) -> list[Term]:
        if name in _WORDS and name not in _ARITY and self.accept(closing):
            return []
        with self.nested():
            first = self.proposition if name in _TAKES_EVENT else self.quantity
            found = [first(self.formula)]
            while self.accept(","):
                rest = self.proposition if name == "given_event" else self.quantity
                found.append(rest(self.formula))
        self.expect(closing)
        return found

    def application(self, token: Token) -> Term:
        op = _ALIASES.get(token.text, token.text)
        if op in _LABELLED:
            if self.next.kind != "text":
                raise self.unexpected("a name in double quotes")
            label = self.take().text[1:-1]
            if op != "premise" and self.accept(","):
                return Term(op, self.arguments(op, ")"), label)
            self.expect(")")
            return Term(op, (), label)
        arguments = self.arguments(op, ")")
        if op == "sum" and len(arguments) == 4 and arguments[3] is INFINITY:
            op, arguments = "series", arguments[:3]
        if op in _WORDS and len(arguments) != _ARITY.get(op):
            return self.of_record(op, arguments, token)
        if len(arguments) != _ARITY.get(op, max(2, len(arguments))):
            count = "(body, index, low, high)" if op in RANGED else _ARITY.get(op, "2 or more")
            raise self.fail(f"wrong number of arguments: {token.text} takes {count}", token)
        if op not in RANGED:
            return call(op, *arguments)
        body, index, low, high = arguments
        if index.op != "var":
            raise self.fail(f"the second argument of {op} must be a name", token)
        return bind(op, index.name, body, low, high)

    def of_record(self, word: str, arguments: list[Term], token: Token) -> Term:
        records = _records_of(word)
        record = next((r for r in records if _takes(r.name, len(arguments))), None)
        if record is None:
            forms = "(body, index, low, high)" if word in RANGED else _ARITY.get(word)
            forms = forms or " or ".join(record.form.removeprefix(word) for record in records)
            raise self.fail(f"wrong number of arguments: {token.text} takes {forms}", token)
        if not record.binds:
            return call(record.name, *arguments)
        body, name, over = arguments
        if name.op != "var":
            raise self.fail(f"the second argument of {word} must be a name", token)
        if over.op == "var" and signatures(record.name)[0][0][1].name == "set":
            over = _WHOLE_SETS.get(over.name, over)
        return bind(record.name, name.name, body, over)


def _takes(op: str, count: int) -> bool:
    count -= op in BINDERS
    return any(
        len(kinds) == count or (count and kinds and kinds[-1].name == "...")
        for kinds, _ in signatures(op)
    )


def _is_whole(name: str, body: Term, interval: bool) -> bool:
    """Whether a writer who says no more means a quantified name to be an integer."""
    guards = subterms(body.args[0]) if body.op == "implies" else ()
    said = call("integer", var(name)) in guards
    return said or is_counter(name, body) or bool(not interval and _COUNTING_LETTER.fullmatch(name))


def is_real(quantity: Term) -> Term:
    """`quantity in R`, which says that it is defined."""
    total = ("var", "num", "add", "neg", "mul", "pi", "e")
    plain = all(part.op in total for part in subterms(quantity))
    return TRUE if plain else call("eq", quantity, quantity)


def is_variable_name(name: str) -> bool:
    return name not in CONSTANTS and _ALIASES.get(name, name) not in (*FUNCTIONS, "min", "max")


def _unknown_function(name: str) -> str:
    if name in ("E", "Var", "P"):
        return f"write {name}[...] for the operator, or {name}*(...) for a product"
    near = difflib.get_close_matches(name.lower(), _CALLABLE, n=1) if len(name) > 1 else []
    hint = f"did you mean {near[0]}?" if near else f"for a product, write {name[:30]}*(...)"
    hint += "" if near else f"; or declare '{name[:30]} is function'"
    return f"unknown function {name[:30]!r}; {hint}"


def _may_share_bounds(parts: list[Term], after: Term) -> bool:
    """`0 < a, b < 1` reads as two relations, but usually bounds both names on both sides."""
    *earlier, before = parts
    rising, falling = {"le", "lt"}, {"ge", "gt"}
    ops = {before.op, after.op}
    if not (ops <= rising or ops <= falling):
        return False
    first, second = before.args[1], after.args[0]
    # In `m > 0, t > m, s > 0`, m has had its own bound.
    is_bounded = any(part.op in rising | falling and part.args[0] is first for part in earlier)
    return first is not second and not is_bounded and {first.op, second.op} <= {"var", "index"}

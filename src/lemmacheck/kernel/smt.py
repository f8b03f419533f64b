"""A goal as an SMT-LIB script over polynomials, unsatisfiable only if the goal holds.

Each atom is a variable. Roots, quotients, `abs`, `min`, `max` and `floor` come with their
definitions, and constants with enclosures; of the rest the solver knows only the facts given.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from flint import ctx

from lemmacheck.kernel.algebra import Atom, root_degree
from lemmacheck.kernel.balls import as_fraction, ball
from lemmacheck.kernel.facts import instance
from lemmacheck.kernel.intervals import Interval, around
from lemmacheck.kernel.normal import Context, denying
from lemmacheck.kernel.proof import Goal
from lemmacheck.kernel.signs import RELATION_OF
from lemmacheck.syntax.printer import decimal_text
from lemmacheck.terms.rational import bit_size, rational
from lemmacheck.terms.tree import FALSE, TRUE, Term, call, number, subterms

Instances = tuple[tuple[str, tuple[Term, ...]], ...]
_SYMBOLS = {"add": "+", "mul": "*", "neg": "-", "div": "/", "implies": "=>", "ne": "distinct"}
_SYMBOLS |= {"le": "<=", "lt": "<", "ge": ">=", "gt": ">", "eq": "="}


class Script(NamedTuple):
    text: str
    variables: dict[str, Term]


class Encoding:
    def __init__(self, goal: Goal, split: bool) -> None:
        self.context, denial = denying(goal, split)
        self.formulas = [*self.context.formulas, denial]

    def add(self, facts: Instances) -> None:
        self.formulas += [self.context.formula(instance(name, terms)) for name, terms in facts]

    def script(self, integers: bool, digits: int) -> Script:
        """Without `integers`, being an integer is a bare proposition: weaker, and much faster."""
        if FALSE in self.formulas:
            return Script("(set-logic QF_NRA)\n(assert false)\n(check-sat)\n", {})
        formulas, signs = list(self.formulas), self.context.signs
        needed = set(subterms(*formulas))
        used: list[Term] = []
        for position, atom in reversed(self.context.atoms.items()):
            if atom.term in needed:
                used.insert(0, atom.term)
                sign = signs.atom_signs[position]
                known = [call(RELATION_OF[sign], atom.term, 0)] if sign in RELATION_OF else []
                known += _definition(atom, self.context)
                known += _enclosure(atom, signs.ranges[position], digits)
                needed.update(subterms(*known))
                formulas += known
        writer = _Writer({atom: f"v{count}" for count, atom in enumerate(used)}, integers)
        lines = [f"(assert {writer.text(f)})" for f in dict.fromkeys(formulas) if f is not TRUE]
        declared = [f"(declare-const {name} Real)" for name in writer.names.values()]
        declared += [f"(declare-const {name} Bool)" for name in writer.propositions.values()]
        logic = "QF_NIRA" if integers else "QF_NRA"
        text = "\n".join([f"(set-logic {logic})", *declared, *lines, "(check-sat)\n"])
        return Script(text, {name: atom for atom, name in writer.names.items()})


@lru_cache(maxsize=256)
def encode(goal: Goal, facts: Instances, split: bool, integers: bool, digits: int) -> Script:
    encoding = Encoding(goal, split)
    encoding.add(facts)
    return encoding.script(integers, digits)


def _definition(atom: Atom, context: Context) -> Iterator[Term]:
    """Denominators in these are never zero, so the solver's total division does no harm."""
    it, args = atom.term, [arg.term for arg in atom.args]
    match atom.kind:
        case "root":
            top, bottom = map(context.ring.term, (atom.args[0].top, atom.args[0].bottom))
            power = Term("mul", [it] * root_degree(it) + [bottom])
            holds = call("and", call("ge", it, 0), call("eq", power, top))
            yield holds if atom.defined else call("implies", call("ge", args[0], 0), holds)
        case "div":
            yield call("implies", call("ne", args[1], 0), call("eq", it * args[1], args[0]))
        case "abs" | "min" | "max":
            options = [args[0], -args[0]] if atom.kind == "abs" else args
            yield call("or", *(call("eq", it, option) for option in options))
            yield from (call("le" if atom.kind == "min" else "ge", it, o) for o in options)
        case "floor":
            yield from (call("integer", it), call("le", it, args[0]), call("lt", args[0], it + 1))
        case "sin" | "cos":
            yield from (call("le", it, 1), call("ge", it, -1))


def _enclosure(atom: Atom, values: Interval, digits: int) -> Iterator[Term]:
    if not atom.term.free:
        with ctx.workprec(4 * digits + 64):
            values = around(ball(atom.term))
    elif atom.kind not in ("exp", "log", "atan", "sin", "cos"):
        return
    for op, end, outwards in (("ge", values.low, math.floor), ("le", values.high, math.ceil)):
        exact = as_fraction(end)
        if exact is not None and bit_size(exact) < 4000:
            size = exact.numerator.bit_length() - exact.denominator.bit_length()
            unit = Fraction(2) ** (size - math.ceil(3.33 * digits))
            yield call(op, atom.term, number(outwards(exact / unit) * unit))


class _Writer:
    def __init__(self, names: dict[Term, str], integers: bool) -> None:
        self.names, self.integers = names, integers
        self._written = dict(names)
        self.propositions: dict[Term, str] = {}

    def text(self, term: Term) -> str:
        if term not in self._written:
            self._written[term] = self._write(term)
        return self._written[term]

    def _write(self, term: Term) -> str:
        if (exact := rational(term)) is not None:
            top, bottom = (decimal_text(Fraction(abs(n))) for n in exact.as_integer_ratio())
            size = f"{top}.0" if bottom == "1" else f"(/ {top}.0 {bottom}.0)"
            return size if exact >= 0 else f"(- {size})"
        if term.op == "integer" and not self.integers:
            return self.propositions.setdefault(term, f"p{len(self.propositions)}")
        args = [self.text(arg) for arg in term.args]
        if term.op == "pow":
            return f"(* {' '.join(args[:1] * int(str(term.args[1].value)))})"
        symbol = "is_int" if term.op == "integer" else _SYMBOLS.get(term.op, term.op)
        return f"({symbol} {' '.join(args)})" if args else symbol

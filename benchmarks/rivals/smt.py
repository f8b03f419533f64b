"""z3 and cvc5, through SMT-LIB.

Both get roots as new variables with their equations, floors as integers, and the conditions under
which each side is defined. cvc5 gets exp, sin and pi natively, and log as the inverse of exp. z3
has no such functions: each value is a new variable, with its range, its tangent at the origin and
its monotonicity. A model of that abstraction counts if the independent evaluator confirms it.
"""

import time
from fractions import Fraction
from functools import partial
from itertools import permutations

import cvc5
import z3
from campaign import oracle

from lemmacheck.syntax.printer import show
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import EULER, ONE, call, conjunction, conjuncts, subterms

_SYMBOLS = {"add": "+", "mul": "*", "neg": "-", "div": "/", "implies": "=>", "iff": "="}
_SYMBOLS |= {"le": "<=", "lt": "<", "ge": ">=", "gt": ">", "eq": "=", "ne": "distinct"}
_SYMBOLS |= {op: op for op in ("and", "or", "not")}
_LARGEST_POWER = 64


class Encoding:
    def __init__(self, problem, native, nonnegative=()):
        self.native, self.nonnegative = native, nonnegative
        self.lines, self.known, self.exponentials = [], {}, []
        self.abstract = self.transcendental = False
        whole = {h.args[0] for h in conjuncts(*problem.assume) if h.op == "integer"}
        self.names = {name: f"v{count}" for count, name in enumerate(problem.names)}
        for name, symbol in self.names.items():
            is_whole = any(term.op == "var" and term.name == name for term in whole)
            self.lines.append(f"(declare-const {symbol} {'Int' if is_whole else 'Real'})")

    def fresh(self, sort="Real"):
        self.lines.append(f"(declare-const a{len(self.lines)} {sort})")
        return f"a{len(self.lines) - 1}"

    def given(self, *facts):
        self.lines += [f"(assert {fact})" for fact in facts]

    def text(self, term):
        if term not in self.known:
            self.known[term] = self._text(term)
        return self.known[term]

    def _text(self, term):
        op, args = term.op, term.args
        if (exact := rational(term)) is not None:
            ratio = f"(/ {abs(exact.numerator)}.0 {exact.denominator}.0)"
            return f"(- {ratio})" if exact < 0 else ratio
        if op == "var":
            symbol = self.names[term.name]
            return (
                f"(to_real {symbol})" if f"(declare-const {symbol} Int)" in self.lines else symbol
            )
        if (simpler := _in_simpler_terms(term)) is not None:
            return self.text(simpler)
        if op == "pow":
            return self._power(*args)
        parts = [self.text(arg) for arg in args]
        match op:
            case "true" | "false":
                return op
            case "integer":
                return "true" if parts[0].startswith("(to_real") else f"(is_int {parts[0]})"
            case "floor":
                return f"(to_real (to_int {parts[0]}))"
            case "max":
                return "(ite (>= {0} {1}) {0} {1})".format(*parts)
            case "exp" | "log" | "sin" | "cos" | "atan" | "pi":
                return self._transcendental(op, *parts)
        return f"({_SYMBOLS[op]} {' '.join(parts)})"

    def _power(self, base, exponent):
        power, x = rational(exponent), self.text(base)
        if power is not None and max(abs(power.numerator), power.denominator) <= _LARGEST_POWER:
            if power.denominator > 1:
                root = self.fresh()
                raised = f"(* {' '.join([root] * power.denominator)})"
                self.given(f"(=> (>= {x} 0.0) (and (>= {root} 0.0) (= {raised} {x})))")
                x = root
            product = f"(* 1.0 1.0 {' '.join([x] * abs(power.numerator))})"
            return product if power >= 0 else f"(/ 1.0 {product})"
        y = self.text(exponent)
        # A negative base brings in integers, which slow a solver down; most bases are positive.
        if base in self.nonnegative:
            signed = self.text(call("exp", exponent * call("log", base)))
        else:
            size = self.text(call("exp", exponent * call("log", call("abs", base))))
            signed = f"(ite (or (> {x} 0.0) (is_int (/ {y} 2.0))) {size} (- {size}))"
        return f"(ite (= {x} 0.0) (ite (= {y} 0.0) 1.0 0.0) {signed})"

    def _transcendental(self, op, x=None):
        self.transcendental = True
        if self.native and op != "log":
            return "real.pi" if op == "pi" else f"({'arctan' if op == 'atan' else op} {x})"
        y = self.fresh()
        self.abstract = not self.native
        if self.native:
            self.given(f"(=> (> {x} 0.0) (= (exp {y}) {x}))")
        elif op == "pi":
            self.given(f"(< 3.14159265358979 {y} 3.1415926535898)")
        elif op in ("exp", "log"):
            self._exponential(*(("true", x, y) if op == "exp" else (f"(> {x} 0.0)", y, x)))
        else:
            bound = "1.5708" if op == "atan" else "1.0"
            self.given(f"(<= (- {bound}) {y} {bound})")
        return y

    def _exponential(self, guard, low, high):
        """Where the guard holds, high = exp(low)."""
        facts = f"(> {high} 0.0) (>= {high} (+ 1.0 {low})) (= (< {low} 0.0) (< {high} 1.0))"
        facts += f" (= (= {low} 0.0) (= {high} 1.0))"
        facts += f" (=> (= {low} 1.0) (< 2.718281828459 {high} 2.71828182846))"
        self.given(f"(=> {guard} (and {facts}))")
        for other in self.exponentials:
            for (g, a, u), (h, b, v) in permutations([other, (guard, low, high)]):
                self.given(f"(=> (and {g} {h}) (= (< {a} {b}) (< {u} {v})))")
        self.exponentials.append((guard, low, high))

    def script(self, formula):
        asserted = self.text(formula)
        text = "\n".join([*self.lines, f"(assert {asserted})"])
        integers = any(word in text for word in (" Int)", "is_int", "to_int"))
        logic = "QF_N" + "I" * integers + "RA" + "T" * self.transcendental
        return f"(set-logic {logic})\n{text}" if self.native else text


def _in_simpler_terms(term):
    x, *rest = term.args or (None,)
    match term.op:
        case "e":
            return call("exp", 1)
        case "pow" if x is EULER:
            return call("exp", rest[0])
        case "sqrt":
            return x ** (ONE / 2)
        case "abs":
            return call("max", x, -x)
        case "min":
            return -call("max", *(-arg for arg in term.args))
        case "max" if len(rest) > 1:
            return call("max", x, call("max", *rest))
        case "ceil":
            return -call("floor", -x)
        case "log2":
            return call("log", x) / call("log", 2)
        case "sinh" | "cosh":
            return (call("exp", x) + (1 if term.op == "cosh" else -1) / call("exp", x)) / 2
        case "tanh":
            return 1 - 2 / (call("exp", 2 * x) + 1)
        case "tan":
            return call("sin", x) / call("cos", x)
    return None


def ask_cvc5(script, seconds):
    """sat, unsat or unknown."""
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(max(1, int(1000 * seconds))))
    solver.setOption("incremental", "false")
    if "(set-logic" not in script:
        solver.setLogic("ALL")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(
        cvc5.InputLanguage.SMT_LIB_2_6, script.replace("(check-sat)", ""), "claim"
    )
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    answer = solver.checkSat()
    return "sat" if answer.isSat() else "unsat" if answer.isUnsat() else "unknown"


def _cvc5(problem, bases, formula, seconds, wanted):
    return ask_cvc5(Encoding(problem, True, bases).script(formula), seconds)


def _z3(problem, bases, formula, seconds, wanted):
    encoding, solver = Encoding(problem, False, bases), z3.Solver(ctx=z3.Context())
    solver.set(timeout=max(1, int(1000 * seconds)))
    solver.from_string(encoding.script(formula))
    answer = str(solver.check())
    if answer != "sat" or not encoding.abstract:
        return answer
    model = {symbol.name(): solver.model()[symbol] for symbol in solver.model()}
    point = {oracle.python_name(n): _fraction(model.get(s)) for n, s in encoding.names.items()}
    found = oracle.status(list(map(show, problem.assume)), show(problem.claim), oracle.World(point))
    return "sat" if found == wanted else "unknown"


def _fraction(value):
    if value is None:
        return Fraction(0)
    return Fraction((value.approx(30) if z3.is_algebraic_value(value) else value).as_string())


def _decide(ask, problem, seconds):
    """Up to three questions. The claim itself gets most of the time."""
    deadline = time.monotonic() + seconds
    given = conjuncts(*(f for h in problem.assume for f in (*conditions(h), h)))
    bases = set()
    for term in subterms(*problem.assume, problem.claim):
        if term.op == "pow" and rational(term) is None:
            small = rational(term.args[1]) in range(-_LARGEST_POWER, _LARGEST_POWER)
            negative = conjunction([*given, call("lt", term.args[0], 0)])
            if not small and ask(problem, bases, negative, seconds / 50, None) == "unsat":
                bases.add(term.args[0])
    ask = partial(ask, problem, bases)
    defined = conjunction(conditions(problem.claim))
    failing = conjunction([*given, defined, call("not", problem.claim)])
    fails = ask(failing, 0.8 * (deadline - time.monotonic()), "false")
    if fails == "sat":
        return "refuted"
    outside = conjunction([*given, call("not", defined)])
    undefined = ask(outside, 0.8 * (deadline - time.monotonic()), "undefined")
    if undefined == "sat":
        return "undefined"
    possible = ask(conjunction(given), min(0.5, deadline - time.monotonic()), "true")
    if possible == "unsat":
        return "vacuous"
    return "proved" if fails == undefined == "unsat" else "unknown"


def with_z3(problem, seconds):
    return _decide(_z3, problem, seconds)


def with_cvc5(problem, seconds):
    return _decide(_cvc5, problem, seconds)

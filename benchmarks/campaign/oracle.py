"""What a claim says in a world. Python's parser makes the tree, which is walked and never run."""

import ast
import math
import operator
import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache, reduce

from mpmath import iv, mp

from campaign import arithmetic
from campaign.arithmetic import UnclearError, UndefinedError, add, compare, divide, multiply

LONGEST_RANGE = 3000
INTEGERS = [Fraction(i) for i in range(-2, 8)]
REALS = [Fraction(i, 4) for i in range(-16, 17)]
_RELATIONS = {
    **{ast.LtE: operator.le, ast.Lt: operator.lt, ast.GtE: operator.ge, ast.Gt: operator.gt},
    **{ast.Eq: operator.eq, ast.NotEq: operator.ne},
}
_NUMBER = re.compile(r"(?<![\w.])\d+\.?\d*(?:e[-+]?\d+)?")
_FORALL = re.compile(r"forall (real )?(\w+(?:, \w+)*)([^:]*): (.*)")
_DECLARATION = re.compile(r"(\w+) is (.*)")
_RESERVED = {"pi", "e", "oo", "Z"}
_BINDERS = ("sum", "prod", "maxof", "minof", "exists", "all", "integral")


@dataclass(frozen=True)
class World:
    """`objects` maps a declared name to a function of the indices and the outcome.

    A `forall` is tried at a few points. That is enough where the bound name occurs only in
    subscripts and the sequences are constant far out; `lenient` accepts it in other cases too.
    """

    numbers: dict
    objects: dict = field(default_factory=dict)
    weights: tuple = (Fraction(1),)
    outcome: int = 0
    lenient: bool = False

    def at(self, name, value):
        return replace(self, numbers={**self.numbers, name: value})


def _python(text):
    if found := _FORALL.fullmatch(text):
        real, names, guard, body = found.groups()
        *outer, last = names.split(", ")
        body = f"implies({_python(last + guard)}, {_python(body)})" if guard else _python(body)
        for name in [last, *reversed(outer)]:
            body = f"{'for_reals' if real else 'for_integers'}({body}, {name})"
        return body
    if " implies " in text:
        return "implies({}, {})".format(*map(_python, text.split(" implies ", 1)))
    text = _NUMBER.sub(lambda number: f"'{number[0]}'", text.replace("^", "**"))
    return python_name(text)


def python_name(text):
    return re.sub(r"\blambda\b", "lambda_", text)


@lru_cache(maxsize=4096)
def tree(text):
    return ast.parse(_python(text.strip()), mode="eval").body


def declarations(assume):
    return dict(found.groups() for text in assume if (found := _DECLARATION.fullmatch(text)))


def formulas(assume):
    return [tree(text) for text in assume if not _DECLARATION.fullmatch(text)]


def free_names(node):
    if isinstance(node, ast.Name):
        return set() if node.id in _RESERVED else {node.id}
    if isinstance(node, ast.Call):
        names = set().union(*map(free_names, node.args))
        binds = node.func.id in (*_BINDERS, "for_reals", "for_integers")
        return names - {node.args[1].id} if binds else names
    if isinstance(node, ast.Subscript) and node.value.id in ("E", "Var", "P"):
        return free_names(node.slice)
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In):
        return free_names(node.left)
    return set().union(*map(free_names, ast.iter_child_nodes(node)))


def _scaled(operation, x, y):
    if isinstance(x, tuple) and isinstance(y, tuple):
        return tuple(operation(a, b) for a, b in zip(x, y, strict=True))
    if isinstance(x, tuple):
        return tuple(operation(a, y) for a in x)
    return tuple(operation(x, b) for b in y) if isinstance(y, tuple) else operation(x, y)


def _total(values):
    return reduce(lambda x, y: _scaled(add, x, y), values, Fraction(0))


def _dot(x, y):
    products = _scaled(multiply, x, y)
    return _total(products) if isinstance(products, tuple) else products


_ARITHMETIC = {
    **{ast.Add: add, ast.Mult: multiply, ast.Div: divide, ast.Pow: arithmetic.power},
    ast.Sub: lambda x, y: add(x, -y),
}
_FUNCTIONS = arithmetic.FUNCTIONS | {
    "dot": _dot,
    "norm": lambda x: arithmetic.sqrt(abs(_dot(x, x))),
    "ind": Fraction,
}
_JOINS = {
    "sum": _total,
    "prod": lambda values: reduce(multiply, values, Fraction(1)),
    "maxof": lambda values: arithmetic.largest(*values),
    "minof": lambda values: arithmetic.smallest(*values),
    "exists": any,
    "all": all,
}


def value(node, world):
    match node:
        case ast.Constant(text):
            return Fraction(text)
        case ast.Name("pi" | "e" as name):
            return +getattr(iv, name)
        case ast.Name(name) if name in world.numbers:
            return world.numbers[name]
        case ast.Name(name):
            return world.objects[name]((), world.outcome)
        case ast.UnaryOp(ast.Not(), inner):
            return not value(inner, world)
        case ast.UnaryOp(ast.USub(), inner):
            return _scaled(multiply, Fraction(-1), value(inner, world))
        case ast.BinOp(left, op, right):
            return _scaled(_ARITHMETIC[type(op)], value(left, world), value(right, world))
        case ast.BoolOp(op, parts):
            held = [value(part, world) for part in parts]
            return all(held) if isinstance(op, ast.And) else any(held)
        case ast.Compare(left, [ast.In()], [ast.Name(kind)]):
            member = value(left, world)
            return arithmetic.is_integer(member) and (kind == "Z" or arithmetic.sign(member) >= 0)
        case ast.Compare(left, ops, rest):
            sides = [value(side, world) for side in (left, *rest)]
            return all(map(_related, ops, sides, sides[1:]))
        case ast.Subscript(ast.Name("E" | "P" | "Var" as op), body):
            return _average(op, body, world)
        case ast.Subscript(ast.Name(name), index):
            places = index.elts if isinstance(index, ast.Tuple) else [index]
            return world.objects[name](tuple(_whole(p, world) for p in places), world.outcome)
        case ast.Call(ast.Name(name), args):
            return _call(name, args, world)
    raise UnclearError


def _related(op, left, right):
    signs = _scaled(compare, left, right)
    return _RELATIONS[type(op)](any(signs) if isinstance(signs, tuple) else signs, 0)


def _whole(node, world):
    number = value(node, world)
    if not arithmetic.is_integer(number):
        raise UndefinedError
    return int(arithmetic.floor(number))


def _each_outcome(node, world):
    if _exposed_names(node).isdisjoint(world.objects):
        return [value(node, world)] * len(world.weights)
    return [value(node, replace(world, outcome=k)) for k in range(len(world.weights))]


@lru_cache(maxsize=4096)
def _exposed_names(node):
    """Those under no average."""
    if isinstance(node, ast.Subscript) and node.value.id in ("E", "Var", "P"):
        return set()
    if isinstance(node, ast.Name):
        return {node.id}
    return set().union(*map(_exposed_names, ast.iter_child_nodes(node)))


def _mean(values, world):
    return _total(_scaled(multiply, w, v) for w, v in zip(world.weights, values, strict=True))


def _average(op, body, world):
    values = _each_outcome(body, world)
    mean = _mean(map(Fraction, values) if op == "P" else values, world)
    return _mean((add(v, -mean) ** 2 for v in values), world) if op == "Var" else mean


def _call(name, args, world):
    if name in _FUNCTIONS:
        return _FUNCTIONS[name](*(value(arg, world) for arg in args))
    if name == "implies":
        return not value(args[0], world) or value(args[1], world)
    if name == "psi2norm":
        return _orlicz(_each_outcome(args[0], world), world)
    body, index = args[0], args[1].id
    if name == "integral":
        return _integral(body, index, args[2:], world)
    if name in _JOINS:
        low, high = (_whole(limit, world) for limit in args[2:])
        if high - low > LONGEST_RANGE or (not world.lenient and max(-low, high) > 12):
            raise UnclearError
        if high < low and name in ("maxof", "minof"):
            raise UndefinedError
        places = (world.at(index, Fraction(i)) for i in range(low, high + 1))
        return _JOINS[name]([value(body, place) for place in places])
    points = REALS if name == "for_reals" else INTEGERS
    held = all([value(body, world.at(index, point)) for point in points])  # noqa: C419
    if held and not world.lenient and (name == "for_reals" or _outside_subscripts(body, index)):
        raise UnclearError
    return held


def _outside_subscripts(node, name):
    if isinstance(node, ast.Subscript) and node.value.id not in ("E", "Var", "P"):
        return False
    if isinstance(node, ast.Name):
        return node.id == name
    return any(_outside_subscripts(child, name) for child in ast.iter_child_nodes(node))


def _point(number):
    return mp.mpf(arithmetic.interval(number).mid.a)


def _roughly(number, error):
    return iv.mpf(number) + iv.mpf([-1, 1]) * iv.mpf(error)


def _orlicz(values, world):
    scale = max(abs(_point(v)) for v in values)
    if not scale:
        return Fraction(0)
    law = [(w, float(_point(v) / scale) ** 2) for w, v in zip(world.weights, values, strict=True)]
    low, high = 0.01, 2.0
    for _ in range(45):
        middle = (low + high) / 2
        mean = sum(weight * math.exp(square / middle) for weight, square in law)
        low, high = (middle, high) if mean > 2 else (low, middle)
    return _roughly(scale * math.sqrt(low), 1e-9 * scale)


def _integral(body, name, limits, world):
    """Only a smooth integrand gives an error small enough to go by."""
    infinite = {"oo": mp.inf, "-oo": -mp.inf}
    ends = [infinite.get(ast.unparse(end)) or _point(value(end, world)) for end in limits]
    if any(isinstance(node, ast.Compare) for node in ast.walk(body)):
        raise UnclearError

    def integrand(t):
        return _point(value(body, world.at(name, iv.mpf(t))))

    if mp.inf in ends:
        # Beyond this point the exponentials of the evaluator give out.
        ends = [ends[0] + reach for reach in (0, 4, 300)] if ends[0] > -mp.inf else [-300, 0, 300]
        # An integrand need not be defined at a finite limit, so only the far ends are looked at.
        far = [ends[0], ends[-1]] if ends[0] == -300 else [ends[-1]]
        if sum(abs(integrand(end)) for end in far) > 1e-30:
            raise UnclearError
    try:
        area, error = mp.quad(integrand, ends, error=True, maxdegree=4)
    except UndefinedError:
        raise UnclearError from None
    if not error < 1e-7 * abs(area):
        raise UnclearError
    return _roughly(area, 1e-5 * abs(area))


def status(assume, claim, world, bits=100):
    """One of: outside (the hypotheses), undefined, false, true, unclear."""
    iv.prec = bits
    unclear = False
    for hypothesis in formulas(assume):
        try:
            if not all(_each_outcome(hypothesis, world)):
                return "outside"
        except UndefinedError:
            return "outside"
        except UnclearError:
            unclear = True
    try:
        return "unclear" if unclear else str(all(_each_outcome(tree(claim), world))).lower()
    except UndefinedError:
        return "undefined"
    except UnclearError:
        return "unclear"

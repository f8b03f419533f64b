"""Guesses at the solutions of an equation for one name. Some may be spurious or undefined."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache

from lemmacheck.kernel.normal import Context
from lemmacheck.kernel.polynomials import Polynomial, Ratio, factors, positions
from lemmacheck.kernel.proof import RejectedError
from lemmacheck.kernel.signs import POSITIVE
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import ONE, PI, ZERO, Term, call, number, product, total

_INVERSES: dict[str, Callable[[Term], list[Term]]] = {
    "neg": lambda y: [-y],
    "sqrt": lambda y: [y**2],
    "exp": lambda y: [call("log", y)],
    "log": lambda y: [call("exp", y)],
    "log2": lambda y: [number(2) ** y],
    "abs": lambda y: [y, -y],
    "floor": lambda y: [call("ceil", y)],
    "ceil": lambda y: [call("floor", y)],
    "sin": lambda y: [y, PI] if y is ZERO else [],
    "cos": lambda y: [PI / 2] if y is ZERO else [],
    "tan": lambda y: [call("atan", y)],
    "atan": lambda y: [call("tan", y)],
    "sinh": lambda y: [call("log", y + call("sqrt", y**2 + 1))],
    "cosh": lambda y: [call("log", y + call("sqrt", y**2 - 1))],
    "tanh": lambda y: [call("log", (1 + y) / (1 - y)) / 2],
}


def _tidy(term: Term) -> Term:
    exact = rational(term)
    return term if exact is None else number(exact)


def _roots(value: Term, exponent: Term) -> list[Term]:
    power = rational(exponent)
    if value is ZERO or power == 1:
        return [value]
    root = call("sqrt", value) if power == 2 else value ** _tidy(1 / exponent)
    if power is None or power.denominator != 1:
        return [root]
    return [root, -root] if power % 2 == 0 else [root, -((-value) ** _tidy(1 / exponent))]


@lru_cache(maxsize=4096)
def isolate(term: Term, value: Term, name: str) -> tuple[Term, ...] | None:
    """Solve `term == value` by undoing each operation. None if the name occurs more than once."""
    value = _tidy(value)
    if term.op == "var":
        return (value,)
    holding = [arg for arg in term.args if name in arg.free]
    if len(holding) > 1:
        return None
    (inner,) = holding
    rest = [arg for arg in term.args if arg is not inner]
    first = inner is term.args[0]
    match term.op:
        case "add":
            moved = [part.args[0] if part.op == "neg" else -part for part in rest]
            targets = [total(p for p in (value, *moved) if _tidy(p) is not ZERO)]
        case "mul":
            targets = [value if value is ZERO else value / product(rest)]
        case "div" if first:
            targets = [value if value is ZERO else rest[0] if value is ONE else value * rest[0]]
        case "div":
            targets = [] if value is ZERO else [rest[0] / value]
        case "pow":
            targets = _roots(value, rest[0]) if first else [call("log", value) / call("log", *rest)]
        case "min" | "max":
            targets = [value]
        case "neg" if value.op == "neg":
            targets = [value.args[0]]
        case _:
            targets = _INVERSES[term.op](value) if term.op in _INVERSES else []
    found = [isolate(inner, target, name) for target in targets]
    return None if None in found else tuple(s for part in found for s in part or ())


def isolated(left: Term, right: Term, name: str) -> tuple[Term, ...] | None:
    """The solutions that need no algebra. None if the name occurs more than once."""
    if name in left.free:
        return None if name in right.free else isolate(left, right, name)
    return isolate(right, left, name) if name in right.free else ()


def solutions(left: Term, right: Term, name: str, context: Callable[[], Context]) -> list[Term]:
    """Values of `name` at which the two sides may be equal."""
    if (direct := isolated(left, right, name)) is not None:
        return list(direct)
    if name not in left.free:
        left, right = right, left
    try:
        known = context()
        return zeros(known.value(left - right), name, known)
    except RejectedError:
        return []


def depending(context: Context, polynomial: Polynomial, name: str) -> list[int]:
    return [i for i in positions(polynomial) if name in context.atoms[i].term.free]


def collect(
    context: Context, polynomial: Polynomial, chosen: Iterable[int]
) -> dict[tuple[int, ...], Ratio]:
    """The polynomial's coefficients, as one in the chosen atoms alone."""
    chosen = list(chosen)
    groups: dict[tuple[int, ...], dict[tuple[int, ...], object]] = {}
    for powers, coefficient in polynomial.terms():
        rest = tuple(0 if i in chosen else k for i, k in enumerate(powers))
        groups.setdefault(tuple(int(powers[i]) for i in chosen), {})[rest] = coefficient
    ring = context.ring
    return {key: ring.ratio(ring.context.from_dict(group)) for key, group in groups.items()}


def zeros(value: Ratio, name: str, context: Context, depth: int = 4) -> list[Term]:
    if not depth or value.constant is not None:
        return []
    found = (s for f, _ in factors(value.top)[1] for s in _zeros(f, name, context, depth - 1))
    return list(dict.fromkeys(found))


def _zeros(factor: Polynomial, name: str, context: Context, depth: int) -> list[Term]:
    chosen = depending(context, factor, name)
    if not chosen or len(factor) > 40:
        return []
    ring, whole = context.ring, context.ring.ratio(factor)
    parts = collect(context, factor, chosen)
    atoms = [context.atoms[i] for i in chosen]
    if len(chosen) == 1:
        found: list[Term] = []
        for value in _atom_values({powers[0]: c for powers, c in parts.items()}):
            direct = isolate(atoms[0].term, value, name)
            if direct is not None:
                found += direct
            elif atoms[0].term.op in _INVERSES:
                for inner in _INVERSES[atoms[0].term.op](value):
                    found += zeros(atoms[0].args[0] - context.value(inner), name, context, depth)
        return found
    if all(atom.kind == "log" for atom in atoms) and all(sum(powers) <= 1 for powers in parts):
        scale = next(c for powers, c in parts.items() if any(powers))
        fixed = parts.get((0,) * len(chosen), ring.zero)
        inner_value = context.exp((whole - fixed) / scale) - context.exp(-fixed / scale)
        return zeros(inner_value, name, context, depth)
    if len(parts) == 2 and all(context.signs.atom_signs[i] <= POSITIVE for i in chosen):
        (first, a), (second, b) = parts.items()
        logs = (
            ring.number(j - k) * context.log(ring.generator(i))
            for i, j, k in zip(chosen, first, second, strict=True)
        )
        return zeros(sum(logs, -context.log(-b / a)), name, context, depth)
    for position, atom in zip(chosen, atoms, strict=True):
        by_atom = collect(context, factor, [position])
        if atom.term.op in ("sqrt", "abs") and set(by_atom) == {(0,), (1,)}:
            square = atom.args[0] ** (1 if atom.kind == "root" else 2)
            return zeros(by_atom[0,] ** 2 - by_atom[1,] ** 2 * square, name, context, depth)
    return []


def _atom_values(coefficients: dict[int, Ratio]) -> list[Term]:
    top = max(coefficients)
    if len(coefficients) == 1:
        return [ZERO]
    if set(coefficients) == {0, top}:
        return _roots((-coefficients[0] / coefficients[top]).term, number(top))
    if top == 2:
        c, b, a = (coefficients[k] for k in range(3))
        middle = -b / a * a.ring.number(Fraction(1, 2))
        spread = call("sqrt", (middle**2 - c / a).term)
        return [middle.term + spread, middle.term - spread]
    return []

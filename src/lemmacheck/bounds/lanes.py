"""A program's operations as LLVM instructions, each on several doubles at once.

Running a program in this arithmetic computes nothing: it writes the body of a loop. The C
library's `log` and `exp` take one number at a time, so those are written out here as series.
Wherever a lane could overflow, underflow or leave a domain, the listing gains a requirement.
"""

import math
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from lemmacheck.bounds.arithmetic import MARGIN, NO_FRACTION
from lemmacheck.bounds.program import Arithmetic

# Several registers' worth, so that the processor has work while it waits for a division.
WIDTH = 32
DOUBLES, INTEGERS, TRUTHS = (f"<{WIDTH} x {kind}>" for kind in ("double", "i64", "i1"))
# The masks of `llvm.is.fpclass`.
_POSITIVE_NORMAL, _NORMAL, _FINITE = 0x100, 0x108, 0x1F8
_FRACTION_BITS = 52
# log(2) in two parts. The first has 32 bits, so its product with an exponent is exact.
_LOG2_HIGH = math.floor(math.log(2) * 2**32) / 2**32
_LOG2_LOW = 1.9082149292705877e-10
# Each series is cut where the rest is below 2^-56 of its sum.
_ATANH_SERIES = [2 / odd for odd in range(3, 23, 2)]
_EXP_SERIES = [1 / math.factorial(order) for order in range(2, 15)]
_LARGEST_EXPONENT = 700


class Listing:
    """Instructions in order, and the names of the truths that every lane must meet."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.requirements: list[str] = []

    def emit(self, instruction: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def doubles(self, instruction: str) -> "Lanes":
        return Lanes(self, self.emit(instruction))

    def constant(self, value: float) -> "Lanes":
        return Lanes(self, f"splat (double {_bits(value):#018x})")


def _bits(value: float) -> int:
    return int.from_bytes(struct.pack("<d", value), "little")


@dataclass(frozen=True)
class Lanes:
    """WIDTH doubles in the generated code."""

    listing: Listing
    name: str

    def __str__(self) -> str:
        return f"{DOUBLES} {self.name}"

    def like(self, other: "Lanes | float") -> "Lanes":
        return other if isinstance(other, Lanes) else self.listing.constant(other)

    def _with(self, instruction: str, other: "Lanes | float") -> "Lanes":
        return self.listing.doubles(f"{instruction} {self}, {self.like(other).name}")

    def __add__(self, other: "Lanes | float") -> "Lanes":
        return self._with("fadd", other)

    def __sub__(self, other: "Lanes | float") -> "Lanes":
        return self._with("fsub", other)

    def __mul__(self, other: "Lanes | float") -> "Lanes":
        return self._with("fmul", other)

    def __truediv__(self, other: "Lanes | float") -> "Lanes":
        return self._with("fdiv", other)

    def __abs__(self) -> "Lanes":
        return self.intrinsic("fabs")

    def intrinsic(self, function: str, *others: "Lanes | float") -> "Lanes":
        arguments = ", ".join(str(self.like(value)) for value in (self, *others))
        return self.listing.doubles(f"call {DOUBLES} @llvm.{function}.v{WIDTH}f64({arguments})")

    def compare(self, relation: str, other: "Lanes | float") -> str:
        """False in a lane that holds NaN."""
        return self._with(f"fcmp o{relation}", other).name

    def select(self, truth: str, then: "Lanes | float", otherwise: "Lanes | float") -> "Lanes":
        choices = f"{self.like(then)}, {self.like(otherwise)}"
        return self.listing.doubles(f"select {TRUTHS} {truth}, {choices}")

    def require(self, relation: str, other: float) -> None:
        self.listing.requirements.append(self.compare(relation, other))

    def of_class(self, classes: int = _FINITE) -> "Lanes":
        test = f"call {TRUTHS} @llvm.is.fpclass.v{WIDTH}f64({self}, i32 {classes})"
        self.listing.requirements.append(self.listing.emit(test))
        return self

    def on_bits(self, *steps: tuple[str, int]) -> "Lanes":
        name = self.listing.emit(f"bitcast {self} to {INTEGERS}")
        for instruction, operand in steps:
            name = self.listing.emit(f"{instruction} {INTEGERS} {name}, splat (i64 {operand})")
        return self.listing.doubles(f"bitcast {INTEGERS} {name} to {DOUBLES}")


def _polynomial(x: Lanes, coefficients: Sequence[Lanes | float]) -> Lanes:
    """Estrin's scheme, whose steps need not wait for one another as Horner's do."""
    if len(coefficients) == 1:
        return x.like(coefficients[0])
    pairs = zip(coefficients[::2], coefficients[1::2], strict=False)
    halved = [x.intrinsic("fmuladd", odd, even) for even, odd in pairs]
    return _polynomial(x * x, [*halved, *coefficients[2 * len(halved) :]])


def _log(x: Lanes) -> Lanes:
    """With x = 2^k*(1 + f) and s = f/(2 + f), log(1 + f) = 2*atanh(s), and 2*s = f - s*f."""
    # The offset makes the exponent step at sqrt(1/2), so that abs(s) < 0.172.
    root = _bits(math.sqrt(0.5))
    moved = x.of_class(_POSITIVE_NORMAL).on_bits(("add", _bits(1) - root))
    k = moved.on_bits(("lshr", _FRACTION_BITS), ("or", _bits(2**52))) - (2**52 + 1023)
    f = moved.on_bits(("and", 2**_FRACTION_BITS - 1), ("add", root)) - 1
    s = f / (f + 2)
    square = s * s
    rest = s * (square * _polynomial(square, _ATANH_SERIES) - f)
    return k * _LOG2_HIGH + (f + (rest + k * _LOG2_LOW))


def _log1p(x: Lanes) -> Lanes:
    rounded = x + 1
    return _log(rounded) + (x - (rounded - 1)) / rounded


def _exp_parts(x: Lanes) -> tuple[Lanes, Lanes]:
    """2^k and expm1(r), where x = k*log(2) + r and abs(r) < 0.347."""
    abs(x).require("le", _LARGEST_EXPONENT)
    k = (x * (1 / math.log(2))).intrinsic("rint")
    r = x - k * _LOG2_HIGH - k * _LOG2_LOW
    power = (k + (2**52 + 1023)).on_bits(("shl", _FRACTION_BITS))
    return power, r + r * r * _polynomial(r, _EXP_SERIES)


def _exp(x: Lanes) -> Lanes:
    power, excess = _exp_parts(x)
    return power * (excess + 1)


def _expm1(x: Lanes) -> Lanes:
    power, excess = _exp_parts(x)
    return power * excess + (power - 1)


def _min(a: Lanes, b: Lanes | float) -> Lanes:
    return a.select(a.compare("lt", b), a, b)


def _jump(a: Lanes) -> Lanes:
    return a.select(abs(a).compare("gt", NO_FRACTION), 1, abs(a / (a - a.intrinsic("rint"))))


def _unless(relation: str) -> Callable[[Lanes, Lanes], Lanes]:
    return lambda a, b: a.select(a.compare(relation, b), 0, math.inf)


# With finite inputs, every value is finite. A product of 0 is taken for an underflow.
OPERATIONS: dict[str, Callable[..., Any]] = {
    **{"log": _log, "log1p": _log1p, "exp": _exp, "expm1": _expm1, "jump": _jump},
    **{"abs": abs, "size": abs, "min": _min, "least": _min},
    **{"at_most": _unless("le"), "below": _unless("lt")},
    **{"equal": _unless("eq"), "unequal": _unless("ne")},
    "add": lambda a, b: (a + b).of_class(),
    "sub": lambda a, b: (a - b).of_class(),
    "mul": lambda a, b: (a * b).of_class(_NORMAL),
    "div": lambda a, b: (a / b).of_class(_NORMAL),
    "square": lambda a: (a * a).of_class(_NORMAL),
    "neg": lambda a: a * -1,
    "max": lambda a, b: a.select(a.compare("gt", b), a, b),
    "sqrt": lambda a: a.intrinsic("sqrt").of_class(),
    "log2": lambda a: _log(a) * (1 / math.log(2)),
    "floor": lambda a: a.intrinsic("floor"),
    "ceil": lambda a: a.intrinsic("ceil"),
    "low": lambda a: a,
    "high": lambda a: a,
    "inverse": lambda _, a: a.like(1) / abs(a),
    "sign": lambda _, a: a.like(0),
    "shared": lambda _, __, a: a.like(0),
    "cancellation": lambda _, __, a, s: (abs(a) + abs(s - a)) / abs(s),
    "pole": lambda a: a.like(1) / _min(a + 1, 1),
    "clearly_below": lambda a, b: _unless("gt")(b - a, abs(b) * MARGIN),
}


def writing_to(listing: Listing) -> Arithmetic:
    return Arithmetic(OPERATIONS, lambda leaf: listing.constant(float(leaf.value)))

"""The last resort for one point: the kernel's ball arithmetic, at rising precision."""

import threading
from functools import lru_cache
from typing import Any

import mpmath
from flint import arb, ctx

from lemmacheck.kernel.balls import ball
from lemmacheck.kernel.closed import exact_form, is_defined, truth
from lemmacheck.syntax.printer import show
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import Term, call, subterms

_EXTRA_BITS = (64, 1200, 8000, 60_000)
_NEARLY_ZERO = 2.0**-100
_OPS_WITH_TIES = frozenset({"floor", "ceil", "sqrt", "pow"})
# Arb's precision is one setting for the whole process.
ARB_LOCK = threading.RLock()


def mp_value(term: Term, bits: int) -> Any:
    """A closed term as an mpf with `bits` right bits, or None if it has no real value."""
    with ARB_LOCK:
        for extra in _EXTRA_BITS:
            with ctx.workprec(bits + extra):
                value = ball(term)
                if value.is_finite() and value.rel_accuracy_bits() > bits + 10:
                    return _to_mpf(value, bits)
            if extra == _EXTRA_BITS[1] and _within_reach(term):
                # More digits never settle a tie, such as ceil(log(8)/log(2)), or an exact zero.
                if (defined := is_defined(term)) is False:
                    return None
                if defined and abs(value) < _NEARLY_ZERO and truth(call("eq", term, 0)):
                    return mpmath.mpf(0)
                if defined and not _OPS_WITH_TIES.isdisjoint(node.op for node in subterms(term)):
                    term = exact_form(term)
    raise InputError(f"cannot work out the value of {show(term)[:200]}")


def _within_reach(term: Term) -> bool:
    """The kernel hands a tie among sines to sympy, which never returns from a vast argument."""
    angles = (node.args[0] for node in subterms(term) if node.op in ("sin", "cos", "tan"))
    return not any(abs(ball(angle)) > arb(2) ** _EXTRA_BITS[2] for angle in angles)


def _to_mpf(value: arb, bits: int) -> Any:
    mantissa, exponent = map(int, value.mid().man_exp())
    return mpmath.mpf((mantissa, exponent), prec=bits)


@lru_cache(maxsize=4096)
def holds(formula: Term) -> bool:
    """Whether a closed formula is defined and true."""
    with ARB_LOCK:
        answer = (is_defined(formula) and truth(formula)) if _within_reach(formula) else None
    if answer is None:
        raise InputError(f"cannot tell whether {show(formula)[:200]}")
    return answer

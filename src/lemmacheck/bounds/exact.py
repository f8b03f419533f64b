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
from lemmacheck.terms.tree import Term, call

_EXTRA_BITS = (64, 1200, 8000, 60_000)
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
            if extra == _EXTRA_BITS[1]:
                # More digits never settle a tie, such as ceil(log(8)/log(2)), or an exact zero.
                if is_defined(term) is False:
                    return None
                if is_defined(term) and truth(call("eq", term, 0)):
                    return mpmath.mpf(0)
                term = exact_form(term) if is_defined(term) else term
    raise InputError(f"cannot work out the value of {show(term)[:200]}")


def _to_mpf(value: arb, bits: int) -> Any:
    mantissa, exponent = map(int, value.mid().man_exp())
    return mpmath.mpf((mantissa, exponent), prec=bits)


@lru_cache(maxsize=4096)
def holds(formula: Term) -> bool:
    """Whether a closed formula is defined and true."""
    with ARB_LOCK:
        answer = is_defined(formula) and truth(formula)
    if answer is None:
        raise InputError(f"cannot tell whether {show(formula)[:200]}")
    return answer

"""Speed and memory of `lemmacheck.bound`, beside lambdify, numexpr and numba in the same run.

    python benchmarks/bounds.py [ID ...] [--points N] [--rounds N] [--integers] [--no-llvm]

Every argument is an array. lemmacheck checks the hypotheses and its own rounding; the peers only
evaluate the same expression. A ratio above 1 means that lemmacheck is faster.
"""

import argparse
import math
import time
import timeit
import tracemalloc
import warnings

import numba
import numexpr
import numpy as np
import sympy

import lemmacheck
from lemmacheck.bounds import evaluator
from lemmacheck.report.text import table_lines
from lemmacheck.terms.symbolic import to_sympy

IDS = [f"dictionary.theorem{number}" for number in (5, 6, 7, 8, 9, 10, 11)]
IDS += ["mixing.theorem1.repaired", "mixing.theorem1.sharp"]
COUNTS = {"n": (10, 1000), "p": (20, 1000), "k": (1, 10), "m": (5000, 10**9)}
COUNTS |= {"mu": (100, 10**8), "K": (1, 100)}
REALS = {"delta": (0.01, 0.5), "gamma": (0.01, 1)}


def arguments_for(function, points, integers):
    random, arrays = np.random.default_rng(0), {}
    for name in function.names:
        if name in COUNTS:
            arrays[name] = random.integers(*COUNTS[name], points).astype(int if integers else float)
        else:
            arrays[name] = random.uniform(*REALS.get(name, (1, 10)), points)
    return arrays


def peers(function, arrays):
    symbols = sympy.symbols(f"x:{len(arrays)}", real=True)
    expression = to_sympy(function.expression, dict(zip(arrays, symbols, strict=True)))
    columns = list(arrays.values())
    # Neither numexpr nor numba takes the spelling of these two that lambdify uses.
    paired = expression.replace(sympy.Max, sympy.Function("maximum"))
    paired = paired.replace(sympy.Min, sympy.Function("minimum"))
    folded = paired.xreplace({sympy.pi: sympy.pi.evalf(17), sympy.E: sympy.E.evalf(17)})
    plain = sympy.lambdify(symbols, paired, "numpy")
    ufunc = numba.vectorize([numba.float64(*[numba.float64] * len(columns))], target="parallel")(
        plain
    )
    fused = numba.njit(parallel=True)(plain)
    text = str(folded).replace("ceiling", "ceil").replace("Abs", "abs")
    named = dict(zip(map(str, symbols), columns, strict=True))
    return {
        "lambdify": lambda: plain(*columns),
        "numexpr": lambda: numexpr.evaluate(text, named),
        "numba.vectorize": lambda: ufunc(*columns),
        "numba.njit": lambda: fused(*columns),
    }


def fastest_times(contenders, rounds):
    """In turns, so that a slow spell of the machine falls on all alike."""
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(rounds):
        for name, run in contenders.items():
            best[name] = min(best[name], timeit.timeit(run, number=1))
            # Some peers' threads spin for a while after a call.
            time.sleep(0.02)
    return best


def extra_megabytes(run):
    tracemalloc.start()
    size = run().nbytes
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return (peak - size) / 1e6


def measure(id, options):
    function = lemmacheck.bound(id)
    arrays = arguments_for(function, options.points, options.integers)
    contenders = {"lemmacheck": lambda: function(**arrays), **peers(function, arrays)}
    ours = function(**arrays)
    for run in contenders.values():
        np.testing.assert_allclose(run(), ours, rtol=1e-8)
    times = fastest_times(contenders, options.rounds)
    seconds = times.pop("lemmacheck")
    point = {name: column[0].item() for name, column in arrays.items()}
    scalar = min(timeit.repeat(lambda: function(**point), number=1000, repeat=5)) / 1000
    return {
        "bound": id,
        "ms": f"{seconds * 1e3:.1f}",
        **{name: f"{theirs / seconds:.2f}x" for name, theirs in times.items()},
        "extra MB": f"{extra_megabytes(contenders['lemmacheck']):.1f}",
        "scalar us": f"{scalar * 1e6:.1f}",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("ids", nargs="*", default=IDS, metavar="ID")
    parser.add_argument("--points", type=int, default=4_000_000)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--integers", action="store_true", help="pass counts as int64 arrays")
    parser.add_argument("--no-llvm", action="store_true", help="as without the extra `fast`")
    options = parser.parse_args()
    if options.no_llvm:
        evaluator.COMPILE_FROM = math.inf
    warnings.simplefilter("ignore", lemmacheck.BoundWarning)
    rows = [measure(id, options) for id in options.ids]
    print("\n".join(table_lines([list(rows[0]), *(list(row.values()) for row in rows)])))


if __name__ == "__main__":
    main()

"""Appendix B: the Babel function of a random dictionary. Lemmas 43 to 46, and Theorem 5.

A bound on the Orlicz norm or the tail of a variable is one for everything between 0 and it, so the
premises say "at most"; a counterexample then needs only two outcomes.
"""

from dataclasses import replace

from lemmacheck import Constant, Erratum, calc, every, have, let, step, use

from . import paper
from .maxima import maximum, norm_within, tail
from .orlicz import SMALL_MAXIMA
from .setting import whole

_DIMENSION = ["n in Z", "n >= 3"]
_SIZES = [*_DIMENSION, *whole("k"), "p in Z", "p >= 2"]
_ATOMS = "{p} independent uniform unit vectors in {n} dimensions"


def _angle(name):
    return (
        f'premise("{{{name}}} is the signed angle from a fixed equator to a uniform point of the '
        'unit sphere in {n} dimensions")'
    )


def _inner_product(name):
    return (
        f'premise("{{{name}}} is the inner product of two independent uniform unit vectors in '
        '{n} dimensions")'
    )


lemma43 = paper.lemma(
    "43",
    title="Lévy's isoperimetric inequality",
    given=["T is random", _angle("T"), "epsilon >= 0"],
    ours=_DIMENSION,
    claim="P[T >= epsilon] <= sqrt(pi/8)*exp(-(n - 2)*epsilon^2/2)",
    cited=use("classical.levy"),
    note="A point is outside the expansion of a half sphere only if its angle is that large.",
)

_TAILS = [
    "P[T >= x] <= sqrt(pi/8)*exp(-(n - 2)*x^2/2)",
    "P[-T >= x] <= sqrt(pi/8)*exp(-(n - 2)*x^2/2)",
]
_W = {"W": "sqrt(c/(n - 2))"}

_FROM_LEVY = [
    let(
        *("T is random", _angle("T"), _angle("-T"), "abs(X) <= abs(T)"),
        because="after a rotation one vector is fixed, and the inner product is the sine of the "
        "other's angle T from its equator",
    ),
    every(
        "real x > 0",
        use(lemma43, epsilon="x"),
        use(lemma43, T="-T", epsilon="x"),
        calc(
            "P[abs(X) >= x]",
            step("<= P[T >= x] + P[-T >= x]"),
            step("<= A*exp(-B*x^2)"),
        ),
    ),
    have("A > 0 and B > 0"),
    use("lemma40"),
    calc(
        "psi2norm(X)",
        step("<= sqrt((1 + A)/B)"),
        step("<= W", only=_DIMENSION, label="rounded"),
    ),
]

lemma45 = paper.lemma(
    "45",
    given=["X is random", _inner_product("X")],
    ours=_DIMENSION,
    where={"A": "2*sqrt(pi/8)", "B": "(n - 2)/2", "c": 6, **_W},
    claim=norm_within("X", "W"),
    proof=_FROM_LEVY,
    constants=Constant("c", step="rounded"),
)
_SHARP_W = {"c": "2 + sqrt(2*pi)", **_W}
sharp45 = paper.sharp(lemma45, where=_SHARP_W, proof=_FROM_LEVY)


def _by_maximum(name, count, factor, each, bound):
    """Lemma 41 for `count` variables, each of which `each` bounds."""
    return [
        have(f"{count} in Z and {count} >= 1 and {factor} > 0"),
        every(f"1 <= j <= {count}", each),
        use(maximum, S=name, m=count, k=factor, W=bound),
    ]


def _then(name, shown, *links):
    return calc(f"psi2norm({name})", step(f"<= {shown}"), *links)


def _row(name):
    return (
        f'premise("{{{name}}} is at most the sum of the {{k}} largest absolute inner products of '
        f'one of {_ATOMS} with the others")'
    )


_ROW = [
    let(
        *("X is random sequence", "Y is random sequence"),
        f"all({_inner_product('X[i]')}, i, 1, p - 1)",
        "S <= sum(Y[i], i, 1, k)",
        "all(Y[i] <= maxof(abs(X[i]), i, 1, p - 1), i, 1, k)",
        because="X holds the inner products of that vector with the others, and Y their absolute "
        "values in decreasing order",
    ),
    calc(
        "S",
        step("<= sum(Y[i], i, 1, k)"),
        step(
            "<= k*maxof(abs(X[i]), i, 1, p - 1)",
            only=["all(Y[i] <= maxof(abs(X[i]), i, 1, p - 1), i, 1, k)", *_SIZES],
        ),
    ),
    *_by_maximum("S", "p - 1", "k", use(lemma45, X="X[j]"), "W"),
]
_PRINTED = {"K": "sqrt(2)", "c": 6, **_W}
_ROW_BOUND = "k*K*W*sqrt(log(p - 1))"
_ROW_REPAIRED = "k*W*sqrt(log2(p))"
_FROM_ROW = "k*(sqrt(log2(1 + (p - 1)))*W)"
_SMALL_P = replace(SMALL_MAXIMA, grade="invalid step", note=SMALL_MAXIMA.cause, severity="local")

lemma46 = paper.lemma(
    "46",
    given=["S is random", _row("S"), "S >= 0"],
    ours=_SIZES,
    where=_PRINTED,
    claim=norm_within("S", _ROW_BOUND),
    proof=[
        *_ROW,
        have("sqrt(log2(1 + (p - 1))) <= K*sqrt(log(p - 1))", only=_SIZES[-2:], erratum=_SMALL_P),
        _then(
            "S",
            _FROM_ROW,
            step(
                "<= k*K*W*sqrt(log(p - 1))",
                only=["sqrt(log2(1 + (p - 1))) <= K*sqrt(log(p - 1))", *_DIMENSION, *whole("k")],
            ),
        ),
    ],
    erratum=replace(SMALL_MAXIMA, note="at `p == 2` the bound is 0"),
    witness={"n": 3, "p": 2, "k": 1, "P": ["1/2", "1/2"], "S": ["1/2", 0]},
    construction="In three dimensions the inner product is uniform on [-1, 1], so its absolute "
    "value is at least 1/2 with probability 1/2.",
)
paper.repaired(
    lemma46,
    claim=norm_within("S", _ROW_REPAIRED),
    proof=[*_ROW, _then("S", _FROM_ROW, step("== k*W*sqrt(log2(p))"))],
)

_BABEL = [
    "mu_k is random",
    f'premise("{{mu_k}} is at most the Babel function of order {{k}} of {_ATOMS}")',
    "mu_k >= 0",
]
_LEMMA44 = "a*k*log(p)/sqrt(n - 2)"


def _over_rows(row, bound):
    return [
        let(
            "X is random sequence",
            f"all({_row('X[i]')}, i, 1, p)",
            "all(X[i] >= 0, i, 1, p)",
            "mu_k <= 1*maxof(abs(X[i]), i, 1, p)",
            because="X[i] is the largest sum for atom i",
        ),
        *_by_maximum("mu_k", "p", "1", row, bound),
    ]


lemma44 = paper.lemma(
    "44",
    given=_BABEL,
    ours=_SIZES,
    where={**_PRINTED, "a": 5},
    claim=norm_within("mu_k", _LEMMA44),
    proof=[
        *_over_rows(use(lemma46, S="X[j]", as_printed=True), _ROW_BOUND),
        have("sqrt(log2(1 + p)) <= K*sqrt(log(p))", only=_SIZES[-2:], erratum=_SMALL_P),
        _then(
            "mu_k",
            "1*(sqrt(log2(1 + p))*(k*K*W*sqrt(log(p - 1))))",
            step(
                "<= K*sqrt(log(p))*(k*K*W*sqrt(log(p - 1)))",
                only=["sqrt(log2(1 + p)) <= K*sqrt(log(p))", *_SIZES],
            ),
            step("== K^2*W*k*sqrt(log(p)*log(p - 1))", only=_SIZES),
            step("<= K^2*W*k*log(p)", since="0 <= log(p - 1) <= log(p)", only=_SIZES),
            step("<= a*k*log(p)/sqrt(n - 2)", only=_SIZES, label="rounded"),
        ),
    ],
    erratum=replace(_SMALL_P, note="the proof fails at `p == 2` and `p == 3`"),
    constants=[
        Constant("a", step="rounded"),
        Constant("a", step="rounded", suffix="carried", using={"c": "lemma45"}),
    ],
)

_ROOTS = "sqrt(log2(1 + p))*sqrt(log2(p)) <= 2*log(p)"

paper.repaired(
    lemma44,
    proof=[
        *_over_rows(use(lemma46, S="X[j]"), _ROW_REPAIRED),
        have("log2(1 + p) <= log2(3)*log2(p)"),
        have(_ROOTS),
        _then(
            "mu_k",
            "1*(sqrt(log2(1 + p))*(k*W*sqrt(log2(p))))",
            step("<= 2*W*k*log(p)"),
            step("<= a*k*log(p)/sqrt(n - 2)"),
        ),
    ],
    note="The same bound, from the repaired Lemmas 41 and 46.",
)

_PAIRS = "p*(p - 1)/2"
_BY_PAIRS = "k*(sqrt(log2(1 + p*(p - 1)/2))*W)"

sharp44 = paper.sharp(
    lemma44,
    where=_SHARP_W,
    claim=norm_within("mu_k", _BY_PAIRS),
    proof=[
        have("p*(p - 1)/2 in Z"),
        let(
            "X is random sequence",
            f"all({_inner_product('X[i]')}, i, 1, {_PAIRS})",
            "mu_k <= k*maxof(abs(X[i]), i, 1, p*(p - 1)/2)",
            because="X lists the inner products of all pairs, and the Babel function is at most k "
            "times the coherence",
        ),
        have("p*(p - 1)/2 >= 1 and k > 0"),
        every("1 <= j <= p*(p - 1)/2", use(sharp45, X="X[j]")),
        use(maximum, S="mu_k", m=_PAIRS),
    ],
    note="One maximum over all pairs of atoms.",
)

_ROOT_LOG = "a*k*sqrt(log(p))/sqrt(n - 2)"
_FEW_PAIRS = "log2(1 + p*(p - 1)/2) <= 3*log(p)"

paper.reading(
    lemma44,
    "root_log",
    where=_SHARP_W,
    claim=norm_within("mu_k", _ROOT_LOG),
    proof=[
        use(sharp44),
        have(_FEW_PAIRS, since="1 + p*(p - 1)/2 <= p^2"),
        _then(
            "mu_k",
            _BY_PAIRS,
            step("<= k*(sqrt(3*log(p))*W)"),
            step("<= a*k*sqrt(log(p))/sqrt(n - 2)"),
        ),
    ],
    note="The reading in which the root covers the logarithm.",
)

_EXPONENT = "(n - 2)/(A*k*log(p))^2"


def _by_tail(lemma, *first):
    return [
        use(lemma),
        have("w > 0"),
        use(tail, X="mu_k"),
        *first,
        calc(
            "P[mu_k > 1/2]",
            step("<= 1/(exp((1/2/w)^2) - 1)"),
            step("<= q"),
        ),
    ]


_COMPARED = have("0 < t <= (1/2/w)^2", only=_SIZES, label="exponent")
_DOUBLED = have("2*w <= A*k*log(p)/sqrt(n - 2)", only=_SIZES, label="doubled")

theorem5 = paper.theorem(
    "5",
    given=_BABEL,
    ours=_SIZES,
    where={"a": 5, "A": 10, "w": _LEMMA44, "t": _EXPONENT, "q": "1/(exp(t) - 1)"},
    claim="P[mu_k > 1/2] <= q",
    proof=_by_tail(lemma44, _DOUBLED, _COMPARED),
    bound="q",
    constants=Constant("A", step="doubled", using={"a": "lemma44.carried"}),
)
paper.repaired(
    theorem5,
    given=[*_BABEL, "n >= 3", "p >= 2"],
    ours=whole("n", "p", "k"),
    proof=_by_tail("lemma44.repaired", _COMPARED),
    note="The same bound for every p from 2, with the ranges stated.",
)
sharp5 = paper.sharp(
    theorem5,
    where={**_SHARP_W, "w": _BY_PAIRS, "t": "(n - 2)/(4*c*k^2*log2(1 + p*(p - 1)/2))"},
    proof=_by_tail(sharp44, _COMPARED),
    note="One maximum over all pairs of atoms.",
)
paper.reading(
    theorem5,
    "no_square",
    where={"t": "(n - 2)/(A*k*log(p))"},
    ruled_out="the denominator must be squared",
    witness={"n": 1000002, "k": 1000, "p": 1001, "P": ["1/2", "1/2"], "mu_k": ["3/5", 0]},
    construction="The sum for one atom has mean over 0.79 and variance below 0.001, so by "
    "Chebyshev's inequality it is over 3/5 more than half of the time.",
)


def _from_exponent(theorem, **reasons):
    return [
        use(theorem),
        have("0 < 1/(55*eta) <= t", only=[*_SIZES, _FEW_ATOMS, "eta > 0"], **reasons),
        have("q <= 1/(exp(1/(55*eta)) - 1)"),
    ]


_FEW_ATOMS = "log(p) <= eta*(n - 2)/k^2"
remark = paper.variant(
    theorem5,
    "remark",
    title="Dictionaries of a size that is sub-exponential in `(n - 2)/k^2`",
    given=[*_BABEL, _FEW_ATOMS, "eta > 0"],
    claim="P[mu_k > 1/2] <= 1/(exp(1/(55*eta)) - 1)",
    proof=_from_exponent(
        theorem5,
        erratum=Erratum(
            "invalid step",
            "the remark after Theorem 5 needs `log(p)` in the exponent, where the theorem "
            "squares it",
            severity="local",
            fix="use the sharp form",
        ),
    ),
    note="Sub-exponential means that `eta` tends to 0, and then so does this bound. The 55 is "
    "ours.",
)
paper.repaired(
    remark,
    where=sharp5.where,
    proof=_from_exponent(sharp5, since=["1 + p*(p - 1)/2 <= p^2", _FEW_PAIRS]),
)

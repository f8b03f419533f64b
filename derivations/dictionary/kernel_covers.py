"""Section 5: covers in feature spaces. Proposition 30 and Theorem 14."""

from dataclasses import replace

from lemmacheck import Erratum, calc, have, step, use

from . import paper
from .coefficients import SHORT_ATOMS
from .kernels import HOELDER, radius
from .setting import CLASS, COVERING, MEANS, SAMPLE, weakening, whole
from .slow_rates import sharp21

_DOMAIN = (
    "where the domain has covers with constant {C} and dimension {n}, the features have norms at "
    "most {gamma}"
)


def _needs(members, smoothness):
    """The premise that N is at most the covering number of a class of errors."""
    return (
        f'premise("every {{epsilon}}-cover of the errors of {{p}} atoms, {members}, has at least '
        f'{{N}} members, {_DOMAIN}, and {smoothness}")'
    )


_L1 = "with coefficients in the l1 ball of radius {lambda}"
_SPARSE = "with norms at least {rho}, Babel function at most {delta} and {k}-sparse coefficients"
_SMOOTH_MAP = "the feature map is {L}-Hoelder of order {alpha}"
_SMOOTH_KERNEL = "the kernel is {L}-Hoelder of twice the order {alpha}"
_RANGES = [*whole("n", "p"), *HOELDER, "C > 0", "gamma > 0", "epsilon > 0"]
_COVERING = (
    "the covering argument of Section 3: moving each atom's feature by `r` moves the error by at "
    "most `lambda*r`"
)
_UNIT = {"n": 1, "p": 1, "C": 1, "lambda": 1, "N": 2}


def _size(ratio):
    return f"(C*({ratio})^(1/alpha))^(n*p)"


def _enough(constant, ranges):
    """The scalar steps of the repaired proof: the cover of the domain is fine enough."""
    return {
        "cited": _COVERING,
        "proof": [
            calc(
                f"lambda*({constant}*((epsilon/lambda/({constant}))^(1/alpha))^alpha)",
                step(
                    "== lambda*(epsilon/lambda)",
                    by=use(radius, L=constant, epsilon="epsilon/lambda"),
                ),
                step("== epsilon"),
            ),
            have("N <= N_max", cited=_COVERING),
        ],
    }


proposition30 = paper.proposition(
    "30",
    given=_needs(_L1, _SMOOTH_MAP),
    ours=[*_RANGES, "lambda > 0"],
    where={"N_max": _size("lambda*gamma*L/epsilon")},
    claim="N <= N_max",
    cited=_COVERING,
    proof=[
        have(
            "lambda*(epsilon/(lambda*gamma)) <= epsilon",
            only=["lambda > 0", "gamma > 0", "epsilon > 0"],
            note="a cover of the features at this radius is said to be enough",
        ),
        have(
            "L*((lambda*gamma*L/epsilon)^(-1/alpha))^alpha == epsilon/(lambda*gamma)",
            only=[*HOELDER, "lambda > 0", "gamma > 0", "epsilon > 0"],
        ),
    ],
    erratum=Erratum(
        "false statement", "the factor `gamma` is wrong when `gamma < 1`", fix="leave it out"
    ),
    witness={**_UNIT, "gamma": "1/100", "L": "1/100", "alpha": 1, "epsilon": "1/10000"},
    construction="The domain is [0, 1], with the features `cos(t)/100` and `sin(t)/100`. At the "
    "signal 1, the atoms 0 and 1 have errors `sin(1)/100` and 0, which are over `2*epsilon` apart.",
)
paper.repaired(
    proposition30,
    given=[_needs(_L1, _SMOOTH_MAP), "epsilon <= lambda*L*C^alpha"],
    where={"N_max": _size("lambda*L/epsilon")},
    **_enough("L", ["lambda > 0"]),
)

kernel = paper.variant(
    proposition30,
    "kernel",
    title="The case of a smooth kernel",
    given=_needs(_L1, _SMOOTH_KERNEL),
    cited=_COVERING,
    proof=have("sqrt(2*L) <= L", only="L > 0", note="Lemma 29's constant is taken to be `L`"),
    erratum=Erratum(
        "false statement", "Lemma 29 gives `sqrt(2*L)`, not `L`", fix="`sqrt(2*L)` for `L`"
    ),
    witness={
        **_UNIT,
        "gamma": "sqrt(10001)/100",
        "L": "1/10000",
        "alpha": "1/2",
        "epsilon": "sqrt(10001)/1000000",
    },
    construction="The domain is [0, 1] and the kernel is `1 + L*min(s, t)`. At the signal 1, the "
    "atoms 0 and 1 have errors `1/100` and 0, which are over `2*epsilon` apart.",
)
paper.repaired(
    kernel,
    given=[_needs(_L1, _SMOOTH_KERNEL), "epsilon <= lambda*sqrt(2*L)*C^alpha"],
    where={"N_max": _size("lambda*sqrt(2*L)/epsilon")},
    **_enough("sqrt(2*L)", ["lambda > 0"]),
)

_SPARSITY = [*whole("k"), "delta >= 0"]
_LONG_ATOMS = ["0 < rho <= gamma", "delta < rho^2"]
_LAMBDA = {"lambda": "gamma*sqrt(k/(rho^2 - delta))"}

sparse = paper.variant(
    proposition30,
    "sparse",
    title="The case of sparse coefficients",
    given=[_needs(_SPARSE, _SMOOTH_MAP), "delta < 1"],
    ours=[*_RANGES, *_SPARSITY, "rho >= 0"],
    where={"N_max": _size("k*gamma^2*L/(epsilon*(1 - delta))")},
    cited=_COVERING,
    proof=[
        have("rho >= 1", only="rho >= 0", note="Proposition 3 needs atoms of norm at least 1"),
        have(
            "gamma*k*(1 - delta)*gamma == k*gamma^2/(1 - delta)",
            corrected="gamma*k/(1 - delta)*gamma == k*gamma^2/(1 - delta)",
            only=[*_SPARSITY, "delta < 1", "gamma > 0"],
            erratum=Erratum("typo", "the proof's `gamma*k*(1 - delta)` is a quotient"),
        ),
    ],
    erratum=replace(SHORT_ATOMS, grade="false statement", note="short atoms need large codes"),
    witness={
        **dict.fromkeys(["n", "p", "k", "gamma", "L", "alpha"], 1),
        "C": 32,
        "rho": "1/100",
        "delta": 0,
        "epsilon": "1/7",
        "N": 435,
    },
    construction="The domain has 30 orthonormal vectors, and the 435 sums of two of them, scaled "
    "to length `1/100`. Each is its own feature. The errors of the short atoms are "
    "`1 - 1/sqrt(2)` apart, which is over `2*epsilon`.",
)
paper.repaired(
    sparse,
    given=[_needs(_SPARSE, _SMOOTH_MAP), *_LONG_ATOMS, "epsilon <= lambda*L*C^alpha"],
    ours=[*_RANGES, *_SPARSITY],
    where={**_LAMBDA, "N_max": _size("lambda*L/epsilon")},
    **_enough("L", [*_SPARSITY, *_LONG_ATOMS]),
)

paper.part(
    proposition30,
    "separation",
    title="In each counterexample the errors are over twice the radius apart",
    claim="sin(1)/100 > 2/10000 and 1/100 > 2*sqrt(10001)/1000000 and 1 - 1/sqrt(2) > 2/7",
)

_SIZES = [*whole("n", "p", "m"), *_SPARSITY, *HOELDER, "C > 0", "x > 0"]

theorem14 = paper.theorem(
    "14",
    given=[
        "G is random",
        'premise("{G} is the true less the empirical mean error, on {m} independent signals, of a '
        "dictionary of {p} atoms with Babel function at most {delta} and {k}-sparse coefficients, "
        f'{_DOMAIN}, and {_SMOOTH_MAP}")',
        "delta < 1",
    ],
    ours=[*_SIZES, "gamma > 0"],
    where={
        "epsilon": "gamma*(sqrt(n*p*log(sqrt(m)*C^alpha*k*gamma^2*L/(1 - delta))/(2*alpha*m))"
        " + sqrt(x/(2*m))) + sqrt(4/m)"
    },
    claim="P[G > epsilon] <= exp(-x)",
    bound="epsilon",
    failure="exp(-x)",
    erratum=replace(
        SHORT_ATOMS, grade="false statement", note="it inherits the faults of Proposition 30"
    ),
    witness={
        **dict.fromkeys(["alpha", "k", "x"], 1),
        "C": 2,
        "n": 12,
        "gamma": "1/4",
        "L": "1/2",
        "delta": 0,
        "m": 256,
        "p": 256,
        "G": ["(1/4)*(4096 - 256)/4096"],
    },
    construction="The domain has 4096 equally likely points at mutual distance 1, with orthogonal "
    "features of norm `1/4`. The dictionary has 256 distinct atoms that include the sample, so the "
    "error is 0 on the sample and `1/4` at each of the other 3840 points.",
)

_RADIUS = "1/sqrt(m)"
_COVER = (
    _needs(_SPARSE, _SMOOTH_MAP).replace("{epsilon}", "{" + _RADIUS + "}").replace("{N}", "{N_1}")
)
_FINE = "sqrt(m)*C^alpha*lambda*L >= 1"

_SIDES = {"U(f)": "E[f(X[1])]", "W(f)": "E_m(f)"}

repaired14 = paper.repaired(
    theorem14,
    given=[
        *(*CLASS, "all(all(0 <= f(s) <= gamma, s, S), f, F)", *SAMPLE),
        *("N(1/sqrt(m)) == N_1", _COVER, *_LONG_ATOMS, _FINE),
    ],
    ours=_SIZES,
    where={
        **_LAMBDA,
        **MEANS,
        **COVERING,
        "d": "n*p/alpha",
        "C_1": "C^alpha*lambda*L",
        "epsilon_0": "gamma*(sqrt(d*log(C_1*sqrt(m))/(2*m)) + sqrt(x/(2*m))) + sqrt(4/m)",
        "epsilon": "gamma*(sqrt(n*p*log(sqrt(m)*C^alpha*lambda*L)/(2*alpha*m))"
        " + sqrt(x/(2*m))) + sqrt(4/m)",
    },
    claim="P[all(E[f(X[1])] <= E_m(f) + epsilon, f, F)] >= 1 - exp(-x)",
    proof=[
        have("lambda > 0"),
        calc(
            "N_1",
            step(
                "<= (C*(lambda*L/(1/sqrt(m)))^(1/alpha))^(n*p)",
                by=use(sparse, epsilon=_RADIUS, N="N_1"),
            ),
            "== (C_1*sqrt(m))^d",
        ),
        have("gamma > 0 and C_1*sqrt(m) >= 1 and d > 0"),
        use(sharp21, B="gamma", C="C_1"),
        have("epsilon_0 <= epsilon"),
        use(weakening, _SIDES, a="epsilon_0", b="epsilon"),
    ],
    bound="epsilon",
    failure="exp(-x)",
    note="`F` is the class of errors, and every atom's feature has norm at least `rho`.",
)

_larger_lambda = paper.part(
    theorem14,
    "monotone",
    title="The bound grows with the norm of the codes",
    given=["0 < a <= b", "sqrt(m)*C^alpha*a*L >= 1", "n*p > 0", "m > 0", "C > 0", *HOELDER],
    where={"r[s]": "sqrt(n*p*log(sqrt(m)*C^alpha*s*L)/(2*alpha*m))"},
    claim="r[a] <= r[b]",
)
paper.variant(
    theorem14,
    "long_atoms",
    title="The printed bound, for atoms of norm at least 1",
    given=[*repaired14.given, "rho >= 1", "delta < 1"],
    ours=repaired14.ours,
    where={
        **_LAMBDA,
        **MEANS,
        **COVERING,
        "epsilon_0": repaired14.where["epsilon"],
    },
    claim=repaired14.claim,
    proof=[
        use(repaired14),
        have(
            "0 < lambda <= k*gamma^2/(1 - delta)",
            only=[*_SPARSITY, *_LONG_ATOMS, "rho >= 1", "delta < 1"],
        ),
        use(_larger_lambda, a="lambda", b="k*gamma^2/(1 - delta)"),
        have("epsilon_0 <= epsilon"),
        use(weakening, _SIDES, a="epsilon_0", b="epsilon"),
    ],
    bound="epsilon",
    failure="exp(-x)",
)

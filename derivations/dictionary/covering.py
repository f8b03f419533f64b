"""Section 3: covering numbers. Lemma 19, Theorem 1 and Corollary 4.

`F` is the class of the errors of the dictionaries in `T`, as functions on the sphere.
"""

from lemmacheck import Erratum, calc, every, have, obtain, step, use

from . import paper
from .babel import BABEL, defined, row_bound
from .errors import (
    ERROR,
    L1_CODES,
    SHAPE,
    SIZE,
    SPARSE_CODES,
    SPHERE,
    TWO,
    error_range,
    lemma18,
    seminorm,
)
from .setting import COVERING, any_cover, at_least_one, whole

ERRORS = {**SIZE, **SPHERE, **COVERING, "F": "image(fun(h(D, s), s, S), D, T)"}
SPARSITY = [*whole("k"), "delta >= 0"]
_SET = "T is set(matrix(n, p))"

lipschitz = paper.part(
    "cover",
    "lipschitz",
    title="A Lipschitz image of a set of dictionaries",
    given=[
        *(_SET, "h is function(matrix(n, p), vector(n))", "all(size(D) <= 1, D, T)"),
        "all(all(all(abs(h(D, s) - h(B, s)) <= L*size(D - B), s, S), B, T), D, T)",
        "0 < epsilon <= 4*L",
    ],
    ours=SHAPE,
    where={**ERRORS, "errors(W)": "image(fun(h(D, s), s, S), D, W)", "rho": "epsilon/L"},
    claim="finite(N(epsilon)) and N(epsilon) <= (4*L/epsilon)^(n*p)",
    proof=[
        have("L > 0 and 0 < rho <= 4"),
        every(
            "U in space(n, p)",
            every(
                "W in space(n, p)", have("size(U + W) <= size(U) + size(W)", by=use(seminorm, c=1))
            ),
        ),
        every(
            "U in space(n, p)",
            every("c in reals()", have("size(c*U) == abs(c)*size(U)", by=use(seminorm, W="U"))),
        ),
        obtain(
            "C",
            "exists(card(G) <= (4/rho)^(n*p) and all(exists(size(A - B) <= rho, B, G), A, T),"
            " G, those(finite(G), G, subsets(T)))",
            by=use("classical.ball_cover", nu="size", epsilon="rho"),
        ),
        every(
            "U in T",
            obtain("W", "exists(size(U - B) <= rho, B, C)"),
            have("W in T", only=["W in C", "C in those(finite(G), G, subsets(T))"]),
            every(
                "v in S",
                calc(
                    "abs(h(U, v) - h(W, v))",
                    "<= L*size(U - W)",
                    step("<= epsilon", only=["size(U - W) <= rho", "L > 0"]),
                ),
            ),
            have("exists(all(abs(h(U, s) - h(B, s)) <= epsilon, s, S), B, C)"),
        ),
        have(
            "finite(errors(C)) and subset(errors(C), F)",
            only="C in those(finite(G), G, subsets(T))",
        ),
        have(
            "errors(C) in covers(epsilon)",
            only=[
                "finite(errors(C)) and subset(errors(C), F)",
                "all(exists(all(abs(h(D, s) - h(B, s)) <= epsilon, s, S), B, C), D, T)",
            ],
        ),
        calc(
            "N(epsilon)",
            step("<= card(errors(C))", by=use(any_cover, W="errors(C)", r="epsilon")),
            step("<= card(C)"),
            "<= (4/rho)^(n*p)",
            "== (4*L/epsilon)^(n*p)",
        ),
    ],
)

in_range = paper.part(
    "cover",
    "errors",
    title="On the sphere, each error lies in [0, 1]",
    given=[_SET, "A is set(vector(p))", "0*ones(p) in A"],
    where={**ERROR, **SPHERE},
    claim="all(all(finite(h(D, s)), s, S), D, T) and all(all(0 <= h(D, s), s, S), D, T)"
    " and all(all(h(D, s) <= 1, s, S), D, T)",
    proof=every(
        "U in T",
        every(
            "v in S", use(error_range, D="U", s="v"), have("finite(h(U, v)) and 0 <= h(U, v) <= 1")
        ),
    ),
)

_not_empty = paper.part(
    "cover",
    "inhabited",
    title="The errors of some dictionaries need a centre",
    given=[
        *("T is set(label)", "S is set(point)", "h is function(label, point)"),
        *(
            "D_0 is label",
            "D_0 in T",
            "all(all(0 <= h(D, s), s, S), D, T)",
            "all(all(h(D, s) <= 1, s, S), D, T)",
            "epsilon >= 1",
        ),
    ],
    where={**COVERING, "F": ERRORS["F"]},
    claim="finite(N(epsilon)) and N(epsilon) >= 1",
    proof=[
        have("fun(h(D_0, s), s, S) in F"),
        use(at_least_one, u="fun(h(D_0, s), s, S)", r="epsilon"),
    ],
)

_RESULT = "finite(N(epsilon)) and N(epsilon) <= N_max"
_L1 = {**ERRORS, **ERROR, **L1_CODES, "N_max": "(4*lambda/epsilon)^(n*p)"}
_TOO_SMALL = {
    "severity": "corner",
    "cause": "a bound on a covering number falls below 1 at a large radius",
}
_ONE_ATOM = "outer(basis(1, 1), basis(1, 1))"
_ONE_CENTRE = [
    have("0*ones(p) in A"),
    use(in_range),
    use(_not_empty),
]

l1_cover = paper.part(
    "theorem1",
    "any",
    title="Any set of such dictionaries",
    given=[_SET, "all(size(D) <= 1, D, T)", "0 < epsilon <= 4*lambda"],
    ours=SHAPE,
    where=_L1,
    claim=_RESULT,
    proof=[
        have("0*ones(p) in A and all(norm1(a) <= lambda, a, A)"),
        every("U in T", every("W in T", every("v in S", use(lemma18, D="U", D_prime="W", s="v")))),
        use(lipschitz, L="lambda"),
    ],
)

theorem1 = paper.theorem(
    "1",
    given="epsilon > 0",
    ours=[*SHAPE, "lambda > 0"],
    where={**_L1, "T": "those(size(D) <= 1, D, space(n, p))"},
    claim=_RESULT,
    bound="N_max",
    erratum=Erratum(
        "unstated hypothesis", "the bound is below 1 unless `epsilon <= 4*lambda`", **_TOO_SMALL
    ),
)
paper.counterexample(
    theorem1,
    {"n": 1, "p": 1, "lambda": 1, "epsilon": 16},
    where={"D_0": _ONE_ATOM},
    proof=[use("example.line"), have("D_0 in T"), *_ONE_CENTRE],
)
paper.repaired(theorem1, given="0 < epsilon <= 4*lambda", proof=use(l1_cover))

_SPARSE = {**ERRORS, **ERROR, **SPARSE_CODES, **BABEL, "lambda": "k/(1 - delta)"}

lemma19 = paper.lemma(
    "19",
    given=[
        *(
            *TWO,
            "norm(s) == 1",
            "all(norm(column(D, i)) == 1, i, 1, p)",
            "all(norm(column(D_prime, i)) == 1, i, 1, p)",
        ),
        *("mu(k - 1, D) <= delta", "mu(k - 1, D_prime) <= delta", "delta < 1"),
    ],
    ours=[*SHAPE, *SPARSITY],
    where={
        **{name: _SPARSE[name] for name in (*SIZE, *ERROR, *SPARSE_CODES, *BABEL, "lambda")},
        "B": "those(norm0(a) <= k and norm1(a) <= lambda, a, space(p))",
    },
    claim="finite(h(D, s)) and finite(h(D_prime, s))"
    " and abs(h(D, s) - h(D_prime, s)) <= lambda*size(D - D_prime)",
    proof=[
        use("proposition3", gamma=1),
        use("proposition3", D="D_prime", gamma=1),
        have("lambda >= 0"),
        have(
            "0*ones(p) in B and all(norm1(a) <= lambda, a, B)",
            only=["lambda >= 0", "k >= 1", *SHAPE],
        ),
        use(lemma18, A="B"),
    ],
)

sparse_cover = paper.part(
    "corollary4",
    "any",
    title="Any set of such dictionaries",
    given=[
        _SET,
        "all(all(norm(column(D, i)) == 1, i, 1, p) and mu(k - 1, D) <= delta, D, T)",
        "delta < 1",
        "0 < epsilon <= 4*lambda",
    ],
    ours=[*SHAPE, *SPARSITY],
    where={**_SPARSE, "N_max": "(4*lambda/epsilon)^(n*p)"},
    claim=_RESULT,
    proof=[
        every("U in T", have("all(norm(column(U, i)) == 1, i, 1, p)"), have("size(U) <= 1")),
        every("U in T", every("W in T", every("v in S", use(lemma19, D="U", D_prime="W", s="v")))),
        use(lipschitz, L="lambda"),
    ],
)
BABEL_DEFINED = every("U in space(n, p)", use(defined, D="U", k="k - 1"))

corollary4 = paper.corollary(
    "4",
    given=["delta < 1", "epsilon > 0"],
    ours=[*SHAPE, *SPARSITY],
    where={
        **_SPARSE,
        "T": "those(all(norm(column(D, i)) == 1, i, 1, p)"
        " and mu(k - 1, D) < delta, D, space(n, p))",
        "N_max": "(4*k/(epsilon*(1 - delta)))^(n*p)",
    },
    claim=_RESULT,
    bound="N_max",
    erratum=Erratum(
        "unstated hypothesis",
        "the bound is below 1 unless `epsilon <= 4*k/(1 - delta)`",
        **_TOO_SMALL,
    ),
)
paper.counterexample(
    corollary4,
    {"n": 1, "p": 1, "k": 1, "delta": "1/2", "epsilon": 16},
    where={"D_0": _ONE_ATOM},
    proof=[
        use("example.line"),
        BABEL_DEFINED,
        every(
            "1 <= l <= p",
            every("W in others(k - 1, l)", have("overlap(D_0, l, W) <= 0")),
            use(row_bound, D="D_0", k="k - 1", c=0),
        ),
        use("babel.bound", {"c[i]": "row(k - 1, D_0, i)"}, a=0),
        have("D_0 in T"),
        *_ONE_CENTRE,
    ],
)
paper.repaired(
    corollary4,
    given=["delta < 1", "0 < epsilon <= 4*lambda"],
    proof=[BABEL_DEFINED, use(sparse_cover), have("(4*lambda/epsilon)^(n*p) == N_max")],
)

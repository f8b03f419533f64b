"""Sections 2 and 5: Maurer and Pontil's bound (Theorem 6), Theorem 9 and Proposition 13."""

from lemmacheck import Erratum, calc, every, have, suppose, use

from . import paper
from .babel import BABEL
from .coefficients import SHORT_ATOMS, proposition3
from .errors import ERROR, SPARSE_CODES, error_range
from .setting import inclusion, whole

_SAMPLE = ["X is iid vector(n) sequence", "forall i: norm(X[i]) <= 1", "T is set(matrix(n, p))"]
_L1 = [
    *_SAMPLE,
    "all(all(norm(column(D, i)) <= 1, i, 1, p), D, T)",
    *("A is set(vector(p))", "all(norm1(a) <= lambda, a, A)"),
]
_SIZES = [*whole("m", "n", "p"), "x >= 0"]
_BOUND = "sqrt(p^2*(14*lambda + sqrt(log(16*m*lambda^2))/2)^2/m) + sqrt(x/(2*m))"
_MEAN = {**ERROR, "h_m(D)": "sum(h(D, X[i])^2, i, 1, m)/m"}
_TAIL = {
    "claim": "P[all(E[h(D, X[1])^2] <= h_m(D) + epsilon, D, T)] >= 1 - exp(-x)",
    "bound": "epsilon",
    "failure": "exp(-x)",
}

theorem6 = paper.theorem(
    "6",
    cited="Maurer and Pontil (2010)",
    given=_L1,
    ours=[*_SIZES, "lambda > 0"],
    where={**_MEAN, "epsilon": _BOUND},
    **_TAIL,
    erratum=Erratum(
        "unstated hypothesis",
        "the coefficient set must contain 0, and `lambda >= 1`",
        severity="corner",
    ),
)
heads = paper.part(
    theorem6,
    "heads",
    title="A run of heads",
    given=["sigma is iid sequence", "forall i: rademacher(sigma[i])"],
    ours=whole("m"),
    claim="P[all(sigma[i] == 1, i, 1, m)] == (1/2)^m",
    proof=[
        every("j", have("E[ind(sigma[j] == 1)] == 1/2", since="rademacher(sigma[j])")),
        calc(
            "P[all(sigma[i] == 1, i, 1, m)]",
            "== E[prod(ind(sigma[i] == 1), i, 1, m)]",
            "== prod(E[ind(sigma[i] == 1)], i, 1, m)",
            "== (1/2)^m",
        ),
    ],
)
_one_code = paper.part(
    theorem6,
    "one_code",
    title="The error when the one atom and the one coefficient are 1",
    given="s^2 == 1",
    where={"u": "basis(1, 1)", "h": "inf(norm(outer(u, u) @ a - s*u), a, set(u))"},
    claim="finite(h) and h^2 == 2 - 2*s",
    proof=[
        use("example.line"),
        have("finite(h) and h == norm(outer(u, u) @ u - s*u)"),
        have("norm(outer(u, u) @ u - s*u)^2 == 2 - 2*s"),
    ],
)
_zeros = paper.part(
    theorem6,
    "zeros",
    title="No error on a run of heads",
    given=["sigma is sequence", "v is sequence", "forall j: v[j] == 2 - 2*sigma[j]", "epsilon < a"],
    ours=whole("m"),
    claim="all(sigma[i] == 1, i, 1, m) implies a > sum(v[i], i, 1, m)/m + epsilon",
    proof=suppose(
        "all(sigma[i] == 1, i, 1, m)",
        every("1 <= k <= m", have("v[k] == 0")),
        have("sum(v[i], i, 1, m) == 0"),
        have("a > sum(v[i], i, 1, m)/m + epsilon"),
    ),
)
_run = paper.part(
    theorem6,
    "run",
    title="A bound below the true mean fails on a run of heads",
    given=[*heads.given, "v is random sequence", "forall j: v[j] == 2 - 2*sigma[j]", "epsilon < a"],
    ours=whole("m"),
    where={"W": "sum(v[i], i, 1, m)/m + epsilon"},
    claim="P[a <= W] <= 1 - (1/2)^m",
    proof=[
        use(_zeros),
        have(
            "P[a <= W] <= 1 - P[all(sigma[i] == 1, i, 1, m)]",
            only=["all(sigma[i] == 1, i, 1, m) implies a > W", *whole("m")],
        ),
        use(heads),
    ],
)
paper.counterexample(
    theorem6,
    {
        **{"n": 1, "p": 1, "lambda": 1, "m": 400, "x": 400},
        "X[i]": "sigma[i]*basis(1, 1)",
        "T": "set(outer(basis(1, 1), basis(1, 1)))",
        "A": "set(basis(1, 1))",
    },
    where={"D_0": "outer(basis(1, 1), basis(1, 1))"},
    proof=[
        use("classical.copies.signs"),
        use("example.line"),
        every(
            "j",
            have("sigma[j]^2 == 1"),
            use(_one_code, s="sigma[j]"),
        ),
        have(
            "E[h(D_0, X[1])^2] == 2",
            only=["rademacher(sigma[1])", "h(D_0, X[1])^2 == 2 - 2*sigma[1]"],
        ),
        have("epsilon < 2 and exp(-x) < (1/2)^m"),
        use(_run, {"v[j]": "h(D_0, X[j])^2"}, a="E[h(D_0, X[1])^2]"),
        have(
            "P[all(E[h(D, X[1])^2] <= h_m(D) + epsilon, D, T)] < 1 - exp(-x)",
            only=["P[E[h(D_0, X[1])^2] <= h_m(D_0) + epsilon] <= 1 - (1/2)^m", "exp(-x) < (1/2)^m"],
        ),
    ],
    note="The signal is 1 or -1 with equal chance, and the one atom and the one coefficient are 1. "
    "If every signal is 1, the gap is 2.",
)
paper.repaired(
    theorem6,
    given=[*_L1, "0*ones(p) in A", "lambda >= 1"],
    ours=_SIZES,
    cited=use("classical.maurer_pontil"),
)

_same = paper.part(
    "theorem9",
    "same",
    title="Equal errors obey the same bound",
    given=[
        *("T is set(label)", "S is set(point)", "X is iid point sequence", "X[1] in S"),
        *("z is point sequence", "forall i: z[i] in S"),
        *("f is function(label, point)", "g is function(label, point)"),
        "all(all(f(t, s) == g(t, s), s, S), t, T)",
        "all(finite(E[g(t, X[1])]), t, T)",
    ],
    ours=whole("m"),
    claim="all(E[g(t, X[1])] <= sum(g(t, z[i]), i, 1, m)/m + c, t, T)"
    " implies all(finite(E[f(t, X[1])]) and E[f(t, X[1])] <= sum(f(t, z[i]), i, 1, m)/m + c, t, T)",
    proof=suppose(
        "all(E[g(t, X[1])] <= sum(g(t, z[i]), i, 1, m)/m + c, t, T)",
        every(
            "u in T",
            have(
                "finite(E[f(u, X[1])]) and E[f(u, X[1])] == E[g(u, X[1])]",
                since="f(u, X[1]) == g(u, X[1])",
            ),
            every("j", have("z[j] in S"), have("f(u, z[j]) == g(u, z[j])")),
            have("sum(f(u, z[i]), i, 1, m) == sum(g(u, z[i]), i, 1, m)"),
            have("finite(E[f(u, X[1])]) and E[f(u, X[1])] <= sum(f(u, z[i]), i, 1, m)/m + c"),
        ),
    ),
)

_square = paper.part(
    "theorem9",
    "square",
    title="A bounded error has a mean square",
    given=["V is random", "W is random", "0 <= V <= W", "W <= 1"],
    claim="finite(E[V^2])",
)

_defined = paper.part(
    "theorem9",
    "defined",
    title="Every error is defined",
    given=[
        "T is set(matrix(n, p))",
        "A is set(vector(p))",
        "0*ones(p) in A",
        "z is vector(n) sequence",
    ],
    ours=whole("m"),
    where=ERROR,
    claim="all(all(finite(h(D, z[i])), i, 1, m), D, T)",
    proof=every("U in T", every("1 <= j <= m", use(error_range, D="U", s="z[j]"))),
)

_SPARSE = {
    **_MEAN,
    **SPARSE_CODES,
    **BABEL,
    "lambda": "k/(1 - delta)",
    "S": "those(norm(s) <= 1, s, space(n))",
    "B": "those(norm0(a) <= k and norm1(a) <= lambda, a, space(p))",
    "h_B(D, s)": "inf(norm(D @ a - s), a, B)",
}
_OURS = [*_SIZES, *whole("k"), "delta >= 0"]
_NEARLY_ORTHOGONAL = "all(mu(k - 1, D) <= delta, D, T)"

theorem9 = paper.theorem(
    "9",
    given=[
        *_SAMPLE,
        "all(all(norm(column(D, i)) == 1, i, 1, p), D, T)",
        _NEARLY_ORTHOGONAL,
        "delta < 1",
    ],
    ours=_OURS,
    where={
        **_SPARSE,
        "epsilon_0": _BOUND,
        "epsilon": "p/sqrt(m)*(14*k/(1 - delta) + sqrt(log(16*m*(k/(1 - delta))^2))/2)"
        " + sqrt(x/(2*m))",
    },
    **_TAIL,
    proof=[
        have("lambda >= 1"),
        have("epsilon_0 == epsilon", since="16*m*lambda^2 >= 1"),
        have("epsilon_0 <= epsilon", only="epsilon_0 == epsilon"),
        have("0*ones(p) in B and all(norm1(a) <= lambda, a, B)"),
        every("j", have("X[j] in S")),
        every(
            "U in T",
            every(
                "v in S", use(proposition3, D="U", s="v", gamma=1), have("h(U, v)^2 == h_B(U, v)^2")
            ),
        ),
        every(
            "U in T",
            use(error_range, D="U", s="X[1]", A="B"),
            use(_square, V="h_B(U, X[1])", W="norm(X[1])"),
        ),
        every(
            "U in T",
            have(
                "all(norm(column(U, i)) <= 1, i, 1, p)",
                only=["all(norm(column(U, i)) == 1, i, 1, p)"],
            ),
        ),
        use(_defined, A="B", z="X"),
        use(theorem6, A="B"),
        use(_same, {"f(t, s)": "h(t, s)^2", "g(t, s)": "h_B(t, s)^2"}, z="X", c="epsilon_0"),
        use(
            inclusion,
            {
                "A(D)": "E[h_B(D, X[1])^2]",
                "T(D)": "sum(h_B(D, X[i])^2, i, 1, m)/m + epsilon_0",
                "U(D)": "E[h(D, X[1])^2]",
                "W(D)": "h_m(D) + epsilon_0",
            },
            F="T",
            q="1 - exp(-x)",
        ),
        use(
            "cover.weakening",
            {"U(D)": "E[h(D, X[1])^2]"},
            W="h_m",
            F="T",
            a="epsilon_0",
            b="epsilon",
        ),
    ],
)

_FROM_THEOREM9 = [
    every("U in T", have("all(norm(column(U, i)) == 1, i, 1, p)")),
    use(theorem9),
    have("lambda >= 1"),
    have("epsilon_9 == epsilon", since="16*m*lambda^2 >= 1"),
    have("epsilon_9 <= epsilon", only="epsilon_9 == epsilon"),
    use("cover.weakening", {"U(D)": "E[h(D, X[1])^2]"}, W="h_m", F="T", a="epsilon_9", b="epsilon"),
]
_ATOMS = [*_SAMPLE, "all(all(rho <= norm(column(D, i)) <= 1, i, 1, p), D, T)", _NEARLY_ORTHOGONAL]

proposition13 = paper.proposition(
    "13",
    given=[*_ATOMS, "0 <= rho <= 1", "delta < 1"],
    ours=_OURS,
    where={**_SPARSE, "epsilon": _BOUND, "epsilon_9": theorem9.where["epsilon"]},
    **_TAIL,
    proof=[have("rho >= 1", only="0 <= rho <= 1", erratum=SHORT_ATOMS), *_FROM_THEOREM9],
    note="The signals and atoms stand for their features, in any finite dimension `n`.",
)
paper.repaired(proposition13, given=[*_ATOMS, "rho == 1", "delta < 1"], proof=_FROM_THEOREM9)

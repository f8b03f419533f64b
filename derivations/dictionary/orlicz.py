"""Appendix B: the Orlicz norm of a light-tailed variable, and of a maximum.

The paper recalls these lemmas without proof, so the proofs are ours. They start from the definition
of the norm, and cite nothing.
"""

from lemmacheck import Erratum, Headline, calc, every, have, step, suppose, use

from . import paper

SMALL_MAXIMA = Erratum(
    "false statement",
    "it fails for `m == 1` and `m == 2`, and is true from `m == 3` on",
    cause="Lemma 41 is false for one or two variables",
    fix="`sqrt(log2(1 + m))` for `K*sqrt(log(m))`",
)

_markov = paper.part(
    "lemma39",
    "markov",
    title="The inequality behind Markov's",
    given=["0 < x <= t", "c > 0"],
    claim="1 <= (exp(t^2/c^2) - 1)/(exp(x^2/c^2) - 1)",
)
lemma39 = paper.lemma(
    "39",
    title="A finite norm gives light tails",
    given="X is random",
    ours=["x > 0", "psi2norm(X) > 0"],
    where={"c": "psi2norm(X)"},
    claim="P[abs(X) > x] <= 1/(exp(x^2/c^2) - 1)",
    headline=Headline(margin="lemma39.markov"),
    proof=[
        have("finite(E[exp(X^2/c^2)]) and E[exp(X^2/c^2)] <= 2", note="the definition of the norm"),
        suppose("abs(X) > x", use(_markov, t="abs(X)")),
        calc(
            "P[abs(X) > x]",
            step("<= (E[exp(X^2/c^2)] - 1)/(exp(x^2/c^2) - 1)", note="Markov's inequality"),
            step("<= 1/(exp(x^2/c^2) - 1)"),
        ),
    ],
)

_LIGHT_TAILS = ["A > 0", "forall real x > 0: P[abs(X) >= x] <= A*exp(-B*x^2)"]
_TAIL = "integral(2*t/c^2*exp(t^2/c^2)*P[abs(X) > t], t, 0, oo)"
_ENVELOPE = "integral(2*A*t/c^2*exp(-(B - 1/c^2)*t^2), t, 0, oo)"
_moment = paper.part(
    "lemma40",
    "moment",
    given=["X is random", *_LIGHT_TAILS, "c > 0", "B - 1/c^2 > 0"],
    claim="finite(E[exp(X^2/c^2)]) and E[exp(X^2/c^2)] <= 1 + A/(B*c^2 - 1)",
    proof=[
        have(
            "integral(2*A*t/c^2*exp(-(B - 1/c^2)*t^2), t, 0, oo) == A/(B*c^2 - 1)",
            only=["A > 0", "c > 0", "B - 1/c^2 > 0"],
        ),
        have(f"{_TAIL} <= {_ENVELOPE}"),
        have(
            f"finite(E[exp(X^2/c^2)]) and E[exp(X^2/c^2)] == 1 + {_TAIL}",
            only=["c > 0", "finite(integral(2*t/c^2*exp(t^2/c^2)*P[abs(X) > t], t, 0, oo))"],
            note="the layer-cake formula",
        ),
    ],
)
lemma40 = paper.lemma(
    "40",
    title="Light tails give a finite norm",
    given=["X is random", *_LIGHT_TAILS, "B > 0"],
    where={"c_0": "sqrt((1 + A)/B)", "M": "E[exp(X^2/c_0^2)]"},
    claim="finite(psi2norm(X)) and psi2norm(X) <= c_0",
    note="The paper asks for the tail bound at all `x`, and has a stray `p >= 1`.",
    headline=Headline(margin="two"),
    proof=[
        use(_moment, c="c_0"),
        calc("M", step("<= 1 + A/(B*c_0^2 - 1)"), step("<= 2", label="two")),
        have(
            "finite(psi2norm(X)) and psi2norm(X) <= c_0",
            only=["A > 0", "B > 0", "M <= 2"],
            note="the definition of the norm",
        ),
    ],
)

_COUNT = ["m in Z", "m >= 1"]
_FINITE_NORMS = "all(finite(psi2norm(X[i])), i, 1, m)"
_MAXIMA = {
    "X_max": "maxof(X[i], i, 1, m)",
    "N": "maxof(psi2norm(X[i]), i, 1, m)",
    "L": "log2(1 + m)",
}
lemma41 = paper.lemma(
    "41",
    title="The norm of a maximum",
    given=["X is random sequence", *_COUNT],
    where={**_MAXIMA, "K": "sqrt(2)"},
    claim="psi2norm(X_max) <= K*sqrt(log(m))*N",
    erratum=SMALL_MAXIMA,
    headline=Headline(margin="lemma41.m2"),
    witness=["m == 2"],
)

_tangent = paper.part(
    "lemma41",
    "tangent",
    given=["s > 0", "L >= 1", "log(s) == L*log(2)"],
    claim="exp(z/L) <= 2 + 2*(exp(z)/s - 1)/L",
    note="The tangent at `s` of the concave function `y^(1/L)`, with `y == exp(z)`.",
    where={"w": "z - log(s)"},
    proof=calc(
        "exp(z/L)",
        step("== 2*exp(w/L)"),
        step("<= 2*(1 + (exp(w) - 1)/L)", only=["s > 0", "L >= 1"]),
        step("== 2 + 2*(exp(z)/s - 1)/L"),
    ),
)
_SCALE = [*_COUNT, "c > 0"]
_EACH = "all(E[exp(X[i]^2/c^2)] <= 2, i, 1, m)"
_BELOW_SUM = "Y <= 1 + sum(exp(X[i]^2/c^2) - 1, i, 1, m)"
_BELOW_TANGENT = "exp(X_max^2/c^2/L) <= 2 + 2*(Y/(1 + m) - 1)/L"
_scaled = paper.part(
    "lemma41",
    "scaled",
    given=["X is random sequence", *_SCALE, "all(psi2norm(X[i]) <= c, i, 1, m)"],
    where={**_MAXIMA, "Y": "exp(X_max^2/c^2)", "M": "E[exp(X_max^2/c^2/L)]"},
    claim="finite(psi2norm(X_max)) and psi2norm(X_max) <= sqrt(L)*c",
    proof=[
        have(
            "all(finite(E[exp(X[i]^2/c^2)]) and E[exp(X[i]^2/c^2)] <= 2, i, 1, m)",
            note="the definition of the norm",
        ),
        have(_BELOW_SUM, note="the largest term is one of the non-negative terms"),
        have("finite(E[Y]) and E[Y] <= 1 + m", only=[*_SCALE, _EACH, _BELOW_SUM]),
        have("L >= 1"),
        use(_tangent, z="X_max^2/c^2", s="1 + m", L="L"),
        have(
            "finite(M) and M <= 2",
            only=[*_SCALE, "L >= 1", "E[Y] <= 1 + m", _BELOW_TANGENT],
            note="Jensen's inequality",
        ),
        have(
            "finite(psi2norm(X_max)) and psi2norm(X_max) <= sqrt(L)*c",
            only=[*_SCALE, "L >= 1", "M <= 2"],
            note="the definition of the norm",
        ),
    ],
)
lemma41_repaired = paper.repaired(
    lemma41,
    given=["X is random sequence", *_COUNT, _FINITE_NORMS],
    claim="finite(psi2norm(X_max)) and psi2norm(X_max) <= sqrt(L)*N",
    note="The factor is sharp: take the indicators of `m` disjoint events of equal probability.",
    proof=[
        have("finite(psi2norm(X_max))", by=use(_scaled, c="N + 1")),
        every("real c > N", use(_scaled)),
    ],
)
lemma41_from_three = paper.variant(
    lemma41,
    "from_three",
    title="The printed form, for three variables or more",
    given=["X is random sequence", "m in Z", "m >= 3"],
    proof=[
        use(lemma41_repaired),
        use("lemma41.m3"),
    ],
)

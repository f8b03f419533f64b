"""Appendix A: Proposition 22 and Corollary 23.

Steps (a) to (f) are applied to each function, on the event that no centre of the cover deviates.
"""

from lemmacheck import (
    Constant,
    Headline,
    calc,
    every,
    have,
    obtain,
    step,
    suppose,
    use,
)

from . import paper
from .algebra import lemma35
from .deviation import DEVIATION, SIZES, Y, lemma31, lemma33, on_sample
from .fast_steps import IMPLICIT, K_0, RATE, K, any_d, solved
from .setting import (
    CLASS,
    COVERING,
    MEANS,
    POINTS,
    SAMPLE,
    inclusion,
    moments,
    smallest,
    transfer,
    weakening,
    whole,
)

_ONE = ["S is set(point)", "f is function(point)", "all(0 <= f(s) <= 1, s, S)", *SAMPLE, *POINTS]
_LETTERS = {
    **RATE,
    **MEANS,
    **COVERING,
    **DEVIATION,
    "R(f)": "sqrt(2*E[f(X[1])]*B) + K_0*B",
}

signs = paper.part(
    "proposition22",
    "signs",
    title="The true and the empirical mean are not negative",
    given=_ONE,
    ours=whole("m"),
    where=MEANS,
    claim="finite(E[f(X[1])]) and E[f(X[1])] >= 0 and E_z(f) >= 0",
    proof=[
        use(moments, g="f", B=1),
        every("j", have("z[j] in S"), have("0 <= f(z[j])")),
        have("E_z(f) >= 0"),
    ],
)

variance = paper.part(
    "proposition22",
    "variance",
    title="The variance of a function with values in [0, 1]",
    given=["f is random", "0 <= f <= 1"],
    claim="finite(Var[f]) and Var[f] <= E[f]",
)

member = paper.part(
    "proposition22",
    "member",
    title="Steps (a) to (f) for a function and the centre of its ball",
    given=[
        *_ONE,
        *("g is function(point)", "all(abs(f(s) - g(s)) <= 1/m, s, S)"),
        "E[g(X[1])] - E_z(g) <= t(g)",
        *SIZES,
    ],
    where=_LETTERS,
    claim="finite(E[f(X[1])]) and E[f(X[1])] - E_z(f) <= R(f)",
    proof=[
        have("X[1] in S"),
        have("0 <= f(X[1]) <= 1 and abs(f(X[1]) - g(X[1])) <= 1/m"),
        use(variance, f="f(X[1])"),
        use(lemma33, f="f(X[1])", g="g(X[1])", epsilon="1/m"),
        every("j", have("z[j] in S"), have("abs(f(z[j]) - g(z[j])) <= 1/m")),
        use(on_sample, {"f[i]": "f(z[i])", "g[i]": "g(z[i])"}, epsilon="1/m"),
        use(
            any_d,
            {"E_f": "E[f(X[1])]", "V_f": "Var[f(X[1])]", "f_bar": "E_z(f)"},
            E_g="E[g(X[1])]",
            V_g="Var[g(X[1])]",
            g_bar="E_z(g)",
        ),
    ],
)

_UNIT_CLASS = [*CLASS, "all(all(0 <= f(s) <= 1, s, S), f, F)", *SAMPLE]
_COVERED = "forall real r: 0 < r <= 1 implies N(r) <= (C/r)^d"

_members = paper.part(
    "proposition22",
    "members",
    title="Steps (a) to (f) for a class and its cover",
    given=[
        *_UNIT_CLASS,
        *POINTS,
        *(
            "G is set(function(point))",
            "all(exists(all(abs(f(s) - g(s)) <= 1/m, s, S), g, G), f, F)",
        ),
        *SIZES,
    ],
    where=_LETTERS,
    claim="all(E[g(X[1])] - E_z(g) <= t(g), g, G) implies all(E[f(X[1])] - E_z(f) <= R(f), f, F)",
    proof=suppose(
        "all(E[g(X[1])] - E_z(g) <= t(g), g, G)",
        every(
            "u in F",
            obtain("v", "exists(all(abs(u(s) - g(s)) <= 1/m, s, S), g, G)"),
            use(member, f="u", g="v"),
        ),
    ),
)

event = paper.part(
    "proposition22",
    "event",
    title="The outcome of step (f) holds for the whole class",
    given=[*_UNIT_CLASS, _COVERED],
    ours=SIZES,
    where=_LETTERS,
    claim="P[all(E[f(X[1])] - E_m(f) <= R(f), f, F)] >= 1 - exp(-x)",
    proof=[
        have("y > 0"),
        calc("N(1/m)", step("<= (C/(1/m))^d", since="0 < 1/m <= 1"), "== (C*m)^d"),
        obtain(
            "W",
            "exists(card(G) <= (C*m)^d, G, covers(1/m))",
            by=use(smallest, r="1/m", K="(C*m)^d"),
        ),
        have(
            "all(exists(all(abs(f(s) - g(s)) <= 1/m, s, S), g, W), f, F) and subset(W, F)",
            only=["W in covers(1/m)", "m >= 1"],
        ),
        every("u in W", have("u in F"), have("all(0 <= u(s) <= 1, s, S)")),
        every(
            "u in W",
            use(moments, g="u", B=1),
            have(
                "finite(E[u(X[1])]) and finite(Var[u(X[1])]) and 2*y*Var[u(X[1])]/m >= 0",
                only=["y > 0", "m >= 1", "finite(E[u(X[1])])", "Var[u(X[1])] >= 0"],
            ),
        ),
        every(
            "u in F", use(moments, g="u", B=1), have("finite(E[u(X[1])]) and 2*E[u(X[1])]*B >= 0")
        ),
        use(lemma31, G="W"),
        use(_members, G="W", z="X"),
        use(
            transfer,
            {"A(g)": "E[g(X[1])] - E_m(g)", "U(f)": "E[f(X[1])] - E_m(f)"},
            G="W",
            W="R",
            q="exp(-x)",
        ),
    ],
)


def _from_event(name, factor, solution):
    """The proof of a bound that `solution` derives from the outcome of step (f)."""
    for_all = paper.part(
        "proposition22",
        name,
        title="Solving for each true mean",
        given=[*_UNIT_CLASS, *POINTS, *SIZES, "beta > 0"],
        where={**_LETTERS, "K": factor},
        claim="all(E[f(X[1])] - E_z(f) <= R(f), f, F)"
        " implies all(E[f(X[1])] <= (1 + beta)*E_z(f) + K*B, f, F)",
        proof=[
            have("B >= 0 and K_0 >= 0"),
            suppose(
                "all(E[f(X[1])] - E_z(f) <= R(f), f, F)",
                every("u in F", use(signs, f="u"), use(solution, E_f="E[u(X[1])]", f_bar="E_z(u)")),
            ),
        ],
    )
    sides = {"U(f)": "E[f(X[1])]", "W(f)": "(1 + beta)*E_m(f) + K*B"}
    return [
        use(event),
        use(for_all, z="X"),
        use(inclusion, {"A(f)": "E[f(X[1])] - E_m(f)", **sides}, T="R", q="1 - exp(-x)"),
    ]


proposition22 = paper.proposition(
    "22",
    given=[*_UNIT_CLASS, _COVERED, "C >= e", "beta > 0"],
    ours=[*whole("m"), "d > 0", "x >= 0"],
    where={**_LETTERS, "K": K, "epsilon": "K*B"},
    claim="P[all(E[f(X[1])] <= (1 + beta)*E_m(f) + epsilon, f, F)] >= 1 - exp(-x)",
    proof=_from_event("all", K, solved),
    bound="epsilon",
    failure="exp(-x)",
    headline=Headline(1, margin="proposition22.solved"),
    note="The paper asks for a cover at every radius. Beyond `C` the bound is below 1, so we ask "
    "only up to 1.",
)

direct = paper.part(
    "corollary23",
    "direct",
    title="Solving for the true mean by AM-GM alone",
    given=IMPLICIT,
    claim="E_f <= (1 + beta)*f_bar + ((1 + beta)*K_0 + (1 + beta)^2/(2*beta))*B",
    proof=[
        use(lemma35, a="E_f", b="B", beta="beta/(1 + beta)"),
        have("E_f <= (1 + beta)*f_bar + ((1 + beta)*K_0 + (1 + beta)^2/(2*beta))*B"),
    ],
)

_SHARP_K = "(1 + beta)*K_0 + (1 + beta)^2/(2*beta)"
sharp22 = paper.sharp(
    proposition22,
    where={"K": _SHARP_K},
    proof=_from_event("all_direct", _SHARP_K, direct),
    note="Smaller than the printed `K` for small `beta`.",
)

_K_AT = {
    "K_0[d, m]": K_0,
    "K[d, m]": "sqrt(2*K_0[d, m] + 1) + K_0[d, m] + 1 + 1/(2*beta)",
}
_ORDERED = ["0 < d_0 <= d", "1 <= m_0 <= m"]

_increasing = paper.part(
    "corollary23",
    "increasing",
    title="`K` increases with `K_0`",
    given=["0 < a <= b", "beta > 0"],
    where={"K[K_0]": K},
    claim="K[a] <= K[b]",
)

monotone = paper.part(
    "corollary23",
    "monotone",
    title="`K` does not increase with `d` or `m`",
    given=[*_ORDERED, "beta > 0"],
    where=_K_AT,
    claim="K_0[d, m] <= K_0[d_0, m_0] and K[d, m] <= K[d_0, m_0]",
    proof=[
        have("0 < 9/sqrt(m) + 2 <= 9/sqrt(m_0) + 2"),
        have("0 < (d + 3)/(3*d) <= (d_0 + 3)/(3*d_0)"),
        have("0 < K_0[d, m] <= K_0[d_0, m_0]"),
        use(_increasing, a="K_0[d, m]", b="K_0[d_0, m_0]"),
    ],
)

_LARGE = ["d >= d_0", "m >= m_0"]
_THRESHOLDS = {"d_0": 20, "m_0": 5000, "beta": "0.1"}

_rounding = paper.part(
    "corollary23",
    "rounding",
    title="Rounding the factor up",
    given=["K <= c", "y > 0", "m > 0"],
    claim="K*(y/m) <= c*y/m",
)
_ROUNDING = [
    have("d > 0 and beta > 0 and m > 0 and y > 0"),
    calc("K_1[d, m]", step("<= K_1[d_0, m_0]", by=monotone), step("<= c", only=[], label="K")),
    use(_rounding, K="K_1[d, m]"),
]
_WEAKENED = use(
    weakening,
    {"U(f)": "E[f(X[1])]", "W(f)": "1.1*E_m(f)"},
    a="K_1[d, m]*(y/m)",
    b="epsilon",
)

corollary23 = paper.corollary(
    "23",
    given=[*_UNIT_CLASS, _COVERED, "C >= e", *_LARGE],
    ours=[*whole("m"), "x >= 0"],
    where={
        **MEANS,
        **COVERING,
        **_THRESHOLDS,
        "c": 9,
        **Y,
        **_K_AT,
        "K_1[d, m]": "K[d, m]",
        "epsilon": "c*y/m",
    },
    claim="P[all(E[f(X[1])] <= 1.1*E_m(f) + epsilon, f, F)] >= 1 - exp(-x)",
    proof=[*_ROUNDING, use(proposition22), _WEAKENED],
    constants=Constant("c", step="K"),
    bound="epsilon",
    failure="exp(-x)",
    headline=Headline(1, "its sharp form has 6.95 for 9", margin="corollary23.factor"),
)

sharp23 = paper.sharp(
    corollary23,
    where={"c": "6.95", "K_1[d, m]": "(1 + beta)*K_0[d, m] + (1 + beta)^2/(2*beta)"},
    proof=[*_ROUNDING, use(sharp22), _WEAKENED],
    constants=Constant("c", step="K"),
)

paper.part(
    corollary23,
    "factor",
    title="The factor of Proposition 22 is at most 9",
    given=_LARGE,
    where={**_THRESHOLDS, **_K_AT},
    claim="K[d, m] <= 9",
    proof=calc("K[d, m]", step("<= K[d_0, m_0]", by=monotone), "<= 9"),
)
paper.reading(
    corollary23,
    "sum_reading",
    ours=[],
    title="The constant 9, if the second `K_0` in `K` is read as the sum of its factors",
    given=_LARGE,
    claim="sqrt(2*K_0[d, m] + 1) + (9/sqrt(m) + 2) + (d + 3)/(3*d) + 1 + 1/(2*beta) <= 9",
    ruled_out="the proof of Proposition 22 gives the product",
)

"""Appendix A: Proposition 22 and Corollary 23.

Steps (a) to (f) are stated for numbers, and then applied on the event that no centre of the cover
deviates. `f_bar` is the paper's E_m f, and `K_0` is the K of its proof.
"""

from lemmacheck import Constant, Erratum, calc, every, have, step, suppose, use

from . import paper
from .algebra import lemma34, lemma35, lemma36, lemma37
from .deviation import DEVIATION, SIZES, Y, lemma31, lemma33, on_sample
from .setting import (
    MEAN_G,
    SAMPLE_MEANS,
    VARIANCE_G,
    VARIANCES,
    centres,
    members,
    some_centre,
    some_member,
    whole,
)

step_d = paper.part(
    "proposition22",
    "d",
    title="The algebra of step (d)",
    given=["y >= 1", "m >= 1"],
    where={"c": 9},
    claim="2/m*sqrt(2*y/m) + 2*y/(3*m) <= (c/sqrt(m) + 2)*y/(3*m)",
    constants=Constant("c"),
)

_K_0 = "(9/sqrt(m) + 2)*(d + 3)/(3*d)"
_RATE = {**Y, "B": "y/m", "K_0": _K_0}
_BASIC = ["m >= 1", "C > 0", "y >= 1"]
_CLOSE_MEANS = ["abs(E_f - E_g) <= 1/m", "abs(f_bar - g_bar) <= 1/m"]
_CLOSE_SPREADS = "sqrt(V_g) - sqrt(V_f) <= 2/m"
_NO_DEVIATION = "E_g - g_bar <= 2*y/(3*m) + sqrt(2*y*V_g/m)"

steps = paper.part(
    "proposition22",
    "steps",
    title="Steps (a) to (f)",
    given=[*SIZES, *_CLOSE_MEANS, _CLOSE_SPREADS, "V_f <= E_f", _NO_DEVIATION],
    where={**_RATE, "r": "9/sqrt(m) + 2"},
    claim="E_f - f_bar <= sqrt(2*E_f*B) + K_0*B",
    proof=[
        have("y >= 1", only=SIZES),
        calc(
            "E_f - f_bar",
            step("<= E_g + 1/m - (g_bar - 1/m)", only=_CLOSE_MEANS, label="a"),
            step("== 2/m + E_g - g_bar", only="m >= 1"),
            step("<= 2/m + sqrt(2*V_g*y/m) + 2*y/(3*m)", only=_NO_DEVIATION, label="b"),
            step(
                "<= 2/m + (sqrt(V_f) + 2/m)*sqrt(2*y/m) + 2*y/(3*m)",
                since="sqrt(2*V_g*y/m) == sqrt(V_g)*sqrt(2*y/m)",
                only=[*_BASIC, _CLOSE_SPREADS],
                label="c",
            ),
            step(
                "== sqrt(2*V_f*y/m) + 2/m*sqrt(2*y/m) + 2*y/(3*m) + 2/m",
                only=[*_BASIC, "V_f >= 0"],
            ),
            step(
                "<= sqrt(2*V_f*y/m) + r*y/(3*m) + 2/m",
                by=step_d,
                only=[*_BASIC, "V_f >= 0"],
                label="d",
            ),
            step(
                "<= sqrt(2*E_f*y/m) + r*y/(3*m) + 2/m",
                only=[*_BASIC, "V_f >= 0", "V_f <= E_f"],
                label="e",
            ),
            step(
                "<= sqrt(2*E_f*B) + K_0*B",
                by=lemma37,
                only=[*SIZES, "y >= 1", "E_f >= 0"],
                label="f",
            ),
        ),
    ],
)

_SIGNS = ["f_bar >= 0", "B >= 0", "K_0 >= 0"]
_IMPLICIT = [*_SIGNS, "beta > 0", "E_f >= 0", "E_f - f_bar <= sqrt(2*E_f*B) + K_0*B"]
_K = "sqrt(2*K_0 + 1) + K_0 + 1 + 1/(2*beta)"

solved = paper.part(
    "proposition22",
    "solved",
    title="Solving for the true mean",
    given=_IMPLICIT,
    where={"A": "f_bar + K_0*B", "K": _K},
    claim="E_f <= (1 + beta)*f_bar + K*B",
    proof=[
        have(
            "sqrt(2*f_bar*(2*B)) <= beta*f_bar + B/(2*beta)",
            corrected="sqrt(2*f_bar*B) <= beta*f_bar + B/(2*beta)",
            by=use(lemma35, a="f_bar", b="B"),
            only=[*_SIGNS, "beta > 0"],
            erratum=Erratum("typo", "Lemma 35 is applied with `b == 2*B`, where `B` is meant"),
        ),
        calc(
            "E_f",
            step("<= A + B + sqrt(2*A*B + B^2)", by=lemma34, only=_IMPLICIT),
            step("== f_bar + K_0*B + B + sqrt(2*B*f_bar + 2*B*K_0*B + B^2)", only=_SIGNS),
            step(
                "<= f_bar + K_0*B + B + sqrt(2*B*f_bar) + sqrt(2*B*K_0*B + B^2)",
                by=use(lemma36, a="2*B*f_bar", b="2*B*K_0*B + B^2"),
                only=_SIGNS,
            ),
            step("== f_bar + sqrt(2*f_bar*B) + (sqrt(2*K_0 + 1) + K_0 + 1)*B", only=_SIGNS),
            step(
                "<= (1 + beta)*f_bar + K*B",
                only=[*_SIGNS, "beta > 0", "sqrt(2*f_bar*B) <= beta*f_bar + B/(2*beta)"],
            ),
        ),
    ],
)

variance = paper.part(
    "proposition22",
    "variance",
    title="The variance of a function with values in [0, 1]",
    given=["f is random", "0 <= f <= 1"],
    claim="finite(Var[f]) and Var[f] <= E[f]",
)

_MEMBERS = members("f", "1/m")
*_, _RANGE_F, _MEAN_F, _NEAR = _MEMBERS
_CLASS = [*centres(), *VARIANCES, *_MEMBERS, "N <= (C*m)^d"]
_EXCESS = "E_f[j, l] - f_bar[j, l] > sqrt(2*E_f[j, l]*B) + K_0*B"
_DEVIATES = "E_g[j] - g_bar[j] > epsilon[j]"
_QUIET = "E_g[j] - g_bar[j] <= epsilon[j]"
_WITHIN = _EXCESS.replace(">", "<=")
_AT_ONE_POINT = [
    "abs(f[j, l, 1] - g[j, 1]) <= 1/m",
    "E[f[j, l, 1]] == E_f[j, l]",
    "E[g[j, 1]] == E_g[j]",
    "Var[g[j, 1]] == V_g[j]",
]
_LINKED = [
    "abs(E_f[j, l] - E_g[j]) <= 1/m",
    "sqrt(V_g[j]) - sqrt(Var[f[j, l, 1]]) <= 2/m",
    "Var[f[j, l, 1]] <= E_f[j, l]",
]


def _for_each_member(*proof):
    return every("1 <= j <= N", every("1 <= l <= M", *proof))


def _for_all(fact):
    return f"all(all({fact}, l, 1, M), j, 1, N)"


event = paper.part(
    "proposition22",
    "event",
    title="The outcome of step (f) holds for the whole class",
    given=_CLASS,
    ours=[*SIZES, *whole("N", "M")],
    where={**_RATE, **DEVIATION, **SAMPLE_MEANS},
    claim=some_member(_EXCESS) + " <= exp(-x)",
    proof=[
        use(lemma31),
        have("y >= 1", only=SIZES),
        _for_each_member(
            have(" and ".join(_AT_ONE_POINT), only=[_NEAR, _MEAN_F, MEAN_G, VARIANCE_G]),
            use(variance, f="f[j, l, 1]", only=_RANGE_F),
            have(
                " and ".join(_LINKED),
                by=use(lemma33, f="f[j, l, 1]", g="g[j, 1]", epsilon="1/m"),
                only=[*_AT_ONE_POINT, "Var[f[j, l, 1]] <= E[f[j, l, 1]]"],
            ),
            use(
                on_sample,
                {"f[i]": "f[j, l, i]", "g[i]": "g[j, i]"},
                epsilon="1/m",
                only=[*whole("m"), _NEAR],
            ),
            suppose(
                _QUIET,
                use(
                    steps,
                    E_f="E_f[j, l]",
                    f_bar="f_bar[j, l]",
                    V_f="Var[f[j, l, 1]]",
                    E_g="E_g[j]",
                    g_bar="g_bar[j]",
                    V_g="V_g[j]",
                ),
            ),
        ),
        calc(
            some_member(_EXCESS),
            step(
                "<= " + some_centre(_DEVIATES),
                only=[*SIZES, "y >= 1", _MEAN_F, _RANGE_F, _for_all(f"{_QUIET} implies {_WITHIN}")],
            ),
            step("<= exp(-x)"),
        ),
    ],
)


def _from_event(solution, failure, **values):
    """The proof of a bound that `solution` derives from the outcome of step (f)."""
    success = failure.replace(">", "<=")
    signs = ["B >= 0", "K_0 >= 0"]
    return [
        use(event),
        have("B >= 0 and K_0 >= 0", only=SIZES),
        _for_each_member(
            have(
                "E_f[j, l] >= 0",
                since=["E[f[j, l, 1]] == E_f[j, l]", "0 <= f[j, l, 1]"],
                only=[_RANGE_F, _MEAN_F],
            ),
            have("f_bar[j, l] >= 0", only=[*whole("m"), _RANGE_F]),
            suppose(
                _WITHIN,
                have(
                    success,
                    by=use(solution, E_f="E_f[j, l]", f_bar="f_bar[j, l]", **values),
                    only=[*SIZES, *signs, "beta > 0", "E_f[j, l] >= 0", "f_bar[j, l] >= 0"],
                ),
            ),
        ),
        calc(
            some_member(failure),
            step(
                "<= " + some_member(_EXCESS),
                only=[*SIZES, "beta > 0", *signs, _for_all(f"{_WITHIN} implies {success}")],
            ),
            step("<= exp(-x)"),
        ),
    ]


_FAILURE = "E_f[j, l] > (1 + beta)*f_bar[j, l] + epsilon"
_SAMPLE_MEAN = {"f_bar[j, l]": SAMPLE_MEANS["f_bar[j, l]"]}

proposition22 = paper.proposition(
    "22",
    given=[*_CLASS, "C >= e", "beta > 0"],
    ours=[*whole("m", "N", "M"), "d >= 1", "x >= 0"],
    where={**_RATE, **_SAMPLE_MEAN, "K": _K, "epsilon": "K*B"},
    claim=some_member(_FAILURE) + " <= exp(-x)",
    proof=_from_event(solved, _FAILURE),
    bound="epsilon",
    failure="exp(-x)",
)

direct = paper.part(
    "corollary23",
    "direct",
    title="Solving for the true mean by AM-GM alone",
    given=_IMPLICIT,
    claim="E_f <= (1 + beta)*f_bar + ((1 + beta)*K_0 + (1 + beta)^2/(2*beta))*B",
    proof=[
        use(lemma35, a="E_f", b="B", beta="beta/(1 + beta)"),
        have("E_f <= (1 + beta)*f_bar + ((1 + beta)*K_0 + (1 + beta)^2/(2*beta))*B"),
    ],
)

sharp22 = paper.sharp(
    proposition22,
    where={"K": "(1 + beta)*K_0 + (1 + beta)^2/(2*beta)"},
    proof=_from_event(direct, _FAILURE),
    note="Smaller than the printed `K` for small `beta`.",
)

_K_AT = {
    "K_0[d, m]": _K_0,
    "K[d, m]": "sqrt(2*K_0[d, m] + 1) + K_0[d, m] + 1 + 1/(2*beta)",
}
_ORDERED = ["0 < d_0 <= d", "1 <= m_0 <= m"]

_increasing = paper.part(
    "corollary23", "root", given="0 < a <= b", claim="sqrt(2*a + 1) <= sqrt(2*b + 1)"
)

monotone = paper.part(
    "corollary23",
    "monotone",
    title="K does not increase with d or m",
    given=[*_ORDERED, "beta > 0"],
    where=_K_AT,
    claim="K_0[d, m] <= K_0[d_0, m_0] and K[d, m] <= K[d_0, m_0]",
    proof=[
        have("0 < 9/sqrt(m) + 2 <= 9/sqrt(m_0) + 2", only="1 <= m_0 <= m"),
        have("0 < (d + 3)/(3*d) <= (d_0 + 3)/(3*d_0)", only="0 < d_0 <= d"),
        have("0 < K_0[d, m] <= K_0[d_0, m_0]"),
        use(_increasing, a="K_0[d, m]", b="K_0[d_0, m_0]"),
        have(
            "K[d, m] <= K[d_0, m_0]",
            only=[
                "beta > 0",
                "K_0[d, m] <= K_0[d_0, m_0]",
                "sqrt(2*K_0[d, m] + 1) <= sqrt(2*K_0[d_0, m_0] + 1)",
            ],
        ),
    ],
)

_LARGE = ["d >= d_0", "m >= m_0"]
_THRESHOLDS = {"d_0": 20, "m_0": 5000, "beta": "0.1"}
_NINE_FAILS = "E_f[j, l] > 1.1*f_bar[j, l] + epsilon"


def _rounding_up(proposition, factor):
    """The proof that the constant `c` may stand for a proposition's factor."""
    general = some_member(f"E_f[j, l] > (1 + beta)*f_bar[j, l] + ({factor.format('d, m')})*(y/m)")
    smaller = f"({factor.format('d, m')})*(y/m) <= epsilon"
    return [
        use(proposition),
        calc(
            factor.format("d, m"),
            step("<= " + factor.format("d_0, m_0"), by=monotone, only=_LARGE),
            step("<= c", only=[], label="K"),
        ),
        have(
            smaller,
            since="y > 0",
            only=[*_LARGE, "C >= e", "x >= 0", factor.format("d, m") + " <= c"],
        ),
        calc(
            some_member(_NINE_FAILS),
            step("<= " + general, only=[*whole("m", "N", "M"), smaller]),
            step("<= exp(-x)"),
        ),
    ]


corollary23 = paper.corollary(
    "23",
    given=[*_CLASS, "C >= e", *_LARGE],
    ours=[*whole("m", "N", "M"), "x >= 0"],
    where={**_THRESHOLDS, "c": 9, **Y, **_K_AT, **_SAMPLE_MEAN, "epsilon": "c*y/m"},
    claim=some_member(_NINE_FAILS) + " <= exp(-x)",
    proof=_rounding_up(proposition22, "K[{}]"),
    constants=Constant("c", step="K"),
    bound="epsilon",
    failure="exp(-x)",
)

sharp23 = paper.sharp(
    corollary23,
    where={"c": "6.95"},
    proof=_rounding_up(sharp22, "(1 + beta)*K_0[{}] + (1 + beta)^2/(2*beta)"),
    constants=Constant("c", step="K"),
)

paper.part(
    corollary23,
    "sum_reading",
    title="The constant 9, if the second K_0 in K is read as the sum of its factors",
    given=_LARGE,
    where={**_THRESHOLDS, "K_0": _K_0},
    claim="sqrt(2*K_0 + 1) + (9/sqrt(m) + 2) + (d + 3)/(3*d) + 1 + 1/(2*beta) <= 9",
    erratum=Erratum("typo", "the text of K is ambiguous; its proof gives the product"),
)

"""Appendix A: Lemmas 31 to 33, the probabilistic part of the fast rate."""

from lemmacheck import Erratum, calc, every, have, step, use

from . import paper
from .algebra import lemma36
from .setting import MEANS, ONE_MEAN, SAMPLE, moments, union, whole

lemma32 = paper.lemma(
    "32",
    title="Bernstein's inequality",
    cited=use("classical.bernstein", v="sigma^2"),
    given=[
        "X is independent sequence",
        "all(E[X[i]] == 0, i, 1, m)",
        "all(abs(X[i]) <= c, i, 1, m)",
    ],
    ours=[*whole("m"), "c > 0", "epsilon > 0", "sum(Var[X[i]], i, 1, m)/m == sigma^2"],
    claim="P[sum(X[i], i, 1, m)/m > epsilon] <= exp(-m*epsilon^2/(2*sigma^2 + 2*c*epsilon/3))",
)

_POSITIVE = ["m >= 1", "y > 0", "V_g >= 0"]
_EPSILON = "2*y/(3*m) + sqrt(2*y*V_g/m)"

quadratic = paper.part(
    "lemma31",
    "quadratic",
    title="When Bernstein's bound is small enough",
    given=[*_POSITIVE, "epsilon > 0"],
    claim="exp(-m*epsilon^2/(2*V_g + 2*epsilon/3)) <= exp(-y)"
    " iff 0 <= epsilon^2 - 2*y/(3*m)*epsilon - 2*y*V_g/m",
    proof=calc(
        "exp(-m*epsilon^2/(2*V_g + 2*epsilon/3)) <= exp(-y)",
        step("<=> -m*epsilon^2/(2*V_g + 2*epsilon/3) <= -y"),
        step("<=> y <= m*epsilon^2/(2*V_g + 2*epsilon/3)"),
        step("<=> y*(2*V_g + 2*epsilon/3) <= m*epsilon^2"),
        step("<=> 0 <= epsilon^2 - 2*y/(3*m)*epsilon - 2*y*V_g/m"),
    ),
)

roots = paper.part(
    "lemma31",
    "roots",
    title="A deviation beyond both roots",
    given=_POSITIVE,
    where={
        "u": "2*y/(3*m)",
        "Delta": "u^2 + 8*y*V_g/m",
        "r_1": "(u - sqrt(Delta))/2",
        "r_2": "(u + sqrt(Delta))/2",
        "epsilon": _EPSILON,
    },
    claim="0 <= epsilon^2 - 2*y/(3*m)*epsilon - 2*y*V_g/m",
    proof=[
        have(
            "r_2 == (u + sqrt((2*y/(3*n))^2 + 8*y*V_g/m))/2",
            corrected="r_2^2 - u*r_2 - 2*y*V_g/m == 0",
            erratum=Erratum("typo", "the roots have `3*n` for `3*m`"),
        ),
        calc("sqrt(Delta)", step(">= sqrt(u^2)"), step("== u")),
        have(
            "r_1 < 0",
            corrected="r_1 <= 0",
            only=_POSITIVE,
            erratum=Erratum("typo", "the lower root is 0 when the variance is"),
        ),
        have("r_2 > 0"),
        have("r_2 <= epsilon", by=use(lemma36, a="u^2", b="8*y*V_g/m")),
        have("0 <= epsilon^2 - 2*y/(3*m)*epsilon - 2*y*V_g/m"),
    ],
)

_RANGE = "forall i: 0 <= g[i] <= 1"
_MEAN = "forall i: E[g[i]] == E_g"
_VARIANCE = "forall i: Var[g[i]] == V_g"

single = paper.part(
    "lemma31",
    "single",
    title="The deviation of one function",
    given=["g is independent sequence", _RANGE, _MEAN, _VARIANCE, "y > 0"],
    ours=whole("m"),
    where={"X[i]": "E_g - g[i]", **ONE_MEAN, "epsilon": _EPSILON},
    claim="P[E_g - g_bar > epsilon] <= exp(-y)",
    proof=[
        have("V_g >= 0", since="Var[g[1]] == V_g", only=_VARIANCE),
        have("0 <= E_g <= 1", since=["E[g[1]] == E_g", "0 <= g[1] <= 1"], only=[_RANGE, _MEAN]),
        have("epsilon > 0"),
        every("1 <= i <= m", have("abs(X[i]) <= 1")),
        every("1 <= i <= m", have("E[X[i]] == 0")),
        every("1 <= i <= m", have("Var[X[i]] == V_g")),
        calc(
            "sum(Var[X[i]], i, 1, m)/m",
            step("== V_g"),
            step("== sqrt(V_g)^2"),
        ),
        have("sum(X[i], i, 1, m)/m == E_g - g_bar"),
        use(lemma32, c=1, sigma="sqrt(V_g)"),
        calc(
            "P[E_g - g_bar > epsilon]",
            step(
                "== P[sum(X[i], i, 1, m)/m > epsilon]",
                only=[*whole("m"), *_POSITIVE, "sum(X[i], i, 1, m)/m == E_g - g_bar"],
            ),
            step("<= exp(-m*epsilon^2/(2*sqrt(V_g)^2 + 2*1*epsilon/3))"),
            step("== exp(-m*epsilon^2/(2*V_g + 2*epsilon/3))"),
            step("<= exp(-y)", by=[roots, quadratic]),
        ),
    ],
)

SIZES = [*whole("m"), "d > 0", "C >= e", "x >= 0"]
Y = {"y": "d*log(C*m) + x"}
DEVIATION = {"t(g)": "2*y/(3*m) + sqrt(2*y*Var[g(X[1])]/m)"}

lemma31 = paper.lemma(
    "31",
    given=[
        *("S is set(point)", "G is set(function(point))", *SAMPLE),
        "all(all(0 <= g(s) <= 1, s, S), g, G)",
        "card(G) <= (C*m)^d",
    ],
    ours=SIZES,
    where={**Y, **MEANS, **DEVIATION},
    claim="P[exists(E[g(X[1])] - E_m(g) > t(g), g, G)] <= exp(-x)",
    proof=[
        have("y > 0"),
        have(
            "2*y/(3*m) <= (2*d*log(C*m) + x)/(3*m)",
            corrected="2*y/(3*m) == 2*(log((C*m)^d) + x)/(3*m)",
            only=SIZES,
            erratum=Erratum("typo", "the last display loses the brackets round `d*log(C*m) + x`"),
        ),
        every(
            "u in G",
            use(moments, g="u", B=1),
            use(single, {"g[i]": "u(X[i])"}, E_g="E[u(X[1])]", V_g="Var[u(X[1])]"),
        ),
        use(union, {"A(g)": "E[g(X[1])] - E_m(g)"}, N="(C*m)^d", q="exp(-y)"),
        calc(
            "P[exists(E[g(X[1])] - E_m(g) > t(g), g, G)]",
            "<= (C*m)^d*exp(-y)",
            "== exp(log((C*m)^d) - y)",
            "== exp(-x)",
        ),
    ],
)

triangle = paper.part(
    "lemma33",
    "triangle",
    title="The triangle inequality in mean square",
    given=["U is random", "W is random", "finite(E[U^2])", "finite(E[W^2])"],
    claim="finite(E[(U + W)^2]) and sqrt(E[(U + W)^2]) <= sqrt(E[U^2]) + sqrt(E[W^2])",
    proof=[
        have("finite(E[U*W]) and finite(E[(U + W)^2])"),
        have("E[U^2] >= 0 and E[W^2] >= 0 and E[(U + W)^2] >= 0"),
        calc(
            "E[(U + W)^2]",
            step("== E[U^2] + 2*E[U*W] + E[W^2]"),
            step(
                "<= (sqrt(E[U^2]) + sqrt(E[W^2]))^2",
                since="E[U*W] <= sqrt(E[U^2])*sqrt(E[W^2])",
                note="Cauchy-Schwarz",
            ),
        ),
        have("sqrt(E[(U + W)^2]) <= sqrt(E[U^2]) + sqrt(E[W^2])"),
    ],
)

_CLOSE = ["f is random", "g is random", "abs(f - g) <= epsilon"]
_SQUARE_INTEGRABLE = ["finite(Var[f])", "finite(Var[g])"]
_BOTH = [*_CLOSE, *_SQUARE_INTEGRABLE]
_SPLIT = "sqrt(E[(f - E[f] - (g - E[g]))^2]) <= R"

means = paper.part(
    "lemma33",
    "means",
    title="The means are close",
    given=_CLOSE,
    claim="abs(E[f] - E[g]) <= epsilon",
    proof=[
        have("E[f] - E[g] <= epsilon", since="f - g <= epsilon"),
        have("E[g] - E[f] <= epsilon", since="g - f <= epsilon"),
    ],
)

spread = paper.part(
    "lemma33",
    "spread",
    title="The standard deviations are close",
    given=_CLOSE,
    ours=_SQUARE_INTEGRABLE,
    claim="sqrt(Var[f]) - sqrt(Var[g]) <= 2*epsilon",
    where={"R": "sqrt(E[(f - g)^2]) + sqrt(E[(E[g] - E[f])^2])"},
    proof=[
        have(
            "sqrt(E[(f - E[f] + g - E[g])^2]) <= R",
            corrected=_SPLIT,
            by=use(triangle, U="f - g", W="E[g] - E[f]"),
            erratum=Erratum("typo", "the third line adds `g - E[g]` where it should subtract it"),
        ),
        calc(
            "sqrt(Var[f]) - sqrt(Var[g])",
            step("== sqrt(E[(f - E[f])^2]) - sqrt(E[(g - E[g])^2])"),
            step(
                "<= sqrt(E[(f - E[f] - (g - E[g]))^2])",
                by=use(triangle, U="f - E[f] - (g - E[g])", W="g - E[g]"),
                only=_SQUARE_INTEGRABLE,
            ),
            step("<= R"),
            step("<= epsilon + abs(E[f - g])", since="E[(f - g)^2] <= epsilon^2", only=_BOTH),
            step("<= 2*epsilon", since="E[f - g] == E[f] - E[g]", by=means),
        ),
    ],
)

lemma33 = paper.lemma(
    "33",
    given=_CLOSE,
    ours=_SQUARE_INTEGRABLE,
    claim="abs(E[f] - E[g]) <= epsilon and sqrt(Var[g]) - sqrt(Var[f]) <= 2*epsilon",
    proof=[use(means), use(spread, f="g", g="f")],
)

paper.sharp(
    lemma33,
    claim="sqrt(Var[g]) - sqrt(Var[f]) <= epsilon",
    where={"U": "g - f - E[g - f]", "W": "f - E[f]"},
    proof=[
        calc(
            "sqrt(Var[g])",
            step("== sqrt(E[(U + W)^2])"),
            step("<= sqrt(E[U^2]) + sqrt(E[W^2])", by=triangle),
            step("== sqrt(Var[g - f]) + sqrt(Var[f])"),
        ),
        calc(
            "Var[g - f]",
            step("<= E[(g - f)^2]", only=_SQUARE_INTEGRABLE),
            step("<= epsilon^2", only=_BOTH),
        ),
        have("epsilon >= 0", only=_CLOSE),
    ],
)

on_sample = paper.part(
    lemma33,
    "sample",
    title="The first part, for the empirical distribution",
    given=["f is sequence", "g is sequence", "forall i: abs(f[i] - g[i]) <= epsilon"],
    ours=whole("m"),
    where=ONE_MEAN,
    claim="abs(f_bar - g_bar) <= epsilon",
    proof=[
        have("sum(f[i], i, 1, m) - sum(g[i], i, 1, m) <= m*epsilon"),
        have("sum(g[i], i, 1, m) - sum(f[i], i, 1, m) <= m*epsilon"),
    ],
)

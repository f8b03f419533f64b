"""Section 3: Lemma 21, uniform convergence from a cover by Hoeffding's inequality."""

from lemmacheck import calc, every, have, obtain, step, suppose, use

from . import paper
from .algebra import lemma36
from .deviation import means, on_sample
from .setting import (
    CLASS,
    COVERING,
    MEANS,
    ONE_MEAN,
    POINTS,
    SAMPLE,
    moments,
    smallest,
    transfer,
    union,
    weakening,
    whole,
)

_MEAN = "forall i: E[g[i]] == E_g"

single = paper.part(
    "lemma21",
    "single",
    title="The deviation of one function",
    given=["g is independent sequence", "forall i: 0 <= g[i] <= B", _MEAN, "B > 0", "t >= 0"],
    ours=whole("m"),
    where=ONE_MEAN,
    claim="P[E_g - g_bar > t] <= exp(-2*m*t^2/B^2)",
    proof=calc(
        "P[E_g - g_bar > t]",
        step("<= P[sum(-g[i], i, 1, m)/m - (-E_g) >= t]"),
        step(
            "<= exp(-2*m*t^2/B^2)",
            by=use("classical.hoeffding", {"X[i]": "-g[i]"}, a="-B", b=0, mu="-E_g"),
        ),
    ),
)

_LETTERS = {**MEANS, **COVERING}

member = paper.part(
    "lemma21",
    "member",
    title="A function and the centre of its ball",
    given=[
        *("S is set(point)", "f is function(point)", "g is function(point)", *SAMPLE, *POINTS),
        *("all(abs(f(s) - g(s)) <= r, s, S)", "finite(E[f(X[1])])", "E[g(X[1])] - E_z(g) <= t"),
    ],
    ours=whole("m"),
    where=_LETTERS,
    claim="E[f(X[1])] <= E_z(f) + (2*r + t)",
    proof=[
        have("X[1] in S"),
        have("abs(f(X[1]) - g(X[1])) <= r"),
        use(means, f="f(X[1])", g="g(X[1])", epsilon="r"),
        every("j", have("z[j] in S"), have("abs(f(z[j]) - g(z[j])) <= r")),
        use(on_sample, {"f[i]": "f(z[i])", "g[i]": "g(z[i])"}, epsilon="r"),
    ],
)

_CLASS = [*CLASS, "all(all(0 <= f(s) <= B, s, S), f, F)", *SAMPLE]

_members = paper.part(
    "lemma21",
    "members",
    title="A class and its cover",
    given=[
        *_CLASS,
        *POINTS,
        "G is set(function(point))",
        "all(exists(all(abs(f(s) - g(s)) <= r, s, S), g, G), f, F)",
    ],
    ours=whole("m"),
    where=_LETTERS,
    claim="all(E[g(X[1])] - E_z(g) <= t, g, G) implies all(E[f(X[1])] <= E_z(f) + (2*r + t), f, F)",
    proof=suppose(
        "all(E[g(X[1])] - E_z(g) <= t, g, G)",
        every(
            "u in F",
            use(moments, g="u"),
            obtain("v", "exists(all(abs(u(s) - g(s)) <= r, s, S), g, G)"),
            use(member, f="u", g="v"),
        ),
    ),
)

_DEVIATION = {"A(g)": "E[g(X[1])] - E_m(g)", "t(g)": "t"}

lemma21 = paper.lemma(
    "21",
    given=[
        *_CLASS,
        "forall real r: 0 < r <= 1 implies N(r) <= (C/r)^d",
        "(C*sqrt(m))^d > e/B^2",
        "x > 0",
    ],
    ours=[*whole("m"), "B > 0", "C*sqrt(m) >= 1", "d > 0"],
    where={
        **_LETTERS,
        "rho": "1/sqrt(m)",
        "H": "d*log(C*sqrt(m))",
        "t": "sqrt(B^2/(2*m))*sqrt(H + x)",
        "epsilon": "B*(sqrt(H/(2*m)) + sqrt(x/(2*m))) + sqrt(4/m)",
    },
    claim="P[all(E[f(X[1])] <= E_m(f) + epsilon, f, F)] >= 1 - exp(-x)",
    proof=[
        calc("N(rho)", step("<= (C/rho)^d", since="0 < rho <= 1"), "== (C*sqrt(m))^d"),
        use("lemma21.sharp"),
    ],
    bound="epsilon",
    failure="exp(-x)",
)

sharp21 = paper.sharp(
    lemma21,
    given=[*_CLASS, "N(rho) <= (C*sqrt(m))^d", "x > 0"],
    proof=[
        have("H >= 0 and t >= 0 and rho > 0"),
        obtain(
            "W",
            "exists(card(G) <= (C*sqrt(m))^d, G, covers(rho))",
            by=use(smallest, r="rho", K="(C*sqrt(m))^d"),
        ),
        have(
            "all(exists(all(abs(f(s) - g(s)) <= rho, s, S), g, W), f, F) and subset(W, F)",
            only=["W in covers(rho)", "m >= 1"],
        ),
        every("u in W", have("u in F"), use(moments, g="u"), have("finite(E[u(X[1])])")),
        every("u in F", use(moments, g="u"), have("finite(E[u(X[1])])")),
        every(
            "u in W",
            have("u in F"),
            use(moments, g="u"),
            use(single, {"g[i]": "u(X[i])"}, E_g="E[u(X[1])]"),
        ),
        use(union, _DEVIATION, G="W", N="(C*sqrt(m))^d", q="exp(-2*m*t^2/B^2)"),
        calc(
            "P[exists(E[g(X[1])] - E_m(g) > t, g, W)]",
            "<= (C*sqrt(m))^d*exp(-2*m*t^2/B^2)",
            "== exp(H - 2*m*t^2/B^2)",
            "== exp(-x)",
        ),
        use(_members, G="W", z="X", r="rho"),
        use(
            transfer,
            {**_DEVIATION, "U(f)": "E[f(X[1])]", "W(f)": "E_m(f) + (2*rho + t)"},
            G="W",
            q="exp(-x)",
        ),
        calc(
            "2*rho + t",
            step("<= 2*rho + sqrt(B^2/(2*m))*(sqrt(H) + sqrt(x))", by=use(lemma36, a="H", b="x")),
            "== epsilon",
        ),
        use(weakening, {"U(f)": "E[f(X[1])]"}, W="E_m", a="2*rho + t", b="epsilon"),
    ],
    note="The proof needs one radius, and never uses the condition with `e/B^2`.",
)

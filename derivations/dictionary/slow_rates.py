"""Section 3: Lemma 21, uniform convergence from a cover by Hoeffding's inequality."""

from lemmacheck import calc, every, have, step, use

from . import paper
from .algebra import lemma36
from .deviation import on_sample
from .setting import (
    MEAN_G,
    SAMPLE_MEANS,
    centres,
    members,
    some_centre,
    some_member,
    weaken,
    whole,
)

_MEAN = "forall i: E[g[i]] == E_g"

single = paper.part(
    "lemma21",
    "single",
    title="The deviation of one function",
    given=["g is independent sequence", "forall i: 0 <= g[i] <= B", _MEAN, "B > 0", "t >= 0"],
    ours=whole("m"),
    where={"g_bar": "sum(g[i], i, 1, m)/m"},
    claim="P[E_g - g_bar > t] <= exp(-2*m*t^2/B^2)",
    proof=calc(
        "P[E_g - g_bar > t]",
        step("<= P[sum(-g[i], i, 1, m)/m - (-E_g) >= t]", only=whole("m")),
        step(
            "<= exp(-2*m*t^2/B^2)",
            by=use("classical.hoeffding", {"X[i]": "-g[i]"}, a="-B", b=0, mu="-E_g"),
        ),
    ),
)

_MEMBERS = members("f", "1/sqrt(m)", "B")
*_, _MEAN_F, _NEAR = _MEMBERS
_CLASS = [*centres("B"), *_MEMBERS, "N <= (C*sqrt(m))^d", "x > 0"]
_POSITIVE = [*whole("m"), "B > 0", "C > 0", "d > 0"]
_NUMBERS = [*_POSITIVE, "x > 0", "H >= 0"]
_COUNT = [*_POSITIVE, "N >= 1", "N <= (C*sqrt(m))^d"]
_EACH = "all(P[E_g[j] - g_bar[j] > t] <= exp(-2*m*t^2/B^2), j, 1, N)"
_CLOSE = ["abs(E_f[j, l] - E_g[j]) <= r", "abs(f_bar[j, l] - g_bar[j]) <= r"]
_TRANSFER = "E_f[j, l] - f_bar[j, l] <= E_g[j] - g_bar[j] + 2*r"

_proof = [
    have("H >= 0", only=_COUNT),
    have("t >= 0", only=_NUMBERS),
    every(
        "1 <= j <= N",
        every(
            "1 <= l <= M",
            have(
                _CLOSE[0],
                since=[
                    "abs(f[j, l, 1] - g[j, 1]) <= r",
                    "E[f[j, l, 1]] == E_f[j, l] and E[g[j, 1]] == E_g[j]",
                ],
                only=[_NEAR, _MEAN_F, MEAN_G],
            ),
            use(
                on_sample,
                {"f[i]": "f[j, l, i]", "g[i]": "g[j, i]"},
                epsilon="r",
                only=[*whole("m"), _NEAR],
            ),
            have(_TRANSFER, only=_CLOSE),
        ),
    ),
    every(
        "1 <= j <= N",
        use(single, {"g[i]": "g[j, i]"}, E_g="E_g[j]", only=[*_NUMBERS, "t >= 0", *centres("B")]),
    ),
    calc(
        some_member("E_f[j, l] > f_bar[j, l] + (2*r + t)"),
        step(
            "<= " + some_centre("E_g[j] - g_bar[j] > t"),
            only=[*_NUMBERS, f"all(all({_TRANSFER}, l, 1, M), j, 1, N)"],
        ),
        step("<= sum(P[E_g[j] - g_bar[j] > t], j, 1, N)", only=_EACH, note="the union bound"),
        step("<= N*exp(-2*m*t^2/B^2)", only=[_EACH, *whole("N")]),
        step("<= exp(H - 2*m*t^2/B^2)", since="N <= exp(H)", only=[*_COUNT, "x > 0", "H >= 0"]),
        step("== exp(-x)", only=_NUMBERS),
    ),
    calc(
        "2*r + t",
        step("<= 2*r + sqrt(B^2/(2*m))*(sqrt(H) + sqrt(x))", by=use(lemma36, a="H", b="x")),
        step("== epsilon"),
        only=_NUMBERS,
    ),
    weaken("E_f[j, l]", "f_bar[j, l]", "2*r + t", "epsilon"),
]

lemma21 = paper.lemma(
    "21",
    given=[*_CLASS, "(C*sqrt(m))^d > e/B^2"],
    ours=[*_POSITIVE, *whole("N", "M")],
    where={
        **SAMPLE_MEANS,
        "r": "1/sqrt(m)",
        "H": "d*log(C*sqrt(m))",
        "t": "sqrt(B^2/(2*m))*sqrt(H + x)",
        "epsilon": "B*(sqrt(H/(2*m)) + sqrt(x/(2*m))) + sqrt(4/m)",
    },
    claim=some_member("E_f[j, l] > f_bar[j, l] + epsilon") + " <= exp(-x)",
    proof=_proof,
    bound="epsilon",
    failure="exp(-x)",
)

sharp21 = paper.sharp(
    lemma21, given=_CLASS, proof=_proof, note="The proof never uses the condition with `e/B^2`."
)

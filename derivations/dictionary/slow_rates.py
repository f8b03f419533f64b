"""Section 3: Lemma 21, uniform convergence from a cover by Hoeffding's inequality."""

from lemmacheck import calc, every, have, step, suppose, use

from . import paper
from .algebra import lemma36
from .deviation import means, on_sample
from .setting import (
    CENTRE,
    MEMBER,
    ONE_MEAN,
    SAMPLE_MEANS,
    centres,
    for_each_member,
    members,
    some_centre,
    some_member,
    transfer,
    union,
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
    where=ONE_MEAN,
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

_TRANSFER = "E_f - f_bar <= E_g - g_bar + 2*r"

member = paper.part(
    "lemma21",
    "member",
    title="A function and the centre of its ball",
    given=[
        "f is random sequence",
        "g is random sequence",
        "forall i: E[f[i]] == E_f",
        _MEAN,
        "forall i: abs(f[i] - g[i]) <= r",
    ],
    ours=whole("m"),
    where=ONE_MEAN,
    claim="E_g - g_bar <= t implies E_f <= f_bar + (2*r + t)",
    proof=[
        have(
            "abs(E_f - E_g) <= r",
            by=use(means, f="f[1]", g="g[1]", epsilon="r"),
            only=["abs(f[1] - g[1]) <= r", "E[f[1]] == E_f", "E[g[1]] == E_g"],
        ),
        use(on_sample, epsilon="r"),
        have(_TRANSFER, only=["abs(E_f - E_g) <= r", "abs(f_bar - g_bar) <= r"]),
        suppose("E_g - g_bar <= t", have("E_f <= f_bar + (2*r + t)", only=_TRANSFER)),
    ],
)

_CLASS = [*centres("B"), *members("f", "1/sqrt(m)", "B"), "N <= (C*sqrt(m))^d", "x > 0"]
_POSITIVE = [*whole("m"), "B > 0", "C > 0", "d > 0"]
_NUMBERS = [*_POSITIVE, "x > 0", "H >= 0"]
_COUNT = [*_POSITIVE, "N >= 1", "N <= (C*sqrt(m))^d"]
_DEVIATION = {"A[j]": "E_g[j] - g_bar[j]", "t[j]": "t"}
_DEVIATES = some_centre("E_g[j] - g_bar[j] > t")

_proof = [
    have("H >= 0 and N <= exp(H)", only=_COUNT),
    have("t >= 0 and r > 0", only=_NUMBERS),
    every("1 <= j <= N", use(single, CENTRE)),
    use(union, _DEVIATION, q="exp(-2*m*t^2/B^2)"),
    calc(
        "N*exp(-2*m*t^2/B^2)",
        step("<= exp(H - 2*m*t^2/B^2)", only=[*_NUMBERS, "N <= exp(H)"]),
        step("== exp(-x)", only=_NUMBERS),
    ),
    have(
        f"{_DEVIATES} <= exp(-x)",
        only=[f"{_DEVIATES} <= N*exp(-2*m*t^2/B^2)", "N*exp(-2*m*t^2/B^2) <= exp(-x)"],
    ),
    for_each_member(use(member, MEMBER | CENTRE)),
    use(
        transfer,
        {**_DEVIATION, "U[j, l]": "E_f[j, l]", "W[j, l]": "f_bar[j, l] + (2*r + t)"},
        q="exp(-x)",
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

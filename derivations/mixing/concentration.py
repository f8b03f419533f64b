"""Section 3.1, (18) and (19): the tails of the largest deviation `F` over independent blocks."""

from lemmacheck import Constant, Erratum, Headline, calc, have, step, use

from . import paper
from .examples import FAIR_SIGNALS, ONE_BY_ONE, ZERO_ATOM, coin_loss, single
from .preliminaries import losses
from .setting import (
    BLOCK_GAP,
    BLOCKS,
    CONFIDENCE,
    CONVENTIONS,
    DERIVED_ROOT,
    DICTIONARIES,
    LOSS,
    PRINTED_ROOT,
    SIZES,
)
from .suprema import equal_differences, true_means

GIVEN = [*DICTIONARIES, *BLOCKS]
_LETTERS = {**LOSS, **BLOCK_GAP, **PRINTED_ROOT, "Delta": "2*b/n*W", "C": "W^2", "kappa": "1/2"}

tails = paper.part(
    "eq18",
    "tails",
    title="The first line of (18), for each tail",
    given=[*GIVEN, "Delta >= b/n", "epsilon >= 0"],
    ours=CONVENTIONS,
    where={**LOSS, **BLOCK_GAP, "q": "exp(-2*epsilon^2/(mu*Delta^2))"},
    claim="finite(E[F]) and P[F - E[F] >= epsilon] <= q and P[E[F] - F >= epsilon] <= q",
    proof=[
        use(losses),
        use(true_means, Y="Xi[1]"),
        have("Delta >= 1/2/mu"),
        use(equal_differences, {"L(D)": "E[g(D, Xi[1])]", "psi(u)": "abs(u)/2"}, c="1/2"),
    ],
)


def _tail(deviation, *first):
    """Lemma 3, and then the two lines of (18)."""
    return [
        have("Delta >= b/n and Delta > 0"),
        have("Delta^2 == (2*b/n)^2*C", only=SIZES, label="C"),
        use(tails),
        calc(
            deviation,
            *first,
            "<= exp(-2*epsilon^2/(mu*Delta^2))",
            step("<= exp(-x)", only=[*SIZES, "epsilon >= 0"], label="exponent"),
        ),
    ]


eq18 = paper.equation(
    18,
    given=[*GIVEN, "epsilon > 0"],
    ours=CONVENTIONS,
    where={**_LETTERS, "x": "kappa*n*epsilon^2/(b*C)"},
    claim="P[abs(F - E[F]) >= epsilon] <= exp(-x)",
    proof=[
        have(
            "2*exp(-x) <= exp(-x)",
            only=[*SIZES, "epsilon > 0"],
            label="sides",
            note="two tails at the price of one",
        ),
        *_tail("P[F - E[F] >= epsilon]"),
        have(
            "P[abs(F - E[F]) >= epsilon] <= 2*exp(-x)",
            by=use("eq18.both", V="F", a="E[F]", q="exp(-x)"),
        ),
    ],
    erratum=Erratum(
        "false statement",
        "Lemma 3 bounds one tail, and both need a factor 2",
        severity="local",
        fix="one tail, which is all that (19) needs",
    ),
    note="Our copy prints the mean of the blocks, and not that of `F`, inside the probability.",
    headline=Headline(margin="exponent"),
    constants=[
        Constant("C", step="C", suffix="C", note="C(K, M)"),
        Constant("x", step="exponent", suffix="exponent", note="the exponent"),
        Constant("kappa", step="exponent", suffix="factor", note="the factor in the exponent"),
    ],
)
_two_coins = paper.part(
    "example",
    "two",
    title="The deviation of two fair coins is never near its mean",
    given=[
        *("sigma is iid sequence", "forall j: rademacher(sigma[j])", "v is random sequence"),
        *("forall j: v[j] == (1 - sigma[j])/2", "a == 1/2"),
        *("F is random", "F == abs(a - sum(v[j], j, 1, 2)/2)/2"),
    ],
    claim="finite(E[F]) and P[abs(F - E[F]) >= 1/8] == 1",
    proof=[
        have("rademacher(sigma[1]) and rademacher(sigma[2])"),
        have("sum(v[j], j, 1, 2) == 1 - (sigma[1] + sigma[2])/2"),
        have("F == (1 + sigma[1]*sigma[2])/8"),
        have(
            "finite(E[sigma[1]*sigma[2]]) and E[sigma[1]*sigma[2]] == 0",
            only=["rademacher(sigma[1])", "rademacher(sigma[2])"],
        ),
        have(
            "finite(E[F]) and E[F] == 1/8",
            only=["F == (1 + sigma[1]*sigma[2])/8", "E[sigma[1]*sigma[2]] == 0"],
        ),
        have("abs(F - E[F]) >= 1/8"),
        have("P[abs(F - E[F]) >= 1/8] == 1"),
    ],
)
paper.counterexample(
    eq18,
    {**ONE_BY_ONE, "mu": 2, "n": 4, "epsilon": "1/8", "Xi[j]": FAIR_SIGNALS},
    where=ZERO_ATOM,
    proof=[
        use("classical.copies.signs"),
        use(coin_loss),
        use(tails, Delta=1),
        use(single, {"u(D)": "abs(E[g(D, Xi[1])] - sum(g(D, Xi[j]), j, 1, mu)/mu)/2"}, r="D_0"),
        use(_two_coins, {"v[j]": "g(D_0, Xi[j])"}, a="E[g(D_0, Xi[1])]"),
        have("exp(-x) < 1"),
    ],
    note="Two signals are 0 or 1 with equal chance, and the atom is 0. `F` is 0 or 1/4.",
)
_ONE_TAIL = {
    "given": [*GIVEN, "epsilon >= 0"],
    "claim": "finite(E[F]) and P[F - E[F] >= epsilon] <= exp(-x)",
    "proof": _tail("P[F - E[F] >= epsilon]"),
}
paper.repaired(eq18, **_ONE_TAIL, note="One tail, which is all that (19) needs.")
sharp18 = paper.sharp(
    eq18,
    where={"Delta": "b/n", "C": "1/4", "x": "8*mu*epsilon^2"},
    **_ONE_TAIL,
    note="With the true bounded difference, and the whole exponent.",
)

_both = paper.part(
    eq18,
    "both",
    title="Two tails",
    given=["V is random", "P[V - a >= epsilon] <= q", "P[a - V >= epsilon] <= q"],
    claim="P[abs(V - a) >= epsilon] <= 2*q",
)
paper.variant(
    eq18,
    "small",
    title="The printed form, wherever its bound is at most 1/2",
    given=[*eq18.given, "exp(-x) <= 1/2"],
    proof=[
        have("Delta >= b/n and Delta > 0"),
        use(tails),
        calc(
            "P[abs(F - E[F]) >= epsilon]",
            step(
                "<= 2*exp(-2*epsilon^2/(mu*Delta^2))",
                by=use(_both, V="F", a="E[F]", q="exp(-2*epsilon^2/(mu*Delta^2))"),
            ),
            "== 2*exp(-x)^2",
            step("<= exp(-x)"),
        ),
    ],
)

DEVIATION = {**_LETTERS, "t": "sqrt(-2*b*C*log(delta)/n)"}
LEVEL = [*SIZES, CONFIDENCE]

higher = paper.part(
    "eq21",
    "higher",
    title="A higher level is reached less often",
    given=["F is random", "P[F >= u] <= delta", "u <= v"],
    claim="P[F >= v] <= delta",
)


def _inverting(tail, exponent, **label):
    return [
        have("t >= 0"),
        use(tail, epsilon="t"),
        calc(
            "P[F >= E[F] + t]",
            "== P[F - E[F] >= t]",
            step("<=", exponent),
            step("<= delta", only=[*LEVEL, "t >= 0"], **label),
        ),
    ]


eq19 = paper.equation(
    19,
    given=GIVEN,
    ours=[*CONVENTIONS, CONFIDENCE],
    where=DEVIATION,
    claim="finite(E[F]) and P[F >= E[F] + t] <= delta",
    proof=_inverting(eq18, "exp(-(kappa*n*t^2/(b*C)))", label="inversion"),
    constants=Constant("t", step="inversion", note="the deviation", using={"kappa": "eq18.factor"}),
    headline=Headline(remark="the deviation has a factor `sqrt(2)` to spare", margin="inversion"),
)
derived19 = paper.variant(
    eq19,
    "derived",
    where=DERIVED_ROOT,
    proof=_inverting(sharp18, "exp(-(8*mu*t^2))"),
    note="With the root that (15) and (16) give.",
)

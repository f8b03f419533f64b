"""Section 3: (14), (22) and Theorem 1, whose display is (13)."""

from dataclasses import replace

from lemmacheck import Constant, Erratum, Headline, every, have, suppose, use

from . import paper
from .concentration import higher
from .examples import FAIR_SIGNALS, ONE_BY_ONE, ZERO_ATOM, coin_loss, single
from .level import LIFTED, NO_LOGARITHM, eq21
from .preliminaries import lemma2, losses
from .setting import (
    BLOCK_GAP,
    BLOCKS,
    CONFIDENCE,
    CONVENTIONS,
    DERIVED_ROOT,
    DICTIONARIES,
    LOSS,
    PRINTED_ROOT,
    RISKS,
    SAMPLE,
    SIZES,
    whole,
)
from .suprema import FAMILY, INDEX, bounded, true_means

GIVEN = [*DICTIONARIES, *SAMPLE]
RANGES = [*CONVENTIONS, "beta >= 0"]
LETTERS = {**LOSS, **RISKS, **BLOCK_GAP}
INDEPENDENT_BLOCKS = use("classical.copies", Y="X[1]", X="Xi")

eq14 = paper.equation(
    14,
    given=[*GIVEN, *BLOCKS, "same_law(Xi[1], X[1])", "epsilon > 0"],
    ours=RANGES,
    where=LETTERS,
    claim="P[U >= epsilon] <= 2*P[F >= epsilon/3] + 4*mu*beta",
    proof=[use(losses), use(lemma2, f="l", H=1)],
)

_DECLARED = {"bound": "epsilon", "failure": "2*delta + 4*mu*beta"}
_PRINTED = {**LETTERS, **PRINTED_ROOT, "A_0": 33, "epsilon": "(A_0*c^2*K^2 + W)/sqrt(mu)"}
_NO_DELTA = replace(NO_LOGARITHM, note="the bound has no `delta`, so it would hold almost surely")
_ONE_TERM = Erratum("invalid step", "(22) triples only the first term of (21)", fix="triple both")


def _all_zero(statement, gap, deviation):
    """A sample of 10658 = 2*73^2 zeros, which is rare but not as rare as the theorem says."""
    paper.counterexample(
        statement,
        {
            **ONE_BY_ONE,
            **{"c": 1, "mu": 5329, "n": 10658, "beta": 0, "delta": "2^-10660"},
            "X[j]": FAIR_SIGNALS,
        },
        where=ZERO_ATOM,
        proof=[
            use("classical.copies.signs"),
            use("classical.independence"),
            use(coin_loss),
            use(losses),
            use(true_means, Y="X[1]"),
            use(single, {"u(D)": deviation}, r="D_0"),
            use(_rare, {"v[j]": "g(D_0, X[j])"}, a="L(D_0)", V=gap),
            have("2*delta + 4*mu*beta < (1/2)^n"),
        ],
        note="The signals are independent, and 0 or 1 with equal chance. The atom 0 has true loss "
        "1/2, and mean loss 0 if every signal is 0.",
    )


_no_loss = paper.part(
    "example",
    "run",
    title="A sample of zeros",
    given=["sigma is sequence", "v is sequence", "forall j: v[j] == (1 - sigma[j])/2", "n == 2*mu"],
    ours=whole("mu"),
    claim="all(sigma[i] == 1, i, 1, n) implies sum(v[2*j - 1] + v[2*j], j, 1, mu) == 0",
    proof=suppose(
        "all(sigma[i] == 1, i, 1, n)",
        every(
            "1 <= k <= mu",
            have("v[2*k - 1] + v[2*k] == 0", since=["sigma[2*k - 1] == 1", "sigma[2*k] == 1"]),
        ),
        have("sum(v[2*j - 1] + v[2*j], j, 1, mu) == 0"),
    ),
)

_rare = paper.part(
    "example",
    "rare",
    title="The chance of a sample of zeros",
    given=[
        *("sigma is iid sequence", "forall j: rademacher(sigma[j])", "v is random sequence"),
        *("forall j: v[j] == (1 - sigma[j])/2", "n == 2*mu", "epsilon < a", "V is random"),
        "V >= a - sum(v[2*j - 1] + v[2*j], j, 1, mu)/(2*mu)",
    ],
    ours=whole("mu"),
    claim="P[V > epsilon] >= (1/2)^n and P[V >= epsilon] >= (1/2)^n",
    proof=[
        use(_no_loss),
        have("all(sigma[i] == 1, i, 1, n) implies V > epsilon"),
        have(
            "P[all(sigma[i] == 1, i, 1, n)] <= P[V > epsilon]",
            only="all(sigma[i] == 1, i, 1, n) implies V > epsilon",
        ),
        use("dictionary.theorem6.heads", m="n"),
        have("P[V > epsilon] <= P[V >= epsilon]"),
    ],
)

eq22 = paper.equation(
    22,
    given=[*GIVEN, "c >= 1"],
    ours=[*RANGES, CONFIDENCE],
    where={
        **_PRINTED,
        "u": "6*c^2*K^2*sqrt(pi/mu) + sqrt(-2*b*W^2*log(delta)/n)",
        "v": "(11*c^2*K^2 + W)/sqrt(mu)",
    },
    claim="P[U >= epsilon] <= 2*delta + 4*mu*beta",
    proof=[
        have("epsilon > 0"),
        INDEPENDENT_BLOCKS,
        use("eq19"),
        use(eq21, as_printed=True),
        have("v <= epsilon/3", only=[*SIZES, "c >= 1"], label="third", erratum=_ONE_TERM),
        use(higher, v="epsilon/3"),
        use(eq14),
    ],
    erratum=_NO_DELTA,
    **_DECLARED,
)
_all_zero(eq22, "U", "abs(L(D) - L_n(D))")
paper.alias(paper.variant(eq22, "wide_root"), eq22)

_REPAIRED = {
    **LIFTED,
    **DERIVED_ROOT,
    "epsilon": "(A_0*c^2*K_prime^2 + 3*W*sqrt(log(1/delta)))/sqrt(mu)",
}

paper.repaired(
    eq22,
    given=GIVEN,
    where={**_REPAIRED, "u": "(11*c^2*K_prime^2 + W*sqrt(log(1/delta)))/sqrt(mu)"},
    proof=[
        have("c >= 1 and K_prime >= 1"),
        have("epsilon > 0"),
        have("u <= epsilon/3", label="third"),
        INDEPENDENT_BLOCKS,
        use(eq21),
        use(higher, v="epsilon/3"),
        use(eq14),
    ],
)

_one_sided = paper.part(
    "theorem1",
    "absolute",
    title="A gap is at most its absolute value",
    given=[*INDEX, "u is function(label)", "finite(U)"],
    where={"G": "sup(u(t), t, T)", "U": "sup(abs(u(t)), t, T)"},
    claim="finite(G) and abs(G) <= U",
    proof=[every("r in T", have("abs(u(r)) <= U")), use(bounded, c="U")],
)
_finite = paper.part(
    "theorem1",
    "finite",
    title="The largest absolute gap is finite",
    given=[
        *FAMILY,
        "L is function(label)",
        "all(0 <= L(t) <= 1, t, T)",
        "z is point sequence",
        "forall j: z[j] in A",
    ],
    ours=whole("mu"),
    where={"L_n(t)": "sum(g(t, z[2*j - 1]) + g(t, z[2*j]), j, 1, mu)/(2*mu)"},
    claim="finite(sup(abs(L(t) - L_n(t)), t, T))",
    proof=[
        every(
            "r in T",
            every(
                "1 <= k <= mu",
                have("z[2*k - 1] in A and z[2*k] in A"),
                have("0 <= g(r, z[2*k - 1]) + g(r, z[2*k]) <= 2"),
            ),
            have("0 <= L_n(r) <= 1"),
            have("abs(abs(L(r) - L_n(r))) <= 1"),
        ),
        use(bounded, {"u(t)": "abs(L(t) - L_n(t))"}, c=1),
    ],
)
below = paper.part(
    "theorem1",
    "below",
    title="A smaller variable passes a level less often",
    given=["V is random", "U is random", "V <= U", "P[U >= epsilon] <= q"],
    claim="P[V > epsilon] <= q",
)

theorem1 = paper.theorem(
    1,
    given=[*GIVEN, "c >= 1", "delta > 0"],
    ours=[*RANGES, "delta < 1"],
    where={**_PRINTED, "a": 11},
    claim="P[G > epsilon] <= 2*delta + 4*mu*beta",
    proof=[
        have(
            "a*c^2*K^2/sqrt(mu) <= A_0*c^2*K^2/sqrt(mu)/3",
            only=[*whole("K", "mu"), "c >= 1"],
            label="tripled",
            note="the first term of (21), at the level that (14) asks for",
        ),
        use(losses),
        use(true_means, Y="X[1]"),
        use(_finite, z="X"),
        use(eq22, as_printed=True),
        use(_one_sided, {"u(D)": "L(D) - L_n(D)"}),
        use(below, V="G", q="2*delta + 4*mu*beta"),
    ],
    erratum=_NO_DELTA,
    **_DECLARED,
    constants=Constant("A_0", step="tripled", using={"a": "eq21"}),
    headline=Headline(
        remark="`3*sqrt(log(1/delta))` times the second term, and new `c` and `K`",
        margin="eq21:second",
        final=True,
    ),
    note="The paper bounds the l1 norm of the whole code matrix by `M`. We read that as a bound on "
    "the code of each signal, without which `L_n` is no sample mean.",
)
_all_zero(theorem1, "G", "L(D) - L_n(D)")
paper.alias(paper.variant(theorem1, "wide_root"), theorem1)
repaired1 = paper.repaired(
    theorem1,
    given=[*GIVEN, CONFIDENCE],
    ours=RANGES,
    where=_REPAIRED,
    claim="P[U > epsilon] <= 2*delta + 4*mu*beta",
    proof=[use(eq22), use(below, V="U", q="2*delta + 4*mu*beta")],
    **_DECLARED,
    note="It bounds the absolute gap, and keeps Lemmas 2 and 3.",
)

paper.alias(paper.repaired(paper.alias(paper.equation(13), theorem1)), repaired1)

remark = paper.lemma(
    "remark1",
    title="The inference of Remark 1",
    given=["1 <= K_1 < K_2", "G_1 <= epsilon[K_1]", "G_2 <= epsilon[K_2]"],
    ours=["M > 0", "c >= 1", "mu >= 1"],
    where={"epsilon[K]": "(33*c^2*K^2 + 1 + 2*sqrt(K*M))/sqrt(mu)"},
    claim="G_1 <= G_2",
    erratum=Erratum(
        "invalid step",
        "Remark 1 infers from a larger upper bound that the gap is larger",
        severity="local",
        fix="say only that the bound grows",
    ),
    note="`G_1` and `G_2` are any numbers within the bounds for two sizes of dictionary. This "
    "refutes the inference, and says nothing of how real dictionaries generalise.",
)
paper.repaired(remark, claim="epsilon[K_1] < epsilon[K_2]")

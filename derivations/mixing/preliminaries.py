"""Section 2: Lemmas 1 to 4, whose displays are (8) to (11), and the objective (12)."""

from lemmacheck import Erratum, calc, every, have, step, use

from . import paper
from .setting import BLOCK_SIZES, CODES, DICTIONARIES, LOSS, MIXING, whole

CODING = (
    'premise("{R} is the Rademacher average, on {m} independent points of the unit ball, of the '
    "squared distances to the images of a nonempty closed subset of the unit ball under operators "
    'with {K} columns of norm at most {c}")'
)


def _numbered_twice(number, display, repair=None, **parts):
    """A lemma, and the same under the number of its display."""
    lemma = paper.lemma(number, **parts)
    equation = paper.alias(paper.equation(display), lemma)
    if repair:
        repaired = paper.repaired(lemma, **repair)
        paper.alias(paper.repaired(equation), repaired)
    return lemma


_TWO_SAMPLES = [
    *("X is random matrix(d, b) sequence", MIXING),
    *("Xi is iid matrix(d, b) sequence", "same_law(Xi[1], X[1])"),
    *("A is set(matrix(d, b))", "forall j: X[j] in A", "forall j: Xi[j] in A"),
]
_OF_BLOCKS = [
    "f is function(function(number to matrix(d, b)))",
    "all(all(all(x(j) == y(j), j, 1, mu) implies f(x) == f(y), y, W), x, W)",
]

lemma1 = _numbered_twice(
    1,
    8,
    cited="Yu (1994)",
    given=[*_TWO_SAMPLES, *_OF_BLOCKS, "all(abs(f(x)) <= M, x, W)"],
    ours=[*whole("mu", "b"), "beta >= 0", "M >= 0"],
    where={
        "W": "maps(integers(), A)",
        "F": "f(fun(Xi[j], j, integers()))",
        "F_odd": "f(fun(X[2*j - 1], j, integers()))",
        "F_even": "f(fun(X[2*j], j, integers()))",
    },
    claim="abs(E[F_odd] - E[F]) <= M*(mu - 1)*beta",
    erratum=Erratum(
        "unstated hypothesis",
        "a function of both signs needs `2*M`",
        severity="local",
        fix="let it take values between 0 and `M`, as the indicators in its use do",
    ),
    repair={
        "given": [*_TWO_SAMPLES, _OF_BLOCKS[0], "all(0 <= f(x) <= M, x, W)", _OF_BLOCKS[1]],
        "claim": "finite(E[F]) and finite(E[F_odd]) and finite(E[F_even])"
        " and abs(E[F_odd] - E[F]) <= M*(mu - 1)*beta"
        " and abs(E[F_even] - E[F]) <= M*(mu - 1)*beta",
        "cited": use("classical.yu_coupling"),
    },
)

lemma2 = _numbered_twice(
    2,
    9,
    cited="Yu (1994)",
    given=[
        *_TWO_SAMPLES,
        *("T is set(label)", "nonempty(T)", "f is function(label, vector(d))"),
        "all(all(all(abs(f(t, column(B, i))) <= H, i, 1, b), B, A), t, T)",
        "epsilon > 0",
    ],
    ours=[*BLOCK_SIZES, "beta >= 0"],
    where={
        "g(t, B)": "sum(f(t, column(B, i)), i, 1, b)/b",
        "U": "sup(abs(E[g(t, X[1])]"
        " - sum(g(t, X[2*j - 1]) + g(t, X[2*j]), j, 1, mu)/(2*mu)), t, T)",
        "F": "sup(abs(E[g(t, Xi[1])] - sum(g(t, Xi[j]), j, 1, mu)/mu)/2, t, T)",
    },
    claim="P[U >= epsilon] <= 2*P[F >= epsilon/3 + 4*mu*beta]",
    erratum=Erratum("typo", "the term `4*mu*beta` belongs outside the probability"),
    repair={
        "claim": "P[U >= epsilon] <= 2*P[F >= epsilon/3] + 4*mu*beta",
        "cited": use("classical.yu_blocking"),
    },
)

lemma3 = _numbered_twice(
    3,
    10,
    title="McDiarmid's inequality",
    given=[
        *("A is set(point)", "X is independent point sequence", "forall j: X[j] in A"),
        *("f is function(function(number to point))", "c is sequence"),
        "all(all(all(all(j != i implies x(j) == y(j), j, 1, m)"
        " implies abs(f(x) - f(y)) <= c[i], i, 1, m), y, W), x, W)",
        "epsilon >= 0",
    ],
    ours=[*whole("m"), "sum(c[i]^2, i, 1, m) > 0"],
    where={
        "W": "maps(integers(), A)",
        "F": "f(fun(X[j], j, integers()))",
    },
    claim="finite(E[F]) and P[F - E[F] >= epsilon] <= exp(-2*epsilon^2/sum(c[i]^2, i, 1, m))",
    cited=use("classical.mcdiarmid", t="epsilon"),
)

lemma4 = _numbered_twice(
    4,
    11,
    given=[CODING, "c >= 1"],
    ours=whole("K", "m"),
    claim="R <= 6*c^2*K^2*sqrt(pi/m)",
    cited=use("classical.maurer_pontil_rademacher"),
)

eq12 = paper.equation(
    12,
    title="The objective is the mean of the losses",
    given=["r is sequence", "s is sequence", "gamma > 0", "all(s[i] >= 0, i, 1, n)"],
    ours=whole("n"),
    where={"L_n": "sum(r[i]^2, i, 1, n)/n + gamma*sum(s[i], i, 1, n)"},
    claim="L_n == sum(r[i]^2 + gamma*s[i], i, 1, n)/n",
    erratum=Erratum("typo", "the penalty lacks `1/n`, and the proof needs a sample mean"),
    note="Signal i has residual `r[i]` and a code of l1 norm `s[i]`. From here on each code is "
    "constrained alone, where the text constrains their sum.",
)
paper.repaired(eq12, where={"L_n": "(sum(r[i]^2, i, 1, n) + gamma*sum(s[i], i, 1, n))/n"})

loss_range = paper.part(
    eq12,
    "loss",
    title="The loss lies in [0, 1], and an optimal code is short",
    given=["x is vector", "v is vector", "norm(x) <= 1", "0 <= s <= M", "l <= norm(x)^2"],
    ours="gamma >= 0",
    where={"l": "norm(x - v)^2 + gamma*s"},
    claim="0 <= l <= 1 and s <= M/max(1, gamma*M)",
    proof=[
        calc("gamma*s", step("<= l"), step("<= norm(x)^2"), step("<= 1")),
        have("0 <= l <= 1"),
        have("s <= M/max(1, gamma*M)"),
    ],
    note="`v` is the reconstruction from an optimal code of l1 norm `s`, which does no worse than "
    "the code 0.",
)

one_loss = paper.part(
    eq12,
    "range",
    title="The least cost lies between 0 and that of the code 0",
    given=["D is matrix(d, K)", "s is vector(d)"],
    ours=CODES,
    where=LOSS,
    claim="finite(l(D, s)) and 0 <= l(D, s) <= norm(s)^2",
    proof=[
        have("0*ones(K) in Y"),
        every("a in Y", have("cost(D, s, a) >= 0")),
        have("finite(l(D, s)) and 0 <= l(D, s)"),
        calc(
            "l(D, s)",
            step(
                "<= cost(D, s, 0*ones(K))",
                by=use("dictionary.lemma18.lower", {"u(y)": "cost(D, s, y)"}, A="Y", b="0*ones(K)"),
            ),
            "== norm(s)^2",
        ),
    ],
)

losses = paper.part(
    eq12,
    "blocks",
    title="The losses in a block, and their mean, lie in [0, 1]",
    given=DICTIONARIES,
    ours=[*CODES, *whole("b")],
    where=LOSS,
    claim="all(all(all(finite(l(D, column(B, i))), i, 1, b), B, A), D, T)"
    " and all(all(all(abs(l(D, column(B, i))) <= 1, i, 1, b), B, A), D, T)"
    " and all(all(0 <= g(D, B) <= 1, B, A), D, T)",
    proof=every(
        "U in T",
        every(
            "V in A",
            every(
                "1 <= h <= b",
                use(one_loss, D="U", s="column(V, h)"),
                have(
                    "finite(l(U, column(V, h))) and abs(l(U, column(V, h))) <= 1"
                    " and 0 <= l(U, column(V, h)) <= 1",
                    only=[
                        "norm(column(V, h)) <= 1",
                        "0 <= l(U, column(V, h)) <= norm(column(V, h))^2",
                    ],
                ),
            ),
            have(
                "all(finite(l(U, column(V, i))), i, 1, b)"
                " and all(abs(l(U, column(V, i))) <= 1, i, 1, b) and 0 <= g(U, V) <= 1"
            ),
        ),
    ),
)

defined = paper.part(
    eq12,
    "defined",
    title="Every loss is defined",
    given=["T is set(matrix(d, K))", "z is matrix(d, b) sequence"],
    ours=[*CODES, *whole("mu", "b")],
    where=LOSS,
    claim="all(all(all(finite(l(D, column(z[j], i))), i, 1, b), j, 1, mu), D, T)",
    proof=every(
        "U in T",
        every("1 <= k <= mu", every("1 <= h <= b", use(one_loss, D="U", s="column(z[k], h)"))),
    ),
)

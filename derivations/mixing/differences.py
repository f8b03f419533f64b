"""Section 3.1, (15) to (17): what replacing one block does to the largest deviation.

Dictionary j has the centred sum `V[j]` before the change and `V_prime[j]` after it. No bound
depends on the number N of dictionaries. The block is the vector `X`, under the Frobenius norm; its
optimal reconstruction is `R[j]`, at the penalty `p[j]`.
"""

from lemmacheck import Constant, Erratum, Headline, calc, every, have, step, use

from . import paper
from .setting import DERIVED_ROOT, PRINTED_ROOT, SIZES, whole

_SQUARES = "max(norm(X)^2, norm(X_prime)^2)"
_BLOCKS = ["X is vector", "X_prime is vector"]

one_loss = paper.part(
    "eq15",
    "loss",
    title="The change in the loss of one dictionary",
    given=[*_BLOCKS, "R is vector", "l <= norm(X - R)^2 + p", "norm(R) <= Q"],
    claim=f"l - (norm(X_prime - R)^2 + p) <= 2*({_SQUARES} + norm(X - X_prime)*Q)",
    proof=calc(
        "l - (norm(X_prime - R)^2 + p)",
        step("<= norm(X - R)^2 - norm(X_prime - R)^2"),
        step("== norm(X)^2 - norm(X_prime)^2 - 2*dot(X - X_prime, R)"),
        step(
            "<= 2*(max(norm(X)^2, norm(X_prime)^2) + norm(X - X_prime)*Q)",
            only="-dot(X - X_prime, R) <= norm(X - X_prime)*Q",
        ),
    ),
    note="The code that is optimal for one block is feasible for the other.",
)

_SUMS = ["V is sequence", "V_prime is sequence", "l is sequence", "l_prime is sequence"]
_ONE_BLOCK = "all(V[j] - V_prime[j] == l[j] - l_prime[j], j, 1, N)"
_OPTIMAL = [
    "l[j] == norm(X - R[j])^2 + p[j]",
    "l[j] <= norm(X - R_prime[j])^2 + p_prime[j]",
    "l_prime[j] == norm(X_prime - R_prime[j])^2 + p_prime[j]",
    "l_prime[j] <= norm(X_prime - R[j])^2 + p[j]",
    "norm(R[j]) <= D_max*Y_1",
    "norm(R_prime[j]) <= D_max*Y_1",
]
_CODED = [
    *_SUMS,
    *_BLOCKS,
    *(f"{name} is vector sequence" for name in ("R", "R_prime")),
    *(f"{name} is sequence" for name in ("p", "p_prime")),
    _ONE_BLOCK,
    *(f"all({fact}, j, 1, N)" for fact in _OPTIMAL),
]
_LARGEST = {"T": "maxof(abs(V[j]), j, 1, N)", "T_prime": "maxof(abs(V_prime[j]), j, 1, N)"}
DEVIATIONS = {**_LARGEST, "F": "T/n", "F_prime": "T_prime/n"}
_COUNTS = [*whole("N"), "n > 0"]
_CHANGE = "max(norm(X)^2, norm(X_prime)^2) + norm(X - X_prime)*(D_max*Y_1)"

maxima = paper.part(
    "eq15",
    "maxima",
    title="The first two lines of (15)",
    given=["V is sequence", "V_prime is sequence", "all(abs(V[j] - V_prime[j]) <= c, j, 1, N)"],
    ours=_COUNTS,
    where=DEVIATIONS,
    claim="abs(F - F_prime) <= c/n",
    proof=calc(
        "abs(F - F_prime)",
        step(
            "<= (T - T_prime)/n",
            corrected="<= abs(T - T_prime)/n",
            only=_COUNTS,
            erratum=Erratum("typo", "the absolute value is missing"),
        ),
        step(
            "<= maxof(abs(V[j] - V_prime[j]), j, 1, N)/n",
            since=[
                "T <= T_prime + maxof(abs(V[j] - V_prime[j]), j, 1, N)",
                "T_prime <= T + maxof(abs(V[j] - V_prime[j]), j, 1, N)",
            ],
            only=_COUNTS,
        ),
        step("<= c/n", since="maxof(abs(V[j] - V_prime[j]), j, 1, N) <= c"),
    ),
)

eq15 = paper.equation(
    15,
    given=_CODED,
    ours=_COUNTS,
    where=DEVIATIONS,
    claim=f"abs(F - F_prime) <= 2*({_CHANGE})/n",
    proof=[
        every(
            "1 <= j <= N",
            use(one_loss, l="l[j]", R="R_prime[j]", p="p_prime[j]", Q="D_max*Y_1"),
            use(
                one_loss,
                X="X_prime",
                X_prime="X",
                l="l_prime[j]",
                R="R[j]",
                p="p[j]",
                Q="D_max*Y_1",
            ),
            have(f"abs(V[j] - V_prime[j]) <= 2*({_CHANGE})"),
        ),
        use(maxima, c="2*(max(norm(X)^2, norm(X_prime)^2) + norm(X - X_prime)*(D_max*Y_1))"),
    ],
    note="`D_max` bounds the norms of the atoms, and `Y_1` the l1 norm of the block's code.",
)

frobenius = paper.part(
    "eq16",
    "columns",
    title="The Frobenius norm of columns in the unit ball",
    given=["x is vector sequence", "all(norm(x[i]) <= 1, i, 1, b)"],
    ours=whole("b"),
    claim="sum(norm(x[i])^2, i, 1, b) <= b",
)

_OF_SIGNALS = [
    "norm(X)^2 == sum(norm(x[i])^2, i, 1, b)",
    "norm(X_prime)^2 == sum(norm(x_prime[i])^2, i, 1, b)",
]
_TOP_ATOM = "D_max == maxof(norm(d[i]), i, 1, K)"
_NORMED = [
    *(f"{name} is vector sequence" for name in ("x", "x_prime", "d")),
    *(
        f"all(norm({name}[i]) <= 1, i, 1, {count})"
        for name, count in [("x", "b"), ("x_prime", "b"), ("d", "K")]
    ),
    *_OF_SIGNALS,
    _TOP_ATOM,
    "0 <= Y_1 <= M",
]
_SHORT = ["norm(X)^2 <= b", "norm(X_prime)^2 <= b", "b >= 1"]
_BOUNDS = [
    "max(norm(X)^2, norm(X_prime)^2) <= b",
    "norm(X - X_prime) <= 2*b",
    "0 <= D_max <= sqrt(K)",
    "Y_1 <= M",
]


eq16 = paper.equation(
    16,
    given=[*_BLOCKS, *_NORMED],
    ours=whole("b", "K"),
    where={"D_F": "sqrt(sum(norm(d[i])^2, i, 1, K))"},
    claim=" and ".join(_BOUNDS),
    proof=[
        use(frobenius, x="x"),
        have("norm(X)^2 <= b"),
        use(frobenius, x="x_prime"),
        have("norm(X_prime)^2 <= b"),
        have(
            "max(norm(X)^2, norm(X_prime)^2)*norm(X)^2 <= b",
            corrected=_BOUNDS[0],
            only=_SHORT,
            erratum=Erratum("typo", "the last factor is stray"),
        ),
        calc(
            "norm(X - X_prime)",
            step(
                "<= 2*norm(X)",
                corrected="<= 2*max(norm(X), norm(X_prime))",
                only=[],
                erratum=Erratum("typo", "`X` must be the larger of the two blocks"),
            ),
            step("<= 2*b"),
        ),
        use(frobenius, x="d", b="K"),
        have("0 <= D_max", only=[_TOP_ATOM, *whole("K")]),
        calc(
            "D_max",
            step(
                "<= D_F",
                proof=[
                    every(
                        "1 <= j <= K",
                        have("norm(d[j])^2 <= sum(norm(d[i])^2, i, 1, K)"),
                        have("norm(d[j]) <= D_F"),
                    )
                ],
                only=[_TOP_ATOM, *whole("K")],
            ),
            step("<= sqrt(K)"),
        ),
    ],
    note="`D_max` is read as the largest norm of an atom.",
)
paper.reading(
    eq16,
    "row_sum",
    ours=[],
    title="The third line for two atoms in one dimension, if the norm is the largest row sum",
    given=["abs(d_1) <= 1", "abs(d_2) <= 1"],
    claim="abs(d_1) + abs(d_2) <= sqrt(d_1^2 + d_2^2)",
    ruled_out="the norm is not defined in the text, and cannot be this one",
)
paper.reading(
    eq16,
    "whole_sample",
    ours=[],
    title="The second line, if X is the whole sample",
    given=[*whole("mu", "b"), "n == 2*mu*b"],
    claim="2*sqrt(n) <= 2*b",
    ruled_out="`X` must mean one block",
)

_RANGES = [f"all(0 <= {loss}[j] <= b, j, 1, N)" for loss in ("l", "l_prime")]
_PROOF = [
    have("n > 0"),
    use(eq16),
    calc(
        "abs(F - F_prime)",
        step("<= 2*(max(norm(X)^2, norm(X_prime)^2) + norm(X - X_prime)*(D_max*Y_1))/n", by=eq15),
        step("<= 2*(b + 2*b*(sqrt(K)*M))/n"),
        step("<= Delta", only=SIZES, label="combined"),
    ),
]
eq17 = paper.equation(
    17,
    given=[*_CODED, *_NORMED, *_RANGES],
    ours=[*SIZES, *whole("N")],
    where={**DEVIATIONS, **PRINTED_ROOT, "Delta": "2*b/n*W"},
    claim="abs(F - F_prime) <= Delta",
    proof=_PROOF,
    erratum=Erratum(
        "typo",
        "(15) and (16) give `sqrt(K)*M`; the root over both letters may be a fault of the OCR",
        fix="(15) and (16) give `sqrt(K)*M` for `sqrt(K*M)`; `b/n` is enough",
    ),
    constants=Constant("Delta", step="combined", note="the bounded difference"),
    headline=Headline(margin="combined"),
)
paper.variant(eq17, "derived", where=DERIVED_ROOT, proof=_PROOF, note="What (15) and (16) give.")

ONE_BLOCK_REPLACED = [*_SUMS, _ONE_BLOCK, *_RANGES]

sharp17 = paper.sharp(
    eq17,
    given=ONE_BLOCK_REPLACED,
    ours=_COUNTS,
    claim="abs(F - F_prime) <= b/n",
    proof=[have("all(abs(V[j] - V_prime[j]) <= b, j, 1, N)"), use(maxima, c="b")],
    note="Each of the `b` losses of a block lies in [0, 1].",
)

repaired17 = paper.repaired(
    eq17,
    given=ONE_BLOCK_REPLACED,
    proof=[
        have("n > 0"),
        calc(
            "abs(F - F_prime)",
            step("<= b/n", by=sharp17),
            step("<= Delta", only=SIZES, label="true"),
        ),
    ],
    constants=Constant("Delta", step="true", note="the true bounded difference"),
    note="The printed bound is true all the same.",
)
paper.alias(paper.repaired(paper.alias(paper.variant(eq17, "wide_root"), eq17)), repaired17)

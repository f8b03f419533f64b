"""The Babel function of a matrix (Definition 2), and Proposition 25.

`L` is a set of at most `r` atoms other than atom `i`. `overlap` sums their inner products with it.
"""

from lemmacheck import Erratum, calc, cases, every, have, step, suppose, use

from . import paper
from .errors import SHAPE
from .setting import whole

BABEL = {
    "others(r, i)": "those(sum(ind(j in L), j, 1, p) <= r and not i in L, L, subsets(range(1, p)))",
    "overlap(M, i, L)": "sum(ind(j in L)*abs(dot(column(M, i), column(M, j))), j, 1, p)",
    "row(r, M, i)": "sup(overlap(M, i, L), L, others(r, i))",
    "mu(r, M)": "maxof(row(r, M, i), i, 1, p)",
}

one_term = paper.part(
    "babel",
    "term",
    title="One term of a sum",
    given=["c is sequence", "l in Z", "1 <= l <= p", "p in Z"],
    claim="sum(ind(j == l)*c[j], j, 1, p) == c[l]",
    proof=[
        have("sum(ind(j == l)*c[j], j, 1, l - 1) == 0"),
        have("sum(ind(j == l)*c[j], j, l + 1, p) == 0"),
        have("sum(ind(j == l)*c[j], j, 1, l) == c[l]"),
    ],
)

_least_bound = paper.part(
    "babel",
    "least",
    title="A supremum is the least upper bound",
    given=[
        "T is set(label)",
        "u is function(label)",
        "r is label",
        "r in T",
        "all(u(t) <= c, t, T)",
    ],
    claim="finite(sup(u(t), t, T)) and sup(u(t), t, T) <= c",
)
_upper_bound = paper.part(
    "babel",
    "upper",
    title="A supremum is an upper bound",
    given=[
        "T is set(label)",
        "u is function(label)",
        "r is label",
        "r in T",
        "sup(u(t), t, T) <= c",
    ],
    claim="u(r) <= c",
)
_largest = paper.part(
    "babel",
    "largest",
    title="A maximum is an upper bound",
    given=["c is sequence", "l in Z", "1 <= l <= p", "maxof(c[i], i, 1, p) <= delta"],
    claim="c[l] <= delta",
)
paper.part(
    "babel",
    "bound",
    title="A maximum is the least upper bound",
    given=["c is sequence", "all(c[i] <= a, i, 1, p)", "p >= 1"],
    claim="maxof(c[i], i, 1, p) <= a",
)
_OVERLAPS = {"u(L)": "overlap(D, l, L)", "T": "others(k, l)"}

row_bound = paper.part(
    "babel",
    "row",
    title="A bound on each overlap of an atom",
    given=["D is matrix(n, p)", "l in Z", "k >= 0", "all(overlap(D, l, L) <= c, L, others(k, l))"],
    ours=SHAPE,
    where=BABEL,
    claim="finite(row(k, D, l)) and row(k, D, l) <= c",
    proof=[
        have("those(false, j, range(1, p)) in others(k, l)"),
        use(_least_bound, _OVERLAPS, r="those(false, j, range(1, p))"),
    ],
)

defined = paper.part(
    "babel",
    "defined",
    title="The Babel function is finite",
    given=["D is matrix(n, p)", "k >= 0"],
    ours=SHAPE,
    where={**BABEL, "total(i)": "sum(abs(dot(column(D, i), column(D, j))), j, 1, p)"},
    claim="all(finite(row(k, D, i)), i, 1, p)",
    proof=every(
        "1 <= l <= p",
        every("W in others(k, l)", have("overlap(D, l, W) <= total(l)")),
        use(row_bound, c="total(l)"),
    ),
)

at_most = paper.part(
    "babel",
    "at_most",
    title="Each overlap is at most the Babel function",
    given=[
        *("D is matrix(n, p)", "W is set", "l in Z", "1 <= l <= p"),
        *("W in others(k, l)", "mu(k, D) <= delta"),
    ],
    ours=SHAPE,
    where=BABEL,
    claim="overlap(D, l, W) <= delta",
    proof=[use(_largest, {"c[i]": "row(k, D, i)"}), use(_upper_bound, _OVERLAPS, r="W", c="delta")],
)

_frame = paper.part(
    "proposition25",
    "frame",
    title="A few of the inner products of an atom",
    given=[
        *("c is sequence", "W is set", "l in Z", "1 <= l <= p", "not l in W", "c[l] == 1"),
        *("sum(c[j]^2, j, 1, p) <= 1 + 1/k", "sum(ind(j in W), j, 1, p) <= k - 1"),
    ],
    ours=whole("p", "k"),
    claim="sum(ind(j in W)*abs(c[j]), j, 1, p) <= 1 - 1/(2*k)",
    proof=[
        use(one_term, {"c[j]": 1}),
        every(
            "1 <= i <= p",
            have(
                "ind(i in W)*abs(c[i]) <= ind(i in W)/(2*k) + k/2*(c[i]^2 - ind(i == l)*1)",
                proof=cases(
                    suppose("i == l", have("c[i] == 1"), have("not i in W")),
                    suppose("i != l", have("abs(c[i]) <= 1/(2*k) + k/2*c[i]^2")),
                ),
            ),
        ),
        calc(
            "sum(ind(j in W)*abs(c[j]), j, 1, p)",
            "<= sum(ind(j in W), j, 1, p)/(2*k)"
            " + k/2*(sum(c[j]^2, j, 1, p) - sum(ind(j == l)*1, j, 1, p))",
            "<= 1 - 1/(2*k)",
        ),
    ],
)

_UNIT = ["D is matrix(n, p)", "all(norm(column(D, i)) == 1, i, 1, p)", "B < 1 + 1/k"]
_SPHERE = {"S": "those(norm(v) == 1, v, space(n))"}

proposition25 = paper.proposition(
    "25",
    given=[*_UNIT, "all(sum(dot(v, column(D, j))^2, j, 1, n) <= B, v, S)"],
    ours=whole("n", "p", "k"),
    where={**BABEL, **_SPHERE},
    claim="mu(k - 1, D) < 1",
    erratum=Erratum("typo", "the sum must run to `p`, not to `n`"),
)
paper.counterexample(
    proposition25,
    {"n": 1, "p": 2, "k": 2, "B": 1, "D": "outer(basis(1, 1), ones(2))"},
    proof=[
        use("example.line"),
        every(
            "1 <= l <= 2",
            have("entry(ones(2), l) == 1"),
            have("column(D, l) == basis(1, 1)"),
            have("norm(column(D, l)) == 1"),
        ),
        every(
            "u in S",
            have("dot(u, column(D, 1))^2 <= 1"),
            have("sum(dot(u, column(D, j))^2, j, 1, 1) <= 1"),
        ),
        use(defined, k="k - 1"),
        have("set(2) in others(k - 1, 1)"),
        use(at_most, W="set(2)", l=1, k="k - 1", delta="mu(k - 1, D)"),
        have("entry(ones(2), 1) == 1 and entry(ones(2), 2) == 1"),
        have("overlap(D, 1, set(2)) == 1"),
    ],
    note="The one unit vector of the line, twice.",
)
paper.repaired(
    proposition25,
    given=[*_UNIT, "all(sum(dot(v, column(D, j))^2, j, 1, p) <= B, v, S)"],
    proof=[
        every(
            "1 <= l <= p",
            have("column(D, l) in S"),
            have("sum(dot(column(D, l), column(D, j))^2, j, 1, p) <= B"),
            have("sum(dot(column(D, l), column(D, j))^2, j, 1, p) <= 1 + 1/k"),
            have("dot(column(D, l), column(D, l)) == 1"),
            every(
                "W in others(k - 1, l)",
                have("not l in W and sum(ind(j in W), j, 1, p) <= k - 1"),
                use(_frame, {"c[j]": "dot(column(D, l), column(D, j))"}),
            ),
            use(row_bound, k="k - 1", c="1 - 1/(2*k)"),
        ),
        calc("mu(k - 1, D)", "<= 1 - 1/(2*k)", step("< 1")),
    ],
)

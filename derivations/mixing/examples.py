"""What the counterexamples share: signals that are 0 or 1 with equal chance, and the atom 0."""

from lemmacheck import every, have, use

from . import paper
from .preliminaries import one_loss
from .setting import LOSS

ZERO_ATOM = {"D_0": "0*outer(basis(1, 1), basis(1, 1))"}
FAIR_SIGNALS = "(1 - sigma[j])/2*outer(basis(1, 1), basis(1, 1))"
ONE_BY_ONE = {
    **dict.fromkeys(["d", "b", "K", "M", "gamma"], 1),
    "T": "set(0*outer(basis(1, 1), basis(1, 1)))",
}

_zero = paper.part(
    "example",
    "zero",
    title="The loss of the atom 0",
    given=["s is vector(d)", "C is matrix(d, K)", "K in Z", "K >= 1", "M > 0", "gamma >= 0"],
    where=LOSS,
    claim="finite(l(0*C, s)) and l(0*C, s) == norm(s)^2",
    proof=[
        use(one_loss, D="0*C"),
        every("a in Y", have("norm(s)^2 <= cost(0*C, s, a)")),
        use("dictionary.lemma18.greatest", {"u(y)": "cost(0*C, s, y)"}, A="Y", c="norm(s)^2"),
    ],
)

_length = paper.part(
    "example",
    "length",
    title="The length of a signal",
    given=[
        "u is random vector",
        "v is vector",
        "s is random",
        "rademacher(s)",
        "norm(v) == 1",
        "u == (1 - s)/2*v",
    ],
    claim="norm(u) == (1 - s)/2",
)
_square = paper.part(
    "example",
    "square",
    title="0 and 1 are their own squares",
    given=[
        "s is random",
        "a is random",
        "c is random",
        "rademacher(s)",
        "a == (1 - s)/2",
        "c == a^2",
    ],
    claim="a <= 1 and c == (1 - s)/2",
)
_constant = paper.part(
    "example",
    "constant",
    title="The mean of one term",
    given=["v is sequence", "all(v[i] == c, i, 1, 1)"],
    claim="sum(v[i], i, 1, 1)/1 == c",
)
_half = paper.part(
    "example",
    "half",
    title="The mean of a fair coin",
    given=["V is random", "s is random", "rademacher(s)", "V == (1 - s)/2"],
    claim="finite(E[V]) and E[V] == 1/2",
)
single = paper.part(
    "example",
    "single",
    title="The supremum over one dictionary",
    given=["u is function(label)", "r is label"],
    claim="finite(sup(u(t), t, set(r))) and sup(u(t), t, set(r)) == u(r)",
)

coin_loss = paper.part(
    "example",
    "coins",
    title="Signals that are 0 or 1 with equal chance",
    given=["sigma is iid sequence", "forall i: rademacher(sigma[i])"],
    where={
        **LOSS,
        **ZERO_ATOM,
        **dict.fromkeys(["d", "b", "K", "M", "gamma"], 1),
        "X[j]": FAIR_SIGNALS,
    },
    claim="nonempty(set(D_0)) and all(all(norm(column(D, k)) <= 1, k, 1, K), D, set(D_0))"
    " and (forall j: X[j] in A) and (forall j: g(D_0, X[j]) == (1 - sigma[j])/2)"
    " and finite(E[g(D_0, X[1])]) and E[g(D_0, X[1])] == 1/2",
    proof=[
        have("nonempty(set(D_0)) and all(all(norm(column(D, k)) <= 1, k, 1, K), D, set(D_0))"),
        use("dictionary.example.line"),
        every(
            "h",
            every(
                "1 <= t <= b",
                have("t == 1"),
                have("entry(basis(1, 1), t) == 1"),
                have(
                    "column(X[h], t) == (1 - sigma[h])/2*basis(1, 1)",
                    only="entry(basis(1, 1), t) == 1",
                ),
                use(_length, u="column(X[h], t)", v="basis(1, 1)", s="sigma[h]"),
                use(_zero, s="column(X[h], t)", C="outer(basis(1, 1), basis(1, 1))"),
                have(
                    "norm(column(X[h], t)) <= 1 and l(D_0, column(X[h], t)) == (1 - sigma[h])/2",
                    by=use(
                        _square,
                        s="sigma[h]",
                        a="norm(column(X[h], t))",
                        c="l(D_0, column(X[h], t))",
                    ),
                ),
            ),
            have("X[h] in A"),
            use(_constant, {"v[i]": "l(D_0, column(X[h], i))"}, c="(1 - sigma[h])/2"),
            have("X[h] in A and g(D_0, X[h]) == (1 - sigma[h])/2"),
        ),
        use(_half, V="g(D_0, X[1])", s="sigma[1]"),
    ],
)

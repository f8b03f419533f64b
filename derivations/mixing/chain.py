"""The counterexamples to Lemmas 1 and 2: the chain on -1 and 1 that stays with probability 7/8."""

from lemmacheck import every, have, suppose, use

from . import paper
from .examples import single
from .preliminaries import lemma1, lemma2

_STATES = {"v[k]": "2*k - 3", "p[k]": "1/2", "Q[k, l]": "1/8 + 3/4*ind(k == l)"}
_SIGNS = {"A": "those(entry(B, 1, 1)^2 == 1, B, space(1, 1))"}
_SAMPLE = {"d": 1, "b": 1, "beta": "3/8", "X[j]": "C[j]", "Xi[j]": "V[j]", **_SIGNS}

_numbers = paper.part(
    "example",
    "chain",
    title="The moments of the chain",
    where={**_STATES, "w[k]": "sum(Q[k, l]*v[l], l, 1, 2)"},
    claim="all(sum(Q[k, l], l, 1, 2) == 1, k, 1, 2)"
    " and all(sum(p[k]*Q[k, l], k, 1, 2) == p[l], l, 1, 2)"
    " and 3/8 == sum(p[k]*sum(abs(Q[k, l] - p[l]), l, 1, 2), k, 1, 2)/2"
    " and sum(p[k]*v[k], k, 1, 2) == 0 and sum(p[k]*v[k]*w[k], k, 1, 2) == 3/4"
    " and sum(p[k]*v[k]*sum(Q[k, h]*w[h], h, 1, 2), k, 1, 2) == 9/16",
    proof=[
        every("1 <= i <= 2", have("sum(Q[i, l], l, 1, 2) == 1")),
        every("1 <= i <= 2", have("sum(p[k]*Q[k, i], k, 1, 2) == p[i]")),
        every("1 <= i <= 2", have("sum(abs(Q[i, l] - p[l]), l, 1, 2) == 3/4")),
        have("3/8 == sum(p[k]*sum(abs(Q[k, l] - p[l]), l, 1, 2), k, 1, 2)/2"),
        have("sum(p[k]*v[k], k, 1, 2) == 0"),
        every("1 <= i <= 2", have("w[i] == 3/4*v[i]")),
        have("sum(p[k]*v[k]*w[k], k, 1, 2) == 3/4", only="all(w[k] == 3/4*v[k], k, 1, 2)"),
        every(
            "1 <= i <= 2",
            have("sum(Q[i, h]*w[h], h, 1, 2) == 9/16*v[i]", only="all(w[k] == 3/4*v[k], k, 1, 2)"),
        ),
        have(
            "sum(p[k]*v[k]*sum(Q[k, h]*w[h], h, 1, 2), k, 1, 2) == 9/16",
            only="all(sum(Q[k, h]*w[h], h, 1, 2) == 9/16*v[k], k, 1, 2)",
        ),
    ],
)

_sign = paper.part(
    "example",
    "sign",
    title="Each state is a sign",
    given="exists(z == 2*k - 3, k, 1, 2)",
    claim="z^2 == 1",
)

_BOTH_SAMPLES = [
    use(_numbers),
    use("classical.markov_chain", _STATES, K=2, X="C"),
    every("h", use(_sign, z="entry(C[h], 1, 1)"), have("C[h] in A")),
    use("classical.copies", Y="C[1]", X="V"),
]

_apart = paper.part(
    "example",
    "apart",
    title="Independent copies of a centred sign are uncorrelated",
    given=[
        *(
            "V is iid point sequence",
            "Y is random point",
            "same_law(V[1], Y)",
            "u is function(point)",
        ),
        *("E[u(Y)] == 0", "u(V[1])^2 == 1", "u(V[2])^2 == 1"),
    ],
    claim="finite(E[u(V[1])*u(V[2])]) and E[u(V[1])*u(V[2])] == 0",
    proof=[
        have("abs(u(V[1])) <= 1 and abs(u(V[2])) <= 1"),
        have("finite(E[u(V[1])]) and finite(E[u(V[2])])"),
        have("E[u(V[1])] == 0"),
    ],
)

paper.counterexample(
    lemma1,
    {**_SAMPLE, "mu": 2, "M": 1, "f(x)": "entry(x(1), 1, 1)*entry(x(2), 1, 1)"},
    proof=[
        *_BOTH_SAMPLES,
        every(
            "u in W",
            have("entry(u(1), 1, 1)^2 == 1 and entry(u(2), 1, 1)^2 == 1"),
            have("abs(f(u)) <= M"),
        ),
        every(
            "u in W",
            every(
                "w in W",
                suppose(
                    "all(u(j) == w(j), j, 1, mu)",
                    have("u(1) == w(1) and u(2) == w(2)"),
                    have("f(u) == f(w)"),
                ),
            ),
        ),
        have(
            "entry(V[1], 1, 1)^2 == 1 and entry(V[2], 1, 1)^2 == 1", only=["V[1] in A", "V[2] in A"]
        ),
        use(_apart, {"u(B)": "entry(B, 1, 1)"}, Y="C[1]"),
        have("E[F_odd] == 9/16"),
        have("abs(E[F_odd] - E[F]) > M*(mu - 1)*beta"),
    ],
    note="The function is the product of the two odd blocks. Its mean is 9/16 on the chain, and 0 "
    "on independent blocks.",
)

_agree = paper.part(
    "example",
    "agree",
    title="Two correlated signs often agree",
    given=[
        *("Y is random", "W is random", "U is random", "Y^2 == 1", "W^2 == 1"),
        *("E[Y*W] == 3/4", "a == 0", "U == abs(a - (Y + W)/2)"),
    ],
    claim="P[U >= 1] == 7/8",
    proof=[
        have("ind(U >= 1) == (1 + Y*W)/2"),
        have("P[U >= 1] == (1 + E[Y*W])/2"),
    ],
)
_never = paper.part(
    "example",
    "never",
    title="One sign never deviates far",
    given=["Y is random", "F is random", "Y^2 == 1", "a == E[Y]", "2*F == abs(a - Y)", "c > 1"],
    claim="P[F >= c] == 0",
    proof=[have("-1 <= Y <= 1"), have("-1 <= a <= 1"), have("F < c")],
)

paper.counterexample(
    lemma2,
    {**_SAMPLE, "mu": 1, "n": 2, "H": 1, "epsilon": 1, "T": "set(0)", "f(t, s)": "entry(s, 1)"},
    proof=[
        *_BOTH_SAMPLES,
        every("h", have("g(0, C[h]) == entry(C[h], 1, 1)")),
        every("h", have("g(0, V[h]) == entry(V[h], 1, 1)")),
        have("entry(V[1], 1, 1)^2 == 1"),
        have(
            "entry(C[1], 1, 1)^2 == 1 and entry(C[2], 1, 1)^2 == 1", only=["C[1] in A", "C[2] in A"]
        ),
        have(
            "finite(E[g(0, C[1])]) and E[g(0, C[1])] == 0",
            only=[
                "E[entry(C[1], 1, 1)] == sum(1/2*(2*k - 3), k, 1, 2)",
                "g(0, C[1]) == entry(C[1], 1, 1)",
            ],
        ),
        have(
            "g(0, V[1])^2 == 1",
            only=["entry(V[1], 1, 1)^2 == 1", "g(0, V[1]) == entry(V[1], 1, 1)"],
        ),
        have("finite(E[g(0, V[1])])", since="abs(g(0, V[1])) <= 1"),
        use(
            single,
            {"u(t)": "abs(E[g(t, X[1])] - sum(g(t, X[2*j - 1]) + g(t, X[2*j]), j, 1, mu)/(2*mu))"},
            r=0,
        ),
        use(_agree, Y="entry(C[1], 1, 1)", W="entry(C[2], 1, 1)", a="E[g(0, C[1])]"),
        use(single, {"u(t)": "abs(E[g(t, Xi[1])] - sum(g(t, Xi[j]), j, 1, mu)/mu)/2"}, r=0),
        use(_never, Y="g(0, V[1])", a="E[g(0, V[1])]", c="epsilon/3 + 4*mu*beta"),
        have("nonempty(T)"),
        every(
            "u in A",
            every(
                "1 <= h <= b",
                have("h == 1"),
                have("entry(column(u, h), 1) == entry(u, 1, 1)"),
                have("abs(entry(column(u, h), 1)) <= 1"),
            ),
        ),
        have(
            "all(all(all(abs(f(t, column(B, i))) <= H, i, 1, b), B, A), t, T)",
            only="all(all(abs(entry(column(B, i), 1)) <= 1, i, 1, b), B, A)",
        ),
        have("P[U >= epsilon] > 2*P[F >= epsilon/3 + 4*mu*beta]"),
    ],
    note="The class holds only the identity. Two signals agree with probability 7/8, and the right "
    "side is 0.",
)

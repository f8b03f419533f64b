"""How far the losses move between two dictionaries, in terms of atoms and Gram matrices."""

from lemmacheck import calc, cases, every, have, step, suppose, use

from . import paper
from .preliminaries import loss_range, one_loss
from .setting import AVERAGE, CODES, LOSS, whole

_CODE = [
    *("y is sequence", "w is sequence", "H is sequence"),
    "sum(abs(y[k]), k, 1, K) <= M_prime",
    "all(abs(w[k]) <= u, k, 1, K)",
    "all(all(abs(H[k, l]) <= v, l, 1, K), k, 1, K)",
    "u >= 0 and v >= 0",
]

hoelder = paper.part(
    "theorem1",
    "hoelder",
    title="A sum weighted by a code",
    given=[
        *("y is sequence", "w is sequence", "sum(abs(y[k]), k, 1, K) <= M"),
        *("all(abs(w[k]) <= u, k, 1, K)", "u >= 0"),
    ],
    ours=whole("K"),
    claim="abs(sum(y[k]*w[k], k, 1, K)) <= M*u",
    proof=calc(
        "abs(sum(y[k]*w[k], k, 1, K))",
        step("<= u*sum(abs(y[k]), k, 1, K)"),
        step("<= M*u"),
    ),
)

_LINEAR = "sum(y[k]*w[k], k, 1, K)"
_QUADRATIC = "sum(y[k]*sum(y[l]*H[k, l], l, 1, K), k, 1, K)"

increment = paper.part(
    "theorem1",
    "increment",
    title="The change in the loss between two dictionaries",
    given=_CODE,
    ours=whole("K"),
    claim=f"({_QUADRATIC} - 2*{_LINEAR})^2 <= 8*M_prime^2*u^2 + 2*M_prime^4*v^2",
    proof=[
        have("M_prime*v >= 0", since="M_prime >= 0", only=[_CODE[3], _CODE[6], *whole("K")]),
        use(hoelder, M="M_prime"),
        every("1 <= j <= K", use(hoelder, {"w[k]": "H[j, k]"}, M="M_prime", u="v")),
        use(hoelder, {"w[k]": "sum(y[l]*H[k, l], l, 1, K)"}, M="M_prime", u="M_prime*v"),
        calc(
            "(sum(y[k]*sum(y[l]*H[k, l], l, 1, K), k, 1, K) - 2*sum(y[k]*w[k], k, 1, K))^2",
            step(
                "<= (2*M_prime*u + M_prime^2*v)^2",
                only=[
                    "abs(sum(y[k]*w[k], k, 1, K)) <= M_prime*u",
                    "abs(sum(y[k]*sum(y[l]*H[k, l], l, 1, K), k, 1, K)) <= M_prime*(M_prime*v)",
                ],
            ),
            step("<= 8*M_prime^2*u^2 + 2*M_prime^4*v^2"),
        ),
    ],
    note="For the code `y`, where `w[k]` is the change in the inner product of atom k with the "
    "signal, and `H[k, l]` that in the Gram matrix. The penalty does not change.",
)

LETTERS = {
    **LOSS,
    **AVERAGE,
    "inner(D, s, k)": "dot(s, column(D, k))",
    "gram(D, k, h)": "dot(column(D, k), column(D, h))",
    "u_2(D, C, s)": "sum((inner(D, s, k) - inner(C, s, k))^2, k, 1, K)",
    "v_2(D, C)": "sum(sum((gram(D, k, h) - gram(C, k, h))^2, h, 1, K), k, 1, K)",
}
_TWO = ["D is matrix(d, K)", "C is matrix(d, K)", "s is vector(d)", "norm(s) <= 1"]

_one_term = paper.part(
    "theorem1",
    "term",
    title="A term is at most the sum",
    given=["v is sequence", "all(v[k] >= 0, k, 1, K)", "j in Z", "1 <= j <= K"],
    claim="v[j] <= sum(v[k], k, 1, K)",
)
_roots = paper.part(
    "theorem1",
    "entries",
    title="Each entry is at most the root of the sum of squares",
    given=["w is sequence", "H is sequence"],
    ours=whole("K"),
    where={"a": "sum(w[k]^2, k, 1, K)", "c": "sum(sum(H[k, h]^2, h, 1, K), k, 1, K)"},
    claim="a >= 0 and c >= 0 and all(abs(w[k]) <= sqrt(a), k, 1, K)"
    " and all(all(abs(H[k, h]) <= sqrt(c), h, 1, K), k, 1, K)",
    proof=[
        have("a >= 0 and c >= 0"),
        every("1 <= j <= K", have("sum(H[j, h]^2, h, 1, K) >= 0")),
        every("1 <= j <= K", have("w[j]^2 <= a"), have("abs(w[j]) <= sqrt(a)")),
        every(
            "1 <= j <= K",
            every(
                "1 <= i <= K",
                calc(
                    "H[j, i]^2",
                    "<= sum(H[j, h]^2, h, 1, K)",
                    step("<= c", by=use(_one_term, {"v[k]": "sum(H[k, h]^2, h, 1, K)"})),
                ),
                have("abs(H[j, i]) <= sqrt(c)"),
            ),
        ),
    ],
)

_forms = paper.part(
    "theorem1",
    "forms",
    title="The change in a quadratic cost",
    given=[
        *("y is sequence", "p is sequence", "q is sequence", "G is sequence", "H is sequence"),
        "sum(abs(y[k]), k, 1, K) <= M",
        "r >= 0",
        "8*M^2*a + 2*M^4*c <= r^2",
    ],
    ours=whole("K"),
    where={
        "a": "sum((p[k] - q[k])^2, k, 1, K)",
        "c": "sum(sum((G[k, h] - H[k, h])^2, h, 1, K), k, 1, K)",
        "Q_G": "sum(y[k]*sum(y[h]*G[k, h], h, 1, K), k, 1, K)",
        "Q_H": "sum(y[k]*sum(y[h]*H[k, h], h, 1, K), k, 1, K)",
        "Q": "sum(y[k]*sum(y[h]*(G[k, h] - H[k, h]), h, 1, K), k, 1, K)",
        "R_p": "sum(y[k]*p[k], k, 1, K)",
        "R_q": "sum(y[k]*q[k], k, 1, K)",
        "R_d": "sum(y[k]*(p[k] - q[k]), k, 1, K)",
    },
    claim="abs((Q_G - 2*R_p) - (Q_H - 2*R_q)) <= r",
    proof=[
        use(_roots, {"w[k]": "p[k] - q[k]", "H[k, h]": "G[k, h] - H[k, h]"}),
        use(
            increment,
            {"w[k]": "p[k] - q[k]", "H[k, h]": "G[k, h] - H[k, h]"},
            u="sqrt(a)",
            v="sqrt(c)",
            M_prime="M",
        ),
        have("(Q - 2*R_d)^2 <= r^2"),
        have("R_d == R_p - R_q"),
        every(
            "1 <= j <= K",
            have(
                "sum(y[h]*(G[j, h] - H[j, h]), h, 1, K)"
                " == sum(y[h]*G[j, h], h, 1, K) - sum(y[h]*H[j, h], h, 1, K)"
            ),
        ),
        have("Q == Q_G - Q_H"),
    ],
)

_one_code = paper.part(
    "theorem1",
    "code",
    title="The change in the cost of one code",
    given=[
        *_TWO,
        *("a is vector(K)", "norm1(a) <= M_1", "r >= 0"),
        "8*M_1^2*u_2(D, C, s) + 2*M_1^4*v_2(D, C) <= r^2",
    ],
    ours=whole("K"),
    where=LETTERS,
    claim="abs(norm(s - D @ a)^2 - norm(s - C @ a)^2) <= r",
    proof=[
        have("sum(abs(entry(a, k)), k, 1, K) <= M_1"),
        use("dictionary.proposition26.matrix", n="d", p="K", x="s"),
        use("dictionary.proposition26.matrix", D="C", n="d", p="K", x="s"),
        use(
            _forms,
            {
                "y[k]": "entry(a, k)",
                "p[k]": "inner(D, s, k)",
                "q[k]": "inner(C, s, k)",
                "G[k, h]": "gram(D, k, h)",
                "H[k, h]": "gram(C, k, h)",
            },
            M="M_1",
        ),
    ],
)

_SPREAD = {**LETTERS, "r_2": "8*M_prime^2*u_2(D, C, s) + 2*M_prime^4*v_2(D, C)"}

_one_side = paper.part(
    "theorem1",
    "side",
    title="The loss of one dictionary, from that of another",
    given=[*_TWO, "r >= 0", "r_2 <= r^2"],
    ours=CODES,
    where=_SPREAD,
    claim="finite(l(C, s)) and finite(l(D, s)) and l(C, s) - r <= l(D, s)",
    proof=[
        use(one_loss),
        use(one_loss, D="C"),
        every(
            "a in Y",
            use("dictionary.lemma18.lower", {"u(y)": "cost(C, s, y)"}, A="Y", b="a"),
            have(
                "l(C, s) - r <= cost(D, s, a)",
                proof=cases(
                    suppose("cost(D, s, a) > norm(s)^2"),
                    suppose(
                        "cost(D, s, a) <= norm(s)^2",
                        use(loss_range, x="s", v="D @ a", s="norm1(a)"),
                        use(_one_code, M_1="M_prime"),
                    ),
                ),
            ),
        ),
        use("dictionary.lemma18.greatest", {"u(y)": "cost(D, s, y)"}, A="Y", c="l(C, s) - r"),
    ],
)

loss_change = paper.part(
    "theorem1",
    "loss",
    title="The change in the loss",
    given=_TWO,
    ours=CODES,
    where=_SPREAD,
    claim="finite(l(C, s)) and finite(l(D, s)) and (l(D, s) - l(C, s))^2 <= r_2",
    proof=[
        have("u_2(D, C, s) >= 0 and v_2(D, C) >= 0"),
        have("r_2 >= 0"),
        have("u_2(C, D, s) == u_2(D, C, s) and v_2(C, D) == v_2(D, C)"),
        use(_one_side, r="sqrt(r_2)"),
        use(_one_side, D="C", C="D", r="sqrt(r_2)"),
    ],
)

scaled = paper.part(
    "theorem1",
    "scaled",
    title="The variance of an increment of the comparison process",
    given=[
        *("f is sequence", "p is sequence", "q is sequence", "G is sequence", "H is sequence"),
        "all(f[i]^2 <= 8*M^2*sum((p[k, i] - q[k, i])^2, k, 1, K) + 2*M^4*c, i, 1, mu)",
    ],
    ours=whole("K", "mu"),
    where={
        "c": "sum(sum((G[k, h] - H[k, h])^2, h, 1, K), k, 1, K)",
        "c_1": "sqrt(8)*M",
        "c_2": "sqrt(2*mu)*M^2",
        "V_1": "sum(sum((c_1*p[k, i] - c_1*q[k, i])^2, k, 1, K), i, 1, mu)",
        "V_2": "sum(sum((c_2*G[k, h] - c_2*H[k, h])^2, h, 1, K), k, 1, K)",
    },
    claim="sum(f[i]^2, i, 1, mu) <= V_1 + V_2",
    proof=[
        every(
            "1 <= j <= mu",
            have(
                "sum((c_1*p[k, j] - c_1*q[k, j])^2, k, 1, K)"
                " == 8*M^2*sum((p[k, j] - q[k, j])^2, k, 1, K)"
            ),
        ),
        every(
            "1 <= j <= K",
            have(
                "sum((c_2*G[j, h] - c_2*H[j, h])^2, h, 1, K)"
                " == 2*mu*M^4*sum((G[j, h] - H[j, h])^2, h, 1, K)"
            ),
        ),
        have("V_2 == mu*(2*M^4*c)"),
        have("sum(f[i]^2, i, 1, mu) <= V_1 + mu*(2*M^4*c)"),
    ],
)

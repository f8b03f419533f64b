"""The Gaussian and Rademacher averages of the losses, and the expected largest deviation.

`zeta` and `omega` are standard normals, and `sigma` are signs. The losses are compared with a
process that weights each inner product of an atom with a signal, and each entry of the Gram matrix.
"""

from lemmacheck import calc, every, have, step, use

from . import paper
from .increments import LETTERS, loss_change, scaled
from .preliminaries import losses, one_loss
from .setting import AVERAGE, BLOCKS, CODES, DICTIONARIES, LOSS, whole
from .suprema import INDEX, bounded, dominated, integrable, mean_of_sum

_SIGNALS = ["z is vector(d) sequence", "all(norm(z[i]) <= 1, i, 1, mu)"]
_PROCESS = {
    "inner(D, s, k)": LETTERS["inner(D, s, k)"],
    "gram(D, k, h)": LETTERS["gram(D, k, h)"],
    "Z_1(D)": "sum(sum(omega[k, i]*(c_1*inner(D, z[i], k)), i, 1, mu), k, 1, K)",
    "Z_2(D)": "sum(sum(omega[-k, h]*(c_2*gram(D, k, h)), h, 1, K), k, 1, K)",
    "Q_1": "sum(norm(sum(omega[k, i]*z[i], i, 1, mu)), k, 1, K)",
    "Q_2": "sum(sum(abs(omega[-k, h]), h, 1, K), k, 1, K)",
    "Q": "sup(Z_1(D) + Z_2(D), D, T)",
}

_envelope = paper.part(
    "theorem1",
    "envelope",
    title="A bound on the comparison process, by Cauchy-Schwarz",
    given=[*DICTIONARIES, *_SIGNALS, "omega is sequence", "c_1 >= 0", "c_2 >= 0"],
    ours=whole("K", "mu"),
    where=_PROCESS,
    claim="finite(Q) and abs(Q) <= c_1*Q_1 + c_2*Q_2",
    proof=[
        every(
            "U in T",
            every(
                "1 <= j <= K",
                have("norm(column(U, j)) <= 1"),
                calc(
                    "abs(sum(omega[j, i]*(c_1*inner(U, z[i], j)), i, 1, mu))",
                    step(
                        "== abs(c_1*dot(sum(omega[j, i]*z[i], i, 1, mu), column(U, j)))",
                        since="sum(omega[j, i]*(c_1*inner(U, z[i], j)), i, 1, mu)"
                        " == c_1*dot(sum(omega[j, i]*z[i], i, 1, mu), column(U, j))",
                    ),
                    "<= c_1*norm(sum(omega[j, i]*z[i], i, 1, mu))",
                ),
            ),
            have("abs(Z_1(U)) <= c_1*Q_1"),
            every(
                "1 <= j <= K",
                every(
                    "1 <= t <= K",
                    have(
                        "abs(gram(U, j, t)) <= 1",
                        since=["norm(column(U, j)) <= 1", "norm(column(U, t)) <= 1"],
                    ),
                    have("abs(omega[-j, t]*(c_2*gram(U, j, t))) <= c_2*abs(omega[-j, t])"),
                ),
                have(
                    "abs(sum(omega[-j, h]*(c_2*gram(U, j, h)), h, 1, K))"
                    " <= c_2*sum(abs(omega[-j, h]), h, 1, K)"
                ),
            ),
            have("abs(Z_2(U)) <= c_2*Q_2"),
            have("abs(Z_1(U) + Z_2(U)) <= c_1*Q_1 + c_2*Q_2"),
        ),
        use(bounded, {"u(D)": "Z_1(D) + Z_2(D)"}, c="c_1*Q_1 + c_2*Q_2"),
    ],
)

root_mean = paper.part(
    "theorem1",
    "root",
    title="A mean, from the mean square",
    given=["V is random", "V >= 0", "E[V^2] <= c", "c >= 0"],
    claim="finite(E[V]) and E[V] <= sqrt(c)",
    proof=[have("finite(E[V])"), have("E[V]^2 <= E[V^2]")],
)

_centred = paper.part(
    "theorem1",
    "centred",
    title="The mean square of a sum of independent centred vectors",
    given=[
        "x is independent vector sequence",
        "all(norm(E[x[i]]) == 0, i, 1, mu)",
        "all(E[norm(x[i])^2] <= 1, i, 1, mu)",
    ],
    ours=whole("mu"),
    where={"V": "norm(sum(x[i], i, 1, mu))"},
    claim="finite(E[V^2]) and E[V^2] <= mu",
)

_walk = paper.part(
    "theorem1",
    "walk",
    title="A sum of short vectors with normal weights",
    given=[*_SIGNALS, "w is independent sequence", "forall i: gaussian(w[i], 0, 1)"],
    ours=whole("mu"),
    where={"V": "norm(sum(w[i]*z[i], i, 1, mu))"},
    claim="finite(E[V]) and E[V] <= sqrt(mu)",
    proof=[
        every(
            "1 <= j <= mu",
            have("E[w[j]] == 0 and E[w[j]^2] == 1"),
            have("norm(E[w[j]*z[j]]) == 0"),
            have("E[norm(w[j]*z[j])^2] <= 1"),
            have("norm(E[w[j]*z[j]]) == 0 and E[norm(w[j]*z[j])^2] <= 1"),
        ),
        use(_centred, {"x[i]": "w[i]*z[i]"}),
        use(root_mean, c="mu"),
    ],
)

_NORMALS = ["omega is iid sequence", "forall k, i: gaussian(omega[k, i], 0, 1)"]

_comparison = paper.part(
    "theorem1",
    "comparison",
    title="The expected supremum of the comparison process",
    given=[*DICTIONARIES, *_SIGNALS, *_NORMALS, "c_1 >= 0", "c_2 >= 0"],
    ours=whole("K", "mu"),
    where=_PROCESS,
    claim="finite(E[Q]) and E[Q] <= c_1*(K*sqrt(mu)) + c_2*K^2",
    proof=[
        every("1 <= j <= K", use(_walk, {"w[i]": "omega[j, i]"})),
        use(mean_of_sum, {"V[k]": "norm(sum(omega[k, i]*z[i], i, 1, mu))"}, c="sqrt(mu)"),
        every(
            "1 <= j <= K",
            every(
                "1 <= t <= K",
                have("E[abs(omega[-j, t])^2] <= 1", since="gaussian(omega[-j, t], 0, 1)"),
                use(root_mean, V="abs(omega[-j, t])", c=1),
            ),
            have(
                "finite(E[sum(abs(omega[-j, h]), h, 1, K)])"
                " and E[sum(abs(omega[-j, h]), h, 1, K)] <= K"
            ),
        ),
        have("finite(E[Q_2]) and E[Q_2] <= K^2"),
        use(_envelope),
        use(dominated, U="Q", V="c_1*Q_1 + c_2*Q_2", c="c_1*(K*sqrt(mu)) + c_2*K^2"),
    ],
)

_SIGNS = ["sigma is iid sequence", "forall i: rademacher(sigma[i])"]

rademacher = paper.part(
    "theorem1",
    "rademacher",
    title="The Rademacher average of the losses",
    given=[*DICTIONARIES, *_SIGNALS, *_SIGNS],
    ours=[*CODES, *whole("mu")],
    where={
        **LETTERS,
        **_PROCESS,
        "c_1": "sqrt(8)*M_prime",
        "c_2": "sqrt(2*mu)*M_prime^2",
        "V": "sup(sum(sigma[i]*l(D, z[i]), i, 1, mu), D, T)",
    },
    claim="finite(E[V]) and E[V] <= R_max/sqrt(mu)*mu/2",
    proof=[
        have("c_1 >= 0 and c_2 >= 0"),
        use("classical.copies.normals", g="zeta", w="omega"),
        use(_comparison),
        every("U in T", every("1 <= j <= mu", use(one_loss, D="U", s="z[j]"))),
        every(
            "W in T",
            every(
                "U in T",
                every("1 <= j <= mu", use(loss_change, D="U", C="W", s="z[j]")),
                use(
                    scaled,
                    {
                        "f[i]": "l(U, z[i]) - l(W, z[i])",
                        "p[k, i]": "inner(U, z[i], k)",
                        "q[k, i]": "inner(W, z[i], k)",
                        "G[k, h]": "gram(U, k, h)",
                        "H[k, h]": "gram(W, k, h)",
                    },
                    M="M_prime",
                ),
            ),
        ),
        use(
            "classical.sudakov_fernique",
            {
                "a(D, i)": "l(D, z[i])",
                "u(D, k, i)": "c_1*inner(D, z[i], k)",
                "v(D, k, h)": "c_2*gram(D, k, h)",
            },
            m="mu",
            g="zeta",
            w="omega",
        ),
        use("classical.gaussian_comparison", {"a(D, i)": "l(D, z[i])"}, m="mu", g="zeta"),
        calc(
            "E[V]",
            "<= sqrt(pi/2)*E[sup(sum(zeta[i]*l(D, z[i]), i, 1, mu), D, T)]",
            "<= sqrt(pi/2)*(c_1*(K*sqrt(mu)) + c_2*K^2)",
            "== R_max/sqrt(mu)*mu/2",
        ),
    ],
)

_ARRAY = [*INDEX, "f is function(label, number, number)"]
_ARRAY += ["all(all(all(abs(f(t, j, i)) <= 1, i, 1, b), j, 1, mu), t, T)"]
_OF_BLOCKS = {
    "u(t)": "sum(sigma[j]*(sum(f(t, j, i), i, 1, b)/b), j, 1, mu)",
    "V": "sup(u(t), t, T)",
    "V_1(i)": "sup(sum(sigma[j]*f(t, j, i), j, 1, mu), t, T)",
}

_convex = paper.part(
    "theorem1",
    "convex",
    title="The supremum of a mean is at most the mean of the suprema",
    given=[*_ARRAY, "sigma is sequence", "forall j: abs(sigma[j]) <= 1"],
    ours=whole("mu", "b"),
    where=_OF_BLOCKS,
    claim="finite(V) and abs(V) <= mu and V <= sum(V_1(i), i, 1, b)/b",
    proof=[
        every(
            "1 <= h <= b",
            every(
                "r in T",
                every(
                    "1 <= k <= mu",
                    have(
                        "abs(sigma[k]*f(r, k, h)) <= 1",
                        since=["abs(sigma[k]) <= 1", "abs(f(r, k, h)) <= 1"],
                    ),
                ),
                have("abs(sum(sigma[j]*f(r, j, h), j, 1, mu)) <= mu"),
            ),
            use(bounded, {"u(t)": "sum(sigma[j]*f(t, j, h), j, 1, mu)"}, c="mu"),
            have("finite(V_1(h)) and all(abs(sum(sigma[j]*f(t, j, h), j, 1, mu)) <= mu, t, T)"),
        ),
        every(
            "r in T",
            have("u(r) == sum(sum(sigma[j]*f(r, j, i), j, 1, mu), i, 1, b)/b"),
            every("1 <= h <= b", have("abs(sum(sigma[j]*f(r, j, h), j, 1, mu)) <= mu")),
            have("abs(sum(sum(sigma[j]*f(r, j, i), j, 1, mu), i, 1, b)) <= b*mu"),
            every("1 <= h <= b", have("sum(sigma[j]*f(r, j, h), j, 1, mu) <= V_1(h)")),
            have("sum(sum(sigma[j]*f(r, j, i), j, 1, mu), i, 1, b) <= sum(V_1(i), i, 1, b)"),
            have("abs(u(r)) <= mu and u(r) <= sum(V_1(i), i, 1, b)/b"),
        ),
        use(bounded, c="mu"),
        have("V <= sum(V_1(i), i, 1, b)/b"),
    ],
)

_below_mean = paper.part(
    "theorem1",
    "monotone",
    title="The mean of a smaller variable",
    given=["U is random", "W is random", "finite(E[U])", "U <= W/b", "E[W] <= b*r", "b > 0"],
    claim="E[U] <= r",
)

_blocks = paper.part(
    "theorem1",
    "blocks",
    title="Blocks have no larger an average than single points",
    given=[*_ARRAY, *_SIGNS, "all(E[V_1(i)] <= r, i, 1, b)"],
    ours=whole("mu", "b"),
    where=_OF_BLOCKS,
    claim="finite(E[V]) and E[V] <= r",
    proof=[
        every("k", have("abs(sigma[k]) <= 1", since="rademacher(sigma[k])")),
        use(_convex),
        use(integrable, U="V", c="mu"),
        use(mean_of_sum, {"V[i]": "V_1(i)"}, K="b", c="r"),
        use(_below_mean, U="V", W="sum(V_1(i), i, 1, b)"),
    ],
)

complexity = paper.part(
    "theorem1",
    "complexity",
    title="The expected largest deviation, on either side",
    given=[
        *DICTIONARIES,
        *BLOCKS,
        "L is function(matrix(d, K))",
        "all(L(D) == E[g(D, Xi[1])], D, T)",
    ],
    ours=[*CODES, *whole("mu", "b")],
    where={
        **LOSS,
        **AVERAGE,
        "Z_n(D)": "L(D) - sum(g(D, Xi[j]), j, 1, mu)/mu",
        "S": "sup(Z_n(D), D, T)",
        "S_prime": "sup(-Z_n(D), D, T)",
    },
    claim="finite(E[S]) and E[S] <= R_max/sqrt(mu)"
    " and finite(E[S_prime]) and E[S_prime] <= R_max/sqrt(mu)",
    proof=[
        use("classical.copies.signs"),
        use(losses),
        every(
            "x in maps(integers(), A)",
            every("k", have("x(k) in A")),
            every(
                "1 <= h <= b",
                every("1 <= k <= mu", have("x(k) in A"), have("norm(column(x(k), h)) <= 1")),
                use(rademacher, {"z[j]": "column(x(j), h)"}),
            ),
            every(
                "U in T",
                every(
                    "1 <= k <= mu",
                    have("x(k) in A"),
                    have("all(abs(l(U, column(x(k), i))) <= 1, i, 1, b)"),
                ),
            ),
            use(_blocks, {"f(D, j, i)": "l(D, column(x(j), i))"}, r="R_max/sqrt(mu)*mu/2"),
        ),
        use("classical.symmetrisation", f="g", X="Xi", m="mu", R="R_max/sqrt(mu)"),
    ],
)

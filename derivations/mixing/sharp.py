"""A smaller bound than Theorem 1's, from first principles.

`Phi(x)` is the largest excess of the true over the mean loss on the `mu` blocks `x`.
"""

from lemmacheck import calc, every, have, step, suppose, use

from . import paper
from .averages import complexity
from .preliminaries import defined, lemma1, losses
from .setting import AVERAGE, BLOCKS, CODES, CONFIDENCE, RISKS, SAMPLE, whole
from .suprema import FAMILY, deviation, equal_differences, local, true_means
from .theorem import GIVEN, INDEPENDENT_BLOCKS, RANGES, theorem1

_EPSILON = {**AVERAGE, "epsilon": "(R_max + sqrt(log(2/delta)/2))/sqrt(mu)"}
_EXCESS = {
    "Phi(x)": "sup(L(D) - sum(g(D, x(j)), j, 1, mu)/mu, D, T)",
    "S": "Phi(fun(Xi[j], j, integers()))",
}
_LEVEL = {"epsilon": "(R + sqrt(log(2/delta)/2))/sqrt(mu)"}
_SIGNED = {"psi(u)": "u", "c": 1}

_beyond = paper.part(
    theorem1,
    "beyond",
    title="From a tail about the mean to one about a bound on it",
    given=["S is random", "P[S - a >= t] <= q", "a + t <= epsilon"],
    claim="P[S > epsilon] <= q",
)

_MEANS = [*FAMILY, "L is function(label)", "all(0 <= L(t) <= 1, t, T)"]
_PHI = {"Phi(x)": _EXCESS["Phi(x)"], "W": "maps(integers(), A)"}

independent = paper.part(
    theorem1,
    "independent",
    title="The bound for independent blocks",
    given=[
        *_MEANS,
        "Xi is iid point sequence",
        "forall j: Xi[j] in A",
        "E[S] <= R/sqrt(mu)",
        CONFIDENCE,
    ],
    ours=whole("mu"),
    where={**_EXCESS, **_LEVEL, "r": "sqrt(log(2/delta)/2)/sqrt(mu)"},
    claim="P[S > epsilon] <= delta/2",
    proof=[
        have("r >= 0 and R/sqrt(mu) + r == epsilon"),
        have("exp(-2*r^2/(mu*(1/mu)^2)) == delta/2"),
        use(equal_differences, _SIGNED, Delta="1/mu", epsilon="r"),
        use(_beyond, a="E[S]", t="r", q="delta/2"),
    ],
)

_split = paper.part(
    theorem1,
    "split",
    title="The supremum over the sample, from those over its halves",
    given=[*_MEANS, "z is point sequence", "forall j: z[j] in A"],
    ours=whole("mu"),
    where={
        **_PHI,
        "Z_n(t)": "L(t) - sum(g(t, z[2*j - 1]) + g(t, z[2*j]), j, 1, mu)/(2*mu)",
        "odd": "fun(z[2*j - 1], j, integers())",
        "even": "fun(z[2*j], j, integers())",
        "G": "sup(Z_n(D), D, T)",
    },
    claim="finite(G) and G <= (Phi(odd) + Phi(even))/2",
    proof=[
        have("odd in W and even in W"),
        use(deviation, _SIGNED, x="odd"),
        use(deviation, _SIGNED, x="even"),
        every(
            "r in T",
            have("L(r) - sum(g(r, z[2*j - 1]), j, 1, mu)/mu <= Phi(odd)"),
            have("L(r) - sum(g(r, z[2*j]), j, 1, mu)/mu <= Phi(even)"),
            have(
                "sum(g(r, z[2*j - 1]) + g(r, z[2*j]), j, 1, mu)"
                " == sum(g(r, z[2*j - 1]), j, 1, mu) + sum(g(r, z[2*j]), j, 1, mu)"
            ),
            have("Z_n(r) <= (Phi(odd) + Phi(even))/2"),
        ),
    ],
)

_event = paper.part(
    theorem1,
    "event",
    title="A large excess is an event of `mu` blocks",
    given=_MEANS,
    ours=whole("mu"),
    where={**_PHI, "f(x)": "ind(Phi(x) > epsilon)"},
    claim="all(finite(Phi(x)), x, W) and all(0 <= f(x) <= 1, x, W)"
    " and all(all(all(x(j) == y(j), j, 1, mu) implies f(x) == f(y), y, W), x, W)",
    proof=[
        every("u in W", use(deviation, _SIGNED, x="u"), have("0 <= f(u) <= 1")),
        every(
            "u in W",
            every(
                "v in W",
                suppose(
                    "all(u(j) == v(j), j, 1, mu)",
                    use(local, _SIGNED, x="u", y="v"),
                    have("f(u) == f(v)"),
                ),
            ),
        ),
    ],
)

_same = paper.part(
    theorem1,
    "same",
    title="Blocks with one law have one mean loss",
    given=[*FAMILY, "U is random point", "V is random point", "U in A", "V in A", "same_law(V, U)"],
    claim="all(finite(E[g(t, U)]), t, T) and all(E[g(t, U)] == E[g(t, V)], t, T)",
    proof=[
        use(true_means, Y="U"),
        use(true_means, Y="V"),
        every("r in T", have("E[g(r, U)] == E[g(r, V)]")),
    ],
)

halves = paper.part(
    theorem1,
    "halves",
    title="From the odd and the even blocks to the whole sample",
    given=[
        *("G is random", "S is random", "S_odd is random", "S_even is random"),
        "G <= (S_odd + S_even)/2",
        "abs(E[ind(S_odd > epsilon)] - E[ind(S > epsilon)]) <= q",
        "abs(E[ind(S_even > epsilon)] - E[ind(S > epsilon)]) <= q",
    ],
    claim="P[G > epsilon] <= 2*P[S > epsilon] + 2*q",
    proof=calc(
        "P[G > epsilon]",
        "<= P[S_odd > epsilon] + P[S_even > epsilon]",
        "<= 2*P[S > epsilon] + 2*q",
    ),
)

_general = paper.part(
    theorem1,
    "general",
    title="The bound for any losses in [0, 1], given their expected largest excess",
    given=[
        *("T is set(label)", "nonempty(T)", "A is set(matrix(d, b))"),
        *("g is function(label, matrix(d, b))", "all(all(0 <= g(t, s) <= 1, s, A), t, T)"),
        *(*SAMPLE, *BLOCKS, "same_law(Xi[1], X[1])", "E[S] <= R/sqrt(mu)", CONFIDENCE),
    ],
    ours=[*whole("mu", "b"), "beta >= 0"],
    where={
        **RISKS,
        **_EXCESS,
        **_LEVEL,
        "S_odd": "Phi(fun(X[2*j - 1], j, integers()))",
        "S_even": "Phi(fun(X[2*j], j, integers()))",
    },
    claim="P[G > epsilon] <= delta + 2*(mu - 1)*beta",
    proof=[
        use(true_means, Y="X[1]"),
        every("r in T", have("0 <= L(r) <= 1")),
        use(independent),
        use(_split, z="X"),
        use(_event),
        use(lemma1, {"f(x)": "ind(Phi(x) > epsilon)"}, M=1),
        use(halves, q="1*(mu - 1)*beta"),
    ],
)

sharp1 = paper.sharp(
    theorem1,
    given=[*GIVEN, CONFIDENCE],
    ours=RANGES,
    where=_EPSILON,
    claim="P[G > epsilon] <= delta + 2*(mu - 1)*beta",
    proof=[
        INDEPENDENT_BLOCKS,
        use(losses),
        use(_same, U="X[1]", V="Xi[1]"),
        use(complexity),
        use(defined, {"z[j]": "X[2*j - 1]"}),
        use(defined, {"z[j]": "X[2*j]"}),
        use(_general, R="R_max"),
    ],
    bound="epsilon",
    failure="delta + 2*(mu - 1)*beta",
)

_room = paper.part(
    theorem1,
    "room",
    title="The constant 33 pays for the average and for the deviation",
    given=[*CODES, "M <= c", "c >= 1", "2*exp(-1000) <= delta < 1"],
    where=AVERAGE,
    claim="R_max + sqrt(log(2/delta)/2) <= 33*c^2*K^2",
    proof=[
        have("0 < M_prime <= c"),
        have("0 < M_prime*K <= c*K and c*K >= 1"),
        use("theorem1.sum", u="M_prime*K", v="c*K"),
        have("sqrt(log(2/delta)/2) <= sqrt(500)"),
        calc(
            "R_max + sqrt(log(2/delta)/2)",
            step(
                "<= 6*sqrt(pi)*(c*K)^2 + sqrt(500)",
                only=[
                    "sqrt(pi)*(4*(M_prime*K) + 2*(M_prime*K)^2) <= 6*sqrt(pi)*(c*K)^2",
                    "sqrt(log(2/delta)/2) <= sqrt(500)",
                ],
            ),
            step("<= 33*c^2*K^2"),
        ),
    ],
)
_later = paper.part(
    theorem1,
    "later",
    title="A higher level is passed less often",
    given=["V is random", "P[V > u] <= p", "u <= v", "p <= q"],
    claim="P[V > v] <= q",
)
paper.variant(
    theorem1,
    "in_range",
    title="The printed bound, unless `delta` is tiny",
    given=[*theorem1.given, "M <= c", "delta >= 2*exp(-1000)"],
    where={**AVERAGE, "epsilon_0": _EPSILON["epsilon"]},
    proof=[
        use(_room),
        have("epsilon_0 <= epsilon"),
        use(sharp1),
        use(
            _later,
            V="G",
            u="epsilon_0",
            v="epsilon",
            p="delta + 2*(mu - 1)*beta",
            q="2*delta + 4*mu*beta",
        ),
    ],
)

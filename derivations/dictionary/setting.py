"""A class of functions, its covering number, and a sample.

`F` is a class of functions on the set `S`, and `X[1]`, `X[2]`, ... are independent points of `S`
with one law. The paper's Ef is `E[f(X[1])]`. What holds for all of `F` at once is shown for fixed
points `z[i]`, and then at the sample.
"""

from lemmacheck import calc, every, have, obtain, step, suppose, use

from . import paper


def whole(*names):
    """The convention that these are positive integers."""
    return [f"{name} in Z and {name} >= 1" for name in names]


CLASS = ["S is set(point)", "F is set(function(point))"]
SAMPLE = ["X is iid point sequence", "forall i: X[i] in S"]
POINTS = ["z is point sequence", "forall i: z[i] in S"]
MEANS = {"E_m(f)": "sum(f(X[i]), i, 1, m)/m", "E_z(f)": "sum(f(z[i]), i, 1, m)/m"}
# The covering number in the supremum norm, with centres in the class.
COVERING = {
    "covers(r)": "those(finite(G) and all(exists(all(abs(f(s) - g(s))"
    " <= r, s, S), g, G), f, F), G, subsets(F))",
    "N(r)": "inf(card(G), G, covers(r))",
}
# The sample means of two sequences.
ONE_MEAN = {"f_bar": "sum(f[i], i, 1, m)/m", "g_bar": "sum(g[i], i, 1, m)/m"}

_SIZES = ["Q is set(label)", "c is function(label)"]
_LEAST = {"N": "inf(c(G), G, Q)"}

_attained = paper.part(
    "cover",
    "attained",
    title="An infimum of integers is attained",
    given=[*_SIZES, "all(c(G) in Z, G, Q)", "N <= K"],
    where=_LEAST,
    claim="exists(c(G) <= K, G, Q)",
    proof=[
        obtain("W", "exists(c(G) < N + 1, G, Q)"),
        every("H in Q", have("N <= c(H)"), have("c(W) <= c(H)", since=["c(W) in Z", "c(H) in Z"])),
        have("c(W) <= N"),
        have("c(W) <= K"),
    ],
)

_between = paper.part(
    "cover",
    "between",
    title="An infimum lies between a lower bound and any value",
    given=[*_SIZES, "W is label", "W in Q", "all(c(G) >= a, G, Q)"],
    where=_LEAST,
    claim="finite(N) and a <= N <= c(W)",
)
_OF_COVERS = {"c(G)": "card(G)", "Q": "covers(r)"}

smallest = paper.part(
    "cover",
    "smallest",
    title="The covering number is attained",
    given=[*CLASS, "N(r) <= K"],
    where=COVERING,
    claim="exists(card(G) <= K, G, covers(r))",
    proof=[
        every("H in covers(r)", have("card(H) in Z")),
        use(_attained, _OF_COVERS),
    ],
)

any_cover = paper.part(
    "cover",
    "any",
    title="Any cover bounds the covering number",
    given=[*CLASS, "W is set(function(point))", "W in covers(r)"],
    where=COVERING,
    claim="finite(N(r)) and N(r) <= card(W)",
    proof=[every("H in covers(r)", have("card(H) >= 0")), use(_between, _OF_COVERS, a=0)],
)

at_least_one = paper.part(
    "cover",
    "one",
    title="A class that is not empty needs a centre",
    given=[*CLASS, "u is function(point)", "u in F", "all(all(0 <= f(s) <= 1, s, S), f, F)"],
    ours="r >= 1",
    where=COVERING,
    claim="finite(N(r)) and N(r) >= 1",
    proof=[
        every("v in F", every("t in S", have("abs(v(t) - u(t)) <= r"))),
        have("set(u) in covers(r)"),
        every(
            "H in covers(r)",
            obtain("v", "exists(all(abs(u(s) - g(s)) <= r, s, S), g, H)"),
            have("card(H) >= 1", since="nonempty(H)", only=["finite(H)", "v in H"]),
        ),
        use(_between, _OF_COVERS, W="set(u)", a=1),
    ],
)

moments = paper.part(
    "cover",
    "moments",
    title="A bounded function has the same moments at each point of the sample",
    given=["S is set(point)", "g is function(point)", *SAMPLE, "all(0 <= g(s) <= B, s, S)"],
    claim="(forall i: 0 <= g(X[i]) <= B) and finite(E[g(X[1])]) and finite(Var[g(X[1])])"
    " and (forall i: E[g(X[i])] == E[g(X[1])]) and (forall i: Var[g(X[i])] == Var[g(X[1])])"
    " and E[g(X[1])] >= 0 and Var[g(X[1])] >= 0",
    proof=[
        every("j", have("X[j] in S"), have("0 <= g(X[j]) <= B")),
        have("finite(E[g(X[1])]) and finite(Var[g(X[1])])", since="0 <= g(X[1]) <= B"),
        every("j", have("E[g(X[j])] == E[g(X[1])]")),
        every(
            "j",
            have("0 <= g(X[j]) <= B"),
            have("finite(E[g(X[j])^2]) and finite(E[g(X[1])^2])", since="0 <= g(X[1]) <= B"),
            have(
                "E[g(X[j])^2] == E[g(X[1])^2]",
                only=["finite(E[g(X[j])^2])", "finite(E[g(X[1])^2])"],
            ),
            have(
                "Var[g(X[j])] == Var[g(X[1])]",
                since=[
                    "Var[g(X[j])] == E[g(X[j])^2] - E[g(X[j])]^2",
                    "Var[g(X[1])] == E[g(X[1])^2] - E[g(X[1])]^2",
                    "E[g(X[j])] == E[g(X[1])]",
                ],
            ),
        ),
        have("E[g(X[1])] >= 0 and Var[g(X[1])] >= 0", since="0 <= g(X[1])"),
    ],
)

_CENTRES = ["G is set(label)", "A is random function(label)", "t is function(label)"]
_MEMBERS = ["F is set(label)", "U is random function(label)", "W is random function(label)"]

union = paper.part(
    "cover",
    "union",
    title="Union bound over the centres",
    given=[*_CENTRES, "card(G) <= N", "q >= 0", "all(P[A(g) > t(g)] <= q, g, G)"],
    claim="P[exists(A(g) > t(g), g, G)] <= N*q",
    proof=calc(
        "P[exists(A(g) > t(g), g, G)]",
        "<= sum(P[A(g) > t(g)], g, G)",
        "<= card(G)*q",
        step("<= N*q"),
    ),
)

_either = paper.part(
    "cover",
    "either",
    title="Some centre deviates, or none does",
    given=["G is set(label)", "A is function(label)", "t is function(label)"],
    claim="not exists(A(g) > t(g), g, G) implies all(A(g) <= t(g), g, G)",
    proof=suppose(
        "not exists(A(g) > t(g), g, G)",
        every(
            "u in G",
            suppose("A(u) > t(u)", have("exists(A(g) > t(g), g, G)")),
            have("A(u) <= t(u)"),
        ),
    ),
)

transfer = paper.part(
    "cover",
    "transfer",
    title="Transfer from centres to members",
    given=[
        *_CENTRES,
        *_MEMBERS,
        "all(A(g) <= t(g), g, G) implies all(U(f) <= W(f), f, F)",
        "P[exists(A(g) > t(g), g, G)] <= q",
    ],
    claim="P[all(U(f) <= W(f), f, F)] >= 1 - q",
    proof=[
        use(_either),
        have("1 - ind(exists(A(g) > t(g), g, G)) <= ind(all(U(f) <= W(f), f, F))"),
        have("1 - P[exists(A(g) > t(g), g, G)] <= P[all(U(f) <= W(f), f, F)]"),
    ],
)

inclusion = paper.part(
    "cover",
    "inclusion",
    title="Inclusion of events",
    given=[
        *_MEMBERS,
        *("A is random function(label)", "T is random function(label)"),
        "all(A(f) <= T(f), f, F) implies all(U(f) <= W(f), f, F)",
        "P[all(A(f) <= T(f), f, F)] >= q",
    ],
    claim="P[all(U(f) <= W(f), f, F)] >= q",
)

_larger = paper.part(
    "cover",
    "larger",
    title="A larger error term",
    given=["F is set(label)", "U is function(label)", "W is function(label)", "a <= b"],
    claim="all(U(f) <= W(f) + a, f, F) implies all(U(f) <= W(f) + b, f, F)",
    proof=suppose(
        "all(U(f) <= W(f) + a, f, F)",
        every("g in F", have("U(g) <= W(g) + b", since="U(g) <= W(g) + a")),
    ),
)

weakening = paper.part(
    "cover",
    "weakening",
    title="Weakening of the error term",
    given=[*_MEMBERS, "a <= b", "P[all(U(f) <= W(f) + a, f, F)] >= 1 - exp(-x)"],
    claim="P[all(U(f) <= W(f) + b, f, F)] >= 1 - exp(-x)",
    proof=[
        use(_larger),
        use(inclusion, {"T(f)": "W(f) + a", "W(f)": "W(f) + b"}, A="U", q="1 - exp(-x)"),
    ],
)

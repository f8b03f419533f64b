"""Appendix B: the forms of Lemmas 39 and 41 that the proof of Theorem 5 applies."""

from dataclasses import replace

from lemmacheck import Constant, calc, cases, every, have, step, suppose, use

from . import paper
from .orlicz import SMALL_MAXIMA
from .setting import whole


def norm_within(name, bound):
    return f"finite(psi2norm({name})) and psi2norm({name}) <= {bound}"


def growth(count):
    """The factor of the repaired Lemma 41."""
    return f"sqrt(log2(1 + {count}))"


def _lemma41_from(least, **more):
    paper.part(
        "lemma41",
        f"m{least}",
        title=f"The printed factor against the sharp one, for m >= {least}",
        given=["m in Z", f"m >= {least}"],
        where={"K": "sqrt(2)"},
        claim="sqrt(log2(1 + m)) <= K*sqrt(log(m))",
        constants=Constant("K"),
        **more,
    )


_lemma41_from(2, erratum=replace(SMALL_MAXIMA, note="it fails at `m == 2`"))
_lemma41_from(3)

_LARGEST = "maxof(abs(X[i]), i, 1, m)"
_EACH = [
    "all(finite(psi2norm(X[i])), i, 1, m)",
    "all(psi2norm(X[i]) <= W, i, 1, m)",
]

_BELOW = ["S is random", "T is random", "0 <= S <= k*T", "k > 0", norm_within("T", "w")]

moments = paper.part(
    "lemma46",
    "moments",
    title="The mean of a smaller variable",
    given=["U is random", "V is random", "0 <= U <= V", "E[V] <= 2"],
    claim="finite(E[U]) and E[U] <= 2",
)

scaled = paper.part(
    "lemma46",
    "scaled",
    title="The norm of a variable below a multiple of another, at a positive scale",
    given=[*_BELOW, "w > 0"],
    where={"U": "exp(S^2/(k*w)^2)", "V": "exp(T^2/w^2)"},
    claim=norm_within("S", "k*w"),
    proof=[
        have("finite(E[V]) and E[V] <= 2", note="the definition of the norm"),
        have("0 <= U <= V"),
        use(moments),
        have(norm_within("S", "k*w")),
    ],
)

dominated = paper.part(
    "lemma46",
    "dominated",
    title="The norm of a variable below a multiple of another",
    given=_BELOW,
    claim=norm_within("S", "k*w"),
    proof=[
        have("w >= 0", only="psi2norm(T) <= w"),
        use(scaled, w="w + 1"),
        every(
            "real c > k*w",
            have("c/k > w"),
            use(scaled, w="c/k"),
            have("psi2norm(S) <= c"),
        ),
    ],
)


maximum = paper.part(
    "lemma46",
    "maximum",
    title="The norm of a variable below k times a maximum",
    given=["S is random", "X is random sequence", "0 <= S <= k*maxof(abs(X[i]), i, 1, m)", *_EACH],
    ours=[*whole("m"), "k > 0"],
    claim=norm_within("S", "k*(sqrt(log2(1 + m))*W)"),
    proof=[
        every(
            "1 <= j <= m",
            have(
                norm_within("abs(X[j])", "W"),
                since=["finite(psi2norm(X[j]))", "psi2norm(X[j]) <= W"],
            ),
        ),
        use("lemma41", {"X[i]": "abs(X[i])"}),
        calc(
            "psi2norm(maxof(abs(X[i]), i, 1, m))",
            step("<= sqrt(log2(1 + m))*maxof(psi2norm(abs(X[i])), i, 1, m)"),
            step(
                "<= sqrt(log2(1 + m))*W",
                only=["maxof(psi2norm(abs(X[i])), i, 1, m) <= W", *whole("m")],
            ),
        ),
        use(dominated, T=_LARGEST, w="sqrt(log2(1 + m))*W"),
    ],
)


TAIL = "1/(exp((1/2/w)^2) - 1)"

tail = paper.part(
    "theorem5",
    "tail",
    title="Lemma 39, from a bound on the norm",
    given=[
        *("X is random", "X >= 0", "w > 0"),
        *("finite(psi2norm(X))", "psi2norm(X) <= w"),
    ],
    where={"c": "psi2norm(X)"},
    claim="P[X > 1/2] <= 1/(exp((1/2/w)^2) - 1)",
    proof=cases(
        suppose(
            "c > 0",
            calc(
                "P[X > 1/2]",
                step("<= P[abs(X) > 1/2]"),
                step("<= 1/(exp((1/2)^2/c^2) - 1)", by=use("lemma39", x="1/2")),
                step("<= 1/(exp((1/2/w)^2) - 1)"),
            ),
        ),
        suppose("c <= 0"),
    ),
)

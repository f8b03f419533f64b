"""Section 5: feature spaces. Proposition 26, and Lemmas 28 and 29."""

from lemmacheck import Erratum, calc, every, have, step, use

from . import paper
from .setting import whole

_GRAM = {
    "v": "sum(a[i]*d[i], i, 1, p)",
    "Q": "sum(a[i]*sum(a[j]*dot(d[i], d[j]), j, 1, p), i, 1, p)",
}
_gram = paper.part(
    "proposition26",
    "gram",
    title="The squared norm of a combination",
    given=["d is vector sequence", "a is sequence"],
    ours=whole("p"),
    where=_GRAM,
    claim="dot(v, v) == Q",
    proof=[
        every("1 <= k <= p", have("dot(d[k], v) == sum(a[j]*dot(d[k], d[j]), j, 1, p)")),
        calc("dot(v, v)", "== sum(a[k]*dot(d[k], v), k, 1, p)", "== Q"),
    ],
)
_OF_MATRIX = {"a[i]": "entry(a, i)", "d[i]": "column(D, i)"}
_same = paper.part(
    "proposition26",
    "equal",
    title="Equal vectors",
    given=["u is vector", "w is vector", "s is vector", "u == w"],
    claim="norm(u)^2 == dot(w, w) and norm(s - u)^2 == norm(w - s)^2",
)
_COLUMNS = {
    "v": "sum(entry(a, i)*column(D, i), i, 1, p)",
    "Q": "sum(entry(a, i)*sum(entry(a, j)*dot(column(D, i), column(D, j)), j, 1, p), i, 1, p)",
}
paper.part(
    "proposition26",
    "square",
    title="The same for the columns of a matrix",
    given=["D is matrix(n, p)", "a is vector(p)"],
    ours=whole("p"),
    where=_COLUMNS,
    claim="norm(D @ a)^2 == Q",
    proof=[use(_same, u="D @ a", w="v", s="v"), use(_gram, _OF_MATRIX)],
)

proposition26 = paper.proposition(
    "26",
    given=["d is vector sequence", "x is vector", "a is sequence"],
    ours=whole("p"),
    where={**_GRAM, "R": "sum(a[i]*dot(x, d[i]), i, 1, p)"},
    claim="norm(v - x)^2 == Q + dot(x, x) - 2*R",
    proof=calc(
        "norm(v - x)^2",
        "== dot(v, v) + dot(x, x) - 2*dot(x, v)",
        step("== Q + dot(x, x) - 2*R", since="dot(x, v) == R", by=_gram),
    ),
    note="`d[i]` and `x` stand for their features, so an inner product is a call of the kernel.",
)
paper.part(
    proposition26,
    "matrix",
    title="The same for the columns of a matrix",
    given=["D is matrix(n, p)", "a is vector(p)", "x is vector(n)"],
    ours=whole("p"),
    where={**_COLUMNS, "R": "sum(entry(a, i)*dot(x, column(D, i)), i, 1, p)"},
    claim="norm(x - D @ a)^2 == Q + dot(x, x) - 2*R",
    proof=[use(_same, u="D @ a", w="v", s="x"), use(proposition26, _OF_MATRIX)],
)

HOELDER = ["L > 0", "alpha > 0"]

lemma28 = paper.lemma(
    "28",
    given=[*HOELDER, "0 <= r <= epsilon", "s <= L*r^alpha"],
    claim="s <= L*epsilon^alpha",
    note="`r` is the distance from a point to its centre, and `s` that between their images.",
)
radius = paper.part(
    lemma28,
    "radius",
    title="The radius with which to begin",
    given=[*HOELDER, "epsilon > 0"],
    claim="L*((epsilon/L)^(1/alpha))^alpha == epsilon",
)

_root = paper.part("lemma29", "root", title="Taking roots", given="a^2 <= b", claim="a <= sqrt(b)")

_KERNEL = [
    "abs(dot(u, u) - dot(u, v)) <= L*h^alpha",
    "abs(dot(v, v) - dot(u, v)) <= L*h^alpha",
]
lemma29 = paper.lemma(
    "29",
    given=["u is vector", "v is vector", *_KERNEL],
    ours=[*HOELDER, "h >= 0"],
    claim="norm(u - v) <= sqrt(2*L)*h^(alpha/2)",
    proof=[
        calc(
            "norm(u - v)^2",
            step("== dot(u, u) - dot(u, v) + dot(v, v) - dot(u, v)"),
            step("<= 2*L*h^alpha"),
        ),
        calc(
            "norm(u - v)",
            step(
                "<= sqrt(2*L*h^alpha)",
                by=use(_root, a="norm(u - v)", b="2*L*h^alpha"),
                only="norm(u - v)^2 <= 2*L*h^alpha",
            ),
            step("== sqrt(2*L)*h^(alpha/2)"),
        ),
    ],
    note="`u` and `v` are the features of two points at distance `h`.",
)
paper.reading(
    lemma29,
    "narrow_root",
    claim="norm(u - v) <= sqrt(2)*L*h^(alpha/2)",
    ruled_out="the root must cover `2*L`",
    witness={"L": "1/2", "alpha": 1, "h": 1, "u": ("1/2", 0), "v": ("-1/2", 0)},
)


dirac = paper.part(
    lemma29,
    "dirac",
    title="The distance between two features of the Dirac kernel",
    given=["u is vector", "v is vector", "dot(u, u) == 1", "dot(v, v) == 1", "dot(u, v) == 0"],
    claim="norm(u - v) == 1",
    erratum=Erratum("typo", "two features of the Dirac kernel are `sqrt(2)` apart, not 1"),
    witness={"u": (1, 0), "v": (0, 1)},
)
paper.repaired(dirac, claim="norm(u - v) == sqrt(2)")

"""How a class of functions, its cover and a sample are written.

`g[j, i]` is centre j of a cover at sample point i, for j up to N. `f[j, l, i]` is member l of the
ball around that centre, for l up to M. No bound depends on M, so a statement about these is one
about every finite part of the class, and in the limit about every countable part.
"""

from lemmacheck import calc, every, have, step, suppose, use

from . import paper


def whole(*names):
    """The convention that these are positive integers."""
    return [f"{name} in Z and {name} >= 1" for name in names]


VARIANCES = ["V_g is sequence", "forall j, i: Var[g[j, i]] == V_g[j]"]


def centres(top=1):
    return [
        "g is random sequence",
        "E_g is sequence",
        'premise("{g} is independent in its last index")',
        f"forall j, i: 0 <= g[j, i] <= {top}",
        "forall j, i: E[g[j, i]] == E_g[j]",
    ]


def members(f, radius, top=1):
    return [
        f"{f} is random sequence",
        f"E_{f} is sequence",
        f"forall j, l, i: 0 <= {f}[j, l, i] <= {top}",
        f"forall j, l, i: E[{f}[j, l, i]] == E_{f}[j, l]",
        f"forall j, l, i: abs({f}[j, l, i] - g[j, i]) <= {radius}",
    ]


SAMPLE_MEANS = {
    "f_bar[j, l]": "sum(f[j, l, i], i, 1, m)/m",
    "g_bar[j]": "sum(g[j, i], i, 1, m)/m",
}
# The same for one member and its centre, and the instance that picks them out.
ONE_MEAN = {"f_bar": "sum(f[i], i, 1, m)/m", "g_bar": "sum(g[i], i, 1, m)/m"}
CENTRE = {"g[i]": "g[j, i]", "E_g": "E_g[j]"}
MEMBER = {"f[i]": "f[j, l, i]", "E_f": "E_f[j, l]"}


def some_centre(event):
    return f"P[exists({event}, j, 1, N)]"


def some_member(event):
    return f"P[exists(exists({event}, l, 1, M), j, 1, N)]"


def for_each_member(*steps):
    return every("1 <= j <= N", every("1 <= l <= M", *steps))


def _for_all_members(fact):
    return f"all(all({fact}, l, 1, M), j, 1, N)"


_TWO_SIDES = ["U is random sequence", "W is random sequence"]
_UNLIKELY = some_member("U[j, l] > W[j, l]") + " <= q"

union = paper.part(
    "cover",
    "union",
    title="Union bound over the centres",
    given=["A is random sequence", "t is sequence", "all(P[A[j] > t[j]] <= q, j, 1, N)"],
    ours=whole("N"),
    claim=some_centre("A[j] > t[j]") + " <= N*q",
    proof=calc(
        some_centre("A[j] > t[j]"),
        step("<= sum(P[A[j] > t[j]], j, 1, N)", only=whole("N")),
        step("<= N*q"),
    ),
)

transfer = paper.part(
    "cover",
    "transfer",
    title="Transfer from centres to members",
    given=[
        *_TWO_SIDES,
        "A is random sequence",
        "t is sequence",
        _for_all_members("A[j] <= t[j] implies U[j, l] <= W[j, l]"),
        some_centre("A[j] > t[j]") + " <= q",
    ],
    ours=whole("N", "M"),
    claim=_UNLIKELY,
)

inclusion = paper.part(
    "cover",
    "inclusion",
    title="Inclusion of events",
    given=[
        *_TWO_SIDES,
        "A is random sequence",
        "T is random sequence",
        _for_all_members("A[j, l] <= T[j, l] implies U[j, l] <= W[j, l]"),
        some_member("A[j, l] > T[j, l]") + " <= q",
    ],
    ours=whole("N", "M"),
    claim=_UNLIKELY,
)

_weakening = paper.part(
    "cover",
    "weakening",
    title="Weakening of the error term",
    given=[*_TWO_SIDES, "a <= b", some_member("U[j, l] > W[j, l] + a") + " <= q"],
    ours=whole("N", "M"),
    claim=some_member("U[j, l] > W[j, l] + b") + " <= q",
    proof=[
        for_each_member(
            suppose("U[j, l] <= W[j, l] + a", have("U[j, l] <= W[j, l] + b", only="a <= b"))
        ),
        use(inclusion, {"A": "U", "T[j, l]": "W[j, l] + a", "W[j, l]": "W[j, l] + b"}),
    ],
)


def weaken(true_mean, estimate, a, b):
    """From the bound with error term `a`, at level exp(-x), to the one with `b`."""
    values = {"U[j, l]": true_mean, "W[j, l]": estimate}
    return use(_weakening, values, a=a, b=b, q="exp(-x)")

"""How a class of functions, its cover and a sample are written.

`g[j, i]` is centre j of a cover at sample point i, for j up to N. `f[j, l, i]` is member l of the
ball around that centre, for l up to M. No bound depends on M, so a statement about these is one
about every finite part of the class, and in the limit about every countable part.
"""

from lemmacheck import use

from . import paper


def whole(*names):
    """The convention that these are positive integers."""
    return [f"{name} in Z and {name} >= 1" for name in names]


INDEPENDENT = 'premise("{g} is independent in its last index")'
MEAN_G = "forall j, i: E[g[j, i]] == E_g[j]"
VARIANCE_G = "forall j, i: Var[g[j, i]] == V_g[j]"
VARIANCES = ["V_g is sequence", VARIANCE_G]


def centres(top=1):
    return [
        "g is random sequence",
        "E_g is sequence",
        INDEPENDENT,
        f"forall j, i: 0 <= g[j, i] <= {top}",
        MEAN_G,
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


def some_centre(event):
    return f"P[exists({event}, j, 1, N)]"


def some_member(event):
    return f"P[exists(exists({event}, l, 1, M), j, 1, N)]"


_weakening = paper.lemma(
    "weakening",
    title="A bound stays true when its error term grows",
    given=[
        "U is sequence",
        "W is random sequence",
        "a <= b",
        some_member("U[j, l] > W[j, l] + a") + " <= q",
    ],
    ours=whole("N", "M"),
    claim=some_member("U[j, l] > W[j, l] + b") + " <= q",
)


def weaken(true_mean, estimate, a, b):
    """From the bound with error term `a`, at level exp(-x), to the one with `b`."""
    values = {"U[j, l]": true_mean, "W[j, l]": estimate}
    return use(_weakening, values, a=a, b=b, q="exp(-x)")

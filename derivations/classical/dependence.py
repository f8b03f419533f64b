"""Functions of independent variables, and the passage from a mixing sequence to such variables."""

from . import paper

_YU = "Yu, Rates of convergence for empirical processes of stationary mixing sequences (1994)"
_BLOCKS = ["mu in Z", "mu >= 1", "b in Z", "b >= 1", "beta >= 0"]

paper.theorem(
    "mcdiarmid",
    title="McDiarmid's inequality",
    cited="McDiarmid, On the method of bounded differences (1989)",
    given=[
        "F is random",
        "c is sequence",
        "m in Z",
        "m >= 1",
        'premise("{F} is a function of {m} independent variables, and changing one of them changes '
        'it by at most the matching term of {c}")',
        "sum(c[i]^2, i, 1, m) > 0",
        "t >= 0",
    ],
    claim="finite(E[F]) and P[F - E[F] >= t] <= exp(-2*t^2/sum(c[i]^2, i, 1, m))",
    note="For the lower tail, apply it to `-F`.",
)

paper.theorem(
    "yu_coupling",
    title="Yu's comparison with independent blocks",
    cited=f"{_YU}, as quoted by Guo",
    given=[
        "X is random",
        "Y is random",
        'premise("{X} and {Y} are one measurable function, of {mu} alternate blocks of length {b} '
        "of a stationary sequence with mixing coefficient {beta} at that distance, and of "
        'independent blocks with the same laws")',
        'premise("the function behind {X} takes values between 0 and {M}")',
        "M >= 0",
        *_BLOCKS,
    ],
    claim="finite(E[X]) and finite(E[Y]) and abs(E[X] - E[Y]) <= M*(mu - 1)*beta",
)

paper.theorem(
    "yu_blocking",
    title="Yu's blocking bound",
    cited=f"{_YU}, as quoted by Guo",
    given=[
        "U is random",
        "F is random",
        'premise("{U} is at most the uniform deviation of a bounded class on {n} points of a '
        "stationary sequence with mixing coefficient {beta} at distance {b}, and {F} is the "
        'largest absolute centred sum of that class over {mu} independent blocks, divided by {n}")',
        "n == 2*mu*b",
        *_BLOCKS,
        "epsilon > 0",
    ],
    claim="P[U >= epsilon] <= 2*P[F >= epsilon/3] + 4*mu*beta",
)

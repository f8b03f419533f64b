"""The dimension-free bound for dictionary learning.

The bound holds for all dictionaries at once exactly if it holds for one that is chosen, in any way,
after seeing the sample. `G` is the gap of that one.
"""

from . import paper

paper.theorem(
    "maurer_pontil",
    title="Maurer and Pontil's bound",
    cited="Maurer and Pontil, K-dimensional coding schemes in Hilbert spaces (2010), "
    "as quoted by Vainsencher, Mannor and Bruckstein",
    given=[
        "G is random",
        'premise("{G} is the true less the empirical mean squared error, on {m} independent '
        "signals in the unit ball, of a dictionary of {p} atoms in that ball, with coefficients "
        'from a fixed set in the l1 ball of radius {lambda}")',
        'premise("the set of coefficients behind {G} contains 0")',
        "lambda >= 1",
        "m in Z",
        "m >= 1",
        "p in Z",
        "p >= 1",
        "x >= 0",
    ],
    where={
        "epsilon": "sqrt(p^2*(14*lambda + sqrt(log(16*m*lambda^2))/2)^2/m) + sqrt(x/(2*m))",
    },
    claim="P[G > epsilon] <= exp(-x)",
    bound="epsilon",
    failure="exp(-x)",
)

"""Rademacher and Gaussian averages of a class of functions.

On m points, each is 2/m times the expected supremum of the weighted sum, with no absolute value.
"""

from . import paper

paper.theorem(
    "symmetrisation",
    title="Symmetrisation",
    cited="the symmetrisation lemma for empirical processes",
    given='premise("{S} is the expected supremum of the true less the empirical mean of a bounded '
    'class on independent points of one law, and {R} is its Rademacher average")',
    claim="S <= R",
)

paper.theorem(
    "gaussian_comparison",
    title="Rademacher and Gaussian averages",
    cited="the comparison of Rademacher with Gaussian averages",
    given='premise("{R} and {Gamma} are the Rademacher and the Gaussian average of one class")',
    claim="R <= sqrt(pi/2)*Gamma",
)

paper.theorem(
    "sudakov_fernique",
    title="The Sudakov-Fernique inequality",
    cited="the Sudakov-Fernique inequality",
    given='premise("{A} and {B} are the expected suprema of two centred Gaussian processes on one '
    'set, and no increment of the first has a larger variance than that of the second")',
    claim="A <= B",
)

paper.theorem(
    "maurer_pontil_rademacher",
    title="Maurer and Pontil's bound on a Rademacher average",
    cited="Maurer and Pontil, K-dimensional coding schemes in Hilbert spaces (2010), "
    "as quoted by Guo",
    given=[
        'premise("{R} is the Rademacher average, on {m} independent points of the unit ball, of '
        "the squared distances to the images of a nonempty closed subset of the unit ball under "
        'operators with {K} columns of norm at most {c}")',
        "c >= 1",
        "K in Z",
        "K >= 1",
        "m in Z",
        "m >= 1",
    ],
    claim="R <= 6*c^2*K^2*sqrt(pi/m)",
)

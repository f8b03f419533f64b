"""Spheres, balls and eigenvalues."""

from . import paper

paper.theorem(
    "levy",
    title="Lévy's isoperimetric inequality",
    cited="Lévy, Problèmes concrets d'analyse fonctionnelle (1951), "
    "as quoted by Vainsencher, Mannor and Bruckstein",
    given=[
        "T is random",
        'premise("{T} is the signed angle from a fixed equator to a uniform point of the unit '
        'sphere in {n} dimensions")',
        "n in Z",
        "n >= 3",
        "epsilon >= 0",
    ],
    claim="P[T >= epsilon] <= sqrt(pi/8)*exp(-(n - 2)*epsilon^2/2)",
)

paper.theorem(
    "gershgorin",
    title="Gershgorin's circle theorem",
    cited="Gershgorin's circle theorem",
    given=[
        "G is sequence",
        "v is sequence",
        "k in Z",
        "k >= 1",
        "all(sum(G[i, j]*v[j], j, 1, k) == lambda*v[i], i, 1, k)",
        "exists(v[i] != 0, i, 1, k)",
    ],
    claim="exists(abs(lambda - G[i, i]) <= sum(abs(G[i, j]), j, 1, k) - abs(G[i, i]), i, 1, k)",
    note="For a real eigenvalue `lambda` of a real matrix.",
)

paper.theorem(
    "ball_cover",
    title="The covering number of a ball",
    cited="the volume bound for covers of a ball, as in Cucker and Smale, "
    "On the mathematical foundations of learning (2002)",
    given=[
        'premise("{N} is the least size of an {epsilon}-cover, by its own points, of a subset of '
        'the unit ball of a normed space of dimension {d}")',
        "d in Z",
        "d >= 1",
        "0 < epsilon <= 4",
    ],
    claim="N <= (4/epsilon)^d",
)

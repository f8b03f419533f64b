"""Guo's paper. Its (1) to (7) are definitions, and have no verdict."""

from lemmacheck import Paper

paper = Paper(
    "mixing",
    title="Sample Complexity of Dictionary Learning on Stationary Mixing Data",
    authors="Li-juan Guo",
)

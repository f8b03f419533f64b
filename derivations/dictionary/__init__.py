"""Vainsencher, Mannor and Bruckstein's paper, in a copy from before publication."""

from lemmacheck import Paper

paper = Paper(
    "dictionary",
    title="The Sample Complexity of Dictionary Learning",
    authors="Daniel Vainsencher, Shie Mannor and Alfred M. Bruckstein",
)

"""What a letter usually stands for, where the text does not say."""

import re

from lemmacheck.syntax.latex.scope import letter_of

COUNTS = tuple("dmnKMNT")
_CONSTANT = re.compile("[cCK](?:_prime)*")
_RANDOM = re.compile(r"[AIJSUVWXYZ]|xi|zeta|tau|\w+_hat(?:_\w+)?")


def is_constant(key: str) -> bool:
    """Whether it is the kind of name that one bound after another gives its constant."""
    return bool(_CONSTANT.fullmatch(letter_of(key)))


def looks_random(key: str) -> bool:
    return bool(_RANDOM.fullmatch(letter_of(key)))

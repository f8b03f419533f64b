"""What a bound raises and warns."""

from lemmacheck.terms.errors import InputError


class HypothesisError(InputError):
    """A point breaks a hypothesis of the bound, or the bound has no real value there."""


class BoundWarning(UserWarning):
    """The statement behind a bound is refuted, or its proof has a gap."""


class UndecidedError(ArithmeticError):
    """A search found no sample size, and could not prove that there is none."""

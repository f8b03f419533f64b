"""Prove or refute each step of a chain of inequalities.

The names below are the whole public API. Each is imported when it is first used, so that
importing the package, and `lemmacheck --help`, load no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lemmacheck.derivation.result import Result as Result
    from lemmacheck.kernel.verdict import Verdict as Verdict
    from lemmacheck.search.outcome import UnsoundError as UnsoundError
    from lemmacheck.terms.errors import InputError as InputError

__version__ = "0.1.0"

_HOMES = {
    "InputError": "terms.errors",
    "Result": "derivation.result",
    "UnsoundError": "search.outcome",
    "Verdict": "kernel.verdict",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lemmacheck' has no attribute {name!r}")
    return getattr(import_module(f"lemmacheck.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

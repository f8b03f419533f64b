"""The statements among some targets that mark a constant."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lemmacheck.derivation import bundled
from lemmacheck.derivation.model import Constant, Statement
from lemmacheck.sources.targets import Target, flattened, load_targets
from lemmacheck.syntax.reading import listed


def with_constants(
    targets: Iterable[Target | Iterable[Target]], run_python: bool = False
) -> list[Statement]:
    """A target may also be the id of one bundled constant. Warns if there are none."""
    given = list(flattened(targets))
    singled = {target: found for target in given if (found := next(_by_suffix(target), None))}
    rest = [target for target in given if target not in singled]
    sources = load_targets(rest, run_python) if rest or not given else []
    statements = [s for s in sources if isinstance(s, Statement) and listed(s.constants)]
    whole = {statement.id for statement in statements}
    statements += [statement for statement in singled.values() if statement.id not in whole]
    if not statements:
        hint = "a .py derivation marks one with constants=Constant(name)"
        warnings.warn(f"these targets have no constants; {hint}", stacklevel=2)
    return statements


def _by_suffix(target: Target) -> Iterator[Statement]:
    statement = bundled.find(target.rpartition(".")[0]) if isinstance(target, str) else None
    for constant in listed(statement.constants) if statement else ():
        if statement and isinstance(constant, Constant) and constant.id_in(statement) == target:
            yield replace(statement, constants=constant)

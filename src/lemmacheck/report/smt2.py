"""The solver obligations of each proof, as SMT-LIB scripts that any solver should find `unsat`."""

import re
from collections.abc import Iterable, Iterator

from lemmacheck.derivation.result import Result
from lemmacheck.report.text import printable

_LONGEST_STEM = 100


def _comment(text: str) -> str:
    return "; " + printable(" ".join(text.split())) + "\n"


def _scripts(results: Iterable[Result]) -> Iterator[tuple[Result, str]]:
    for result in results:
        scripts = result._outcome.obligations if result._outcome else ()
        for count, script in enumerate(scripts, 1):
            heading = _comment(f"{result.id}, obligation {count} of {len(scripts)}")
            yield result, f"{heading}{_comment(result.read)}{script.strip()}\n"


def smt2_of(results: Iterable[Result]) -> str:
    """Every script in one file, with `(reset)` between them."""
    body = "(reset)\n\n".join(script for _, script in _scripts(results))
    promise = "Each (check-sat) below must answer unsat." if body else "No proof called a solver."
    return f"{_comment(f'Written by lemmacheck. {promise}')}\n{body}"


def smt2_files(results: Iterable[Result]) -> dict[str, str]:
    """Each script under a file name of its own."""
    return {
        f"{count:04}-{re.sub(r'[^A-Za-z0-9._-]', '_', result.id)[:_LONGEST_STEM]}.smt2": script
        for count, (result, script) in enumerate(_scripts(results), 1)
    }

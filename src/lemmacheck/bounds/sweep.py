"""Several bounds over one grid, as a table, CSV or a plot."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lemmacheck.bounds.bound import Bound, Outside, bound, plain_name
from lemmacheck.bounds.errors import HypothesisError
from lemmacheck.bounds.inputs import Column, numeral
from lemmacheck.derivation.result import Displayed
from lemmacheck.syntax.reading import listed
from lemmacheck.terms.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Displayed):
    """`values[label]` has one dimension for each of `axes`, in order."""

    axes: Mapping[str, NDArray[Any]]
    fixed: Mapping[str, Any]
    values: Mapping[str, NDArray[Any]]
    quantity: str = "bound"

    def __repr__(self) -> str:
        rows = self.table()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """Each point of the grid, then the value of each bound there."""
        columns = [column.flat for column in self.values.values()]
        for point, *values in zip(product(*self.axes.values()), *columns, strict=True):
            yield *point, *values

    def table(self, digits: int = 6) -> list[list[str]]:
        """The header and the rows, as text. A dash is a point with no value."""
        count = len(self.axes)
        body = [
            [*map(numeral, row[:count]), *(_cell(value, digits) or "-" for value in row[count:])]
            for row in self.rows()
        ]
        return [[*self.axes, *self.values], *body]

    def csv(self) -> str:
        """With every digit. A point with no value is an empty field."""
        text, count = io.StringIO(), len(self.axes)
        writer = csv.writer(text, lineterminator="\n")
        # A spreadsheet would run a heading such as -log(x) as a formula of its own.
        writer.writerow("'" * (h[:1] in "=+-@\t\r") + h for h in (*self.axes, *self.values))
        for row in self.rows():
            writer.writerow([*map(numeral, row[:count]), *(_cell(v, None) for v in row[count:])])
        return text.getvalue()

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Against the longest axis, with a curve for each bound and each value of the others."""
        from lemmacheck.bounds.plot import draw

        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.subplots(layout="constrained")[1]
        draw(self, ax)
        return ax


def _cell(value: Any, digits: int | None) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if digits and isinstance(value, float):
        return f"{value:.{digits}g}"
    return value if isinstance(value, str) else numeral(value, in_full=True)


def shared_out(
    bounds: Sequence[Bound], values: Mapping[str, Any], also: Iterable[str] = ()
) -> list[dict[str, Any]]:
    """For each bound, the values that it takes. One that none takes goes to all, to be refused."""
    to_all = {key for key in values if not any(f.accepts(key) for f in bounds)}.union(also)
    return [{k: v for k, v in values.items() if f.accepts(k) or k in to_all} for f in bounds]


def split(values: Mapping[str, Any]) -> tuple[dict[str, NDArray[Any]], dict[str, Any]]:
    """The names that have a list of values, and those that have one."""
    axes, fixed = {}, {}
    for key, value in values.items():
        name = plain_name(key)
        given = Column(name, value).given
        if name in axes or name in fixed:
            raise InputError(f"{name} is given twice")
        if given.ndim > 1 or given.size == 0:
            raise InputError(f"give {name} one value, or a flat list of them")
        if given.ndim:
            axes[name] = given
        else:
            fixed[name] = given[()]
    return axes, fixed


def tabulate(bounds: Mapping[str, Bound], values: Mapping[str, Any]) -> Sweep:
    axes, fixed = split(values)
    shape = tuple(map(len, axes.values()))
    grid = dict(zip(axes, np.meshgrid(*axes.values(), indexing="ij", sparse=True), strict=True))
    shares = shared_out(list(bounds.values()), fixed | grid)
    columns = {}
    for (label, function), share in zip(bounds.items(), shares, strict=True):
        try:
            columns[label] = np.broadcast_to(function(**share), shape)
        except HypothesisError as error:
            raise HypothesisError(f"{label[:80]}: {error}") from None
    return Sweep(axes, fixed, columns)


def sweep(bounds: object, /, *, outside: Outside = "raise", **values: Any) -> Sweep:
    """Evaluate bounds at every combination of the values that are lists.

    `bounds` is what `bound` takes or returns, a list of such, or a dictionary from labels to them.
    Each takes the names that it knows. `outside` applies to those that are not yet a Bound.
    """

    def made(source: object) -> Bound:
        return source if isinstance(source, Bound) else bound(source, outside=outside)

    if isinstance(bounds, Mapping):
        labelled = {str(label): made(source) for label, source in bounds.items()}
    else:
        labelled = {function.label: function for function in map(made, listed(bounds))}
    if not labelled:
        raise InputError("give at least one bound")
    return tabulate(labelled, values)

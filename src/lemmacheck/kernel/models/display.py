"""A model in words and as a table. Nothing here bears on a verdict."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from flint import ctx

from lemmacheck.kernel.closed import value_text
from lemmacheck.kernel.models.definitions import Formulas
from lemmacheck.kernel.models.enclosure import enclose
from lemmacheck.kernel.models.folding import coordinates
from lemmacheck.kernel.models.model import INDEX_NAMES, Entry, Model, Table
from lemmacheck.syntax.printer import show
from lemmacheck.terms.sorts import Sorts
from lemmacheck.terms.tree import ZERO, Term


def _tuple_text(parts: Iterable[str]) -> str:
    return f"({', '.join(parts)})"


def _exact_text(value: Term) -> str:
    return _tuple_text(map(show, value.args)) if value.op == "vector" else show(value)


def sides_text(left: Term, right: Term) -> tuple[str, str]:
    """With enough digits to tell them apart, where they differ."""

    def text(value: Term, digits: int) -> str:
        if value.op == "vector":
            return _tuple_text(text(part, digits) for part in value.args)
        if value.scalar:
            return value_text(value, digits)
        with ctx.workprec(96 if digits < 20 else 256):
            return str(enclose(value).str(digits, radius=False))

    if "vector" in (left.op, right.op):
        columns = zip_longest(coordinates(left), coordinates(right), fillvalue=ZERO)
        left, right = (Term("vector", side) for side in zip(*columns, strict=True))
    for digits in (12, 24, 48):
        if text(left, digits) != text(right, digits):
            return text(left, digits), text(right, digits)
    return text(left, 12), text(right, 12)


def _law_text(entry: Entry, shared: tuple[Term, ...]) -> str:
    if len(set(entry.values)) == 1:
        return _exact_text(entry.values[0])
    values, weights = map(_exact_text, entry.values), map(show, entry.weights or shared)
    return f"[{', '.join(values)}] with probabilities [{', '.join(weights)}]"


def _rows(name: str, table: Table) -> Iterator[tuple[str, Entry]]:
    """Each entry under its label, and then how the sequence continues."""
    box = table.box
    if not box:
        yield name, table.entries[()]
        return
    general = f"{name}[{', '.join(INDEX_NAMES[: len(box)])}]"
    if {*table.entries.values(), table.before} == {table.after}:
        yield f"every {general}", table.after
        return
    for index in sorted(table.entries):
        yield f"{name}[{', '.join(map(str, index))}]", table.entries[index]
    if table.before != table.after:
        yield f"{general} for i < {box[0][0]}", table.before
    later = table.before != table.after and len(box) == 1
    yield f"{general} for i > {box[0][-1]}" if later else f"every other {general}", table.after


def witness_of(names: Iterable[str], model: Model, formulas: Formulas) -> dict[str, str]:
    def text(name: str) -> str:
        if name in model.numbers:
            return show(model.numbers[name])
        if name in formulas.definitions:
            return f"{{{show(formulas.definitions[name])}}}"
        rows = list(_rows(name, model.tables[name]))
        if not formulas.sorts[name].sequence:
            return _law_text(rows[0][1], model.weights)
        listed = ", ".join(f"{label} = {_law_text(entry, model.weights)}" for label, entry in rows)
        own = any(entry.weights and len(set(entry.values)) > 1 for _, entry in rows)
        return f"{{{listed}{', all independent' if own else ''}}}"

    return {name: text(name) for name in names}


def table_of(model: Model, sorts: Sorts) -> tuple[tuple[str, ...], ...]:
    """A row for each object and a column for each shared outcome."""
    rows = [
        (label, entry, sorts[name].random)
        for name in sorted(model.tables)
        for label, entry in _rows(name, model.tables[name])
    ]
    varies = any(len(set(entry.values)) > 1 and not entry.weights for _, entry, _ in rows)
    width = len(model.weights) if varies else 1
    lines: list[tuple[str, ...]] = [("", "value")]
    if varies:
        header = ("", *(f"outcome {count + 1}" for count in range(width)))
        lines = [header, ("probability", *map(show, model.weights))]
    for label, entry, random in rows:
        if entry.weights and len(set(entry.values)) > 1:
            cells = [f"{_law_text(entry, ())}, independently"]
        elif random:
            cells = [_exact_text(entry.values[k % len(entry.values)]) for k in range(width)]
        else:
            cells = [_exact_text(entry.values[0])]
        lines.append((label, *cells, *[""] * (width - len(cells))))
    return tuple(lines) if rows else ()

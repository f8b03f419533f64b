"""The table of constants: each as printed, and as derived again."""

from collections.abc import Container, Iterable

from lemmacheck.derivation.constants import DerivedConstant
from lemmacheck.report.document.model import Code, Grid, Prose, Ref, Strong
from lemmacheck.report.document.prose import formula, listed, note, sentence, value
from lemmacheck.terms.tree import Term, var

_HEADER = ("Constant", "Printed", "By the same argument", "Holds")
_HOLDS: dict[bool | None, Prose] = {True: ("yes",), False: (Strong("no"),), None: ("open",)}
_LIMIT = " -> "


def _place(text: str) -> Prose:
    """Where an extreme is reached, such as `m = 2` or `n -> oo`."""
    name, arrow, end = text.partition(_LIMIT)
    return (formula(name, name), " → ", formula(end, end)) if arrow else (formula(text, text),)


def _derived(row: DerivedConstant, ids: Container[str]) -> Prose:
    if row._closed_form is None:
        bounds = (("proved at ", row.proved_at), ("refuted at ", row.refuted_at))
        found = listed((words, value(text)) for words, text in bounds if text)
        return sentence(found or note(row.message, ids))
    digits = value(row.value) if row.value else None
    inexact = isinstance(digits, Term) and digits is not row._closed_form
    places = listed(_place(text) for text in row.extreme if text != "every point")
    return (
        row._closed_form,
        *((", about ", digits) if digits and inexact else ()),
        *((", at ", *places) if places else ()),
        ".",
    )


def _row(row: DerivedConstant, ids: Container[str]) -> tuple[Prose, ...]:
    place = (var(row.name), " in ", Ref(row.statement)) if row.statement in ids else (Code(row.id),)
    printed, derived = row._printed or formula(row.printed), _derived(row, ids)
    if isinstance(printed, Term) and printed.free:
        # An expression needs the wide column.
        same = printed is row._closed_form
        derived = (printed, ", as printed.") if same else (*derived, " Printed: ", printed, ".")
        printed = "formula"
    return place, (printed,), derived, _HOLDS[row.holds]


def constants_table(rows: Iterable[DerivedConstant], ids: Container[str]) -> Grid | None:
    body = [_row(row, ids) for row in rows]
    return Grid((tuple((title,) for title in _HEADER), *body)) if body else None

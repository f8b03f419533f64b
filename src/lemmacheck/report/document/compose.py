"""The whole document: its sections, its errata, and what it takes on trust."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, product
from pathlib import Path
from string import ascii_uppercase

from lemmacheck.derivation import bundled
from lemmacheck.derivation.constants import DerivedConstant
from lemmacheck.derivation.model import Heading, Statement
from lemmacheck.derivation.result import Result
from lemmacheck.derive.answers import Derived
from lemmacheck.report.basis import theorems
from lemmacheck.report.document.answers import answer_entry
from lemmacheck.report.document.constants import constants_table
from lemmacheck.report.document.errata import errata
from lemmacheck.report.document.model import (
    Document,
    Entry,
    Name,
    Paragraph,
    Prose,
    Ref,
    Section,
    Trust,
)
from lemmacheck.report.document.opening import final_theorems, main_table
from lemmacheck.report.document.precedents import Precedents
from lemmacheck.report.document.prose import note
from lemmacheck.report.document.statements import derived_entry, lone_entry, name_of, short_id

_MANY_DETAILS = 5


def compose(
    results: Iterable[Result], title: str = "", constants: Iterable[DerivedConstant] = ()
) -> Document:
    groups = list(_with_steps(results))
    statements = _mentioned([rows[0] for rows in groups])
    entries = _entries(groups, statements)
    every_row = [row for entry in entries.values() for row in (entry.result, *entry.steps)]
    return Document(
        title or "Checked derivations",
        tuple(_sections(entries.values())),
        tuple(main_table(entries, statements)),
        tuple(final_theorems(entries)),
        errata(entries, statements),
        constants_table(constants, statements),
        tuple(_cited(entries, statements, theorems)),
        tuple(_cited(entries, statements, lambda row: row.unchecked)),
        tuple(sorted({tool for row in every_row for tool in row.trusts})),
        {id: _outside_name(statement) for id, statement in statements.items() if id not in entries},
    )


def _with_steps(results: Iterable[Result]) -> Iterator[list[Result]]:
    """Each statement's row followed by those of its steps. Any other row stands alone."""
    rows = list(results)
    at = 0
    while at < len(rows):
        outline = rows[at]._outline
        wanted = [line.id for line in outline.lines if line.id] if outline else []
        following = [row.id for row in rows[at + 1 : at + 1 + len(wanted)]]
        size = 1 + len(wanted) if following == wanted else 1
        yield rows[at : at + size]
        at += size


def _mentioned(heads: Sequence[Result]) -> dict[str, Statement]:
    """Every statement that the document may refer to, by id."""
    outlines = [head._outline for head in heads if head._outline]
    papers = {
        id(statement.siblings): statement.siblings
        for outline in outlines
        for statement in (outline.statement, *outline.uses)
    }
    found = {id: statement for siblings in papers.values() for id, statement in siblings.items()}
    for cite in {cite for head in heads for cite in head.cites} - found.keys():
        if statement := bundled.find(cite):
            found[cite] = statement
    return found


def _outside_name(statement: Statement) -> str:
    name = name_of(statement)
    if name.own or not statement.title:
        return str(name) if name.own else statement.id
    # A title of ours may be a whole sentence.
    return statement.title if statement.cited else f"\u201c{statement.title}\u201d"


def _entries(groups: list[list[Result]], statements: Mapping[str, Statement]) -> dict[str, Entry]:
    alphabet = ("".join(w) for n in count(1) for w in product(ascii_uppercase, repeat=n))
    letters: dict[tuple[str, str], str] = {}
    claims = count(1)
    entries: dict[str, Entry] = {}
    repeats: dict[str, int] = {}
    earlier: dict[str, Precedents] = defaultdict(Precedents)
    present = {rows[0].id for rows in groups}
    for rows in groups:
        head = rows[0]
        id = stem = short_id(head)
        while id in entries:
            repeats[stem] = repeats.get(stem, 1) + 1
            id = f"{stem}.{repeats[stem]}"
        if outline := head._outline:
            statement = outline.statement
            key = statement.paper.id, statement.number
            if not name_of(statement).own and key not in letters:
                letters[key] = next(alphabet)
            name = name_of(statement, letters.get(key, ""))
            entries[id] = derived_entry(id, name, rows, statements, earlier[statement.paper.id])
            if statement.same_as in present:
                same = Paragraph(("This is another id for ", Ref(statement.same_as), "."))
                entries[id] = replace(
                    entries[id], statement=(same,), shortened=(), verdict=(), proof=(), uses=()
                )
        elif isinstance(head, Derived):
            entries[id] = answer_entry(id, next(claims), head)
        else:
            name = Name("Step" if head.kind == "step" else "Claim", str(next(claims)))
            before = next(reversed(entries.values()), None)
            entries[id] = lone_entry(id, name, head, statements, before)
    return entries


def _sections(entries: Iterable[Entry]) -> Iterator[Section]:
    """One for each paper or file, and then the details of their proofs, so that results adjoin.

    A statement that could not be read stays with its paper.
    """
    listed = list(entries)
    papers = {o.statement.paper.id: o.statement.paper for e in listed if (o := e.result._outline)}
    members: dict[Heading, list[Entry]] = {}
    for entry in listed:
        outline, file = entry.result._outline, Path(entry.result.file or "Claims")
        source = outline.statement.paper if outline else Heading(file.name)
        if outline is None and file.suffix == ".py":
            source = papers.get(entry.id.partition(".")[0], source)
        members.setdefault(source, []).append(entry)
    later = []
    for source, its in members.items():
        title = source.title or source.id
        details: list[Entry] = []
        results: list[Entry] = []
        for entry in its:
            outline = entry.result._outline
            (details if outline and outline.statement.is_detail else results).append(entry)
        if results and len(details) >= _MANY_DETAILS:
            yield Section(title, note(source.authors), tuple(results))
            later.append(Section(f"Details: {title}", (), tuple(details)))
        else:
            yield Section(title, note(source.authors), tuple(its))
    yield from later


def _cited(
    entries: Mapping[str, Entry],
    statements: Mapping[str, Statement],
    cites: Callable[[Result], Iterable[str]],
) -> Iterator[Trust]:
    dependants: dict[str, list[str]] = {}
    for entry in entries.values():
        for cite in dict.fromkeys(c for row in (entry.result, *entry.steps) for c in cites(row)):
            dependants.setdefault(cite, []).extend([entry.id] if entry.id != cite else [])
    for cite, ids in dependants.items():
        what: Prose = note(cite, statements)
        if cite in statements:
            what = (Ref(cite), ": ", *note(str(statements[cite].cited), statements))
        # Those that cite least are the nearest to it.
        yield Trust(what, tuple(sorted(ids, key=lambda id: len(entries[id].result.cites))))

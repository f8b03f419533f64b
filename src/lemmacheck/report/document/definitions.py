"""Which of a statement's definitions to print, and how to use their names in expanded terms."""

from collections.abc import Iterable
from itertools import islice, product

from lemmacheck.derivation.notation import Definition
from lemmacheck.derivation.outline import Outline
from lemmacheck.derivation.premises import in_words, with_subjects
from lemmacheck.terms.tree import BINDERS, PROPOSITIONS, Term, call, free_names, subterms, var

_WORTH_ABBREVIATING = 3
_MOST_INDICES = 64


def needed_by(outline: Outline, *terms: Term) -> list[Definition]:
    """Those that the terms mention, or that those mention, and so on."""
    written = outline.reading.notation.written
    names = set(free_names(*map(with_subjects, terms)))
    for _ in written:
        names.update(*(definition.free for definition in written if definition.name in names))
    return [definition for definition in written if definition.name in names]


def in_use(outline: Outline) -> list[Definition]:
    """A variant inherits definitions that neither it nor its proof may mention."""
    reading = outline.reading
    steps = (t for line in outline.lines for t in (line.written, *(v.body for v in line.values)))
    return needed_by(outline, reading.written_claim, *reading.given, *reading.ours, *steps)


def equations(definitions: Iterable[Definition]) -> list[Term]:
    return [call("eq", definition.head, in_words(definition.body)) for definition in definitions]


def abbreviated(term: Term, expanded: Iterable[Definition]) -> Term:
    """The term with the statement's definitions folded back into their names."""
    parts = list(subterms(term))
    bound = {part.name for part in parts if part.op in BINDERS}
    indices = {index for part in parts if part.op == "index" for index in part.args[1:]}
    names: dict[Term, Term] = {}
    for definition in expanded:
        name, body = definition.name, definition.body
        worth_it = body.free and body.size >= _WORTH_ABBREVIATING and body.op not in PROPOSITIONS
        if worth_it and bound.isdisjoint({name, *definition.free}):
            for at in islice(product(indices, repeat=len(definition.indices)), _MOST_INDICES):
                names[definition.at(at)] = call("index", var(name), *at) if at else var(name)
    done: dict[Term, Term] = {}
    for part in parts:
        done[part] = names.get(part) or part.with_args(done[arg] for arg in part.args)
    return in_words(done[term])

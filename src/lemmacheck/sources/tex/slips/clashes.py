"""Mistakes of form between the terms of a chain: shapes and directions that do not go together."""

from collections.abc import Iterator

from lemmacheck.sources.tex.events import Inline
from lemmacheck.sources.tex.slips.mentions import Mention, inventory, may_hide_names
from lemmacheck.sources.tex.slips.passages import Flaw, Passage, spelling
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import Node, Nodes, descendants, has, spelled, split

_UP, _DOWN = (r"\le", "<"), (r"\ge", ">")


def _terms(nodes: Nodes) -> list[list[Node]]:
    return [term for term in split(nodes, known.SIGNS)[0] if term]


def _is_small(mention: Mention) -> bool:
    return mention.is_letter and mention.stem[0].islower() and not mention.is_script


def _factors(term: Nodes) -> list[Mention] | None:
    """The names in a term that has nothing else but a number before them."""
    start = int(term[0].kind == "number")
    names = [mention for mention in inventory(term[start:]).mentions if not mention.is_script]
    return names if [n for m in names for n in m.nodes] == list(term[start:]) else None


def _is_number(term: Nodes) -> bool:
    """An inner product, a norm, or a quadratic form."""
    heads = [node for node in term if node.kind not in ("script", "number")]
    if len(heads) == 1 and heads[0].encloses(r"\langle", r"\lVert"):
        return True
    names = _factors(term) or []
    ends = len(names) > 1 and _is_small(names[0]) and _is_small(names[-1])
    return ends and names[0].is_transposed and names[-1].name.superscript is None


def vectors_among_numbers(passage: Passage) -> Iterator[Flaw]:
    """A letter that the chain multiplies as a vector is also added to numbers, or equal to one."""
    terms = [(side, term) for side, nodes in enumerate(passage.sides) for term in _terms(nodes)]
    numbers = [term for _, term in terms if _is_number(term)]
    # A plain letter may be a number beside the bold one.
    firsts = (names[0] for term in numbers if len(names := _factors(term) or []) > 1)
    vectors = {first.name.whole for first in firsts}
    for side, term in terms if passage.is_arithmetic else ():
        names = _factors(term) or []
        if len(names) == 1 and names[0].name.whole in vectors:
            lone = names[0]
            if lone.is_transposed or lone.name.superscript is None:
                evidence = (
                    f"{passage.quote(lone.nodes)} is a vector, and stands as a term among numbers "
                    f"such as {passage.quote(next(t for t in numbers if _factors(t)))}"
                )
                yield Flaw(side, "shapes clash", lone.stem, evidence, 0.8)


def twice_transposed(passage: Passage) -> Iterator[Flaw]:
    """`x^T A x^T`, in a chain that has `x^T B x`."""
    terms = [(side, term) for side, nodes in enumerate(passage.sides) for term in _terms(nodes)]
    ends = [(side, pair) for side, term in terms if (pair := _ends(term))]
    forms = {spelling(first) for _, (first, last) in ends if last.name.superscript is None}
    for side, (first, last) in ends:
        if last.is_transposed and spelling(first) in forms:
            evidence = (
                f"{passage.quote(first.bare)} is transposed at both ends of a product, which is "
                "a quadratic form elsewhere in the chain"
            )
            yield Flaw(side, "shapes clash", first.stem, evidence, 0.8)


def _ends(term: Nodes) -> tuple[Mention, Mention] | None:
    """Of a product that starts with a transposed vector, ends with the same, and has it no more."""
    own = [m for m in inventory(term).mentions if any(m.nodes[0] is node for node in term)]
    if len(own) < 2 or own[0].nodes[0] is not term[0] or own[-1].nodes[-1] is not term[-1]:
        return None
    same = [mention for mention in own if spelling(mention) == spelling(own[0])]
    is_form = own[0].is_transposed and _is_small(own[0]) and same == [own[0], own[-1]]
    return (own[0], own[-1]) if is_form else None


def dropped_functions(passage: Passage) -> Iterator[Flaw]:
    """What is the argument of a function elsewhere is here added, in brackets, to its values."""
    calls = {
        (spelling(mention), spelled(mention.argument.items)): mention
        for mention in inventory(passage.formulas.paired(passage.number)).mentions
        if mention.argument
    }
    for side, nodes in enumerate(passage.sides):
        terms = _terms(nodes)
        heads = [
            m
            for term in terms
            for m in inventory(term).mentions[:1]
            if term[1:] and m.argument is term[-1] and m.nodes[0] is term[0]
        ]
        for term in terms:
            needless = len(term) == 1 and term[0].encloses("(") and len(_terms(term[0].items)) == 1
            needless = needless and not has(term[0].items, {","})
            for head in heads if needless else ():
                if (spelling(head), spelled(term[0].items)) in calls:
                    function = passage.quote(head.bare)
                    evidence = (
                        f"a term in brackets is the argument of {function} elsewhere in the "
                        f"display, and here is added to a value of {function}"
                    )
                    yield Flaw(side, "shapes clash", head.stem, evidence, 0.75)


def self_differences(passage: Passage) -> Iterator[Flaw]:
    """A norm of `x - x`. In round brackets, that is how a chain shows a substitution."""
    is_named = len(passage.links) == 1 and len(passage.inventories[0].mentions) == 1
    kinds = (r"\lVert", r"\lvert", r"\langle", *"(" * is_named)
    for side, nodes in enumerate(passage.sides):
        groups = (node for node in descendants(nodes) if node.encloses(*kinds))
        for slot in (slot for group in groups for slot in split(group.items, {","})[0]):
            terms, signs = split(slot, known.SIGNS)
            twice = spelled(signs) == "-" and spelled(terms[0]) == spelled(terms[1])
            if not twice or any(spelled(other) == "0" for other in passage.sides):
                continue
            # A later line that works it out shows a substitution.
            is_worked_out = any(
                link.relation.text == "=" and not any(n.encloses(*kinds) for n in descendants(rest))
                for link, rest in zip(passage.links[side:], passage.sides[side + 1 :], strict=False)
            )
            if inventory(slot).mentions and not may_hide_names(slot) and not is_worked_out:
                evidence = f"it measures the distance of {passage.quote(terms[0])} from itself"
                yield Flaw(side, "self difference", spelled(slot), evidence, 0.85)


def _is_one_quantity(side: Nodes) -> bool:
    """Words may join two chains."""
    outer = [node for node in side if not node.items and node.symbol != r"\dots"]
    return bool(side) and not may_hide_names(outer)


def mixed_directions(passage: Passage) -> Iterator[Flaw]:
    """A comparison with a constant at either end is a remark on the side."""
    signs = {index: link.relation.text for index, link in enumerate(passage.links)}
    for link, side in ((0, 0), (len(signs) - 1, -1)):
        if not inventory(passage.sides[side]).mentions:
            signs.pop(link, None)
    ups, downs = ([i for i, sign in signs.items() if sign in way] for way in (_UP, _DOWN))
    clear = all(map(_is_one_quantity, passage.sides)) and not any(k.fault for k in passage.links)
    # Some type an inner product as `<u, v>`.
    clear &= not all(has(passage.formulas.nodes(passage.number), {sign}) for sign in "<,>")
    # In running text, `u > 0 < v` is short for two conditions.
    is_inline = isinstance(passage.formulas.events[passage.number], Inline)
    clear &= not is_inline or any(len(found.mentions) > 1 for found in passage.inventories)
    if ups and downs and passage.is_arithmetic and clear:
        fewer = min(ups, downs, key=lambda found: (len(found), -found[0]))
        evidence = (
            "the chain has inequalities in both directions, so it says nothing of how its two ends "
            "compare"
        )
        yield Flaw(fewer[0] + 1, "mixed directions", "", evidence, 0.7)


CHECKS = (
    vectors_among_numbers,
    twice_transposed,
    dropped_functions,
    self_differences,
    mixed_directions,
)

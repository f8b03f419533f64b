"""Mistakes of form in names: one that stands alone, where other formulas have a near twin."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from lemmacheck.sources.tex.slips.mentions import SUMS, Binder, Mention, letter_of, may_hide_names
from lemmacheck.sources.tex.slips.passages import (
    Flaw,
    Passage,
    Word,
    family,
    is_sandwich,
    spelling,
    text_of,
)
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.applications import VAGUE
from lemmacheck.syntax.latex.nodes import descendants, has, spelled, split
from lemmacheck.syntax.latex.spelling import letters

# In formulas: how far round a display a name must not occur, and how far its twin is looked for.
_LONELY = (40, 10)
_EVER = (10**9, 10)
_NEARBY = (12, 4)
_CHAPTER = (600, 100)
# The capital is a law, and the small letter its density.
_LAWS = ("f", "p")
_LABELLED = re.compile("_prime|_sup_")


class _Echo(NamedTuple):
    """Another name, in surroundings that agree with those of the stray to this weight."""

    weight: int
    twin: Mention
    in_display: bool
    # Whether they agree both before and after it.
    enclosed: bool
    # Whether the two formulas define two names, and so are meant to differ.
    is_variant: bool


def _agreement(ours: list[Word], theirs: list[Word]) -> int:
    """How much two rows have in common at their start. A name counts for more than a sign."""
    weight = 0
    for one, other in zip(ours[:6], theirs, strict=False):
        if text_of(one) != text_of(other):
            break
        weight += 2 if isinstance(one, Mention) or one in known.AVERAGES else 1
    return weight


def _echoes(passage: Passage, stray: Mention) -> list[_Echo]:
    """The strongest first."""
    words = passage.formulas.words(passage.number)
    places = (i for i, word in enumerate(words) if isinstance(word, Mention) and word.is_at(stray))
    if (at := next(places, None)) is None:
        return []
    found = []
    # Before a name, it may be a factor that is put in.
    own = {spelling(stray), *map(text_of, words[at + 1 : at + 2])}
    for near in passage.formulas.around(passage.number, *_NEARBY):
        theirs = passage.formulas.words(near)
        for index, word in enumerate(theirs):
            if isinstance(word, Mention) and word.is_letter and spelling(word) not in own:
                before = _agreement(words[max(at - 6, 0) : at][::-1], theirs[:index][:-7:-1])
                after = _agreement(words[at + 1 : at + 7], theirs[index + 1 : index + 7])
                enclosed = (before or not at) and (after or at == len(words) - 1)
                is_here, heads = near == passage.number, {_head(words), _head(theirs)}
                is_variant = len(heads) > 1 and "" not in heads
                found.append(_Echo(before + after, word, is_here, bool(enclosed), is_variant))
    return sorted((echo for echo in found if echo.weight >= 3), key=lambda echo: -echo.weight)


def _head(words: list[Word]) -> str:
    """The name that a formula gives the value of."""
    is_named = len(words) > 2 and isinstance(words[0], Mention) and words[1] in ("=", ":=")
    return text_of(words[0]) if is_named else ""


def _is_alone(passage: Passage, key: str, reach: tuple[int, int] = _LONELY) -> bool:
    return passage.count_here(key) == 1 and not passage.count_near(key, *reach)


def _quantities(passage: Passage) -> Iterator[tuple[int, Mention]]:
    """The free names, but for indices, functions, and one that the chain may be defining."""
    # A formula within words may have the name once more.
    worded = [
        any(node.kind == "text" and "$" in node.text for node in descendants(nodes))
        for nodes in passage.sides
    ]
    for side, mention in passage.mentions():
        if worded[side]:
            continue
        plain = mention.is_letter and not mention.name.is_constant and mention.argument is None
        heads = mention.nodes[0] is passage.sides[side][0] and (
            side == 0 or len(mention.nodes) == len(passage.sides[side])
        )
        # Capitals in a row are an acronym, and `n = 1` is a condition.
        after = mention.following
        plain &= not (mention.stem.isupper() and after.kind == "letter" and after.text.isupper())
        if (
            plain
            and after.symbol != "="
            and mention.is_free
            and not (mention.host or mention.limit_of or heads)
        ):
            yield side, mention


def _is_near_twin(passage: Passage, stray: Mention, echo: _Echo) -> bool:
    """The less alike the two are, and the commoner the stray, the more must agree round it."""
    twin = echo.twin
    ours, theirs = letter_of(stray.stem), letter_of(twin.stem)
    same_dress = stray.stem.removeprefix(ours) == twin.stem.removeprefix(theirs)
    if echo.weight < 4 or stray.subscript != twin.subscript or (ours != theirs and not same_dress):
        return False
    if echo.is_variant and ours.lower() == theirs.lower():
        return False
    if ours == theirs:
        # A mean, a derivative or an optimum needs no introduction beside the bare letter.
        marked = all(m.stem != ours and not _LABELLED.search(m.stem) for m in (stray, twin))
        return marked and not same_dress and echo.weight >= 8 and _is_new(passage, stray)
    if _are_told_apart(passage, stray, twin):
        return False
    # A random variable stands under P or E, and its value elsewhere.
    is_drawn = [any(map(_is_average, mention.binders)) for mention in (stray, twin)]
    if ours == theirs.upper() and is_drawn == [True, False]:
        return False
    if ours.lower() == theirs.lower() and stray.subscript:
        # In bold, the capital is a matrix and the small letter a vector.
        is_known = "_bf" in stray.name.base and not _is_alone(passage, family(stray), _CHAPTER)
        return ours.lower() not in _LAWS and not is_known
    if stray.stem == f"{ours}_bar" and passage.count_near(ours, *_NEARBY):
        return False
    # A Greek letter is brought in without a word, as a constant or a step size.
    if not _is_alone(passage, stray.stem) or _is_alone(passage, family(twin)) or len(ours) > 1:
        return False
    # Two letters may each have a subscript or a hat, as an estimate has beside its bare letter.
    relatives = (m for _, m in passage.mentions() if m is not stray and letter_of(m.stem) == ours)
    # The terms of one sum are often alike, each with its own letter.
    beside = (found.mentions for found in passage.inventories if stray in found.mentions)
    if not echo.enclosed or any(relatives) or any(map(twin.is_at, next(beside))):
        return False
    dressed = stray.subscript or stray.stem != ours or ours.lower() == theirs.lower()
    if _is_new(passage, stray) and (dressed or not ours.isupper()):
        return echo.weight >= (5 if dressed else 8)
    return echo.in_display and echo.weight >= 12


def _are_told_apart(passage: Passage, stray: Mention, twin: Mention) -> bool:
    """Whether another formula has the two side by side."""
    others = (n for n in passage.formulas.around(passage.number, *_CHAPTER) if n != passage.number)
    both = (spelling(stray), spelling(twin))
    return any(all(passage.formulas.count(key, range(n, n + 1)) for key in both) for n in others)


def _is_new(passage: Passage, mention: Mention) -> bool:
    """In a list, a name may have had a prime for its transpose."""
    transposed = family(mention).replace("[", "_prime[")
    return _is_alone(passage, family(mention), _EVER) and not passage.count_near(transposed, *_EVER)


def stray_names(passage: Passage) -> Iterator[Flaw]:
    for side, mention in () if is_sandwich(passage.links) else _quantities(passage):
        if not _is_alone(passage, family(mention), _NEARBY):
            continue
        echoes = (e for e in _echoes(passage, mention) if _is_near_twin(passage, mention, e))
        if echo := next(echoes, None):
            yield _stray(passage, side, mention, echo.twin, min(0.55 + echo.weight / 50, 0.8))


def _stray(passage: Passage, side: int, stray: Mention, twin: Mention, strength: float) -> Flaw:
    evidence = (
        f"{passage.quote(stray.bare)} occurs nowhere else near here, and the same formula has "
        f"{passage.quote(twin.bare)} in its place nearby"
    )
    return Flaw(side, "stray name", stray.stem, evidence, strength)


def stray_subscripts(passage: Passage) -> Iterator[Flaw]:
    """In a sum along `x_i` stands a lone `x` or `x_0`; or a lone `a_n` is `an` elsewhere."""
    for side, mention in _quantities(passage):
        indices = {name for b in mention.binders if b.sign.symbol in SUMS for name in b.names}
        fixed = not mention.subscript or mention.subscript.isdigit()
        # Before or after dots, `x_1` starts a list.
        summing = mention.is_summed and not may_hide_names(passage.sides[side])
        summing &= not _is_an_end(passage, mention)
        # Below a sum may stand a set alone, whose member has any letter.
        summing &= not any(_is_over_a_bare_set(binder) for binder in mention.binders)
        # Under E or P, the bare letter stands for one more draw, and the first for any.
        is_drawn = mention.subscript in ("", "1") and any(map(_is_average, mention.binders[-1:]))
        if summing and fixed and not is_drawn and _is_alone(passage, spelling(mention)):
            for weight, twin, in_display, *_ in _echoes(passage, mention):
                runs = twin.subscript in (indices or "ijkt") and len(twin.subscript) == 1
                here = passage.count_here(spelling(twin)) > 0
                least = 3 if here and mention.subscript else 4 if in_display else 5
                if twin.stem == mention.stem and runs and weight >= least:
                    yield _stray(passage, side, mention, twin, 0.6)
        elif _is_alone(passage, family(mention)) and _is_product_nearby(passage, mention):
            evidence = (
                f"{passage.quote(mention.bare)} occurs nowhere else near here, where "
                f"{passage.quote(mention.nodes[:1])} is a factor of "
                "a product with what is its subscript here"
            )
            yield Flaw(side, "stray name", mention.stem, evidence, 0.7)


def _is_over_a_bare_set(binder: Binder) -> bool:
    return spelled(binder.below)[:1].isupper() and not has(binder.below, known.ALL_RELATIONS)


def _is_an_end(passage: Passage, mention: Mention) -> bool:
    """`x_1` beside `x_{T+1}` is what a telescoping sum leaves."""
    ends = {name for binder in mention.binders for name in letters(binder.above)}
    subscripts = (m.name.subscript for _, m in passage.mentions() if m.stem == mention.stem)
    return any(below and ends & letters(below.items) for below in subscripts)


def _is_average(binder: Binder) -> bool:
    return binder.sign.symbol in known.AVERAGES


def _is_product_nearby(passage: Passage, mention: Mention) -> bool:
    product = (f"{mention.stem}[]", f"{mention.subscript}[]")
    rows = map(passage.formulas.words, passage.formulas.around(passage.number, *_NEARBY))
    plain = passage.count_here(product[0]) > 0
    return plain and any(product in pairwise(map(text_of, words)) for words in rows)


def doubled_names(passage: Passage) -> Iterator[Flaw]:
    """An equation loses a name, and has its neighbour twice in a row."""
    for index, link in enumerate(passage.links):
        left, right = passage.inventories[index : index + 2]
        if link.relation.text != "=" or may_hide_names(passage.sides[index + 1]):
            continue
        kept = {mention.stem for mention in right.mentions}
        outer = [[m for m in found.mentions if not m.is_script] for found in (left, right)]
        doubled = {
            spelling(one): one
            for one, other in pairwise(outer[1])
            if spelling(one) == spelling(other) and one.following is other.nodes[0]
            if one.stem.islower() and not (one.is_transposed or other.is_transposed)
            if one.name.superscript is None or one.stem != "e"
            if not one.name.superscript or spelled(one.name.superscript.items) != "t"
        }
        for before, lost in pairwise(outer[0]):
            twice = doubled.get(spelling(before))
            if (
                twice
                and lost.stem not in kept
                and lost.is_free
                and _is_alone(passage, lost.stem, _NEARBY)
            ):
                evidence = (
                    f"{passage.quote(lost.bare)} is missing from this side, which has "
                    f"{passage.quote(twice.bare)} twice in a row"
                )
                yield Flaw(index + 1, "stray name", lost.stem, evidence, 0.82)


def unused_parameters(passage: Passage) -> Iterator[Flaw]:
    """What is defined has a parameter for which its right side has something else."""
    left, right = passage.inventories[:2]
    if passage.links[0].relation.text not in ("=", ":=") or not (left.mentions and right.mentions):
        return
    head, *parameters = left.mentions
    whole = [*head.nodes, *filter(None, [head.argument])]
    slots = split(head.argument.items, (",", ";"))[0] if head.argument else []
    if list(passage.sides[0]) != whole or may_hide_names(passage.sides[1]):
        return
    if any([node.kind for node in slot] != ["letter"] for slot in slots):
        return
    used = {mention.stem for mention in right.mentions} | passage.qualified
    # What `\tau_Q` does may be spelled out with Q.
    unused = [m for m in parameters if used.isdisjoint((m.stem, m.subscript))]
    others = [m for m in right.free() if m.stem not in {own.stem for own in left.mentions}]
    if len(unused) == 1 and (other := _in_its_place(passage, head, unused[0], others)):
        evidence = (
            f"{passage.quote(passage.sides[0])} is given by a formula without "
            f"{passage.quote(unused[0].bare)}, which has {passage.quote(other.bare)} instead"
        )
        yield Flaw(1, "unused parameter", unused[0].stem, evidence, 0.65)


def _is_at_parameters(function: Mention, head: Mention) -> bool:
    if not (function.argument and head.argument and function.is_letter):
        return False
    taken = letters(function.argument.items) <= letters(head.argument.items)
    # A capital is seldom typed for the function that `H_f` is the Hessian of.
    is_plain = function.stem.islower() and not function.subscript
    return taken and is_plain and function.name.base not in (*VAGUE, "delta")


def _in_its_place(
    passage: Passage, head: Mention, unused: Mention, others: list[Mention]
) -> Mention | None:
    numbers = passage.formulas.around(passage.number, *_NEARBY)
    nearby = [mention for number in numbers for mention in passage.formulas.mentions(number)]
    if unused.host is None:
        # The same function is written with the other letter elsewhere.
        calls = (m for m in nearby if spelling(m) == spelling(head) and m.following)
        passed = {
            n.text for m in calls for n in descendants(m.argument.items if m.argument else ())
        }
        named = [m for m in others if m.stem in passed and not m.subscript and not m.is_script]
        return named[0] if named and _is_alone(passage, unused.stem, _NEARBY) else None
    # A capital there names the random variable or the process that the function belongs to.
    if len(head.subscript.split(",")) > 1 or unused.stem.isupper():
        return None
    functions = {m.stem: m for m in others if _is_at_parameters(m, head)}
    is_function = any(m.stem == unused.stem and m.is_function for m in nearby)
    only = next(iter(functions.values())) if len(functions) == 1 else None
    return only if is_function and only and not passage.count_near(only.stem, 2, 2) else None


CHECKS = (stray_names, stray_subscripts, doubled_names, unused_parameters)

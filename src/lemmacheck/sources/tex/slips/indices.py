"""Mistakes of form in sums and suprema: an index that is idle, escapes, or has the wrong range."""

import re
from collections.abc import Iterator, Set
from itertools import combinations

from lemmacheck.sources.tex.slips.mentions import (
    EXTREMA,
    SUMS,
    Binder,
    Inventory,
    Mention,
    letter_of,
    may_hide_names,
)
from lemmacheck.sources.tex.slips.passages import Flaw, Passage
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.brackets import CONDITIONING
from lemmacheck.syntax.latex.nodes import Nodes, descendants, has, spelled, split

_COUNTERS = frozenset({*"ijklmnrst", "ell", "tau"})
_VARIABLES = frozenset({*"kmnstuvxyz", "tau", "theta"})
# In formulas: how far before and after a sum a definition is looked for.
_DEFINED = (80, 3)
_QUANTIFIERS = known.commands("exists forall")
_MADE_FROM = re.compile(r"_(?:cal|bb|scr|frak|bar|tilde)$")
_OPERATOR_LETTERS = ("E", "P", "V", "Pi", "Sigma", "Cov", "cov")


def _binders(passage: Passage, signs: frozenset[str]) -> Iterator[tuple[int, Binder]]:
    for side, found in enumerate(passage.inventories):
        yield from ((side, binder) for binder in found.binders if binder.sign.symbol in signs)


def _is_counter(mention: Mention) -> bool:
    name = mention.name
    return mention.stem in _COUNTERS and mention.host is not None and name.subscript is None


def _operand(mention: Mention) -> str:
    """The name of which it is a derivative, a transpose or an adjoint."""
    marks = r"(?:_d?dot|_prime)$" if mention.stem.islower() else r"(?:_d?dot|_prime|_star)$"
    return re.sub(marks, "", mention.stem)


def _is_idle(found: Inventory, binder: Binder) -> bool:
    words = {node.text for node in descendants(binder.body) if node.kind == "word"}
    used = {name for m in found.under(binder) for name in (m.stem, _operand(m))} | words
    return (
        bool(binder.names) and used.isdisjoint(binder.possible) and not may_hide_names(binder.body)
    )


def idle_binders(passage: Passage) -> Iterator[Flaw]:
    """A sum may be of a constant, and a loss may hide its parameter. So it takes a second sign."""
    for side, binder in _binders(passage, SUMS | EXTREMA):
        if not _is_idle(passage.inventories[side], binder) or _is_hidden(passage, side, binder):
            continue
        said = f"nothing after {passage.quote(binder.nodes)} depends on what it ranges over"
        if twin := _stand_in(passage, side, binder):
            evidence = f"{said}, and {passage.quote(twin.nodes[:1])} stands where that would"
            yield Flaw(side, "idle index", binder.names[0], evidence, 0.8)
        elif _sums_a_norm(passage, side, binder):
            evidence = f"{said}: it is a norm, which is a sum already"
            yield Flaw(side, "idle index", binder.names[0], evidence, 0.6)


def idle_variables(passage: Passage) -> Iterator[Flaw]:
    """Of an integral or a limit, where a letter that means nothing elsewhere stands instead."""
    for side, binder in _binders(passage, known.commands("int lim")):
        under, is_integral = passage.inventories[side].under(binder), binder.sign.symbol == r"\int"
        # The differential has it once.
        is_idle = sum(m.stem in binder.possible for m in under) == is_integral
        if not is_idle or not binder.possible < _VARIABLES or may_hide_names(binder.body):
            continue
        alone = {spelled(m.argument.items) for m in under if m.argument and is_integral}
        # On a function, a subscript may be a label.
        alone |= {m.subscript for m in under if not m.argument}
        elsewhere = {m.stem for _, m in passage.mentions() if not _is_under(m, binder.sign.symbol)}
        usual = (_VARIABLES if is_integral else _COUNTERS) - elsewhere - passage.qualified
        for twin in (m for m in under if m.is_free and m.stem in usual):
            if len(binder.possible) == 1 and twin.stem in alone:
                evidence = (
                    f"nothing after {passage.quote(binder.nodes)} depends on its variable, and "
                    f"{passage.quote(twin.nodes[:1])} stands where that would"
                )
                yield Flaw(side, "idle index", min(binder.possible), evidence, 0.7)


def _is_under(mention: Mention, sign: str) -> bool:
    return any(binder.sign.symbol == sign for binder in mention.binders)


def _is_hidden(passage: Passage, side: int, binder: Binder) -> bool:
    """Whether a letter under it is defined from its index, as in `n = M - m`."""
    letters = {m.stem for m in passage.inventories[side].under(binder) if not m.subscript}
    for number in passage.formulas.around(passage.number, *_DEFINED):
        head, sign, *rest = [*passage.formulas.words(number), "", ""]
        names = {word.stem for word in rest if isinstance(word, Mention) and word.is_free}
        is_its_head = isinstance(head, Mention) and head.stem in letters and not head.subscript
        if is_its_head and sign in ("=", ":=") and not names.isdisjoint(binder.names):
            return True
    return False


def _stand_in(passage: Passage, side: int, binder: Binder) -> Mention | None:
    """The same letter with a hat or a star; or an index that means nothing there."""
    free = [mention for mention in passage.inventories[side].under(binder) if mention.is_free]
    letters = {letter_of(name) for name in binder.names}
    outside = {m.stem for _, m in passage.mentions() if m.is_free and not m.binders}
    # In another font, or under a bar or a tilde, it may be made from the first.
    twins = (m for m in free if letter_of(m.stem) in letters and not _MADE_FROM.search(m.stem))
    if twin := next((m for m in twins if not m.subscript), None):
        return twin
    running = {m.stem for _, m in passage.mentions() if m.subscript in binder.names}
    firsts = (m for m in free if m.subscript == "1" and m.stem in running)
    # The first of a sample has the law of each.
    if entry := next((m for m in firsts if not _is_averaged(m, binder)), None):
        return entry
    # A sum that was at work on another line may have been bounded by its last term.
    alike = ((passage.inventories[s], b) for s, b in _binders(passage, SUMS))
    busy = [
        found.under(b) for found, b in alike if b.names == binder.names and not _is_idle(found, b)
    ]
    if not busy:
        outside -= {node.text for node in descendants(binder.above)}
    # What stands beside the index in one subscript is a second index, and held fixed.
    for mentions in busy:
        hosts = {id(m.host) for m in mentions if m.stem in binder.names and m.host}
        outside |= {m.stem for m in mentions if id(m.host) in hosts and m.is_free}
    # A letter in a subscript of the range is fixed, as the `j` of `m_j` is.
    outside |= {
        m.stem for m in passage.inventories[side].mentions if m.limit_of is binder and m.host
    }
    loose = (m for m in free if _is_counter(m) and m.stem not in outside)
    return next(loose, None) if binder.names[0] in _COUNTERS else _dummy(passage, binder, free)


def _is_averaged(mention: Mention, within: Binder) -> bool:
    inner = mention.binders[mention.binders.index(within) :]
    return any(binder.sign.symbol in known.AVERAGES for binder in inner)


def _dummy(passage: Passage, binder: Binder, free: list[Mention]) -> Mention | None:
    """A letter that the chain has only under this sum, and there twice, as `t` in `p(x|t) p(t)`."""
    elsewhere = {m.stem for _, m in passage.mentions() if all(m is not own for own in free)}
    plain = [m for m in free if m.is_letter and not (m.argument or m.subscript or m.host)]
    repeated = (m for m in plain if sum(other.stem == m.stem for other in plain) > 1)
    is_taken = any(m.is_free and m.stem in binder.names for _, m in passage.mentions())
    found = (m for m in repeated if m.stem not in elsewhere | passage.qualified)
    return next(found, None) if is_taken and binder.sign.symbol in SUMS else None


def _sums_a_norm(passage: Passage, side: int, binder: Binder) -> bool:
    body = [node for node in binder.body if node.kind != "script"]
    equal = passage.links[max(side - 1, 0)].relation.text == "="
    return binder.sign.symbol == r"\sum" and equal and [n.text for n in body] == [r"\lVert"]


def _may_stand_for_all(found: Inventory, mention: Mention) -> bool:
    """Under E, one index stands for all of a sample. `\\Pi_i` is often typed for a product."""
    before = found.mentions[: found.mentions.index(mention)]
    marked = any(letter_of(m.stem) in _OPERATOR_LETTERS for m in before)
    return marked or any(binder.sign.symbol in known.AVERAGES for binder in mention.binders)


def escaping_indices(passage: Passage) -> Iterator[Flaw]:
    """An index is summed away on one side, and is free on a later one."""
    if not passage.is_arithmetic or not passage.sides[0]:
        return
    given = {mention.stem for mention in passage.inventories[0].free()} | passage.qualified
    given |= passage.named_next | passage.ranged_before
    for side, binder in _binders(passage, SUMS):
        free = {m.stem for m in passage.inventories[side].free()}
        names = set(binder.names) - given - free - _sets_ranged_over(passage)
        # A sum along any row of a matrix may be one along any column.
        later = (b for s, b in _binders(passage, SUMS) if s > side)
        if any(free.intersection(other.names) for other in later):
            continue
        for other, mention in passage.mentions() if len(binder.below) > 1 else ():
            if other <= side or mention.stem not in names or not mention.is_free:
                continue
            if _is_a_namesake(passage.inventories[side].under(binder), mention):
                continue
            if _may_collapse(passage, side, binder, other):
                continue
            # A sum is at least any one of its terms.
            one_term = passage.links[other - 1].relation.text in (r"\ge", ">")
            unclear = any(map(may_hide_names, passage.sides[side : other + 1])) or mention.subscript
            # `\sum_{i=j}` may run along a diagonal.
            is_loose = mention.limit_of is not None and not mention.limit_of.above
            if one_term or unclear or is_loose or _is_in_a_label(passage, mention, given):
                continue
            # Without any of its indices summed, a term stands for its whole family.
            loose = {m.stem for m in passage.inventories[other].free()}
            is_family = len(binder.names) > 1 and loose.issuperset(binder.names)
            # An integral whose differential is left out binds it too.
            is_integrated = has(passage.sides[other], known.INTEGRALS)
            if is_family or is_integrated or _is_between_limits(passage.sides[other]):
                continue
            if not _may_stand_for_all(passage.inventories[other], mention):
                evidence = (
                    f"{passage.quote(mention.nodes[:1])} is the index of "
                    f"{passage.quote(binder.nodes)}, and here it stands outside any sum"
                )
                yield Flaw(other, "escaping index", mention.stem, evidence, 0.75)


def _may_collapse(passage: Passage, side: int, binder: Binder, later: int) -> bool:
    """A factor that is gone may pick or average the terms, and no other index is at hand."""
    before, after = passage.inventories[side], passage.inventories[later]
    summed, left = (
        {m.host.base for m in mentions if m.host and m.stem in binder.names}
        for mentions in (before.under(binder), after.mentions)
    )
    picks = left < summed or (left == summed and has(binder.body, {r"\ind"}))
    is_equal = all(link.relation.text == "=" for link in passage.links[side:later])
    limits = {m.stem for m in before.mentions if m.limit_of}
    has_other = any(m.stem in _COUNTERS - limits for m in before.free())
    has_more = {m.stem for m in after.mentions} - {m.stem for m in before.mentions}
    return bool(left) and picks and is_equal and not (has_other or has_more or after.binders)


def _is_a_namesake(summed: list[Mention], mention: Mention) -> bool:
    """The function of `a(s)`, and the imaginary unit after a sum that has i only as an index."""
    own = [m for m in summed if m.stem == mention.stem]
    is_function = bool(mention.argument) and mention.stem not in _COUNTERS
    is_factor = mention.stem == "i" and not (mention.is_script or mention.limit_of)
    return is_function or (is_factor and all(m.host for m in own))


def _is_between_limits(side: Nodes) -> bool:
    """Whether it ends as `F(t) |_0^T` and `[F(t)]_0^T` do."""
    scripted = len(side) > 2 and side[-1].kind == side[-2].kind == "script"
    return scripted and side[-3].text in (*CONDITIONING, "[")


def _sets_ranged_over(passage: Passage) -> set[str]:
    """`\\prod_{i \\in C} f_C` may run over the sets C that have i."""
    ends = (
        binder.below[-2:]
        for side, binder in _binders(passage, SUMS)
        if all(m.stem not in binder.names for m in passage.inventories[side].under(binder))
    )
    return {end[1].text for end in ends if len(end) == 2 and end[0].symbol in (r"\in", r"\notin")}


def _is_in_a_label(passage: Passage, mention: Mention, given: Set[str]) -> bool:
    """The `s` of `\\Gamma_{sp}`, where no `p` is known."""
    below = mention.host.subscript if mention.host else None
    word = spelled(below.items).replace(" ", "") if below else ""
    bound = {name for _, binder in _binders(passage, SUMS | EXTREMA) for name in binder.possible}
    return word.isalpha() and not set(word) <= {*given, *bound}


def loose_indices(passage: Passage) -> Iterator[Flaw]:
    """In a sum over one index stands another, which occurs nowhere near."""
    for side, mention in passage.mentions():
        sums = [b for b in mention.binders if b.sign.symbol in SUMS and b.names]
        if not (sums and _is_counter(mention) and mention.is_free):
            continue
        others = [m for _, m in passage.mentions() if m.stem == mention.stem and m is not mention]
        if others or mention.stem in passage.qualified or passage.count_near(mention.stem, 30, 8):
            continue
        # On a function, a subscript may be a label.
        if any(m.name is mention.host and m.argument for _, m in passage.mentions()):
            continue
        # Two free indices make an entry of a matrix.
        given = {m.stem for m in passage.inventories[0].free() if side} | passage.qualified
        free = {
            m.stem
            for m in passage.inventories[side].under(sums[-1])
            if _is_counter(m) and m.is_free
        }
        if len(free - given) > 1:
            continue
        evidence = (
            f"the index {passage.quote(mention.nodes)} occurs nowhere else near here, and the sum "
            f"round it is {passage.quote(sums[-1].nodes)}"
        )
        yield Flaw(side, "loose index", mention.stem, evidence, 0.7)


def passing_counters(passage: Passage) -> Iterator[Flaw]:
    """A counter comes from nowhere in the midst of a chain, under no sum of its own, and goes."""
    ends = {m.stem for side in (0, -1) for m in passage.inventories[side].mentions}
    bound = {name for _, binder in _binders(passage, SUMS | EXTREMA) for name in binder.possible}
    has_series = any(spelled(binder.above) == r"\infty" for _, binder in _binders(passage, SUMS))
    quantifies = any(n.symbol in _QUANTIFIERS for side in passage.sides for n in descendants(side))
    for side, mention in (
        passage.mentions() if has_series and all(passage.sides) and not quantifies else ()
    ):
        plain = mention.stem in "jk" and not mention.subscript and mention.host is None
        unknown = mention.stem not in {*ends, *bound, *passage.qualified}
        if plain and unknown and not passage.count_near(mention.stem, 4, 1):
            evidence = (
                f"{passage.quote(mention.nodes[:1])} is at neither end of the chain, and no sum "
                "in it runs over that index"
            )
            yield Flaw(side, "loose index", mention.stem, evidence, 0.7)


def circular_ranges(passage: Passage) -> Iterator[Flaw]:
    for side, binder in _binders(passage, SUMS):
        found = passage.inventories[side]
        # Some repeat the index in the upper limit: `i = n`.
        above = {id(node) for node in descendants(split(binder.above, {"="})[0][-1])}
        for mention in found.mentions:
            own = mention.limit_of is binder and id(mention.nodes[0]) in above
            is_bare = not (mention.subscript or mention.argument or mention.host)
            if own and is_bare and mention.stem in binder.names:
                evidence = f"the index of {passage.quote(binder.nodes)} stands in its own limit"
                yield Flaw(side, "circular range", mention.stem, evidence, 0.8)
        inner = next((b for b in found.binders if binder.body and binder.body[0] is b.sign), None)
        if inner and inner.sign.symbol in SUMS and inner.names and inner.names == binder.names:
            evidence = f"{passage.quote([*binder.nodes, *inner.nodes])} has one index twice"
            yield Flaw(side, "circular range", binder.names[0], evidence, 0.8)


def _summed(found: Inventory, binder: Binder) -> set[str]:
    """The sequences that a sum runs along."""
    term = split(binder.body, known.SIGNS)[0][0]
    places = {node.position for node in descendants(term)}
    inside = (m for m in found.under(binder) if m.nodes[0].position in places)
    return {mention.stem for mention in inside if mention.subscript in binder.names}


def unequal_ranges(passage: Passage) -> Iterator[Flaw]:
    """One sequence is summed up to two letters, of which one occurs nowhere else in the display."""
    sums = [(s, b) for s, b in _binders(passage, SUMS) if [n.kind for n in b.above] == ["letter"]]
    for pair in combinations(sums[:20], 2):
        if pair[0][0] == pair[1][0] or len({spelled(binder.below) for _, binder in pair}) > 1:
            continue
        # To extend a sum, or to cut it, gives a bound.
        links = passage.links[pair[0][0] : pair[1][0]]
        is_one_series = len({spelled(binder.body) for _, binder in pair}) == 1
        if is_one_series and any(link.relation.text != "=" for link in links):
            continue
        sequences = [_summed(passage.inventories[side], binder) for side, binder in pair]
        ends = [binder.above[0].text for _, binder in pair]
        if ends[0] == ends[1] or not sequences[0] & sequences[1]:
            continue
        counts = [(passage.count_here(end), passage.count_near(end, 6, 3)) for end in ends]
        (side, odd), (_, usual) = pair if counts[0] < counts[1] else pair[::-1]
        if min(counts) == (1, 0):
            evidence = (
                f"{passage.quote(odd.nodes)} and {passage.quote(usual.nodes)} run along the same "
                f"sequence, and {passage.quote(odd.above)} occurs nowhere else near here"
            )
            yield Flaw(side, "unequal ranges", odd.above[0].text, evidence, 0.65)


CHECKS = (
    idle_binders,
    idle_variables,
    escaping_indices,
    loose_indices,
    passing_counters,
    circular_ranges,
    unequal_ranges,
)

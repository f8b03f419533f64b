"""A line that is copied with one symbol changed, which the next line changes back."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from lemmacheck.sources.tex.slips.mentions import Mention
from lemmacheck.sources.tex.slips.passages import Flaw, Passage, Word, is_sandwich, text_of
from lemmacheck.syntax.latex.brackets import CLOSINGS, OPENINGS

# In symbols: how many must agree round the change, and the longest line that is compared.
_AGREEING = 7
_LONGEST = 400
_NO_SYMBOLS = {"{", "}", r"\cdot"}


class _Change(NamedTuple):
    """Where it is in the middle line, and what the other line has there."""

    start: int
    end: int
    other: tuple[str, ...]


def _is_a_slip(ours: list[str], theirs: list[str]) -> bool:
    """A factor or a bracket is put in and taken out again on purpose."""
    symbols = [*ours, *theirs]
    swapped = len(ours) == len(theirs) == 1 and not {*symbols} & (OPENINGS | CLOSINGS | _NO_SYMBOLS)
    # A limit goes down by one as a term is split off.
    return (swapped and not all(map(str.isdigit, symbols))) or symbols == ["^2"]


def _is_rebound(*words: Word) -> bool:
    """A sum that comes or goes brings its index along."""
    return len({word.is_summed for word in words if isinstance(word, Mention)}) > 1


def _changes(line: list[Word], other: list[Word]) -> dict[_Change, list[Word]]:
    """Those of one symbol, in the midst of a long run that is the same."""
    ours, theirs = list(map(text_of, line)), list(map(text_of, other))
    codes = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    found = {}
    for at, (kind, start, end, first, last) in enumerate(codes):
        beside = [code for code in codes[max(at - 1, 0) : at + 2] if code[0] == "equal"]
        long = sum(code[2] - code[1] for code in beside) >= _AGREEING
        inside = all(code[2] - code[1] >= 2 for code in beside)
        if kind != "equal" and _is_a_slip(ours[start:end], theirs[first:last]) and long and inside:
            found[_Change(start, end, tuple(theirs[first:last]))] = other[first:last]
    return found


def _said(passage: Passage, words: list[Word]) -> str:
    if not words:
        return "nothing"
    word = words[0]
    return passage.quote(word.bare) if isinstance(word, Mention) else f"${word}$"


def miscopied_lines(passage: Passage) -> Iterator[Flaw]:
    lines = [passage.words(side) for side in range(len(passage.sides))]
    for side in () if is_sandwich(passage.links) else range(1, len(lines) - 1):
        before, line, after = lines[side - 1 : side + 2]
        if max(map(len, (before, line, after))) > _LONGEST or not passage.is_arithmetic:
            continue
        changes, undone = _changes(line, before), _changes(line, after)
        for change in changes.keys() & undone.keys():
            here, there = line[change.start : change.end], changes[change]
            is_function = any(isinstance(word, Mention) and word.argument for word in here)
            if is_function or _is_rebound(*here, *there):
                continue
            evidence = (
                f"it has {_said(passage, here)} where the lines before and after it both have "
                f"{_said(passage, there)}, in a part that is otherwise copied"
            )
            key = next((word.stem for word in here if isinstance(word, Mention)), f"{side}")
            yield Flaw(side, "miscopied line", key, evidence, 0.68, unless_proved=True)


CHECKS = (miscopied_lines,)

"""What a sentence or a heading makes obsolete: the law, values or properties that a name had."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.blocks import Blocks, Span
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.prose.names import has_relation, keys_in, signs_in
from lemmacheck.sources.tex.prose.predicates import words_for
from lemmacheck.sources.tex.prose.qualifiers import is_vague
from lemmacheck.sources.tex.prose.sentences import Sentence
from lemmacheck.sources.tex.recording import FEW_LINES, Recorder
from lemmacheck.sources.tex.saying import Saying
from lemmacheck.syntax.latex.chance import LAWS
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.terms.tree import RELATIONS, Term, core_of, free_names

_OF_A_LAW = re.compile(r"distribut|poisson|exponential|geometric|binomial|uniform|cauchy")
_OF_A_KIND = re.compile(
    r"^an? |\b(?:real|vector|matri|function|variable|event|set|sequence|any |arbitrary)"
)
_SPACE = re.compile(r"\\in[ {]*\\mathbb[ {]*[RZ]")
_RANGE = re.compile(r"(?:>|\\geq?)[ {]*\d[ }]*$")
_EVERY = re.compile(r"\bfor (?:all|any|every) (?:\w+ ){0,3}$")
_GIVEN = re.compile(r"\bgiven (?:\w+ ){0,3}$")
_LET = re.compile(r"\b(?:let|fix) $")
_NAME_IN_A_RANGE = re.compile(
    r"\\?[a-zA-Z]+ *(?:[<>]|\\[lg]eq?(?![a-z]{2})|\\in *(?:\\left)?[\[(])[^=]*$"
)
_DENIED = re.compile(r"\b(?:non-? ?|not |without )(convex|smooth|lipschitz)")
_DENIED_OF = re.compile(r"\$(\d+)\$ (?:is|are) no[nt]|\bnon[\w -]{0,20}\$(\d+)\$")
_FAMILIES = {"convex": ("convex", "strongly_convex")}


def outdate(recorder: Recorder, sentence: Sentence, index: int, saying: Saying) -> None:
    """Call it once the formula is entered. What that says again stays, as the newer fact."""
    tokens, blocks = sentence.formulas[index].tokens, recorder.blocks
    signs, typed = signs_in(tokens), "".join(token.text for token in tokens)
    words = "" if signs else words_for(sentence, index).words
    is_brought_in = saying.introducing or (saying.supposed and blocks.top.is_statement)
    is_general = is_brought_in and bool(_SPACE.search(typed) or _OF_A_KIND.search(words))
    before = sentence.round(index)[0]
    is_bound = bool(_EVERY.search(before))
    tests: list[Callable[[Fact], bool]] = []
    if is_general and "=" not in signs and not words.startswith(("the ", "equal to")):
        tests.append(lambda fact: _is_of_another_section(blocks, fact))
    if is_bound and (is_general or _RANGE.search(typed)):
        tests.append(lambda fact: _is_from_outside(blocks, fact))
    if is_bound and saying.introducing and not is_vague(sentence, index, bool(words)):
        tests.append(lambda fact: not fact.narrowed.isdisjoint(_subjects(tokens)))
    if saying.introducing and _LET.search(before) and _NAME_IN_A_RANGE.match(typed):
        tests.append(lambda fact: _op(fact) != "integer" and _is_of_a_namesake(blocks, fact))
    is_let = saying.introducing and bool(_LET.search(before)) and not blocks.top.is_statement
    if is_let and signs in ([r"\in"], [r"\notin"]):
        tests.append(lambda fact: _op(fact) == "member" and _is_of_a_namesake(blocks, fact))
    if is_let and words:
        tests.append(lambda fact: fact.kind == "claim" and _is_of_a_namesake(blocks, fact))
    if is_bound and not blocks.top.is_statement:
        tests.append(lambda fact: not _subjects(tokens).isdisjoint(dict(fact.witnesses)))
        told = (fact for key in _subjects(tokens) for fact in blocks.ledger.about(key))
        if any(blocks.ledger.serials[f] < saying.start and picks(blocks, f) for f in told):
            tests.append(lambda fact: fact.kind == "claim" or picks(blocks, fact))
    is_given = saying.introducing or _GIVEN.search(before)
    if is_given and blocks.top.is_statement and _NAME_IN_A_RANGE.match(typed):
        _end_values(recorder, _subjects(tokens), saying)
    if signs == [r"\sim"] or _OF_A_LAW.search(words):
        tests.append(lambda fact: _op(fact) in LAWS)
    if signs == [r"\in"]:
        tests.append(lambda fact: _op(fact) == "or")
    if tests:
        keys = _subjects(tokens)
        recorder.lift(keys, saying, lambda fact: _is_of(fact, keys) and any(t(fact) for t in tests))


def outdate_parameters(
    recorder: Recorder, subject: Term, said: Sequence[Term], saying: Saying
) -> None:
    """`Let X have mean m` brings in m too, whatever value that letter had elsewhere."""
    _end_values(recorder, free_names(*said) - subject.free, saying)


def _definitions(recorder: Recorder, name: str) -> list[Fact]:
    said = (fact for fact in recorder.ledger.about(name) if fact.origin == "prose")
    return [fact for fact in said if fact.kind == "definition" and name in fact.names]


def _end_values(recorder: Recorder, names: frozenset[str], saying: Saying) -> None:
    for name in sorted(names):
        values = (fact for fact in _definitions(recorder, name) if _op(fact) == "eq")
        if any(_is_from_outside(recorder.blocks, fact) for fact in values):
            recorder.unread([name], saying, [name])


def outdate_equations(recorder: Recorder, said: Sequence[Fact], saying: Saying) -> None:
    """A B of size n is not the B of size 2n of another section."""
    for new in (fact for fact in said if fact.kind == "hypothesis" and _op(fact) == "eq"):
        rival = partial(_is_rival, recorder.blocks, new)
        recorder.lift(new.keys, saying, rival)


def outdate_arguments(blocks: Blocks, definition: Term, saying: Saying) -> None:
    """`h(a) = ...` lets a vary, whatever value an earlier passage of the running text gave it."""
    if definition.op != "eq" or definition.args[0].op != "apply":
        return
    head, body = definition.args
    for name in (arg for arg in head.args[1:] if arg.op == "var" and arg.name in body.free):
        hidden = [
            fact
            for fact in blocks.ledger.about(name.name)
            if fact.origin == "prose" and blocks.homes.get(fact) is blocks.open[0]
            if _gives_a_value(fact, name) and not fact.place.is_near(saying.place, FEW_LINES)
        ]
        if hidden:
            blocks.add(Fact(None, saying.place, names=name.free), saying.span, hidden)


def outdate_by_chain(recorder: Recorder, links: Sequence[Term] | None, saying: Saying) -> None:
    """In a proof, "where q = exp(-c) < 1" is checked, but its q may be a new one."""
    if links and links[0].op == "eq" and links[0].args[0].op == "var":
        name = links[0].args[0].name
        paper, homes = recorder.blocks.open[0], recorder.blocks.homes
        older = (fact for fact in _definitions(recorder, name) if homes.get(fact) is paper)
        if any(fact.term is not links[0] for fact in older):
            recorder.unread([name], saying, [name])


def outdate_rival_numbers(blocks: Blocks, start: int) -> None:
    """A sentence that gives one name two numbers lists examples."""
    fresh = blocks.ledger.since(start)
    plain = (fact for fact in fresh if not any(f.supposed for f in (fact, *fact.guards)))
    bounds = {fact: shapes.bound_on(fact.term) for fact in plain if fact.term}
    values = {fact: bound for fact, bound in bounds.items() if bound and bound[1] == "eq"}
    counts = Counter(name for name, _, _ in set(values.values()))
    blocks.retire(fact for fact, (name, _, _) in values.items() if counts[name] > 1)


def _gives_a_value(fact: Fact, name: Term) -> bool:
    """Also as a link of `a = b = 1`."""
    sides = fact.term.args if fact.term and fact.term.op == "eq" else ()
    return name in sides and all(side.op == "var" or not side.free for side in sides)


def _is_rival(blocks: Blocks, new: Fact, old: Fact) -> bool:
    assert new.term is not None and old.term is not None
    differs = old.term.op == "eq" and old.term is not new.term
    return differs and old.term.args[0] is new.term.args[0] and _is_from_outside(blocks, old)


def outdate_denied(blocks: Blocks, sentence: Sentence, span: Span) -> None:
    """A passage on non-convex functions does not go on assuming them convex."""
    words = _DENIED.findall(sentence.text.partition(",")[0] if span is Span.CASE else sentence.text)
    denied = {op for word in words for op in _FAMILIES.get(word, (word,))}
    paper = blocks.open[0].own if denied else ()
    hidden = [fact for fact in paper if fact.origin == "prose" and _op(fact) in denied]
    if named := _DENIED_OF.search(sentence.text):
        keys = keys_in(sentence.formulas[int(named[1] or named[2])].tokens, only_first=True)
        hidden = [fact for fact in hidden if fact.keys & keys]
    if hidden:
        keys = frozenset[str]().union(*(fact.keys for fact in hidden))
        blocks.add(Fact(None, hidden[0].place, names=keys), span, hidden)


def _subjects(tokens: Sequence[Token]) -> frozenset[str]:
    return keys_in(list(takewhile(lambda token: not has_relation([token]), tokens)))


def _op(fact: Fact) -> str:
    return core_of(fact.term).op if fact.term else ""


def _is_of_another_section(blocks: Blocks, fact: Fact) -> bool:
    is_before = blocks.ledger.serials[fact] < blocks.section_start
    home = blocks.homes.get(fact)
    return is_before and home is not None and home.kind in ("", "algorithm")


def _is_from_outside(blocks: Blocks, fact: Fact) -> bool:
    """Of the running text, where a statement binds its name anew."""
    is_running = blocks.homes.get(fact) is blocks.open[0]
    return is_running and (blocks.top.is_statement or _is_of_another_section(blocks, fact))


def _is_of_a_namesake(blocks: Blocks, fact: Fact) -> bool:
    """The hypotheses of one statement add up, and its proof may say them again."""
    top = blocks.top
    return blocks.homes.get(fact) is (blocks.open[0] if top.is_statement else top)


def picks(blocks: Blocks, fact: Fact) -> bool:
    """Whether the block has said more of a name than where it ranges."""
    if fact.kind != "hypothesis" or fact.general or blocks.homes.get(fact) is not blocks.top:
        return False
    if fact.term is None:
        return bool(fact.words)
    is_best = fact.term.op == "member" and fact.term.args[1].op in ("argmin", "argmax")
    return is_best or (fact.term.op in RELATIONS and not shapes.is_range(fact.term))


def _is_of(fact: Fact, keys: frozenset[str]) -> bool:
    """A law is not of its parameter, nor is what holds for all x of the x at hand."""
    assert fact.term is not None
    if fact.term.op == "declare":
        return "independent" in fact.term.name or "iid" in fact.term.name
    core = core_of(fact.term)
    is_between_names = core.op in shapes.ORDERS and all(arg.op == "var" for arg in core.args)
    subject = core.args if is_between_names else core.args[:1]
    own = frozenset[str]().union(*map(shapes.keys, subject)) & fact.term.free - fact.general
    return not keys.isdisjoint(own)

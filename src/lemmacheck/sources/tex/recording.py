"""Enters a formula in the ledger, and takes out what it replaces."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from itertools import chain

from lemmacheck.kernel.asymptotics.orders import has_orders
from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.blocks import Blocks, Span
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.letters import looks_random
from lemmacheck.sources.tex.prose.names import keys_in
from lemmacheck.sources.tex.reach import COUNTER, Reach, apart_from
from lemmacheck.sources.tex.saying import Saying
from lemmacheck.syntax.latex.scope import Findings, operators
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.syntax.latex.vocabulary import GREEK
from lemmacheck.terms.declarations import sort_declared
from lemmacheck.terms.tree import ONE, RELATIONS, TRUE, ZERO, Term, call, conjuncts, free_names, var

# Labels, if what has one below it is defined from what has another.
_AXES = frozenset("xyz")
_INDEX = re.compile(r"(?:[a-zKMNT]|ell|tau)(?:_prime)?")
_VARIABLE = re.compile("[ijkmnstuvxyz]|ell")
_SCRATCH = re.compile("[uvwxyzC](?:_bf)?")
_FAMILIES = {"concave": "convex", "decreasing": "increasing", "lt": "le", "gt": "ge"}
FEW_LINES = 5


class Recorder:
    def __init__(self, blocks: Blocks) -> None:
        self.blocks, self.ledger, self.reach = blocks, blocks.ledger, Reach(blocks)
        # The keys of every name that the paper has used so far.
        self.seen: set[str] = set()

    def is_defined(self, key: str) -> bool:
        return any(f.kind == "definition" and key in f.names for f in self.ledger.about(key))

    def is_a_variant(self, head: Term) -> bool:
        """Whether an earlier item of a list in the running text has defined this very thing."""
        top = self.blocks.top
        said = (f for f in self.ledger.about(shapes.key_of(head)) if f.kind == "definition")
        listed = (f.term for f in said if self.ledger.serials[f] in top.earlier_items)
        return not top.kind and any(term and term.args[0] is head for term in listed)

    def oriented(self, term: Term) -> Term | None:
        """An equation with what it defines on the left, if it can define anything."""
        if term.op != "eq" or has_orders(term):
            return None
        heads = [side for side in term.args if shapes.is_head(side)]
        new = [head for head in heads if shapes.key_of(head) not in self.seen]
        if len(heads) == 2 and new and self.is_defined(shapes.key_of(heads[0])):
            heads = new
        if not heads or (heads[0] is term.args[1] and heads[0] not in new):
            return None
        body = term.args[heads[0] is term.args[0]]
        return call("eq", heads[0], body) if shapes.can_define(heads[0], body) else None

    def state(self, term: Term, findings: Findings, saying: Saying) -> list[Fact]:
        """Hypotheses and definitions, one fact for each part of a conjunction."""
        parts = conjuncts(shapes.indexed(term, findings))
        facts = [self._stated(part, findings, saying) for part in parts]
        if findings.real:
            real = frozenset(findings.real) - free_names(*parts)
            facts += self.introduce(real, saying, findings)
        return facts

    def _stated(self, term: Term, findings: Findings, saying: Saying) -> Fact:
        equation = self.oriented(term)
        if (
            equation is not None
            and saying.origin == "prose"
            and shapes.is_fresh_each_time(equation)
        ):
            key = [shapes.key_of(equation.args[0])]
            return self.unread(key, saying, key * saying.defining)
        if saying.defining and saying.origin == "prose" and _is_assignment(term):
            return self.unread([term.args[0].name], saying, [term.args[0].name])
        fact = Fact(term, saying.place, saying.origin, findings=findings)
        fact = replace(fact, supposed=saying.supposed, on_event=saying.on_event, last=saying.last)
        if equation is not None and saying.defining:
            fact, hidden = self._definition(replace(fact, term=equation), equation, saying)
        else:
            fact, hidden = self._hypothesis(replace(fact, term=equation or term), term, saying)
        fact = replace(fact, general=self.reach.in_known_ranges(fact.general))
        if fact.kind == "hypothesis":
            fact = replace(fact, witnesses=self.reach.witnesses(fact, saying.witnesses))
        related: Iterable[Fact] = (
            g for g in saying.guards if g.supposed or not g.keys.isdisjoint(term.free)
        )
        related = chain(related, self.reach.ranges_beside(fact, saying))
        fact = replace(fact, guards=self.reach.guards(fact, related, hidden))
        self.seen |= fact.keys
        rivals = [old for old in hidden if self._is_one_of_a_list(fact, old)]
        self.blocks.retire(rivals)
        is_passing = saying.origin == "prose" and (self.is_passing(term) or bool(rivals))
        span = Span.CASE if is_passing and saying.span is not Span.SENTENCE else saying.span
        is_loose = saying.origin == "prose" and not (self.blocks.top.kind or saying.lasting)
        is_brief = _is_of_a_variable(fact) or (saying.incidental and term.op in RELATIONS)
        if span is Span.BLOCK and is_loose and is_brief:
            span = Span.SECTION
        elif saying.origin == "prose" and not self.blocks.top.kind and is_brief:
            self.blocks.brief.append(fact)
        self.blocks.add(fact, span, hidden)
        self._make_an_exception(fact, span)
        return fact

    def _make_an_exception(self, start: Fact, span: Span) -> None:
        """After `a_1 = 1`, an earlier `a_t = 2/t` is no longer of t = 1."""
        said = (f for key in sorted(start.names) for f in self.ledger.about(key))
        for rule in (f for f in said if f.origin == start.origin == "prose"):
            if (beyond := apart_from(rule, start)) is not None:
                own = (each for each, facts in self.blocks.top.facts.items() if rule in facts)
                shorter = min((span, *own), key=lambda each: each.value)
                self.blocks.add(replace(rule, guards=(*rule.guards, beyond)), shorter, [rule])

    def _is_one_of_a_list(self, new: Fact, old: Fact) -> bool:
        """A function that running text defines twice within a few lines is only an example."""
        heads = (f.term.args[0] for f in (new, old) if f.kind == "definition" and f.term)
        is_loose = self.blocks.homes.get(old) is self.blocks.top and not self.blocks.top.kind
        is_rival = old.term is not new.term and [head.op for head in heads] == ["apply"] * 2
        are_prose = new.origin == old.origin == "prose"
        return old.place.is_near(new.place, FEW_LINES) and is_loose and is_rival and are_prose

    def is_passing(self, term: Term) -> bool:
        """Nobody goes on writing a name that is 0 for good, or a variable that is 1.

        So `x_i = 0` and `t = 1` are remarks, or cases.
        """
        if term.op != "eq" or self.blocks.top.is_statement:
            return False
        other, value = term.args[::-1] if term.args[0].op == "num" else term.args
        if value is ONE:
            return other.op == "var" and bool(_VARIABLE.fullmatch(other.name))
        name = other.args[0] if other.op in ("abs", "norm") else other
        is_name = name.op == "var" or (name.op == "index" and not shapes.is_constant_entry(name))
        return value is ZERO and is_name

    def _definition(self, fact: Fact, term: Term, saying: Saying) -> tuple[Fact, list[Fact]]:
        head, body = term.args
        key = shapes.key_of(head)
        arguments = head.args[1:] if head.op in ("index", "apply") else head.args
        indices = shapes.index_names(head)
        # `a_t = c` is of every t, unlike `f(t) = c` and `a_t = a_s`.
        is_constant = saying.origin == "prose" and indices and key not in shapes.keys(body)
        general = saying.general & head.free | {
            name
            for name in free_names(*arguments)
            if name in body.free or (is_constant and name in indices and COUNTER.fullmatch(name))
            if (name not in indices or _INDEX.fullmatch(name))
            and not self.reach.is_particular(name)
            if not _is_a_word(name)
            if not saying.supposed and "[" not in name and not self._is_given_object(name)
            if not (name in indices and self.blocks.top.is_inductive and key in self.seen)
        }
        if saying.origin == "prose" and head.op == "apply" and key in self.seen:
            # With no "let", `f(x) = g(x)` of a known f may only tell a value.
            told = () if saying.introducing or not self.blocks.in_proof else general
            general -= set(filter(self._is_at_hand, told)) - saying.general - indices
        if head.op != "index" and any(shapes.offset(a)[0] not in (None, a) for a in arguments):
            general &= indices
        if head.op == "index" and len((shapes.index_names(body) | indices) & _AXES) > len(indices):
            general -= _AXES - saying.general
        known = self.ledger.about(key)
        fact = replace(fact, kind="definition", names=frozenset({key}), general=frozenset(general))
        hidden = [old for old in known if fact.redefines(old)]
        if saying.introducing:
            said = (old for old in known if self.ledger.serials[old] < saying.start)
            hidden += [
                old
                for old in said
                if old.origin == "prose" and (_is_range(old, head) or _is_property(old, head))
            ]
        block = self.blocks.top
        if block.is_statement and head.op == "var" and saying.origin == "prose":
            # The running text has spoken of something else by this name.
            claims = (old for old in self.ledger.about(key, True) if old.origin == "prose")
            hidden += [old for old in claims if self.blocks.homes[old] is self.blocks.open[0]]
        outside = any(self.blocks.homes.get(old) is not block for old in known if old not in hidden)
        stated = block.statement and any(key in claim.keys for claim in block.statement.claims)
        numbers = frozenset({key} if saying.origin == "annotated" and head.op == "var" else ())
        if numbers:
            numbers |= self.ledger.scope().knowing([body]).numbers & body.free
        abbreviates = not (outside or stated or saying.supposed)
        return replace(fact, numbers=numbers, abbreviates=abbreviates), hidden

    def _hypothesis(self, fact: Fact, term: Term, saying: Saying) -> tuple[Fact, list[Fact]]:
        general = saying.general & term.free
        if saying.origin == "prose" and not saying.supposed and not self.blocks.in_proof:
            fixed = free_names(
                *(f.term for f in self.blocks.hypotheses() if f.term and not f.general)
            )
            fixed |= {name for f in self.blocks.hypotheses() for name in f.arbitrary}
            general |= self.reach.counters(term) - fixed
        subject, hidden = shapes.subject_of(term), list[Fact]()
        numbers = arbitrary = frozenset[str]()
        if saying.origin == "annotated":
            numbers = self.ledger.settings.knowing([_named(term, fact.findings)]).numbers
        elif subject is not None and _is_plain_range(term):
            plain = subject.op == "var" and not looks_random(subject.name)
            numbers = subject.free if plain and not self._has_story(subject.name) else numbers
        if (
            subject is not None
            and saying.introducing
            and (_is_plain_range(term) or term.op == "declare")
        ):
            hidden = self._replaced(subject, term, saying)
            arbitrary = frozenset({shapes.key_of(subject)})
        elif subject is not None and saying.introducing and term.op == "member":
            hidden = self._replaced(subject, term, saying)
        return replace(fact, general=general, numbers=numbers, arbitrary=arbitrary), hidden

    def _has_story(self, name: str) -> bool:
        return any(f.term is None or name in f.names for f in self.ledger.about(name))

    def _replaced(self, subject: Term, term: Term | None, saying: Saying) -> list[Fact]:
        """What earlier sentences said that a name is. A bound gives way to one on its own side."""
        key, found = shapes.key_of(subject), []
        if term is not None and term.op == "declare" and sort_declared(term).sequence:
            key = f"{key}[]"
        new = shapes.bound_on(term) if term else None
        for old in self.ledger.about(key):
            if old.origin != "prose" or self.ledger.serials[old] >= saying.start:
                continue
            was = shapes.bound_on(old.term) if old.term else None
            if old.term is None:
                found += [old] * (old.names == {key})
            elif old.kind == "definition":
                found += [old] * (key in old.names and subject.op == "var")
            elif was and new:
                found += [old] * (was[0] is subject and (was[1][0] == new[1][0] or old.supposed))
            elif term is None or term.op == "declare":
                declares = old.term.op == "declare"
                same = declares or shapes.bearer_of(old.term) == key
                anew = term is None or sort_declared(term).kind.name == "function"
                found += [old] * (same and (anew or declares))
        return found

    def introduce(
        self, names: Iterable[str], saying: Saying, findings: Findings | None = None
    ) -> list[Fact]:
        """Names that stand for any value. With `findings`, they are real numbers."""
        facts = []
        for name in sorted(names):
            defined = (
                f for f in self.ledger.about(name) if f.origin == "prose" and name in f.names
            )
            hidden = [f for f in defined if self.ledger.serials[f] < saying.start]
            one = frozenset({name})
            fact = Fact(TRUE, saying.place, saying.origin, names=one, arbitrary=one)
            fact = replace(fact, witnesses=frozenset(w for w in saying.witnesses if w[0] == name))
            if findings is not None:
                plain = saying.origin == "annotated" or not looks_random(name)
                fact = replace(fact, findings=findings, numbers=one if plain else frozenset())
            self.blocks.add(fact, saying.span, hidden if saying.introducing else ())
            self.seen.add(name)
            facts.append(fact)
        return facts

    def renew(self, subject: Term, saying: Saying) -> None:
        """`Let f be a ...` starts afresh."""
        hidden = self._replaced(subject, None, saying)
        self.blocks.add(Fact(TRUE, saying.place), saying.span, hidden)

    def supersede(self, term: Term, saying: Saying) -> None:
        """`Let f be concave` ends an earlier `let f be convex`, as a new bound does an old one."""
        key, family = shapes.bearer_of(term), _FAMILIES.get(term.op, term.op)
        earlier = (f for f in self.ledger.about(key) if self.ledger.serials[f] < saying.start)
        hidden = [
            old
            for old in earlier
            if old.origin == "prose" and old.term is not None and old.term is not term
            if _FAMILIES.get(old.term.op, old.term.op) == family
            and old.term.args[0] is term.args[0]
        ]
        if hidden and term.op != "declare":
            self.blocks.add(Fact(TRUE, saying.place), saying.span, hidden)

    def revalue(self, term: Term, start: int) -> None:
        """`x = 2` ends an `x = 1` of the running text before `start`."""
        if (new := shapes.bound_on(term)) is None or new[1] != "eq":
            return
        homes, paper = self.blocks.homes, self.blocks.open[0]
        said = self.ledger.about(shapes.key_of(new[0]))
        known = (f for f in said if f.origin == "prose" and self.ledger.serials[f] < start)
        values = {f: shapes.bound_on(f.term) for f in known if f.term and homes.get(f) is paper}
        self.blocks.retire(
            f for f, old in values.items() if old and old[:2] == new[:2] and old != new
        )

    def set_running(self, term: Term, saying: Saying) -> None:
        """A sum over i ends the `i = 0` of an earlier remark."""
        for name in sorted({part.name for part in operators(term) if part.op in ("sum", "prod")}):
            told = (f.term for f in self.ledger.about(name) if f.origin == "prose")
            values = (shapes.bound_on(each) for each in told if each is not None)
            if any(value and value[:2] == (var(name), "eq") for value in values):
                self.unread([name], saying, [name])

    def lift(self, keys: Collection[str], saying: Saying, ends: Callable[[Fact], bool]) -> None:
        """Some of what earlier sentences have said of the names ends."""
        drawers = (self.ledger.about(k, claims) for k in sorted(keys) for claims in (False, True))
        hidden = [
            fact
            for fact in dict.fromkeys(chain(*drawers))
            if fact.origin == "prose" and fact.kind != "definition"
            if fact.term not in (None, TRUE) and self.ledger.serials[fact] < saying.start
            if ends(fact)
        ]
        if hidden:
            # It may be meant to go on, so no counterexample is fair without it.
            self.blocks.add(Fact(None, saying.place, names=frozenset(keys)), saying.span, hidden)

    def unread(
        self, names: Iterable[str], saying: Saying, defined: Iterable[str] = (), words: str = ""
    ) -> Fact:
        """Something was said of the names. Of those in `defined`, it was a new definition."""
        keys = frozenset(defined)
        hidden = [f for key in sorted(keys) for f in self.ledger.about(key) if key in f.names]
        fact = Fact(None, saying.place, names=frozenset(names), supposed=saying.supposed)
        fact = replace(fact, kind="definition" if keys else "hypothesis", words=words)
        self.seen |= fact.names
        self.blocks.add(fact, saying.span, [f for f in hidden if f.origin == "prose"])
        return fact

    def not_real(self, keys: Iterable[str], saying: Saying) -> None:
        for key in sorted(keys):
            fact = Fact(None, saying.place, names=frozenset({key}), not_real=True)
            self.blocks.add(fact, saying.span)

    def give_other_laws(self, key: str, saying: Saying) -> None:
        fact = Fact(None, saying.place, names=frozenset({key}), of_other_laws=True)
        self.blocks.add(fact, saying.span)

    def has_other_laws(self, key: str) -> bool:
        return any(fact.of_other_laws for fact in self.ledger.about(key))

    def single_out(self, names: Iterable[str], saying: Saying) -> None:
        """The indices among the names stand for particular values."""
        if indices := [name for name in names if COUNTER.fullmatch(name)]:
            self.unread(indices, saying, indices)

    def reassigned(self, tokens: Sequence[Token], facts: Sequence[Fact], saying: Saying) -> None:
        """A name that an algorithm sets twice, or from itself, has no one value."""
        keys = keys_in(tokens, only_first=True)
        sides = {f: f.term.args[0] for f in self.blocks.top.own if f.term and f.term.op == "eq"}
        heads = {fact: head for fact, head in sides.items() if shapes.key_of(head) in keys}
        repeated = len(heads) != len(set(heads.values()))
        if repeated or any(fact.kind == "hypothesis" and fact in heads for fact in facts):
            self.blocks.retire(heads)
            self.unread(keys, saying, keys)

    def _is_given_object(self, name: str) -> bool:
        """In a statement that has brought in a set S, `m(S) = n(S)` is of that S alone."""
        return self.blocks.top.is_statement and name[0].isupper() and name in self.seen

    def _is_at_hand(self, name: str) -> bool:
        """Whether the open statement or proof has spoken of one value of it."""
        told = (f for claims in (False, True) for f in self.ledger.about(name, claims))
        own = (*self.blocks.open[1:], *self.blocks.being_proved())
        return any(name not in f.general and self.blocks.homes.get(f) in own for f in told)


def _named(term: Term, findings: Findings) -> Term:
    """With its subscripted names as they were typed."""
    return shapes.flattened([term], findings, ())[0]


def _is_of_a_variable(fact: Fact) -> bool:
    """Every section has its own x. What is said of all x, or of its sort, may go on."""
    subject = shapes.subject_of(fact.term) if fact.term and fact.term.op != "declare" else None
    if subject is None or subject.op != "var":
        return False
    return subject.name not in fact.general and bool(_SCRATCH.fullmatch(subject.name))


def _is_a_word(name: str) -> bool:
    r"""The argument of `m(\text{fair})` is a value, and no parameter."""
    return len(name) > 2 and name.isalpha() and name != "ell" and f"\\{name}" not in GREEK


def _is_assignment(term: Term) -> bool:
    """`x = x + h` gives x a new value, and does not say that h is 0."""
    is_named = term.op == "eq" and term.args[0].op == "var"
    return is_named and term.args[1].op == "add" and term.args[0] in term.args[1].args


def _is_plain_range(term: Term) -> bool:
    return term.op == "integer" or (term.op != "eq" and shapes.bound_on(term) is not None)


def _is_range(fact: Fact, head: Term) -> bool:
    """Whether a fact says only that the name is arbitrary, or lies in some range."""
    if fact.term is TRUE:
        return True
    found = fact.term is not None and fact.kind == "hypothesis" and fact.term.op in shapes.ORDERS
    return found and fact.term is not None and head in fact.term.args


def _is_property(fact: Fact, head: Term) -> bool:
    """Whether a hypothesis describes the function that `f(x) = ...` defines."""
    if head.op != "apply" or fact.term is None or fact.kind != "hypothesis":
        return False
    return fact.term.op != "declare" and shapes.bearer_of(fact.term) == shapes.key_of(head)

"""What is written alike and meant differently, settled over all the formulas of one problem.

These are the subscripts of E and P, the ranges that a sum leaves out, norms with a name, primes.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from lemmacheck.syntax.latex.opaque import opaque
from lemmacheck.syntax.latex.scope import (
    AVERAGES,
    GRADIENT,
    HILBERT,
    HISTORY,
    NARROWED,
    OF_FUNCTIONS,
    OPAQUE,
    UNDER,
    UNSTATED,
    Findings,
    Scope,
    letter_of,
    operators,
    sequence_stem,
)
from lemmacheck.syntax.latex.sets import WHOLE_SPACE
from lemmacheck.syntax.printer import show
from lemmacheck.terms.declarations import Sort
from lemmacheck.terms.kinds import FIELD
from lemmacheck.terms.tree import (
    BINDERS,
    ONE,
    ZERO,
    Term,
    bind,
    call,
    free_names,
    rewrite,
    var,
)

_RANGED = {"sum_over": "sum", "prod_over": "prod", "sup": "maxof", "inf": "minof"}
# E_t and E_{z_k} average over a part of the chance. Any other subscript may name a distribution.
_PARTIAL = re.compile(r"(?:[tk]|[xyzXYZSi]|xi|sigma|epsilon|varepsilon|zeta)(?:_\w+)?(?: [-+] 1)?")
_HILBERT = re.compile(r"(?:\|\|\.\|\||<\.,\.>)_(" + HILBERT + ")")
_HISTORY = re.compile(rf"{HISTORY}([01])_(\w+)")
_DIFFERENTIABLE = ("convex", "concave", "smooth", "strongly_convex", "differentiable")


@dataclass
class Customs:
    terms: list[Term]
    scope: Scope
    notes: dict[str, None] = field(default_factory=dict)
    # Why a counterexample need not be of what the author means.
    inexact: str = ""
    # The names that we bring in, and what is known of them.
    sorts: dict[str, Sort] = field(default_factory=dict)
    added: list[Term] = field(default_factory=list)
    _marks: dict[Term | None, int] = field(default_factory=dict)

    def settle(self, claims: int) -> None:
        """The first terms are the claims."""
        self._sections()
        applied = [part for part in operators(*self.terms[:claims]) if part.op == "apply"]
        heads = {(_stem(term.args[0]).name, len(term.args)) for term in applied}
        if any((GRADIENT + name, count) in heads for name, count in heads):
            self.inexact = "the gradient of a function of several arguments is not tied to it"
        self._along_reals()
        self._arities()
        self._primes()
        self._unstated_ranges(self.terms[:claims])
        self._named_norms()
        self._subscripts()

    def _change(self, change: Callable[[Term], Term]) -> None:
        self.terms = [term if term.scalar else rewrite(term, change) for term in self.terms]

    def _parts(self, *ops: str) -> list[Term]:
        return [part for part in dict.fromkeys(operators(*self.terms)) if part.op in ops]

    def _sections(self) -> None:
        """Where `f(w, z)` has a property in w, it is `f_for(z)(w)`, and has its gradient in w."""
        subjects = (term.args[0] for term in self._parts(*OF_FUNCTIONS))
        values = (term for term in subjects if term.op == "apply" and len(term.args) > 2)
        heads = {(term.args[0].name, len(term.args)) for term in values}

        def curried(term: Term) -> Term:
            if term.op in OF_FUNCTIONS and term.args[0] in made:
                return term.with_args((term.args[0].args[0], *term.args[1:]))
            written = term.args[0].name if term.op == "apply" else ""
            name = written.removeprefix(GRADIENT)
            if not name or (name, len(term.args)) not in heads:
                return term
            section = call("apply", var(f"{name}_for"), *term.args[2:])
            value = call(
                "apply", section if name == written else call("grad", section), term.args[1]
            )
            made.add(value)
            return value

        made: set[Term] = set()
        if heads:
            self._change(curried)

    def _along_reals(self) -> None:
        """A sequence whose index is integrated over is a function."""
        stems = {
            entry.args[0]
            for integral in self._parts("integral")
            for entry in operators(integral.args[0])
            if entry.op == "index" and integral.name in entry.free
        }

        def applied(term: Term) -> Term:
            if term.op != "index" or term.args[0] not in stems:
                return term
            return call("apply", var(f"{letter_of(term.args[0].name)}_at"), *term.args[1:])

        if stems:
            self.inexact = "a subscript is integrated over"
            self._change(applied)

    def _arities(self) -> None:
        """`f(w)` and `f(w, z)` are two functions."""
        counts: dict[Term, list[int]] = defaultdict(list)
        for term in self._parts("apply"):
            counts[_stem(term.args[0])].append(len(term.args) - 1)
        bound = {term.name for term in self._parts(*BINDERS)}

        def renamed(term: Term) -> Term:
            stem = _stem(term.args[0]) if term.op == "apply" else None
            count = len(term.args) - 1
            if stem is None or stem.op != "var" or stem.name in bound or count == min(counts[stem]):
                return term
            letter = letter_of(stem.name)
            self.inexact = f"{letter} is used with different numbers of arguments"
            other = var(stem.name.replace(letter, f"{letter}_of_{count}", 1))
            head = term.args[0].with_args((other, *term.args[0].args[1:]))
            return call("apply", other if head.op == "var" else head, *term.args[1:])

        if any(len(set(found)) > 1 for found in counts.values()):
            self._change(renamed)

    def _primes(self) -> None:
        """`f'` is a derivative if f is said to have one, if f is derived, or under an integral."""
        heads = {term.args[0] for term in self._parts("apply")}
        smooth = {term.args[0] for term in self._parts(*_DIFFERENTIABLE)}
        primed = {h: var(h.name.removesuffix("_prime")) for h in heads if h.name.endswith("_prime")}
        for whole in self._parts("integral"):
            values = (part for part in operators(whole.args[0]) if part.op == "apply")
            bare = {
                primed.get(v.args[0]) for v in values if len(v.args) == 2 and whole.name in v.free
            }
            if guessed := heads & bare - smooth:
                self.inexact = "a prime under an integral is read as a derivative"
                smooth |= guessed
        for whole in self._parts("derivative"):
            values = (part for part in operators(whole.args[0]) if part.op == "apply")
            smooth |= {v.args[0] for v in values if len(v.args) == 2 and whole.name in v.free}
        for head, plain in primed.items():
            if plain in smooth and head.name not in self.scope.sorts:
                self.notes[f"{plain.name}' is read as the derivative of {plain.name}"] = None
            elif plain in heads:
                self.inexact = f"{plain.name}' may be the derivative of {plain.name}"

        def derived(term: Term) -> Term:
            plain = primed.get(term.args[0]) if term.op == "apply" else None
            if plain is None or plain not in smooth or term.args[0].name in self.scope.sorts:
                return term
            return call("apply", call("grad", plain), *term.args[1:])

        if primed:
            self._change(derived)

    def _unstated_ranges(self, claims: Sequence[Term]) -> None:
        """Letters that index one sequence have one range: that of the claim, or of the paper."""
        names = sorted(name for name in free_names(*self.terms) if name.endswith(UNSTATED))
        if not names:
            return
        self.inexact = "the range of an index is not written"
        groups = {name.removesuffix(UNSTATED): name for name in names}
        places: dict[tuple[Term, int], str] = {}
        for entry in self._parts("index"):
            for place, index in enumerate(entry.args[1:]):
                if index.op == "var" and index.name in groups:
                    old, new = (
                        groups[index.name],
                        places.setdefault((entry.args[0], place), index.name),
                    )
                    groups = {i: groups[new] if g == old else g for i, g in groups.items()}
        given: dict[str, set[tuple[Term, ...]]] = defaultdict(set)
        usual: dict[str, set[tuple[Term, ...]]] = defaultdict(set)
        for term in operators(*claims):
            if term.op in _RANGED.values() and term.name in groups:
                given[groups[term.name]].add(term.args[1:])
        for (stem, _), letter in places.items():
            if stem in self.scope.extents:
                usual[groups[letter]].add(self.scope.extents[stem])
        ranges: dict[Term, Term] = {}
        for letter, group in groups.items():
            stated = given[group] or usual[group]
            ends = next(iter(stated)) if len(stated) == 1 else ()
            whole = bool(ends) and ends[0] in (ZERO, ONE)
            whole = whole and (not given[group] or ends[1].free <= free_names(*claims))
            ranges[var(letter + UNSTATED)] = call("range", *ends) if whole else var(group)

        def capped(term: Term) -> Term:
            """`i <= m` gives its own end, wherever another sum ends."""
            whole = ranges.get(term.args[1], term) if term.op == "those" else term
            if whole.op != "range" or whole is term or term.args[0].op != "le":
                return term
            index, end = term.args[0].args
            is_count = index is var(term.name) and end.op == "var" and end.name not in "ij"
            if is_count:
                self.notes[f"{term.name} is taken to start at {show(whole.args[0])}"] = None
            return call("range", whole.args[0], end) if is_count else term

        def ranged(term: Term) -> Term:
            if term.op in ("sup", "inf") and term.args[1] is WHOLE_SPACE and term.name in groups:
                term = term.with_args((term.args[0], ranges[var(term.name + UNSTATED)]))
            if term.op in _RANGED and term.args[1].op == "range":
                return bind(_RANGED[term.op], term.name, term.args[0], *term.args[1].args)
            return ranges.get(term, term)

        self._change(capped)
        extreme = {part.name + UNSTATED for part in self._parts("sup", "inf")}
        for name in sorted(free_names(*self.terms) | extreme):
            if (span := ranges.get(var(name))) is not None and span.op == "range":
                letter, (low, high) = name.removesuffix(UNSTATED), map(show, span.args)
                self.notes[f"{letter} is taken to run from {low} to {high}"] = None
        self._change(ranged)

    def _named_norms(self) -> None:
        """The norm of a Hilbert space is the Euclidean one, where no other stands beside it."""
        found = [term for term in self._parts("opaque") if term.name.startswith(("||", "<."))]
        spaces = {match and match[1] for term in found for match in [_HILBERT.fullmatch(term.name)]}
        alone = len(spaces) == 1 and None not in spaces and not self._parts("norm")
        alone = alone and len({t.args[1 + t.name.startswith("<") :] for t in found}) == 1
        if alone:
            self.notes[
                f"the norm of {next(iter(spaces))} is taken to be that of an inner product"
            ] = None

        def named(term: Term) -> Term:
            if term.op == "opaque" and alone and term.name.startswith("<."):
                return call("dot", *term.args[:2])
            inner = term.args[0] if term.op == "abs" else term
            if term.op != "abs" or inner.op != "opaque" or not inner.name.startswith("||"):
                return term
            return call("norm", inner.args[0]) if alone else term

        if found:
            self._change(named)

    def _subscripts(self) -> None:
        averages = self._parts(*AVERAGES)
        marks = {_mark(term) for term in averages}
        if not marks - {None}:
            return
        bound = {term.name for term in self._parts(*BINDERS)}
        fixed = all(mark is None or mark.free.isdisjoint(bound) for mark in marks)
        # What is known of the plain law does not hold on an event.
        narrowed = any(mark and NARROWED in mark.name for mark in marks)
        if len(marks) == 1 and fixed and not narrowed:
            self.notes["every E and P has the same subscript, which is dropped"] = None
            self._change(lambda t: _given(t.args[0], *_known(t)[:-1]) if _mark(t) else t)
            return
        self.inexact = "the subscripts of E and P are read in their most general way"
        if all(mark is None or _PARTIAL.fullmatch(_words(mark)) for mark in marks):
            self.notes["E with a subscript is read as a conditional expectation"] = None
            self._change(self._conditioned)
            return
        nested = any(
            len({_mark(p) for p in operators(t) if p.op in AVERAGES}) > 1 for t in averages
        )
        weighted = (
            fixed
            and not nested
            and all(t.op in ("E", "P") or _mark(t) is t.args[-1] for t in averages)
        )
        self._change(self._weighted if weighted else _hidden)

    def _conditioned(self, term: Term) -> Term:
        mark = _mark(term)
        if mark is None:
            return term
        words = re.sub(r"\W", "", mark.name.removeprefix(UNDER)).rstrip("_")
        name = f"apart_from_{words}" if words else "past"
        self.sorts[name] = Sort.of(FIELD, sequence=bool(mark.args))
        known = call("index", var(f"{name}[{',' * (len(mark.args) - 1)}]"), *mark.args)
        return _given(term.args[0], *_known(term)[:-1], known if mark.args else var(name))

    def _weighted(self, term: Term) -> Term:
        """Each distribution has a density against one that lies under them all."""
        if term.op not in AVERAGES:
            return term
        mark = _mark(term)
        density = var(f"density_{self._marks.setdefault(mark, len(self._marks) + 1)}")
        if density.name not in self.sorts:
            self.sorts[density.name] = Sort(random=True)
            self.added += [call("ge", density, 0), call("eq", call("E", density), 1)]
            self.notes[f"{density.name} is that of E{'_' + _words(mark) if mark else ''}"] = None
        body = call("ind", term.args[0]) if term.op == "P" else term.args[0]
        return call("E", density * body)


def _stem(head: Term) -> Term:
    return head.args[0] if head.op == "index" else head


def _mark(term: Term) -> Term | None:
    last = _known(term)[-1] if term.op == "given" else term
    return (
        last if term.op == "given" and last.op in OPAQUE and last.name.startswith(UNDER) else None
    )


def _known(given: Term) -> tuple[Term, ...]:
    return given.args[1].args if given.args[1].op == "sigma" else given.args[1:]


def _given(body: Term, *known: Term) -> Term:
    if not known:
        return call("P", *body.args) if body.op == "ind" else call("E", body)
    return call("given", body, known[0] if len(known) == 1 else call("sigma", *known))


def _words(mark: Term) -> str:
    """The subscript, with its indices in the places of their dots."""
    words = mark.name.removeprefix(UNDER)
    for index in mark.args:
        words = words.replace(".", show(index), 1)
    return words


def _hidden(term: Term) -> Term:
    mark = _mark(term)
    if mark is None:
        return term
    names = [var(name) for name in sorted(term.free)]
    label = f"E_{{{_words(mark)}}}[{' | '.join(map(show, (term.args[0], *_known(term)[:-1])))}]"
    return opaque(label, names)


def histories(terms: Sequence[Term], findings: Findings) -> tuple[dict[str, Sort], list[Term]]:
    """The fields that stand for the first entries of a sequence, and what is known of them."""
    entries = (findings.subscripted.get(name, var(name)) for name in free_names(*terms))
    stems = sorted({letter_of(_stem(entry).name) for entry in entries})
    sorts, facts = {}, []
    s, t = var("s"), var("t")
    for match in filter(None, map(_HISTORY.fullmatch, stems)):
        sorts[match[0]] = Sort.of(FIELD, sequence=True)
        fields, values = (var(sequence_stem(name, 1)) for name in (match[0], match[2]))
        now, start = call("index", fields, t), int(match[1])
        facts.append(bind("forall", "t", call("measurable", now, call("index", fields, t + 1))))
        if match[2] in stems:
            latest = call("measurable", call("index", values, t), now)
            facts.append(bind("forall", "t", call("implies", call("le", start, t), latest)))
            order = call("and", call("le", start, s), call("le", s, t))
            earlier = call("implies", order, call("measurable", call("index", values, s), now))
            facts.append(bind("forall", "s", bind("forall", "t", earlier)))
    return sorts, facts

"""Makes a problem for the engine of a step and some of its facts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from lemmacheck.sources.tex import selection, shapes
from lemmacheck.sources.tex.conventions import conventions
from lemmacheck.sources.tex.facts import Offer, merged
from lemmacheck.sources.tex.instances import Premise
from lemmacheck.sources.tex.presuppositions import presuppositions
from lemmacheck.sources.tex.selection import Choice
from lemmacheck.sources.tex.steps import Step
from lemmacheck.sources.tex.unfolding import Unfolding
from lemmacheck.syntax.latex.chance import LAWS
from lemmacheck.syntax.latex.elaboration import stand_in_words
from lemmacheck.syntax.latex.generality import declarations, generalise
from lemmacheck.syntax.latex.scope import (
    AVERAGES,
    OF_A_MEASURE,
    TRANSPOSED,
    UNSTATED,
    Findings,
    Scope,
    indices,
    labels,
    letter_of,
    limits,
    names_outside,
    operators,
)
from lemmacheck.syntax.printer import show
from lemmacheck.terms.declarations import sort_declared
from lemmacheck.terms.definedness import conditions, finiteness, provided
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sorts import NUMBER, SortError, Sorts, check_sorts, is_random
from lemmacheck.terms.tree import (
    ONE,
    TRUE,
    UNIVERSAL,
    Term,
    call,
    conjunction,
    conjuncts,
    core_of,
    free_names,
    substitute,
    subterms,
    var,
)

_ORDERS = {"number": 0, "matrix": 2}
_OF_FORM = ("finite", "integer")


@dataclass(frozen=True)
class Posed:
    """Each hypothesis is from a fact, from the display, a convention, or says what is an index."""

    claim: Term
    sorts: Sorts
    given: Mapping[Term, Premise]
    premises: tuple[Term, ...]
    integers: tuple[Term, ...]
    usual: tuple[Term, ...]
    # The ranges of indices without which a definition would not have been unfolded.
    presumed: tuple[Term, ...]
    unfolded: tuple[Premise, ...]
    # The names that are random only because nothing says that they are not.
    doubtful: frozenset[str]
    findings: Findings
    # What the reading takes by custom, in words and as hypotheses; and why it may be too wide.
    notes: tuple[str, ...] = ()
    added: tuple[Term, ...] = ()
    inexact: str = ""

    @property
    def statement(self) -> Term:
        premise = conjunction(self.premises)
        return call("implies", premise, self.claim) if self.premises else self.claim

    def problem(self, usual: Sequence[Term] = (), narrow: bool = True) -> Problem:
        """With some conventions. If `narrow`, the doubtful names are not random."""
        sorts = {
            name: replace(sort, random=False) if narrow and name in self.doubtful else sort
            for name, sort in self.sorts.items()
        }
        random = {name for name, sort in sorts.items() if sort.random}
        given = (term for term, premise in self.given.items() if random.isdisjoint(premise.fixed))
        hypotheses = conjuncts(
            *self.premises, *self.added, *given, *self.integers, *self.presumed, *usual
        )
        declared = declarations(sorts, free_names(*hypotheses, self.claim))
        finite = all(term.op != "finite" for term in subterms(self.claim))
        return Problem(
            (*declared, *hypotheses), self.claim, assume_finite=finite, all_finite=finite
        )

    def flattens(self, other: "Posed") -> bool:
        """Whether a letter has fewer indices here than in the other's claim."""

        def letters(posed: Posed) -> dict[str, int]:
            kinds = {name: posed.sorts.get(name, NUMBER).kind.name for name in posed.claim.free}
            orders = {name: _ORDERS.get(kind, 1) for name, kind in kinds.items()}
            return {n.partition("_")[0]: orders[n] for n in sorted(orders, key=orders.__getitem__)}

        ours = letters(self)
        if _unread_as_numbers(self.claim) & _unread_as_arrays(other.claim):
            return True
        return any(ours.get(letter, order) < order for letter, order in letters(other).items())

    def keeping(self, needed: Iterable[Term]) -> "Posed":
        kept = set(needed)
        return replace(
            self,
            given={term: premise for term, premise in self.given.items() if term in kept},
            integers=tuple(term for term in self.integers if term in kept),
        )


def _unread_as_numbers(claim: Term) -> set[str]:
    return {stand_in_words(part.name) for part in subterms(claim) if part.op == "opaque"}


def _unread_as_arrays(claim: Term) -> set[str]:
    return {name.split("_", 2)[-1] for name in claim.free if name.startswith("opaque_")}


# A step is posed with its own facts to read it, and again to prove it.
@lru_cache(maxsize=32)
def pose(step: Step, choice: Choice) -> Posed:
    """Raises InputError for a step whose sorts clash."""
    try:
        return _pose(step, choice)
    except SortError as error:
        raise InputError(f"{error.cause}, in {show(error.term)[:120]}") from None


def _pose(step: Step, choice: Choice) -> Posed:
    own = [step.claim, *step.premises]
    known = [offer.fact.term for offer in choice.facts if offer.fact.term is not None]
    if choice.scalar and all(map(shapes.is_scalar, own)):
        choice = selection.of_numbers(choice)
    goals = [*own, *Unfolding(choice.rules, known).apply(own)]
    chosen = selection.premises(choice, goals)
    # Once more if some are idle, so that no definition counts as used for their sake.
    for _ in range(2):
        unfolding = Unfolding(choice.rules, [*known, *step.premises])
        terms = unfolding.apply([*own, *(premise.term for premise in chosen)])
        pairs = list(zip(chosen, terms[len(own) :], strict=True))
        kept = selection.connected(pairs, conjunction(terms[: len(own)]))
        chosen, terms[len(own) :] = [p for p, _ in kept], [term for _, term in kept]
        if len(kept) == len(pairs) or not unfolding.used:
            break
    rules = {offer.fact: offer for offer in choice.rules}
    unfolded = {
        fact: Premise(fact.term, rules[fact], fact in unfolding.moved)
        for fact in unfolding.used
        if fact.term is not None
    }
    # To define a name by a formula is to say that the formula has a value.
    bodies = ((body, fact) for body, fact in unfolding.bodies.items() if fact.origin == "prose")
    defined = {c: unfolded[fact] for body, fact in bodies for c in conditions(body)}
    defined = {c: premise for c, premise in defined.items() if core_of(c).op not in _OF_FORM}
    chosen += defined.values()
    rules_used = [premise.offer for premise in unfolded.values()]
    terms += Unfolding(rules_used, known).apply([own[0], *defined])[1:] if defined else ()
    presumed = list(unfolding.presumed)
    facts = [*(premise.offer.fact for premise in chosen), *unfolded]
    findings = merged(step.findings, *(fact.findings for fact in facts))
    every = [*terms, *presumed]
    every = shapes.flattened(every, findings, _sequences(step, every))
    return _sorted(step, every, len(own), chosen, tuple(unfolded.values()), findings)


def _sequences(step: Step, terms: Sequence[Term]) -> set[str]:
    """The sequences that lose something if their entries get names of their own."""
    equated = free_names(*(t for t in terms[1:] if t.op == "eq" and t.scalar))
    entries = (t for t in subterms(*terms) if t.op == "index" and not equated.isdisjoint(t.free))
    declared = {name for name, sort in step.scope.sorts.items() if sort.sequence}
    declared |= {name for name, sort in step.families.items() if sort.independent}
    return declared | {letter_of(entry.args[0].name) for entry in entries}


def _with_families(step: Step, terms: list[Term], findings: Findings) -> tuple[list[Term], Scope]:
    """The prose may speak of both `x` and `x_t`. Where both occur, the first is `x_plain`."""
    free, sorts, plain = free_names(*terms), dict(step.scope.sorts), dict[str, Term]()
    for name in sorted(free):
        entry = findings.subscripted.get(name)
        letter = letter_of(entry.args[0].name if entry else name)
        family = step.families.get(letter)
        if family is None or step.scope.sort(letter).sequence:
            continue
        if entry is not None:
            sorts.setdefault(name, replace(family, sequence=False))
        elif name != letter:
            if letter in free:
                plain[letter] = var(f"{letter}_plain")
                sorts |= {plain[letter].name: sorts[letter]} if letter in step.scope.sorts else {}
            sorts[letter] = family
    numbers = step.scope.numbers | {plain[n].name for n in plain if n in step.scope.numbers}
    scope = replace(step.scope, sorts=sorts, numbers=numbers.difference(sorts))
    return [substitute(term, plain) for term in terms], scope


def _extents(step: Step) -> dict[Term, tuple[Term, ...]]:
    """The limits of the sequences that the step's facts always sum between the same ones."""
    if not any(name.endswith(UNSTATED) for name in step.claim.free):
        return {}
    found: dict[Term, set[tuple[Term, ...]]] = defaultdict(set)
    for fact in step.facts:
        for part in operators(fact.term or TRUE):
            lasting = fact.term and free_names(*part.args[1:]) <= fact.term.free - fact.general
            for entry in operators(part.args[0]) if part.op in ("sum", "maxof", "minof") else ():
                if entry.op == "index" and entry.args[1:] == (var(part.name),):
                    found[entry.args[0]].add(part.args[1:] if lasting else ())
    return {stem: min(ends) for stem, ends in found.items() if len(ends) == 1 and min(ends)}


def _sorted(
    step: Step,
    terms: Sequence[Term],
    count: int,
    chosen: Sequence[Premise],
    unfolded: tuple[Premise, ...],
    findings: Findings,
) -> Posed:
    """`terms` are the claim and its premises, one for each of `chosen`, and what is presumed."""
    terms, scope = _with_families(step, list(terms), findings)
    scope = replace(scope, extents=_extents(step))
    general = generalise(terms[count:], terms[:count], scope, findings)
    claim, *premises = general.terms
    # A condition such as `for t > 0` declares its small letters to be numbers.
    ranged = names_outside(conjunction(premises), AVERAGES)
    numbers = {name for name in general.doubtful & ranged if name[0].islower()}
    sorts = {n: replace(s, random=False) if n in numbers else s for n, s in general.sorts.items()}
    sorts = {name: sort for name, sort in sorts.items() if sort != NUMBER}
    _check(claim, premises, sorts)
    if not step.declared:
        _require_likely_sorts(claim, sorts)
    given: dict[Term, Premise] = {}
    for premise, term in zip(chosen, general.hypotheses, strict=False):
        guarded = _guarded(term, sorts) if premise.offer.fact.guards or premise.moved else term
        if premise.offer.fact.kind == "claim" and any(t.op == "finite" for t in subterms(claim)):
            guarded = provided(list(finiteness(guarded)), guarded)
        if _has_its_sorts(premise.offer, step) and premise.fixed.isdisjoint(step.random):
            given.update({part: given.get(part, premise) for part in conjuncts(guarded)})
    if not _fits(conjunction(given), [claim, *premises], sorts):
        kept: list[Term] = []
        for term in given:
            kept += [term] * _fits(term, [claim, *premises, *kept], sorts)
        given = {term: given[term] for term in kept}
    hypotheses = [*premises, *given]
    anything = frozenset[str]().union(*(offer.fact.findings.real for offer in step.offers))
    random = _surely_random(step, hypotheses, sorts, general.doubtful, findings.subscripted)
    doubtful = general.doubtful & free_names(claim, *premises) - numbers - random
    narrow = {n: replace(s, random=False) if n in doubtful else s for n, s in sorts.items()}
    usual = conventions(claim, hypotheses, narrow, anything | findings.real)
    implied = presuppositions(step, claim, narrow, findings.subscripted)
    usual += tuple(n for n in implied if n not in (*given, *usual) and _fits(n, [claim], narrow))
    # Like any opaque term, an integral over a set is taken to have a value.
    granted = tuple(need for need in usual if _is_over_a_set(need))
    usual = tuple(need for need in usual if need not in granted)
    if step.has_absolute_constants:
        usual = tuple(need for need in usual if need.args[-1].op not in shapes.GROWTHS)
    return Posed(
        claim,
        sorts,
        given,
        conjuncts(*premises),
        _integers([claim, *hypotheses]),
        usual,
        general.hypotheses[len(chosen) :],
        unfolded,
        doubtful,
        findings,
        general.assumed,
        (*general.added, *granted),
        general.inexact,
    )


def _surely_random(
    step: Step,
    hypotheses: Sequence[Term],
    sorts: Sorts,
    doubtful: frozenset[str],
    entries: Mapping[str, Term],
) -> set[str]:
    """What is called so, has a law or a hat, or is defined from what is averaged."""
    said = frozenset[str]().union(*(offer.fact.random for offer in step.offers))
    said |= free_names(*(law.args[0] for law in map(core_of, hypotheses) if law.op in LAWS))
    written = {name: entries.get(name, var(name)) for name in sorts}
    varying = (n for n, sort in sorts.items() if sort.random and sort.kind.name != "function")
    drawn = {letter_of(shapes.key_of(written[name])) for name in varying if name not in doubtful}
    return {
        name
        for name, term in written.items()
        if name in said
        or shapes.key_of(term) in said
        or "_hat" in name
        or not drawn.isdisjoint(map(letter_of, step.origins.get(term, ())))
    }


def _is_over_a_set(need: Term) -> bool:
    core = core_of(need)
    return core.op == "finite" and any(label.startswith(OF_A_MEASURE) for label in labels(core))


def _require_likely_sorts(claim: Term, sorts: Sorts) -> None:
    """A letter may keep its sort from another section, where it meant something else."""
    for part in subterms(claim):
        base = part.args[0] if part.op == "pow" and part.args[1] is -ONE else part
        is_gram = base is not part and base.op == "dot" and base.args[0] is base.args[1]
        if is_gram and base.args[0].name[:1].isupper():
            raise InputError(f"{base.args[0].name} is known as a vector, and used as a matrix")
        for name in sorted(part.free) if part.op.startswith(("entropy", "information")) else ():
            if sorts.get(name, NUMBER).kind.name == "set" and not sorts[name].random:
                raise InputError(f"{name} is known as a set, and used as a random variable")
        if part.op == "opaque" and part.name == TRANSPOSED:
            raise InputError(f"{show(part.args[0])[:40]} stands for a number, and is transposed")


def _check(claim: Term, hypotheses: Sequence[Term], sorts: Sorts) -> None:
    declared = declarations(sorts, free_names(claim, *hypotheses))
    check_sorts(Problem((*declared, *hypotheses), claim))


def _fits(hypothesis: Term, own: Sequence[Term], sorts: Sorts) -> bool:
    try:
        _check(own[0], [*own[1:], hypothesis], sorts)
    except SortError:
        return False
    return True


def _has_its_sorts(offer: Offer, step: Step) -> bool:
    """What a lemma says of independent variables, or in two dimensions, is not for any others."""
    for term in (g.term for g in offer.unmet if g.term is not None and g.term.op == "declare"):
        theirs, ours = sort_declared(term), step.scope.sort(term.args[0].name)
        sizes = zip(theirs.kind.all_sizes(), ours.kind.all_sizes(), strict=False)
        others = (size for size, own in sizes if size and own and size is not own)
        is_resized = any(size.free <= offer.fact.keys - offer.fact.general for size in others)
        if is_resized or (theirs.independent and not ours.independent):
            return False
    return True


def _guarded(term: Term, sorts: Sorts) -> Term:
    """A guard is not said to be defined; and if random, it must hold on all outcomes."""
    if term.op in UNIVERSAL:
        return term.with_args([_guarded(term.args[0], sorts), *term.args[1:]])
    if term.op != "implies":
        return term
    guards, body = term.args
    guards = conjunction(guard for guard in conjuncts(guards) if not _is_trivial(guard))
    averages = bool(shapes.averaged(body))
    needs = [
        call("surely", g) if averages and is_random(g, sorts) else g for g in conjuncts(guards)
    ]
    return provided(needs, body)


def _is_trivial(guard: Term) -> bool:
    while guard.op in UNIVERSAL:
        guard = guard.args[0]
    return guard.op == "eq" and guard.args[0] is guard.args[1]


def _integers(terms: Sequence[Term]) -> tuple[Term, ...]:
    """To write a term as an index, or as a limit of a sum, is to say that it is an integer."""
    free = free_names(*terms)
    found = (shapes.offset(term) for term in (*limits(terms), *indices(terms)))
    whole = (base for base, shift in found if base is not None and shift.denominator == 1)
    written = [term for term in whole if term.free <= free and term.op not in ("floor", "ceil")]
    # Such as the arm `I_t` in a sum of `x_{I_t}`.
    inner = (c for c in conditions(terms[0]) if c.op in UNIVERSAL and _is_chosen(core_of(c)))
    return conjuncts(*(call("integer", term) for term in written if term.free), *inner)


def _is_chosen(condition: Term) -> bool:
    return condition.op == "integer" and condition.args[0].op in ("index", "apply")

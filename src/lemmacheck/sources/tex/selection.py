"""Chooses the few facts that a step is given: those cited, near, or with the same terms."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.facts import Fact, Offer
from lemmacheck.sources.tex.instances import Premise, Targets, instances
from lemmacheck.sources.tex.steps import Step
from lemmacheck.sources.tex.unfolding import Unfolding, defines, without_abbreviations
from lemmacheck.syntax.latex.scope import OF_FUNCTIONS
from lemmacheck.terms.tree import RELATIONS, Term, conjuncts, core_of, subterms

_LINEAR = ("add", "neg", "mul", "div")
_MOST_CLAIMS = 7
_MOST_HYPOTHESES = 20
_MOST_UNFOLDED = 4
# How far each further instance of one fact falls behind those of others.
_A_FURTHER_INSTANCE = 0.25


@dataclass(frozen=True)
class Choice:
    """The `rules` are unfolded, and the `facts` are hypotheses."""

    facts: tuple[Offer, ...] = ()
    rules: tuple[Offer, ...] = ()
    # Whether a step about numbers alone is kept so, since those are decided best.
    scalar: bool = False
    # Whether facts are left out to make the search short, so that a counterexample shows nothing.
    lean: bool = False
    most_claims: int = _MOST_CLAIMS
    # Formulas beside the step's own at whose terms the facts are taken.
    also: tuple[Term, ...] = ()


def usable(step: Step) -> list[Offer]:
    """What holds on an event says nothing of a mean; what an old update gave, of a new one."""
    under = shapes.averaged(step.statement)
    found, in_force = [], {offer.fact.term for offer in step.offers}
    fitting = (offer for offer in step.offers if not _is_of_other_parameters(offer, step))
    for offer in filter(None, map(without_abbreviations, fitting)):
        fact = offer.fact
        assert fact.term is not None
        chancy = (fact.on_event or _is_value_in_a_case(fact)) and (
            not under.isdisjoint(shapes.keys(fact.term))
            or (fact.on_event and step.role == "statement" and not step.on_event)
        )
        outdated = not offer.label and any(
            guard.kind == "definition" and guard.general and guard.term not in in_force
            for guard in offer.unmet
        )
        # A definition that is cited may since have given way to another.
        later = (o.fact for o in step.offers if offer.label and o.fact.place != fact.place)
        outdated |= any(f.redefines(fact) and f.term is not fact.term for f in later)
        is_loose = not is_commented(offer) and shapes.is_fresh_each_time(fact.term)
        if not (chancy or outdated or is_loose) and fact.term.op not in ("declare", "true"):
            found.append(offer)
    return _of_one_witness(found)


def _is_of_other_parameters(offer: Offer, step: Step) -> bool:
    """What is set for a claim and does not occur in it is a parameter, and no abbreviation."""
    values = [guard for guard in offer.unmet if guard.kind == "definition"]
    used = offer.fact.keys.union(*(guard.keys - guard.names for guard in offer.fact.guards))
    chosen = (old for old in values if old.names.isdisjoint(used) and not offer.by_comment)
    return any(f.redefines(old) and f.term is not old.term for old in chosen for f in step.facts)


def _of_one_witness(offers: Sequence[Offer]) -> list[Offer]:
    """Two facts that each have their own C cannot be used together. The nearer is kept."""
    chosen: dict[str, int] = {}
    for offer in sorted(offers, key=lambda offer: not offer.recent):
        chosen = dict(offer.fact.witnesses) | chosen
    return [offer for offer in offers if offer.fact.witnesses <= chosen.items()]


def _is_value_in_a_case(fact: Fact) -> bool:
    """After "when h = p, we get s = -1", the s under an E still has all its values."""
    bound = shapes.bound_on(fact.term) if fact.term and fact.kind != "hypothesis" else None
    cases = (guard for guard in fact.guards if guard.supposed and guard.origin == "prose")
    return bound is not None and bound[1] == "eq" and any(c.keys != fact.keys for c in cases)


def is_commented(offer: Offer) -> bool:
    return offer.by_comment or offer.fact.origin == "annotated"


def _is_let(offer: Offer) -> bool:
    return is_commented(offer) and offer.fact.kind == "definition" and defines(offer.fact)


def own(step: Step, offers: Sequence[Offer]) -> Choice:
    """The comments, and the hypotheses that speak of the step's own names alone."""
    names = step.keys | step.statement.free
    facts = (
        offer
        for offer in offers
        if not _is_let(offer)
        if is_commented(offer) or (offer.fact.kind == "hypothesis" and offer.fact.keys <= names)
    )
    return Choice(tuple(facts), tuple(filter(_is_let, offers)), scalar=True)


def continued(step: Step, offers: Sequence[Offer]) -> Choice | None:
    """Its own facts, the properties just recalled, and the latest bound on one of its sides.

    No definition is put in, so that the step keeps the shape of the line before it.
    """
    recent = [(o, o.fact.term) for o in offers if o.recent and o.fact.term and not o.unmet]
    bounds = [offer for offer, term in recent if _has_side(step.claim, term)]
    recalled = [offer for offer, term in recent if term.op in (*OF_FUNCTIONS, "every")]
    plain = own(step, offers)
    chosen = (*bounds[:1], *recalled)
    return Choice((*plain.facts, *chosen), plain.rules, lean=True) if chosen else None


def _has_side(claim: Term, known: Term) -> bool:
    """Whether the two bound one quantity in one direction."""
    if known.op not in shapes.ORDERS or claim.op not in shapes.ORDERS:
        return False
    sides = known.args if known.op[0] == claim.op[0] else known.args[::-1]
    return any(ours is theirs for ours, theirs in zip(claim.args, sides, strict=True))


def everything(offers: Sequence[Offer]) -> Choice:
    """One equation for each name is unfolded: its definition, if it has one."""
    rules: dict[Term, Offer] = {}
    for offer in sorted(offers, key=lambda offer: offer.fact.kind != "definition"):
        fact = offer.fact
        near = fact.kind != "claim" or offer.recent or offer.label
        # Its own range is looked at where it is put in.
        applies = all(guard.keys and guard.keys <= fact.general for guard in offer.unmet)
        if fact.term and defines(fact) and near and applies and not offer.at:
            rules.setdefault(fact.term.args[0], offer)
    chosen = tuple(rules.values())
    return Choice(tuple(o for o in offers if o.unmet or not among(o, chosen)), chosen)


def lean(step: Step, offers: Sequence[Offer]) -> Choice:
    """With only the definitions that bring the two sides closer. The rest hide the step's shape."""
    known = [offer.fact.term for offer in offers if offer.fact.term is not None]

    def unfolded(rules: Sequence[Offer]) -> Term:
        return Unfolding(rules, known).apply([step.claim])[0]

    rules, spare = list(filter(_is_let, offers)), everything(offers).rules
    claim = unfolded(rules)
    for _ in range(_MOST_UNFOLDED):
        useful = (rule for rule in spare if not rule.fact.keys.isdisjoint(shapes.keys(claim)))
        options = [(unfolded([*rules, rule]), rule) for rule in useful if not among(rule, rules)]
        closer, rule = min(options, key=lambda option: _apart(option[0]), default=(claim, None))
        if rule is None or _apart(closer) >= _apart(claim):
            break
        claim, rules = closer, [*rules, rule]
    facts = (o for o in offers if o.fact.kind != "definition" and not among(o, rules))
    return Choice(tuple(facts), tuple(rules), lean=True)


def _apart(claim: Term) -> int:
    """How many quantities only one side has."""
    if claim.op not in RELATIONS:
        return 0
    left, right = (set(shapes.atoms(side)) for side in claim.args)
    return len(left ^ right)


def of_numbers(choice: Choice) -> Choice:
    def kept(offer: Offer) -> bool:
        terms = (fact.term for fact in (offer.fact, *offer.unmet) if fact.term is not None)
        return is_commented(offer) or all(map(shapes.is_scalar, terms))

    return Choice(tuple(filter(kept, choice.facts)), tuple(filter(kept, choice.rules)))


def among(offer: Offer, offers: Sequence[Offer]) -> bool:
    return any(offer is other for other in offers)


def premises(choice: Choice, goals: Sequence[Term]) -> list[Premise]:
    """The instances for a claim, as written and as unfolded. The likeliest are first."""
    goals = [*goals, *choice.also]
    targets = Targets(*goals)
    found = (instances(offer, targets) for offer in choice.facts if offer.fact.kind == "claim")
    ranks = {
        p: _A_FURTHER_INSTANCE * turn - p.overlap - 2 * is_commented(p.offer) - _nearness(p.offer)
        for each in found
        for turn, p in enumerate(filter(_is_close, each))
    }
    claims = sorted(ranks, key=ranks.__getitem__)[: choice.most_claims]
    wider = Targets(*goals, *(premise.term for premise in claims))
    # Such as the value of `W_1`, which a chosen claim has and the step has not.
    unused = (o for o in choice.facts if o.fact.kind == "claim" and not o.fact.general)
    linking = (p for o in unused for p in instances(o, wider) if p.overlap == 1)
    chosen = {premise.term for premise in claims}
    claims += [p for p in linking if p.term not in chosen][: choice.most_claims - len(claims)]
    others = [p for o in choice.facts if o.fact.kind != "claim" for p in instances(o, wider)]
    commented = [premise for premise in others if is_commented(premise.offer)]
    prose = [
        p
        for p in others
        if not is_commented(p.offer)
        if p.overlap >= 0.5 or not (p.offer.fact.general or (choice.lean and _is_relation(p.term)))
    ]
    prose.sort(key=lambda premise: (-premise.overlap, premise.term.size))
    return [*reversed(commented), *prose[:_MOST_HYPOTHESES], *claims]


def _is_close(premise: Premise) -> bool:
    offer = premise.offer
    return premise.overlap >= (0.3 if offer.recent or offer.label else 0.7) or is_commented(offer)


def _is_relation(fact: Term) -> bool:
    return core_of(fact).op in RELATIONS and not shapes.bound_on(core_of(fact))


def _nearness(offer: Offer) -> float:
    return 0.6 * bool(offer.label) + 0.4 * offer.recent


def connected(chosen: Sequence[tuple[Premise, Term]], claim: Term) -> list[tuple[Premise, Term]]:
    """Without the facts that cannot help: those with a name that nothing else speaks of."""
    kept = [(p, term) for p, term in chosen if is_commented(p.offer) or not _is_trivial(term)]
    while True:
        counts = Counter(key for _, term in kept for part in conjuncts(term) for key in _told(part))
        counts.update([*shapes.keys(claim)] * 2)
        busy = [(p, t) for p, t in kept if is_commented(p.offer) or not _is_idle(t, counts)]
        if len(busy) == len(kept):
            break
        kept = busy
    near = set(linked([term for _, term in kept], claim))
    return [pair for pair in kept if pair[1] in near]


def linked(facts: Sequence[Term], claim: Term) -> list[Term]:
    """Those that share a name with the claim, or with another such fact."""
    reached, size = set(_names(claim)), 0
    while size != len(reached):
        size = len(reached)
        reached.update(*(_names(t) for t in facts if not reached.isdisjoint(shapes.keys(t))))
    return [fact for fact in facts if not reached.isdisjoint(_names(fact))]


def _names(term: Term) -> frozenset[str]:
    return shapes.keys(term) | term.free


def _is_trivial(fact: Term) -> bool:
    core = core_of(fact)
    return core.op in ("eq", "le", "ge") and core.args[0] is core.args[1]


def _bare_set(fact: Term) -> Term | None:
    """The set of a membership, if nothing in its form says what its members are like."""
    core = core_of(fact)
    named = core.op == "member" and core.args[1].op in (*shapes.ATOMS, "pow")
    return core.args[1] if named else None


def _told(fact: Term) -> frozenset[str]:
    """To have a member tells nothing of a set."""
    bare = _bare_set(fact)
    return shapes.keys(fact) - (shapes.keys(bare) if bare else frozenset())


def _is_idle(fact: Term, counts: Counter[str]) -> bool:
    if bare := _bare_set(fact):
        head = bare.args[0] if bare.op == "pow" else bare
        return bool(shapes.key_of(head)) and not counts[shapes.key_of(head)]
    core = core_of(fact)
    lonely = {key for key in shapes.keys(core) & shapes.keys(fact) if counts[key] == 1}
    lonely -= shapes.identities(core)
    if shapes.is_scalar(core):
        # `x = -y^2` tells of x, whatever y is.
        lonely &= _linear_names(core)
    return bool(lonely) and core.op in RELATIONS and not _gives_sign(core)


def _linear_names(term: Term) -> frozenset[str]:
    """Those that occur under no function or power."""
    bent = (p for p in subterms(term) if p.op not in (*RELATIONS, *_LINEAR, *shapes.ATOMS))
    return shapes.keys(term).difference(*map(shapes.keys, bent))


def _gives_sign(relation: Term) -> bool:
    """`|g| <= G` says that G is not negative, whatever g is."""
    sides = {side.op for side in relation.args}
    return "var" in sides and not sides.isdisjoint(("norm", "abs"))

"""The ways in which a step that fails as it was read may be right as it was meant."""

import re
from collections.abc import Callable
from functools import partial
from itertools import combinations, pairwise

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.slips.bench import Bench, Sides
from lemmacheck.sources.tex.slips.edits import Edit
from lemmacheck.sources.tex.slips.inquiry import Inquiry
from lemmacheck.sources.tex.slips.mentions import inventory
from lemmacheck.sources.tex.slips.screen import Question
from lemmacheck.syntax.latex.nodes import Node, descendants, spelled
from lemmacheck.syntax.latex.scope import bare_letter, letter_of
from lemmacheck.terms.tree import (
    ONE,
    TWO,
    ZERO,
    Term,
    call,
    conjuncts,
    number,
    rewrite,
    subterms,
    var,
)

_MOST_TERMS, _MOST_DROPPED = 12, 2
_MOST_DIGITS = 9
_TRIALS = 8
_ROUNDED = 0.01
_TWO_VALUED = re.compile(r"indicator|binary|label|\bsigns?\b|bernoulli|rademacher")
_PARAMETER = re.compile("(?:alpha|beta|gamma|lambda|mu|sigma|theta|n)$")
_MODULUS = re.compile(r"(?:F_b[bf]_|\\Z_|\\Z / |G ?F \( |\\[pb]?mod[ {])([2-9]|[1-9]\d+)\b")
# In formulas: how far before and after a step its modulus is looked for.
_MODULAR = (40, 2)


def is_excused(inquiry: Inquiry, bench: Bench) -> bool:
    return (
        _has_increments(bench)
        or _may_be_imaginary(bench)
        or _may_be_conjugate(bench)
        or _holds_for_parameters(bench)
        or _may_be_a_tower(bench)
        or _holds_in_another_base(bench)
        or _holds_rewritten(bench, _centred)
        or _holds_rewritten(bench, _from_zero)
        or _holds_rewritten(bench, lambda term: 1 - var("p") if term is var("q") else term)
        or _holds_under_its_condition(bench)
        or _holds_with_one_mean(bench)
        or _holds_at_rank_one(bench)
        or _holds_for_one_parity(bench)
        or _holds_for_two_values(bench)
        or _holds_at_a_fixed_point(bench)
        or any(_only_drops_terms(bench, *sides) for sides in (bench.sides, bench.sides[::-1]))
        or _holds_with_another_reach(inquiry, bench)
        or _holds_with_wide_sums(bench)
        or _is_a_congruence(inquiry, bench)
        or _is_from_a_program(bench)
        or _gives_a_new_value(bench)
        or _follows_with_another_constant(bench)
    )


def _has_increments(bench: Bench) -> bool:
    """Every Delta stands before one and the same letter, and so is no factor."""
    mentions = (m for side in bench.nodes for m in inventory(side).mentions)
    after = [m.following for m in mentions if m.stem == "Delta"]
    return len(after) > 1 and {(n.kind, n.text) for n in after} == {("letter", after[0].text)}


def _may_be_imaginary(bench: Bench) -> bool:
    """An i that is no index here, and has no range or value."""
    step = bench.step
    said = (fact.term for fact in step.facts if fact.term and fact.kind != "claim")
    is_told = any(shapes.subject_of(term) is var("i") for term in said)
    return "i" in step.keys and "i" not in shapes.index_names(step.claim) and not is_told


def _may_be_conjugate(bench: Bench) -> bool:
    """Beside a modulus, it holds if a star changes nothing, as for a real number."""

    def plain(term: Term) -> Term:
        return var(term.name.replace("_star", "")) if term.op == "var" else term

    has_modulus = any(part.op == "abs" for part in subterms(*bench.sides))
    return has_modulus and _holds_rewritten(bench, plain)


def _holds_for_parameters(bench: Bench) -> bool:
    """A small Greek letter is taken to be random only because it stands under E."""

    def plain(term: Term) -> Term:
        is_fixed = term.op == "E" and all(_PARAMETER.match(name) for name in term.free)
        return term.args[0] if is_fixed else term

    return _holds_rewritten(bench, plain)


def _may_be_a_tower(bench: Bench) -> bool:
    """One mean is taken of another, and nothing tells which of their conditions knows more."""
    if (problem := bench.decision.problem) is None:
        return False
    nested = {frozenset(h.args) for h in problem.assume if h.op == "measurable"}
    means = (part for part in subterms(problem.claim) if part.op == "given")
    pairs = ({o.args[1], i.args[1]} for o in means for i in subterms(o.args[0]) if i.op == "given")
    return any(len(pair) > 1 and pair not in nested for pair in pairs)


def _holds_rewritten(bench: Bench, rule: Callable[[Term], Term], view: Sides | None = None) -> bool:
    left, right = view or bench.sides
    sides = rewrite(left, rule), rewrite(right, rule)
    return bench.op == "eq" and sides != (left, right) and bench.agree(sides)


def _holds_as(bench: Bench, rule: Callable[[Term], Term]) -> bool:
    """The same, for a bound too."""
    sides = rewrite(bench.sides[0], rule), rewrite(bench.sides[1], rule)
    if bench.op == "eq" or sides == bench.sides:
        return _holds_rewritten(bench, rule)
    return min(bench.margins(sides, bench.points), default=-1) > -1e-9


def _centred(term: Term) -> Term:
    """That a noise has mean zero often goes without saying."""
    return call("E", term.args[0] ** 2) if term.op == "Var" else term


def _holds_under_its_condition(bench: Bench) -> bool:
    """Given `N = n`, either name may be written."""

    def put_in(term: Term) -> Term:
        if term.op != "given_event":
            return term
        values = {e.args[0]: e.args[1] for e in conjuncts(term.args[1]) if e.op == "eq"}
        return term.with_args((shapes.replaced(term.args[0], values), term.args[1]))

    return any(_holds_rewritten(bench, put_in, view) for view in bench.views(bench.sides))


def _from_zero(term: Term) -> Term:
    """A sequence often starts with 0, which its sum then leaves out."""
    is_plain = term.op == "sum" and term.args[0].op == "index" and term.args[1] is ONE
    return term.with_args((term.args[0], ZERO, term.args[2])) if is_plain else term


def _holds_in_another_base(bench: Bench) -> bool:
    """A text that has not said so counts in bits, and one that has goes back to nats."""
    nodes = descendants([*bench.nodes[0], *bench.nodes[1]])
    if all(node.text != r"\log" or after.text == "_" for node, after in pairwise(nodes)):
        return False
    parts, is_said = list(subterms(*bench.sides)), bench.step.scope.log_base is not None
    if not (is_said or bench.step.claim.free):
        return any(_is_near(bench, partial(_in_base, base)) for base in (2, 10))
    if is_said and all(part.op not in ("exp", "e") for part in parts):
        return False
    if is_said:
        return _holds_as(bench, _in_nats)
    shown = (base for base in (2, 10) if any(_shows_base(base, part) for part in parts))
    return any(_holds_as(bench, partial(_in_base, base)) for base in shown)


def _is_near(bench: Bench, rule: Callable[[Term], Term]) -> bool:
    sides = rewrite(bench.sides[0], rule), rewrite(bench.sides[1], rule)
    margins = bench.margins(sides, bench.points[:1])
    return any(abs(m) < _ROUNDED or (m > 0 and bench.op != "eq") for m in margins)


def _in_base(base: int, term: Term) -> Term:
    return term / call("log", base) if term.op == "log" else term


def _in_nats(term: Term) -> Term:
    if term.op == "div" and term.args[1] is call("log", 10):
        return term.args[0]
    return call("log", *term.args) if term.op == "log2" else term


def _shows_base(base: int, term: Term) -> bool:
    is_binary = term.op == "log2" or (term.op == "pow" and term.args[0] is TWO)
    return term is call("log", base) or (base == 2 and is_binary)


def _holds_with_one_mean(bench: Bench) -> bool:
    """One mean may be written in two ways: `mu`, `mu_X` and `E[X]`, or with a hat and a bar."""
    names = sorted(bench.step.claim.free)
    random = (var(name) for name in names if name in bench.roles.random)
    ways = [
        dict.fromkeys((var("mu"), Term("index", (var("mu[]"), x))), call("E", x)) for x in random
    ]
    ways += [{var("mu_hat"): var(name)} for name in names if name.endswith("_bar")]
    return any(_holds_rewritten(bench, partial(_put_in, way)) for way in ways)


def _put_in(values: dict[Term, Term], term: Term) -> Term:
    return values.get(term, term)


def _holds_at_rank_one(bench: Bench) -> bool:
    """There the norms of a matrix agree. Small letters make a vector or an outer product."""

    def spectral(term: Term) -> Term:
        if term.op != "frobenius":
            return term
        is_thin = all(name[0].islower() for name in term.free)
        return call("opnorm", *term.args) if is_thin or "rank" in bench.step.words else term

    return _holds_as(bench, spectral)


def _is_a_congruence(inquiry: Inquiry, bench: Bench) -> bool:
    """It holds modulo the size of a field or a ring that is named nearby."""
    formulas = inquiry.formulas
    if bench.op != "eq" or (at := formulas.number_at(bench.step.position)) is None:
        return False
    inquiry.surveyed.add(bench.step.number)
    near = (spelled(formulas.nodes(n)) for n in formulas.around(at, *_MODULAR))
    moduli = {int(found) for text in near for found in _MODULUS.findall(text)}
    atoms, gaps = dict.fromkeys(shapes.atoms(*bench.sides)), []
    for trial in range(_TRIALS if moduli else 0):
        values = {atom: number((trial + 1) * (n + 2) % 11) for n, atom in enumerate(atoms)}
        gaps.append(bench.points[0].value(shapes.replaced(bench.sides[0] - bench.sides[1], values)))
    return any(gaps) and any(all(gap % modulus == 0 for gap in gaps) for modulus in moduli)


def _holds_for_one_parity(bench: Bench) -> bool:
    alternates = any(part.op == "pow" and part.args[0] is -ONE for part in subterms(*bench.sides))
    margins = bench.margins(bench.sides, bench.points) if alternates else []
    return sum(abs(margin) < 1e-9 for margin in margins) >= 3


def _holds_at(bench: Bench, key: str, value: Term) -> bool:
    atoms = (atom for atom in shapes.atoms(*bench.sides) if shapes.key_of(atom) == key)
    values = {atom: value for atom in atoms if atom.op in ("var", "index")}
    left, right = (shapes.replaced(side, values) for side in bench.sides)
    gaps = bench.margins((left, right), bench.points) if values and bench.op == "eq" else []
    # What fails only in more dimensions holds at any value.
    return bool(gaps) and max(map(abs, gaps)) < 1e-7 and bench.differ(bench.sides)


def _holds_for_two_values(bench: Bench) -> bool:
    """The square of a label or a sign is 1, and that of an indicator is itself."""
    step, is_said = bench.step, bool(_TWO_VALUED.search(bench.step.words))
    # What fails only in more dimensions holds at any value.
    keys = step.keys - bench.matrices if bench.op == "eq" and bench.differ(bench.sides) else ()
    for key in sorted(keys):
        letter, names = bare_letter(key), frozenset([letter_of(key)])
        is_sign = letter == "y" or (letter in ("sigma", "epsilon", "varepsilon") and "[" in key)
        is_indicator = letter[0].isupper() and (key in step.unread or key == "I[]")
        if (is_said or is_sign) and bench.holds_if(signs=names):
            return True
        if (is_said or is_indicator) and bench.holds_if(indicators=names):
            return True
    return False


def _holds_at_a_fixed_point(bench: Bench) -> bool:
    """It needs only that an operator leaves `V^*` as it is, or a chain its law `pi`."""
    keys = bench.step.keys - bench.roles.counts
    maps = [key for key in keys | bench.step.keys & {"T"} if bare_letter(key) in ("T", "P")]
    maps = [key for key in maps if key not in bench.roles.limits]
    is_fixed = any(_holds_at(bench, key, ZERO) for key in keys if "_star" in key)
    has_law = any(part.op == "pi" for part in subterms(*bench.sides))
    return (is_fixed or has_law) and any(_holds_at(bench, key, ONE) for key in maps)


def _only_drops_terms(bench: Bench, left: Term, right: Term) -> bool:
    """They may be 0, by an orthogonality or a mean that was not read."""
    sums = [part for part in subterms(left) if part.op == "add" and bench.op == "eq"]
    terms = [(whole, term) for whole in sums for term in whole.args if term.size > 2 and term.free]
    terms = [pair for pair in terms if terms.count(pair) == 1]
    groups = (g for n in range(_MOST_DROPPED) for g in combinations(terms[-_MOST_TERMS:], n + 1))
    # Two terms in the same names were more likely meant to cancel.
    unlike = (group for group in groups if len({term.free for _, term in group}) == len(group))
    return any(bench.is_identity((_without(left, {*group}), right)) for group in unlike)


def _without(term: Term, dropped: set[tuple[Term, Term]]) -> Term:
    kept = partial(_without, dropped=dropped)
    return term.with_args(ZERO if (term, arg) in dropped else kept(arg) for arg in term.args)


def _is_from_a_program(bench: Bench) -> bool:
    """What a program printed, with more digits than anyone computes by hand."""
    numbers = descendants([*bench.nodes[0], *bench.nodes[1]])
    return any(len(node.text.partition(".")[2]) > _MOST_DIGITS for node in numbers)


def _gives_a_new_value(bench: Bench) -> bool:
    """A worked run of an algorithm gives one name a number, and then another."""
    claim = bench.step.claim
    if claim.op != "eq" or not shapes.is_head(claim.args[0]) or claim.args[1].free:
        return False
    said = (fact.term for fact in bench.step.facts if fact.term and fact.term.op == "eq")
    return any(term.args[0] is claim.args[0] and not term.args[1].free for term in said)


def _follows_with_another_constant(bench: Bench) -> bool:
    """A constant of integration takes in a sign without a word."""
    lone = (var(name) for name in ("c", "C") if var(name) in bench.one_sided(bench.sides))
    turned = ([shapes.replaced(side, {name: -name}) for side in bench.sides] for name in lone)
    return any(bench.follows((left, right)) for left, right in turned)


def _is_prefix(node: Node) -> bool:
    is_derivative = node.text == r"\frac" and spelled(node.items[0].items) in ("d", r"\partial")
    return is_derivative or node.symbol in (r"\sum", r"\nabla", r"\E")


def _holds_with_another_reach(inquiry: Inquiry, bench: Bench) -> bool:
    """Many let a sum or a derivative reach over the next term without brackets."""
    nodes = [*bench.nodes[0], *bench.nodes[1]]
    rows = (nodes, *(node.items for node in descendants(nodes)))
    signs = ([node for node in row if node.kind != "script"] for row in rows)
    starts = {id(b) for row in signs for a, b in pairwise(row) if _is_prefix(a)}

    def widens(edit: Edit) -> bool:
        return edit.kind == "bracket" and id(edit.old[0]) in starts

    question = Question(("wider",), widens, lambda v: 0 if bench.agree(v.sides) else None)
    return bool(inquiry.screen.best(bench, question))


def _holds_with_wide_sums(bench: Bench) -> bool:
    """On the terms as read, since a new bracket may change how `E[...]^2` is read."""
    return _holds_rewritten(bench, _widened)


def _widened(term: Term) -> Term:
    if term.op != "add":
        return term
    first, *rest = term.args
    *factors, last = first.args if first.op == "mul" else (first,)
    if last.op != "sum":
        return term
    wide = last.with_args((term.with_args((last.args[0], *rest)), *last.args[1:]))
    return first.with_args((*factors, wide)) if factors else wide

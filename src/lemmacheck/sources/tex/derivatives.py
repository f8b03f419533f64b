"""After `f(x) = x^2`, a prime on f is its derivative, so that `f'(x) = 2x` is a step to check.

So are its gradient, and `dy/dx` after `y = x^2`.
"""

import re

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.files import Place
from lemmacheck.sources.tex.recording import Recorder
from lemmacheck.sources.tex.saying import Saying
from lemmacheck.syntax.latex.scope import bare_letter
from lemmacheck.terms.tree import SCALAR_OPS, Term, bind, call, fresh_name, subterms, var

_PRIME = "_prime"
# Of anything with a kink, a paper may mean a subgradient.
_SMOOTH = {"var", "num", "index", "apply", "add", "neg", "mul", "div", "pow", "exp", "log", "sum"}
_SMOOTH |= {"norm", "dot", "transpose"}
QUOTIENT = re.compile(r"\\frac\{(d|\\partial) (\w+)\}\{\1 (\w+)\}")
# In lines. An older definition is as likely to be of another thing with the same name.
_RECENT = 40


def define_derivatives(claim: Term, place: Place, recorder: Recorder) -> tuple[str, ...]:
    """Enters a definition for each derivative in the claim. Gives a note on each prime."""
    for part in dict.fromkeys(subterms(claim)):
        if part.op == "opaque" and (written := QUOTIENT.fullmatch(part.name)):
            _state_quotient(part, _definition(written[2], recorder), place, recorder)
    heads = dict.fromkeys(part.args[0] for part in subterms(claim) if part.op == "apply")
    for head in heads:
        if head.op == "grad" and head.args[0].op == "var":
            _state_gradient(head, recorder)
    names = [head.name for head in heads if head.op == "var"]
    return tuple(
        f"a prime on {name.partition(_PRIME)[0]} is read as a derivative"
        for name in names
        if name.endswith(_PRIME) and _derived(name, recorder)
    )


def _definition(name: str, recorder: Recorder) -> Fact | None:
    said = recorder.ledger.about(name)
    return next((f for f in said if f.kind == "definition" and name in f.names), None)


def _state_gradient(gradient: Term, recorder: Recorder) -> None:
    """That of a function which is given by a formula is the derivative of the formula."""
    name = gradient.args[0].name
    parent = _definition(name, recorder)
    if parent is None or parent.term is None or parent.term.args[0].op != "apply":
        return
    (_, *points), body = parent.term.args[0].args, parent.term.args[1]
    smooth = all(part.op in _SMOOTH for part in subterms(body))
    if len(points) != 1 or points[0].name not in parent.general or not smooth:
        return
    slope = bind("derivative", points[0].name, body, points[0])
    equation = call("eq", call("apply", gradient, *points), slope)
    if all(fact.term is not equation for fact in recorder.ledger.about(name)):
        guards = (*parent.guards, parent)
        saying = Saying(parent.place, general=parent.general, guards=guards)
        recorder.state(equation, parent.findings, saying)


def _state_quotient(quotient: Term, parent: Fact | None, place: Place, recorder: Recorder) -> None:
    """Only if the variable shows wherever the formula depends on it."""
    if parent is None or parent.term is None or not parent.place.is_near(place, _RECENT):
        return
    variable, (head, body) = quotient.args[-1], parent.term.args
    is_name = variable.op == "var" or shapes.is_constant_entry(variable)
    point = var(variable.name or fresh_name("u", body.free))
    formula = shapes.replaced(body, {variable: point})
    others = shapes.keys(formula) - {point.name}
    inner = recorder.ledger.definitions(others - head.free)
    akin = (a for a in shapes.atoms(formula) if a is not point and not shapes.is_constant_entry(a))
    is_hidden = any(shapes.key_of(variable) in fact.keys for fact in inner)
    is_hidden |= bare_letter(shapes.key_of(variable)) in (
        bare_letter(shapes.key_of(a)) for a in akin
    )
    is_smooth = all(part.op in _SMOOTH | {"sqrt", "sin", "cos"} for part in subterms(formula))
    is_shown = point.name in formula.free - shapes.index_names(formula) and head.op != "index"
    if is_name and is_shown and is_smooth and not is_hidden:
        equation = call("eq", quotient, bind("derivative", point.name, formula, variable))
        if all(fact.term is not equation for fact in recorder.ledger.about(quotient.name)):
            saying = Saying(parent.place, defining=True, guards=(*parent.guards, parent))
            recorder.state(equation, parent.findings, saying)


def _derived(name: str, recorder: Recorder) -> Fact | None:
    """None unless the function without this prime is given by a formula in one number."""
    plain = name.removesuffix(_PRIME)
    parent = _derived(plain, recorder) if plain.endswith(_PRIME) else _definition(plain, recorder)
    if parent is None or parent.term is None or parent.term.args[0].op != "apply":
        return None
    (_, *points), body = parent.term.args[0].args, parent.term.args[1]
    explicit = all(
        part.op in (*SCALAR_OPS, "sum", "index", "derivative") for part in subterms(body)
    )
    if len(points) != 1 or points[0].name not in parent.general or not explicit:
        return None
    known = _definition(name, recorder)
    if known is not None and (known.term is None or known.term.args[1].op != "derivative"):
        return None
    if known is not None and parent in known.guards:
        return known
    slope = bind("derivative", points[0].name, body, points[0])
    saying = Saying(
        parent.place, defining=True, general=parent.general, guards=(*parent.guards, parent)
    )
    equation = call("eq", call("apply", var(name), *points), slope)
    return recorder.state(equation, parent.findings, saying)[0]

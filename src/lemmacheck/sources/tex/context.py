"""What the comments `assume`, `let` and `use` have put in force at a point of a paper."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from lemmacheck.syntax.latex.formula import Expand, read_formula, read_hypotheses
from lemmacheck.syntax.latex.generality import sequence_letter
from lemmacheck.syntax.latex.scope import Findings, Formula, Scope
from lemmacheck.syntax.printer import show
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import PROPOSITIONS, Term, call, conjuncts, rewrite, substitute, var

_MAX_SIZE = 20_000


@dataclass(frozen=True)
class Context:
    """Its hypotheses and definitions are kept with every definition expanded."""

    scope: Scope = field(default_factory=lambda: Scope(document=True))
    hypotheses: tuple[Term, ...] = ()
    definitions: Mapping[str, Term] = field(default_factory=dict)
    families: Mapping[str, Formula] = field(default_factory=dict)
    uses: tuple[str, ...] = ()
    subscripted: Mapping[str, Term] = field(default_factory=dict)
    # Whether a refutation here would be of what the author says they mean.
    declared: bool = False
    # Whether one of the comments could not be read.
    incomplete: bool = False

    def findings(self) -> Findings:
        return Findings(subscripted=dict(self.subscripted))

    def expanded(self, term: Term, findings: Findings) -> Term:
        term = substitute(term, self.definitions)
        if not self.families:
            return term
        entries = {
            name: entry
            for name in term.free
            if (entry := findings.subscripted.get(name)) and self._family(entry)
        }
        return rewrite(
            substitute(term, entries),
            lambda node: family.at(node.args[1:]) if (family := self._family(node)) else node,
        )

    def _family(self, term: Term) -> Formula | None:
        family = (
            self.families.get(sequence_letter(term.args[0].name)) if term.op == "index" else None
        )
        return family if family and len(family.parameters) == len(term.args) - 1 else None

    def assuming(self, text: str, expand: Expand) -> "Context":
        findings = self.findings()
        (term,), scope = read_hypotheses([text], self.scope, findings, expand)
        if term.op not in PROPOSITIONS:
            raise InputError(f"expected a relation, such as x <= y, but got {show(term)[:80]}")
        added = (self.expanded(part, findings) for part in conjuncts(term) if part.op != "declare")
        return replace(
            self,
            scope=scope,
            hypotheses=conjuncts(*self.hypotheses, *added),
            subscripted=findings.subscripted,
            declared=True,
        )

    def letting(self, text: str, expand: Expand) -> "Context":
        findings = self.findings()
        text = re.sub(r":=|\\coloneqq|\\triangleq|≔", lambda sign: "=".ljust(len(sign[0])), text)
        heads = set(re.findall(r"([A-Za-z]+)\s*\([^()]*\)\s*=", text))
        functions = {name: f for name, f in self.scope.functions.items() if name not in heads}
        context = self
        for part in conjuncts(
            read_formula(text, replace(self.scope, functions=functions), findings, expand)
        ):
            if part.op != "eq":
                raise InputError(f"expected a definition, such as c = 2*a, not {show(part)[:80]}")
            context = context._defining(
                part.args[0], context.expanded(part.args[1], findings), findings
            )
        scope = context.scope.measuring(context.definitions.values(), findings)
        return replace(context, scope=scope, subscripted=findings.subscripted, declared=True)

    def _defining(self, head: Term, value: Term, findings: Findings) -> "Context":
        if value.size > _MAX_SIZE:
            raise InputError("this definition is too large once those in it are expanded")
        entry = findings.subscripted.get(head.name, head) if head.op == "var" else head
        indices = entry.args[1:] if entry.op == "index" else entry.args
        parameters = tuple(index.name for index in indices if index.op == "var")
        general = len(set(parameters)) == len(indices) > 0
        if general and head.op == "opaque" and re.fullmatch(r"\w+\([.,]+\)", head.name):
            functions = {
                **self.scope.functions,
                head.name.partition("(")[0]: Formula(parameters, value),
            }
            return replace(self, scope=replace(self.scope, functions=functions))
        entries = {
            name: other
            for name in value.free
            if (other := findings.subscripted.get(name)) and not other.free.isdisjoint(parameters)
        }
        body = substitute(value, entries)
        if general and entry.op == "index" and set(parameters) <= body.free:
            stem = sequence_letter(entry.args[0].name)
            if stem in map(sequence_letter, body.free - {stem} | body.free & set(self.scope.sorts)):
                raise InputError(f"{stem} is defined by itself; state a recursion with assume")
            new = Context(families={stem: Formula(parameters, body)})
            numbers = self.scope.knowing([body]).numbers - set(parameters) | {entry.args[0].name}
        elif head.op == "var":
            name = head.name
            if name in value.free:
                raise InputError(f"{name} is defined by itself")
            new = Context(definitions={name: value})
            numbers = self.scope.knowing([value]).numbers | {name}
        else:
            raise InputError(f"only a name can be defined, not {show(head)[:80]}; use assume")
        definitions = {key: new.expanded(old, findings) for key, old in self.definitions.items()}
        families = {
            key: Formula(old.parameters, new.expanded(old.body, findings))
            for key, old in self.families.items()
        }
        return replace(
            self,
            scope=replace(self.scope, numbers=numbers),
            hypotheses=tuple(new.expanded(hypothesis, findings) for hypothesis in self.hypotheses),
            definitions={**definitions, **new.definitions},
            families={**families, **new.families},
        )

    def entry_equations(self, findings: Findings) -> list[Term]:
        """`let x_1 = 0` also speaks of a sum over x_t."""
        names = (name for name in self.definitions if name in findings.subscripted)
        return [call("eq", var(name), self.definitions[name]) for name in names]

    def using(self, text: str) -> "Context":
        names = re.sub(r"\\(?:eq|c|C|auto)?ref\{([^}]*)\}", r"\1", text).split(",")
        return replace(self, uses=(*self.uses, *(name.strip() for name in names)), declared=True)

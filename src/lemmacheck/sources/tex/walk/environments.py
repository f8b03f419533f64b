"""What each environment is: as the paper declares it, or else by its name."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from lemmacheck.sources.tex.events import STATEMENTS, Kind
from lemmacheck.sources.tex.macros.definitions import Macro, texts
from lemmacheck.sources.tex.macros.expansion import Expander
from lemmacheck.sources.tex.macros.values import keyed
from lemmacheck.sources.tex.walk.numbering import Numbering
from lemmacheck.syntax.latex.vocabulary import commands, words

# Those that number each row, and those that have one number.
ROWS = words("align alignat flalign xalignat xxalignat gather eqnarray IEEEeqnarray")
DISPLAYS = ROWS | words("equation multline displaymath dmath empheq numcases subnumcases")
# The pictures hold code rather than text.
PICTURES = words("tikzpicture tikzcd picture pgfpicture pspicture circuitikz forest axis xy")
_VERBATIM = words(
    "verbatim Verbatim lstlisting minted comment filecontents alltt CCSXML luacode pycode "
    "gnuplot asy thebibliography"
)
_TITLES: dict[Kind, str] = {
    "theorem": "theorem:thm,theo,thrm lemma:lem,lma,lemm proposition:prop,propo,prp "
    "corollary:cor,coro,corol claim:clm fact observation:obs property result théorème lemme "
    "corollaire satz korollar teorema lema",
    "definition": "definition:defn,dfn,defi,def notation définition definición",
    "assumption": "assumption:ass,assum,assump,asm,asmp condition:cond hypothesis:hyp axiom "
    "hypothèse annahme",
    "remark": "remark:rem,rmk example:eg,ex,exa exercise problem conjecture:conj question note "
    "hint",
}
_KNOWN: dict[str, tuple[Kind, str]] = {
    name: (kind, entry.partition(":")[0].capitalize())
    for kind, entries in _TITLES.items()
    for entry in entries.split()
    for name in re.split("[:,]", entry)
}
_OTHERS: dict[Kind, str] = {
    "proof": "pf prf solution",
    "algorithm": "algorithm algorithmic algorithm2e procedure",
    "list": "itemize enumerate description compactitem compactenum inparaenum list questions",
    "footnote": "footnote",
    "float": "figure table wrapfigure wraptable subfigure sidewaystable sidewaysfigure",
    "box": "tcolorbox mdframed framed shaded boxedminipage minipage block alertblock exampleblock",
    "abstract": "abstract",
}
_KINDS = {name: kind for kind, names in _OTHERS.items() for name in names.split()}
# How many arguments say only how it looks.
_ARGUMENTS = {"minipage": 1, "tabular": 1, "tabularx": 2, "longtable": 1, "wrapfigure": 2}
_ARGUMENTS |= {"wraptable": 2, "subfigure": 1, "multicols": 1, "list": 2, "spacing": 1}
_ARGUMENTS |= {"adjustbox": 1, "column": 1, "adjustwidth": 2, "boxedminipage": 1}
# The classes that give all their statements one counter; the last ones start it in each section.
_ONE_COUNTER = re.compile(r"jmlr|colt|alt20|l4dc|midl|lipics|(acmart|siam)")
DECLARING = commands(
    "newtheorem declaretheorem spnewtheorem newmdtheoremenv mdtheorem newtcbtheorem "
    "newshadetheorem newframedtheorem newtcolorbox newmdenv excludecomment includecomment "
    "excludeversion includeversion specialcomment lstnewenvironment DefineVerbatimEnvironment "
    "newaliascnt newlist"
)


@dataclass(frozen=True)
class Environment:
    kind: Kind
    title: str = ""
    counter: str = ""
    # How many arguments to pass over; and whether a title and a label follow, as in tcolorbox.
    arguments: int = 0
    label_prefix: str | None = None


def has_display(parts: list[str]) -> bool:
    begun = re.findall(r"\\begin\{(\w+)", "".join(parts))
    return r"\[" in parts or ("$", "$") in pairwise(parts) or not DISPLAYS.isdisjoint(begun)


def _by_words(text: str) -> tuple[Kind, str] | None:
    return next((_KNOWN[w] for w in re.findall(r"[^\W\d]+", text.lower()) if w in _KNOWN), None)


def _by_name(name: str) -> tuple[Kind, str] | None:
    """`lem`, and also `mytheorem`, `thmbox` and `boxedlemma`."""
    plain = re.sub(r"^(?:my|boxed|box|framed|rep|re(?=[lt]))|(?:boxed|box|env)$", "", name.lower())
    return _KNOWN.get(name.lower()) or _KNOWN.get(plain)


class Environments:
    def __init__(self, expander: Expander, numbering: Numbering) -> None:
        self.expander, self.stream, self.numbering = expander, expander.stream, numbering
        self.declared: dict[str, Environment] = {}
        # Whether its text is left out. None if that rests on a test that we cannot decide.
        self.hidden: dict[str, bool | None] = dict.fromkeys(_VERBATIM, True)
        self._aliases: dict[str, str] = {}

    def code(self, name: str) -> Macro | None:
        """What the paper has `\\begin{name}` do."""
        return None if name in self.declared else self.expander.table.macros.get(f"\\{name}")

    def get(self, name: str) -> Environment:
        if name in self.declared:
            return self.declared[name]
        plain, code = name.rstrip("*"), self.code(name)
        body = "".join(part for part in code.body if isinstance(part, str)) if code else ""
        if code is not None and name != "proof" and self._opens_another(code, body):
            return Environment("other")
        if "proof" in plain.lower() or re.search(r"Proof\b", body):
            return Environment("proof", "Proof")
        if found := _by_name(plain) or (
            code and _by_words(" ".join(re.findall(r"[A-Z]\w+", body)))
        ):
            numbered = code is None and name == plain
            return Environment(*found, self._class_counter(found[1].lower()) if numbered else "")
        kind = _KINDS.get(plain, "box" if re.search(r"(?i)box|frame", body) else "other")
        title = plain.capitalize() if plain in ("algorithm", "figure", "table", "solution") else ""
        return Environment(kind, title, arguments=_ARGUMENTS.get(plain, 0) * (code is None))

    def _opens_another(self, code: Macro, body: str) -> bool:
        begun = re.findall(r"\\begin\{([^{}]*)\}", body)
        called = [part[1:] for part in code.body if isinstance(part, str) and part[0] == "\\"]
        if any(name in self.declared or name in ("proof", "[", *DISPLAYS) for name in called):
            return True
        return any(
            self.declared.get(name, Environment("other")).kind in STATEMENTS
            or name.rstrip("*") in DISPLAYS
            or "proof" in name.lower()
            or _by_name(name.rstrip("*"))
            for name in begun
        )

    def _class_counter(self, own: str) -> str:
        match = _ONE_COUNTER.search(" ".join(self.expander.table.packages))
        if match and match[1] and "theorem" not in self.numbering.counters.values:
            self.numbering.number_within("theorem", "section", default=True)
        return "theorem" if match else own

    def declare(self, command: str) -> None:
        stream, word = self.stream, self.expander.conditions.word
        starred, options = stream.accept("*"), keyed(stream.option() or [])
        name = word()
        if command.startswith((r"\exclude", r"\include")):
            self.hidden[name] = None if self.expander.table.undecided else "exclude" in command
        elif command in (r"\specialcomment", r"\lstnewenvironment", r"\DefineVerbatimEnvironment"):
            self.hidden[name] = command != r"\specialcomment"
            self._pass_over(2)
        elif command == r"\newaliascnt":
            self._aliases[name] = word()
        elif command == r"\newlist":
            self.declared[name] = Environment("list")
            self._pass_over(2)
        elif command in (r"\newtcolorbox", r"\newmdenv"):
            self._declare_box(name, has_arguments=command == r"\newtcolorbox")
        elif command == r"\declaretheorem":
            options |= keyed(stream.option() or [])
            said = {key: self.numbering.printed(value) for key, value in options.items()}
            title, shared, within = (
                next((said[key] for key in keys.split() if key in said), "")
                for keys in (
                    "name title heading",
                    "sibling numberlike",
                    "numberwithin within parent",
                )
            )
            unnumbered = said.get("numbered") == "no"
            self._declare(name, title or name.capitalize(), shared, within, unnumbered)
        else:
            shared = "".join(texts(stream.option() or options.get("use counter from")))
            title = self.numbering.printed(stream.argument() or [])
            within = "".join(texts(stream.option() or options.get("number within")))
            self._declare(name, title, shared, within, starred)
            if command == r"\newtcbtheorem":
                stream.argument()
                self.declared[name] = replace(self.declared[name], label_prefix=word())
            self._pass_over(2 * (command == r"\spnewtheorem"))

    def _pass_over(self, count: int) -> None:
        for _ in range(count):
            while self.stream.option() is not None:
                pass
            self.stream.argument()

    def _declare_box(self, name: str, has_arguments: bool) -> None:
        digits = "".join(texts(self.stream.option())).strip() if has_arguments else ""
        count = int(digits) if re.fullmatch("[0-9]", digits) else 0
        count -= count > 0 and self.stream.option() is not None
        options = keyed(self.stream.argument() or []) if has_arguments else {}
        found = _by_words("".join(texts(options.get("title")))) or _by_name(name) or ("box", "")
        self.declared[name] = Environment(*found, arguments=count)

    def _declare(self, name: str, title: str, shared: str, within: str, unnumbered: bool) -> None:
        found = _by_words(title) or _by_name(name.rstrip("*"))
        kind: Kind = found[0] if found else "remark"
        if re.match(r"(?i)(?:sketch of )?proof", title):
            kind = "proof"
        elif title.lower() == "algorithm":
            kind = "algorithm"
        shared = self._aliases.get(shared.strip(), shared.strip())
        counter = "" if unnumbered else shared or name
        self.declared[name] = Environment(kind, title or (found[1] if found else ""), counter)
        if within and counter == name:
            self.numbering.number_within(name, within.strip())
        elif counter:
            self.numbering.counters.values.setdefault(counter, 0)
            self.numbering.number_as(
                name, rf"\csname the{shared}\endcsname" if shared else rf"\arabic{{{name}}}"
            )

"""The macros in force."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lemmacheck.sources.tex.macros.counters import Counters
from lemmacheck.sources.tex.macros.definitions import DEFINING, Macro
from lemmacheck.syntax.latex.vocabulary import ACCENTS, GREEK, commands

# What a macro becomes when we cannot tell which of its definitions holds.
UNSURE = Macro((), primitive=True)
# Papers redefine these to change how they look, never what they mean.
_FIXED = commands(
    r"begin end left right label tag ref eqref cite \ input include usepackage text "
    "qedhere footnote newtheorem widebar par item nonumber notag document enddocument appendix "
    "displaystyle textstyle intertext caption maketitle"
)
# The same of these, where a package or a class does it.
_LOOKS = commands(
    "part chapter section subsection subsubsection paragraph subparagraph title author and thanks "
    "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge abstract "
    "endabstract figure endfigure table endtable itemize enditemize enumerate endenumerate "
    "description enddescription list endlist thebibliography endthebibliography proof endproof "
    "equation endequation eqnarray endeqnarray align endalign subequations endsubequations "
    "IEEEeqnarray endIEEEeqnarray algorithm endalgorithm algorithmic endalgorithmic citep citet "
    "cal bf rm it sf tt sc sl em emph spnewtheorem bibliography url qed [ ] ( )"
)
_MAKING = DEFINING | commands("let global newif csname expandafter relax else fi makeatletter")
# A new definition of one of these that draws it by hand is still the same symbol.
_DRAWN = commands("sqrt frac sum prod int [ ] ( )").union(ACCENTS)
# And a font that may be exchanged for another still tells the same letters apart.
_FONTS = commands("mathbb mathcal mathscr mathbf mathrm mathsf mathfrak boldsymbol bm")
_DRAWING = commands("mathpalette setbox hbox vbox ooalign vcenter mathaccent mathchar tikz")
# Commands that LaTeX or amsmath has in every paper, and that a paper may want for itself.
_BUILT_IN = (
    _FIXED
    | _DRAWN
    | GREEK
    | commands(
        "log ln lg exp sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan min max sup inf "
        "lim liminf limsup det dim deg gcd ker arg hom Pr Re Im le leq ge geq ne neq cdot times "
        "div pm mp infty in to mid binom tfrac dfrac tilde dot mathbb mathcal mathbf mathrm "
        "operatorname langle rangle lvert rvert lVert rVert top nabla partial relax section emph "
        "equation align P S L O H b c d i j k l o r t u v"
    )
)


@dataclass
class Doubt:
    """A stretch of text that TeX may or may not read."""

    # What opened it, as the author typed it; nothing for the argument of an unknown command.
    test: str
    position: int
    reported: bool = False

    @property
    def cause(self) -> str:
        return f"we cannot tell which branch of {self.test} is taken"


@dataclass
class Table:
    # Our own definitions, which a paper's hide. Those of `text` hold outside mathematics only.
    defaults: dict[str, Macro] = field(default_factory=dict)
    text: Mapping[str, Macro] = field(default_factory=dict)
    macros: dict[str, Macro] = field(default_factory=dict)
    # For each open group, the definitions that its end brings back.
    groups: list[dict[str, Macro | None]] = field(default_factory=list)
    # Each change to `macros`, so that a report can tell what was in force at a formula.
    changes: list[tuple[str, Macro | None]] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    # The macros that exist only if TeX took a branch that we cannot decide.
    maybe: set[str] = field(default_factory=set)
    counters: Counters = field(default_factory=Counters)
    packages: set[str] = field(default_factory=set)
    # False once a file that may define macros was left out.
    complete: bool = True

    def get(self, name: str) -> Macro | None:
        return self.macros.get(name) or self.defaults.get(name)

    def is_defined(self, name: str) -> bool | None:
        if self.macros.get(name) is UNSURE or name in self.maybe:
            return None
        if name in self.macros or name in _BUILT_IN or not name.startswith("\\"):
            return True
        # Whether a package that we know of is loaded, we may not have seen.
        known = name in self.defaults or name in self.text or name in _LOOKS or "@" in name
        return None if known or not self.complete else False

    def provide(self, name: str, macro: Macro | None) -> None:
        if name in self.maybe:
            self.define(name, macro if macro == self.macros.get(name) else None)
        elif name not in self.macros and name not in _BUILT_IN:
            self.define(name, macro)

    def define(
        self, name: str, macro: Macro | None, everywhere: bool = False, in_package: bool = False
    ) -> None:
        if name in _FIXED or (in_package and (name in _LOOKS or name in _MAKING)):
            return
        if name in _DRAWN and (macro is None or macro.internals or _DRAWING & set(macro.body)):
            return
        if name in _FONTS and (self.doubts or macro is None or macro.internals):
            return
        old = self.macros.get(name)
        if self.doubts and macro != old and (old is not None or name in _BUILT_IN):
            macro = None
        if not self.doubts:
            self.maybe.discard(name)
        elif old is None:
            self.maybe.add(name)
        self.assign(name, macro or UNSURE, everywhere)

    def forget(self, name: str, everywhere: bool = False) -> None:
        self.assign(name, UNSURE if self.doubts and name in self.macros else None, everywhere)

    def assign(self, name: str, macro: Macro | None, everywhere: bool = False) -> None:
        if everywhere:
            for group in self.groups:
                group.pop(name, None)
        elif self.groups:
            self.groups[-1].setdefault(name, self.macros.get(name))
        self.update({name: macro})

    def update(self, macros: Mapping[str, Macro | None]) -> None:
        self.changes += macros.items()
        for name, macro in macros.items():
            if macro is None:
                self.macros.pop(name, None)
            else:
                self.macros[name] = macro

    def open_group(self) -> int:
        """Gives how many were open before, for `close_groups`."""
        self.groups.append({})
        return len(self.groups) - 1

    def close_groups(self, down_to: int) -> None:
        while len(self.groups) > max(down_to, 0):
            self.update(self.groups.pop())

    @property
    def undecided(self) -> Doubt | None:
        """The innermost conditional that we are in and cannot decide."""
        return next((doubt for doubt in reversed(self.doubts) if doubt.test), None)

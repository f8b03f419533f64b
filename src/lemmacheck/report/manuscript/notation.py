"""Our formulas in LaTeX, and the author's without their layout."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from lemmacheck.derivation.result import Result
from lemmacheck.sources.tex.transcript import PaperRow
from lemmacheck.syntax.latex.tokens import Token, without_unicode
from lemmacheck.syntax.latex.vocabulary import GREEK, commands
from lemmacheck.syntax.reading import functions_in
from lemmacheck.syntax.typeset.latex import to_latex
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.parser import parse

_DROPPED = commands("nonumber notag qedhere displaybreak allowbreak relax hfill par qed MoveEqLeft")
_WITH_ARGUMENT = commands("label tag vspace color footnote index")
_PLAINER = {r"\bm": r"\boldsymbol", r"\mathbbm": r"\mathbb", r"\mathds": r"\mathbb"}
_PLAINER |= {r"\mleft": r"\left", r"\mright": r"\right", r"\nicefrac": r"\frac"}
_PLAINER |= {r"\mathscr": r"\mathcal", r"\coloneqq": ":=", r"\eqqcolon": "=:", r"\mbox": r"\text"}
_PLAINER |= {r"\hdots": r"\dots", r"\enskip": r"\;", r"\sfrac": r"\frac", "\\\n": "\\ "}
# What amsmath and amssymb print, and which can do nothing else. With how many arguments it needs.
_PRINTING = {
    **dict.fromkeys(GREEK, 0),
    **dict.fromkeys(
        commands(
            r", ; : ! | { } quad qquad le leq ge geq leqslant geqslant ne neq approx sim simeq "
            "lesssim gtrsim asymp preceq succeq prec succ equiv triangleq in notin subset subseteq "
            "cup cap setminus emptyset to mapsto implies iff Rightarrow Leftrightarrow forall "
            "exists neg wedge vee cdot times pm mp circ otimes odot ast star top intercal perp "
            "prime infty partial nabla dots ldots cdots mid colon sum prod int bigcup bigcap min "
            "max sup inf lim limsup liminf arg log ln exp sin cos tan sinh cosh tanh arctan det Pr "
            "left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr "
            "langle rangle lvert rvert lVert rVert vert Vert lfloor rfloor lceil rceil lbrace "
            "rbrace limits nolimits displaystyle textstyle dagger"
        ),
        0,
    ),
    **dict.fromkeys(
        commands(
            "sqrt hat widehat bar overline tilde widetilde vec dot underline mathbb mathcal mathbf "
            "mathrm mathit mathsf mathfrak boldsymbol operatorname mathop text textrm underbrace "
            "overbrace"
        ),
        1,
    ),
    **dict.fromkeys(commands("frac tfrac dfrac binom overset underset stackrel"), 2),
}
_POWER_OF_TEN = re.compile(r"e\+?(-?[0-9]+)")
# The reason beside a row, the breaks and tabs, and a comment. What is escaped stays.
_LAYOUT = re.compile(
    r"&\s*&\s*\\text\w*\{.*?(?=\\\\|$)|\\\\(?:\[[^\]]{1,12}\])?|\\(?:label|tag)\*?\{[^{}]*\}"
    r"|\\(?:nonumber|notag)\b|(\\.)|&|%[^\n]*",
    re.MULTILINE,
)
_LONG_DECIMAL = re.compile(r"(?<![0-9.])(0\.0*[0-9]{6}|[0-9]+\.[0-9]{5})[0-9]{2,}")


@dataclass(frozen=True)
class Math:
    """`typed` may have the author's macros. `latex` has none."""

    typed: str
    latex: str


def written(texts: Iterable[str]) -> str:
    text = "".join(part + "\0" * part[1:].isalpha() for part in texts)
    return " ".join(re.sub(r"\0(?=[A-Za-z])", " ", text).replace("\0", "").split())


def after_argument(tokens: list[Token], index: int) -> int:
    """Where the argument that starts at `index` ends, with a star before it."""
    depth = 0
    while index < len(tokens):
        text, index = tokens[index].text, index + 1
        depth += (text == "{") - (text == "}")
        if depth <= 0 and text not in (" ", "*"):
            break
    return index


def visible(tokens: list[Token]) -> list[Token]:
    """Without labels and the like, and with the commands of amsmath for those of other packages."""
    kept, index = [], 0
    while index < len(tokens):
        token, index = tokens[index], index + 1
        if token.text in _WITH_ARGUMENT:
            index = after_argument(tokens, index)
        elif token.text == "\\\\" and index < len(tokens) and tokens[index].text == "[":
            ends = (at for at, t in enumerate(tokens[index : index + 12]) if t.text == "]")
            index += next(ends, -1) + 1
            kept.append(token)
        elif token.text not in _DROPPED:
            kept.append(Token(_PLAINER.get(token.text, token.text), token.position))
    return kept


def authors(typed: str, row: Result) -> Math:
    """A formula in the author's own macros, on one line."""
    if r"\begin" not in typed and r"\substack" not in typed:
        typed = _LAYOUT.sub(lambda match: match[1] or " ", typed)
    typed = " ".join(typed.split())
    if not isinstance(row, PaperRow):
        return Math(typed, typed)
    tokens = without_unicode(visible(row._transcript.expanded(typed, row._position)))
    return Math(typed, written(token.text for token in tokens))


def ours(plain: str, row: Result) -> Math | str:
    """Plain syntax in the paper's symbols. What is no formula stays as it is."""
    if re.fullmatch(r"(?:[-0-9./(), \[\]]|(?<=[0-9])e[-+]?)+", plain):
        typed = _LONG_DECIMAL.sub(r"\1...", plain)
        latex = _POWER_OF_TEN.sub(r" \\cdot 10^{\1}", typed.replace("...", r"\ldots "))
        return Math(typed, latex.strip())
    try:
        term = parse(plain, functions_in(row._problem.assume if row._problem else ()))
        return term.name if term.op == "premise" else adapted(to_latex(term), row)
    except InputError:
        return plain


def adapted(latex: str, row: Result) -> Math:
    """LaTeX of ours, spelt as the paper would."""
    latex = re.sub(r"\\mathit\{([A-Za-z]+)\\_(\w+)\}", r"\\mathrm{\1}_{\2}", latex)
    if isinstance(row, PaperRow) and row._transcript.has(r"\star"):
        latex = latex.replace("^{*}", r"^{\star}")
    return Math(re.sub(r"([_^])\{(\w|\*)\}", r"\1\2", latex), latex)


def is_safe(latex: str) -> bool:
    """Whether it only prints, so that it may stand in a document of ours."""
    texts = re.findall(r"\\[A-Za-z]+|\\?\S", latex)
    groups = [""]
    for index, text in enumerate(texts):
        known = text in _PRINTING if text[0] == "\\" else text.isascii() and text not in "$%#&`"
        needed = 1 if text in "^_" else _PRINTING.get(text, 0)
        following = texts[index + 1 : index + 1 + needed]
        if not known or len(following) < needed or not {"}", "^", "_"}.isdisjoint(following[:1]):
            return False
        if text in ("{", r"\left"):
            groups.append(text)
        elif text in ("}", r"\right") and groups.pop() != {"}": "{"}.get(text, r"\left"):
            return False
    return groups == [""] and bool(texts)

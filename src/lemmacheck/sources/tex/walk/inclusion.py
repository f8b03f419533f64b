"""Opens the files that a paper inputs, and its own packages and class."""

from pathlib import Path

from lemmacheck.sources.tex.files import Files
from lemmacheck.sources.tex.macros.definitions import texts
from lemmacheck.sources.tex.macros.expansion import Expander, package
from lemmacheck.sources.tex.stream import PARAGRAPH, Frame
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.syntax.latex.vocabulary import commands, words
from lemmacheck.terms.errors import InputError

_IMPORTS = commands("import subimport inputfrom includefrom subinputfrom subincludefrom")
INPUTS = _IMPORTS | commands("input include subfile subfileinclude InputIfFileExists")
PACKAGES = commands("usepackage RequirePackage documentclass LoadClass LoadClassWithOptions")
# These come with TeX or are made by a program, and hold none of the author's mathematics.
_OF_TEX = words("glyphtounicode xy xypic epsf amssym pdfcolor insbox binhex random ulem psfig")
_GENERATED = words(".bbl .pdf_tex .pdf_t .pstex_t .eps_tex .tikz .pgf .toc .ind .def .clo .cfg")
# A copy of one of these beside a paper says nothing that we do not know, and is hard to follow.
_STANDARD = words(
    "amsmath amsopn amstext amsbsy amssymb amsfonts amsthm mathtools bm bbm dsfont nicefrac cancel "
    "breqn IEEEtrantools etoolbox ifthen xparse xspace comment verbatim hyperref url cleveref "
    "natbib cite fancyhdr geometry graphicx xcolor listings microtype enumitem caption lineno "
    "algorithm algorithmic algorithmicx algpseudocode algorithm2e thmtools thm-restate todonotes"
)


class Inclusion:
    def __init__(self, expander: Expander, files: Files) -> None:
        self.expander, self.stream, self.files = expander, expander.stream, files
        self._loaded: set[Path] = set()
        expander.add_choice(r"\IfFileExists", self._exists)

    def _exists(self) -> bool | None:
        name = self._name()
        found, outside = self._find([name, name + ".tex"])
        return True if found else None if outside or not name.endswith(".tex") else False

    def _find(self, names: list[str]) -> tuple[Path | None, bool]:
        frames = self.stream.frames
        imported = [frame.folder for frame in reversed(frames) if frame.folder]
        beside = [frame.file.path.parent for frame in reversed(frames) if frame.file.text]
        return self.files.find(names, [*imported, self.files.folder, *beside[:1]])

    def _name(self) -> str:
        """It may be made by macros, and need not be in braces."""
        if self.stream.peek() == "{":
            return self.expander.conditions.word().strip('"')
        name, token = "", self.stream.next_solid()
        self.stream.push([token] if token else [])
        while (token := self.expander.next_expanded()) and token.text != " ":
            if token.text == PARAGRAPH or len(token.text) > 1 or token.text == "}":
                self.stream.push([token])
                break
            name += token.text
        return name.strip('"')

    def input(self, token: Token, in_preamble: bool) -> None:
        stream, imported = self.stream, token.text in _IMPORTS
        stream.accept("*")
        folder = self._name() if imported else ""
        name = str(Path(folder, self._name()))
        path, outside = self._find([name] if name.endswith(".tex") else [name + ".tex", name])
        if token.text == r"\InputIfFileExists":
            yes, no = stream.argument(), stream.argument()
            stream.push((yes if path else no) or [])
        if Path(name).suffix in _GENERATED:
            return
        if path is not None:
            self._open(path, token, path.parent if imported or "subfile" in token.text else None)
            return
        optional = token.text == r"\InputIfFileExists" or stream.top.package
        if outside or not (optional or Path(name).stem in _OF_TEX or name.endswith(".sty")):
            self.expander.table.complete &= not in_preamble
            self._miss(token, name, outside)

    def _miss(self, token: Token, name: str, outside: bool) -> None:
        cause = f"cannot find {name}, so it was left out"
        if outside:
            cause = f"{name} is outside the paper's folder; --allow-outside reads it"
        self.files.warn(token.position, cause)
        self.files.lose(token.position, cause)

    def _open(self, path: Path, token: Token, folder: Path | None) -> None:
        chain = [frame.file.path for frame in self.stream.frames if frame.file.text]
        if path.resolve() in [file.resolve() for file in chain]:
            names = " -> ".join(file.name for file in (*chain, path))
            place = self.files.place(token.position)
            raise InputError(f"{place}: the files input each other in a cycle: {names}")
        top, is_package = self.stream.top, path.suffix in (".sty", ".cls")
        frame = Frame(
            self.files.load(path, within=chain), top.package or is_package, top.at_is_letter
        )
        frame.folder = folder
        self.stream.frames.append(frame)

    def use(self, token: Token) -> None:
        table = self.expander.table
        options = tuple(part.strip() for part in "".join(texts(self.stream.option())).split(","))
        suffix = ".cls" if "class" in token.text.lower() else ".sty"
        names = [name.strip() for name in self._name().split(",") if name.strip()]
        self.stream.option()
        frames = []
        for name in names:
            path, outside = self._find([name.removesuffix(suffix) + suffix])
            ours = {} if name in table.packages or name in ("text", "latex") else package(name)
            table.packages.add(name)
            table.update(ours)
            if outside:
                table.complete = False
                self._miss(token, name, outside)
            elif path and not (ours or name in _STANDARD or path.resolve() in self._loaded):
                self._loaded.add(path.resolve())
                frames.append(Frame(self.files.load(path), True, True, options=options))
        self.stream.frames += reversed(frames)

"""All the steps of a paper, each read in the context that is in force where it stands."""

from collections import defaultdict, deque
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from lemmacheck.sources.tex.context import Context
from lemmacheck.sources.tex.document import Display, Document, Enter, Heading, Label, Leave
from lemmacheck.sources.tex.files import Place
from lemmacheck.sources.tex.layout import links_of
from lemmacheck.sources.tex.statements import CHAINING
from lemmacheck.sources.tex.steps import Step, read_steps
from lemmacheck.sources.tex.stream import Comment
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.cleaning import clean
from lemmacheck.syntax.latex.tokens import without_unicode
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import free_names

_VERBS = ("assume", "let", "use", "cite")
_GUESSED = {name for name in (*known.CUSTOMARY, *known.CUSTOMARY_DELIMITERS) if name != r"\P"}


@dataclass(frozen=True)
class BadComment:
    place: Place
    cause: str


@dataclass
class Paper:
    # Each display's steps, and each comment that cannot be read, in order.
    parts: list[list[Step] | BadComment] = field(default_factory=list)
    # For each label, the indices in `parts` and in their steps of what it names.
    labelled: dict[str, list[tuple[int, int]]] = field(default_factory=lambda: defaultdict(list))
    # For each label that is used: how many parts precede its first `use`, and that comment's place.
    used_at: dict[str, tuple[int, Place]] = field(default_factory=dict)


@dataclass
class _Block:
    """The document, or a statement or a proof in it."""

    context: Context
    is_statement: bool = False
    labels: list[str] = field(default_factory=list)
    steps: list[tuple[int, int]] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    # The labels of the statement that this is, or proves.
    about: list[str] = field(default_factory=list)
    # The names that its displays define, which only a `let` would put in force.
    defined: set[str] = field(default_factory=set)


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.paper = Paper()
        self.blocks = [_Block(Context())]
        # The statement that has just ended, whose proof may follow.
        self.stated: _Block | None = None
        self.statements: dict[str, _Block] = {}
        self.citing = ""

    def read(self) -> Paper:
        for event in self.document.events():
            match event:
                case Enter(is_statement, about):
                    self._enter(is_statement, about)
                case Heading():
                    self.stated = None
                case Leave():
                    self._leave()
                case Label(name):
                    self.blocks[-1].labels.append(name)
                case Comment():
                    self._obey(event)
                case Display():
                    self._display(event)
        while len(self.blocks) > 1:
            self._leave()
        return self.paper

    def _enter(self, is_statement: bool, about: tuple[str, ...]) -> None:
        outer = self.blocks[-1]
        stated = self.statements.get(about[0]) if about else self.stated
        self.stated = None
        if is_statement:
            block = _Block(replace(outer.context, declared=False), is_statement)
            block.about = block.labels
            self.blocks.append(block)
            return
        # A proof inside a statement is not a part of what is stated.
        declared = any(block.context.declared for block in self.blocks)
        context = replace(outer.context, declared=declared)
        self.blocks.append(_Block(context))
        if stated is not None:
            self.blocks[-1].about, self.blocks[-1].defined = stated.about, set(stated.defined)
        for comment in stated.comments if stated else ():
            self._obey(comment, again=True)

    def _leave(self) -> None:
        block = self.blocks.pop()
        for name in block.labels if block.is_statement else ():
            self.paper.labelled[name] += block.steps
            self.statements[name] = block
        self.stated = block if block.is_statement else None

    def _obey(self, comment: Comment, again: bool = False) -> None:
        """A proof obeys its statement's comments `again`."""
        block, expand = self.blocks[-1], self.document.expander.expand_formula
        place = self.document.files.place(comment.position)
        verb, _, text = comment.text.replace("\t", " ").partition(" ")
        verb, text = verb.lower().rstrip(":"), text.strip()
        try:
            if verb not in _VERBS:
                raise InputError(f"expected assume, let, use or cite, not {verb[:30]!r}")
            if not text:
                raise InputError(f"nothing follows {verb}")
            if verb == "cite":
                self.citing = text
                return
            if verb == "use":
                context = block.context.using(text)
                for name in context.uses[len(block.context.uses) :]:
                    if any(name in outer.about for outer in self.blocks):
                        raise InputError(f"{name} cannot be used in its own statement or proof")
                    self.paper.used_at.setdefault(name, (len(self.paper.parts), place))
                block.context = context
            else:
                obey = block.context.assuming if verb == "assume" else block.context.letting
                block.context = obey(text, expand)
        except InputError as error:
            block.context = replace(block.context, incomplete=True)
            if not again:
                self.paper.parts.append(BadComment(place, str(error)))
        if verb != "cite":
            block.comments.append(comment)

    def _display(self, display: Display) -> None:
        files, block = self.document.files, self.blocks[-1]
        for token in display.tokens:
            if token.text in _GUESSED:
                files.warn(token.position, f"{token.text} is not defined, and is read as is usual")
        try:
            if display.fault:
                raise InputError(display.fault)
            links = links_of(clean(display.tokens), display.environment)
        except InputError as error:
            self._skip(display, error.cause)
            return
        places = [files.place(link.relation.position) for link in links]
        contexts, sources = self._along(places, display.comments)
        steps: list[Step] = []
        for _, run in groupby(contexts, id):
            context, start = contexts[len(steps)], len(steps)
            end = start + len(list(run))
            steps += read_steps(links[start:end], places[start:end], context)
        part = len(self.paper.parts)
        for index, step in enumerate(steps):
            block.steps.append((part, index))
            for name in step.labels:
                self.paper.labelled[name].append((part, index))
        # A `use` that is in force over the whole paper is not for the lemma itself, or its proof.
        own = {name for outer in self.blocks for name in outer.about}
        own.update(name for step in steps for name in step.labels)
        self.paper.parts.append(
            [
                self._after_definitions(
                    replace(step, cited=source, uses=tuple(n for n in step.uses if n not in own))
                )
                for step, source in zip(steps, sources, strict=True)
            ]
        )

    def _after_definitions(self, step: Step) -> Step:
        """A counterexample that ignores what a display has defined would be a false alarm."""
        if step.defines:
            name = step.claim.args[0]
            self.blocks[-1].defined.update(name.free if name.op == "var" else ())
            return step
        loose = step.statement.free - free_names(*step.given)
        ignored = sorted(name for block in self.blocks for name in block.defined & loose)
        if not ignored or step.reservation:
            return step
        return replace(step, reservation=f"no let comment gives the definition of {ignored[0]}")

    def _along(
        self, places: list[Place], comments: list[Comment]
    ) -> tuple[list[Context], list[str]]:
        """Obeys the comments in a display. Gives each step's context, and what is cited for it."""
        waiting = deque((self.document.files.place(c.position), c) for c in comments)
        contexts, sources = [], []
        for (file, line), group in groupby(places, lambda place: (place.file, place.line)):
            while waiting and (waiting[0][0].file != file or waiting[0][0].line < line):
                self._obey(waiting.popleft()[1])
            earlier, self.citing = self.citing, ""
            if waiting and waiting[0][0].line == line:
                self._obey(waiting.popleft()[1])
            count = len(list(group))
            contexts += [self.blocks[-1].context] * count
            sources += [self.citing or earlier] + [self.citing] * (count - 1)
            self.citing = ""
        for _, comment in waiting:
            self._obey(comment)
        return contexts, sources

    def _skip(self, display: Display, cause: str) -> None:
        """A display that cannot be cut into steps gets one row, at its first relation."""
        tokens = without_unicode(display.tokens[:1000])
        relations = (t for t in tokens if known.SYNONYMS.get(t.text, t.text) in CHAINING)
        place = self.document.files.place(next(relations, display).position)
        (source,) = self._along([place], display.comments)[1]
        self.blocks[-1].steps.append((len(self.paper.parts), 0))
        self.paper.parts.append([Step(place, cause, cited=source)])


def read_paper(path: Path, allow_outside: bool) -> Paper:
    """Raises InputError for a paper that cannot be read at all."""
    return _Reader(Document(path, allow_outside)).read()

"""Which formulas of a sentence are context and no claim, and how long each of those holds."""

import re
from dataclasses import replace

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.blocks import Span
from lemmacheck.sources.tex.events import Display
from lemmacheck.sources.tex.prose import cues
from lemmacheck.sources.tex.prose.clauses import Clause, Mention
from lemmacheck.sources.tex.prose.cues import Mood
from lemmacheck.sources.tex.prose.names import has_defining_sign, keys_in
from lemmacheck.sources.tex.saying import Saying
from lemmacheck.sources.tex.speech import Speech
from lemmacheck.terms.tree import RELATIONS, ZERO, Term, free_names

# A number that is put in so is one instance, and settles nothing.
_TRYING = re.compile("tak(?:e|ing)|plugging|substituting|inserting|putting")
_BEGINNING = re.compile(r"\b(?:start|begin)(?:n?ing)? with $")
_AT = re.compile(r"\b(?!start|begin|initial)\w+ at $|\$,? at $")
_INTO = re.compile(r"^(?:\W*(?:and )?\$\d+\$)* in(?:to)? (?:\w+ )?[#\d]")
_NAMING = re.compile(r"let|define|denot|writ|abbreviat|fix|introduc|assum|suppos")
_LAYING_DOWN = re.compile(r"\b(?:[Ww]e (?:set|choose|take)|start(?:s|ing)? at) \$")
_STARTS = (ZERO, Term("listed"))


class Supposing:
    def __init__(self, speech: Speech) -> None:
        self.speech, self.sentence, self.block = speech, speech.sentence, speech.block
        self.recorder, self.blocks = speech.chains.recorder, speech.chains.blocks
        self.ledger, self.wording = self.blocks.ledger, speech.wording

    def supposes(self, mention: Mention, clause: Clause) -> bool:
        """Whether a formula is context, and no claim."""
        mood, kind, in_proof = mention.mood, self.block.kind, self.blocks.in_proof
        if mention.formula is None or mood in (Mood.IF, Mood.FOR, Mood.AT, Mood.MENTION):
            return False
        if mood in (Mood.LET, Mood.ASSUME) or kind == "assumption":
            return True
        if isinstance(mention.formula, Display):
            return mood is Mood.WHERE
        if has_defining_sign(mention.formula.tokens):
            return True
        parts = self.wording.relations(mention.index)
        if parts is None:
            return mood is Mood.WHERE or (mood is Mood.PLAIN and not in_proof and kind != "theorem")
        equations = [self.recorder.oriented(part) for part in parts]
        simple = all(e or shapes.is_range(p) for e, p in zip(equations, parts, strict=True))
        if mood is Mood.WHERE:
            return simple or not in_proof
        if mood is Mood.SINCE:
            return self.block.is_statement or (not in_proof and mention.cue in ("from", "using"))
        if mood is not Mood.PLAIN:
            return False
        if kind == "theorem":
            return simple and any(
                m.mood is Mood.CLAIM or m.cue for m in clause.claims if m.index > mention.index
            )
        is_range = self.speech.gives_a_number(mention) or all(map(shapes.is_range, parts))
        if is_range and not kind and cues.TOPIC.search(self.sentence.round(mention.index)[0]):
            return False
        head, body = equations[0].args if equations and equations[0] else (None, None)
        if head is not None and shapes.key_of(head) not in self.recorder.seen:
            return True
        if in_proof:
            return False
        has_value = head is None or head.op == "index" or bool(body and shapes.keys(body))
        return (simple and has_value) or bool(mention.cue) or kind == "algorithm"

    def is_entered_late(self, mention: Mention) -> bool:
        """The range in "`a_t = 2/t`, where `t > 1`" is entered first, and so is an `a_1 = 1`."""
        parts = (
            None if isinstance(mention.formula, Display) else self.wording.relations(mention.index)
        )
        earlier = (self.wording.relations(index) or () for index in range(mention.index))
        atoms = shapes.atoms(*(part for each in earlier for part in each)) if parts else ()
        places = free_names(*(place for atom in atoms for place in atom.args[1:]))
        stems = {atom.args[0] for atom in atoms if atom.op == "index" and atom.args[1].free}

        def limits(part: Term) -> bool:
            is_start = part.op == "eq" and shapes.is_constant_entry(part.args[0])
            return part.args[0].args[0] in stems if is_start else shapes.limits_a_name(part, places)

        return not (parts and all(map(limits, parts)))

    def gives_an_argument(self, mention: Mention) -> bool:
        """In "f(x) has its root at x = 1", x is still a variable."""
        if mention.cue.startswith(("let", "set", "fix")) or not self.speech.gives_a_number(mention):
            return False
        name = self.sentence.formulas[mention.index].tokens[0].text
        texts = ("".join(token.text for token in f.tokens) for f in self.sentence.formulas)
        return any(f"({name})" in text for text in texts)

    def of_several_values(self, mention: Mention, is_case: bool) -> list[str]:
        """The names that it only initialises, or defines once more in another case."""
        defines = mention.mood is Mood.LET or self.block.kind == "algorithm"
        inline = defines and not isinstance(mention.formula, Display)
        parts = self.wording.relations(mention.index) if inline else None
        heads = (part.args[0] for part in parts or () if part.op == "eq")
        names = [head.name for head in heads if head.op == "var"]
        if self.block.kind == "algorithm":
            # What starts as 0 or as the empty set is changed later, perhaps in words.
            pairs = (part.args for part in parts or () if part.op == "eq")
            if starts := [h for h, body in pairs if h.op != "index" and body in _STARTS]:
                return list(map(shapes.key_of, starts))
        if mention.cue.startswith("initial"):
            bounded = (bound[0] for bound in map(shapes.bound_on, parts or ()) if bound)
            return list(dict.fromkeys([*names, *(b.name for b in bounded if b.op == "var")]))
        return [name for name in names if is_case and self.recorder.is_defined(name)]

    def suppose(self, mention: Mention, saying: Saying) -> None:
        mood, block, in_proof = mention.mood, self.block, self.blocks.in_proof
        assumed = mood is Mood.ASSUME and not block.is_statement
        span = Span.BLOCK
        if assumed and cues.PROVISIONAL.search(self.sentence.text):
            span = Span.CASE
        elif (
            assumed or (mention.cue == "consider" and not block.kind)
        ) and not self.speech.lasting:
            span = Span.CASE if block.kind else Span.SECTION
        elif mood is not Mood.LET or cues.REQUIRING.match(mention.cue):
            parts = self.wording.relations(mention.index) or ()
            passing = any(map(_is_constraint, parts))
            span = Span.SECTION if passing and not (block.kind or self.speech.lasting) else span
        if not block.kind and self.speech.gives_a_number(mention):
            settles = mood in (Mood.LET, Mood.ASSUME) and not mention.cue.endswith("ing")
            everywhere = cues.EVERYWHERE.search(self.sentence.text)
            span = span if everywhere else Span.SECTION if settles else Span.SENTENCE
        elif in_proof and self.speech.gives_a_number(mention):
            is_first = _BEGINNING.search(self.sentence.round(mention.index)[0])
            # "The chain with b = 0" is one of a family, if b was in use before.
            is_member = (
                mention.cue == "with"
                and keys_in(self.sentence.formulas[mention.index].tokens) <= self.recorder.seen
            )
            span = Span.SENTENCE if is_first or is_member or _TRYING.match(mention.cue) else span
        is_a_place = not block.is_statement and _AT.search(self.sentence.round(mention.index)[0])
        is_put_in = mention.cue == "setting" and _INTO.search(self.sentence.round(mention.index)[1])
        if is_a_place or (not block.kind and (mention.cue == "taking" or is_put_in)):
            span = Span.SENTENCE
        elif not block.kind and self.speech.is_trial:
            span = min(span, Span.SECTION, key=lambda each: each.value)
        elif in_proof and any(map(self.ledger.holds, block.cases)):
            span = min(span, Span.CASE, key=lambda each: each.value)
        saying = replace(saying, span=span, supposed=assumed and in_proof)
        saying = replace(saying, incidental=self._is_incidental(mention))
        saying = replace(saying, defining=not saying.supposed, introducing=mood is Mood.LET)
        facts = self.speech.enter(mention, saying)
        if cues.EVERYWHERE.search(self.sentence.text):
            self.blocks.everywhere.update(facts)
        if assumed and not block.kind and span is Span.SECTION:
            self.blocks.assumed += (f for f in facts if f.term and f.term.op in RELATIONS)
        if mention.existential and not cues.SUPPOSING.search(self.sentence.text):
            block.withheld.update(facts)
        if block.kind == "algorithm":
            self.recorder.reassigned(self.sentence.formulas[mention.index].tokens, facts, saying)

    def _is_incidental(self, mention: Mention) -> bool:
        """Whether it is said by the way, or in a list, and is not plainly laid down."""
        if mention.formula is None or isinstance(mention.formula, Display):
            return False
        is_defined = _NAMING.match(mention.cue) or has_defining_sign(mention.formula.tokens)
        explains = mention.mood is Mood.WHERE and self.sentence.has_display
        is_chosen = _LAYING_DOWN.search(self.sentence.text)
        return self.block.lists > 0 or not (is_defined or explains or is_chosen)


def _is_constraint(part: Term) -> bool:
    """`Ax = b` defines nothing, though it has a name for a side."""
    if part.op == "eq":
        return not shapes.is_head(part.args[0])
    return part.op in shapes.ORDERS and not shapes.is_range(part)

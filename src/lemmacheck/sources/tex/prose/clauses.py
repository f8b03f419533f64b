"""Gives each formula of a sentence its mood, and each claim what is said of it."""

import re
from dataclasses import dataclass, field

from lemmacheck.sources.tex.events import Display, Inline
from lemmacheck.sources.tex.prose import alternatives, cues, qualifiers
from lemmacheck.sources.tex.prose.cues import LEANING, Mood
from lemmacheck.sources.tex.prose.names import existing, has_relation, is_comparison, signs_in
from lemmacheck.sources.tex.prose.sentences import REFERENCE, Sentence

_MAIN = (Mood.PLAIN, Mood.CLAIM, Mood.GOAL, Mood.MENTION)
_SUPPOSED = (Mood.ASSUME, Mood.IF)
_LINKING = re.compile(r"\$ (?:implies|follows from)")
_IMPLYING = re.compile(" (?:implies|ensures|guarantees)")
_WITNESSING = ("there ", "for some", "for at least one")
_QUALIFIED = re.compile(r"\$,? (?:such that|s\.t|satisfying|for which)")
_PUTTING = re.compile("set|put|tak|choos|substitut|plug|insert")
_JOINED = re.compile(r"(?:\band|\bbut|\bwhile|\bwhereas|;|\bso|\bthus|\bhence)[ ,]*$")
_OPENS_A_REASON = re.compile(r"\b(?:that|since|because|as)[ ,:]*$")
_OPENS_A_DENIAL = re.compile(r"\b(?:since|because|as|for|or),? $")
_OFFERS_A_CASE = re.compile(r"\b(?:or|or else|unless|except (?:if|when|for)|either) $")
_WITHIN_A_CONDITION = re.compile("if for (?:all|every|each)")
_HOLDING = re.compile("holds|(?:we|one) (?:also )?ha(?:ve|s)")
_STILL_TO_COME = re.compile(
    r"(?: for (?:all|every|each) \$\d+\$(?: and \$\d+\$)?,?)?"
    r"(?: it holds that| (?:we|one) (?:also )?ha(?:ve|s)(?: that)?|(?<=,)) \$\d+\$"
    r"(?: and \$\d+\$)*(?:,? where \$\d+\$ is [a-z ]+?)?,? then\b"
)
_LIGHT = re.compile(r"[ ,]*(?:and|or)?[ ,]*")
_ARROWS = (r"\to", r"\rightarrow", r"\longrightarrow", r"\uparrow", r"\downarrow")
# The longest formula that is taken to go on with a list of ranges.
_SHORT = 24


@dataclass(eq=False)
class Mention:
    """A formula in its place. Without one, it is a condition that stands in words alone."""

    index: int
    formula: Inline | Display | None
    mood: Mood
    cue: str
    # Whether it is said of the claim before it.
    trails: bool = False
    # Whether it speaks of something that is only said to exist.
    existential: bool = False
    on_event: bool = False
    # Whether its names stand for particular values.
    is_witness: bool = False
    # Whether it leads a reason that is given afterwards: "A, since for x > 0, B".
    in_reason: bool = False


@dataclass
class Clause:
    """Claims, with the conditions, definitions and reasons that bear on them."""

    givens: list[Mention] = field(default_factory=list)
    claims: list[Mention] = field(default_factory=list)

    @property
    def mentions(self) -> list[Mention]:
        return sorted([*self.givens, *self.claims], key=lambda mention: mention.index)


class _Scan:
    """Walks the cues of a sentence. A leaning clause interrupts the main one until it is closed."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence, self.text = sentence, sentence.text
        self.found = cues.cues_in(self.text)
        self.mentions: list[Mention] = []
        self.outside: list[tuple[int, dict[str, object]]] = []
        self.main, self.main_cue = Mood.PLAIN, ""
        self.leaning: Mood | None = None
        self.cue, self.cue_end = "", 0
        self.hedge = qualifiers.start_of_hedge(self.text)
        self.choices = alternatives.chosen_among(sentence)
        self.disjuncts = alternatives.joined_by_or(sentence)
        # How many formulas each has had.
        self.main_count = self.leaning_count = 0
        self.trails = self.existential = self.on_event = self.conditional = False
        self.in_reason = False
        # Whether the condition of an "if for all x" is still to come.
        self.awaited = False

    def run(self) -> list[Mention]:
        for at, match in enumerate(self.found):
            if match["formula"]:
                self._formula(at, match)
            elif match["stop"]:
                self._stop(at, match)
            else:
                self._hear(cues.MEANINGS[int(str(match.lastgroup)[1:])], match)
        self._close()
        return self.mentions

    def _hear(self, meaning: Mood | str, match: re.Match[str]) -> None:
        before = self.text[max(match.start() - 60, 0) : match.start()]
        supposing = self.main in (Mood.ASSUME, Mood.LET)
        match meaning:
            case "same":
                pass
            case "chance":
                self.on_event = True
            case "event":
                self.on_event = True
                self._lean(Mood.IF, match, before)
            case "exists":
                self.existential = True
                if self.leaning is Mood.IF:
                    self.cue = match[0]
                elif self.main is Mood.ASSUME:
                    self.main_cue = match[0]
                elif self.main not in (Mood.GOAL, Mood.MENTION):
                    self._lean(Mood.WHERE, match, "and")
            case "some":
                self.existential = True
                self._lean(Mood.WHERE, match, before)
            case "such" | "satisfies":
                self._qualify(match[0], supposing)
            case Mood.FOR if self._is_unbegun and _WITHIN_A_CONDITION.match(
                f"{before[-3:]}{match[0]}"
            ):
                self.leaning = None
                self._lean(Mood.FOR, match, before)
                self.awaited = True
            case Mood.CLAIM if _HOLDING.fullmatch(match[0]) and (self.awaited or self._is_unbegun):
                if self.awaited:
                    self._resume()
            case "then" | Mood.WHERE if self._is_in_a_spoken_case(match[0]):
                self._turn(Mood.MENTION, match[0])
            case "then" if self.main is Mood.ASSUME and self.conditional:
                self._close()
            case Mood.CLAIM if self.main is Mood.ASSUME and self._links(match):
                # What is assumed is the implication, and neither side of it.
                self.mentions[-1].mood = Mood.MENTION
                self._turn(Mood.MENTION, match[0])
            case Mood.CLAIM if self.main is Mood.ASSUME and not self.main_count:
                self._close()
            case Mood.CLAIM if self.main in (Mood.GOAL, Mood.MENTION) and "," not in before[-30:]:
                self._close()
            case Mood.CLAIM if match[0] == "holds" and self.mentions and before.endswith("$ "):
                pass
            case Mood() if meaning in LEANING:
                self._lean(meaning, match, before)
            case _:
                mood = meaning if isinstance(meaning, Mood) else Mood.CLAIM
                places = (before, match[0]) if mood is Mood.CLAIM else (before,)
                is_denied = any(map(cues.DENIAL.search, places))
                self._turn(Mood.MENTION if is_denied else mood, match[0])

    @property
    def _is_unbegun(self) -> bool:
        """Whether the formula of an "if" is still to come, after "for all x" or "we have"."""
        is_open = self.leaning is Mood.IF and self.cue == "if" and not self.leaning_count
        start = self.text.rfind("if ", 0, self.cue_end + 1) + 2
        return is_open and not self.trails and bool(_STILL_TO_COME.match(self.text, start))

    def _is_in_a_spoken_case(self, words: str) -> bool:
        """As B is in "except when C, where B", and in "or C, and then B"."""
        last = self.mentions[-1] if self.mentions else None
        if last is None or last.mood is not Mood.MENTION or not isinstance(last.formula, Inline):
            return False
        is_case = _OFFERS_A_CASE.search(self.sentence.round(last.index)[0])
        return words in ("then", "where") and bool(is_case) and has_relation(last.formula.tokens)

    def _links(self, cue: re.Match[str]) -> bool:
        return bool(self.mentions and _LINKING.match(self.text, max(cue.start() - 2, 0)))

    def _qualify(self, words: str, supposing: bool) -> None:
        """`such that` and `satisfies` go on with what is being supposed, and else claim."""
        if self.leaning in (Mood.IF, Mood.FOR) or self.main in (Mood.GOAL, Mood.MENTION):
            return
        if supposing:
            self._close()
            self.main_cue = words if self.main is Mood.LET and self.main_count else self.main_cue
        elif self.leaning is not Mood.WHERE or self.cue.startswith("there"):
            plain = words.startswith(("satisf", "obey", "verif")) and self.main is Mood.PLAIN
            self._turn(Mood.PLAIN if plain else Mood.CLAIM, words)

    def _turn(self, mood: Mood, cue: str) -> None:
        self._close()
        self.main, self.main_cue, self.main_count = mood, cue, 0

    def _lean(self, mood: Mood, match: re.Match[str], before: str) -> None:
        words = "otherwise" if match[0] == "else" else match[0]
        if self.leaning in (Mood.IF, Mood.FOR) and (
            words in ("with", "by", "from") or (words == "where" and not self.trails)
        ):
            return
        spoken_of = self.main in (Mood.GOAL, Mood.MENTION) and not before.endswith(", ")
        if spoken_of and words in ("with", "where") and not self._follows_a_display:
            return
        if words in ("by", "from") and self.main is Mood.LET and "," not in before[-12:]:
            return
        is_unbegun = self.leaning in (Mood.SINCE, Mood.WHERE) and not self.leaning_count
        leads = mood in (Mood.IF, Mood.FOR) and is_unbegun and _OPENS_A_REASON.search(before)
        leads = leads or (words == "otherwise" and _OPENS_A_DENIAL.search(before))
        if leads and (self.trails or not self.leaning):
            self._turn(Mood.CLAIM if self.main in (Mood.LET, Mood.ASSUME) else self.main, ",")
        is_after = words == "otherwise" or any(m.mood not in LEANING for m in self.mentions)
        self.in_reason |= bool(leads) and is_after
        cited = REFERENCE.search(before) or "@" in before or "inequality" in before
        if (
            words in ("with", "for")
            and self.leaning in (Mood.SINCE, Mood.AT)
            and cited
            and not leads
        ):
            mood = Mood.AT
        trails = self.trails if self.leaning else False
        self._close()
        claimed = any(m.mood not in LEANING and m.formula for m in self.mentions[-8:])
        if words == "otherwise" and before.endswith(", "):
            claimed = trails = False
        self.trails = trails or (claimed and bool(self.main_count) and not _JOINED.search(before))
        self.leaning, self.leaning_count = mood, 0
        self.cue, self.cue_end = words, match.end()
        self.conditional |= mood is Mood.IF

    @property
    def _follows_a_display(self) -> bool:
        return bool(self.mentions) and isinstance(self.mentions[-1].formula, Display)

    def _resume(self) -> None:
        """Ends a leaning clause. After that of "if for all x", the condition itself begins."""
        awaited, self.awaited = self.awaited, False
        self._close()
        if awaited:
            self.leaning, self.leaning_count, self.cue = Mood.IF, 0, "if"

    def _close(self) -> None:
        if self.awaited:
            self._resume()
        if self.leaning is Mood.IF and not self.leaning_count:
            index = self.mentions[-1].index if self.mentions else -1
            mention = Mention(index, None, Mood.IF, self.cue, self.trails, on_event=self.on_event)
            mention.in_reason = self.in_reason
            self.mentions.append(mention)
        if self.leaning and not self.trails and self.main is Mood.PLAIN:
            self.main = Mood.PLAIN if self.cue in ("with", "here", "from", "given") else Mood.CLAIM
            self.main_cue = ","
        self.leaning, self.trails = None, False

    def _stop(self, at: int, match: re.Match[str]) -> None:
        following = self.found[at + 1] if at + 1 < len(self.found) else None
        gap = self.text[match.end() : following.start() if following else None]
        if match[0] in "()":
            self._bracket(match[0])
        elif match[0] == ";":
            self._turn(Mood.PLAIN if self.main is Mood.MENTION else self.main, self.main_cue)
        elif self.awaited:
            self._resume()
        elif match[0] == ":" and self.text.endswith("if:", 0, match.end()):
            pass
        elif self.leaning:
            listing = following and following["formula"] and _LIGHT.fullmatch(gap)
            goes_on = listing and self.leaning_count and (gap.strip() or self._lists(at + 1))
            if not goes_on and not (self.trails and self.leaning is Mood.WHERE):
                self._close()
        elif (
            self.main in (Mood.LET, Mood.ASSUME)
            and self.main_cue.endswith("ing")
            and self.main_cue != "satisfying"
        ):
            # In `setting x = 1, ...` the main clause is still to come.
            if self.main_count and not gap.strip().startswith("and") and not self._lists(at + 1):
                self._turn(Mood.CLAIM, ",")
        elif match[0] == "," and self._is_preamble:
            self._turn(Mood.PLAIN, "")

    @property
    def _is_preamble(self) -> bool:
        """`To see this,` and `for example,` only lead up to the main clause."""
        if self.main is Mood.MENTION:
            is_aside = self.main_cue.startswith("e.g") and not self.text.startswith("e.g")
            return not self.main_count and not is_aside
        return self.main is Mood.GOAL and self.main_cue.startswith("to ")

    def _bracket(self, bracket: str) -> None:
        """What is said in brackets ends with them, and a condition there is of no later claim."""
        if bracket == "(":
            names = ("main", "main_cue", "main_count", "leaning", "leaning_count", "cue", "trails")
            self.outside.append((len(self.mentions), {name: getattr(self, name) for name in names}))
        elif self.outside:
            count, state = self.outside.pop()
            is_led = False
            for mention in self.mentions[count:]:
                is_condition = mention.mood in (Mood.IF, Mood.FOR)
                if (is_condition and not mention.trails) or (is_led and not is_condition):
                    mention.mood = Mood.MENTION
                is_led |= is_condition
            self.mentions[count:] = [m for m in self.mentions[count:] if m.formula or m.trails]
            vars(self).update(state)

    def _lists(self, at: int) -> bool:
        """Whether the formula after a comma is one more of a list, with the claim still to come."""
        if at >= len(self.found) or not self.found[at]["formula"]:
            return False
        formula = self.sentence.formulas[int(self.found[at]["formula"])]
        if isinstance(formula, Display):
            return False
        if self.trails:
            return True
        rest = self.found[at + 1 :]
        if not any(match["formula"] for match in rest):
            return False
        cued = next((m for m in rest if not m["formula"] and not m["stop"]), None)
        if cued is not None:
            meaning = cues.MEANINGS[int(str(cued.lastgroup)[1:])]
            if meaning in (Mood.CLAIM, "then", "chance") and cued[0] != "holds":
                return True
        return len(formula.tokens) <= _SHORT and rest[0]["stop"] is not None

    def _formula(self, at: int, match: re.Match[str]) -> None:
        index = int(match["formula"])
        formula = self.sentence.formulas[index]
        gap = self.text[self.found[at - 1].end() if at else 0 : match.start()]
        if isinstance(formula, Display) and self.leaning and self._ends_leaning(at, gap):
            self._close()
        # In "for all $i$ $a_i > 0$", the comma is left out.
        adjoins = at and self.found[at - 1]["formula"] and not gap.strip()
        if adjoins and self.leaning is Mood.FOR and not self.trails:
            self._close()
        is_last = not any(later["formula"] for later in self.found[at + 1 :])
        if self.leaning and self.cue == "otherwise" and not self.leaning_count and is_last:
            self._close()
        mood = self.leaning or self.main
        after = self.text[match.end() : match.end() + 80]
        is_put_in = _PUTTING.match(self.main_cue) and after.startswith(" in ")
        is_narrowed = qualifiers.narrows(after) and is_comparison(formula.tokens) and not is_put_in
        is_weakened = mood is not Mood.FOR and (is_narrowed or qualifiers.weakens(after))
        is_asked = mood in (Mood.PLAIN, Mood.CLAIM) and self.sentence.is_question
        is_aside = is_weakened or is_asked or self._is_hedged(formula, mood, *match.span())
        if cues.DISOWNING.match(after) or self._is_alternative(index, mood, gap) or is_aside:
            if mood is Mood.IF or (mood is Mood.FOR and has_relation(formula.tokens)):
                self.mentions.append(Mention(index, None, Mood.IF, self.cue, self.trails))
            mood = Mood.MENTION
        elif mood in (Mood.IF, Mood.FOR) and not is_last and self._is_dismissed(match):
            mood = Mood.MENTION
        elif self._is_a_limit(formula, *match.span()):
            trails = any(m.mood not in LEANING for m in self.mentions)
            self.mentions.append(Mention(index, None, Mood.IF, "as", trails))
            mood = Mood.MENTION
        elif self._is_bracketed_condition(formula, *match.span()):
            self.mentions.append(Mention(index, formula, Mood.IF, "if", trails=True))
            return
        elif mood is Mood.PLAIN and re.match(r" (?:implies|gives|yields)", after):
            mood = Mood.IF
        elif self._only_implies(formula, mood, after):
            mood, self.in_reason = Mood.IF, True
        cue = self.cue if self.leaning else self.main_cue
        mention = Mention(index, formula, mood, cue, self.trails, self.existential, self.on_event)
        mention.is_witness = cue.startswith(_WITNESSING) and not _QUALIFIED.search(
            self.text, self.text.rfind(cue, 0, match.start()), match.start()
        )
        mention.in_reason = self.in_reason
        self.mentions.append(mention)
        self.existential |= bool(existing(formula.tokens))
        if self.leaning:
            self.leaning_count += 1
        else:
            self.main_count += 1

    def _only_implies(self, formula: Inline | Display, mood: Mood, after: str) -> bool:
        """In "A implies B", A is not said to hold."""
        is_open = mood in (Mood.SINCE, Mood.PLAIN) or (mood is Mood.CLAIM and not self.main_count)
        is_inline = isinstance(formula, Inline) or mood is Mood.SINCE
        return (
            is_open and is_inline and bool(_IMPLYING.match(after)) and has_relation(formula.tokens)
        )

    def _is_a_limit(self, formula: Inline | Display, start: int, end: int) -> bool:
        texts = {token.text for token in formula.tokens}
        arrow = not texts.isdisjoint(_ARROWS) and texts.isdisjoint((":", r"\colon"))
        is_led = re.search(r"\bas $", self.text[max(start - 4, 0) : start])
        return bool(is_led and (arrow or cues.TENDING.match(self.text, end)))

    def _is_bracketed_condition(self, formula: Inline | Display, start: int, end: int) -> bool:
        """In "B (C)", C may be a reason or a range. B holds under it either way."""
        last = self.mentions[-1] if self.mentions else None
        alone = self.text[:start].endswith("$ ( ") and self.text.startswith(")", end)
        claimed = last is not None and last.mood in (Mood.PLAIN, Mood.CLAIM) and last.formula
        return bool(alone and claimed) and all(
            is_comparison(each.tokens) for each in (formula, claimed) if each
        )

    def _is_alternative(self, index: int, mood: Mood, gap: str) -> bool:
        listed = index in self.choices or (index in self.disjuncts and mood in _SUPPOSED)
        is_relation = has_relation(self.sentence.formulas[index].tokens)
        return bool(cues.ALTERNATIVE.search(gap)) or (
            listed and is_relation and mood is not Mood.FOR
        )

    def _is_hedged(self, formula: Inline | Display, mood: Mood, start: int, end: int) -> bool:
        """A name that such a sentence only introduces, or quantifies over, is still that."""
        if mood in (Mood.IF, Mood.FOR, Mood.AT):
            return False
        is_locus = (
            cues.LOCUS.search(self.text, max(start - 80, 0), start) and mood is not Mood.CLAIM
        )
        if isinstance(formula, Display) or is_locus:
            lays_down = self.main in (Mood.LET, Mood.ASSUME) and self.main_cue != "defined"
            return bool(is_locus) and not lays_down
        if not has_relation(formula.tokens):
            return mood is Mood.ASSUME and self.hedge < start
        if cues.EXPANDING.search(self.text, max(start - 80, 0), start):
            return True
        if self.main in (Mood.LET, Mood.ASSUME):
            is_notation = self.main_cue.startswith("writ") and self.text.startswith(" for the", end)
            return self.hedge < start or (is_notation and "=" not in signs_in(formula.tokens))
        return self.hedge < start or bool(
            cues.PICKING_OUT.search(self.text, max(start - 80, 0), start)
        )

    def _is_dismissed(self, formula: re.Match[str]) -> bool:
        """`For x > 1 it is obvious, so ...`: what follows is not said of that case."""
        before = re.split(r"[$,;:]", self.text[max(formula.start() - 60, 0) : formula.start()])[-1]
        after = self.text[formula.end() : formula.end() + 80].partition("$")[0]
        return bool(cues.DISMISSAL.search(f"{before} {after}"))

    def _ends_leaning(self, at: int, gap: str) -> bool:
        """A display is the claim, unless it comes straight after the cue and a claim follows."""
        if self.leaning is Mood.WHERE:
            return not self.trails and self.cue == "with" and bool(self.leaning_count)
        if self.leaning is Mood.IF and (not self.leaning_count or "and" in gap):
            return self.cue.startswith(("otherwise", "case", "on ", "under th", "condition"))
        previous = self.mentions[-1].formula if self.mentions else None
        if self.leaning is Mood.FOR and re.search(
            r"such that|satisfying", self.text[self.cue_end :]
        ):
            return not any(m["formula"] for m in self.found[at + 1 :]) and not self.trails
        return self.leaning is not Mood.SINCE or not isinstance(previous, Display | None)


def clauses_of(sentence: Sentence) -> list[Clause]:
    """A formula that the scan passes over, as the 1 - delta of a probability, is in no clause."""
    mentions = _Scan(sentence).run()
    if any(mention.on_event for mention in mentions) or _has_chance(sentence.text):
        for mention in mentions:
            mention.on_event |= mention.mood not in (Mood.FOR, Mood.WHERE, Mood.LET)
    clauses = [Clause()]
    for mention in mentions:
        clause = clauses[-1]
        has_trailer = any(given.trails for given in clause.givens)
        if mention.mood in _MAIN and not mention.trails:
            if clause.claims and has_trailer:
                clauses.append(Clause())
            clauses[-1].claims.append(mention)
        elif mention.trails or not clause.claims:
            supposed = any(given.mood in (Mood.LET, Mood.ASSUME) for given in clause.givens)
            if has_trailer and supposed and not mention.trails:
                clauses.append(Clause())
            clauses[-1].givens.append(mention)
        else:
            clauses.append(Clause([mention]))
    return clauses


def _has_chance(text: str) -> bool:
    return any(match["c0"] for match in cues.cues_in(text))

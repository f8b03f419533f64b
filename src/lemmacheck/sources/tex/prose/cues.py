"""The phrases that say what a formula is for."""

import re
from enum import Enum
from functools import lru_cache


class Mood(Enum):
    # Of a main clause.
    PLAIN = "no phrase tells"
    LET = "it defines or introduces"
    ASSUME = "it is assumed"
    CLAIM = "it is said to hold"
    GOAL = "it is still to be shown"
    MENTION = "it is spoken of, and not said to hold"
    # Of a clause that leans on another.
    IF = "a condition"
    FOR = "a quantifier or a range"
    WHERE = "it says what a name in the claim is"
    SINCE = "a reason, which is a claim too"
    AT = "the values at which a cited fact is taken"


class Section(Enum):
    SETTING = "what it assumes holds for the rest of the paper"
    ARGUMENT = "only its definitions outlive it"
    TRIAL = "it gives names the values of one experiment or exercise"


LEANING = frozenset({Mood.IF, Mood.FOR, Mood.WHERE, Mood.SINCE, Mood.AT})
_OPERATION = (
    r"(?! (?:the |an? |both |full |total |conditional )*(?:expect|log|square|root|sum|sup|inf|max"
    r"|min|limit|deriv|grad|norm|union|average|trace|inner|exponent|together|it |this|these|every"
    r"|all |into|#))"
)
_VERB = (
    "(?:^|"
    + "|".join(
        f"(?<={word} )" for word in (",", ":", "we", "and", "then", "now", "us", "to", "can", "is")
    )
    + ")"
)
_LIFT = (
    r"(?:(?:drop|remov|relax|lift|dispens)\w* (?:with )?(?:the|this|our) (?:\w+ )?"
    r"(?:assumption|condition|requirement|hypothesis|restriction)s?|no longer (?:assume|require))"
)
_COLLECTED = (
    r"(?:region|proportion of \w+|indices|vertices|(?:round|point|time|step|iteration|arm"
    r"|coordinate|element|example)s)"
)
# A condition that has only a name. Nothing that is said under it holds elsewhere.
_NAMED_SETTING = (
    r"(?:in|for|during|under) (?:the |an? )?(?!th(?:is|at|ese|e)\b|which|each|every|any|all|both"
    r"|either|our|general|same|next|following|previous|many|most|some|two|three|\d)(?:[\w-]+ ){1,2}"
    r"(?:case|setting|regime|scenario|phase|stage|rounds)(?=,| we\b| \$\d+\$[.,]?$)"
    r"|(?:^|(?<=[,;] ))(?:on (?:a|each|every) mistake|every \$\d+\$ \w+|after the first \w+)(?=,)"
    r"|^for (?:the |an? )?(?!th(?:is|at|e)\b|each|every|any|all|our|general)(?:[\w-]+ ){1,2}"
    r"(?:loss|kernel|algorithm|regression|estimator|descent|ascent|prior|penalty)(?=,| we\b)"
    r"|(?:(?:start|begin) with|(?:turn|move on) to) the (?:[\w-]+ ){1,2}case(?=\W*$)"
    r"|at (?:convergence|equilibrium|(?:the )?steady state)(?=,| we\b)"
    r"|(?:^|(?<=[,;] ))under (?:the (?:null|alternative)(?: hypothesis)?(?=,| we\b| \$))"
    r"|(?:^|(?<=[,;] ))under(?= \$\d+\$(?:,| we\b))"
    r"|(?:before|after|during) the (?:\w+ )?(?:update|swap|merge|split|reset)(?=,| we\b)"
)
# What an exercise asks for is a claim, from which its solution may draw nothing.
TASK = r"(?:^|(?<=[,:)] )|(?<=and )|(?<=then ))(?:show|prove|verify|deduce) that"
_BY_INDUCTION = r"(?:by|using|via) (?:\w+ )?induction(?: (?:on|over) \$\d+\$)?"
_SHOW = r"(?:show|prove|establish|verify|check|see|ensure|guarantee|bound|have|get|obtain)"

# Where two match at one place, the first counts. A name stands for what `clauses` does with it.
_TABLE: tuple[tuple[Mood | str, str], ...] = (
    ("chance", r"except on an? (?:set|event) of (?:\w+ )?probability(?: at most)?(?: \$\d+\$)?"
     r"|^for most(?= \w+s,)|(?:with|w\.) ?(?:(?!the |a )[a-z]+ (?=prob|conf))?"
     r"(?:probability(?! (?:density|mass|measure|distribution|vector))|prob\.?|p\.|confidence)"
     r"(?! (?:one|1\b))(?: (?:of|at|least|most|no|less|greater|larger|more|than|exceeding))*"
     r"(?: \$\d+\$)?|w\.?h\.?p\b"),
    ("same", r"from \$\d+\$ (?:up )?to \$\d+\$|(?:summing|sum|averaging|expectations?) over \$\d+\$"
     r"|(?:law|distribution|density|pdf|cdf|pmf) of (?:[\w-]+ ){0,3}\$\d+\$,? given \$\d+\$"
     r"|\$\d+\$ given \$\d+\$(?= (?:is|are|has|have|follows)\b)"
     r"|(?:look|search)\w* for"
     r"|with respect to \$\d+\$|that is(?=,| \$)|i\.e\.?|in other words|namely|as follows"
     r"|as well as|if necessary|let(?:'s| us(?! check| verify))|let(?= us)"
     r"|not only|note that(?= (?:if|for|when))"
     r"|(?:which|and this|where (?:this|the (?:\w+ )?(?:in)?equality)) (?:holds|is valid|is true)"
     r"(?= (?:for|when|whenever|if|provided|as long as)\b)"
     r"|(?:the \w+|it|this) (?:holds|is true) (?:for|at|up to) \$\d+\$"
     r"(?=,? (?:that is|i\.e|namely))"
     r"|as (?:desired|claimed|required|before|above)|so far"),
    (Mood.MENTION, r"equality (?:\w+ ){0,3}(?:if|when|iff|at|for|case,?)(?: and only if)?"
     r"|(?:precisely|exactly) (?:if|when)|not (?:all|both|every)(?= (?:of )?(?:the )?\$)"
     r"|(?:at|on) which(?= \$\d+\$ (?:is|are))"
     r"|if and only if|iff|only if|unless|either|neither|whether|would|might|could"
     rf"|{_LIFT}|allow(?:s|ing)?(?! (?:us|one|for)\b)|permit"
     r"|the (?:special |limiting )?case(?= \$\d+\$ (?:recovers|corresponds))"
     r"|exclud(?:e|es|ing)|rules? out|(?:away|far|apart|different) from(?= \$)"
     rf"|(?:(?<=be )the {_COLLECTED}|(?:contain|consist|collect|comprise)s?(?: of)? (?:all|th\w+))"
     r"(?=(?: \w+)?(?: \$\d+\$)? (?:with \$|such|where|in which|for which|satisf))"
     r"|(?:hitting|passage) time of|^no(?= \w+ (?:can|achiev|attain|satisf))|only for|by default"
     r"|at most \$\d+\$(?= (?:\w+ )?(?:\$\d+\$ )?(?:satisfy|have))|split\w* according to"
     r"|(?:necessary|sufficient) condition|the notation(?= \$)"
     r"|(?<=consider )the (?:equation|hyperplane|region|half-?space)"
     r"|(?:instead of|rather than)(?: \w+ing| assume| suppose)?|typically|usually|sometimes|until"
     r"|in (?:prior|previous|earlier) work|(?:at least one|half of|most of|some of)(?= (?:the )?"
     r"(?:[\w-]+ )?(?:\$\d+\$ )?(?:has|have|satisf))"
     r"|e\.g\.?|for (?:example|instance)|such as|even (?:if|when|though)"
     r"|(?:probability|chance) (?:that|of)|(?<!on )(?<!under )(?:the|an) events?(?: that)?"
     r"|(?:number|set|fraction|collection|class|family) of(?= (?:\w+ ){0,3}(?:\$\d+\$ )?"
     r"(?:such|with|for|where|that|sat|when))|we (?:say|call)|(?:is|are) (?:called|said)"
     r"|(?:reversed?|opposite)(?: inequality)?(?: \w+)? (?:for|if|when)"
     r"|(?:similar\w*|analogous\w*|likewise) (?:\w+ ){0,2}(?:for|in) the case(?: whe(?:re|n))?"
     r"|subject to|conjectur\w+|ideally|hop(?:e|ing)|contradict(?:s|ing)|equivalent(?: to)?"
     r"|(?<=\$ )(?:\w+ly |just |to )?mean(?:s|(?= that))|to (?:denote|indicate) that"
     r"|there (?:is|are|exists?) no|counts?(?= the| how)"
     r"|(?<=be the )(?:first|last|earliest|latest) (?:time|round|step|index|iteration)"
     r"|(?<=the )(?:first|last|smallest|largest|least)(?= \$\d+\$ (?:such|with|for|sat))"
     r"|(?:(?:previous|prior|earlier|existing|other) (?:\w+ ){1,2}|they )(?:assum|requir)e[sd]?"
     r"|(?:stop|terminate|halt|accept|reject)s? (?:as soon as|when(?:ever)?|if|once)"
     r"|except (?:if|when|for|in) [^$]*? in which case"
     r"|(?:checks?|tests?|except|tight|sharp) (?:if|when|for)|only when|number of times"
     r"|tempt(?:ed|ing) to \w+|(?:we )?may (?:have|happen)|later,? we (?:will |shall )?assume"
     r"|(?:remove|ignore|discard|drop) (?:all|the|those|any)"
     r"(?= (?:(?:\w+ ){1,2}(?:with|where) )?\$)"
     r"|there are(?= (?:at \w+st |exactly |only )?(?:\$\d+\$ )?(?:\w+ ){1,2}(?:\$\d+\$ )?"
     r"(?:such that|for which|with \$))"
     r"(?! (?:\w+ )?(?:constants|numbers|weights|coefficients|scalars))"
     r"|indicator (?:that|of)|(?<!on the )(?<!under the )(?:bad|good) event(?= where| that)"
     r"|solv(?:e|es|ing)(?! (?:for|this|the))|of the form|tempting|wrong(?:ly)?|false(?:ly)?"
     r"|fail(?:s|ed)? to \w+|(?:not|cannot be|never) the case that"
     r"|(?:(?:un)?likely|(?:im)?possible|plausible|happens?|unclear) that"),
    (Mood.GOAL, r"(?:if|once) we (?:can |could |manage to )?(?:show|prove|establish)(?: that)?"
     rf"|(?:wants?|wish|needs?|like|aim|going|have|has|suffices|sufficient|enough|remains"
     rf"|left|try|goal is|order) to(?: {_SHOW})?(?: that)?"
     rf"|(?:(?:^|(?<=, )|(?<=now )|(?<=next ))to {_SHOW}"
     r"|to (?:show|prove|ensure|guarantee))(?: that)?"
     rf"|(?:will|shall|must|now|next|first|we|us) (?:now |first |next )?(?:show|prove)"
     rf"(?: {_BY_INDUCTION})?(?: that)?"
     r"|(?:must|us|will|shall) (?:check|verify|establish|see)|by (?:showing|proving|establishing)"
     r"|task is to \w+|we (?:argue|assert)|below we \w+|(?:amounts|boils down) to|as proving"
     r"|(?:claim|result|problem|proof|task) (?:\w+ )?reduces to|(?:our|the) (?:aim|goal) is"
     r"|(?:the claim|(?:desired|claimed|required) \w+) (?:is(?=:? \$)|becomes|reads|can be \w+)"
     r"|(?:we|one) (?:\w+ )?(?:want|need|demand)s?|we claim|suffices|it is enough|requires?"),
    (Mood.CLAIM, rf"{TASK}|to (?:obtain|get|find|conclude|deduce|arrive)"
     r"|(?:can|may) (?:be )?(?:re)?writ(?:e|ten)|we rewrite|way (?:of|to) (?:re)?writ\w+"
     r"|(?:let us )?write out"),
    ("exists", r"there (?:also |then |always |thus )?(?:exists?|is|are|must (?:be|exist))"),
    ("some", r"for (?:some|at least one|a suitable|an? (?:absolute|universal))"),
    ("such", r"such that|s\.t\.|so that|for which|satisfying|that satisf(?:y|ies)"),
    ("satisfies", r"satisf(?:y|ies)|obeys?|verif(?:y|ies)"),
    (Mood.ASSUME, r"assum(?:e|es|ed|ing)|suppos(?:e|ing)"
     r"|(?:without loss of generality|w\.?l\.?o\.?g)(?:[., ]+(?:we )?(?:can |may )?(?:let|take))?"),
    (Mood.LET, r"let(?:ting)?|defin(?:e|es|ed|ing)|denot(?:e|es|ed|ing)|writ(?:e|ing)|fix(?:ing)?"
     r"|abbreviat(?:e|ing)"
     rf"|(?:{_VERB}set|setting|put|putting|take|taking|choos(?:e|ing)|pick(?:ing)?|select(?:ing)?)"
     rf"{_OPERATION}(?=(?: [\w-]+){{0,5}}[ ,:]*\$)"
     r"|consider|look at(?= \$\d+\$ such)|introduc(?:e|ing)|initial(?:ly|i[sz]\w+)"
     r"|(?:substituting|plugging(?: in)?|inserting)(?= \$)"),
    ("event", r"(?:on|under) (?:the|this|that) (?:\w+ )?event|condition(?:ed|ing|al|ally) on"
     r"|^given(?= \$\d+\$, (?:the \w+ )?\$\d+\$(?: and \$\d+\$)?(?: (?:is|are|has|have) |\W*$))"),
    (Mood.IF, r"if|when(?:ever)?|(?<!is )(?<!be )(?<!are )provided(?! (?:by|in|later)\b)"
     r"|(?:as|so) (?:long|soon) as|(?<!at )once(?! again| more)|otherwise"
     r"|(?:(?<=or )|(?<=[,;] )|^)else|in the (?:region|regime|range)(?= \$)"
     r"|(?:in|for) (?:the )?(?!this|that|which)(?:\w+ )?case(?: (?:that|where|when|of))?(?= \$)"
     r"|case(?: \w{1,3})? ?[:.(]|(?:in|for) the(?= \$\d+\$ (?:case|setting|regime)\b)"
     r"|(?<!this )(?<!that )(?<!which )case(?: whe(?:re|n))?(?= \$)"
     rf"|under the (?:condition|assumption|hypothesis)|{_NAMED_SETTING}"),
    (Mood.FOR, r"for (?:all|any|every|each|(?:a |any )?fixed)"
     r"|for (?:an? )?(?:arbitrary|general(?! case))"
     r"|(?:any|every|each|all)(?= \$\d+\$ (?:has|have|satisf))"
     r"|(?:at|in) (?:each|every|any)|for(?= (?:[\w-]+ ){0,3}\$)|given(?! by| in)"),
    (Mood.WHERE, r"where|here|with(?! respect)"),
    (Mood.SINCE, r"since|because|(?:^|(?<=[,(] )|(?<=\()|(?<=and ))as(?= \$)|us(?:e|es|ed|ing)"
     r"|(?<!defined )(?<!denote )(?<!denoted )(?<!given )by|from|due to|thanks to|owing to"
     r"|according to|in view of|the fact that|appl(?:y|ying|ied)|combining|noting|recalling"),
    ("then", r"then"),
    (Mood.CLAIM, r"hence|thus|therefore|so|consequently|whence|follows|holds|clearly|finally"
     r"|(?:we|one) (?!(?:will|shall) see)(?:\w+ ){0,2}?(?:ha(?:ve|s)|gets?|obtains?|sees?|finds?"
     r"|know|conclude|deduce|derive|arrive|infer|reach|compute|bound)"
     r"|giv(?:es|ing)|give|yield(?:s|ing)?|impl(?:ies|y|ying)"
     r"|shows|means|leads? to|becomes|reads|ensures|guarantees|results? in|proves"
     r"|(?:note|notice|observe|recall|remark)(?: also)?(?: that)?|moreover|furthermore|similarly"
     r"|in particular|likewise|equivalently|indeed"
     r"|^(?:iterating|unrolling|telescoping|summing|rearranging|simplifying|expanding)"),
)  # fmt: skip
MEANINGS = tuple(meaning for meaning, _ in _TABLE)
CUE = re.compile(
    "|".join(rf"(?<![\w-])(?P<c{n}>{words})(?![a-z-])" for n, (_, words) in enumerate(_TABLE))
    + r"|(?P<stop>[,;:()])|\$(?P<formula>\d+)\$"
)
# Before a cue, in the same clause, it undoes that cue.
DENIAL = re.compile(
    r"(?:\b(?:not|never|cannot|no longer|without(?! loss)|nor|avoid|no need|nothing)|n't)\b"
    r"[^,;:$]{0,30}$"
)
_STATEMENT = (
    r"(?:assumption|condition|case|choice|constraint|regime|hypothesis|requirement|aim|goal)s?"
)
# An equation that is called so has solutions, and need not hold.
_LOCUS = r"(?:system|hyperplane|half-?space|plane|straight line|curve|surface|sphere|circle)"
# Before a range in a clause with no cue, it shows that the range is a topic, and is not laid down.
TOPIC = re.compile(
    rf"\b(?:{_STATEMENT}(?: is| are)?|that|why|while|tests?|against|corresponds? to|over) $"
    r"|^under the (?:null|alternative)\b[^$]*, $"
)
# What follows in the paragraph is said of one point, under the name of the variable.
STATIONARY = re.compile(
    r"\b(?:set(?:ting)?|equat(?:e|ing)|putting) (?:\w+ ){0,4}(?:\$\d+\$ )?(?:\w+ )?to (?:zero|0)\b"
    r"|\b(?:set(?:ting)?|equat(?:e|ing)) (?:\w+ ){0,2}(?:derivative|gradient)"
    r"|\bat (?:the|an?|this) (?:optimum|m(?:in|ax)imum|(?:stationary|critical|fixed) point)\b"
    r"|\b(?:first[- ]order|optimality|stationarity|kkt) condition"
)
SUPPOSING = re.compile(r"assum|suppos|such that|satisf")
# A cue that goes on with what is being laid down.
REQUIRING = re.compile(r"such|so that|s\.t|for which|(?:that )?satisf")
# An assumption that is made so is only one case.
PROVISIONAL = re.compile(
    r"\b(?:first,? (?:we )?(?:assume|suppose)|(?:assume|suppose) first|for (?:now|the moment)"
    r"|temporarily|for the time being)\b"
)
# After a formula, it shows that the formula was only spoken of.
DISOWNING = re.compile(
    r" (?:is (?:ruled out|excluded|unlikely|rare|enough|sufficient|all we)|has probability"
    r"|(?:happens|occurs) (?:rarely|only|at most)|suffices|remains to)\b"
    r"| (?:has|have|admits) (?:\w+ ){0,3}solutions?\b"
    r"| (?:case|setting|regime)\b(?!,| we\b)"
    rf"| (?:is|defines|describes) (?:an?|the) (?:\w+ )?{_LOCUS}\b"
    r"|\W*(?:or\b|unless\b|(?:only|precisely|exactly) (?:if|when)\b|only (?:in|for|under)\b"
    r"|(?:does|do|need|may|can|will|is|are) ?(?:not|never)\b(?! (?:depend|exceed))"
    r"|(?:no longer|cannot|(?:leads to|gives|yields) a contradiction)\b"
    r"|(?:fails|is (?:known to be )?(?:false|violated|impossible|equivalent))\b"
    r"|(?:would|if and only if|iff)\b"
    r"|(?:\w+ly |just |to )?mean(?:s| that)\b|we mean\b|to (?:denote|indicate) that\b)"
)
# After the formula of "as ...", it shows that a limit is taken.
TENDING = re.compile(r" (?:tends|goes|grows|approaches|increases|decreases|(?:gets|becomes) \w+)\b")
# After a relation, it makes that the subject of a sentence.
SUBJECT = re.compile(r" (?:is|are|has|have) (?!true|valid|satisfied|clear|obvious|immediate)")
# Before a relation, it shows that the relation picks some things out, and is not said of all.
PICKING_OUT = re.compile(
    rf"(?:\b(?:those|all|any|every|is one)(?: \w+)?|^(?:the )?(?:\w+ )?{_COLLECTED}"
    r"|^an? \w+ (\w+) is an? \1)(?: \$\d+\$)?"
    r" (?:with|where|(?:for|in) which|such that|satisfying) $"
)
# The same, of a display too.
LOCUS = re.compile(rf"\b(?:(?:the|an?) (?:\w+ )?{_LOCUS}|linear (?:equations|inequalities)) $")
# Before an equation, it shows that this is the centre of a series.
EXPANDING = re.compile(
    r"\b(?:expan[ds]\w*|taylor \w+) (?:of )?(?:\$\d+\$ )?(?:in|at|around|about|near) $"
)
# Before a formula, it shows that the formula is one of several alternatives.
ALTERNATIVE = re.compile(r"\b(?:or|not|nor|resp)\b\W*$")
# A case of which this is said is over, and the text goes on outside it.
DISMISSAL = re.compile(
    r"\b(?:(?:we|proof) (?:are|is|'re) (?:already )?(?:done|finished|complete)"
    r"|nothing (?:left |more )?to (?:prove|show|do)|trivially (?:true|holds)|holds trivially"
    r"|which is (?:\w+ly )?true(?=\W*$)"
    r"|(?:is|are) (?:then )?(?:trivial|obvious|immediate|vacuous|clear|easy|an identity)"
    r"(?! (?:that|to|from|by)\b)|(?:is|was) (?:already )?(?:treated|handled|covered|settled)"
    r"(?! (?:as|by|with)\b)|(?:proves|settles|establishes) [\w ]* (?:for|in) the case"
    r"|contradiction(?=\W*$)|contradict(?:s|ing)|is (?:impossible|absurd|not possible)"
    r"|violat(?:es|ing)|contrary to|(?:this|that|which) cannot (?:happen|occur|hold|be(?=\W*$))"
    r"|would (?:have|get|obtain|imply|follow))\b"
)
# A sentence that starts so goes on with the case of the one before.
GOING_ON = re.compile(
    r"\W*(?:then|hence|thus|therefore|so|consequently|it follows|this|and|but|in (?:this|that) case"
    r"|in particular|we (?:then|thus|therefore)|rearranging|summing|taking|plugging|substituting"
    r"|combining|dividing|multiplying|using|applying|by|since|moreover|furthermore)\b|\W*\$\d+\$"
)
# These go on with a range, and not with a case.
GOING_ON_ALONG = re.compile(r"\W*(?:similarly|likewise|also|in addition|on the other hand)\b")
# From here on, what a proof says of step t may be its hypothesis, and is of no other step.
INDUCTION = re.compile(
    r"\binducti(?:on|ve)|\b(?:assume|suppose) (?:that )?(?:the \w+|it|this) "
    r"(?:holds|is true) (?:for|at|up to) \$"
)
# A condition in these words holds in some rounds, so that nothing under it is of every round.
SOME_ROUNDS = re.compile(r"\b(?:phase|stage|rounds|mistake)$|^every |^after the first")
# So does what a sentence says that starts so.
NOT_ALWAYS = re.compile(
    r"\W*(?:eventually|along a subsequence|(?:after|during) (?:the|an?) (?:burn|warm|initial)"
    r"|for (?:leaves|(?!(?:all|two|these) )[\w-]+ (?:iteration|step|round|arm|node|coordinate)s)\b"
    r"|(?:(?:for|at|in) )?(?:each|every|any) \w+(?:ed|ful) (?:step|iteration|round|arm)"
    r"|(?:suppose|assume|if|when) (?:that )?(?:[a-z]+ )+(?:\$\d+\$ )?(?:is|are) \w+ (?:at|in) "
    r"(?:time|round|step|iteration) \$)"
)
CONCLUDING = re.compile(
    r"\W*(?:therefore|hence|thus|consequently|combining|finally|we conclude|this (?:shows|proves)"
    r"|so\b|it follows|as a (?:result|consequence)|we (?:have )?(?:thus|therefore|shown|deduce))"
)
# Only these go on with a condition that came after its clause: "a round is good if ...".
GOING_ON_UNDER = re.compile(r"\W*(?:then|in (?:this|that) case)\b")
# A sentence that starts so ends the case that is open.
TURNING = re.compile(
    r"\W*(?:(?:now|next|finally|but|and),? )?(?:otherwise|else|on the other hand"
    r"|in (?:general|(?:either|both|all|any|each) cases?|the (?:other|second|remaining|general) )"
    r"|(?:for|consider) the (?:other|second|remaining|general)|(?:combining|putting) "
    r"(?:the |these |all )?(?:two |both |three )?cases|(?:suppose|assume) (?:now|next|instead)"
    r"|(?<=now )(?:suppose|assume)|(?<=now, )(?:suppose|assume)|(?<=next )(?:suppose|assume)"
    r"|case\b|.*\binduct(?:ive|ion) (?:step|case|hypothesis)|(?:part \()?(?:ii+|iv|[b-d])\)"
    r"|for (?:general|arbitrary)|we (?:now |next )?(?:remove|drop|relax) th|.*, on the other hand"
    r"|if (?:not|instead|this (?:fails|is not|does not))|when this (?:fails|is not)|alternatively"
    r"|without (?:this|that|the) (?:assumption|condition)|regardless|either way|the case \$"
    r"|.*\bin (?:(?:both|all) cases|(?:either|every) case|the (?:opposite|general) case)"
    r"|second(?:ly)?,? (?:suppose|assume)|overall|in (?:summary|conclusion)|altogether"
    r"|putting (?:\w+ ){1,2}together"
    r"|for the (?:induction|step)|(?:for|when) (?:negative|other|larger|smaller)\b"
    r"|(?:if|when) \$\d+\$ is arbitrary|to (?:remove|drop|relax) th"
    r"|[^$]{0,30}\b(?:second|third|last) (?:claim|statement|assertion)\b"
    r"|the general case|returning to|\( ?\$\d+\$\)"
    r"|(?:(?:for the )?(?:upper|lower) bound|necessity|sufficiency)(?:[.:,]|\W*$))"
)
# A proof turns to its other half, where nothing that it has laid down is known.
CONVERSE = re.compile(
    r"[^$]{0,40}\b(?:converse(?:ly)?|only if\W* (?:part|direction)"
    r"|(?:reverse|other|opposite|backward) (?:direction|implication|inclusion|situation))\b"
)
# A sentence that starts so gives grounds for the one before, or speaks of something else.
SETTING_ASIDE = re.compile(
    r"\W*(?:indeed|to (?:see|prove|show|verify|check) (?:this|it|why)|(?:in|by) contrast"
    r"|(?:for )?our (?:\w+ )?(?:algorithm|method|estimator|approach|loss|model))\b"
)
# It speaks of outcomes that the events before it may not cover.
OFF_THE_EVENT = re.compile(
    r"[^$]*\b(?:complement(?:ary)?|otherwise|almost surely|event (?:fails|does not))\b"
)
CASE_IN_WORDS = re.compile(
    r"(?:(?:now|next|first|finally),? )?(?:suppose|assume|if|consider an?)\b"
    r"(?! (?:we|one|not|necessary|without)\b)(?:(?!\bthen\b)[^,;:])*"
    r"|(?:regime|scenario|small|large)\b[^,]{0,12}$"
)
ASSUMING = re.compile(
    r"(?:(?:now|next|first|finally|here),? )?(?:we |let us |let's )?(?:now |first )?"
    r"(?:suppose|assume|consider an?)\b(?! (?:we|not)\b)(?:(?!\bthen\b)[^,;:])*"
)
ADDING = re.compile(r"\b(?:further|also|moreover|addition|as well)")
# The words that a sentence opens with, if they may tell what it speaks of: "for trees".
FRONTED = re.compile(
    r"(?:(?:but|however|similarly|now),? )?(?P<word>in|for|on|at|with|before|after)(?:out)? "
    r"(?!(?:th(?:is|at|ese)|all|any(?! other)|each|every|some|such|which|particular|addition|fact"
    r"|other words|order|view|turn|example|instance|simplicity|convenience|brevity|both"
    r"|the (?:one|other) hand|\w+ing(?=,| we| the))\b)"
    r"(?:[a-z-]+ ){0,4}?[a-z-]+(?: \$\d+\$)?(?=,| we\b)"
    r"(?<!term)(?<!terms)(?<!sum)(?<!side)(?<!equality)(?<!part)(?<!bound)(?<!section)"
)
# Before a condition with no claim of its own, it shows that a case is being opened.
OPENING_A_CASE = re.compile(r"\W*(?:\w+\W+){0,2}(?:if|when|in|for|on|under)\b|.*(?:case|consider)")
# The condition of a statement's sentence that starts so is not one of the whole proof.
ADDENDUM = re.compile(r"\W*(?:additionally|moreover|furthermore|also|in (?:addition|particular))\b")
# What this is said of no longer has the value that it was given.
CHANGING = re.compile(
    r"\b(?:increase|increment|decrease|decrement|double|halve|update|reset|rescale|normali[sz]e"
    r"|(?:opt|min|max)imi[sz](?:e|ing) over)"
    r" \$(\d+)\$"
)
# What was assumed of the names after this no longer holds.
LIFTING = re.compile(rf"\b{_LIFT}(?P<said>[^,;:]*)")
CONTRADICTION = re.compile(r"contradiction|contrary|suppose (?:not|otherwise)|absurd")
HEURISTIC = re.compile(
    r"\b(?:heuristic|informal|na[iï]ve|non-?rigorous|approximate)(?:al)?ly\b"
    r"|\b(?:dropp?|ignor|omitt?|neglect|discard|remov|keep)(?:e|ing)?"
    r" (?:[\w-]+ ){0,3}(?:constant|term)"
    r"|up to (?:an? )?(?:additive )?constant|to (?:first|second|leading) order|lineari[sz]ing"
    r"|we approximate|(?:approximation|estimate) (?:gives|is)"
)
EVERYWHERE = re.compile(
    r"throughout|from now on|henceforth|in (?:the rest|what follows|this paper)"
)
NOTATION = re.compile(r"notation|convention|symbols")
_TRIAL = re.compile(
    r"experiment|simulation|(?:numerical|empirical) (?:result|stud|eval|test|illus)"
    r"|^\W*(?:exercise|problem|question|example)\W*(?:\d|$)"
)
_SETTING = re.compile(
    r"set-? ?up|setting|preliminar|notation|assumption|problem|model|background|formulation"
)


def section_titled(title: str, within: Section) -> Section:
    if within is Section.TRIAL or _TRIAL.search(title):
        return Section.TRIAL
    return Section.SETTING if _SETTING.search(title) else within


@lru_cache(maxsize=64)
def cues_in(text: str) -> tuple[re.Match[str], ...]:
    return tuple(CUE.finditer(text))

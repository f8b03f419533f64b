"""The commands that we know. Each synonym is replaced by one spelling before parsing."""

from string import ascii_uppercase


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in words(names))


def _all_mean(meaning: str, names: str) -> dict[str, str]:
    return dict.fromkeys(sorted(commands(names)), meaning)


# Below an I, these make it the identity.
DIMENSIONS = ("d", "m", "n", "p", "D", "N")
GREEK = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda "
    "mu nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta "
    "Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega varGamma varDelta varTheta varLambda varXi "
    "varPi varSigma varUpsilon varPhi varPsi varOmega ell hbar imath jmath"
)
# The upright ones of the package upgreek are letters of their own.
GREEK |= {f"\\{'Up' if name[1].isupper() else 'up'}{name[1:].lower()}" for name in GREEK - {r"\pi"}}
SYNONYMS = {
    **_all_mean(r"\le", "leq leqslant leqq"),
    **_all_mean(r"\ge", "geq geqslant geqq"),
    **_all_mean("<", "lneq lneqq"),
    **_all_mean(">", "gneq gneqq"),
    **_all_mean(":=", "coloneqq coloneq triangleq doteq eqqcolon eqcolon equiv Coloneqq"),
    **_all_mean(r"\implies", "Rightarrow Longrightarrow therefore"),
    **_all_mean(r"\impliedby", "Leftarrow Longleftarrow"),
    **_all_mean(r"\iff", "Leftrightarrow Longleftrightarrow"),
    **_all_mean(r"\to", "rightarrow longrightarrow"),
    **_all_mean(r"\mapsto", "longmapsto"),
    **_all_mean(r"\gets", "leftarrow"),
    **_all_mean(r"\preceq", "preccurlyeq"),
    **_all_mean(r"\succeq", "succcurlyeq"),
    **_all_mean(r"\asymp", "eqsim"),
    **_all_mean(r"\cdot", "cdotp centerdot"),
    **_all_mean(r"\dots", "ldots cdots vdots ddots dotsc dotsb dotsm dotso dotsi hdots"),
    **_all_mean(r"\frac", "dfrac tfrac cfrac nicefrac sfrac"),
    **_all_mean(r"\binom", "dbinom tbinom"),
    **_all_mean(r"\quad", "qquad hfill eqno leqno"),
    **_all_mean("\\\\", "cr newline tabularnewline"),
    **_all_mean("*", "ast star"),
    **_all_mean(r"\|", "Vert parallel"),
    **_all_mean(r"\nabla", "triangledown bigtriangledown"),
    **{
        r"\neq": r"\ne",
        r"\lt": "<",
        r"\gt": ">",
        r"\vert": "|",
        r"\colon": ":",
        r"\vcentcolon": ":",
        r"\div": "/",
    },
    **{r"\backslash": r"\setminus", r"\smallsetminus": r"\setminus", r"\varnothing": r"\emptyset"},
    **{r"\lbrace": r"\{", r"\rbrace": r"\}", r"\lbrack": "[", r"\rbrack": "]", r"\prime": "'"},
    **{r"\lnot": r"\neg", r"\intercal": r"\top", r"\dag": r"\dagger", r"\uppi": r"\pi"},
    **{r"\Pr": r"\P", r"\slash": "/", r"\sb": "_", r"\sp": "^"},
}
RELATIONS = {r"\le": "le", "<": "lt", r"\ge": "ge", ">": "gt", "=": "eq", r"\ne": "ne"}
# A step with one of these is reported, but is not a claim about two numbers.
LOOSE_RELATIONS = commands(
    "approx lesssim gtrsim asymp simeq cong propto ll gg preceq succeq prec succ "
    "lessapprox gtrapprox approxeq nleq ngeq nless ngtr"
)
SET_RELATIONS = commands(
    "mapsto gets in notin ni subset subseteq supset supseteq subsetneq supsetneq sim to perp "
    "nearrow searrow uparrow downarrow"
)
ARROWS = commands("implies impliedby iff")
ALL_RELATIONS = frozenset({*RELATIONS, *LOOSE_RELATIONS, *SET_RELATIONS, ":="})
SIGNS = frozenset({"+", "-"})
TIMES = frozenset({"*", r"\cdot", r"\times"})
# All that a range such as `i < k` or `t \le T` is written with.
RANGE_LETTERS = frozenset("ijklmnstNT")
INFIXES = (
    SIGNS
    | TIMES
    | {"/"}
    | commands("pm mp wedge vee circ cup cap otimes odot oplus bigstar circledast setminus")
)
PUNCTUATION = frozenset({",", ";", "."})
LAYOUT = frozenset({"&", "\\\\", r"\quad"})

FUNCTIONS = {name: name[1:] for name in sorted(commands("log exp sin cos tan sinh cosh tanh"))}
FUNCTIONS |= {r"\arctan": "atan", r"\ln": "log"}
AVERAGES = {r"\E": "E", r"\P": "P", r"\Var": "Var"}
BIG_OPERATORS = commands("sum prod max min sup inf lim limsup liminf argmin argmax bigcup bigcap")
INTEGRALS = commands("int iint iiint oint")
EXTREMA = {r"\max": "max", r"\min": "min", r"\sup": "max", r"\inf": "min"}
EXTREMA |= {r"\argmin": "argmin", r"\argmax": "argmax"}
# TeX's names for functions that we have no rules for.
OTHER_FUNCTIONS = commands("arcsin arccos cot coth sec csc det dim deg gcd ker lg arg")
FUNCTION_WORDS = words(
    "sign sgn tr trace rank diag diam vol supp conv span erf erfc relu softmax sigmoid logit "
    "proj prox clip re im ent cov card vcdim arsinh arcsinh artanh arctanh"
)
# These have a meaning that we do not know, so they are no functions of the paper's own.
UNKNOWN_FUNCTIONS = FUNCTION_WORDS | {name[1:] for name in OTHER_FUNCTIONS}
# What an upright word means: `\mathrm{Var}`, `\operatorname{argmin}`, or `log(` as typed.
WORDS = {name[1:]: name for name in (*FUNCTIONS, *BIG_OPERATORS, r"\sqrt", r"\Var")}
WORDS |= {"Pr": r"\P", "Prob": r"\P", "var": r"\Var"}
TYPED_WORDS = words("KL TV Cov cov tr Tr det dim Reg Rad Ber Bin Vol vol err Err OPT abs sgn erf")
TYPED_WORDS |= words("dist cost")
TYPED_WORDS |= words("MSE RMSE MAE SSE SSR SST RSS TSS SNR SINR AUC ELBO FDR FPR TPR MLE AIC BIC")
# Above a name, these italic letters are no product.
LABEL_WORDS = words(
    "new old out opt ref est val pre post obs tot avg ave init low top bot best true test train"
    " pred emp pop sup sub aug eff sym adv nat rob loc rel res gen src ext int lin sto det cur prev"
    " next mix off MAP MLE OLS GLS WLS ERM MMSE UCB LCB SGD"
)
BLACKBOARD = {"E": r"\E", "P": r"\P", "V": r"\Var", "1": r"\ind", "I": r"\ind"}
BLACKBOARD |= {"R": r"\R", "Z": r"\Z", "N": r"\N"}

ACCENTS = {
    **_all_mean("hat", "hat widehat Hat"),
    **_all_mean("bar", "bar overline widebar Bar"),
    **_all_mean("tilde", "tilde widetilde Tilde"),
    r"\Vec": "vec",
    **_all_mean("check", "check widecheck"),
    r"\Dot": "dot",
    **{f"\\{name}": name for name in words("dot ddot vec breve underline mathring acute grave")},
}
FONTS = {
    **_all_mean("cal", "mathcal cal mathpzc symcal"),
    **_all_mean("bf", "mathbf bf bm boldsymbol pmb bold symbf symbfup symbfit mathbfit"),
    **_all_mean("bb", "mathbb mathbbm mathds Bbb symbb"),
    **_all_mean("rm", "mathrm rm operatorname operatornamewithlimits mathsf sf mathtt tt mathup"),
    **_all_mean("it", "mathit it mathnormal"),
    **_all_mean("frak", "mathfrak frak"),
    r"\mathscr": "scr",
}
FONT_SWITCHES = commands("cal bf rm sf tt it")
TEXT = commands("text textrm textup textnormal textit textbf textsf texttt textsc mbox hbox emph")
REFERENCES = commands("ref eqref cref Cref autoref cite citep citet")
SIZES = commands("big Big bigg Bigg bigm Bigm biggm Biggm middle")
OPENING_SIZES = commands("left bigl Bigl biggl Biggl mleft")
CLOSING_SIZES = commands("right bigr Bigr biggr Biggr mright")
WIDE_SPACES = commands("; : > enspace enskip thickspace medspace") | {"\\ ", "\\\n", "~"}
INVISIBLE = commands(
    ", ! / - displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag "
    "qedhere qed allowbreak nobreak relax xspace protect footnotemark small footnotesize tiny "
    "scriptsize normalsize large Large strut mathstrut thinspace negthinspace negmedspace par "
    "negthickspace boldmath normalfont begingroup endgroup centering allowdisplaybreaks noindent "
    "qedsymbol blacksquare Halmos halmos"
)
# Dropped with the length after them.
SKIPS = commands("kern mkern hskip mskip")
# Dropped with their argument.
ANNOTATIONS = commands(
    "phantom vphantom hphantom color footnote vspace mspace index noalign marginpar todo"
)
# Replaced by their argument.
WRAPPERS = commands(
    "ensuremath mathop mathrel mathbin mathord mathopen mathclose mathpunct mathinner smash "
    "cramped mathclap mathllap mathrlap lefteqn shoveleft shoveright smashoperator substack"
)
# Their argument is a group, and what stands above or below it is a remark.
HIGHLIGHTS = commands("underbrace overbrace underbracket overbracket boxed")

CONDITION_WORDS = frozenset(
    {"if", "for", "when", "whenever", "where", "with", "provided", "given", "assuming", "unless"}
)
LINK_WORDS = frozenset({"and", "so", "hence", "thus", "then", "therefore", "while", "but"})
OTHER_WORDS = frozenset(
    {"or", "not", "is", "true", "false", "since", "because", "by", "as", "otherwise", "using"}
    | {"implies", "iff"}
)
PROSE = CONDITION_WORDS | LINK_WORDS | OTHER_WORDS
# Words that start a reason, which cannot weaken a step.
REASON_WORDS = words("by since because as using use from due via see cf recall note thanks per")
# Words that start a phrase, and so are no factor of the formula before them.
PROSE_OPENERS = REASON_WORDS | words(
    "on in under over at up almost uniformly such subject holds which that there we it the i "
    "once else except only eventually infinitely conditionally respectively are has have also"
)

# What these macros mean by common consent, where we cannot see their definition.
CUSTOMARY = {
    **_all_mean(r"\E", "E EE bE bbE Ebb"),
    **_all_mean(r"\P", "P PP bP bbP Pbb"),
    **_all_mean(r"\R", "R RR bbR Rbb reals"),
    **_all_mean(r"\N", "N NN bbN Nbb"),
    **_all_mean(r"\Z", "Z ZZ bbZ Zbb"),
    **_all_mean(r"\coloneqq", "defeq eqdef"),
    **{r"\Var": r"\Var", r"\argmin": r"\argmin", r"\argmax": r"\argmax"},
    **{f"\\c{letter}": f"\\mathcal {letter}" for letter in ascii_uppercase},
}
CUSTOMARY_DELIMITERS = {r"\abs": (r"\lvert", r"\rvert"), r"\norm": (r"\lVert", r"\rVert")}

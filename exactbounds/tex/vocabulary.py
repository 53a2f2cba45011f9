"""The commands of mathematical typesetting, by what they mean to a reader."""


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _spellings(**meanings: str) -> dict[str, str]:
    return {spelling: meaning for meaning, group in meanings.items() for spelling in group.split()}


IGNORED = {" ", "$", "\\ ", "~"} | _commands(
    """, ; : ! > / - enspace thinspace medspace thickspace negthinspace negmedspace negthickspace
    displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits relax protect
    nonumber notag allowbreak nobreak displaybreak mathstrut strut hfill hfil xspace qedhere qed
    blacksquare square Box begingroup endgroup par it tiny scriptsize footnotesize small
    normalsize large middle upshape itshape noindent MoveEqLeft IEEEnonumber"""
)
SIZES = {f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", *"lmr")}
WIDE_SPACES = {"\\ ", "~"} | _commands("; : enspace thickspace")
IGNORED_WITH_ARGUMENT = _commands("phantom hphantom vphantom vspace mspace color tag noalign")
SKIPS = _commands("kern mkern hskip mskip vskip")
TRANSPARENT = _commands(
    """ensuremath boxed smash llap rlap clap mathclap mathllap mathrlap lefteqn mathrel mathbin
    mathord mathopen mathclose mathop shoveleft shoveright mathnormal eqalign"""
)
WORDS = _commands("text mbox hbox textrm textit textup textnormal emph intertext shortintertext")
UPRIGHT = _commands("mathrm mathit operatorname")
UPRIGHT_SWITCHES = _commands("rm operator@font")

DECORATIONS = _spellings(
    vec=r"\vec \boldsymbol \mathbf \bm \textbf \pmb",
    bar=r"\bar \overline",
    tilde=r"\tilde \widetilde",
    hat=r"\hat \widehat",
    dot=r"\dot",
    ddot=r"\ddot",
    bb=r"\mathbb \Bbb \mathds \mathbbm",
    cal=r"\mathcal \mathscr",
    frak=r"\mathfrak",
    sf=r"\mathsf \textsf",
)
"""An accent or a font makes another name: `\\bar m` is `m_bar`."""

_GREEK = """alpha beta gamma delta zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau
    upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"""
LETTERS = {
    **{"\\" + name: name for name in _GREEK.split()},
    **_spellings(
        eps=r"\epsilon \varepsilon \eps ε ϵ", ell=r"\ell ℓ", phi=r"\varphi", rho=r"\varrho ρ"
    ),
    **_spellings(kappa=r"\varkappa", theta=r"\vartheta", delta="δ", eta="η"),
    **_spellings(C="С", H="Н"),  # Cyrillic, typed for their Latin twins
}
INDICATORS = frozenset({"I", "I_bb", "I_vec", "I_sf", "chi"})

PARTS = _spellings(
    fraction=r"\frac \tfrac \dfrac \cfrac \nicefrac \sfrac", binomial=r"\binom \tbinom \dbinom"
)
INFIX = {r"\over": "fraction", r"\choose": "binomial", r"\atop": "stack"}
FUNCTIONS = _spellings(Min="min", Max="max", exp="exp", log="log ln")

DOTS, TIMES, SUM, PRODUCT, IN = "...", "*", r"\sum", r"\prod", r"\in"
_SIGNS = {
    "<=": r"\le \leq \leqslant \leqq \ngtr ≤ ⩽",
    ">=": r"\ge \geq \geqslant \geqq \nless ≥ ⩾",
    "!=": r"\ne \neq ≠",
    "<": r"\lt \ngeq \ngeqslant",
    ">": r"\gt \nleq \nleqslant",
    ":=": r"\coloneqq \coloneq \triangleq \defeq \eqdef",
    ":": r"\colon",
    "-": "− –",
    "/": r"\slash",
    TIMES: r"\cdot \times \ast · × ⋅",
    DOTS: r"\dots \ldots \cdots \dotsb \dotsc \dotsm \dotso \hdots …",
    "and": r"\land \wedge \&",
    "or": r"\lor \vee",
    "not": r"\lnot \neg",
    "mod": r"\bmod",
    SUM: r"\tsum ∑",
    IN: "∈",
    "|": r"\vert",
    "‖": r"\| \Vert",
    "[": r"\lbrack \llbracket",
    "]": r"\rbrack \rrbracket",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "⌊": r"\lfloor",
    "⌋": r"\rfloor",
    "⌈": r"\lceil",
    "⌉": r"\rceil",
    "|(": r"\lvert",
    "|)": r"\rvert",
    "‖(": r"\lVert",
    "‖)": r"\rVert",
}
SIGNS = _spellings(**_SIGNS)
"""One spelling for each sign. `|(` and `|)` are bars that are known to open and to close."""

NEGATED = {"=": "!=", "<": ">=", "<=": ">", ">": "<=", ">=": "<", IN: r"\notin"}
COMPARISONS = frozenset({"=", "!=", "<=", "<", ">=", ">"})
IFF = _commands("iff Leftrightarrow Longleftrightarrow")
DEFINING = frozenset({":=", "=:", r"\equiv"})
OF_SETS = _commands(
    """notin subset subseteq supset supseteq cup cap sqcup bigcup bigcap setminus backslash
    emptyset varnothing # to rightarrow mapsto exists circ Pr Prob prec"""
)
PROBABILITIES = frozenset({r"\Pr", r"\Prob", "P", "P_sf", "P_vec", "P_bb"})
ABOUT_SETS = "it is about sets, events or maps"
RELATIONS = (
    COMPARISONS
    | DEFINING
    | IFF
    | _commands(
        """in notin subset subseteq supset supseteq approx sim simeq cong ll gg mid nmid prec to
        rightarrow mapsto Rightarrow implies Longrightarrow propto"""
    )
)
OPERATORS = frozenset({"+", "-", TIMES, "/", "and", "or", "mod", r"\pm"})

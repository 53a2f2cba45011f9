"""Seeded random claims, most of them nearly true: the kind on which an unsound prover slips."""

import re

from exactbounds.claims import tree
from exactbounds.claims.text import parse
from exactbounds.prover.refuting.edits import edits
from tests.cases import check_corpus
from tests.corpus import lines

CORPUS = [*lines("identities.jsonl"), *lines("further_identities.jsonl"), *lines("latex.jsonl")]

# Rules that textbooks state without their conditions. A, B, N, R are integers, U and V are any
# expressions, P and Q relations, Z a threshold, and F(t) is a term in t.
RULES = """
C(N, R) == C(N - 1, R) + C(N - 1, R - 1)
C(N, R) == C(N, N - R)
C(N, R) == factorial(N)/(factorial(R)*factorial(N - R))
R*C(N, R) == N*C(N - 1, R - 1)
C(N, R) == N/R*C(N - 1, R - 1)
C(N, R + 1) == (N - R)/(R + 1)*C(N, R)
C(N, R)*C(R, A) == C(N, A)*C(N - A, R - A)
C(N, 2) == N*(N - 1)/2
C(N, 0) == 1
C(N, R) <= C(N + 1, R)
C(N, R) <= 2**N
C(N, R) > 0
factorial(N + 1) == (N + 1)*factorial(N)
U/U == 1
U*V/V == U
0*U == 0
U == U
U**0 == 1
U**2 >= U
U*V >= 0
1/(1/U) == U
1/N - 1/(N + 1) == 1/(N*(N + 1))
U**(N + 1) == U*U**N
x**N*x**R == x**(N + R)
(x*y)**N == x**N*y**N
0**N == 0
A**N >= 0
(-1)**(2*N) == (-1)**(N*N - N)
(-2)**N == (-1)**N*2**N
2**N >= 1
Abs(U) == Max(U, -U)
Abs(U*V) == Abs(U)*V
Min(U, V) + Max(U, V) == U + V
Min(A, B)*N == Min(A*N, B*N)
floor(N/2) + ceiling(N/2) == N
floor(N/3) == -ceiling(-N/3)
floor(Z + N) == floor(Z) + N
floor(Z) == Z
ceiling(Z) == floor(Z) + 1
floor(2*Z) == 2*floor(Z)
floor(N/A)*A <= N
Iverson(N <= Z) == Iverson(N <= floor(Z))
Iverson(N < Z) == Iverson(N <= Z - 1)
Iverson(N < Z) == Iverson(N <= Z)
Iverson(A*N <= A*Z) == Iverson(N <= Z)
Iverson(N <= Z)*Iverson(R <= Z) == Iverson(Max(N, R) <= Z)
Iverson(N <= Z)*Iverson(R <= Z) == 0
Iverson(P or Q) == Iverson(P) + Iverson(Q)
Iverson(P and Q) == Iverson(P)*Iverson(Q)
Iverson(not (P)) == 1 - Iverson(P)
(P) or not (Q)
H(N, R, A, Z) == Sum(h(N, R, A, t), (t, 0, floor(Z)))
H(N, R, A, Z) == H(N, A, R, Z)
H(N, R, A, Z) == H(N, R, A, Z - 1) + h(N, R, A, floor(Z))
H(N, R, A, Z) + H(N, N - R, A, A - Z - 1) == 1
H(N, R, A, Z) <= H(N, R, A, Z + B)
H(N, R, A, Z)*H(N, R, A, Z) == H(N, R, A, Z)
H(N, R, A + 1, Z) <= H(N, R, A, Z)
H(N, R, A, A) == 1
h(N, R, A, B) == C(A, B)*C(N - A, R - B)/C(N, R)
Sum(F(t), (t, A, B)) == Sum(F(t + 1), (t, A - 1, B - 1))
Sum(F(t), (t, A, B)) == Sum(F(A + B - t), (t, A, B))
Sum(F(t), (t, A, B)) == Sum(F(t), (t, A, N)) + Sum(F(t), (t, N + 1, B))
Sum(F(t), (t, A, B)) == F(B) + Sum(F(t), (t, A, B - 1))
Sum(F(t + 1) - F(t), (t, A, B)) == F(B + 1) - F(A)
Sum(F(t), (t, 0, 2*N + 1)) == Sum(F(2*t) + F(2*t + 1), (t, 0, N))
Sum(F(t), (t, 0, N)) <= Sum(F(t), (t, 0, N + 1))
Sum(U, (t, A, B)) == (B - A + 1)*U
Sum(Iverson(t == N)*F(t), (t, A, B)) == F(N)
Sum(Iverson(t <= Z)*F(t), (t, 0, N)) == Sum(F(t), (t, 0, Min(N, floor(Z))))
Sum(Sum(F(t)*F(u), (u, A, t)), (t, A, B)) == Sum(Sum(F(t)*F(u), (t, u, B)), (u, A, B))
Sum(F(t), (t, A, B))**2 == Sum(Sum(F(t)*F(u), (u, A, B)), (t, A, B))
Sum(Sum(F(t), (t, 0, t)), (t, 0, N)) == Sum((N - t + 1)*F(t), (t, 0, N))
Sum(C(A, t)*C(B, N - t), (t, 0, N)) == C(A + B, N)
Sum(C(t, R), (t, A, N)) == C(N + 1, R + 1) - C(A, R + 1)
Sum(C(N, t)*x**t, (t, 0, R)) == (1 + x)**N
Sum((-1)**t*C(N, t), (t, 0, R)) == (-1)**R*C(N - 1, R)
C(N, R)*C(A, B) <= C(N + A, R + B)
C(N, R) <= N**R
C(N, R) <= C(N, R + 1)
x**N <= x**(N + 1)
(1 + x)**N >= 1 + N*x
A*B >= N
A*A + B*B >= 2*A*B + R
1/A <= 1/B
factorial(N) >= A**N
h(N, R, A, B) <= H(N, R, A, B)
0 <= H(N, R, A, Z) < 1
Sum(F(t), (t, A, B)) >= F(N)
Sum(F(t)**2, (t, A, B)) > 0
Sum(1/t, (t, A, B)) == Sum(1/t, (t, 1, B)) - Sum(1/t, (t, 1, A - 1))
Product(x + t, (t, A, B)) == Product(x + t - 1, (t, A + 1, B + 1))
Product(F(t), (t, A, B)) >= 0
Product(t, (t, A, B)) == factorial(B)/factorial(A - 1)
Product(N - t, (t, 0, R - 1)) == factorial(R)*C(N, R)
Product(U, (t, 1, N)) == U**N
Product((t + 1)/t, (t, A, B)) == (B + 1)/A
Product(F(t), (t, A, B)) == F(B)*Product(F(t), (t, A, B - 1))
""".strip().splitlines()

THRESHOLDS = ["z", "z + {}", "{}/2 - z", "{}/3", "eps*{}", "ell/L*({} - eps*(L - ell))"]
SPLITS = "1 <= ell <= L - 1"


def affine(rng, names):
    text = rng.choice(["", "", "", "2*", "-"]) + rng.choice(names)
    if rng.random() < 0.3:
        text += rng.choice([" + ", " - "]) + rng.choice(names)
    if rng.random() < 0.15:
        return f"({rng.randint(-2, 4)})"
    return f"({text}{rng.choice(['', '', '', ' + 1', ' - 1', ' + 2', ' - 3'])})"


def threshold(rng, names):
    return "(" + rng.choice(THRESHOLDS).format(affine(rng, names)) + ")"


def relation(rng, names, depth=1):
    sign = rng.choice(["<=", "<", ">=", ">=", ">", "==", "!="])
    kind = rng.randrange(9 if depth else 6)
    if kind < 5:
        return f"{affine(rng, names)} {sign} {affine(rng, names)}"
    if kind == 5:
        other = threshold(rng, names) if rng.random() < 0.6 else expression(rng, names, 1)
        return f"{affine(rng, names)} {sign} {other}"
    first, second = relation(rng, names, depth - 1), relation(rng, names, depth - 1)
    return [f"not {first}", f"({first} or {second})", f"({first} and {second})"][kind - 6]


def expression(rng, names, depth):
    """Claim text in which any kind of node may occur; its numbers stay small."""

    def A():
        return affine(rng, names)

    def E():
        return expression(rng, names, depth - 1)

    def fold(kind):
        index = rng.choice("ijn")  # the last one shadows a free symbol
        body = expression(rng, [*names, index, index], depth - 1 if kind == "Sum" else 0)
        return f"{kind}({body}, ({index}, {rng.choice(['0', '1', A()])}, {A()}))"

    leaves = [
        A,
        A,
        lambda: f"C({A()}, {A()})",
        lambda: f"C({A()}, {A()})",
        lambda: f"factorial({A()})",
        lambda: f"({rng.choice(['-1', '2', '-2', '0', '1/2', 'x', '1 - x', A()])})**{A()}",
        lambda: rng.choice(["x", "(2/3)", "1", "eps"]),
        lambda: (
            f"{rng.choice(['floor', 'ceiling'])}({rng.choice([A() + '/2', threshold(rng, names)])})"
        ),
        lambda: f"{rng.choice(['Min', 'Max'])}({A()}, {A()})",
        lambda: f"Iverson({relation(rng, names, min(depth, 1))})",
        lambda: "C({0}, {1})*H({0}, {1}, {2}, {3})".format(
            A(), A(), A(), threshold(rng, names)
        ).join("()"),
        lambda: f"h({A()}, {A()}, {A()}, {A()})",
        lambda: f"H({A()}, {A()}, {A()}, {threshold(rng, names)})",
    ]
    branches = [
        lambda: f"({E()} {rng.choice('+-**/')} {E()})",
        lambda: f"({E()} {rng.choice('+-**/')} {E()})",
        lambda: f"(-{E()})",
        lambda: f"({E()})**{rng.choice(['2', '2', '(-1)', '0', '3'])}",
        lambda: f"{rng.choice(['Abs', 'floor', 'ceiling'])}({E()})",
        lambda: f"{rng.choice(['Min', 'Max'])}({E()}, {E()})",
        lambda: f"C({A()}/2, {A()})",
        lambda: fold("Sum"),
        lambda: fold("Sum"),
        lambda: fold("Product"),
    ]
    return rng.choice(branches if depth > 0 and rng.random() < 0.7 else leaves)()


def domain(rng, claim):
    """Hypotheses for a claim: mostly lower bounds near 0, where conventions bite."""
    names = check_corpus.free_symbols(claim)
    integers = [name for name in names if name not in (*tree.RATIONAL_SYMBOLS, "L", "ell")]
    given = [f"{name} >= {rng.randint(-1, 2)}" for name in integers if rng.random() < 0.75]
    given += [relation(rng, integers) for _ in range(rng.choice([0, 0, 1, 2])) if integers]
    for name in sorted(tree.RATIONAL_SYMBOLS.intersection(names)):
        if rng.random() < 0.4:
            given.append(rng.choice(["{} > 0", "{} >= 0", "0 < {} < 1", "{} != 0"]).format(name))
    if "L" in check_corpus.free_symbols(claim, *given):
        given.append(rng.choice([SPLITS, SPLITS, SPLITS, "0 <= ell <= L"]))
    return given


def textbook_rule(rng):
    """A familiar rule with random parts, on a random domain that may or may not justify it."""
    names, text = ["n", "m", "r"][: rng.randint(1, 3)], rng.choice(RULES)
    term = parse(expression(rng, [*names, "w", "w", "w"], rng.choice([0, 0, 1])))
    for argument in ("t + 1", "A + B - t", "2*t + 1", "2*t", "B + 1", *"tuABN"):
        value = tree.substitute(term, {"w": parse(argument)})
        text = text.replace(f"F({argument})", f"({value})")
    for letter in "PQ":
        text = re.sub(rf"\b{letter}\b", relation(rng, names), text)
    parts = {letter: affine(rng, names) for letter in "ABNR"}
    parts |= {letter: expression(rng, names, rng.choice([0, 1, 2])) for letter in "UV"}
    parts["Z"] = threshold(rng, names)
    claim = str(tree.substitute(parse(text), {name: parse(part) for name, part in parts.items()}))
    return claim, domain(rng, claim)


def pinned_value(rng):
    """An expression against its value at one point, on a domain of that point or a few more.

    Only `==` can be true, so any mistranslation that changes the value gives a false proof.
    """
    text = expression(rng, ["n", "m"], rng.choice([1, 2, 2, 3]))
    grids = dict.fromkeys(["n", "m"], range(-2, 5)) | {"L": range(2, 5), "ell": range(3)}
    grids |= check_corpus.RATIONAL_GRID
    point = {name: rng.choice(grids[name]) for name in check_corpus.free_symbols(f"{text} == 0")}
    try:
        value = check_corpus.value_at(text, point)
    except check_corpus.Undefined:
        value = 0
    sign = rng.choice(["==", "!=", "<", ">"])
    given = [
        f"{v} <= {name} <= {v} + {rng.choice([0, 0, 1])}"
        if isinstance(v, int)
        else f"{name} == {v}"
        for name, v in point.items()
    ]
    return f"{text} {sign} {value}", given


def damaged_identity(rng, case=None):
    """A claim of the corpus with one misprint, or with one hypothesis changed or dropped."""
    case = case or rng.choice(CORPUS)
    claim, given = case["claim"], list(case["given"])
    if not given or rng.random() < 0.6:
        return str(rng.choice(list(edits(parse(claim)))).tree), given
    hypothesis = parse(given.pop(rng.randrange(len(given))))
    if rng.random() < 0.8:
        given.append(str(rng.choice(list(edits(hypothesis))).tree))
    return claim, given


KINDS = (textbook_rule, pinned_value, textbook_rule, damaged_identity)

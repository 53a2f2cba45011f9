"""The papers' formulas for Q, in claim text, with the family and method that each belongs to."""

from typing import NamedTuple


def S(n):
    return f"ell/L*({n} - eps*(L - ell))"


def G(n, r, z, m="m"):
    return f"C({n}, {r})*H({n}, {r}, {m}, {z})"


def B(n, r, d):
    return G(n, r, S(f"m + {d}" if d else "m"))


class Printed(NamedTuple):
    family: str
    method: str
    formula: str
    given: tuple[str, ...] = ()


N, K = "C(L, ell)", "(L - ell)"
LEFT, LEFT_1, LEFT_2 = (B(f"L - {n}", "ell - 1", "d") for n in ("d - 1", "2*d - 1", "2*d - 2"))
ENDS = "Iverson(t < D) - Iverson(u < D)"
UNEQUAL_ENDS = "Iverson(t < D) - Iverson(u < D2)"
BALL = f"C(m - i, n - i)*C({K} - m + i, a - n)"
REST = ("L - m1 - m2", "ell - s1 - s2")


def ball(extra=""):
    over = f"Iverson(m + a - 2*n >= eps*{K})"
    return (
        f"Sum(h(L, ell, m, i)*Sum(Sum({BALL}{extra}*{over}, (n, 0, a)), (a, 0, r))"
        f"/Sum(Sum({BALL}{extra}, (n, 0, a)), (a, 0, r)), (i, Max(0, m - {K}), Min(r, m, ell)))"
        f" + Sum(h(L, ell, m, i), (i, r + 1, floor({S('m')} + r*{K}/L)))"
    )


def interval_layer(sign):
    return (
        "Sum(Sum(C(m, i)*C(r, j)*C(L - m - r, ell - i - j)"
        f"*Iverson(i + Max(0, rho - r {sign} j) <= {S('m + rho')}),"
        f" (j, 0, Min(r, ell - i))), (i, 0, Min(m, ell)))/{N}"
    )


def nested(term, **limits):
    for index, (lo, hi) in reversed(limits.items()):
        term = f"Sum({term}, ({index}, {lo}, {hi}))"
    return term


def W(runs, d, length="D"):
    """The splits with these runs of control objects on the branches, and d extra errors."""
    stops = "".join(f" - Iverson({run} < {length})" for run in runs)
    return f"{B('L - ' + ' - '.join(runs) + stops, 'ell' + stops, d)}/{N}"


ANY = (0, "D")
FREY_2_AS_PRINTED = f"H(L, ell, m, {S('m')} + floor(r/2))*Iverson(m >= eps*{K})"
FREY_3_AS_PRINTED = interval_layer("-")

TRUE = {
    "Lemma 2.1": Printed("single", "pessimistic", f"H(L, ell, m, {S('m')})"),
    "Theorem 5.1, D >= k": Printed(
        "monotone-chain", "pessimistic", f"Sum({LEFT}, (d, 0, {K}))/{N}", ("D >= L - ell",)
    ),
    "Theorem 5.1, D < k": Printed(
        "monotone-chain",
        "pessimistic",
        f"(Sum({LEFT}, (d, 0, D - 1)) + {B('L - D', 'ell', 'D')})/{N}",
    ),
    "Theorem 6.1": Printed(
        "unimodal-chain",
        "pessimistic",
        f"({B('L - 2', 'ell - 2', 0)} + Sum(2*{LEFT} - {LEFT_2} - {LEFT_1}, (d, 1, {K})))/{N}",
        ("D >= L - ell",),
    ),
    "Theorem 6.1, any D": Printed(
        "unimodal-chain",
        "pessimistic",
        f"(Sum(2*{LEFT} - {LEFT_1} - {LEFT_2}, (d, 0, D - 1))"
        f" + 2*{B('L - D', 'ell', 'D')} - {B('L - 2*D', 'ell', 'D')})/{N}",
    ),
    "Theorem 6.1, unequal branches": Printed(
        "unimodal-chain",
        "pessimistic",
        f"Sum(Sum({B(f'L - t - u - {UNEQUAL_ENDS}', f'ell - {UNEQUAL_ENDS}', 'Max(t, u)')},"
        f" (u, 0, D2)), (t, 0, D))/{N}",
    ),
    "Theorem 7.1": Printed(
        "unit-neighborhood",
        "pessimistic",
        f"({B('L - D', 'ell - D', 0)} + Sum({B('L - d', 'ell - d + 1', 1)}, (d, 1, D)))/{N}",
    ),
    "Theorem 7.1, closed": Printed(
        "unit-neighborhood",
        "pessimistic",
        f"({B('L', 'ell', 1)} - {B('L - D', 'ell - D', 1)} + {B('L - D', 'ell - D', 0)})/{N}",
    ),
    "Theorem 8.1": Printed(
        "pair",
        "pessimistic",
        "Sum(Sum(Sum(C(m0, s0)*C(m1, s1)*C(m2, s2)*C(L - m0 - m1 - m2, ell - s0 - s1 - s2)"
        f"*(Iverson(s1 < s2)*Iverson(s0 + s1 <= {S('m0 + m1')})"
        f" + Iverson(s1 >= s2)*Iverson(s0 + s2 <= {S('m0 + m2')})),"
        f" (s2, 0, m2)), (s1, 0, m1)), (s0, 0, m0))/{N}",
        ("m1 <= m2",),
    ),
    "Theorem 8.1, with H": Printed(
        "pair",
        "pessimistic",
        f"Sum(Sum(C(m1, s1)*C(m2, s2)*(Iverson(s1 < s2)*{G(*REST, S('m0 + m1') + ' - s1', 'm0')}"
        f" + Iverson(s1 >= s2)*{G(*REST, S('m0 + m2') + ' - s2', 'm0')}),"
        f" (s2, 0, m2)), (s1, 0, m1))/{N}",
        ("m1 <= m2",),
    ),
    "Frey (2), corrected": Printed(
        "ball-layer", "pessimistic", FREY_2_AS_PRINTED + "*Iverson(m <= L - eps*ell)"
    ),
    "Frey (3), corrected": Printed("interval-layer", "pessimistic", interval_layer("+")),
    "layer": Printed("layer", "pessimistic", f"Iverson(eps*{K} <= m <= L - eps*ell)"),
    "cube": Printed("cube", "randomized", f"Sum(C({K}, i), (i, ceiling(eps*{K}), {K}))/2**{K}"),
    "randomized chain": Printed(
        "monotone-chain",
        "randomized",
        f"Sum(Sum({B('L - t - Iverson(t < D)', 'ell - Iverson(t < D)', 'd')}/(1 + t),"
        f" (t, d, D)), (d, 0, D))/{N}",
    ),
    "randomized unimodal chain": Printed(
        "unimodal-chain",
        "randomized",
        f"Sum(Sum(Sum((1 + Iverson(d > 0))*{B(f'L - t - u - {ENDS}', f'ell - {ENDS}', 'd')}"
        f"/(1 + t + u), (u, 0, D)), (t, d, D)), (d, 0, D))/{N}",
    ),
    "randomized unit neighborhood": Printed(
        "unit-neighborhood",
        "randomized",
        f"Sum(Sum(D**d*C(D - d, s - d)*{B('L - D', 'ell + s - D', 'd')}/(1 + s),"
        f" (s, d, D)), (d, 0, 1))/{N}",
    ),
    "ball": Printed("ball", "randomized", ball()),
    "lowest layers of the ball": Printed(
        "ball",
        "randomized",
        ball("*Iverson(a + r + 1 <= 2*n + t)"),
        ("r <= m", "r <= L - m", "t >= 1"),
    ),
    "bundle of three chains": Printed(
        "chain-bundle",
        "randomized",
        nested(
            f"(1 + 2*Iverson(p > 0))*{W('tuv', 'p')}/(1 + t + u + v)",
            p=ANY,
            t=("p", "D"),
            u=ANY,
            v=ANY,
        ),
    ),
    "monotone net in the plane": Printed(
        "monotone-net",
        "randomized",
        nested(f"{W('tu', 'a + b')}/((t + 1)*(u + 1))", a=ANY, b=ANY, t=("a", "D"), u=("b", "D")),
    ),
    "pessimistic net in the plane": Printed(
        "monotone-net", "pessimistic", nested(W("tu", "t + u"), t=ANY, u=ANY)
    ),
    "unimodal net in the plane": Printed(
        "unimodal-net",
        "randomized",
        nested(
            f"2**(Iverson(a > 0) + Iverson(b > 0))*{W('tuvw', 'a + b')}/((t + v + 1)*(u + w + 1))",
            a=ANY,
            b=ANY,
            t=("a", "D"),
            u=("b", "D"),
            v=ANY,
            w=ANY,
        ),
    ),
    "sparse net in the plane": Printed(
        "monotone-net",
        "randomized",
        nested(
            f"{W('tu', 'rho*(a + b)', 'rho*D')}/((floor(t/rho) + 1)*(floor(u/rho) + 1))",
            a=ANY,
            b=ANY,
            t=("rho*a", "rho*D"),
            u=("rho*b", "rho*D"),
        ),
    ),
    "truncated net": Printed(
        "monotone-net",
        "pessimistic",
        f"(Sum(C(t + dim - 1, dim - 1)*{B('L - t - dim', 'ell - dim', 't')}, (t, 0, D - 1))"
        f" + C(D + dim - 1, dim - 1)*{B('L - D', 'ell', 'D')})/{N}",
        ("D >= L - ell",),
    ),
}

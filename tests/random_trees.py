"""Seeded random formulas in every construct of claim text, and a test that two agree."""

from exactbounds.claims.evaluation import compiled
from exactbounds.claims.text import parse
from exactbounds.errors import UndefinedError
from exactbounds.exact.rationals import rational

NAMES = ("L", "ell", "m", "d", "h", "s", "m_1", "n_prime")
SHAPES = (
    *("{} + {}", "{} - {}", "{} - {} + {}", "-{}", "{}*{}", "{}*{}*{}", "{}/{}", "{}**2"),
    *("2**Min({}, 3)", "C({}, {})", "H({}, ell, m, {})", "h(L, {}, m, {})", "floor({}/2)"),
    *("ceiling(eps*{})", "Abs({})", "Max({}, {})", "factorial(Min({}, 4))", "L - ell + {}"),
    *("Sum({}, (d, 0, Min({}, 3)))", "Product({}, (i, m, 2))", "{}*(ell - L)", "2*L - {} - 2*ell"),
    *("Iverson({} <= {} < L)", "Iverson(not {} == m or d > {} and h != 1)"),
    *("H(L, ell, m, ell/L*(m + {} - eps*(L - ell)))", "floor(ell*({} - eps*(L - ell) + m)/L)"),
)


def random_text(rng, depth):
    if depth == 0:
        return rng.choice([*NAMES, "0", "1", "2", "12"])
    shape = rng.choice(SHAPES)
    parts = (random_text(rng, rng.randrange(depth)) for _ in range(shape.count("{}")))
    return shape.format(*(f"({part})" for part in parts))


def random_tree(rng, depth=4):
    return parse(random_text(rng, depth))


def values_of(node, rng, tries=6):
    """Some (point, value) at which the tree has a value."""
    for _ in range(tries):
        point = {name: rng.randint(-1, 6) for name in NAMES}
        point |= {"eps": rational(rng.randint(-2, 8)) / 7, "k": point["L"] - point["ell"]}
        try:
            yield point, compiled(node)(point)
        except UndefinedError:
            continue

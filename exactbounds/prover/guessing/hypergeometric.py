"""The shape of an expression whose ratio in each integer symbol is a rational function."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

from exactbounds.claims import tree
from exactbounds.prover.guessing.relations import Samples, find_relation
from exactbounds.prover.guessing.shapes import Factor, Shape
from exactbounds.prover.rewriting.polynomials import ZERO, Polynomial, constant, symbol

_BEAM = 20
_MOST_BINOMIALS = 6
_MOST_GROUPINGS = 4

_Factorials = Counter[Polynomial]
"""The exponent of the factorial of each linear form."""


def hypergeometric_shapes(samples: Samples) -> list[Shape]:
    """The ways to write that shape with few binomials; none if some ratio is not rational."""
    factorials: dict[Polynomial, int] = {}
    exponents: dict[Polynomial, Polynomial] = defaultdict(lambda: ZERO)
    for name in samples.integers:
        raised = tree.substitute(samples.expression, {name: tree.Symbol(name) + 1})
        if (relation := find_relation(samples, raised, [samples.expression])) is None:
            return []
        ratio = _Ratio(samples, name, relation.coefficients[0], relation.leading)
        factorials |= ratio.factorials
        for base, count in ratio.bases().items():
            exponents[base] += symbol(name) * count
    powers = []
    for base, exponent in exponents.items():
        side = 1 if any(c > 0 for _, c in exponent.terms) else -1
        powers.append(Factor("power", (base, exponent * side), side))
    return [(*powers, *shape) for shape in _groupings(Counter(factorials), samples)]


class _Ratio:
    """top/bottom as the ratio in `name` of factorials and powers, up to a rational factor.

    The factorial of k*w, for a form w, puts the factors w + j/k into the ratio, one for each j
    modulo k. So the factors of each direction w, counted by their offsets, give the factorials.
    """

    def __init__(self, samples: Samples, name: str, top: Polynomial, bottom: Polynomial) -> None:
        self.factorials: dict[Polynomial, int] = {}
        self._number, self._bases = Fraction(1), Counter[Polynomial]()
        offsets: dict[Polynomial, Counter[Fraction]] = defaultdict(Counter)
        for part, side in ((top, 1), (bottom, -1)):
            number, factors = part.factored()
            self._number *= number**side
            for factor in factors:
                if set(factor.variables).isdisjoint(samples.integers):
                    self._bases[factor] += side
                elif all(factor.slope(v) and v in samples.integers for v in factor.variables):
                    linear = factor - factor.constant
                    scale = linear.content * (samples.sign(linear.tree) or 1)
                    offsets[linear / scale][factor.constant / scale % 1] += side
                    self._number *= scale**side
        for direction, counts in offsets.items():
            self._add_factorials(direction, int(direction.slope(name) or 0), counts)

    def _add_factorials(self, direction: Polynomial, slope: int, counts: Counter[Fraction]) -> None:
        for k in range(max(offset.denominator for offset in counts), 0, -1):
            if slope and (count := counts[Fraction(1, k) % 1]):
                counts.subtract({Fraction(j, k): count for j in range(k)})
                self.factorials[direction * k] = count // slope
                self._number /= Fraction(k) ** (k * count)

    def bases(self) -> dict[Polynomial, int]:
        """The bases of the powers, each with the slope of its exponent."""
        number, bases = self._number, {}
        for base, count in self._bases.items():
            flips = base.constant < 0  # 1 - x reads better than x - 1
            number *= -1 if flips and count % 2 else 1
            bases[-base if flips else base] = count
        bases |= {constant(number.numerator): 1, constant(number.denominator): -1}
        return {base: count for base, count in bases.items() if count and base != constant(1)}


def _groupings(factorials: _Factorials, samples: Samples) -> list[Shape]:
    """The factorials gathered into binomials, in the few shortest ways."""

    def finished(binomials: Shape, rest: _Factorials) -> Shape:
        sides = [(form, 1 if n > 0 else -1) for form, n in rest.items() for _ in range(abs(n))]
        return (*binomials, *(Factor("factorial", (form,), side) for form, side in sides))

    def length(shape: Shape) -> tuple[int, int]:
        return len(shape), sum(len(str(f.arguments)) + 3 * (f.side < 0) for f in shape)

    level: dict[Shape, _Factorials] = {(): factorials}
    found = [finished((), factorials)]
    for _ in range(_MOST_BINOMIALS):
        longer = {
            tuple(sorted((*binomials, binomial))): left
            for binomials, rest in level.items()
            for binomial, left in _binomials_in(rest, samples)
        }
        level = dict(sorted(longer.items(), key=lambda item: length(finished(*item)))[:_BEAM])
        found += [finished(*item) for item in level.items()]
    return sorted(found, key=length)[:_MOST_GROUPINGS]


def _binomials_in(rest: _Factorials, samples: Samples) -> Iterator[tuple[Factor, _Factorials]]:
    """Each binomial that uses up at least two of the factorials, and what it leaves."""
    forms = [form for form, n in rest.items() if n]
    for a, b in [*permutations(forms, 2), *((form, form) for form in forms if abs(rest[form]) > 1)]:
        side = -1 if rest[b] > 0 else 1
        top = a if rest[a] * rest[b] < 0 else a + b
        if samples.sign((top - b).tree) > 0:
            binomial = Factor("C", (top, min(b, top - b, key=lambda f: (len(str(f)), f))), side)
            left = rest.copy()
            for form, exponent in binomial.factorials():
                left[form] -= exponent
            yield binomial, left

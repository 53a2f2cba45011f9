"""Stars and their products: one algorithm, chains, bundles and nets.

The training minimisers are the members reached through control objects only, so the chosen one
has no training error beyond the s fixed ones. It overfits when it has enough extra errors, and
that is in doubt only for a band of s.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from gmpy2 import mpq

from exactbounds.exact.tails import mass
from exactbounds.laws.counted.event_law import EventLaw
from exactbounds.laws.counted.events import Events, Outcome
from exactbounds.laws.counted.forms import Key, Star, Stars
from exactbounds.laws.counted.profiles import PessimisticStar, Profile, in_Y
from exactbounds.laws.law import Algorithm


class StarLaw(EventLaw[Stars]):
    """The law of `Stars`."""

    def stars(self) -> list[Star]:
        """The stars, less the levels that cannot be chosen."""
        return self.form.within(0 if self.method == "optimistic" else self.splits.k)

    def axis(self, star: Star) -> Profile:
        """The profile of one star."""
        if self.method != "randomized":
            return PessimisticStar(star)
        from exactbounds.laws.counted.random_star import RandomStar

        return RandomStar(star)

    @cached_property
    def profile(self) -> Profile:
        """The profile of the whole family."""
        stars = [star for star in self.stars() if any(star.lengths)]
        if len(stars) > 1:
            from exactbounds.laws.counted.nets import Net

            return Net({self.axis(star): n for star, n in Counter(stars).items()}, self.form.cap)
        return self.axis(stars[0]) if stars else PessimisticStar(Star((), 1))

    def error_counts(self) -> Sequence[int]:
        step = self.profile.step
        return range(self.m, self.m + self.profile.top * step + 1, step)

    def band(self, eps: mpq, top: int, step: int) -> tuple[range, list[int]]:
        """The s that overfit only from some level on, if that can be reached; and those levels.

        Every s below the band overfits, also when the band is empty.
        """
        splits, m = self.splits, self.m
        first = splits.threshold(m, eps) + 1
        # Since control/k <= 1, nothing overfits with s/ell > 1 - eps.
        last = min(splits.threshold(m + top * step, eps), int((1 - eps) * self.ell // 1))
        values = self.fixed.values(first, last)
        # The level is ceiling((eps k + s L/ell - m) / step), over one denominator.
        a, b = int(eps.numerator), int(eps.denominator)
        start, slope, unit = (m * b - a * splits.k) * self.ell, self.L * b, self.ell * b * step
        return values, [-((start - s * slope) // unit) for s in values]

    def tail(self, eps: mpq) -> mpq:
        if not (self.form.stars and (profile := self.profile).top):
            return self.fixed.up_to(self.splits.threshold(self.m, eps))
        values, levels = self.band(eps, profile.top, profile.step)
        if not values:
            return self.fixed.up_to(values.start - 1)
        profile.prepare(levels)
        return profile.band_sum(self.fixed, values, levels)

    def list_events(self) -> Events:
        profile = self.profile
        rows = profile.exact(self.splits.k // profile.step)
        polynomials = {Outcome((), 0, d * profile.step): in_Y(row) for d, row in enumerate(rows)}
        return Events(polynomials, profile.denominator)

    def mean(self) -> mpq:
        if self.form.cap is not None:
            return self._mean_with(self.profile)
        stars = Counter(self.stars()).items()
        return sum((copies * self._mean_of_star(star) for star, copies in stars), mpq(0))

    def _mean_of_star(self, star: Star) -> mpq:
        if star.step > 1 or len(star.lengths) > 1:
            return self._mean_with(self.axis(star))
        # One chain: the sum of Y**d over 1 <= d <= D telescopes. A random level is half of it.
        (D,), k = star.lengths, self.splits.k
        beyond = (k - D) * mass(self.L, self.ell, D, 0) if k > D else 0
        return (k - beyond) / mpq((self.ell + 1) * k * (2 if self.method == "randomized" else 1))

    def _mean_with(self, profile: Profile) -> mpq:
        polynomials = {Outcome((), 0, profile.step): in_Y(profile.mean())}
        return self.mean_of(Events(polynomials, profile.denominator))

    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        from exactbounds.laws.counted.star_members import by_key, independent_picks, member_classes

        classes = member_classes(self.form, self.stars(), self.method)
        return by_key(classes, self.shares_of(independent_picks(list(classes), self.method), eps))

    def shares(self, eps: mpq | None) -> Mapping[Algorithm, mpq]:
        branching = any(len(star.lengths) > 1 for star in self.form.stars)
        if self.method == "pessimistic" and self.form.cap and branching:  # ties cross the stars
            from exactbounds.laws.counted.general import whole_law

            return whole_law(self.setting, self.splits).shares(eps)
        return super().shares(eps)

"""Any closed family. Its independent parts are solved apart and multiplied."""

from collections.abc import Iterable, Mapping, Sequence
from typing import cast

from gmpy2 import mpq

from exactbounds.exact.splits import Splits
from exactbounds.laws.counted.choosing import Choice
from exactbounds.laws.counted.draws import Draw, DrawnLaw, Label, drawn_events
from exactbounds.laws.counted.event_law import EventLaw
from exactbounds.laws.counted.events import Events
from exactbounds.laws.counted.family_law import Setting
from exactbounds.laws.counted.forms import Key, Parts


class GeneralLaw(EventLaw[Parts]):
    """The law of independent parts under any closed conditions."""

    def list_events(self) -> Events:
        return self._product(keyed=False)

    def own_shares(self, eps: mpq | None) -> Mapping[Key, mpq]:
        return self.shares_of(self._product(keyed=True), eps)

    def mean(self) -> mpq:
        return sum(map(self.mean_of, self._factors(keyed=False)), mpq(0))

    def _factors(self, keyed: bool) -> list[Events]:
        choices = (Choice(part, self.splits, self.method, keyed) for part in self.form.parts)
        return [drawn_events(choice.draws(), choice.labels) for choice in choices]

    def _product(self, keyed: bool) -> Events:
        factors = self._factors(keyed)
        if len(factors) == 1:
            return factors[0]
        from exactbounds.laws.counted.products import independent_events

        return independent_events(factors)


class RandomPartLaw(DrawnLaw[Parts], GeneralLaw):
    """The randomized law of one part."""

    def list_draws(self) -> tuple[Iterable[Draw], Sequence[Label]]:
        choice = Choice(self.form.parts[0], self.splits, self.method, keyed=False)
        return choice.draws(), choice.labels


def general_law(setting: Setting, splits: Splits) -> GeneralLaw:
    """The law of `Parts`."""
    if setting.method == "randomized" and len(cast(Parts, setting.shape.form).parts) == 1:
        return RandomPartLaw(setting, splits)
    return GeneralLaw(setting, splits)


def whole_law(setting: Setting, splits: Splits) -> GeneralLaw:
    """The general route for a shape of any form."""
    members = setting.shape.members
    order = tuple(range(len(members.indexed)))
    shape = setting.shape._replace(form=Parts((members,)), order=order)
    return general_law(setting._replace(shape=shape), splits)

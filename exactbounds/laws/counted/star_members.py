"""The event that one given member of some stars is chosen.

Members that make equal choices on equal stars form a class, whose event is found once.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import islice
from math import prod
from typing import NamedTuple, TypeAlias

from gmpy2 import mpq

from exactbounds.laws.counted.effort import MAX_ENTRIES, require_room, require_time
from exactbounds.laws.counted.events import (
    Events,
    Outcome,
    Polynomial,
    each_broken,
    product,
    run_event,
)
from exactbounds.laws.counted.forms import Key, Star, Stars
from exactbounds.laws.counted.profiles import in_Y


class Pick(NamedTuple):
    """A member of a star, at `level` of a chain of this `length`.

    For the pessimistic method, `earlier` chains must stop short of the level and `later` ones
    must not pass it.
    """

    level: int
    length: int
    star: Star
    earlier: int = 0
    later: int = 0


Picks: TypeAlias = tuple[Pick, ...]


def member_classes(form: Stars, stars: Sequence[Star], method: str) -> dict[Picks, list[Key]]:
    """The keys of the form, by their picks from the `stars`, which may be cut shorter."""
    if form.cap is None:
        count = prod(1 + sum(star.lengths) for star in form.stars)
        require_room("the selection", count, 16 * sum(len(star.lengths) for star in stars))
    members: list[tuple[Key, Picks, int]] = [((), (), 0)]
    for whole, star in zip(form.stars, stars, strict=True):
        options = _options(whole, star, method)
        longer = (
            (key + own, (*picks, pick), level + pick.level)
            for key, picks, level in members
            for own, pick in options
            if form.cap is None or level + pick.level <= form.cap
        )
        members = list(islice(longer, MAX_ENTRIES + 1))
        require_room("the selection", len(members), 128 * len(members[0][0]))
    classes: dict[Picks, list[Key]] = defaultdict(list)
    for key, picks, level in members:
        at_cap = level == form.cap and method == "pessimistic"
        classes[tuple(sorted(_filling_the_cap(picks) if at_cap else picks))].append(key)
    return classes


def by_key(classes: Mapping[Picks, list[Key]], shares: Mapping[Key, mpq]) -> dict[Key, mpq]:
    """Give each member the share of its class."""
    return {key: shares[number,] for number, keys in enumerate(classes.values()) for key in keys}


def _options(whole: Star, star: Star, method: str) -> list[tuple[Key, Pick]]:
    zeros, lengths = (0,) * len(star.lengths), star.lengths
    options = [(zeros, Pick(0, max(lengths), star))]
    for i, length in enumerate(lengths):
        for level in range(1, whole.lengths[i] + 1):
            pick = Pick(level, length, star)
            if method == "pessimistic":
                earlier = sum(other >= level for other in lengths[:i])
                pick = Pick(level, length, star, earlier, sum(n > level for n in lengths[i + 1 :]))
            options.append(((*zeros[:i], level, *zeros[i + 1 :]), pick))
    return options


def _filling_the_cap(picks: Picks) -> Iterable[Pick]:
    """Ties go to earlier chains, so each gives its whole run until the cap is reached.

    The last that gives any only has to reach its level. Every star must be one chain.
    """
    last = max((i for i, pick in enumerate(picks) if pick.level), default=None)
    if last is None:
        return ()
    return *picks[:last], picks[last]._replace(length=min(picks[last].level, picks[last].length))


def independent_picks(classes: Sequence[Picks], method: str) -> Events:
    """The events when each star chooses on its own. A class's key is its position."""
    event: Callable[[Pick], Polynomial] = cache(_longest_run)
    denominator = 1
    if method == "randomized":
        from exactbounds.laws.counted.random_star import RandomStar

        axis = cache(RandomStar)
        event = cache(lambda pick: in_Y(axis(pick.star).chosen(pick.length, pick.level)))
        denominator = prod(axis(pick.star).denominator for pick in classes[0])
        for star in {pick.star for pick in classes[0]}:
            axis(star).prepare(range(sum(set(star.lengths))))
    else:
        chains = max((len(pick.star.lengths) for pick in classes[0]), default=0)
        require_room("the selection", len(classes) * chains * chains // 6)
    sizes = [[len(event(pick)) for pick in picks] for picks in classes]
    require_room("the selection", sum(map(sum, sizes)))
    require_time("the selection", sum(sum(each[1:]) * sum(each) for each in sizes) // 4)
    polynomials = {
        outcome_of(number, picks): product(map(event, picks))
        for number, picks in enumerate(classes)
    }
    return Events(polynomials, denominator)


def outcome_of(number: int, picks: Picks) -> Outcome:
    """The outcome of the class with this position."""
    return Outcome((number,), 0, sum(pick.level * pick.star.step for pick in picks))


def _longest_run(pick: Pick) -> Polynomial:
    level, length, (lengths, step), earlier, later = pick
    if level > length:
        return {}
    if not level:
        return each_broken(sum(map(bool, lengths)), step)
    rivals = each_broken(earlier, level * step), each_broken(later, (level + 1) * step)
    return product([run_event(level, length, step), *rivals])

"""The shapes of description that have a fast route. `shapes` recognises them."""

from typing import NamedTuple, TypeAlias, TypeVar

from exactbounds.families.members import Members

Key: TypeAlias = tuple[int, ...]


class Star(NamedTuple):
    """Chains of one step, of which at most one has a nonzero index. The index is the *level*."""

    lengths: tuple[int, ...]
    step: int


class Stars(NamedTuple):
    """Independent stars. With a `cap` they have one step, and their levels sum to at most that."""

    stars: tuple[Star, ...]
    cap: int | None

    def within(self, objects: int) -> list[Star]:
        """The stars, with each chain cut to at most this many objects."""
        return [
            Star(tuple([min(length, objects // step) for length in lengths]), step)
            for lengths, step in self.stars
        ]


class Interval(NamedTuple):
    """One free block, with low <= index <= high."""

    size: int
    low: int
    high: int


class Pair(NamedTuple):
    """Two algorithms with no error in common: the keys, and the errors, of the first and second."""

    keys: tuple[Key, Key]
    errors: tuple[int, int]


class Ball(NamedTuple):
    """Two free blocks that fill the sample, with centre - t + u <= radius and t + u <= most.

    The centre errs on the first block, or on the second if the ball is `flipped`.
    """

    centre: int
    radius: int
    most: int
    flipped: bool


class Layer(NamedTuple):
    """Two free blocks that fill the sample, with t + u = errors and low <= t <= high."""

    first: int
    errors: int
    low: int
    high: int


class Parts(NamedTuple):
    """Independent groups of blocks, each under any closed condition."""

    parts: tuple[Members, ...]


Form: TypeAlias = Stars | Interval | Pair | Ball | Layer | Parts
F = TypeVar("F", bound=Form)


class Shape(NamedTuple):
    """A family as a form, which is None if the condition is not closed.

    Blocks on which all algorithms agree are no part of the form or of `members`. They add `errors`,
    and their indices stand in the `template` of a key. The form's own key, picked in `order`,
    fills the gaps.
    """

    form: Form | None
    members: Members
    errors: int
    template: tuple[int | None, ...]
    order: Key

    def key(self, own: Key) -> Key:
        """The family's key for one of the form's."""
        indices = map(own.__getitem__, self.order)
        return tuple([next(indices) if index is None else index for index in self.template])

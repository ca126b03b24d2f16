"""A seat's own room for notes or plugin data, which is apart from everyone else's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic

from awen_core.campaign.entities import of_seat
from awen_core.campaign.table import E, Table
from awen_core.campaign.viewers import Role, Viewer
from awen_core.refusals import TooLarge


@dataclass(frozen=True)
class Allowance(Generic[E]):
    """What is hidden from a seat does not count, or the count would tell it from what is gone.

    It has as much room again, and past that the oldest of it is dropped.
    """

    things: str
    """What they are called in a refusal."""
    most: int
    characters: int
    length: Callable[[E], int]

    def put(self, table: Table, entity: E) -> E:
        """As `table.put`. A change that makes a thing no longer is always taken."""
        kind, seat = type(entity), entity.charged_to()
        before, after = table.find(kind, entity.id), table.put(entity)
        if seat is None or (before and self.length(after) <= self.length(before)):
            return after
        count, characters = table.state.measure(kind, of_seat(seat))
        if count < self.most and characters + self.length(after) <= self.characters:
            return after
        held, theirs = table.indexed(kind, [of_seat(seat)]), Viewer(Role.PLAYER, seat)
        table.expect(key for each in held for key in each.seen_through(table))
        in_sight = {each.id: each for each in held if each.seen_by(table.seen_as(theirs))}
        if self._excess([*in_sight.values()]):
            raise TooLarge(
                f"A seat has room for {self.most:,} {self.things}, with {self.characters:,} "
                "characters in all. Delete or shorten some first."
            )
        for each in self._excess([each for each in held if each.id not in in_sight]):
            table.remove(each)
        return after

    def _excess(self, held: Sequence[E]) -> Sequence[E]:
        """The oldest, without which the rest would fit."""
        characters = 0
        for count, each in enumerate(reversed(held)):
            characters += self.length(each)
            if count == self.most or characters > self.characters:
                return held[: len(held) - count]
        return ()

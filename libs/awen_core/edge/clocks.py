"""Clocks, which fill a tick at a time. Their sizes are the table's (ruling 2)."""

from typing import Self

from awen_core.campaign.entities import Concealable, Entity, Identified, Removed
from awen_core.campaign.table import Table
from awen_core.campaign.updates import Update
from awen_core.campaign.visibility import Public
from awen_core.edge.character import EdgeCharacter, require_played
from awen_core.edge.commands import EdgeCommand, EdgeMove
from awen_core.edge.throws import Amount, Modifier, Positive
from awen_core.refusals import AgainstTheRules, InvalidInput
from awen_core.values import Id, Name, Text, Value


class ClockFields(Value):
    name: Public[Name]
    """What it counts towards."""
    size: Public[Positive]
    """The ticks that fill it."""
    ticks: Public[Amount] = 0
    """The ticks on it."""
    description: Public[Text] = ""
    """What happens when it fills."""
    character: Public[Id | None] = None
    """Whose project it is, if it is one."""


class EdgeClockView(Concealable, ClockFields, Identified):
    """Progress towards something, good or bad."""

    full: bool
    """Whether it has filled."""


class EdgeClock(Concealable, ClockFields, Entity):
    kind = "edge clock"
    limit = 2000

    def seen_by(self, table: Table) -> bool:
        """The project of someone unseen is unseen too."""
        owned_in_sight = not self.character or bool(table.seen(EdgeCharacter, self.character))
        return table.viewer.is_guide or (owned_in_sight and not self.hidden)

    def view(self, table: Table) -> EdgeClockView:
        return self.show(EdgeClockView, table.viewer, full=self.ticks == self.size)

    def ticked(self, ticks: int) -> Self:
        """Ticks past either end are lost. A clock that cannot move at all refuses them."""
        reached = max(0, min(self.size, self.ticks + ticks))
        if ticks and reached == self.ticks:
            raise AgainstTheRules(f"{self.name} is already {'full' if reached else 'empty'}.")
        return self.but(ticks=reached)


def _kept(table: Table, clock: EdgeClock) -> EdgeClock:
    if clock.ticks > clock.size:
        raise InvalidInput(f"A clock of size {clock.size} cannot hold {clock.ticks} ticks.")
    return table.put(clock)


class EdgeCreateClock(Concealable, ClockFields, EdgeMove):
    """Start a clock. A player can start an empty one, as their own character's project."""

    def apply(self, table: Table) -> EdgeClock:
        if self.hidden or self.guide_notes or self.ticks or not self.character:
            table.require_guide("start any clock but an empty, open project of your character's")
        if self.character is not None:
            require_played(table, self.character)
        return _kept(table, EdgeClock.of(self, id=table.new_id()))


class EdgeUpdateClock(
    Update, EdgeCommand, of=EdgeClock, fields="name size ticks description hidden guide_notes"
):
    """Change, hide or reveal a clock. What is left out stays as it is."""

    id: Id
    """The clock."""

    def apply(self, table: Table) -> EdgeClock:
        return _kept(table, table.get(EdgeClock, self.id).but(**self.edits()))


class EdgeTickClock(EdgeCommand):
    """Move a clock on, or back."""

    id: Id
    """The clock."""
    ticks: Modifier = 1
    """How far. A negative number winds it back."""

    def apply(self, table: Table) -> EdgeClock:
        return table.put(table.get(EdgeClock, self.id).ticked(self.ticks))


class EdgeDeleteClock(EdgeCommand):
    """Delete a clock."""

    id: Id
    """The clock."""

    def apply(self, table: Table) -> Removed:
        return table.remove(table.get(EdgeClock, self.id))

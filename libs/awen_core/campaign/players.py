"""Players' seats. Characters belong to a seat, so they outlast any one token."""

from awen_core.campaign.commands import AnyGameCommand, Undoing
from awen_core.campaign.entities import Entity, Identified, Removed
from awen_core.campaign.table import Table
from awen_core.campaign.visibility import Public
from awen_core.refusals import Forbidden
from awen_core.values import Id, Name, Value


class PlayerFields(Value):
    name: Public[Name]
    """What the table calls them."""


class PlayerView(PlayerFields, Identified):
    """A seat at the table, which tokens and characters are attached to."""


class Player(PlayerFields, Entity):
    kind = "player"
    limit = 200
    keeps_views = True

    def view(self, table: Table) -> PlayerView:
        return self.show(PlayerView, table.viewer)


def seat_for(table: Table, player: Id | None) -> Id | None:
    """Whose a new thing is: the player who makes it, or the seat that the Guide names."""
    seat = player or table.viewer.player
    if not table.viewer.speaks_for(seat):
        raise Forbidden("Only the Guide can make something for another player.")
    return table.get(Player, seat).id if seat else None


class AddPlayer(PlayerFields, AnyGameCommand):
    """Give someone a seat at the table."""

    undoing = Undoing.IS_PASSED_OVER

    def apply(self, table: Table) -> Player:
        return table.put(Player.of(self, id=table.new_id()))


class RemovePlayer(AnyGameCommand):
    """Take a seat away. Its tokens stop working, and what it owns passes to the Guide."""

    undoing = Undoing.IS_PASSED_OVER

    id: Id
    """The player."""

    def apply(self, table: Table) -> Removed:
        return table.remove(table.get(Player, self.id))

"""Who a token belongs to, and what the table needs from them."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from awen_api.context import RequestContext
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Table
from awen_core.campaign.viewers import Role
from awen_core.campaign.waiting import WaitingItem, falls_to
from awen_core.games import game_of
from awen_core.values import Id, Identifier, Value

MAX_WAITING = 200


class Me(Value):
    """Who a token belongs to."""

    id: Id
    """The token's id."""
    name: str
    """The token's name."""
    campaign: Id | None
    """The campaign it reaches. None for the admin key and for batch tokens."""
    role: Role | None
    """Its place at that table."""
    player: Id | None
    """For a player: their seat."""
    read_only: bool
    """Whether it is barred from changing anything."""
    acting_for: str | None
    """For a bot that has named a seat: the seat's name. `role` and `player` are then the seat's."""


def identify(context: RequestContext) -> Me:
    caller, viewer = context.caller, context.caller.viewer
    return Me(
        id=Identifier(caller.token_id),
        name=caller.name,
        campaign=caller.campaign,
        role=viewer.role if viewer else None,
        player=viewer.player if viewer else None,
        read_only=caller.read_only,
        acting_for=caller.acting_for,
    )


def own_character_ids(context: RequestContext) -> list[Id]:
    """Those of a player's seat. The Guide has those of no seat, and anyone else none.

    The Guide may have thousands, so this reads no whole sheet for them.
    """
    if not (table := _seat(context)):
        return []
    game, viewer = game_of(table), table.viewer
    every: list[Any] = table.outlines(game.outline) if game.outline else table.all(game.character)
    own = (each for each in every if falls_to(viewer, each.player))
    return [each.id for each in own if viewer.is_guide or each.seen_by(table)]


def own_characters(context: RequestContext) -> list[Entity]:
    if not (table := _seat(context)):
        return []
    return table.several(game_of(table).character, own_character_ids(context))


def waiting_for(context: RequestContext) -> list[WaitingItem]:
    if context.caller.read_only or not (table := _seat(context)):
        return []
    items = list(islice(game_of(table).waiting(table), MAX_WAITING))
    latest = list(islice(_left_by_rolls(context, table), MAX_WAITING - len(items)))
    return items + latest[::-1]


def _left_by_rolls(context: RequestContext, table: Table) -> Iterator[WaitingItem]:
    """Newest first, so that what a table never records cannot crowd out the roll just made."""
    for kind, waiting_on in game_of(table).waiting_on.items():
        for roll in context.campaign.skim(kind):
            if roll.seen_by(table):
                yield from reversed(list(waiting_on(table, roll)))


def _seat(context: RequestContext) -> Table | None:
    """The table, for a caller who plays at one."""
    viewer = context.caller.viewer
    return context.table if viewer and viewer.role is not Role.SPECTATOR else None

"""A character of any game."""

from functools import reduce
from operator import or_
from typing import Any

from awen_api.context import view_type
from awen_core.campaign.table import Table
from awen_core.games import GAMES
from awen_core.games.registration import Registration
from awen_core.refusals import NotFound

AnySheet: Any = reduce(or_, (view_type(game.character) for game in GAMES))


def find_character(table: Table, id: str) -> tuple[Registration, Any]:
    """A character and their game. In the usual case this is one query fewer than `game_of`."""
    for game in GAMES:
        if character := table.seen(game.character, id):
            return game, character
    raise NotFound(f'This campaign has no character with the id "{id}".')

"""The one place where an id may mean a character of Awen or of Edge."""

from awen_core.campaign.table import Table
from awen_core.characters.character import Character
from awen_core.edge.character import EdgeCharacter


def either_character(table: Table, id: str) -> Character | EdgeCharacter:
    """A character of whichever game. One that is missing is refused as in Awen."""
    return table.seen(Character, id) or table.seen(EdgeCharacter, id) or table.get(Character, id)

"""Marking an opponent as one that plays itself."""

from awen_core.campaign.table import Table
from awen_core.characters.character import Character
from awen_core.characters.injury_families import at_stake
from awen_core.names import pick
from awen_core.refusals import InvalidInput
from awen_core.scenes.conditions import Condition


def with_checked_tactics(table: Table, character: Character) -> Character:
    """The sheet with its tactics' calls under their proper names. Useless tactics are refused."""
    if (tactics := character.tactics) is None:
        return character
    if character.player:
        raise InvalidInput(f"{character.name} has a player, so they cannot play themselves.")
    traits = [trait.name for trait in character.traits]
    if traits and not tactics.calls:  # Whether a trait applies is never guessed (ruling 4).
        raise InvalidInput(f"Say which of {character.name}'s traits apply, in `calls`.", traits)
    at_stake(tactics.harm, ())
    names = {name: name for name in (*traits, *(each.name for each in table.all(Condition)))}
    what = f"a trait of {character.name}'s or a condition"
    calls = dict.fromkeys(pick(name, names, what) for name in tactics.calls)
    return character.but(tactics=tactics.but(calls=tuple(calls)))

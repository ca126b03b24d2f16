"""What a roll uses up: gear, set-aside dice, creatures' turns and one-task bindings."""

from awen_core.campaign.table import Table
from awen_core.characters.character import Character
from awen_core.characters.gear import Gear
from awen_core.exchange.record.calls import Source
from awen_core.exchange.record.state import CharacterRef, Effect, Helper, Pool
from awen_core.scenes.scene import take_turn_helping


def spend(table: Table, who: CharacterRef | None, pool: Pool, *, won: bool) -> list[Effect]:
    """Gear is spent win or lose, except a boost, which is used only on a win (ruling 15)."""
    for helper in pool.help:
        if helper.who and not (who and helper.who.id == who.id):
            _note_help(table, helper.who, helper)
    if who is None:
        return []
    used = [call.id for call in pool.calls if call.source is Source.GEAR]
    used += [helper.gear for helper in pool.help]
    used += [bonus.gear for bonus in (pool.place, pool.boost if won else None) if bonus]
    owner = table.find(Character, who.id)
    if not (owner and any(used)):
        return []
    after = [(gear, gear.used() if gear.id in used else gear) for gear in owner.gear]
    table.put(owner.but(gear=[left for _, left in after if left]))
    return [Effect(who=who, text=_wear(gear, left)) for gear, left in after if left != gear]


def _wear(gear: Gear, left: Gear | None) -> str:
    return f"wears {gear.name} down to {left.rating}" if left else f"uses up {gear.name}"


def _note_help(table: Table, who: CharacterRef, helper: Helper) -> None:
    note_service(table, who.id)
    ally = table.find(Character, who.id)
    if helper.is_creature:
        take_turn_helping(table, who.id)
    if ally and ally.set_aside and helper.gives and not helper.dice:
        faces = list(ally.set_aside.faces)
        faces.remove(helper.gives)
        table.put(ally.but(set_aside=ally.set_aside.but(faces=faces) if faces else None))


def note_service(table: Table, id: str) -> None:
    """A spirit that a Totem Hunter holds has acted or helped, and so done its one task."""
    if (servant := table.find(Character, id)) is None:
        return
    for family in servant.injuries:
        if (binding := family.binding) and binding.one_task and binding.holds:
            servant = table.put(servant.bearing(family.but(binding=binding.but(served=True))))

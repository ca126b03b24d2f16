"""What a roll uses up: gear, set-aside dice, creatures' turns and one-task bindings."""

from awen_core.campaign.table import Table
from awen_core.characters.character import Character, SetAside
from awen_core.characters.gear import Gear
from awen_core.exchange.record.calls import Source
from awen_core.exchange.record.state import CharacterRef, Effect, Helper, Pool
from awen_core.scenes.scene import Scene, take_turn


def spend(
    table: Table, who: CharacterRef | None, pool: Pool, *, won: bool, entered: bool = False
) -> list[Effect]:
    """Gear is spent win or lose, except a boost, which is used only on a win (ruling 15)."""
    for helper in pool.help:
        if helper.who and not (who and helper.who.id == who.id):
            _note_help(table, helper.who, helper, who, entered)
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


def _note_help(
    table: Table, who: CharacterRef, helper: Helper, helped: CharacterRef | None, entered: bool
) -> None:
    """A creature rolls once for its turn, and sets the other dice aside (ruling 13)."""
    note_service(table, who.id)
    if (ally := table.find(Character, who.id)) is None:
        return
    aside = None if helper.dice else ally.set_aside
    if helper.is_creature and ally.id in Scene.at(table).present:
        take_turn(table, ally.id)
        rolled, allies = sorted(helper.rolled, reverse=True), (helped.id,) if helped else ()
        aside = SetAside(faces=tuple(rolled), allies=allies, boons=(), entered=entered)
    if aside:
        faces = list(aside.faces)
        if helper.gives:
            faces.remove(helper.gives)
        table.put(ally.but(set_aside=aside.but(faces=faces) if faces else None))


def note_service(table: Table, id: str) -> None:
    """A spirit that a Totem Hunter holds has acted or helped, and so done its one task."""
    if (servant := table.find(Character, id)) is None:
        return
    for family in servant.injuries:
        if (binding := family.binding) and binding.one_task and binding.holds:
            servant = table.put(servant.bearing(family.but(binding=binding.but(served=True))))

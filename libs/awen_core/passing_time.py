"""What runs out when a round, conflict, scene, day or week ends (ruling 33)."""

from awen_core.campaign.table import Table
from awen_core.catalog.costs import Span
from awen_core.characters.character import Character
from awen_core.characters.injury_families import InjuryFamily
from awen_core.characters.timers import ends, ticked
from awen_core.injuries.curses import Curse
from awen_core.projects.projects import reprice_projects
from awen_core.scenes.conditions import Condition
from awen_core.scenes.scene import Scene

_DAYS = {Span.DAY: 1, Span.WEEK: 7}


def pass_time(table: Table, ended: Span) -> Scene:
    """End a span, and with it every shorter one."""
    for character in table.all(Character):
        table.put(sheet_after(character, ended))
    for curse in table.all(Curse):
        table.put(curse.but(lasts=ticked(curse.lasts, ended)))
    for condition in table.all(Condition):
        if left := ticked(condition.lasts, ended):
            table.put(condition.but(lasts=left))
        elif condition.lasts:
            table.remove(condition)
            reprice_projects(table, condition.name)
    scene = Scene.at(table)
    if ends(ended, Span.SCENE):
        scene = scene.but(name=None, present=(), day=scene.day + _DAYS.get(ended, 0))
    round = scene.round + 1 if ended is Span.ROUND else 1
    return table.put(scene.but(acted=(), helping=(), round=round))


def sheet_after(character: Character, ended: Span) -> Character:
    """A sheet once a span has ended."""
    fight_is_over, aside = ends(ended, Span.CONFLICT), character.set_aside
    families = (_family_after(family, ended) for family in character.injuries)
    return character.but(
        out_of_play=ticked(character.out_of_play, ended),
        set_aside=aside.but(this_round=False) if aside and not fight_is_over else None,
        gear=[gear for gear in character.gear if not (fight_is_over and gear.opened)],
        injuries=[family for family in families if family],
    )


def _family_after(family: InjuryFamily, ended: Span) -> InjuryFamily | None:
    if family.binding and family.binding.served and ends(ended, Span.SCENE):
        return None
    lockouts = [(lockout, ticked(lockout.lasts, ended)) for lockout in family.lockouts]
    return family.but(
        had_turn=False,
        held_off=ticked(family.held_off, ended),
        lockouts=[lockout.but(lasts=left) for lockout, left in lockouts if left],
    )

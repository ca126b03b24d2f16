"""Ending a round, conflict, scene, day or week, and all that runs out with it (rulings 33, 44)."""

from awen_core.campaign.commands import Command
from awen_core.campaign.table import Table
from awen_core.catalog.costs import Span
from awen_core.characters.character import Character
from awen_core.characters.injury_families import InjuryFamily
from awen_core.characters.outlines import CharacterOutline
from awen_core.characters.timers import ends, ticked
from awen_core.exchange.exchanges import open_exchanges, save_exchange
from awen_core.exchange.record.state import Stage
from awen_core.exchange.resolving.allocating import allocate_by_default
from awen_core.injuries.curses import Curse
from awen_core.projects.projects import reprice_projects
from awen_core.refusals import InvalidInput
from awen_core.scenes.conditions import Condition
from awen_core.scenes.scene import Scene

_DAYS = {Span.DAY: 1, Span.WEEK: 7}


def _pass_time(table: Table, ended: Span) -> Scene:
    outlines = table.outlines(CharacterOutline)
    timed = [c.id for c in outlines if c.out_of_play or c.set_aside or c.gear or c.injuries]
    for character in table.several(Character, timed):
        table.put(sheet_after(character, ended))
    for curse in table.all(Curse):
        if curse.lasts:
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
    return table.put(scene.but(acted=(), round=round, playing=None))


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


class EndTime(Command):
    """End a span of time, and with it every shorter one.

    Ending more than a round first allocates any successes that are waiting, placing injuries high.
    """

    span: Span
    """What has ended."""

    def apply(self, table: Table) -> Scene:
        if self.span is Span.EVER:
            raise InvalidInput("For ever does not end. Use bringBack for a character who is gone.")
        for exchange in open_exchanges(table) if self.span is not Span.ROUND else ():
            if exchange.stage is Stage.ALLOCATING:
                save_exchange(table, allocate_by_default(table, exchange))
        return _pass_time(table, self.span)

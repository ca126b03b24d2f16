"""What a simulation knows of a campaign: a copy of what its submitter could see."""

from collections.abc import Iterable
from typing import Self

from awen_core.advice.sight import open_character, open_project
from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.entities import Entity
from awen_core.campaign.game import Game
from awen_core.campaign.table import Table
from awen_core.characters.character import Character
from awen_core.dice import ScriptedDice
from awen_core.injuries.curses import Curse, lasting_curses
from awen_core.projects.projects import Project
from awen_core.projects.rune_duels import RuneDuel
from awen_core.scenes.conditions import Condition
from awen_core.values import Id, Value


class Snapshot(Value):
    """The sheets that a simulation names, and the surroundings that bear on them."""

    characters: tuple[Character, ...] = ()
    """Those named, and a blank sheet for whoever is at the other end of a curse."""
    conditions: tuple[Condition, ...] = ()
    """The conditions in play."""
    curses: tuple[Curse, ...] = ()
    """The lasting curses that those named have sent or suffer."""
    project: Project | None = None
    """The project named."""
    duel: RuneDuel | None = None
    """The rune duel named."""

    @classmethod
    def take(cls, table: Table, ids: Iterable[Id], project: Id | None, duel: Id | None) -> Self:
        """Whatever is hidden from the viewer is refused if it is named, and otherwise left out."""
        named = {id: _sheet(table, id) for id in ids}
        lasting = (curse for curse in lasting_curses(table) if curse.seen_by(table))
        curses = [curse for curse in lasting if named.keys() & {curse.caster, curse.target}]
        others = {id: Character(id=id, name=id) for c in curses for id in (c.caster, c.target)}
        return cls(
            characters=tuple((others | named).values()),
            conditions=tuple(table.visible(Condition)),
            curses=tuple(curses),
            project=open_project(table, project) if project else None,
            duel=table.get(RuneDuel, duel) if duel else None,
        )

    def game(self) -> Game:
        """A game that holds all this. It has no dice, since a simulation asks only for odds."""
        game = Game(StartCampaign(name="Simulation"), ScriptedDice(()))
        for entity in (*self.characters, *self.conditions, *self.curses, self.project, self.duel):
            if entity:
                add(game, entity)
        return game


def add(game: Game, entity: Entity) -> None:
    game.entities[type(entity)][entity.id] = entity


def _sheet(table: Table, id: Id) -> Character:
    view = open_character(table, id).view(table)
    return Character.of(view, notes="", guide_notes="", set_aside=None, revision=0)

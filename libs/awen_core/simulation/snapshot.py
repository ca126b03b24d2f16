"""What a simulation knows of a campaign: a copy of what its submitter could see."""

from collections.abc import Iterable
from typing import Self

from awen_core.advice.visible_state import require_known_dice, require_known_threat, visible_copy
from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.entities import Entity
from awen_core.campaign.game import Game
from awen_core.campaign.table import Table
from awen_core.characters.character import Character
from awen_core.dice import ScriptedDice
from awen_core.injuries.curses import Curse, lasting_curses
from awen_core.projects.projects import Project
from awen_core.projects.rune_duels import RuneDuel
from awen_core.scenes.conditions import Condition, conditions_around
from awen_core.values import Id, Value


class Snapshot(Value):
    """The sheets that a simulation names, and the surroundings that bear on them."""

    characters: tuple[Character, ...] = ()
    """Those named."""
    conditions: tuple[Condition, ...] = ()
    """The conditions around them."""
    curses: tuple[Curse, ...] = ()
    """The lasting curses that those named have sent or suffer."""
    project: Project | None = None
    """The project named."""
    duel: RuneDuel | None = None
    """The rune duel named."""
    by_a_player: bool = False
    """Whether the submitter is without the Guide's say."""

    @classmethod
    def take(cls, table: Table, ids: Iterable[Id], project: Id | None, duel: Id | None) -> Self:
        """Whatever is hidden from the viewer is refused if it is named, and otherwise left out."""
        named = {id: _sheet(table, id) for id in ids}
        lasting = (curse for curse in lasting_curses(table) if curse.seen_by(table))
        curses = [curse for curse in lasting if named.keys() & {curse.caster, curse.target}]
        met = (table.find(Character, id) for id in named)
        work = require_known_threat(table, project) if project else None
        return cls(
            characters=tuple(named.values()),
            conditions=tuple(conditions_around(visible_copy(table), *met)),
            curses=tuple(curses),
            project=work and work.but(allows_wealth=work.takes_wealth or table.viewer.is_guide),
            duel=table.get(RuneDuel, duel) if duel else None,
            by_a_player=not table.viewer.is_guide,
        )

    @property
    def mentioned(self) -> set[Id]:
        """The characters that a curse, an aura or the project belongs to or is aimed at."""
        ids = {id for curse in self.curses for id in (curse.caster, curse.target)}
        ids |= {condition.bearer for condition in self.conditions if condition.bearer}
        return ids | ({self.project.character} if self.project else set())

    def game(self) -> Game:
        """A game that holds all this. It has no dice, since a simulation asks only for odds."""
        game = Game(StartCampaign(name="Simulation"), ScriptedDice(()))
        blanks = [Character(id=id, name=id) for id in sorted(self.mentioned)]
        surroundings = (*self.conditions, *self.curses, self.project, self.duel)
        for entity in filter(None, (*blanks, *self.characters, *surroundings)):
            add(game, entity)
        return game


def add(game: Game, entity: Entity) -> None:
    game.entities[type(entity)][entity.id] = entity


def _sheet(table: Table, id: Id) -> Character:
    view = require_known_dice(table, id).view(table)
    return Character.of(view, notes="", guide_notes="", set_aside=None, revision=0)

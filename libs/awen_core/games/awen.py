"""Awen's registration. Its commands are listed in `commands.py`."""

from itertools import chain

from awen_core import commands
from awen_core.campaign.entities import Entity
from awen_core.campaign.facets import region_of
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.table import Table
from awen_core.catalog.homebrew import Homebrew
from awen_core.characters.character import Character
from awen_core.characters.departed import Departed
from awen_core.characters.outlines import CharacterOutline
from awen_core.creation.drafts import Draft
from awen_core.creation.importing import ImportCharacter
from awen_core.creation.questions import Story
from awen_core.creation.table_rules import Waivers
from awen_core.creation.ties import Tie
from awen_core.creation.waiting import waiting_in_creation
from awen_core.events import characters, creation, exchanges, scenes
from awen_core.events.waiting import waiting_after
from awen_core.exchange.exchanges import Exchange, following_changes, open_exchanges
from awen_core.exchange.waiting import waiting_in_play
from awen_core.games.registration import Registration
from awen_core.injuries.corrections import SetInjuries
from awen_core.injuries.curses import Curse
from awen_core.jobs.encounters import EncounterJob
from awen_core.jobs.fight_table import FightTable
from awen_core.jobs.forecasts import ForecastJob
from awen_core.jobs.odds_table import OddsTable
from awen_core.jobs.power_play import PowerPlayJob
from awen_core.jobs.simulations import FightJob, HealingJob, ProjectJob, RuneDuelJob
from awen_core.power_plays.plays import PowerPlay
from awen_core.projects.environment import SetCondition
from awen_core.projects.projects import Project, UpdateProject
from awen_core.projects.rune_duels import RuneDuel
from awen_core.scenes.conditions import Condition
from awen_core.scenes.scene import Scene, SetScene
from awen_core.tactics.moves import opponents_moves
from awen_core.tactics.waiting import with_the_round, with_the_round_after


def _threat_shown(table: Table, entity: Entity) -> object:
    """An exchange conceals the dice of a hidden threat, and if cancelled counts the present one."""
    return isinstance(entity, Character) and entity.shows_threat(table) and [entity.threat]


AWEN = Registration(
    ruleset=Ruleset.AWEN,
    commands=(*commands.CREATION, *commands.PLAY, *commands.POWER_PLAYS),
    entities=(
        Homebrew,
        Character,
        Waivers,
        Draft,
        Departed,
        Tie,
        Story,
        Scene,
        Condition,
        Project,
        RuneDuel,
        Curse,
        Exchange,
        PowerPlay,
    ),
    listed=(Character, Draft, Tie, Condition, Project, RuneDuel, Curse, PowerPlay),
    paged=(Exchange,),
    by_id=(Character, Draft, Exchange, Project),
    jobs=(
        OddsTable,
        FightJob,
        FightTable,
        ProjectJob,
        HealingJob,
        RuneDuelJob,
        PowerPlayJob,
        EncounterJob,
        ForecastJob,
    ),
    character=Character,
    outline=CharacterOutline,
    sheet="awen_sheet",
    importer=ImportCharacter.from_entities,
    facets={
        Tie: {"character": lambda tie: [tie.character, tie.other_character], "region": region_of},
        Condition: {"character": lambda condition: [condition.bearer]},
        Project: {"open": lambda project: [not project.finished]},
        RuneDuel: {
            "character": lambda duel: [duel.challenger, duel.rival],
            "open": lambda duel: [not duel.winner],
        },
        Curse: {"character": lambda curse: [curse.caster, curse.target]},
        Exchange: {
            "character": lambda exchange: [exchange.actor.character, exchange.opposition.character],
            "open": lambda exchange: [exchange.stage.is_open],
        },
        PowerPlay: {
            "name": lambda play: [play.title],
            "faction": lambda play: [each.faction for each in play.factions],
            "character": lambda play: [visitor.character for visitor in play.visitors],
        },
    },
    waiting=lambda table: chain(
        with_the_round(table, waiting_in_play(table)), waiting_in_creation(table)
    ),
    waiting_after=lambda table, changes: with_the_round_after(
        table, changes, waiting_after(table, changes)
    ),
    narrators=(exchanges.NARRATOR, characters.NARRATOR, *scenes.NARRATORS, *creation.NARRATORS),
    standing=characters.standing,
    corrections={
        Project: UpdateProject,
        Condition: SetCondition,
        Character: SetInjuries,
        Scene: SetScene,
    },
    under_way={Exchange: open_exchanges},
    affected_by=following_changes,
    shown_in_rolls=_threat_shown,
    moves=opponents_moves,
)

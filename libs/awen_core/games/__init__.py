"""Every game, and all that they register between them. A new game is one more item in `GAMES`."""

from functools import reduce
from operator import or_
from typing import Annotated, Any, get_args

from pydantic import Field, TypeAdapter

from awen_core.campaign.campaigns import Campaign, campaign_of
from awen_core.campaign.entities import Entity
from awen_core.campaign.facets import Facets, region_of
from awen_core.campaign.factions import Faction
from awen_core.campaign.groups import Group
from awen_core.campaign.moves import Moves, no_moves
from awen_core.campaign.notes import Note
from awen_core.campaign.players import Player
from awen_core.campaign.plugin_data import PluginData
from awen_core.campaign.regions import Region
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.table import Table
from awen_core.commands import ANY_GAME
from awen_core.games.awen import AWEN
from awen_core.games.edge import EDGE
from awen_core.games.registration import Registration
from awen_core.jobs.spec import JobSpec

GAMES = (AWEN, EDGE)

COMMANDS = (*ANY_GAME, *(command for game in GAMES for command in game.commands))
MOVES: dict[Ruleset | None, Moves] = {
    None: no_moves,
    **{game.ruleset: game.moves for game in GAMES},
}
SHARED: tuple[type[Entity], ...] = (Region, Campaign, Group, Faction, Note, Player, PluginData)
ENTITIES = {kind.kind: kind for kind in (*SHARED, *(e for game in GAMES for e in game.entities))}
FACETS: dict[type[Entity], Facets] = {
    Group: {"region": region_of},
    Faction: {"group": lambda faction: faction.groups},
    **{kind: facets for game in GAMES for kind, facets in game.facets.items()},
}
_LISTED_IN_ANY: tuple[type[Entity], ...] = (Player, Region, Faction, Group, Note)
LISTED = (*_LISTED_IN_ANY, *(kind for game in GAMES for kind in game.listed))
PAGED = tuple(kind for game in GAMES for kind in game.paged)
JOBS: dict[str, type[JobSpec]] = {
    get_args(spec.model_fields["kind"].annotation)[0]: spec for game in GAMES for spec in game.jobs
}

AnySpec: Any = Annotated[reduce(or_, JOBS.values()), Field(discriminator="kind")]
_SPECS: TypeAdapter[JobSpec] = TypeAdapter(AnySpec)


def read_spec(json: str) -> JobSpec:
    return _SPECS.validate_json(json)


def game_of(table: Table) -> Registration:
    ruleset = campaign_of(table).ruleset
    return next(game for game in GAMES if game.ruleset is ruleset)

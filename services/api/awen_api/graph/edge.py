"""Reading an Edge campaign, and Edge's tables and odds."""

from collections.abc import Callable
from typing import Annotated, Any

import strawberry
from pydantic import ValidationError
from strawberry.extensions import FieldExtension
from strawberry.types import get_object_definition

from awen_api.context import RequestContext
from awen_api.features.jobs.job import JobView
from awen_api.features.jobs.submitting import submit
from awen_api.features.paging import latest_of
from awen_api.graph import creation, play
from awen_api.graph.campaign import Before, Last
from awen_api.graph.queries import one
from awen_api.graph.types import Info, described, field_of, output, read
from awen_core.campaign.campaigns import CampaignView, require_ruleset
from awen_core.campaign.rulesets import Ruleset
from awen_core.edge.character import EdgeCharacter, EdgeCharacterView
from awen_core.edge.clocks import EdgeClock
from awen_core.edge.effects import EdgeAction, EdgePosition
from awen_core.edge.harm import EdgeHarm, EdgeHarmStage, EdgeHarmView
from awen_core.edge.odds import (
    ActionTerms,
    EdgeHarmOdds,
    EdgeOdds,
    HarmTerms,
    action_odds,
    harm_odds,
)
from awen_core.edge.rolls import EdgeRoll, EdgeRollView
from awen_core.edge.settings import EdgeSettings, EdgeSettingsView
from awen_core.edge.tables import EdgeTables, edge_tables
from awen_core.edge.throws import EdgeDice
from awen_core.jobs.edge_tables import EdgeHarmRanges, EdgeHarmTable, EdgeOddsRanges, EdgeOddsTable
from awen_core.validation import invalid_input
from awen_core.values import Value

output(EdgeTables)
output(EdgeOdds)
output(EdgeHarmOdds)

Edge = Annotated[int, described("The edge spent against it.")]
Resistance = Annotated[bool, described("Whether the resistance roll is made.")]
Bonus = Annotated[bool, described("Whether the bonus roll is made.")]


class EdgeRollPage(Value):
    """A run of actions in Edge."""

    nodes: tuple[EdgeRollView, ...]
    """The rolls, oldest first."""
    cursor: str | None
    """Pass this as `before` for the page before. None where there are no earlier rolls."""


class EdgeHarmPage(Value):
    """A run of hits."""

    nodes: tuple[EdgeHarmView, ...]
    """The hits, oldest first."""
    cursor: str | None
    """Pass this as `before` for the page before. None where there are no earlier hits."""


@field_of(CampaignView)
def edge_rolls(info: Info, last: Last = 20, before: Before = None) -> EdgeRollPage:
    """The latest actions in Edge, oldest first."""
    return EdgeRollPage.model_validate(latest_of(info.context, EdgeRoll, last, before))


@field_of(CampaignView)
def edge_harms(info: Info, last: Last = 20, before: Before = None) -> EdgeHarmPage:
    """The latest hits of harm in Edge, oldest first."""
    return EdgeHarmPage.model_validate(latest_of(info.context, EdgeHarm, last, before))


@field_of(CampaignView)
def edge_settings(info: Info) -> EdgeSettingsView:
    """How this table plays Edge."""
    return EdgeSettings.at(info.context.table).view(info.context.table)


@field_of(EdgeCharacterView)
def harm(root: EdgeCharacterView, info: Info) -> list[EdgeHarmView]:
    """The hits that wait to be resisted and settled, oldest first."""
    table = info.context.table
    hits = (table.seen(EdgeHarm, id) for id in root.pending_harm)
    return [hit.view(table) for hit in hits if hit]


@field_of(EdgeHarmView)
def odds(
    root: EdgeHarmView, edge: Edge = 0, resistance: Resistance = False, bonus: Bonus = False
) -> EdgeHarmOdds | None:
    """The chance of each wound if what is left is resisted like this. None once it is settled."""
    if root.stage is not EdgeHarmStage.PENDING:
        return None
    terms = _checked(HarmTerms, harm=root.unresisted, edge=edge, resistance=resistance, bonus=bonus)
    return harm_odds(terms)


def _checked(model: type[Value], **arguments: object) -> Any:
    try:
        return model.model_validate(arguments)
    except ValidationError as error:
        raise invalid_input(error.errors()) from error


def _usual_dice(context: RequestContext) -> EdgeDice:
    caller = context.identity[0]
    return EdgeSettings.at(context.table).dice if caller and caller.campaign else EdgeDice()


@strawberry.type
class EdgeReads:
    edge_character = one(EdgeCharacter)
    edge_clock = one(EdgeClock)
    edge_roll = one(EdgeRoll)
    edge_harm = one(EdgeHarm)

    @read
    def edge_tables(self) -> EdgeTables:
        """The tables of Edge. Needs no token."""
        return edge_tables()

    @read
    def edge_odds(
        self,
        info: Info,
        position: Annotated[EdgePosition, described("How things stand.")],
        modifier: Annotated[int, described("What is added to the dice.")] = 0,
        action: Annotated[EdgeAction, described("What is attempted.")] = EdgeAction.TAKE_A_RISK,
        dice: Annotated[int | None, described("How many. By default the campaign's, or 2.")] = None,
        sides: Annotated[int | None, described("By default the campaign's, or 6.")] = None,
    ) -> EdgeOdds | None:
        """The exact odds of an action in Edge. Needs no token."""
        usual = _usual_dice(info.context)
        terms = _checked(
            ActionTerms,
            position=position,
            action=action,
            modifier=modifier,
            dice=usual.count if dice is None else dice,
            sides=usual.sides if sides is None else sides,
        )
        return action_odds(terms)

    @read
    def edge_harm_odds(
        self,
        harm: Annotated[int, described("Fixed harm.")] = 0,
        harm_dice: Annotated[int, described("Six-sided dice of harm, added to that.")] = 0,
        edge: Edge = 0,
        resistance: Resistance = False,
        bonus: Bonus = False,
    ) -> EdgeHarmOdds | None:
        """The exact chance of each wound in Edge. Needs no token."""
        terms = _checked(
            HarmTerms, harm=harm, harm_dice=harm_dice, edge=edge, resistance=resistance, bonus=bonus
        )
        return harm_odds(terms)


class EdgeSubmitOddsTable(EdgeOddsRanges):
    """Have the workers draw up the odds of actions, for every combination of the listed values."""

    def run(self, context: RequestContext, key: str | None = None) -> JobView:
        return submit(context, EdgeOddsTable.of(self), key)


class EdgeSubmitHarmTable(EdgeHarmRanges):
    """Have the workers draw up the odds of wounds, for every combination of the listed values."""

    def run(self, context: RequestContext, key: str | None = None) -> JobView:
        return submit(context, EdgeHarmTable.of(self), key)


class _OnlyIn(FieldExtension):
    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset

    def resolve(self, next_: Callable[..., Any], source: Any, info: Info, **arguments: Any) -> Any:
        require_ruleset(info.context.table, self.ruleset, info.field_name)
        return next_(source, info, **arguments)


# The other game's lists are simply empty. These fields would answer with its defaults instead.
_ONE_GAME_ONLY = {
    creation.creation.__name__: Ruleset.AWEN,
    creation.catalog.__name__: Ruleset.AWEN,
    creation.homebrew.__name__: Ruleset.AWEN,
    play.scene.__name__: Ruleset.AWEN,
    edge_settings.__name__: Ruleset.EDGE,
}
for _field in get_object_definition(CampaignView, strict=True).fields:
    if _field.python_name in _ONE_GAME_ONLY:
        _field.extensions.append(_OnlyIn(_ONE_GAME_ONLY[_field.python_name]))

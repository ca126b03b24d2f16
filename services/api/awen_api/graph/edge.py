"""Reading an Edge campaign, and Edge's tables and odds."""

from typing import Annotated, Any

from pydantic import ValidationError

from awen_api.features.edge import default_dice
from awen_api.graph.campaign import table_playing
from awen_api.graph.types import Fields, Info, described
from awen_core.campaign.campaigns import CampaignView
from awen_core.campaign.rulesets import Ruleset
from awen_core.edge import tables
from awen_core.edge.effects import EdgeAction, EdgePosition
from awen_core.edge.harm import EdgeHarmStage, EdgeHarmView
from awen_core.edge.odds import (
    ActionTerms,
    EdgeHarmOdds,
    EdgeOdds,
    HarmTerms,
    action_odds,
    harm_odds,
)
from awen_core.edge.settings import EdgeSettings, EdgeSettingsView
from awen_core.validation import invalid_input
from awen_core.values import Value

Edge = Annotated[int, described("The edge spent against it.")]
Resistance = Annotated[bool, described("Whether the resistance roll is made.")]
Bonus = Annotated[bool, described("Whether the bonus roll is made.")]


def edge_settings(info: Info) -> EdgeSettingsView | None:
    """How this table plays Edge. Null if it does not."""
    table = table_playing(info, Ruleset.EDGE)
    return EdgeSettings.at(table).view(table) if table else None


def odds(
    root: EdgeHarmView, edge: Edge = 0, resistance: Resistance = False, bonus: Bonus = False
) -> EdgeHarmOdds | None:
    """The chance of each wound if what is left is resisted like this. None once it is settled."""
    if root.stage is not EdgeHarmStage.PENDING:
        return None
    terms = _validate(
        HarmTerms, harm=root.unresisted, edge=edge, resistance=resistance, bonus=bonus
    )
    return harm_odds(terms)


def _validate(model: type[Value], **arguments: object) -> Any:
    try:
        return model.model_validate(arguments)
    except ValidationError as error:
        raise invalid_input(error.errors()) from error


def edge_tables() -> tables.EdgeTables:
    """The tables of Edge. Needs no token."""
    return tables.edge_tables()


def edge_odds(
    info: Info,
    position: Annotated[EdgePosition, described("How things stand.")],
    modifier: Annotated[int, described("What is added to the dice.")] = 0,
    action: Annotated[EdgeAction, described("What is attempted.")] = EdgeAction.TAKE_A_RISK,
    dice: Annotated[int | None, described("How many. By default the campaign's, or 2.")] = None,
    sides: Annotated[int | None, described("By default the campaign's, or 6.")] = None,
) -> EdgeOdds | None:
    """The exact odds of an action in Edge. Needs no token."""
    default = default_dice(info.context)
    terms = _validate(
        ActionTerms,
        position=position,
        action=action,
        modifier=modifier,
        dice=default.count if dice is None else dice,
        sides=default.sides if sides is None else sides,
    )
    return action_odds(terms)


def edge_harm_odds(
    harm: Annotated[int, described("Fixed harm.")] = 0,
    harm_dice: Annotated[int, described("Six-sided dice of harm, added to that.")] = 0,
    edge: Edge = 0,
    resistance: Resistance = False,
    bonus: Bonus = False,
) -> EdgeHarmOdds | None:
    """The exact chance of each wound in Edge. Needs no token."""
    terms = _validate(
        HarmTerms, harm=harm, harm_dice=harm_dice, edge=edge, resistance=resistance, bonus=bonus
    )
    return harm_odds(terms)


FIELDS: Fields = {
    "Query": (edge_tables, edge_odds, edge_harm_odds),
    CampaignView: (edge_settings,),
    EdgeHarmView: (odds,),
}

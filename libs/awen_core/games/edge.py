"""Edge's registration."""

from awen_core.campaign.facets import region_of
from awen_core.campaign.rulesets import Ruleset
from awen_core.edge import (
    actions,
    clocks,
    events,
    harm,
    resisting,
    settings,
    sheets,
    spending,
    taking,
    wounds,
)
from awen_core.edge.character import EdgeCharacter
from awen_core.edge.downtime import DOWNTIME
from awen_core.edge.rolls import EdgeRoll
from awen_core.edge.waiting import waiting_after, waiting_in_edge, waiting_on_roll
from awen_core.games.registration import Registration
from awen_core.jobs.edge_tables import EdgeHarmTable, EdgeOddsTable

EDGE = Registration(
    ruleset=Ruleset.EDGE,
    commands=(
        settings.EdgeUpdateSettings,
        sheets.EdgeCreateCharacter,
        sheets.EdgeUpdateCharacter,
        sheets.EdgeCorrectCharacter,
        sheets.EdgeAssignCharacter,
        sheets.EdgeDeleteCharacter,
        spending.EdgeSpend,
        spending.EdgeBuyAsset,
        clocks.EdgeCreateClock,
        clocks.EdgeUpdateClock,
        clocks.EdgeTickClock,
        clocks.EdgeDeleteClock,
        actions.EdgeTakeRisk,
        actions.EdgeReact,
        actions.EdgeRally,
        actions.EdgeSearch,
        actions.EdgeAnswerSearch,
        actions.EdgeRevealRoll,
        taking.EdgeTakeBonus,
        taking.EdgeTakeConsequence,
        harm.EdgeDealHarm,
        resisting.EdgeResistWithEdge,
        resisting.EdgeRollResistance,
        wounds.EdgeSettleHarm,
        *DOWNTIME,
    ),
    entities=(EdgeCharacter, clocks.EdgeClock, EdgeRoll, harm.EdgeHarm, settings.EdgeSettings),
    listed=(EdgeCharacter, clocks.EdgeClock),
    paged=(EdgeRoll, harm.EdgeHarm),
    by_id=(EdgeCharacter, clocks.EdgeClock, EdgeRoll, harm.EdgeHarm),
    jobs=(EdgeOddsTable, EdgeHarmTable),
    character=EdgeCharacter,
    sheet="edge_sheet",
    importer=sheets.EdgeImportCharacter.from_entities,
    facets={
        EdgeCharacter: {"region": region_of},
        clocks.EdgeClock: {"open": lambda clock: [not clock.full]},
        EdgeRoll: {"open": lambda roll: [bool(roll.awaits)]},
        harm.EdgeHarm: {"open": lambda hit: [hit.stage is harm.EdgeHarmStage.PENDING]},
    },
    waiting=waiting_in_edge,
    waiting_after=waiting_after,
    narrators=events.NARRATORS,
    standing=events.standing,
    corrections={
        harm.EdgeHarm: harm.EdgeDealHarm,
        clocks.EdgeClock: clocks.EdgeTickClock,
        EdgeCharacter: sheets.EdgeCorrectCharacter,
    },
    waiting_on={EdgeRoll: waiting_on_roll},
)

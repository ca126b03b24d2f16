"""Every command of Edge that a client can send."""

from awen_core.edge import (
    actions,
    clocks,
    harm,
    resisting,
    settings,
    settling,
    sheets,
    spending,
    taking,
)
from awen_core.edge.commands import EdgeCommand
from awen_core.edge.downtime import DOWNTIME

EDGE: tuple[type[EdgeCommand], ...] = (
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
    settling.EdgeSettleHarm,
    *DOWNTIME,
)

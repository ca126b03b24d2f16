"""The threat that comes nearest a wanted chance."""

from bisect import bisect_left
from functools import cache

from pydantic import Field

from awen_core.advice.rolls import (
    Opposed,
    PlannedRoll,
    Prospect,
    plan_roll,
    prospect_of,
)
from awen_core.advice.visible_state import visible_copy
from awen_core.campaign.table import Table
from awen_core.catalog.catalog import book
from awen_core.characters.character import MAX_THREAT
from awen_core.exchange.hands.preparing import CallNames
from awen_core.exchange.resolving.successes import OddsFunction
from awen_core.odds import exchange_odds
from awen_core.values import Name, Value


class ThreatOption(Prospect):
    """A threat, and how the roll would go against it."""

    threat: int
    """Its dice."""
    name: Name | None
    """What that level is called, if it has a name."""


class ThreatAdvice(Value):
    """The threat that gives a roll the wanted chance, and the next easier and harder."""

    nearest: ThreatOption
    """The one nearest the wanted chance. Of two as near, the lower."""
    easier: ThreatOption | None
    """One die fewer, unless the nearest is 1."""
    harder: ThreatOption | None
    """One die more, unless the nearest is the highest threat."""


class ThreatQuestion(Value):
    """Which threat gives a roll the chance that is wanted?"""

    roll: PlannedRoll
    """The roll."""
    chance: float = Field(ge=0, le=1)
    """The wanted chance of winning, from 0 to 1."""
    threat_calls: CallNames = ()
    """The injuries and conditions that the threat calls where it can, in any order."""


def nearest_threat(
    table: Table, question: ThreatQuestion, odds_for: OddsFunction = exchange_odds
) -> ThreatAdvice:
    question.roll.check_known(table)
    supposed, names = visible_copy(table), {level.dice: level.name for level in book().threats}

    @cache
    def option(threat: int) -> ThreatOption:
        side = plan_roll(
            supposed, question.roll, Opposed(threat=threat, calls=question.threat_calls)
        )
        return ThreatOption.of(prospect_of(side, odds_for), threat=threat, name=names.get(threat))

    # The chance never rises with the threat. Doubling first keeps clear of the costly end.
    top = 1
    while top < MAX_THREAT and option(top).chance > question.chance:
        top = min(2 * top, MAX_THREAT)
    hard = bisect_left(range(top), -question.chance, lo=1, key=lambda t: -option(t).chance)
    best = min(max(hard - 1, 1), hard, key=lambda t: abs(option(t).chance - question.chance))
    return ThreatAdvice(
        nearest=option(best),
        easier=option(best - 1) if best > 1 else None,
        harder=option(best + 1) if best < MAX_THREAT else None,
    )

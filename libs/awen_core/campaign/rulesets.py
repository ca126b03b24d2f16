"""The games that a campaign can play."""

from enum import auto

from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Table
from awen_core.refusals import AgainstTheRules
from awen_core.values import Word


class Ruleset(Word):
    """The game that a campaign plays."""

    AWEN = auto()
    EDGE = auto()


def require_ruleset(table: Table, ruleset: Ruleset, what: str) -> None:
    """Refuse a campaign of any other game. `what` completes "... is part of Awen"."""
    # The campaign is found by its kind, because its module stands on the commands that ask this.
    played = dict(table.get(Entity.kinds["campaign"], table.state.id))["ruleset"]
    if played is not ruleset:
        raise AgainstTheRules(
            f"{what} is part of {ruleset.title()}, and this campaign plays {played.title()}."
        )

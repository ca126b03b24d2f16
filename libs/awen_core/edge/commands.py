"""What every command of Edge has in common."""

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.rulesets import Ruleset


class EdgeCommand(Command):
    """A command for an Edge campaign, from its GM."""

    plays = Ruleset.EDGE


class EdgeMove(EdgeCommand):
    """One that a player may send too, for their own character."""

    roles = AT_THE_TABLE

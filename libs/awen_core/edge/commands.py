"""What every command of Edge has in common."""

from typing import ClassVar

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.viewers import Role


class EdgeCommand(Command):
    """A command for an Edge campaign, from its GM."""

    plays: ClassVar[Ruleset | None] = Ruleset.EDGE


class EdgeMove(EdgeCommand):
    """One that a player may send too, for their own character."""

    roles: ClassVar[frozenset[Role]] = AT_THE_TABLE

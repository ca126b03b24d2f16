"""The Guide's changes to conditions, which any project on them follows (ruling 51)."""

from awen_core.campaign.commands import Command
from awen_core.campaign.entities import Removed
from awen_core.campaign.table import Table
from awen_core.catalog.costs import Span
from awen_core.characters.timers import Timer
from awen_core.projects.projects import reprice_projects
from awen_core.scenes.conditions import Condition, ConditionSpec, establish
from awen_core.values import Id


class SetCondition(ConditionSpec, Command):
    """Put a condition in play, or change the one of this name."""

    lasts: Span | None = None
    """It ends with this span. By default it stays until it is removed."""

    def apply(self, table: Table) -> Condition:
        condition = establish(table, self, lasts=self.lasts and Timer.lasting(self.lasts))
        reprice_projects(table, condition.name)
        return condition


class RemoveCondition(Command):
    """Take a condition or an aura out of play."""

    id: Id
    """The condition."""

    def apply(self, table: Table) -> Removed:
        condition = table.get(Condition, self.id)
        removed = table.remove(condition)
        reprice_projects(table, condition.name)
        return removed

"""What is kept of a deleted character, so that their exchanges stay as secret as they were."""

from awen_core.campaign.entities import Entity, Identified
from awen_core.campaign.table import Table
from awen_core.campaign.visibility import Public
from awen_core.values import Name, Value


class DepartedFields(Value):
    name: Public[Name]
    """The name they last had."""
    hidden: Public[bool]
    """Whether they were hidden."""
    threat_hidden: Public[bool]
    """Whether their threat was hidden."""


class DepartedView(DepartedFields, Identified):
    """A character who has been deleted. Only the Guide sees this."""


class Departed(DepartedFields, Entity):
    kind = "departed"
    limit = 100_000
    holds_plugin_data = False

    def seen_by(self, table: Table) -> bool:
        return table.viewer.is_guide

    def view(self, table: Table) -> DepartedView:
        return self.show(DepartedView, table.viewer)

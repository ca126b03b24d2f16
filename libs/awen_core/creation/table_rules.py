"""The rules of creation that depend on the rest of the table, which the Guide may waive."""

from enum import auto

from awen_core.campaign.entities import Identified, Singleton
from awen_core.campaign.table import Table
from awen_core.campaign.visibility import Public
from awen_core.values import Value, Word


class TableRule(Word):
    """A rule of creation that looks beyond one sheet."""

    KITHS_IN_PLAY = auto()
    AFFINITIES_IN_PLAY = auto()
    CULTURES_PLACED = auto()
    REGIONS_OCCUPIED = auto()
    SHARED_EXPERIENCE = auto()
    STARTING_SITE = auto()


class WaiversFields(Value):
    rules: Public[tuple[TableRule, ...]] = ()
    """The rules that are not enforced."""


class WaiversView(WaiversFields, Identified):
    """The rules of creation that the Guide has waived for the whole table."""


class Waivers(WaiversFields, Singleton):
    kind = "waivers"

    def view(self, table: Table) -> WaiversView:
        return self.show(WaiversView, table.viewer)


def in_force(table: Table, rule: TableRule, also_waived: tuple[TableRule, ...] = ()) -> bool:
    return rule not in Waivers.at(table).rules + also_waived

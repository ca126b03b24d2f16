"""The groups and people in the characters' past. Power plays make factions of them."""

from awen_core.campaign.entities import Concealable, Entity, Identified
from awen_core.campaign.regions import Place, StoredPlace, seen_place
from awen_core.campaign.table import Table
from awen_core.campaign.visibility import Private, Public
from awen_core.names import Named, identity
from awen_core.values import Id, Name, Text, Value


class GroupSpec(Value):
    """A group or a person. A name that is already in the campaign means that same one."""

    name: Public[Name]
    """What they are called."""
    is_person: Public[bool] = False
    """Whether this is one person, such as a mentor."""
    description: Public[Text] = ""
    """Who they are."""
    wants: Public[Text] = ""
    """What they want."""
    place: Place | None = None
    """Where they are found."""


class GroupView(Concealable, GroupSpec, Identified):
    """A group or a person from the characters' past."""


class Group(Concealable, GroupSpec, Entity):
    kind = "group"
    limit = 5000

    place: Private[StoredPlace | None] = None
    first_name: Private[Name | None] = None
    """What it was called before it was ever renamed."""

    def view(self, table: Table) -> GroupView:
        place = seen_place(table, self.place)
        return self.show(GroupView, table.viewer, place=place)


def spelling(name: str) -> str:
    """The form in which the names of groups and factions are compared: "Oars" is "The Oars"."""
    return identity(name).removeprefix("the ")


def spelt(entity: Named) -> list[str]:
    """The key by which a table indexes groups and factions."""
    return [spelling(entity.name)]


def _first_spelt(group: Group) -> list[str]:
    return [spelling(group.first_name or group.name)]


def groups_called(table: Table, name: str) -> list[Id]:
    return [group.id for group in table.having(Group, spelt, spelling(name))]


class StandsForGroups(Value):
    """A faction, or a spot on a power play's sheet, that may be one and the same as some groups."""

    name: Name
    groups: Private[tuple[Id, ...] | None] = None
    """None if it was stored with no ids. Its groups are then those first called by its name."""

    def linked_groups(self, table: Table) -> tuple[Id, ...]:
        if self.groups is not None:
            return self.groups
        return tuple(group.id for group in table.having(Group, _first_spelt, spelling(self.name)))

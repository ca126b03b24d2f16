"""The groups and people that answers bring out. Power plays make factions of them."""

from typing import ClassVar

from awen_core.campaign.commands import Command
from awen_core.campaign.entities import Concealable, Entity, Identified, Removed
from awen_core.campaign.regions import Place, checked_place, seen_place
from awen_core.campaign.table import Table
from awen_core.names import same
from awen_core.refusals import Conflict
from awen_core.values import Id, Name, Text, Value


class GroupSpec(Value):
    """A group or a person. A name that is already in the campaign means that same one."""

    name: Name
    """What they are called."""
    is_person: bool = False
    """Whether this is one person, such as a mentor."""
    description: Text = ""
    """Who they are."""
    wants: Text = ""
    """What they want."""
    place: Place | None = None
    """Where they are found."""


class GroupView(Concealable, GroupSpec, Identified):
    """A group or a person from the characters' past."""


class Group(Concealable, GroupSpec, Entity):
    kind: ClassVar[str] = "group"
    limit: ClassVar[int] = 5000

    def view(self, table: Table) -> GroupView:
        place = seen_place(table, self.place)
        return GroupView.of(self, place=place, guide_notes=self.notes_for(table.viewer))


def group_for(table: Table, spec: GroupSpec, *, hidden: bool) -> Group:
    """The group of this name, made if need be.

    New details fill only what is still blank, and secret ones never go on a group in plain sight.
    """
    place = checked_place(table, spec.place)
    for group in table.visible(Group):
        if same(group.name, spec.name):
            if hidden and not group.hidden:
                return group
            blanks = [
                field for field in ("description", "wants", "place") if not getattr(group, field)
            ]
            return table.put(group.but(**{field: getattr(spec, field) for field in blanks}))
    return table.put(Group.of(spec, id=table.new_id(), place=place, hidden=hidden))


class UpdateGroup(Command):
    """Change a group. What is left out stays as it is."""

    id: Id
    """The group."""
    name: Name | None = None
    """A new name."""
    is_person: bool | None = None
    """Whether this is one person."""
    description: Text | None = None
    """A new description."""
    wants: Text | None = None
    """What they now want."""
    place: Place | None = None
    """Where they are now found."""
    hidden: bool | None = None
    """Hide it or reveal it."""
    guide_notes: Text | None = None
    """New notes for the Guide alone."""

    def apply(self, table: Table) -> Group:
        group = table.get(Group, self.id)
        others = (other.name for other in table.all(Group) if other.id != group.id)
        if self.name and any(same(self.name, name) for name in others):
            raise Conflict(f"Another group is already called {self.name}.")
        checked_place(table, self.place)
        return table.put(group.but(**self.edits()))


class DeleteGroup(Command):
    """Delete a group, and so every tie to it."""

    id: Id
    """The group."""

    def apply(self, table: Table) -> Removed:
        return table.remove(table.get(Group, self.id))

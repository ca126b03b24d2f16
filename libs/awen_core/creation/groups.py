"""Making and changing the groups and people that answers bring out."""

from awen_core.campaign.commands import Command
from awen_core.campaign.entities import Removed
from awen_core.campaign.factions import link_to_namesakes
from awen_core.campaign.groups import Group, GroupSpec, spelling, spelt
from awen_core.campaign.regions import Place, check_place
from awen_core.campaign.table import Table
from awen_core.campaign.updates import Update
from awen_core.names import same
from awen_core.refusals import Conflict
from awen_core.values import Id


def group_for(table: Table, spec: GroupSpec, *, hidden: bool) -> Group:
    """The group of this name, made if need be. Of two, it is the one that is as hidden as asked.

    New details fill only what is still blank, and secret ones never go on a group in plain sight.
    """
    spec = spec.but(place=check_place(table, spec.place))
    namesakes = [group for group in _namesakes(table, spec.name) if group.seen_by(table)]
    if not namesakes:
        group = table.put(Group.of(spec, id=table.new_id(), hidden=hidden))
        link_to_namesakes(table, group)
        return group
    group = min(namesakes, key=lambda group: group.hidden != hidden)
    if hidden and not group.hidden:
        return group
    blanks = [field for field in ("description", "wants", "place") if not getattr(group, field)]
    return table.put(group.but(**{field: getattr(spec, field) for field in blanks}))


def _namesakes(table: Table, name: str) -> list[Group]:
    return [group for group in table.having(Group, spelt, spelling(name)) if same(group.name, name)]


class UpdateGroup(
    Update, Command, of=Group, fields="name is_person description wants place hidden guide_notes"
):
    """Change a group. What is left out stays as it is."""

    id: Id
    """The group."""
    place: Place | None = None
    """Where they are now found."""

    def apply(self, table: Table) -> Group:
        group = table.get(Group, self.id)
        changed = group.but(**self.edits())
        if not same(changed.name, group.name) and _namesakes(table, changed.name):
            raise Conflict(f"Another group is already called {changed.name}.")
        if self.place:
            changed = changed.but(place=check_place(table, self.place))
        if changed.name != group.name:
            changed = changed.but(first_name=group.first_name or group.name)
        return table.put(changed)


class DeleteGroup(Command):
    """Delete a group, and so every tie to it."""

    id: Id
    """The group."""

    def apply(self, table: Table) -> Removed:
        return table.remove(table.get(Group, self.id))

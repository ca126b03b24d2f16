"""Factions: groups with an agenda, and who stands in their way (section 8)."""

from typing import Annotated

from pydantic import Field

from awen_core.campaign.commands import AnyGameCommand
from awen_core.campaign.entities import Concealable, Entity, Identified, Removed
from awen_core.campaign.groups import Group, StandsForGroups, groups_called, spelling, spelt
from awen_core.campaign.quotations import refuse_hidden_sentences
from awen_core.campaign.table import Table
from awen_core.campaign.updates import Update
from awen_core.campaign.visibility import Private, Public
from awen_core.references import Prose, referred_to, told
from awen_core.refusals import InvalidInput
from awen_core.values import Id, Name, Text, Value

_REFERRED_KINDS = ("character", "faction", "group")

Opponents = Annotated[tuple[Id, ...], Field(max_length=200)]


class FactionFields(Value):
    name: Public[Name]
    """What the group is called."""
    connection: Private[Text] = ""
    """How it touches the characters."""
    resources: Private[Text] = ""
    """What it can bring to bear."""
    agenda: Private[Text] = ""
    """What it wants."""
    opposed_by: Private[Opponents] = ()
    """The factions that block its agenda."""


class FactionView(Concealable, FactionFields, Identified):
    """A group that wants something."""

    groups: tuple[Id, ...] = ()
    """The groups that it is one and the same as, whose ties count for it."""


class Faction(Concealable, FactionFields, StandsForGroups, Entity):
    kind = "faction"
    limit = 2000
    keeps_views = True

    adopted: Private[dict[str, Prose]] = Field(default_factory=dict)
    """The lines that came from a power play, with their references, until they are retyped."""

    def view(self, table: Table) -> FactionView:
        retold = self.retold(table)
        return self.show(
            FactionView,
            table.viewer,
            connection=retold.connection,
            resources=retold.resources,
            agenda=retold.agenda,
            groups=table.known(Group, self.linked_groups(table)),
            opposed_by=table.known(Faction, self.opposed_by),
        )

    def retold(self, table: Table) -> "Faction":
        """Its adopted lines under present names. Only the Guide gets those of the unseen."""
        if not self.adopted:
            return self
        ids = referred_to(" ".join(self.adopted.values()))
        kinds = [kind for name, kind in table.state.kinds.items() if name in _REFERRED_KINDS]
        bearers = (table.seen(kind, id) for id in ids for kind in kinds)
        names = {} if table.viewer.is_guide else dict.fromkeys(ids, "someone unseen")
        names |= {bearer.id: vars(bearer)["name"] for bearer in bearers if bearer}
        lines = {line: told(prose, names) for line, prose in self.adopted.items()}
        return self.model_copy(update=lines)

    def edited(self, table: Table, **changes: object) -> "Faction":
        """It keeps its groups under any name. A line that is retyped is the typist's own."""
        before = self.retold(table)
        after = before.but(**{"groups": self.linked_groups(table)} | changes)
        kept = (line for line in self.adopted if getattr(after, line) == getattr(before, line))
        return after.but(adopted={line: self.adopted[line] for line in kept})


def link_to_namesakes(table: Table, group: Group) -> None:
    """Link a new group to the factions of its name."""
    for faction in table.having(Faction, spelt, spelling(group.name)):
        groups = dict.fromkeys((*faction.linked_groups(table), group.id))
        table.put(faction.but(groups=tuple(groups)))


def unclaimed_groups(table: Table, name: str, *, hidden: bool) -> list[Id]:
    """The groups for a new faction: those of its name that are not another faction already.

    What the table sees of a faction never depends on one that is hidden.
    """
    if not (groups := groups_called(table, name)):
        return []
    rivals = (faction for faction in table.all(Faction) if hidden or not faction.hidden)
    claimed = {id for faction in rivals for id in faction.linked_groups(table)}
    return [id for id in groups if id not in claimed]


def _opponents(table: Table, faction: Id, opponents: tuple[Id, ...]) -> tuple[Id, ...]:
    if faction in opponents:
        raise InvalidInput("A faction cannot be opposed by itself.")
    return tuple(table.get(Faction, id).id for id in dict.fromkeys(opponents))


class CreateFaction(Concealable, FactionFields, AnyGameCommand):
    """Add a faction. It is linked to a group of the same name, whatever either is called later."""

    def apply(self, table: Table) -> Faction:
        id = table.new_id()
        opponents = _opponents(table, id, self.opposed_by)
        groups = unclaimed_groups(table, self.name, hidden=self.hidden)
        return table.put(Faction.of(self, id=id, opposed_by=opponents, groups=groups))


class UpdateFaction(
    Update,
    AnyGameCommand,
    of=Faction,
    fields="name connection resources agenda opposed_by groups hidden guide_notes",
):
    """Change a faction. What is left out stays as it is."""

    id: Id
    """The faction."""
    groups: Annotated[tuple[Id, ...], Field(max_length=200)] | None = None
    """All the groups that it is one and the same as."""

    def apply(self, table: Table) -> Faction:
        faction, edits = table.get(Faction, self.id), self.edits("groups")
        if self.groups is not None:
            edits["groups"] = [table.get(Group, id).id for id in dict.fromkeys(self.groups)]
        if "opposed_by" in edits:
            edits["opposed_by"] = _opponents(table, self.id, edits["opposed_by"])
        edited = faction.edited(table, **edits)
        if faction.hidden and not edited.hidden:
            shown = edited.retold(table)
            lines = "\n".join((shown.connection, shown.resources, shown.agenda))
            refuse_hidden_sentences(table, lines, "faction")
        return table.put(edited)


class DeleteFaction(AnyGameCommand):
    """Delete a faction."""

    id: Id
    """The faction."""

    def apply(self, table: Table) -> Removed:
        return table.remove(table.get(Faction, self.id))

"""Ties from a character to other characters, groups, factions and places."""

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.entities import Entity, Identified, Removed
from awen_core.campaign.factions import Faction
from awen_core.campaign.groups import Group, GroupSpec
from awen_core.campaign.regions import Place, StoredPlace, check_place, seen_place
from awen_core.campaign.table import Table
from awen_core.campaign.visibility import Private, Public
from awen_core.catalog.relations import Relation
from awen_core.characters.character import Character
from awen_core.characters.departed import Departed
from awen_core.creation.drafts import Draft
from awen_core.creation.groups import group_for
from awen_core.creation.party import Member, member, require_own_member, seen_member
from awen_core.refusals import InvalidInput
from awen_core.values import Id, Name, Text, Value


class TieEnd(Value):
    other_character: Private[Id | None] = None
    """Another character or draft."""
    faction: Public[Id | None] = None
    """A faction."""
    place: Place | None = None
    """Where it happened, or by itself the place that the tie is to."""
    note: Public[Text] = ""
    """What lies between them."""


class TieSpec(TieEnd):
    """A tie to make: to a group, another character or a faction, or else just to a place."""

    group: GroupSpec | None = None
    """A group or person, made if the name is new."""
    relation: Relation | None = None
    """What they are to the character. An answer's question usually supplies this."""


class TieFields(TieEnd):
    character: Public[Id]
    """The character or draft whose tie it is."""
    relation: Public[Relation]
    """What the other end is to them."""
    group: Public[Id | None] = None
    """A group or person."""
    trait: Public[Name | None] = None
    """The trait that it came with."""
    question: Public[Name | None] = None
    """The key of the question that brought it out."""
    hidden: Public[bool] = False
    """Whether only the Guide knows of it."""


class TieView(TieFields, Identified):
    """Something in a character's past that links them to someone or somewhere."""


class Tie(TieFields, Entity):
    kind = "tie"
    limit = 20_000

    place: Private[StoredPlace | None] = None

    def seen_by(self, table: Table) -> bool:
        """A tie is only there while both its ends are, and the trait that it came with.

        But one whose other character has gone stays, and waits for another.
        """
        owner = seen_member(table, self.character)
        if owner is None or (self.hidden and not table.viewer.is_guide):
            return False
        if self.trait and self.trait not in [trait.name for trait in owner.traits]:
            return False
        if self.is_waiting(table):
            return True
        if self.group or self.faction or self.other_character:
            end = table.seen(Group, self.group) or table.seen(Faction, self.faction)
            return bool(end or seen_member(table, self.other_character))
        return seen_place(table, self.place) is not None

    def view(self, table: Table) -> TieView:
        other = None if self.is_waiting(table) else self.other_character
        place = seen_place(table, self.place)
        return self.show(TieView, table.viewer, other_character=other, place=place)

    def is_waiting(self, table: Table) -> bool:
        """Whether its text is left with nobody to share it. A secret character's stays secret."""
        other = self.other_character
        if self.group or self.faction or not self.note:
            return False
        if not other:
            return not self.place
        if table.find(Character, other) or table.find(Draft, other):
            return False
        departed = table.find(Departed, other)
        return table.viewer.is_guide or not (departed and departed.hidden)


def _characters_in(tie: Tie) -> tuple[Id | None, ...]:
    return tie.character, tie.other_character


def ties_of(table: Table, id: Id) -> list[Tie]:
    """A character's ties and those of others to them, whoever may see them."""
    return table.having(Tie, _characters_in, id)


def ties_with_trait(table: Table, id: Id, trait: str) -> list[Tie]:
    """The ties in sight that came with one of a character's traits."""
    own = (tie for tie in ties_of(table, id) if (tie.character, tie.trait) == (id, trait))
    return [tie for tie in own if tie.seen_by(table)]


def is_secret(table: Table, owner: Member) -> bool:
    """Whether the Guide is telling the past of a hidden character."""
    return isinstance(owner, Character) and owner.hidden and table.viewer.is_guide


def add_tie(
    table: Table, owner: Member, spec: TieSpec, usual: Relation | None, **more: object
) -> Tie:
    """Store a tie. `usual` is the relation to take where the spec gives none."""
    ends = [end for end in (spec.group, spec.other_character, spec.faction) if end]
    if len(ends) > 1 or not (ends or spec.place):
        raise InvalidInput("A tie is to one group, character or faction, or else to a place.")
    if spec.other_character and member(table, spec.other_character).id == owner.id:
        raise InvalidInput("A character cannot be tied to themselves.")
    if spec.faction:
        table.get(Faction, spec.faction)
    spec = spec.but(place=check_place(table, spec.place))
    secret = bool(more.get("hidden")) or is_secret(table, owner)
    group = spec.group and group_for(table, spec.group, hidden=secret).id
    if not ends:
        usual = Relation.PLACE
    elif usual in (None, Relation.PLACE):
        usual = Relation.ACQUAINTANCE
    fields = {"character": owner.id, "group": group, "relation": spec.relation or usual}
    return table.put(Tie.of(spec, id=table.new_id(), **fields, **more))


class CreateTie(TieSpec, Command):
    """Tie a character or draft to someone or somewhere, apart from any question.

    A tie to a character takes over the text of any that is waiting for one under the same trait.
    """

    roles = AT_THE_TABLE

    character: Id
    """The character or draft."""
    trait: Name | None = None
    """The trait that it comes with."""
    hidden: bool = False
    """For the Guide: keep it from the table."""

    def apply(self, table: Table) -> Tie:
        owner = require_own_member(table, self.character)
        if self.hidden:
            table.require_guide("hide a tie")
        trait = self.trait and owner.trait(self.trait).name
        waiting = self._waiting(table, trait)
        usual = waiting.relation if waiting else None
        tie = add_tie(table, owner, self, usual, trait=trait, hidden=self.hidden)
        if not waiting:
            return tie
        table.remove(waiting)
        told = {"note": tie.note or waiting.note, "place": tie.place or waiting.place}
        return table.put(tie.but(question=waiting.question, **told))

    def _waiting(self, table: Table, trait: str | None) -> Tie | None:
        if not (self.other_character and trait):
            return None
        ties = (t for t in ties_with_trait(table, self.character, trait) if t.hidden == self.hidden)
        return next((tie for tie in ties if tie.is_waiting(table)), None)


class RevealTie(Command):
    """Show the table a hidden tie and its group. A hidden character or faction stays hidden."""

    id: Id
    """The tie."""

    def apply(self, table: Table) -> Tie:
        tie = table.get(Tie, self.id)
        if group := table.find(Group, tie.group):
            table.put(group.but(hidden=False))
        return table.put(tie.but(hidden=False))


class DeleteTie(Command):
    """Delete one of a character's ties."""

    roles = AT_THE_TABLE

    id: Id
    """The tie."""

    def apply(self, table: Table) -> Removed:
        tie = table.get(Tie, self.id)
        require_own_member(table, tie.character)
        return table.remove(tie)

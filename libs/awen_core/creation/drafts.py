"""A character in the making."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.entities import Entity, Identified, Removed
from awen_core.campaign.players import seat_for
from awen_core.campaign.portraits import Portrait
from awen_core.campaign.table import Table
from awen_core.campaign.updates import Update
from awen_core.campaign.viewers import Role
from awen_core.campaign.visibility import Public
from awen_core.characters.character import Character, GrantedBoon, Origins
from awen_core.characters.traits import LAYOUT, Trait, TraitKind, first_of, trait_among
from awen_core.creation.table_rules import TableRule, Waivers
from awen_core.refusals import AgainstTheRules, Conflict
from awen_core.values import Id, Name, Text, Value


class DraftFields(Value):
    name: Public[Name | None] = None
    """The character's name, once they have one."""
    player: Public[Id | None] = None
    """The seat that is making them. None if the Guide is."""
    notes: Public[Text] = ""
    """Anything else for the sheet."""
    portrait: Public[Portrait | None] = None
    """The http or https address of their picture."""
    origins: Public[Origins] = Origins()
    """Their ancestry and career."""
    affinities: Public[tuple[Name, ...]] = ()
    """The affinities chosen so far."""
    traits: Public[tuple[Trait, ...]] = ()
    """The traits chosen so far, highest rating first."""
    further: Public[tuple[Name, ...]] = ()
    """The traits that fill the last three spots."""
    boons: Public[tuple[GrantedBoon, ...]] = ()
    """The boons that follow from the choices so far."""
    waived: Public[tuple[TableRule, ...]] = ()
    """The rules that the Guide has waived for this draft alone."""


class DraftView(DraftFields, Identified):
    """A character in the making. The finished character keeps its id."""

    kith: str | None
    """Their kith, once chosen."""
    home_culture: str | None
    """The culture they were raised in, once chosen."""
    free_ratings: tuple[int, ...]
    """The spots on the sheet that are still empty."""


class Draft(DraftFields, Entity):
    kind = "draft"
    limit = 200
    verbatim = frozenset({"portrait"})

    def view(self, table: Table) -> DraftView:
        return self.show(
            DraftView,
            table.viewer,
            kith=first_of(TraitKind.KITH, self.traits),
            home_culture=first_of(TraitKind.CULTURE, self.traits),
            free_ratings=self.free_ratings(),
        )

    def visibility_key(self, table: Table) -> object:
        return {trait.name for trait in self.traits}

    def free_ratings(self) -> list[int]:
        return list((Counter(LAYOUT) - Counter(t.rating for t in self.traits)).elements())

    def trait(self, name: str) -> Trait:
        return trait_among(name, self.traits, self.name or "this character")

    def first_praxis(self, affinity: str) -> str | None:
        """The praxis that was taken along with an affinity, as opposed to a further one."""
        names = (t.name for t in self.traits if t.affinity == affinity)
        return next((name for name in names if name not in self.further), None)

    def with_traits(self, traits: Iterable[Trait]) -> "Draft":
        by_rating = sorted(traits, key=lambda trait: -trait.rating)
        further = [name for name in self.further if name in [t.name for t in by_rating]]
        return self.but(traits=by_rating, further=further)

    def replacing(self, old: Sequence[str | None], new: Sequence[Trait]) -> "Draft":
        """Put `new` in the spots of `old`, and then in the highest free ones.

        A trait that is in both keeps its spot and its descriptor.
        """
        leaving = {trait.name: trait for trait in self.traits if trait.name in old}
        traits = {trait.name: trait for trait in self.traits if trait.name not in leaving}
        staying = {trait.name for trait in new}
        spots = [t.rating for t in leaving.values() if t.name not in staying] + self.free_ratings()
        for trait in new:
            if trait.name in traits:
                raise AgainstTheRules(
                    f"No trait is taken twice, and {trait.name} is taken already."
                )
            traits[trait.name] = leaving.get(trait.name) or trait.but(rating=spots.pop(0))
        return self.with_traits(traits.values())


def require_own_draft(table: Table, id: str) -> Draft:
    """A draft that the viewer may make choices for."""
    if character := table.seen(Character, id):
        raise Conflict(f"{character.name} is finished, and no longer a draft.")
    draft = table.get(Draft, id)
    table.require_seat(draft.player, draft.name or "this character")
    return draft


class DraftCommand(Command):
    """A choice for a draft, made by its player or the Guide."""

    roles = AT_THE_TABLE

    draft: Id
    """The draft."""

    def apply(self, table: Table) -> Draft:
        return table.put(self.revise(require_own_draft(table, self.draft), table))

    @abstractmethod
    def revise(self, draft: Draft, table: Table) -> Draft: ...


class StartDraft(Command):
    """Begin a character."""

    roles = AT_THE_TABLE

    name: Name | None = None
    """Their name, which can wait."""
    player: Id | None = None
    """The seat that will play them. A player's own drafts need not say."""
    portrait: Portrait | None = None
    """The http or https address of their picture."""

    def apply(self, table: Table) -> Draft:
        return table.put(Draft.of(self, id=table.new_id(), player=seat_for(table, self.player)))


class UpdateDraft(Update, DraftCommand, of=Draft, fields="name notes portrait"):
    """Name a draft, or change its notes or portrait. What is left out stays as it is."""

    def revise(self, draft: Draft, table: Table) -> Draft:
        return draft.but(**self.edits())


class DiscardDraft(Command):
    """Throw a draft away. Experiences that others shared with it wait for another companion."""

    roles = AT_THE_TABLE

    draft: Id
    """The draft."""

    def apply(self, table: Table) -> Removed:
        return table.remove(require_own_draft(table, self.draft))


class WaiveRules(Command):
    """Say which table-wide rules of creation are set aside for everyone."""

    rules: tuple[TableRule, ...]
    """All the rules to waive. An empty list restores them all."""

    def apply(self, table: Table) -> Waivers:
        return table.put(Waivers.at(table).but(rules=sorted(set(self.rules))))


class WaiveRulesForDraft(DraftCommand):
    """Say which table-wide rules are set aside for one draft, such as a late joiner's."""

    roles = frozenset({Role.GUIDE})

    rules: tuple[TableRule, ...]
    """All the rules to waive. An empty list restores them all."""

    def revise(self, draft: Draft, table: Table) -> Draft:
        return draft.but(waived=sorted(set(self.rules)))

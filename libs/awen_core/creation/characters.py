"""Writing, changing and deleting a whole sheet in one step."""

from typing import Annotated

from pydantic import Field

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.entities import Concealable, Removed
from awen_core.campaign.players import seat_for
from awen_core.campaign.portraits import Portrait
from awen_core.campaign.table import Table
from awen_core.campaign.updates import Update
from awen_core.catalog.homebrew import catalog_of
from awen_core.characters.character import Character, Origins, Threat, played
from awen_core.characters.departed import Departed
from awen_core.characters.tactics import Tactics
from awen_core.creation.drafts import Draft
from awen_core.creation.kith_and_culture import ancestral_culture_choice, other_kith_choice
from awen_core.creation.namesakes import put_numbered
from awen_core.creation.sheets import TraitChoice, with_traits
from awen_core.creation.table_rules import TableRule
from awen_core.refusals import InvalidInput
from awen_core.scenes.marking import with_checked_tactics
from awen_core.values import Id, Name, Text

TraitChoices = Annotated[tuple[TraitChoice, ...], Field(max_length=20)]


class CreateCharacter(Concealable, Command):
    """Make a whole character from ten traits. Boons follow from them, and wealth starts at 50."""

    roles = AT_THE_TABLE

    name: Name
    """The character's name."""
    traits: TraitChoices
    """A kith, a culture, praxes of two affinities and at least three vocations, rated 4, 3, 3, 2,
    2, 2, 1, 1, 1 and 1. The first three vocations are their career."""
    mixed_with: Name | None = None
    """For mixed ancestry: the other parent's kith."""
    ancestral_culture: Name | None = None
    """A culture of their own kith. By default the one they were raised in, if it is."""
    player: Id | None = None
    """The seat that will play them. A player's own characters need not say."""
    notes: Text = ""
    """Anything else for the sheet."""
    portrait: Portrait | None = None
    """The http or https address of their picture."""

    def apply(self, table: Table) -> Character:
        if self.hidden or self.guide_notes:
            table.require_guide("hide a character or keep notes on one")
        blank = Character.of(
            self, id=table.new_id(), player=seat_for(table, self.player), traits=()
        )
        catalog = catalog_of(table)
        character = with_traits(blank, [choice.trait(catalog) for choice in self.traits], catalog)
        return put_numbered(table, character.but(origins=self._origins(table, character)))

    def _origins(self, table: Table, character: Character) -> Origins:
        """The short cut answers only to the rules of one sheet, not to those of the table."""
        draft = Draft.of(character, waived=tuple(TableRule))
        ancestry, home = ancestral_culture_choice(table, draft), draft.view(table).home_culture
        ancestral = self.ancestral_culture or (home if home in ancestry.options else None)
        return character.origins.but(
            mixed_with=self.mixed_with
            and other_kith_choice(table, draft).take(self.mixed_with).name,
            ancestral_culture=ancestral and ancestry.take(ancestral).name,
        )


class CreateOpponent(Concealable, Command):
    """Make an opponent who has a threat in place of traits."""

    name: Name
    """What they are called. A name that is taken gets a number, as in "Wolf 2"."""
    threat: Threat
    """The dice that they roll."""
    threat_hidden: bool = False
    """Keep those dice, and the odds against them, from the table."""
    notes: Text = ""
    """Anything else for the sheet."""
    portrait: Portrait | None = None
    """The http or https address of their picture."""
    tactics: Tactics | None = None
    """Have them play themselves. An empty object gives the usual tactics."""

    def apply(self, table: Table) -> Character:
        opponent = Character.of(self, id=table.new_id(), wealth=0)
        return put_numbered(table, with_checked_tactics(table, opponent))


class UpdateCharacter(
    Update,
    Command,
    of=Character,
    fields="name notes portrait traits threat threat_hidden wealth hidden guide_notes tactics",
):
    """Change a sheet. What is left out stays as it is.

    A player may change only the name, notes and portrait.
    """

    roles = AT_THE_TABLE

    id: Id
    """The character."""
    traits: TraitChoices | None = None
    """All ten traits. Boons follow from them."""
    threat: Threat | None = None
    """For an opponent with no traits: a new threat."""
    hidden: bool | None = None
    """Hide them or reveal them. Their own player always sees them."""
    tactics: Tactics | None = None
    """Have an opponent play themselves, in place of any earlier tactics. Null hands them back to
    the Guide."""

    def apply(self, table: Table) -> Character:
        character = played(table, self.id)
        edits = self.edits("traits")
        if self.threat is None:  # Only being given traits takes an opponent's threat away.
            edits.pop("threat", None)
        if self.traits is not None or edits.keys() - {"name", "notes", "portrait"}:
            table.require_guide("change more of a sheet than its name, notes and portrait")
        if self.traits is not None:
            catalog = catalog_of(table)
            traits = [choice.trait(catalog, character.traits) for choice in self.traits]
            character = with_traits(character, traits, catalog)
        if self.threat is not None and character.traits:
            raise InvalidInput(f"{character.name} rolls their traits, so they have no threat.")
        changed = character.but(**edits)
        if "tactics" in edits:
            changed = with_checked_tactics(table, changed)
        if "name" in edits or changed.hidden != character.hidden:
            return put_numbered(table, changed)
        return table.put(changed)


class AssignCharacter(Command):
    """Hand a character to a player, or take them back."""

    id: Id
    """The character."""
    player: Id | None = None
    """The seat that will play them, or null for the Guide."""

    def apply(self, table: Table) -> Character:
        character = table.get(Character, self.id)
        return put_numbered(table, character.but(player=seat_for(table, self.player)))


class DeleteCharacter(Command):
    """Delete a character. Exchanges they took part in stay on record."""

    id: Id
    """The character."""

    def apply(self, table: Table) -> Removed:
        character = table.get(Character, self.id)
        table.put(Departed.of(character, ordinal=0))
        return table.remove(character)

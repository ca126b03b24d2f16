"""A character who arrives from another campaign."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Self

from pydantic import Field

from awen_core.campaign.commands import Command
from awen_core.campaign.entities import Entity
from awen_core.campaign.groups import Group, GroupSpec
from awen_core.campaign.plugin_data import PluginData, add_travelling
from awen_core.campaign.table import Table
from awen_core.catalog.homebrew import AddHomebrew, Homebrew
from awen_core.catalog.packs import FaultyPack, Pack, Section, needed_for
from awen_core.characters.character import Character
from awen_core.creation.groups import group_for
from awen_core.creation.namesakes import put_numbered
from awen_core.creation.questions import Story
from awen_core.creation.sheets import SECTIONS
from awen_core.creation.ties import Tie
from awen_core.refusals import Conflict, InvalidInput
from awen_core.values import Document, Id


class ImportCharacter(Command):
    """Add a character with their story and groups, and any homebrew of theirs that is lacking.

    What pointed into the old campaign is left behind: their seat, places and other characters.
    An opponent whose name is taken gets a number.
    """

    imports = True

    character: Character
    stories: tuple[Story, ...]
    groups: tuple[Group, ...]
    ties: tuple[Tie, ...]
    pack: Pack
    plugin_data: tuple[PluginData, ...] = Field((), exclude=True)
    """The log has these among its changes, and needs no second copy."""

    @classmethod
    def from_entities(cls, entities: Iterable[Entity]) -> Self:
        found = list(entities)
        characters = [entity for entity in found if isinstance(entity, Character)]
        if len(characters) != 1:
            raise InvalidInput(f"This export holds {len(characters)} characters, not one.")
        return cls(
            character=characters[0],
            stories=tuple(entity for entity in found if isinstance(entity, Story)),
            groups=tuple(entity for entity in found if isinstance(entity, Group)),
            ties=tuple(entity for entity in found if isinstance(entity, Tie)),
            pack=next((entity.pack for entity in found if isinstance(entity, Homebrew)), Pack()),
            plugin_data=tuple(entity for entity in found if isinstance(entity, PluginData)),
        )

    def apply(self, table: Table) -> Character:
        id = self.character.id
        if table.find(Character, id):
            raise Conflict("This campaign already has a character with that id.")
        self._add_homebrew(table)
        for story in self.stories:
            table.put(story.but(id=id, ordinal=0))
        ties = defaultdict[Id | None, list[Tie]](list)
        for tie in self.ties:
            ties[tie.group].append(tie)
        for group in self.groups:
            spec = GroupSpec.of(group, place=None)
            here = group_for(table, spec, hidden=group.hidden or self.character.hidden)
            table.put(here.but(guide_notes=here.guide_notes or group.guide_notes))
            for tie in ties[group.id]:
                table.put(
                    tie.but(id=table.new_id(), ordinal=0, character=id, group=here.id, place=None)
                )
        add_travelling(table, self.character, self.plugin_data)
        arrived = self.character.but(ordinal=0, player=None, set_aside=None)
        return table.put(arrived) if arrived.traits else put_numbered(table, arrived)

    def _add_homebrew(self, table: Table) -> None:
        pack = needed_for(_entries_used(self.character), self.pack, Homebrew.at(table).whole())
        try:
            if pack != Pack():
                AddHomebrew(pack=Document(dict(pack))).apply(table)
        except FaultyPack as clash:
            raise InvalidInput(
                f"{self.character.name}'s homebrew does not fit this campaign:\n{clash.message}\n"
                "Where a name is taken, change it throughout the export, or remove this "
                "campaign's entry with removeHomebrew. Then import again."
            ) from clash


def _entries_used(character: Character) -> Iterator[tuple[Section, str]]:
    """Affinities and categories are reached through the entries that refer to them."""
    for trait in character.traits:
        yield SECTIONS[trait.kind], trait.entry
        if trait.toward:
            yield Section.VOCATIONS, trait.toward
    yield from ((Section.BOONS, boon.name) for boon in character.boons)
    if kith := character.origins.mixed_with:
        yield Section.KITHS, kith
    if culture := character.origins.ancestral_culture:
        yield Section.CULTURES, culture

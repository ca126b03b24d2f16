"""A campaign's own catalog: the book, plus its homebrew, less what it has switched off."""

from typing import Any

from pydantic import Field

from awen_core.campaign.commands import Command
from awen_core.campaign.entities import Identified, Singleton
from awen_core.campaign.table import Table, remembered
from awen_core.campaign.visibility import Public
from awen_core.catalog.catalog import Catalog, book, index, look_up, no_one_entry, spellings_of
from awen_core.catalog.entries import CatalogEntry
from awen_core.catalog.packs import (
    MAX_ENTRIES,
    REFERENCES,
    FaultyPack,
    Pack,
    Section,
    entries,
    overlaid,
    read_pack,
)
from awen_core.names import Spellings, identity
from awen_core.refusals import Conflict
from awen_core.values import Document, Name, Value


class EntryName(Value):
    """One entry of the catalog."""

    section: Section
    """The section it is in."""
    name: Name
    """Its name."""


class HomebrewFields(Value):
    pack: Public[Pack] = Pack()
    """The entries that the campaign has added or replaced."""
    switched_off: Public[tuple[EntryName, ...]] = ()
    """The entries that cannot be chosen."""


class HomebrewView(HomebrewFields, Identified):
    """How a campaign's catalog differs from the book."""


class Homebrew(HomebrewFields, Singleton):
    kind = "homebrew"

    def view(self, table: Table) -> HomebrewView:
        return self.show(HomebrewView, table.viewer)

    def writing(self) -> dict[str, Any]:
        return self.pack.model_dump()

    def whole(self) -> Catalog:
        """The catalog with nothing switched off."""
        return book().but(**overlaid(book(), self.pack))


@remembered(Homebrew)
def catalog_of(table: Table) -> Catalog:
    """What can be chosen here. A kith takes its cultures with it, and an affinity its praxes."""
    homebrew = table.find(Homebrew, Homebrew.kind)
    if homebrew is None:
        return book()
    whole = homebrew.whole()
    off = {(entry.section, identity(entry.name)) for entry in homebrew.switched_off}

    def is_on(section: Section, entry: CatalogEntry) -> bool:
        field, parent = REFERENCES.get(section, ("name", section))
        if parent is not Section.BOONS and (parent, identity(getattr(entry, field))) in off:
            return False
        return (section, identity(entry.name)) not in off

    return whole.but(**{s: [e for e in entries(whole, s) if is_on(s, e)] for s in Section})


class AddHomebrew(Command):
    """Add entries to the campaign's catalog, or change them. Existing sheets stay as they are."""

    pack: Document
    """Lists of entries by section, in the format of `GET /v1/catalog`."""

    def apply(self, table: Table) -> Homebrew:
        homebrew = Homebrew.at(table)
        pack = read_pack(self.pack, homebrew.whole())
        return table.put(homebrew.but(pack=overlaid(homebrew.pack, pack)))


class RemoveHomebrew(Command):
    """Remove some of the campaign's own entries. Existing sheets stay as they are."""

    entries: tuple[EntryName, ...] = Field(max_length=MAX_ENTRIES)
    """The entries. Those that refer to each other must go together."""

    def apply(self, table: Table) -> Homebrew:
        homebrew = Homebrew.at(table)
        rest = {section: self._remaining(homebrew.pack, section) for section in Section}
        try:
            homebrew = homebrew.but(pack=read_pack(rest, book()))
        except FaultyPack as pack:
            raise Conflict(f"That would leave other entries broken:\n{pack.message}") from pack

        whole = homebrew.whole()
        names = {section: index(entries(whole, section)) for section in Section}
        off = [e for e in homebrew.switched_off if identity(e.name) in names[e.section]]
        return table.put(homebrew.but(switched_off=off))

    def _remaining(self, pack: Pack, section: Section) -> list[CatalogEntry]:
        left = {entry.name: entry for entry in entries(pack, section)}
        spellings = Spellings(spellings_of(entries(pack, section)))
        for name in (unwanted.name for unwanted in self.entries if unwanted.section is section):
            found = [entry for entry in spellings.matching(name) if entry.name in left]
            if len(found) != 1:
                what = f"among this campaign's own {section}"
                raise no_one_entry(name, found, [*left.values()], what)
            del left[found[0].name]
        return [*left.values()]


class SwitchEntry(EntryName, Command):
    """Switch an entry off, so that it cannot be chosen, or on again. Existing sheets keep it."""

    on: bool
    """Whether it can be chosen."""

    def apply(self, table: Table) -> Homebrew:
        homebrew = Homebrew.at(table)
        among = entries(homebrew.whole(), self.section)
        entry = EntryName.of(self, name=look_up(self.name, among, f"among the {self.section}").name)
        off = [other for other in homebrew.switched_off if other != entry]
        return table.put(homebrew.but(switched_off=off if self.on else [*off, entry]))

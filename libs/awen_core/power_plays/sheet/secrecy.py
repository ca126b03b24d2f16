"""What the table may hear of a sheet: nothing that names what is hidden."""

from collections import ChainMap
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from awen_core.campaign.factions import Faction
from awen_core.campaign.groups import Group
from awen_core.campaign.regions import Region
from awen_core.campaign.table import Table, remembered
from awen_core.campaign.viewers import GUIDE
from awen_core.characters.character import Character
from awen_core.power_plays.naming import LooseMatcher
from awen_core.power_plays.sheet.parts import Heading, SheetPart
from awen_core.power_plays.sheet.record import Sheet, SheetFaction
from awen_core.references import Names, Prose, referred_to, told


def names_on(sheet: Sheet, table: Table) -> Names:
    """The present name of everything that a sheet can refer to, its own factions first."""
    own: dict[str, str] = {entry.key: _name_of(entry, table) for entry in sheet.factions}
    return ChainMap(_cast(table).names, own)


def _name_of(entry: SheetFaction, table: Table) -> str:
    return (table.find(Faction, entry.faction) or _renamed_group(entry, table) or entry).name


def _renamed_group(entry: SheetFaction, table: Table) -> Group | None:
    """The spot's group, if that has been renamed and the spot has not."""
    groups = (table.find(Group, id) for id in entry.linked_groups(table)[:1])
    return next((g for g in groups if g and g.first_name and not entry.renamed), None)


def _nameable(table: Table) -> list[Character | Faction | Group]:
    return [*table.all(Character), *table.all(Faction), *table.all(Group)]


class _Cast(NamedTuple):
    """The campaign's own names by id, which are the same for every sheet."""

    names: dict[str, str]
    known: dict[str, str]
    hidden: dict[str, str]


@remembered(Character, Faction, Group, Region)
def _cast(table: Table) -> _Cast:
    names: dict[str, str] = {each.id: each.name for each in _nameable(table)}
    known: dict[str, str] = {each.id: each.name for each in _nameable(table) if not each.hidden}
    hidden = {id: name for id, name in names.items() if id not in known}
    for region in table.all(Region):
        sites = (site for site in region.sites if site.hidden)
        hidden |= {f"{region.id} {site.marker}": site.name for site in sites if site.name}
    return _Cast(names, known, hidden)


@remembered(Character, Faction, Group, Region)
def _matchers(table: Table) -> tuple[LooseMatcher, LooseMatcher]:
    """For the known and the hidden.

    Visible groups are left out, so that a hidden faction of the same name stays secret.
    """
    cast, groups = _cast(table), {group.id for group in table.all(Group)}
    known = {id: name for id, name in cast.known.items() if id not in groups}
    return LooseMatcher(known), LooseMatcher(cast.hidden)


class Secrets:
    """A faction is known if the campaign shows it, or if it is only on the sheet and revealed."""

    def __init__(self, table: Table, sheet: Sheet, revealed: Collection[SheetPart]) -> None:
        table = table.seen_as(GUIDE)  # Nothing here depends on who asks, so all share the work.
        self._table, self._sheet, self._revealed = table, sheet, revealed
        self.names = names_on(sheet, table)
        keys = {entry.key: self._is_known(entry) for entry in sheet.factions}
        self._own_known: dict[str, str] = {k: self.names[k] for k in keys if keys[k]}
        self._own_hidden: dict[str, str] = {k: self.names[k] for k in keys if not keys[k]}
        self.known = ChainMap(_cast(table).known, self._own_known)
        self._hidden = ChainMap(_cast(table).hidden, self._own_hidden)

    def given_away_by(self, part: SheetPart) -> list[str]:
        """The hidden names that showing a part would bring out."""
        lines = self._sheet.lines(part)
        subject = part.key if part.section is Heading.FACTION else None
        if part.section in (Heading.INSTIGATORS, Heading.TARGET):
            subject = getattr(self._sheet, part.section)
        hidden = [self.names[subject]] if subject and subject not in self.known else []
        return list(dict.fromkeys(hidden + self.named_in(lines)))

    def named_in(self, lines: Iterable[Prose]) -> list[str]:
        """Hidden names in some text, whether as references or in plain words of any case."""
        prose = "\n".join(lines)
        ids = referred_to(prose) + self._matcher.found_in(told(prose, self.names))
        return [self._hidden[id] for id in dict.fromkeys(ids) if id in self._hidden]

    def fit_to_show(self) -> Sheet:
        """The sheet without those quarrels whose subject is itself a secret."""
        factions = [
            entry.but(opposed_by=[q for q in entry.opposed_by if not self.named_in([q.over])])
            for entry in self._sheet.factions
        ]
        return self._sheet.but(factions=factions)

    def _is_known(self, entry: SheetFaction) -> bool:
        if faction := self._table.find(Faction, entry.faction):
            return not faction.hidden
        group = _renamed_group(entry, self._table)
        if group and group.hidden and group.name != entry.name:
            return False
        return SheetPart(section=Heading.FACTION, key=entry.key) in self._revealed

    @cached_property
    def _matcher(self) -> LooseMatcher:
        known, hidden = _matchers(self._table)
        return LooseMatcher(self._own_known) | known | LooseMatcher(self._own_hidden) | hidden

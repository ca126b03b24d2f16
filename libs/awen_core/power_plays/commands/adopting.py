"""Taking a draft into the campaign: keeping its sheet, and making its factions real."""

from awen_core.campaign.commands import Command
from awen_core.campaign.factions import Faction, unclaimed_groups
from awen_core.campaign.groups import spelling, spelt
from awen_core.campaign.table import Table
from awen_core.power_plays.plays import PowerPlay, save_sheet
from awen_core.power_plays.sheet.parts import Heading, SheetPart
from awen_core.power_plays.sheet.record import Sheet, SheetFaction
from awen_core.power_plays.sheet.secrecy import names_on
from awen_core.references import Names, redirected, referred_to, told
from awen_core.values import Id

_NOTE = "In the latest power play:"


class KeepPowerPlay(Command):
    """Store a generated sheet, as a new power play or in place of the one that it regenerates."""

    sheet: Sheet
    """The sheet, as a worker wrote it."""
    replacing: Id | None = None
    """The power play that it regenerates. Only its pinned parts stay revealed."""

    def apply(self, table: Table) -> PowerPlay:
        play = table.get(PowerPlay, self.replacing) if self.replacing else None
        play = play or PowerPlay(id=table.new_id())
        # A pinned part may have been edited since the draft was asked for.
        kept = [p for p in self.sheet.parts() if p in play.pinned and p in play.revealed]
        same = [p for p in kept if _read(table, play.sheet, p) == _read(table, self.sheet, p)]
        return save_sheet(table, play.but(revealed=same), self.sheet)


class AdoptPowerPlay(Command):
    """Make a sheet's factions the campaign's own. New ones are hidden until they are revealed.

    A faction that the table can already see gains only Guide's notes and hidden opponents.
    """

    id: Id
    """The power play."""

    def apply(self, table: Table) -> PowerPlay:
        play = table.get(PowerPlay, self.id)
        names = names_on(play.sheet, table)
        factions = {e.key: _adopt(table, play, e, names[e.key]) for e in play.sheet.factions}
        ids: dict[str, str] = {key: faction.id for key, faction in factions.items()}
        for entry in play.sheet.rewritten(lambda prose: redirected(prose, ids, names)).factions:
            opponents = [factions[quarrel.key] for quarrel in entry.opposed_by]
            faction = table.get(Faction, ids[entry.key]).retold(table)
            table.put(_updated(faction, entry, opponents, names))
        entries = [entry.but(faction=factions[entry.key].id) for entry in play.sheet.factions]
        return save_sheet(table, play, play.sheet.but(factions=entries))


def counterpart(table: Table, entry: SheetFaction, name: str) -> Faction | None:
    """The faction that a spot stands for: its own, or its group's, or one of its present name."""
    if faction := table.find(Faction, entry.faction):
        return faction
    groups, factions = set(entry.linked_groups(table)), table.all(Faction)
    found = [f for f in factions if groups and groups.intersection(f.linked_groups(table))]
    found = found or table.having(Faction, spelt, spelling(name))
    return min(found, key=lambda faction: faction.hidden, default=None)


def _read(table: Table, sheet: Sheet, part: SheetPart) -> list[object]:
    if part.section in (Heading.INSTIGATORS, Heading.TARGET):
        return [getattr(sheet, part.section)]
    names = names_on(sheet, table)
    return [told(line, names) for line in sheet.lines(part)]


def _adopt(table: Table, play: PowerPlay, entry: SheetFaction, name: str) -> Faction:
    """A spot's counterpart, made if need be, and linked to the spot's groups."""
    groups = entry.linked_groups(table)
    if faction := counterpart(table, entry, name):
        # A faction in plain sight gains nothing that the table could see.
        more = groups if faction.hidden and not entry.faction else ()
        both = dict.fromkeys((*faction.linked_groups(table), *more))
        return table.put(faction.but(groups=tuple(both)))
    hidden = SheetPart(section=Heading.FACTION, key=entry.key) not in play.revealed
    groups = groups or tuple(unclaimed_groups(table, name, hidden=hidden))
    return table.put(Faction(id=table.new_id(), name=name, hidden=hidden, groups=groups))


def _updated(
    faction: Faction, entry: SheetFaction, opponents: list[Faction], names: Names
) -> Faction:
    """A hidden faction takes its spot's lines. A visible one gets them in its Guide's notes."""
    lines = {
        line: text for line in entry.public_lines if (text := told(getattr(entry, line), names))
    }
    added = [o.id for o in opponents if o.id != faction.id and (faction.hidden or o.hidden)]
    faction = faction.but(opposed_by=tuple(dict.fromkeys((*faction.opposed_by, *added))))
    if faction.hidden:
        prose = faction.adopted | {line: getattr(entry, line) for line in lines}
        return faction.but(adopted={k: v for k, v in prose.items() if referred_to(v)}, **lines)
    news = [
        f"{line.capitalize()}: {' '.join(text.split())}"
        for line, text in lines.items()
        if text != getattr(faction, line)
    ]
    notes = [n for n in faction.guide_notes.split("\n\n") if n and not n.startswith(_NOTE)]
    notes += ["\n".join([_NOTE, *news])] if news else []
    return faction.but(guide_notes="\n\n".join(notes))

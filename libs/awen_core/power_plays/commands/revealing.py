"""Showing a power play to the table, a part at a time."""

from awen_core.campaign.commands import Command
from awen_core.campaign.factions import Faction
from awen_core.campaign.quotations import refuse_hidden_sentences
from awen_core.campaign.table import Table
from awen_core.names import listed
from awen_core.power_plays.commands.adopting import counterpart
from awen_core.power_plays.naming import mid_sentence
from awen_core.power_plays.plays import PowerPlay
from awen_core.power_plays.sheet.parts import Heading, Parts
from awen_core.power_plays.sheet.record import SheetFaction
from awen_core.power_plays.sheet.secrecy import Secrets, names_on
from awen_core.references import told
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id


class RevealPowerPlay(Command):
    """Show the table some parts of a power play. A faction comes out of hiding with its part.

    A part that names anything still hidden is refused: reveal that first, or in the same step.
    So is one that repeats a sentence from a tie that the table cannot see.
    """

    id: Id
    """The power play."""
    parts: Parts
    """The parts to show."""

    def apply(self, table: Table) -> PowerPlay:
        play = table.get(PowerPlay, self.id)
        parts = [play.part(part) for part in self.parts]
        spots = {part: str(part.key) for part in parts if part.section is Heading.FACTION}
        for key in spots.values():
            play = _record_name(table, play, key)
        exposed = {part: _unhide(table, play.sheet.faction(key)) for part, key in spots.items()}
        play = play.but(revealed=tuple(dict.fromkeys((*play.revealed, *parts))))
        secrets = Secrets(table, play.sheet, play.revealed)
        for part in parts:
            if hidden := secrets.given_away_by(part) or secrets.named_in(exposed.get(part, ())):
                names = listed(dict.fromkeys(map(mid_sentence, hidden)))
                raise AgainstTheRules(
                    f"Revealing the {part.section} would name {names}, still hidden from the "
                    "table. Reveal that as well, or reword it.",
                    dict.fromkeys(hidden),
                )
            lines = "\n".join([*play.sheet.lines(part), *exposed.get(part, ())])
            refuse_hidden_sentences(table, told(lines, secrets.names), part.section)
        return table.put(play)


def _record_name(table: Table, play: PowerPlay, key: str) -> PowerPlay:
    """Store a spot's present name as it is revealed. One that a hidden faction has is refused."""
    entry = play.sheet.faction(key)
    name = names_on(play.sheet, table)[entry.key]
    faction = counterpart(table, entry, name)
    if faction and faction.hidden and faction.id != entry.faction:
        raise AgainstTheRules(
            f"Revealing the faction would give away {mid_sentence(faction.name)}, still hidden "
            "from the table. Put that faction in its spot, or reveal it first.",
            [faction.name],
        )
    entry = entry.but(name=name, groups=entry.linked_groups(table))
    return play.but(sheet=play.sheet.with_faction(entry))


def _unhide(table: Table, entry: SheetFaction) -> list[str]:
    """Bring a spot's faction out of hiding, and give the text that comes to light with it."""
    faction = table.find(Faction, entry.faction)
    if not (faction and faction.hidden):
        return []
    faction = table.put(faction.but(hidden=False)).retold(table)
    return [faction.connection, faction.resources, faction.agenda]


class ConcealPowerPlay(Command):
    """Take back revealed parts. A campaign's faction stays in view until it is hidden itself."""

    id: Id
    """The power play."""
    parts: Parts
    """The parts to hide again."""

    def apply(self, table: Table) -> PowerPlay:
        play = table.get(PowerPlay, self.id)
        parts = [play.part(part) for part in self.parts]
        return table.put(play.but(revealed=[part for part in play.revealed if part not in parts]))

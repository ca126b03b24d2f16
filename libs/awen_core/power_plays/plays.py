"""A power play in a campaign: its sheet, what is pinned, and what the table has been shown."""

from typing import Any

from awen_core.campaign.entities import Entity, Identified
from awen_core.campaign.table import Table, remembered
from awen_core.campaign.visibility import Private
from awen_core.characters.character import Character
from awen_core.creation.drafts import Draft
from awen_core.creation.party import party
from awen_core.power_plays.naming import LooseMatcher
from awen_core.power_plays.sheet.findings import Finding, check
from awen_core.power_plays.sheet.parts import SENTENCES, Heading, SheetPart
from awen_core.power_plays.sheet.reading import PowerPlayDraft, read_parts, read_whole
from awen_core.power_plays.sheet.record import Quarrel, Sheet, SheetFaction, SheetVisitor
from awen_core.power_plays.sheet.secrecy import Secrets, names_on
from awen_core.refusals import InvalidInput
from awen_core.values import Id


class PowerPlayView(PowerPlayDraft, Identified):
    """An intrigue among factions. Anyone but the Guide sees only the parts that are revealed."""

    revealed: tuple[SheetPart, ...]
    """The parts that the table can see."""
    pinned: tuple[SheetPart, ...] = ()
    """The parts that regenerating keeps. Empty for all but the Guide."""
    findings: tuple[Finding, ...] = ()
    """What is missing or inconsistent. Empty for all but the Guide."""


class PowerPlay(Entity):
    kind = "power play"
    limit = 500

    sheet: Private[Sheet] = Sheet()
    pinned: Private[tuple[SheetPart, ...]] = ()
    revealed: Private[tuple[SheetPart, ...]] = ()
    mentions: Private[tuple[Id, ...]] = ()
    """Those named in its plain words. Sync sends it again when one of them is hidden or shown."""

    def seen_by(self, table: Table) -> bool:
        return table.viewer.is_guide or bool(self.revealed and self._on_show(table)[0])

    def view(self, table: Table) -> PowerPlayView:
        shown, secrets = self._on_show(table)
        own = {"id": self.id, "revision": self.revision_for(table.viewer), "revealed": shown}
        if not table.viewer.is_guide:
            return PowerPlayView.of(read_parts(secrets.fit_to_show(), secrets.known, shown), **own)
        findings = check(self.sheet, secrets.names, party_names(table))
        whole = read_whole(self.sheet, secrets.names)
        return PowerPlayView.of(whole, pinned=self.pinned, findings=findings, **own)

    def in_hindsight(self, latest: "PowerPlay") -> "PowerPlay":
        return self.but(revealed=[part for part in self.revealed if part in latest.revealed])

    def as_seen(self, table: Table) -> "PowerPlay":
        """The revealed parts alone, rebuilt from the view so that nothing else can slip in."""
        view = self.view(table)
        keys = {faction.key for faction in view.factions}
        factions = [
            SheetFaction.of(
                faction,
                believes="",
                opposed_by=[Quarrel.of(c) for c in faction.collisions if c.key in keys],
            )
            for faction in view.factions
        ]
        sheet = Sheet(
            groups=view.groups,
            factions=tuple(factions),
            visitors=tuple(SheetVisitor.of(visitor) for visitor in view.visitors),
        ).but(
            **{
                side: key
                for side in ("instigators", "target")
                if getattr(view.strife, side) and (key := getattr(self.sheet, side)) in keys
            },
            **{line: getattr(view, line) or "" for line in ("title", "location", "truth")},
            **{line: getattr(view.strife, line) or "" for line in SENTENCES},
        )
        return PowerPlay.of(view, sheet=sheet, ordinal=self.ordinal)

    def writing(self) -> dict[str, Any]:
        """Revealing a faction and adopting it both note what it stands for."""
        return self.sheet.model_dump(
            exclude={"factions": {"__all__": {"name", "faction", "groups"}}}
        )

    def part(self, part: SheetPart) -> SheetPart:
        """The part as this sheet knows it. One that it lacks is refused."""
        if part.section is Heading.FACTION:
            return SheetPart(section=part.section, key=self.sheet.faction(part.key or "").key)
        if part.section is Heading.VISITOR:
            return SheetPart(section=part.section, key=self.sheet.visitor(part.key or "").key)
        if part.key:
            raise InvalidInput(f"Only a faction or a visitor has a key, not the {part.section}.")
        return SheetPart(section=part.section)

    def _on_show(self, table: Table) -> tuple[list[SheetPart], Secrets]:
        """An earlier version, as in the history, shows only what is revealed now as well."""
        now = table.find(PowerPlay, self.id) or self
        revealed = [part for part in self.revealed if part in now.revealed]
        secrets = Secrets(table, self.sheet, revealed)
        return [part for part in revealed if not secrets.given_away_by(part)], secrets


@remembered(Character, Draft)
def party_names(table: Table) -> dict[str, str]:
    return {member.id: member.name for member in party(table) if isinstance(member, Character)}


def save_sheet(table: Table, play: PowerPlay, sheet: Sheet) -> PowerPlay:
    """Store a sheet, with its links to groups as ids, and without pins on parts that have gone."""
    sheet = sheet.but(factions=[f.but(groups=f.linked_groups(table)) for f in sheet.factions])
    roll = LooseMatcher(names_on(Sheet(), table))
    parts = set(sheet.parts())
    return table.put(
        play.but(
            sheet=sheet,
            mentions=roll.found_in("\n".join(sheet.passages())),
            pinned=[part for part in play.pinned if part in parts],
            revealed=[part for part in play.revealed if part in parts],
        )
    )

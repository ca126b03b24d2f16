"""All that the generator needs of a request and its campaign, gathered for a worker."""

from pydantic import Field

from awen_core.campaign.factions import Faction
from awen_core.campaign.groups import spelling
from awen_core.campaign.table import Table
from awen_core.power_plays.generator.pins import PinnedParts, Pins, merge_pins, pinned_parts
from awen_core.power_plays.generator.setting import KnownGroup, Setting, setting_of
from awen_core.power_plays.material import material
from awen_core.power_plays.naming import NameMatcher
from awen_core.power_plays.plays import PowerPlay
from awen_core.power_plays.prose import originals_of
from awen_core.power_plays.sheet.record import Sheet, SheetFaction
from awen_core.power_plays.sheet.secrecy import names_on
from awen_core.references import Prose, told
from awen_core.refusals import InvalidInput
from awen_core.values import Value


class Prequel(Value):
    """An earlier power play: its factions, those whom its escalation drew in, and how."""

    factions: tuple[str, ...]
    drawn_in: tuple[str, ...]
    escalation: Prose
    matter: str | None


class GeneratorInput(Value):
    """All that a set of drafts depends on, but for the seed.

    The generator reads plain text. `originals` maps such text back to its form with references.
    """

    setting: Setting
    pins: Pins = Pins()
    size: int | None = None
    kept: PinnedParts = PinnedParts()
    prequel: Prequel | None = None
    originals: dict[str, Prose] = Field(default_factory=dict)


def gather_input(
    table: Table, pins: Pins, size: int | None, regenerate: str | None, sequel_to: str | None
) -> GeneratorInput:
    kept, prequel, sheets = PinnedParts(), None, []
    adopted = [prose for faction in table.all(Faction) for prose in faction.adopted.values()]
    originals = originals_of(adopted, names_on(Sheet(), table))
    if regenerate is not None:
        play = table.get(PowerPlay, regenerate)
        sheets.append(sheet := _plain(table, play))
        passages = (line for part in play.pinned for line in play.sheet.lines(part))
        originals |= originals_of(passages, names_on(play.sheet, table))
        pins, kept = merge_pins(pins, sheet, play.pinned), pinned_parts(sheet, play.pinned)
    if sequel_to is not None:
        play = table.get(PowerPlay, sequel_to)
        sheets.append(sheet := _plain(table, play))
        own = originals_of([play.sheet.escalation], names_on(play.sheet, table))
        prequel = _prequel(sheet).but(escalation=own.get(sheet.escalation, sheet.escalation))
    location = pins.location or next((sheet.location for sheet in sheets if sheet.location), None)
    setting = setting_of(table, location, material().default_location)
    for sheet in sheets:
        setting = _with_factions_of(sheet, setting, kept)
    return GeneratorInput(
        setting=setting, pins=pins, size=size, kept=kept, prequel=prequel, originals=originals
    )


def _plain(table: Table, play: PowerPlay) -> Sheet:
    """A sheet in plain text, under today's names."""
    names = names_on(play.sheet, table)
    sheet = play.sheet.rewritten(lambda prose: told(prose, names))
    factions = [f.but(name=names[f.key], groups=f.linked_groups(table)) for f in sheet.factions]
    return sheet.but(factions=factions)


def _prequel(sheet: Sheet) -> Prequel:
    if not sheet.escalation.strip():
        raise InvalidInput("A sequel starts from an escalation. Give the earlier power play one.")
    names: dict[str, str] = {faction.key: faction.name for faction in sheet.factions}
    drawn_in = NameMatcher(names).found_in(sheet.escalation)
    newcomers = [key for key in drawn_in if key not in (sheet.instigators, sheet.target)]
    return Prequel(
        factions=tuple(names.values()),
        drawn_in=tuple(names[key] for key in newcomers or drawn_in or names),
        escalation=sheet.escalation,
        matter=sheet.structure.matter if sheet.structure else None,
    )


def _with_factions_of(sheet: Sheet, setting: Setting, kept: PinnedParts) -> Setting:
    """With an earlier sheet's factions. All keep their keys, and pinned ones their lines."""
    known = list(setting.known)
    for faction in sheet.factions:
        if not (group := _group_in(faction, known)):
            known.append(group := KnownGroup(name=faction.name, is_person=faction.is_person))
        spot = {"key": faction.key, "name": faction.name, "renamed": faction.renamed}
        changes = {} if group.key else spot
        if faction in kept.factions:
            changes |= {k: text for k in faction.public_lines if (text := getattr(faction, k))}
        known[known.index(group)] = group.but(**changes)
    return setting.but(known=tuple(known))


def _group_in(spot: SheetFaction, known: list[KnownGroup]) -> KnownGroup | None:
    """What a spot stands for: its faction, or its group, or else whatever has its name."""
    found = [group for group in known if spot.faction and group.faction == spot.faction]
    found += [group for group in known if set(group.groups).intersection(spot.groups or ())]
    found += [group for group in known if spelling(group.name) == spelling(spot.name)]
    return found[0] if found else None

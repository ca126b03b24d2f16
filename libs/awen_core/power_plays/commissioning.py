"""Turning a request into a commission, which holds all that a worker needs of the campaign."""

from awen_core.campaign.factions import Faction
from awen_core.campaign.groups import spelling
from awen_core.campaign.table import Table
from awen_core.names import listed
from awen_core.power_plays.material import material
from awen_core.power_plays.pins import Commission, Kept, Pins, Prequel
from awen_core.power_plays.plays import PowerPlay
from awen_core.power_plays.prose import Roll, originals_of
from awen_core.power_plays.secrecy import names_on
from awen_core.power_plays.setting import Known, Setting, setting_of
from awen_core.power_plays.sheet import SENTENCES, Heading, Sheet, SheetFaction, SheetPart
from awen_core.references import Prose, told
from awen_core.refusals import InvalidInput


def commission_for(
    table: Table,
    pins: Pins,
    size: int | None = None,
    regenerate: str | None = None,
    sequel_to: str | None = None,
) -> Commission:
    kept, prequel, sheets = Kept(), None, []
    adopted = [prose for faction in table.all(Faction) for prose in faction.adopted.values()]
    originals = originals_of(adopted, names_on(Sheet(), table))
    if regenerate is not None:
        play = table.get(PowerPlay, regenerate)
        sheets.append(sheet := _plain(table, play))
        originals |= _originals(table, play.sheet, play.pinned)
        pins, kept = _merged(pins, _pins_on(sheet, play.pinned)), _kept(sheet, play.pinned)
    if sequel_to is not None:
        play = table.get(PowerPlay, sequel_to)
        sheets.append(sheet := _plain(table, play))
        own = originals_of([play.sheet.escalation], names_on(play.sheet, table))
        prequel = _prequel(sheet).but(escalation=own.get(sheet.escalation, sheet.escalation))
    location = pins.location or next((sheet.location for sheet in sheets if sheet.location), None)
    setting = setting_of(table, location, material().nowhere)
    for sheet in sheets:
        setting = _with_factions_of(sheet, setting, kept)
    return Commission(
        setting=setting, pins=pins, size=size, kept=kept, prequel=prequel, originals=originals
    )


def _plain(table: Table, play: PowerPlay) -> Sheet:
    """A sheet in plain text, under today's names."""
    names = names_on(play.sheet, table)
    sheet = play.sheet.rewritten(lambda prose: told(prose, names))
    factions = [f.but(name=names[f.key], groups=f.linked_groups(table)) for f in sheet.factions]
    return sheet.but(factions=factions)


def _originals(table: Table, sheet: Sheet, pinned: tuple[SheetPart, ...]) -> dict[str, Prose]:
    passages = (line for part in pinned for line in sheet.lines(part))
    return originals_of(passages, names_on(sheet, table))


def _pins_on(sheet: Sheet, pinned: tuple[SheetPart, ...]) -> Pins:
    """A sentence makes sense only between the same two sides, so it pins them too."""
    sections = {part.section for part in pinned}
    story = bool(sections & {*SENTENCES, Heading.TRUTH, Heading.VISITOR})

    def side(section: Heading) -> str | None:
        key = getattr(sheet, section)
        return sheet.faction(key).name if key and (story or section in sections) else None

    keys = [part.key for part in pinned]
    keys += [visitor.side for visitor in sheet.visitors if visitor.key in keys]
    return Pins(
        location=sheet.location or None if Heading.LOCATION in sections else None,
        factions=tuple(faction.name for faction in sheet.factions if faction.key in keys),
        instigator=side(Heading.INSTIGATORS),
        target=side(Heading.TARGET),
        **{name: getattr(sheet, name) or None for name in SENTENCES if name in sections},
    )


def _merged(asked: Pins, stored: Pins) -> Pins:
    ours, theirs = (p.model_dump(exclude={"factions"}, exclude_none=True) for p in (asked, stored))
    if clashes := [
        f'the {pin} ("{theirs[pin]}" there, "{ours[pin]}" here)'
        for pin in ours
        if pin in theirs and spelling(ours[pin]) != spelling(theirs[pin])
    ]:
        raise InvalidInput(
            f"The sheet and this request pin {listed(clashes)} differently. Drop one of each."
        )
    return Pins(factions=stored.factions + asked.factions, **ours | theirs)


def _kept(sheet: Sheet, pinned: tuple[SheetPart, ...]) -> Kept:
    keys, sections = {part.key for part in pinned}, {part.section for part in pinned}
    story = sections & {*SENTENCES, Heading.TITLE, Heading.TRUTH, Heading.VISITOR}
    return Kept(
        factions=tuple(faction for faction in sheet.factions if faction.key in keys),
        visitors=tuple(visitor for visitor in sheet.visitors if visitor.key in keys),
        matter=sheet.structure.matter if sheet.structure and story else None,
        **{name: getattr(sheet, name) for name in ("title", "groups", "truth") if name in sections},
    )


def _prequel(sheet: Sheet) -> Prequel:
    if not sheet.escalation.strip():
        raise InvalidInput("A sequel starts from an escalation. Give the earlier power play one.")
    names: dict[str, str] = {faction.key: faction.name for faction in sheet.factions}
    drawn_in = Roll(names).found_in(sheet.escalation)
    newcomers = [key for key in drawn_in if key not in (sheet.instigators, sheet.target)]
    return Prequel(
        factions=tuple(names.values()),
        drawn_in=tuple(names[key] for key in newcomers or drawn_in or names),
        escalation=sheet.escalation,
        matter=sheet.structure.matter if sheet.structure else None,
    )


def _with_factions_of(sheet: Sheet, setting: Setting, kept: Kept) -> Setting:
    """Its factions keep their keys, and those that are pinned keep their details."""
    known = list(setting.known)
    for faction in sheet.factions:
        if not (group := _group_in(faction, known)):
            known.append(group := Known(name=faction.name, is_person=faction.is_person))
        spot = {"key": faction.key, "name": faction.name, "renamed": faction.renamed}
        changes = {} if group.key else spot
        if faction in kept.factions:
            lines = ("connection", "resources", "agenda")
            changes |= {line: text for line in lines if (text := getattr(faction, line))}
        known[known.index(group)] = group.but(**changes)
    return setting.but(known=tuple(known))


def _group_in(spot: SheetFaction, known: list[Known]) -> Known | None:
    """What a spot stands for: its faction, or its group, or else whatever has its name."""
    found = [group for group in known if spot.faction and group.faction == spot.faction]
    found += [group for group in known if set(group.groups).intersection(spot.groups or ())]
    found += [group for group in known if spelling(group.name) == spelling(spot.name)]
    return found[0] if found else None

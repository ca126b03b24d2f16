"""A sheet as it is read: only the parts allowed, with every name filled in."""

from collections import ChainMap
from collections.abc import Collection

from awen_core.power_plays.sheet.parts import SENTENCES, Heading, SheetPart
from awen_core.power_plays.sheet.record import Sheet, SheetFaction, SheetVisitor, Structure
from awen_core.references import Names, told
from awen_core.values import Id, Value


class Collision(Value):
    """Where two agendas meet."""

    key: Id
    """The opponent's key on the sheet."""
    name: str
    """The opponent."""
    over: str
    """What the two are contesting."""


class PowerPlayFaction(Value):
    """A faction's spot on a power play's sheet."""

    key: Id
    """What it is known by on this sheet."""
    name: str
    """What the group is called."""
    faction: Id | None
    """The campaign's faction, if it is one."""
    connection: str
    """How it touches the characters."""
    resources: str
    """What it can bring to bear."""
    agenda: str
    """What it wants."""
    opposed_by: tuple[str, ...]
    """The names of the factions in its way."""
    collisions: tuple[Collision, ...]
    """The factions in its way, and what each quarrel is over."""
    believes: str | None
    """What it thinks has happened. For the Guide alone."""


class Strife(Value):
    """The six sentences. One that is blank or unrevealed is null."""

    instigators: str | None
    """The faction that moved first."""
    target: str | None
    """The opponent that it struck at."""
    timing: str | None
    """Why now."""
    deed: str | None
    """What was done."""
    reaction: str | None
    """How the target hit back, too hard or too wide."""
    escalation: str | None
    """How the rest join in, and where it ends if nobody stops it."""


class Visitor(Value):
    """Someone who tries to draw the characters in."""

    key: Id
    """What they are known by on this sheet."""
    side: str | None
    """The faction that they come from. For the Guide alone."""
    character: Id | None
    """The character whom they approach."""
    who: str
    """Who they are."""
    why: str
    """What in that character's past brings them."""
    want: str
    """What they ask for."""
    know: str
    """Their share of the truth."""
    offer: str
    """What they can give."""


class PowerPlayDraft(Value):
    """A power play's sheet, with its names filled in."""

    title: str | None
    """Something to call it by."""
    location: str | None
    """Where it happens."""
    groups: tuple[str, ...]
    """The groups with a presence there, whether or not they are factions."""
    factions: tuple[PowerPlayFaction, ...]
    """The factions that take part."""
    strife: Strife
    """What has happened, and what will."""
    truth: str | None
    """What really lies behind it."""
    visitors: tuple[Visitor, ...]
    """Who comes to the characters."""
    structure: Structure | None
    """How it was generated, if it was. For the Guide alone."""


def read_whole(sheet: Sheet, names: Names) -> PowerPlayDraft:
    """Everything, as the Guide reads it."""
    own: dict[str, str] = {faction.key: faction.name for faction in sheet.factions}
    names = ChainMap(names, own)  # type: ignore[arg-type]  # It is only read.
    draft = read_parts(sheet, names, set(sheet.parts()))
    factions = zip(draft.factions, sheet.factions, strict=True)
    visitors = zip(draft.visitors, sheet.visitors, strict=True)
    return draft.but(
        factions=[read.but(believes=told(kept.believes, names)) for read, kept in factions],
        visitors=[
            read.but(side=names.get(kept.side or ""), character=kept.character)
            for read, kept in visitors
        ],
        structure=sheet.structure,
    )


def read_parts(sheet: Sheet, names: Names, parts: Collection[SheetPart]) -> PowerPlayDraft:
    """Some parts. `names` holds only the factions and characters that the reader may know of."""

    def shown(section: Heading, key: Id | None = None) -> bool:
        return SheetPart(section=section, key=key) in parts

    def line(section: str) -> str | None:
        return told(getattr(sheet, section), names) or None if shown(Heading(section)) else None

    def side(section: Heading) -> str | None:
        return names.get(getattr(sheet, section)) if shown(section) else None

    return PowerPlayDraft(
        title=line(Heading.TITLE),
        location=line(Heading.LOCATION),
        groups=tuple(told(group, names) for group in sheet.groups if shown(Heading.GROUPS)),
        factions=tuple(_faction(f, names) for f in sheet.factions if shown(Heading.FACTION, f.key)),
        strife=Strife(
            instigators=side(Heading.INSTIGATORS),
            target=side(Heading.TARGET),
            **{sentence: line(sentence) for sentence in SENTENCES},
        ),
        truth=line(Heading.TRUTH),
        visitors=tuple(_visitor(v, names) for v in sheet.visitors if shown(Heading.VISITOR, v.key)),
        structure=None,
    )


def _faction(faction: SheetFaction, names: Names) -> PowerPlayFaction:
    collisions = tuple(
        Collision(key=quarrel.key, name=names[quarrel.key], over=told(quarrel.over, names))
        for quarrel in faction.opposed_by
        if quarrel.key in names
    )
    return PowerPlayFaction(
        key=faction.key,
        name=names[faction.key],
        faction=faction.faction,
        opposed_by=tuple(collision.name for collision in collisions),
        collisions=collisions,
        believes=None,
        **{line: told(getattr(faction, line), names) for line in faction.public_lines},
    )


def _visitor(visitor: SheetVisitor, names: Names) -> Visitor:
    lines = {line: told(getattr(visitor, line), names) for line in SheetVisitor.lines}
    character = visitor.character if visitor.character in names else None
    return Visitor(key=visitor.key, side=None, character=character, **lines)

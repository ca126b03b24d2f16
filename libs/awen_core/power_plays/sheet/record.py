"""The power play record sheet, as it is stored."""

from collections.abc import Callable, Iterator
from enum import auto
from typing import ClassVar, Self

from pydantic import Field

from awen_core.campaign.groups import StandsForGroups
from awen_core.power_plays.sheet.parts import SENTENCES, Heading, SheetPart
from awen_core.references import Prose
from awen_core.refusals import NotFound
from awen_core.values import Id, Value, Word

MAX_FACTIONS = 20
MAX_VISITORS = 20
MAX_GROUPS = 200


class Openness(Word):
    """How much of a deed was meant to be seen."""

    OPEN = auto()
    HIDDEN = auto()
    FRAMED = auto()


class Structure(Value):
    """What the generator built a draft on."""

    generator_version: str
    """The same campaign, request and version give the same drafts."""
    seed: int
    """The seed of the request."""
    matter: str
    """What the instigators and their target are contesting."""
    deed: str
    """The kind of deed."""
    manner: Openness
    """Whether the deed was done openly, in secret, or so that another is blamed."""
    reaction: str
    """The kind of reaction."""


class Quarrel(Value):
    key: Id
    over: Prose = ""


class SheetFaction(StandsForGroups):
    """`faction` is the campaign's own faction, whose name overrides the one here.

    Failing that it goes by the name of its group, unless it has been `renamed` on the sheet.
    """

    public_lines: ClassVar = ("connection", "resources", "agenda")
    lines: ClassVar = (*public_lines, "believes")

    key: Id
    faction: Id | None = None
    renamed: bool = False
    is_person: bool = False
    connection: Prose = ""
    resources: Prose = ""
    agenda: Prose = ""
    believes: Prose = ""
    opposed_by: tuple[Quarrel, ...] = ()


class SheetVisitor(Value):
    """`side` is the key of the faction that they come from."""

    lines: ClassVar = ("who", "why", "want", "know", "offer")

    key: Id
    side: Id | None = None
    character: Id | None = None
    who: Prose = ""
    why: Prose = ""
    want: Prose = ""
    know: Prose = ""
    offer: Prose = ""


class Sheet(Value):
    """Any of it may be blank. `instigators` and `target` are keys of its factions."""

    title: Prose = ""
    location: str = ""
    groups: tuple[Prose, ...] = Field((), max_length=MAX_GROUPS)
    factions: tuple[SheetFaction, ...] = Field((), max_length=MAX_FACTIONS)
    instigators: Id | None = None
    target: Id | None = None
    timing: Prose = ""
    deed: Prose = ""
    reaction: Prose = ""
    escalation: Prose = ""
    truth: Prose = ""
    visitors: tuple[SheetVisitor, ...] = Field((), max_length=MAX_VISITORS)
    structure: Structure | None = None

    def faction(self, key: str) -> SheetFaction:
        """By its key on the sheet, or by its id in the campaign."""
        for faction in self.factions:
            if key in (faction.key, faction.faction):
                return faction
        raise NotFound(f'This power play has no faction with the key "{key}".')

    def visitor(self, key: str) -> SheetVisitor:
        for visitor in self.visitors:
            if visitor.key == key:
                return visitor
        raise NotFound(f'This power play has no visitor with the key "{key}".')

    def with_faction(self, faction: SheetFaction) -> Self:
        factions = {old.key: old for old in self.factions} | {faction.key: faction}
        return self.but(factions=tuple(factions.values()))

    def without_faction(self, key: Id) -> Self:
        return self.but(
            factions=[
                faction.but(opposed_by=[q for q in faction.opposed_by if q.key != key])
                for faction in self.factions
                if faction.key != key
            ],
            instigators=None if self.instigators == key else self.instigators,
            target=None if self.target == key else self.target,
            visitors=[v.but(side=None) if v.side == key else v for v in self.visitors],
        )

    def with_visitor(self, visitor: SheetVisitor) -> Self:
        visitors = {old.key: old for old in self.visitors} | {visitor.key: visitor}
        return self.but(visitors=tuple(visitors.values()))

    def parts(self) -> Iterator[SheetPart]:
        for section in Heading:
            if section in (Heading.FACTION, Heading.VISITOR):
                entries = self.factions if section is Heading.FACTION else self.visitors
                yield from (SheetPart(section=section, key=entry.key) for entry in entries)
            else:
                yield SheetPart(section=section)

    def lines(self, part: SheetPart) -> list[Prose]:
        """The prose that one part holds, and that revealing it would show."""
        match part.section:
            case Heading.FACTION:
                faction = self.faction(str(part.key))
                return [getattr(faction, line) for line in faction.public_lines]
            case Heading.VISITOR:
                return [getattr(self.visitor(str(part.key)), line) for line in SheetVisitor.lines]
            case Heading.GROUPS:
                return list(self.groups)
            case Heading.INSTIGATORS | Heading.TARGET:
                return []
        return [getattr(self, part.section)]

    def passages(self) -> list[Prose]:
        """The prose of every part."""
        return [line for part in self.parts() for line in self.lines(part)]

    def rewritten(self, change: Callable[[Prose], Prose]) -> Self:
        """The sheet with every piece of its prose changed."""

        def changed(entry: Value, lines: tuple[str, ...]) -> dict[str, Prose]:
            return {line: change(getattr(entry, line)) for line in lines}

        factions = [
            faction.but(
                opposed_by=[q.but(over=change(q.over)) for q in faction.opposed_by],
                **changed(faction, faction.lines),
            )
            for faction in self.factions
        ]
        return self.but(
            groups=[change(group) for group in self.groups],
            factions=factions,
            visitors=[v.but(**changed(v, v.lines)) for v in self.visitors],
            **changed(self, ("title", *SENTENCES, "truth")),
        )

"""What the Guide has fixed in advance, and whether it can all hold."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from awen_core.campaign.groups import spelling
from awen_core.names import ambiguous, listed, unknown
from awen_core.power_plays.generator.groups import ListedGroup
from awen_core.power_plays.generator.setting import best_matches
from awen_core.power_plays.naming import NameMatcher, mid_sentence
from awen_core.power_plays.sheet.parts import SENTENCES, Heading, SheetPart
from awen_core.power_plays.sheet.record import Sheet, SheetFaction, SheetVisitor
from awen_core.refusals import InvalidInput
from awen_core.values import Name, Text, Value


class Pins(Value):
    """What every draft must have. A faction or a group is given by its name or its id."""

    location: Name | None = None
    """A site, a region, or the name of anywhere else."""
    factions: tuple[Name, ...] = Field((), max_length=50)
    """Factions or groups that must be in it."""
    instigator: Name | None = None
    """The faction that moves first."""
    target: Name | None = None
    """The faction that it strikes at."""
    timing: Text | None = None
    """Why the time was right, word for word."""
    deed: Text | None = None
    """What was done, word for word."""
    reaction: Text | None = None
    """What that prompted, word for word."""
    escalation: Text | None = None
    """What it will lead to, word for word."""

    @property
    def sentences(self) -> dict[str, str]:
        return {name: text for name in SENTENCES if (text := getattr(self, name) or "").strip()}


class PinnedParts(Value):
    """The rest of what is pinned on a sheet that is being regenerated, as plain text."""

    factions: tuple[SheetFaction, ...] = ()
    visitors: tuple[SheetVisitor, ...] = ()
    title: str = ""
    groups: tuple[str, ...] = ()
    truth: str = ""
    matter: str | None = None


@dataclass(frozen=True)
class PinnedGroups:
    """The pins, as groups from the list."""

    required: tuple[ListedGroup, ...]
    instigator: ListedGroup | None
    target: ListedGroup | None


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


def merge_pins(asked: Pins, sheet: Sheet, pinned: tuple[SheetPart, ...]) -> Pins:
    """A request's pins together with a sheet's. Two that disagree are refused."""
    stored = _pins_on(sheet, pinned)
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


def pinned_parts(sheet: Sheet, pinned: tuple[SheetPart, ...]) -> PinnedParts:
    keys, sections = {part.key for part in pinned}, {part.section for part in pinned}
    story = sections & {*SENTENCES, Heading.TITLE, Heading.TRUTH, Heading.VISITOR}
    return PinnedParts(
        factions=tuple(faction for faction in sheet.factions if faction.key in keys),
        visitors=tuple(visitor for visitor in sheet.visitors if visitor.key in keys),
        matter=sheet.structure.matter if sheet.structure and story else None,
        **{name: getattr(sheet, name) for name in ("title", "groups", "truth") if name in sections},
    )


def resolve_pins(pins: Pins, truth: str, room: int, groups: Sequence[ListedGroup]) -> PinnedGroups:
    """A pinned sentence or `truth` pins the factions that it names. Clashing pins are refused."""
    sides = (pins.instigator, pins.target)
    instigator, target = (_group(name, groups) if name else None for name in sides)
    if instigator and instigator is target:
        raise InvalidInput(
            f"The instigator and the target are both pinned to {mid_sentence(instigator.name)}. "
            "A faction cannot strike at itself, so change one of those pins."
        )
    named = _named_in(pins.sentences | {"truth": truth}, groups)
    # Unless told otherwise, a pinned deed is done by the first that it names, to the second.
    in_deed = (group for group in named.get("deed", []) if group not in (instigator, target))
    instigator, target = instigator or next(in_deed, None), target or next(in_deed, None)
    pinned = [instigator, target, *(_group(name, groups) for name in pins.factions)]
    pinned += [group for found in named.values() for group in found]
    required = tuple(dict.fromkeys(group for group in pinned if group))
    if len(required) > room:
        raise InvalidInput(
            f"The pins call for {len(required)} factions, but the cluster has room for {room}: "
            f"{listed(mid_sentence(group.name) for group in required)}. Pin fewer, or ask for more."
        )
    return PinnedGroups(required, instigator, target)


def _group(name: str, groups: Sequence[ListedGroup]) -> ListedGroup:
    """By id or by name. Of namesakes, one that is on the earlier sheet is meant."""
    found = [group for group in groups if name in (group.known.faction, *group.known.groups)][:1]
    found = found or best_matches(name, [(group.name, group) for group in groups])
    if not found:
        raise unknown(name, (g.name for g in groups), "a faction or group that can be pinned")
    if len({group.name for group in found}) > 1:
        raise ambiguous(name, (group.name for group in found))
    found = [group for group in found if group.known.key][:1] or found
    if len(found) > 1:
        ids = (group.known.id or name for group in found)
        raise InvalidInput(f"More than one group is called {name}. Pin one by its id.", ids)
    return found[0]


def _named_in(texts: dict[str, str], groups: Sequence[ListedGroup]) -> dict[str, list[ListedGroup]]:
    if not any(texts.values()):
        return {}
    matcher = NameMatcher({str(number): group.name for number, group in enumerate(groups)})
    return {part: [groups[int(n)] for n in matcher.found_in(text)] for part, text in texts.items()}

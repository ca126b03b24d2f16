"""What the Guide has fixed in advance, and whether it can all hold."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from awen_core.names import ambiguous, listed, unknown
from awen_core.power_plays.groups import Contender
from awen_core.power_plays.prose import Roll, inside
from awen_core.power_plays.setting import Setting, called
from awen_core.power_plays.sheet import SENTENCES, SheetFaction, SheetVisitor
from awen_core.references import Prose
from awen_core.refusals import InvalidInput
from awen_core.values import Name, Text, Value

MOST_FACTIONS = 10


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


class Kept(Value):
    """The rest of what is pinned on a sheet that is being regenerated, as plain text."""

    factions: tuple[SheetFaction, ...] = ()
    visitors: tuple[SheetVisitor, ...] = ()
    title: str = ""
    groups: tuple[str, ...] = ()
    truth: str = ""
    matter: str | None = None


class Prequel(Value):
    """An earlier power play: its factions, those whom its escalation drew in, and how."""

    factions: tuple[str, ...]
    drawn_in: tuple[str, ...]
    escalation: Prose
    matter: str | None


class Commission(Value):
    """All that a set of drafts depends on, but for the seed.

    The generator reads plain text. `originals` has the references for what was itself generated.
    """

    setting: Setting
    pins: Pins = Pins()
    size: int | None = None
    kept: Kept = Kept()
    prequel: Prequel | None = None
    originals: dict[str, Prose] = Field(default_factory=dict)


@dataclass(frozen=True)
class Casting:
    """The pins, as groups from the list."""

    required: tuple[Contender, ...]
    instigator: Contender | None
    target: Contender | None


def cast(commission: Commission, groups: Sequence[Contender]) -> Casting:
    """Pins that cannot all hold are refused. A pinned sentence pins the factions that it names."""
    pins = commission.pins
    instigator, target = (
        _group(name, groups) if name else None for name in (pins.instigator, pins.target)
    )
    if instigator and instigator is target:
        raise InvalidInput(
            f"The instigator and the target are both pinned to {inside(instigator.name)}. "
            "A faction cannot strike at itself, so change one of those pins."
        )
    named = _named(commission, groups)
    # Unless told otherwise, a pinned deed is done by the first that it names, to the second.
    in_deed = (group for group in named.get("deed", []) if group not in (instigator, target))
    instigator, target = instigator or next(in_deed, None), target or next(in_deed, None)
    pinned = [instigator, target, *(_group(name, groups) for name in pins.factions)]
    pinned += [group for found in named.values() for group in found]
    required = tuple(dict.fromkeys(group for group in pinned if group))
    if len(required) > (room := commission.size or MOST_FACTIONS):
        raise InvalidInput(
            f"The pins call for {len(required)} factions, but the web has room for {room}: "
            f"{listed(inside(group.name) for group in required)}. Pin fewer, or ask for more."
        )
    return Casting(required, instigator, target)


def _group(name: str, groups: Sequence[Contender]) -> Contender:
    """By id or by name. Of namesakes, one that is on the earlier sheet is meant."""
    found = [group for group in groups if name in (group.known.faction, *group.known.groups)][:1]
    found = found or called(name, [(group.name, group) for group in groups])
    if not found:
        raise unknown(name, (g.name for g in groups), "a faction or group that can be pinned")
    if len({group.name for group in found}) > 1:
        raise ambiguous(name, (group.name for group in found))
    found = [group for group in found if group.known.key][:1] or found
    if len(found) > 1:
        ids = (group.known.id or name for group in found)
        raise InvalidInput(f"More than one group is called {name}. Pin one by its id.", ids)
    return found[0]


def _named(commission: Commission, groups: Sequence[Contender]) -> dict[str, list[Contender]]:
    texts = commission.pins.sentences | {"truth": commission.kept.truth}
    if not any(texts.values()):
        return {}
    roll = Roll({str(number): group.name for number, group in enumerate(groups)})
    return {part: [groups[int(n)] for n in roll.found_in(text)] for part, text in texts.items()}

"""The lines of a sheet: tracks, edge pools, named entries and assets."""

from collections.abc import Iterable
from enum import auto
from itertools import count
from typing import Annotated, Self, TypeVar

from pydantic import Field, model_validator

from awen_core.edge.throws import Amount, Positive
from awen_core.edge.wealth import Tier
from awen_core.names import identity, overwritten, pick
from awen_core.values import Name, Text, Value, Word

MAX_LINES = 200


class EdgeAttribute(Word):
    """What harm is dealt to."""

    ENDURANCE = auto()
    EGO = auto()
    FOCUS = auto()
    RESOURCES = auto()


class EdgeTrack(Value):
    """Edge or willpower, which is spent and then restored."""

    current: Amount
    """What is left."""
    maximum: Amount
    """What it is restored to."""

    @model_validator(mode="after")
    def _within_its_maximum(self) -> Self:
        if self.current > self.maximum:
            raise ValueError(f"current is {self.current}, above the maximum of {self.maximum}")
        return self

    def restored(self, by: int | None = None) -> Self:
        return self.but(
            current=self.maximum if by is None else min(self.maximum, self.current + by)
        )


class Line(Value):
    name: Name
    """What it is called. No two on one list share a name."""


class EdgePoolKind(Word):
    """Whether a pool helps or hinders. Disadvantages and wounds are the negative pools."""

    ADVANTAGE = auto()
    DISADVANTAGE = auto()
    WOUND = auto()


class EdgePool(EdgeTrack, Line):
    """An advantage, a disadvantage or a wound, with its edge."""

    kind: EdgePoolKind
    """Whether it is an advantage, a disadvantage or a wound."""
    attribute: EdgeAttribute | None = None
    """For a wound: what was harmed."""

    @property
    def is_negative(self) -> bool:
        return self.kind is not EdgePoolKind.ADVANTAGE


class EdgeEntryKind(Word):
    """What a named entry stands for. A quest is one that allies have been sent on."""

    TRAUMA = auto()
    SCAR = auto()
    CRITICAL = auto()
    SHORTAGE = auto()
    ADVANCEMENT = auto()
    SOMNUS = auto()
    QUEST = auto()


class EdgeEntry(Line):
    """Something on a sheet whose meaning is the GM's to word."""

    kind: EdgeEntryKind
    """What it is."""
    description: Text = ""
    """What it does."""
    rating: Positive = 1
    """For a scar: how many times it must be reduced before it is gone."""


class EdgeAssetState(Word):
    """The state that an asset is in."""

    SOUND = auto()
    DISABLED = auto()
    DAMAGED = auto()


class EdgeAsset(Line):
    """Goods or a service."""

    tier: Tier = 0
    """The tier of Wealth that it belongs to."""
    state: EdgeAssetState = EdgeAssetState.SOUND
    """Whether harm has reached it."""


L = TypeVar("L", bound=Line)

Pools = Annotated[tuple[EdgePool, ...], Field(max_length=MAX_LINES)]
Entries = Annotated[tuple[EdgeEntry, ...], Field(max_length=MAX_LINES)]
Assets = Annotated[tuple[EdgeAsset, ...], Field(max_length=MAX_LINES)]
Names = Annotated[tuple[Name, ...], Field(max_length=MAX_LINES)]


def named(name: str, lines: Iterable[L], what: str) -> L:
    return pick(name, {line.name: line for line in lines}, what)


def written(lines: Iterable[L], *rewritten: L) -> tuple[L, ...]:
    """The list with some lines put in place of those of the same name, or at the end."""
    return overwritten(lines, rewritten)


def added(lines: tuple[L, ...], *new: L) -> tuple[L, ...]:
    """The list with more lines. A second "Cut" becomes "Cut 2"."""
    taken = {identity(old.name) for old in lines}
    for line in new:
        names = (f"{line.name[:190]} {n}" if n > 1 else line.name for n in count(1))
        free = next(name for name in names if identity(name) not in taken)
        lines = (*lines, line.but(name=free))
        taken.add(identity(free))
    return lines


def without(lines: Iterable[L], *gone: L) -> tuple[L, ...]:
    unwanted = set(gone)
    return tuple(line for line in lines if line not in unwanted)

"""The parts of a sheet, each of which is pinned or revealed as a whole."""

from enum import auto
from typing import Annotated

from pydantic import Field

from awen_core.values import Id, Value, Word

SENTENCES = ("timing", "deed", "reaction", "escalation")


class Heading(Word):
    """A heading on a power play's sheet."""

    TITLE = auto()
    LOCATION = auto()
    GROUPS = auto()
    FACTION = auto()
    INSTIGATORS = auto()
    TARGET = auto()
    TIMING = auto()
    DEED = auto()
    REACTION = auto()
    ESCALATION = auto()
    TRUTH = auto()
    VISITOR = auto()


class SheetPart(Value):
    """One part of a power play, which can be pinned or revealed by itself."""

    section: Heading
    """Its heading."""
    key: Id | None = None
    """For a faction or a visitor: which one."""


Parts = Annotated[tuple[SheetPart, ...], Field(max_length=100)]

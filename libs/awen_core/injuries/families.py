"""Families of very similar injuries (ruling 17)."""

from typing import Annotated

from pydantic import Field

from awen_core.catalog.entries import InjuryKind

InjuryRating = Annotated[int, Field(ge=1, le=10)]

OATHBOUND_RATINGS = (9, 10)


class InjuryFamily(InjuryKind):
    """A character's injuries of one kind. A rating appears once in a family."""

    ratings: tuple[InjuryRating, ...]
    """The ratings it holds, lowest first."""

"""Families of very similar injuries (ruling 17)."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from pydantic import Field

from awen_core.catalog.catalog import book, find
from awen_core.catalog.entries import InjuryKind, Sphere
from awen_core.catalog.mechanics import Cause
from awen_core.refusals import AgainstTheRules
from awen_core.scenes.timers import Timer
from awen_core.values import Id, Name, Value

RATINGS = range(1, 11)
OATHBOUND = "Oathbound"
OATHBOUND_RATINGS = (9, 10)

InjuryRating = Annotated[int, Field(ge=1, le=10)]


class InjurySpec(Value):
    """A family of injuries, by name. One from the book or already on the sheet needs no more."""

    name: Name
    """The family, such as "Wounded"."""
    type: Sphere | None = None
    """For a new family: what it harms. By default, the type of the action."""
    causes: tuple[Cause, ...] = Field((), max_length=len(Cause))
    """The privations behind these injuries. A new family keeps them."""


class NamedInjury(Value):
    """An injury with a name of its own within its family, such as "Bleeding" among "Wounded"."""

    name: Name
    """Its name."""
    rating: InjuryRating
    """Its rating."""


class Lockout(Value):
    """A healer who failed, and must wait before trying again (ruling 21)."""

    healer: Id
    """The healer."""
    lasts: Timer
    """How long they must wait."""


class Binding(Value):
    """The hold that a family of injuries gives someone over its bearer."""

    binder: Id | None
    """Who placed it."""
    holds: bool = False
    """Whether the bearer must serve: from when 1 to 4 are placed until all are removed."""
    loosened: bool = False
    """Whether some has been removed, so that the bearer can work at the rest."""
    one_task: bool = False
    """Whether it is a Totem Hunter's, and fades once it has served."""
    served: bool = False
    """Whether that task has been done, so that it fades with the scene."""


class InjuryFamily(InjuryKind):
    """A character's injuries of one kind. A rating appears once in a family."""

    ratings: tuple[InjuryRating, ...] = ()
    """The ratings it holds, lowest first."""
    named: tuple[NamedInjury, ...] = ()
    """Those of them that have names of their own."""
    prepared: bool = False
    """For a social injury: whether legwork has made it callable in other kinds of exchange."""
    had_turn: bool = False
    """Whether its series has had its turn this round."""
    held_off: Timer | None = None
    """How long its series takes no turns."""
    lockouts: tuple[Lockout, ...] = ()
    """The healers who must wait."""
    binding: Binding | None = None
    """For a binding: whom it serves."""

    @property
    def free(self) -> list[int]:
        return [rating for rating in RATINGS if rating not in self.ratings]

    def check_inflictable(self) -> None:
        if self.name == OATHBOUND:
            raise AgainstTheRules(f"{OATHBOUND} comes only from taking an oath (ruling 23).")

    def name_of(self, rating: int) -> str:
        return next((injury.name for injury in self.named if injury.rating == rating), self.name)

    def taking(self, rating: int, name: str | None = None) -> "InjuryFamily":
        if rating in self.ratings:
            raise AgainstTheRules(
                f"{self.name} already holds a {rating}. A rating appears once.", map(str, self.free)
            )
        named = [NamedInjury(name=name, rating=rating)] if name else []
        return self.but(named=(*self.named, *named), ratings=sorted((*self.ratings, rating)))

    def holding(self, ratings: Iterable[int]) -> "InjuryFamily":
        held = sorted(set(ratings))
        return self.but(ratings=held, named=[n for n in self.named if n.rating in held])


def family_for(
    spec: InjurySpec, held: Sequence[InjuryFamily], sphere: Sphere | None = None
) -> InjuryFamily:
    """The family that a spec means: one of those `held`, or else an empty one."""
    if family := find(spec.name, held):
        return family
    if kind := find(spec.name, book().injuries):
        return InjuryFamily.of(kind)
    return InjuryFamily.of(spec, type=spec.type or sphere or Sphere.PHYSICAL)


def at_stake(
    spec: InjurySpec, held: Sequence[InjuryFamily], sphere: Sphere | None = None
) -> InjurySpec:
    """Injuries to be inflicted, under their family's proper name and type."""
    family = family_for(spec, held, sphere)
    family.check_inflictable()
    return InjurySpec.of(family, causes=spec.causes or family.causes)

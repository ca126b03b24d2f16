"""Families of very similar injuries (ruling 17)."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from pydantic import Field, model_validator

from awen_core.catalog.catalog import book, find
from awen_core.catalog.costs import Span
from awen_core.catalog.entries import InjuryKind, Sphere
from awen_core.catalog.mechanics import Cause
from awen_core.characters.timers import Timer, ends
from awen_core.names import identity, same
from awen_core.refusals import AgainstTheRules, InvalidInput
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
    """The privations behind this blow. A family from the catalog adds its own."""
    depth: InjuryRating | None = None
    """For the Guide, with a binding: it holds once it runs from 1 to this. By default, 10."""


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
    depth: InjuryRating = max(RATINGS)
    """It takes hold once it has every rating from 1 to this."""
    holds: bool = False
    """Whether the bearer must serve: from when it takes hold until all of it is removed."""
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
    """The injuries that have names of their own."""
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

    @model_validator(mode="before")
    @classmethod
    def _upgrade_bound_to_serve(cls, stored: Any) -> Any:
        """Rules version 1 stored this family as a binding. It stays one only if it took hold."""
        if isinstance(stored, dict) and stored.get("name") == "Bound to Serve":
            binding = stored.get("binding")
            if not (binding and dict(binding).get("holds")):
                return stored | {"binds": False, "takes_turns": True, "binding": None}
        return stored

    @property
    def free(self) -> list[int]:
        return [rating for rating in RATINGS if rating not in self.ratings]

    @property
    def holds(self) -> bool:
        """Whether it is a binding that has taken hold."""
        return bool(self.binding and self.binding.holds)

    @property
    def is_held_off_for_the_scene(self) -> bool:
        return self.held_off is not None and ends(self.held_off.span, Span.SCENE)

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

    def struck(
        self, binder: Id | None = None, depth: int | None = None, *, one_task: bool = False
    ) -> "InjuryFamily":
        """The family once a blow has landed on it, whether or not it had room.

        A hold-off covered only the injuries that were there, so it ends (ruling 20). A binding
        serves whoever began it, and takes hold at its depth (ruling 36).
        """
        if not self.binds:
            return self.but(held_off=None)
        begun = self.binding or Binding(binder=None)
        if not (begun.binder or begun.holds):
            begun = begun.but(binder=binder, one_task=one_task)
        depth = depth or begun.depth
        complete = set(RATINGS[:depth]) <= set(self.ratings)
        return self.but(binding=begun.but(depth=depth, holds=begun.holds or complete))


def family_for(
    spec: InjurySpec, held: Sequence[InjuryFamily], sphere: Sphere | None = None
) -> InjuryFamily:
    """The family that a spec means: one of those `held`, or else an empty one."""
    kind = find(spec.name, book().injuries)
    for name in (spec.name, *((kind.name, *kind.aliases) if kind else ())):
        if family := next((family for family in held if same(family.name, name)), None):
            return family
    if kind:
        return InjuryFamily.of(kind)
    kind = _kind_of(spec.name)
    type = spec.type or (kind and kind.type) or sphere or Sphere.PHYSICAL
    return InjuryFamily(name=spec.name, type=type, causes=kind.causes if kind else ())


def _kind_of(name: str) -> InjuryKind | None:
    """The catalog's family that a name begins with: "Convinced of the Crown" is a Convinced."""
    words = f"{identity(name).replace(':', ' ').replace(',', ' ')} "
    for kind in book().injuries:
        if words.startswith(tuple(f"{identity(each)} " for each in (kind.name, *kind.aliases))):
            return kind
    return None


def at_stake(
    spec: InjurySpec, held: Sequence[InjuryFamily], sphere: Sphere | None = None
) -> InjurySpec:
    """Injuries to be inflicted, under their family's proper name and type.

    Their causes are this blow's and the catalog's, and never an earlier blow's (ruling 41).
    """
    family = family_for(spec, held, sphere)
    kind = _kind_of(family.name)
    family.check_inflictable()
    check_depth(spec, family)
    causes = dict.fromkeys((*spec.causes, *(kind.causes if kind else ())))
    return InjurySpec.of(family, causes=tuple(causes), depth=spec.depth)


def check_depth(spec: InjurySpec, family: InjuryFamily) -> None:
    if spec.depth and not family.binds:
        raise InvalidInput(f"{family.name} is not a binding, so it has no depth.")

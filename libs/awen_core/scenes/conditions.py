"""Environmental conditions: local traits that anyone can call (section 7)."""

from typing import Annotated

from pydantic import Field

from awen_core.campaign.entities import Entity, Identified
from awen_core.campaign.table import Table, remembered
from awen_core.campaign.visibility import Public
from awen_core.catalog.entries import Sphere
from awen_core.characters.character import Character
from awen_core.characters.timers import Timer
from awen_core.names import identity
from awen_core.scenes.scene import Scene
from awen_core.values import Id, Name, Value

ConditionRating = Annotated[int, Field(ge=1, le=10)]


class ConditionSpec(Value):
    """A condition as the Guide describes it."""

    name: Public[Name]
    """What it is, such as "Choking Smoke"."""
    rating: Public[ConditionRating]
    """It can be called while fewer dice than this are in hand."""
    hostile: Public[bool] = False
    """Whether it counts toward a series of injuries."""
    type: Public[Sphere] = Sphere.PHYSICAL
    """If hostile: the type of injuries that it joins."""


class ConditionFields(ConditionSpec):
    lasts: Public[Timer | None] = None
    """When it ends by itself, if ever."""
    bearer: Public[Id | None] = None
    """For an aura: the character who carries it."""
    sigil: Public[Name | None] = None
    """For an aura: the praxis that raised it."""


class ConditionView(ConditionFields, Identified):
    """Something about the surroundings that either side can call."""


class Condition(ConditionFields, Entity):
    kind = "condition"
    limit = 200
    keeps_views = True

    def seen_by(self, table: Table) -> bool:
        return self.bearer is None or table.seen(Character, self.bearer) is not None

    def view(self, table: Table) -> ConditionView:
        return self.show(ConditionView, table.viewer)


def condition_named(table: Table, name: str, bearer: Id | None = None) -> Condition | None:
    return next(iter(table.having(Condition, _name_and_bearer, (identity(name), bearer))), None)


def _name_and_bearer(condition: Condition) -> list[tuple[str, Id | None]]:
    return [(identity(condition.name), condition.bearer)]


def establish(
    table: Table, spec: ConditionSpec, bearer: Id | None = None, **more: object
) -> Condition:
    """Put a condition in play, in place of any of the same name."""
    old = condition_named(table, spec.name, bearer)
    place = {"id": old.id, "ordinal": old.ordinal} if old else {"id": table.new_id()}
    return table.put(Condition.of(spec, bearer=bearer, **place, **more))


def hostile_to(table: Table, character: Character, type: Sphere) -> list[Condition]:
    """The conditions that join a character's injuries of this type (ruling 18)."""
    hostile = _hostile(table, type)
    return hostile if hostile and Scene.at(table).includes(character) else []


@remembered(Condition)
def _hostile(table: Table, type: Sphere) -> list[Condition]:
    return [c for c in table.all(Condition) if c.hostile and c.type is type]


def conditions_around(table: Table, *met: Character | None) -> list[Condition]:
    """The conditions in a roll between some characters. An aura goes with its bearer."""

    def is_here(condition: Condition) -> bool:
        bearer = table.find(Character, condition.bearer)
        if bearer is None or bearer.out_of_play:
            return False
        return bearer in met or Scene.at(table).includes(bearer)

    return [
        condition
        for condition in table.all(Condition)
        if condition.bearer is None or is_here(condition)
    ]

"""The kinds of entry in the catalog (sections 2 to 4 and 7)."""

from enum import auto

from pydantic import Field

from awen_core.catalog.mechanics import Cause, Mechanics
from awen_core.catalog.relations import Relation
from awen_core.catalog.triggers import Trigger
from awen_core.values import Name, Text, Value, Word


class CatalogEntry(Value):
    """Anything in the catalog that is looked up by name."""

    name: Name
    """The name, as it appears on a sheet."""
    aliases: tuple[Name, ...] = Field((), max_length=20)
    """Other spellings that find this entry."""
    description: Text = ""
    """What it is."""
    applies: Text = ""
    """When it comes into play."""


class Question(Value):
    """Something a player is asked while making a character."""

    key: Name
    """Identifies the question among those asked about one trait."""
    text: Text
    """The question."""
    brings_out: Relation | None = None
    """The kind of tie that an answer usually reveals."""


class NameList(Value):
    """Names of one sort that a kith uses."""

    label: Name
    """The sort of name, such as "female" or "family"."""
    family: bool = False
    """Whether these follow a personal name rather than stand alone."""
    names: tuple[Name, ...] = Field(min_length=1, max_length=500)
    """The names."""


class Kith(CatalogEntry):
    """A people that a character is born to. It gives a trait and a boon."""

    boon: Name
    """The boon that every member has."""
    naming: Text = ""
    """The kith's customs for names. They are advice, never checked."""
    names: tuple[NameList, ...] = Field((), max_length=10)
    """Names to choose from."""


class Culture(CatalogEntry):
    """A way of life within a kith. Being raised in it gives a trait."""

    kith: Name
    """The kith it belongs to."""
    terrains: tuple[Name, ...] = Field((), max_length=20)
    """Where it is usually found."""


class Affinity(CatalogEntry):
    """A kind of power. It gives a boon and opens its praxes."""

    boon: Name
    """The boon it gives."""
    dangers: Text = ""
    """What can go wrong for those who use it."""
    questions: tuple[Question, ...] = Field((), max_length=20)
    """What to settle on taking it."""


class Praxis(CatalogEntry):
    """A tradition of using an affinity. It gives a trait."""

    affinity: Name
    """The affinity it needs."""
    rules: Mechanics = Mechanics()
    """What the engine enforces about it."""


class VocationCategory(CatalogEntry):
    """A group of vocations that share uses and questions."""

    questions: tuple[Question, ...] = Field((), max_length=20)
    """Asked about every vocation in the category."""


class Vocation(CatalogEntry):
    """A line of work. It gives a trait."""

    category: Name
    """Its category, whose uses it shares."""
    questions: tuple[Question, ...] = Field((), max_length=20)
    """Asked about this vocation alone."""
    apprenticeship: bool = False
    """Whether it is taken toward another vocation, as in "Apprentice (Thief)"."""


class BoonEffect(Word):
    """What a boon does when it fires."""

    PLACE_DIE = auto()
    ASSISTANT = auto()
    BOOST = auto()
    BLOCK = auto()
    MULTIPLIER = auto()
    AURAS = auto()
    OATH = auto()


class Boon(CatalogEntry):
    """A special ability from a kith or an affinity: an effect and its trigger."""

    effect: BoonEffect
    """What it does."""
    amount: int = Field(1, ge=1, le=6)
    """The place die's face, the assistant's dice, the successes added or multiplied by, or the
    injuries blocked."""
    trigger: Trigger = Trigger()
    """When it fires. An empty trigger always holds."""
    floor: int = Field(0, ge=0, le=6)
    """For a block: the number of injuries that it never reduces below."""
    spreads: bool = False
    """For a block: two or more injuries must include one rated 4 or less and one rated 5 or
    more."""


class Sphere(Word):
    """The general type of an action or an injury."""

    PHYSICAL = auto()
    MENTAL = auto()
    SPIRITUAL = auto()
    SOCIAL = auto()


class InjuryKind(CatalogEntry):
    """A family of injuries that the book or a ruling describes (ruling 17)."""

    type: Sphere
    """What it harms."""
    causes: tuple[Cause, ...] = ()
    """The privations behind it."""
    special: bool = False
    """Whether it comes with an affinity, rather than being a sample."""
    takes_turns: bool = True
    """Whether a series of it fights its bearer."""
    healable: bool = True
    """Whether a healer can remove it."""
    binds: bool = False
    """Whether a long enough run of it makes its bearer serve whoever placed it."""
    caller: Trigger = Trigger()
    """What must hold of the side that calls it."""
    bearer: Trigger = Trigger()
    """What must hold of its bearer for it to be called."""

"""The special rules that a praxis can carry (section 3)."""

from enum import auto

from pydantic import Field

from awen_core.values import Name, Value, Word


class Cause(Word):
    """A privation that can lie behind an injury."""

    COLD = auto()
    FATIGUE = auto()
    HUNGER = auto()
    THIRST = auto()


class Limit(Word):
    """A hard limit on when a praxis can be called."""

    DUEL = auto()
    TEAMWORK = auto()
    BOW = auto()
    UNARMED = auto()
    ASSISTED = auto()
    ASSISTING_IN_BATTLE = auto()
    BODILY_HEALING = auto()
    OATH = auto()
    NO_BLOWS = auto()
    THROWN = auto()


class Form(Word):
    """A state that a praxis can be in: animal features taken on, or a familiar given a body."""

    FEATURES = auto()
    EMBODIED = auto()


class Preparation(Word):
    """Something that an alchemist makes, which has rules of its own."""

    POISON = auto()
    COATING = auto()
    SALVE = auto()
    POTION = auto()
    FLASK = auto()


class Mechanics(Value):
    """What the engine enforces about a praxis. All else about it is the table's to judge."""

    limit: Limit | None = None
    """When it can be called."""
    form: Form | None = None
    """The state that it lets its holder enter and leave."""
    brews: tuple[Preparation, ...] = Field((), fail_fast=True)
    """What it can make."""
    aura: Name | None = None
    """For a sigil: the condition that must be raised before it can be called."""
    backlash: Name | None = None
    """For a sigil: the injury risked in raising its aura."""
    backlash_causes: tuple[Cause, ...] = Field((), fail_fast=True)
    """The privations behind that injury."""
    curses: bool = False
    """Whether it sends the familiar to plague a target."""
    binds: bool = False
    """Whether it lets its holder place a binding."""
    binds_for_one_task: bool = False
    """Whether the bindings it places fade once they have served."""
    extends_body: bool = False
    """Whether it lets unarmed praxes be used with weapons."""
    resists_magic: bool = False
    """For an oath: whether it also helps against magic."""

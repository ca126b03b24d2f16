"""The standing orders by which an opponent plays itself."""

from enum import auto

from pydantic import Field

from awen_core.characters.injury_families import InjurySpec
from awen_core.values import Name, Value, Word


class Manner(Word):
    """How a physical attack is made. A praxis that does not suit it is refused."""

    UNARMED = auto()
    ARMED = auto()
    BOW = auto()
    RANGED = auto()


class Placing(Word):
    """A way of choosing ratings: LOW to build a series, or HIGH to give the most dice."""

    LOW = auto()
    HIGH = auto()


class Decision(Word):
    """Something that an opponent decides: its attack, its response, its hand, or its placing."""

    ATTACK = auto()
    RESPONSE = auto()
    HAND = auto()
    PLACING = auto()


class Tactics(Value):
    """How an opponent plays itself. The defaults are those of a simulated fighter."""

    injury: InjurySpec | None = None
    """The family of injuries that it deals. By default, Wounded."""
    manner: Manner | None = None
    """How it attacks. By default, in whatever way suits its calls."""
    calls: tuple[Name, ...] = Field((), max_length=100)
    """The traits and conditions that apply when it fights, in any order. A sheet with traits must
    name some. It calls its foe's injuries without being told."""
    placing: Placing = Placing.LOW
    """How it places the injuries that it wins."""
    focuses: bool = False
    """Whether it attacks the first of the players' characters who stands. Otherwise opponents are
    spread evenly among them."""
    strikes_back: bool = True
    """Whether a response that wins injures the attacker. Otherwise it is a dodge."""
    yields: bool = False
    """Whether it leaves the fight once it has held off a series for the scene."""
    left_to_guide: tuple[Decision, ...] = Field((), max_length=len(Decision))
    """The decisions at which it stops, and waits for the Guide."""

    @property
    def harm(self) -> InjurySpec:
        return self.injury or InjurySpec(name="Wounded")

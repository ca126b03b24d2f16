"""The choices that a simulation makes for each contender, as its result states them."""

from collections.abc import Iterator

from awen_core.injuries.placing import Placing
from awen_core.simulation.placings import FightPlacing
from awen_core.values import Value


class Policies(Value):
    """What one contender chose to do. A policy is None where it has no part in the simulation."""

    name: str
    """Who it is."""
    placing: FightPlacing | None = None
    """How they place injuries or, in a project, how their mishaps are placed."""
    strikes_back: bool | None = None
    """Whether they injure an attacker whom they beat."""
    yields: bool | None = None
    """Whether they give up a fight once they have held off a series for the scene."""
    flees: bool | None = None
    """Whether they try to get away while they bear a series and no enemy does."""
    flees_at: int | None = None
    """The number of injuries at which they flee even with no series, if there is one."""
    heals: bool | None = None
    """Whether their injuries are treated."""
    rests: bool | None = None
    """Whether they do no work while they wait to be healed."""
    gives_up: bool | None = None
    """Whether they drop the task before they must."""
    goads: Placing | None = None
    """In a rune duel: how they place an injury for each win. None if they place none."""

    def in_words(self) -> Iterator[str]:
        for policy, value in self:
            words = policy.replace("_", " ")
            if isinstance(value, bool):
                yield words if value else f"never {words}"
            elif value and policy != "name":
                yield f"{words} {value}"


class BestPlay(Value):
    """How a fight found the placements for those who place best."""

    exact: bool
    """Whether every placement was weighed in every state. Otherwise a few ways were compared."""
    party: FightPlacing | None = None
    """If ways were compared: the one that those of the party kept to."""
    foes: FightPlacing | None = None
    """If ways were compared: the one that those of the foes kept to."""
    account: str
    """What was done, in words."""

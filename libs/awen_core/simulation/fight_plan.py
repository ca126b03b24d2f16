"""A fight as its rounds need it: who acts, in what order, and against whom."""

from enum import auto
from typing import NamedTuple

from awen_core.characters.injury_families import InjurySpec
from awen_core.injuries.placing import Placing
from awen_core.simulation.hands import Stance
from awen_core.values import Word


class Targeting(Word):
    """Whom a side attacks. With SPREAD each takes a foe, and with FOCUS all take the same one."""

    SPREAD = auto()
    FOCUS = auto()


class Combatant(NamedTuple):
    """A fighter's place in the order of battle. `assists` is a member's number."""

    attacking: Stance
    responding: Stance
    assisting: Stance
    placing: Placing
    yields: bool
    assists: int | None


class FightPlan(NamedTuple):
    """The party come first, in `order` and in `targeting`."""

    order: list[Combatant]
    party_size: int
    harm: InjurySpec
    targeting: tuple[Targeting, Targeting]
    max_rounds: int

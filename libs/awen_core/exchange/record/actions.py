"""What kind of action one side is taking. Every limit on a call, and every boon, reads this.

It follows from what has been declared: sphere, manner and stakes. Whatever has not been declared
is taken to suit the call that is made (ruling 31).
"""

from dataclasses import dataclass
from enum import Enum, auto

from awen_core.catalog.entries import Sphere
from awen_core.catalog.triggers import Circumstance
from awen_core.exchange.record.stakes import Outcome
from awen_core.exchange.record.state import ExchangeState, Hand, Manner, Party, Stage


class Activity(Enum):
    """What a side is doing. A defence resists an attack and does not strike back."""

    UNDECLARED = auto()
    ATTACK = auto()
    DEFENCE = auto()
    HEALING = auto()
    PROJECT = auto()
    RUNE_DUEL = auto()
    HOLDING_OFF = auto()
    NO_CHOICE = auto()
    """Injuries, and a project's threat, act on nobody's declaration."""


_BY_OUTCOME = {
    Outcome.HEAL: Activity.HEALING,
    Outcome.PROGRESS: Activity.PROJECT,
    Outcome.DUEL: Activity.RUNE_DUEL,
    Outcome.HOLD_OFF: Activity.HOLDING_OFF,
}


@dataclass(frozen=True)
class Action:
    activity: Activity
    sphere: Sphere | None
    manner: Manner | None
    assisting: bool

    def may_be(self, *activities: Activity) -> bool:
        """Whether it is one of these, or nothing that was declared says otherwise."""
        return self.activity in (Activity.UNDECLARED, *activities)

    @property
    def may_be_physical(self) -> bool:
        return self.sphere in (None, Sphere.PHYSICAL)

    @property
    def may_be_combat(self) -> bool:
        return self.may_be_physical and self.may_be(Activity.ATTACK, Activity.DEFENCE)

    @property
    def may_be_destructive(self) -> bool:
        """Whether it can be combat, or a project of breaking or burning something."""
        return self.may_be_combat or (self.may_be_physical and self.may_be(Activity.PROJECT))

    @property
    def may_be_mending(self) -> bool:
        return self.may_be_physical and self.may_be(Activity.HEALING)

    def may_strike(self, *manners: Manner) -> bool:
        """Whether it can be a physical attack in one of these manners."""
        physical_attack = self.may_be_physical and self.may_be(Activity.ATTACK)
        return physical_attack and self.manner in (None, *manners)


def action_of(record: ExchangeState, party: Party) -> Action:
    hand, healed = record.hand(party), record.actor.stakes.healed
    assisting = party is Party.ACTOR and Circumstance.ASSISTING in record.circumstances
    by_manner = Sphere.PHYSICAL if record.actor.manner or record.opposition.manner else None
    sphere = healed.type if healed else record.sphere or by_manner
    return Action(_activity(record, party, assisting), sphere, hand.manner, assisting)


def _activity(record: ExchangeState, party: Party, assisting: bool) -> Activity:
    hand, other = record.hand(party), record.hand(party.other)
    if hand.family or other.stakes.project:
        return Activity.NO_CHOICE
    if activity := _BY_OUTCOME.get(hand.stakes.outcome):
        return activity
    if _attacks(hand) or (assisting and other.who):  # A helper who names a foe is harrying them.
        return Activity.ATTACK
    has_responded = party is Party.OPPOSITION and record.stage is not Stage.RESPONDING
    defends = has_responded and hand.is_character and _attacks(other)
    return Activity.DEFENCE if defends else Activity.UNDECLARED


def _attacks(hand: Hand) -> bool:
    return bool(hand.manner) or hand.stakes.is_harmful

"""Calling for dice, in order of rating (section 6, "Backing Up Your Action"; rulings 5 and 7)."""

from collections.abc import Iterable, Sequence
from enum import auto

from awen_core.names import counted
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id, Name, Value, Word


class Source(Word):
    """What is being called: a trait, a flask, an injury, one's own oath, or a condition."""

    TRAIT = auto()
    GEAR = auto()
    OATH = auto()
    INJURY = auto()
    CONDITION = auto()


class Call(Value):
    """Something called for a die."""

    name: Name
    """Its name. Where several share a name, call one by name and rating: "Wounded 3"."""
    rating: int
    """It can be called while fewer dice than this are in hand."""
    source: Source
    """What it is."""
    family: Name | None = None
    """For an injury: its family."""
    id: Id | None = None
    """For a flask or a condition: its id."""
    bearer: Id | None = None
    """For an aura: who carries it."""

    @property
    def label(self) -> str:
        return f"{self.name} {self.rating}"

    def is_on(self, other: "Call") -> bool:
        """Whether both call the same thing, though its rating may have changed in between."""
        if self.source is Source.TRAIT:
            return other.source is Source.TRAIT and other.name == self.name
        return other.id == self.id if self.id else other == self


def check_order(calls: Sequence[Call], in_hand: int = 0) -> None:
    """Each call is made once, and is rated above the dice already in hand."""
    for number, call in enumerate(calls):
        if call in calls[:number]:
            raise AgainstTheRules(f"{call.name} is called twice. Each is called once a roll.")
        if call.rating <= in_hand + number:
            held = counted(in_hand + number, "die", "dice")
            advice = "Call it earlier or leave it out" if call.rating > in_hand else "Leave it out"
            raise AgainstTheRules(
                f"{call.name} is rated {call.rating} and you already hold {held}. {advice}."
            )


def best_order(calls: Iterable[Call], in_hand: int = 0) -> list[Call]:
    """As many of the calls as can be made, lowest first. Earlier ones are kept over later ones.

    A set can be called if, taken lowest first, each is rated above the dice before it. Adding
    calls one by one for as long as that holds always ends with a largest set.
    """
    kept: list[Call] = []
    too_low = in_hand  # Once a call does not fit, none of its rating or lower ever will.
    for call in calls:
        if call.rating <= too_low:
            continue
        trial = sorted([*kept, call], key=lambda each: each.rating)
        if all(each.rating > held for held, each in enumerate(trial, start=in_hand)):
            kept = trial
        else:
            too_low = call.rating
    return kept

"""Calling traits for dice (section 6, "Backing Up Your Action"; ruling 5)."""

from collections.abc import Sequence

from awen_core.names import counted
from awen_core.refusals import AgainstTheRules
from awen_core.values import Name, Value


class Call(Value):
    """Something called for a die."""

    name: Name
    """Its name."""
    rating: int
    """Its rating."""


def check_order(calls: Sequence[Call]) -> None:
    """Each call is made once, and is rated above the dice already in hand."""
    for in_hand, call in enumerate(calls):
        if call in calls[:in_hand]:
            raise AgainstTheRules(f"{call.name} is called twice. Each is called once a roll.")
        if call.rating <= in_hand:
            raise AgainstTheRules(
                f"{call.name} is rated {call.rating} and you already hold "
                f"{counted(in_hand, 'die', 'dice')}. Call it earlier or leave it out."
            )

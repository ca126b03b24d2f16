"""What one side brings to a roll, and the limits on it."""

from collections.abc import Iterable
from dataclasses import dataclass

from awen_core.dice import Faces
from awen_core.refusals import InvalidInput

MAX_DICE = 100
MAX_HELPERS = 10
MAX_HELPER_DICE = 10
MAX_BOOST = 100


@dataclass(frozen=True, init=False)
class Side:
    """One side of an exchange. Anything past a limit raises `InvalidInput`."""

    dice: int
    """The dice in hand."""
    place: int | None
    """The face of the place die, if there is one."""
    helpers: tuple[int, ...]
    """The number of dice of each helper who rolls with the hand, and again on a dead heat."""
    given: Faces
    """Faces that allies have already set aside, which stay through a dead heat."""
    boost: int
    """Successes added to a win."""

    def __init__(
        self,
        dice: int = 0,
        place: int | None = None,
        helpers: Iterable[int] = (),
        given: Iterable[int] = (),
        boost: int = 0,
    ) -> None:
        vars(self).update(
            dice=_check_number(dice, 0, MAX_DICE, "The number of dice"),
            place=None if place is None else _check_number(place, 1, 6, "A place die"),
            helpers=_check_numbers(helpers, 0, MAX_HELPER_DICE, "Each helper's number of dice"),
            given=_check_numbers(given, 1, 6, "Each given face"),
            boost=_check_number(boost, 0, MAX_BOOST, "A boost"),
        )
        if len(self.helpers) + len(self.given) > MAX_HELPERS:
            raise InvalidInput(
                f"A side can have at most {MAX_HELPERS} helpers, counting given faces, "
                f"not {len(self.helpers) + len(self.given)}."
            )
        if len(set(self.given)) < len(self.given):
            repeated = max(self.given, key=self.given.count)
            raise InvalidInput(f"Only one helper can give a {repeated}. Give different faces.")


def _check_number(value: object, least: int, most: int, what: str) -> int:
    if isinstance(value, int) and not isinstance(value, bool) and least <= value <= most:
        return value
    raise InvalidInput(f"{what} must be a whole number from {least} to {most}.")


def _check_numbers(values: Iterable[int], least: int, most: int, what: str) -> tuple[int, ...]:
    if not hasattr(values, "__iter__"):
        raise InvalidInput(f"{what} must be in a list, such as [2, 1].")
    return tuple([_check_number(value, least, most, what) for value in values])

"""The ten tiers of Wealth, and what costs too little to count at each."""

from enum import auto
from typing import Annotated

from pydantic import Field

from awen_core.names import matches
from awen_core.values import Value, Word

TOP_TIER = 9

Tier = Annotated[int, Field(ge=0, le=TOP_TIER)]
Vinmarh = Annotated[int, Field(ge=0, le=1_000_000_000)]


class EdgeTier(Value):
    """One tier of Wealth."""

    tier: int
    """Its number."""
    name: str
    """Its name."""
    gathers: tuple[str, ...]
    """The sort of asset that someone at this tier can gather in downtime."""
    negligible: str | None
    """What costs them too little to count."""
    negligible_tier: int | None
    """The highest tier at which every asset costs them nothing."""
    price_vinmarh: int | None
    """The standard price of an asset of this tier, if it can be paid in Vinmarh."""
    price_edge: int | None
    """The standard price, if it can be paid in Resources edge."""


TIERS = tuple(
    EdgeTier.model_validate(dict(zip(EdgeTier.model_fields, row, strict=True)))
    for row in (
        (0, "Destitute", ("Rags", "Scraps"), None, None, None, 1),
        (1, "Poor", ("Simple tool", "Necessities"), "Meagre food", None, None, 2),
        (2, "Modest", ("Tradesman's tools", "Travel fare"), "Necessities", 0, 1, 3),
        (3, "Average", ("Professional service", "Medieval weaponry"), "Necessities", 0, 2, None),
        (4, "Affluent", ("Firearm", "Individual servant"), "Wealth 1", 1, 5, None),
        (5, "Wealthy", ("Plate armour", "Common tech"), "Wealth 1", 1, 10, None),
        (6, "Aristocratic", ("Company of 100", "Sea vessel"), "Wealth 2", 2, 15, None),
        (7, "Lordly", ("Land", "Rare relic-tech"), "Wealth 2", 2, 30, None),
        (8, "Kingly", ("Company of 10,000", "New factory"), "Wealth 3", 3, 60, None),
        (9, "Imperial", ("International settlement", "Rarest relics"), "Wealth 4", 4, 120, None),
    )
)


class EdgeStaple(Word):
    """Goods that the Wealth table calls negligible by name, and not by tier."""

    MEAGRE_FOOD = auto()
    NECESSITIES = auto()


_TOP_STAPLE_TIER = 1
_NEGLIGIBLE_FROM = {EdgeStaple.MEAGRE_FOOD: 1, EdgeStaple.NECESSITIES: 2}
_STAPLE_NAMES = {
    "Meagre food": EdgeStaple.MEAGRE_FOOD,
    "Meager food": EdgeStaple.MEAGRE_FOOD,
    "Necessities": EdgeStaple.NECESSITIES,
}


def staple_named(name: str) -> EdgeStaple | None:
    return next(iter(matches(name, _STAPLE_NAMES.items())), None)


def is_negligible(wealth: int, tier: int, staple: EdgeStaple | None) -> bool:
    """Whether an asset of this tier costs nothing to someone of this Wealth."""
    if staple and tier <= _TOP_STAPLE_TIER and wealth >= _NEGLIGIBLE_FROM[staple]:
        return True
    free_up_to = TIERS[wealth].negligible_tier
    return free_up_to is not None and tier <= free_up_to

"""Legal sheets for tests, written as ten traits from the highest rating to the lowest."""

from awen_core.characters.traits import LAYOUT

RAIDER = (
    "Jotunn, Seafarers, Duellist, Enforcer, Thunder-Handed, Smuggler, "
    "Raider, Team Fighter, Hunter, Rebel"
)


def rated(traits):
    names = traits.split(", ")
    return [{"name": name, "rating": rating} for name, rating in zip(names, LAYOUT, strict=False)]

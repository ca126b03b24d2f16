"""Removing injuries (section 7; rulings 21 and 23, and "Binding And Unbinding")."""

from awen_core.characters.character import Character
from awen_core.characters.injury_families import InjuryFamily
from awen_core.refusals import AgainstTheRules


def check_healable(healer: Character, patient: Character, family: InjuryFamily) -> None:
    if not family.healable:
        raise AgainstTheRules(f"No healer can remove {family.name}.")
    for lockout in family.lockouts:
        if lockout.healer == healer.id:
            raise AgainstTheRules(
                f"{healer.name} failed to heal this, and cannot try again {lockout.lasts.words}."
            )
    binding = family.binding
    if healer.id == patient.id and binding and binding.holds and not binding.loosened:
        raise AgainstTheRules(
            f"{patient.name} cannot work at {family.name} until someone else has removed some."
        )


def healed(family: InjuryFamily, successes: int) -> InjuryFamily:
    """Each success removes one injury, from the highest rating down."""
    binding = family.binding and family.binding.but(loosened=True)
    return family.holding(family.ratings[:-successes]).but(binding=binding)

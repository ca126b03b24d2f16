"""What makes ten traits a legal character, and what follows from them (ruling 1)."""

from collections.abc import Sequence

from pydantic import Field

from awen_core.catalog.catalog import Catalog, look_up
from awen_core.catalog.entries import Boon, BoonEffect
from awen_core.characters.character import Character
from awen_core.characters.traits import Trait, TraitKind, check_layout, trait_named
from awen_core.injuries.families import OATHBOUND_RATINGS, InjuryFamily
from awen_core.names import listed
from awen_core.refusals import AgainstTheRules
from awen_core.values import Name, Value

AFFINITIES = 2
CAREER = 3


class TraitChoice(Value):
    """A trait and the spot that it takes."""

    name: Name
    """A kith, culture, praxis or vocation. An apprenticeship is written "Apprentice (Thief)"."""
    rating: int = Field(ge=1, le=4)
    """Its rating."""
    descriptor: Name | None = None
    """A word of personality."""

    def trait(self, catalog: Catalog) -> Trait:
        return trait_named(self.name, catalog, self.rating).but(descriptor=self.descriptor)


def affinities_of(traits: Sequence[Trait]) -> list[str]:
    return list(dict.fromkeys(trait.affinity for trait in traits if trait.affinity))


def check_make_up(traits: Sequence[Trait]) -> None:
    """One kith, one culture, praxes of exactly two affinities, and at least three vocations."""
    named = {kind: [t.name for t in traits if t.kind is kind] for kind in TraitKind}
    affinities = affinities_of(traits)
    for found, legal, rule in (
        (named[TraitKind.KITH], (1,), "one kith"),
        (named[TraitKind.CULTURE], (1,), "one culture, the one they were raised in"),
        (affinities, (AFFINITIES,), "praxes of exactly two affinities"),
        (named[TraitKind.VOCATION], range(CAREER, len(traits)), "at least three vocations"),
    ):
        if len(found) not in legal:
            raise AgainstTheRules(
                f"A character has {rule}. This one has {listed(found) or 'none'}."
            )


def boons_of(kith: str, affinities: Sequence[str], catalog: Catalog) -> tuple[Boon, ...]:
    """The boons that a kith and its bearer's affinities give."""
    names = [look_up(kith, catalog.kiths, "a kith").boon]
    names += [look_up(name, catalog.affinities, "an affinity").boon for name in affinities]
    return tuple(dict.fromkeys(look_up(name, catalog.boons, "a boon") for name in names))


def with_traits(character: Character, traits: Sequence[Trait], catalog: Catalog) -> Character:
    """The character with these traits, and the boons and injuries that come with them."""
    check_layout(traits)
    check_make_up(traits)
    kith = next(trait.name for trait in traits if trait.kind is TraitKind.KITH)
    boons = boons_of(kith, affinities_of(traits), catalog)
    oath = InjuryFamily.of(
        look_up("Oathbound", catalog.injuries, "an injury"), ratings=OATHBOUND_RATINGS
    )
    injuries = [family for family in character.injuries if family.name != oath.name]
    if any(boon.effect is BoonEffect.OATH for boon in boons):
        injuries.insert(0, oath)
    by_rating = sorted(traits, key=lambda trait: -trait.rating)
    return character.but(traits=by_rating, boons=boons, injuries=injuries)

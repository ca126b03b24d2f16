"""What makes ten traits a legal character, and what follows from them (ruling 1)."""

from collections.abc import Sequence

from pydantic import Field

from awen_core.catalog.catalog import Catalog, look_up, named
from awen_core.catalog.entries import Affinity, BoonEffect, Kith
from awen_core.catalog.mechanics import Form
from awen_core.catalog.packs import Section, entries
from awen_core.characters.character import Character, GrantedBoon
from awen_core.characters.injury_families import OATHBOUND, OATHBOUND_RATINGS, InjuryFamily
from awen_core.characters.traits import (
    Trait,
    TraitKind,
    check_layout,
    first_of,
    trait_named,
    vocation_names,
)
from awen_core.names import listed, same
from awen_core.refusals import AgainstTheRules
from awen_core.values import Name, Value

AFFINITIES = 2
CAREER = 3
FURTHER = 3

SECTIONS = {
    TraitKind.KITH: Section.KITHS,
    TraitKind.CULTURE: Section.CULTURES,
    TraitKind.PRAXIS: Section.PRAXES,
    TraitKind.VOCATION: Section.VOCATIONS,
}


class TraitChoice(Value):
    """A trait and the spot that it takes."""

    name: Name
    """A kith, culture, praxis or vocation. An apprenticeship is written "Apprentice (Thief)"."""
    rating: int = Field(ge=1, le=4)
    """Its rating."""
    descriptor: Name | None = None
    """A word of personality."""

    def trait(self, catalog: Catalog, held: Sequence[Trait] = ()) -> Trait:
        """The catalog's trait or, where that has gone, the sheet's own copy among `held`."""
        own = next((trait for trait in held if same(trait.name, self.name)), None)
        if own and not _is_listed(own, catalog):
            return own.but(rating=self.rating, descriptor=self.descriptor)
        trait = trait_named(self.name, catalog)
        return trait.but(rating=self.rating, descriptor=self.descriptor)


def _is_listed(trait: Trait, catalog: Catalog) -> bool:
    """Whether the catalog still has this trait, and not just another with a name like it."""
    if trait.kind is TraitKind.VOCATION:
        return any(same(trait.name, name) for name in vocation_names(catalog))
    return named(trait.name, entries(catalog, SECTIONS[trait.kind])) is not None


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


def boons_of(
    kith: str | None, affinities: Sequence[str], catalog: Catalog, held: Sequence[GrantedBoon]
) -> list[GrantedBoon]:
    """The boons of a kith and affinities: the catalog's or, where those have gone, those `held`."""
    sources: dict[str, Kith | Affinity | None] = {kith: named(kith, catalog.kiths)} if kith else {}
    sources |= {name: named(name, catalog.affinities) for name in affinities}
    boons: dict[str, GrantedBoon] = {}
    for name, source in sources.items():
        if boon := source and named(source.boon, catalog.boons):
            boons[boon.name] = GrantedBoon.of(boon, source=name)
        else:
            boons |= {own.name: own for own in held if own.source == name}
    return list(boons.values())


def with_traits(character: Character, traits: Sequence[Trait], catalog: Catalog) -> Character:
    """The character with these traits, and the boons and injuries that come with them."""
    check_layout(traits)
    check_make_up(traits)
    kith = first_of(TraitKind.KITH, traits)
    boons = boons_of(kith, affinities_of(traits), catalog, character.boons)
    oath = InjuryFamily.of(
        look_up(OATHBOUND, catalog.injuries, "an injury"), ratings=OATHBOUND_RATINGS
    )
    injuries = [family for family in character.injuries if family.name != oath.name]
    if any(boon.effect is BoonEffect.OATH for boon in boons):
        injuries.insert(0, oath)
    by_rating = sorted(traits, key=lambda trait: -trait.rating)
    vocations = [trait.name for trait in traits if trait.kind is TraitKind.VOCATION]
    career = [name for name in character.origins.career if name in vocations] + vocations
    origins = character.origins.but(career=list(dict.fromkeys(career))[:CAREER])
    # A familiar that can have a body generally does.
    had = [trait.name for trait in character.traits]
    embodied = [t.name for t in traits if t.rules.form is Form.EMBODIED and t.name not in had]
    forms = [t.name for t in traits if t.name in (*character.forms, *embodied)]
    return character.but(
        traits=by_rating, threat=None, origins=origins, boons=boons, injuries=injuries, forms=forms
    )

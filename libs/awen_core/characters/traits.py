"""Traits, and the staggered spots that they fill on a sheet."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum, auto

from awen_core.catalog.catalog import Catalog, find, look_up
from awen_core.catalog.entries import Culture, Kith, Praxis, Vocation
from awen_core.catalog.mechanics import Mechanics
from awen_core.names import fold, listed, unknown
from awen_core.refusals import AgainstTheRules
from awen_core.values import Name, Text, Value

LAYOUT = (4, 3, 3, 2, 2, 2, 1, 1, 1, 1)


class TraitKind(StrEnum):
    """Where a trait comes from."""

    KITH = auto()
    CULTURE = auto()
    PRAXIS = auto()
    VOCATION = auto()


_KINDS = {
    Kith: TraitKind.KITH,
    Culture: TraitKind.CULTURE,
    Praxis: TraitKind.PRAXIS,
    Vocation: TraitKind.VOCATION,
}


class Trait(Value):
    """A trait on a sheet. It carries its own rules, so changing the catalog cannot break it."""

    name: Name
    """Its name, by which it is called."""
    rating: int
    """It can be called while fewer dice than this are in hand."""
    kind: TraitKind
    """Where it comes from."""
    descriptor: Name | None = None
    """A word of personality, such as "Taciturn". It is only a label."""
    affinity: Name | None = None
    """For a praxis: its affinity."""
    toward: Name | None = None
    """For an apprenticeship: the vocation it trains for."""
    applies: Text = ""
    """When it can be called."""
    aliases: tuple[Name, ...] = ()
    """Other spellings by which it can be called."""
    rules: Mechanics = Mechanics()
    """What the engine enforces about it."""


def first_of(kind: TraitKind, traits: Sequence[Trait]) -> str | None:
    """The name of a sheet's kith or culture."""
    return next((trait.name for trait in traits if trait.kind is kind), None)


def spellings(traits: Sequence[Trait]) -> dict[str, Trait]:
    """Traits by their names, and then by their aliases and with their descriptors."""
    found = {trait.name: trait for trait in traits}
    for trait in traits:
        described = [f"{trait.descriptor} {trait.name}"] if trait.descriptor else []
        found |= {name: trait for name in (*trait.aliases, *described) if name not in found}
    return found


def trait_among(name: str, traits: Sequence[Trait], owner: str) -> Trait:
    if exact := next((trait for trait in traits if trait.name == name), None):
        return exact
    wanted = fold(name)
    for spelling, trait in spellings(traits).items():
        if fold(spelling) == wanted:
            return trait
    raise unknown(name, (trait.name for trait in traits), f"one of {owner}'s traits")


def vocation_names(catalog: Catalog) -> list[str]:
    """Every vocation that can be taken, with each apprenticeship spelt out."""
    trades = [vocation.name for vocation in catalog.vocations if not vocation.apprenticeship]
    apprentices = [vocation.name for vocation in catalog.vocations if vocation.apprenticeship]
    return trades + [f"{name} ({trade})" for name in apprentices for trade in trades]


def trait_named(name: str, catalog: Catalog, rating: int = 1) -> Trait:
    """The catalog's trait of this name. An apprenticeship is written "Apprentice (Thief)"."""
    entry = find(name, catalog.traits)
    if entry is None and (trait := _apprenticeship(name, catalog, rating)):
        return trait
    entry = entry or look_up(name, catalog.traits, "a trait")
    if isinstance(entry, Vocation) and entry.apprenticeship:
        options = [name for name in vocation_names(catalog) if name.startswith(entry.name)]
        raise AgainstTheRules(
            f'{entry.name} is taken toward a vocation. Name it, as in "{entry.name} (Thief)".',
            options,
        )
    applies = entry.applies
    if isinstance(entry, Vocation) and (group := find(entry.category, catalog.vocation_categories)):
        applies = f"{applies} {group.applies}".strip()
    return Trait.of(entry, rating=rating, kind=_KINDS[type(entry)], applies=applies)


def _apprenticeship(name: str, catalog: Catalog, rating: int) -> Trait | None:
    for entry in sorted(catalog.vocations, key=lambda entry: -len(entry.name)):
        if entry.apprenticeship and fold(name).startswith(fold(entry.name)):
            trades = [vocation for vocation in catalog.vocations if not vocation.apprenticeship]
            trade = look_up(fold(name).removeprefix(fold(entry.name)), trades, "a vocation")
            return Trait.of(
                entry,
                name=f"{entry.name} ({trade.name})",
                rating=rating,
                kind=TraitKind.VOCATION,
                toward=trade.name,
                aliases=(),
            )
    return None


def check_layout(traits: Sequence[Trait]) -> None:
    """Ten different traits fill the ten spots (ruling 2)."""
    if twice := [name for name, times in Counter(t.name for t in traits).items() if times > 1]:
        raise AgainstTheRules(f"No trait is taken twice, and this sheet repeats {listed(twice)}.")
    ratings = sorted((trait.rating for trait in traits), reverse=True)
    if tuple(ratings) != LAYOUT:
        raise AgainstTheRules(
            "A sheet has one trait rated 4, two rated 3, three rated 2 and four rated 1. "
            f"This one has {listed(ratings) or 'none'}."
        )

"""Traits, and the staggered spots that they fill on a sheet."""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import auto
from typing import Annotated, TypeVar

from pydantic import AfterValidator

from awen_core.catalog.catalog import Catalog, named, spellings_of
from awen_core.catalog.entries import CatalogEntry, Culture, Kith, Praxis, Vocation
from awen_core.catalog.mechanics import Mechanics
from awen_core.names import LONGEST_NAME, fold, identity, listed, pick
from awen_core.refusals import AgainstTheRules, InvalidInput
from awen_core.values import Name, Text, Value, Word

LAYOUT = (4, 3, 3, 2, 2, 2, 1, 1, 1, 1)


class TraitKind(Word):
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


_NO_RULES = Mechanics()


def _sharing_none(rules: Mechanics) -> Mechanics:
    """Most traits have no special rules. A copy for each would be a quarter of a sheet's memory."""
    return _NO_RULES if vars(rules) == vars(_NO_RULES) else rules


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
    rules: Annotated[Mechanics, AfterValidator(_sharing_none)] = _NO_RULES
    """What the engine enforces about it."""

    @property
    def entry(self) -> str:
        """The name of its entry in the catalog: "Apprentice", for "Apprentice (Thief)"."""
        return self.name.removesuffix(f" ({self.toward})")


N = TypeVar("N", bound=Trait | CatalogEntry)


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
    return _pick_by_name(name, spellings(traits), f"one of {owner}'s traits")


def _pick_by_name(name: str, choices: Mapping[str, N], what: str) -> N:
    """As `pick`, but a refusal's options are proper names, without the other spellings."""
    try:
        return pick(name, choices, what)
    except InvalidInput as refusal:
        options = dict.fromkeys(choices[spelling].name for spelling in refusal.options)
        raise InvalidInput(refusal.message, options) from refusal


def vocation_names(catalog: Catalog) -> list[str]:
    """Every vocation that can be taken, with each apprenticeship spelt out."""
    trades = [vocation.name for vocation in catalog.vocations if not vocation.apprenticeship]
    apprentices = [vocation.name for vocation in catalog.vocations if vocation.apprenticeship]
    toward = (f"{name} ({trade})" for name in apprentices for trade in trades)
    return trades + [name for name in toward if len(name) <= LONGEST_NAME]


def trait_named(name: str, catalog: Catalog, rating: int = 1) -> Trait:
    """The catalog's trait of this name. An apprenticeship is written "Apprentice (Thief)"."""
    entry = named(name, catalog.traits) or _pick_by_name(
        name, dict(spellings_of(catalog.traits)) | _apprenticeships(name, catalog), "a trait"
    )
    if isinstance(entry, Trait):
        return entry.but(rating=rating)
    if isinstance(entry, Vocation) and entry.apprenticeship:
        options = [name for name in vocation_names(catalog) if name.startswith(entry.name)]
        raise AgainstTheRules(
            f'{entry.name} is taken toward a vocation. Name it, as in "{entry.name} (Thief)".',
            options,
        )
    applies = entry.applies
    if isinstance(entry, Vocation) and (
        group := named(entry.category, catalog.vocation_categories)
    ):
        applies = f"{applies} {group.applies}".strip()
    return Trait.of(entry, rating=rating, kind=_KINDS[type(entry)], applies=applies)


def _apprenticeships(name: str, catalog: Catalog) -> dict[str, Trait]:
    """By every spelling, the apprenticeships that start as this name does."""
    trades = [vocation for vocation in catalog.vocations if not vocation.apprenticeship]
    return {
        f"{entry.name} ({spelling})": Trait.of(
            entry,
            name=f"{entry.name} ({trade.name})",
            rating=1,
            kind=TraitKind.VOCATION,
            toward=trade.name,
            aliases=(),
        )
        for entry in catalog.vocations
        if entry.apprenticeship
        and any(form(name).startswith(form(entry.name)) for form in (identity, fold))
        for spelling, trade in spellings_of(trades)
        if len(f"{entry.name} ({trade.name})") <= LONGEST_NAME
    }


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

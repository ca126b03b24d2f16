"""The whole catalog, and the book's own copy of it."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import TypeVar

from awen_core.catalog.costs import (
    ConditionCosts,
    Difficulty,
    Durability,
    GearEffect,
    GearPrices,
    InjuryStakes,
    ThreatLevel,
)
from awen_core.catalog.entries import (
    Affinity,
    Boon,
    CatalogEntry,
    Culture,
    InjuryKind,
    Kith,
    Praxis,
    Question,
    Vocation,
    VocationCategory,
)
from awen_core.names import ambiguous, identity, matches, unknown
from awen_core.refusals import InvalidInput
from awen_core.values import Value

E = TypeVar("E", bound=CatalogEntry)


def spellings_of(entries: Sequence[E]) -> list[tuple[str, E]]:
    """Each name and alias, with its entry."""
    return [(name, entry) for entry in entries for name in (entry.name, *entry.aliases)]


def index(entries: Sequence[E]) -> dict[str, E]:
    """Entries by the identity of each name and alias."""
    return {identity(name): entry for name, entry in spellings_of(entries)}


def named(name: str, entries: Sequence[E]) -> E | None:
    """The entry with this very name or alias. Stored names are followed with this."""
    return index(entries).get(identity(name))


def find(name: str, entries: Sequence[E]) -> E | None:
    """The one entry that a typed name fits, even without its accents, spaces or hyphens."""
    found = matches(name, spellings_of(entries))
    return found[0] if len(found) == 1 else None


def look_up(name: str, entries: Sequence[E], what: str) -> E:
    """As `find`, but a name that fits none or several is refused. `what` is like "a kith"."""
    found = matches(name, spellings_of(entries))
    if len(found) != 1:
        raise no_one_entry(name, found, entries, what)
    return found[0]


def no_one_entry(name: str, found: Sequence[E], entries: Sequence[E], what: str) -> InvalidInput:
    """The refusal for a name that fits none of the entries, or the several `found`."""
    if found:
        return ambiguous(name, (entry.name for entry in found))
    return unknown(name, (entry.name for entry in entries), what)


class Catalog(Value):
    """Everything that characters are made from, and the game's tables."""

    kiths: tuple[Kith, ...]
    """The peoples."""
    cultures: tuple[Culture, ...]
    """The kiths' ways of life."""
    affinities: tuple[Affinity, ...]
    """The kinds of power."""
    praxes: tuple[Praxis, ...]
    """The affinities' traditions."""
    boons: tuple[Boon, ...]
    """The special abilities that kiths and affinities give."""
    vocation_categories: tuple[VocationCategory, ...]
    """The groups that vocations fall into."""
    vocations: tuple[Vocation, ...]
    """The lines of work."""
    injuries: tuple[InjuryKind, ...]
    """Sample injuries, and the special ones that come with affinities."""
    praxis_questions: tuple[Question, ...]
    """What the Guide may ask about any praxis."""
    vocation_questions: tuple[Question, ...]
    """What is asked about every vocation."""
    gear_prices: tuple[GearPrices, ...]
    """The effect-cost chart."""
    condition_costs: tuple[ConditionCosts, ...]
    """What it takes to change the environment."""
    threats: tuple[ThreatLevel, ...]
    """The named levels of threat."""
    injury_stakes: tuple[InjuryStakes, ...]
    """What a fight with injuries leads to."""

    @property
    def traits(self) -> tuple[Kith | Culture | Praxis | Vocation, ...]:
        """Every entry that gives a trait."""
        return (*self.kiths, *self.cultures, *self.praxes, *self.vocations)

    def price(self, effect: GearEffect, durability: Durability, rating: int) -> int:
        """Wealth to buy this gear, which is also the successes to build it.

        A flask is priced as a place die (ruling 27).
        """
        effect = GearEffect.PLACE_DIE if effect is GearEffect.TRAIT else effect
        rows = {(row.effect, row.durability): row.costs for row in self.gear_prices}
        return rows[effect, durability][rating - 1]

    def condition_cost(self, difficulty: Difficulty, rating: int) -> int:
        """Successes to build a condition of this rating from nothing."""
        rows = {row.difficulty: (0, *row.costs) for row in self.condition_costs}
        return rows[difficulty][rating]


@cache
def book() -> Catalog:
    """The catalog as the book has it, from the data files that ship with this package."""
    sections: dict[str, object] = {}
    for file in (files(__package__) / "data").iterdir():
        sections |= tomllib.loads(file.read_text(encoding="utf-8"))
    return Catalog.model_validate(sections)

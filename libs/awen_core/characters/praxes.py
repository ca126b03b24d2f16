"""Rules of a praxis that sheets stored under rules version 1 do not carry, so the book is asked."""

from awen_core.catalog.catalog import book
from awen_core.catalog.mechanics import Limit, Mechanics
from awen_core.characters.traits import Trait


def binds(trait: Trait) -> bool:
    return trait.rules.binds or trait.rules.binds_for_one_task or _in_the_book(trait).binds


def resists_magic(trait: Trait) -> bool:
    return trait.rules.resists_magic or _in_the_book(trait).resists_magic


def limit_of(trait: Trait) -> Limit | None:
    return trait.rules.limit or (_in_the_book(trait).limit if trait.affinity else None)


def _in_the_book(trait: Trait) -> Mechanics:
    return next((each.rules for each in book().praxes if each.name == trait.name), trait.rules)

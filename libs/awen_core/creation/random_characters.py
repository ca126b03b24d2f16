"""A legal character from a seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from pydantic import Field

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.portraits import Portrait
from awen_core.campaign.table import Table
from awen_core.catalog.catalog import Catalog
from awen_core.catalog.entries import Kith
from awen_core.catalog.homebrew import catalog_of
from awen_core.characters.character import Character
from awen_core.characters.traits import LAYOUT
from awen_core.creation.characters import CreateCharacter
from awen_core.creation.kith_and_culture import kith_choice
from awen_core.creation.sheets import AFFINITIES, CAREER, FURTHER, TraitChoice
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id, Name

T = TypeVar("T")


@dataclass(frozen=True)
class Picks:
    """Every choice that goes into one character."""

    name: str
    kith: str
    culture: str
    affinities: list[str]
    praxes: list[str]
    career: list[str]
    further: list[str]

    @property
    def traits(self) -> list[str]:
        return [self.kith, self.culture, *self.praxes, *self.career, *self.further]


def draw(chance: Random, among: Sequence[T], count: int, what: str) -> list[T]:
    if len(among) < count:
        raise AgainstTheRules(f"This campaign has too few {what} switched on to make a character.")
    return chance.sample(among, count)


def random_name(chance: Random, kith: Kith, taken: Sequence[str | None] = ()) -> str:
    """A personal name, unused if any is left, and a family name if the kith has them."""
    personal = [name for sort in kith.names if not sort.family for name in sort.names]
    family = [name for sort in kith.names if sort.family for name in sort.names]
    used = {name.split()[0] for name in taken if name}
    first = chance.choice([n for n in personal if n not in used] or personal or [kith.name])
    return f"{first} {chance.choice(family)}" if family else first


def random_picks(
    chance: Random, catalog: Catalog, taken: Sequence[str | None], kith: Kith | None = None
) -> Picks:
    with_cultures = {culture.kith for culture in catalog.cultures}
    settled = [each for each in catalog.kiths if each.name in with_cultures]
    kith = kith or draw(chance, settled, 1, "kiths and cultures")[0]
    cultures = [culture.name for culture in catalog.cultures if culture.kith == kith.name]
    practised = list(dict.fromkeys(praxis.affinity for praxis in catalog.praxes))
    affinities = draw(chance, practised, AFFINITIES, "affinities")
    within = [[p.name for p in catalog.praxes if p.affinity == name] for name in affinities]
    praxes = [chance.choice(names) for names in within]
    trades = [vocation.name for vocation in catalog.vocations if not vocation.apprenticeship]
    career = draw(chance, trades, CAREER, "vocations")
    spare_praxes = [name for names in within for name in names if name not in praxes]
    spare_trades = [name for name in trades if name not in career]
    apprentices = [vocation.name for vocation in catalog.vocations if vocation.apprenticeship]
    if apprentices and chance.random() < 1 / 5:
        career[0] = f"{chance.choice(apprentices)} ({career[1]})"
    # As many trades as praxes to choose among, or the far more numerous trades would always win.
    chance.shuffle(spare_trades)
    spare = spare_praxes + spare_trades[: max(FURTHER, len(spare_praxes))]
    return Picks(
        name=random_name(chance, kith, taken),
        kith=kith.name,
        culture=chance.choice(cultures),
        affinities=affinities,
        praxes=praxes,
        career=career,
        further=draw(chance, spare, FURTHER, "vocations and praxes"),
    )


class CreateRandomCharacter(Command):
    """Make a legal character. The same seed and catalog always give the same one."""

    roles = AT_THE_TABLE

    seed: int | None = Field(None, ge=0)
    """A whole number below 2^31. By default, one is rolled."""
    name: Name | None = None
    """Their name. By default, one from their kith."""
    kith: Name | None = None
    """Their kith. By default, any."""
    player: Id | None = None
    """The seat that will play them. A player's own characters need not say."""
    hidden: bool = False
    """For the Guide: keep them from the table."""
    portrait: Portrait | None = None
    """The http or https address of their picture."""

    def apply(self, table: Table) -> Character:
        chance = seeded(table, self.seed)
        kith = kith_choice(table).take(self.kith) if self.kith else None
        picks = random_picks(chance, catalog_of(table), (), kith)
        rated = zip(picks.traits, chance.sample(LAYOUT, len(LAYOUT)), strict=True)
        whole = CreateCharacter.of(
            self,
            name=self.name or picks.name,
            traits=[TraitChoice(name=name, rating=rating) for name, rating in rated],
        )
        return whole.apply(table)


def seeded(table: Table, seed: int | None) -> Random:
    return Random(bytes(table.dice.roll(16)) if seed is None else seed)

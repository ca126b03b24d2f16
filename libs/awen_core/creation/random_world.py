"""A whole world from a seed, made by the same commands that a table would use."""

import tomllib
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import cycle
from random import Random

from pydantic import Field

from awen_core.campaign.campaigns import Campaign, SetStartingSite, campaign_of
from awen_core.campaign.commands import Command
from awen_core.campaign.groups import GroupSpec
from awen_core.campaign.regions import Place, Region
from awen_core.campaign.table import Table
from awen_core.catalog.catalog import Catalog, look_up, named
from awen_core.catalog.homebrew import catalog_of
from awen_core.catalog.relations import Relation
from awen_core.creation.affinities import ChooseAffinities, ChoosePraxis
from awen_core.creation.drafts import Draft, StartDraft
from awen_core.creation.finishing import FinishDraft
from awen_core.creation.kith_and_culture import (
    ChooseAncestralCulture,
    ChooseHomeCulture,
    ChooseKith,
    culture_choice,
)
from awen_core.creation.party import party
from awen_core.creation.progress import shared_sites
from awen_core.creation.questions import AnswerQuestion
from awen_core.creation.random_characters import Picks, random_name, random_picks, seeded
from awen_core.creation.ratings import SwapTraits
from awen_core.creation.ties import CreateTie, TieSpec
from awen_core.creation.vocations import AddFurtherTrait, ChooseCareer
from awen_core.creation.world_map import (
    DrawMap,
    PlaceCulture,
    PlacePraxisHub,
    empty_regions,
    placed_cultures,
)
from awen_core.refusals import Conflict
from awen_core.values import Id, Value


class _Trade(Value):
    groups: tuple[str, ...]
    wants: tuple[str, ...]
    enemies: tuple[str, ...]
    enemy_wants: tuple[str, ...]
    quarrels: tuple[str, ...]


class _Material(Value):
    premises: tuple[str, ...]
    waters: tuple[str, ...]
    stems: tuple[str, ...]
    towns: tuple[str, ...]
    sanctums: tuple[str, ...]
    lands: tuple[str, ...]
    relations: tuple[str, ...]
    experiences: tuple[str, ...]
    mentors: tuple[str, ...]
    mentor_wants: tuple[str, ...]
    trades: dict[str, _Trade]


@cache
def _material() -> _Material:
    text = (files(__package__) / "random_world.toml").read_text(encoding="utf-8")
    return _Material.model_validate(tomllib.loads(text))


class CreateRandomWorld(Command):
    """Fill an empty campaign with a map, a finished party and their ties."""

    seed: int | None = Field(None, ge=0)
    """A whole number below 2^31. The same seed and catalog give the same world."""
    regions: int = Field(5, ge=1, le=20)
    """How many regions."""
    characters: int = Field(4, ge=2, le=20)
    """How many characters. They are the Guide's until assigned."""

    def apply(self, table: Table) -> Campaign:
        if table.all(Region) or party(table):
            raise Conflict("A random world needs a campaign with no map and no party yet.")
        chance, material = seeded(table, self.seed), _material()
        stems = chance.sample(material.stems, len(material.stems))
        world = _World(table, catalog_of(table), chance, material, stems)
        DrawMap(regions=self.regions, water=chance.choice(material.waters)).apply(table)
        members = world.begin_party(self.characters)
        world.settle(members)
        for id, picks in members.items():
            world.place_hubs(picks)
            world.tell_past(id, picks)
        for id, picks in members.items():
            world.share_past(id, picks, [other for other in members if other != id])
        SetStartingSite(site=shared_sites(table)[0].place).apply(table)
        for id in members:
            FinishDraft(draft=id).apply(table)
        campaign = campaign_of(table)
        return table.put(campaign.but(premise=campaign.premise or chance.choice(material.premises)))


@dataclass(frozen=True)
class _World:
    table: Table
    catalog: Catalog
    chance: Random
    material: _Material
    unused_stems: list[str]
    uses: Counter[str] = field(default_factory=Counter)
    companies: dict[str, GroupSpec] = field(default_factory=dict)

    def begin_party(self, size: int) -> dict[Id, Picks]:
        members: dict[Id, Picks] = {}
        for _ in range(size):
            picks = random_picks(self.chance, self.catalog, [p.name for p in members.values()])
            id = StartDraft(name=picks.name).apply(self.table).id
            members[id] = picks
            for choice in (
                ChooseKith(draft=id, kith=picks.kith),
                ChooseAncestralCulture(draft=id, culture=picks.culture),
                ChooseHomeCulture(draft=id, culture=picks.culture),
                ChooseAffinities(draft=id, affinities=tuple(picks.affinities)),
                *(ChoosePraxis(draft=id, praxis=praxis) for praxis in picks.praxes),
                ChooseCareer(draft=id, vocations=tuple(picks.career)),
            ):
                choice.apply(self.table)
        return members

    def settle(self, members: dict[Id, Picks]) -> None:
        """Place the party's cultures, others until no region is empty, and then one more."""
        for culture in dict.fromkeys(picks.culture for picks in members.values()):
            self._place(culture)
        while empty_regions(self.table):
            legal, placed = culture_choice(self.table).options, placed_cultures(self.table)
            self._place(self.chance.choice([name for name in legal if name not in placed] or legal))
        for culture in sorted(
            set(culture_choice(self.table).options) - placed_cultures(self.table)
        )[:1]:
            self._place(culture)

    def place_hubs(self, picks: Picks) -> None:
        for praxis in picks.praxes:
            region = self.chance.choice(self.table.all(Region))
            if not any(praxis in site.praxes for r in self.table.all(Region) for site in r.sites):
                site = self.chance.choice(region.sites)
                name = site.name or self._name(self.material.sanctums)
                hub = PlacePraxisHub(praxis=praxis, region=region.id, marker=site.marker, name=name)
                hub.apply(self.table)

    def tell_past(self, id: Id, picks: Picks) -> None:
        """Colleagues in each vocation, an enemy from one of them, and a teacher."""
        for group, vocation in {self._company(v): v for v in picks.career[1:]}.items():
            answer = f"With {group.name}."
            ties = (TieSpec(group=group),)
            AnswerQuestion(
                character=id, trait=vocation, key="group", answer=answer, ties=ties
            ).apply(self.table)
        vocation = self.chance.choice(picks.career[1:])
        (place, site), trade = self._somewhere(), self._trade(vocation)
        name = self._fresh(trade.enemies).format(site=site)
        enemy = GroupSpec(name=name, wants=self._fresh(trade.enemy_wants), place=place)
        self._tie(id, vocation, Relation.ENEMY, enemy, self._fresh(trade.quarrels))
        kith = look_up(picks.kith, self.catalog.kiths, "a kith")
        name = random_name(self.chance, kith, [member.name for member in party(self.table)])
        place, site = self._somewhere()
        mentor = GroupSpec(name=f"{name} of {site}", is_person=True, place=place)
        mentor = mentor.but(wants=self._fresh(self.material.mentor_wants))
        note = self._fresh(self.material.mentors)
        self._tie(id, self.chance.choice(picks.praxes), Relation.MENTOR, mentor, note)

    def share_past(self, id: Id, picks: Picks, others: list[Id]) -> None:
        self.chance.shuffle(others)
        experiences = [self._fresh(self.material.experiences) for _ in picks.further]
        for trait, other, experience in zip(
            picks.further, cycle(others), experiences, strict=False
        ):
            place, site = self._somewhere()
            names = {"one": picks.name, "other": self.table.get(Draft, other).name}
            told = experience.format(site=site, **names)
            further = AddFurtherTrait(
                draft=id, trait=trait, shared_with=other, experience=told, place=place
            )
            further.apply(self.table)
        for trait in picks.traits:
            SwapTraits(draft=id, trait=trait, other=self.chance.choice(picks.traits)).apply(
                self.table
            )

    def _place(self, name: str) -> None:
        region = self.chance.choice(empty_regions(self.table) or self.table.all(Region))
        placing = PlaceCulture(culture=name, region=region.id)
        if region.cultures:
            placing = placing.but(relations=self.chance.choice(self.material.relations))
        else:
            terrains = look_up(name, self.catalog.cultures, "a culture").terrains
            placing = placing.but(
                region_name=self._name(self.material.lands),
                terrain=self.chance.choice(terrains or ("plains",)),
                hub=self._name(self.material.towns),
            )
        placing.apply(self.table)

    def _fresh(self, lines: tuple[str, ...]) -> str:
        """One of the lines that this world has used least."""
        line = min(self.chance.sample(lines, len(lines)), key=self.uses.__getitem__)
        self.uses[line] += 1
        return line

    def _company(self, vocation: str) -> GroupSpec:
        """Everyone in one line of work belongs to one group, which binds the party together."""
        trade = self._trade(vocation)
        if trade.groups[0] not in self.companies:
            place, site = self._somewhere()
            name, wants = self._fresh(trade.groups).format(site=site), self._fresh(trade.wants)
            self.companies[trade.groups[0]] = GroupSpec(name=name, wants=wants, place=place)
        return self.companies[trade.groups[0]]

    def _name(self, patterns: tuple[str, ...]) -> str:
        return self.chance.choice(patterns).format(self.unused_stems.pop())

    def _somewhere(self) -> tuple[Place, str]:
        """A community. The first regions are favoured, so that history gathers somewhere."""
        regions = self.table.all(Region)
        region = regions[min(self.chance.randrange(len(regions)) for _ in range(2))]
        site = next(site for site in region.sites if site.cultures)
        return Place(region=region.id, marker=site.marker), str(site.name)

    def _trade(self, vocation: str) -> _Trade:
        entry, trades = named(vocation, self.catalog.vocations), self.material.trades
        return trades.get(entry.category if entry else "", trades["Menial"])

    def _tie(self, id: Id, trait: str, relation: Relation, group: GroupSpec, note: str) -> None:
        CreateTie(character=id, trait=trait, relation=relation, group=group, note=note).apply(
            self.table
        )

"""Taking drafts through creation in the core's tests."""

from awen_core.campaign.campaigns import SetStartingSite
from awen_core.campaign.regions import Region
from awen_core.creation.affinities import ChooseAffinities, ChoosePraxis
from awen_core.creation.drafts import StartDraft
from awen_core.creation.kith_and_culture import (
    ChooseAncestralCulture,
    ChooseHomeCulture,
    ChooseKith,
)
from awen_core.creation.vocations import AddFurtherTrait, ChooseCareer
from awen_core.creation.world_map import DrawMap, PlaceCulture


def draft_of(game, kith, name="Heidrun"):
    id = game.run(StartDraft(name=name)).id
    game.run(ChooseKith(draft=id, kith=kith))
    return id


def seven_traits(game, id, culture="Seafarers"):
    game.run(ChooseAncestralCulture(draft=id, culture=culture))
    game.run(ChooseHomeCulture(draft=id, culture=culture))
    game.run(ChooseAffinities(draft=id, affinities=["Steel Sign", "Oathbinding"]))
    game.run(ChoosePraxis(draft=id, praxis="Duellist"))
    game.run(ChoosePraxis(draft=id, praxis="True-Speaker"))
    return game.run(ChooseCareer(draft=id, vocations=["Raider", "Smuggler", "Enforcer"]))


def further_traits(game, id, shared_with=None):
    for trait in ("Steelbow", "Hunter", "Apprentice (Raider)"):
        game.run(AddFurtherTrait(draft=id, trait=trait, shared_with=shared_with, experience="War."))


def settle(game, culture="Seafarers"):
    """A map of one region, settled, where play begins."""
    game.run(DrawMap(regions=1))
    region = game.all(Region)[0].id
    names = {"region_name": "The Rime Coast", "terrain": "shore", "hub": "Saltgate"}
    game.run(PlaceCulture(culture=culture, region=region, **names))
    game.run(SetStartingSite(site={"region": region, "marker": "triangle"}))
    return region

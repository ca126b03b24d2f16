"""The sample campaign."""

from collections.abc import Callable
from typing import Any

from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.commands import Command
from awen_core.campaign.factions import CreateFaction, UpdateFaction
from awen_core.campaign.players import AddPlayer
from awen_core.campaign.regions import CreateRegion
from awen_core.characters.traits import LAYOUT
from awen_core.creation.characters import CreateCharacter
from awen_core.creation.sheets import TraitChoice

SAMPLE = StartCampaign(
    name="The Salt Road",
    premise="Three old acquaintances meet in a harbour town where everyone owes someone.",
)

_REGIONS = {
    "The Rime Coast": "shore",
    "Highstair": "hills",
    "The Ember Waste": "desert",
    "Barrowmeads": "plains",
    "The Long White": "tundra",
}
_PARTY = {
    "Heidrun": "Jotunn, Seafarers, Duellist, Raider, Thunder-Handed, Enforcer, Smuggler, "
    "Team Fighter, Hunter, Rebel",
    "Jif": "Striga, The Unseen, Thief, Edgerunner, Cursemaker, Spy, Assassin, Smuggler, "
    "Stonebreaker, Courtier",
    "Zarrin": "Ghul, Spice Nomads, Apothecary, Mender, Chiurgeon, Chemist, Healer, Poisonsmith, "
    "Smuggler, Preacher",
}
_FACTIONS = {
    "The Harbour Watch": "To search every hull that ties up.",
    "The Salt Runners": "To land their cargoes untaxed.",
    "The Lantern House": "To be the only licensed healers in town.",
    "The Tide Council": "To pay off the sea wall before winter.",
    "The Hidden Ones": "To own the town's debts, and through them the town.",
}


def build_sample(run: Callable[[Command], Any]) -> None:
    """Fill a new campaign. `run` applies a command as the Guide."""
    neighbours: tuple[Any, ...] = ()
    for name, terrain in _REGIONS.items():
        neighbours = (run(CreateRegion(name=name, terrain=terrain, neighbours=neighbours)).id,)
    for name, traits in _PARTY.items():
        seat = run(AddPlayer(name=f"{name}'s player"))
        rated = zip(traits.split(", "), LAYOUT, strict=True)
        choices = tuple(TraitChoice(name=trait, rating=rating) for trait, rating in rated)
        run(CreateCharacter(name=name, traits=choices, player=seat.id))
    factions = [
        run(CreateFaction(name=name, agenda=agenda, hidden=name == "The Hidden Ones"))
        for name, agenda in _FACTIONS.items()
    ]
    for faction, opponent in zip(factions, factions[1:] + factions[:1], strict=True):
        run(UpdateFaction(id=faction.id, opposed_by=(opponent.id,)))

import pytest

from awen_core.campaign.players import AddPlayer
from awen_core.campaign.viewers import Role, Viewer
from awen_core.catalog.catalog import book
from awen_core.characters.character import Character
from awen_core.characters.outfitting import AdjustWealth, BuyGear, GrantGear, RemoveGear
from awen_core.creation.random_characters import CreateRandomCharacter
from awen_core.refusals import AgainstTheRules, Forbidden

SWORD = {"name": "Fine sword", "effect": "place_die", "durability": "permanent", "rating": 1}


@pytest.fixture
def player(game):
    return Viewer(Role.PLAYER, game.run(AddPlayer(name="Player")).id)


@pytest.fixture
def buyer(game, player):
    return game.run(CreateRandomCharacter(seed=1, name="Hel"), player).id


def test_each_of_the_45_effects_costs_its_price(game, buyer):
    wealth = game.run(AdjustWealth(character=buyer, by=10_000)).wealth
    for row in book().gear_prices:
        for rating, cost in enumerate(row.costs, start=1):
            bought = game.run(BuyGear.of(row, character=buyer, name="Thing", rating=rating))
            wealth -= cost
            assert (bought.wealth, bought.gear[-1].rating) == (wealth, rating)
    assert len(bought.gear) == 45


def test_nobody_spends_wealth_that_they_do_not_have(game, player, buyer):
    game.run(BuyGear(character=buyer, **SWORD), player)
    with pytest.raises(AgainstTheRules, match="costs 30 wealth, and Hel has 20"):
        game.run(BuyGear(character=buyer, **SWORD), player)
    with pytest.raises(AgainstTheRules):
        game.run(AdjustWealth(character=buyer, by=-21))
    assert (game.find(Character, buyer).wealth, len(game.find(Character, buyer).gear)) == (20, 1)


def test_only_the_guide_grants_gear_and_wealth(game, player, buyer):
    for command in (GrantGear(character=buyer, **SWORD), AdjustWealth(character=buyer, by=5)):
        with pytest.raises(Forbidden):
            game.run(command, player)
        game.run(command)
    stripped = game.run(RemoveGear(character=buyer, gear="fine sword"))
    assert (stripped.wealth, stripped.gear) == (55, ())

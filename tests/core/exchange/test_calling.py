import pytest

from awen_core.creation.characters import CreateCharacter
from awen_core.exchange.one_step import RollExchange
from awen_core.projects.environment import SetCondition
from awen_core.refusals import AgainstTheRules
from harness.sheets import RAIDER, rated


@pytest.fixture
def roll(game):
    heidrun = game.run(CreateCharacter(name="Heidrun", traits=rated(RAIDER)))
    return lambda calls, threat: game.run(
        RollExchange(character=heidrun.id, calls=calls, threat=threat)
    ).view(game.table())


def test_a_trait_rated_two_cannot_be_called_with_two_dice_in_hand(roll):
    with pytest.raises(AgainstTheRules, match="Enforcer is rated 2 and you already hold 2 dice"):
        roll(["Raider", "Jotunn", "Enforcer"], 3)


def test_a_trait_is_called_once_a_roll(roll):
    with pytest.raises(AgainstTheRules, match="Jotunn is called twice"):
        roll(["Jotunn", "jotunn"], 3)


def test_the_books_example_is_told_pair_by_pair(roll, dice):
    dice.load(2456, 6432)
    exchange = roll(["Raider", "Enforcer", "Seafarers", "Jotunn"], 4)
    assert (exchange.winner, exchange.successes) == ("actor", 2)
    assert [(pair.actor, pair.opposition, pair.verdict) for pair in exchange.pairs] == [
        (6, 6, "tie"),
        (5, 4, "actor"),
        (4, 3, "actor"),
        (2, 2, "stop"),
    ]


def test_a_dead_heat_is_rolled_again(roll, dice):
    dice.load(4, 4, 1, 3)
    exchange = roll(["Jotunn"], 1)
    assert (exchange.actor.faces, exchange.opposition.faces) == ((1,), (3,))
    assert exchange.winner == "opposition"


def test_a_side_with_no_dice_loses_to_every_die_against_it(roll):
    exchange = roll([], 3)
    assert (exchange.winner, exchange.successes) == ("opposition", 3)


def test_an_exchange_with_no_dice_at_all_is_refused(roll):
    with pytest.raises(AgainstTheRules, match="tie"):
        roll([], 0)


def test_a_name_that_a_trait_and_a_condition_share_means_the_one_that_can_be_called(play):
    hel = play.hero("Jotunn", "Raider", "Rebel", "Spy", "Elect", "Bravo", "Hunter")
    play.do(SetCondition, name="Hunter", rating=5)
    late = play.roll(hel, ["Jotunn", "Hunter"], 65, 1)
    early = play.roll(hel, ["Hunter", "Jotunn"], 65, 1)
    assert (late.actor.calls[1].rating, early.actor.calls[0].rating) == (5, 1)

from math import comb

import pytest

from awen_core.advice.placements import PlacementQuestion, placements
from awen_core.advice.purchases import PurchaseQuestion, best_purchases
from awen_core.advice.threats import ThreatQuestion, nearest_threat
from awen_core.creation.characters import UpdateCharacter
from awen_core.exchange.commands.steps import Allocate
from awen_core.odds import Side, exchange_odds
from awen_core.projects.environment import SetCondition
from awen_core.refusals import Conflict, Forbidden, NotFound
from tests.support.play import injuring, refused

THREE = ["Raider", "Hunter", "Rebel"]


def chance(ours, theirs):
    return float(exchange_odds(ours, theirs).win)


def threat_for(play, hero, wanted, calls=THREE, **more):
    roll = {"character": hero, "calls": calls}
    return nearest_threat(play.table(), ThreatQuestion(roll=roll, chance=wanted, **more))


def shopping(play, hero, calls=THREE, roll=(), by=None, **more):
    roll = {"character": hero, "calls": calls, **dict(roll)}
    question = PurchaseQuestion(roll=roll, **{"against": {"threat": 3}} | more)
    return best_purchases(play.table(by), question)


def options(play, exchange, by=None, **more):
    advice = placements(play.table(by), PlacementQuestion(exchange=exchange.id, **more))
    return {option.ratings: option for option in advice.options}


@pytest.mark.parametrize("wanted", [0, 0.01, 0.1, 0.33, 0.5, 0.6, 0.75, 1])
def test_the_advised_threat_is_the_nearest_of_them_all(play, wanted):
    nearest = min(range(1, 61), key=lambda threat: abs(chance(Side(3), Side(threat)) - wanted))
    assert threat_for(play, play.hero(), wanted).nearest.threat == nearest


def test_a_threat_is_judged_with_boons_and_the_injuries_that_it_calls(play):
    hel = play.hero("Striga", "Raider")
    play.hurt(hel, 9)
    advice = threat_for(play, hel, 0.5, ["Striga", "Raider"], threat_calls=["Wounded 9"])
    against = Side(advice.nearest.threat + 1)
    assert advice.nearest.chance == pytest.approx(chance(Side(2, place=5), against))
    assert advice.easier.chance > advice.nearest.chance > advice.harder.chance


def test_purchases_are_ranked_within_the_budget(play):
    advice = shopping(play, play.hero(), budget=7)
    assert advice.before.chance == 0.5
    assert max(purchase.price for purchase in advice.purchases) <= 7
    chances = [purchase.after.chance for purchase in advice.purchases]
    assert chances == sorted(chances, reverse=True)
    assert chances[0] == pytest.approx(
        max(chance(Side(3, 5), Side(3)), chance(Side(3, None, [2]), Side(3)))
    )


def test_a_boost_is_the_buy_for_successes(play):
    advice = shopping(play, play.hero(), aim="successes")
    best = advice.purchases[0]
    assert (best.effect, best.rating, best.price) == ("boost", 3, 27)
    assert best.after.mean == pytest.approx(advice.before.mean + 3 * advice.before.chance)


def test_nothing_is_advised_that_a_boon_already_gives_or_a_praxis_forbids(play):
    calls = ["Striga", "Duellist", "Edgerunner"]
    advice = shopping(play, play.hero(*calls), calls)
    bought = {(purchase.effect, purchase.rating) for purchase in advice.purchases}
    assert {effect for effect, _ in bought} == {"boost"}
    assert ("boost", 1) not in bought


def test_no_purchase_is_weighed_against_what_a_player_cannot_see(play):
    hel = play.hero()
    with refused("is hidden", Forbidden):
        shopping(play, hel, by=hel, against={"target": play.foe(4, threat_hidden=True)})
    with refused("no character", NotFound):
        shopping(play, hel, by=hel, against={"target": play.foe(4, hidden=True)})
    assert shopping(play, hel, by=hel, against={"target": play.foe(3)}).before.chance == 0.5


def test_low_injuries_make_a_series_and_high_ones_make_dice(play):
    hel, troll = play.hero(), play.foe(2)
    play.hurt(troll, 1, 2)
    won = play.attack(hel, THREE, troll, 661, 11)
    ways = options(play, won)
    assert (won.successes, len(ways), next(iter(ways))) == (3, comb(8, 3), (3, 4, 5))
    assert (ways[8, 9, 10].series, ways[8, 9, 10].next_roll.dice_against) == (None, 7)
    assert ways[8, 9, 10].next_roll.chance == pytest.approx(chance(Side(2), Side(7)))
    assert ways[3, 4, 5].series.peril.holds_off == pytest.approx(chance(Side(2), Side(5)))


def test_each_placement_is_legal_and_gives_the_dice_that_were_foretold(play):
    hel, troll = play.hero("Duellist", "Raider"), play.foe(4)
    play.do(SetCondition, name="Smoke", rating=1, hostile=True)
    blow = {"target": hel, "response": {"calls": ["Duellist"], "stakes": injuring()}}
    won = play.roll(troll, [], 6661, 1, stakes=injuring(), **blow)
    ways = options(play, won)
    assert all(min(ratings) <= 4 < max(ratings) for ratings in ways)
    play.do(Allocate, exchange=won.id, injuries=[{"rating": rating} for rating in (2, 5, 9)])
    calls = ["Wounded 2", "Wounded 5", "Wounded 9"]
    again = play.roll(troll, calls, any_order=True, stakes=injuring(), **blow)
    assert again.actor.dice == ways[2, 5, 9].next_roll.dice_against
    with refused("no injuries to place", Conflict):
        options(play, won)


def test_placement_advice_is_the_same_whatever_a_hidden_threat_is(play):
    hel, troll = play.hero(), play.foe(2, threat_hidden=True)
    play.hurt(troll, 1, 2)
    won = play.attack(hel, THREE, troll, 661, 11)
    before = options(play, won, by=hel)
    play.do(UpdateCharacter, id=troll, threat=9)
    assert options(play, won, by=hel) == before
    assert (before[3, 4, 5].next_roll.chance, before[3, 4, 5].series.peril) == (None, None)


def test_a_hidden_winner_keeps_their_dice_to_themselves(play):
    hel = play.hero()
    for secrecy in ({"hidden": True}, {"threat_hidden": True}):
        won = play.attack(play.foe(4, **secrecy), [], hel, 6666, 1, response={"calls": ["Raider"]})
        with refused("successes are hidden", Forbidden):
            options(play, won, by=hel)
        assert options(play, won)[1, 2, 3, 4].series.peril.ever > 0


def test_purchases_are_weighed_for_a_roll_that_names_as_many_calls_as_it_may(play):
    hero = play.hero()
    assert shopping(play, hero, calls=[*THREE * 33, "Raider"]) == shopping(play, hero)

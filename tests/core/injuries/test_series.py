import pytest

from awen_core.exchange.commands.opening import DeclareExchange, TriggerSeries
from awen_core.exchange.commands.steps import CallTraits, RollDice
from awen_core.exchange.exchanges import open_exchanges
from awen_core.injuries.corrections import BringBack
from awen_core.injuries.series import due_series
from awen_core.projects.environment import SetCondition
from awen_core.refusals import Forbidden
from awen_core.scenes.scene import SetScene
from tests.support.play import healing, injuring, refused


@pytest.fixture
def hel(play):
    hel = play.hero("Raider", "Hunter", "Rebel", "Spy")
    play.hurt(hel, 1, 2, 3, 4)
    return hel


def due(play):
    return [series.family for series in due_series(play.table())]


def fight(play, bearer, *dice, family="Wounded"):
    """The series takes its turn, and its bearer calls a trait for each of the last dice."""
    turn = play.do(TriggerSeries, character=bearer, family=family).id
    calls = ["Spy", "Rebel", "Hunter", "Raider"][: len(str(dice[-1]))]
    play.do(CallTraits, exchange=turn, calls=calls, by=bearer)
    return play.do(RollDice, *dice, exchange=turn, by=bearer)


def test_a_series_is_one_to_four_in_one_family(play, hel):
    assert due(play) == ["Wounded"]
    play.hurt(hel, 2, 3, 4, 5)
    play.hurt(hel, 1, name="Winded")
    assert due(play) == []
    with refused("1, 2, 3 and 4"):
        play.do(TriggerSeries, character=hel, family="Wounded")


def test_only_the_guide_gives_a_series_its_turn(play, hel):
    with refused("Only the Guide", Forbidden):
        play.do(TriggerSeries, character=hel, family="Wounded", by=hel)


@pytest.mark.parametrize(
    ("injuries", "still_out", "back"),
    [(6111, "conflict", "scene"), (6611, "scene", "day"), (6661, "day", "week")],
)
def test_a_series_that_wins_puts_its_bearer_out_and_stays(play, hel, injuries, still_out, back):
    fight(play, hel, injuries, 2222)
    play.end(still_out)
    with refused("out of play"):
        play.roll(hel, ["Raider"])
    play.end(back)
    assert (play.sheet(hel).out_of_play, due(play)) == (None, ["Wounded"])


def test_four_successes_or_more_are_for_ever_unless_the_guide_relents(play, hel):
    play.hurt(hel, 1, 2, 3, 4, 5, name="Spirit-Torn")
    fight(play, hel, 66666, 1, family="Spirit-Torn")
    play.end("week", "week")
    assert play.sheet(hel).out_of_play.span == "ever"
    assert play.do(BringBack, character=hel).out_of_play is None


@pytest.mark.parametrize(
    ("ours", "still_held", "back"),
    [
        (6111, "round", "round"),
        (6611, "conflict", "scene"),
        (6661, "scene", "day"),
        (6666, "day", "week"),
    ],
)
def test_a_bearer_who_wins_holds_the_series_off(play, hel, ours, still_held, back):
    fight(play, hel, 2222, ours)
    play.end(still_held)
    assert due(play) == []
    play.end(back)
    assert due(play) == ["Wounded"]


def test_a_series_has_one_turn_a_round(play, hel):
    fight(play, hel, 6111, 2222)
    play.do(BringBack, character=hel)
    with refused("had its turn"):
        play.do(TriggerSeries, character=hel, family="Wounded")


def test_hostile_smoke_completes_a_series_and_adds_its_die(play):
    hel = play.hero("Spy")
    play.hurt(hel, 2, 3, 4, name="Winded")
    play.hurt(hel, 2, 3, 4, name="Convinced")
    play.do(SetCondition, name="Smoke", rating=1)
    assert due(play) == []
    play.do(SetCondition, name="Smoke", rating=1, hostile=True)
    assert due(play) == ["Winded"]
    assert play.do(TriggerSeries, character=hel, family="Winded").actor.dice == 4
    assert play.roll(hel, [], stakes=healing("Winded")).opposition.dice == 3
    play.do(SetScene, present=[play.foe(1)])
    assert due(play) == []


def test_conditions_alone_make_no_series(play):
    play.hero()
    for rating in (1, 2, 3, 4):
        play.do(SetCondition, name=f"Fumes {rating}", rating=rating, hostile=True)
    assert due(play) == []


def test_an_opponent_resists_a_series_with_its_threat(play):
    troll = play.foe(2)
    play.hurt(troll, 1, 2, 3, 4)
    turn = play.do(TriggerSeries, character=troll, family="Wounded").id
    assert "Troll is out of play for a scene." in play.do(RollDice, 6111, 55, exchange=turn).account


def test_a_series_that_is_triggered_twice_has_one_open_exchange(play):
    troll = play.foe(1)
    play.hurt(troll, 1, 2, 3, 4)
    first, second = (play.do(TriggerSeries, character=troll, family="wounded") for _ in range(2))
    assert (second.id, len(open_exchanges(play.table()))) == (first.id, 1)


@pytest.mark.parametrize("ratings", [range(1, 5), range(1, 11)])
def test_a_later_blow_ends_a_hold_off_even_if_the_family_is_full(play, ratings):
    hel, wolf = play.hero(), play.foe(2, name="Wolf")
    play.hurt(wolf, *ratings)
    turn = play.do(TriggerSeries, character=wolf, family="Wounded").id
    play.do(RollDice, "1" * len(ratings), 66, exchange=turn)
    play.end("round", "round", "round")
    play.attack(hel, ["Raider"], wolf, 6, 11, stakes=injuring("Winded"), placing="high")
    assert list(due_series(play.table())) == []
    blow = play.attack(hel, ["Raider"], wolf, 6, 11, placing="high")
    assert "Wolf no longer holds off Wounded." in blow.account
    assert ("Wolf has no room in Wounded for 1 of the injuries." in blow.account) == (10 in ratings)
    assert [due.family for due in due_series(play.table())] == ["Wounded"]


def test_a_blow_that_is_wholly_blocked_leaves_a_hold_off(play):
    hel = play.hero("Jotunn", "Raider")
    play.hurt(hel, 1, 2, 3, 4, name="Frozen")
    turn = play.do(TriggerSeries, character=hel, family="Frozen").id
    play.do(CallTraits, exchange=turn, calls=["Raider", "Jotunn"], by=hel)
    play.do(RollDice, 1111, 66, exchange=turn)
    play.roll(hel, [], 6, response={"stakes": injuring("Frozen")}, placing="low")
    assert play.sheet(hel).injuries[0].held_off.span == "scene"


def test_the_guide_may_call_the_other_sides_injuries_for_a_series_or_against_a_healer(play):
    hel, jif = play.hero(), play.hero(name="Jif")
    play.hurt(hel, 1, 2, 3, 4)
    for each in (hel, jif):
        play.hurt(each, 9, name="Winded")
    turn = play.do(TriggerSeries, character=hel, family="Wounded")
    tending = play.do(DeclareExchange, character=jif, target=hel, stakes=healing())
    assert (turn.actor.dice, tending.opposition.dice) == (4, 4)
    assert [call.label for call in play.turns(turn.id)["actor"].available] == ["Winded 9"]
    assert play.do(CallTraits, exchange=turn.id, side="actor", calls=["Winded 9"]).actor.dice == 5
    against_jif = play.do(CallTraits, exchange=tending.id, side="opposition", calls=["Winded"])
    assert against_jif.opposition.dice == 5

import pytest

from awen_core.exchange import next_steps
from awen_core.exchange.commands.opening import RespondToExchange
from awen_core.exchange.commands.steps import (
    Allocate,
    CallTraits,
    CancelExchange,
    ReadyHand,
    RollDice,
    StrikeCall,
)
from awen_core.exchange.exchanges import open_exchanges
from awen_core.odds import Side, exchange_odds
from awen_core.projects.environment import SetCondition
from awen_core.refusals import Conflict, Forbidden, InvalidInput
from tests.support.play import injuring, refused


def test_two_players_take_an_exchange_from_declaration_to_wounds(play):
    hel, jif = play.hero(), play.hero(name="Jif")
    fight = play.declare(hel, target=jif, stakes=injuring(), by=hel)
    assert play.turns(fight)["opposition"].may == ("respond_to_exchange",)
    play.do(RespondToExchange, exchange=fight, calls=["Raider"], by=jif)
    play.do(CallTraits, exchange=fight, calls=["Hunter", "Raider"], by=hel)
    with refused("not ready"):
        play.do(RollDice, exchange=fight, by=hel)
    play.do(ReadyHand, exchange=fight, by=jif)
    assert play.do(RollDice, 64, 3, exchange=fight, by=hel).stage == "allocating"
    with refused("winner allocates", Forbidden):
        play.do(Allocate, exchange=fight, placing="low", by=jif)
    assert play.do(Allocate, exchange=fight, placing="high", by=hel).stage == "done"
    assert (play.injuries(jif), open_exchanges(play.table())) == ({"Wounded": (9, 10)}, [])


def test_a_threat_declared_beside_a_character_is_pointed_to_the_response(play):
    with refused("goes in respondToExchange", InvalidInput):
        play.declare(play.hero(), threat=2)


def test_each_player_acts_only_for_their_own_side(play):
    hel, jif, zal = (play.hero(name=name) for name in ("Hel", "Jif", "Zal"))
    fight = play.declare(hel, target=jif)
    with refused("target's player", Forbidden):
        play.do(RespondToExchange, exchange=fight, by=hel)
    play.do(RespondToExchange, exchange=fight, by=jif)
    for command, by, more in (
        (CallTraits, hel, {"side": "opposition", "calls": []}),
        (ReadyHand, zal, {}),
        (RollDice, zal, {}),
        (CancelExchange, jif, {}),
        (StrikeCall, hel, {"call": "Raider"}),
    ):
        with refused(None, Forbidden):
            play.do(command, exchange=fight, by=by, **more)
    with refused("own side", Forbidden):
        play.attack(hel, ["Raider"], jif, by=hel)
    with refused("do not play", Forbidden):
        play.declare(jif, by=hel)


def test_only_the_guide_responds_as_a_threat(play):
    hel = play.hero()
    with refused("set a threat", Forbidden):
        play.do(RespondToExchange, exchange=play.declare(hel), threat=0, by=hel)


def test_someone_who_steps_in_to_oppose_cannot_roll_until_the_actor_agrees(play):
    hel, jif = play.hero(), play.hero(name="Jif")
    climb = play.declare(hel)
    play.do(ReadyHand, exchange=climb, by=hel)
    ambush = {"character": jif, "stakes": injuring(), "calls": ["Raider"]}
    play.do(RespondToExchange, exchange=climb, by=jif, **ambush)
    with refused("not ready"):
        play.do(RollDice, exchange=climb, by=jif)


def test_an_insult_cannot_be_answered_with_a_knife(play):
    hel, jif = play.hero(), play.hero(name="Jif")
    insult = play.declare(hel, target=jif, sphere="social")
    with refused("response must be social"):
        play.do(RespondToExchange, exchange=insult, stakes=injuring())
    with refused("social action cannot inflict"):
        play.declare(hel, target=jif, sphere="social", stakes=injuring())


def test_both_sides_of_an_argument_can_try_to_convince(play):
    hel, jif = play.hero(), play.hero(name="Jif")
    argue = {"sphere": "social", "stakes": injuring("Convinced")}
    answer = {**argue, "calls": ["Raider"]}
    play.roll(hel, ["Raider"], 1, 2, target=jif, response=answer, placing="low", **argue)
    assert play.injuries(hel) == {"Convinced": (1,)}


@pytest.mark.parametrize(
    ("answer", "hurt"), [({}, {}), ({"stakes": injuring()}, {"Wounded": (1,)})]
)
def test_a_defender_who_wins_gets_what_they_declared(play, answer, hurt):
    hel = play.hero()
    play.attack(hel, ["Raider"], play.foe(1), 2, 5, response=answer, placing="low")
    assert play.injuries(hel) == hurt


def test_a_struck_call_loses_its_die_and_cannot_be_made_again(play):
    hel = play.hero()
    climb = play.against(hel, 1)
    play.do(CallTraits, exchange=climb, calls=["Hunter", "Raider"], by=hel)
    assert play.do(StrikeCall, exchange=climb, side="actor", call="Hunter").actor.dice == 1
    with refused("struck Hunter"):
        play.do(CallTraits, exchange=climb, calls=["Hunter"], by=hel)


def test_an_open_exchange_shows_the_best_order_and_its_odds(play):
    hel = play.hero()
    climb = play.against(hel, 3)
    best = play.turns(climb, by=hel)["actor"].best
    assert [call.rating for call in best] == [1, 2, 3, 4]
    play.do(CallTraits, exchange=climb, calls=["Raider", "Striga"], any_order=True, by=hel)
    assert play.prospect(next_steps.odds, climb, hel).win == exchange_odds(Side(2, 5), Side(3)).win


def test_rolling_twice_gives_the_first_roll(play):
    climb = play.against(play.hero(), 1)
    assert play.do(RollDice, 4, exchange=climb) == play.do(RollDice, exchange=climb)


def test_a_cancelled_exchange_cannot_be_rolled(play):
    hel = play.hero()
    climb = play.against(hel, 1)
    play.do(CancelExchange, exchange=climb, by=hel)
    with refused("cancelled", Conflict):
        play.do(RollDice, exchange=climb)


@pytest.mark.parametrize(("ours", "theirs", "successes"), [(6321, 5, 4), (6, 555, 1)])
def test_running_dry(play, ours, theirs, successes):
    calls = ["Spy", "Rebel", "Hunter", "Raider"][: len(str(ours))]
    hel = play.hero("Raider", "Hunter", "Rebel", "Spy")
    won = play.roll(hel, calls, ours, theirs)
    assert (won.winner, won.successes) == ("actor", successes)


def test_a_threat_adds_only_injuries_and_conditions_rated_above_its_dice(play):
    hel = play.hero()
    play.hurt(hel, 7, 8)
    play.do(SetCondition, name="Gale", rating=9)
    with refused("already hold 7 dice"):
        play.roll(hel, [], threat=7, response={"calls": ["Wounded 7"]})
    answer = {"calls": ["Wounded 8", "Gale"]}
    assert play.roll(hel, [], threat=7, response=answer).opposition.dice == 9
    assert play.roll(hel, [], threat=7).opposition.dice == 7


def test_a_fire_takes_its_own_turn(play):
    hel = play.hero()
    fire = play.declare(None, threat=2, target=hel, stakes=injuring("Burned"))
    play.do(RespondToExchange, exchange=fire, calls=["Raider"], by=hel)
    play.do(RollDice, 65, 2, exchange=fire, by=hel)
    play.do(Allocate, exchange=fire, placing="low")
    assert play.injuries(hel) == {"Burned": (1, 2)}

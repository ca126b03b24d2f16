import pytest

from awen_core.exchange.commands.steps import Allocate, CallTraits, RollDice
from awen_core.projects.rune_duels import RuneDuel, StartRuneDuel
from awen_core.refusals import Forbidden
from tests.support.play import refused


@pytest.fixture
def duel(play):
    hel, jif = play.hero("Rune-Duelist"), play.hero(name="Jif")
    return play.do(StartRuneDuel, challenger=hel, rival=jif, target=3)


def move(play, duel, *dice):
    stakes = {"outcome": "duel", "duel": duel.id}
    move = play.declare(duel.challenger, stakes=stakes, by=duel.challenger)
    play.do(CallTraits, exchange=move, calls=["Rune-Duelist"], by=duel.challenger)
    play.do(CallTraits, exchange=move, calls=["Raider"], by=duel.rival)
    return play.do(RollDice, *dice, exchange=move).id


def test_whoever_wins_a_roll_scores_and_the_first_to_the_target_wins(play, duel):
    play.do(Allocate, exchange=move(play, duel, 1, 6), by=duel.rival)
    for _ in range(2):
        play.do(Allocate, exchange=move(play, duel, 6, 1), by=duel.challenger)
    over = play.look(RuneDuel, duel.id)
    assert (over.challenger_score, over.rival_score, over.winner) == (3, 1, duel.challenger)
    with refused("already won"):
        move(play, duel)


def test_one_success_a_roll_may_become_an_injury(play, duel):
    won, hel = move(play, duel, 6, 1), duel.challenger

    def place(*names):
        injuries = [{"rating": 4, "family": {"name": name}} for name in names]
        play.do(Allocate, exchange=won, injuries=injuries, by=hel)

    with refused("only one success"):
        place("Desperate", "Enraged")
    with refused("no physical"):
        place("Wounded")
    with refused("not in the stakes", Forbidden):
        place("Binding")
    place("Desperate")
    assert play.injuries(duel.rival) == {"Desperate": (4,)}
    assert play.look(RuneDuel, duel.id).challenger_score == 1


def test_an_onlooker_makes_no_move(play, duel):
    with refused("not playing"):
        play.declare(play.hero(name="Zal"), stakes={"outcome": "duel", "duel": duel.id})

"""A forecast of the scene: what it supposes, and what it finds."""

from operator import ne
from random import Random

import pytest

from awen_core.advice.rolls import RollQuestion, planned_odds
from awen_core.characters.character import Character
from awen_core.creation.characters import AssignCharacter, CreateCharacter, UpdateCharacter
from awen_core.creation.random_characters import CreateRandomCharacter
from awen_core.encounters import recent_rolls
from awen_core.exchange.commands.opening import TriggerSeries
from awen_core.exchange.commands.steps import CallTraits, RollDice
from awen_core.injuries.corrections import PutOutOfPlay
from awen_core.jobs.forecasts import ForecastJob
from awen_core.jobs.simulations import FightJob
from awen_core.projects.environment import RemoveCondition, SetCondition
from awen_core.refusals import InvalidInput, TooLarge
from awen_core.scenes.scene import SetScene
from harness.sheets import rated
from tests.support.play import STRIKING_BACK, injuring, refused


def supposed(play, by=None, **asked):
    spec = ForecastJob(**asked).snapshot(lambda: play.table(by))
    assert spec.parts()
    return spec.seen.supposed


def names(side):
    return [fighter.name for fighter in side]


def test_it_is_the_fight_that_it_says_it_supposes(play):
    hel, troll = play.hero(), play.foe(7)
    play.give(hel, "Axe", "place_die", 2, "permanent")
    play.attack(hel, ["Hunter", "Raider"], troll, 65, 1111111, place="Axe", placing="low")
    found = ForecastJob().forecast(play.table(hel))
    hero = {"character": hel, "calls": ["Hunter", "Raider"], "gear": ["Axe"]}
    fight = FightJob(party=[hero], foes=[{"character": troll}]).simulate(play.table())
    assert dict(found.fight) == dict(fight)
    assert (found.favourite, names(found.at_risk)) == ("foes", ["Hel"])
    assert found.verdict.startswith("The foes are likely to win")
    assert "Hel calls Hunter and Raider, and uses Axe, as in their last blow." in found.assumptions


def test_with_no_blow_struck_it_guesses_from_the_traits_that_speak_of_fighting(play):
    play.hero("Spy", "Raider", "Duellist"), play.foe(3)
    (hel,) = supposed(play).party
    assert hel.basis == "guessed"
    assert {"Raider", "Duellist"} <= set(hel.calls)
    assert "Spy" not in hel.calls


def test_of_two_praxes_that_rule_each_other_out_the_guess_keeps_the_better(play):
    traits = "Duellist, Raider, Spy, Striga, Elect, Rebel, Steelbow, Apothecary, Seafarers, Cultist"
    play.do(CreateCharacter, name="Hel", traits=rated(traits))
    play.foe(3)
    assert supposed(play).party[0].calls == ("Striga", "Raider", "Duellist")


def test_any_sheet_gets_a_hand_that_the_rules_allow(play):
    random = Random(18)
    made = [play.do(CreateRandomCharacter, seed=random.randrange(2**31)) for _ in range(25)]
    play.foe(3)
    party = supposed(play, foes=[{"dice": 3, "manner": "bow"}]).party
    assert len(party) == len(made)
    assert all(fighter.calls for fighter in party)


def test_what_a_last_blow_called_is_dropped_once_it_is_gone(play):
    hel, troll = play.hero(), play.foe(1)
    fog = play.do(SetCondition, name="Fog", rating=5).id
    play.give(hel, "Dart", "boost", 1)
    play.attack(hel, ["Raider", "Fog"], troll, 66, 1, boost="Dart", placing="high")
    assert supposed(play).party[0].calls == ("Raider", "Fog 5")
    play.do(RemoveCondition, id=fog)
    (fighter,) = supposed(play).party
    assert (fighter.calls, fighter.gear) == (("Raider",), ())


def test_a_series_is_held_off_as_it_last_was(play):
    hel, _ = play.hero(), play.foe(1)
    play.hurt(hel, 1, 2, 3, 4)
    turn = play.do(TriggerSeries, character=hel, family="Wounded").id
    play.do(CallTraits, exchange=turn, side="opposition", calls=["Rebel"])
    play.do(RollDice, 1111, 6, exchange=turn)
    assert supposed(play).party[0].holds_with == ("Rebel",)


def test_sides_follow_from_seats_bindings_and_blows(play):
    hel, troll = play.hero(), play.foe(1)
    guard, hound, fallen, _ = (play.foe(1, name) for name in ("Guard", "Hound", "Fallen", "Away"))
    rival = play.hero(name="Rival")
    play.do(AssignCharacter, id=rival, player=None)
    play.bind(hound, hel)
    play.do(PutOutOfPlay, character=fallen, span="day")
    play.do(SetScene, present=[hel, troll, guard, hound, fallen, rival])
    assert names(supposed(play).foes) == ["Troll", "Guard", "Rival"]
    play.attack(hel, ["Raider"], troll, 6, 1, placing="low")
    play.attack(guard, [], troll, 6, 1, placing="low")
    found = supposed(play)
    assert (names(found.party), names(found.foes)) == (
        ["Hel", "Guard", "Hound"],
        ["Troll", "Rival"],
    )
    assert found.left_out == ("Fallen",)


def test_the_injury_is_the_last_at_stake_and_everything_can_be_overridden(play):
    hel, jif, troll = play.hero(), play.hero(name="Jif"), play.foe(1)
    play.attack(
        hel, ["Rebel"], troll, 6, 1, stakes=injuring("Shaken", type="mental"), placing="low"
    )
    assert (supposed(play).injury.name, supposed(play).party[0].calls) == ("Shaken", ("Rebel",))
    foes = [{"character": jif, "calls": ["Spy"]}, {"dice": 2, "count": 2, "name": "Wolf"}]
    found = supposed(play, injury={"name": "wounded"}, foes=foes)
    assert (found.injury.name, found.left_out) == ("Wounded", ("Troll",))
    assert [fighter.words for fighter in found.foes] == ["Jif calls Spy.", "Wolf rolls 2 dice."]
    assert found.party[0].basis == "guessed"


def test_a_player_gets_a_guess_in_place_of_a_hidden_threat(play):
    hel, troll = play.hero(), play.foe(9, threat_hidden=True)
    assert supposed(play).foes[0].words == "Troll rolls 9 dice."
    assert supposed(play, by=hel).foes[0].words == "Troll rolls 3 dice, at a guess."
    assert supposed(play, by=hel, unknown_threat=5).foes[0].dice == 5
    assert play.game.find(Character, troll).threat == 9


def test_hidden_rolls_push_no_roll_out_of_a_players_forecast(play, monkeypatch):
    monkeypatch.setattr(recent_rolls, "ROLLS_READ", 2)
    hel, troll = play.hero(), play.foe(1)
    play.attack(hel, ["Rebel"], troll, 6, 1, placing="high")
    for _ in range(5):
        play.attack(hel, ["Spy"], troll, 1, 6, hidden=True)
    assert supposed(play, by=hel).party[0].calls == ("Rebel",)
    assert supposed(play).party[0].calls == ("Spy",)


@pytest.mark.parametrize(
    ("foes", "words", "kind"),
    [(0, "Nobody in the scene can fight for the foes", InvalidInput), (51, "at most 50", TooLarge)],
)
def test_a_scene_that_is_no_fight_is_refused(play, foes, words, kind):
    play.hero()
    for number in range(foes):
        play.foe(1, f"Rat {number}")
    with refused(words, kind):
        supposed(play)


def test_a_hidden_curse_counts_for_the_guide_alone(play):
    hel, troll, witch = play.hero(), play.foe(4), play.hero("Cursemaker", name="Witch", hidden=True)
    play.do(SetScene, present=[hel, troll])
    against = {"target": troll, "response": STRIKING_BACK}
    plan = RollQuestion(roll={"character": hel, "calls": ["Raider"]}, against=against)

    def told(by):
        seen = ForecastJob().snapshot(lambda: play.table(by)).seen
        return seen, planned_odds(play.table(by), plan).warnings

    players, guides = told(hel), told(None)
    play.roll(witch, ["Cursemaker"], 6, 11, target=hel, stakes={"outcome": "curse"})
    assert told(hel) == players
    assert all(map(ne, told(None), guides))


def test_only_the_guides_forecast_follows_an_opponents_tactics(play):
    hel, rival = play.hero(), play.hero("Spy", "Elect", "Cultist", name="Rival")
    play.do(AssignCharacter, id=rival, player=None)
    tactics = {"calls": ["Spy", "Elect"], "placing": "high", "injury": {"name": "Mauled"}}
    play.do(UpdateCharacter, id=rival, tactics=tactics)
    seen = ForecastJob().snapshot(play.table).seen
    (foe,) = seen.supposed.foes
    assert (foe.basis, set(foe.calls)) == ("tactics", {"Spy", "Elect"})
    assert (seen.fight.foes[0].placing, seen.supposed.injury.name) == ("high", "Mauled")
    guess = supposed(play, hel)
    assert (guess.foes[0].basis, guess.injury.name) == ("guessed", "Wounded")


def test_a_trait_that_is_no_use_in_an_attack_is_not_guessed_at(play):
    play.hero("Edgerunner", "Raider"), play.foe(3)
    assert "Edgerunner" not in supposed(play).party[0].calls

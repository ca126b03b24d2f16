"""The chance of winning the fight after each placement."""

import pytest

from awen_core.creation.characters import UpdateCharacter
from awen_core.exchange.commands.steps import Allocate
from awen_core.jobs.simulations import FightJob
from awen_core.projects.environment import SetCondition
from awen_core.refusals import Forbidden, NotFound
from awen_core.scenes.scene import SetScene
from awen_core.simulation import comparing
from awen_core.simulation.allowance import Allowance
from awen_core.simulation.fight_advice import PlacementQuestion, best_placements, placement_advice
from tests.support.play import STRIKING_BACK, injuring, refused
from tests.support.random_tables import RandomTable

TWO = ["Raider", "Hunter"]


def advise(play, exchange, by=None, allowance=None, **more):
    question = PlacementQuestion(exchange=exchange.id, **more)
    return placement_advice(play.table(by), question, allowance=allowance)


def chances(advice):
    return {option.ratings: option.wins_fight.value for option in advice.options}


def test_after_a_rounds_last_blow_each_chance_is_that_of_the_duel_that_follows(play):
    wolf, troll = play.foe(2, name="Wolf"), play.foe(3)
    play.do(SetScene, present=[wolf, troll])
    play.roll(troll, [], 666, 1, takes_turn=True)
    advice = advise(play, play.attack(wolf, [], troll, 61, 222))
    assert (advice.fight.method, advice.fight.trials) == ("exact", None)
    assert [each.name for each in advice.fight.policies] == ["Troll", "Wolf"]
    for rating in (2, 9):
        hurt = {"character": troll, "injuries": [rating], "placing": "best"}
        duel = FightJob(party=[hurt], foes=[{"character": wolf, "placing": "best"}], max_rounds=29)
        found = duel.simulate(play.table())
        assert chances(advice)[rating,] == pytest.approx(found.foes_win.value, abs=1e-12)
    assert chances(advice)[advice.fight.best] == max(chances(advice).values())


def test_a_defender_who_wins_has_their_own_turn_to_come_and_live_play_takes_the_advice(play):
    hel, troll = play.hero("Duellist", "Raider"), play.foe(3)
    play.hurt(hel, 1, 2, 3, 5, 6)
    response = {"calls": [], **STRIKING_BACK}
    won = play.attack(hel, ["Duellist"], troll, 1, 666, response=response)
    advice = advise(play, won)
    assert all(min(ratings) == 4 for ratings in chances(advice))
    injuries = best_placements(play.table(), won.id)
    assert tuple(each.rating for each in injuries) == advice.fight.best
    play.do(Allocate, exchange=won.id, injuries=injuries)
    assert play.injuries(hel)["Wounded"] == tuple(sorted((1, 2, 3, 5, 6, *advice.fight.best)))


def test_allies_and_enemies_make_it_a_larger_fight_which_is_sampled(play, monkeypatch):
    monkeypatch.setattr(comparing, "TRIALS", 1000)
    wolf, troll = play.foe(2, name="Wolf"), play.foe(2)
    won = play.attack(wolf, [], troll, 61, 22)
    aided, beset = (advise(play, won, **{side: [{"dice": 5}]}) for side in ("allies", "enemies"))
    assert (aided.fight.method, len(aided.fight.policies)) == ("sampled", 3)
    assert min(chances(aided).values()) > 0.9 > 0.2 > max(chances(beset).values())
    with refused("no character with the id", NotFound):
        advise(play, won, allies=[{"character": "nobody"}])


def test_past_its_allowance_advice_gives_no_chances_and_says_why(play):
    wolf, troll = play.foe(2, name="Wolf"), play.foe(2)
    play.hurt(troll, 1, 2, 3)
    won = play.attack(wolf, [], troll, 66, 22)
    advice = advise(play, won, allowance=Allowance(0))
    assert "too large" in advice.why_no_fight
    assert advice.options == advise(play, won, whole_fight=False).options
    finishing = best_placements(play.table(), won.id, allowance=Allowance(0))
    assert [each.rating for each in finishing] == [4, 10]


def test_a_bare_threat_has_no_fight_to_win(play):
    hel = play.hero()
    won = play.roll(hel, ["Raider"], 1, 6, response={"stakes": injuring()})
    assert "bare threat" in advise(play, won).why_no_fight


def twin(secrets):
    """Hel wins against a troll. With `secrets`, much that she cannot see bears on their fight."""
    table = RandomTable(0)
    hel, troll = table.hero(), table.foe(2, guide_notes="Fears goats" * secrets)
    table.do(SetCondition, name="Smoke", rating=1, hostile=True)
    table.hurt(troll, 5, 6, 7, 8, 9)
    witch = table.hero("Thunder-Handed", name="Witch")
    hound = table.foe(2 if secrets else 1, name="Hound", threat_hidden=True)
    table.do(UpdateCharacter, id=witch, hidden=True)
    if secrets:
        table.raise_aura(witch, "Thunder-Handed", 5)
    response = {"calls": ["Thunder Aura"] * secrets, "help": [{"creature": hound}]}
    faces = ("222", "11") if secrets else ("22", "1")
    won = table.attack(hel, TWO, troll, 61, *faces, response=response)
    if secrets:
        table.do(SetScene, present=[witch])
    return table, hel, hound, won


def test_twin_campaigns_that_differ_only_in_secrets_give_a_player_the_same_advice(monkeypatch):
    monkeypatch.setattr(comparing, "TRIALS", 100)
    (plain, hel, hound, won), (secret, _, _, also) = twin(False), twin(True)
    seen = advise(plain, won, by=hel)
    assert advise(secret, also, by=hel) == seen
    larger = {"by": hel, "enemies": [{"dice": 1}]}
    assert chances(advise(secret, also, **larger)) == chances(advise(plain, won, **larger))
    assert chances(advise(secret, also)) != chances(seen)
    with refused("threat of Hound is hidden", Forbidden):
        advise(secret, also, by=hel, enemies=[{"character": hound}])


def test_a_hidden_threat_gives_a_player_no_chances_and_the_same_placement_whatever_it_is(play):
    hel, troll = play.hero(), play.foe(2, threat_hidden=True)
    won = play.attack(hel, TWO, troll, 61, 22)
    before = advise(play, won, by=hel), best_placements(play.table(hel), won.id)
    play.do(UpdateCharacter, id=troll, threat=9)
    assert (advise(play, won, by=hel), best_placements(play.table(hel), won.id)) == before
    assert "threat of Troll is hidden" in before[0].why_no_fight
    assert {option.wins_fight for option in before[0].options} == {None}

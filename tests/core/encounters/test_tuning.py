"""Tuned encounters, and putting one into the scene."""

import json

import pytest

from awen_core.campaign.undo import Undo
from awen_core.characters.character import Character
from awen_core.encounters.line_ups import LineUpShape, line_ups
from awen_core.encounters.placing import PlaceLineUp
from awen_core.encounters.tuning import EncounterOption
from awen_core.jobs.encounters import EncounterJob
from awen_core.jobs.forecasts import ForecastJob
from awen_core.jobs.simulations import FightJob
from awen_core.refusals import Forbidden, InvalidInput, TooCostly, TooLarge
from awen_core.scenes.scene import Scene, SetScene
from awen_core.simulation.estimates import Estimate
from tests.support.play import refused

PARTY = [{"dice": 4}, {"dice": 4}]


@pytest.fixture(scope="module")
def tuned():
    return EncounterJob(party=PARTY, win=0.7, risk=1, trials=1_000).tune()


def as_sent(option):
    return json.loads(option.model_dump_json())["foes"]


def test_it_gives_line_ups_of_different_shapes_nearest_first(tuned):
    misses = [abs(option.party_wins.value - 0.7) for option in tuned.options]
    assert tuned.met
    assert misses == sorted(misses)
    assert tuned.options[0].on_target
    assert misses[0] <= 0.05
    assert len({sum(foe.count for foe in option.foes) for option in tuned.options}) >= 3


def test_a_fight_against_the_foes_as_they_are_bears_the_figures_out(tuned):
    option = tuned.options[0]
    fight = FightJob(party=PARTY, foes=as_sent(option), method="sampled", trials=1_000)
    assert dict(fight.but(seed=option.fight.seed).simulate()) == dict(option.fight)
    assert fight.simulate().party_wins.value == pytest.approx(option.party_wins.value, abs=0.06)


def test_the_chance_of_losing_anyone_counts_each_fight_once(tuned):
    for option in tuned.options:
        risks = [risk.ever.value for risk in option.fight.party]
        assert max(risks) < option.anyone_lost.value < sum(risks)
    (alone,) = EncounterJob(party=PARTY[:1], shapes=["brute"], risk=1, trials=400).tune().options
    assert alone.anyone_lost == alone.fight.party[0].ever


def test_it_confirms_on_a_seed_that_the_search_never_used(monkeypatch):
    played, play = [], EncounterJob._try

    def noting(job, shape, trials, seed, foes):
        played.append((trials, seed))
        return play(job, shape, trials, seed, foes)

    monkeypatch.setattr(EncounterJob, "_try", noting)
    job = EncounterJob(party=PARTY[:1], shapes=["pair"], risk=1, trials=400, seed=5)
    found = job.tune()
    *probes, last = played
    assert last == (400, found.options[0].fight.seed)
    assert last[1] not in {seed for _, seed in probes}
    assert job.tune() == found != job.but(seed=6).tune()


def test_a_fight_that_is_both_close_and_safe_may_not_exist():
    party = [{"dice": 5, "count": 3}]
    found = EncounterJob(party=party, win=0.3, risk=0.02, shapes=["brute"], trials=1_000).tune()
    assert not found.met
    assert found.verdict.startswith("The target cannot be met")
    assert not found.options[0].within_risk
    assert found.safer.anyone_lost.value <= 0.02


@pytest.mark.parametrize("seed", [0, 6])
def test_a_lone_fighter_is_offered_the_weakest_foe_as_the_safe_one(seed):
    found = EncounterJob(party=[{"dice": 3}], seed=seed).tune()
    assert [foe.dice for foe in found.safer.foes] == [1]


def option(template, dice, wins, lost):
    figures = {"party_wins": wins, "anyone_lost": lost}
    return EncounterOption.of(
        template,
        foes=[{"dice": dice}],
        on_target=abs(wins - 0.8) <= 0.05,
        within_risk=lost <= 0.05,
        **{name: Estimate(value=v, low=v, high=v) for name, v in figures.items()},
    )


def test_nothing_over_the_risk_is_offered_once_the_request_can_be_met(tuned):
    rows = (1, 0.8, 0.3), (2, 0.9, 0.01), (3, 0.83, 0.04), (4, 0.99, 0)
    *shapes, safer = (option(tuned.options[0], *row) for row in rows)
    found = EncounterJob(party=PARTY).findings(shapes, safer, kind="encounter", rules_version="")
    assert [each.foes[0].dice for each in found.options] == [3, 2, 4]
    assert (found.met, found.safer) == (True, None)


@pytest.mark.parametrize("shape", LineUpShape)
def test_no_line_up_has_more_foes_than_are_allowed(shape):
    sizes = {sum(foe.count for foe in foes) for foes in line_ups(shape, 5, 3)}
    assert sizes == {shape.fewest}


@pytest.mark.parametrize(
    ("fields", "words", "kind"),
    [
        ({"shapes": ["mob"], "max_foes": 2}, "A mob line-up has 3 foes or more", InvalidInput),
        ({"injury": {"name": "False-Marked"}}, "never beats anyone", InvalidInput),
        ({"party": [{"dice": 3, "count": 30}] * 2}, "at most 50", TooLarge),
        ({"party": [{"dice": 3, "count": 30}], "trials": 100_000}, "fewer trials", TooCostly),
    ],
)
def test_a_search_that_cannot_be_made_is_refused_before_it_starts(fields, words, kind):
    with refused(words, kind):
        EncounterJob(**{"party": PARTY} | fields).parts()


def test_a_placed_line_up_is_the_fight_that_was_tuned(play):
    hel = play.hero()
    party = [{"character": hel, "calls": ["Rebel", "Hunter", "Raider"]}]
    foes = [
        {"name": "Leader", "dice": 3, "injuries": [1]},
        {"name": "Minion", "dice": 1, "count": 2},
    ]
    scene = play.do(PlaceLineUp, foes=foes)
    assert [play.sheet(id).name for id in scene.present] == ["Hel", "Leader", "Minion", "Minion 2"]
    assert play.injuries(scene.present[1]) == {"Wounded": (1,)}
    planned = FightJob(party=party, foes=foes).simulate(play.table())
    placed = ForecastJob(party=party).forecast(play.table())
    assert placed.party_wins.value == pytest.approx(planned.party_wins.value, abs=0.03)


def test_one_undo_takes_a_whole_line_up_back(play):
    hel, _ = play.hero(), play.hero(name="Absent")
    play.do(SetScene, present=[hel], name="The ford")
    before = play.game.all(Character)
    scene = play.do(PlaceLineUp, foes=[{"dice": 2, "count": 3}], hidden=True)
    assert (len(scene.present), scene.name) == (4, "The ford")
    assert play.look(Scene, "scene", by=hel).present == (hel,)
    play.game.run(Undo(revision=play.game.revision))
    assert (play.game.all(Character), Scene.at(play.table()).present) == (before, (hel,))


def test_only_the_guide_places_a_line_up_and_only_one_side_of_foes(play):
    with refused("Only the Guide", Forbidden):
        play.do(PlaceLineUp, foes=[{"dice": 2}], by=play.hero())
    with refused("at most 50 foes", TooLarge):
        play.do(PlaceLineUp, foes=[{"dice": 2, "count": 26}] * 2)


def test_a_party_that_places_best_is_tuned_for_and_its_policies_are_stated():
    party = [{"dice": 3, "placing": "best"}]
    job = EncounterJob(party=party, shapes=["pair"], risk=1, trials=400, max_rounds=6)
    (option,) = job.tune().options
    assert option.fight.best_play
    assert option.fight.policies[0].placing == "best"

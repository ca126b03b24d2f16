"""Fleeing, healing, resting and giving up, and how a result states them."""

import json

import pytest
from pydantic import ValidationError

from awen_core.games import read_spec
from awen_core.jobs.formats import Format
from awen_core.jobs.simulations import FightJob, HealingJob, ProjectJob, RuneDuelJob
from awen_core.odds import Side, exchange_odds
from awen_core.simulation.summary import summary

HEEDLESS = {"heals": False, "rests": False, "gives_up": False}


def brewing(threat=3, worker=None, **more):
    terms = {"threat": threat, "target": 4, "mishap": {"name": "Poisoned"}, "max_days": 12}
    return ProjectJob(worker={"dice": 3} | (worker or {}), **terms | more).simulate()


def test_a_worker_who_heals_in_time_is_never_lost_to_mishaps_of_three_dice():
    heedless, sensible = brewing(**HEEDLESS), brewing()
    assert heedless.abandoned.value > 0.3
    assert (heedless.given_up.value, sensible.worker.out.value) == (0, 0)
    assert sensible.days.mean.value > heedless.days.mean.value


def test_a_worker_in_danger_spends_the_day_on_healing_unless_someone_else_treats_them():
    hurt = {"worker": {"injuries": [1]}, "max_days": 1, "target": 1}
    assert brewing(**hurt).finished.value == 0
    assert brewing(**hurt, healer={"dice": 3}).finished.value == 0
    assert brewing(**hurt, healer={"dice": 3}, rests=False).finished.value == pytest.approx(0.5)


def test_giving_up_is_part_of_unfinished_and_does_not_stop_a_series():
    found = brewing(worker={"injuries": [1, 2, 3, 4]}, heals=False, max_days=1)
    for_ever = float(exchange_odds(Side(4), Side(3)).at_least(4))
    assert found.abandoned.value == pytest.approx(for_ever)
    assert found.given_up.value == found.unfinished.value == pytest.approx(1 - for_ever)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"healer": {"dice": 2}, "heals_with": []}, "heals_with is for a worker with no healer"),
        ({"healer": {"dice": 2}, "heals": False}, "nobody uses healer"),
    ],
)
def test_policies_that_contradict_each_other_are_refused(more, words):
    with pytest.raises(ValidationError, match=words):
        brewing(**more)


def test_only_a_players_character_flees_by_default_and_it_can_save_them(play):
    hel = {"character": play.hero(), "calls": ["Raider", "Hunter"], "injuries": [1, 2, 3, 4]}

    def fight(**policies):
        spec = FightJob(party=[hel | policies], foes=[{"dice": 3}], max_rounds=4)
        return spec.simulate(play.table())

    sensible, stubborn = fight(), fight(flees=False)
    assert [each.flees for each in sensible.policies] == [True, False]
    assert sensible.party[0].ever.value < stubborn.party[0].ever.value
    assert sensible.party[0].leaves.value > 0
    with pytest.raises(ValidationError, match="flees_at is for a fighter who flees"):
        fight(flees=False, flees_at=2)
    assert (sensible.foes[0].leaves, stubborn.party[0].leaves) == (None, None)
    assert "| Who may flee or yield | Leaves the fight" in "".join(summary(sensible))


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        (
            FightJob(party=[{"dice": 1, "flees": True}], foes=[{"dice": 1}], max_rounds=1),
            "| Fighter 1 | placing low, strikes back, never yields, flees ",
        ),
        (
            ProjectJob(worker={"dice": 1}, threat=1, target=1, max_days=1, rests=False),
            "| Worker    | heals, never rests, gives up ",
        ),
        (
            HealingJob(patient={"dice": 1, "injuries": [5]}, max_days=1),
            "| Patient   | heals, rests, never gives up ",
        ),
        (
            RuneDuelJob(challenger={"dice": 1, "goads": "high"}, rival={"dice": 1}, target=1),
            "| Challenger | never gives up, goads high ",
        ),
    ],
)
def test_each_kind_of_result_states_its_policies(spec, words):
    assert words in "".join(summary(spec.simulate()))


def test_a_job_stored_before_there_were_policies_opens_and_claims_none():
    spec = read_spec('{"kind": "project", "worker": {"dice": 1}, "threat": 1, "target": 1}')
    counts = {"finished": {"1": 1}, "worst 0": {"None": 1}, "mishaps": {"0": 1}, "spent": {"0": 1}}
    members = [{"name": "Worker", "character": None}]
    stored = [json.dumps({"members": members, "trials": None, "counts": counts})]
    found = json.loads(b"".join(spec.written(Format.JSON, stored, "2")))
    assert (found["finished"]["value"], found["policies"], found["given_up"]) == (1, None, None)
    assert b"Policies" not in b"".join(spec.written(Format.MARKDOWN, stored, "2"))


def test_a_fight_states_the_injury_that_was_at_stake():
    found = FightJob(party=[{"dice": 1}], foes=[{"dice": 1}], injury={"name": "Bindng"}).simulate()
    assert "The injury at stake is Bindng." in "".join(summary(found))

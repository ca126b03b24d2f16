"""Projects, healing and rune duels, against answers that can be worked out by hand."""

import pytest

from awen_core.jobs.simulations import FightJob, HealingJob, ProjectJob, RuneDuelJob
from awen_core.odds import Side, exchange_odds
from awen_core.projects.projects import UpdateProject
from awen_core.projects.rune_duels import StartRuneDuel
from awen_core.projects.starting import StartProject
from awen_core.refusals import Forbidden, InvalidInput
from awen_core.simulation.summary import summary
from tests.support.play import injuring, refused
from tests.support.random_tables import RandomTable

FOUR_ON_THREE = exchange_odds(Side(4), Side(3))
WIN = float(FOUR_ON_THREE.win)


def test_a_project_of_one_success_takes_as_long_as_the_first_win():
    found = ProjectJob(worker={"dice": 4}, threat=3, target=1).simulate()
    assert found.method == "exact"
    assert (found.days.mean.value, found.mishaps.mean.value) == pytest.approx(
        (1 / WIN, 1 / WIN - 1)
    )


def test_wealth_finishes_a_project_on_the_first_win_that_it_can():
    found = ProjectJob(worker={"dice": 4}, threat=3, target=5, spend=2, max_days=1).simulate()
    assert found.finished.value == pytest.approx(float(FOUR_ON_THREE.at_least(3)))
    assert [each.count for each in found.spent.frequencies] == [1, 2]


def test_mishaps_can_put_the_worker_out_for_ever():
    safe = ProjectJob(worker={"dice": 2}, threat=4, target=3, max_days=10)
    risky = safe.but(mishap={"name": "Burned"}).simulate()
    assert safe.simulate().abandoned.value == 0
    assert risky.abandoned.value == pytest.approx(risky.worker.ever.value)
    assert risky.abandoned.value > 0.3


def test_an_alchemist_brews_at_double_speed_and_needs_the_praxis(play):
    salve = {"name": "Salve", "effect": "place_die", "durability": "one_use", "rating": 4}
    worker = {"character": play.hero("Apothecary", "Raider"), "calls": ["Apothecary", "Raider"]}
    spec = ProjectJob(worker=worker, threat=1, gear=salve | {"preparation": "salve"}, max_days=1)
    two_or_more = exchange_odds(Side(2), Side(1)).at_least(2)
    assert spec.simulate(play.table()).finished.value == pytest.approx(float(two_or_more))
    with refused("needs the alchemy praxis"):
        spec.but(worker=worker | {"calls": ["Raider"]}).simulate(play.table())


def test_a_real_project_is_taken_up_where_it_stands_unless_its_threat_is_hidden(play):
    hel = play.hero()
    door = play.do(StartProject, character=hel, name="Door", target=9, threat=3, threat_hidden=True)
    play.do(UpdateProject, id=door.id, progress=8)
    spec = ProjectJob(worker={"dice": 4}, project=door.id, max_days=1)
    assert spec.simulate(play.table()).finished.value == pytest.approx(WIN)
    with refused("threat of Door is hidden", Forbidden):
        spec.simulate(play.table(hel))


def with_a_bound_creature(play, praxis):
    """A contender with one die of their own, and a creature that has another."""
    hel, hare = play.hero(praxis, "Raider"), play.foe(1)
    for _ in range(5):
        play.attack(hel, [praxis], hare, 6, 55, 1, stakes=injuring("Binding"), placing="low")
    return {"character": hel, "calls": ["Raider"], "creatures": [hare]}


HELPED = float(exchange_odds(Side(1, helpers=(1,)), Side(1)).win)


@pytest.mark.parametrize(("praxis", "later"), [("Totem Hunter", 0.5), ("Deathbinder", HELPED)])
def test_a_spirit_that_is_bound_for_one_task_works_for_one_day(play, praxis, later):
    worker = with_a_bound_creature(play, praxis)
    found = ProjectJob(worker=worker, threat=1, target=1, max_days=3).simulate(play.table())
    assert found.unfinished.value == pytest.approx((1 - HELPED) * (1 - later) ** 2)


def test_a_spirit_helps_a_healer_on_the_first_day_alone(play):
    healer = with_a_bound_creature(play, "Totem Hunter")
    spec = HealingJob(patient={"dice": 1, "injuries": [10]}, healer=healer, max_days=2)
    healed = spec.simulate(play.table()).healed.value
    assert healed == pytest.approx(HELPED + (1 - HELPED) * 0.5)


def test_a_healer_who_loses_badly_is_locked_out_for_ever():
    spec = HealingJob(patient={"dice": 1, "injuries": [5, 6, 7, 8]}, healer={"dice": 3}, max_days=1)
    assert spec.simulate().locked_out.value == pytest.approx(float(FOUR_ON_THREE.at_least(4)))


def test_a_week_of_lockout_costs_six_more_days():
    spec = HealingJob(patient={"dice": 1, "injuries": [5, 6, 7]}, healer={"dice": 0, "place": 5})
    first_try = exchange_odds(Side(3), Side(0, place=5))
    assert first_try.actor_wins[3] > 0
    assert spec.simulate().days.mean.value > 7


def test_a_series_can_take_the_patient_while_the_healer_works():
    spec = HealingJob(patient={"dice": 2, "injuries": [1, 2, 3, 4, 5]}, healer={"dice": 4})
    assert spec.simulate().lost.value > 0.1
    assert spec.but(series_turns=False).simulate().lost.value == 0


def test_regeneration_helps_a_patient_to_heal_themselves(play):
    troll = play.hero("Tuatha", "Raider", "Hunter")
    play.hurt(troll, 5)
    spec = HealingJob(patient={"character": troll, "calls": ["Raider", "Hunter"]}, max_days=1)
    odds = exchange_odds(Side(2, place=5), Side(1))
    assert spec.simulate(play.table()).healed.value == pytest.approx(float(odds.win))
    with refused("not among Hel's injuries", InvalidInput):
        spec.but(injury={"name": "Winded"}).simulate(play.table())


def test_a_rune_duel_to_one_is_a_single_roll_whoever_goads():
    found = RuneDuelJob(challenger={"dice": 4, "goads": "high"}, rival={"dice": 3}, target=1)
    assert found.simulate().challenger_wins.value == pytest.approx(WIN)


def test_goading_high_wins_an_even_duel():
    even = RuneDuelJob(challenger={"dice": 3}, rival={"dice": 3}, target=8)
    assert even.simulate().challenger_wins.value == pytest.approx(0.5)
    assert even.but(challenger={"dice": 3, "goads": "high"}).simulate().challenger_wins.value > 0.6


def test_a_real_rune_duel_brings_its_target_and_the_rune_minded_place_die(play):
    hel, troll = play.hero("Rune-Duelist", "Raider"), play.foe(3)
    duel = play.do(StartRuneDuel, challenger=troll, rival=hel, target=1).id
    players = {"challenger": {"character": hel, "calls": ["Rune-Duelist"]}}
    spec = RuneDuelJob(**players, rival={"character": troll}, duel=duel)
    odds = exchange_odds(Side(1, place=5), Side(3))
    assert spec.simulate(play.table(hel)).challenger_wins.value == pytest.approx(float(odds.win))
    with refused("between other characters", InvalidInput):
        spec.but(rival={"dice": 3}).simulate(play.table())


def test_a_projects_threat_calls_none_of_the_workers_injuries():
    worker = {"dice": 1, "injuries": [9, 10]}
    spec = ProjectJob(worker=worker, threat=1, target=1, mishap={"name": "Wounded"}, max_days=1)
    assert spec.simulate().finished.value == pytest.approx(0.5)


def test_a_curse_that_lasts_a_scene_has_run_out_by_the_second_day():
    table = RandomTable(0)
    hel = table.hero()
    table.curse(hel, successes=1)
    worker = {"character": hel, "calls": ["Raider", "Hunter"]}
    spec = ProjectJob(worker=worker, threat=1, target=1, mishap={"name": "Wounded"}, max_days=2)
    cursed, free = (exchange_odds(Side(2), Side(1, helpers=help)).win for help in ([2], []))
    found = spec.simulate(table.table())
    assert found.finished.value == pytest.approx(float(cursed + (1 - cursed) * free))


def test_a_player_simulates_buying_successes_only_where_play_allows_it(play):
    hel = play.hero()
    door = play.do(StartProject, character=hel, name="Door", target=5, threat=1)
    spec = ProjectJob(worker={"character": hel, "calls": ["Raider"]}, project=door.id, spend=4)
    with refused("the Guide must allow it"):
        spec.simulate(play.table(hel))
    assert spec.simulate(play.table()).days.median == 1


def _tables(spec):
    """Each table of a summary, as its rows' labels and first figures."""
    text = "".join(summary(spec.simulate()))
    tables = [table.strip().splitlines() for table in text.split("\n\n")[1:]]
    cells = [[[cell.strip() for cell in row.split("|")[1:3]] for row in rows] for rows in tables]
    return {rows[0][0]: dict(rows[2:]) for rows in cells}


def test_a_summary_lines_up_names_whose_letters_are_twice_as_wide():
    spec = FightJob(party=[{"dice": 1, "name": "山田太郎"}], foes=[{"dice": 1, "name": "Wolf"}])
    text = "".join(summary(spec.simulate()))
    assert "\n| 山田太郎 | " in text
    assert "\n| Wolf     | " in text


def test_a_summary_says_what_each_row_counts_and_its_outcomes_add_up():
    healing = _tables(HealingJob(patient={"dice": 1, "injuries": [5, 6]}, max_days=1))
    first_try_fails = float(1 - exchange_odds(Side(1), Side(2)).win)
    assert healing["Also"] == {"Healer locked out at least once": f"{first_try_fails:.1%}"}
    assert healing["Outcome"]["Healer locked out for ever"] == "0.0%"
    work = _tables(ProjectJob(worker={"dice": 1}, threat=3, target=9, mishap={"name": "Burned"}))
    assert "Worker out for ever" in work["Outcome"]
    marks = FightJob(party=[{"dice": 2}], foes=[{"dice": 2}], injury={"name": "False-Marked"})
    for tables in (healing, work, _tables(marks)):
        shares = (float(share.strip("<%")) for share in tables["Outcome"].values())
        assert sum(shares) == pytest.approx(100, abs=0.2)

import subprocess
import sys

import pytest
from pydantic import ValidationError

from awen_core.games import read_spec
from awen_core.jobs.simulations import FightJob
from awen_core.odds import Side, exchange_odds
from awen_core.projects.environment import SetCondition
from awen_core.refusals import Forbidden, InvalidInput, NotFound, TooCostly, TooLarge
from tests.support.play import refused

FULL = range(1, 11)


def fight(party, foes, table=None, **more):
    sides = [side if isinstance(side, list) else [side] for side in (party, foes)]
    return FightJob(party=sides[0], foes=sides[1], **more).simulate(table)


def test_the_endings_of_a_duel_are_exact_and_cover_everything():
    found = fight({"dice": 4}, {"dice": 3})
    endings = found.party_wins, found.foes_win, found.all_fall, found.undecided
    assert (found.method, found.trials) == ("exact", None)
    assert sum(ending.value for ending in endings) == pytest.approx(1, abs=1e-12)
    assert found.foes[0].out.value == pytest.approx(found.party_wins.value + found.all_fall.value)
    assert found.party_wins.low == found.party_wins.high


def test_one_round_against_a_full_series_is_the_odds_of_its_turn():
    [risk] = fight({"dice": 1}, {"dice": 6, "injuries": FULL}, max_rounds=1).foes
    odds = exchange_odds(Side(10), Side(6))
    assert risk.scene.value == pytest.approx(float(odds.actor_wins[1]))
    assert risk.ever.value == pytest.approx(float(odds.at_least(4)))


def test_a_sample_holds_the_exact_answer_in_its_interval():
    exact = fight({"dice": 4}, {"dice": 4})
    sample = fight({"dice": 4}, {"dice": 4}, method="sampled", trials=100_000)
    assert sample.party_wins.low < exact.party_wins.value < sample.party_wins.high
    assert sample.rounds.mean.low < exact.rounds.mean.value < sample.rounds.mean.high
    assert sample.party_wins.high - sample.party_wins.low < 0.01


def test_a_seed_gives_one_answer_whoever_works_out_each_part():
    sides = {"party": [{"dice": 4, "count": 2}], "foes": [{"dice": 3, "count": 2}]}
    spec = FightJob(**sides, trials=25_010, max_rounds=2, seed=7)
    first, second = spec.parts()
    backwards = [read_spec(spec.model_dump_json()).work(part) for part in (second, first)]
    assert spec.result(backwards[::-1], "1") == spec.simulate().but(rules_version="1")
    assert spec.but(seed=8).work(second) != backwards[0]


def test_placing_high_takes_longer_to_make_a_series():
    low, high = (fight({"dice": 5, "placing": way}, {"dice": 2}) for way in ("low", "high"))
    assert low.rounds.mean.value < high.rounds.mean.value


def test_gear_is_worth_more_the_longer_it_lasts():
    kinds = "one_use", "degrading", "permanent"
    wins = [fight({"dice": 3, "place": 5, "durability": d}, {"dice": 3}).party_wins for d in kinds]
    assert wins[0].value < wins[1].value < wins[2].value


def test_a_fight_past_its_cap_is_undecided():
    found = fight({"dice": 1}, {"dice": 1}, max_rounds=1)
    assert (found.undecided.value, found.rounds) == (pytest.approx(1), None)


def test_a_foe_who_yields_is_beaten_sooner():
    stubborn, meek = (fight({"dice": 4}, {"dice": 4, "yields": y}) for y in (False, True))
    assert meek.party_wins.value > stubborn.party_wins.value
    assert meek.rounds.mean.value < stubborn.rounds.mean.value


@pytest.mark.parametrize("dice", [2, 4, 6])
def test_under_one_in_a_hundred_fights_of_four_against_four_is_undecided(dice):
    four = {"dice": dice, "count": 4}
    assert fight(four, four, trials=2000).undecided.high < 0.01


def test_a_fight_for_a_binding_ends_when_it_takes_hold():
    deep, shallow = (
        fight({"dice": 6}, {"dice": 1}, injury={"name": "Binding", "depth": depth})
        for depth in (None, 4)
    )
    assert (deep.party_wins.value, deep.undecided.value) == pytest.approx((1, 0), abs=1e-3)
    assert shallow.rounds.mean.value < deep.rounds.mean.value


def test_a_fight_for_injuries_that_beat_nobody_is_a_stalemate():
    found = fight({"dice": 6}, {"dice": 1}, injury={"name": "False-Marked"})
    assert found.stalemate.value == found.undecided.value == pytest.approx(1)


def test_an_assister_is_a_helper_until_their_ally_falls():
    foe = {"dice": 3, "strikes_back": False, "injuries": [1, 2, 3]}
    party = [{"dice": 2, "strikes_back": False}, {"dice": 3, "assists": "Fighter 1"}]
    alone, aided = (fight(side, foe, max_rounds=1) for side in (party[:1], party))
    assert aided.method == "exact"
    assert aided.party_wins.value > alone.party_wins.value


def test_steel_defence_and_chill_fortitude_soften_the_blows(play):
    def risk(*traits, injury="Wounded"):
        hero = {"character": play.hero(*traits), "calls": traits, "holds_with": []}
        found = fight(hero, {"dice": 5}, play.table(), injury={"name": injury}, max_rounds=1)
        return found.party[0].out.value

    assert risk("Duellist", "Raider") < risk("Hunter", "Raider")
    assert risk("Jotunn", injury="Winded") < risk("Jotunn")


def test_hostile_smoke_hastens_a_series(play):
    troll = {"character": play.foe(2)}
    clear = fight({"dice": 2}, troll, play.table(), max_rounds=1)
    play.do(SetCondition, name="Smoke", rating=1, hostile=True)
    smoky = fight({"dice": 2}, troll, play.table(), max_rounds=1)
    assert smoky.foes[0].out.value > clear.foes[0].out.value


def test_what_is_hidden_from_a_player_is_refused_or_left_out(play):
    hel = play.hero()
    hero, table = {"character": hel, "calls": ["Raider"]}, lambda: play.table(hel)
    with refused("no character with the id", NotFound):
        fight(hero, {"character": play.foe(4, hidden=True)}, table())
    veiled = play.foe(4, threat_hidden=True)
    for party, foe in (
        (hero, {"character": veiled}),
        (hero | {"creatures": [veiled]}, {"dice": 1}),
    ):
        with refused("threat of Troll is hidden", Forbidden):
            fight(party, foe, table())
    troll = play.foe(4, guide_notes="Fears goats")
    spec = FightJob(party=[hero], foes=[{"character": troll}]).snapshot(play.table)
    assert "goats" not in spec.model_dump_json()
    assert fight(hero, {"character": veiled}, play.table()).method == "exact"


def test_a_client_cannot_bring_its_own_snapshot(play):
    real = FightJob(party=[{"character": play.foe(2)}], foes=[{"dice": 1}]).snapshot(play.table)
    plain = real.but(party=[{"dice": 1}])
    assert plain.snapshot(play.table).seen.characters == ()


def test_the_table_must_say_which_traits_apply_and_the_rules_must_allow_them(play):
    hel = {"character": play.hero("Duellist", "Raider")}
    with refused("Say which of Hel's traits apply", InvalidInput):
        fight(hel, {"dice": 3}, play.table())
    with refused("Did you mean Raider", InvalidInput):
        fight(hel | {"calls": ["Raidr"]}, {"dice": 3}, play.table())
    with refused("with no help"):
        party = [hel | {"calls": ["Duellist"]}, {"dice": 2, "assists": "Hel"}]
        fight(party, {"dice": 3}, play.table())
    with refused("listed twice", InvalidInput):
        fight(hel | {"calls": []}, hel | {"calls": []}, play.table())


def test_the_limits_hold_at_the_limit_and_one_past_it():
    def parts(party, **more):
        return FightJob(party=party, foes=[{"dice": 3, "count": 50}], **more).parts()

    fifty = [{"dice": 3, "count": 50}]
    assert parts(fifty, trials=100_000, max_rounds=50)[-1].stop == 100_000
    with refused("limit is 500,000,000", TooCostly):
        parts(fifty, trials=100_001, max_rounds=50)
    with refused("at most 50", TooLarge):
        parts([*fifty, {"dice": 1}])
    assert parts([{"dice": 3}, {"dice": 1, "count": 3, "assists": "Fighter 1"}])
    with refused("At most 3", TooLarge):
        parts([{"dice": 3}, {"dice": 1, "count": 4, "assists": "Fighter 1"}])
    with pytest.raises(ValidationError, match="exactly one of"):
        parts([{"dice": 3, "ratings": [2]}])


def test_insisting_on_an_exact_answer_with_too_many_states_is_refused():
    with refused("too many states", TooCostly):
        fight({"dice": 4, "count": 4}, {"dice": 3, "count": 4}, method="exact")


def test_accepting_a_simulation_does_not_load_numpy():
    script = """
import sys, awen_api.app, awen_api.cli
from awen_core.jobs.simulations import FightJob
FightJob(party=[{"dice": 4}], foes=[{"dice": 3}]).parts()
sys.exit("numpy" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_player_fights_for_a_binding_only_with_a_praxis_that_binds(play):
    hel = play.hero("Deathbinder", "Raider")

    def binding(calls, by):
        hero, stakes = {"character": hel, "calls": calls}, {"name": "Binding"}
        return fight(hero, {"dice": 1}, play.table(by), injury=stakes, max_rounds=1)

    with refused("needs the praxis that binds"):
        binding(["Raider"], by=hel)
    assert binding(["Deathbinder"], by=hel).method == binding(["Raider"], by=None).method == "exact"


def test_a_duellist_is_refused_where_every_foe_keeps_their_distance(play):
    hel = {"character": play.hero("Duellist"), "calls": ["Duellist"]}
    archer = {"dice": 1, "manner": "bow"}
    with refused("close quarters"):
        fight(hel, archer, play.table())
    assert fight(hel, [{"dice": 1}, archer], play.table(), max_rounds=1).method == "exact"

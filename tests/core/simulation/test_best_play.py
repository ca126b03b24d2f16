"""`placing: best`, beside two brute forces and beside the ways that need no search."""

from functools import cache
from itertools import combinations, product

import pytest
from pydantic import ValidationError

from awen_core.exchange.commands.steps import Allocate
from awen_core.jobs.simulations import FightJob
from awen_core.odds import Side, exchange_odds
from awen_core.projects.environment import SetCondition
from awen_core.refusals import TooCostly
from awen_core.simulation import best_play, duel
from awen_core.simulation.fight_plan import FightPlan
from awen_core.simulation.placings import Bands
from awen_core.simulation.summary import summary
from tests.support.brute_force import BruteForce
from tests.support.play import refused
from tests.support.random_tables import RandomTable

WAYS = "low", "high", "finishing"


def wins(found):
    return found.party_wins.value, found.foes_win.value


def roll(ours, theirs):
    odds = exchange_odds(Side(ours), Side(theirs))
    won = [(True, count, float(chance)) for count, chance in odds.actor_wins.items()]
    return won + [(False, count, float(chance)) for count, chance in odds.opposition_wins.items()]


def hand(held, ratings):
    for rating in sorted(ratings):
        held += rating > held
    return held


def plain_best_duel(dice, injuries, rounds):
    """Two threats who both place best, from the rulebook and the odds of single rolls alone.

    A state is each side's set of ratings, and the last round for which their series is held off.
    """

    def series(who, round, ratings, held_until):
        if not ratings >= {1, 2, 3, 4} or held_until >= round:
            return [((ratings, held_until), 1)]
        return [
            (None if out else (ratings, round + 1 if count == 1 else rounds), chance)
            for out, count, chance in roll(hand(0, ratings), dice[who])
        ]

    def outcomes(round, step, state):
        if step == 2:
            for (a, p), (b, q) in product(*(series(n, round, *state[n]) for n in (0, 1))):
                yield p * q, value(round + 1, 0, (a, b)) if a and b else (bool(a), bool(b))
            return
        hands = [hand(dice[n], state[1 - n][0]) for n in (0, 1)]
        for first_won, count, chance in roll(*hands):
            winner, (held, _) = int(not first_won), state[first_won]
            free = set(range(1, 11)) - held
            hurt = [(held | {*placed}, 0) for placed in combinations(free, min(count, len(free)))]
            after = [(each, state[1]) if winner else (state[0], each) for each in hurt]
            options = [value(round, step + 1, each) for each in after]
            yield chance, max(options, key=lambda v: (v[winner] // 1e-13, -v[1 - winner]))

    @cache
    def value(round, step, state):
        listed = [*outcomes(round, step, state)] if round <= rounds else []
        return tuple(sum(chance * each[n] for chance, each in listed) for n in (0, 1))

    return value(1, 0, tuple((frozenset(each), 0) for each in injuries))


@pytest.mark.parametrize(
    ("dice", "injuries", "rounds"),
    [
        ((2, 1), ([], [1, 2]), 1),
        ((3, 5), ([1, 2, 3, 6, 7, 8], [1, 2, 7, 8, 9]), 3),
        ((2, 2), ([1, 3, 5, 6, 7, 8, 9], [1, 5, 6, 7, 8, 9]), 6),
    ],
)
def test_two_threats_who_place_best_agree_with_a_plain_recursion(dice, injuries, rounds):
    party, foes = (
        [{"dice": each, "injuries": borne, "placing": "best"}]
        for each, borne in zip(dice, injuries, strict=True)
    )
    found = FightJob(party=party, foes=foes, max_rounds=rounds).simulate()
    assert (found.method, found.best_play.exact) == ("exact", True)
    assert wins(found) == pytest.approx(plain_best_duel(dice, injuries, rounds), abs=1e-10)


def steel_and_smoke(table):
    """Steel Defence spreads the blows, and smoke stands in for a 1."""
    hel, wolf = table.hero("Duellist"), table.foe(2, name="Wolf")
    table.do(SetCondition, name="Smoke", rating=1, hostile=True)
    table.hurt(hel, 2, 3, 5, 6, 7, 8, 9)
    table.hurt(wolf, 2, 3, 5, 6, 7, 8, 9, 10)
    return {"character": hel, "calls": ["Duellist"]}, {"character": wolf}


def worn_gear_and_flight(table):
    wolf, hel = table.foe(1, name="Wolf"), table.hero()
    table.give(wolf, "Fang", "boost", 1, "one_use")
    table.give(hel, "Axe", "place_die", 2, "degrading")
    table.hurt(hel, 1, 2, 3, 5, 6, 7, 8, 9)
    table.hurt(wolf, 1, 2, 4, 6, 7, 8, 9, 10)
    hero = {"character": hel, "calls": ["Raider"], "gear": ["Axe"], "placing": "high"}
    return {"character": wolf, "gear": ["Fang"], "yields": True}, hero


@pytest.mark.parametrize("make", [steel_and_smoke, worn_gear_and_flight])
def test_best_play_agrees_with_trying_every_placement_in_real_play(make):
    table = RandomTable(0)
    party, foes = ([{"placing": "best"} | each] for each in make(table))
    spec = FightJob(party=party, foes=foes, injury={"name": "Wounded"}, max_rounds=1)
    truth = [*map(float, BruteForce(spec).chances(table.game))]
    assert wins(spec.simulate(table.table())) == pytest.approx(truth, abs=1e-12)


def random_duel(seed):
    table = RandomTable(seed)
    hel, wolf = table.anyone("Hel"), table.foe(table.chance.randint(1, 7), name="Wolf")
    table.unsettle(hel, wolf)
    for each in (hel, wolf):
        table.hurt(each, *table.chance.sample(range(1, 11), 5))
    table.hurt(wolf, table.chance.randint(1, 9), name="Winded")
    hero = {"character": hel, "calls": table.traits(hel), "gear": [*table.gear(hel)]}
    party, foes = ([each | {"placing": "best"}] for each in (hero, {"character": wolf}))
    return table, FightJob(party=party, foes=foes, max_rounds=2)


def test_nothing_is_lost_by_treating_the_ratings_of_a_band_as_alike(monkeypatch):
    table, spec = random_duel(1)
    banded = wins(spec.simulate(table.table()))
    monkeypatch.setattr(FightPlan, "bands", lambda *_: Bands(range(10)))
    assert wins(spec.simulate(table.table())) == pytest.approx(banded, abs=1e-12)


def test_best_play_beats_every_other_way_in_a_duel_and_a_sample_follows_it():
    def found(way, **more):
        party = [{"dice": 3, "placing": way}]
        return FightJob(party=party, foes=[{"dice": 5}], max_rounds=3, **more).simulate()

    best = found("best").party_wins.value
    assert best > max(found(way).party_wins.value for way in WAYS)
    sample = found("best", method="sampled", trials=100_000).party_wins
    assert sample.low < best < sample.high


def brawl(ours, theirs="low", **more):
    party, foes = [{"dice": 3, "count": 2, "placing": ours}], [{"dice": 4, "placing": theirs}] * 2
    return FightJob(party=party, foes=foes, **{"trials": 300, "max_rounds": 3} | more)


def test_in_a_larger_fight_best_is_the_way_that_wins_most_on_the_same_seed():
    each_way = {way: brawl(way).simulate() for way in WAYS}
    found = brawl("best").simulate()
    assert found.party_wins.value == max(each.party_wins.value for each in each_way.values())
    assert found.party == each_way[found.best_play.party].party
    assert (found.best_play.exact, found.best_play.foes) == (False, None)
    assert f"The best was {found.best_play.party} for the party." in "".join(summary(found))


def test_the_way_is_chosen_from_all_of_a_jobs_parts_together():
    many = {"trials": 25_001, "max_rounds": 1}
    assert len(brawl("low", "best", **many).parts()) == 2
    most = max(brawl("low", way, **many).simulate().foes_win.value for way in WAYS)
    assert brawl("low", "best", **many).simulate().foes_win.value == most


def test_where_both_sides_place_best_the_foes_answer_the_partys_way():
    found = brawl("best", "best", max_rounds=2).simulate()
    answered = brawl(found.best_play.party, "best", max_rounds=2).simulate()
    assert (wins(answered), answered.best_play.foes) == (wins(found), found.best_play.foes)


@pytest.mark.parametrize(
    ("module", "limit"),
    [(best_play, "DUEL_SECONDS"), (duel, "MAX_STATES_KEPT"), (duel, "MAX_STATES_A_TURN")],
)
def test_a_duel_past_a_limit_compares_ways_and_says_so(module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, 0)
    spec = FightJob(party=[{"dice": 3, "placing": "best"}], foes=[{"dice": 2}], max_rounds=2)
    found = spec.simulate()
    assert not found.best_play.exact
    assert found.best_play.account.startswith("This duel has too many states")
    assert wins(found) == wins(
        spec.but(party=[{"dice": 3, "placing": found.best_play.party}]).simulate()
    )


def test_each_way_that_is_compared_counts_toward_the_limit_on_turns():
    size = {"trials": 1_000_000, "max_rounds": 100}
    assert brawl("low", **size).parts()
    with refused("1,200,000,000 turns", TooCostly):
        brawl("best", **size).parts()


@pytest.mark.parametrize("way", ["best", "finishing"])
def test_live_play_is_offered_only_low_and_high(way):
    with pytest.raises(ValidationError, match="'low' or 'high'"):
        Allocate(exchange="blow", placing=way)

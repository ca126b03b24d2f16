"""The odds shown for a hand are those of the real roll, as fractions."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import count

import pytest

from awen_core.advice.rolls import Opposed, PlannedRoll, plan_roll, prospect_of
from awen_core.exchange import next_steps
from awen_core.exchange.commands.opening import RespondToExchange, TriggerSeries
from awen_core.exchange.commands.steps import CallTraits, TakeHelp, UseGear
from awen_core.exchange.exchanges import Exchange
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.state import Party
from awen_core.exchange.resolving.successes import scoring_of
from awen_core.odds import exchange_odds
from awen_core.odds.report import OddsReport
from awen_core.projects.starting import StartGearProject
from awen_core.refusals import Refusal
from tests.support.enumeration import every_roll, handfuls, pools_of, throws
from tests.support.play import healing, injuring, toward
from tests.support.random_tables import CIRCUMSTANCES, INJURIES, RandomTable

SALVE = {"name": "Salve", "preparation": "salve", "effect": "place_die"}
SALVE |= {"durability": "one_use", "rating": 5}
MOST_THROWS = 130


def shown(play, exchange):
    odds = play.prospect(next_steps.odds, exchange)
    wins = {"actor": odds.actor_wins, "opposition": odds.opposition_wins}
    return {(side, n): chance for side in wins for n, chance in wins[side].items()}


def attack(play, attacker, calls, target, response, **more):
    exchange = play.declare(attacker, target=target, **{"stakes": injuring(), **more})
    play.do(RespondToExchange, exchange=exchange, **response)
    return play.do(CallTraits, exchange=exchange, side="actor", calls=calls).id


def test_two_dice_never_deal_a_duellist_two_injuries(play):
    parry = {"calls": ["Duellist"], "stakes": injuring()}
    odds = shown(play, attack(play, play.foe(2), [], play.hero("Duellist"), parry))
    assert odds == {("actor", 1): Fraction(161, 216), ("opposition", 1): Fraction(55, 216)}


def test_an_alchemists_one_success_on_a_salve_is_shown_as_two(play):
    hel = play.hero("Apothecary")
    salve = play.do(StartGearProject, character=hel, threat=1, gear=SALVE)
    work = play.declare(hel, stakes=toward(salve))
    play.do(CallTraits, exchange=work, calls=["Apothecary"], by=hel)
    assert shown(play, work) == {("actor", 2): Fraction(1, 2), ("opposition", 1): Fraction(1, 2)}


def test_a_win_that_chill_fortitude_leaves_with_nothing_is_still_a_win(play):
    frost = {"stakes": injuring("Frozen")}
    blow = attack(play, play.foe(1), [], play.hero("Jotunn"), {"calls": ["Jotunn"]}, **frost)
    report = OddsReport.from_odds(play.prospect(next_steps.odds, blow))
    assert (report.win_exact, report.mean_exact) == ("1/2", "0")
    assert [(win.successes, win.at_least_exact) for win in report.actor_wins] == [(0, "1/2")]


def test_a_sigilite_is_shown_as_safe_from_their_own_sigil(play):
    hel, jif = play.hero("Thunder-Handed"), play.hero("Thunder-Handed", name="Jif")
    play.raise_aura(hel, "Thunder-Handed", 3)
    blow = attack(play, hel, ["Thunder-Handed"], jif, {"calls": ["Raider"]})
    assert shown(play, blow)["actor", 0] == Fraction(1, 2)


def _random_intent(table):
    pick = table.chance.choice
    return {
        "stakes": injuring(pick(INJURIES)) if table.maybe(0.8) else {},
        "manner": pick([None, None, "unarmed", "armed"]),
        "circumstances": table.some(CIRCUMSTANCES, 1),
    }


def _random_exchange(table):
    kind = table.chance.choice(["attack"] * 5 + ["project", "healing", "series"])
    hel = table.anyone("Hel", *(["Apothecary"] if kind == "project" else []))
    table.unsettle(hel)
    if kind == "attack":
        foe = table.anyone("Jif") if table.maybe(0.7) else table.foe(table.chance.randint(1, 2))
        actor, target = table.chance.sample([hel, foe], 2)
        exchange = table.declare(actor, target=target, **_random_intent(table))
        return table.do(RespondToExchange, exchange=exchange, **_random_intent(table)).id
    if kind == "project":
        salve = table.do(StartGearProject, character=hel, threat=1, gear=SALVE)
        return table.declare(hel, stakes=toward(salve))
    if kind == "healing":
        table.hurt(hel, 7)
        return table.declare(hel, stakes=healing())
    table.hurt(hel, 1, 2, 3, 4)
    return table.do(TriggerSeries, character=hel, family="Wounded").id


def _with_random_hands(table, exchange):
    for side, turn in table.turns(exchange).items():
        hand, held = (
            {"exchange": exchange, "side": side},
            turn.character and table.gear(turn.character),
        )
        for effect in held or ():
            if effect == "assistant":
                table.do(TakeHelp, help=[{"gear": effect}], **hand)
            else:
                table.do(UseGear, **hand, **{effect.removesuffix("_die"): effect})
        best = [call for call in table.turns(exchange)[side].available if call.rating > 2]
        with suppress(Refusal):
            calls = [call.id or call.label for call in best[-table.chance.randint(1, 2) :]]
            table.do(CallTraits, calls=calls, any_order=True, **hand)


def _small_exchanges():
    """Those of few enough dice that every face can go through the real roll."""
    for seed in count():
        with suppress(Refusal):
            table = RandomTable(seed)
            exchange = _random_exchange(table)
            _with_random_hands(table, exchange)
            ours, theirs = pools_of(table.game, exchange)
            small = sum(handfuls(ours) + handfuls(theirs)) <= 4
            if small and len([*throws(ours)]) * len([*throws(theirs)]) <= MOST_THROWS:
                yield table, exchange


def test_the_odds_shown_equal_an_enumeration_of_every_face_through_the_real_roll():
    met = Counter()
    for _, (table, exchange) in zip(range(120), _small_exchanges(), strict=False):
        assert shown(table, exchange) == every_roll(table.game, exchange)
        record = table.game.find(Exchange, exchange)
        sides = [ExchangeSide(table.table(), record, party) for party in Party]
        for side, pool in zip(sides, pools_of(table.game, exchange), strict=True):
            met.update(each.source for each in scoring_of(side, pool.boost).modifiers)
    assert {"Steel Defence", "Chill Fortitude", "Alchemist", "Awakened", "boost"} <= set(met)


@pytest.mark.parametrize("injury", ["Wounded", "Frozen"])
def test_advice_gives_the_chance_and_the_mean_of_the_real_roll(play, injury):
    hel, jif = play.hero("Stonebreaker", "Raider"), play.hero("Duellist", "Jotunn", name="Jif")
    calls, stakes = ["Raider", "Stonebreaker"], injuring(injury)
    parry = {"stakes": injuring()}
    roll = PlannedRoll(character=hel, calls=calls, stakes=stakes)
    against = Opposed(target=jif, calls=["Duellist"], response=parry)
    advice = prospect_of(plan_roll(play.table(), roll, against), exchange_odds)
    real = attack(play, hel, calls, jif, parry | {"calls": ["Duellist"]}, stakes=stakes)
    wins = {
        n: chance for (side, n), chance in every_roll(play.game, real).items() if side == "actor"
    }
    assert Fraction(advice.chance_exact) == sum(wins.values())
    assert advice.mean == float(sum(n * chance for n, chance in wins.items()))

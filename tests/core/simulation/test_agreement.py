"""The simulation beside a plain loop over the commands of play. Both are seeded."""

from math import sqrt

from awen_core.jobs.simulations import FightJob
from awen_core.scenes.conditions import SetCondition
from benchmarks.plain_fights import plain_fights

SPANS = ("scene", "day", "week", "ever")


def assert_agrees(game, spec, trials):
    """Every figure is within four standard errors of what the plain loop counted."""
    found, counts = spec.simulate(game.table()), plain_fights(game, spec, trials, seed=1)
    endings = ("party_wins", "foes_win", "all_fall", "undecided")
    chances = {ending: getattr(found, ending).value for ending in endings}
    for risk in (*found.party, *found.foes):
        chances |= {(risk.character, span): getattr(risk, span).value for span in SPANS}
    decided = 1 - found.undecided.value
    chances |= {each.count: each.chance * decided for each in found.rounds.frequencies}
    for figure, chance in chances.items():
        allowed = 4 * sqrt(trials * chance * (1 - chance)) + 1
        assert abs(counts[figure] - trials * chance) <= allowed, figure
    return found


def duel(play):
    hel = play.hero("Duellist", "Raider", "Hunter", "Rebel")
    play.give(hel, "Axe", "place_die", 4, "degrading")
    calls = ["Raider", "Hunter", "Rebel"]
    fighter = {"calls": ["Duellist", *calls], "holds_with": calls, "gear": ["Axe"]}
    party = [{"character": hel, **fighter}]
    return FightJob(party=party, foes=[{"character": play.foe(5)}], max_rounds=6)


def party_fight(play):
    hel = play.hero("Team Fighter", "Jotunn", "Raider", "Hunter")
    jif = play.hero("Edgerunner", "Cursemaker", "Spy", name="Jif")
    sage = play.hero("Rune-General", "Rebel", name="Sage")
    play.give(hel, "Axe", "place_die", 5, "degrading")
    play.give(hel, "Venom", "boost", 2, "degrading", preparation="poison")
    play.give(jif, "Hound", "assistant", 3, "degrading")
    play.do(SetCondition, name="Smoke", rating=2, hostile=True)
    plain = ["Jotunn", "Raider", "Hunter"]
    party = [
        {"character": hel, "calls": ["Team Fighter", *plain], "gear": ["Axe", "Venom"]}
        | {"responds_with": plain, "holds_with": plain},
        {"character": jif, "calls": ["Edgerunner", "Cursemaker"], "gear": ["Hound"]}
        | {"holds_with": ["Spy"], "placing": "high", "strikes_back": False},
        {"character": sage, "calls": ["Rebel"], "assists": hel}
        | {"responds_with": ["Rebel"], "holds_with": ["Rebel"]},
    ]
    foes = [{"character": play.foe(threat)} for threat in (5, 4)]
    return FightJob(party=party, foes=foes, party_targets="focus", max_rounds=4)


def test_an_exact_duel_agrees_with_playing_it_out(play, game):
    assert assert_agrees(game, duel(play), 300).method == "exact"


def test_a_party_fight_with_boons_help_and_degrading_gear_agrees_with_playing_it_out(play, game):
    assert assert_agrees(game, party_fight(play), 150).method == "sampled"

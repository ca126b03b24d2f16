"""The simulator beside an exact enumeration of play, on small conflicts made from seeds."""

from contextlib import suppress
from math import sqrt

import pytest

from awen_core.jobs.simulations import FightJob, HealingJob, ProjectJob, RuneDuelJob
from awen_core.projects.rune_duels import StartRuneDuel
from awen_core.projects.starting import StartGearProject, StartProject, StartSigil
from awen_core.refusals import Refusal
from awen_core.simulation.estimates import Estimate, Risk
from tests.support import exact_play
from tests.support.random_tables import INJURIES, RandomTable

TRIALS = 200_000


def contender(table, name, *praxes, threat=None):
    if threat:
        return {"character": table.foe(threat, name=name), "calls": smoke(table)}
    id = table.anyone(name, *praxes)
    calls = [*praxes, *table.chance.sample(table.traits(id), 2 - len(praxes))]
    return {"character": id, "calls": [*dict.fromkeys(calls)], "gear": [*table.gear(id)][:1]}


def smoke(table):
    return ["Smoke"] if "Smoke" in repr(table.game.entities) and table.maybe() else []


def fight(table):
    pick = table.chance.choice
    injury = {"name": pick(INJURIES)} if table.maybe(0.85) else {"name": "Binding", "depth": 3}
    hero = contender(table, "Hel")
    table.unsettle(hero["character"])
    foe = contender(table, "Jif", threat=pick([None, 1, 2]))
    for fighter in (hero, foe):
        table.hurt(fighter["character"], *pick([(), (1, 2), (2, 3)]), name=injury["name"])
        fighter |= {"placing": pick(["low", "low", "high"]), "strikes_back": table.maybe(0.8)}
    return FightJob(party=[hero], foes=[foe], injury=injury, max_rounds=1)


def project(table):
    pick = table.chance.choice
    praxis = pick(["Apothecary", "Thunder-Handed", "Edgerunner"])
    worker = contender(table, "Hel", praxis)
    terms = {"character": worker["character"], "threat": pick([1, 2])}
    table.unsettle(worker["character"])
    table.hurt(worker["character"], *pick([(), (9, 10), (1, 2, 3)]), name="Poisoned")
    if praxis == "Apothecary":
        salve = {"preparation": "salve", "effect": "place_die", "durability": "one_use"}
        work = table.do(StartGearProject, gear={"name": "Salve", "rating": 4, **salve}, **terms)
    elif praxis == "Thunder-Handed":
        work = table.do(StartSigil, praxis=praxis, rating=3, **terms)
    else:
        work = table.do(StartProject, name="Door", target=3, mishap={"name": "Poisoned"}, **terms)
    worker["calls"] += smoke(table)
    return ProjectJob(worker=worker, project=work.id, spend=pick([0, 1]), max_days=2)


def healing(table):
    pick = table.chance.choice
    patient, injury = contender(table, "Hel"), pick(INJURIES)
    healer = contender(table, "Jif", "Mender") if table.maybe() else None
    table.unsettle(patient["character"])
    table.hurt(patient["character"], *pick([(5,), (3, 9), (2, 3, 4)]), name=injury)
    table.hurt((healer or patient)["character"], 8, name="Shocked")
    return HealingJob(patient=patient, healer=healer, injury={"name": injury}, max_days=2)


def rune_duel(table):
    pick = table.chance.choice
    players = (
        contender(table, "Hel", "Rune-Duelist"),
        contender(table, "Jif", threat=pick([None, 2])),
    )
    ids = [player["character"] for player in players]
    table.unsettle(*ids)
    table.hurt(ids[1], *pick([(), (2, 3, 4)]), name="Desperate", type="mental")
    duel = table.do(StartRuneDuel, challenger=ids[0], rival=ids[1], target=3)
    challenger, rival = (player | {"goads": pick([None, "low", "high"])} for player in players)
    return RuneDuelJob(challenger=challenger, rival=rival, duel=duel.id, max_rolls=2)


def long_fight(table):
    """Enough rounds for a series to be held off, struck again and to take another turn."""
    hero, foe = ({"character": table.foe(1, name=name)} for name in ("Hel", "Wolf"))
    table.hurt(foe["character"], 1, 2, 3, 4)
    table.give(foe["character"], "Charm", "place_die", 5, "permanent")
    hero, foe = hero | {"strikes_back": False}, foe | {"strikes_back": False, "gear": ["Charm"]}
    return FightJob(party=[hero], foes=[foe], injury={"name": "Wounded"}, max_rounds=2)


def assisted_fight(table):
    hel, jif = table.hero("Team Fighter", "Raider"), table.hero(name="Jif")
    wolf = table.foe(1, name="Wolf")
    table.hurt(wolf, 1)
    table.hurt(hel, 2, 3, 4)
    party = [
        {"character": hel, "calls": ["Team Fighter"], "holds_with": ["Raider"]},
        {"character": jif, "calls": [], "assists": hel},
    ]
    foes = [{"character": wolf, "strikes_back": False}]
    return FightJob(party=party, foes=foes, injury={"name": "Wounded"}, max_rounds=1)


def fight_by_an_aura(table):
    """Its bearer is likely to fall in the first round, and to take the aura with them."""
    storm, hel = table.hero("Thunder-Handed", name="Storm"), table.hero()
    table.raise_aura(storm, "Thunder-Handed", 5)
    table.hurt(storm, 1, 2, 3, 4, name="Winded")
    wolf = table.foe(0, name="Wolf")
    table.give(wolf, "Hide", "place_die", 3, "permanent")
    party = [
        {"character": hel, "calls": ["Thunder Aura"], "holds_with": ["Raider"]},
        {"character": storm, "calls": ["Thunder-Handed"], "assists": hel},
    ]
    foes = [{"character": wolf, "gear": ["Hide"], "strikes_back": False, "calls": []}]
    injury = {"name": "Binding", "depth": 3}
    return FightJob(party=party, foes=foes, injury=injury, max_rounds=2)


def flight(table):
    """Hel bears a series, and so flees unless the wolf comes to bear one too."""
    hel, wolf = table.hero(), table.foe(1, name="Wolf")
    table.hurt(hel, 1, 2, 3, 4)
    table.hurt(wolf, 1, 2, 3)
    hero = {"character": hel, "calls": ["Raider"]}
    foe = {"character": wolf, "yields": True, "flees": True}
    sides = ([hero], [foe]) if table.maybe() else ([foe], [hero])
    return FightJob(party=sides[0], foes=sides[1], injury={"name": "Wounded"}, max_rounds=1)


def early_flight(table):
    """The wolf runs at its first wound, and may have to try again in the next round."""
    hel, wolf = (table.foe(1, name=name) for name in ("Hel", "Wolf"))
    party, foes = [{"character": hel}], [{"character": wolf, "flees_at": 1, "strikes_back": False}]
    return FightJob(party=party, foes=foes, injury={"name": "Wounded"}, max_rounds=2)


def flight_from_a_party(table):
    """One of an attacker and their assister flees, and the other fights on."""
    hel, jif, wolf = table.hero(), table.hero(name="Jif"), table.foe(1, name="Wolf")
    table.hurt([hel, jif][table.maybe()], 1, 2, 3, 4)
    party = [
        {"character": hel, "calls": ["Raider"], "strikes_back": False},
        {"character": jif, "calls": ["Raider"], "assists": hel},
    ]
    foes = [{"character": wolf, "strikes_back": False}]
    return FightJob(party=party, foes=foes, injury={"name": "Wounded"}, max_rounds=1)


def recovery(ratings, healer=False, **policies):
    """A worker who starts in danger, with days enough to be healed and work again."""

    def make(table):
        hel = table.hero()
        table.hurt(hel, *ratings, name="Burned")
        terms = {"character": hel, "threat": 1, "mishap": {"name": "Burned"}}
        work = table.do(StartProject, name="Door", target=1, **terms)
        worker = {"character": hel, "calls": ["Raider"]}
        nurse = {"character": table.foe(1, name="Nurse")} if healer else None
        return ProjectJob(worker=worker, project=work.id, healer=nurse, max_days=3, **policies)

    return make


def accepted(make, first_seed):
    """The first spec from these seeds that the rules allow."""
    for seed in range(first_seed, first_seed + 100):
        with suppress(Refusal):
            table = RandomTable(seed)
            spec = make(table)
            return table, spec, spec.simulate(table.table())
    pytest.fail("The rules allow none of them.")


def figures(found):
    """The chance of each ending, and of each contender's being out for ever."""
    values = [each for _, value in found for each in (value if type(value) is tuple else [value])]
    endings = {n: v for n, v in found if isinstance(v, Estimate) and n not in found.asides}
    return endings | {risk.character: risk.ever for risk in values if isinstance(risk, Risk)}


CASES = [(make, seed) for make in (fight, project, healing, rune_duel) for seed in range(6)]
CASES += [(long_fight, 0), (assisted_fight, 0), (fight_by_an_aura, 0), (early_flight, 0)]
CASES += [(flight, 1), (flight_from_a_party, 0), (flight_from_a_party, 1)]
CASES += [
    (recovery([1, 2, 3]), 0),
    (recovery([1, 2, 3, 4], heals_with=["Hunter", "Raider"]), 0),
    (recovery([7, 8, 9], rests=False, gives_up=False, placing="high"), 0),
    (recovery([1, 2, 3], healer=True, rests=False), 0),
    (recovery([1, 2, 3], heals_with=[]), 0),
    (recovery([1, 2, 3, 4], heals=False, rests=False, gives_up=False), 0),
]


@pytest.mark.parametrize(("make", "seed"), CASES)
def test_the_simulator_agrees_with_an_exact_enumeration_of_play(make, seed):
    table, spec, exact = accepted(make, 100 * seed)
    played = getattr(exact_play, spec.kind)(table.game, spec)
    truth = played.endings + played.out_for_ever
    sampled = spec.but(method="sampled", trials=TRIALS, seed=seed).simulate(table.table())
    assert (exact.method, sum(played.endings.values())) == ("exact", 1)
    for name, chance in played.asides.items():
        assert getattr(exact, name).value == pytest.approx(float(chance), abs=1e-12), name
    for name, figure in figures(exact).items():
        chance = float(truth[name])
        assert figure.value == pytest.approx(chance, abs=1e-12), name
        error = sqrt(chance * (1 - chance) / TRIALS)
        assert abs(figures(sampled)[name].value - chance) <= 4 * error + 1 / TRIALS, name

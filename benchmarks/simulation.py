"""Simulated fights beside a plain loop over the commands of play, printed as a Markdown table.

    python -m benchmarks.simulation [--seconds 1.5] [--seed 1]

Every timing is this process's processor time, after imports and with no odds cached. The plain loop
plays only as many trials as fit in `--seconds`, and its time is scaled up to the simulation's
trials. The rows of random sheets come from `--seed`, so any seed gives inputs never tuned to.

A second table times best play beside placing low, at the usual size and at ten times it.
"""

import argparse
import time
from collections import Counter
from random import Random

import numpy  # noqa: F401  Loaded before any clock starts.

from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.game import Game
from awen_core.catalog.mechanics import Mechanics
from awen_core.characters.outfitting import GrantGear
from awen_core.creation.characters import CreateOpponent
from awen_core.creation.random_characters import CreateRandomCharacter
from awen_core.dice import RandomDice
from awen_core.exchange.one_step import RollExchange
from awen_core.jobs.simulations import FightJob
from awen_core.odds import exchange_odds
from awen_core.simulation.fight_advice import PlacementQuestion, placement_advice
from benchmarks.plain_fights import WOUNDING, plain_fights


def threats(game, *dice):
    made = (game.run(CreateOpponent(name="Foe", threat=threat)) for threat in dice)
    return [{"character": opponent.id} for opponent in made]


def heroes(game, random, count):
    """Random sheets, calling four traits that have no limits, each with some degrading gear."""
    for _ in range(count):
        hero = game.run(CreateRandomCharacter(seed=random.randrange(2**31)))
        free = [t.name for t in hero.traits if t.rules == Mechanics() and not t.toward]
        calls = random.sample(free, 4)
        effect = random.choice(["assistant", "assistant", "boost"])
        gear = {"effect": effect, "durability": "degrading", "rating": random.randint(2, 3)}
        game.run(GrantGear(character=hero.id, name="Kit", **gear))
        yield {"character": hero.id, "calls": calls, "holds_with": calls, "gear": ["Kit"]}


def party_fight(game, random):
    party = [*heroes(game, random, 4)]
    party[3]["assists"] = party[0]["character"]
    return party, threats(game, *(random.randint(3, 6) for _ in range(4)))


def battle(game, random):
    return [threats(game, *(random.randint(2, 6) for _ in range(40))) for _ in range(2)]


def plain(party, foes):
    return lambda game, _: (threats(game, *party), threats(game, *foes))


def two_sheets(game, random):
    return [[hero] for hero in heroes(game, random, 2)]


CASES = [
    ("Duel: 4 dice against 3", 100_000, plain([4], [3])),
    ("Duel: 12 dice against 10", 100_000, plain([12], [10])),
    ("Duel: random sheets", 100_000, two_sheets),
    ("4 random sheets, one assisting, against 4 threats", 25_000, party_fight),
    ("40 random threats against 40", 1_000, battle),
]
HEADINGS = "Fight", "Trials", "Simulated", "Plain loop, scaled", "Ratio", "Party wins, both ways"


BEST_PLAY = [
    ("Duel: 3 dice against 5", plain([3], [5]), {}),
    ("The same, for up to 200 rounds", plain([3], [5]), {"max_rounds": 200}),
    ("Duel: 30 dice against 32", plain([30], [32]), {}),
    ("Duel: random sheets", two_sheets, {}),
    ("The same, for up to 200 rounds", two_sheets, {"max_rounds": 200}),
    ("3 threats against 2", plain([3, 3, 4], [5, 5]), {}),
    ("The same, with 100,000 trials", plain([3, 3, 4], [5, 5]), {"trials": 100_000}),
]


def best_play(seed):
    print("\n| Fight | Both low | Party best | Both best | Party wins, low and best | Solved |")
    print("| --- |" + " ---: |" * 5)
    for title, sides, size in BEST_PLAY:
        game = Game(StartCampaign(name=title), RandomDice(Random(seed)))
        fighters, runs = sides(game, Random(seed)), []
        for ways in (("low", "low"), ("best", "low"), ("best", "best")):
            party, foes = (
                [each | {"placing": way} for each in side]
                for side, way in zip(fighters, ways, strict=True)
            )
            runs.append(timed(FightJob(party=party, foes=foes, **size).simulate, game.table()))
        times = " | ".join(f"{seconds:.2f} s" for seconds, _ in runs)
        wins = ", ".join(f"{found.party_wins.value:.1%}" for _, found in runs[:2])
        solved = ", ".join("yes" if found.best_play.exact else "no" for _, found in runs[1:])
        print(f"| {title} | {times} | {wins} | {solved} |", flush=True)


def advice():
    print("\n| Advice on placing two injuries | Time |\n| --- | ---: |")
    for title, others in (("A duel", 0), ("3 against 3", 2), ("10 against 10", 9)):
        game = Game(StartCampaign(name=title), RandomDice(Random(0)))
        winner, target = (each["character"] for each in threats(game, 3, 4))
        faces = {"entered": {"faces": [6, 6, 1]}, "response": {"entered": {"faces": [2] * 4}}}
        blow = game.run(RollExchange(character=winner, target=target, stakes=WOUNDING, **faces))
        sides = dict.fromkeys(("allies", "enemies"), [{"dice": 3}] * others)
        question = PlacementQuestion(exchange=blow.id, **sides)
        seconds, found = timed(placement_advice, game.table(), question)
        print(f"| {title} | {seconds:.2f} s{'' if found.fight else ', with no chances'} |")


def timed(work, *arguments):
    exchange_odds.cache_clear()
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def plain_for(seconds, game, spec):
    counts, trials, start = Counter(), 0, time.process_time()
    while time.process_time() - start < seconds:
        counts += plain_fights(game, spec, 1, seed=trials)
        trials += 1
    return trials, counts


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=1.5, help="for each plain loop")
    parser.add_argument("--seed", type=int, default=1, help="for the random sheets")
    options = parser.parse_args()
    random = Random(options.seed)
    print("|", " | ".join(HEADINGS), "|\n| --- |" + " ---: |" * 5)
    for title, trials, sides in CASES:
        game = Game(StartCampaign(name=title), RandomDice(random))
        party, foes = sides(game, random)
        spec = FightJob(party=party, foes=foes, trials=trials, method="sampled")
        seconds, found = timed(spec.simulate, game.table())
        plain_seconds, (played, counts) = timed(plain_for, options.seconds, game, spec)
        scaled = plain_seconds * trials / played
        print(
            f"| {title} | {trials:,} | {seconds:.2f} s | {scaled:,.0f} s (from {played:,} played) "
            f"| {scaled / seconds:,.0f}x "
            f"| {found.party_wins.value:.1%}, {counts['party_wins'] / played:.0%} |",
            flush=True,
        )
    best_play(options.seed)
    advice()


if __name__ == "__main__":
    main()

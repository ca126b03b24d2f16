"""Simulated fights beside a plain loop over the commands of play, printed as a Markdown table.

    python -m benchmarks.simulation [--seconds 1.5] [--seed 1]

Every timing is this process's processor time, after imports and with no odds cached. The plain loop
plays only as many trials as fit in `--seconds`, and its time is scaled up to the simulation's
trials. The rows of random sheets come from `--seed`, so any seed gives inputs never tuned to.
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
from awen_core.jobs.simulations import FightJob
from awen_core.odds import exchange_odds
from benchmarks.plain_fights import plain_fights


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


CASES = [
    ("Duel: 4 dice against 3", 100_000, lambda game, _: (threats(game, 4), threats(game, 3))),
    ("Duel: 12 dice against 10", 100_000, lambda game, _: (threats(game, 12), threats(game, 10))),
    ("Duel: random sheets", 100_000, lambda *tools: [[hero] for hero in heroes(*tools, 2)]),
    ("4 random sheets, one assisting, against 4 threats", 25_000, party_fight),
    ("40 random threats against 40", 1_000, battle),
]
HEADINGS = "Fight", "Trials", "Simulated", "Plain loop, scaled", "Ratio", "Party wins, both ways"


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


if __name__ == "__main__":
    main()

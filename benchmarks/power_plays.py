"""How long a worker takes over a power play, for a small table and for a very large one."""

import time
from random import Random
from statistics import median

from awen_core.campaign.factions import CreateFaction
from awen_core.campaign.game import Game
from awen_core.creation.random_characters import CreateRandomCharacter
from awen_core.creation.random_world import CreateRandomWorld
from awen_core.dice import RandomDice
from awen_core.games import read_spec
from awen_core.jobs.power_play import PowerPlayJob
from awen_core.jobs.spec import Part
from awen_core.power_plays import material
from awen_core.power_plays.generator import groups
from awen_core.sample import SAMPLE

AGENDAS = ("To lower tolls", "To be paid", "To win a pardon", "To own the shrine", "To be famous")


def campaign(characters: int, factions: int) -> Game:
    game = Game(SAMPLE, RandomDice(Random(0)))
    game.run(CreateRandomWorld(seed=1, characters=6))
    for seed in range(characters - 6):
        game.run(CreateRandomCharacter(seed=seed))
    for number in range(factions):
        agenda = f"{AGENDAS[number % len(AGENDAS)]} in ward {number}."
        game.run(CreateFaction(name=f"House {number}", agenda=agenda, resources="Spears, silver"))
    return game


def cold_seconds(game: Game, seed: int) -> float:
    """As in a freshly forked worker, which has not yet read the material."""
    job = PowerPlayJob(kind="power_play", campaign=game.id, seed=seed).snapshot(game.table)
    json = job.model_dump_json()
    material.material.cache_clear()
    groups._aim_fits.cache_clear()
    start = time.process_time()
    read_spec(json).work(Part(0, job.drafts, 0))
    return time.process_time() - start


def main() -> None:
    print("| Characters | Factions | Median (ms) | Slowest (ms) |\n| --- | --- | --- | --- |")
    for characters, factions in ((6, 5), (20, 50), (60, 200)):
        game = campaign(characters, factions)
        times = [1000 * cold_seconds(game, seed) for seed in range(9)]
        print(f"| {characters} | {factions} | {median(times):.0f} | {max(times):.0f} |")


if __name__ == "__main__":
    main()

"""Tuned encounters, forecasts and warnings, printed as Markdown. It needs Linux's /proc.

    python -m benchmarks.encounters [--seed 1] [--parties 12] [--only search|jobs|warnings]

Every party is drawn from `--seed`, so any seed gives inputs never tuned to. Times are processor
time, summed over every process that takes part. The queue's workers are warm, and the command
line's time includes starting Python.
"""

import argparse
import resource
import subprocess
import time
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean, median
from tempfile import TemporaryDirectory

from awen_api.cli.opening import operator_context
from awen_core.advice.roll_warnings import exchange_warnings
from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.game import Game
from awen_core.creation.characters import CreateOpponent
from awen_core.creation.random_characters import CreateRandomCharacter
from awen_core.dice import RandomDice
from awen_core.exchange import next_steps
from awen_core.exchange.commands.opening import DeclareExchange, RespondToExchange
from awen_core.exchange.exchanges import current_exchange
from awen_core.jobs.encounters import EncounterJob
from awen_core.jobs.forecasts import ForecastJob
from awen_core.jobs.simulations import FightJob
from benchmarks.simulation import heroes, timed
from harness.processes import AWEN, Server, environment
from harness.usage import children, processor_seconds

WOUND = {"outcome": "injure", "injury": {"name": "Wounded"}}


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row("---", *["---:"] * (len(cells) - 1))


def search(random, parties):
    """A simulation is the usual 10,000 trials of the party's fight against a line-up found."""
    heading("Party", "Asked", "Search", "In simulations", "Options on target", "Nearest, checked")
    ratios, misses = [], []
    for number in range(parties):
        game, size = Game(StartCampaign(name="Trial"), RandomDice(random)), random.randint(1, 6)
        plain = [{"dice": random.randint(2, 6)} for _ in range(size)]
        party, kind = ([*heroes(game, random, size)], "sheets") if number % 2 else (plain, "plain")
        win = random.choice([0.5, 0.65, 0.8, 0.8, 0.9])
        seconds, found = timed(EncounterJob(party=party, win=win).tune, game.table())
        line_ups = (option.model_dump()["foes"] for option in found.options)
        fights = [
            timed(FightJob(party=party, foes=f, method="sampled").simulate, game.table())
            for f in line_ups
        ]
        checked = fights[0][1].party_wins.value
        ratios.append(seconds / mean(took for took, _ in fights))
        misses.append(abs(checked - win))
        near = f"{sum(option.on_target for option in found.options)} of {len(found.options)}"
        row(
            f"{size} {kind}",
            f"{win:.0%}",
            f"{seconds:.1f} s",
            f"{ratios[-1]:.1f}",
            near,
            f"{checked:.1%}",
        )
    print(f"\nSimulations: median {median(ratios):.1f}, most {max(ratios):.1f}.", end=" ")
    print(f"The nearest misses by: median {median(misses):.1%}, most {max(misses):.1%}.")


def by_command(*arguments):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [*AWEN, *map(str, arguments)]
    subprocess.run(command, env=environment(), stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def by_queue(server, client, spec):
    pids = [server.popen.pid, *children(server.popen.pid)]
    before = sum(map(processor_seconds, pids))
    job = f"/v1/jobs/{client.post('/v1/jobs', json=spec).raise_for_status().json()['id']}"
    while client.get(job).json()["status"] in ("queued", "running"):
        time.sleep(0.25)
    client.get(f"{job}/result").raise_for_status()
    return sum(map(processor_seconds, pids)) - before


def set_scene(server, random, size):
    """A campaign's Guide, with random sheets and as many threats, who have each struck once."""
    guide = server.admin.found()
    for _ in range(size):
        hero = guide.do("createRandomCharacter", "Character { id }", seed=random.randrange(2**31))
        foe = guide.do(
            "createOpponent", "Character { id }", name="Foe", threat=random.randint(2, 4)
        )
        blow = {"character": foe["id"], "target": hero["id"], "stakes": WOUND, "placing": "high"}
        guide.post("/v1/commands/rollExchange", json=blow).raise_for_status()
    return guide


def jobs(random):
    heading("Job", "Python", "Command line", "Queue")
    with TemporaryDirectory() as folder, Server(Path(folder), "--workers", 2) as server:
        by_queue(server, server.admin, {"kind": "encounter", "party": [{"dice": 3}], "trials": 100})
        for size, trials in ((4, 5_000), (4, 50_000), (40, 5_000)):
            dice = [random.randint(3, 5) for _ in range(size)]
            spec = {"kind": "encounter", "party": [{"dice": d} for d in dice], "trials": trials}
            times = (
                timed(EncounterJob(**spec).tune)[0],
                by_command("encounter", "/".join(map(str, dice)), "--trials", trials),
                by_queue(server, server.admin, spec),
            )
            row(f"Encounter for {size}, {trials:,} trials", *(f"{t:.1f} s" for t in times))
        for size, trials in ((4, 10_000), (4, 100_000), (40, 10_000)):
            guide = set_scene(server, random, size)
            with operator_context(Path(folder), guide.campaign_id) as context:
                here, _ = timed(ForecastJob(trials=trials).forecast, context.table)
            times = (
                here,
                by_command("forecast", guide.campaign_id, "--data-dir", folder, "--trials", trials),
                by_queue(server, guide, {"kind": "forecast", "trials": trials}),
            )
            row(
                f"Forecast of {size} against {size}, {trials:,} trials",
                *(f"{t:.1f} s" for t in times),
            )


def warnings(random):
    heading("Open exchange", "Its odds", "Its warnings")
    for title, dice, stakes in (
        ("No injuries", 4, {}),
        ("A blow", 4, WOUND),
        ("A blow", 40, WOUND),
    ):
        game = Game(StartCampaign(name="Trial"), RandomDice(random))
        hero = game.run(CreateRandomCharacter(seed=random.randrange(2**31))).id
        foe = game.run(CreateOpponent(name="Foe", threat=dice)).id
        id = game.run(DeclareExchange(character=foe, target=hero, stakes=stakes)).id
        game.run(RespondToExchange(exchange=id, stakes=stakes))
        exchange = current_exchange(game.table(), id)
        asking = (
            partial(ask, game.table(), exchange) for ask in (next_steps.odds, exchange_warnings)
        )
        times = (median(timed(ask)[0] for _ in range(50)) for ask in asking)
        row(f"{title}, {dice} dice", *(f"{t * 1000:.2f} ms" for t in times))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1, help="for the parties")
    parser.add_argument("--parties", type=int, default=12, help="how many to tune for")
    parser.add_argument("--only", choices=["search", "jobs", "warnings"], help="one table")
    options = parser.parse_args()
    tables = {
        "search": partial(search, parties=options.parties),
        "jobs": jobs,
        "warnings": warnings,
    }
    for name, table in tables.items():
        if options.only in (None, name):
            table(Random(options.seed))


if __name__ == "__main__":
    main()

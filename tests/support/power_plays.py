"""Campaigns in memory, and the drafts that they give."""

from random import Random

from awen_core.campaign.game import Game
from awen_core.creation.random_world import CreateRandomWorld
from awen_core.dice import RandomDice
from awen_core.power_plays.generator.inputs import gather_input
from awen_core.power_plays.generator.pins import Pins
from awen_core.power_plays.generator.search import PlotSearch
from awen_core.power_plays.plays import party_names
from awen_core.power_plays.sheet.findings import check
from awen_core.power_plays.sheet.secrecy import names_on
from awen_core.power_plays.writing.drafts import write_drafts
from awen_core.sample import SAMPLE, build_sample


def empty():
    return Game(SAMPLE, RandomDice(Random(0)))


def sample():
    game = empty()
    build_sample(game.run)
    return game


def world(seed, **size):
    game = empty()
    game.run(CreateRandomWorld(seed=seed, **size))
    return game


def search(game, size=None, regenerate=None, sequel_to=None, **pins):
    return PlotSearch(gather_input(game.table(), Pins(**pins), size, regenerate, sequel_to))


def first_drafts(game, seeds, **request):
    ready = search(game, **request)
    return [write_drafts(ready, seed, 1)[0] for seed in range(seeds)]


def findings(game, sheet):
    table = game.table()
    return [found.message for found in check(sheet, names_on(sheet, table), party_names(table))]

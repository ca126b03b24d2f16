"""A power play for a campaign that exists only in memory, to try the generator with no server."""

from collections.abc import Callable
from random import Random

from pydantic import Field

from awen_core.campaign.game import Game
from awen_core.campaign.table import Table
from awen_core.creation.random_world import CreateRandomWorld
from awen_core.dice import RandomDice
from awen_core.jobs.power_play import SEEDS, PowerPlayJob
from awen_core.sample import SAMPLE, build_sample
from awen_core.values import Id, Identifier


class LocalPowerPlayJob(PowerPlayJob):
    """A power play for the sample campaign, or for a random world."""

    campaign: Id = Identifier("campaign")
    """The id that a game in memory has."""
    world: int | None = Field(None, ge=0, lt=SEEDS)
    """The seed of a random world, in place of the sample."""

    def snapshot(self, table: Callable[[], Table]) -> PowerPlayJob:
        game = Game(SAMPLE, RandomDice(Random(self.seed)))
        if self.world is None:
            build_sample(game.run)
        else:
            game.run(CreateRandomWorld(seed=self.world))
        return super().snapshot(game.table)

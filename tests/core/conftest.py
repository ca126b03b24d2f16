import pytest

from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.game import Game
from harness.dice import LoadedDice
from tests.support.play import Play


@pytest.fixture
def dice():
    return LoadedDice()


@pytest.fixture
def game(dice):
    return Game(StartCampaign(name="The Salt Road"), dice)


@pytest.fixture
def play(game):
    return Play(game)

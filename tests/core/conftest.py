import pytest

from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.game import Game
from tests.support.dice import LoadedDice


@pytest.fixture
def dice():
    return LoadedDice()


@pytest.fixture
def game(dice):
    return Game(StartCampaign(name="The Salt Road"), dice)

import pytest

from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.game import Game
from awen_core.tactics.moves import opponents_moves


@pytest.fixture
def game(dice):
    return Game(StartCampaign(name="The Salt Road"), dice, opponents_moves)


@pytest.fixture
def hel(play):
    """She holds two dice when she calls Raider and Hunter."""
    return play.hero("Raider", "Hunter", "Rebel")

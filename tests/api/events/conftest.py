import pytest


@pytest.fixture
def heidrun(guide, player):
    return guide.add_character(player=player.read("me")["player"])

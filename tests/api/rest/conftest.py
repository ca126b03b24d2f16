import pytest

from awen_api.features.sample import add_sample
from tests.support.edge import STARTING


@pytest.fixture
def heidrun(guide, player):
    return guide.add_character(player=player.read("me")["player"])


@pytest.fixture
def sample(service):
    return add_sample(service)


@pytest.fixture
def edge(admin):
    """An Edge campaign's GM, a player, and the id of their character."""
    guide = admin.found("The Glass Coast", ruleset="EDGE")
    player = guide.invite("PLAYER")
    sheet = {"name": "Isaude", "search_questions": ["Who profits?"], **STARTING}
    return guide, player, player.command("edgeCreateCharacter", **sheet)["id"]

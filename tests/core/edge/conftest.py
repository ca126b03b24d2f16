import pytest

from tests.support.edge import EdgeGame


@pytest.fixture
def edge(dice):
    return EdgeGame(dice)

import pytest

from tests.support.plugins import Sheets


@pytest.fixture
def sheets(request):
    """Awen's, unless a test is marked to run in either game."""
    return Sheets(getattr(request, "param", "awen"))


@pytest.fixture
def guide(admin, sheets):
    return admin.found(ruleset=sheets.ruleset.upper())


@pytest.fixture
def rival(guide):
    return guide.invite("PLAYER", "Second player")

import pytest

from awen_core.odds import Side, exchange_odds
from harness.icepool_exchange import Exchange


def fixed_faces(side):
    return side.given + ((side.place,) if side.place else ())


@pytest.mark.parametrize(
    ("actor", "opposition"),
    [
        (Side(13), Side(11)),
        (Side(60), Side(2)),
        (Side(1, 6), Side(100)),
        (Side(9, 5, given=[5, 2]), Side(16, 1, given=[6])),
    ],
)
def test_pools_too_large_to_enumerate_agree_with_icepool(actor, opposition):
    odds = exchange_odds(actor, opposition)
    signed = odds.actor_wins | {-n: chance for n, chance in odds.opposition_wins.items()}
    baseline = Exchange(fixed_faces(actor), fixed_faces(opposition))
    assert signed == baseline.odds(actor.dice, opposition.dice)

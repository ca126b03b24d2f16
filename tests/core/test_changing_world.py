"""Whatever an open exchange offers is accepted, however the world has changed under it."""

from collections import Counter

import pytest

from awen_core.exchange import next_steps
from awen_core.exchange.exchanges import Exchange
from tests.support.evenings import Evening


@pytest.fixture(scope="module")
def evenings():
    evenings = [Evening(seed) for seed in range(12)]
    for evening in evenings:
        evening.play(200)
    return evenings


def test_every_step_that_turns_offers_is_accepted(evenings):
    tally = sum((evening.tally for evening in evenings), Counter())
    assert len(tally) == len(next_steps.ExchangeStep)
    assert min(tally.values()) > 20


def test_hands_lose_things_and_are_still_rolled(evenings):
    rolled = [each for evening in evenings for each in evening.game.all(Exchange) if each.result]
    lost = [d for each in rolled for hand in (each.actor, each.opposition) for d in hand.dropped]
    assert {(bool(each.call), bool(each.helper)) for each in lost} == {
        (True, False),
        (False, True),
        (False, False),
    }


def test_no_success_that_was_owed_lapses_in_silence(evenings):
    for evening in evenings:
        evening.run("endTime", span="week")
        for exchange in evening.game.all(Exchange):
            assert exchange.stage != "allocating"
            if exchange.result and exchange.result.successes:
                stakes = exchange.hand(exchange.result.winner).stakes
                assert exchange.effects or stakes.outcome == "yes_or_no"

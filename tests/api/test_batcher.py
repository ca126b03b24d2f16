import asyncio
from threading import Event

import pytest

from awen_api.base.batcher import Batcher


def test_whoever_asks_during_a_look_up_shares_the_next_one():
    began, may_end, batches = Event(), Event(), []

    def look_up(keys):
        batches.append(keys)
        began.set()
        may_end.wait()
        return {key: len(batches) for key in keys - {"unknown"}}

    async def ask():
        batcher = Batcher(look_up)
        first = batcher.look_up("a")
        await asyncio.to_thread(began.wait)
        later = [batcher.look_up(key) for key in ("a", "b", "unknown")]
        batcher.look_up("b").cancel()
        may_end.set()
        return await asyncio.gather(first, *later)

    assert asyncio.run(ask()) == [1, 2, 2, None]
    assert batches == [{"a"}, {"a", "b", "unknown"}]


def test_a_look_up_that_fails_does_not_stop_the_next():
    async def ask():
        batcher = Batcher(lambda keys: {key: 6 // key for key in keys})
        with pytest.raises(ZeroDivisionError):
            await batcher.look_up(0)
        return await batcher.look_up(2)

    assert asyncio.run(ask()) == 3

import asyncio

import pytest

from awen_api.base import notifier as module
from awen_api.base.notifier import ChangeNotifier
from awen_api.base.redis_fanout import redis_fanout
from harness.processes import QUEUES, own_queue


@pytest.mark.parametrize("queue", QUEUES)
def test_a_change_in_one_process_wakes_subscribers_in_another(queue, monkeypatch):
    monkeypatch.setattr(module, "POLL_SECONDS", 3600)
    here, there = ChangeNotifier(), ChangeNotifier()

    async def notify_until_heard():
        with there.listening("campaign", poll=None) as channel:
            for _ in range(600):
                here.notify("campaign")
                await asyncio.sleep(0.05)
                if channel.notifications:
                    break
            return channel.notifications

    with own_queue(queue) as url, redis_fanout(here, url), redis_fanout(there, url):
        assert asyncio.run(notify_until_heard())

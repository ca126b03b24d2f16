"""A campaign's webhook, with a receiver that sometimes fails."""

from functools import partial
from itertools import groupby
from random import Random

from harness.receiver import HANG_UP, Receiver, Reply

_REPLIES = {200: 400, 503: 1, None: 1}


class Recipient:
    def __init__(self, stack, campaign, guide):
        self.campaign = campaign
        self.receiver = stack.enter_context(Receiver(partial(_reply, Random(campaign.id))))
        made = guide.do("createWebhook", "NewWebhook { cursor }", url=self.receiver.url)
        self.start = made["cursor"]

    @property
    def heard(self):
        """Delivery is at least once, so an event may come again before the next does."""
        return [id for id, _ in groupby(each.id for each in self.receiver.accepted)]


def _reply(random):
    (status,) = random.choices(list(_REPLIES), list(_REPLIES.values()))
    return Reply(status) if status else HANG_UP

"""Webhooks here go only to the tests' own receivers. Never name an outside host in one."""

import pytest

from awen_api.base.webhook_settings import WebhookSettings, parse_networks
from awen_api.features.webhooks import progress
from awen_api.features.webhooks.deliverer import Deliverer
from awen_api.service import Service
from harness.clients import ADMIN_KEY
from harness.receiver import LOOPBACK, Receiver


@pytest.fixture
def service(database, dice):
    return Service(database, ADMIN_KEY, dice, webhooks=WebhookSettings(parse_networks(LOOPBACK)))


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture
def delivering(service):
    with Deliverer(service):
        yield


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(progress, "FIRST_RETRY_SECONDS", 0.01)

"""Invitations and bots, with requests that really arrive together, in more than one process."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle

import pytest

from harness.databases import database_for
from harness.processes import Server, eventually, own_queue
from tests.support.joining import ActingFor, id_of, redeem, seat_of


def together(tasks):
    with ThreadPoolExecutor(len(tasks)) as threads:
        return list(threads.map(lambda task: task(), tasks))


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("joining")
    with ExitStack() as stack:
        shared = {"database_url": database_for(folder)}
        shared["redis_url"] = stack.enter_context(own_queue("embedded"))
        yield [stack.enter_context(Server(folder, **shared)) for _ in range(2)]


def redeemers(servers, code, keys, address):
    """Each comes through a proxy on loopback, which tells its address."""
    forwarded = {"X-Forwarded-For": address}
    return [
        lambda server=server, key=key: redeem(server.anyone, code, key, **forwarded)
        for server, key in zip(cycle(servers), keys)
    ]


def test_of_redeemers_at_the_same_moment_exactly_one_wins_and_no_log_has_the_code(servers):
    guide = servers[0].admin.found()
    made = guide.command("createInvitation", name="Ash", role="player")
    assert made["link"] == f"{servers[0].url}/#invite={made['code']}"
    tasks = [redeemers(servers, made["code"], "ab", f"192.0.2.{n}")[n % 2] for n in range(8)]
    tasks += redeemers(servers, made["code"], [None] * 2, "192.0.2.9")
    won = {reply.json()["token"] for reply in together(tasks) if reply.status_code == 200}
    assert len(won) == len(guide.read("tokens")) - 1 == 1
    assert guide.campaign("players { name }")["players"] == [{"name": "Ash"}]
    for server in servers:
        eventually(lambda server=server: "/v1/invitations/redeem" in server.output, "the log")
        assert made["code"][:5] not in server.output


def test_guesses_sent_together_to_two_processes_share_one_limit(servers):
    replies = together(redeemers(servers, "AAAAA-AAAAA", [None] * 24, "198.51.100.1"))
    assert sorted(reply.status_code for reply in replies) == [404] * 10 + [429] * 14


def test_no_device_slips_in_while_its_holder_is_revoked(servers):
    guide = servers[0].admin.found()
    for number in range(10):
        guest = guide.invite("SPECTATOR")
        id, code = id_of(guest), guest.command("addDevice")["code"]
        joining = redeemers(servers[1:], code, [None], f"203.0.113.{number}")
        reply, _ = together([*joining, lambda id=id: guide.command("revokeToken", id=id)])
        assert reply.status_code in (200, 404)
    assert [token["name"] for token in guide.read("tokens")] == ["Guide"]


def test_requests_for_different_seats_that_arrive_together_each_get_their_own(servers):
    guide = servers[0].admin.found()
    seats = [seat_of(guide.invite("PLAYER", name)) for name in "ABC"]
    bot = guide.invite("GUIDE", actsForAll=True)
    clients = [bot, *(ActingFor(bot, seat) for seat in seats)] * 10
    assert together([lambda each=each: seat_of(each) for each in clients]) == [None, *seats] * 10

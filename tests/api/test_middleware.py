"""CORS, the rate limit, the cache and the stated limits."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import httpx
import pytest
from sqlalchemy import text
from starlette.testclient import TestClient

from awen_api.app import create_app
from awen_api.base import rate_limit
from awen_api.base.budget import checkpoint
from awen_api.base.rate_limit import RateLimit
from awen_api.graph import documents
from awen_api.graph.operations import Operation
from awen_api.storage.database import Database
from awen_core.campaign.factions import Faction
from harness.clients import Client

PLUGIN = {"Origin": "http://localhost:30000"}


def client_of(service, token=None, **changes):
    app = create_app(replace(service, **changes))
    return Client(TestClient(app, raise_server_exceptions=False), token)


def code(reply):
    return reply.get("errors", [{}])[0].get("extensions", {}).get("code")


def test_a_plugin_can_read_a_preflight_a_401_a_500_and_a_429(service, guide, database):
    sheet = f"/v1/characters/{guide.add_character()}/sheet"
    plugin = client_of(service, guide.token, rate_limit=RateLimit("1/hour"))
    asking = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization",
    }
    with database.writing() as connection:
        connection.execute(text("UPDATE entities SET body = 'broken'"))
    replies = [
        plugin.request("OPTIONS", "/graphql", headers=PLUGIN | asking),
        plugin.using(None).get(sheet, headers=PLUGIN),
        plugin.get(sheet, headers=PLUGIN),
        plugin.get(sheet, headers=PLUGIN),
    ]
    assert [reply.status_code for reply in replies] == [200, 401, 500, 429]
    assert {reply.headers["access-control-allow-origin"] for reply in replies} == {"*"}
    assert not any("access-control-allow-credentials" in reply.headers for reply in replies)
    assert 0 < int(replies[-1].headers["retry-after"]) <= 3600
    for header in ("ETag", "Retry-After", "RateLimit-Remaining"):
        assert header in replies[-1].headers["access-control-expose-headers"]


def test_the_rate_is_counted_by_token_and_made_up_tokens_share_their_address(
    service, guide, player
):
    limited = client_of(service, rate_limit=RateLimit("2/hour"))

    def statuses(*tokens):
        return [limited.using(token).get("/v1/catalog").status_code for token in tokens]

    assert statuses(guide.token, guide.token, guide.token, player.token) == [200, 200, 429, 200]
    assert statuses("one", "two", None) == [200, 200, 429]
    assert limited.get("/healthz").status_code == 200


def test_a_flood_of_refused_requests_does_not_go_ahead_of_another_caller(service):
    app, answered = create_app(replace(service, rate_limit=RateLimit("1/hour"))), []

    async def ask(address):
        transport = httpx.ASGITransport(app, client=(address, 1))
        async with httpx.AsyncClient(transport=transport, base_url="http://awen") as http:
            answered.append((await http.get("/v1/nothing")).status_code)

    async def flood_and_bystander():
        await ask("127.0.0.2")
        await asyncio.gather(*(ask("127.0.0.2") for _ in range(100)), ask("127.0.0.3"))

    asyncio.run(flood_and_bystander())
    assert sorted(answered) == [404] * 2 + [429] * 100
    assert answered.index(404, 1) < 20


def test_a_callers_allowance_returns_when_their_window_closes(monkeypatch):
    limit = RateLimit("1/minute")

    def remaining_at(second, who="someone"):
        monkeypatch.setattr(rate_limit, "time", SimpleNamespace(monotonic=lambda: second))
        return limit.spend(who)[1:]

    assert [remaining_at(second) for second in (0, 45, 60)] == [(0, 60), (-1, 15), (0, 60)]


def test_a_cached_read_sees_a_write_or_a_revocation_by_another_process(
    service, guide, player, database_url
):
    second = Database(database_url)
    elsewhere = client_of(service, guide.token, database=second)
    for name in ("First", "Second"):
        elsewhere.do("updateCampaign", name=name)
        assert [player.campaign("name") for _ in range(2)] == [{"name": name}] * 2
    elsewhere.do("revokeToken", id=guide.query("{ tokens { id } }")["tokens"][-1]["id"])
    assert code(player.graphql("{ campaign { name } }")) == "UNAUTHENTICATED"
    assert len(guide.query("{ tokens { id } }")["tokens"]) == 1
    second.close()


def test_one_viewers_cached_reply_is_never_anothers(guide, spectator):
    guide.do("createFaction", name="The Eye", hidden=True)
    seen = [
        len(client.campaign("factions { id }")["factions"]) for client in (guide, spectator) * 2
    ]
    assert seen == [1, 0, 1, 0]


def test_a_reply_is_compressed_for_those_who_ask_and_a_304_when_unchanged(anyone):
    plain = anyone.get("/v1/catalog", headers={"Accept-Encoding": "identity"})
    packed = anyone.get("/v1/catalog", headers={"Accept-Encoding": "gzip"})
    assert packed.content == plain.content
    assert int(packed.headers["content-length"]) < len(plain.content) / 2
    again = {"Accept-Encoding": "gzip", "If-None-Match": packed.headers["etag"]}
    assert anyone.get("/v1/catalog", headers=again).status_code == 304


def test_a_token_stops_when_it_expires(guide, database):
    soon = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
    guest = guide.invite("SPECTATOR")
    id = guide.query("{ tokens { id } }")["tokens"][-1]["id"]
    assert guide.do("expireToken", "Token { expiresAt }", id=id, at=soon)["expiresAt"]
    assert guest.campaign("name")
    with database.writing() as connection:
        connection.execute(text("UPDATE tokens SET expires_at = expires_at - 3601"))
    assert code(guest.graphql("{ campaign { name } }")) == "UNAUTHENTICATED"


def test_the_operator_replaces_a_lost_guide_token_and_issues_batch_tokens(admin, guide, player):
    (listed,) = admin.query("{ campaigns { id } }")["campaigns"]
    found = admin.do("replaceGuideToken", "IssuedToken { secret }", campaign=listed["id"])
    assert code(guide.graphql("{ campaign { name } }")) == "UNAUTHENTICATED"
    assert admin.using(found["secret"]).campaign("name") == player.campaign("name")
    batch = admin.using(
        admin.do("issueBatchToken", "IssuedToken { secret }", name="Nightly")["secret"]
    )
    assert batch.post(
        "/v1/jobs", json={"kind": "odds_table", "dice": [1], "against": [1]}
    ).is_success
    assert code(batch.graphql("{ campaign { name } }")) == "FORBIDDEN"
    assert player.refused("issueBatchToken", name="Mine")["code"] == "FORBIDDEN"


def test_two_clients_who_buy_at_once_get_one_item_and_one_refusal(guide):
    sword = {"name": "Sword", "effect": "PLACE_DIE", "durability": "PERMANENT", "rating": 1}
    sword["character"] = guide.add_character()
    with ThreadPoolExecutor(2) as pool:
        replies = list(pool.map(lambda _: guide.attempt("buyGear", **sword), range(2)))
    assert sorted(reply.get("code", "") for reply in replies) == ["", "AGAINST_THE_RULES"]
    assert guide.campaign("characters { wealth gear { name } }")["characters"] == [
        {"wealth": 20, "gear": [{"name": "Sword"}]}
    ]


def test_six_clients_who_roll_one_exchange_all_see_one_roll(guide):
    id = guide.do("declareExchange", "Exchange { id }", character=guide.add_character())["id"]
    guide.do("respondToExchange", exchange=id, threat=30)
    with ThreadPoolExecutor(6) as pool:
        roll = "Exchange { revision opposition { faces } }"
        replies = list(pool.map(lambda _: guide.do("rollDice", roll, exchange=id), range(6)))
    assert replies == [replies[0]] * 6


def aliases(count):
    return "{" + " ".join(f"a{n}: __typename" for n in range(count)) + "}"


def pages(count):
    page = "exchanges { cursor }"
    return "{ campaign { name " + " ".join(f"a{n}: {page}" for n in range(count)) + "} }"


@pytest.mark.parametrize(
    ("query", "limit"),
    [
        (aliases, documents.MAX_ALIASES),
        (lambda size: "{ __typename }".ljust(size), documents.MAX_CHARACTERS),
        (pages, 99),
        (lambda size: f"{{ campaign {{ exchanges(last: {size}) {{ cursor }} }} }}", 200),
    ],
    ids=["aliases", "characters", "cost", "page"],
)
def test_a_query_at_a_limit_is_answered_and_one_past_it_is_not(guide, query, limit):
    assert code(guide.graphql(query(limit))) is None
    assert code(guide.graphql(query(limit + 1))) in ("INVALID_INPUT", "TOO_LARGE", "TOO_COSTLY")


def test_the_limits_on_a_querys_tokens_and_depth(anyone):
    def complaint(query):
        return str(anyone.graphql(query)["errors"])

    def words(count):
        return f"{{ x(a: [{'1 ' * (count - 9)}]) }}"

    def nested(depth):
        return "{ a " * (depth + 1) + "}" * (depth + 1)

    assert "tokens" not in complaint(words(documents.MAX_TOKENS))
    assert "tokens" in complaint(words(documents.MAX_TOKENS + 1))
    assert "depth" not in complaint(nested(documents.MAX_DEPTH))
    assert "depth" in complaint(nested(documents.MAX_DEPTH + 1))


@pytest.mark.parametrize(("field", "limit"), [("name", 200), ("agenda", 20_000)])
def test_text_at_its_limit_is_kept_and_one_past_it_is_not(guide, field, limit):
    guide.do("createFaction", **{"name": "A", field: "李" * limit})
    refusal = guide.refused("createFaction", **{"name": "A", field: "李" * (limit + 1)})
    assert f"at most {limit} characters" in refusal["message"]


def test_a_campaign_holds_entities_up_to_their_limit(guide, monkeypatch):
    monkeypatch.setattr(Faction, "limit", 2)
    assert [guide.attempt("createFaction", name="A").get("code") for _ in "123"] == [
        None,
        None,
        "TOO_LARGE",
    ]


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_read_stops_when_its_client_leaves(service, monkeypatch, method):
    def endless(*_):
        while True:
            checkpoint()

    async def receive():
        return unread.pop() if unread else {"type": "http.disconnect"}

    async def send(message):
        sent.append(message.get("body", b""))

    monkeypatch.setattr(Operation, "reply_to", endless)
    unread, sent = [{"type": "http.request", "body": b'{"query": "{__typename}"}'}], []
    scope = {"type": "http", "method": method, "path": "/graphql"}
    scope["query_string"] = b"query={__typename}" if method == "GET" else b""
    scope["headers"] = [(b"content-type", b"application/json")]
    asyncio.run(create_app(service)(scope, receive, send))
    assert b"its client left" in b"".join(sent)

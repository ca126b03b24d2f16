"""Media types, status codes, persisted queries, and how the cache keeps them apart."""

import json
from hashlib import sha256

import pytest

from awen_api.graph import persisted_queries
from awen_api.graph.persisted_queries import PersistedQueries, UnknownHash

JSON, STRICT, STREAM = "application/json", "application/graphql-response+json", "text/event-stream"
URQL = f"{STRICT}, application/graphql+json, {JSON}, {STREAM}, multipart/mixed"
NAME = "{ campaign { name } }"
NOTE = 'mutation { createNote(input: {name: "Sly"}) { __typename } }'


def post(client, accept=JSON, headers=(), **body):
    return client.post("/graphql", json=body, headers={"Accept": accept, **dict(headers)})


def get(client, accept=JSON, headers=(), **sent):
    params = {k: v if isinstance(v, str) else json.dumps(v) for k, v in sent.items()}
    return client.get("/graphql", params=params, headers={"Accept": accept, **dict(headers)})


def hashed(query):
    return {"persistedQuery": {"version": 1, "sha256Hash": sha256(query.encode()).hexdigest()}}


def test_each_client_gets_the_media_type_that_it_prefers_from_the_cache_too(anyone):
    wanted = {
        URQL: STRICT,
        f"{STRICT},{JSON};q=0.9": STRICT,
        f"{STRICT}; q=0.5, {JSON}": JSON,
        f"{STRICT};q=0": JSON,
        f"*/*, {STRICT}": STRICT,
        f"{JSON}, {STREAM}": JSON,
        f"{STREAM}, {JSON}": STREAM,
        f"{STREAM};q=0.1, */*": JSON,
        "Application/GraphQL-Response+JSON; charset=utf-8": STRICT,
        "text/plain;q=high": JSON,
        "": JSON,
    }
    for send in (post, post, get, get):
        replies = {accept: send(anyone, accept, query="{ __typename }") for accept in wanted}
        assert {a: reply.headers["content-type"] for a, reply in replies.items()} == wanted
        assert all('{"data":{"__typename":"Query"}}' in reply.text for reply in replies.values())
    assert "Accept" in replies[JSON + ", " + STREAM].headers["vary"]


@pytest.mark.parametrize(
    "body",
    [
        {"query": "{"},
        {"query": "{ nothing }"},
        {"query": "query ($id: ID!) { character(id: $id) { id } }", "variables": {"id": None}},
        {"query": "subscription { changes { revision } }"},
    ],
    ids=["syntax", "validation", "variables", "subscription"],
)
def test_a_query_that_cannot_run_is_a_400_only_for_those_who_ask(guide, body):
    plain, strict = post(guide, **body), post(guide, STRICT, **body)
    assert (plain.status_code, strict.status_code) == (200, 400)
    assert plain.json() == {"data": None} | strict.json()
    assert [*strict.json()] == ["errors"]


def test_a_query_that_ran_is_a_200_whatever_its_errors(anyone):
    reply = post(anyone, STRICT, query=NAME)
    assert (reply.status_code, reply.json()["data"]) == (200, {"campaign": None})
    assert "etag" not in reply.headers


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ({}, "no `query`"),
        ({"query": 7}, "`query` must be text."),
        ({"query": NAME, "variables": "{}"}, "`variables` must be an object."),
        ({"query": NAME, "operationName": "Other"}, "no such operation"),
        ({"query": NAME, "extensions": hashed("{ me { name } }")}, "not the SHA-256 hash"),
        ({"extensions": {"persistedQuery": {"version": 2, "sha256Hash": "a"}}}, "`version` of 1"),
        ({"extensions": {"persistedQuery": [1]}}, "must have a `sha256Hash`"),
    ],
)
def test_a_malformed_request_is_a_400_that_names_its_fault(anyone, body, said):
    reply = post(anyone, **body)
    assert reply.status_code == 400
    assert said in reply.json()["errors"][0]["message"]


def test_a_mutation_by_get_is_refused_even_by_its_hash(guide):
    post(guide, query=NOTE, extensions=hashed(NOTE))
    replies = [get(guide, query=NOTE), get(guide, STRICT, extensions=hashed(NOTE))]
    assert [reply.status_code for reply in replies] == [400, 405]
    assert replies[1].headers["allow"] == "POST"
    assert guide.campaign("notes { name }") == {"notes": [{"name": "Sly"}]}


@pytest.mark.parametrize("send", [post, get])
def test_a_hash_stands_for_its_query_once_that_has_been_sent(guide, send):
    def ask(**headers):
        return send(guide, "*/*", headers, extensions=hashed(NAME))

    assert ask().json()["errors"][0]["message"] == "PersistedQueryNotFound"
    assert send(guide, query=NAME, extensions=hashed(NAME)).json() == ask().json()
    unchanged = {"If-None-Match": ask().headers["etag"]}
    assert ask(**unchanged).status_code == 304
    guide.do("updateCampaign", name="Renamed")
    assert ask(**unchanged).json() == {"data": {"campaign": {"name": "Renamed"}}}


def test_nobody_can_learn_which_queries_another_has_sent(guide, player):
    post(guide, query=NAME, extensions=hashed(NAME))
    assert "PersistedQueryNotFound" in post(player, extensions=hashed(NAME)).text


def test_the_oldest_persisted_queries_make_room_for_new_ones():
    store = PersistedQueries()
    queries = [str(n).ljust(100_000) for n in range(persisted_queries.MAX_BYTES // 100_000 + 1)]
    for query in queries:
        store.add("someone", hashed(query)["persistedQuery"], query)
    assert store.find("someone", hashed(queries[2])["persistedQuery"]) == queries[2]
    with pytest.raises(UnknownHash):
        store.find("someone", hashed(queries[0])["persistedQuery"])


def test_a_browser_gets_the_explorer(anyone):
    assert "graphiql" in get(anyone, "text/html,*/*;q=0.8").text.lower()


def test_only_get_and_post_are_served(anyone):
    reply = anyone.request("PUT", "/graphql", json={"query": NAME})
    assert (reply.status_code, reply.headers["allow"]) == (405, "GET, POST")


def test_a_last_event_id_that_was_never_sent_is_refused(guide):
    query = "subscription { changes { revision } }"
    reply = get(guide, URQL, {"Last-Event-ID": "yesterday"}, query=query)
    assert reply.headers["content-type"] == STREAM
    assert "`Last-Event-ID` must be" in reply.text
    assert reply.text.endswith("}\n\nevent: complete\ndata:\n\n")


def test_an_error_in_a_mutations_reply_says_that_the_change_was_stored(guide):
    selection = "... on Campaign { history(last: 0) { cursor } }"
    reply = guide.graphql(
        f'mutation {{ updateCampaign(input: {{name: "New"}}) {{ {selection} }} }}'
    )
    assert [error["extensions"] for error in reply["errors"]] == [{"code": "REPLY_INCOMPLETE"}]
    assert guide.campaign("name") == {"name": "New"}


def test_a_null_where_none_may_be_is_called_null(anyone):
    query = "query ($s: Boolean = false) { __typename @skip(if: $s) }"
    assert "must not be null" in anyone.graphql(query, s=None)["errors"][0]["message"]

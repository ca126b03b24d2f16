"""The limit on wrong codes."""

import pytest
from starlette.testclient import TestClient

from awen_api.app import create_app
from harness.clients import Client
from tests.support.joining import redeem

WRONG = "AAAAA-AAAAA"


@pytest.fixture
def at(service):
    return lambda address: Client(TestClient(create_app(service), client=(address, 1)))


@pytest.fixture
def code(guide):
    return guide.command("createInvitation", name="Late joiner", role="player")["code"]


def test_after_ten_wrong_codes_an_address_gets_one_a_minute(anyone, code, let_pass):
    tried = [redeem(anyone, wrong).status_code for wrong in [WRONG, "short"] * 10]
    assert tried == [404, 422] * 10
    refused = redeem(anyone, code)
    (wait,) = refused.headers.get_list("retry-after")
    assert (refused.status_code, refused.json()["code"]) == (429, "rate_limited")
    assert 1 < int(wait) <= 60
    let_pass(int(wait))
    assert [redeem(anyone, WRONG).status_code for _ in range(2)] == [404, 429]
    let_pass(60)
    assert redeem(anyone, code).status_code == 200


def test_each_guess_in_one_graphql_request_counts_even_with_a_token(player):
    guess = f'redeemInvitation(input: {{code: "{WRONG}"}}) {{ ... on Problem {{ code }} }}'
    query = f"mutation {{ {' '.join(f'n{n}: {guess}' for n in range(12))} }}"
    reply = player.post("/graphql", json={"query": query})
    codes = [each["code"] for each in reply.json()["data"].values()]
    assert codes == ["NOT_FOUND"] * 10 + ["RATE_LIMITED"] * 2
    assert int(reply.headers["retry-after"]) > 1
    assert redeem(player, WRONG).status_code == 429


def test_a_whole_table_joins_from_one_address(guide):
    for number in range(12):
        made = guide.command("createInvitation", name=f"Player {number}", role="player")
        assert redeem(guide, made["code"]).status_code == 200


def test_guessing_the_key_of_a_used_code_counts(anyone, code):
    redeem(anyone, code, "mine")
    assert [redeem(anyone, code, str(n)).status_code for n in range(11)] == [404] * 10 + [429]


@pytest.mark.parametrize(
    ("guesser", "same", "other"),
    [
        ("192.0.2.1", "::ffff:192.0.2.1", "192.0.2.2"),
        ("2001:db8:0:1::1", "2001:db8:0:ff::2", "2001:db8:0:100::1"),
    ],
)
def test_a_guesser_locks_out_only_their_own_address(at, code, stored_text, guesser, same, other):
    for _ in range(10):
        redeem(at(guesser), WRONG)
    assert redeem(at(same), code).status_code == 429
    assert redeem(at(other), code).status_code == 200
    assert guesser[:8] not in stored_text()

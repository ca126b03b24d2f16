"""One attempt, against receivers on loopback. Names are resolved by the tests, never by DNS."""

import asyncio
import socket
import ssl
from datetime import UTC, datetime, timedelta
from threading import Event

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from awen_api.base.webhook_settings import parse_networks
from awen_api.features.webhooks import posting
from awen_api.features.webhooks.addresses import parse_address
from awen_api.features.webhooks.lookups import Lookups
from awen_api.features.webhooks.outcomes import Unreachable
from harness.receiver import DRIP, HANG_UP, LOOPBACK, SILENCE, Receiver, Reply


async def at_loopback(_):
    return ["127.0.0.1"]


def post(url, times=1, resolve=at_loopback, allow=LOOPBACK):
    async def send():
        target = posting.Endpoint(parse_address(url), parse_networks(allow), resolve)
        try:
            return [await target.post({}, b"{}") for _ in range(times)][-1]
        finally:
            await target.close()

    return asyncio.run(send())


@pytest.fixture
def secure(tmp_path, monkeypatch):
    """A receiver with a trusted certificate for `receiver.test`."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=receiver.test")
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1)
        )
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("receiver.test")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, file = serialization.Encoding.PEM, tmp_path / "certificate.pem"
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    file.write_bytes(certificate.public_bytes(pem) + private)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(file)
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    posting._tls.cache_clear()
    with Receiver(tls=tls) as receiver:
        yield receiver
    posting._tls.cache_clear()


def test_it_connects_to_the_ip_that_was_judged_and_checks_the_certificate_by_name(secure):
    assert post(f"https://receiver.test:{secure.port}/a?b=c", times=3).status == 200
    assert (len(secure.attempts), len(secure.connections)) == (3, 1)
    sent = secure.attempts[0]
    assert (sent.path, sent.headers["host"]) == ("/a?b=c", f"receiver.test:{secure.port}")
    for wrong in ("other.test", "127.0.0.1"):
        with pytest.raises(Unreachable, match="certificate is not trusted"):
            post(f"https://{wrong}:{secure.port}/")
    assert len(secure.attempts) == 3


def test_a_name_that_now_leads_somewhere_private_is_not_connected_to(secure):
    with pytest.raises(Unreachable, match="not on the public internet"):
        post(f"https://receiver.test:{secure.port}/", allow="")
    assert secure.connections == []


def test_each_new_connection_is_judged_afresh(receiver):
    asked = []

    async def resolve(host):
        asked.append(host)
        return ["127.0.0.1"]

    receiver.default = Reply(headers={"Connection": "close"})
    post(f"http://receiver.test:{receiver.port}/", 3, resolve)
    assert asked == ["receiver.test"] * len(receiver.connections) == ["receiver.test"] * 3


def test_neither_a_redirect_nor_the_environments_proxy_is_followed(receiver, monkeypatch):
    with Receiver() as elsewhere:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{elsewhere.port}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        receiver.script(Reply(307, {"Location": elsewhere.url}))
        assert post(receiver.url).status == 307
        assert elsewhere.connections == []


@pytest.mark.parametrize("reply", [SILENCE, DRIP])
def test_an_attempt_has_one_deadline_for_everything(receiver, monkeypatch, reply):
    monkeypatch.setattr(posting, "ATTEMPT_SECONDS", 0.3)
    receiver.script(reply)
    with pytest.raises(Unreachable, match="no answer within"):
        post(receiver.url)


@pytest.mark.parametrize(
    "reply",
    [HANG_UP, Reply(None, raw=b"hello\r\n\r\n"), Reply(None, forever=b"HTTP/1.1 100 Go\r\n\r\n")],
)
def test_a_reply_that_never_gives_a_status_is_a_failure(receiver, reply):
    receiver.script(reply)
    with pytest.raises(Unreachable, match="hung up, or its answer was not valid HTTP"):
        post(receiver.url)


@pytest.mark.parametrize("pause", [0, 0.1])
def test_a_success_with_an_endless_body_is_a_success(receiver, pause):
    endless = Reply(None, raw=b"HTTP/1.1 200 OK\r\n\r\n", forever=b"z" * 1000, pause=pause)
    receiver.script(endless, endless)
    reply = post(receiver.url, times=2)
    assert reply.status == 200
    assert 0 < len(reply.body) <= posting.MAX_REPLY_BYTES


def test_each_way_of_not_connecting_has_its_own_advice():
    async def unknown(_):
        raise socket.gaierror

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://receiver.test:{deaf.getsockname()[1]}/"
        with pytest.raises(Unreachable, match="No connection could be made"):
            post(url)
        with pytest.raises(Unreachable, match="could not be looked up"):
            post(url, resolve=unknown)


def test_slow_lookups_delay_no_other_and_do_not_pile_up():
    release, asked = Event(), []

    def look_up(host):
        asked.append(host)
        assert host == "quick" or release.wait(60)
        return [host]

    async def try_all():
        lookups = Lookups(look_up)
        slow = [(f"campaign {n // 50}", f"slow {n}") for n in range(200)]
        for _ in range(2):
            attempts = [asyncio.create_task(lookups.resolve(*each)) for each in slow]
            assert await lookups.resolve("another", "quick") == ["quick"]
            for attempt in attempts[1:]:
                attempt.cancel()
        with pytest.raises(socket.gaierror):
            await lookups.resolve("campaign 0", "one too many")
        release.set()
        assert await attempts[0] == ["slow 0"]

    asyncio.run(try_all())
    assert asked.count("slow 0") == 1

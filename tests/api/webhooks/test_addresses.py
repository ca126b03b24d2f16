"""The address rule, as a function. Nothing here looks up a name or opens a socket."""

import asyncio

import pytest

from awen_api.base.webhook_settings import parse_networks
from awen_api.cli.opening import read_settings
from awen_api.features.webhooks.addresses import parse_address, permitted_ips
from awen_api.features.webhooks.choices import checked_host
from awen_core.refusals import InvalidInput

PUBLIC, PUBLIC_6 = "93.184.216.34", "2606:2800:220:1::1"
NOT_PUBLIC = (
    *("0.0.0.0", "0.1.2.3", "127.0.0.1", "127.255.0.9", "10.0.0.1", "172.16.0.1", "192.168.1.1"),
    *("169.254.1.1", "100.64.0.1", "100.127.255.254", "192.0.0.100", "192.0.2.1", "198.18.0.1"),
    *("192.88.99.1", "224.0.0.1", "239.255.255.250", "240.0.0.1", "255.255.255.255"),
    *("::", "::1", "fe80::1", "fc00::1", "fd12::1", "fec0::1", "ff02::1", "ff0e::1", "100::1"),
    *("::ffff:127.0.0.1", "::ffff:10.0.0.1", "::ffff:0:10.0.0.1", "::10.0.0.1"),
    *("64:ff9b::10.0.0.1", "64:ff9b::224.0.0.1", "64:ff9b:1::1", "2002:7f00:1::", "2001::1"),
    *("2001:db8::1", "3fff::1"),
)


def reached(url, *answers, allow=""):
    async def resolve(_):
        assert answers, "It needed no lookup."
        return answers

    ips = asyncio.run(permitted_ips(parse_address(url), parse_networks(allow), resolve))
    return [str(ip) for ip in ips]


@pytest.mark.parametrize("ip", NOT_PUBLIC)
def test_what_is_not_public_is_refused_whether_it_is_written_or_looked_up(ip):
    with pytest.raises(InvalidInput, match="not on the public internet"):
        checked_host(f"https://[{ip}]/" if ":" in ip else f"https://{ip}/", ())
    with pytest.raises(InvalidInput, match="AWEN_WEBHOOK_ALLOW"):
        reached("https://receiver.test/", ip)


@pytest.mark.parametrize(
    "host",
    [
        *("2130706433", "0x7f000001", "0177.0.0.1", "127.1", "0x7f.1", "0", "127.0.0.1."),
        *("①②⑦.0.0.1", "127。0。0。1", "%31%32%37.0.0.1", "LOCALHOST", "localhost."),
        *("a.localhost", "postgres", "printer.local", "service.internal."),
    ],
)
def test_other_spellings_of_a_private_host_are_refused_without_a_lookup(host):
    with pytest.raises(InvalidInput, match="not on the public internet"):
        checked_host(f"https://{host}/hook", ())


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("http://receiver.test/hunter2", "must start with https"),
        (f"http://{PUBLIC}/hunter2", "must start with https"),
        ("https://me:hunter2@receiver.test/", "no user name or password"),
        ("https://hunter2@receiver.test/", "no user name or password"),
        ("https://a..test/hunter2", "neither a valid name"),
        (f"https://{'a' * 64}.test/hunter2", "neither a valid name"),
        *((url, "whole URL") for url in ("", "receiver.test/hunter2", "file:///hunter2")),
        *((url, "whole URL") for url in ("https://", "https://a.test:0", "https://a.test:70000")),
    ],
)
def test_a_bad_address_is_refused_with_its_cause_and_is_not_repeated(url, cause):
    with pytest.raises(InvalidInput, match=cause) as refused:
        checked_host(url, ())
    assert "hunter2" not in refused.value.message


def test_an_address_is_read_as_people_paste_it():
    address = parse_address("  HTTPS://Bücher.Test:8443/A b?x=é#part\n")
    assert tuple(address) == ("https", "xn--bcher-kva.test", 8443, "/A%20b", "x=%C3%A9")


def test_only_the_public_answers_are_connected_to():
    answers = "10.0.0.1", PUBLIC_6, f"::ffff:{PUBLIC}", PUBLIC, "::1"
    assert reached("https://receiver.test/", *answers) == [PUBLIC, PUBLIC_6]
    assert reached("https://receiver.test/", f"64:ff9b::{PUBLIC}") == ["64:ff9b::5db8:d822"]
    assert reached(f"https://{PUBLIC}:8443/") == [PUBLIC]


def test_an_allowed_network_is_reached_over_http_too_and_opens_nothing_else():
    allow = "127.0.0.1, 10.1.0.0/16 fd00::/8"
    assert reached("http://localhost:9/", allow=allow) == ["127.0.0.1"]
    assert reached("http://bot/", PUBLIC, "10.1.2.3", "10.2.0.1", allow=allow) == ["10.1.2.3"]
    assert reached("https://bot/", PUBLIC, "fd00::1", allow=allow) == [PUBLIC, "fd00::1"]
    with pytest.raises(InvalidInput, match="must start with https"):
        reached("http://receiver.test/", PUBLIC, allow=allow)
    with pytest.raises(InvalidInput, match="not on the public internet"):
        reached("http://127.0.0.2/", allow=allow)


@pytest.mark.parametrize(
    ("setting", "advice"),
    [("localhost", "is not a network"), ("10.0.0.5/8", "10.0.0.0/8 for its whole network")],
)
def test_a_bad_list_of_networks_is_refused_at_start(monkeypatch, setting, advice):
    monkeypatch.setenv("AWEN_WEBHOOK_ALLOW", f"127.0.0.1/32,{setting}")
    with pytest.raises(InvalidInput, match=f'AWEN_WEBHOOK_ALLOW: "{setting}" .*{advice}'):
        read_settings(None)

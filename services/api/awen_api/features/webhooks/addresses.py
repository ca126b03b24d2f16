"""Where a webhook may be sent: public HTTPS, and the networks that the operator allows.

No message here repeats an address, since its path is often a secret.
"""

import re
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple

from pydantic_core import Url, ValidationError

from awen_api.base.webhook_settings import Networks
from awen_core.refusals import InvalidInput

Ip = IPv4Address | IPv6Address
Resolver = Callable[[str], Awaitable[Iterable[str]]]

_HOST_NAME = re.compile(r"(?=.{1,254}$)([\w-]{1,63}\.)*[\w-]{1,63}\.?", re.ASCII)
_LOCAL_NAME = re.compile(r"[^.]+|.+\.(local|localdomain|internal|home\.arpa)")
_LOOPBACK = ip_address("127.0.0.1"), ip_address("::1")
_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_IPV6 = ip_network("2000::/3")
# What `is_global` lets through in some releases of Python.
_NOT_PUBLIC = (
    ip_network("168.63.129.16/32"),  # Azure's services for its own machines.
    ip_network("192.0.0.0/24"),  # Protocol assignments.
    ip_network("192.88.99.0/24"),  # 6to4 relays.
    ip_network("2001::/23"),  # Protocol assignments, such as Teredo.
    ip_network("2002::/16"),  # 6to4.
    ip_network("3fff::/20"),  # Documentation.
)
_ASK = "The server's operator can allow other networks with AWEN_WEBHOOK_ALLOW."
_PRIVATE = f"The address is not on the public internet. {_ASK}"
_UNENCRYPTED = f"The address must start with https://. {_ASK}"


class Address(NamedTuple):
    scheme: str
    host: str
    """A name in ASCII, or an IP address. One of IPv6 is in square brackets."""
    port: int
    path: str
    query: str

    def __repr__(self) -> str:
        return f"<an address at {self.host}>"


def parse_address(url: str) -> Address:
    """Read a URL as a browser does, so that `0x7f.1` and `2130706433` are both 127.0.0.1."""
    try:
        parsed = Url(url.strip())
    except ValidationError:
        parsed = None
    if not (parsed and parsed.scheme in ("http", "https") and parsed.host and parsed.port):
        raise InvalidInput("The address must be a whole URL, such as https://example.com/hook.")
    if parsed.username or parsed.password:
        raise InvalidInput(
            "The address must have no user name or password. Check the signature instead, "
            "or put a secret in the path."
        )
    if not (_as_ip(parsed.host) or _HOST_NAME.fullmatch(parsed.host)):
        raise InvalidInput("The address's host is neither a valid name nor an IP address.")
    return Address(parsed.scheme, parsed.host, parsed.port, parsed.path or "/", parsed.query or "")


def check_without_lookup(address: Address, allowed: Networks) -> None:
    """Refuse an address that the rule would refuse, whatever DNS might say."""
    name = address.host.removesuffix(".")
    if known := _known_ips(address):
        _permitted(known, address.scheme, allowed)
    elif not allowed and _LOCAL_NAME.fullmatch(name):
        raise InvalidInput(_PRIVATE)
    elif not allowed and address.scheme != "https":
        raise InvalidInput(_UNENCRYPTED)


async def permitted_ips(address: Address, allowed: Networks, resolve: Resolver) -> list[Ip]:
    """Those of the host's IP addresses that may be connected to now. Refuses if there is none."""
    check_without_lookup(address, allowed)
    ips = _known_ips(address) or map(ip_address, await resolve(address.host))
    return _permitted(ips, address.scheme, allowed)


def is_public(ip: Ip) -> bool:
    if ip in _NAT64:  # A network with only IPv6 reaches the rest of the internet this way.
        return is_public(IPv4Address(ip.packed[-4:]))
    if ip.version == 6 and ip not in _GLOBAL_IPV6:
        return False
    return ip.is_global and not ip.is_multicast and not _is_in(ip, _NOT_PUBLIC)


def _permitted(ips: Iterable[Ip], scheme: str, allowed: Networks) -> list[Ip]:
    found = dict.fromkeys(getattr(ip, "ipv4_mapped", None) or ip for ip in ips)
    passed = [ip for ip in found if _is_in(ip, allowed) or (scheme == "https" and is_public(ip))]
    if not passed:
        raise InvalidInput(_UNENCRYPTED if any(map(is_public, found)) else _PRIVATE)
    # IPv4 first: where IPv6 is broken it hangs, and where IPv4 is absent it fails at once.
    return sorted(passed, key=lambda ip: ip.version)


def _known_ips(address: Address) -> tuple[Ip, ...]:
    """What a host means without DNS. By RFC 6761, that includes every name under `localhost`."""
    if ip := _as_ip(address.host):
        return (ip,)
    return _LOOPBACK if f".{address.host}".removesuffix(".").endswith(".localhost") else ()


def _as_ip(host: str) -> Ip | None:
    with suppress(ValueError):
        return ip_address(host.strip("[]"))
    return None


def _is_in(ip: Ip, networks: Networks) -> bool:
    return any(ip in network for network in networks)

"""The operator's settings for webhooks."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network, ip_interface

Networks = tuple[IPv4Network | IPv6Network, ...]


@dataclass(frozen=True)
class WebhookSettings:
    allowed: Networks = ()
    """What webhooks may reach besides the public internet."""
    key: str | None = field(default=None, repr=False)
    """What their addresses and secrets are encrypted with, in place of the admin key."""


def parse_networks(text: str) -> Networks:
    """Networks or single addresses, parted by commas or spaces."""
    return tuple(map(_parse_network, text.replace(",", " ").split()))


def _parse_network(text: str) -> IPv4Network | IPv6Network:
    try:
        written = ip_interface(text)
    except ValueError:
        raise ValueError(
            f'"{text}" is not a network. List them like this: 127.0.0.1/32, 10.0.0.0/8'
        ) from None
    if written.ip != written.network.network_address:
        raise ValueError(
            f'"{text}" is ambiguous. Write {written.ip} for one address, '
            f"or {written.network} for its whole network"
        )
    return written.network

"""Checking what the Guide chooses for a webhook: its address, format, types and view."""

from collections.abc import Iterable

from awen_api.base.webhook_settings import Networks
from awen_api.features.events.filters import EventFilter
from awen_api.features.webhooks import discord
from awen_api.features.webhooks.addresses import check_without_lookup, parse_address
from awen_api.storage.webhook_records import WebhookFormat
from awen_core.campaign.players import Player
from awen_core.campaign.table import Table
from awen_core.campaign.viewers import Role
from awen_core.refusals import InvalidInput
from awen_core.values import Id


def checked_host(url: str, allowed: Networks) -> str:
    address = parse_address(url)
    if discord.is_discord(address.host):
        discord.check_address(address)
    check_without_lookup(address, allowed)
    return address.host


def format_for(host: str, chosen: WebhookFormat | None) -> WebhookFormat:
    if not discord.is_discord(host):
        return chosen or WebhookFormat.STANDARD
    if chosen is WebhookFormat.STANDARD:
        raise InvalidInput("Discord accepts only its own format. Leave the format out.")
    return WebhookFormat.DISCORD


def checked_types(types: Iterable[str]) -> tuple[str, ...]:
    listed = tuple(dict.fromkeys(each.strip().lower() for each in types))
    EventFilter.of(listed)
    return listed


def view_for(table: Table, view: Role | None, player: Id | None) -> Role:
    """A seat alone is enough to choose its view."""
    if player and view not in (None, Role.PLAYER):
        raise InvalidInput("Only a player's view has a seat.")
    if player:
        table.get(Player, player)
        return Role.PLAYER
    if view is Role.PLAYER:
        raise InvalidInput("A player's view needs the id of their seat, in `player`.")
    return view or Role.SPECTATOR

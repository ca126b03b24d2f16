"""The Guide's requests about webhooks."""

import secrets
import time
from abc import abstractmethod
from datetime import UTC, datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from awen_api.context import RequestContext, new_id
from awen_api.features.events.ids import latest_cursor
from awen_api.features.webhooks import discord
from awen_api.features.webhooks.choices import checked_host, checked_types, format_for, view_for
from awen_api.features.webhooks.editing import (
    NewWebhook,
    locked_webhook,
    managing,
    save_edited,
    with_new_secret,
)
from awen_api.features.webhooks.encryption import Credentials, key_of
from awen_api.features.webhooks.listing import OTHER_KEY, Webhook, show
from awen_api.features.webhooks.progress import unstuck
from awen_api.features.webhooks.signing import derive_secret
from awen_api.service import Service
from awen_api.storage import webhooks
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.webhook_records import StoredWebhook, WebhookFormat, WebhookTest
from awen_core.campaign.entities import Removed
from awen_core.campaign.players import Player
from awen_core.campaign.viewers import GUIDE, Role
from awen_core.refusals import Conflict, TooLarge
from awen_core.values import Id, Name, Value

MAX_WEBHOOKS = 20
OLD_SECRET_SECONDS = 24 * 3600

Url = Annotated[str, StringConstraints(max_length=2000)]
Types = Annotated[tuple[Name, ...], Field(max_length=200)]


class CreateWebhook(Value):
    """Send the campaign's events to an address, from now on. For the Guide."""

    url: Url
    """Where to send them: a public HTTPS address, such as a Discord channel's webhook."""
    types: Types = ()
    """The types of event to send, such as `exchange.rolled` or `character.*`. Empty means all."""
    name: Name | None = None
    """What to call it. Without one, it takes its host's name."""
    format: WebhookFormat | None = None
    """What to send. By default Discord's format for an address at Discord, else the standard."""
    view: Role | None = None
    """Whose view of each event to send. The default is a spectator's."""
    player: Id | None = None
    """For a player's view: their seat."""

    def run(self, context: RequestContext, key: str | None = None) -> NewWebhook:
        def create(campaign: StoredCampaign, secret: str) -> StoredWebhook:
            if len(webhooks.webhooks_of(campaign.connection, campaign.id)) >= MAX_WEBHOOKS:
                raise TooLarge(f"A campaign has at most {MAX_WEBHOOKS} webhooks. Delete one first.")
            id, host = new_id(), checked_host(self.url, context.service.webhooks.allowed)
            encryption = key_of(context.service)
            webhook = StoredWebhook(
                id=id,
                campaign=campaign.id,
                name=self.name or host,
                host=host,
                format=format_for(host, self.format),
                types=checked_types(self.types),
                view=view_for(context.table_at(campaign, GUIDE), self.view, self.player),
                player=self.player or None,
                created_at=datetime.now(UTC),
                cursor=latest_cursor(campaign.revision),
                caught_up=campaign.revision,
                credentials=encryption.encrypt(id, Credentials(url=self.url, secret=secret)),
                key_id=encryption.id,
            )
            webhooks.add(campaign.connection, webhook)
            return webhook

        return with_new_secret(context, self, key, create)


class _AboutWebhook(Value):
    id: Id
    """The webhook."""


class _EditWebhook(_AboutWebhook):
    @abstractmethod
    def edit(
        self, context: RequestContext, campaign: StoredCampaign, webhook: StoredWebhook
    ) -> StoredWebhook: ...

    def run(self, context: RequestContext, key: str | None = None) -> Webhook:
        def work(campaign: StoredCampaign) -> Webhook:
            edited = self.edit(context, campaign, locked_webhook(campaign, self.id))
            return show(context.service, save_edited(campaign, edited))

        return managing(context, self, key, Webhook, work)


class UpdateWebhook(_EditWebhook):
    """Change a webhook. This applies to the events that it has yet to send too. For the Guide."""

    url: Url | None = None
    """A new address."""
    types: Types | None = None
    """The types of event to send. Empty means all."""
    name: Name | None = None
    """What to call it."""
    format: WebhookFormat | None = None
    """What to send. It follows the address when that moves to or from Discord."""
    view: Role | None = None
    """Whose view of each event to send."""
    player: Id | None = None
    """For a player's view: their seat."""

    def edit(
        self, context: RequestContext, campaign: StoredCampaign, webhook: StoredWebhook
    ) -> StoredWebhook:
        edited = webhook if self.url is None else _moved(context.service, webhook, self.url)
        was_or_is_discord = any(map(discord.is_discord, (webhook.host, edited.host)))
        format = self.format or (None if was_or_is_discord else webhook.format)
        edited = edited.but(format=format_for(edited.host, format))
        if self.types is not None:
            edited = edited.but(types=checked_types(self.types))
        if self.view or self.player:
            seat = self.player or (webhook.player if self.view is Role.PLAYER else None)
            view = view_for(context.table_at(campaign, GUIDE), self.view, seat)
            edited = edited.but(view=view, player=seat)
        name = self.name or (edited.host if webhook.name == webhook.host else webhook.name)
        if edited != webhook:
            why = "It was paused before it was last changed. Resume it with resumeWebhook."
            edited = unstuck(edited).but(paused=webhook.paused and why)
        return edited.but(name=name)


class PauseWebhook(_EditWebhook):
    """Stop sending for now. Events wait until the webhook is resumed. For the Guide."""

    def edit(
        self, context: RequestContext, campaign: StoredCampaign, webhook: StoredWebhook
    ) -> StoredWebhook:
        why = "The Guide has paused it. Resume it with resumeWebhook."
        return webhook.but(paused=webhook.paused or why)


class ResumeWebhook(_EditWebhook):
    """Send the events that are waiting, or retry the one that failed, at once. For the Guide."""

    def edit(
        self, context: RequestContext, campaign: StoredCampaign, webhook: StoredWebhook
    ) -> StoredWebhook:
        _require_key(context.service, webhook)
        if webhook.player and not campaign.find(Player, webhook.player):
            raise Conflict("Its seat has been removed. Give it another view with updateWebhook.")
        return unstuck(webhook).but(paused=None, quiet_until=0)


class SkipWebhookEvents(_EditWebhook):
    """Give up on the event that a webhook is stuck on, or on all that wait. For the Guide."""

    all: bool = False
    """Skip everything that has happened so far."""
    event: Id | None = None
    """The id of the event that it is stuck on. Refused if it has got past that one meanwhile."""

    def edit(
        self, context: RequestContext, campaign: StoredCampaign, webhook: StoredWebhook
    ) -> StoredWebhook:
        stuck_on = webhook.failures[0].event if webhook.attempts else None
        if self.event and self.event != stuck_on:
            raise Conflict("The webhook is not stuck on that event. Read its failures again.")
        if self.all:
            now = campaign.revision
            return unstuck(webhook).but(cursor=latest_cursor(now), caught_up=now)
        if not stuck_on:
            raise Conflict(
                "The webhook is not stuck on an event. To skip any that wait, set `all`."
            )
        return unstuck(webhook).but(cursor=stuck_on)


class TestWebhook(_EditWebhook):
    """Send a test message, even while paused. The result appears in `lastTest`. For the Guide."""

    def edit(
        self, context: RequestContext, campaign: StoredCampaign, webhook: StoredWebhook
    ) -> StoredWebhook:
        _require_key(context.service, webhook)
        return webhook.but(last_test=WebhookTest(event=f"test_{new_id()}", at=datetime.now(UTC)))


class RotateWebhookSecret(_AboutWebhook):
    """Give a webhook a new secret. For a day, the old one signs too. For the Guide."""

    def run(self, context: RequestContext, key: str | None = None) -> NewWebhook:
        def rotate(campaign: StoredCampaign, secret: str) -> StoredWebhook:
            webhook, encryption = locked_webhook(campaign, self.id), key_of(context.service)
            _require_key(context.service, webhook)
            old = encryption.decrypt(webhook.id, webhook.credentials)
            until = time.time() + OLD_SECRET_SECONDS
            new = old.but(secret=secret, old_secret=old.secret, old_secret_until=until)
            return save_edited(campaign, webhook.but(credentials=encryption.encrypt(self.id, new)))

        return with_new_secret(context, self, key, rotate)


class DeleteWebhook(_AboutWebhook):
    """Delete a webhook. Events that it has not sent are never sent. For the Guide."""

    def run(self, context: RequestContext, key: str | None = None) -> Removed:
        def delete(campaign: StoredCampaign) -> Removed:
            webhooks.remove(campaign.connection, locked_webhook(campaign, self.id).id)
            return Removed(id=self.id)

        return managing(context, self, key, Removed, delete)


def _moved(service: Service, webhook: StoredWebhook, url: str) -> StoredWebhook:
    """If the old secret cannot be read, one that nobody knows stands in until it is rotated."""
    host, key = checked_host(url, service.webhooks.allowed), key_of(service)
    if webhook.key_id == key.id:
        credentials = key.decrypt(webhook.id, webhook.credentials).but(url=url)
    else:
        credentials = Credentials(url=url, secret=derive_secret(secrets.token_hex(32), ""))
    encrypted = key.encrypt(webhook.id, credentials)
    return webhook.but(host=host, credentials=encrypted, key_id=key.id, quiet_until=0)


def _require_key(service: Service, webhook: StoredWebhook) -> None:
    if webhook.key_id != key_of(service).id:
        raise Conflict(OTHER_KEY)


REQUESTS: tuple[type[Value], ...] = (
    CreateWebhook,
    UpdateWebhook,
    PauseWebhook,
    ResumeWebhook,
    SkipWebhookEvents,
    TestWebhook,
    RotateWebhookSecret,
    DeleteWebhook,
)

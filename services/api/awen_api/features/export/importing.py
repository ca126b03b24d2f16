"""Bringing an export in, whole or not at all."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO

from awen_api.context import RequestContext, reply_type
from awen_api.features.export.reading import ExportReader
from awen_api.features.tokens import guide_token, store_token
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.export import add_entities, add_log, finish_import
from awen_api.storage.idempotency import run_once
from awen_core.campaign.campaigns import Campaign
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import revision_of_birth
from awen_core.campaign.viewers import Role, Viewer
from awen_core.games import GAMES
from awen_core.refusals import Forbidden, InvalidInput, TooLarge
from awen_core.values import Id, Value


class Imported(Value):
    """A campaign that has been brought in."""

    campaign: Id
    """Its new id."""
    tokens: dict[Role, str]
    """The secret of a new token for its Guide. No token travels in an export."""


def import_campaign(context: RequestContext, file: IO[bytes]) -> Imported:
    context.caller.require_admin("import a campaign")
    reader = ExportReader(file, "campaign")
    id = next((entity.id for entity in reader.entities() if isinstance(entity, Campaign)), None)
    if id is None or not reader.is_new_id(id):
        raise InvalidInput("This export has no campaign, with its own id, among its entities.")
    with context.writing() as connection:
        campaign = StoredCampaign.create(connection, id)
        latest = _store_entities(campaign, reader.entities())
        logged = add_log(campaign, reader.history())
        finish_import(campaign, max(latest, logged), context.caller.name)
        secret = store_token(context, connection, guide_token(id))
    return Imported(campaign=id, tokens={Role.GUIDE: secret})


def import_character(context: RequestContext, file: IO[bytes], key: str | None = None) -> Value:
    """Add a character to the Guide's campaign. Its history goes on the end of the campaign's."""
    id, viewer = require_may_import_character(context)
    reader = ExportReader(file, "character")
    found = list(reader.entities())
    sheets = [(game, each) for game in GAMES for each in found if isinstance(each, game.character)]
    if not sheets:
        raise InvalidInput("This export holds 0 characters, not one.")
    game, character = sheets[-1]
    command = game.importer(found)

    def add(campaign: StoredCampaign) -> Value:
        history = (
            (entry | {"revision": revision, "undid": None}, made)
            for revision, (entry, made) in enumerate(reader.history(), campaign.revision + 1)
            if [change.entity.id for change in made] == [character.id]
        )
        revision = max(campaign.revision, add_log(campaign, history))
        sheet: Value = context.apply(command, campaign.advance_to(revision), viewer)
        return sheet

    with context.writing() as connection:
        work = partial(add, StoredCampaign.open(connection, id, lock=True))
        reply = reply_type(type(command))
        return run_once(connection, context.caller, key, reader.digest, reply, work)


def require_may_import_character(context: RequestContext) -> tuple[Id, Viewer]:
    context.caller.require_writer()
    if not context.caller.is_guide:
        raise Forbidden("Only the Guide can import a character.")
    return context.caller.require_seat()


def _store_entities(campaign: StoredCampaign, stored: Iterable[Entity]) -> int:
    """Refuse more than a campaign holds. Gives the latest revision that any of them mentions."""
    counts, latest = Counter[type[Entity]](), 0

    def counted() -> Iterator[Entity]:
        nonlocal latest
        for entity in stored:
            counts[type(entity)] += 1
            if entity.limit and counts[type(entity)] > entity.limit:
                raise TooLarge(
                    f"There is no room for each {entity.kind}: a campaign holds {entity.limit:,}."
                )
            latest = max(latest, entity.revision, revision_of_birth(entity))
            yield entity

    add_entities(campaign, counted())
    return latest

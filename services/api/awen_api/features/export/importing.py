"""Bringing an export in, whole or not at all."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import IO, Any, cast

from sqlalchemy import Table, insert, literal, select
from sqlalchemy.exc import IntegrityError

from awen_api.context import RequestContext, new_id, reply_type
from awen_api.features.export.reading import ExportReader, PastAction
from awen_api.features.tokens import mint
from awen_api.storage.campaigns import StoredCampaign, change_row, entity_row
from awen_api.storage.idempotency import idempotent
from awen_api.storage.tables import changes, entities, log
from awen_api.storage.tokens import Token
from awen_core.campaign.campaigns import Campaign
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Change, revision_of_birth
from awen_core.campaign.viewers import Role, Viewer
from awen_core.characters.character import CharacterView
from awen_core.creation.importing import ImportCharacter
from awen_core.edge.character import EdgeCharacter, EdgeCharacterView
from awen_core.edge.sheets import EdgeImportCharacter
from awen_core.refusals import Forbidden, InvalidInput, TooLarge
from awen_core.values import Id, Value

_ROWS_AT_ONCE = 200


class Imported(Value):
    """A campaign that has been brought in."""

    campaign: Id
    """Its new id."""
    tokens: dict[Role, str]
    """The secret of a new token for its Guide. No token travels in an export."""


def import_campaign(context: RequestContext, file: IO[bytes]) -> Imported:
    context.caller.require_admin("import a campaign")
    archive = ExportReader(file, "campaign")
    id = next((entity.id for entity in archive.entities() if isinstance(entity, Campaign)), None)
    if id is None or not archive.gave(id):
        raise InvalidInput("This export has no campaign, with its own id, among its entities.")
    try:
        with context.writing() as connection:
            campaign = StoredCampaign.create(connection, id)
            latest = _store_entities(campaign, archive.entities())
            logged = _store_history(campaign, archive.history())
            _close(campaign, max(latest, logged), context.caller.name)
            token = Token(id=new_id(), name="Guide", campaign=id, role=Role.GUIDE)
            secret = mint(context, connection, None, token, lambda: token).secret
    except IntegrityError as error:
        raise InvalidInput("This export repeats an id or a revision.") from error
    return Imported(campaign=id, tokens={Role.GUIDE: secret})


def import_character(
    context: RequestContext, file: IO[bytes], key: str | None = None
) -> CharacterView | EdgeCharacterView:
    """Add a character to the Guide's campaign. Its history goes on the end of the campaign's."""
    id, viewer = check_may_import_character(context)
    archive = ExportReader(file, "character")
    found = list(archive.entities())
    is_edge = any(isinstance(entity, EdgeCharacter) for entity in found)
    command = (EdgeImportCharacter if is_edge else ImportCharacter).from_entities(found)

    def arrive(campaign: StoredCampaign) -> CharacterView | EdgeCharacterView:
        past = (
            (action.but(revision=revision, undid=None), input, made)
            for revision, (action, input, made) in enumerate(
                archive.history(), campaign.revision + 1
            )
            if [change.entity.id for change in made] == [command.character.id]
        )
        revision = max(campaign.revision, _store_history(campaign, past))
        character: CharacterView | EdgeCharacterView = context.apply(
            command, campaign.advanced_to(revision), viewer
        )
        return character

    with context.writing() as connection:
        work = partial(arrive, StoredCampaign.open(connection, id, lock=True))
        reply = reply_type(type(command))
        sheet: CharacterView | EdgeCharacterView = idempotent(
            connection, context.caller, key, archive.digest, cast(Any, reply), work
        )
        return sheet


def check_may_import_character(context: RequestContext) -> tuple[Id, Viewer]:
    context.caller.require_writer()
    if not context.caller.is_guide:
        raise Forbidden("Only the Guide can import a character.")
    return context.caller.seat()


def _insert(campaign: StoredCampaign, table: Table, rows: Iterator[dict[str, Any]]) -> None:
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        campaign.connection.execute(insert(table), batch)


def _store_entities(campaign: StoredCampaign, stored: Iterable[Entity]) -> int:
    """Gives the latest revision that any of them knows of."""
    counts, latest = Counter[type[Entity]](), 0

    def rows() -> Iterator[dict[str, Any]]:
        nonlocal latest
        for entity in stored:
            counts[type(entity)] += 1
            if entity.limit and counts[type(entity)] > entity.limit:
                raise TooLarge(
                    f"There is no room for each {entity.kind}: a campaign holds {entity.limit:,}."
                )
            latest = max(latest, entity.revision, revision_of_birth(entity))
            yield entity_row(campaign.id, entity, entity.model_dump_json())

    _insert(campaign, entities, rows())
    return latest


def _store_history(
    campaign: StoredCampaign, history: Iterator[tuple[PastAction, str, list[Change]]]
) -> int:
    """Gives the last revision. Undo passes over all of it."""
    last, passed_over = 0, {"campaign": campaign.id, "next_to_undo": campaign.next_to_undo()}
    while batch := list(islice(history, _ROWS_AT_ONCE)):
        heads = (
            a.model_dump(exclude={"changes"}) | passed_over | {"input": i, "imported": True}
            for a, i, _ in batch
        )
        _insert(campaign, log, heads)
        made = (change_row(campaign.id, a.revision, c) for a, _, cs in batch for c in cs)
        _insert(campaign, changes, made)
        last = max(last, *(action.revision for action, _, _ in batch))
    return last


def _close(campaign: StoredCampaign, revision: int, author: str) -> None:
    """Log the arrival of whatever the history does not mention, so that a first sync finds it."""
    mentioned = select(changes.c.entity).where(
        changes.c.campaign == entities.c.campaign,
        changes.c.kind == entities.c.kind,
        changes.c.entity == entities.c.id,
    )
    arrivals = select(
        entities.c.campaign, literal(revision + 1), entities.c.kind, entities.c.id, entities.c.body
    ).where(entities.c.campaign == campaign.id, ~mentioned.exists())
    if campaign.connection.execute(arrivals.limit(1)).first():
        columns = ["campaign", "revision", "kind", "entity", "after"]
        campaign.connection.execute(insert(changes).from_select(columns, arrivals))
        revision += 1
        entry = {"campaign": campaign.id, "revision": revision, "at": time.time(), "input": "{}"}
        campaign.connection.execute(
            insert(log), entry | {"author": author, "role": Role.GUIDE, "command": "importCampaign"}
        )
    campaign.advanced_to(revision)

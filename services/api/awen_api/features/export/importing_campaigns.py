"""Bringing in a campaign, whole or not at all, in short transactions that nobody can see."""

import math
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import IO

from awen_api.base.budget import checkpoint
from awen_api.context import RequestContext
from awen_api.features.export.reading import ExportReader
from awen_api.features.tokens import guide_token, issue_token
from awen_api.storage import Connection, unfinished
from awen_api.storage.batches import batches
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.deltas import Versions
from awen_api.storage.engines import Unavailable
from awen_api.storage.export import StoredEntity, stream_entities
from awen_api.storage.idempotency import is_used
from awen_api.storage.importing import (
    ImportedChange,
    ImportedEntry,
    NewRow,
    entity_rows,
    insert_rows,
    log_rows,
)
from awen_api.storage.log import LogEntry
from awen_api.storage.scratch import DiskSet
from awen_api.storage.tokens import Token
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import revision_of_birth
from awen_core.campaign.viewers import Role
from awen_core.refusals import TooLarge
from awen_core.values import Id, Value


class Imported(Value):
    """A campaign that has been brought in."""

    campaign: Id
    """Its new id."""
    tokens: dict[Role, str]
    """The secret of a new token for its Guide. No token travels in an export."""


def import_campaign(context: RequestContext, file: IO[bytes], key: str | None = None) -> Imported:
    """Of two imports that run at once with one key, the later to finish gives up its copy."""
    context.caller.require_admin("import a campaign")
    with DiskSet() as declared, DiskSet() as logged:
        reader = ExportReader(file, "campaign", declared)
        copy = _Copy(context, reader, logged)
        try:
            if key is None or not is_used(context.service.database, context.caller, key):
                copy.write()
            with context.writing() as connection:
                token = issue_token(
                    context, connection, key, reader.digest, partial(copy.finish, connection)
                )
        finally:
            copy.delete_if_unfinished()
    return Imported.model_validate(
        {"campaign": token.campaign, "tokens": {Role.GUIDE: token.secret}}
    )


class _Copy:
    """The new campaign, while it is being written."""

    def __init__(self, context: RequestContext, reader: ExportReader, logged: DiskSet) -> None:
        self._database, self._author = context.service.database, context.caller.name
        self._reader, self._logged = reader, logged
        self._id = reader.campaign_id()
        self._counts = Counter[tuple[str, Id | None]]()
        self._revision = 0  # The latest that anything mentions so far.

    def write(self) -> None:
        with self._database.writing() as connection:
            StoredCampaign.create(connection, self._id)
            unfinished.start_import(connection, self._id)
        self._insert(chain.from_iterable(map(self._admit, self._reader.entities())))
        self._insert(log_rows(self._id, self._history()))
        with self._database.reading() as connection, stream_entities(connection, self._id) as rows:
            self._insert(log_rows(self._id, self._arrivals(rows)))

    def finish(self, connection: Connection) -> Token:
        unfinished.continue_import(connection, self._id, finish=True)
        StoredCampaign.open(connection, self._id).advance_to(self._revision)
        return guide_token(self._id)

    def delete_if_unfinished(self) -> None:
        with suppress(Unavailable):  # Then the sweep does it.
            while unfinished.delete_some(self._database, self._id, idle_since=math.inf):
                pass

    def _insert(self, rows: Iterator[NewRow]) -> None:
        for batch in batches(rows, lambda row: row.size):
            checkpoint()
            with self._database.writing() as connection:
                unfinished.continue_import(connection, self._id)
                insert_rows(connection, batch)
            batch.clear()  # Or it would be held while the next is made.

    def _admit(self, entity: Entity) -> list[NewRow]:
        room = entity.kind, entity.charged_to()
        self._counts[room] += 1
        if entity.limit and self._counts[room] > entity.limit:
            raise TooLarge(
                f"There is no room for each {entity.kind}: a campaign holds {entity.limit:,}."
            )
        self._revision = max(self._revision, entity.revision, revision_of_birth(entity))
        return entity_rows(self._id, entity)

    def _history(self) -> Iterator[ImportedEntry]:
        for entry, input, changes in self._reader.history():
            self._revision = max(self._revision, entry.revision)
            yield ImportedEntry(entry, input, map(self._note_logged, changes))

    def _note_logged(self, change: ImportedChange) -> ImportedChange:
        self._logged.update([f"{change.kind}/{change.id}".encode()])
        return change

    def _arrivals(self, stored: Iterable[StoredEntity]) -> Iterator[ImportedEntry]:
        """Entries for the entities that the log does not mention, so that a sync finds them."""
        unlogged = (
            ImportedChange(kind, id, Versions(b"", body))
            for kind, id, body in stored
            if f"{kind}/{id}".encode() not in self._logged
        )
        for batch in batches(unlogged, lambda change: len(change.versions.after)):
            self._revision += 1
            by = self._author, Role.GUIDE, "importCampaign"
            entry = LogEntry(self._revision, time.time(), *by, undid=None, imported=None)
            yield ImportedEntry(entry, b"{}", iter(batch))

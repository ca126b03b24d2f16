"""Turning what an export holds into rows, outside any transaction, and inserting them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, insert
from sqlalchemy.exc import IntegrityError

from awen_api.storage.campaigns import StoredCampaign, change_row, entity_row
from awen_api.storage.deltas import Encoder, Versions, compress
from awen_api.storage.log import LogEntry, Position
from awen_api.storage.mentions import mention_rows
from awen_api.storage.tables import changes, entities, log, mentions
from awen_api.storage.terms import term_rows
from awen_core.campaign.entities import Entity
from awen_core.refusals import InvalidInput
from awen_core.values import Id


class ImportedChange(NamedTuple):
    kind: str
    id: str
    versions: Versions


class ImportedEntry(NamedTuple):
    entry: LogEntry
    input: bytes
    changes: Iterator[ImportedChange]


class NewRow(NamedTuple):
    table: Table
    values: dict[str, Any]
    size: int


def entity_rows(campaign: Id, entity: Entity) -> list[NewRow]:
    body = entity.model_dump_json()
    indexed = *mention_rows(campaign, entity, body), *term_rows(campaign, entity)
    mentioned = (NewRow(mentions, row, 0) for row in indexed)
    return [*mentioned, NewRow(entities, entity_row(campaign, entity, body), len(body))]


def log_rows(campaign: Id, entries: Iterable[ImportedEntry]) -> Iterator[NewRow]:
    """An entry's row, and then one for each of its changes."""
    encoder = Encoder()
    for entry, input, made in entries:
        packed = compress(input)
        yield NewRow(log, entry._asdict() | {"campaign": campaign, "input": packed}, len(packed))
        for kind, id, versions in made:
            encoded = encoder.encode((kind, id), entry.revision, versions)
            values = change_row(campaign, Position(entry.revision, kind, id), encoded)
            yield NewRow(changes, values, len(encoded.frame))


def insert_rows(connection: Connection, rows: Iterable[NewRow]) -> None:
    by_table = defaultdict[Table, list[dict[str, Any]]](list)
    for row in rows:
        by_table[row.table].append(row.values)
    try:
        for table, values in by_table.items():
            connection.execute(insert(table), values)
    except IntegrityError as error:
        raise InvalidInput("This export repeats an id or a revision.") from error


def append_log(campaign: StoredCampaign, rows: list[NewRow]) -> StoredCampaign:
    """Put rows whose revisions count from 1 on the end of the log. Undo passes over them."""
    next_to_undo = campaign.next_to_undo()
    for table, values, _ in rows:
        values["revision"] += campaign.revision
        if table is log:
            values["next_to_undo"] = next_to_undo
    insert_rows(campaign.connection, rows)
    return campaign.advance_to(rows[-1].values["revision"]) if rows else campaign

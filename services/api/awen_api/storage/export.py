"""Reading and writing a whole campaign's rows, a batch at a time, for export and import."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from sqlalchemy import Select, Table, insert, select
from sqlalchemy.exc import IntegrityError

from awen_api.storage.campaigns import StoredCampaign, change_row, entity_row, log_row, versions_of
from awen_api.storage.deltas import Encoder, Versions, compress, encode
from awen_api.storage.log import LogEntry, LoggedChange, Position
from awen_api.storage.mentions import mention_rows
from awen_api.storage.tables import changes, entities, log, mentions
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Change
from awen_core.campaign.viewers import Role
from awen_core.refusals import InvalidInput

_BATCH_ROWS = 200

ImportedEntry = tuple[dict[str, Any], Sequence[Change]]
"""The columns of an entry in the log, and what it changed."""


def stream_entities(campaign: StoredCampaign) -> Iterator[Any]:
    """The kind and JSON of every entity."""
    ours = select(entities.c.kind, entities.c.body).where(entities.c.campaign == campaign.id)
    return _stream(campaign, ours.order_by(entities.c.kind, entities.c.ordinal))


def stream_log(
    campaign: StoredCampaign, only: Entity | None = None
) -> Iterator[tuple[LogEntry, bytes, list[LoggedChange]]]:
    """Each entry, with its input and its changes. `only` keeps those of one entity."""
    logged = campaign.log.changes(
        Position(0), campaign.revision, (only.kind, only.id) if only else None
    )
    change, after = next(logged, None), 0
    while batch := list(campaign.log.batch_of_inputs(after, campaign.revision)):
        for entry, input in batch:
            made, after = [], entry.revision
            while change and change.position.revision == entry.revision:
                made.append(change)
                change = next(logged, None)
            if made or not only:
                yield entry, input, made


def add_entities(campaign: StoredCampaign, added: Iterable[Entity]) -> None:
    for entity in added:
        body = entity.model_dump_json()
        _insert(campaign, entities, iter([entity_row(campaign.id, entity, body)]))
        _insert(campaign, mentions, iter(mention_rows(campaign.id, entity, body)))


def add_log(campaign: StoredCampaign, entries: Iterator[ImportedEntry]) -> int:
    """Add imported entries, which undo passes over. Gives the last revision, or 0."""
    shared = {"campaign": campaign.id, "next_to_undo": campaign.next_to_undo(), "imported": True}
    last, encoder = 0, Encoder()

    def encoded(revision: int, change: Change) -> dict[str, Any]:
        key = change.entity.kind, change.entity.id
        stored = encoder.encode(key, revision, versions_of(change))
        return change_row(campaign.id, Position(revision, *key), stored)

    while batch := list(islice(entries, _BATCH_ROWS)):
        _insert(
            campaign, log, (e | shared | {"input": compress(e["input"].encode())} for e, _ in batch)
        )
        rows = (encoded(e["revision"], c) for e, made in batch for c in made)
        _insert(campaign, changes, rows)
        last = max(last, *(entry["revision"] for entry, _ in batch))
    return last


def finish_import(campaign: StoredCampaign, revision: int, author: str) -> None:
    """Log the entities that the imported log does not mention, so that a first sync finds them."""
    mentioned = select(changes.c.entity).where(
        changes.c.campaign == entities.c.campaign,
        changes.c.kind == entities.c.kind,
        changes.c.entity == entities.c.id,
    )
    arrivals = select(*entities.c["kind", "id", "body"]).where(
        entities.c.campaign == campaign.id, ~mentioned.exists()
    )
    if campaign.connection.execute(arrivals.limit(1)).first():
        revision += 1
        rows = (
            change_row(
                campaign.id,
                Position(revision, kind, id),
                encode(revision, Versions(b"", body.encode()), None),
            )
            for kind, id, body in _stream(campaign, arrivals)
        )
        _insert(campaign, changes, rows)
        entry = log_row(campaign.id, revision, author, Role.GUIDE, "importCampaign", "{}")
        campaign.connection.execute(insert(log), entry)
    campaign.advance_to(revision)


def _stream(campaign: StoredCampaign, rows: Select[*tuple[Any, ...]]) -> Iterator[Any]:
    yield from campaign.connection.execute(rows.execution_options(yield_per=_BATCH_ROWS))


def _insert(campaign: StoredCampaign, table: Table, rows: Iterator[dict[str, Any]]) -> None:
    try:
        while batch := list(islice(rows, _BATCH_ROWS)):
            campaign.connection.execute(insert(table), batch)
    except IntegrityError as error:
        raise InvalidInput("This export repeats an id or a revision.") from error

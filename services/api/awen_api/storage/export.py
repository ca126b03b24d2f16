"""Reading a whole campaign's rows in bounded memory, however large each of them is."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby, starmap
from typing import Any, NamedTuple

from sqlalchemy import Column, Connection, Select, case, func, select

from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.deltas import decompress
from awen_api.storage.log import LogEntry, LoggedChange, Position
from awen_api.storage.tables import IN_ORDER, changes, entities, log
from awen_core.values import Id

_ROWS_AT_ONCE = 200
_SMALL = 16 * 1024


class StoredEntity(NamedTuple):
    kind: str
    id: str
    body: bytes
    """As text, one emoji would make the whole of it four times as large."""


class StoredEntry(NamedTuple):
    entry: LogEntry
    input: bytes
    changes: Iterator[LoggedChange]


@contextmanager
def stream_entities(
    connection: Connection, campaign: Id, mentioning: tuple[str, str] | None = None
) -> Iterator[Iterator[StoredEntity]]:
    """Every entity, or given a kind and an id, those of that kind in which the id appears."""
    ours = select(*entities.c["kind", "id"]).where(entities.c.campaign == campaign)
    if mentioning:
        kind, id = mentioning
        ours = ours.where(entities.c.kind == kind, entities.c.body.contains(id, autoescape=True))
    in_order = ours.where(IN_ORDER).order_by(entities.c.kind, entities.c.ordinal)
    with _stream(connection, campaign, in_order, entities.c.body) as rows:
        yield starmap(lambda kind, id, body: StoredEntity(kind, id, body.encode()), rows)


@contextmanager
def stream_log(
    campaign: StoredCampaign, after: int, through: int, only: tuple[str, str] | None
) -> Iterator[Iterator[StoredEntry]]:
    """The entries in a range of revisions. `only` is the kind and id of one entity."""
    entries = select(*log.c[LogEntry._fields]).where(log.c.campaign == campaign.id)
    entries = entries.where(log.c.revision > after, log.c.revision <= through)
    if only:
        theirs = select(changes.c.revision).where(changes.c.campaign == campaign.id)
        theirs = theirs.where(changes.c.kind == only[0], changes.c.entity == only[1])
        entries = entries.where(log.c.revision.in_(theirs.where(changes.c.revision > after)))
    logged = campaign.log.changes(Position(after + 1), through, only)
    in_order = entries.order_by(log.c.revision)
    with _stream(campaign.connection, campaign.id, in_order, log.c.input) as rows:
        yield _with_changes(rows, logged)


def _with_changes(
    rows: Iterator[tuple[Any, ...]], logged: Iterator[LoggedChange]
) -> Iterator[StoredEntry]:
    by_revision = groupby(logged, lambda change: change.position.revision)
    revision, made = 0, iter(list[LoggedChange]())
    for *columns, input in rows:
        entry = LogEntry(*columns)
        if revision < entry.revision:
            revision, made = next(by_revision, (0, iter(())))
        yield StoredEntry(
            entry, decompress(input), made if revision == entry.revision else iter(())
        )


@contextmanager
def _stream(
    connection: Connection, campaign: Id, rows: Select[*tuple[Any, ...]], large: Column[Any]
) -> Iterator[Iterator[tuple[Any, ...]]]:
    """Rows with one more column, which comes with its batch if it is small, and otherwise alone."""

    def fetch(row: Any) -> Any:
        key = {"campaign": campaign, **row._mapping}
        this = (column == key[column.name] for column in large.table.primary_key)
        return connection.scalar(select(large).where(*this))

    rows = rows.add_columns(case((func.length(large) <= _SMALL, large)))
    with connection.execute(rows.execution_options(yield_per=_ROWS_AT_ONCE)) as found:
        yield ((*row[:-1], row[-1] or fetch(row)) for row in found)

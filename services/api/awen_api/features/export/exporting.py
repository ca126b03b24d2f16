"""Writing an export, a piece at a time, from one snapshot."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import ColumnElement, Row, select, true

from awen_api.context import RequestContext
from awen_api.either_game import either_character
from awen_api.features.export import FORMAT, VERSION
from awen_api.storage.tables import changes, entities, log
from awen_core.campaign.entities import Entity
from awen_core.campaign.groups import Group
from awen_core.catalog.homebrew import Homebrew
from awen_core.creation.questions import Story
from awen_core.creation.ties import Tie

_CHUNK_CHARACTERS = 256 * 1024
_ROWS_AT_ONCE = 200


def export_campaign(context: RequestContext) -> Iterator[str]:
    """The Guide gets everything, with its history. Anyone else gets what they can see now."""
    ours = select(entities.c.kind, entities.c.body).where(
        entities.c.campaign == context.campaign.id
    )
    rows = _streamed(context, ours.order_by(entities.c.kind, entities.c.ordinal))
    if context.caller.is_guide:
        return _document(context, "campaign", ((row.kind, row.body) for row in rows), true())
    stored = (Entity.kinds[row.kind].model_validate_json(row.body) for row in rows)
    return _document(context, "campaign", _shared(context, stored), None)


def export_character(context: RequestContext, id: str) -> Iterator[str]:
    """A sheet with its story, its ties to groups, and the campaign's homebrew."""
    table = context.table
    character = either_character(table, id)
    ties = [tie for tie in table.visible(Tie) if tie.character == id and tie.group]
    groups = [table.get(Group, id) for id in dict.fromkeys(str(tie.group) for tie in ties)]
    parts = [character, table.find(Story, id), *groups, *ties, table.find(Homebrew, Homebrew.kind)]
    history = (changes.c.kind == character.kind) & (changes.c.entity == id)
    shared = _shared(context, filter(None, parts))
    return _document(context, "character", shared, history if context.caller.is_guide else None)


def _shared(context: RequestContext, stored: Iterable[Entity]) -> Iterator[tuple[str, str]]:
    table = context.table
    for entity in stored:
        copy = entity if table.viewer.is_guide else entity.seen_by(table) and entity.as_seen(table)
        if copy:
            yield entity.kind, copy.model_dump_json()


def _streamed(context: RequestContext, rows: Any) -> Iterator[Row[Any]]:
    yield from context.campaign.connection.execute(rows.execution_options(yield_per=_ROWS_AT_ONCE))


def _document(
    context: RequestContext,
    scope: str,
    bodies: Iterable[tuple[str, str]],
    history: ColumnElement[bool] | None,
) -> Iterator[str]:
    def pieces() -> Iterator[str]:
        yield f'{{"format":"{FORMAT}","version":{VERSION},"scope":"{scope}",\n"entities":['
        yield from _joined(f'{{"kind":"{kind}","data":{body}}}' for kind, body in bodies)
        yield '],\n"history":['
        yield from _joined(() if history is None else _history(context, history))
        yield "]}\n"

    with context:
        chunk: list[str] = []
        size = 0
        for piece in pieces():
            chunk.append(piece)
            size += len(piece)
            if size >= _CHUNK_CHARACTERS:
                yield "".join(chunk)
                chunk, size = [], 0
        yield "".join(chunk)


def _joined(items: Iterable[str]) -> Iterator[str]:
    return (f",\n{item}" if number else f"\n{item}" for number, item in enumerate(items))


def _history(context: RequestContext, wanted: ColumnElement[bool]) -> Iterator[str]:
    made = (changes.c.campaign == log.c.campaign) & (changes.c.revision == log.c.revision)
    rows = (
        select(log, *changes.c["kind", "before", "after"])
        .outerjoin(changes, made)
        .where(log.c.campaign == context.campaign.id, wanted)
        .order_by(log.c.revision, changes.c.kind)
    )
    for _, group in groupby(_streamed(context, rows), key=lambda row: row.revision):
        entry = list(group)
        fields = ("revision", "at", "author", "role", "command", "undid")
        head = to_json({field: getattr(entry[0], field) for field in fields}).decode()
        touched = ",".join(
            f'{{"kind":"{row.kind}","before":{row.before or "null"},"after":{row.after or "null"}}}'
            for row in sorted(entry, key=_place)
            if row.kind
        )
        yield f'{head[:-1]},"input":{entry[0].input},"changes":[{touched}]}}'


def _place(row: Row[Any]) -> tuple[str, int]:
    """An order that does not depend on ids, so that a copy exports just as its original does."""
    body = from_json(row.after or row.before) if row.kind else {"ordinal": 0}
    return row.kind or "", body["ordinal"]

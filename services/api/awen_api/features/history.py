"""The log as one viewer may see it."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from typing import get_type_hints

from pydantic import AwareDatetime
from pydantic_core import to_json

from awen_api.context import RequestContext
from awen_api.features.paging import PAGE_BYTES, CursorPage, page_before
from awen_api.features.revisions import Span
from awen_api.storage.log import LogEntry, Outline, Position
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Table
from awen_core.campaign.viewers import Role
from awen_core.games import COMMANDS, PAGED, game_of
from awen_core.values import Document, Id, Value

MAX_TOUCHED = 200
_LOG_BYTES_A_PAGE = 8 * 1024**2
_BYTES_PER_CHANGE = 2000  # Even the smallest takes about as long as reading this much.
_ROLL_CHANGED_BY = {
    command.mutation(): kind.kind
    for command in COMMANDS
    if (kind := get_type_hints(command.apply)["return"]) in PAGED
}


class Touched(Value):
    """Something that an action made, changed or removed."""

    kind: str
    """What it is, such as "character"."""
    id: Id
    """The id of the entity."""
    before: Document | None
    """How it looked before, in REST's format. None if it was made here."""
    after: Document | None
    """How it looked after. None if it was removed here."""


class HistoryEntry(Value):
    """One action."""

    revision: int
    """The revision that it made."""
    at: AwareDatetime
    """When it was done."""
    author: str
    """The name of the token that sent it."""
    acting_for: str | None
    """If that token is a bot's: the name of the seat that it acted for."""
    role: Role
    """Their place at the table."""
    command: str
    """The mutation."""
    undid: int | None
    """For an undo: the revision that it took back."""
    touched: tuple[Touched, ...]
    """What it changed, as far as the viewer could see then and can see now."""
    more_touched: bool
    """Whether it changed more than `touched` lists, which is at most 200 things or about 1 MB."""


class HistoryPage(CursorPage[HistoryEntry]):
    """A page of actions."""


def latest_history(context: RequestContext, last: int, before: str | None) -> HistoryPage:
    nodes, cursor = page_before(partial(_entries_seen, context), last, before)
    return HistoryPage(nodes=nodes, cursor=cursor)


def _entries_seen(
    context: RequestContext, start: int, batch: int
) -> Iterator[tuple[int, HistoryEntry | None]]:
    """The entries before a revision, newest first, until enough of the log has been read."""
    log, read = context.campaign.log, 0
    while entries := {entry.revision: entry for entry in log.entries_before(start, batch)}:
        if read > _LOG_BYTES_A_PAGE:
            yield start, None
            return
        outlines = log.batch_of_outlines(Position(min(entries)), max(entries), newest_first=True)
        if not outlines:
            start = min(entries)
            continue
        span = Span.leading(context, outlines)
        for revision in reversed(span.revisions):
            if entry := _history_entry(span, entries[revision]):
                yield revision, entry
        start = span.revisions[0]
        read += sum(_cost(outline) for outline in outlines if outline.position.revision >= start)


def _history_entry(span: Span, entry: LogEntry) -> HistoryEntry | None:
    touched, more = _touched(span, entry.revision)
    if not touched:
        return None
    return HistoryEntry(
        revision=entry.revision,
        at=datetime.fromtimestamp(entry.at, UTC),
        author=entry.author,
        acting_for=entry.acting_for,
        role=Role(entry.role),
        command=_command_as_seen(span, entry, touched),
        undid=entry.undid,
        touched=tuple(touched),
        more_touched=more,
    )


def _command_as_seen(span: Span, entry: LogEntry, touched: list[Touched]) -> str:
    """What a roll that the viewer cannot see has done looks like the Guide's own correction."""
    subject, kinds = _ROLL_CHANGED_BY.get(entry.command), [thing.kind for thing in touched]
    if subject is None or subject in kinds or entry.role != Role.GUIDE or span.now.viewer.is_guide:
        return entry.command
    game = game_of(span.now)
    kind = next((kind for kind in game.corrections if kind.kind in kinds), game.character)
    return game.corrections[kind].mutation()


def _touched(span: Span, revision: int) -> tuple[list[Touched], bool]:
    """The first things that a revision changed, and whether there are more."""
    table, just_before, just_after = span.now, span.table_at(revision - 1), span.table_at(revision)
    touched: list[Touched] = []
    size = read = 0
    for outline, read_change in span.changes(Position(revision)):
        if read > _LOG_BYTES_A_PAGE:
            return touched, True
        change, read = read_change(), read + _cost(outline)
        before = _as_seen(change.before, just_before, table)
        after = _as_seen(change.after, just_after, table)
        if before != after or table.viewer.is_guide:
            thing = Touched(
                kind=change.entity.kind, id=change.entity.id, before=before, after=after
            )
            size += len(to_json(thing))
            if len(touched) == MAX_TOUCHED or (touched and size > PAGE_BYTES):
                return touched, True
            touched.append(thing)
    return touched, False


def _cost(outline: Outline) -> int:
    return outline.size + _BYTES_PER_CHANGE


def _as_seen(copy: Entity | None, then: Table, table: Table) -> Document | None:
    """An old copy is shown only if it could be seen then, and no part of it is hidden now."""
    if copy and not table.viewer.is_guide:
        current = table.seen(type(copy), copy.id)
        copy = copy.as_history(current, table) if current and copy.seen_by(then) else None
    if copy is None:
        return None
    return Document(copy.view(table).model_dump(mode="json", exclude={"revision"}))

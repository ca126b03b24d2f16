"""The log as one viewer may see it."""

from collections.abc import Iterator
from datetime import UTC, datetime

from pydantic import AwareDatetime

from awen_api.context import RequestContext
from awen_api.features.paging import CursorPage, page_before
from awen_api.features.revisions import TableAtRevision
from awen_api.storage.log import LogEntry, Position
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Change, Table
from awen_core.campaign.viewers import Role
from awen_core.values import Document, Id, Value


class Touched(Value):
    """Something that an action made, changed or removed."""

    kind: str
    """What it is, such as "character"."""
    id: Id
    """Its id."""
    before: Document | None
    """How it looked before, in REST's format. None if it was made here."""
    after: Document | None
    """How it looked after. None if it was removed here."""


class HistoryEntry(Value):
    """One action."""

    revision: int
    """The revision that it made."""
    at: AwareDatetime
    """When."""
    author: str
    """The name of the token that sent it."""
    role: Role
    """Their place at the table."""
    command: str
    """The mutation."""
    undid: int | None
    """For an undo: the revision that it took back."""
    touched: tuple[Touched, ...]
    """What it changed, as far as the viewer could see then and can see now."""


class HistoryPage(CursorPage[HistoryEntry]):
    """A page of actions."""


def latest_history(context: RequestContext, last: int, before: str | None) -> HistoryPage:
    def seen(start: int, batch: int) -> Iterator[tuple[int, HistoryEntry]]:
        while entries := context.campaign.log.entries_before(start, batch):
            span = Position(entries[-1].revision), entries[0].revision
            made = [(c.position.revision, c.parse()) for c in context.campaign.log.changes(*span)]
            context.table.expect((type(c.entity), c.entity.id) for _, c in made)
            for entry in entries:
                if touched := tuple(
                    _touched(context, entry, [c for r, c in made if r == entry.revision])
                ):
                    yield entry.revision, _history_entry(entry, touched)
            start = entries[-1].revision

    nodes, cursor = page_before(seen, last, before)
    return HistoryPage(nodes=nodes, cursor=cursor)


def _history_entry(entry: LogEntry, touched: tuple[Touched, ...]) -> HistoryEntry:
    return HistoryEntry(
        revision=entry.revision,
        at=datetime.fromtimestamp(entry.at, UTC),
        author=entry.author,
        role=Role(entry.role),
        command=entry.command,
        undid=entry.undid,
        touched=touched,
    )


def _touched(context: RequestContext, entry: LogEntry, made: list[Change]) -> Iterator[Touched]:
    just_before = TableAtRevision(context, entry.revision - 1)
    just_after = TableAtRevision(context, entry.revision)
    for change in made:
        before = _as_seen(change.before, just_before, context.table)
        after = _as_seen(change.after, just_after, context.table)
        if before != after or context.caller.is_guide:
            yield Touched(kind=change.entity.kind, id=change.entity.id, before=before, after=after)


def _as_seen(copy: Entity | None, then: Table, table: Table) -> Document | None:
    """An old copy is shown only if it could be seen then, and no part of it is hidden now."""
    if copy and not table.viewer.is_guide:
        current = table.seen(type(copy), copy.id)
        copy = copy.as_history(current, table) if current and copy.seen_by(then) else None
    if copy is None:
        return None
    return Document(copy.view(table).model_dump(mode="json", exclude={"revision"}))

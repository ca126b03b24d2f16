"""What has changed for a viewer since a revision. They get current views, never the log."""

from functools import cached_property
from typing import Any

from pydantic import PrivateAttr
from pydantic_core import to_json

from awen_api.context import RequestContext
from awen_api.features.paging import PAGE_BYTES
from awen_api.features.revisions import Key, Span
from awen_api.features.sync.affected import Affected
from awen_api.features.sync.cursors import Cursor
from awen_api.storage.campaigns import start_again
from awen_api.storage.log import BATCH_ROWS, Position
from awen_core.campaign.table import Table
from awen_core.refusals import InvalidInput
from awen_core.values import Document, Id, Value

SPLIT_BYTES = 4 * 1024**2


class Changed(Value):
    """One thing to store, in place of any earlier copy, or to drop."""

    kind: str
    """What it is, such as "character". Together with `id`, this identifies it."""
    id: Id
    """Its id."""
    removed: bool
    """Whether to drop it, because it has been deleted or hidden."""
    data: Document | None
    """How it stands now, in REST's format. None if it is removed."""

    _view: Value | None = PrivateAttr(None)

    @property
    def view(self) -> Value | None:
        return self._view

    @cached_property
    def size(self) -> int:
        return len(to_json(self))


class Changes(Value):
    """What has changed for this viewer since a revision."""

    revision: int
    """The revision that this page reaches. Send it as `since` next time."""
    more: bool
    """Whether there is another page already."""
    changes: tuple[Changed, ...]
    """The things that changed, each once."""
    cursor: str | None = None
    """Set if one revision is too large for a page. Send it as `after`, with the same `since`."""

    @cached_property
    def replies(self) -> dict[object, Any]:
        """What subscribers who share this page have been sent, by what they asked."""
        return {}

    @property
    def size(self) -> int:
        """Roughly its bytes as JSON."""
        return sum(changed.size for changed in self.changes)


def changes_since(context: RequestContext, since: int, after: str | None = None) -> Changes:
    """The next page. It holds whole revisions, unless the first alone is too large."""
    campaign = context.campaign
    if since < 0:
        raise InvalidInput("`since` is a revision from an earlier reply, or 0 for everything.")
    campaign.require_issued(since)
    cursor = None if after is None else Cursor.decode(after)
    outlines = campaign.log.batch_of_outlines(Position(since + 1), campaign.revision)
    if cursor and not (outlines and cursor.revision == outlines[0].position.revision):
        raise start_again(f"has no page at this cursor after revision {since}")
    if not outlines:
        return Changes(revision=campaign.revision, more=False, changes=())
    span = Span.leading(context, outlines)
    page = _fill(span, since, cursor)
    if page.revision == outlines[-1].position.revision and len(outlines) < BATCH_ROWS:
        return page.model_copy(update={"revision": campaign.revision, "more": False})
    return page


def _fill(span: Span, since: int, cursor: Cursor | None) -> Changes:
    page: dict[Key, Changed] = {}
    affected, reached, size = Affected(span, first_sync=since == 0), since, 0
    for revision in span.revisions[:1] if cursor else span.revisions:
        whole, is_first = len(page), reached == since
        limit = SPLIT_BYTES if is_first and not cursor else PAGE_BYTES
        last_sent = None
        for place, keys in affected.by(revision, cursor):
            found = {
                key: c
                for key, seen in keys
                if key not in page and (c := _changed(span.now, key, seen))
            }
            if not found:
                continue
            size += sum(changed.size for changed in found.values())
            if size > limit and not is_first:
                return Changes(revision=reached, more=True, changes=(*page.values(),)[:whole])
            if size > limit and last_sent:
                return Changes(
                    revision=since, more=True, changes=(*page.values(),), cursor=last_sent.encode()
                )
            page |= found
            last_sent = place
        reached = revision
    return Changes(revision=reached, more=reached < span.now.revision, changes=(*page.values(),))


def _changed(table: Table, key: Key, was_seen: bool) -> Changed | None:
    """A notice to drop something goes only to those who could see it."""
    kind, id = key
    if entity := table.seen(kind, id):
        view = entity.view(table)
        data = Document(view.model_dump(mode="json"))
        changed = Changed(kind=kind.kind, id=id, removed=False, data=data)
        changed._view = view
        return changed
    return Changed(kind=kind.kind, id=id, removed=True, data=None) if was_seen else None

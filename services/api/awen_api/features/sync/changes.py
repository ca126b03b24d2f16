"""What has changed for a viewer since a revision. They get current views, never the log."""

from collections.abc import Iterable
from functools import cached_property
from time import thread_time

from pydantic import PrivateAttr
from pydantic_core import to_json

from awen_api.context import RequestContext
from awen_api.features.paging import PAGE_BYTES
from awen_api.features.revisions import EVERY_KIND, Key, Kinds, Span
from awen_api.features.sync.affected import Affected
from awen_api.features.sync.cursors import Cursor
from awen_api.storage.campaigns import start_again
from awen_api.storage.log import BATCH_ROWS, Position
from awen_core.campaign.campaigns import Campaign
from awen_core.campaign.table import Table
from awen_core.games import ENTITIES
from awen_core.names import pick
from awen_core.refusals import InvalidInput
from awen_core.values import Document, Id, Value

SPLIT_BYTES = 4 * 1024**2
"""A revision that has more than this to send is split."""
READ_BYTES = 12 * 1024**2
"""A page ends once this much has been read, however little of it there is to send."""
_SECONDS_A_PAGE = 1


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

    @property
    def size(self) -> int:
        """Roughly its bytes as JSON."""
        return sum(changed.size for changed in self.changes)


def kinds_named(names: Iterable[str] | None) -> Kinds:
    """The kinds that a client has named, however it spells them. None stands for them all."""
    if names is None:
        return EVERY_KIND
    return frozenset(pick(name, ENTITIES, "a kind of thing") for name in dict.fromkeys(names))


def changes_since(
    context: RequestContext, since: int, after: str | None = None, kinds: Kinds = EVERY_KIND
) -> Changes:
    """The next page. It holds whole revisions, unless the first alone is too large."""
    campaign = context.campaign
    if since < 0:
        raise InvalidInput("`since` is a revision from an earlier reply, or 0 for everything.")
    campaign.require_issued(since)
    key = context.service.admin_key
    cursor = None if after is None else Cursor.unseal(after, key)
    outlines = campaign.log.batch_of_outlines(Position(since + 1), campaign.revision)
    if cursor and not (outlines and cursor.done.revision == outlines[0].position.revision):
        raise start_again(f"has no page at this cursor after revision {since}")
    if not outlines:
        return Changes(revision=campaign.revision, more=False, changes=())
    # A first page follows no change to its dependants, so it need not read the other kinds.
    span = Span.leading(context, outlines, kinds if since == 0 else EVERY_KIND)
    changes, reached, cursor = _fill(span, since, cursor, kinds)
    if reached == outlines[-1].position.revision and len(outlines) < BATCH_ROWS:
        reached = campaign.revision
    return Changes(
        revision=reached,
        more=reached < campaign.revision,
        changes=tuple(changes),
        cursor=cursor.seal(key) if cursor else None,
    )


def _fill(
    span: Span, since: int, cursor: Cursor | None, kinds: Kinds
) -> tuple[list[Changed], int, Cursor | None]:
    """A page's changes, the revision that they complete, and how far they go into the next."""
    page: dict[Key, Changed] = {}
    affected, reached, size, read = Affected(span, kinds, is_first_page=since == 0), since, 0, 0
    deadline = thread_time() + _SECONDS_A_PAGE
    for revision in span.revisions:
        whole, is_first = len(page), reached == since
        limit = SPLIT_BYTES if is_first and not cursor else PAGE_BYTES
        place = cursor if cursor and is_first else Cursor(Position(revision))
        for step in affected.after(place):
            unsent = (item for item in step.things.items() if item[0] not in page)
            found = {key: c for key, seen in unsent if (c := _changed(span.now, key, seen))}
            size += sum(changed.size for changed in found.values())
            if (found and page and size > limit) or read > READ_BYTES:
                sent = list(page.values())
                return (sent, since, place) if is_first else (sent[:whole], reached, None)
            page |= found
            place, read = step.place, read + step.read
        reached = revision
        if thread_time() > deadline:
            break
    return list(page.values()), reached, None


def _changed(table: Table, key: Key, was_seen: bool) -> Changed | None:
    """A notice to drop something goes only to those who could see it."""
    kind, id = key
    if entity := table.seen(kind, id):
        view = entity.view(table)
        data = Document(view.model_dump(mode="json"))
        if kind is Campaign:  # Its view has the latest revision, which a copy could not keep true.
            data["revision"] = entity.revision_for(table.viewer)
        changed = Changed(kind=kind.kind, id=id, removed=False, data=data)
        changed._view = view
        return changed
    return Changed(kind=kind.kind, id=id, removed=True, data=None) if was_seen else None

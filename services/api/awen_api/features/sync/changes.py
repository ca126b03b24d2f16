"""What has changed for a viewer since a revision. They get current views, never the log."""

from collections import defaultdict
from collections.abc import Iterator

from pydantic import PrivateAttr

from awen_api.context import RequestContext
from awen_api.features.revisions import TableAtRevision
from awen_api.storage.log import LogEntry
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Table, revision_of_birth
from awen_core.games import GAMES
from awen_core.refusals import Conflict, InvalidInput
from awen_core.values import Document, Id, Value

REVISIONS_A_PAGE = 500

Key = tuple[type[Entity], Id]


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


class Changes(Value):
    """What has changed for this viewer since a revision."""

    revision: int
    """The revision that this page reaches. Send it as `since` next time."""
    more: bool
    """Whether there is another page already."""
    changes: tuple[Changed, ...]
    """The things that changed, each once."""


def changes_since(context: RequestContext, since: int) -> Changes:
    campaign, table = context.campaign, context.table
    if since < 0:
        raise InvalidInput("`since` is a revision from an earlier reply, or 0 for everything.")
    if since > campaign.revision:
        raise Conflict(f"The campaign is only at revision {campaign.revision}. Sync again from 0.")
    reached = min(campaign.revision, since + REVISIONS_A_PAGE)
    was_seen: dict[Key, bool] = defaultdict(bool)
    if since == 0:  # There is nothing to drop yet, so the log's documents need not be read.
        was_seen.update(dict.fromkeys(campaign.log.changed_through(reached), False))
    for entry in campaign.log.entries_between(since, reached) if since else ():
        for key, seen in _affected(context, entry):
            was_seen[key] |= seen
    kinds = {kind for kind, _ in was_seen}
    for entity in (entity for game in GAMES for entity in game.affected_by(table, kinds)):
        was_seen.setdefault((type(entity), entity.id), True)
    table.expect(was_seen)
    changed = (_changed(table, key, seen) for key, seen in was_seen.items())
    more = reached < campaign.revision
    return Changes(revision=reached, more=more, changes=tuple(filter(None, changed)))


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


def _affected(context: RequestContext, entry: LogEntry) -> Iterator[tuple[Key, bool]]:
    """What an action may have changed for the viewer, and whether they could see it just before."""
    before = TableAtRevision(context, entry.revision - 1)
    after = TableAtRevision(context, entry.revision)
    for change in entry.changes:
        entity = change.entity
        is_new = change.before is None and not entry.undid
        if is_new or entry.imported:
            yield (type(entity), entity.id), False
            continue
        was, now = _visibility_key(change.before, before), _visibility_key(change.after, after)
        secret = bool(change.after and change.after.public_revision) and not context.caller.is_guide
        if (was or now) and not secret:
            yield (type(entity), entity.id), bool(was)
        if was != now:
            yield from _dependants(context, entity.id, before, after, secret=secret)


def _visibility_key(entity: Entity | None, table: Table) -> tuple[object, ...] | None:
    """What other views can depend on. The name counts, because generated text quotes it."""
    if not (entity and entity.seen_by(table)):
        return None
    return entity.visibility_key(table), vars(entity).get("name")


def _dependants(
    context: RequestContext, id: str, before: TableAtRevision, after: Table, *, secret: bool
) -> Iterator[tuple[Key, bool]]:
    """When something comes into sight or leaves it, whatever mentions it may look different too.

    After a secret change, only what does look different is sent, since the rest would point at it.
    """
    waiting, done = [id], {id}
    while waiting:
        for entity in _mentioning(context, waiting.pop()):
            was, now = entity.seen_by(before), entity.seen_by(after)
            existed = revision_of_birth(entity) <= before.at_revision
            unmoved = secret and was and now and entity.view(before) == entity.view(after)
            if existed and (was or now) and not unmoved:
                yield (type(entity), entity.id), was
            if was != now and entity.limit and entity.id not in done:
                waiting.append(entity.id)
                done.add(entity.id)


def _mentioning(context: RequestContext, id: str) -> list[Entity]:
    """The entities that mention an id, and those that their game attaches to them."""
    found = context.campaign.mentioning(id)
    others = [entity for entity in found if entity.id != id]
    return found + [entity for game in GAMES for entity in game.attached_to(context.table, others)]

"""The events of each action in the log."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import cached_property, partial
from itertools import islice, takewhile
from typing import Any

from awen_api.context import RequestContext
from awen_api.features.events.event import Concern, Event
from awen_api.features.events.filters import NARRATORS, TYPES, UNDONE, WAITING, EventFilter
from awen_api.features.events.hindsight import Hindsight
from awen_api.features.events.ids import event_id, id_prefix
from awen_api.features.revisions import Key, Span
from awen_api.storage.log import LogEntry, Position
from awen_core.campaign.campaigns import Campaign
from awen_core.campaign.narration import SeenChange
from awen_core.campaign.table import Change, revision_of_birth
from awen_core.campaign.viewers import Viewer
from awen_core.campaign.waiting import WaitingItem
from awen_core.games import game_of

_UNDO_ORDER, _WAITING_ORDER = 0, 90
_DEEDS = EventFilter(TYPES - {UNDONE, WAITING})

_Source = tuple[str, Callable[[str], Iterator[Event]]]
"""The start of some events' ids, and a way to make those events from it."""


def actions(
    context: RequestContext,
    viewer: Viewer,
    wanted: EventFilter,
    start: int,
    batch: int,
    *,
    newest_first: bool = False,
) -> Iterator["Action"]:
    """Those after a revision, or before it."""
    log = context.campaign.log
    while entries := (log.entries_before if newest_first else log.entries_after)(start, batch):
        revisions = sorted(entry.revision for entry in entries)
        outlines = log.batch_of_outlines(
            Position(revisions[0]), revisions[-1], newest_first=newest_first
        )
        span = Span(context, revisions, None)
        if outlines:
            span = Span.leading(context, outlines, wanted.kinds)
        hindsight, end = Hindsight(span, viewer), span.revisions[0 if newest_first else -1]
        for entry in entries:
            yield Action(context, hindsight, entry, wanted)
            if (start := entry.revision) == end:
                break


class Action:
    """One entry in the log. A change is read only if it can make an event that is wanted."""

    def __init__(
        self, context: RequestContext, hindsight: Hindsight, entry: LogEntry, wanted: EventFilter
    ) -> None:
        self.revision, self.bytes_read = entry.revision, 0
        self._context, self._hindsight = context, hindsight
        self._entry, self._wanted = entry, wanted
        self._seen: dict[Key, Change | None] = {}

    def events(self, after: str = "") -> Iterator[Event]:
        about = self._wanted.about
        for prefix, make in sorted(self._sources(), key=lambda source: source[0]):
            for event in make(prefix) if prefix >= after[: len(prefix)] else ():
                is_about = about is None or any(each.id == about for each in event.concerns)
                if event.id > after and is_about:
                    yield event

    def _sources(self) -> Iterator[_Source]:
        """An undo is one event, whatever it changes."""
        if undid := self._entry.undid:
            if UNDONE in self._wanted.types:
                yield self._prefix(_UNDO_ORDER), partial(self._tell_undo, undid)
        else:
            for kind, id in self._changes:
                if kind in self._wanted.kinds:
                    prefix = self._prefix(NARRATORS[kind].order, id)
                    yield prefix, partial(self._tell_change, (kind, id))
        if WAITING in self._wanted.types:
            yield f"{self.revision:010}-{_WAITING_ORDER}", lambda _: self._announce_waiting()

    @cached_property
    def _changes(self) -> dict[Key, tuple[Callable[[], Change], int]]:
        """What arrives in an imported campaign without its history has not just happened."""
        span = self._hindsight.span
        found = span.changes(Position(self.revision)) if self.revision in span.revisions else ()
        is_arrival = self._entry.command == "importCampaign"
        return {
            outline.key: (read, outline.size)
            for outline, read in found
            if outline.key[0] is Campaign or (outline.key[0] in NARRATORS and not is_arrival)
        }

    def _change(self, key: Key) -> Change | None:
        if key not in self._seen:
            self._seen[key] = self._read(*self._changes[key])
        return self._seen[key]

    def _read(self, read: Callable[[], Change], size: int) -> Change | None:
        """The history that an imported character brings happened at another table."""
        change, self.bytes_read = read(), self.bytes_read + size
        latest = self._hindsight.latest(change.entity) if self._entry.imported else None
        if latest and revision_of_birth(latest) > self.revision:
            return None
        return self._hindsight.change(change, self.revision)

    def _tell_change(self, key: Key, prefix: str) -> Iterator[Event]:
        if change := self._change(key):
            seen = SeenChange[Any](change, *map(self._hindsight.table_at, self._around))
            for each in NARRATORS[type(change.entity)].narrate(seen, self._wanted.types):
                yield self._event(
                    event_id(prefix, each.place),
                    each.type,
                    each.text,
                    details=() if self._is_withdrawn(each.type, change) else each.details,
                    concerns=[Concern(kind=kind, id=id) for kind, id in each.concerns],
                )

    def _is_withdrawn(self, type: str, change: Change) -> bool:
        """The text of a note that was shown by mistake goes when it is deleted or undone."""
        if self._hindsight.viewer.is_guide or not type.endswith((".created", ".revealed")):
            return False
        return not self._hindsight.span.now.find(change.entity.__class__, change.entity.id)

    def _tell_undo(self, undid: int, prefix: str) -> Iterator[Event]:
        """Those who were told nothing of an action are not told that it is undone."""
        viewer, end = self._hindsight.viewer, self._context.campaign.end_of_action(undid)
        later = actions(self._context, viewer, _DEEDS, undid - 1, end - undid + 1)
        undone = takewhile(lambda each: each.revision <= end, islice(later, end - undid + 1))
        told = [event for action in undone if (event := next(action.events(), None))]
        first, last = (told[0], told[-1].revision) if told else (None, undid)
        first = next((event for event in told if event.type == "exchange.rolled"), first)
        if first or viewer.is_guide:
            text = f"Undone: {first.text}" if first else "An action is undone."
            concerns = first.concerns if first else ()
            more = {"undid": undid, "undid_through": last if last > undid else None}
            others = [f"Undone: {event.text}" for event in told if event is not first]
            yield self._event(
                event_id(prefix), UNDONE, text, details=others, concerns=concerns, **more
            )

    def _announce_waiting(self) -> Iterator[Event]:
        changes = [change for key in self._changes if (change := self._change(key))]
        if not changes:
            return
        earlier, table = map(self._hindsight.table_at, self._around)
        waiting_after = game_of(self._hindsight.span.now).waiting_after
        items = {self._waiting_id(item): item for item in waiting_after(table, changes)}
        if items and earlier.find(Campaign, table.state.id):
            for item in waiting_after(earlier, changes):
                items.pop(self._waiting_id(item), None)
        for id, item in sorted(items.items()):
            concerns = [Concern(kind=kind, id=id) for kind, id in item.concerns]
            yield self._event(id, WAITING, item.text, concerns=concerns, waiting=item)

    def _waiting_id(self, item: WaitingItem) -> str:
        """A step of play is one item, however it is worded. Creation's differ only in words."""
        is_play = item.concerns and not item.draft
        varying = {"alternatives", *(("text", "options") if is_play else ())}
        subject = item.model_dump(exclude=varying, exclude_none=True)
        return event_id(self._prefix(_WAITING_ORDER, *sorted(subject.items())))

    @property
    def _around(self) -> tuple[int, int]:
        return self.revision - 1, self.revision

    def _prefix(self, order: int, *subject: object) -> str:
        return id_prefix(self._hindsight.span.campaign.id, self.revision, order, *subject)

    def _event(self, id: str, type: str, text: str, **more: object) -> Event:
        entry = self._entry
        by = {"author": entry.author, "acting_for": entry.acting_for, "role": entry.role}
        when = {"at": datetime.fromtimestamp(entry.at, UTC), "revision": entry.revision}
        return Event.model_validate({"id": id, "type": type, "text": text} | by | when | more)

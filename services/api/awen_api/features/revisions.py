"""A stretch of the log that is small enough to read at once, and the table as it was then."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import groupby
from typing import Self, TypeVar, cast

from cachetools import LRUCache

from awen_api.context import RequestContext, new_id
from awen_api.storage.log import BATCH_ROWS, LoggedChange, Outline, Position
from awen_api.storage.parsing import parse_entity
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Change, Table
from awen_core.games import ENTITIES
from awen_core.values import Id

E = TypeVar("E", bound=Entity)
Key = tuple[type[Entity], Id]
Kinds = frozenset[type[Entity]]

EVERY_KIND: Kinds = frozenset(ENTITIES.values())
SPAN_BYTES = 8 * 1024**2
_VERSIONS_KEPT = 256


class Span:
    """Some whole revisions in a row, or one that is too large and is read a batch at a time."""

    def __init__(
        self, context: RequestContext, revisions: list[int], whole: "_Batch | None"
    ) -> None:
        self.campaign, self.now = context.campaign, context.table
        self.revisions = revisions
        self._context, self._whole = context, whole
        self._next_logged = cache(self.campaign.log.next_change)
        self._versions = LRUCache[Position, Entity | None](_VERSIONS_KEPT)

    @classmethod
    def leading(
        cls, context: RequestContext, outlines: Sequence[Outline], kinds: Kinds = EVERY_KIND
    ) -> Self:
        """As many revisions as fit, from the start of a batch of outlines in either order.

        Entities of these `kinds` are read ahead.
        """
        fitting = _fitting(outlines)
        if len(fitting) < len(outlines) or len(outlines) == BATCH_ROWS:
            unfinished = _revision(outlines[min(len(fitting), len(outlines) - 1)])
            fitting = [outline for outline in fitting if _revision(outline) != unfinished]
        if not fitting:
            return cls(context, [_revision(outlines[0])], None)
        fitting = sorted(fitting, key=_revision)
        revisions = list(dict.fromkeys(map(_revision, fitting)))
        return cls(context, revisions, _Batch(context, Position(revisions[0]), fitting, kinds))

    def changes(self, after: Position) -> Iterator[tuple[Outline, Callable[[], Change]]]:
        """The rest of a revision's changes: the outline of each, and a way to read it."""
        if self._whole and not after.kind:
            yield from self._whole.changes(after.revision)
            return
        log = self.campaign.log
        while outlines := _fitting(log.batch_of_outlines(after, after.revision)):
            yield from _Batch(self._context, after, outlines).changes(after.revision)
            after = outlines[-1].position

    def table_at(self, revision: int) -> Table:
        """The viewer's table at one of these revisions, or just before one."""
        return _TableAtRevision(self, revision)

    def ids(self, kind: type[Entity]) -> Iterable[str]:
        """Of everything of a kind that exists now, or that these revisions changed."""
        changed = self._whole.by_entity if self._whole else {}
        gone = (id for name, id in changed if name == kind.kind)
        return dict.fromkeys([*(entity.id for entity in self.now.all(kind)), *gone])

    def find_at(self, revision: int, kind: type[E], id: str) -> E | None:
        current = self.now.find(kind, id)
        if current and current.revision <= revision:
            return current
        change = self._next_change((kind.kind, id), revision)
        if change is None:
            return current
        if change.position not in self._versions:
            before = change.versions().before
            self._versions[change.position] = parse_entity(kind, before) if before else None
        return cast(E | None, self._versions[change.position])

    def _next_change(self, entity: tuple[str, str], after: int) -> LoggedChange | None:
        """The database is asked only about what follows the span, and once for each entity."""
        if self._whole is None:
            return self._next_logged(*entity, after)
        within = (c for c in self._whole.by_entity.get(entity, ()) if c.position.revision > after)
        return next(within, None) or self._next_logged(*entity, self.revisions[-1])


class _Batch:
    """Changes in a row. Their entities are read ahead, and their JSON once any is needed."""

    def __init__(
        self,
        context: RequestContext,
        after: Position,
        outlines: Sequence[Outline],
        kinds: Kinds = EVERY_KIND,
    ) -> None:
        context.table.expect(outline.key for outline in outlines if outline.key[0] in kinds)
        self._read = partial(context.campaign.log.changes_outlined, after, outlines)
        self._by_revision = {r: list(group) for r, group in groupby(outlines, _revision)}

    def changes(self, revision: int) -> Iterator[tuple[Outline, Callable[[], Change]]]:
        return ((each, partial(self._parse, each.position)) for each in self._by_revision[revision])

    @cached_property
    def by_entity(self) -> dict[tuple[str, str], list[LoggedChange]]:
        grouped = defaultdict(list)
        for position, change in self._logged.items():
            grouped[position.kind, position.entity].append(change)
        return grouped

    @cached_property
    def _logged(self) -> dict[Position, LoggedChange]:
        return {change.position: change for change in self._read()}

    def _parse(self, position: Position) -> Change:
        return self._logged[position].parse()


class _TableAtRevision(Table):
    """Enough to tell what the viewer could see then. Lists lack what was deleted after the span."""

    def __init__(self, span: Span, revision: int) -> None:
        super().__init__(span.campaign, span.now.viewer, span.now.dice, new_id)
        self._span, self._at_revision = span, revision

    def find(self, kind: type[E], id: str | None) -> E | None:
        return None if id is None else self._span.find_at(self._at_revision, kind, id)

    def all(self, kind: type[E]) -> list[E]:
        found = (self.find(kind, id) for id in self._span.ids(kind))
        return sorted(filter(None, found), key=lambda entity: entity.ordinal)


def _fitting(outlines: Sequence[Outline]) -> Sequence[Outline]:
    """The first, and as many more as can be read along with their entities as they now are."""
    size, counted = 0, set()
    for count, outline in enumerate(outlines):
        size += outline.size + (0 if outline.key in counted else outline.latest_size)
        counted.add(outline.key)
        if count and size > SPAN_BYTES:
            return outlines[:count]
    return outlines


def _revision(outline: Outline) -> int:
    return outline.position.revision

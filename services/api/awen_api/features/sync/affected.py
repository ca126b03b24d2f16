"""What a revision may have changed for a viewer: what it wrote, and whatever shows part of that."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from operator import itemgetter
from typing import cast

from awen_api.features.revisions import Key, Span
from awen_api.features.sync.cursors import Cursor
from awen_api.storage.log import Outline, Position
from awen_api.storage.mentions import Mention, Mentions
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Change, Table
from awen_core.games import ENTITIES, GAMES
from awen_core.values import Id, Identifier

Seen = tuple[Key, bool]
"""A thing, and whether the viewer could see it just before."""
Step = tuple[Cursor, list[Seen]]
"""Things that go in the same page, and the place after them."""

_ROLLS = [kind.kind for game in GAMES for kind in game.paged]
_OTHERS = [kind for kind in ENTITIES if kind not in _ROLLS]
_IDS_AT_ONCE = 200


class Affected:
    """What each revision of a span affects, in an order that a cursor can resume."""

    def __init__(self, span: Span, *, first_sync: bool) -> None:
        self._span, self._first_sync = span, first_sync
        self._following = cache(self._find_following)

    def by(self, revision: int, after: Cursor | None) -> Iterator[Step]:
        if self._first_sync or self._span.first_outline(revision).imported:
            return self._arrivals(revision, after)
        return self._consequences(revision, after)

    def _arrivals(self, revision: int, after: Cursor | None) -> Iterator[Step]:
        """There is nothing to drop, so the log's JSON need not be read."""
        start = Position(revision, after.kind, after.id) if after else Position(revision)
        for outline in self._span.outlines(start):
            if not self._comes_later(outline):
                yield _step(revision, outline.key, False)

    def _consequences(self, revision: int, after: Cursor | None) -> Iterator[Step]:
        span, effects = self._span, _Effects(self._span, revision)
        is_undo = bool(span.first_outline(revision).undid)
        for change in span.changes(revision):
            effects.add(change, is_undo=is_undo)
        kinds = frozenset(kind for kind, _ in effects.seen)
        later = {o.key for o in span.outlines(Position(revision)) if self._comes_later(o)}
        found = dict.fromkeys(self._following(kinds), True) | effects.seen
        steps = [_step(revision, key, seen) for key, seen in found.items() if key not in later]
        if after and after.target:
            yield from effects.rolls(
                Mention(after.target, after.kind, after.mentioned_at, after.id)
            )
        else:
            yield from (
                step for step in sorted(steps, key=itemgetter(0)) if not after or step[0] > after
            )
            yield from effects.rolls(None)

    def _comes_later(self, outline: Outline) -> bool:
        """Whether a later revision will send the entity anyway."""
        table = self._span.now
        entity = table.seen(*outline.key)
        shown = entity.revision_for(table.viewer) if entity else 0
        return outline.position.revision < shown <= outline.latest_revision

    def _find_following(self, kinds: frozenset[type[Entity]]) -> list[Key]:
        table = self._span.now
        return [_key(entity) for game in GAMES for entity in game.affected_by(table, set(kinds))]


class _Effects:
    """Follows one revision's changes through the things that mention what they changed."""

    def __init__(self, span: Span, revision: int) -> None:
        self.seen: dict[Key, bool] = defaultdict(bool)
        self._now, self._revision = span.now, revision
        self._before, self._after = span.table_at(revision - 1), span.table_at(revision)
        self._mentions = Mentions(span.campaign.connection, span.campaign.id, revision)
        self._in_rolls: dict[str, bool] = {}
        """The ids whose rolls are to be sent: all of them, or those that found it hidden."""

    def add(self, change: Change, *, is_undo: bool) -> None:
        key = _key(change.entity)
        if change.before is None and not is_undo:
            self.seen[key] |= False
            return
        was, now = _seen(change.before, self._before), _seen(change.after, self._after)
        secret = bool(now and now.public_revision) and not self._now.viewer.is_guide
        if (was or now) and not secret:
            self.seen[key] |= bool(was)
        if was and now:
            self._follow_edit(was, now)
        elif was or now:
            self._in_rolls[change.entity.id] = True
            self._follow(change.entity.id, only_if_different=False)

    def rolls(self, after: Mention | None) -> Iterator[Step]:
        """They can be any number, so they are read as they are sent."""
        for target, kind in sorted(product(self._in_rolls, _ROLLS)):
            start = Mention(target, kind, 0, Identifier(""))
            if after is None or start[:2] >= after[:2]:
                start, every = max(start, after or start), self._in_rolls[target]
                for batch in self._mentions.batches_after(start, as_hidden=not every):
                    yield from self._with_attachments(batch)

    def _follow_edit(self, was: Entity, now: Entity) -> None:
        """A roll keeps the names that it was made with, except those that were then a secret."""
        before, after = self._before, self._after
        renamed = vars(was).get("name") != vars(now).get("name")
        if any(g.shown_in_rolls(before, was) != g.shown_in_rolls(after, now) for g in GAMES):
            self._in_rolls[now.id] = True
        elif renamed and not self._now.viewer.is_guide:
            self._in_rolls.setdefault(now.id, False)
        if renamed or was.visibility_key(before) != now.visibility_key(after):
            self._follow(now.id, only_if_different=True)

    def _follow(self, id: Id, *, only_if_different: bool) -> None:
        """Add what mentions an id, and so on from each thing that comes into sight or leaves it."""
        waiting = [id]
        while waiting:
            targets, waiting = waiting[:_IDS_AT_ONCE], waiting[_IDS_AT_ONCE:]
            mentions = self._mentions.of(targets, _OTHERS)
            mentions += self._mentions.sharing(id, _OTHERS) if id in targets else ()
            for _, was, now in self._in_sight(mentions):
                entity = cast(Entity, was or now)
                if was and now and only_if_different and self._looks_the_same(was, now):
                    continue
                self.seen[_key(entity)] |= bool(was)
                if not (was and now) and not self._in_rolls.get(entity.id):
                    self._in_rolls[entity.id] = True
                    waiting.append(entity.id)

    def _with_attachments(self, batch: list[Mention]) -> Iterator[Step]:
        """A roll that comes into sight or leaves it takes along others, such as Edge's harm."""
        rolls = list(self._in_sight(batch))
        moved = [mention.entity for mention, was, now in rolls if not (was and now)]
        attached = defaultdict[str, list[Seen]](list)
        for mention, was, _ in self._in_sight(self._mentions.of(moved, _ROLLS)):
            attached[mention.target].append((mention.key, bool(was)))
        for mention, was, _ in rolls:
            place = Cursor(
                self._revision, mention.kind, mention.entity, mention.target, mention.revision
            )
            yield place, [(mention.key, bool(was)), *attached[mention.entity]]

    def _in_sight(
        self, mentions: Iterable[Mention]
    ) -> Iterator[tuple[Mention, Entity | None, Entity | None]]:
        """The mentions that stood at this revision, each with its entity as seen on either side."""
        distinct = {(mention.target, mention.key): mention for mention in mentions}
        self._now.expect(key for _, key in distinct)
        for (target, key), mention in distinct.items():
            was, now = self._before.seen(*key), self._after.seen(*key)
            if (seen := was or now) and target in seen.model_dump_json():
                yield mention, was, now

    def _looks_the_same(self, was: Entity, now: Entity) -> bool:
        return was.view(self._before) == now.view(self._after)


def _seen(entity: Entity | None, table: Table) -> Entity | None:
    return entity if entity and entity.seen_by(table) else None


def _key(entity: Entity) -> Key:
    return type(entity), entity.id


def _step(revision: int, key: Key, was_seen: bool) -> Step:
    return Cursor(revision, key[0].kind, key[1]), [(key, was_seen)]

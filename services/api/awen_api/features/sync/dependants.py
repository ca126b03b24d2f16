"""What else may look different to a viewer after a change: the things that mention its entity."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from awen_api.features.revisions import Key, Span
from awen_api.storage.mentions import Mention, Mentions
from awen_core.campaign.entities import Entity
from awen_core.campaign.plugin_data import PluginData
from awen_core.campaign.table import Change, Table
from awen_core.games import ENTITIES, GAMES
from awen_core.values import Id, Identifier

Seen = dict[Key, bool]
"""Some things, each with whether the viewer could see it just before."""

_ROLLS = [kind.kind for game in GAMES for kind in game.paged]
_OTHERS = [kind for kind in ENTITIES if kind not in _ROLLS]
_IDS_AT_ONCE = 200


class Dependants:
    """Rolls can be any number, so they are read as they are sent. The rest are found at once."""

    def __init__(self, span: Span, revision: int) -> None:
        self.others: Seen = defaultdict(bool)
        self._before, self._after = span.table_at(revision - 1), span.table_at(revision)
        self._now = span.now
        self._mentions = Mentions(span.campaign.connection, span.campaign.id, revision)
        self._in_rolls: dict[str, bool] = {}
        """The ids whose rolls are affected: all of them, or only those that found it hidden."""

    def follow(self, change: Change) -> tuple[Entity | None, Entity | None]:
        """Take in a change. Gives its entity as the viewer saw it before and after, if they did."""
        id = change.entity.id
        was, now = _seen(change.before, self._before), _seen(change.after, self._after)
        if bool(was) != bool(now):
            self._in_rolls[id] = True
            self._follow(id, only_if_different=False)
        elif was and now:
            self._follow_edit(was, now)
        elif _labels(change.before) != _labels(
            change.after
        ):  # A hidden name keeps any text that holds it from the table.
            self._follow(id, only_if_different=True)
        return was, now

    def rolls(self, after: Mention | None) -> Iterator[tuple[Mention, Seen]]:
        """Every mention that is looked at, with what it adds, if anything."""
        targets = sorted(id for id in self._in_rolls if after is None or id >= after.target)
        for first in range(0, len(targets), _IDS_AT_ONCE):
            some = targets[first : first + _IDS_AT_ONCE]
            for start in sorted(self._mentions.kinds_mentioning(some, _ROLLS)):
                if after is None or start[:2] >= after[:2]:
                    yield from self._rolls_after(max(start, after or start))

    def _rolls_after(self, start: Mention) -> Iterator[tuple[Mention, Seen]]:
        """A roll that comes into sight or leaves it takes others along, such as Edge's harm."""
        every = self._in_rolls[start.target]
        for batch in self._mentions.batches_after(start, as_hidden=not every):
            rolls = self._in_sight(batch)
            found = {m.entity: {m.key: bool(was)} for m, (was, _) in rolls.items()}
            moved = [mention.entity for mention, sides in rolls.items() if not all(sides)]
            taken_by = {id: id for id in moved}
            for mention, (was, _) in self._in_sight(self._mentions.of(moved, _ROLLS)).items():
                found[Identifier(mention.target)][mention.key] = bool(was)
                taken_by.setdefault(mention.entity, Identifier(mention.target))
            data = self._mentions.of(list(taken_by), [PluginData.kind])
            for mention, (was, _) in self._in_sight(data).items():
                found[taken_by[Identifier(mention.target)]][mention.key] = bool(was)
            yield from ((mention, found.get(mention.entity, {})) for mention in batch)

    def _follow_edit(self, was: Entity, now: Entity) -> None:
        """A roll keeps the names that it was made with, except those that were then a secret."""
        before, after = self._before, self._after
        renamed = vars(was).get("name") != vars(now).get("name")
        if any(g.shown_in_rolls(before, was) != g.shown_in_rolls(after, now) for g in GAMES):
            self._in_rolls[now.id] = True
        elif renamed and not self._now.viewer.is_guide:
            self._in_rolls[now.id] = False
        if _labels(was) != _labels(now) or was.visibility_key(before) != now.visibility_key(after):
            self._follow(now.id, only_if_different=True)

    def _follow(self, id: Id, *, only_if_different: bool) -> None:
        """Add what mentions an id, and so on from each thing that comes into sight or leaves it."""
        waiting = [id]
        while waiting:
            targets, waiting = waiting[:_IDS_AT_ONCE], waiting[_IDS_AT_ONCE:]
            mentions = self._mentions.of(targets, _OTHERS)
            mentions += self._mentions.sharing(id, _OTHERS) if id in targets else ()
            for mention, (was, now) in self._in_sight(mentions).items():
                if was and now and only_if_different and self._looks_the_same(was, now):
                    continue
                self.others[mention.key] |= bool(was)
                if not (was and now) and not self._in_rolls.get(mention.entity):
                    self._in_rolls[mention.entity] = True
                    waiting.append(mention.entity)

    def _in_sight(
        self, mentions: Sequence[Mention]
    ) -> dict[Mention, tuple[Entity | None, Entity | None]]:
        """The mentions that still stood, each with its entity as seen before and after."""
        self._now.expect(mention.key for mention in mentions)
        sides = {m: (self._before.seen(*m.key), self._after.seen(*m.key)) for m in mentions}
        return {
            mention: (was, now)
            for mention, (was, now) in sides.items()
            if (entity := was or now) and mention.target in entity.model_dump_json()
        }

    def _looks_the_same(self, was: Entity, now: Entity) -> bool:
        return was.view(self._before) == now.view(self._after)


def _seen(entity: Entity | None, table: Table) -> Entity | None:
    return entity if entity and entity.seen_by(table) else None


def _labels(entity: Entity | None) -> list[object]:
    """What generated text, and the checks on it, look up about the things that it names."""
    return [vars(entity).get(field) for field in ("name", "hidden", "player")] if entity else []

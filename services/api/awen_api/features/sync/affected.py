"""What a revision may have changed for a viewer, in an order that a cursor can resume."""

from collections.abc import Iterator
from typing import NamedTuple

from awen_api.features.revisions import Kinds, Span
from awen_api.features.sync.cursors import Cursor
from awen_api.features.sync.dependants import Dependants, Seen
from awen_api.storage.log import Outline
from awen_api.storage.mentions import Mention
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Change
from awen_core.games import GAMES


class Step(NamedTuple):
    place: Cursor
    """Where to go on from, after this."""
    things: Seen
    read: int
    """The bytes of JSON that it took to find, whether or not there is anything to send."""


class Affected:
    def __init__(self, span: Span, kinds: Kinds, *, is_first_page: bool) -> None:
        self._span, self._kinds, self._is_first_page = span, kinds, is_first_page
        self._kinds_met: set[type[Entity]] = set()

    def after(self, cursor: Cursor) -> Iterator[Step]:
        """The rest of a revision. Where there is nothing to drop, the log's JSON is not read."""
        done, reached = cursor
        for outline, read_change in self._span.changes(done):
            read = outline.latest_size
            if self._is_first_page or outline.imported:
                own = {outline.key: False}
            else:
                dependants = Dependants(self._span, done.revision)
                own, read = self._follow(outline, read_change(), dependants), read + outline.size
                yield from self._steps(dependants, Cursor(done, reached))
            done, reached = outline.position, None
            is_sent = outline.key[0] in self._kinds and not self._comes_later(outline)
            yield Step(Cursor(done), own if is_sent else {}, read)

    def _follow(self, outline: Outline, change: Change, dependants: Dependants) -> Seen:
        """Find a change's dependants, and give its own entity if the viewer may learn of it."""
        own = {outline.key: False}
        if change.before or outline.undid:
            was, now = dependants.follow(change)
            is_secret = now and now.public_revision and not self._span.now.viewer.is_guide
            own = {outline.key: bool(was)} if (was or now) and not is_secret else {}
        dependants.others |= self._following({kind for kind, _ in own | dependants.others})
        return {key: dependants.others.pop(key, False) or seen for key, seen in own.items()}

    def _steps(self, dependants: Dependants, cursor: Cursor) -> Iterator[Step]:
        table, (done, reached) = self._span.now, cursor
        others = sorted(Mention("", kind.kind, 0, id) for kind, id in dependants.others)
        for place in others:
            if reached is None or place > reached:
                yield Step(
                    Cursor(done, place), self._wanted({place.key: dependants.others[place.key]}), 0
                )
        for place, things in dependants.rolls(reached):
            roll = table.find(*place.key)
            read = len(roll.model_dump_json()) if roll else 0
            yield Step(Cursor(done, place), self._wanted(things), read)

    def _wanted(self, things: Seen) -> Seen:
        return {key: seen for key, seen in things.items() if key[0] in self._kinds}

    def _comes_later(self, outline: Outline) -> bool:
        """Whether a revision after this span will send the entity anyway."""
        table = self._span.now
        entity = table.seen(*outline.key)
        shown = entity.revision_for(table.viewer) if entity else 0
        return self._span.revisions[-1] < shown <= outline.latest_revision

    def _following(self, kinds: set[type[Entity]]) -> Seen:
        """What a game sends along with things of some kinds. Once in a page is enough."""
        new, self._kinds_met = kinds - self._kinds_met, kinds | self._kinds_met
        found = (entity for game in GAMES for entity in game.affected_by(self._span.now, new))
        return {(type(entity), entity.id): True for entity in found}

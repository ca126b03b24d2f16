"""The types of event, and choosing among them."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import auto
from functools import cached_property

from awen_api.context import RequestContext
from awen_api.features.revisions import Kinds
from awen_core.campaign.events import NARRATORS as SHARED
from awen_core.campaign.viewers import SPECTATOR, Viewer
from awen_core.games import GAMES
from awen_core.names import unknown
from awen_core.refusals import TooLarge, shortened
from awen_core.values import Word

UNDONE = "action.undone"
WAITING = "waiting.added"

NARRATORS = {each.kind: each for each in (*SHARED, *(n for game in GAMES for n in game.narrators))}
TYPES = frozenset({UNDONE, WAITING, *(type for each in NARRATORS.values() for type in each.types)})

_MOST_NAMES = 200


class EventView(Word):
    """Whose view of events to give: the token's own, or what the whole table may know."""

    OWN = auto()
    SPECTATOR = auto()

    def viewer(self, context: RequestContext) -> Viewer:
        own = context.caller.require_seat()[1]
        return own if self is EventView.OWN else SPECTATOR


@dataclass(frozen=True)
class EventFilter:
    types: frozenset[str] = TYPES
    about: str | None = None
    """The id of something that the events must concern."""

    @classmethod
    def of(cls, names: Iterable[str] | None, about: str | None = None) -> "EventFilter":
        """Each name is a type, or a subject such as "exchange" or "exchange.*". None means all."""
        words = [word.strip().lower() for name in names or () for word in name.split(",")]
        if len(words) > _MOST_NAMES:
            raise TooLarge(f"Name at most {_MOST_NAMES} types of event.")
        types = frozenset(type for word in words if word for type in _types_named(word))
        # In GraphQL, the id of what a campaign has only one of starts with the campaign's.
        return cls(types or TYPES, about.strip().rpartition(":")[2] if about else None)

    @cached_property
    def kinds(self) -> Kinds:
        """Those whose changes can make these events."""
        return frozenset(k for k, each in NARRATORS.items() if self.types.intersection(each.types))


def _types_named(word: str) -> list[str]:
    subject = word.removesuffix("*").removesuffix(".")
    found = [type for type in TYPES if word in (type, "*") or type.partition(".")[0] == subject]
    if not found:
        raise unknown(shortened(word), sorted(TYPES), "a type of event")
    return found

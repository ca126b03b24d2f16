"""An event, as clients get it."""

from pydantic import AwareDatetime

from awen_core.campaign.viewers import Role
from awen_core.campaign.waiting import WaitingItem
from awen_core.values import Id, Value


class Concern(Value):
    """Something that an event is about."""

    kind: str
    """What it is, such as "character"."""
    id: Id
    """The id of the entity."""


class Event(Value):
    """Something that happened, as this viewer may know it."""

    id: str
    """Its id, which is also a cursor. Ids sort as strings in the order of their events."""
    type: str
    """What happened, such as "exchange.rolled"."""
    at: AwareDatetime
    """When it happened."""
    revision: int
    """The revision that its command made. One command can make several events."""
    author: str
    """The name of the token that sent the command."""
    acting_for: str | None = None
    """If that token is a bot's: the name of the seat that it acted for."""
    role: Role
    """The place at the table from which the command was sent."""
    text: str
    """One line of plain text that says what happened."""
    details: tuple[str, ...] = ()
    """Further lines, such as the account of a roll."""
    concerns: tuple[Concern, ...] = ()
    """The things that it is about. The first is the one that changed."""
    waiting: WaitingItem | None = None
    """For "waiting.added": what needed the viewer then."""
    undid: int | None = None
    """For "action.undone": the revision whose events have been taken back."""
    undid_through: int | None = None
    """Where opponents' moves were taken back with it: the revision of the last of them."""


class EventPage(Value):
    """Some events in a row."""

    events: tuple[Event, ...]
    """The events, oldest first."""
    cursor: str
    """Send this as `after` to read on from here."""
    more: bool
    """Whether there may be later events already. This can be true of an empty page."""
    earlier: str | None = None
    """When paging back: send this as `before` for the page before. None at the beginning."""

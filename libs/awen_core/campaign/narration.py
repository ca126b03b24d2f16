"""Telling a viewer what happened, from how a thing looked to them before and after a command."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar, cast

from awen_core.campaign.entities import Entity
from awen_core.campaign.players import Player
from awen_core.campaign.table import Change, Table
from awen_core.campaign.viewers import SPECTATOR
from awen_core.names import listed
from awen_core.values import Id, Value

V = TypeVar("V", bound=Value)

_LONGEST_QUOTATION = 200
_STOP_AFTER_A_QUOTED_ONE = re.compile(r"(?<=[.!?…]”)\.$")
_OPENING_WORD = re.compile(r"^(the|an?|someone) ")  # Any other is a user's, and stays as typed.


class Told(NamedTuple):
    """One line about what happened, and any more that there is to say."""

    text: str
    details: Sequence[str] = ()


class SeenChange(Generic[V]):
    """One change as a viewer saw it. Sentences are made from its views, so they hold no secret."""

    def __init__(self, change: Change, earlier: Table, table: Table) -> None:
        self.earlier, self.table = earlier, table
        self.is_new, self.is_deleted = change.before is None, change.after is None
        # The stored copies in sight, for deciding without a view that there is nothing to tell.
        self.was: Any = change.before if change.before and change.before.seen_by(earlier) else None
        self.now: Any = change.after if change.after and change.after.seen_by(table) else None
        self.mentioned: dict[tuple[str, Id], Entity] = {}

    @property
    def is_update(self) -> bool:
        """Whether it was in sight both before and after."""
        return bool(self.was and self.now)

    @cached_property
    def before(self) -> V:
        return cast(V, self.was.view(self.earlier))

    @cached_property
    def after(self) -> V:
        return cast(V, self.now.view(self.table))

    @property
    def view(self) -> V:
        """How it last looked."""
        return self.after if self.now else self.before

    @cached_property
    def differences(self) -> list[str]:
        """The fields in which an update can be seen."""
        if not self.is_update:
            return []
        before, after = vars(self.before), vars(self.after)
        return [name for name in after if name != "revision" and before[name] != after[name]]

    def mention(self, id: Id | None, *kinds: type[Entity]) -> Any:
        """The entity in sight with this id, if there is one. The event then concerns it."""
        tables = self.table, self.earlier
        found = next(filter(None, (t.seen(kind, id) for t in tables for kind in kinds)), None)
        if found:
            self.mentioned[found.kind, found.id] = found
        return found

    def has_secrets(self) -> bool:
        """Whether anything that has been mentioned is out of the whole table's sight."""
        table = (self.table if self.now else self.earlier).seen_as(SPECTATOR)
        return not all(each.seen_by(table) for each in self.mentioned.values())

    def name(self, id: Id | None, *kinds: type[Entity]) -> str:
        found = self.mention(id, *kinds)
        return (found.name or "a new character") if found else "someone unseen"


Teller = Callable[[SeenChange[Any]], Told | str | None]


class Happening(NamedTuple):
    """An event, before the log has given it an id, a time and an author."""

    type: str
    place: int
    """Its place among the events that one change can make."""
    text: str
    details: tuple[str, ...]
    concerns: tuple[tuple[str, Id], ...]


@dataclass(frozen=True)
class Narrator:
    """The events of one kind of entity.

    Events' ids are made from `order` and from each teller's place, and clients keep those ids.
    So never change an `order`, and add a teller only at the end.
    """

    kind: type[Entity]
    subject: str
    """The first half of each type, such as "character"."""
    order: int
    """Where its events come among those of one command, from 1 to 89."""
    tellers: Mapping[str, Teller] = field(hash=False)
    """By the second half of the type. Each gives nothing unless that is what happened."""

    @cached_property
    def types(self) -> tuple[str, ...]:
        return tuple(f"{self.subject}.{verb}" for verb in self.tellers)

    def narrate(self, seen: SeenChange[Any], wanted: frozenset[str]) -> Iterator[Happening]:
        if not (entity := seen.now or seen.was):
            return
        for place, (type, tell) in enumerate(zip(self.types, self.tellers.values(), strict=True)):
            seen.mentioned = {(entity.kind, entity.id): entity}
            if type in wanted and (told := tell(seen)):
                text, details = Told(told) if isinstance(told, str) else told
                if seen.has_secrets() and not type.endswith(".hidden"):
                    text = f"In secret: {_as_line(text)}"
                lines = tuple(" ".join(line.split()) for line in details)
                yield Happening(type, place, _as_line(text), lines, tuple(seen.mentioned))


def _as_line(text: str) -> str:
    line = _STOP_AFTER_A_QUOTED_ONE.sub("", " ".join(text.split()))
    return _OPENING_WORD.sub(lambda found: found[0].capitalize(), line)


def quoted(words: str) -> str:
    """A user's words within a sentence, cut short if they are long."""
    line = " ".join(words.split())
    return f"“{line if len(line) <= _LONGEST_QUOTATION else line[: _LONGEST_QUOTATION - 1] + '…'}”"


def deeds(name: str, objects: Mapping[str, Sequence[str]]) -> str:
    """A sentence from verbs and their objects, such as "Hel gains Rope and Axe." May be empty."""
    said = listed(f"{verb} {listed(things)}" for verb, things in objects.items() if things)
    return said and f"{name} {said}."


def life_cycle(
    title: Callable[[SeenChange[Any]], str],
    *,
    created: str = "{} is added.",
    deleted: str = "{} is deleted.",
    details: Callable[[Any], Sequence[str]] = lambda _: (),
    told_elsewhere: str = "",
    can_hide: bool = False,
) -> dict[str, Teller]:
    """The tellers that most kinds share. `told_elsewhere` lists fields that are no mere edit."""

    def tell_created(seen: SeenChange[Any]) -> Told | None:
        return _introduced(seen, created) if seen.is_new else None

    def tell_revealed(seen: SeenChange[Any]) -> Told | None:
        is_shown = "hidden" in seen.differences and not seen.after.hidden
        comes_into_sight = seen.now and not (seen.was or seen.is_new)
        return _introduced(seen, "{} is revealed.") if is_shown or comes_into_sight else None

    def _introduced(seen: SeenChange[Any], sentence: str) -> Told:
        return Told(sentence.format(title(seen)), [*filter(None, details(seen.after))])

    def tell_hidden(seen: SeenChange[Any]) -> str | None:
        is_hidden = "hidden" in seen.differences and seen.after.hidden
        return f"{title(seen)} is hidden." if is_hidden else None

    def tell_changed(seen: SeenChange[Any]) -> str | None:
        skipped = ("hidden", *told_elsewhere.split())
        fields = [name.replace("_", " ") for name in seen.differences if name not in skipped]
        if fields == ["name"] and seen.before.name and seen.after.name:
            return f"{seen.before.name} is now called {seen.after.name}."
        if fields == ["player"] and (seat := seen.mention(seen.after.player, Player)):
            return f"{title(seen)} is given to {seat.name}."
        return f"{title(seen)} is changed: {listed(fields)}." if fields else None

    def tell_deleted(seen: SeenChange[Any]) -> str | None:
        return deleted.format(title(seen)) if seen.is_deleted else None

    tellers = {"created": tell_created, "changed": tell_changed, "deleted": tell_deleted}
    return tellers | ({"revealed": tell_revealed, "hidden": tell_hidden} if can_hide else {})


def on_update(tell: Teller, *fields: str) -> Teller:
    """A teller that is asked only when one of some fields can be seen to differ."""
    return lambda seen: None if set(fields).isdisjoint(seen.differences) else tell(seen)


def setting(subject_line: str) -> dict[str, Teller]:
    """For what a campaign has one of, which is stored only once it differs from the default."""
    return {"changed": lambda seen: subject_line if seen.is_new or seen.differences else None}

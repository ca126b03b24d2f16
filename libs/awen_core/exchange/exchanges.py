"""A whole exchange in one step, and its record."""

from enum import StrEnum, auto
from typing import ClassVar

from pydantic import Field

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.entities import Entity, Identified
from awen_core.campaign.table import Table
from awen_core.campaign.viewers import Role
from awen_core.characters.character import played
from awen_core.exchange.calling import Call, check_order
from awen_core.exchange.comparison import Verdict, compare, pairs
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id, Name, Value


class Party(StrEnum):
    """One of the two sides of an exchange."""

    ACTOR = auto()
    OPPOSITION = auto()


class Hand(Value):
    """What one side brought and rolled."""

    character: Id | None = None
    """The character, unless the side is a bare threat."""
    calls: tuple[Call, ...] = ()
    """What was called, in order."""
    faces: tuple[int, ...]
    """Every die compared, highest first."""


class Pair(Value):
    """Two dice compared."""

    actor: int | None
    """The actor's face, or none once they have run dry."""
    opposition: int | None
    """The opposition's face, or none once it has run dry."""
    verdict: Verdict
    """What the pair decided."""


class ExchangeFields(Value):
    actor: Hand
    """The side that acted."""
    opposition: Hand
    """The side that responded."""
    winner: Party
    """Who won."""
    successes: int
    """The winner's successes."""
    pairs: tuple[Pair, ...]
    """The comparison, pair by pair."""


class ExchangeView(ExchangeFields, Identified):
    """One roll of two sides against each other."""


class Exchange(ExchangeFields, Entity):
    kind: ClassVar[str] = "exchange"

    hidden: bool

    def seen_by(self, table: Table) -> bool:
        return table.viewer.is_guide or not self.hidden

    def view(self, table: Table) -> ExchangeView:
        return ExchangeView.of(self)


class RollExchange(Command):
    """Play a whole exchange in one step."""

    roles: ClassVar[frozenset[Role]] = AT_THE_TABLE

    character: Id
    """Who acts."""
    calls: tuple[Name, ...] = Field(max_length=60)
    """The traits they call, in order."""
    threat: int = Field(ge=0, le=60)
    """The dice that oppose them."""

    def apply(self, table: Table) -> Exchange:
        character = played(table, self.character)
        calls = [Call.of(character.trait(name)) for name in self.calls]
        check_order(calls)
        if not calls and not self.threat:
            raise AgainstTheRules("Neither side has a die to roll, so nothing could break the tie.")
        while True:
            ours, theirs = table.dice.roll(len(calls)), table.dice.roll(self.threat)
            if score := compare(ours, theirs):
                break
        exchange = Exchange(
            id=table.new_id(),
            hidden=character.hidden,
            actor=Hand(character=character.id, calls=tuple(calls), faces=tuple(sorted(ours)[::-1])),
            opposition=Hand(faces=tuple(sorted(theirs)[::-1])),
            winner=Party.ACTOR if score > 0 else Party.OPPOSITION,
            successes=abs(score),
            pairs=tuple(
                Pair(actor=a or None, opposition=b or None, verdict=verdict)
                for a, b, verdict in pairs(ours, theirs)
            ),
        )
        return table.put(exchange)

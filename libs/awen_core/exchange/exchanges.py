"""The exchange as a stored thing, and who may act in it."""

from typing import Self

from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Table, remembered
from awen_core.campaign.viewers import GUIDE
from awen_core.campaign.visibility import Public
from awen_core.characters.character import Character, may_control
from awen_core.exchange.account import describe
from awen_core.exchange.hands.refreshing import refresh
from awen_core.exchange.record.state import ExchangeState, Party, Stage
from awen_core.exchange.views import ExchangeView
from awen_core.injuries.curses import Curse
from awen_core.projects.projects import Project
from awen_core.refusals import TooLarge
from awen_core.scenes.conditions import Condition
from awen_core.scenes.scene import Scene

MAX_OPEN = 200


class Exchange(ExchangeState, Entity):
    kind = "exchange"

    hidden: Public[bool] = False

    def seen_by(self, table: Table) -> bool:
        """An exchange in which the viewer knows of nobody is not there for them at all."""
        figures = [hand.who for hand in (self.actor, self.opposition) if hand.who]
        in_sight = not self.hidden and any(figure.seen_by(table) for figure in figures)
        return table.viewer.is_guide or in_sight

    def view(self, table: Table) -> ExchangeView:
        current = refresh(table, self)
        return current.show(ExchangeView, table.viewer, **describe(table, current))

    def as_seen(self, table: Table) -> Self | None:
        """A finished exchange goes into an export if none of it is kept from the viewer."""
        whole = not self.stage.is_open and self.view(table) == self.view(table.seen_as(GUIDE))
        return self if whole else None

    def undone(self, before: Self | None, after: Self | None) -> Self | None:
        """No roll vanishes: undoing one leaves it on record, and closed for good."""
        rolled_since = self.result and not (before and before.result)
        return (
            self.but(stage=Stage.UNDONE) if rolled_since or self.stage is Stage.UNDONE else before
        )

    def is_run_by(self, table: Table, party: Party) -> bool:
        """Whether the viewer may act for a side. Threats and injuries are the Guide's."""
        hand = self.hand(party)
        character = table.find(Character, hand.who.id) if hand.who and not hand.family else None
        return table.viewer.is_guide or bool(character and may_control(table, character))


@remembered()
def current_exchange(table: Table, id: str) -> Exchange:
    """An exchange as it now stands, less whatever its hands have lost since it was stored."""
    return refresh(table, table.get(Exchange, id))


def open_exchanges(table: Table) -> list[Exchange]:
    listed = table.several(Exchange, Scene.at(table).open_exchanges)
    return [exchange for exchange in listed if exchange.stage.is_open]


def save_exchange(table: Table, exchange: Exchange) -> Exchange:
    """Store an exchange, and keep the scene's list of open ones true."""
    was = table.find(Exchange, exchange.id)
    exchange = table.put(exchange)
    if exchange.stage.is_open != bool(was and was.stage.is_open):
        ids = [other.id for other in open_exchanges(table)]
        if exchange.stage.is_open and len(ids) >= MAX_OPEN:
            raise TooLarge(f"{MAX_OPEN} exchanges are open already. Finish or cancel some.")
        ids += [exchange.id] if exchange.stage.is_open else []
        table.put(Scene.at(table).but(open_exchanges=ids))
    return exchange


def following_changes(table: Table, kinds: set[type[Entity]]) -> list[Exchange]:
    """The exchanges in sight that may look different once things of these kinds have changed."""
    if kinds.isdisjoint({Character, Condition, Curse, Project, Scene}):
        return []
    waiting = (each for each in open_exchanges(table) if each.stage.is_before_the_roll)
    return [exchange for exchange in waiting if exchange.seen_by(table)]

"""Spending a turn to roll dice and set them aside for allies (section 6, "Assistance")."""

from pydantic import Field

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.table import Table
from awen_core.catalog.mechanics import Limit
from awen_core.catalog.triggers import Circumstance
from awen_core.characters.character import Character, SetAside
from awen_core.characters.praxes import limit_of
from awen_core.exchange.hands.declaring import Intent, declare, make_hand
from awen_core.exchange.hands.pools import entered_dice, gather, throw
from awen_core.exchange.hands.preparing import HandChoices, prepare
from awen_core.exchange.record.calls import Source
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Stakes
from awen_core.exchange.record.state import Party
from awen_core.exchange.resolving.spending import note_service, spend
from awen_core.refusals import AgainstTheRules, InvalidInput
from awen_core.scenes.scene import take_turn
from awen_core.values import Id


class Assist(HandChoices, Intent, Command):
    """Spend a turn helping: call traits, roll, and set the dice aside until your next turn."""

    roles = AT_THE_TABLE

    character: Id
    """Who helps."""
    allies: tuple[Id, ...] = Field((), max_length=50)
    """Whom they help. By default, anyone."""
    against: Id | None = None
    """The foe they are harrying, whose injuries they can call."""

    def apply(self, table: Table) -> Character:
        if self.stakes != Stakes() or self.boost:
            raise InvalidInput("Assisting wins nothing by itself, so it has no stakes or boost.")
        allies = tuple(table.get(Character, id).id for id in self.allies)
        record = declare(
            table, make_hand(table, self.character, None), self, self.against, turn=True
        )
        aside = table.get(Character, self.character).set_aside
        if aside and aside.this_round:
            raise AgainstTheRules("The dice set aside this round stand. Assist again next round.")
        record = record.but(circumstances=(*record.circumstances, Circumstance.ASSISTING))
        record = prepare(table, record, Party.ACTOR, self)
        side = ExchangeSide(table, record, Party.ACTOR)
        pool, limits = gather(side), [*filter(None, map(limit_of, side.called))]
        limits += [Limit.THROWN for call in pool.calls if call.source is Source.GEAR]
        pool = throw(pool, entered_dice(pool, self.entered) if self.entered else table.dice)
        if not pool.faces:
            raise AgainstTheRules("Call at least one trait, or there is no die to set aside.")
        entered = bool(self.entered)
        spend(table, record.actor.who, pool, won=False, entered=entered)
        note_service(table, self.character)
        take_turn(table, self.character)
        aside = SetAside.of(pool, faces=pool.faces, allies=allies, entered=entered, limits=limits)
        return table.put(table.get(Character, self.character).but(set_aside=aside))

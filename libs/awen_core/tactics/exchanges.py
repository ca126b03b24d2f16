"""The next step that an opponent takes by itself in an open exchange."""

from collections.abc import Callable
from functools import partial

from awen_core.campaign.commands import Command
from awen_core.campaign.table import Table
from awen_core.characters.tactics import Decision, Tactics
from awen_core.exchange.commands.opening import RespondToExchange
from awen_core.exchange.commands.steps import Allocate, CancelExchange, ReadyHand, RollDice
from awen_core.exchange.exchanges import Exchange, current_exchange
from awen_core.exchange.next_steps import ExchangeStep, open_steps, standstill
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Outcome
from awen_core.exchange.record.state import Party, Stage
from awen_core.tactics import choices
from awen_core.values import Id

Step = Callable[[], Command]
"""Makes a step's command. That can be slow, and is not needed to know that there is a step."""

_STAKES = (Outcome.YES_OR_NO, Outcome.INJURE, Outcome.HOLD_OFF)


def has_marked_side(table: Table, exchange: Exchange) -> bool:
    sheets = (ExchangeSide(table, exchange, party).character for party in Party)
    return any(sheet and sheet.tactics for sheet in sheets)


def next_step(table: Table, id: Id) -> Step | None:
    """None while the exchange is waiting for people. `table` is the Guide's."""
    stored = table.get(Exchange, id)
    if not (stored.stage.is_open and has_marked_side(table, stored)):
        return None
    exchange = current_exchange(table, id)
    sides = (ExchangeSide(table, exchange, party) for party in Party)
    playing = [(side, tactics) for side in sides if (tactics := _tactics_for(side))]
    if standstill(table, exchange):
        is_moot = any(_calls_off(side) for side, _ in playing)
        return partial(CancelExchange, exchange=id) if is_moot else None
    return next(filter(None, (_step(id, side, tactics) for side, tactics in playing)), None)


def will_make_its_hand(table: Table, id: Id) -> bool:
    """Whether the actor is an opponent that will make up its hand once it has a response."""
    exchange = table.get(Exchange, id)
    if exchange.stage is not Stage.RESPONDING:
        return False
    tactics = _tactics_for(ExchangeSide(table, exchange, Party.ACTOR))
    return bool(tactics and Decision.HAND not in tactics.left_to_guide)


def _tactics_for(side: ExchangeSide) -> Tactics | None:
    """Tactics cover rolls against a character or a series, but no project, duel or healing."""
    tactics = side.character and side.character.tactics_in_force
    if not (tactics and side.facing.hand.who and side.hand.stakes.outcome in _STAKES):
        return None
    calls_suit = side.facing.hand.family or choices.is_its_kind_of_fight(tactics, side)
    return tactics if calls_suit or not tactics.calls else None


def _calls_off(side: ExchangeSide) -> bool:
    """An action of its own that cannot go on, or anything against it once it is beaten."""
    return side.party is Party.ACTOR or bool(side.character and side.character.out_of_play)


def _step(id: Id, side: ExchangeSide, tactics: Tactics) -> Step | None:
    may, record, left = open_steps(side), side.record, tactics.left_to_guide
    fights_on = not (side.character and choices.is_beaten(side.character))
    if ExchangeStep.RESPOND_TO_EXCHANGE in may and Decision.RESPONSE not in left and fights_on:
        return lambda: RespondToExchange.of(choices.response(tactics, side), exchange=id)
    if ExchangeStep.ALLOCATE in may and Decision.PLACING not in left:
        return partial(Allocate, exchange=id, placing=tactics.placing)
    if ExchangeStep.ROLL_DICE in may and side.hand.ready:
        return partial(RollDice, exchange=id)
    is_unmade = record.stage is Stage.CALLING and not side.hand.ready
    if is_unmade and not record.is_cast(side.party) and Decision.HAND not in left:
        return lambda: ReadyHand(exchange=id, side=side.party, hand=choices.hand(tactics, side))
    return None

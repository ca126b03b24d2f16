"""What open exchanges and due series need from a viewer."""

from collections.abc import Iterable, Iterator

from pydantic.alias_generators import to_camel

from awen_core.campaign.table import Table
from awen_core.campaign.waiting import WaitingItem, falls_to
from awen_core.characters.character import Character
from awen_core.exchange.account import THE_THREAT
from awen_core.exchange.exchanges import Exchange, current_exchange, open_exchanges
from awen_core.exchange.hands.calling import available
from awen_core.exchange.next_steps import (
    ExchangeStep,
    obstacle,
    open_steps,
    shows_calls,
    standstill,
)
from awen_core.exchange.record.calls import Call, Source
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.state import Hand, Party
from awen_core.injuries.series import DueSeries, due_series

_PROMPTS = {
    ExchangeStep.RESPOND_TO_EXCHANGE: "{other} is acting against {own}. Respond.",
    ExchangeStep.CALL_TRAITS: "Call traits for {own}, against {other}.",
    ExchangeStep.READY_HAND: "Say when {own} is ready to roll against {other}.",
    ExchangeStep.ROLL_DICE: "Roll the dice for {own}, against {other}.",
    ExchangeStep.ALLOCATE: "{own} has won against {other}. Allocate the successes.",
}
_DEAD_HEAT = "It was a dead heat. Throw again for {own}, against {other}."


def waiting_in_play(table: Table) -> Iterator[WaitingItem]:
    for exchange in open_exchanges(table):
        if exchange.seen_by(table):
            yield from waiting_in_exchange(table, exchange.id)
    if table.viewer.is_guide:
        yield from waiting_on_series(table, due_series(table))


def waiting_in_exchange(table: Table, id: str) -> Iterator[WaitingItem]:
    """An exchange that neither side can take further is the Guide's to cancel."""
    exchange = current_exchange(table, id)
    if not (table.viewer.is_guide or any(exchange.is_run_by(table, party) for party in Party)):
        return
    sides = () if standstill(table, exchange) else (ExchangeSide(table, exchange, p) for p in Party)
    due = [(side, may) for side in sides if _is_due(side, may := open_steps(side))]
    for side, may in due:
        if _is_left_to_viewer(table, exchange, side.party):
            yield _item(table, exchange, side, may)
    if not due and table.viewer.is_guide and (reason := obstacle(table, exchange)):
        text = f"An exchange cannot go on. {reason}"
        yield WaitingItem(text=text, command="cancelExchange", exchange=exchange.id)


def _is_due(side: ExchangeSide, may: tuple[ExchangeStep, ...]) -> bool:
    return _next_step(may, side.hand, can_call=False) is not None


def _next_step(may: tuple[ExchangeStep, ...], hand: Hand, *, can_call: bool) -> ExchangeStep | None:
    """None for a side that is ready, and waits for the other."""
    wanted = [ExchangeStep.RESPOND_TO_EXCHANGE, ExchangeStep.ALLOCATE]
    if can_call:
        wanted.append(ExchangeStep.CALL_TRAITS)
    wanted.append(ExchangeStep.ROLL_DICE)
    if not hand.ready:
        wanted.append(ExchangeStep.READY_HAND)
    return next((step for step in wanted if step in may), None)


def _first_calls(side: ExchangeSide, may: tuple[ExchangeStep, ...]) -> list[Call]:
    """What a side could call, if it has yet to begin. This is slow, so nothing else asks."""
    has_begun = side.hand.calls or side.hand.ready
    return available(side) if not has_begun and shows_calls(side, may) else []


def _is_left_to_viewer(table: Table, exchange: Exchange, party: Party) -> bool:
    if not table.viewer.is_guide:
        return exchange.is_run_by(table, party)
    hand = exchange.hand(party)
    character = table.find(Character, hand.who.id) if hand.who and not hand.family else None
    return falls_to(table.viewer, character.player if character else None, hidden=exchange.hidden)


def _item(
    table: Table, exchange: Exchange, side: ExchangeSide, may: tuple[ExchangeStep, ...]
) -> WaitingItem:
    calls = _first_calls(side, may)
    step = _next_step(may, side.hand, can_call=bool(calls))
    assert step
    character = side.character and table.seen(Character, side.character.id)
    view = exchange.view(table)
    names = {Party.ACTOR: view.actor.name, Party.OPPOSITION: view.opposition.name}
    names = {side: name.lower() if name == THE_THREAT else name for side, name in names.items()}
    prompt = _DEAD_HEAT if step is ExchangeStep.READY_HAND and view.dead_heats else _PROMPTS[step]
    text = prompt.format(own=names[side.party], other=names[side.party.other])
    return WaitingItem(
        text=text[0].upper() + text[1:],
        command=to_camel(step),
        alternatives=tuple(to_camel(other) for other in may if other is not step),
        options=tuple(call.name if call.source is Source.TRAIT else call.label for call in calls),
        character=character and character.id,
        exchange=exchange.id,
        side="actor" if side.party is Party.ACTOR else "opposition",
    )


def waiting_on_series(table: Table, series: Iterable[DueSeries]) -> Iterator[WaitingItem]:
    """Those whose turn is already being rolled are left out."""
    for due in series:
        begun = {(e.actor.who.id, e.actor.family) for e in open_exchanges(table) if e.actor.who}
        if (due.character, due.family) not in begun:
            bearer = table.get(Character, due.character)
            text = f"{bearer.name}'s {due.family} injuries form a series, which is owed a turn."
            yield WaitingItem.of(due, text=text, command="triggerSeries")

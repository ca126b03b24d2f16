"""What an open exchange is waiting for, what each side can do, and how it is likely to go."""

from collections.abc import Iterator
from enum import auto

from awen_core.campaign.table import Table
from awen_core.characters.character import Character
from awen_core.exchange.calling import Call, Source
from awen_core.exchange.concealment import is_concealed
from awen_core.exchange.exchanges import Exchange
from awen_core.exchange.footing import Footing
from awen_core.exchange.inflicting import blow_of
from awen_core.exchange.offers import available, best_of
from awen_core.exchange.pools import as_side, gather
from awen_core.exchange.record import Party, Stage
from awen_core.exchange.standing import final_pools
from awen_core.injuries.placing import Placing
from awen_core.injuries.series import SERIES, is_series
from awen_core.odds import Side
from awen_core.refusals import Refusal
from awen_core.values import Id, Name, Value, Word


class ExchangeStep(Word):
    """A step of an exchange, named after the mutation that takes it."""

    RESPOND_TO_EXCHANGE = auto()
    CALL_TRAITS = auto()
    USE_GEAR = auto()
    TAKE_HELP = auto()
    READY_HAND = auto()
    ROLL_DICE = auto()
    ALLOCATE = auto()


_PREPARING = (
    ExchangeStep.CALL_TRAITS,
    ExchangeStep.USE_GEAR,
    ExchangeStep.TAKE_HELP,
    ExchangeStep.READY_HAND,
)


class Turn(Value):
    """What one side may do next. The Guide can always do it for them."""

    side: Party
    """The side."""
    character: Id | None
    """Its character. None where the side is the Guide's."""
    yours: bool
    """Whether the viewer acts for this side."""
    may: tuple[ExchangeStep, ...]
    """What it may do."""
    available: tuple[Call, ...] = ()
    """Everything it can call, lowest rating first. Whether each applies is the table's say."""
    best: tuple[Call, ...] = ()
    """The order of those that gives most dice without spending a flask."""


class Room(Value):
    """Where the injuries just won can go."""

    family: Name
    """The family in the stakes."""
    count: int
    """How many injuries there are to place."""
    ratings: tuple[int, ...]
    """The ratings that are free."""
    elsewhere: int
    """How many may go to another family: a poison's, or those that there is no room for."""
    spread: bool
    """Whether one must be rated 4 or less and another 5 or more."""
    completes_series: tuple[int, ...]
    """A warning: placing all of these would complete a series. Empty if this win cannot."""


def turns(table: Table, exchange: Exchange) -> Iterator[Turn]:
    for party in Party:
        if may := _may(exchange, party):
            yield _turn(Footing(table, exchange, party), may, exchange.is_run_by(table, party))


def _turn(side: Footing, may: tuple[ExchangeStep, ...], yours: bool) -> Turn:
    character = side.character and side.table.seen(Character, side.character.id)
    turn = Turn(side=side.party, character=character and character.id, yours=yours, may=may)
    if ExchangeStep.CALL_TRAITS not in may or is_concealed(side.table, side.hand):
        return turn
    calls = available(side)
    free = [call for call in calls if call.source is not Source.GEAR]
    return turn.but(available=calls, best=best_of(side, free))


def _may(exchange: Exchange, party: Party) -> tuple[ExchangeStep, ...]:
    preparing: tuple[ExchangeStep, ...] = _PREPARING
    if exchange.is_cast(party):
        preparing = () if exchange.hand(party).ready else (ExchangeStep.READY_HAND,)
    match exchange.stage:
        case Stage.RESPONDING:
            return preparing if party is Party.ACTOR else (ExchangeStep.RESPOND_TO_EXCHANGE,)
        case Stage.CALLING:
            rolling = (ExchangeStep.ROLL_DICE,) if exchange.hand(party.other).ready else ()
            return preparing + rolling
        case Stage.ALLOCATING if exchange.result and exchange.result.winner is party:
            return (ExchangeStep.ALLOCATE,)
    return ()


def _in_the_open(table: Table, exchange: Exchange) -> bool:
    hands = exchange.actor, exchange.opposition
    return exchange.stage is Stage.CALLING and not any(is_concealed(table, h) for h in hands)


def obstacle(table: Table, exchange: Exchange) -> str | None:
    """Why the dice cannot be thrown as things stand."""
    try:
        if _in_the_open(table, exchange):
            final_pools(Footing(table, exchange, Party.ACTOR))
    except Refusal as refusal:
        return refusal.message
    return None


def sides(table: Table, exchange: Exchange) -> tuple[Side, Side] | None:
    """Both hands for the odds, unless those would give a hidden threat away."""
    if not _in_the_open(table, exchange) or obstacle(table, exchange):
        return None
    pools = [gather(Footing(table, exchange, party)) for party in Party]
    helpers = [helper.who for pool in pools for helper in pool.help if helper.who and helper.dice]
    if any(not who.shows_dice(table) for who in helpers):
        return None
    return as_side(pools[0]), as_side(pools[1])


def room(table: Table, exchange: Exchange) -> Room | None:
    result = exchange.result if exchange.stage is Stage.ALLOCATING else None
    blow = result and blow_of(Footing(table, exchange, result.winner), result)
    if not (blow and blow.victim.seen_by(table)):
        return None
    family, count = blow.family, blow.result.successes
    spread = blow.result.spread and count > 1
    gaps = sorted(SERIES - {*family.ratings, *blow.hostile})
    low = [placement.rating for placement in blow.placed(Placing.LOW)]
    completes = family.takes_turns and is_series([*family.ratings, *low], blow.hostile)
    return Room(
        family=family.name,
        count=count,
        ratings=tuple(family.free),
        elsewhere=blow.elsewhere,
        spread=spread,
        completes_series=tuple(gaps) if completes else (),
    )

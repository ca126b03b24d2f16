"""What an open exchange is waiting for, what each side can do, and how it is likely to go.

Each question is put to the exchange as it now stands, which is what `current_exchange` gives.
"""

from collections.abc import Callable, Iterator
from enum import auto

from awen_core.campaign.table import Table
from awen_core.characters.character import Character
from awen_core.exchange.exchanges import Exchange
from awen_core.exchange.hands.calling import available, best_calls_among
from awen_core.exchange.hands.readiness import check_can_act, final_pools
from awen_core.exchange.record.calls import Call, Source
from awen_core.exchange.record.concealment import concealing_refusals, is_concealed, shows_margin
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.state import Party, Stage
from awen_core.exchange.resolving.inflicting import blow_of
from awen_core.exchange.resolving.successes import OddsFunction, odds_of
from awen_core.injuries.placing import Placing
from awen_core.injuries.series import SERIES, is_series
from awen_core.odds import Odds, exchange_odds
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
    controlled: bool
    """Whether the viewer acts for this side."""
    yours: bool
    """Whether the exchange is waiting for the viewer to act for this side. It is not while the
    side is ready and cannot roll yet, although it may still change its hand."""
    may: tuple[ExchangeStep, ...]
    """What it may do."""
    available: tuple[Call, ...] = ()
    """Everything it can call, lowest rating first. Whether each applies is the table's say."""
    best: tuple[Call, ...] = ()
    """The order of calls that gives most dice without spending a flask."""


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
    """Only steps that would be accepted. An exchange that has lapsed has none."""
    for party in Party:
        side = ExchangeSide(table, exchange, party)
        if may := open_steps(side):
            yield _turn(side, may, exchange.is_run_by(table, party))


def _turn(side: ExchangeSide, may: tuple[ExchangeStep, ...], controlled: bool) -> Turn:
    character = side.character and side.table.seen(Character, side.character.id)
    has_done_its_part = side.hand.ready and may == _PREPARING
    turn = Turn(
        side=side.party,
        character=character and character.id,
        controlled=controlled,
        yours=controlled and not has_done_its_part,
        may=may,
    )
    if not shows_calls(side, may):
        return turn
    calls = available(side)
    free = [call for call in calls if call.source is not Source.GEAR]
    return turn.but(available=calls, best=best_calls_among(side, free))


def shows_calls(side: ExchangeSide, may: tuple[ExchangeStep, ...]) -> bool:
    """Whether the viewer is told what a side can call. That would give a concealed one away."""
    return ExchangeStep.CALL_TRAITS in may and not is_concealed(side.table, side.hand)


def open_steps(side: ExchangeSide) -> tuple[ExchangeStep, ...]:
    record = side.record
    if record.stage is Stage.ALLOCATING and record.result and record.result.winner is side.party:
        return (ExchangeStep.ALLOCATE,)
    if not record.stage.is_before_the_roll or side.lapse or side.facing.lapse:
        return ()
    if record.stage is Stage.RESPONDING and side.party is Party.OPPOSITION:
        return () if _refusal(check_can_act, side) else (ExchangeStep.RESPOND_TO_EXCHANGE,)
    may: tuple[ExchangeStep, ...] = _PREPARING
    if record.is_cast(side.party):
        may = () if side.hand.ready else (ExchangeStep.READY_HAND,)
    if record.stage is Stage.CALLING and side.facing.hand.ready and not _refusal(final_pools, side):
        may += (ExchangeStep.ROLL_DICE,)
    return may


def _refusal(check: Callable[[ExchangeSide], object], side: ExchangeSide) -> str | None:
    try:
        check(side)
    except Refusal as refusal:
        return refusal.message
    return None


def obstacle(table: Table, exchange: Exchange) -> str | None:
    """Why the exchange cannot go on as things stand."""
    if exchange.stage is Stage.CALLING:
        return _refusal(final_pools, ExchangeSide(table, exchange, Party.ACTOR))
    return standstill(table, exchange)


def standstill(table: Table, exchange: Exchange) -> str | None:
    """An obstacle that no change of hands can remove, such as a side that is out of play."""
    if not exchange.stage.is_before_the_roll:
        return None
    return _refusal(_check_both_standing, ExchangeSide(table, exchange, Party.ACTOR))


def _check_both_standing(actor: ExchangeSide) -> None:
    for side in (actor, actor.facing):
        with concealing_refusals(side.table, side.hand):
            check_can_act(side)


def odds(table: Table, exchange: Exchange, odds_for: OddsFunction = exchange_odds) -> Odds | None:
    """The exact odds of the roll, unless they would give a hidden threat away."""
    concealed = any(is_concealed(table, exchange.hand(party)) for party in Party)
    if exchange.stage is not Stage.CALLING or concealed or obstacle(table, exchange):
        return None
    actor = ExchangeSide(table, exchange, Party.ACTOR)
    pools = final_pools(actor)
    helpers = [helper.who for pool in pools for helper in pool.help if helper.who and helper.dice]
    if any(not who.shows_dice(table) for who in helpers):
        return None
    return odds_of(actor, *pools, odds_for)


def room(table: Table, exchange: Exchange) -> Room | None:
    """None for a viewer from whom the victim is hidden, or the winner's successes are."""
    result = exchange.result if exchange.stage is Stage.ALLOCATING else None
    blow = result and blow_of(ExchangeSide(table, exchange, result.winner), result)
    if not (blow and blow.victim.seen_by(table) and shows_margin(table, exchange)):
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

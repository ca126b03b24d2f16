"""What each legal placement of the injuries just won does to their target."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import combinations

from awen_core.advice.visible_state import visible_copy
from awen_core.campaign.table import Table
from awen_core.catalog.costs import Span
from awen_core.characters.character import Character
from awen_core.characters.injury_families import RATINGS
from awen_core.exchange.exchanges import Exchange
from awen_core.exchange.hands.calling import best_calls_among, calls_named, possible_calls
from awen_core.exchange.hands.declaring import series_turn
from awen_core.exchange.hands.limits import objection
from awen_core.exchange.hands.pools import as_side, gather
from awen_core.exchange.hands.preparing import CallNames
from awen_core.exchange.hands.refreshing import refresh_hand
from awen_core.exchange.record.calls import Source, best_order
from awen_core.exchange.record.concealment import is_concealed, shows_margin
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.state import ExchangeState, Party, Pool, Stage
from awen_core.exchange.resolving.inflicting import Blow, blow_of
from awen_core.exchange.resolving.successes import OddsFunction, odds_of
from awen_core.injuries.placing import is_spread
from awen_core.injuries.series import is_series, out_for
from awen_core.odds import Odds, Side, exchange_odds
from awen_core.refusals import Conflict, Forbidden
from awen_core.values import Id, Name, Value


class NextRoll(Value):
    """The same two sides meeting again, with the winner calling every injury that they can."""

    dice_against: int
    """The dice in hand against the target."""
    chance: float | None
    """The target's chance of winning. None where their own dice are concealed."""


class Peril(Value):
    """The chances of what one series turn does to its bearer."""

    holds_off: float
    """That they hold it off."""
    scene: float
    """That they are out for a scene."""
    day: float
    """That they are out for a day."""
    week: float
    """That they are out for a week."""
    ever: float
    """That they are out for ever."""


class SeriesTurn(Value):
    """The turn that a series of injuries would take."""

    dice: int
    """The dice that it rolls."""
    peril: Peril | None
    """How it is likely to go. None where the bearer's dice are concealed."""


class PlacementOption(Value):
    """One way of placing the injuries."""

    ratings: tuple[int, ...]
    """The ratings to place."""
    next_roll: NextRoll
    """The target's next roll."""
    series: SeriesTurn | None
    """The family's turn. None if it would not be a series that takes turns."""


class PlacementAdvice(Value):
    """Every way of placing a win's injuries in the family at stake."""

    family: Name
    """The family."""
    options: tuple[PlacementOption, ...]
    """The strongest series first, then the most dice against the target, then the lowest."""


class PlacementQuestion(Value):
    """Where should the injuries go?"""

    exchange: Id
    """An exchange that is waiting for its injuries to be placed."""
    holds_with: CallNames | None = None
    """What the target would call against a series. By default, the traits they just called."""


def waiting_blow(table: Table, id: Id) -> Blow:
    """The injuries that an exchange has yet to place, on a table of what the viewer can see."""
    exchange = table.get(Exchange, id)
    result = exchange.result if exchange.stage is Stage.ALLOCATING else None
    # Whatever is hidden is off this table, so a hidden target is as good as none.
    supposed, record = visible_copy(table), ExchangeState.of(exchange)
    blow = result and blow_of(ExchangeSide(supposed, record, result.winner), result)
    if not blow:
        raise Conflict("This exchange has no injuries to place on anyone you know of.")
    if not shows_margin(table, exchange):
        raise Forbidden("The winner's successes are hidden, and the options would give them away.")
    return blow


def placements(
    table: Table, question: PlacementQuestion, odds_for: OddsFunction = exchange_odds
) -> PlacementAdvice:
    blow = waiting_blow(table, question.exchange)
    odds_for, open_target = cache(odds_for), not is_concealed(table, blow.winner.facing.hand)
    again = _Rematch(table, blow, odds_for if open_target else None)
    holding = _holding(blow, question.holds_with) if open_target else None
    options = [
        PlacementOption(
            ratings=ratings,
            next_roll=again.after(ratings),
            series=_series(blow.winner.table, blow, ratings, holding, odds_for),
        )
        for ratings in legal_placements(blow)
    ]
    options.sort(key=_strength, reverse=True)
    return PlacementAdvice(family=blow.family.name, options=tuple(options))


def legal_placements(blow: Blow) -> Iterator[tuple[int, ...]]:
    for ratings in combinations(blow.family.free, blow.result.successes - blow.overflow):
        if not blow.result.spread or is_spread(ratings, blow.family.free):
            yield ratings


def _strength(option: PlacementOption) -> tuple[int, int]:
    return option.series.dice if option.series else 0, option.next_roll.dice_against


def _bearing(blow: Blow, ratings: tuple[int, ...]) -> Character:
    return blow.victim.bearing(blow.family.holding((*blow.family.ratings, *ratings)))


class _Rematch:
    """Both hands as they were, less what the roll used up and help that the viewer cannot count."""

    def __init__(self, table: Table, blow: Blow, odds_for: OddsFunction | None) -> None:
        supposed, record, party = visible_copy(table), blow.winner.record, blow.winner.party
        supposed.put(_bearing(blow, tuple(RATINGS)))
        for each in Party:
            givers = {r: table.seen(Character, r.giver) for r in record.hand(each).help}
            help = [r for r, giver in givers.items() if not giver or giver.shows_threat(table)]
            record = record.with_hand(each, help=help, entered=None)
            record = refresh_hand(supposed, record, each)
        winner = _calling_again(ExchangeSide(supposed, record, party))
        injuries = [call for call in possible_calls(winner) if call.source is Source.INJURY]
        self._calls = [*winner.hand.calls, *(c for c in injuries if not objection(winner, c))]
        self._blow, self._odds_for, self._threat = blow, odds_for, winner.threat
        self._winner = as_side(gather(winner))
        self._target = as_side(gather(_calling_again(winner.facing))) if odds_for else Side()

    def after(self, ratings: tuple[int, ...]) -> NextRoll:
        family = self._blow.family
        held = {*family.ratings, *ratings}
        calls = (c for c in self._calls if c.family != family.name or c.rating in held)
        dice = self._threat + len(best_order(calls, self._threat))
        odds = self._odds_for and self._odds_for(self._target, replace(self._winner, dice=dice))
        return NextRoll(dice_against=dice, chance=float(odds.win) if odds else None)


def _calling_again(side: ExchangeSide) -> ExchangeSide:
    """The winner's old calls on the target's injuries are made afresh for each placement."""
    won = side.record.result and side.record.result.winner is side.party
    kept = [call for call in side.hand.calls if not (won and call.source is Source.INJURY)]
    return side.calling(best_calls_among(side, kept))


def _holding(blow: Blow, names: CallNames | None) -> Pool:
    table = visible_copy(blow.winner.table)
    table.put(_bearing(blow, tuple(RATINGS)))
    side = ExchangeSide(table, series_turn(blow.victim, blow.family), Party.OPPOSITION)
    traits = [call for call in blow.winner.facing.hand.calls if call.source is Source.TRAIT]
    calls = traits if names is None else calls_named(side, names)
    return gather(side.calling(best_calls_among(side, calls)))


def _series(
    table: Table, blow: Blow, ratings: tuple[int, ...], holding: Pool | None, odds_for: OddsFunction
) -> SeriesTurn | None:
    family = blow.family
    if not (family.takes_turns and is_series((*family.ratings, *ratings), blow.hostile)):
        return None
    table.put(_bearing(blow, ratings))
    series = ExchangeSide(table, series_turn(blow.victim, blow.family), Party.ACTOR)
    pool = gather(series)
    peril = holding and _peril(odds_of(series, pool, holding, odds_for))
    return SeriesTurn(dice=pool.dice, peril=peril)


def _peril(odds: Odds) -> Peril:
    spans: dict[str, float] = dict.fromkeys((Span.SCENE, Span.DAY, Span.WEEK, Span.EVER), 0)
    for successes, chance in odds.actor_wins.items():
        spans[out_for(successes).span] += float(chance)
    return Peril(holds_off=float(1 - odds.win), **spans)

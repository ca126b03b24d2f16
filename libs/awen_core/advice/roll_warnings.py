"""Whom a roll can put out of play, and with what chance.

It does so at once if that is in its stakes, as in a series' turn. Or it leaves injuries that form a
series, and that series then takes its turn.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property

from awen_core.advice.visible_state import visible_copy
from awen_core.campaign.table import Table
from awen_core.catalog.costs import Span
from awen_core.characters.character import Character
from awen_core.characters.injury_families import RATINGS, InjuryFamily, InjurySpec, family_for
from awen_core.exchange import next_steps
from awen_core.exchange.exchanges import Exchange
from awen_core.exchange.hands.calling import best_calls_among
from awen_core.exchange.hands.declaring import series_turn
from awen_core.exchange.hands.pools import gather
from awen_core.exchange.record.calls import Source
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Outcome
from awen_core.exchange.record.state import Party, Pool
from awen_core.exchange.resolving.successes import OddsFunction, odds_of, scoring_of
from awen_core.injuries.placing import Placing, ratings_for
from awen_core.injuries.series import hostile_ratings, is_series, out_for
from awen_core.names import counted, percent
from awen_core.odds import Odds, exchange_odds
from awen_core.refusals import TooCostly
from awen_core.values import Id, Name, Value

Wins = dict[int, Fraction]
"""The chance that a side wins with each number of successes."""


class RollWarning(Value):
    """That a roll can put someone out of play. Its chances are null while any dice are unknown."""

    character: Id
    """Who is in danger."""
    text: str
    """The warning, in a sentence or two."""
    family: Name | None = None
    """If it is by leaving a series, which then takes a turn: its family. None if it is at once."""
    series: float | None = None
    """With `family`: the chance that the roll adds to it and leaves it a series."""
    out: float | None = None
    """The chance that they are put out of play, for any time at all."""
    out_exact: str | None = None
    """That chance, as a fraction such as 5/12."""
    scene: float | None = None
    """The chance that they are out for a scene."""
    day: float | None = None
    """The chance that they are out for a day."""
    week: float | None = None
    """The chance that they are out for a week."""
    ever: float | None = None
    """The chance that they are out for ever."""
    ever_exact: str | None = None
    """That chance, as a fraction."""


def exchange_warnings(
    table: Table, exchange: Exchange, odds_for: OddsFunction = exchange_odds
) -> tuple[RollWarning, ...]:
    """Those of an exchange that has yet to be rolled, with its hands as they stand."""
    actor = ExchangeSide(table, exchange, Party.ACTOR)
    is_grim = exchange.stage.is_before_the_roll and any(_threatening(actor))
    if not is_grim or next_steps.standstill(table, exchange):
        return ()
    odds = None
    with suppress(TooCostly):
        odds = next_steps.odds(table, exchange, odds_for)
    return roll_warnings(actor, odds, odds_for)


def roll_warnings(
    actor: ExchangeSide, odds: Odds | None, odds_for: OddsFunction
) -> tuple[RollWarning, ...]:
    """Without `odds`, or if they cost too much, nothing that is said depends on anyone's dice."""
    if odds:
        with suppress(TooCostly):
            return tuple(_warnings(actor, odds, odds_for))
    return tuple(_warnings(actor, None, odds_for))


def _threatening(actor: ExchangeSide) -> Iterator[tuple[ExchangeSide, Character]]:
    """Each side whose stakes the viewer knows to be grim, with whom they threaten."""
    for side in (actor, actor.facing):
        stakes, who, victim = side.hand.stakes, side.hand.who, side.facing.character
        is_grim = stakes.harm or stakes.outcome is Outcome.OUT_OF_PLAY
        if (
            is_grim
            and victim
            and victim.seen_by(side.table)
            and (not who or who.seen_by(side.table))
        ):
            yield side, victim


def _warnings(
    actor: ExchangeSide, odds: Odds | None, odds_for: OddsFunction
) -> Iterator[RollWarning]:
    for side, victim in _threatening(actor):
        wins = (odds.actor_wins if side is actor else odds.opposition_wins) if odds else None
        if harm := side.hand.stakes.harm:
            yield from _Injuring(side, victim, harm, odds_for).warning(wins)
        elif wins is None:
            yield RollWarning(
                character=victim.id, text=f"This roll can put {victim.name} out of play."
            )
        elif wins:
            spans = _spans(wins)
            text = f"This roll can put {victim.name} out of play: {_in_words(spans)}."
            yield _figured(spans, character=victim.id, text=text)


class _Injuring:
    """The winner places low, and the victim holds off the series with the traits in their hand."""

    def __init__(
        self, winner: ExchangeSide, victim: Character, harm: InjurySpec, odds_for: OddsFunction
    ) -> None:
        self._winner, self._victim, self._odds_for = winner, victim, odds_for
        self._table, self._family = visible_copy(winner.table), family_for(harm, victim.injuries)
        self._hostile = hostile_ratings(self._table, victim, self._family)

    def warning(self, wins: Wins | None) -> Iterator[RollWarning]:
        if not self._family.takes_turns:
            return
        victim, family = self._victim, self._family.name
        about = {"character": victim.id, "family": family}
        leaves = f"leave {victim.name} with a series of {family}"
        if wins is None:
            least = next(n for n in RATINGS if self._series_after(n, spread=False))
            by = counted(least, "success", "successes")
            text = f"Losing by {by} or more can {leaves}, whose turn can put them out of play."
            yield RollWarning.model_validate(about | {"text": text})
            return
        spread, turn = scoring_of(self._winner, None).spread, cache(self._turn)
        series, spans = Fraction(0), _spans({})
        for successes, chance in wins.items():
            if after := self._series_after(successes, spread=spread):
                series += chance
                spans = {span: spans[span] + chance * share for span, share in turn(after).items()}
        if series:
            text = (
                f"The chance that this roll will {leaves} is {percent(series)}. "
                f"With its turn, that can put them out of play: {_in_words(spans)}."
            )
            yield _figured(spans, **about, text=text, series=float(series))

    def _series_after(self, successes: int, *, spread: bool) -> InjuryFamily | None:
        family, hostile = self._family, self._hostile
        placed = ratings_for(Placing.LOW, successes, family.free, spread=spread, hostile=hostile)
        ratings = (*family.ratings, *placed)
        return family.holding(ratings) if successes and is_series(ratings, hostile) else None

    def _turn(self, family: InjuryFamily) -> dict[Span, Fraction]:
        bearer = self._table.put(self._victim.but(injuries=[family]))
        series = ExchangeSide(self._table, series_turn(bearer, family), Party.ACTOR)
        return _spans(odds_of(series, gather(series), self._holding, self._odds_for).actor_wins)

    @cached_property
    def _holding(self) -> Pool:
        side = ExchangeSide(self._table, series_turn(self._victim, self._family), Party.OPPOSITION)
        traits = [call for call in self._winner.facing.hand.calls if call.source is Source.TRAIT]
        return gather(side.calling(best_calls_among(side, traits)))


def _spans(wins: Wins) -> dict[Span, Fraction]:
    spans = dict.fromkeys((Span.SCENE, Span.DAY, Span.WEEK, Span.EVER), Fraction(0))
    for successes, chance in wins.items():
        spans[out_for(successes).span] += chance
    return spans


def _in_words(spans: dict[Span, Fraction]) -> str:
    ever = f"{percent(spans[Span.EVER])} for ever" if spans[Span.EVER] else "never for ever"
    return f"{percent(sum(spans.values()))} in all, and {ever}"


def _figured(spans: dict[Span, Fraction], **more: object) -> RollWarning:
    out, figures = sum(spans.values()), {str(span): float(each) for span, each in spans.items()}
    exact = {"out": float(out), "out_exact": str(out), "ever_exact": str(spans[Span.EVER])}
    return RollWarning.model_validate(figures | exact | more)

"""The small questions that a simulation puts to the rules of play, and asks only once each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from awen_core.campaign.game import Game
from awen_core.catalog.costs import GearEffect, Span
from awen_core.characters.character import Character
from awen_core.dice import FACES, Faces
from awen_core.exchange.calling import Call
from awen_core.exchange.declaring import figure_hand
from awen_core.exchange.footing import Footing
from awen_core.exchange.outcomes import settle
from awen_core.exchange.pools import as_side
from awen_core.exchange.record import Figure, Hand, Party, Pool, Record
from awen_core.exchange.spending import spend
from awen_core.exchange.stakes import Outcome, Stakes
from awen_core.exchange.successes import count_successes
from awen_core.injuries.families import InjuryFamily, InjurySpec, family_for
from awen_core.injuries.placing import Placing, ratings_for
from awen_core.injuries.series import hostile_ratings, why_not_due
from awen_core.odds import Side, exchange_odds
from awen_core.odds.helpers import help_rolls
from awen_core.scenes.passing_time import after
from awen_core.scenes.timers import Timer
from awen_core.simulation.hands import (
    ANYONE,
    Injuries,
    Kit,
    Scoring,
    Stance,
    best_calls,
    equipped,
    injuries_stance,
    placed,
)
from awen_core.values import Identifier

_RIVAL = Identifier("a rival")


@dataclass(frozen=True)
class Readied:
    """A hand that is ready to roll."""

    side: Side
    """Its dice. The boost is left to the count of successes."""
    scoring: Scoring
    left: tuple[Kit, Kit] | None
    """Where gear is in use: what is left of it after a loss, and after a win."""


class Score(NamedTuple):
    """How a roll went for its actor."""

    won: bool
    successes: int
    """The winner's, after boosts, doubling and blocks."""
    spread: bool


class Settled(NamedTuple):
    """What a roll against a family of injuries leaves its bearer with."""

    injuries: Injuries
    out: Timer | None


class Referee:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._calls: dict[object, list[Call]] = {}
        self._one_of_each: dict[Call, Call] = {}
        self._series: dict[str, Stance] = {}

    def ready(
        self, stance: Stance, kit: Kit, facing: Hand, injuries: Injuries, helped: bool
    ) -> Readied:
        side = placed(self._game.table(), stance, kit, facing, injuries, helped)
        flasks = tuple(item for item in kit if item.effect is GearEffect.TRAIT)
        assistants = tuple(item.id for item in kit if item.effect is GearEffect.ASSISTANT)
        key = stance, facing, injuries, helped, assistants, flasks
        if (calls := self._calls.get(key)) is None:
            best = best_calls(side, stance.calls)
            calls = self._calls[key] = [self._one_of_each.setdefault(c, c) for c in best]
        side, pool = equipped(side.calling(calls), kit)
        left = (self._left(side, pool, False), self._left(side, pool, True)) if kit else None
        return Readied(replace(as_side(pool), boost=0), Scoring.of(side, pool), left)

    def _left(self, side: Footing, pool: Pool, won: bool) -> Kit:
        assert side.character
        table = self._game.table()
        table.put(side.character)
        spend(table, side.hand.who, pool, won=won)
        return table.get(Character, side.character.id).gear

    def score(self, actor: Scoring, opposition: Scoring, margin: int) -> Score:
        winner, loser = (actor, opposition) if margin > 0 else (opposition, actor)
        table = self._game.table()
        ours, theirs = table.put(winner.sheet), table.put(loser.sheet.but(id=_RIVAL))
        record = Record(
            actor=winner.hand.but(who=Figure.of(ours)),
            opposition=loser.hand.but(who=Figure.of(theirs)),
        )
        result = count_successes(Footing(table, record, Party.ACTOR), winner.pool, abs(margin))
        return Score(margin > 0, result.successes, result.spread)

    def injured(
        self, injuries: Injuries, harm: InjurySpec, placing: Placing, score: Score
    ) -> Injuries:
        """Successes that the family has no room for are dropped."""
        family = family_for(harm, injuries)
        hostile = self.hostile(family)
        ratings = ratings_for(
            placing, score.successes, family.free, spread=score.spread, hostile=hostile
        )
        return _bearer(injuries).bearing(family.holding((*family.ratings, *ratings))).injuries

    def hostile(self, family: InjuryFamily) -> list[int]:
        return hostile_ratings(self._game.table(), ANYONE, family)

    def series_due(self, injuries: Injuries, out: Timer | None) -> Stance | None:
        """The first family that is owed a turn."""
        bearer, table = ANYONE.but(injuries=injuries, out_of_play=out), self._game.table()
        for family in injuries:
            if why_not_due(table, bearer, family) is None:
                stance = injuries_stance(family, Stakes(outcome=Outcome.OUT_OF_PLAY))
                return self._series.setdefault(f"{family.type} {family.name}", stance)
        return None

    def settled(self, injuries: Injuries, family: Stance, against: Hand, score: Score) -> Settled:
        """The outcome of a series turn or a healing. The injuries are the actor."""
        table = self._game.table()
        table.put(_bearer(injuries))
        actor = family.hand.but(who=Figure.of(ANYONE))
        record = Record(actor=actor, opposition=against)
        winner = Footing(table, record, Party.ACTOR if score.won else Party.OPPOSITION)
        list(settle(winner, score.successes))
        bearer = table.get(Character, ANYONE.id)
        return Settled(bearer.injuries, bearer.out_of_play)


HOLDING_OFF = figure_hand(ANYONE).but(stakes=Stakes(outcome=Outcome.HOLD_OFF))


def _bearer(injuries: Injuries) -> Character:
    return ANYONE.but(injuries=injuries)


def untimed(injuries: Injuries) -> Injuries:
    """Injuries without their timers, which make no difference to anyone's dice."""
    return tuple(family.but(had_turn=False, held_off=None, lockouts=()) for family in injuries)


def injuries_after(injuries: Injuries, ended: Span) -> Injuries:
    return after(_bearer(injuries), ended).injuries


def kit_after(kit: Kit, ended: Span) -> Kit:
    return after(ANYONE.but(gear=kit), ended).gear


def margins(actor: Side, opposition: Side) -> Iterator[tuple[int, float]]:
    """Each margin that a roll can have, negative for the opposition's, with its chance."""
    odds = exchange_odds(actor, opposition)
    decided = sum(odds.actor_rolls) + sum(odds.opposition_rolls)
    for sign, counts in ((1, odds.actor_rolls), (-1, odds.opposition_rolls)):
        yield from ((sign * n, rolls / decided) for n, rolls in enumerate(counts) if rolls)


def set_aside(side: Side, wanted: int) -> Iterator[tuple[Faces, float]]:
    """The highest different faces of an assisting roll, as many as could matter, with chances."""
    fixed = {side.place} if side.place else set()
    rolls: Counter[frozenset[int]] = Counter()
    for gives, ways in help_rolls(side.helpers, ()):
        rolls[frozenset({*fixed, *gives})] += ways
    for _ in range(side.dice):
        before, rolls = rolls, Counter()
        for shown, face in product(before, FACES):
            rolls[shown | {face}] += before[shown]
    highest: Counter[Faces] = Counter()
    for shown, ways in rolls.items():
        highest[tuple(sorted(shown, reverse=True)[:wanted])] += ways
    return ((faces, ways / highest.total()) for faces, ways in highest.items())

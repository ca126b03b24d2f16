"""The small questions that a simulation puts to the rules of play, and asks only once each."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from awen_core.campaign.game import Game
from awen_core.catalog.costs import GearEffect, Span
from awen_core.characters.character import Character
from awen_core.characters.injury_families import RATINGS, InjuryFamily, InjurySpec, family_for
from awen_core.characters.timers import Timer
from awen_core.dice import FACES, Faces
from awen_core.exchange.hands.calling import best_calls_among
from awen_core.exchange.hands.declaring import character_hand
from awen_core.exchange.hands.helpers import helpers_of
from awen_core.exchange.hands.limits import objection
from awen_core.exchange.hands.pools import as_side
from awen_core.exchange.record.calls import Call, Source
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Outcome, Stakes
from awen_core.exchange.record.state import Bonus, CharacterRef, Party, Pool
from awen_core.exchange.resolving.outcomes import settle
from awen_core.exchange.resolving.spending import spend
from awen_core.exchange.resolving.successes import Scoring, scoring_of
from awen_core.injuries.curses import lasting_curses
from awen_core.injuries.placing import Placing
from awen_core.injuries.series import hostile_ratings, is_series, why_not_due
from awen_core.odds import Side, estimated_seconds, exchange_odds
from awen_core.odds.helpers import help_rolls
from awen_core.passing_time import EndTime, sheet_after
from awen_core.scenes.conditions import Condition
from awen_core.simulation.allowance import Allowance
from awen_core.simulation.hands import (
    ANYONE,
    GearList,
    Injuries,
    Stance,
    best_calls,
    candidates,
    choose_bonuses,
    exchange_between,
    injuries_stance,
    side_in_trial,
)
from awen_core.simulation.placings import FightPlacing, ratings_by
from awen_core.values import Id

HOLDING_OFF = Stance(character_hand(ANYONE).but(stakes=Stakes(outcome=Outcome.HOLD_OFF)))

_SECONDS_A_HAND = 6e-4
_SECONDS_A_CALL = 3e-5


@dataclass(frozen=True, eq=False)
class Matchup:
    """One stance against another, or against any that the rules treat in the same way."""

    side: ExchangeSide


class ScoringInputs(NamedTuple):
    """What a hand has called and chosen, by which its successes and its foe's are counted."""

    traits: tuple[Call, ...]
    boost: Bonus | None


@dataclass(frozen=True)
class ReadyPool:
    """A hand that is ready to roll."""

    side: Side
    brought: ScoringInputs
    left: tuple[GearList, GearList] | None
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


class RuleQueries:
    """Its answers hold for as long as the same conditions and curses do."""

    def __init__(
        self, game: Game, at_stake: InjurySpec | None, allowance: Allowance | None = None
    ) -> None:
        self.game = game
        self._at_stake, self._allowance = at_stake, allowance
        self._positions: dict[object, Matchup] = {}
        self._calls: dict[object, list[Call]] = {}
        self._one_of_each: dict[Call, Call] = {}

    def after(self, ended: Span) -> "RuleQueries":
        """Let time pass. If a condition or a curse runs out, new queries take over."""
        if not (before := self._running_out()):
            return self
        self.game.run(EndTime(span=ended))
        if self._running_out() == before:
            return self
        return RuleQueries(self.game, self._at_stake, self._allowance)

    def spend(self, seconds: float) -> None:
        if self._allowance:
            self._allowance.spend(seconds)

    def _running_out(self) -> set[Id]:
        table = self.game.table()
        conditions = {each.id for each in table.all(Condition) if each.lasts}
        return conditions | {curse.id for curse in lasting_curses(table)}

    def matchup(self, actor: Stance, opposition: Stance, party: Party) -> Matchup:
        """Foes share a position if the rules allow the same calls and help against each."""
        table = self.game.table()
        facing = ExchangeSide(table, exchange_between(actor, opposition), party.other)
        facing = (
            facing.calling(best_calls_among(facing, facing.hand.calls))
            if facing.hand.calls
            else facing
        )
        if (foe := facing.character) and self._at_stake:
            table.put(foe.bearing(family_for(self._at_stake, foe.injuries).holding(RATINGS[-1:])))
        side = ExchangeSide(table, facing.record, party)
        ruled = (
            side.hand,
            side.action,
            side.facing.action,
            frozenset(side.circumstances),
            tuple((call, objection(side, call)) for call in candidates(side)),
            tuple(helpers_of(side.calling([]))),
        )
        return self._positions.setdefault(ruled, Matchup(side))

    def ready(
        self, matchup: Matchup, kit: GearList, injuries: Injuries, helped: bool, out: tuple[Id, ...]
    ) -> ReadyPool:
        """`out` lists the bearers of auras who are out of play."""
        callable_ = len(matchup.side.hand.calls) + sum(len(each.ratings) for each in injuries)
        self.spend(_SECONDS_A_HAND + callable_ * _SECONDS_A_CALL)
        table = self.game.table()
        for id in out:
            table.put(table.get(Character, id).but(out_of_play=Timer.lasting(Span.SCENE)))
        side = side_in_trial(table, matchup.side, kit, injuries, helped)
        flasks = tuple(item for item in kit if item.effect is GearEffect.TRAIT)
        key = matchup, injuries, out, side.hand.help, flasks
        if (calls := self._calls.get(key)) is None:
            calls = self._calls[key] = [
                self._one_of_each.setdefault(c, c) for c in best_calls(side)
            ]
        side, pool = choose_bonuses(side.calling(calls), kit)
        left = (self._left(side, pool, False), self._left(side, pool, True)) if kit else None
        traits = tuple(call for call in calls if call.source is Source.TRAIT)
        return ReadyPool(as_side(pool), ScoringInputs(traits, pool.boost), left)

    def _left(self, side: ExchangeSide, pool: Pool, won: bool) -> GearList:
        assert side.character
        table = self.game.table()
        table.put(side.character)
        spend(table, side.hand.who, pool, won=won)
        return table.get(Character, side.character.id).gear

    def margins(self, actor: Side, opposition: Side) -> Iterator[tuple[int, float]]:
        if self._allowance:
            self._allowance.spend(estimated_seconds(actor, opposition))
        return margins(actor, opposition)

    def scorings(
        self, actor: Stance, opposition: Stance, ours: ScoringInputs, theirs: ScoringInputs
    ) -> tuple[Scoring, Scoring]:
        record = exchange_between(actor.but(calls=ours.traits), opposition.but(calls=theirs.traits))
        side = ExchangeSide(self.game.table(), record, Party.ACTOR)
        return scoring_of(side, ours.boost), scoring_of(side.facing, theirs.boost)

    def injured(
        self, injuries: Injuries, harm: InjurySpec, placing: Placing | FightPlacing, score: Score
    ) -> Injuries:
        """Successes that the family has no room for are dropped."""
        if not score.successes:
            return injuries
        family = family_for(harm, injuries)
        hostile = self.hostile(family)
        ratings = ratings_by(placing, score.successes, family, spread=score.spread, hostile=hostile)
        return struck(injuries, harm, ratings)

    def hostile(self, family: InjuryFamily) -> list[int]:
        return hostile_ratings(self.game.table(), ANYONE, family)

    def takes_turns(self, family: InjuryFamily) -> bool:
        """Whether it is a series that can put its bearer out, held off or not."""
        return family.takes_turns and is_series(family.ratings, self.hostile(family))

    def series_due(self, injuries: Injuries, out: Timer | None) -> Stance | None:
        """The first family that is owed a turn."""
        bearer, table = ANYONE.but(injuries=injuries, out_of_play=out), self.game.table()
        due = (family for family in injuries if why_not_due(table, bearer, family) is None)
        return next((injuries_stance(f, Stakes(outcome=Outcome.OUT_OF_PLAY)) for f in due), None)

    def settled(
        self, injuries: Injuries, actor: Stance, opposition: Stance, score: Score
    ) -> Settled:
        """The outcome of a series turn or a healing, where one of the sides is the injuries."""
        table, record = self.game.table(), exchange_between(actor, opposition)
        table.put(_bearer(injuries))
        family = Party.ACTOR if actor.hand.family else Party.OPPOSITION
        record = record.with_hand(family, who=CharacterRef.of(ANYONE))
        winner = ExchangeSide(table, record, Party.ACTOR if score.won else Party.OPPOSITION)
        list(settle(winner, score.successes))
        bearer = table.get(Character, ANYONE.id)
        return Settled(bearer.injuries, bearer.out_of_play)


def scored(scorings: tuple[Scoring, Scoring], margin: int) -> Score:
    scoring = scorings[margin < 0]
    return Score(margin > 0, scoring.successes(abs(margin)), scoring.spread)


def struck(injuries: Injuries, harm: InjurySpec, ratings: Iterable[int]) -> Injuries:
    """Injuries once a blow has placed these ratings."""
    family = family_for(harm, injuries)
    family = family.holding((*family.ratings, *ratings)).struck(depth=harm.depth)
    return _bearer(injuries).bearing(family).injuries


def _bearer(injuries: Injuries) -> Character:
    return ANYONE.but(injuries=injuries)


def untimed(injuries: Injuries) -> Injuries:
    """Injuries without their timers, which make no difference to anyone's dice."""
    return tuple(family.but(had_turn=False, held_off=None, lockouts=()) for family in injuries)


def lockout_of(injuries: Injuries, name: str, healer: Id) -> Timer | None:
    """How long a healer must wait before trying one family."""
    lockouts = (each for family in injuries if family.name == name for each in family.lockouts)
    return next((lockout.lasts for lockout in lockouts if lockout.healer == healer), None)


def injuries_after(injuries: Injuries, ended: Span) -> Injuries:
    return sheet_after(_bearer(injuries), ended).injuries


def kit_after(kit: GearList, ended: Span) -> GearList:
    return sheet_after(ANYONE.but(gear=kit), ended).gear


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

"""Every state that one duellist's injuries can reach, and the moves between those states."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from awen_core.catalog.costs import Span
from awen_core.characters.injury_families import RATINGS, family_for
from awen_core.exchange.record.state import Party
from awen_core.scenes.conditions import Condition
from awen_core.simulation.allowance import Allowance, TooMuchWork
from awen_core.simulation.batches import Mask, Rows
from awen_core.simulation.fight_plan import FightPlan
from awen_core.simulation.hands import GearList, Injuries, Stance
from awen_core.simulation.leaving import bears_series, is_beaten, would_flee
from awen_core.simulation.placings import FightPlacing, ratings_by
from awen_core.simulation.roster import Roster
from awen_core.simulation.rule_queries import (
    HOLDING_OFF,
    ReadyPool,
    RuleQueries,
    Score,
    injuries_after,
    scored,
    struck,
    untimed,
)
from awen_core.values import Id

Chances = NDArray[np.float64]

MAX_STATES = 2_000
COUNTS = len(RATINGS) + 1
"""A blow places from none to all of the ratings."""

_SECONDS_A_STATE = 6e-4
_SECONDS_A_PLACEMENT = 8e-6


def blow_number(score: Score) -> int:
    """Blows are numbered by their injuries, with those that must be spread after the rest."""
    return min(score.successes, len(RATINGS)) + COUNTS * score.spread


class RoundRules:
    """The rules as they stand for some rounds, with their answers remembered."""

    def __init__(self, rules: RuleQueries) -> None:
        self.rules = rules
        self.matchup, self.settled = cache(rules.matchup), cache(rules.settled)
        self._ready, self._scorings = cache(rules.ready), cache(rules.scorings)
        self._margins, self._scored = cache(lambda *sides: [*rules.margins(*sides)]), cache(scored)

    def hands(
        self,
        stances: tuple[Stance, Stance],
        party: Party,
        kit: GearList,
        against: Iterable[Injuries],
        out: tuple[Id, ...] = (),
    ) -> list[ReadyPool]:
        """One side's hand against each of some untimed injuries."""
        matchup = self.matchup(*stances, party)
        return [self._ready(matchup, kit, injuries, False, out) for injuries in against]

    def scores(
        self, stances: tuple[Stance, Stance], actor: ReadyPool, opposition: ReadyPool
    ) -> Iterator[tuple[Score, float]]:
        scorings = self._scorings(*stances, actor.brought, opposition.brought)
        for margin, chance in self._margins(actor.side, opposition.side):
            yield self._scored(scorings, margin), chance


class RoundsEnd(NamedTuple):
    """For each state: where the series' turns lead, if the duellist is still in the fight."""

    states: Rows
    chances: Chances
    put_out: Chances

    @property
    def stays(self) -> Chances:
        stays: Chances = self.chances.sum(axis=1)
        return stays


class InjuryStates:
    """States are known by their numbers, and the `starts` come first.

    A choice is the states to which one blow could lead. There is only one, unless the enemy
    places best.
    """

    def __init__(
        self,
        roster: Roster,
        plan: FightPlan,
        number: int,
        starts: Sequence[Injuries],
        eras: Sequence[RoundRules],
        allowance: Allowance,
    ) -> None:
        self._member, self._combatant = roster.members[number], plan.order[number]
        self._harm, self._placing = plan.harm, plan.order[1 - number].placing
        self._bands, self._allowance = plan.bands(roster, number), allowance
        self._spreads = (False, True)[: 1 + any(boon.spreads for boon in self._member.sheet.boons)]
        self._landed: dict[Injuries, dict[frozenset[int], int]] = defaultdict(dict)
        enemy = roster.members[1 - number].sheet.id
        self._aura = (enemy,) if any(c.bearer == enemy for c in roster.game.all(Condition)) else ()
        self.states: list[Injuries] = []
        self.numbers: dict[Injuries, int] = {}
        for injuries in starts:
            self._number(injuries)
        self.starts = len(self.states)
        blows, ends = defaultdict(list), defaultdict(list)
        for injuries in self.states:  # It grows as the loop goes.
            for era in eras:
                blows[era].append([*self._blows(injuries, era.rules)])
                for out in dict.fromkeys([(), self._aura]):
                    ends[era, out].append([*self._end_of_round(injuries, era, out)])
        self.untimed = [*map(untimed, self.states)]
        self._ends = {key: _tabulated(each) for key, each in ends.items()}
        listed = dict.fromkeys(choice for era in eras for row in blows[era] for choice in row)
        choices = {choice: n for n, choice in enumerate(sorted(listed, key=len, reverse=True))}
        width = max(map(len, choices))
        self.choices: Rows = np.array([c + c[:1] * (width - len(c)) for c in choices])
        """The longest come first, and the rest are padded with repeats."""
        self.longer_than = [sum(len(each) > n for each in choices) for n in range(width)]
        self.blows: dict[RoundRules, Rows] = {
            era: np.array([[choices[each] for each in row] for row in blows[era]]) for era in eras
        }
        """The choice that each blow gives in each state."""

    def bear_series(self, era: RoundRules) -> Mask:
        return np.array([bears_series(each, self._harm, era.rules) for each in self.states])

    def would_flee(self, era: RoundRules) -> Mask:
        at = self._combatant.flees_at
        return np.array([would_flee(each, self._harm, era.rules, at) for each in self.states])

    def rounds_end(self, era: RoundRules, *, enemy_is_out: bool = False) -> RoundsEnd:
        """An enemy who is put out takes their aura with them."""
        return self._ends[era, self._aura if enemy_is_out else ()]

    def _number(self, injuries: Injuries) -> int:
        if injuries not in self.numbers:
            if len(self.states) == MAX_STATES:
                raise TooMuchWork
            self._allowance.spend(_SECONDS_A_STATE)
            self.numbers[injuries] = len(self.states)
            self.states.append(injuries)
        return self.numbers[injuries]

    def _blows(self, injuries: Injuries, rules: RuleQueries) -> Iterator[tuple[int, ...]]:
        family = family_for(self._harm, injuries)
        free, hostile = family.free, rules.hostile(family)
        # States that are the same once the family is full differ in nothing that a blow leaves.
        landed = self._landed[struck(injuries, self._harm, free)]

        def landing(ratings: Sequence[int]) -> int:
            held = frozenset((*family.ratings, *ratings))
            if held not in landed:
                landed[held] = self._number(struck(injuries, self._harm, ratings))
            return landed[held]

        @cache
        def choice(count: int, spread: bool) -> tuple[int, ...]:
            if self._placing is not FightPlacing.BEST:
                placed = ratings_by(self._placing, count, family, spread=spread, hostile=hostile)
                return (landing(placed),)
            placements = self._bands.placements(count, free, spread=spread)
            self._allowance.spend(len(placements) * _SECONDS_A_PLACEMENT)
            return tuple(map(landing, placements))

        for spread in self._spreads:
            yield (self.numbers[injuries],)
            yield from (choice(min(count, len(free)), spread) for count in RATINGS)

    def _end_of_round(
        self, injuries: Injuries, era: RoundRules, out: tuple[Id, ...]
    ) -> Iterator[tuple[int | None, float]]:
        """Each state that the next round can start in, or None for being put out, with its chance.

        What is left over is the chance of leaving the fight.
        """
        us = self._combatant
        if not (due := era.rules.series_due(injuries, None)):
            if not is_beaten(injuries, self._harm, us.yields, us.was_bound):
                yield self._number(injuries_after(injuries, Span.ROUND)), 1
            return
        stances, borne = (due, self._member.holding), [untimed(injuries)]
        hands = (era.hands(stances, party, (), borne, out)[0] for party in Party)
        for score, chance in era.scores(stances, *hands):
            settled = era.settled(injuries, due, HOLDING_OFF, score)
            after = [(None, 1)] if settled.out else self._end_of_round(settled.injuries, era, out)
            yield from ((state, chance * share) for state, share in after)


def _tabulated(outcomes: list[list[tuple[int | None, float]]]) -> RoundsEnd:
    totals: list[dict[int, float]] = [defaultdict(float) for _ in outcomes]
    put_out = np.zeros(len(outcomes))
    for row, listed in enumerate(outcomes):
        for state, chance in listed:
            if state is None:
                put_out[row] += chance
            else:
                totals[row][state] += chance
    shape = len(totals), max(map(len, totals))
    states, chances = np.zeros(shape, np.intp), np.zeros(shape)
    for row, total in enumerate(totals):
        for column, (state, chance) in enumerate(total.items()):
            states[row, column], chances[row, column] = state, chance
    return RoundsEnd(states, chances, put_out)

"""Best play in a duel, found exactly by working back from the last round to the first.

A table of `Prospects` holds each side's chance of winning from every state. Its axes are: whose
chance it is, the first duellist's kit and injuries, and the second's kit and injuries. Whoever
places best takes the placement that gives them most chance and, among equals, their enemy least.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from awen_core.catalog.costs import Span
from awen_core.exchange.record.state import Party
from awen_core.refusals import AgainstTheRules
from awen_core.simulation.allowance import Allowance, TooMuchWork
from awen_core.simulation.batches import Codes, Mask, Rows
from awen_core.simulation.duel_states import (
    COUNTS,
    Chances,
    InjuryStates,
    RoundRules,
    RoundsEnd,
    blow_number,
)
from awen_core.simulation.fight_plan import FightPlan
from awen_core.simulation.hands import GearList, Injuries, Stance
from awen_core.simulation.roster import Roster
from awen_core.simulation.rule_queries import ReadyPool, RuleQueries
from awen_core.simulation.trials import Trials

Prospects = Chances
Kits = tuple[tuple[GearList, ...], ...]
"""For each duellist, all that they might be carrying at some turn."""

MAX_STATES_A_TURN = 100_000
MAX_STATES_KEPT = 8_000_000
MAX_STATES_AT_ONCE = 50_000
"""For a turn, where the answer is wanted within a request."""

_BOTH = (0, 1)
_EQUAL = 1e-13
_SECONDS_A_TURN = 1e-3
_SECONDS_A_STATE = 6e-7


class Turn(NamedTuple):
    round: int
    attacker: int


class _Wins(NamedTuple):
    """One duellist's wins in a roll, from their own point of view. The last axis is the blow."""

    chances: Chances
    leads_to: Rows
    """Where in the table of the winner's best choices, flattened."""


class Duel:
    """`starts` are the injuries with which each might begin. By default, those on their sheet."""

    def __init__(
        self,
        roster: Roster,
        plan: FightPlan,
        allowance: Allowance,
        starts: Sequence[Sequence[Injuries]] = (),
    ) -> None:
        self._plan, self._allowance = plan, allowance
        self._eras = dict(enumerate(_rules_by_round(roster, plan.max_rounds, allowance), start=1))
        eras = [*dict.fromkeys(self._eras.values())]
        starts = starts or [[member.sheet.injuries] for member in roster.members]
        self._sides = [InjuryStates(roster, plan, n, starts[n], eras, allowance) for n in _BOTH]
        self._hands, self._worn = cache(self._hands_for), cache(self._kits_after)
        self._flees = cache(self._flees_where)
        self._wins = lru_cache(4)(self._wins_in)  # Each duellist's attack, and their flight.
        self._kept: dict[Turn, Prospects] = {}
        self._kits: dict[Turn, tuple[Kits, Kits]] = {}
        kits: Kits = tuple((member.sheet.gear,) for member in roster.members)
        for round, attacker in product(self._eras, _BOTH):
            if round > 1 or attacker not in plan.acted:
                before, kits = kits, self._worn(self._eras[round], attacker, kits)
                self._kits[Turn(round, attacker)] = before, kits
        self._last_kits = kits

    def chances(self, winner: int) -> list[float]:
        """The chance of a duellist who has one start, against each of the other's."""
        self._charge(MAX_STATES_AT_ONCE)
        [(_, start)] = deque(self._working_back(), maxlen=1)
        found = _seen_by(winner, start)[0, 0, 0, 0, : self._sides[1 - winner].starts]
        return [*map(float, found.clip(0, 1))]

    def solve(self) -> None:
        """Keep the prospects after every turn, for `place`."""
        if sum(self._size(after) for _, after in self._kits.values()) > MAX_STATES_KEPT:
            raise TooMuchWork
        self._charge(MAX_STATES_A_TURN)
        self._kept = {turn: prospects for turn, prospects in self._working_back() if turn}

    def place(self, trials: Trials, turn: Turn, winner: int, rows: Rows, score: Codes) -> None:
        """Land the blows that one duellist has just won in some rows."""
        loser, numbers = 1 - winner, trials.interner.numbers
        kits, victim = self._kits[turn][1], self._sides[loser]
        kit = [numbers(tuple.index, kits[n], trials["kit"][rows, n]) for n in _BOTH]
        hurt = [numbers(self._sides[n].numbers.get, trials["injuries"][rows, n]) for n in _BOTH]
        blows = victim.blows[self._eras[turn.round]]
        options = victim.choices[blows[hurt[loser], numbers(blow_number, score)]]
        prospects = _seen_by(winner, self._kept[turn])
        *_, chosen = _best(
            np.vstack([prospects[:, kit[winner], hurt[winner], kit[loser], option], option])
            for option in options.T
        )
        states, which = np.unique(chosen.astype(np.intp), return_inverse=True)
        codes = trials.interner.coded(victim.states[state] for state in states)
        trials["injuries"][rows, loser] = codes[which]

    def _size(self, kits: Kits) -> int:
        return prod(map(len, kits)) * prod(len(side.states) for side in self._sides)

    def _charge(self, most_a_turn: int) -> None:
        """Pay for all of the working back before any of it is done."""
        sizes = [max(map(self._size, kits)) for kits in self._kits.values()]
        if max(sizes, default=0) > most_a_turn:
            raise TooMuchWork
        self._allowance.spend(len(sizes) * _SECONDS_A_TURN + sum(sizes) * _SECONDS_A_STATE)

    def _working_back(self) -> Iterator[tuple[Turn | None, Prospects]]:
        """The prospects after each turn, from the last, and then those at the start."""
        first, second = (len(side.states) for side in self._sides)
        prospects = np.zeros((2, len(self._last_kits[0]), first, len(self._last_kits[1]), second))
        for round, era in reversed(self._eras.items()):
            prospects = self._before_the_series(era, prospects)
            for turn in (Turn(round, 1), Turn(round, 0)):
                if turn in self._kits:
                    yield turn, prospects
                    prospects = self._before_the_turn(turn, prospects)
        yield None, prospects

    def _before_the_series(self, era: RoundRules, after: Prospects) -> Prospects:
        first, second = (side.rounds_end(era) for side in self._sides)
        self._allowance.checkpoint()
        both_stay = _seen_by(1, _expected(first, _seen_by(1, _expected(second, after))))
        first_wins = np.outer(first.stays, 1 - second.stays)
        return both_stay + _for_any_kits(first_wins, self._second_wins(era, 1 - first.stays))

    def _second_wins(self, era: RoundRules, first_goes: Chances) -> Chances:
        """By both sides' injuries, given the chance that the first is put out or leaves."""
        put_out, second = self._sides[0].rounds_end(era).put_out, self._sides[1]
        alone = np.outer(put_out, second.rounds_end(era, enemy_is_out=True).stays)
        return alone + np.outer(first_goes - put_out, second.rounds_end(era).stays)

    def _before_the_turn(self, turn: Turn, after: Prospects) -> Prospects:
        era, attacker, defender = self._eras[turn.round], turn.attacker, 1 - turn.attacker
        chosen = [self._choosing(winner, after) for winner in _BOTH]

        def won_by(winner: int, stance: Stance) -> Prospects:
            wins = self._wins(era, attacker, stance, *self._kits[turn])[winner]
            each = [
                np.einsum("...b,...b", t.take(wins.leads_to), wins.chances) for t in chosen[winner]
            ]
            return _seen_by(winner, np.stack(each))

        us = self._plan.order[attacker]
        attacking = won_by(0, us.attacking) + won_by(1, us.attacking)
        if not us.fleeing:
            return attacking
        escapes = self._wins(era, attacker, us.fleeing, *self._kits[turn])[attacker].chances
        escaped = _seen_by(attacker, escapes.sum(axis=-1)[None]) * self._escaped(era, attacker)
        flees = self._flees(era, attacker)
        return np.where(flees, escaped + won_by(defender, us.fleeing), attacking)

    def _flees_where(self, era: RoundRules, who: int) -> Prospects:
        hurt, enemy_too = self._sides[who].would_flee(era), self._sides[1 - who].bear_series(era)
        return _seen_by(who, _for_any_kits(np.outer(hurt, ~enemy_too)))

    def _escaped(self, era: RoundRules, who: int) -> Prospects:
        """The other wins, if they outlast the round."""
        stays = self._sides[0].rounds_end(era).stays
        second_wins = self._second_wins(era, np.ones_like(stays))
        never = np.zeros_like(second_wins)
        return (
            _for_any_kits(never + stays[:, None], never)
            if who
            else _for_any_kits(never, second_wins)
        )

    def _choosing(self, winner: int, after: Prospects) -> Chances:
        """The winner's prospects by each choice, their own kit and injuries, and the other kit."""
        victim = self._sides[1 - winner]
        by_state = np.ascontiguousarray(np.moveaxis(_seen_by(winner, after), -1, 1))
        options = (victim.choices[:count, n] for n, count in enumerate(victim.longer_than))
        return _best(by_state.take(option, axis=1) for option in options)

    def _stances(self, attacker: int, stance: Stance) -> tuple[Stance, Stance]:
        return stance, self._plan.order[1 - attacker].responding

    def _hands_for(
        self, era: RoundRules, attacker: int, stance: Stance, who: int, kit: GearList
    ) -> list[ReadyPool]:
        """One duellist's hand against each of the other's states."""
        party = Party.ACTOR if who == attacker else Party.OPPOSITION
        return era.hands(self._stances(attacker, stance), party, kit, self._sides[1 - who].untimed)

    def _kits_after(self, era: RoundRules, attacker: int, before: Kits) -> Kits:
        us = self._plan.order[attacker]

        def left(who: int) -> Iterator[GearList]:
            for stance, kit in product(filter(None, (us.attacking, us.fleeing)), before[who]):
                for hand in self._hands(era, attacker, stance, who, kit):
                    yield from hand.left or (kit,)

        return tuple(tuple(sorted({*left(who)}, key=repr)) for who in _BOTH)

    def _wins_in(
        self, era: RoundRules, attacker: int, stance: Stance, before: Kits, after: Kits
    ) -> list[_Wins]:
        """One roll, as each duellist's wins."""
        kinds: list[dict[ReadyPool, int]] = [{}, {}]
        kind, left = [], []
        for who in _BOTH:
            hands = {kit: self._hands(era, attacker, stance, who, kit) for kit in before[who]}
            numbered = kinds[who].setdefault
            kind.append(
                np.array([[numbered(h, len(kinds[who])) for h in r] for r in hands.values()])
            )
            worn = [[hand.left or (kit, kit) for hand in row] for kit, row in hands.items()]
            left.append(np.array([[[*map(after[who].index, two)] for two in row] for row in worn]))
        odds = self._odds(era, attacker, stance, kinds)
        wins = []
        for winner, loser in (_BOTH, _BOTH[::-1]):
            # The axes are the winner's kit and injuries, then the loser's.
            ours, theirs = kind[winner][:, None, None, :], kind[loser].T[None, :, :, None]
            blows = np.flatnonzero(odds[winner].any(axis=(0, 1)))
            injuries = np.arange(len(self._sides[winner].states))
            place = (
                self._sides[loser].blows[era][:, blows],
                left[winner][:, None, None, :, 1:],
                injuries[:, None, None, None],
                left[loser][..., :1].transpose(1, 0, 2)[:, :, None],
            )
            choices = len(self._sides[loser].choices)
            shape = choices, len(after[winner]), len(injuries), len(after[loser])
            chances = odds[winner][..., blows][ours, theirs]
            wins.append(_Wins(chances, np.asarray(np.ravel_multi_index(place, shape))))
        return wins

    def _odds(
        self, era: RoundRules, attacker: int, stance: Stance, hands: list[dict[ReadyPool, int]]
    ) -> list[Chances]:
        """For each winner: the chance of each blow, by their own hand and the loser's."""
        stances, defender = self._stances(attacker, stance), 1 - attacker
        odds = np.zeros((2, len(hands[attacker]), len(hands[defender]), 2 * COUNTS))
        for (ours, a), (theirs, d) in product(hands[attacker].items(), hands[defender].items()):
            with suppress(AgainstTheRules):  # Two empty hands, which may never meet in play.
                for score, chance in era.scores(stances, ours, theirs):
                    lost = int(not score.won)
                    harms = stances[lost].hand.stakes.harm
                    odds[lost, a, d, blow_number(score) if harms else 0] += chance
        by_role = [odds[0], odds[1].transpose(1, 0, 2)]
        return by_role[::-1] if attacker else by_role


def _rules_by_round(roster: Roster, rounds: int, allowance: Allowance) -> Iterator[RoundRules]:
    """New rules take over whenever a condition or a curse runs out."""
    clock, era = RuleQueries(roster.game.fork(roster.game.dice), roster.at_stake), None
    for _ in range(rounds):
        game = clock.game
        era = era or RoundRules(RuleQueries(game.fork(game.dice), roster.at_stake, allowance))
        yield era
        if (later := clock.after(Span.ROUND)) is not clock:
            clock, era = later, None


def _seen_by(duellist: int, prospects: Prospects) -> Prospects:
    """The table with one duellist's chance, kit and injuries first. Doing it twice undoes it."""
    return prospects[::-1].transpose(0, 3, 4, 1, 2) if duellist else prospects


def _for_any_kits(*by_injuries: Chances | Mask) -> Prospects:
    """Figures that hold whatever the kits."""
    return np.array(by_injuries, float)[:, None, :, None, :]


def _expected(end: RoundsEnd, after: Prospects) -> Prospects:
    """Over what the end of a round does to the injuries on the last axis."""
    expected: Prospects = np.einsum("...sn,sn->...s", after[..., end.states], end.chances)
    return expected


def _best(options: Iterator[Chances]) -> Chances:
    """Each option starts with the chooser's chances and their enemy's. Later ones can be short."""
    best = next(options)
    for option in options:
        held = best[:, : option.shape[1]]
        gain = option[0] - held[0]
        better = (gain > _EQUAL) | ((gain >= -_EQUAL) & (option[1] < held[1] - _EQUAL))
        np.copyto(held, option, where=better)
    return best

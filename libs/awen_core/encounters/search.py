"""Finding the line-up that has a wanted result, in as few simulations as possible.

The log-odds of a party's winning fall nearly in a straight line with the log of its foes' strength,
which is called their level here. So each probe says about where the next should be.
"""

from collections.abc import Callable, Iterable
from itertools import takewhile
from math import log

from awen_core.encounters.line_ups import LineUp, strength_of
from awen_core.encounters.tuning import EncounterOption, EncounterSpec

MAX_PROBES = 6

_HOPELESS = 100  # Times the party's strength.
_INJURY_PENALTY = 0.02
_A_STEP_WEAKER = 0.7  # About half the strength.
_NEAR_CERTAIN = 0.999
_RISK_AIMED_AT = 0.7  # Of that allowed, so that a fresh seed is likely to stay within it.

Ease = Callable[[EncounterOption], float]
"""By how much a line-up is too easy, in log-odds."""


class LineUpSearch:
    def __init__(
        self,
        line_ups: Iterable[LineUp],
        party: list[float],
        probe: Callable[[LineUp], EncounterOption],
    ) -> None:
        """`party` holds the strength of each member, and `probe` simulates a line-up."""
        in_reach = takewhile(
            lambda foes: strength_of(foes) < _HOPELESS * (sum(party) + 1), line_ups
        )
        self._levels = {foes: log(strength_of(foes)) for foes in in_reach}
        self._probe = probe
        # These are fitted to simulations. They only choose where to probe, and never give a figure.
        foes = sum(foe.count for foe in next(reversed(self._levels)))
        self._even = log(0.95 * sum(party) * min(foes / len(party), 1) ** 0.2)
        self._slope: float = 2 * (foes * len(party)) ** 0.25
        self._even_risk = log(1.8 * sum(party) / len(party))

    def nearest(self, asked: EncounterSpec) -> LineUp:
        def ease(option: EncounterOption) -> float:
            return _log_odds(option.party_wins.value) - _log_odds(asked.win)

        def will_do(option: EncounterOption) -> bool:
            return asked.miss(option) <= asked.tolerance / 2

        probes = self._run(self._winning(asked.win), ease, will_do)
        return min(probes, key=lambda option: (not option.is_as_asked, asked.miss(option))).foes

    def hardest_within_risk(self, asked: EncounterSpec) -> LineUp:
        """It is no harder than was asked for. If no probe is surely safe, it is weaker than all."""

        def ease(option: EncounterOption) -> float:
            safety = _log_odds(asked.risk * _RISK_AIMED_AT) - _log_odds(option.anyone_lost.value)
            return min(safety, _log_odds(option.party_wins.value) - _log_odds(asked.win))

        start = min(self._winning(asked.win), self._even_risk + _log_odds(asked.risk) / 3)
        probes = self._run(start, ease, lambda option: 0 <= ease(option) < 0.3)
        if safe := [option for option in probes if option.anyone_lost.high <= asked.risk]:
            return min(safe, key=asked.miss).foes
        return self._at(min(self._levels[option.foes] for option in probes) - _A_STEP_WEAKER)

    def _winning(self, chance: float) -> float:
        return self._even - _log_odds(chance) / self._slope

    def _run(
        self, level: float, ease: Ease, will_do: Callable[[EncounterOption], bool]
    ) -> list[EncounterOption]:
        """Every probe made, starting at a level."""
        probes: dict[LineUp, EncounterOption] = {}
        while len(probes) < MAX_PROBES and (foes := self._at(level)) not in probes:
            probes[foes] = self._probe(foes)
            if will_do(probes[foes]):
                break
            level = self._next([(self._levels[o.foes], ease(o)) for o in probes.values()])
        return list(probes.values())

    def _at(self, level: float) -> LineUp:
        def distance(foes: LineUp) -> float:
            return abs(self._levels[foes] - level) + _INJURY_PENALTY * len(foes[0].injuries)

        return min(self._levels, key=distance)

    def _next(self, probes: list[tuple[float, float]]) -> float:
        """Between the probes on either side of the target, or else beyond, by growing steps."""
        easy = [(level, by) for level, by in probes if by > 0]
        hard = [(level, by) for level, by in probes if by <= 0]
        if easy and hard:
            (low, over), (high, under) = max(easy), min(hard)
            return low + (high - low) * over / (over - under)
        level, by = max(easy) if easy else min(hard)
        return level + by / self._slope * len(probes)


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - _NEAR_CERTAIN), _NEAR_CERTAIN)
    return log(chance / (1 - chance))

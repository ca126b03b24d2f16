"""The foes that an encounter can have: a few shapes, each with line-ups from weak to strong."""

from collections.abc import Iterable, Iterator
from enum import auto

from pydantic import Field

from awen_core.characters.character import MAX_THREAT, Threat
from awen_core.characters.injury_families import InjuryRating
from awen_core.names import counted, listed
from awen_core.simulation.fight import MAX_A_SIDE
from awen_core.values import Name, Value, Word

_LEADERS_EDGE = 2
_STARTING_INJURIES = ((), (1,), (1, 2))
_LEFT_BY_AN_INJURY = 0.83


class Foe(Value):
    """One opponent, or several alike. It is also a contender for a fight."""

    name: Name = "Foe"
    """What they are called."""
    dice: Threat
    """Their threat."""
    count: int = Field(1, ge=1, le=MAX_A_SIDE)
    """How many there are."""
    injuries: tuple[InjuryRating, ...] = Field((), max_length=10)
    """The ratings that they start with, in the family at stake."""

    @property
    def words(self) -> str:
        who = self.name if self.count == 1 else f"{self.count} x {self.name}"
        hurt = f", injured at {listed(self.injuries)}" if self.injuries else ""
        return f"{who} ({counted(self.dice, 'die', 'dice')}{hurt})"


LineUp = tuple[Foe, ...]


class LineUpShape(Word):
    """One strong foe, two about equal, a leader with weaker followers, or many weak foes."""

    BRUTE = auto()
    PAIR = auto()
    LEADER = auto()
    MOB = auto()

    @property
    def fewest(self) -> int:
        """The foes in its smallest line-up."""
        return {LineUpShape.BRUTE: 1, LineUpShape.PAIR: 2}.get(self, 3)


def line_ups(shape: LineUpShape, party: int, most: int) -> Iterator[LineUp]:
    """Every line-up of a shape for a party of this size, with at most `most` foes."""
    match shape:
        case LineUpShape.BRUTE:
            return _with_injuries(_groups(1, 1, "Brute", "Brute"))
        case LineUpShape.PAIR:
            pairs = (_singly(pair) for pair in _groups(2, 2, "Veteran", "Partner"))
            return _with_injuries(pairs)
        case LineUpShape.LEADER:
            return _with_injuries(_led(_groups(2, min(max(party, 2), most - 1), "Guard", "Minion")))
    return _groups(3, min(2 * party + 2, most), "Bruiser", "Ruffian")


def _groups(fewest: int, most: int, stronger: str, weaker: str) -> Iterator[LineUp]:
    """A group that gains a die at a time: first as a new member, then for its weakest."""
    for total in range(fewest, most * MAX_THREAT + 1):
        size = min(total, most)
        dice, extra = divmod(total, size)
        ranks = (stronger, dice + 1, extra), (weaker, dice, size - extra)
        yield tuple(Foe(name=name, dice=dice, count=count) for name, dice, count in ranks if count)


def _singly(pair: LineUp) -> LineUp:
    return Foe(name="Veteran", dice=pair[0].dice), Foe(name="Partner", dice=pair[-1].dice)


def _led(groups: Iterable[LineUp]) -> Iterator[LineUp]:
    for group in groups:
        for dice in range(group[0].dice + _LEADERS_EDGE, group[-1].dice + _LEADERS_EDGE + 2):
            if dice <= MAX_THREAT:
                yield Foe(name="Leader", dice=dice), *group


def _with_injuries(unhurt: Iterable[LineUp]) -> Iterator[LineUp]:
    """A die more can cost a party 30 wins in 100. Injuries on the first foe give steps between."""
    for first, *rest in unhurt:
        for injuries in _STARTING_INJURIES:
            yield first.but(injuries=injuries), *rest


def strength(dice: float) -> float:
    """Roughly what one fighter adds to their side. It only guides the search."""
    return float((dice + 0.5) ** 2.6)


def strength_of(foes: LineUp) -> float:
    return sum(f.count * strength(f.dice) * _LEFT_BY_AN_INJURY ** len(f.injuries) for f in foes)

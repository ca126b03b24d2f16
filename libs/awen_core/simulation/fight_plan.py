"""A fight as its rounds need it: who acts, in what order, and against whom."""

from enum import auto
from typing import NamedTuple

from awen_core.catalog.costs import GearEffect
from awen_core.characters.injury_families import InjurySpec, family_for
from awen_core.injuries.series import SERIES
from awen_core.scenes.conditions import Condition
from awen_core.simulation.hands import Stance
from awen_core.simulation.placings import Bands, FightPlacing
from awen_core.simulation.roster import Roster
from awen_core.values import Word


class Targeting(Word):
    """Whom a side attacks. With SPREAD each takes a foe, and with FOCUS all take the same one."""

    SPREAD = auto()
    FOCUS = auto()


class Combatant(NamedTuple):
    """A fighter's place in the order of battle. `assists` is a member's number."""

    attacking: Stance
    responding: Stance
    assisting: Stance
    placing: FightPlacing
    yields: bool
    assists: int | None
    fleeing: Stance | None = None
    """None for someone who never flees."""
    flees_at: int | None = None
    was_bound: bool = False
    """Whether the family at stake bound them before the fight."""


class FightPlan(NamedTuple):
    """The party come first, in `order` and in `targeting`."""

    order: list[Combatant]
    party_size: int
    harm: InjurySpec
    targeting: tuple[Targeting, Targeting]
    max_rounds: int
    acted: frozenset[int] = frozenset()
    """For a fight that is under way: the members who have had their turns in its first round."""

    @property
    def sides(self) -> tuple[slice, slice]:
        return slice(self.party_size), slice(self.party_size, len(self.order))

    @property
    def is_duel(self) -> bool:
        return len(self.order) == len(self.sides)

    def best_as(
        self, party: FightPlacing | None = None, foes: FightPlacing | None = None
    ) -> "FightPlan":
        """The same fight, in which those who would place best keep to one way instead.

        By default it is FINISHING.
        """
        order = [*self.order]
        for side, placing in zip(self.sides, (party, foes), strict=True):
            way = placing or FightPlacing.FINISHING
            order[side] = (
                each._replace(placing=way) if each.placing is FightPlacing.BEST else each
                for each in order[side]
            )
        return self._replace(order=order)

    def bands(self, roster: Roster, victim: int) -> Bands:
        """The ratings that are alike when they are placed on one member."""
        injuries = roster.members[victim].sheet.injuries
        family, enemies = family_for(self.harm, injuries), self.sides[victim < self.party_size]
        edges = {max(SERIES), self.harm.depth or 0, family.binding.depth if family.binding else 0}
        edges |= {rating for other in injuries if other != family for rating in other.ratings}
        for condition in roster.game.all(Condition):
            edges |= {condition.rating - 1, condition.rating} if condition.hostile else set()
        for enemy, member in zip(self.order[enemies], roster.members[enemies], strict=True):
            calls = (*enemy.attacking.hand.calls, *enemy.responding.hand.calls)
            flasks = (item for item in member.sheet.gear if item.effect is GearEffect.TRAIT)
            edges |= {member.sheet.threat or 0, *(call.rating for call in calls)}
            edges |= {rating for flask in flasks for rating in range(flask.rating + 1)}
        return Bands(edges)

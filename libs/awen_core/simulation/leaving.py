"""When a fighter flees, yields or is bound, and so leaves a fight without being put out of play."""

from awen_core.catalog.costs import Span
from awen_core.characters.injury_families import InjurySpec, family_for
from awen_core.characters.timers import Timer
from awen_core.simulation.hands import Injuries
from awen_core.simulation.rule_queries import RuleQueries

LEFT = Timer.lasting(Span.CONFLICT)
"""A trial's `out` timer for someone who has left."""


def bears_series(injuries: Injuries, harm: InjurySpec, rules: RuleQueries) -> bool:
    return rules.takes_turns(family_for(harm, injuries))


def would_flee(injuries: Injuries, harm: InjurySpec, rules: RuleQueries, at: int | None) -> bool:
    """Whether they are hurt enough. They stay all the same if an enemy bears a series."""
    family = family_for(harm, injuries)
    has_had_enough = at is not None and family.takes_turns and len(family.ratings) >= at
    return has_had_enough or rules.takes_turns(family)


def is_beaten(injuries: Injuries, harm: InjurySpec, yields: bool, was_bound: bool) -> bool:
    """Whether they leave at the end of the round. A binding from before the fight beats nobody."""
    family = family_for(harm, injuries)
    return (yields and family.is_held_off_for_the_scene) or (family.holds and not was_bound)


def can_fall(injuries: Injuries, harm: InjurySpec, rules: RuleQueries) -> bool:
    """Whether the fight's blows, or a series that is already there, could yet beat someone."""
    at_stake = family_for(harm, injuries)
    if at_stake.takes_turns or (at_stake.binds and not at_stake.holds):
        return True
    return any(rules.takes_turns(each) and not each.is_held_off_for_the_scene for each in injuries)

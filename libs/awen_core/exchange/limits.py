"""The hard limits on a call (ruling 4). Whatever the table has not declared is taken to suit."""

from collections.abc import Callable

from awen_core.catalog.entries import BoonEffect, Sphere
from awen_core.catalog.mechanics import Form, Limit
from awen_core.catalog.triggers import Circumstance
from awen_core.characters.traits import Trait
from awen_core.exchange.calling import Call, Source
from awen_core.exchange.footing import Footing
from awen_core.exchange.helpers import helpers_of
from awen_core.exchange.record import Manner
from awen_core.exchange.stakes import Outcome
from awen_core.scenes.conditions import Condition, condition_named

_CLOSE = (None, Manner.UNARMED, Manner.ARMED)


def _in_battle(side: Footing) -> bool:
    return side.record.sphere in (None, Sphere.PHYSICAL) and side.hand.stakes.outcome not in (
        Outcome.HEAL,
        Outcome.HOLD_OFF,
        Outcome.DUEL,
    )


def _assisting(side: Footing) -> bool:
    return Circumstance.ASSISTING in side.circumstances


def _duelling(side: Footing) -> bool:
    close = side.hand.manner in _CLOSE and side.facing.hand.manner in _CLOSE
    return _in_battle(side) and close and not side.hand.help and not _assisting(side)


def _in_a_team(side: Footing) -> bool:
    together = _assisting(side) or bool(side.hand.help or helpers_of(side))
    return _in_battle(side) and side.hand.manner in _CLOSE and together


def _with_the_dead(side: Footing) -> bool:
    """Whether a chosen helper is undead is for the table to say."""
    forms = side.character.forms if side.character else ()
    embodied = any(t.rules.limit is Limit.ASSISTED and t.name in forms for t in side.called)
    return embodied or bool(side.hand.help)


def _mending(side: Footing) -> bool:
    return side.stakes_on(Outcome.HEAL) in (None, Sphere.PHYSICAL) and not side.hand.stakes.harm


def _unarmed(side: Footing) -> bool:
    steelfinger = side.character and any(t.rules.extends_body for t in side.character.traits)
    return side.hand.manner in (_CLOSE if steelfinger else (None, Manner.UNARMED))


_LIMITS: dict[Limit, tuple[Callable[[Footing], object], str]] = {
    Limit.DUEL: (_duelling, "is for a fight at close quarters on both sides, with no help"),
    Limit.TEAMWORK: (_in_a_team, "is for close combat while giving help or after taking it"),
    Limit.BOW: (
        lambda side: _in_battle(side) and side.hand.manner in (None, Manner.BOW),
        "is for fighting with a bow",
    ),
    Limit.UNARMED: (_unarmed, "is for unarmed blows, or for weapons too with Steelfinger"),
    Limit.ASSISTED: (_with_the_dead, "needs the help of an embodied familiar or other undead"),
    Limit.ASSISTING_IN_BATTLE: (
        lambda side: _in_battle(side) and _assisting(side),
        "is for assisting others in a physical conflict",
    ),
    Limit.BODILY_HEALING: (_mending, "heals only physical injuries"),
    Limit.OATH: (
        lambda side: Circumstance.URGED_TO_OBEY not in side.circumstances,
        "is for keeping an oath, not for resisting someone who urges it",
    ),
}


def objection(side: Footing, call: Call) -> str | None:
    """Why this side cannot make a call along with the rest of its calls, if it cannot."""
    if call in side.hand.struck:
        return f"The Guide has struck {call.name} from this roll."
    match call.source:
        case Source.TRAIT if side.character:
            why = _against_trait(side, side.character.trait(call.name))
        case Source.INJURY:
            why = _against_injury(side, call)
        case Source.OATH:
            sworn = any(trait.rules.limit is Limit.OATH for trait in side.called)
            why = None if sworn and side.fired(BoonEffect.OATH) else "needs the oath's praxis too"
        case Source.GEAR:
            why = "is thrown, not used up close" if side.hand.manner in _CLOSE[1:] else None
        case _:
            condition = side.table.find(Condition, call.id)
            immune = condition and side.facing.is_immune_to(condition.sigil)
            why = "cannot be turned on a Sigilite who knows its sigil" if immune else None
    return why and f"{call.name} {why}."


def _against_trait(side: Footing, trait: Trait) -> str | None:
    rules, character = trait.rules, side.character
    if rules.limit and not _LIMITS[rules.limit][0](side):
        return _LIMITS[rules.limit][1]
    if trait.toward and not (_assisting(side) or trait.toward in [t.name for t in side.called]):
        return f"is for assisting, or for a roll in which {trait.toward} is called too"
    if character and rules.form is Form.FEATURES and trait.name not in character.forms:
        return "needs its features to be taken on first"
    if character and rules.aura and not condition_named(side.table, rules.aura, character.id):
        drawing = side.project and side.project.sigil == trait.name
        return None if drawing else f"needs its {rules.aura} to be raised first"
    return None


def _against_injury(side: Footing, call: Call) -> str | None:
    bearer = side.facing.character
    if side.family or not (bearer and call.family):
        return None
    family = bearer.family(call.family)
    if not (side.holds(family.caller) and side.facing.holds(family.bearer)):
        return f"does not apply here. {family.applies}".rstrip(". ")
    out_of_place = family.type is Sphere.SOCIAL and side.record.sphere not in (None, Sphere.SOCIAL)
    return "is social, and must be prepared first" if out_of_place and not family.prepared else None

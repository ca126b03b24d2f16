"""The hard limits on a call (ruling 4). Each reads the kind of action that the side is taking."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from awen_core.catalog.entries import BoonEffect, Sphere
from awen_core.catalog.mechanics import Form, Limit
from awen_core.catalog.triggers import Circumstance
from awen_core.characters.praxes import binds, limit_of, resists_magic
from awen_core.characters.traits import Trait
from awen_core.exchange.hands.helpers import helpers_of
from awen_core.exchange.record.actions import Activity
from awen_core.exchange.record.calls import Call, Source
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Outcome
from awen_core.exchange.record.state import Manner, Party
from awen_core.refusals import AgainstTheRules
from awen_core.scenes.conditions import Condition, condition_named

_CLOSE = (Manner.UNARMED, Manner.ARMED)
_DISTANT = (Manner.BOW, Manner.RANGED)


def _bodily(side: ExchangeSide) -> tuple[Manner, ...]:
    steelfinger = side.character and any(t.rules.extends_body for t in side.character.traits)
    return _CLOSE if steelfinger else (Manner.UNARMED,)


def _manners(side: ExchangeSide, *wanted: Manner) -> set[Manner]:
    """Those of the wanted manners that suit every praxis and flask that the side has called."""
    needs: dict[Limit | None, tuple[Manner, ...]] = {
        Limit.DUEL: _CLOSE,
        Limit.TEAMWORK: _CLOSE,
        Limit.BOW: (Manner.BOW,),
        Limit.UNARMED: _bodily(side),
        Limit.THROWN: _DISTANT,
    }
    limits = [trait.rules.limit for trait in side.called]
    limits += [Limit.THROWN for call in side.hand.calls if call.source is Source.GEAR]
    return set(wanted).intersection(*(needs.get(limit, wanted) for limit in limits))


def _may_strike(side: ExchangeSide, *wanted: Manner) -> bool:
    manners = _manners(side, *wanted)
    return bool(manners) and side.action.may_strike(*manners)


def _duelling(side: ExchangeSide) -> bool:
    both_strike = all(_may_strike(each, *_CLOSE) for each in (side, side.facing))
    return both_strike and not side.hand.help and not side.action.assisting


def _in_a_team(side: ExchangeSide) -> bool:
    action = side.action
    blow = side.facing if action.activity is Activity.DEFENCE else side
    together = action.assisting or side.hand.help or helpers_of(side)
    return _may_strike(blow, *_CLOSE) and bool(together)


def _with_the_dead(side: ExchangeSide) -> bool:
    """Whether a chosen helper is undead is for the table to say."""
    forms = side.character.forms if side.character else ()
    embodied = any(t.rules.limit is Limit.ASSISTED and t.name in forms for t in side.called)
    return embodied or bool(side.hand.help)


def _striking_bodily(side: ExchangeSide) -> bool:
    """A project counts only where it is declared to be done by blows, as in breaking a door."""
    action, manners = side.action, _bodily(side)
    by_blows = action.activity is Activity.PROJECT and action.manner in manners
    return by_blows or _may_strike(side, *manners)


def _throwing(side: ExchangeSide) -> bool:
    """A flask can also be thrown in a project, to set the surroundings alight."""
    action = side.action
    from_afar = action.manner not in _CLOSE and bool(_manners(side, *_DISTANT))
    return from_afar and action.may_be_destructive and action.activity is not Activity.DEFENCE


_LIMITS: dict[Limit, tuple[Callable[[ExchangeSide], bool], str]] = {
    Limit.DUEL: (
        _duelling,
        "is for a fight in which both sides attack at close quarters, with no help",
    ),
    Limit.TEAMWORK: (_in_a_team, "is for close combat while giving help or after taking it"),
    Limit.BOW: (
        lambda side: _may_strike(side, Manner.BOW),
        "is for attacking with a bow, and not up close",
    ),
    Limit.UNARMED: (_striking_bodily, "is for unarmed blows, or for weapons too with Steelfinger"),
    Limit.ASSISTED: (_with_the_dead, "needs the help of an embodied familiar or other undead"),
    Limit.ASSISTING_IN_BATTLE: (
        lambda side: side.action.may_be_combat and side.action.assisting,
        "is for assisting others in a physical conflict",
    ),
    Limit.BODILY_HEALING: (lambda side: side.action.may_be_mending, "heals only physical injuries"),
    Limit.NO_BLOWS: (lambda side: not side.deals_blows, "is no help in a physical attack"),
    Limit.THROWN: (_throwing, "is thrown to attack or to set things alight, and not used up close"),
}


def objection(side: ExchangeSide, call: Call) -> str | None:
    """Why this side cannot make a call along with the rest of its calls, if it cannot."""
    if any(call.is_on(struck) for struck in side.hand.struck):
        return f"The Guide has struck {call.name} from this roll."
    match call.source:
        case Source.TRAIT if side.character:
            why = _against_trait(side, side.character.trait(call.name))
        case Source.INJURY:
            why = _against_injury(side, call)
        case Source.OATH:
            oaths = [trait for trait in side.called if trait.rules.limit is Limit.OATH]
            sworn = oaths and side.fired(BoonEffect.OATH)
            why = _against_oath(side, oaths[0]) if sworn else "needs the oath's praxis too"
        case Source.GEAR:
            why = _against_limit(side, Limit.THROWN)
        case _:
            condition = side.table.find(Condition, call.id)
            immune = condition and side.facing.is_immune_to(condition.sigil)
            why = "cannot be turned on a Sigilite who knows its sigil" if immune else None
    return why and f"{call.name} {why}."


def _against_limit(side: ExchangeSide, limit: Limit) -> str | None:
    allows, why = _LIMITS[limit]
    return None if allows(side) else why


def _against_trait(side: ExchangeSide, trait: Trait) -> str | None:
    rules, character = trait.rules, side.character
    if rules.limit is Limit.OATH:
        return _against_oath(side, trait)
    if (limit := limit_of(trait)) and (why := _against_limit(side, limit)):
        return why
    beside_its_trade = trait.toward in [other.name for other in side.called]
    if trait.toward and not (side.action.assisting or beside_its_trade):
        return f"is for assisting, or for a roll in which {trait.toward} is called too"
    if character and rules.form is Form.FEATURES and trait.name not in character.forms:
        return "needs its features to be taken on first"
    if character and rules.aura and not condition_named(side.table, rules.aura, character.id):
        drawing = side.project and side.project.sigil == trait.name
        return None if drawing else f"needs its {rules.aura} to be raised first"
    return None


def _against_oath(side: ExchangeSide, oath: Trait) -> str | None:
    """An oath resists temptation, which is not physical. Pure-Bodied resists magic (ruling 23)."""
    action, foe = side.action, side.facing
    if Circumstance.URGED_TO_OBEY in side.circumstances:
        return "is for keeping an oath, not for resisting someone who urges it"
    urging = Circumstance.URGED_TO_OBEY in foe.circumstances
    resisting = action.may_be(Activity.DEFENCE, Activity.HOLDING_OFF) and not action.assisting
    mundane = foe.action.manner in (*_CLOSE, Manner.BOW) and not any(t.affinity for t in foe.called)
    sorcery = foe.hand.stakes.outcome is Outcome.CURSE or foe.stakes_a_binding
    tempted = action.sphere is not Sphere.PHYSICAL and not sorcery
    pressing = urging or (side.party is Party.ACTOR and foe.hand.is_character)
    if resisting and not pressing and (tempted or (resists_magic(oath) and not mundane)):
        return None
    return f"helps only in resisting temptation{' or magic' if resists_magic(oath) else ''}"


def _against_injury(side: ExchangeSide, call: Call) -> str | None:
    bearer = side.facing.character
    if not (bearer and call.family):
        return None
    family = bearer.family(call.family)
    if not (side.holds(family.caller) and side.facing.holds(family.bearer)):
        return f"does not apply here. {family.applies}".rstrip(". ")
    out_of_place = family.type is Sphere.SOCIAL and side.action.sphere not in (None, Sphere.SOCIAL)
    return "is social, and must be prepared first" if out_of_place and not family.prepared else None


class Requirement(NamedTuple):
    """A praxis without which the stakes cannot be won."""

    is_met_by: Callable[[Trait], bool]
    refusal: str


def check_requirements(side: ExchangeSide) -> None:
    for requirement in requirements(side):
        if not any(map(requirement.is_met_by, side.called)):
            raise AgainstTheRules(requirement.refusal)


def requirements(side: ExchangeSide) -> Iterator[Requirement]:
    """Curses, bindings, preparations and auras each take the praxis that makes them."""
    project = side.project
    if side.hand.stakes.outcome is Outcome.CURSE:
        yield Requirement(lambda t: t.rules.curses, "A curse needs Cursemaker to be called.")
    if side.hand.needs_binding_praxis and side.hand.stakes.harm:
        yield Requirement(binds, "A binding needs the praxis that binds to be called.")
    if sigil := project and project.sigil:
        refusal = f"Drawing this sigil needs {sigil} to be called."
        yield Requirement(lambda t: t.name == sigil, refusal)
    if brew := project and project.gear and project.gear.preparation:
        refusal = f"Making a {brew} needs the alchemy praxis for it to be called."
        yield Requirement(lambda t: brew in t.rules.brews, refusal)

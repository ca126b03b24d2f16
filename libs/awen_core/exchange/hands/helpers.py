"""Who helps a side: allies, creatures, gear, familiars and curses (section 6; rulings 12, 13)."""

from collections.abc import Iterator

from awen_core.catalog.costs import GearEffect
from awen_core.catalog.entries import BoonEffect
from awen_core.catalog.mechanics import Limit
from awen_core.characters.character import Character
from awen_core.exchange.hands.best_help import best_help
from awen_core.exchange.record.concealment import UNSEEN
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.state import CharacterRef, Helper, HelpRequest
from awen_core.injuries.curses import is_away, lasting_curses
from awen_core.odds import MAX_HELPER_DICE, MAX_HELPERS
from awen_core.refusals import AgainstTheRules
from awen_core.scenes.scene import Scene

_FIGHTING = {Limit.TEAMWORK, Limit.BOW, Limit.UNARMED, Limit.ASSISTING_IN_BATTLE}


def helpers_of(side: ExchangeSide) -> list[Helper]:
    """Allies' dice first, then everyone who rolls with the hand. A Duellist takes none."""
    if any(trait.rules.limit is Limit.DUEL for trait in side.called):
        return []
    requests = side.hand.help
    if len(requests) > MAX_HELPERS:
        raise AgainstTheRules(f"A side has at most {MAX_HELPERS} helpers.")
    asked = [_rolling(side, request) for request in requests if not request.ally]
    allies = _allies(side) if requests else ()
    helpers = dict.fromkeys([*allies, *asked, *_familiars(side), *_curses(side)])
    return list(helpers)[:MAX_HELPERS]


def _name(side: ExchangeSide, helper: Character) -> str:
    return helper.name if helper.seen_by(side.table) else UNSEEN


def _helping(side: ExchangeSide, id: str) -> Character:
    helper = side.table.find(Character, id)
    if helper is None:
        raise AgainstTheRules("A helper has been deleted. Choose the help again.")
    if helper.out_of_play:
        raise AgainstTheRules(f"{_name(side, helper)} is out of play, and cannot help.")
    scene = Scene.at(side.table)
    if not scene.includes(helper) and (not side.character or scene.includes(side.character)):
        raise AgainstTheRules(f"{_name(side, helper)} is not in the scene, and cannot help.")
    if helper == side.facing.character or id in [r.giver for r in side.facing.hand.help]:
        raise AgainstTheRules(f"{_name(side, helper)} is on the other side of this exchange.")
    return helper


def _allies(side: ExchangeSide) -> Iterator[Helper]:
    """Each gives the face asked for, and the rest give the highest set that is left."""
    requests = [(_helping(side, r.ally), r.face) for r in side.hand.help if r.ally]
    asked = [face for _, face in requests if face]
    if len(set(asked)) < len(asked):
        raise AgainstTheRules("No two helpers can give the same face.")
    hands = [() if face else _set_aside(side, ally, face) for ally, face in requests]
    for (ally, face), best in zip(requests, best_help(hands, asked), strict=True):
        _set_aside(side, ally, face)
        yield Helper(name=ally.name, who=CharacterRef.of(ally), gives=face or best)


def _set_aside(side: ExchangeSide, ally: Character, face: int | None) -> tuple[int, ...]:
    aside, helped = ally.set_aside, side.character
    name = _name(side, ally)
    if aside is None or ally == helped:
        raise AgainstTheRules(f"{name} has no dice set aside to give. They must assist first.")
    if aside.allies and not (helped and helped.id in aside.allies):
        raise AgainstTheRules(f"{name} is helping someone else.")
    if Limit.BODILY_HEALING in aside.limits and not side.action.may_be_mending:
        raise AgainstTheRules(f"{name} rolled as a Mender, so those dice help only to heal a body.")
    if _FIGHTING.intersection(aside.limits) and not side.action.may_be_combat:
        raise AgainstTheRules(f"{name} called a fighting praxis, so those dice are for combat.")
    if Limit.THROWN in aside.limits and not side.action.may_be_destructive:
        raise AgainstTheRules(f"{name} threw a flask, so those dice are for fighting or burning.")
    if Limit.NO_BLOWS in aside.limits and side.deals_blows:
        raise AgainstTheRules(f"{name} called a praxis that is no help in a physical attack.")
    if face and face not in aside.faces:
        held = aside.faces if ally.seen_by(side.table) and ally.shows_threat(side.table) else ()
        raise AgainstTheRules(f"{name} has no {face} set aside.", map(str, held))
    return aside.faces


def _rolling(side: ExchangeSide, request: HelpRequest) -> Helper:
    if request.creature:
        creature = _helping(side, request.creature)
        if creature.threat is None or creature == side.character:
            raise AgainstTheRules(f"{_name(side, creature)} must spend a turn assisting.")
        if creature.id in side.hand.bound_helpers and not creature.is_bound:
            raise AgainstTheRules(f"{_name(side, creature)} is no longer bound to help.")
        if creature.id in Scene.at(side.table).acted:
            raise AgainstTheRules(
                f"{_name(side, creature)} has already acted this round, and helping takes its turn."
                " To take a die that it has set aside, name it as an ally."
            )
        dice = min(creature.threat, MAX_HELPER_DICE)
        return Helper(
            name=creature.name, who=CharacterRef.of(creature), dice=dice, is_creature=True
        )
    if request.familiar_of:
        owner = _helping(side, request.familiar_of)
        for boon in owner.boons:
            if boon.effect is BoonEffect.ASSISTANT and owner.embodiment(boon):
                return Helper(name=boon.name, who=CharacterRef.of(owner), dice=boon.amount)
        raise AgainstTheRules(f"{_name(side, owner)} has no familiar in a body.")
    gear = side.gear(request.gear, GearEffect.ASSISTANT)
    return Helper(name=gear.name, gear=gear.id, dice=gear.rating)


def _familiars(side: ExchangeSide) -> Iterator[Helper]:
    """Assistants from boons. One in a body answers only to the praxis that put it there."""
    for boon in side.fired(BoonEffect.ASSISTANT):
        if (owner := side.character) and not is_away(side.table, owner, boon.name):
            body = owner.embodiment(boon)
            if body is None or body in side.called:
                yield Helper(name=boon.name, who=CharacterRef.of(owner), dice=boon.amount)


def _curses(side: ExchangeSide) -> Iterator[Helper]:
    victim = side.facing.character
    if victim and side.hand.stakes.is_harmful and not side.family:
        for curse in lasting_curses(side.table):
            if curse.target == victim.id and (caster := side.table.find(Character, curse.caster)):
                yield Helper(
                    name=f"{curse.familiar}'s curse", who=CharacterRef.of(caster), dice=curse.dice
                )

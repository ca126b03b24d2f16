"""Bringing an open exchange up to date with a world that has changed under it (ruling 44).

What a hand has lost drops out of it, and is noted for the account. Nothing is stored until someone
next acts in the exchange, so every reader and every move starts here.
"""

from typing import TypeVar

from awen_core.campaign.table import Table
from awen_core.catalog.costs import GearEffect
from awen_core.characters.character import Character
from awen_core.exchange.hands.calling import best_calls_among, possible_calls, validate_calls
from awen_core.exchange.hands.declaring import risk_of
from awen_core.exchange.hands.helpers import helpers_of
from awen_core.exchange.hands.pools import entered_dice, gather
from awen_core.exchange.record.calls import Source
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.state import CharacterRef, Dropped, ExchangeState, HelpRequest, Party
from awen_core.refusals import Refusal

R = TypeVar("R", bound=ExchangeState)


def refresh(table: Table, record: R) -> R:
    """The exchange with both hands legal. One hand's loss can cost the other a call too."""
    actor = ExchangeSide(table, record, Party.ACTOR)
    if not record.stage.is_before_the_roll or actor.lapse or actor.facing.lapse:
        return record
    record = _following_the_project(actor, record)
    for side in (actor, actor.facing):
        if (who := side.sheet and CharacterRef.of(side.sheet)) != side.hand.who:
            record = record.with_hand(side.party, who=who)
    while True:
        before = record
        for party in Party:
            record = refresh_hand(table, record, party)
        if record is before or record == before:
            return record


def _following_the_project(worker: ExchangeSide, record: R) -> R:
    project, threat = worker.project, record.opposition
    if not (project and worker.character):
        return record
    hidden = threat.threat_hidden if project.threat == threat.threat else project.threat_hidden
    now = {"threat": project.threat, "stakes": risk_of(project, worker.character)}
    return record.with_hand(Party.OPPOSITION, threat_hidden=hidden, **now)


def refresh_hand(table: Table, record: R, party: Party) -> R:
    if _is_legal(ExchangeSide(table, record, party)):
        return record
    for lose in (_spare_gear, _lost_gear, _lost_help, _lost_calls, _lost_entry):
        hand = record.hand(party)
        changes, dropped = lose(ExchangeSide(table, record, party))
        record = record.with_hand(party, **changes, dropped=(*hand.dropped, *dropped))
    return record


def _is_legal(side: ExchangeSide) -> bool:
    try:
        pool = gather(side)
        if side.hand.entered:
            entered_dice(pool, side.hand.entered)
    except Refusal:
        return False
    return True


Loss = tuple[dict[str, object], list[Dropped]]


def _spare_gear(side: ExchangeSide) -> Loss:
    """A piece with the same name and effect takes the place of one that is gone."""
    hand, held = side.hand, side.character.gear if side.character else ()
    flasks = (call for call in hand.calls if call.source is Source.GEAR)
    names: dict[str | None, str] = {flask.id: flask.name for flask in flasks}
    names.update(hand.gear_names)
    gone = names.keys() - {gear.id for gear in held}
    spares = {gear.id: (gear.name, gear.effect) for gear in held if gear.id not in names}

    def replace(id: str | None, effect: GearEffect) -> str | None:
        for spare, kind in spares.items():
            if id in gone and kind == (names[id], effect):
                del spares[spare]
                return spare
        return id

    return {
        "place_gear": replace(hand.place_gear, GearEffect.PLACE_DIE),
        "boost_gear": replace(hand.boost_gear, GearEffect.BOOST),
        "calls": [call.but(id=replace(call.id, GearEffect.TRAIT)) for call in hand.calls],
        "help": [each.but(gear=replace(each.gear, GearEffect.ASSISTANT)) for each in hand.help],
    }, []


def _lost_gear(side: ExchangeSide) -> Loss:
    held = [gear.id for gear in side.character.gear] if side.character else []
    chosen = {"place_gear": side.hand.place_gear, "boost_gear": side.hand.boost_gear}
    lost = {slot: id for slot, id in chosen.items() if id and id not in held}
    return dict.fromkeys(lost), [_gear(side, id) for id in lost.values()]


def _gear(side: ExchangeSide, id: str) -> Dropped:
    names: dict[str, str] = dict(side.hand.gear_names)
    return Dropped(name=names.get(id, "a piece of gear"))


def _lost_help(side: ExchangeSide) -> Loss:
    kept = [request for request in side.hand.help if _still_helps(side, request)]
    lost = (request for request in side.hand.help if request not in kept)
    return {"help": kept}, [_helper(side, request) for request in lost]


def _still_helps(side: ExchangeSide, request: HelpRequest) -> bool:
    alone = side.record.with_hand(side.party, calls=(), help=[request])
    try:
        helpers_of(ExchangeSide(side.table, alone, side.party))
    except Refusal:
        return False
    return True


def _helper(side: ExchangeSide, request: HelpRequest) -> Dropped:
    if request.gear:
        return _gear(side, request.gear)
    giver = side.table.find(Character, request.giver)
    return Dropped(name="a helper", helper=giver and CharacterRef.of(giver))


def _lost_calls(side: ExchangeSide) -> Loss:
    """A call whose rating has changed is made at the new one, if the order still allows it."""
    try:
        validate_calls(side)
    except Refusal:
        made, reach = side.hand.calls, possible_calls(side)
        kept = best_calls_among(side, [now for call in made for now in reach if call.is_on(now)])
        lost = [call for call in made if not any(map(call.is_on, kept))]
        return {"calls": kept}, [Dropped(name=call.label, call=call) for call in lost]
    return {}, []


def _lost_entry(side: ExchangeSide) -> Loss:
    """The table's own dice no longer fit a hand that has changed, so they are thrown again."""
    if side.hand.entered is None or _is_legal(side):
        return {}, []
    return {"entered": None, "ready": False}, [Dropped(name="the throw of the table's own dice")]

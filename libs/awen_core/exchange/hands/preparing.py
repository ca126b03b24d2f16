"""Making up a hand: its calls, its gear and its help. Each leaves the hand legal or refuses."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

from pydantic import Field

from awen_core.campaign.table import Table
from awen_core.catalog.costs import GearEffect
from awen_core.characters.character import Character, may_control, require_control
from awen_core.exchange.hands.calling import best_calls_among, calls_named
from awen_core.exchange.hands.limits import objection
from awen_core.exchange.hands.pools import entered_dice, gather
from awen_core.exchange.record.calls import Call
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.state import Entry, ExchangeState, HelpRequest, Party
from awen_core.refusals import AgainstTheRules, Forbidden, InvalidInput
from awen_core.values import Name, Value

R = TypeVar("R", bound=ExchangeState)

CallNames = Annotated[tuple[Name, ...], Field(max_length=100)]
HelpRequests = Annotated[tuple[HelpRequest, ...], Field(max_length=20)]


class HandChoices(Value):
    """What a side brings to a roll."""

    calls: CallNames = ()
    """Traits, flasks, the opponent's injuries ("Wounded 3") and conditions, in order."""
    any_order: bool = False
    """Take the calls as a set, and make as many of them as the best order allows."""
    place: Name | None = None
    """The id or name of gear to use as the place die, in place of any boon's."""
    boost: Name | None = None
    """The id or name of gear to use as the boost, in place of any boon's."""
    help: HelpRequests = ()
    """Who helps. Familiars and curses join in by themselves."""
    entered: Entry | None = None
    """The faces that the table rolled with its own dice."""


def choose_calls(side: ExchangeSide, names: Sequence[str], *, any_order: bool) -> list[Call]:
    calls = calls_named(side, names, in_order=not any_order)
    if not any_order:
        return calls
    calling = side.calling(calls)
    for call in calls:
        if why := objection(calling, call):
            raise AgainstTheRules(why)
    return best_calls_among(side, calls)


def choose_gear(side: ExchangeSide, place: str | None, boost: str | None) -> dict[str, object]:
    return {
        "place_gear": place and side.gear(place, GearEffect.PLACE_DIE).id,
        "boost_gear": boost and side.gear(boost, GearEffect.BOOST).id,
    }


def choose_help(side: ExchangeSide, requests: Sequence[HelpRequest]) -> list[HelpRequest]:
    """The requests with their gear by id. Help that is already in the hand needs no new leave."""
    chosen = []
    for request in requests:
        sources = [request.ally, request.creature, request.familiar_of, request.gear]
        if sum(map(bool, sources)) != 1 or (request.face and not request.ally):
            raise InvalidInput("Each helper is one ally, creature, familiar or piece of gear.")
        if request not in side.hand.help:
            _check_leave(side, request)
        gear = request.gear and side.gear(request.gear, GearEffect.ASSISTANT).id
        chosen.append(request.but(gear=gear))
    if len({(r.ally or r.creature, r.familiar_of, r.gear) for r in chosen}) < len(chosen):
        raise AgainstTheRules("Each helper gives one die, so each is named once.")
    return chosen


def _check_leave(side: ExchangeSide, request: HelpRequest) -> None:
    """Creatures and familiars have masters, and so do the Guide's dice (ruling 47)."""
    if servant := request.creature or request.familiar_of:
        require_control(side.table, servant)
    elif request.ally:
        ally = side.table.get(Character, request.ally)
        for_anyone = ally.set_aside and not ally.set_aside.allies
        if for_anyone and ally.player is None and not may_control(side.table, ally):
            raise Forbidden(f"{ally.name}'s dice are for the Guide to give.")


def revise(table: Table, record: R, party: Party, **changes: object) -> R:
    """The exchange with one hand changed, provided that the hand is still legal."""
    record = record.with_hand(party, **{"entered": None, **changes})
    side = ExchangeSide(table, record, party)
    pool = gather(side)
    if side.hand.entered:
        entered_dice(pool, side.hand.entered)
    return _remembering(side, record)


def _remembering(side: ExchangeSide, record: R) -> R:
    """Note what will be needed should the hand's gear or help be lost before the roll."""
    hand = side.hand
    if not (hand.place_gear or hand.boost_gear or hand.help):
        return record
    chosen = [hand.place_gear, hand.boost_gear, *(request.gear for request in hand.help)]
    held = side.character.gear if side.character else ()
    creatures = (side.table.find(Character, request.creature) for request in hand.help)
    return record.with_hand(
        side.party,
        gear_names=[(gear.id, gear.name) for gear in held if gear.id in chosen],
        bound_helpers=[creature.id for creature in creatures if creature and creature.is_bound],
    )


def choose_hand(side: ExchangeSide, choices: HandChoices) -> dict[str, object]:
    """Help comes first, since some calls depend on it."""
    chosen = choose_gear(side, choices.place, choices.boost)
    chosen["help"] = choose_help(side, choices.help)
    helped = ExchangeSide(side.table, side.record.with_hand(side.party, **chosen), side.party)
    calls = choose_calls(helped, choices.calls, any_order=choices.any_order)
    return chosen | {"calls": calls, "entered": choices.entered}


def prepare(table: Table, record: R, party: Party, choices: HandChoices, **more: object) -> R:
    """Make up a whole hand at once."""
    chosen = choose_hand(ExchangeSide(table, record, party), choices)
    return revise(table, record, party, **chosen, **more)

"""Telling an exchange to one viewer: its hands, its pairs, and the story of the roll."""

from collections.abc import Iterator

from awen_core.campaign.table import Table
from awen_core.exchange.hands.pools import gather
from awen_core.exchange.record.calls import Call, Source
from awen_core.exchange.record.concealment import UNSEEN, is_concealed, shows_margin
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Stakes
from awen_core.exchange.record.state import (
    CharacterRef,
    Dropped,
    ExchangeState,
    Helper,
    Party,
    Pool,
    RollResult,
    Stage,
)
from awen_core.exchange.resolving.comparison import pairs
from awen_core.exchange.views import HandView, HelperView, Pair
from awen_core.names import counted, listed
from awen_core.refusals import Refusal
from awen_core.scenes.conditions import Condition

THE_THREAT = "The threat"


def describe(table: Table, record: ExchangeState) -> dict[str, object]:
    """What the viewer can know of an exchange's private fields, as the fields of its view."""
    actor, opposition = (_hand(ExchangeSide(table, record, party)) for party in Party)
    open_hands = not (actor.concealed or opposition.concealed)
    compared = pairs(actor.faces, opposition.faces) if open_hands else ()
    result = record.result
    return {
        "circumstances": (*dict.fromkeys((*record.circumstances, *record.response_circumstances)),),
        "actor": actor,
        "opposition": opposition,
        "dead_heats": record.dead_heats if open_hands else (),
        "pairs": [Pair(actor=a or None, opposition=b or None, verdict=v) for a, b, v in compared],
        "winner": result and result.winner,
        "successes": result.successes if result and shows_margin(table, record) else None,
        "account": tuple(_story(table, record, result, actor, opposition)) if result else (),
    }


def _hand(side: ExchangeSide) -> HandView:
    table, hand = side.table, side.hand
    if hand.who and not hand.who.seen_by(table):
        return HandView(name=UNSEEN, concealed=True, ready=hand.ready)
    name = hand.who.name_for(table) if hand.who else THE_THREAT
    goal, has_goal = side.project or side.duel, hand.stakes.project or hand.stakes.duel
    goal_is_known = table.viewer.is_guide or not has_goal or (goal and goal.seen_by(table))
    outline = HandView(
        name=f"{name}'s {hand.family}" if hand.family else name,
        character=hand.who and hand.who.id,
        family=hand.family,
        concealed=is_concealed(table, hand),
        action=hand.action,
        manner=hand.manner,
        stakes=hand.stakes if goal_is_known else Stakes(),
        circumstances=tuple(side.declared),
        ready=hand.ready,
    )
    return outline if outline.concealed else _with_dice(side, outline)


def _with_dice(side: ExchangeSide, outline: HandView) -> HandView:
    hand, result = side.hand, side.record.result
    pool = hand.pool or _pool_so_far(side)
    steps = result.changes if result and shows_margin(side.table, side.record) else ()
    counting = [step.source for step in steps if step.boon and step.party is side.party]
    return outline.but(
        threat=hand.threat,
        calls=[_call(side, call) for call in pool.calls],
        struck=[_call(side, call) for call in hand.struck],
        dropped=[_dropped(side, each) for each in hand.dropped],
        dice=pool.dice,
        place=pool.place,
        boost=pool.boost,
        help=[_helper(side.table, helper) for helper in pool.help],
        boons=tuple(dict.fromkeys((*pool.boons, *counting))),
        entered=hand.entered is not None,
        rolled=pool.rolled,
        faces=pool.faces if hand.pool else (),
    )


def _pool_so_far(side: ExchangeSide) -> Pool:
    """The hand of an exchange that has lapsed still shows its calls."""
    as_called = Pool(calls=side.hand.calls, dice=side.threat + len(side.hand.calls))
    try:
        return gather(side) if side.record.stage.is_before_the_roll else as_called
    except Refusal:
        return as_called


def _call(side: ExchangeSide, call: Call) -> Call:
    """A hidden foe's injuries, and a hidden character's aura, give a die but not a name."""
    table, foe, aura = side.table, side.facing.hand.who, side.table.find(Condition, call.id)
    is_foes = call.source is Source.INJURY and call.family != side.hand.family
    bearer = call.bearer or (aura and aura.bearer)
    owner = (
        foe if is_foes else CharacterRef(id=bearer, name=UNSEEN, hidden=True) if bearer else None
    )
    if owner and not owner.seen_by(table):
        return Call(name="Something unseen", rating=call.rating, source=call.source)
    return call


def _dropped(side: ExchangeSide, dropped: Dropped) -> str:
    if who := dropped.helper:
        return f"{who.name_for(side.table) if who.seen_by(side.table) else UNSEEN}'s help"
    return _call(side, dropped.call).label if dropped.call else dropped.name


def _helper(table: Table, helper: Helper) -> HelperView:
    if helper.who and not helper.who.seen_by(table):
        return HelperView(name=UNSEEN, dice=0, rolled=(), gives=helper.gives)
    if helper.who and helper.name == helper.who.name:
        helper = helper.but(name=helper.who.name_for(table))
    if helper.who and not helper.who.shows_dice(table):
        return HelperView.of(helper, character=helper.who.id, dice=0, rolled=())
    return HelperView.of(helper, character=helper.who and helper.who.id)


def _story(
    table: Table, record: ExchangeState, result: RollResult, *hands: HandView
) -> Iterator[str]:
    seen = dict(zip(Party, hands, strict=True))
    for hand in hands:
        if not hand.concealed:
            yield from _gathering(hand)
    if record.dead_heats and not any(hand.concealed for hand in hands):
        yield f"{counted(len(record.dead_heats), 'dead heat is', 'dead heats are')} rolled again."
    winner = seen[result.winner]
    if winner.concealed:
        yield f"{winner.name} wins."
    else:
        yield f"{winner.name} wins with {counted(result.margin, 'success', 'successes')}."
        for step in result.changes:
            source = "Something unseen" if seen[step.party].concealed else step.source
            yield f"{source} makes that {step.successes}."
    for effect in record.effects:
        if effect.who.seen_by(table) and not (effect.tells_margin and winner.concealed):
            yield f"{effect.who.name_for(table)} {effect.text}."
    if record.stage is Stage.UNDONE:
        yield "The Guide has undone this roll."


def _gathering(hand: HandView) -> Iterator[str]:
    for dropped in hand.dropped:
        yield f"{hand.name} loses {dropped} before the roll: it drops out of the hand."
    if hand.calls:
        yield f"{hand.name} calls {listed(call.label for call in hand.calls)}."
    if hand.place:
        yield f"{hand.place.source} places a {hand.place.amount}."
    for helper in hand.help:
        rolls = f" rolls {listed(helper.rolled)}, and" if helper.rolled else ""
        gives = f"gives a {helper.gives}" if helper.gives else "has no new face to give"
        yield f"{helper.name}{rolls} {gives}."
    if hand.boons:
        yield f"{hand.name} draws on {listed(hand.boons)}."
    own = ", on the table's own dice" if hand.entered else ""
    yield f"{hand.name} shows {listed(hand.faces) or 'no dice'}{own}."

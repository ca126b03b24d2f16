"""The events of an exchange, from its declaration to its outcome."""

from awen_core.campaign.narration import Narrator, SeenChange, Told, quoted
from awen_core.characters.character import Character
from awen_core.exchange.account import THE_THREAT
from awen_core.exchange.exchanges import Exchange
from awen_core.exchange.record.concealment import UNSEEN
from awen_core.exchange.record.state import Party, Stage
from awen_core.exchange.views import ExchangeView, HandView
from awen_core.names import counted, listed

_Seen = SeenChange[ExchangeView]


def _declared(seen: _Seen) -> str | None:
    if seen.was or not seen.now.stage.is_before_the_roll:
        return None
    actor, opposition = _sides(seen)
    if actor.family:
        return f"{opposition.name} must hold off {actor.family}."
    against = f" against {_called(opposition)}" if opposition.character else ""
    return f"{actor.name} acts{against}{_doing(actor)}."


def _answered(seen: _Seen) -> str | None:
    if not _moves(seen, Stage.RESPONDING, Stage.CALLING):
        return None
    actor, opposition = _sides(seen)
    if opposition.threat is not None:
        return f"{actor.name} faces a threat of {opposition.threat}{_doing(opposition)}."
    return f"{opposition.name} responds to {_called(actor)}{_doing(opposition)}."


def _hand_changed(seen: _Seen) -> str | None:
    if not (seen.is_update and seen.was.stage is seen.now.stage):
        return None
    if not seen.now.stage.is_before_the_roll:
        return None
    if len(seen.after.dead_heats) > len(seen.before.dead_heats):
        return f"{_pairing(seen)} are in a dead heat, and must throw again."
    pairs = zip((seen.before.actor, seen.before.opposition), _sides(seen), strict=True)
    return " ".join(_difference(old, new) for old, new in pairs if old != new)


def _difference(old: HandView, new: HandView) -> str:
    if struck := [call.label for call in new.struck if call not in old.struck]:
        return f"The Guide rules out {listed(struck)} for {_called(new)}."
    if called := [call.label for call in new.calls if call not in old.calls]:
        return f"{new.name} calls {listed(called)}."
    if helpers := [helper.name for helper in new.help if helper not in old.help]:
        return f"{new.name} has help from {listed(helpers)}."
    if new.ready and not old.ready:
        return f"{new.name} is ready to roll."
    return f"{new.name}'s hand changes."


def _rolled(seen: _Seen) -> Told | None:
    """A secret roll is told to the table when it is revealed."""
    if not (seen.now and seen.now.result) or (seen.was and seen.was.result):
        return None
    (actor, opposition), view = _sides(seen), seen.after
    actor_wins, count = view.winner is Party.ACTOR, view.successes
    margin = "" if count is None else f" by {counted(count, 'success', 'successes')}"
    dice = [
        "hidden dice" if hand.concealed else ", ".join(map(str, hand.faces)) or "no dice"
        for hand in (actor, opposition)
    ]
    outcomes = "loses", "wins"
    if actor.family:  # A series is told from its bearer's side.
        result = f"{opposition.name} struggles with {actor.family}, and {outcomes[not actor_wins]}"
        dice.reverse()
    elif opposition.family:
        result = f"{actor.name} treats {opposition.name}, and {outcomes[actor_wins]}"
    else:
        verb = "wins against" if actor_wins else "loses to"
        result = f"{actor.name} {verb} {_called(opposition)}"
    return Told(f"{result}{margin} ({' against '.join(dice)}){_doing(actor)}.", view.account)


def _resolved(seen: _Seen) -> Told | None:
    if not _moves(seen, Stage.ALLOCATING, Stage.DONE):
        return None
    winner, loser = _sides(seen)[:: 1 if seen.after.winner is Party.ACTOR else -1]
    effects = [line for line in seen.after.account if line not in seen.before.account]
    return Told(f"{winner.name}'s successes against {_called(loser)} are allocated.", effects)


def _cancelled(seen: _Seen) -> str | None:
    if not (seen.is_update and seen.was.stage.is_open and seen.now.stage is Stage.CANCELLED):
        return None
    return f"The exchange between {_pairing(seen)} is cancelled."


def _revealed(seen: _Seen) -> Told | None:
    if not (seen.is_update and _secrets(seen.was) > _secrets(seen.now)):
        return None
    if not (seen.differences or seen.table.viewer.is_guide):
        return None
    return Told(f"The exchange between {_pairing(seen)} is revealed.", seen.after.account)


def _secrets(exchange: Exchange) -> int:
    return exchange.hidden + exchange.actor.threat_hidden + exchange.opposition.threat_hidden


def _moves(seen: _Seen, start: Stage, end: Stage) -> bool:
    return seen.is_update and (seen.was.stage, seen.now.stage) == (start, end)


def _sides(seen: _Seen) -> tuple[HandView, HandView]:
    sides = seen.after.actor, seen.after.opposition
    for side in sides:
        seen.mention(side.character, Character)
    return sides


def _pairing(seen: _Seen) -> str:
    return listed(map(_called, _sides(seen)))


def _called(hand: HandView) -> str:
    """A side's name in the middle of a sentence."""
    is_nameless = not hand.character and hand.name in (THE_THREAT, UNSEEN)
    return hand.name.lower() if is_nameless else hand.name


def _doing(hand: HandView) -> str:
    return f": {quoted(hand.action)}" if hand.action.strip() else ""


NARRATOR = Narrator(
    Exchange,
    "exchange",
    10,
    {
        "declared": lambda seen: _declared(seen) if seen.now else None,
        "answered": _answered,
        "changed": _hand_changed,
        "rolled": _rolled,
        "resolved": _resolved,
        "cancelled": _cancelled,
        "revealed": _revealed,
    },
)

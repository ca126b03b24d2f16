"""What an opponent chooses: its attack, its response and its hand."""

from collections.abc import Sequence

from awen_core.catalog.costs import GearEffect
from awen_core.catalog.entries import Sphere
from awen_core.characters.character import Character
from awen_core.characters.injury_families import family_for
from awen_core.characters.tactics import Tactics
from awen_core.exchange.hands.calling import possible_calls
from awen_core.exchange.hands.declaring import Intent
from awen_core.exchange.hands.preparing import HandChoices
from awen_core.exchange.record.actions import Activity
from awen_core.exchange.record.calls import Call, Source
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Outcome, Stakes
from awen_core.exchange.record.state import HelpRequest
from awen_core.simulation.hands import best_calls, choose_bonuses


def target(tactics: Tactics, turn: int, standing: Sequence[Character]) -> Character:
    """`turn` is the opponent's place among those who attack."""
    return standing[0 if tactics.focuses else turn % len(standing)]


def attack(tactics: Tactics) -> Intent:
    stakes = Stakes(outcome=Outcome.INJURE, injury=tactics.harm)
    return Intent(manner=tactics.manner, stakes=stakes)


def is_its_kind_of_fight(tactics: Tactics, side: ExchangeSide) -> bool:
    """Whether the exchange is in the sphere of its own attacks, or in none."""
    own = Sphere.PHYSICAL if tactics.manner else family_for(tactics.harm, ()).type
    return side.record.sphere in (None, own)


def response(tactics: Tactics, side: ExchangeSide) -> Intent:
    """It strikes back only at an attack, and only in kind. Anything else it resists."""
    is_attacked = side.facing.action.activity is Activity.ATTACK
    strikes = tactics.strikes_back and is_attacked and is_its_kind_of_fight(tactics, side)
    return attack(tactics) if strikes else Intent()


def calls_named(tactics: Tactics, side: ExchangeSide) -> list[Call]:
    named = (call for call in possible_calls(side) if call.name in tactics.calls)
    return [call for call in named if call.source in (Source.TRAIT, Source.CONDITION)]


def hand(tactics: Tactics, side: ExchangeSide) -> HandChoices:
    """The simulator's hand, with all the gear on the sheet. What the Guide has chosen stands."""
    assert side.character
    begun, kit = side.hand, () if side.facing.hand.family else side.character.gear
    assistants = [HelpRequest(gear=item.id) for item in kit if item.effect is GearEffect.ASSISTANT]
    help = begun.help or assistants
    side = ExchangeSide(side.table, side.record.with_hand(side.party, help=help), side.party)
    if not begun.calls:
        side = side.calling(best_calls(side.calling(calls_named(tactics, side))))
    chosen = choose_bonuses(side, kit)[0].hand
    return HandChoices(
        calls=[call.id or call.label for call in chosen.calls],
        place=begun.place_gear or chosen.place_gear,
        boost=begun.boost_gear or chosen.boost_gear,
        help=help,
    )


def is_beaten(character: Character) -> bool:
    if (tactics := character.tactics_in_force) is None:
        return False
    has_outlasted = any(family.is_held_off_for_the_scene for family in character.injuries)
    return bool(character.out_of_play) or (tactics.yields and has_outlasted)

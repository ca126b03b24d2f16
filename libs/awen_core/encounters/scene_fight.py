"""Reading the scene as a fight, from nothing but what the viewer knows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from awen_core.campaign.table import Table
from awen_core.catalog.costs import GearEffect
from awen_core.catalog.entries import Sphere
from awen_core.characters.character import Character
from awen_core.characters.gear import Gear
from awen_core.characters.injury_families import InjurySpec, at_stake, family_for
from awen_core.characters.traits import TraitKind
from awen_core.encounters.forecasts import Basis, ForecastFighter, ForecastSpec, Supposed
from awen_core.encounters.recent_rolls import recent_hands
from awen_core.exchange.hands.calling import best_calls_among, possible_calls
from awen_core.exchange.hands.declaring import character_hand
from awen_core.exchange.record.calls import Call, Source
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Outcome, Stakes
from awen_core.exchange.record.state import ExchangeState, Hand, HelpRequest, Manner, Party, Stage
from awen_core.exchange.views import HandView
from awen_core.names import same
from awen_core.refusals import InvalidInput, TooLarge
from awen_core.scenes.scene import Scene
from awen_core.simulation.contenders import WOUNDED
from awen_core.simulation.fight import MAX_A_SIDE, Fighter
from awen_core.tactics.choices import calls_named
from awen_core.values import Id

_OF_FIGHTING = re.compile(r"\b(attack|battle|fight|melee)", re.IGNORECASE)
"""Finds the traits whose own descriptions speak of fighting."""
_MOST_GEAR = 10
_POLICIES = {"manner", "placing", "strikes_back", "yields"}
_DENIAL = re.compile(r"\b(no|not|never)\b[^.;]*", re.IGNORECASE)


class SceneFight:
    """`table` is a scratch copy, on which a guess stands in for each hidden threat."""

    def __init__(self, table: Table, asked: ForecastSpec) -> None:
        self.table, scene = table.seen_as(table.viewer, unchanged=True), Scene.at(table)
        scene = self.table.put(scene.but(present=table.known(Character, scene.present)))
        self._asked, self._hands = asked, recent_hands(table)
        named = self.table.several(Character, scene.present)
        self._present = [c for c in named or table.all(Character) if c.seen_by(table)]
        self._tactics = {
            each.id: tactics
            for each in self._present
            if table.viewer.is_guide and (tactics := each.tactics_in_force)
        }
        sides = self._sides()
        self._harm = self._at_stake(_ids(*sides))
        party, foes = ([self._with_habits(fighter) for fighter in side] for side in sides)
        is_physical = any(fighter.manner for fighter in (*party, *foes))
        self._sphere = Sphere.PHYSICAL if is_physical else self._harm.type
        self.party, ours = zip(*(self._readied(each, foes) for each in party), strict=True)
        self.foes, theirs = zip(*(self._readied(each, party) for each in foes), strict=True)
        fighting = _ids(party, foes)
        left_out = tuple(each.name for each in self._present if each.id not in fighting)
        self.supposed = Supposed(party=ours, foes=theirs, injury=self._harm, left_out=left_out)

    def _sides(self) -> tuple[Sequence[Fighter], Sequence[Fighter]]:
        asked, friends = self._asked, self._friends()
        taken = _ids(asked.party or (), asked.foes or ())
        free = [each.id for each in self._present if not each.out_of_play and each.id not in taken]
        party = asked.party or [Fighter(character=id) for id in free if id in friends]
        foes = asked.foes or [Fighter(character=id) for id in free if id not in friends]
        for side, name in ((party, "party"), (foes, "foes")):
            advice = f"Give `{name}`, or have the Guide say who is present with setScene."
            if not side:
                raise InvalidInput(f"Nobody in the scene can fight for the {name}. {advice}")
            if len(side) > MAX_A_SIDE:
                raise TooLarge(f"A side has at most {MAX_A_SIDE} fighters. {advice}")
        return _named(party, "Fighter"), _named(foes, "Foe")

    def _friends(self) -> set[Id]:
        """The players' characters, what they have bound, and whoever fights only their enemies."""
        core = {each.id for each in self._present if each.player}
        core = _ids(self._asked.party or ()) | core or {c.id for c in self._present if c.traits}
        core -= _ids(self._asked.foes or ())
        present = {each.id for each in self._present}
        fought = [
            (hand.character, other.character)
            for hand, other in self._hands
            if (hand.stakes.harm or other.stakes.harm)
            and {hand.character, other.character} <= present
        ]
        enemies = {one for one, other in fought if other in core} - core
        allies = {one for one, other in fought if one and other in enemies} - enemies
        return core | allies | {each.id for each in self._present if _serves(each, core)}

    def _at_stake(self, fighting: set[Id]) -> InjurySpec:
        staked = (
            hand.stakes.harm
            for hand, other in self._hands
            if {hand.character, other.character} <= fighting
        )
        grim = (harm for harm in staked if harm and family_for(harm, ()).takes_turns)
        dealt = (tactics.injury for id, tactics in self._tactics.items() if id in fighting)
        held = [family for each in self._present if each.id in fighting for family in each.injuries]
        return at_stake(self._asked.injury or next(chain(filter(None, dealt), grim), WOUNDED), held)

    def _last_blow(self, fighter: Fighter) -> HandView | None:
        """Their latest hand that had these injuries at stake, unless the request gives its own."""
        is_open = fighter.calls is None and fighter.character not in self._tactics
        own = (hand for hand, _ in self._own_hands(fighter) if is_open and hand.dice)
        staking = (
            hand for hand in own if (harm := hand.stakes.harm) and self._is_staked(harm.name)
        )
        return next(staking, None)

    def _last_holding(self, fighter: Fighter, sheet: Character) -> tuple[str, ...] | None:
        for hand, series in self._own_hands(fighter):
            if hand.stakes.outcome is Outcome.HOLD_OFF and self._is_staked(series.family):
                called = {call.name for call in hand.calls if call.source is Source.TRAIT}
                return tuple(trait.name for trait in sheet.traits if trait.name in called) or None
        return None

    def _own_hands(self, fighter: Fighter) -> Iterator[tuple[HandView, HandView]]:
        theirs = (pair for pair in self._hands if pair[0].character == fighter.character)
        return (pair for pair in theirs if fighter.character and not pair[0].family)

    def _is_staked(self, family: str | None) -> bool:
        return bool(family and same(family, self._harm.name))

    def _with_habits(self, fighter: Fighter) -> Fighter:
        """Their tactics, or the manner of their last blow, where the request does not say."""
        if tactics := fighter.character and self._tactics.get(fighter.character):
            given = fighter.model_dump(exclude_defaults=True)
            return fighter.but(**tactics.model_dump(include=_POLICIES - given.keys()))
        blow = self._last_blow(fighter)
        return fighter.but(manner=fighter.manner or blow.manner) if blow else fighter

    def _readied(self, fighter: Fighter, enemies: list[Fighter]) -> tuple[Fighter, ForecastFighter]:
        if not fighter.character:
            return fighter, _stated(fighter, Basis.GIVEN, fighter.name, fighter.dice, ())
        sheet, blow = self.table.get(Character, fighter.character), self._last_blow(fighter)
        basis = Basis.GIVEN if fighter.calls is not None else Basis.LAST_BLOW
        tactics = self._tactics.get(sheet.id)
        if basis is Basis.LAST_BLOW and not blow:
            basis = Basis.TACTICS if tactics else Basis.GUESSED if sheet.traits else Basis.THREAT
        if not sheet.shows_threat(self.table):
            guess = None if sheet.traits else self._asked.unknown_threat
            sheet = self.table.put(sheet.but(threat=guess, threat_hidden=False))
            basis = basis if sheet.traits else Basis.GUESSED
        usual = sheet.gear[:_MOST_GEAR] if tactics else _gear_used(blow, sheet) if blow else ()
        gear = [*map(sheet.item, fighter.gear)] or [*usual]
        if fighter.calls is None:
            side = self._attacking(fighter, sheet, gear, enemies)
            if tactics:
                calls = best_calls_among(side, calls_named(tactics, side))
            else:
                calls = _called_again(side, blow) if blow else _guessed(side, sheet)
            fighter = fighter.but(
                calls=[call.name if call.source is Source.TRAIT else call.label for call in calls],
                gear=[item.id for item in gear],
                holds_with=fighter.holds_with or self._last_holding(fighter, sheet),
            )
        return fighter, _stated(fighter, basis, fighter.name or sheet.name, sheet.threat, gear)

    def _attacking(
        self, fighter: Fighter, sheet: Character, gear: list[Gear], enemies: list[Fighter]
    ) -> ExchangeSide:
        stakes = Stakes(outcome=Outcome.INJURE, injury=self._harm)
        help = [HelpRequest(gear=item.id) for item in gear if item.effect is GearEffect.ASSISTANT]
        is_distant = all(enemy.manner in (Manner.BOW, Manner.RANGED) for enemy in enemies)
        record = ExchangeState(
            stage=Stage.CALLING,
            sphere=self._sphere,
            actor=character_hand(sheet).but(stakes=stakes, manner=fighter.manner, help=help),
            opposition=Hand(stakes=stakes, manner=Manner.RANGED if is_distant else None),
        )
        return ExchangeSide(self.table, record, Party.ACTOR)


def _called_again(side: ExchangeSide, blow: HandView) -> list[Call]:
    """The traits and conditions of a blow that the rules would still allow."""
    possible = possible_calls(side, as_seen=True)
    lasting = (call for call in possible if call.source in (Source.TRAIT, Source.CONDITION))
    return best_calls_among(side, [call for call in lasting if any(map(call.is_on, blow.calls))])


def _guessed(side: ExchangeSide, sheet: Character) -> list[Call]:
    """The best hand from their kith and their fighting traits or, unless it is physical, from all.

    Some praxes rule each other out, so each trait is tried as the one that is left out.
    """
    names = {
        trait.name
        for trait in sheet.traits
        if trait.kind is TraitKind.KITH or _OF_FIGHTING.search(_DENIAL.sub("", trait.applies))
    }
    traits = (call for call in possible_calls(side) if call.source is Source.TRAIT)
    fitting = [call for call in traits if call.name in names or not side.action.may_be_physical]
    choices = [fitting, *([c for c in fitting if c != dropped] for dropped in reversed(fitting))]
    hands = (best_calls_among(side, calls) for calls in choices)
    return max(hands, key=lambda hand: (len(hand), sum(call.rating for call in hand)))


def _named(side: Sequence[Fighter], role: str) -> list[Fighter]:
    """Anyone with neither a sheet nor a name gets the one that a fight would give them."""
    return [
        each if each.character or each.name else each.but(name=f"{role} {number}")
        for number, each in enumerate(side, start=1)
    ]


def _ids(*sides: Iterable[Fighter]) -> set[Id]:
    return {id for side in sides for fighter in side for id in fighter.ids}


def _serves(creature: Character, masters: set[Id]) -> bool:
    return any(f.holds and f.binding and f.binding.binder in masters for f in creature.injuries)


def _gear_used(hand: HandView, sheet: Character) -> list[Gear]:
    """What is left on the sheet of the gear that a hand used."""
    names = {bonus.source for bonus in (hand.place, hand.boost) if bonus and bonus.gear}
    names |= {helper.name for helper in hand.help if not helper.character}
    return list({item.name: item for item in sheet.gear if item.name in names}.values())[
        :_MOST_GEAR
    ]


def _stated(
    fighter: Fighter, basis: Basis, name: str | None, dice: int | None, gear: Iterable[Gear]
) -> ForecastFighter:
    names = [item.name for item in gear]
    rated = [f"a trait rated {rating}" for rating in fighter.ratings or ()]
    calls = (*rated, *(fighter.calls or ()))
    return ForecastFighter.of(fighter, basis=basis, name=name, dice=dice, calls=calls, gear=names)

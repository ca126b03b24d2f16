"""Everyone in a simulation, sat down at a game in memory and checked against the rules."""

from dataclasses import dataclass, replace

from awen_core.catalog.entries import Sphere
from awen_core.characters.character import Character
from awen_core.characters.injury_families import Binding, InjurySpec, family_for
from awen_core.exchange.hands.calling import calls_named
from awen_core.exchange.hands.declaring import character_hand
from awen_core.exchange.hands.limits import check_requirements
from awen_core.exchange.hands.preparing import choose_calls
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Outcome, Stakes
from awen_core.exchange.record.state import ExchangeState, HelpRequest, Party
from awen_core.refusals import InvalidInput
from awen_core.simulation.contenders import Contender
from awen_core.simulation.hands import (
    ALLY,
    ANYONE,
    Stance,
    choose_bonuses,
    exchange_between,
    side_in_trial,
)
from awen_core.simulation.snapshot import Snapshot, add
from awen_core.values import Id, Identifier


@dataclass(frozen=True, eq=False)
class Member:
    """A contender as they start."""

    contender: Contender
    sheet: Character
    acting: Stance
    holding: Stance
    """How they hold off a series: with traits and boons, but no gear or help."""
    spirits: dict[Id, Binding]
    """Those of their creatures that are bound for one task."""


class Roster:
    """Members are known by their number, which is the order in which they joined."""

    def __init__(self, snapshot: Snapshot, at_stake: InjurySpec | None = None) -> None:
        self.game = snapshot.game()
        self.members: list[Member] = []
        self.at_stake = at_stake
        self._mentioned = snapshot.mentioned
        self._by_a_player = snapshot.by_a_player
        self._doubles: dict[tuple[str, Character], Character] = {}
        add(self.game, ANYONE)
        add(self.game, ALLY)

    def join(
        self,
        contender: Contender,
        role: str,
        stakes: Stakes,
        sphere: Sphere | None = None,
        side: str | None = None,
    ) -> Member:
        sheet = contender.sheet(self.game.table(), role, self.at_stake)
        self._check_listed_once(sheet, contender)
        add(self.game, sheet.but(out_of_play=None))  # Each trial keeps its own time out of play.
        creatures = [self.game.table().get(Character, id) for id in contender.creatures]
        help = [HelpRequest(creature=id) for id in dict.fromkeys(c.id for c in creatures)]
        names = contender.call_names(sheet)
        holds = names if contender.holds_with is None else contender.holds_with
        rolling = self._double_for(sheet, side) if side else sheet
        acting = self.stance(sheet, names, stakes).but(who=character_hand(rolling).who, help=help)
        holding = self.stance(sheet, holds, Stakes(outcome=Outcome.HOLD_OFF))
        if self._by_a_player and sheet.player and stakes.harm:
            acting = acting.but(needs_binding_praxis=family_for(stakes.harm, ()).binds)
        acting = replace(acting, sphere=sphere, uses_gear=True)
        holding = holding.but(who=acting.hand.who)
        spirits = {each.id: binding for each in creatures if (binding := _for_one_task(each))}
        self.members.append(Member(contender, sheet, acting, holding, spirits))
        return self.members[-1]

    def _check_listed_once(self, sheet: Character, contender: Contender) -> None:
        """A creature has one turn, and helping takes it (ruling 13)."""
        rolling = {member.sheet.id for member in self.members}
        helping = {id for member in self.members for id in member.contender.creatures}
        for id in rolling.intersection(contender.creatures) | (rolling | helping) & {sheet.id}:
            name = self.game.table().get(Character, id).name
            raise InvalidInput(f"{name} is listed twice. List each character once.")

    def _double_for(self, sheet: Character, side: str) -> Character:
        """The first on a side with the same sheet under another name, who does the work of both."""
        if sheet.id in self._mentioned:
            return sheet
        nameless = sheet.but(id=Identifier(side), name=side, ordinal=0)
        return self._doubles.setdefault((side, nameless), sheet)

    def stance(self, sheet: Character, names: tuple[str, ...], stakes: Stakes) -> Stance:
        hand = character_hand(sheet).but(stakes=stakes)
        alone = ExchangeSide(self.game.table(), ExchangeState(actor=hand), Party.ACTOR)
        return Stance(hand.but(calls=calls_named(alone, names)))

    def check_first_roll(
        self, member: Member, stance: Stance, against: Stance, *, helped: bool = False
    ) -> ExchangeSide:
        """A member's first roll. A call that the rules forbid is refused here, not dropped."""
        table, kit = self.game.table(), member.sheet.gear
        side = ExchangeSide(table, exchange_between(stance, against), Party.ACTOR)
        side = side_in_trial(table, side, kit, self.members[0].sheet.injuries, helped)
        calls = choose_calls(
            side, [call.id or call.label for call in side.hand.calls], any_order=True
        )
        side, _ = choose_bonuses(side.calling(calls), kit)
        check_requirements(side)
        return side


def _for_one_task(creature: Character) -> Binding | None:
    """The binding on a creature that nothing holds for longer than one task."""
    bindings = [f.binding for f in creature.injuries if f.binding and f.binding.holds]
    return bindings[0] if bindings and all(each.one_task for each in bindings) else None

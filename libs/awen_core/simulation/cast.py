"""Everyone in a simulation, sat down at a game in memory and checked against the rules."""

from dataclasses import dataclass, replace

from awen_core.catalog.entries import BoonEffect, Sphere
from awen_core.characters.character import Character
from awen_core.exchange.declaring import figure_hand
from awen_core.exchange.footing import Footing
from awen_core.exchange.offers import named
from awen_core.exchange.preparing import with_calls
from awen_core.exchange.record import Hand, HelpRequest, Party, Record
from awen_core.exchange.stakes import Outcome, Stakes
from awen_core.injuries.families import InjurySpec, family_for
from awen_core.refusals import InvalidInput
from awen_core.simulation.contenders import Contender
from awen_core.simulation.hands import ALLY, ANYONE, Stance, equipped, placed
from awen_core.simulation.snapshot import Snapshot, add


@dataclass(frozen=True, eq=False)
class Member:
    """A contender as they start."""

    contender: Contender
    sheet: Character
    acting: Stance
    holding: Stance
    """How they hold off a series: with traits and boons, but no gear or help."""


class Cast:
    """Members are known by their number, which is the order in which they joined."""

    def __init__(self, snapshot: Snapshot, at_stake: InjurySpec | None = None) -> None:
        self.game = snapshot.game()
        self.members: list[Member] = []
        self._at_stake = at_stake
        self._cursed = {curse.target for curse in snapshot.curses}
        add(self.game, ANYONE)
        add(self.game, ALLY)

    def join(
        self, contender: Contender, role: str, stakes: Stakes, sphere: Sphere | None = None
    ) -> Member:
        sheet = contender.sheet(self.game.table(), role, self._at_stake)
        if any(member.sheet.id == sheet.id for member in self.members):
            raise InvalidInput(f"{sheet.name} is listed twice. List each character once.")
        add(self.game, sheet)
        creatures = [self.game.table().get(Character, id).id for id in contender.creatures]
        help = [HelpRequest(creature=id) for id in dict.fromkeys(creatures)]
        names = contender.call_names(sheet)
        acting = self.stance(sheet, names, stakes)
        acting = replace(acting, hand=acting.hand.but(help=help), sphere=sphere, uses_gear=True)
        holds = names if contender.holds_with is None else contender.holds_with
        holding = self.stance(sheet, holds, Stakes(outcome=Outcome.HOLD_OFF))
        self.members.append(Member(contender, sheet, acting, holding))
        return self.members[-1]

    def stance(self, sheet: Character, names: tuple[str, ...], stakes: Stakes) -> Stance:
        hand = figure_hand(sheet).but(stakes=stakes)
        alone = Footing(self.game.table(), Record(actor=hand), Party.ACTOR)
        front = hand if self._stands_out(sheet) else figure_hand(ANYONE).but(stakes=stakes)
        return Stance(hand, front).calling(tuple(named(alone, names)))

    def _stands_out(self, sheet: Character) -> bool:
        """Whether the other side's dice can depend on more of a sheet than its injuries."""
        families = [*sheet.injuries, *([family_for(self._at_stake, ())] if self._at_stake else [])]
        by_calls = any(family.bearer.traits or family.bearer.affinity for family in families)
        return bool(by_calls or sheet.id in self._cursed or sheet.boon(BoonEffect.AURAS))

    def rehearse(
        self, member: Member, stance: Stance, facing: Hand, *, helped: bool = False
    ) -> Footing:
        """A member's first roll. A call that the rules forbid is refused here, not dropped."""
        kit, injuries = member.sheet.gear, self.members[0].sheet.injuries
        side = placed(self.game.table(), stance, kit, facing, injuries, helped)
        calls = with_calls(side, [call.label for call in stance.calls], any_order=True)
        side, _ = equipped(side.calling(calls), kit)
        return side

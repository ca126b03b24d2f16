"""Putting a line-up of foes into the scene."""

from pydantic import Field

from awen_core.campaign.commands import Command
from awen_core.campaign.table import Table
from awen_core.characters.character import Character
from awen_core.characters.injury_families import InjurySpec, at_stake, family_for
from awen_core.characters.tactics import Tactics
from awen_core.creation.characters import CreateOpponent
from awen_core.creation.party import party
from awen_core.encounters.line_ups import Foe
from awen_core.refusals import TooLarge
from awen_core.scenes.scene import Scene, SetScene
from awen_core.simulation.contenders import WOUNDED
from awen_core.simulation.fight import MAX_A_SIDE


class PlaceLineUp(Command):
    """Make an opponent of each foe in a line-up, and add them to the scene.

    If nobody has been named as present, the party is named along with them.
    """

    foes: tuple[Foe, ...] = Field(min_length=1, max_length=MAX_A_SIDE)
    """The `foes` of one of an encounter's options. A name that is taken gets a number."""
    injury: InjurySpec | None = None
    """The family of the injuries that they start with. By default, Wounded."""
    hidden: bool = False
    """Keep them from the table."""
    threat_hidden: bool = False
    """Keep their dice, and the odds against them, from the table."""
    tactics: Tactics | None = None
    """Have them play themselves. `{}` plays them as they were simulated."""

    def apply(self, table: Table) -> Scene:
        if sum(foe.count for foe in self.foes) > MAX_A_SIDE:
            raise TooLarge(f"A line-up has at most {MAX_A_SIDE} foes.")
        present = table.known(Character, Scene.at(table).present) or [
            member.id for member in party(table) if isinstance(member, Character)
        ]
        made = [self._make(table, foe).id for foe in self.foes for _ in range(foe.count)]
        return SetScene(present=(*present, *made)).apply(table)

    def _make(self, table: Table, foe: Foe) -> Character:
        tactics = self.tactics and self.tactics.but(injury=self.tactics.injury or self.injury)
        made = CreateOpponent.of(self, name=foe.name, threat=foe.dice, tactics=tactics)
        opponent = made.apply(table)
        family = family_for(at_stake(self.injury or WOUNDED, ()), ())
        return table.put(opponent.bearing(family.holding(foe.injuries)))

"""Taking a bonus or a consequence as clock ticks, edge or harm."""

from typing import Self

from pydantic import model_validator

from awen_core.campaign.table import Table
from awen_core.edge.character import EdgeCharacter, require_played
from awen_core.edge.clocks import EdgeClock
from awen_core.edge.commands import EdgeCommand, EdgeMove
from awen_core.edge.effects import EFFECTS, EdgeStep
from awen_core.edge.harm import deal, measure_harm
from awen_core.edge.lines import EdgeAttribute, EdgePoolKind
from awen_core.edge.rolls import EdgeChoice, EdgeRoll, EdgeTaken, require_awaiting
from awen_core.edge.throws import Amount
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id, Name, Text, Value


class Taking(Value):
    roll: Id
    """The roll."""
    words: Text = ""
    """What happens. With nothing else, the effect is taken in the story alone."""
    clock: Id | None = None
    """Take it as ticks on this clock."""
    wind_back: bool = False
    """Take the ticks off the clock instead."""
    advantage: Name | None = None
    """Take it as an advantage of this name."""
    disadvantage: Name | None = None
    """Take it as a disadvantage of this name."""
    harm: EdgeAttribute | None = None
    """Take it as harm to this attribute."""
    amount: Amount | None = None
    """For harm: the total of the table's own dice. The GM may enter any amount."""
    target: Id | None = None
    """Who gets the pool or the harm, if not the usual character."""

    @model_validator(mode="after")
    def _in_one_way(self) -> Self:
        ways = list(filter(None, (self.clock, self.advantage, self.disadvantage, self.harm)))
        if len(ways) > 1 or not (ways or self.words):
            raise ValueError("give one of clock, advantage, disadvantage and harm, or only words")
        if (self.amount is not None and not self.harm) or (self.wind_back and not self.clock):
            raise ValueError("an amount goes only with harm, and winding back only with a clock")
        if self.target and not (self.advantage or self.disadvantage or self.harm):
            raise ValueError("a target goes only with an advantage, a disadvantage or harm")
        return self

    def _taken(self, table: Table, step: EdgeStep, usual: Id | None) -> EdgeTaken:
        """A pool or harm for someone with no sheet, or whose sheet is gone, is only noted."""
        pool = self.advantage or self.disadvantage
        if not (self.clock or pool or self.harm):
            return EdgeTaken(words=self.words)
        if step is EdgeStep.NONE:
            raise AgainstTheRules("The situation only worsens. Say how, in words alone.")
        if self.clock:
            ticks = -EFFECTS[step].ticks if self.wind_back else EFFECTS[step].ticks
            table.put(table.get(EdgeClock, self.clock).ticked(ticks))
            return EdgeTaken(words=self.words, clock=self.clock, ticks=ticks)
        target = table.find(EdgeCharacter, usual)
        if self.target:
            target = table.get(EdgeCharacter, self.target)
        if target and target.player and not self.advantage:
            table.require_seat(target.player, target.name)
        if pool:
            return self._pooled(table, target, pool, EFFECTS[step].edge)
        measure = measure_harm(table, step, self.amount)
        harm = deal(table, target, attribute=self.harm, cause=self.words, roll=self.roll, **measure)
        return EdgeTaken(words=self.words, target=harm.character, harm=harm.id)

    def _pooled(
        self, table: Table, target: EdgeCharacter | None, name: str, edge: int
    ) -> EdgeTaken:
        noted = EdgeTaken(words=self.words, pool=name, edge=edge)
        if target is None:
            return noted
        kind = EdgePoolKind.ADVANTAGE if self.advantage else EdgePoolKind.DISADVANTAGE
        target = table.put(target.with_pool(name, kind, edge))
        return noted.but(target=target.id, pool=target.pools[-1].name)


class EdgeTakeBonus(Taking, EdgeMove):
    """Take a roll's bonus.

    With no target, an advantage is the roller's, and harm or a disadvantage is noted for a foe with
    no sheet. Only the GM can aim those two at another player's character.
    """

    def apply(self, table: Table) -> EdgeRoll:
        if not table.viewer.is_guide:
            require_played(table, table.get(EdgeRoll, self.roll).character)
        roll = require_awaiting(table, self.roll, EdgeChoice.BONUS)
        taken = self._taken(table, roll.bonus, roll.character if self.advantage else None)
        return table.put(roll.but(bonus_taken=taken))


class EdgeTakeConsequence(Taking, EdgeCommand):
    """Word a roll's consequence. A pool or harm falls on the roller unless it has a target."""

    def apply(self, table: Table) -> EdgeRoll:
        roll = require_awaiting(table, self.roll, EdgeChoice.CONSEQUENCE)
        taken = self._taken(table, roll.consequence, roll.character)
        return table.put(roll.but(consequence_taken=taken))

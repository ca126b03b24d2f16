"""The record of an action, and what it still waits for."""

from enum import auto
from typing import Self

from awen_core.campaign.entities import Entity, Identified
from awen_core.campaign.table import Table
from awen_core.campaign.visibility import Private, Public
from awen_core.edge.character import EdgeCharacter
from awen_core.edge.clocks import EdgeClock
from awen_core.edge.effects import EdgeOutcome, EdgeStep, EdgeVerdict
from awen_core.edge.spending import Outlays
from awen_core.edge.throws import Amount, EdgeThrow, Modifier, Total
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id, Name, Text, Value, Word


class EdgeChoice(Word):
    """Something that a roll leaves to be decided."""

    BONUS = auto()
    CONSEQUENCE = auto()
    ANSWERS = auto()


class EdgeTaken(Value):
    """How a bonus or a consequence was taken. If it fell on something hidden, only words show."""

    words: Text = ""
    """What happened."""
    clock: Id | None = None
    """The clock that it moved."""
    ticks: Modifier | None = None
    """How far."""
    target: Id | None = None
    """The character who got the pool or the harm. None for a foe with no sheet."""
    pool: Name | None = None
    """The advantage or disadvantage that it made."""
    edge: Amount | None = None
    """The edge that this began with."""
    harm: Id | None = None
    """The harm that it dealt."""

    def seen_at(self, table: Table) -> "EdgeTaken":
        unseen = (self.clock and not table.seen(EdgeClock, self.clock)) or (
            self.target and not table.seen(EdgeCharacter, self.target)
        )
        return EdgeTaken(words=self.words) if unseen and not table.viewer.is_guide else self


class EdgeRallying(Value):
    """Whom a Rally was for."""

    ally: Id
    """The ally."""
    pool: Name | None
    """The negative pool that a success empties."""
    willpower: Amount
    """The temporary willpower that a success grants."""


class EdgeQuestions(Value):
    """What a Search asked, and what the GM has answered."""

    own_question: Name
    """The question that the player made up."""
    sheet_question: Name
    """The question from the sheet."""
    own_answer: Text | None = None
    """The answer to the player's own question."""
    sheet_answer: Text | None = None
    """The answer to the question from the sheet."""

    @property
    def answered(self) -> int:
        return bool(self.own_answer) + bool(self.sheet_answer)


class RollFields(EdgeVerdict):
    character: Public[Id]
    """Who acted."""
    intent: Public[Text] = ""
    """What they were trying to do."""
    spent: Public[Outlays] = ()
    """The edge spent from their pools."""
    throw: Public[EdgeThrow]
    """The dice."""
    modifier: Public[Modifier]
    """What was added to them."""
    total: Public[Total]
    """The dice and the modifier."""
    danger: Public[EdgeStep | None] = None
    """For a Reaction: the consequence that it faced, if it was not left to the position."""
    rally: Private[EdgeRallying | None] = None
    """For a Rally: whom it was for."""
    search: Public[EdgeQuestions | None] = None
    """For a Search: the questions."""
    bonus_taken: Private[EdgeTaken | None] = None
    """How the bonus was taken."""
    consequence_taken: Private[EdgeTaken | None] = None
    """How the consequence was taken, or how the situation worsened."""
    hidden: Public[bool] = False
    """Whether it is kept from players and spectators."""
    taken_back: Public[bool] = False
    """Whether it has been undone. It stays on record, and nothing more can come of it."""


class EdgeRollView(RollFields, Identified):
    """One action in Edge."""

    awaits: tuple[EdgeChoice, ...]
    """What has yet to be decided."""


class EdgeRoll(RollFields, Entity):
    kind = "edge roll"

    def seen_by(self, table: Table) -> bool:
        in_sight = not self.hidden and table.seen(EdgeCharacter, self.character)
        return table.viewer.is_guide or bool(in_sight)

    def view(self, table: Table) -> EdgeRollView:
        ally_in_sight = self.rally and table.seen(EdgeCharacter, self.rally.ally)
        return self.show(
            EdgeRollView,
            table.viewer,
            awaits=self.awaits,
            rally=self.rally if ally_in_sight or table.viewer.is_guide else None,
            bonus_taken=self.bonus_taken and self.bonus_taken.seen_at(table),
            consequence_taken=self.consequence_taken and self.consequence_taken.seen_at(table),
        )

    def undone(self, before: Self | None, after: Self | None) -> Self:
        """No roll vanishes."""
        return before or self.but(taken_back=True)

    def dealt(self, harm: Id) -> bool:
        """Whether its bonus or its consequence stands as this harm."""
        return any(t and t.harm == harm for t in (self.bonus_taken, self.consequence_taken))

    @property
    def answers_due(self) -> int:
        return 1 if self.outcome is EdgeOutcome.BAD else 2

    @property
    def awaits(self) -> tuple[EdgeChoice, ...]:
        goes_wrong = self.worsens or self.consequence is not EdgeStep.NONE
        due = {
            EdgeChoice.BONUS: self.bonus is not EdgeStep.NONE and not self.bonus_taken,
            EdgeChoice.CONSEQUENCE: goes_wrong and not self.consequence_taken,
            EdgeChoice.ANSWERS: self.search and self.search.answered < self.answers_due,
        }
        return () if self.taken_back else tuple(choice for choice in due if due[choice])


def require_awaiting(table: Table, id: str, choice: EdgeChoice) -> EdgeRoll:
    roll = table.get(EdgeRoll, id)
    if roll.taken_back:
        raise AgainstTheRules("That roll has been undone. Roll again.")
    if choice not in roll.awaits:
        raise AgainstTheRules(f"That roll has no {choice} left to settle.", roll.awaits)
    return roll

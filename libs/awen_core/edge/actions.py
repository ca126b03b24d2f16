"""The four actions."""

from awen_core.campaign.table import Table
from awen_core.edge.character import EdgeCharacter, require_able, require_played
from awen_core.edge.commands import EdgeCommand, EdgeMove
from awen_core.edge.effects import (
    EdgeAction,
    EdgeOutcome,
    EdgePosition,
    EdgeStep,
    danger_of,
    outcome_of,
    verdict,
)
from awen_core.edge.rolls import EdgeChoice, EdgeQuestions, EdgeRallying, EdgeRoll, require_awaiting
from awen_core.edge.settings import EdgeSettings
from awen_core.edge.spending import Outlays, pay
from awen_core.edge.throws import Amount, EdgeThrow, Modifier
from awen_core.names import identity, pick
from awen_core.refusals import AgainstTheRules, InvalidInput
from awen_core.values import Id, Name, Text


class Attempt(EdgeMove):
    character: Id
    """Who acts."""
    position: EdgePosition
    """How things stand, as the GM has called it."""
    intent: Text = ""
    """What they are trying to do."""
    spend: Outlays = ()
    """Edge spent from their pools. What it is worth goes in `modifier`."""
    modifier: Modifier = 0
    """What the GM says to add to the dice."""
    entered: Modifier | None = None
    """The total of the table's own dice, before `modifier`. Otherwise the service rolls."""
    hidden: bool = False
    """For the GM: keep the roll from the table."""

    def _actor(self, table: Table) -> EdgeCharacter:
        if self.hidden:
            table.require_guide("hide a roll")
        return table.put(pay(require_able(require_played(table, self.character)), self.spend))

    def _roll(
        self, table: Table, action: EdgeAction, danger: EdgeStep | None = None, **more: object
    ) -> EdgeRoll:
        """Ruling 1: the table's own total stands, whatever dice it came from."""
        if self.entered is None:
            throw = EdgeSettings.at(table).dice.thrown(table.dice)
        else:
            throw = EdgeThrow(total=self.entered, entered=True)
        total = throw.total + self.modifier
        result = dict(verdict(action, self.position, outcome_of(total), danger)) | more
        return table.put(
            EdgeRoll.of(
                self, id=table.new_id(), spent=self.spend, throw=throw, total=total, **result
            )
        )


class EdgeTakeRisk(Attempt):
    """Take a Risk: anything that no other action covers, at full effect."""

    def apply(self, table: Table) -> EdgeRoll:
        self._actor(table)
        return self._roll(table, EdgeAction.TAKE_A_RISK)


class EdgeReact(Attempt):
    """Reaction: a success makes the consequence a step smaller, and a perfect one avoids it."""

    danger: EdgeStep | None = None
    """The consequence that is coming, if not the position's. Only the GM can name a lesser one."""

    def apply(self, table: Table) -> EdgeRoll:
        self._actor(table)
        usual = danger_of(self.position)
        if self.danger and self.danger.size < usual.size:
            table.require_guide(f"lower the danger of a {self.position} position below {usual}")
        return self._roll(table, EdgeAction.REACTION, self.danger)


class EdgeRally(Attempt):
    """Rally: a success empties one of an ally's negative pools and lends them willpower."""

    ally: Id
    """Who is rallied."""
    pool: Name | None = None
    """The disadvantage or wound to empty. It may be left out if they have one or none."""
    willpower: Amount | None = None
    """For the GM: the temporary willpower to grant, in place of the table's setting."""

    def apply(self, table: Table) -> EdgeRoll:
        actor, ally = self._actor(table), require_able(table.get(EdgeCharacter, self.ally))
        if ally.id == actor.id:
            raise AgainstTheRules(f"{actor.name} can rally only someone else.")
        rally = EdgeRallying(ally=ally.id, pool=self._pool(ally), willpower=self._grant(table))
        roll = self._roll(table, EdgeAction.RALLY, rally=rally)
        if roll.outcome is not EdgeOutcome.BAD:
            if rally.pool:
                ally = ally.spending_from(rally.pool, ally.pool(rally.pool).current)
            table.put(ally.but(temporary_willpower=ally.temporary_willpower + rally.willpower))
        return roll

    def _grant(self, table: Table) -> int:
        if self.willpower is None:
            return EdgeSettings.at(table).rally_willpower
        table.require_guide("say how much willpower a Rally grants")
        return self.willpower

    def _pool(self, ally: EdgeCharacter) -> str | None:
        negative = [pool for pool in ally.pools if pool.is_negative]
        if self.pool:
            names = {pool.name: pool.name for pool in negative}
            return pick(self.pool, names, f"among {ally.name}'s negative pools")
        holding = [pool.name for pool in negative if pool.current]
        if len(holding) > 1:
            raise InvalidInput(f"Say which of {ally.name}'s negative pools to empty.", holding)
        return next(iter(holding), None)


class EdgeSearch(Attempt):
    """Search: ask two questions. The GM owes both answers on a success, and otherwise one."""

    own_question: Name
    """A question of the player's own."""
    sheet_question: Name
    """One of the search questions on the sheet."""

    def apply(self, table: Table) -> EdgeRoll:
        actor = self._actor(table)
        distinct = {identity(question): question for question in actor.search_questions}
        questions = {question: question for question in distinct.values()}
        asked = pick(self.sheet_question, questions, f"among {actor.name}'s search questions")
        search = EdgeQuestions.of(self, sheet_question=asked)
        return self._roll(table, EdgeAction.SEARCH, search=search)


class EdgeAnswerSearch(EdgeCommand):
    """Answer the questions of a Search, together or one at a time."""

    roll: Id
    """The Search."""
    own_answer: Text | None = None
    """The answer to the player's own question."""
    sheet_answer: Text | None = None
    """The answer to the question from the sheet."""

    def apply(self, table: Table) -> EdgeRoll:
        roll = require_awaiting(table, self.roll, EdgeChoice.ANSWERS)
        assert roll.search
        if not (self.own_answer or self.sheet_answer):
            raise InvalidInput("Give an answer to at least one of the questions.")
        answers = self.model_dump(include={"own_answer", "sheet_answer"}, exclude_none=True)
        search = roll.search.but(**answers)
        if search.answered > roll.answers_due:
            raise AgainstTheRules("A bad outcome earns only one answer. Choose which to give.")
        return table.put(roll.but(search=search))


class EdgeRevealRoll(EdgeCommand):
    """Show a hidden roll to the table."""

    roll: Id
    """The roll."""

    def apply(self, table: Table) -> EdgeRoll:
        return table.put(table.get(EdgeRoll, self.roll).but(hidden=False))

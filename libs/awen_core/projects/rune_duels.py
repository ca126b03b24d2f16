"""A duel at the game of runes: a race to a number of successes (section 3; ruling 28)."""

from awen_core.campaign.commands import Command
from awen_core.campaign.entities import Entity, Identified, Removed
from awen_core.campaign.table import Table
from awen_core.campaign.visibility import Public
from awen_core.characters.character import Character
from awen_core.projects.projects import Target
from awen_core.refusals import AgainstTheRules, InvalidInput
from awen_core.values import Id, Text, Value


class RuneDuelTerms(Value):
    challenger: Public[Id]
    """One player of the game."""
    rival: Public[Id]
    """The other one."""
    target: Public[Target]
    """The successes that win it."""
    stakes: Public[Text] = ""
    """What they are playing for."""


class RuneDuelFields(RuneDuelTerms):
    challenger_score: Public[int] = 0
    """The challenger's successes so far."""
    rival_score: Public[int] = 0
    """The rival's successes so far."""
    winner: Public[Id | None] = None
    """Who reached the target first."""


class RuneDuelView(RuneDuelFields, Identified):
    """Two characters playing the game of runes, until one has enough successes."""


class RuneDuel(RuneDuelFields, Entity):
    kind = "rune duel"
    limit = 5000

    def seen_by(self, table: Table) -> bool:
        return len(table.known(Character, (self.challenger, self.rival))) == 2

    def view(self, table: Table) -> RuneDuelView:
        return self.show(RuneDuelView, table.viewer)

    def facing(self, player: Id, name: str) -> Id:
        """Whom a player makes their next move against."""
        if player not in (self.challenger, self.rival):
            raise AgainstTheRules(f"{name} is not playing in that rune duel.")
        if self.winner:
            raise AgainstTheRules("That rune duel is already won.")
        return self.rival if player == self.challenger else self.challenger

    def score_of(self, player: Id) -> int:
        return self.challenger_score if player == self.challenger else self.rival_score

    def scoring(self, player: Id, successes: int) -> "RuneDuel":
        score = min(self.target, self.score_of(player) + successes)
        field = "challenger_score" if player == self.challenger else "rival_score"
        return self.but(**{field: score}, winner=player if score == self.target else None)


class StartRuneDuel(RuneDuelTerms, Command):
    """Sit two characters down to the game of runes."""

    def apply(self, table: Table) -> RuneDuel:
        if table.get(Character, self.challenger) == table.get(Character, self.rival):
            raise InvalidInput("A rune duel takes two different characters.")
        return table.put(RuneDuel.of(self, id=table.new_id()))


class DeleteRuneDuel(Command):
    """Abandon a rune duel, or clear away a finished one."""

    id: Id
    """The duel."""

    def apply(self, table: Table) -> Removed:
        return table.remove(table.get(RuneDuel, self.id))

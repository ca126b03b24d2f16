"""The winner's choices: where injuries go, what to buy, and how to spend a move of runes."""

from collections.abc import Iterator, Sequence
from typing import Annotated, TypeVar

from pydantic import Field

from awen_core.campaign.table import Table
from awen_core.characters.character import Character
from awen_core.characters.outfitting import paying
from awen_core.exchange.footing import Footing
from awen_core.exchange.inflicting import Blow, Placement, blow_of, unsettle
from awen_core.exchange.record import Effect, Figure, Record, Result, Stage, Step
from awen_core.exchange.stakes import Outcome
from awen_core.injuries.placing import Placing
from awen_core.names import counted
from awen_core.projects.projects import Project, advance
from awen_core.projects.rune_duels import RuneDuel
from awen_core.refusals import AgainstTheRules, InvalidInput
from awen_core.values import Value

R = TypeVar("R", bound=Record)

Buying = Annotated[int, Field(ge=0, le=100_000)]


class Allocation(Value):
    """What the winner does with their successes."""

    injuries: tuple[Placement, ...] = Field((), max_length=50)
    """The injuries to place. In a rune duel, one success may become one."""
    placing: Placing | None = None
    """In place of `injuries`: let the engine choose the ratings."""
    buy: Buying = 0
    """For a project: successes to buy at one wealth each. No more are bought than are needed."""

    def check_suits(self, outcome: Outcome) -> None:
        if self.placing and self.injuries:
            raise InvalidInput("Give either the injuries or a way of placing them, not both.")
        if self.buy and outcome is not Outcome.PROGRESS:
            raise AgainstTheRules("Successes can be bought only for a project.")
        if self.injuries and outcome is Outcome.PROGRESS:
            raise AgainstTheRules("These successes go to the project, not to injuries.")


def allocated(table: Table, record: R, choice: Allocation) -> R:
    """The finished exchange. Successes whose object has gone since the roll are lost."""
    assert record.result
    result, winner = record.result, Footing(table, record, record.result.winner)
    choice.check_suits(winner.hand.stakes.outcome)
    effects: Sequence[Effect] = ()
    if winner.lapse or winner.facing.lapse:
        return record.but(stage=Stage.DONE)
    if project := winner.project:
        result = _buy(winner, project, result, choice.buy)
        effects = [_progress(table, project, result.successes)]
    elif duel := winner.duel:
        effects = [*_move_runes(winner, duel, result.successes, choice.injuries)]
    elif blow := blow_of(winner, result):
        effects = _injure(blow, choice)
    return record.but(stage=Stage.DONE, result=result, effects=(*record.effects, *effects))


def _injure(blow: Blow, choice: Allocation) -> list[Effect]:
    if choice.placing:
        return [*blow.land(blow.placed(choice.placing))]
    if not blow.victim.seen_by(blow.winner.table):  # Trying ratings would read their sheet.
        raise AgainstTheRules("Against someone unseen, give a way of placing: LOW or HIGH.")
    return [*blow.land(choice.injuries)]


def _buy(winner: Footing, project: Project, result: Result, wanted: int) -> Result:
    worker, bought = winner.character, min(wanted, project.needed - result.successes)
    if bought <= 0 or worker is None:
        return result
    winner.table.put(paying(worker, bought, f"Buying {counted(bought, 'success', 'successes')}"))
    total = result.successes + bought
    step = Step(party=winner.party, source="Wealth", successes=total, boon=False)
    return result.but(steps=(*result.steps, step))


def _progress(table: Table, project: Project, successes: int) -> Effect:
    project, owner = advance(table, project, successes), table.find(Character, project.character)
    assert owner
    has = f"has {project.progress} of {project.target} toward" if project.needed else "finishes"
    return Effect(who=Figure.of(owner), text=f"{has} {project.name}")


def _move_runes(
    winner: Footing, duel: RuneDuel, successes: int, injuries: Sequence[Placement]
) -> Iterator[Effect]:
    player, rival = winner.hand.who, winner.facing.character
    assert player
    assert rival
    if len(injuries) > 1:
        raise AgainstTheRules("In a rune duel, only one success a roll can become an injury.")
    for placement in injuries:
        if placement.family is None:
            raise InvalidInput('Name the injury\'s family, such as "Desperate".')
        if not rival.seen_by(winner.table):
            winner.table.require_guide("choose an injury for someone unseen")
        yield unsettle(winner, rival, placement, placement.family)
    duel = winner.table.put(duel.scoring(player.id, successes - len(injuries)))
    standing = f"has {duel.score_of(player.id)} of {duel.target} in the rune duel"
    yield Effect(who=player, text="wins the rune duel" if duel.winner else standing)

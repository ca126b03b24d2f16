"""The winner's choices: where injuries go, what to buy, and how to spend a move of runes."""

from collections.abc import Iterator, Sequence
from typing import Annotated, TypeVar

from pydantic import Field

from awen_core.campaign.table import Table
from awen_core.characters.character import Character
from awen_core.characters.outfitting import paying
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Outcome
from awen_core.exchange.record.state import (
    CharacterRef,
    Effect,
    ExchangeState,
    RollResult,
    ScoringStep,
    Stage,
)
from awen_core.exchange.resolving.inflicting import Blow, Placement, blow_of, inflict_by_runes
from awen_core.injuries.placing import Placing
from awen_core.names import counted
from awen_core.projects.projects import Project, advance
from awen_core.projects.rune_duels import RuneDuel
from awen_core.refusals import AgainstTheRules, InvalidInput
from awen_core.values import Value

R = TypeVar("R", bound=ExchangeState)

Buying = Annotated[int, Field(ge=0, le=100_000)]


class Allocation(Value):
    """What the winner does with their successes."""

    injuries: tuple[Placement, ...] = Field((), max_length=50)
    """The injuries to place. In a rune duel, one success may become one."""
    placing: Placing | None = None
    """In place of `injuries`: let the engine choose the ratings."""
    buy: Buying = 0
    """For a project that `allowsWealth`, or from the Guide: successes to buy at one wealth each.
    No more are bought than are needed."""

    def check_suits(self, winner: ExchangeSide) -> None:
        outcome = winner.hand.stakes.outcome
        if self.placing and self.injuries:
            raise InvalidInput("Give either the injuries or a way of placing them, not both.")
        if self.buy and outcome is not Outcome.PROGRESS:
            raise AgainstTheRules("Successes can be bought only for a project.")
        if self.buy and winner.project:
            winner.project.check_buying(winner.table)
        if self.injuries and outcome is Outcome.PROGRESS:
            raise AgainstTheRules("These successes go to the project, not to injuries.")


def allocate(table: Table, record: R, choice: Allocation) -> R:
    """The finished exchange.

    Injuries land so long as their victim is there, whatever else has ended since the roll. Where
    successes have nothing left to go to, the account says so (ruling 44).
    """
    assert record.result
    result, winner = record.result, ExchangeSide(table, record, record.result.winner)
    choice.check_suits(winner)
    effects: Sequence[Effect] = ()
    if blow := blow_of(winner, result):
        effects = _injure(blow, choice)
    elif lapse := winner.lapse or winner.facing.lapse:
        effects = [_nothing_won(winner, lapse)]
    elif project := winner.project:
        result = _buy(winner, project, result, choice.buy)
        effects = [*_progress(table, project, result.successes)]
    elif duel := winner.duel:
        effects = [*_move_runes(winner, duel, result.successes, choice.injuries)]
    return record.but(stage=Stage.DONE, result=result, effects=(*record.effects, *effects))


def allocate_by_default(table: Table, record: R) -> R:
    """For a winner who has not chosen in time. High ratings are the last to make a series."""
    assert record.result
    if blow := blow_of(ExchangeSide(table, record, record.result.winner), record.result):
        note = Effect(
            who=CharacterRef.of(blow.victim),
            text="takes the highest free ratings, since time has passed",
        )
        record = record.but(effects=(*record.effects, note))
    return allocate(table, record, Allocation(placing=Placing.HIGH))


def _nothing_won(winner: ExchangeSide, lapse: str) -> Effect:
    if who := winner.hand.who:
        return Effect(who=who, text=f"gains nothing by it. {lapse.removesuffix('.')}")
    assert winner.facing.hand.who
    return Effect(who=winner.facing.hand.who, text="has been deleted, and takes no injuries")


def _injure(blow: Blow, choice: Allocation) -> list[Effect]:
    if choice.placing:
        return [*blow.inflict(blow.placed(choice.placing))]
    if not blow.victim.seen_by(blow.winner.table):  # Trying ratings would read their sheet.
        raise AgainstTheRules("Against someone unseen, give a way of placing: LOW or HIGH.")
    return [*blow.inflict(choice.injuries)]


def _buy(winner: ExchangeSide, project: Project, result: RollResult, wanted: int) -> RollResult:
    worker, bought = winner.character, min(wanted, project.needed - result.successes)
    if bought <= 0 or worker is None:
        return result
    winner.table.put(paying(worker, bought, f"Buying {counted(bought, 'success', 'successes')}"))
    total = result.successes + bought
    step = ScoringStep(party=winner.party, source="Wealth", successes=total, boon=False)
    return result.but(steps=(*result.steps, step))


def _progress(table: Table, before: Project, successes: int) -> Iterator[Effect]:
    project, owner = advance(table, before, successes), table.find(Character, before.character)
    assert owner
    who = CharacterRef.of(owner)
    has = f"has {project.progress} of {project.target} toward" if project.needed else "finishes"
    yield Effect(who=who, text=f"{has} {project.name}")
    if (spare := successes - before.needed) > 0:
        text = f"has no use for the other {counted(spare, 'success', 'successes')}"
        yield Effect(who=who, text=text, tells_margin=True)
    goal, pricing = project.condition, project.pricing
    if goal and pricing and not project.needed and not pricing.has_work(goal):
        yield Effect(who=who, text=f"changes nothing, since {goal.name} had changed already")


def _move_runes(
    winner: ExchangeSide, duel: RuneDuel, successes: int, injuries: Sequence[Placement]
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
        yield from inflict_by_runes(winner, rival, placement, placement.family)
    duel = winner.table.put(duel.scoring(player.id, successes - len(injuries)))
    standing = f"has {duel.score_of(player.id)} of {duel.target} in the rune duel"
    yield Effect(who=player, text="wins the rune duel" if duel.winner else standing)

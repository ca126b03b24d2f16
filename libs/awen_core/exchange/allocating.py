"""The winner's choices: where injuries go, what to buy, and how to spend a move of runes."""

from collections.abc import Iterator, Sequence
from typing import Annotated, TypeVar

from pydantic import Field

from awen_core.campaign.table import Table
from awen_core.catalog.entries import Sphere
from awen_core.catalog.mechanics import Preparation
from awen_core.characters.character import Character
from awen_core.characters.outfitting import paying
from awen_core.exchange.footing import Footing
from awen_core.exchange.record import Effect, Figure, Record, Result, Stage, Step
from awen_core.exchange.stakes import Outcome
from awen_core.injuries.families import (
    Binding,
    InjuryFamily,
    InjuryRating,
    InjurySpec,
    NamedInjury,
    family_for,
)
from awen_core.injuries.placing import Placing, is_spread, ratings_for
from awen_core.injuries.series import hostile_ratings, is_series
from awen_core.names import counted, listed
from awen_core.projects.projects import Project, advance
from awen_core.projects.rune_duels import RuneDuel
from awen_core.refusals import AgainstTheRules, InvalidInput
from awen_core.values import Name, Value

R = TypeVar("R", bound=Record)

Buying = Annotated[int, Field(ge=0, le=100_000)]


class Placement(Value):
    """One injury to place."""

    rating: InjuryRating
    """Its rating."""
    family: InjurySpec | None = None
    """Its family. By default, the one in the stakes."""
    name: Name | None = None
    """A name of its own within the family, such as "Bleeding"."""


class Allocation(Value):
    """What the winner does with their successes."""

    injuries: tuple[Placement, ...] = Field((), max_length=50)
    """The injuries to place. In a rune duel, one success may become one."""
    placing: Placing | None = None
    """In place of `injuries`: let the engine choose the ratings."""
    buy: Buying = 0
    """For a project: successes to buy at one wealth each. No more are bought than are needed."""


def allocated(table: Table, record: R, choice: Allocation) -> R:
    assert record.result
    result, winner = record.result, Footing(table, record, record.result.winner)
    outcome = winner.hand.stakes.outcome
    if choice.buy and outcome is not Outcome.PROGRESS:
        raise AgainstTheRules("Successes can be bought only for a project.")
    if choice.injuries and outcome is Outcome.PROGRESS:
        raise AgainstTheRules("These successes go to the project, not to injuries.")
    if outcome is Outcome.PROGRESS:
        result = _buy(winner, result, choice.buy)
        effects = _progress(winner, result.successes)
    elif outcome is Outcome.DUEL:
        effects = _move_runes(winner, result.successes, choice.injuries)
    else:
        effects = _injure(winner, result, choice)
    return record.but(stage=Stage.DONE, result=result, effects=(*record.effects, *effects))


def target_of(winner: Footing) -> tuple[Character, InjuryFamily] | None:
    """Who is to be injured, and the family in the stakes as it stands on their sheet."""
    victim, spec = winner.facing.character, winner.hand.stakes.injury
    return (victim, family_for(spec, victim.injuries)) if victim and spec else None


def poison_successes(winner: Footing) -> int:
    boost = winner.hand.pool.boost if winner.hand.pool else None
    return boost.amount if boost and boost.preparation is Preparation.POISON else 0


def _injure(winner: Footing, result: Result, choice: Allocation) -> Iterator[Effect]:
    target = target_of(winner)
    assert target
    (victim, family), placements = target, choice.injuries
    if choice.placing and placements:
        raise InvalidInput("Give either the injuries or a way of placing them, not both.")
    if choice.placing:
        hostile = hostile_ratings(winner.table, victim, family)
        ratings = ratings_for(
            choice.placing, result.successes, family.free, spread=result.spread, hostile=hostile
        )
        placements = tuple(Placement(rating=rating) for rating in ratings)
    families = [
        family_for(p.family, victim.injuries, family.type) if p.family else family
        for p in placements
    ]
    elsewhere = [other for other in families if other.name != family.name]
    overflow = max(0, result.successes - len(family.free))
    if not result.successes - overflow <= len(placements) <= result.successes:
        due = counted(result.successes, "injury", "injuries")
        raise AgainstTheRules(f"This win places {due}.", map(str, family.free))
    if len(elsewhere) > max(overflow, poison_successes(winner)):
        raise AgainstTheRules(
            f"The stakes were {family.name}. Only a poison's successes, or those that "
            f"{family.name} has no room for, can go to another family."
        )
    if any(other.type is not family.type for other in elsewhere):
        raise AgainstTheRules(f"Every injury from this win is {family.type}.")
    if result.spread and not is_spread([p.rating for p in placements], family.free):
        raise AgainstTheRules(
            "Against Steel Defence, one injury must be rated 4 or less and another 5 or more."
        )
    return _place(winner, victim, list(zip(families, placements, strict=True)))


def _place(
    winner: Footing, victim: Character, injuries: Sequence[tuple[InjuryFamily, Placement]]
) -> Iterator[Effect]:
    for name in dict.fromkeys(family.name for family, _ in injuries):
        before = next(family for family, _ in injuries if family.name == name)
        placed = [placement for family, placement in injuries if family.name == name]
        after = _bound(winner, _with_injuries(before, placed))
        victim = winner.table.put(victim.bearing(after))
        labels = listed(f"{after.name_of(p.rating)} {p.rating}" for p in placed)
        hostile = hostile_ratings(winner.table, victim, after)
        completed = is_series(after.ratings, hostile) and not is_series(before.ratings, hostile)
        warning = ", which completes a series" if completed and after.takes_turns else ""
        yield Effect(who=Figure.of(victim), text=f"takes {labels}{warning}")


def _with_injuries(family: InjuryFamily, placed: Sequence[Placement]) -> InjuryFamily:
    family.check_inflictable()
    for placement in placed:
        if placement.rating in family.ratings:
            raise AgainstTheRules(
                f"{family.name} already holds a {placement.rating}. A rating appears once.",
                map(str, family.free),
            )
        named = [NamedInjury.of(placement)] if placement.name else []
        family = family.but(
            named=(*family.named, *named), ratings=sorted((*family.ratings, placement.rating))
        )
    return family


def _bound(winner: Footing, family: InjuryFamily) -> InjuryFamily:
    """A binding serves whoever began it, and takes hold once it is a series."""
    if not family.binds:
        return family
    one_task = any(trait.rules.binds_for_one_task for trait in winner.called)
    binder = winner.character.id if winner.character else None
    binding = family.binding or Binding(binder=binder, one_task=one_task)
    return family.but(binding=binding.but(holds=binding.holds or is_series(family.ratings)))


def _buy(winner: Footing, result: Result, wanted: int) -> Result:
    project, worker = winner.project, winner.character
    bought = min(wanted, project.needed - result.successes) if project else 0
    if bought <= 0 or worker is None:
        return result
    winner.table.put(paying(worker, bought, f"Buying {counted(bought, 'success', 'successes')}"))
    step = Step(
        party=winner.party, source="Wealth", successes=result.successes + bought, boon=False
    )
    return result.but(steps=(*result.steps, step))


def _progress(winner: Footing, successes: int) -> Iterator[Effect]:
    table = winner.table
    project = advance(table, table.get(Project, winner.hand.stakes.project or ""), successes)
    has = f"has {project.progress} of {project.target} toward" if project.needed else "finishes"
    yield Effect(
        who=Figure.of(table.get(Character, project.character)), text=f"{has} {project.name}"
    )


def _move_runes(winner: Footing, successes: int, injuries: Sequence[Placement]) -> Iterator[Effect]:
    table, player, rival = winner.table, winner.hand.who, winner.facing.character
    assert player
    assert rival
    if len(injuries) > 1:
        raise AgainstTheRules("In a rune duel, only one success a roll can become an injury.")
    for placement in injuries:
        if placement.family is None:
            raise InvalidInput('Name the injury\'s family, such as "Desperate".')
        family = family_for(placement.family, rival.injuries, Sphere.MENTAL)
        if family.type is Sphere.PHYSICAL:
            raise AgainstTheRules("The game of runes deals no physical injuries.")
        yield from _place(winner, rival, [(family, placement)])
    duel = table.get(RuneDuel, winner.hand.stakes.duel or "")
    if not duel.winner:
        duel = table.put(duel.scoring(player.id, successes - len(injuries)))
    standing = f"has {duel.score_of(player.id)} of {duel.target} in the rune duel"
    yield Effect(who=player, text="wins the rune duel" if duel.winner == player.id else standing)

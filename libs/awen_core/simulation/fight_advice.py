"""Where to place the injuries just won, judged by the chance of winning the whole fight."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from pydantic import Field

from awen_core.advice import placements as one_roll
from awen_core.campaign.table import Table
from awen_core.characters.character import Character
from awen_core.exchange.hands.calling import possible_calls
from awen_core.exchange.record.calls import Source
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.state import Party
from awen_core.exchange.resolving.inflicting import Blow, Placement
from awen_core.exchange.resolving.successes import OddsFunction
from awen_core.odds import exchange_odds
from awen_core.refusals import Refusal
from awen_core.scenes.scene import Scene
from awen_core.simulation.allowance import Allowance, TooMuchWork
from awen_core.simulation.best_play import PreparedFight
from awen_core.simulation.contenders import MAX_CREATURES, MAX_GEAR
from awen_core.simulation.estimates import Estimate, Method
from awen_core.simulation.fight import MAX_A_SIDE, Fighter, FightSpec
from awen_core.simulation.placings import FightPlacing, Ratings, ratings_by
from awen_core.simulation.policies import Policies
from awen_core.simulation.rule_queries import struck
from awen_core.simulation.snapshot import Snapshot
from awen_core.values import Id, Value

SECONDS = 2.0
"""The allowance for one answer, unless the caller gives another."""

_LASTING = (Source.TRAIT, Source.OATH, Source.CONDITION)


class PlacementOption(one_roll.PlacementOption):
    """One way of placing the injuries."""

    wins_fight: Estimate | None = None
    """The chance that the winner's side goes on to win the fight. None where `fight` is."""


class AdvisedFight(Value):
    """The fight for which the chances were worked out."""

    best: tuple[int, ...]
    """The ratings that give the best chance."""
    method: Method
    """EXACT for a duel that could be solved, and otherwise SAMPLED."""
    trials: int | None
    """If it is sampled: how many trials were played for each option."""
    policies: tuple[Policies, ...]
    """Everyone in it, and what they are supposed to do from here on."""


class PlacementAdvice(one_roll.PlacementAdvice):
    """Every way of placing a win's injuries in the family at stake."""

    options: tuple[PlacementOption, ...]
    """The strongest series first, then the most dice against the target, then the lowest."""
    fight: AdvisedFight | None = None
    """The fight that `winsFight` is about. None if no chances were worked out."""
    why_no_fight: str | None = None
    """Why they were not, if they were asked for."""


class PlacementQuestion(one_roll.PlacementQuestion):
    """Where should the injuries go?"""

    allies: tuple[Fighter, ...] = Field((), max_length=MAX_A_SIDE - 1)
    """Who else fights on the winner's side. List the winner too to say how they will fight."""
    enemies: tuple[Fighter, ...] = Field((), max_length=MAX_A_SIDE - 1)
    """Who else fights on the target's side. List the target too to say how they will fight."""
    whole_fight: bool = True
    """Whether to work out the chances of winning the fight. The answer is quicker without them."""


class _NoFight(Exception):
    """Its message says why no chance can be given."""


class _Chances(NamedTuple):
    by_ratings: dict[Ratings, Estimate]
    fight: AdvisedFight


def placement_advice(
    table: Table,
    question: PlacementQuestion,
    odds_for: OddsFunction = exchange_odds,
    allowance: Allowance | None = None,
) -> PlacementAdvice:
    """Every way of placing a win's injuries, with the chance of winning the fight after each."""
    advice = one_roll.placements(table, question, odds_for)
    options = [*map(PlacementOption.of, advice.options)]
    if not question.whole_fight:
        return PlacementAdvice.of(advice, options=options)
    blow = one_roll.waiting_blow(table, question.exchange)
    try:
        chances, fight = _chances(table, blow, question, allowance or Allowance(SECONDS))
    except _NoFight as why:
        return PlacementAdvice.of(advice, options=options, why_no_fight=str(why))
    options = [option.but(wins_fight=chances[option.ratings]) for option in options]
    return PlacementAdvice.of(advice, options=options, fight=fight)


def best_placements(
    table: Table,
    exchange: Id,
    allies: Sequence[Fighter] = (),
    enemies: Sequence[Fighter] = (),
    allowance: Allowance | None = None,
) -> list[Placement]:
    """Where the winner of an exchange should place its injuries, ready for `Allocate`.

    It goes by what the table's viewer can see. Where no chances can be worked out, it places as
    FINISHING does.
    """
    blow = one_roll.waiting_blow(table, exchange)
    count, spread = blow.result.successes, blow.result.spread
    ratings: Sequence[int] = ratings_by(
        FightPlacing.FINISHING, count, blow.family, spread=spread, hostile=blow.hostile
    )
    if 0 < count < len(blow.family.free):
        question = PlacementQuestion(exchange=exchange, allies=allies, enemies=enemies)
        with suppress(_NoFight):
            ratings = _chances(table, blow, question, allowance or Allowance(SECONDS)).fight.best
    return [Placement(rating=rating) for rating in sorted(ratings)]


def _chances(
    table: Table, blow: Blow, question: PlacementQuestion, allowance: Allowance
) -> _Chances:
    from awen_core.simulation.comparing import chances_of_winning

    fight, victim = _fight_as_it_stands(table, blow, question)
    roster, plan, free = fight.roster, fight.plan, blow.family.free
    bands, borne = plan.bands(roster, victim), roster.members[victim].sheet.injuries
    kinds = {each: bands.standing_for(each, free) for each in one_roll.legal_placements(blow)}
    starts = {kind: struck(borne, plan.harm, kind) for kind in kinds.values()}
    try:
        found = chances_of_winning(roster, plan, victim, [*starts.values()], allowance)
    except TooMuchWork:
        raise _NoFight("This fight is too large to work out at once. Submit it as a job.") from None
    except Refusal as refusal:
        raise _NoFight(f"This fight cannot be played out. {refusal}") from None
    by_kind = dict(zip(starts, found.chances, strict=True))
    chances = {ratings: by_kind[kind] for ratings, kind in kinds.items()}
    later = FightPlacing.FINISHING if found.trials else FightPlacing.BEST
    advised = AdvisedFight(
        best=max(chances, key=lambda ratings: (chances[ratings].value, ratings)),
        method=Method.SAMPLED if found.trials else Method.EXACT,
        trials=found.trials,
        policies=[
            each.but(placing=later) if each.placing is FightPlacing.BEST else each
            for each in fight.policies or ()
        ],
    )
    return _Chances(chances, advised)


def _fight_as_it_stands(
    table: Table, blow: Blow, question: PlacementQuestion
) -> tuple[PreparedFight, int]:
    """The fight, and the victim's number in it.

    The actor has had their turn, as has anyone whose turn the scene shows as spent. The other side
    is taken to go first in each round only if all of it has had its turns.
    """
    winner, loser = blow.winner, blow.winner.facing
    if not winner.character:
        raise _NoFight("A bare threat takes no injuries, so there is no fight to win.")
    for sheet in (table.get(Character, side.id) for side in (winner.character, blow.victim)):
        if not sheet.shows_threat(table):
            raise _NoFight(f"The threat of {sheet.name} is hidden, and the chances would show it.")
        if sheet.out_of_play:
            raise _NoFight(f"{sheet.name} is already out of play.")
    sides = [
        _with(_fighter(table, winner, question), question.allies),
        _with(
            _fighter(table, loser, question).but(holds_with=question.holds_with), question.enemies
        ),
    ]
    actor, (first, second) = (
        (winner, sides) if winner.party is Party.ACTOR else (loser, sides[::-1])
    )
    acted = {*Scene.at(table).view(table).acted, actor.sheet and actor.sheet.id} - {None}
    if all(fighter.character in acted for fighter in second):
        first, second = second, first
    spec = FightSpec(party=first, foes=second, injury=winner.hand.stakes.harm)
    ids = [id for fighter in spec.contenders() for id in fighter.ids]
    fight = spec.prepare(Snapshot.take(table, ids, None, None), under_way=True)
    named = [fighter.character for fighter in spec.contenders()]
    plan = fight.plan._replace(acted=frozenset(n for n, id in enumerate(named) if id in acted))
    return replace(fight, plan=plan), named.index(blow.victim.id)


def _with(fighter: Fighter, others: tuple[Fighter, ...]) -> tuple[Fighter, ...]:
    is_listed = any(other.character == fighter.character for other in others)
    return others if is_listed else (fighter, *others)


def _fighter(table: Table, side: ExchangeSide, question: PlacementQuestion) -> Fighter:
    """Someone who fights on as they did in this exchange, with what the viewer saw of it."""
    assert side.character
    hand, sheet = side.hand, side.character
    lasting = [c for c in possible_calls(side) if c.source in _LASTING]
    calls = [call for call in lasting if any(map(call.is_on, hand.calls))]
    used = {hand.place_gear, hand.boost_gear, *(call.id for call in hand.calls)}
    used |= {helper.gear for helper in hand.pool.help} if hand.pool else set()
    return Fighter(
        character=sheet.id,
        calls=[call.id or call.label for call in calls],
        gear=[item.id for item in sheet.gear if item.id in used][:MAX_GEAR],
        creatures=[*_creatures(table, side, question)][:MAX_CREATURES],
        manner=hand.manner,
        placing=FightPlacing.BEST,
    )


def _creatures(table: Table, side: ExchangeSide, question: PlacementQuestion) -> Iterator[Id]:
    """Those that helped, unless the viewer cannot count them or they are to fight by themselves."""
    listed = {id for each in (*question.allies, *question.enemies) for id in each.ids}
    for request in side.hand.help:
        creature = table.seen(Character, request.creature)
        if creature and creature.shows_threat(table) and creature.id not in listed:
            yield creature.id

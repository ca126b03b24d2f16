"""A series of injuries, and its turn against its bearer (section 7; rulings 18 and 20)."""

from collections.abc import Iterable, Iterator

from awen_core.campaign.table import Table
from awen_core.catalog.catalog import book
from awen_core.catalog.costs import InjuryStakes, Span
from awen_core.characters.character import Character
from awen_core.characters.injury_families import InjuryFamily
from awen_core.characters.outlines import CharacterOutline
from awen_core.characters.timers import Timer
from awen_core.scenes.conditions import hostile_to
from awen_core.values import Id, Name, Value

SERIES = frozenset({1, 2, 3, 4})


class DueSeries(Value):
    """A series that is owed a turn. The Guide gives it one with `triggerSeries`."""

    character: Id
    """Who bears it."""
    family: Name
    """The family of injuries."""


def is_series(ratings: Iterable[int], hostile: Iterable[int] = ()) -> bool:
    """Hostile conditions can fill the gaps, given at least one real injury."""
    real = set(ratings)
    return bool(real) and SERIES.issubset(real.union(hostile))


def hostile_ratings(table: Table, bearer: Character, family: InjuryFamily) -> list[int]:
    return [condition.rating for condition in hostile_to(table, bearer, family.type)]


def why_not_due(table: Table, bearer: Character, family: InjuryFamily) -> str | None:
    if not family.takes_turns:
        return f"{family.name} never takes a turn."
    if not is_series(family.ratings, hostile_ratings(table, bearer, family)):
        return f"{family.name} takes a turn only once it holds 1, 2, 3 and 4."
    if bearer.out_of_play:
        return f"{bearer.name} is already out of play."
    if family.held_off:
        return f"{family.name} is held off {family.held_off.words}."
    return f"{family.name} has had its turn this round." if family.had_turn else None


def due_series(table: Table) -> Iterator[DueSeries]:
    injured = [each.id for each in table.outlines(CharacterOutline) if each.injuries]
    return series_due_from(table, table.several(Character, injured))


def series_due_from(table: Table, bearers: Iterable[Character]) -> Iterator[DueSeries]:
    for bearer in bearers:
        for family in bearer.injuries if bearer.seen_by(table) else ():
            if why_not_due(table, bearer, family) is None:
                yield DueSeries(character=bearer.id, family=family.name)


def _column(successes: int) -> InjuryStakes:
    chart = book().injury_stakes
    return chart[min(successes, len(chart)) - 1]


def out_for(successes: int) -> Timer:
    """How long injuries put their bearer out. Lockouts and curses use the same row."""
    return Timer.lasting(_column(successes).out_of_play)


def held_off_for(successes: int) -> Timer:
    """The series has just had this round's turn, so holding it off for a round means the next."""
    span = _column(successes).held_off
    return Timer(span=span, left=2) if span is Span.ROUND else Timer.lasting(span)

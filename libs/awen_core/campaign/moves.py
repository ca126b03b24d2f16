"""Moves: the commands that a game sends by itself, for the Guide, in answer to a request."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from awen_core.campaign.commands import Command
from awen_core.campaign.entities import Entity, Viewable
from awen_core.campaign.performing import perform
from awen_core.campaign.table import Change, Table
from awen_core.refusals import Refusal

MAX_MOVES = 120

Moves = Callable[[Command, Table, Sequence[Change], Callable[[], Table]], Iterable[Command]]
"""Is given a command, the table that it ran on, its changes, and a way to get the Guide's table as
it now stands. Each move is stored before the next is asked for."""


def no_moves(*_: object) -> Iterable[Command]:
    return ()


def make_moves(
    moves: Iterable[Command], look: Callable[[], Table]
) -> Iterator[tuple[Command, list[Change]]]:
    """Perform each move on a table of its own, and give it with its changes, to be stored.

    A move that is refused is left for the Guide. It must not fail the request that led to it,
    whose sender may not be allowed to know the reason.
    """
    for move in islice(moves, MAX_MOVES):
        table = look()
        try:
            perform(move, table)
        except Refusal:
            continue
        if changes := table.changes():
            yield move, changes


def as_it_stands(outcome: Viewable, table: Table) -> Viewable:
    """A command's outcome, after the moves that followed it."""
    return (isinstance(outcome, Entity) and table.find(type(outcome), outcome.id)) or outcome

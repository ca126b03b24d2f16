"""All that opponents, and a round that is being played, do in answer to one command."""

from collections.abc import Callable, Iterator, Sequence

from awen_core.campaign.commands import Command
from awen_core.campaign.table import Change, Table
from awen_core.exchange.exchanges import open_exchanges
from awen_core.tactics.exchanges import next_step
from awen_core.tactics.rounds import PlayRound, Round, bears_on_the_round


def opponents_moves(
    command: Command, table: Table, changes: Sequence[Change], look: Callable[[], Table]
) -> Iterator[Command]:
    """These are Awen's `Moves`. They go no further than the end of the round."""
    if isinstance(command, PlayRound):
        yield from Round(look()).attacks
    elif not any(bears_on_the_round(table, change) for change in changes):
        return
    tried: set[Command] = set()
    while True:  # One move can make way for another. A move that is refused is not tried again.
        count = len(tried)
        for move in _due(look, tried):
            tried.add(move)
            yield move
        if len(tried) == count:
            return


def _due(look: Callable[[], Table], tried: set[Command]) -> Iterator[Command]:
    """Each exchange is taken as far as it goes before the next, and the round comes last."""
    table = look()
    for id in [each.id for each in open_exchanges(table) if next_step(table, each.id)]:
        while (step := next_step(look(), id)) and (move := step()) not in tried:
            yield move
    round = Round(look())
    if (last := round.exits() or round.next_stage()) and last not in tried:
        yield last

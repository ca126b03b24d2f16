"""All that opponents, and a round that is being played, do in answer to one command."""

from collections.abc import Callable, Iterator, Sequence

from awen_core.campaign.commands import Command
from awen_core.campaign.table import Change, Table
from awen_core.exchange.exchanges import open_exchanges
from awen_core.scenes.scene import RoundStage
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
    for _ in RoundStage:
        yield from _in_exchanges(look)
        if exits := Round(look()).exits():
            yield exits
        if not (next_stage := Round(look()).next_stage()):
            return
        yield next_stage


def _in_exchanges(look: Callable[[], Table]) -> Iterator[Command]:
    """Each is taken as far as it goes before the next. A step that is refused is not repeated."""
    table = look()
    for id in [each.id for each in open_exchanges(table) if next_step(table, each.id)]:
        last = None
        while (step := next_step(look(), id)) and (move := step()) != last:
            yield (last := move)

"""What a round needs from a viewer, and what they are spared because it will happen by itself."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from awen_core.campaign.table import Change, Table
from awen_core.campaign.waiting import WaitingItem, falls_to
from awen_core.characters.character import Character, seats_of
from awen_core.exchange.commands.assisting import Assist
from awen_core.exchange.commands.opening import DeclareExchange
from awen_core.exchange.waiting import waiting_on_series
from awen_core.injuries.series import series_due_from
from awen_core.scenes.scene import RoundStage, Scene
from awen_core.tactics.exchanges import next_step, will_make_its_hand
from awen_core.tactics.rounds import FinishRound, PlayRound, Round, bears_on_the_round


def with_the_round(table: Table, items: Iterable[WaitingItem]) -> Iterator[WaitingItem]:
    """What needs the viewer now. A move that a request had no room for is left to the Guide."""
    round = Round(table)
    yield from (item for item in items if not _will_be_seen_to(round, item))
    yield from _turns(table, round)
    if table.viewer.is_guide and round.next_stage():
        yield WaitingItem(text="The round is ready to go on.", command=PlayRound.mutation())


def with_the_round_after(
    table: Table, changes: Sequence[Change], items: Iterable[WaitingItem]
) -> Iterator[WaitingItem]:
    """What to announce after some changes. Nobody is called to a step that an opponent takes."""
    round = Round(table)
    if any(_may_change_turns(table, change) for change in changes):
        series = series_due_from(table, round.present) if table.viewer.is_guide else ()
        items = chain(items, waiting_on_series(table, series), _turns(table, round))
    for item in items:
        is_passing = item.exchange and next_step(round.table, item.exchange)
        if not (is_passing or _will_be_seen_to(round, item)):
            yield item


def _will_be_seen_to(round: Round, item: WaitingItem) -> bool:
    """An opponent's hand, or a series to which `playRound` will give its turn."""
    if item.exchange:
        return item.side == "actor" and will_make_its_hand(round.table, item.exchange)
    if not (item.family and item.character in round.scene.present):
        return False
    return round.scene.playing is RoundStage.TURNS or bool(round.attacks)


def _turns(table: Table, round: Round) -> Iterator[WaitingItem]:
    is_guide = table.viewer.is_guide
    if is_guide and round.attacks:
        text = "The opponents have yet to take their turns."
        yield WaitingItem(text=text, command=PlayRound.mutation())
    if round.scene.playing is not RoundStage.TURNS:
        return
    attackers = {attack.character for attack in round.attacks}
    for each in round.yet_to_act:
        if each.id not in attackers and each.seen_by(table) and _falls_to_viewer(table, each):
            passing = [FinishRound.mutation()] if is_guide and not round.unfinished else []
            yield WaitingItem(
                text=f"The round is waiting for {each.name} to take a turn.",
                command=DeclareExchange.mutation(),
                alternatives=(Assist.mutation(), *passing),
                character=each.id,
            )


def _falls_to_viewer(table: Table, character: Character) -> bool:
    seats = seats_of(table, character)
    return any(falls_to(table.viewer, seat) for seat in seats) if seats else table.viewer.is_guide


def _may_change_turns(table: Table, change: Change) -> bool:
    """Turns take every sheet in the scene to work out, so most changes are passed over."""
    match change.before, change.after:
        case Scene() as was, Scene() as now if was.present != now.present:
            return True
        case Scene() as was, Scene() as now if len(was.acted) > len(now.acted):
            return True
        case None, Scene():
            return True
        case Character() as old, Character() as new if old.out_of_play != new.out_of_play:
            return True
    return bears_on_the_round(table, change)

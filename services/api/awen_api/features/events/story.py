"""Events as a story in Markdown: a heading for each scene, and a bullet for each deed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from awen_api.base.markdown import escaped
from awen_api.features.events.event import Event
from awen_api.features.events.filters import EventFilter
from awen_core.names import counted

_HEADINGS = ("scene.began", "scene.day_began")
_ROLL = "exchange.rolled"
_NEWS = EventFilter.of(
    [
        "character.created,character.revealed,faction.created,faction.revealed,group.revealed",
        "note.created,note.revealed,tie.revealed,power_play.revealed",
    ]
).types
_DEEDS = EventFilter.of(
    [
        "exchange.rolled,exchange.resolved,harm.settled,scene.changed,scene.conflict_ended",
        "character.injured,character.healed,character.taken_out,character.returned",
        "character.gear_changed,character.wealth_changed,character.travelled",
        "curse.created,curse.deleted",
        "project.created,project.progressed,project.finished,rune_duel.created,rune_duel.won",
        "condition.created,condition.deleted,clock.created,clock.ticked,clock.filled,clock.revealed",
    ]
).types
IN_A_STORY = EventFilter(frozenset({*_HEADINGS, *_NEWS, *_DEEDS}))


def write_story(
    campaign: str, events: Sequence[Event], party: Sequence[tuple[str, str]], *, is_cut_short: bool
) -> str:
    blocks = [f"# {escaped(campaign)}", _summary(events)]
    for is_heading, run in groupby(events, lambda event: event.type in _HEADINGS):
        if is_heading:
            blocks += [f"## {escaped(_heading(event))}" for event in run]
        else:
            blocks.append("\n".join(_bullets(list(run))))
    if party:
        lines = (f"- **{escaped(name)}**: {escaped(standing)}." for name, standing in party)
        blocks += ["## How things stand", "\n".join(lines)]
    if is_cut_short:
        blocks.append("*To be continued.*")
    return "\n\n".join(filter(None, blocks)) + "\n"


def _heading(event: Event) -> str:
    return event.text.removeprefix("A new scene: ").removesuffix(".")


def _summary(events: Sequence[Event]) -> str:
    if not events:
        return "*Nothing of note happened.*"
    rolls = Counter(event.type for event in events)[_ROLL]
    return f"*{counted(rolls, 'roll', 'rolls')}.*" if rolls else ""


def _bullets(events: Sequence[Event]) -> Iterator[str]:
    """What came of a roll goes beneath it, if nothing else has happened in between."""
    roll: Event | None = None
    for _, of_one_action in groupby(events, lambda event: event.revision):
        told = list(of_one_action)
        first = told[0]
        if first.type == _ROLL:
            roll, told = first, told[1:]
            yield f"- {escaped(first.text)}"
        elif not (roll and first.concerns[0] == roll.concerns[0]):
            roll = None
        for event in filter(_adds_something, told):
            indent = "  " if roll else ""
            yield f"{indent}- {escaped(event.text)}"
            lines = event.details if event.type in _NEWS else ()
            yield from (f"{indent}  > {escaped(line)}" for line in lines)


def _adds_something(event: Event) -> bool:
    """That an Awen exchange was allocated is plain from the injuries or the progress."""
    return event.type != "exchange.resolved" or event.concerns[0].kind != "exchange"

"""Events as a story in Markdown: a heading for each scene, and a bullet for each deed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile, groupby

from awen_api.base.markdown import escaped
from awen_api.features.events.event import Event
from awen_api.features.events.filters import EventFilter
from awen_core.names import counted

_HEADINGS = ("scene.day_began", "scene.began")
_ROLL, _HARM = "exchange.rolled", "harm.dealt"
_NEWS = EventFilter.of(
    [
        "character.created,character.revealed,faction.created,faction.revealed,group.revealed",
        "note.created,note.revealed,tie.revealed,power_play.revealed",
    ]
).types
_DEEDS = EventFilter.of(
    [
        "exchange.rolled,exchange.resolved,harm.dealt,harm.settled,scene.changed,scene.conflict_ended",
        "character.injured,character.healed,character.taken_out,character.returned",
        "character.gear_changed,character.wealth_changed,character.travelled",
        "character.entries_changed",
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
    told = [*dropwhile(lambda event: event.type in _HEADINGS, reversed(events))][::-1]
    for is_heading, run in groupby(told, lambda event: event.type in _HEADINGS):
        if is_heading:
            latest = {event.type: event for event in run}  # Nothing happened under the others.
            blocks += [f"## {escaped(_heading(latest[t]))}" for t in _HEADINGS if t in latest]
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
    """What came of a roll goes beneath it, even if other rolls were made in between."""
    bullets: list[list[str]] = []
    of_roll: dict[str, list[str]] = {}
    for _, of_one_action in groupby(events, lambda event: event.revision):
        lines: list[str] | None = None
        for event in of_one_action:
            subject = event.concerns[0].id
            if event.type == _ROLL:
                bullets.append(lines := [f"- {escaped(event.text)}"])
                of_roll[subject] = lines
                continue
            lines = of_roll.get(subject, lines)
            if lines is None:
                bullets.append([*_lines(event)])
            else:
                lines += (f"  {line}" for line in _lines(event))
                if event.type == _HARM:
                    of_roll[subject] = lines
    return chain.from_iterable(bullets)


def _lines(event: Event) -> Iterator[str]:
    if _adds_something(event):
        yield f"- {escaped(event.text)}"
        yield from (f"  > {escaped(line)}" for line in event.details if event.type in _NEWS)


def _adds_something(event: Event) -> bool:
    """An allocation is plain from its injuries or progress, and harm is told once it is settled."""
    is_allocation = event.type == "exchange.resolved" and event.concerns[0].kind == "exchange"
    return not is_allocation and event.type != _HARM

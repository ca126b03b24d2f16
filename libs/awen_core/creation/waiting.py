"""What the making of characters needs from a viewer."""

from collections.abc import Iterator

from pydantic.alias_generators import to_camel

from awen_core.campaign.table import Table
from awen_core.campaign.waiting import WaitingItem, falls_to
from awen_core.characters.outlines import CharacterOutline
from awen_core.creation.drafts import Draft
from awen_core.creation.guidance import GUIDES_STEPS, Step, Task, guidance
from awen_core.creation.progress import BEGIN, empty_seats, guides_tasks

_OPTIONAL = Step.PLACE_PRAXIS_HUB


def waiting_in_creation(table: Table) -> Iterator[WaitingItem]:
    """The next step of each of the viewer's drafts, and the Guide's steps that hold any up."""
    for_the_guide: dict[Step, Task] = {}
    for draft in table.visible(Draft):
        is_own = falls_to(table.viewer, draft.player)
        tasks = guidance(table, draft).next if is_own or table.viewer.is_guide else ()
        for_the_guide |= {task.step: task for task in tasks if task.step in GUIDES_STEPS}
        own = [task for task in tasks if task.step not in (*GUIDES_STEPS, _OPTIONAL)]
        if is_own and own:
            text = f"{draft.name or 'A new character'}: {own[0].prompt}"
            others = dict.fromkeys(t.step for t in own if t.step is not own[0].step)
            yield _item(own[0]).but(text=text, draft=draft.id, alternatives=map(to_camel, others))
    if table.viewer.is_guide:
        is_new = not (table.all(Draft) or table.outlines(CharacterOutline))
        yield from map(_item, guides_tasks(table) if is_new else for_the_guide.values())
    elif any(table.viewer.speaks_for(seat.id) for seat in empty_seats(table)):
        yield _item(BEGIN)


def _item(task: Task) -> WaitingItem:
    return WaitingItem(text=task.prompt, command=to_camel(task.step), options=task.options)

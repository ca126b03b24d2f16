"""Writing an export, a piece at a time, from one snapshot."""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic_core import from_json, to_json

from awen_api.context import RequestContext
from awen_api.features.characters import find_character
from awen_api.features.export import FORMAT, VERSION
from awen_api.storage.deltas import Versions
from awen_api.storage.export import stream_entities, stream_log
from awen_api.storage.log import LogEntry, LoggedChange
from awen_api.storage.parsing import parse_entity
from awen_core.campaign.entities import Entity
from awen_core.campaign.groups import Group
from awen_core.catalog.homebrew import Homebrew
from awen_core.creation.questions import Story
from awen_core.creation.ties import Tie
from awen_core.games import ENTITIES

_CHUNK_CHARACTERS = 256 * 1024


def export_campaign(context: RequestContext) -> Iterator[str]:
    """The Guide gets everything, with its history. Anyone else gets what they can see now."""
    rows = stream_entities(context.campaign)
    if context.caller.is_guide:
        return _document(context, "campaign", rows, stream_log(context.campaign))
    stored = (parse_entity(ENTITIES[kind], body) for kind, body in rows)
    return _document(context, "campaign", _visible(context, stored), ())


def export_character(context: RequestContext, id: str) -> Iterator[str]:
    """A sheet with its story, its ties to groups, and the campaign's homebrew."""
    table = context.table
    _, character = find_character(table, id)
    ties = [tie for tie in table.visible(Tie) if tie.character == id and tie.group]
    groups = [table.get(Group, id) for id in dict.fromkeys(str(tie.group) for tie in ties)]
    parts = [character, table.find(Story, id), *groups, *ties, table.find(Homebrew, Homebrew.kind)]
    history = stream_log(context.campaign, character) if context.caller.is_guide else ()
    return _document(context, "character", _visible(context, filter(None, parts)), history)


def _visible(context: RequestContext, stored: Iterable[Entity]) -> Iterator[tuple[str, str]]:
    table = context.table
    for entity in stored:
        copy = entity if table.viewer.is_guide else entity.seen_by(table) and entity.as_seen(table)
        if copy:
            yield entity.kind, copy.model_dump_json()


def _document(
    context: RequestContext, scope: str, bodies: Iterable[tuple[str, str]], log: Iterable[Any]
) -> Iterator[str]:
    def pieces() -> Iterator[str]:
        yield f'{{"format":"{FORMAT}","version":{VERSION},"scope":"{scope}",\n"entities":['
        yield from _joined(f'{{"kind":"{kind}","data":{body}}}' for kind, body in bodies)
        yield '],\n"history":['
        yield from _joined(map(_history_entry, log))
        yield "]}\n"

    with context:
        chunk: list[str] = []
        size = 0
        for piece in pieces():
            chunk.append(piece)
            size += len(piece)
            if size >= _CHUNK_CHARACTERS:
                yield "".join(chunk)
                chunk, size = [], 0
        yield "".join(chunk)


def _joined(items: Iterable[str]) -> Iterator[str]:
    return (f",\n{item}" if number else f"\n{item}" for number, item in enumerate(items))


def _history_entry(logged: tuple[LogEntry, bytes, list[LoggedChange]]) -> str:
    entry, input, made = logged
    fields = ("revision", "at", "author", "role", "command", "undid")
    head = to_json({field: getattr(entry, field) for field in fields}).decode()
    changes = ",".join(
        f'{{"kind":"{kind}","before":{before.decode() or "null"},'
        f'"after":{after.decode() or "null"}}}'
        for kind, (before, after) in sorted(
            ((change.position.kind, change.versions()) for change in made), key=_sort_key
        )
    )
    return f'{head[:-1]},"input":{input.decode()},"changes":[{changes}]}}'


def _sort_key(change: tuple[str, Versions]) -> tuple[str, int]:
    """An order that does not depend on ids, so that a copy exports just as its original does."""
    return change[0], from_json(change[1].latest)["ordinal"]

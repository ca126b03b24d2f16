"""Bringing in a character. All is checked and encoded first, and then stored in one transaction."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import IO

from awen_api.context import RequestContext, reply_type
from awen_api.features.export.reading import ExportReader
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.idempotency import run_once
from awen_api.storage.importing import ImportedEntry, NewRow, append_log, log_rows
from awen_api.storage.scratch import DiskSet
from awen_core.campaign.viewers import Viewer
from awen_core.games import GAMES
from awen_core.refusals import Forbidden, InvalidInput, TooLarge
from awen_core.values import Id, Value

MAX_ENTITIES = 500
MAX_ACTIONS = 10_000
MAX_HISTORY_BYTES = 16 * 1024**2


def import_character(
    context: RequestContext, file: IO[bytes], key: str | None = None, *, limited: bool = True
) -> Value:
    """Add a character to the Guide's campaign. Its history goes on the end of the campaign's.

    Other writers wait while it is stored, so it is `limited` in size for all but the operator.
    """
    id, viewer = require_may_import_character(context)
    with DiskSet() as declared:
        reader = ExportReader(file, "character", declared)
        if limited:
            reader.require_few_entities(MAX_ENTITIES)
        found = list(reader.entities())
        sheets = [(g, each) for g in GAMES for each in found if isinstance(each, g.character)]
        if not sheets:
            raise InvalidInput("This export holds 0 characters, not one.")
        game, character = sheets[-1]
        command = game.importer(found)
        rows = log_rows(id, _history_of(character.id, reader))
        history = list(_within_limits(rows) if limited else rows)

    def add(campaign: StoredCampaign) -> Value:
        sheet: Value = context.apply(command, append_log(campaign, history), viewer)
        return sheet

    with context.writing() as connection:
        work = partial(add, StoredCampaign.open(connection, id, lock=True))
        reply = reply_type(type(command))
        return run_once(connection, context.caller, key, reader.digest, reply, work)


def require_may_import_character(context: RequestContext) -> tuple[Id, Viewer]:
    context.caller.require_writer()
    if not context.caller.is_guide:
        raise Forbidden("Only the Guide can import a character.")
    return context.caller.require_seat()


def _history_of(character: Id, reader: ExportReader) -> Iterator[ImportedEntry]:
    """The entries that change the character and nothing else, numbered from 1."""
    revisions = count(1)
    for entry, input, changes in reader.history():
        first, others = next(changes, None), sum(1 for _ in changes)
        if first and first.id == character and not others:
            renumbered = entry._replace(revision=next(revisions), undid=None)
            yield ImportedEntry(renumbered, input, iter([first]))


def _within_limits(rows: Iterator[NewRow]) -> Iterator[NewRow]:
    size = 0
    for row in rows:
        size += row.size
        if row.values["revision"] > MAX_ACTIONS or size > MAX_HISTORY_BYTES:
            raise TooLarge(
                f"A character's history has at most {MAX_ACTIONS:,} actions, and at most "
                f'{MAX_HISTORY_BYTES:,} bytes once compressed. Shorten the export\'s "history", '
                "or ask the operator to run `awen import`."
            )
        yield row

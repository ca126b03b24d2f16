"""The index of the terms that entities ask to be found by, such as a plugin's key.

Its rows share the table `mentions`, where no id can equal a term's digest. Unlike a mention, a
row is deleted once it no longer holds.
"""

from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

from pydantic_core import to_json
from sqlalchemy import bindparam, delete, insert, select

from awen_api.storage.statements import Statement, Values, is_one_of
from awen_api.storage.tables import entities, mentions
from awen_core.campaign.entities import Entity, Term
from awen_core.campaign.table import Change
from awen_core.values import Id

IS_INDEXED = entities.c.id.in_(
    select(mentions.c.entity).where(
        mentions.c.campaign == bindparam("owner"),
        is_one_of(mentions.c.target, "digests"),
        mentions.c.kind == bindparam("of_kind"),
    )
)
"""Whether an entity has any of the terms in the parameter `digests`."""

_ADD = Statement(insert(mentions))
_REMOVE = Statement(delete(mentions).where(*(c == bindparam(c.name) for c in mentions.primary_key)))


def digest(term: Term) -> str:
    return "#" + blake2b(to_json(term), digest_size=12).hexdigest()


def term_rows(campaign: Id, entity: Entity | None) -> list[dict[str, Any]]:
    if entity is None:
        return []
    source = {"campaign": campaign, "kind": entity.kind, "revision": 0, "entity": entity.id}
    return [source | {"target": digest(term), "as_hidden": False} for term in entity.index_terms()]


def reindexing(campaign: Id, change: Change) -> Iterator[tuple[Statement, Values]]:
    """The statements that bring the index up to date with one change."""
    before, after = term_rows(campaign, change.before), term_rows(campaign, change.after)
    yield from ((_REMOVE, row) for row in before if row not in after)
    yield from ((_ADD, row) for row in after if row not in before)

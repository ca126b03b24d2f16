"""The log and stored replies become deltas, replies expire, mentions are indexed, and restores
leave gaps.

Each table that changes is renamed, copied into its new form a few rows at a time, and dropped.
"""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from hashlib import sha256
from typing import Any

import sqlalchemy as sa
from alembic import op

from awen_api.storage.deltas import Encoder, Versions, compress

revision = "0003"
down_revision = "0002"

_ROWS_AT_ONCE = 8  # One may be many megabytes.
_REPLIES_KEPT_SECONDS = 30 * 24 * 3600
_ORDINALS_PER_REVISION = 100_000
_ID = re.compile("[0-9a-f]{20}")
_HIDDEN_CHARACTER = re.compile(r'"id":"([0-9a-f]{20})","name":"(?:[^"\\]|\\.)*","hidden":true')

Row = dict[str, Any]


def upgrade() -> None:
    op.add_column("campaigns", sa.Column("unfinished_at", sa.Double))
    op.add_column("campaigns", sa.Column("timeline", sa.Text))
    op.create_index("ix_campaigns_unfinished_at", "campaigns", ["unfinished_at"])
    op.create_table(
        "gaps",
        _campaign(primary_key=True),
        sa.Column("after", sa.Integer, primary_key=True),
        sa.Column("before", sa.Integer, nullable=False),
    )
    if op.get_bind().dialect.name == "postgresql":
        op.drop_index("ix_entities_order", "entities")
        order = ["campaign", "kind", "ordinal"]
        op.create_index(
            "ix_entities_order", "entities", order, postgresql_where=sa.text("ordinal >= 0")
        )
    _index_mentions()
    _rewrite(
        "log",
        "campaign, revision",
        _compress_input,
        _campaign(primary_key=True),
        sa.Column("revision", sa.Integer, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("command", sa.Text, nullable=False),
        sa.Column("undid", sa.Integer),
        sa.Column("imported", sa.Boolean),
        sa.Column("next_to_undo", sa.Integer),
        sa.Column("input", sa.LargeBinary, nullable=False),
    )
    _rewrite(
        "changes",
        "campaign, kind, entity, revision",
        partial(_encode_change, Encoder()),
        _campaign(primary_key=True),
        sa.Column("revision", sa.Integer, primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("entity", sa.Text, primary_key=True),
        sa.Column("distance", sa.Integer, nullable=False),
        sa.Column("room", sa.Integer, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("frame", sa.LargeBinary, nullable=False),
    )
    op.create_index("ix_changes_entity", "changes", ["campaign", "entity", "revision"])
    _rewrite(
        "replies",
        'token, "key"',
        partial(_compress_reply, time.time() + _REPLIES_KEPT_SECONDS),
        sa.Column("id", sa.LargeBinary, primary_key=True),
        _campaign(),
        sa.Column("request", sa.LargeBinary, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
        sa.Column("revision", sa.Integer),
        sa.Column("kind", sa.Text),
        sa.Column("entity", sa.Text),
        sa.Column("reply", sa.LargeBinary, nullable=False),
    )
    op.create_index("ix_replies_campaign", "replies", ["campaign"])
    op.create_index("ix_replies_expires_at", "replies", ["expires_at"])


def _campaign(*, primary_key: bool = False) -> sa.Column[str]:
    key = sa.ForeignKey("campaigns.id", ondelete="CASCADE")
    return sa.Column("campaign", sa.Text, key, primary_key=primary_key)


def _index_mentions() -> None:
    table = op.create_table(
        "mentions",
        _campaign(primary_key=True),
        sa.Column("target", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("revision", sa.Integer, primary_key=True),
        sa.Column("entity", sa.Text, primary_key=True),
        sa.Column("as_hidden", sa.Boolean, nullable=False),
        sqlite_with_rowid=False,
    )
    _copy("SELECT * FROM entities", _mentions, table)


def _rewrite(
    name: str, order: str, convert: Callable[[Row], Row], *columns: sa.Column[Any]
) -> None:
    op.rename_table(name, f"old_{name}")
    table = op.create_table(name, *columns)
    _copy(f"SELECT * FROM old_{name} ORDER BY {order}", lambda row: [convert(row)], table)
    op.drop_table(f"old_{name}")


def _copy(query: str, convert: Callable[[Row], Iterable[Row]], table: sa.Table) -> None:
    connection = op.get_bind()
    with connection.execute(sa.text(query).execution_options(yield_per=_ROWS_AT_ONCE)) as rows:
        for batch in rows.mappings().partitions(_ROWS_AT_ONCE):
            if converted := [new for old in batch for new in convert(dict(old))]:
                connection.execute(table.insert(), converted)


def _mentions(row: Row) -> Iterator[Row]:
    source = {"campaign": row["campaign"], "kind": row["kind"], "entity": row["id"]}
    source["revision"] = row["ordinal"] // _ORDINALS_PER_REVISION
    hidden = set(_HIDDEN_CHARACTER.findall(row["body"]))
    for target in set(_ID.findall(row["body"])) - {row["id"]}:
        yield source | {"target": target, "as_hidden": target in hidden}


def _compress_input(row: Row) -> Row:
    return row | {"input": compress(row["input"].encode())}


def _encode_change(encoder: Encoder, row: Row) -> Row:
    versions = Versions(*((row.pop(side) or "").encode() for side in Versions._fields))
    entity = row["campaign"], row["kind"], row["entity"]
    return row | encoder.encode(entity, row["revision"], versions)._asdict()


def _compress_reply(expires_at: float, row: Row) -> Row:
    return {
        "id": sha256(f"{row['token']} {row['key']}".encode()).digest()[:16],
        "campaign": row["campaign"],
        "request": bytes.fromhex(row["request"])[:16],
        "expires_at": expires_at,
        "reply": compress(row["reply"].encode()),
    }

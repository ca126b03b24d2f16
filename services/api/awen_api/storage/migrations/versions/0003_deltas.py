"""The log and stored replies become deltas, replies expire, and restores leave gaps.

Each table is renamed, copied into its new form a few rows at a time, and dropped.
"""

import time
from collections.abc import Callable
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


def _rewrite(
    name: str, order: str, convert: Callable[[Row], Row], *columns: sa.Column[Any]
) -> None:
    connection = op.get_bind()
    op.rename_table(name, f"old_{name}")
    table = op.create_table(name, *columns)
    old = sa.text(f"SELECT * FROM old_{name} ORDER BY {order}")
    with connection.execute(old.execution_options(yield_per=_ROWS_AT_ONCE)) as rows:
        for batch in rows.mappings().partitions(_ROWS_AT_ONCE):
            connection.execute(table.insert(), [convert(dict(row)) for row in batch])
    op.drop_table(f"old_{name}")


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

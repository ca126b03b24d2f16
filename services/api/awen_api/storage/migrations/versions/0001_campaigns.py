"""Campaigns, their entities and log, tokens and stored replies."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _campaign(*, primary_key: bool = False) -> sa.Column[str]:
    key = sa.ForeignKey("campaigns.id", ondelete="CASCADE")
    return sa.Column("campaign", sa.Text, key, primary_key=primary_key, index=not primary_key)


def upgrade() -> None:
    op.create_table(
        "campaigns",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("sample", sa.Boolean, unique=True),
        sa.Column("created_at", sa.Double, nullable=False),
    )
    op.create_table(
        "entities",
        _campaign(primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("ordinal", sa.BigInteger, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Index("ix_entities_order", "campaign", "kind", "ordinal"),
    )
    op.create_table(
        "log",
        _campaign(primary_key=True),
        sa.Column("revision", sa.Integer, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("command", sa.Text, nullable=False),
        sa.Column("input", sa.Text, nullable=False),
        sa.Column("undid", sa.Integer),
        sa.Column("imported", sa.Boolean),
        sa.Column("next_to_undo", sa.Integer),
    )
    op.create_table(
        "changes",
        _campaign(primary_key=True),
        sa.Column("revision", sa.Integer, primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("entity", sa.Text, primary_key=True),
        sa.Column("before", sa.Text),
        sa.Column("after", sa.Text),
        sa.Index("ix_changes_entity", "campaign", "kind", "entity", "revision"),
    )
    op.create_table(
        "tokens",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("hash", sa.Text, nullable=False, unique=True),
        _campaign(),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("role", sa.Text),
        sa.Column("player", sa.Text),
        sa.Column("read_only", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("expires_at", sa.Double),
    )
    op.create_table(
        "replies",
        sa.Column("token", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        _campaign(),
        sa.Column("request", sa.Text, nullable=False),
        sa.Column("reply", sa.Text, nullable=False),
    )

"""Invitations, devices and bots."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("log", sa.Column("acting_for", sa.Text))
    op.add_column("tokens", sa.Column("device", sa.Text))
    op.add_column("tokens", sa.Column("device_of", sa.Text))
    op.add_column("tokens", sa.Column("acts_for", sa.Text))
    op.add_column("tokens", sa.Column("acts_for_all", sa.Boolean))
    op.create_table(
        "invitations",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False, unique=True),
        sa.Column(
            "made_by",
            sa.Text,
            sa.ForeignKey("tokens.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("player", sa.Text),
        sa.Column("read_only", sa.Boolean, nullable=False),
        sa.Column("device", sa.Text),
        sa.Column("token_expires_at", sa.Double),
        sa.Column("used", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False, index=True),
    )
    op.create_table(
        "guessers",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("expires_at", sa.Double, nullable=False, index=True),
    )

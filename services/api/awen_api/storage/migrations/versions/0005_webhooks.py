"""Webhooks."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "webhooks",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column(
            "campaign", sa.Text, sa.ForeignKey("campaigns.id", ondelete="CASCADE"), index=True
        ),
        sa.Column("key_id", sa.Text, nullable=False),
        sa.Column("due_at", sa.Double),
        sa.Column("caught_up", sa.Integer, nullable=False),
        sa.Column("lease", sa.Text),
        sa.Column("leased_until", sa.Double, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )

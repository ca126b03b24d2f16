"""The tables that hold jobs, their parts and their results."""

from sqlalchemy import BigInteger, Column, Double, ForeignKey, Integer, LargeBinary, Table, Text

from awen_api.storage.tables import metadata, owned_by_campaign

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    owned_by_campaign(),
    Column("submitter", Text, nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("spec", Text, nullable=False),
    Column("rules_version", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("error", Text),
    Column("seconds", Double, nullable=False),
    Column("parts", Integer, nullable=False),
    Column("parts_done", Integer, nullable=False),
    Column("fingerprint", Text, nullable=False, index=True),  # Equal where results would be.
    Column("size", BigInteger, nullable=False),  # The bytes that count against the submitter.
    # When it was accepted, in microseconds. As a cursor, it tells nothing of others' jobs.
    Column("ordinal", BigInteger, nullable=False, index=True),
    Column("ended_at", Double),
    # Its time limit while it is under way, and its expiry once it has ended.
    Column("lapses_at", Double, nullable=False, index=True),
)

parts = Table(
    "job_parts",
    metadata,
    Column("job", Text, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("start", Integer, nullable=False),
    Column("stop", Integer, nullable=False),
    Column("seconds", Double, nullable=False),
    # When to see that Redis has the part. Null before its turn comes, and once it has ended.
    Column("due_at", Double, index=True),
    Column("starts", Integer, nullable=False),
    Column("output", LargeBinary),  # JSON Lines, compressed with zlib.
)

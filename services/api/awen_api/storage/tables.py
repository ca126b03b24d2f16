"""The database's tables. Entities are JSON documents, so the models define them."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

metadata = MetaData()


def owned_by_campaign(*, primary_key: bool = False) -> Column[str]:
    """A foreign key that deletes the row along with its campaign."""
    key = ForeignKey("campaigns.id", ondelete="CASCADE")
    return Column("campaign", Text, key, primary_key=primary_key, index=not primary_key)


campaigns = Table(
    "campaigns",
    metadata,
    Column("id", Text, primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("sample", Boolean, unique=True),  # True for the one sample campaign, otherwise null.
    Column("created_at", Double, nullable=False),
    Column("unfinished_at", Double, index=True),  # Set while it is being imported or deleted.
    Column("timeline", Text),  # The identity of the database in which it was last written.
)

# The revisions that a campaign skipped after a restore. Neither end is part of the gap.
gaps = Table(
    "gaps",
    metadata,
    owned_by_campaign(primary_key=True),
    Column("after", Integer, primary_key=True),
    Column("before", Integer, nullable=False),
)

# This is true of every entity, and a query says it to be given the index on their order. Otherwise
# PostgreSQL would take that index even to find one by its id, and read all of its kind to do so.
IN_ORDER = text("ordinal >= 0")

entities = Table(
    "entities",
    metadata,
    owned_by_campaign(primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("id", Text, primary_key=True),  # A draft, its character and their story share an id.
    Column("ordinal", BigInteger, nullable=False),
    Column("body", Text, nullable=False),
    Index("ix_entities_order", "campaign", "kind", "ordinal", postgresql_where=IN_ORDER),
)

log = Table(
    "log",
    metadata,
    owned_by_campaign(primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("at", Double, nullable=False),
    Column("author", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("command", Text, nullable=False),
    Column("undid", Integer),
    Column("imported", Boolean),  # True where it happened in another campaign.
    Column("next_to_undo", Integer),  # The top of the undo stack, just after this entry.
    Column("input", LargeBinary, nullable=False),  # The command's JSON, compressed.
    Column("acting_for", Text),  # Where the author is a bot: the name of the seat.
)

changes = Table(
    "changes",
    metadata,
    owned_by_campaign(primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("entity", Text, primary_key=True),
    # The rest is a `deltas.Encoded`.
    Column("distance", Integer, nullable=False),
    Column("room", Integer, nullable=False),
    Column("size", Integer, nullable=False),
    Column("frame", LargeBinary, nullable=False),
    Index("ix_changes_entity", "campaign", "entity", "revision"),
)

mentions = Table(
    "mentions",
    metadata,
    owned_by_campaign(primary_key=True),
    Column("target", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("entity", Text, primary_key=True),
    Column("as_hidden", Boolean, nullable=False),
    sqlite_with_rowid=False,
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Text, primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    owned_by_campaign(),
    Column("name", Text, nullable=False),
    Column("role", Text),  # Null for a batch token, which has no campaign either.
    Column("player", Text),
    Column("read_only", Boolean, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("expires_at", Double),
    Column("device", Text),
    Column("device_of", Text),  # Not a foreign key, since a device outlives one that signs out.
    Column("acts_for", Text),  # For a bot, a JSON list of seats. Null for any other token.
    Column("acts_for_all", Boolean),
)

invitations = Table(
    "invitations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column(
        "made_by", Text, ForeignKey("tokens.id", ondelete="CASCADE"), nullable=False, index=True
    ),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("player", Text),
    Column("read_only", Boolean, nullable=False),
    Column("device", Text),
    Column("token_expires_at", Double),
    Column("used", Boolean, nullable=False),
    Column("created_at", Double, nullable=False),
    # Once it has been used, this is the end of its redeemer's time to retry.
    Column("expires_at", Double, nullable=False, index=True),
)

guessers = Table(
    "guessers",
    metadata,
    Column("id", Text, primary_key=True),  # A keyed digest of an address.
    Column("expires_at", Double, nullable=False, index=True),
)

replies = Table(
    "replies",
    metadata,
    Column("id", LargeBinary, primary_key=True),  # A digest of the token's id and the key.
    owned_by_campaign(),
    Column("request", LargeBinary, nullable=False),  # A digest.
    Column("expires_at", Double, nullable=False, index=True),
    # The change in the log, if any, that the reply is compressed against.
    Column("revision", Integer),
    Column("kind", Text),
    Column("entity", Text),
    Column("reply", LargeBinary, nullable=False),
)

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
    Column("fingerprint", Text, nullable=False, index=True),  # Equal for jobs of equal results.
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
    # When to check that Redis has the part. Null before its turn comes, and once it has ended.
    Column("due_at", Double, index=True),
    Column("starts", Integer, nullable=False),
    Column("output", LargeBinary),  # JSON Lines, compressed with zlib.
)

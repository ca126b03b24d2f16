"""Giving back the space that a migration has freed in a SQLite file."""

import logging
import sqlite3
from contextlib import closing

from sqlalchemy import Engine

logger = logging.getLogger(__name__)


def compact(engine: Engine) -> None:
    """It takes room for a copy. Without that, the free pages stay, and later writes use them."""
    try:
        with closing(engine.raw_connection()) as connection:
            connection.cursor().execute("VACUUM")
            connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
    except sqlite3.OperationalError as error:
        logger.warning("The database is upgraded, but its file could not be shrunk: %s.", error)

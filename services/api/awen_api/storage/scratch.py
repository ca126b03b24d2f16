"""A set that may be too large for memory."""

import sqlite3
from collections.abc import Iterable


class DiskSet:
    """It is a SQLite database with no name: 2 MB of memory, then a file that goes when it closes."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE members (member PRIMARY KEY) WITHOUT ROWID")

    def update(self, members: Iterable[bytes]) -> None:
        self._database.executemany("INSERT OR IGNORE INTO members VALUES (?)", zip(members))

    def __contains__(self, member: bytes) -> bool:
        found = self._database.execute("SELECT 1 FROM members WHERE member = ?", [member])
        return found.fetchone() is not None

    def close(self) -> None:
        self._database.close()

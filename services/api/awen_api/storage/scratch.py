"""A set that may be too large for memory."""

import sqlite3
from collections.abc import Iterable
from typing import Self


class DiskSet:
    """It is a SQLite database with no name: 2 MB of memory, and then a temporary file."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE members (member PRIMARY KEY) WITHOUT ROWID")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def update(self, members: Iterable[bytes]) -> None:
        self._database.executemany("INSERT OR IGNORE INTO members VALUES (?)", zip(members))

    def __contains__(self, member: bytes) -> bool:
        found = self._database.execute("SELECT 1 FROM members WHERE member = ?", [member])
        return found.fetchone() is not None

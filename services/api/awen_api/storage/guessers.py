"""For each address that has sent a wrong code: when all its wrong codes will be forgotten."""

from sqlalchemy import Connection, delete, insert, select

from awen_api.storage.tables import guessers


def forgotten_at(connection: Connection, id: str) -> float:
    return connection.scalar(select(guessers.c.expires_at).where(guessers.c.id == id)) or 0


def remember_until(connection: Connection, id: str, until: float) -> None:
    """The transaction must hold the advisory lock on `id`."""
    connection.execute(delete(guessers).where(guessers.c.id == id))
    connection.execute(insert(guessers), {"id": id, "expires_at": until})

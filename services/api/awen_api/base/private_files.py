"""Keeping files from the machine's other users, whatever the mode of their folder."""

from contextlib import suppress
from pathlib import Path

PRIVATE = 0o600


def make_private(*files: Path) -> None:
    """A file that is missing, read-only or another user's is left as it is."""
    for file in files:
        with suppress(OSError):
            file.chmod(file.stat().st_mode & PRIVATE)

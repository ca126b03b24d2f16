"""The forms that a job's result can take. Importing this does not load pydantic."""

from enum import StrEnum, auto


class Format(StrEnum):
    """How a result is written. Every job has JSON, and some kinds have others."""

    JSON = auto()
    JSONL = auto()
    CSV = auto()
    MARKDOWN = auto()

    @property
    def suffix(self) -> str:
        """How the name of such a file ends."""
        return ".md" if self is Format.MARKDOWN else f".{self}"

    @property
    def media_type(self) -> str:
        return f"application/{self}" if self in (Format.JSON, Format.JSONL) else f"text/{self}"

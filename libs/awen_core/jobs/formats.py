"""The forms that a job's result can take. Importing this does not load pydantic."""

from enum import StrEnum, auto


class Format(StrEnum):
    """How a result is written. Every job has JSON, and some kinds have others."""

    JSON = auto()
    JSONL = auto()
    CSV = auto()
    LONG_CSV = auto()
    PARQUET = auto()
    MARKDOWN = auto()

    @property
    def suffix(self) -> str:
        """How the name of such a file ends."""
        return {Format.MARKDOWN: ".md", Format.LONG_CSV: ".csv"}.get(self, f".{self}")

    @property
    def media_type(self) -> str:
        if self is Format.PARQUET:
            return "application/vnd.apache.parquet"
        if self in (Format.JSON, Format.JSONL):
            return f"application/{self}"
        return "text/markdown" if self is Format.MARKDOWN else "text/csv"

    @property
    def has_version(self) -> bool:
        """Whether it states the version of the rules that the job ran under."""
        return self not in (Format.JSONL, Format.MARKDOWN)

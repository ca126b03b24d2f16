"""What every kind of job can do: split itself, work out one part, and combine the parts."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import ClassVar, NoReturn, Self, cast

from awen_core.campaign.table import Table
from awen_core.jobs.files import format_of, replacing
from awen_core.jobs.formats import Format
from awen_core.names import listed, pick
from awen_core.refusals import InvalidInput
from awen_core.values import Value

# Raise this whenever a release would give a different result for the same spec.
RULES_VERSION = "3"

PART_SECONDS = 0.25


@dataclass(frozen=True)
class Part:
    """Items `start` up to `stop` of a job, such as rows or trials, and their estimated cost."""

    start: int
    stop: int
    seconds: float


class JobSpec(Value):
    """Everything that a job's result depends on."""

    yields: ClassVar[type[Value]]
    """Its result or, for a table, each row."""

    kind: str
    """The kind of job."""

    def snapshot(self, table: Callable[[], Table]) -> "JobSpec":
        """The spec that workers get, holding whatever it needs of the submitter's `table`.

        A kind that not everyone may submit refuses them here.
        """
        return self

    @abstractmethod
    def parts(self) -> list[Part]:
        """The job in order, in parts of about `PART_SECONDS`. A job past a limit is refused."""

    @abstractmethod
    def work(self, part: Part) -> str:
        """One part's output, as JSON Lines. It is the same however often it is worked out."""

    @abstractmethod
    def as_json(self, outputs: Iterable[str], rules_version: str) -> Iterator[str]:
        """The result, a piece at a time, from the output of each part in order."""

    @classmethod
    def formats(cls) -> list[Format]:
        """JSON, and each other format that the kind has a method for.

        `as_jsonl` and `as_markdown` take the outputs and yield pieces of text. `RowsJob` has the
        methods for tables.
        """
        return [format for format in Format if hasattr(cls, f"as_{format}")]

    def check_format(self, format: Format) -> None:
        if format not in (formats := self.formats()):
            raise InvalidInput(
                f"The result of this job comes as {listed(formats, 'or')}, not {format}.", formats
            )

    def written(
        self, format: Format, outputs: Iterable[str], rules_version: str
    ) -> Iterator[bytes]:
        """The result in any of its formats, a piece at a time."""
        self.check_format(format)
        write = getattr(self, f"as_{format}")
        pieces = write(outputs, rules_version) if format.has_version else write(outputs)
        return pieces if format is Format.PARQUET else map(str.encode, pieces)

    def drawing_on(self, table: Table | None) -> Self:
        """The snapshot for a run in this process. Many specs need no `table`."""

        def no_campaign() -> NoReturn:
            raise InvalidInput("This job draws on a campaign. Give it a table.")

        return cast(Self, self.snapshot(lambda: table or no_campaign()))

    def outputs(self) -> Iterator[str]:
        """Each part's, worked out in this process."""
        return map(self.work, self.parts())

    def save(
        self, file: str | PathLike[str], format: str | None = None, table: Table | None = None
    ) -> None:
        """Work out the result here and now, and write it in `format` or as the suffix says.

        `.gz` compresses. The file is replaced only when whole. Real sheets are read from `table`.
        """
        given = format and pick(format, {str(each): each for each in Format}, "a format")
        chosen = format_of(Path(file), given or None) or Format.JSON
        self.check_format(chosen)
        spec = self.drawing_on(table)
        with replacing(Path(file)) as stream:
            stream.writelines(spec.written(chosen, spec.outputs(), RULES_VERSION))

"""Reading a finished job's result, never holding more than a part or two of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Self

from awen_api.context import RequestContext
from awen_api.features.paging import check_page_size
from awen_api.storage import job_parts, jobs
from awen_api.storage.database import Database
from awen_api.storage.jobs import JobStatus, JobView
from awen_core.games import read_spec
from awen_core.jobs.formats import Format
from awen_core.jobs.odds_rows import OddsRow
from awen_core.jobs.spec import JobSpec
from awen_core.refusals import Conflict, InvalidInput
from awen_core.values import Value
from awen_queue.messages import decompress


class OddsTableResult(Value):
    """The result of an odds_table job."""

    kind: str
    """The kind of job."""
    rules_version: str
    """The version of the rules that the odds follow."""
    rows: tuple[OddsRow, ...]
    """A row for every pairing."""


class OddsRowPage(Value):
    """A page of an odds table's rows."""

    nodes: tuple[OddsRow, ...]
    """The rows, in the table's order."""
    total: int
    """The number of rows in the whole table."""
    next_offset: int | None
    """The `offset` of the next page. None where there are no more rows."""


@dataclass(frozen=True)
class JobResult:
    """Each part is read on a connection of its own, so a slow download holds none."""

    database: Database
    job: JobView
    spec: JobSpec
    parts: int

    @classmethod
    def open(cls, context: RequestContext, job: JobView) -> Self:
        if job.status is not JobStatus.DONE:
            waiting = "Ask again when its status is done."
            advice = job.error or ("Submit it again." if job.expires_at else waiting)
            raise Conflict(f"This job has no result: its status is {job.status}. {advice}")
        spec, count = jobs.spec_and_part_count(context.connection, job.id)
        return cls(context.service.database, job, read_spec(spec), count)

    def written(self, format: Format) -> Iterator[str]:
        return self.spec.written(format, self.outputs(), self.job.rules_version)

    def outputs(self) -> Iterator[str]:
        for number in range(self.parts):
            with self.database.reading() as connection:
                output = job_parts.output(connection, self.job.id, number)
            yield decompress(output)


def odds_rows(context: RequestContext, job: JobView, first: int, start: int) -> OddsRowPage | None:
    """A page of a job's rows, if it is a finished odds table."""
    check_page_size(first)
    if start < 0:
        raise InvalidInput(f"An offset is 0 or more, not {start}.")
    if job.kind != "odds_table" or job.status is not JobStatus.DONE:
        return None
    total = job_parts.count_items(context.connection, job.id)
    stop = min(start + first, total)
    rows = [
        OddsRow.model_validate_json(line)
        for offset, output in job_parts.outputs_between(context.connection, job.id, start, stop)
        for line in islice(decompress(output).splitlines(), max(start - offset, 0), stop - offset)
    ]
    return OddsRowPage(nodes=tuple(rows), total=total, next_offset=stop if stop < total else None)

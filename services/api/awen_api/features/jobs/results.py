"""Reading a finished job's result, never holding more than a part or two of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Self

from pydantic.json_schema import SkipJsonSchema

from awen_api.context import RequestContext
from awen_api.features.paging import check_page_size
from awen_api.storage import job_parts, jobs
from awen_api.storage.database import Database
from awen_api.storage.jobs import JobStatus, JobView
from awen_core.games import JOBS, read_spec
from awen_core.jobs.formats import Format
from awen_core.jobs.rows import RowsJob, lines_of
from awen_core.jobs.spec import JobSpec
from awen_core.refusals import Conflict, InvalidInput
from awen_core.values import Document, Value, generated_model
from awen_queue.messages import decompress

TABLES = {kind: spec for kind, spec in JOBS.items() if issubclass(spec, RowsJob)}
"""The kinds of job whose result is rows, which are read a page at a time."""


class RowPage(Value):
    nodes: tuple[Value, ...]
    """The rows, in the table's order."""
    total: int
    """The number of rows in the whole table."""
    next_offset: int | None
    """The `offset` of the next page. None where there are no more rows."""


@cache
def row_page_type(kind: str) -> type[RowPage]:
    """The model of a page of one kind of table: `OddsRowPage` for rows of `OddsRow`."""
    row = TABLES[kind].yields
    nodes = tuple[row, ...], RowPage.model_fields["nodes"]  # type: ignore[valid-type]
    doc = f"A page of the rows of an {kind} job."
    return generated_model(f"{row.__name__}Page", __base__=RowPage, __doc__=doc, nodes=nodes)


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

    def written(self, format: Format) -> Iterator[bytes]:
        return self.spec.written(format, self.outputs(), self.job.rules_version)

    def outputs(self) -> Iterator[str]:
        for number in range(self.parts):
            with self.database.reading() as connection:
                output = job_parts.output(connection, self.job.id, number)
            yield decompress(output)


def job_spec(context: RequestContext, job: JobView) -> Document:
    """What a job was asked, less the snapshot of its campaign, which clients never send or see."""
    spec = read_spec(jobs.spec_and_part_count(context.connection, job.id).spec)
    fields = type(spec).model_fields.items()
    snapshot = {name for name, field in fields if SkipJsonSchema in map(type, field.metadata)}
    return Document(spec.model_dump(mode="json", exclude=snapshot))


def job_result(context: RequestContext, job: JobView) -> Value | None:
    """A `JOBS[job.kind].yields`, if the job is done and is not a table."""
    if job.kind in TABLES or job.status is not JobStatus.DONE:
        return None
    result = JobResult.open(context, job)
    return result.spec.yields.model_validate_json(b"".join(result.written(Format.JSON)))


def job_rows(context: RequestContext, job: JobView, first: int, start: int) -> RowPage | None:
    """A `row_page_type(job.kind)`, if the job is a finished table."""
    check_page_size(first)
    if start < 0:
        raise InvalidInput(f"An offset is 0 or more, not {start}.")
    if job.kind not in TABLES or job.status is not JobStatus.DONE:
        return None
    total = job_parts.count_items(context.connection, job.id)
    stop = min(start + first, total)
    rows = [
        TABLES[job.kind].yields.model_validate_json(line)
        for offset, output in job_parts.outputs_between(context.connection, job.id, start, stop)
        for line in islice(lines_of(decompress(output)), max(start - offset, 0), stop - offset)
    ]
    next_offset = stop if stop < total else None
    return row_page_type(job.kind)(nodes=tuple(rows), total=total, next_offset=next_offset)

"""Jobs whose result is a table. Each part's output is its rows, one JSON object to a line."""

import csv
from collections.abc import Iterable, Iterator
from io import StringIO

from pydantic_core import to_json

from awen_core.jobs.spec import JobSpec


class RowsJob(JobSpec):
    def as_json(self, outputs: Iterable[str], rules_version: str) -> Iterator[str]:
        yield f'{{"kind":"{self.kind}","rules_version":{to_json(rules_version).decode()},"rows":['
        for number, output in enumerate(outputs):
            yield ("," if number else "") + output.replace("\n", ",")
        yield "]}"

    def as_jsonl(self, outputs: Iterable[str]) -> Iterator[str]:
        return (f"{output}\n" for output in outputs)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()

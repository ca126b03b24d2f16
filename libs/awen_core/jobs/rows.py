"""Jobs whose result is a table. Each part's output is its rows, one JSON object to a line."""

import csv
from collections.abc import Iterable, Iterator
from io import StringIO
from typing import Any, ClassVar

from pydantic_core import from_json, to_json

from awen_core.jobs.spec import JobSpec


class RowsJob(JobSpec):
    """In its CSV, a row's floats are its figures, and the fields before them are its labels."""

    qualifiers: ClassVar[tuple[str, ...]] = ()
    """What a figure can have beside it: with `exact`, the figure `bad` has `bad_exact`."""

    def as_json(self, outputs: Iterable[str], rules_version: str) -> Iterator[str]:
        yield f'{{"kind":"{self.kind}","rules_version":{to_json(rules_version).decode()},"rows":['
        for number, output in enumerate(outputs):
            yield ("," if number else "") + output.replace("\n", ",")
        yield "]}"

    def as_jsonl(self, outputs: Iterable[str]) -> Iterator[str]:
        return (f"{output}\n" for output in outputs)

    def as_csv(self, outputs: Iterable[str], rules_version: str) -> Iterator[str]:
        """A line for each row."""
        yield _csv_text([[*self.yields.model_fields, "rules_version"]])
        for output in outputs:
            yield _csv_text([*row.values(), rules_version] for row in _rows(output))

    def as_long_csv(self, outputs: Iterable[str], rules_version: str) -> Iterator[str]:
        """A line for each figure of each row."""
        fields = self.yields.model_fields
        names, beside = [*fields], [f"_{qualifier}" for qualifier in self.qualifiers]
        floats = [name for name in names if fields[name].annotation in (float, float | None)]
        figures = [name for name in floats if not name.endswith(tuple(beside))]
        labels = names[: names.index(figures[0])]

        def lines(row: dict[str, Any]) -> Iterator[list[object]]:
            start = [rules_version, *(row[label] for label in labels)]
            for figure in figures:
                more = [row.get(figure + ending) for ending in beside]
                more = [in_words(each) if isinstance(each, str) else each for each in more]
                yield [*start, figure, row[figure], *more]

        yield _csv_text([["rules_version", *labels, "figure", "value", *self.qualifiers]])
        for output in outputs:
            yield _csv_text(line for row in _rows(output) for line in lines(row))

    def as_parquet(self, outputs: Iterable[str], rules_version: str) -> Iterator[bytes]:
        from awen_core.jobs.parquet import parquet

        return parquet(self.yields, outputs, rules_version)


def in_words(fraction: str) -> str:
    """`1/2` as `1 in 2`, which no spreadsheet takes for a date, and no reader for a number."""
    return fraction and (fraction.replace("/", " in ") if "/" in fraction else f"{fraction} in 1")


def lines_of(output: str) -> list[str]:
    """The JSON of each row. `splitlines` would also split at a U+2028 in someone's name."""
    return output.split("\n")


def _rows(output: str) -> Iterator[dict[str, Any]]:
    return map(from_json, lines_of(output))


def _csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()

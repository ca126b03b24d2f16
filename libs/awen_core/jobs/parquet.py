"""A table as Parquet. Its schema comes from the model of its rows, never from the data."""

from collections.abc import Iterable, Iterator
from functools import partial
from tempfile import TemporaryFile
from types import NoneType
from typing import Any, get_args, get_origin

from arro3.core import DataType, Field, Schema
from arro3.io import read_json, write_parquet
from pydantic_core import to_json

from awen_core.values import Value

_PIECE_BYTES = 1 << 20
_ROWS_A_GROUP = 16_384
_TYPES = {
    bool: DataType.bool(),
    int: DataType.int32(),
    float: DataType.float64(),
    str: DataType.string(),
}


def parquet(row: type[Value], outputs: Iterable[str], rules_version: str) -> Iterator[bytes]:
    """The file, a piece at a time. Each output that is read gives an empty piece first.

    arro3 writes a file in one call, and turns any exception from Python into its own. So the rows
    wait on disk until all the work that could be refused or interrupted is over.
    """
    fields = (_field(name, field.annotation) for name, field in row.model_fields.items())
    schema = Schema([_field("rules_version", str), *fields])
    opening = b'\n{"rules_version":%b,' % to_json(rules_version)
    with TemporaryFile(buffering=_PIECE_BYTES) as rows, TemporaryFile() as file:
        for output in outputs:
            rows.write(f"\n{output}".encode().replace(b"\n{", opening))
            yield b""
        rows.seek(0)
        write_parquet(
            read_json(rows, schema), file, compression="snappy", max_row_group_size=_ROWS_A_GROUP
        )
        file.seek(0)
        yield from iter(partial(file.read, _PIECE_BYTES), b"")


def _field(name: str, annotation: Any, *, nullable: bool = False) -> Field:
    inner = get_args(annotation)
    if NoneType in inner:
        return _field(name, inner[0], nullable=True)
    if get_origin(annotation) is tuple:
        return Field(name, DataType.list(_field("element", inner[0])), nullable=nullable)
    type = next(type for python, type in _TYPES.items() if issubclass(annotation, python))
    return Field(name, type, nullable=nullable)

"""Constant statements that are compiled once, and run in a tenth of SQLAlchemy's time."""

from collections.abc import Callable, Iterable, Mapping
from json import dumps
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import ClauseElement, ColumnElement, Connection, Dialect, Text, bindparam
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from awen_api.storage.drivers import driver_of

T = TypeVar("T")

Values = Mapping[str, object]


class _Compiled(NamedTuple):
    sql: str
    names: list[str]
    constants: Values

    def arrange(self, values: Values) -> list[object]:
        return [values[name] if name in values else self.constants[name] for name in self.names]


class Statement:
    """Make each one once, when its module is loaded, since every connection remembers it.

    Every parameter must be given. Rows are plain tuples, in which SQLite's booleans are 0 or 1.
    """

    def __init__(self, query: ClauseElement) -> None:
        self._query = query
        self._compiled: dict[Dialect, _Compiled] = {}

    def rows(
        self,
        connection: Connection,
        values: Values,
        convert: Callable[[Any], T] = tuple,  # type: ignore[assignment]
    ) -> list[T]:
        """Each row is converted as it is read, so a budget can stop a long list part way."""
        driver = driver_of(connection)
        compiled = self._compiled.get(driver.dialect) or self._compile(driver.dialect)
        return driver.fetch(compiled.sql, compiled.arrange(values), convert)

    def first(self, connection: Connection, values: Values) -> tuple[Any, ...] | None:
        rows: list[tuple[Any, ...]] = self.rows(connection, values)
        return rows[0] if rows else None

    def value(self, connection: Connection, values: Values) -> Any:
        """The first column of the first row, if there is one."""
        row = self.first(connection, values)
        return row and row[0]

    def send(self, connection: Connection, values: Values) -> None:
        """For a statement whose result is not wanted. It may fail as late as at the commit."""
        driver = driver_of(connection)
        compiled = self._compiled.get(driver.dialect) or self._compile(driver.dialect)
        driver.send(compiled.sql, compiled.arrange(values))

    def _compile(self, dialect: Dialect) -> _Compiled:
        sql = self._query.compile(dialect=dialect)
        assert isinstance(sql, SQLCompiler)
        constants = {name: value for name, value in sql.params.items() if value is not None}
        self._compiled[dialect] = _Compiled(sql.string, sql.positiontup or [], constants)
        return self._compiled[dialect]


class _OneOf(FunctionElement[bool]):
    inherit_cache = True


def is_one_of(column: ColumnElement[str], parameter: str) -> ColumnElement[bool]:
    """`IN`, with the same SQL for any number of texts. Give the parameter `as_list(texts)`."""
    return _OneOf(column, bindparam(parameter, type_=Text)).as_comparison(1, 2)


def as_list(texts: Iterable[str]) -> str:
    # Nothing stored has a null in it, and PostgreSQL refuses even to look for one.
    return dumps([text for text in texts if "\0" not in text], ensure_ascii=False)


@compiles(_OneOf)
def _in_sqlite(element: _OneOf, compiler: SQLCompiler, **options: Any) -> str:
    column, json = (compiler.process(each, **options) for each in element.clauses)
    return f"{column} IN (SELECT value FROM json_each({json}))"


@compiles(_OneOf, "postgresql")
def _in_postgresql(element: _OneOf, compiler: SQLCompiler, **options: Any) -> str:
    column, json = (compiler.process(each, **options) for each in element.clauses)
    return f"{column} = ANY (ARRAY(SELECT json_array_elements_text({json}::json)))"

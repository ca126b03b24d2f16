"""graphql-core's executor, with a fast path and a count of the reply's size.

No other module uses that library's internals.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from graphql import GraphQLEnumType, GraphQLObjectType, GraphQLScalarType, get_nullable_type
from pydantic_core import to_json

from awen_api.base.budget import count_reply
from awen_api.graph.strawberry_internals import DefaultExecutor, attribute_of

_OBJECT_BYTES = 200
_FIELD_BYTES = 60
_ERROR_BYTES = 10_000
_COPIES = 6  # Of each character, as the reply is written, compressed and sent.


class FastExecutor(DefaultExecutor):
    def execute_fields(
        self, kind: GraphQLObjectType, source: Any, path: Any, fields: Any, position: Any
    ) -> Any:
        """A model's own scalars were validated when it was made, so they are simply read."""
        scalars = _scalars_of(kind)
        results: dict[str, Any] = dict.fromkeys(fields)
        others, length = {}, 0
        for key, details in fields.items():
            length += len(key)
            if scalar := scalars.get(details[0].node.name.value):
                value = getattr(source, scalar[0])
                if value is not None:
                    results[key] = value = scalar[1](value)
                    length += _length(value)
            else:
                others[key] = details
        count_reply(_OBJECT_BYTES + _FIELD_BYTES * len(results) + _COPIES * length)
        if others:  # Every resolver of a query or an event is synchronous.
            results.update(super().execute_fields(kind, source, path, others, position))  # type: ignore[arg-type]
        return results

    def complete_leaf_value(self, kind: Any, result: Any) -> Any:  # type: ignore[override]
        value = super().complete_leaf_value(kind, result)
        count_reply(_FIELD_BYTES + _COPIES * _length(value))
        return value

    def handle_field_error(self, *arguments: Any, **options: Any) -> None:
        count_reply(_ERROR_BYTES)
        super().handle_field_error(*arguments, **options)


def _length(value: object) -> int:
    """About how many bytes a scalar takes in JSON."""
    if isinstance(value, str) and value.isascii():
        return len(value)
    return 4 if isinstance(value, int | float) else len(to_json(value))


@cache
def _scalars_of(kind: GraphQLObjectType) -> dict[str, tuple[str, Callable[[Any], Any]]]:
    """Each field that is a plain scalar: its attribute, and how its value is written."""
    scalars = {}
    for name, field in kind.fields.items():
        attribute, leaf = attribute_of(field), get_nullable_type(field.type)
        if attribute and isinstance(leaf, GraphQLScalarType | GraphQLEnumType):
            scalars[name] = attribute, leaf.coerce_output_value
    return scalars

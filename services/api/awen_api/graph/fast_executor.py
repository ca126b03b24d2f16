"""graphql-core's executor with two fast paths. No other module uses that library's internals."""

from collections.abc import Callable
from functools import cache
from typing import Any

from graphql import (
    ExecutionResult,
    GraphQLEnumType,
    GraphQLObjectType,
    GraphQLScalarType,
    get_nullable_type,
)

from awen_api.features.sync.changes import Changes
from awen_api.graph.strawberry_internals import DefaultExecutor, attribute_of


class FastExecutor(DefaultExecutor):
    def execute_operation(self, serially: bool | None = None) -> Any:
        """Subscribers who share a page of changes, and sent the same query, share its reply."""
        page, location = self.root_value, self.operation.loc
        if not (isinstance(page, Changes) and location):
            return super().execute_operation(serially)
        asked = location.source.body, location.start, repr(self.variable_values.coerced)
        reply = page.replies.get(asked) or super().execute_operation(serially)
        if isinstance(reply, ExecutionResult) and not reply.errors:
            page.replies[asked] = reply
        return reply

    def execute_fields(
        self, kind: GraphQLObjectType, source: Any, path: Any, fields: Any, position: Any
    ) -> Any:
        """A model's own scalars were validated when it was made, so they are simply read."""
        scalars = _scalars_of(kind)
        results: dict[str, Any] = dict.fromkeys(fields)
        others = {}
        for key, details in fields.items():
            if scalar := scalars.get(details[0].node.name.value):
                value = getattr(source, scalar[0])
                results[key] = None if value is None else scalar[1](value)
            else:
                others[key] = details
        if others:  # Every resolver of a query or an event is synchronous.
            results.update(super().execute_fields(kind, source, path, others, position))  # type: ignore[arg-type]
        return results


@cache
def _scalars_of(kind: GraphQLObjectType) -> dict[str, tuple[str, Callable[[Any], Any]]]:
    """Each field that is a plain scalar: its attribute, and how its value is written."""
    scalars = {}
    for name, field in kind.fields.items():
        attribute, leaf = attribute_of(field), get_nullable_type(field.type)
        if attribute and isinstance(leaf, GraphQLScalarType | GraphQLEnumType):
            scalars[name] = attribute, leaf.coerce_output_value
    return scalars

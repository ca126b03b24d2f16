"""Two short cuts through graphql-core's executor, which does everything else."""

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
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext

from awen_api.features.sync.changes import Changes


class ShortCuts(StrawberryGraphQLCoreExecutionContext):
    def execute_operation(self, serially: bool | None = None) -> Any:
        """Subscribers who ask the same of one page get one reply. A page has only one viewer."""
        page, place = self.root_value, self.operation.loc
        if not (isinstance(page, Changes) and place):
            return super().execute_operation(serially)
        asked = place.source.body, place.start, repr(self.variable_values.coerced)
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
        definition, leaf = (
            field.extensions.get("strawberry-definition"),
            get_nullable_type(field.type),
        )
        if (
            definition
            and definition.is_basic_field
            and isinstance(leaf, GraphQLScalarType | GraphQLEnumType)
        ):
            scalars[name] = definition.python_name, leaf.coerce_output_value
    return scalars

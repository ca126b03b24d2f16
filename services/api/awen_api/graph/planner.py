"""Turning a valid query into nested functions, which give the reply that graphql-core would.

A selection is planned when a reply first reaches it, for the type that it finds there. So planning
never does more work than replying, however fragments are nested.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from inspect import isawaitable
from typing import Any, NamedTuple

import graphql
from graphql import (
    FieldNode,
    GraphQLError,
    GraphQLField,
    GraphQLObjectType,
    GraphQLResolveInfo,
    OperationDefinitionNode,
    SelectionNode,
)
from graphql.execution import VariableValues
from graphql.pyutils import Path
from pydantic_core import to_json

from awen_api.base.budget import checkpoint, count_reply
from awen_api.graph.strawberry_internals import attribute_of

_OBJECT_BYTES = 200
_FIELD_BYTES = 60
_ERROR_BYTES = 10_000
_COPIES = 6  # Of each character, as the reply is written, compressed and sent.
_UNREPORTED_BYTES = 32_000
_PLANNED_BYTES = 1_500

_Path = tuple[str | int, ...]
_Selectors = Sequence[FieldNode | OperationDefinitionNode]
_Complete = Callable[[Any, _Path, "_Run"], Any]
"""Gives what a reply holds for a value that is not null."""


class _Field(NamedTuple):
    """All the selections that share one key of an object in the reply."""

    parent: GraphQLObjectType
    definition: GraphQLField
    nodes: list[FieldNode]


_Step = tuple[str, _Field, str | None, bool, bool, Callable[[Any], Any] | None, _Complete]


class Plan:
    """The functions for one document. Any thread may use it. Its `size` grows as it is used."""

    def __init__(self, schema: graphql.GraphQLSchema, tree: graphql.DocumentNode) -> None:
        self.schema, self.size = schema, 0
        self.fragments = {
            node.name.value: node
            for node in tree.definitions
            if isinstance(node, graphql.FragmentDefinitionNode)
        }
        self._roots: dict[object, _Complete] = {}

    def run(
        self,
        operation: OperationDefinitionNode,
        variables: VariableValues,
        root: object,
        context: object,
    ) -> tuple[dict[str, Any] | None, list[GraphQLError]]:
        """The data and the errors. The reply's size is counted against the running budget."""
        run = _Run(self, operation, variables, root, context)
        # Only a Boolean variable can change what is selected, through `@skip` and `@include`.
        switches = [item for item in variables.coerced.items() if type(item[1]) is bool]
        key = operation.name and operation.name.value, *switches
        try:
            if key not in self._roots:
                kind = self.schema.get_root_type(operation.operation)
                assert kind
                self._roots[key] = _plan_object(kind, [operation], run)
                self.size += _FIELD_BYTES * len(key)
            data = self._roots[key](root, (), run)
        except GraphQLError as error:
            data = None
            run.errors.append(error)
        run.report_size()
        return data, run.errors


class _Run:
    """One reply in the making."""

    def __init__(
        self,
        plan: Plan,
        operation: OperationDefinitionNode,
        variables: VariableValues,
        root: object,
        context: object,
    ) -> None:
        self.plan, self.variables, self.size = plan, variables, 0
        self.errors: list[GraphQLError] = []
        self._shared: Any = plan.schema, plan.fragments, root, operation, variables, context

    def report_size(self) -> None:
        size, self.size = self.size, 0
        count_reply(size)

    def resolve(self, field: _Field, source: object, path: _Path) -> Any:
        checkpoint()
        resolver = field.definition.resolve or graphql.default_field_resolver
        arguments = graphql.get_argument_values(field.definition, field.nodes[0], self.variables)
        return resolver(source, self.info(field, path), **arguments)

    def info(self, field: _Field, path: _Path) -> "GraphQLResolveInfo[Any]":
        (parent, definition, nodes), linked = field, None
        for key in path:
            linked = Path(linked, key, None)
        own: Any = nodes[0].name.value, nodes, definition.type, parent, linked
        return GraphQLResolveInfo._make((*own, *self._shared, isawaitable, None, None))

    def fail(self, error: Exception, field: _Field, path: _Path, *, is_required: bool) -> None:
        """Leave null in this place or, where that is not allowed, in the nearest place above."""
        count_reply(_ERROR_BYTES)
        error = graphql.located_error(error, field.nodes, path)
        if is_required:
            raise error
        self.errors.append(error)


def _plan_object(kind: GraphQLObjectType, selectors: _Selectors, run: _Run) -> _Complete:
    """`blank` has the reply's keys in order, and each step fills in one of them."""
    selected, schema = _collect_fields(kind, selectors, run), run.plan.schema
    blank: dict[str, Any] = dict.fromkeys(selected)
    steps = []
    for key, nodes in selected.items():
        if (name := nodes[0].name.value) == "__typename":
            blank[key] = kind.name
        elif definition := schema.get_field(kind, name):
            steps.append(_plan_field(key, _Field(kind, definition, nodes)))
    size = _PLANNED_BYTES + sum(_PLANNED_BYTES + 8 * len(nodes) for nodes in selected.values())
    run.plan.size += size
    count_reply(size)
    return _fill_in(blank, steps)


def _plan_field(key: str, field: _Field) -> _Step:
    kind = graphql.get_nullable_type(field.definition.type)
    return (
        key,
        field,
        attribute_of(field.definition),
        kind is not field.definition.type,
        kind in (graphql.GraphQLString, graphql.GraphQLID),
        _small_scalar(kind),
        _plan_value(kind, field),
    )


def _fill_in(blank: dict[str, Any], steps: list[_Step]) -> _Complete:
    """Most of a reply is plain text and small scalars, so those are written without a call."""
    own_bytes = _OBJECT_BYTES + _FIELD_BYTES * len(blank) + _COPIES * len(to_json(blank))

    def complete_object(source: object, path: _Path, run: _Run) -> dict[str, Any]:
        result, length = blank.copy(), 0
        for key, field, attribute, is_required, is_text, write, complete in steps:
            try:
                if attribute:
                    value = getattr(source, attribute)
                else:
                    value = run.resolve(field, source, (*path, key))
                if is_text and type(value) is str and value.isascii():
                    result[key] = value
                    length += len(value)
                elif value is None:
                    if is_required:
                        raise _missing(field)
                elif write:
                    result[key] = write(value)
                else:
                    result[key] = complete(value, (*path, key), run)
            except Exception as error:
                run.fail(error, field, (*path, key), is_required=is_required)
        run.size += own_bytes + _COPIES * length
        if run.size > _UNREPORTED_BYTES:
            run.report_size()
        return result

    return complete_object


def _plan_value(kind: Any, field: _Field) -> _Complete:
    if graphql.is_list_type(kind):
        return _plan_list(kind.of_type, field)
    return _plan_leaf(kind) if graphql.is_leaf_type(kind) else _plan_composite(kind, field)


def _plan_list(item_kind: Any, field: _Field) -> _Complete:
    is_required = graphql.is_non_null_type(item_kind)
    complete = _plan_value(graphql.get_nullable_type(item_kind), field)

    def complete_list(items: Iterable[object], path: _Path, run: _Run) -> list[Any]:
        results = []
        for index, item in enumerate(items):
            try:
                if item is None and is_required:
                    raise _missing(field)
                results.append(None if item is None else complete(item, (*path, index), run))
            except Exception as error:
                run.fail(error, field, (*path, index), is_required=is_required)
                results.append(None)
        return results

    return complete_list


def _plan_composite(kind: Any, field: _Field) -> _Complete:
    by_type: dict[str, _Complete] = {}
    resolve_type: Any = graphql.is_abstract_type(kind) and kind.resolve_type

    def complete_composite(value: object, path: _Path, run: _Run) -> Any:
        name = resolve_type(value, run.info(field, path), kind) if resolve_type else kind.name
        if name not in by_type:
            found = graphql.assert_object_type(run.plan.schema.get_type(name))
            by_type[name] = _plan_object(found, field.nodes, run)
        return by_type[name](value, path, run)

    return complete_composite


@cache
def _plan_leaf(kind: graphql.GraphQLLeafType) -> _Complete:
    write = _small_scalar(kind) or kind.coerce_output_value

    def complete_leaf(value: object, _path: _Path, run: _Run) -> Any:
        written = write(value)
        is_plain = type(written) is str and written.isascii()
        run.size += _FIELD_BYTES + _COPIES * len(written if is_plain else to_json(written))
        if run.size > _UNREPORTED_BYTES:
            run.report_size()
        return written

    return complete_leaf


@cache
def _small_scalar(kind: Any) -> Callable[[Any], Any] | None:
    """How to write a type whose values are short and often the same. None for any other."""
    is_small = graphql.is_enum_type(kind) or kind in (graphql.GraphQLInt, graphql.GraphQLBoolean)
    return lru_cache(256, typed=True)(kind.coerce_output_value) if is_small else None


def _missing(field: _Field) -> TypeError:
    name = field.nodes[0].name.value
    return TypeError(f"Cannot return null for non-nullable field {field.parent}.{name}.")


def _collect_fields(
    kind: GraphQLObjectType, selectors: _Selectors, run: _Run
) -> dict[str, list[FieldNode]]:
    """The specification's CollectFields: what is selected of this type, by key in the reply."""
    fields: dict[str, list[FieldNode]] = {}
    spread: set[str] = set()
    selected = (node for s in selectors if s.selection_set for node in s.selection_set.selections)
    pending: list[Any] = [*selected][::-1]
    while pending:
        node = pending.pop()
        if not _is_included(node, run.variables):
            continue
        if isinstance(node, FieldNode):
            fields.setdefault((node.alias or node.name).value, []).append(node)
            continue
        if isinstance(node, graphql.FragmentSpreadNode):
            if node.name.value in spread:
                continue
            spread.add(node.name.value)
            node = run.plan.fragments[node.name.value]
        if _applies(node.type_condition, kind, run.plan.schema):
            pending += reversed(node.selection_set.selections)
    return fields


def _is_included(node: SelectionNode, variables: VariableValues) -> bool:
    def says(directive: graphql.GraphQLDirective, answer: bool) -> bool:
        return graphql.get_directive_values(directive, node, variables) == {"if": answer}

    return not (
        says(graphql.GraphQLSkipDirective, True) or says(graphql.GraphQLIncludeDirective, False)
    )


def _applies(
    condition: graphql.NamedTypeNode | None, kind: GraphQLObjectType, schema: graphql.GraphQLSchema
) -> bool:
    on: Any = schema.get_type(condition.name.value) if condition else kind
    return on is kind or (graphql.is_abstract_type(on) and schema.is_sub_type(on, kind))

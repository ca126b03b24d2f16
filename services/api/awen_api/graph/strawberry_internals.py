"""Every use of strawberry's internals. It has no public way to do these things."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from graphql import (
    GraphQLField,
    GraphQLSchema,
    default_field_resolver,
    get_named_type,
    is_union_type,
)
from pydantic import BaseModel, ValidationError
from strawberry import ID, Info, Schema
from strawberry.scalars import JSON
from strawberry.schema.name_converter import NameConverter
from strawberry.schema.types.scalar import DEFAULT_SCALAR_REGISTRY as BUILT_IN
from strawberry.types import get_object_definition
from strawberry.types.base import StrawberryContainer, StrawberryOptional
from strawberry.types.field import StrawberryField

from awen_core.values import Document, Identifier

SCALARS: dict[object, Any] = {Identifier: BUILT_IN[ID], Document: BUILT_IN[JSON]}

TOO_MANY_OPERATIONS = [{"message": "Subscription limit reached"}]
"""The payload with which strawberry refuses an operation past a WebSocket's limit."""


def is_registered(cls: type) -> bool:
    """Whether this very class is a GraphQL type, and not just one of its bases."""
    return "__strawberry_definition__" in vars(cls)


def add_field(cls: type, field: StrawberryField) -> None:
    """It takes the place of any field of the same name."""
    field.origin = cls
    fields = get_object_definition(cls, strict=True).fields
    fields[:] = {each.python_name: each for each in (*fields, field)}.values()


def rename_field(cls: type, attribute: str, name: str) -> None:
    _field(cls, attribute).graphql_name = name


def make_nullable(cls: type, attribute: str) -> None:
    field = _field(cls, attribute)
    if not isinstance(field.type, StrawberryOptional):
        field.type = StrawberryOptional(field.type)


def implement(cls: type, interface: type) -> None:
    definition = get_object_definition(interface, strict=True)
    get_object_definition(cls, strict=True).interfaces.append(definition)


def _field(cls: type, attribute: str) -> StrawberryField:
    fields = get_object_definition(cls, strict=True).fields
    return next(field for field in fields if field.python_name == attribute)


def attribute_of(field: GraphQLField) -> str | None:
    """The attribute that a field simply reads. None if it has a resolver."""
    definition = _definition_of(field)
    return definition.python_name if definition and definition.is_basic_field else None


def resolver_of(field: GraphQLField) -> Callable[..., Any]:
    """A field's resolver, without strawberry's wrappers wherever they would do nothing.

    They convert inputs and lists, and they turn a refusal into the `Problem` of a union.
    """
    wrapped, definition = field.resolve or default_field_resolver, _definition_of(field)
    is_plain = definition and not (field.subscribe or definition.extensions)
    written = is_plain and definition.base_resolver
    if not written or written.self_parameter or is_union_type(get_named_type(field.type)):
        return wrapped
    function, root, info = written.wrapped_func, written.root_parameter, written.info_parameter
    names = {NameConverter().from_argument(each): each.python_name for each in definition.arguments}

    def resolve(source: object, raw_info: Any, **given: object) -> Any:
        arguments = {}
        for name, value in given.items():
            if isinstance(value, (dict, list)):
                return wrapped(source, raw_info, **given)
            arguments[names[name]] = value
        if root:
            arguments[root.name] = source
        if info:
            arguments[info.name] = Info(raw_info, definition)
        return function(**arguments)

    return resolve


def _definition_of(field: GraphQLField) -> Any:
    return field.extensions.get("strawberry-definition")


def convert_quickly(input_type: type[BaseModel]) -> None:
    """strawberry works out each field's type anew for every input, which is a third of a mutation.

    Its own conversion still takes any input that this one finds invalid, and reports the faults.
    """
    definition = get_object_definition(input_type, strict=True)
    thorough: Any = definition.from_input

    def from_input(model: Any, value: Any, context: Any) -> Any:
        with suppress(ValidationError):
            data = _by_attribute(model, value, context.config.name_converter)
            return model.model_validate(data, by_alias=False, by_name=True)
        return thorough(model, value, context)

    definition.from_input = from_input


def _by_attribute(model: type | None, value: Any, names: NameConverter) -> Any:
    if model and isinstance(value, list):
        return [_by_attribute(model, item, names) for item in value]
    if not (model and isinstance(value, dict)):
        return value
    return {
        attribute: _by_attribute(inner, value[name], names) if inner else value[name]
        for name, attribute, inner in _input_fields(model, names)
        if name in value
    }


@cache
def _input_fields(model: type, names: NameConverter) -> list[tuple[str, str, type | None]]:
    """Each field's name in GraphQL and in Python, and the input type that it holds, if any."""
    found = []
    for field in get_object_definition(model, strict=True).fields:
        held: Any = field.type
        while isinstance(held, StrawberryContainer):
            held = held.of_type
        inner = held if get_object_definition(held) else None
        found.append((names.from_field(field), field.python_name, inner))
    return found


def core_schema(schema: Schema) -> GraphQLSchema:
    return schema._schema

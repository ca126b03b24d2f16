"""Every use of strawberry's internals. It has no public way to do these things."""

from typing import Any

from graphql import GraphQLField, GraphQLSchema
from strawberry import ID, Schema
from strawberry.scalars import JSON
from strawberry.schema.types.scalar import DEFAULT_SCALAR_REGISTRY as BUILT_IN
from strawberry.types import get_object_definition
from strawberry.types.base import StrawberryOptional
from strawberry.types.field import StrawberryField

from awen_core.values import Document, Identifier

SCALARS: dict[object, Any] = {Identifier: BUILT_IN[ID], Document: BUILT_IN[JSON]}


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
    definition = field.extensions.get("strawberry-definition")
    return definition.python_name if definition and definition.is_basic_field else None


def core_schema(schema: Schema) -> GraphQLSchema:
    return schema._schema

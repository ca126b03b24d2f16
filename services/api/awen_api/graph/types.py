"""Turning models into GraphQL types, along with every model and enum that they mention."""

from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache, reduce
from inspect import getdoc, isclass
from operator import or_
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, cast, get_args, get_origin

import strawberry
import strawberry.pydantic
from pydantic import BaseModel, Field, create_model
from pydantic.fields import FieldInfo
from strawberry.types import get_object_definition

from awen_api.context import RequestContext

F = TypeVar("F", bound=Callable[..., object])
M = TypeVar("M", bound=BaseModel)

Info = strawberry.Info[RequestContext, None]


def output(model: type[M]) -> type[M]:
    """Make a model an output type. `FactionView` becomes `Faction`."""
    if not _is_registered(model):
        for mentioned in _mentioned(model):
            output(mentioned)
        name = model.__name__.removesuffix("View")
        strawberry.pydantic.type(model, name=name, description=getdoc(model))
    return model


@cache
def input_for(model: type[BaseModel]) -> Any:
    """The input type for a model: a subclass, so that the model itself can still be an output."""
    changed: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        annotation = field.rebuild_annotation()
        if list(_models_in(field.annotation)):
            as_input = strawberry.field(graphql_type=_as_input(field.annotation))
            annotation = Annotated[annotation, as_input]
        changed[name] = annotation, _input_default(field)
    twin = create_model(model.__name__, __base__=model, __module__=model.__module__, **changed)
    return strawberry.pydantic.input(twin, name=f"{model.__name__}Input", description=getdoc(model))


def _input_default(field: FieldInfo) -> Any:
    """A factory keeps a default of null out of the schema, so that null can differ from nothing."""
    if field.default is None:
        return Field(default_factory=lambda: None, description=field.description)
    if isinstance(field.default, BaseModel):
        return Field(input_for(type(field.default))(), description=field.description)
    return field


def read(resolver: F) -> F:
    """Make a method a field of a strawberry type, described by its docstring."""
    return cast(F, strawberry.field(resolver, description=getdoc(resolver)))


def add_field(model: type[BaseModel], resolver: Callable[..., object]) -> None:
    """Give a model's type a field that is worked out only when it is asked for."""
    for mentioned in _models_in(resolver.__annotations__["return"]):
        output(mentioned)
    field = strawberry.field(resolver, description=getdoc(resolver))
    field.origin = model
    get_object_definition(output(model), strict=True).fields.append(field)


def field_of(*models: type[BaseModel]) -> Callable[[F], F]:
    """`add_field` as a decorator. The resolver gets the model as `root`."""

    def decorate(resolver: F) -> F:
        for model in models:
            add_field(model, resolver)
        return resolver

    return decorate


def described(description: str) -> Any:
    """For `Annotated`: the description of a resolver's argument."""
    return strawberry.argument(description=description)


def _is_registered(cls: type) -> bool:
    return "__strawberry_definition__" in vars(cls)


def _mentioned(model: type[BaseModel]) -> Iterator[type[BaseModel]]:
    for field in model.model_fields.values():
        yield from _models_in(field.annotation)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    """The models in an annotation. Enums met on the way are registered, with their docstrings."""
    if isclass(annotation) and issubclass(annotation, BaseModel):
        yield annotation
    elif isclass(annotation) and issubclass(annotation, Enum) and not _is_registered(annotation):
        strawberry.enum(annotation, description=getdoc(annotation))
    for argument in get_args(annotation):
        yield from _models_in(argument)


def _as_input(annotation: Any) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _as_input(arguments[0])
    if origin in (Union, UnionType):
        return reduce(or_, map(_as_input, arguments))
    if origin is tuple:
        return list[_as_input(arguments[0])]  # type: ignore[misc]
    return input_for(annotation) if issubclass(annotation, BaseModel) else annotation

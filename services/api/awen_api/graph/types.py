"""Turning models into GraphQL types, and functions into fields."""

from collections import defaultdict
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from functools import cache, reduce
from inspect import getdoc, isclass
from operator import or_
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import strawberry
import strawberry.pydantic
from pydantic import BaseModel, Field
from pydantic.fields import FieldInfo

from awen_api.context import RequestContext
from awen_api.graph.choices import NOT_OFFERED, enum_name, offered
from awen_api.graph.strawberry_internals import convert_quickly, is_registered
from awen_core.campaign.entities import Entity
from awen_core.values import generated_model

Info = strawberry.Info[RequestContext, None]
Resolver = Callable[..., object]
"""Its name, docstring and annotations describe its field. It gets the parent object as `root`."""
Fields = Mapping[Any, Sequence[Resolver]]
"""What a module adds to "Query", "Mutation", "Subscription" and the types of models."""


def make_field(resolver: Resolver) -> Any:
    """A resolver's field. Every model that it returns is registered as a type."""
    returns: Any = resolver.__annotations__["return"]
    for model in models_in(returns):
        register_output(model)
    is_stream = get_origin(returns) is AsyncGenerator
    return strawberry.field(resolver, description=getdoc(resolver), is_subscription=is_stream)


def declare(resolver: Resolver, name: str, doc: str | None, returns: Any, **types: Any) -> Resolver:
    """Give a generated resolver the name, docstring and annotations that a written one has."""
    resolver.__name__, resolver.__doc__ = name, doc
    resolver.__annotations__ |= {"return": returns, **types}
    return resolver


def by_owner(resolvers: Iterable[tuple[Any, Resolver]]) -> Fields:
    fields = defaultdict[Any, list[Resolver]](list)
    for owner, resolver in resolvers:
        fields[owner].append(resolver)
    return fields


def field_name(kind: type[Entity]) -> str:
    return kind.kind.replace(" ", "_")


def type_name(model: type[BaseModel]) -> str:
    """`FactionView` is `Faction`. In the schema, only a mutation's union ends in Result."""
    return model.__name__.removesuffix("View").replace("PowerPlayResult", "PowerPlayDrafts")


def register_output(model: type[BaseModel]) -> None:
    """Make a model an output type, along with every model and enum that it mentions."""
    if not is_registered(model):
        for field in model.model_fields.values():
            for mentioned in models_in(field.annotation):
                register_output(mentioned)
        strawberry.pydantic.type(model, name=type_name(model), description=getdoc(model))


@cache
def input_for(model: type[BaseModel]) -> Any:
    """The input type for a model: a subclass, so that the model itself can still be an output."""
    changed: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        annotation = field.rebuild_annotation()
        if list(models_in(field.annotation)) or _is_narrowed(model, field.annotation):
            as_input = strawberry.field(graphql_type=_as_input(model, field.annotation))
            annotation = Annotated[annotation, as_input]
        if name in NOT_OFFERED.get(model, ()):
            changed[name] = strawberry.Private[annotation], field  # type: ignore[misc,valid-type]
        else:
            changed[name] = annotation, _input_default(field)
    twin = generated_model(model.__name__, __base__=model, __module__=model.__module__, **changed)
    strawberry.pydantic.input(twin, name=f"{model.__name__}Input", description=getdoc(model))
    convert_quickly(twin)
    return twin


def _input_default(field: FieldInfo) -> Any:
    """A factory keeps a default of null out of the schema, so that null can differ from nothing."""
    if field.default is None:
        return Field(default_factory=lambda: None, description=field.description)
    if isinstance(field.default, BaseModel):
        return Field(input_for(type(field.default))(), description=field.description)
    return field


def described(description: str) -> Any:
    """For `Annotated`: the description of a resolver's argument."""
    return strawberry.argument(description=description)


def input_argument(model: type[BaseModel], description: str) -> Any:
    return Annotated[input_for(model), described(description)]


def models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    """The models in an annotation. Enums met on the way are registered, with their docstrings."""
    if isclass(annotation) and issubclass(annotation, BaseModel):
        yield annotation
    elif isclass(annotation) and issubclass(annotation, Enum) and not is_registered(annotation):
        strawberry.enum(annotation, name=enum_name(annotation), description=getdoc(annotation))
    for argument in get_args(annotation):
        yield from models_in(argument)


def _is_narrowed(model: type[BaseModel], annotation: Any) -> bool:
    if isclass(annotation) and issubclass(annotation, Enum):
        return offered(model, annotation) is not annotation
    return any(_is_narrowed(model, argument) for argument in get_args(annotation))


def _as_input(model: type[BaseModel], annotation: Any) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _as_input(model, arguments[0])
    if origin in (Union, UnionType):
        return reduce(or_, (_as_input(model, argument) for argument in arguments))
    if origin is tuple:
        return list[_as_input(model, arguments[0])]  # type: ignore[misc]
    if issubclass(annotation, Enum):
        return offered(model, annotation)
    return input_for(annotation) if issubclass(annotation, BaseModel) else annotation


ById = Annotated[strawberry.ID, described("Its id.")]
PageSize = Annotated[int, described("How many, up to 200.")]
Before = Annotated[str | None, described("A page's `cursor`, for the one before.")]
OfKinds = Annotated[
    list[str] | None,
    described('Only these kinds, as `kind` names them: ["character", "rune duel"].'),
]

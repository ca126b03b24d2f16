"""Declaring routes. There are hundreds, so nothing is built for one until it is used."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum, auto
from functools import cached_property, partial
from inspect import getdoc, iscoroutinefunction
from typing import Any, TypeVar, get_type_hints

from pydantic import ConfigDict, TypeAdapter, model_validator

from awen_core.values import Value

F = TypeVar("F", bound=Callable[..., object])


class LooseQuery(Value):
    """A query string that may hold other parameters, such as one to get past a browser's cache."""

    model_config = ConfigDict(extra="ignore")

    @model_validator(mode="before")
    @classmethod
    def _refuse_misspellings(cls, sent: dict[str, object]) -> dict[str, object]:
        for name in sent.keys() - cls.model_fields.keys():
            if meant := get_close_matches(name[:100].lower(), cls.model_fields, 1, cutoff=0.7):
                raise ValueError(f"{name} is not a known parameter. Did you mean {meant[0]}?")
        return sent


class Work(Enum):
    """Where an operation runs."""

    QUICK_READ = auto()
    """It only reads storage and makes views, so it is first tried on the event loop."""
    READ = auto()
    WRITE = auto()


@dataclass(frozen=True)
class Operation:
    """One method on one path, which has at most one `{id}`, as its second part.

    `handle` blocks, unless it is a coroutine and starts its own work. It may take any of these:

    - `context`: the request's context
    - `id`: the id in the path. Under `/campaigns/{id}`, it is already known to be the caller's
    - `query`: the query string, as a model
    - `body`: the JSON body, validated
    - `idempotency_key`: that header, or None
    - `transfer`: the means to upload or download a file

    It returns a `Response`, or anything that pydantic can write as JSON.
    """

    method: str
    path: str
    name: str
    description: str | None
    tag: str
    handle: Callable[..., Any]
    types: Callable[[], Mapping[str, Any]]
    """Gives the types of the parameters, and of the reply as "return"."""
    work: Work = Work.READ
    status: int = 200
    needs_token: bool = True
    reply: Callable[[], Any] | None = None
    """Gives the reply's type for OpenAPI, where that can say more than "return" does."""
    other_media_types: Sequence[str] = ()
    """The kinds of text that it can answer with, in place of JSON."""

    @cached_property
    def is_async(self) -> bool:
        return iscoroutinefunction(self.handle)

    @cached_property
    def parameters(self) -> dict[str, Any]:
        return {name: type for name, type in self.types().items() if name != "return"}

    @cached_property
    def body_adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.parameters["body"])


class Operations(list[Operation]):
    """The operations under one tag. A function's name, docstring and annotations describe it."""

    def __init__(self, tag: str, *, needs_token: bool = True) -> None:
        self._shared: dict[str, Any] = {"tag": tag, "needs_token": needs_token}

    def get(self, path: str, work: Work = Work.READ, **options: Any) -> Callable[[F], F]:
        return self.route("GET", path, work, **options)

    def post(self, path: str, work: Work = Work.WRITE, **options: Any) -> Callable[[F], F]:
        return self.route("POST", path, work, **options)

    def route(self, method: str, path: str, work: Work, **options: Any) -> Callable[[F], F]:
        def declare(handle: F) -> F:
            types = partial(get_type_hints, handle, include_extras=True)
            described = {"name": handle.__name__, "description": getdoc(handle), "types": types}
            self.add(method, path, handle, work=work, **described | options)
            return handle

        return declare

    def add(self, method: str, path: str, handle: Callable[..., object], **options: Any) -> None:
        """For a generated operation, which gives its own `name`, `description` and `types`."""
        self.append(Operation(method, path, handle=handle, **self._shared | options))

"""Reading an operation's arguments from a request."""

import re
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from typing import Any, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.alias_generators import to_snake
from starlette.datastructures import Headers, QueryParams
from starlette.requests import Request
from starlette.types import Receive, Scope

from awen_api.base.documents import read_json
from awen_api.context import RequestContext
from awen_api.features.choices import offered_at
from awen_api.rest.operations import Operation
from awen_api.rest.transfers import Transfer
from awen_core.names import listed
from awen_core.refusals import InvalidInput, shortened
from awen_core.validation import invalid_input, validated
from awen_core.values import Value

_JSON = re.compile(r"application/(\S+\+)?json\s*(;|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Call:
    """One request for an operation. Each argument that a handler can take is an attribute."""

    operation: Operation
    id: str
    scope: Scope
    receive: Receive
    held: ExitStack
    """What to close once the reply has been sent."""

    def arguments(self) -> dict[str, object]:
        """A write refuses a parameter that it lacks, since that may be meant to guard it."""
        try:
            if self.operation.method != "GET" and "query" not in self.operation.parameters:
                Value.model_validate(dict(QueryParams(self.scope["query_string"])))
            return {name: getattr(self, name) for name in self.operation.parameters}
        except ValidationError as error:
            raise _malformed(error, self.operation.parameters.get("body")) from error

    @property
    def context(self) -> RequestContext:
        context: RequestContext = self.scope["context"]
        return context

    @property
    def query(self) -> object:
        """A field that is a list is given once for each item."""
        model, sent = self.operation.parameters["query"], QueryParams(self.scope["query_string"])
        lists = _list_fields(model)
        return model.model_validate({n: sent.getlist(n) if n in lists else sent[n] for n in sent})

    @property
    def body(self) -> object:
        """No body is an empty object. Calls carry no cookie, so its type may be left out."""
        body, content_type = self.scope["body"], Headers(scope=self.scope).get("content-type")
        if body and content_type and not _JSON.match(content_type):
            raise InvalidInput('Send JSON, with "Content-Type: application/json".')
        document = read_json(body, "The body") if body else {}
        return validated(self.operation.body_adapter.validate_python, document)

    @property
    def idempotency_key(self) -> str | None:
        return Headers(scope=self.scope).get("idempotency-key")

    @property
    def transfer(self) -> Transfer:
        return Transfer(Request(self.scope, self.receive), self.context, self.held)


@cache
def _list_fields(model: type[BaseModel]) -> set[str]:
    fields = model.model_fields.items()
    return {name for name, field in fields if get_origin(field.annotation) in (list, tuple)}


def _malformed(error: ValidationError, body: object) -> InvalidInput:
    """Someone who has read the GraphQL examples may well spell a field as they do."""
    errors: list[Any] = error.errors(include_url=False, include_input=False)
    refusal = invalid_input(_listing_what_is_offered(each, body) for each in errors)
    unknown = (str(each["loc"][-1]) for each in errors if each["type"] == "extra_forbidden")
    if name := next((name for name in unknown if name.isalpha() and not name.islower()), None):
        spelt = to_snake(shortened(name))
        return InvalidInput(f"{refusal.message} REST spells fields like {spelt}.")
    return refusal


def _listing_what_is_offered(error: dict[str, Any], body: object) -> dict[str, Any]:
    """pydantic lists all of an enum's values, even those that this field always refuses."""
    if error["type"] == "enum" and (offered := offered_at(body, error["loc"])):
        values = listed((repr(each.value) for each in offered), "or")
        return error | {"msg": f"Input should be {values}"}
    return error

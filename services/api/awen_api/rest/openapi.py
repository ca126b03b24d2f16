"""The OpenAPI document. pydantic writes the schemas, and this lists the operations around them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from importlib.metadata import version
from inspect import isclass
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, JsonSchemaValue
from pydantic_core import core_schema
from starlette.responses import Response

from awen_api.base.callers import SEAT_HEADER
from awen_api.problems import MEDIA_TYPE, STATUSES, ProblemDocument
from awen_api.rest.operations import Operation

Json = dict[str, Any]

_SCHEMAS = "#/components/schemas/"
_JSON = "application/json"
_PROBLEMS = {
    str(status): {"$ref": "#/components/responses/Problem"}
    for status in (*sorted(set(STATUSES.values())), "default")
}
_TEXT = {"type": "string"}
_ID = {"name": "id", "in": "path", "required": True, "schema": _TEXT}
_KEY = {
    "name": "idempotency-key",
    "in": "header",
    "description": "Send the same key again to get the first result, not a second one.",
    "schema": _TEXT,
}
_SEAT = {
    "name": SEAT_HEADER.lower(),
    "in": "header",
    "required": False,
    "description": "For a bot: the id or name of the seat to act for.",
    "schema": _TEXT,
}
_UPLOAD = {"type": "object", "description": "An export, just as it was downloaded."}


class _Schemas(GenerateJsonSchema):
    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        """A generated client sends each default, and in an update a null would clear the field.

        Some generators also refuse a default that is an object.
        """
        written = super().default_schema(schema)
        if isinstance(written.get("default"), dict | None):
            written.pop("default", None)
        return written

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def openapi_document(operations: Sequence[Operation]) -> Json:
    types = [((op.name, part), mode, kind) for op in operations for part, mode, kind in _types(op)]
    types.append((("", "problem"), "serialization", ProblemDocument))
    written, definitions = TypeAdapter.json_schemas(
        [(key, mode, TypeAdapter(kind)) for key, mode, kind in types],
        ref_template=_SCHEMAS + "{model}",
        schema_generator=_Schemas,
    )
    schemas, parts = definitions["$defs"], defaultdict[str, Json](dict)
    queries: dict[str, Json] = {}
    for ((name, part), _), schema in written.items():
        if part == "query":  # Its fields become parameters, so the model itself is not listed.
            model = schema["$ref"].removeprefix(_SCHEMAS)
            schema = queries[model] = queries.get(model) or schemas.pop(model)
        parts[name][part] = schema
    paths = defaultdict[str, Json](dict)
    for operation in operations:
        paths[operation.path][operation.method.lower()] = _entry(operation, parts[operation.name])
    for name in _referred_to([of.get("body") for of in parts.values()], schemas):
        _describe_defaults(schemas[name])
    problem = {"description": "A problem", "content": _content(MEDIA_TYPE, parts[""]["problem"])}
    summary = "An unofficial rules engine and campaign service for Levi Kornelsen's game Awen."
    return {
        "openapi": "3.1.0",
        "info": {"title": "Awen", "summary": summary, "version": version("awen")},
        # Links are relative, so that they hold behind a proxy that adds a prefix to the path.
        "servers": [{"url": "../v1"}],
        "paths": paths,
        "components": {
            "schemas": {name: _reworded(schema) for name, schema in schemas.items()},
            "responses": {"Problem": problem},
            "securitySchemes": {"HTTPBearer": {"type": "http", "scheme": "bearer"}},
        },
    }


def _types(operation: Operation) -> Iterator[tuple[str, JsonSchemaMode, Any]]:
    """The parts of an operation that have a schema."""
    for part in ("query", "body"):
        if part in operation.parameters:
            yield part, "validation", operation.parameters[part]
    reply = operation.reply() if operation.reply else operation.types()["return"]
    if reply is not type(None) and not _is_response(reply):
        yield "reply", "serialization", reply


def _entry(operation: Operation, parts: Json) -> Json:
    entry: Json = {
        "operationId": operation.name,
        "tags": [operation.tag],
        "summary": operation.name.replace("_", " ").capitalize(),
        "description": operation.description,
        "security": [{"HTTPBearer": []}] if operation.needs_token else [],
        "parameters": list(_parameters(operation, parts.get("query", {}))),
        "responses": _replies(operation, parts.get("reply")) | _PROBLEMS,
    }
    is_upload = "transfer" in operation.parameters and operation.method == "POST"
    if body := _UPLOAD if is_upload else parts.get("body"):
        entry["requestBody"] = {"required": True, "content": _content(_JSON, body)}
    return entry


def _parameters(operation: Operation, query: Json) -> Iterator[Json]:
    if "{id}" in operation.path:
        yield _ID
    for name, schema in query.get("properties", {}).items():
        required, description = name in query.get("required", ()), schema["description"]
        where = {"name": name, "in": "query", "required": required}
        yield where | {"description": description, "schema": schema}
    if "idempotency_key" in operation.parameters:
        yield _KEY
    if operation.needs_token:
        yield _SEAT


def _replies(operation: Operation, schema: Json | None) -> Json:
    content, returns = _content(_JSON, schema) if schema else {}, operation.types()["return"]
    own = [returns.media_type] if _is_response(returns) and returns.media_type else []
    for media_type in (*own, *operation.other_media_types):
        content |= _content(media_type, _TEXT)
    success: Json = {"description": HTTPStatus(operation.status).phrase}
    replies = {str(operation.status): success | {"content": content} if content else success}
    if operation.method == "GET":
        replies["304"] = {"description": "Unchanged, if asked with `If-None-Match`"}
    return replies


def _referred_to(roots: object, schemas: Json) -> set[str]:
    """The names of all the schemas that these lead to."""
    found, unread = set[str](), [roots]
    while unread:
        new = set(re.findall(rf'"{_SCHEMAS}(\w+)"', json.dumps(unread.pop()))) - found
        found |= new
        unread += [schemas[name] for name in new]
    return found


def _describe_defaults(schema: Json) -> None:
    """For a request. Generators of TypeScript take a field that has a `default` to be required."""
    for field in schema.get("properties", {}).values():
        if "default" in field and "const" not in field:
            default = json.dumps(field.pop("default"))
            field["description"] = f"{field.get('description', '')} Default: `{default}`.".strip()


def _reworded(schema: Json) -> Json:
    """A field's docstring says "None" where a reader of JSON knows null."""
    for field in schema.get("properties", {}).values():
        if "description" in field:
            field["description"] = re.sub(r"\bNone\b", "Null", field["description"])
    return schema


def _content(media_type: str, schema: Json) -> Json:
    return {media_type: {"schema": schema}}


def _is_response(reply: Any) -> bool:
    return isclass(reply) and issubclass(reply, Response)

"""Trying every REST route that the OpenAPI document lists."""

from functools import cache

from awen_api.rest.api import OPERATIONS
from awen_api.rest.openapi import openapi_document

_ID_FILTERS = ("character", "faction", "group")
_WORDS = {"name": "secret", "hidden": "true", "open": "true"}


@cache
def document():
    return openapi_document(OPERATIONS)


def operations(method):
    paths = document()["paths"].items()
    return {path: methods[method] for path, methods in paths if method in methods}


def every_route_read(client, campaign, ids):
    """Each GET, with each id and each filter, and each question. Gives each with its reply."""
    for path, operation in operations("get").items():
        for url in _urls(path, operation, campaign, ids):
            yield url, client.get(url).text
    yield from every_post_tried(client, [p for p in operations("post") if "/advice/" in p], ids)


def every_post_tried(client, paths, ids):
    for path in paths:
        schema = operations("post")[path]["requestBody"]["content"]["application/json"]["schema"]
        for id in ids:
            body = _least(schema, id)
            yield f"{path} {body}", client.post(f"/v1{path}", json=body).text


def _urls(path, operation, campaign, ids):
    if not path.startswith("/campaigns/{id}"):
        return {f"/v1{path.format(id=id)}": None for id in ids or [campaign]}
    offered = {parameter["name"] for parameter in operation["parameters"]}
    queries = [f"?{name}={word}" for name, word in _WORDS.items() if name in offered]
    queries += [f"?{name}={id}" for name in _ID_FILTERS if name in offered for id in ids[:2]]
    return [f"/v1{path.format(id=campaign)}{query}" for query in ("", *queries)]


def _least(schema, id):
    """A value with only what is required. The id goes in every place that takes one."""
    if "$ref" in schema:
        return _least(document()["components"]["schemas"][schema["$ref"].rpartition("/")[2]], id)
    if "anyOf" in schema:
        return _least(schema["anyOf"][0], id)
    if "properties" in schema:
        fields, required = schema["properties"].items(), schema.get("required", ())
        return {name: _least(f, id) for name, f in fields if name in required or _is_id(f)}
    if "enum" in schema or _is_id(schema):
        return schema.get("enum", [id])[0]
    return {"string": "e", "boolean": True, "array": [], "object": {}}.get(schema["type"], 1)


def _is_id(schema):
    return any(each.get("maxLength") == 100 for each in schema.get("anyOf", [schema]))
